//! Finds a loop that leaves more tokens or messages behind with every round.
//!
//! As in the construction of Karp and Miller, it looks for steps that lead from a state to a larger
//! one. Guards make the net non-monotonic, so such a *round* is also tried out several times.

use super::{Bounded, Space};
use crate::net::{ElementId, Net, PlaceId, Role, State, Step, Undo, roll_back};

/// A loop that is bounded by something else, such as a guard on the growing place, gives out within
/// this many rounds.
const TRIAL_ROUNDS: usize = 16;
/// How many of the last steps before an overflow are tried as the end of a round.
const LAST_STEPS: usize = 32;

#[derive(Clone, Debug)]
pub struct UnboundedPlace {
    pub place: PlaceId,
    /// The elements of one round, in order.
    pub through: Vec<ElementId>,
}

impl UnboundedPlace {
    /// Looks on the way to an overflow of places with this role.
    pub fn find(space: &mut dyn Space, role: Role) -> Bounded<Option<Self>> {
        let Some(mut run) = space.run_to(space.overflowing(role))? else {
            return Ok(None);
        };
        let net = space.net();
        let Some(last_state) = net.run(space.start(), &run) else {
            return Ok(None);
        };
        run.extend(space.overfilling_step(&last_state, role));

        let mut state = space.start().clone();
        let mut undo = Undo::new();
        let mut marks = vec![0];
        for step in &run {
            net.advance(&mut state, step, &mut undo);
            marks.push(undo.len());
        }
        for end in (1..=run.len()).rev().take(LAST_STEPS) {
            roll_back(&mut state, &mut undo, marks[end]);
            for begin in (0..end).rev() {
                let round = &run[begin..end];
                if let Some(place) = growing_place(net, &mut state, round, role) {
                    let through = Vec::from_iter(net.distinct_elements(round));
                    return Ok(Some(Self { place, through }));
                }
            }
        }
        Ok(None)
    }
}

/// A place with this role that the round fills, if it can be repeated from `state` with only counts
/// changing, and none of them falling. The state is left as it was.
fn growing_place(net: &Net, state: &mut State, round: &[Step], role: Role) -> Option<PlaceId> {
    let mut undo = Undo::new();
    let mut take_round = |_| round.iter().all(|step| net.advance(state, step, &mut undo));
    let repeats = (0..TRIAL_ROUNDS).all(&mut take_round);
    let touched = undo.iter().map(|&(place, _)| (place, state[place]));
    let mut changed: Vec<(PlaceId, u32)> = touched.collect();
    roll_back(state, &mut undo, 0);

    let role_of = |place: PlaceId| net.places[place].role;
    changed.retain(|&(place, value)| value != state[place] && role_of(place) != Role::Queue);
    let grows = |&(place, value): &(PlaceId, u32)| value > state[place] && role_of(place).counts();
    if !repeats || !changed.iter().all(grows) {
        return None;
    }
    let mut places = changed.into_iter().map(|(place, _)| place);
    places.find(|&place| role_of(place) == role)
}
