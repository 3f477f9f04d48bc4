//! Finds a loop that leaves more tokens or messages behind with every round.

use super::{Bounded, Space};
use crate::net::{ElementId, Net, PlaceId, Role, State, Step, Undo, roll_back};
use faultline_base::text::{capitalized, listed};
use indexmap::IndexSet;

/// A loop that is bounded by something else, such as a guard on the pile, gives out within this
/// many rounds.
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
        let Some(mut state) = net.run(space.start(), &run) else {
            return Ok(None);
        };
        run.extend(space.overfilling_step(&state, role));
        let mut undo = Undo::new();
        state.clone_from(space.start());
        let mut marks = vec![0];
        for step in &run {
            net.advance(&mut state, step, &mut undo);
            marks.push(undo.len());
        }
        for end in (1..=run.len()).rev().take(LAST_STEPS) {
            roll_back(&mut state, &mut undo, marks[end]);
            if let Some(pile) = (0..end)
                .rev()
                .find_map(|begin| Self::of_round(net, &mut state, &run[begin..end], role))
            {
                return Ok(Some(pile));
            }
        }
        Ok(None)
    }

    /// Whether the steps can be repeated from `state` with only counts changing, and none of them
    /// falling.
    fn of_round(net: &Net, state: &mut State, round: &[Step], role: Role) -> Option<Self> {
        let mut undo = Undo::new();
        let repeats =
            (0..TRIAL_ROUNDS).all(|_| round.iter().all(|step| net.advance(state, step, &mut undo)));
        let reached: Vec<(PlaceId, u32)> = undo
            .iter()
            .map(|&(place, _)| (place, state[place]))
            .collect();
        roll_back(state, &mut undo, 0);
        let mut changed = reached.iter().filter(|&&(place, value)| {
            value != state[place] && net.places[place].role != Role::Queue
        });
        let only_grows = changed
            .clone()
            .all(|&(place, value)| value > state[place] && net.places[place].role.counts());
        let &(place, _) = changed
            .find(|(place, _)| net.places[*place].role == role)
            .filter(|_| repeats && only_grows)?;
        let through: IndexSet<_, rustc_hash::FxBuildHasher> =
            round.iter().map(|step| net.label(step).element).collect();
        Some(Self {
            place,
            through: through.into_iter().collect(),
        })
    }

    pub fn sentence(&self, net: &Net) -> String {
        let place = &net.places[self.place];
        let name = &net.elements[place.element].phrase;
        let through = listed(net.landmarks(&self.through), "and");
        capitalized(&match place.role {
            Role::Message => format!("the loop through {through} can send {name} without end."),
            _ => format!("the loop through {through} can pile up tokens on {name} without end."),
        })
    }
}
