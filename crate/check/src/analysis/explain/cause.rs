//! Follows a missing token back to the step that kept it from coming.

use super::history::History;
use super::lack::{Lack, held, lacks};
use crate::net::{ElementId, Net, PlaceId, State, Step, TransitionId};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use std::collections::VecDeque;

/// How many choices of other pools are tried as the one that disagrees, and how many ways out of
/// each.
const MOST_CHOICES_TRIED: usize = 8;
const MOST_WAYS_TRIED: usize = 64;

/// A reason why a token does not come. The most telling kind comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// This step of the run sent the token elsewhere.
    Diverted(usize),
    /// Nothing in the model can give this element a token.
    Unreachable(ElementId),
    /// This step of the run used the token up, and no other follows.
    UsedUp(usize),
    /// It would come from this element, which is waiting too.
    Waits(ElementId),
}

impl Lead {
    /// Lower is nearer to the root of the trouble.
    pub fn rank(self) -> u8 {
        match self {
            Self::Diverted(_) => 1,
            Self::Unreachable(_) => 2,
            Self::UsedUp(_) => 3,
            Self::Waits(_) => 4,
        }
    }
}

pub type Givers = IndexVec<PlaceId, Vec<TransitionId>>;

pub fn givers(net: &Net) -> Givers {
    let mut givers: Givers = net.places.iter().map(|_| Vec::new()).collect();
    for (id, transition) in net.transitions.iter_enumerated() {
        transition.gives().for_each(|place| givers[place].push(id));
    }
    givers
}

/// The most telling lead upstream of an empty place, and among equals the nearest.
pub fn lead(
    history: &History<'_>,
    givers: &Givers,
    waiter: ElementId,
    missing: PlaceId,
) -> Option<Lead> {
    let net = history.net;
    let spent = history.spent.get(&missing).copied();
    if let Some(rival) =
        spent.filter(|&at| history.element(at) != waiter && net.places[missing].role.is_token())
    {
        return Some(Lead::Diverted(rival));
    }
    let (mut seen, mut open) = (
        FixedBitSet::with_capacity(net.places.len()),
        VecDeque::from([missing]),
    );
    let (mut found, mut waiting_upstream) = (Vec::from_iter(spent.map(Lead::UsedUp)), Vec::new());
    while let Some(place) = open.pop_front() {
        if seen.put(place.index()) {
            continue;
        }
        if givers[place].is_empty() && net.initial[place] == 0 {
            found.push(Lead::Unreachable(super::source(net, place)));
        }
        for &id in &givers[place] {
            let transition = &net.transitions[id];
            let tokens = held(net, &history.end, transition);
            if !tokens.is_empty() {
                found.push(Lead::Waits(transition.label.element));
                if transition.label.element == waiter {
                    continue;
                }
                waiting_upstream.extend(tokens.iter().flat_map(|&token| history.givers(token)));
            }
            for lack in lacks(net, &history.end, transition) {
                let Lack::Missing(input) = lack else { continue };
                let rival = history.spent.get(&input).copied();
                let rival = rival.filter(|&at| {
                    !gives(net, &history.run[at], place) && competes(net, &history.run[at], id)
                });
                found.extend(rival.map(Lead::Diverted));
                open.push_back(input);
            }
        }
    }
    // A step whose token came this way after all, or is still on its way, has diverted nothing.
    let innocent = history.past(
        history
            .all_givers(missing)
            .iter()
            .copied()
            .chain(waiting_upstream),
    );
    found.retain(|lead| !matches!(lead, Lead::Diverted(at) if innocent.contains(*at)));
    let is_circular = |lead: &Lead| *lead == Lead::Waits(waiter);
    found
        .into_iter()
        .min_by_key(|lead| (lead.rank(), is_circular(lead)))
}

fn gives(net: &Net, step: &Step, place: PlaceId) -> bool {
    let transition = &net.transitions[step.transition];
    match transition.branch_places().any(|branch| branch == place) {
        true => transition.picked(&step.picks).any(|picked| picked == place),
        false => transition.gives().any(|given| given == place),
    }
}

/// An earlier stage of the same activity is no alternative to a later one, unless the activity is
/// skipped.
fn competes(net: &Net, step: &Step, other: TransitionId) -> bool {
    let (taken, other) = (net.label(step), &net.transitions[other].label);
    taken.element != other.element
        || taken.phase == other.phase
        || taken.phase == crate::net::Phase::Skip
}

/// A choice in another pool that led to one of `tokens` and does not know of `choice`, such that
/// the run goes well if either of the two is made differently.
pub fn disagreeing(
    history: &History<'_>,
    choice: usize,
    tokens: &[PlaceId],
    is_fine: &dyn Fn(&State) -> bool,
) -> Option<usize> {
    let net = history.net;
    let pool = |at| net.elements[history.element(at)].pool;
    let past = history.past(
        tokens
            .iter()
            .filter_map(|&place| history.givers(place).next_back()),
    );
    let own_past = history.past([choice]);
    let others = past
        .ones()
        .rev()
        .filter(|&at| history.is_choice(at) && pool(at) != pool(choice));
    let mut others = others
        .filter(|&at| !own_past.contains(at) && !history.past([at]).contains(choice))
        .take(MOST_CHOICES_TRIED);
    others.find(|&other| {
        let before = history.past([choice, other]);
        let before = before.ones().filter(|&at| at != choice && at != other);
        let before: Vec<Step> = before.map(|at| history.run[at].clone()).collect();
        let mends = |kept: usize, changed: usize| {
            let Some(state) = net
                .run(&net.initial, &before)
                .and_then(|it| net.fire(&it, &history.run[kept]))
            else {
                return false;
            };
            let ways = net.steps(&state, MOST_WAYS_TRIED).into_iter();
            let mut instead =
                ways.filter(|step| net.label(step).element == history.element(changed));
            instead.any(|step| net.fire(&state, &step).is_some_and(|next| is_fine(&next)))
        };
        history.is_choice(choice) && mends(choice, other) && mends(other, choice)
    })
}
