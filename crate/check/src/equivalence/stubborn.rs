//! Which transitions must be tried on the way to a goal. Valmari's stubborn sets: any run to the
//! goal can be reordered to begin with one of them and end in the same state, so the others can
//! wait.

use crate::net::{Guard, Net, Op, PlaceId, State, Transition, TransitionId};
use index_vec::{IndexVec, index_vec};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Give,
    Take,
    Read,
    Overwrite,
}

use Access::{Give, Overwrite, Read, Take};

const RAISE: &[Access] = &[Give, Overwrite];
const LOWER: &[Access] = &[Take, Overwrite];
const CHANGE: &[Access] = &[Give, Take, Overwrite];

/// How the transitions of a net touch its places.
pub struct Dependencies {
    pub net: Rc<Net>,
    accesses: IndexVec<TransitionId, Vec<(PlaceId, Access)>>,
    /// By place, then by access.
    users: IndexVec<PlaceId, [Vec<TransitionId>; 4]>,
    /// The places that a transition's guard needs empty, ascending.
    needs_empty: IndexVec<TransitionId, Vec<PlaceId>>,
}

fn accesses(transition: &Transition) -> Vec<(PlaceId, Access)> {
    let mut all = Vec::from_iter(transition.taken_places().map(|place| (place, Take)));
    let mut read = |place| all.push((place, Read));
    transition.guard.reads(&mut read);
    transition.after.reads(&mut read);
    for effect in &transition.effects {
        effect.when.reads(&mut read);
    }
    for condition in transition.branches().iter().flat_map(|branch| &branch.when) {
        condition.reads(&mut read);
    }
    for effect in &transition.effects {
        let access = match effect.op {
            Op::Add(_) => Give,
            _ => Overwrite,
        };
        all.push((effect.place, access));
    }
    all.extend(transition.branch_places().map(|place| (place, Give)));
    all.sort_unstable();
    all.dedup();
    all
}

fn needs_empty(guard: &Guard) -> Vec<PlaceId> {
    let mut places = match guard {
        Guard::Empty(places) => places.to_vec(),
        Guard::All(parts) => parts.iter().flat_map(needs_empty).collect(),
        _ => Vec::new(),
    };
    places.sort_unstable();
    places
}

impl Dependencies {
    pub fn new(net: Rc<Net>) -> Rc<Self> {
        let accesses: IndexVec<TransitionId, _> = net.transitions.iter().map(accesses).collect();
        let mut users: IndexVec<PlaceId, [Vec<TransitionId>; 4]> =
            index_vec![Default::default(); net.places.len()];
        for (transition, touched) in accesses.iter_enumerated() {
            for &(place, access) in touched {
                users[place][access as usize].push(transition);
            }
        }
        let needs_empty = net
            .transitions
            .iter()
            .map(|transition| needs_empty(&transition.guard))
            .collect();
        Rc::new(Self {
            net,
            accesses,
            users,
            needs_empty,
        })
    }

    fn users(&self, place: PlaceId, kinds: &[Access], add: &mut dyn FnMut(TransitionId)) {
        for &kind in kinds {
            for &user in &self.users[place][kind as usize] {
                add(user);
            }
        }
    }

    /// The transitions of which one must fire before `place` is empty.
    pub(super) fn emptying(&self, place: PlaceId, add: &mut dyn FnMut(TransitionId)) {
        self.users(place, LOWER, add);
    }

    /// Adds what a stubborn set needs beside `id`, and tells whether that transition is ready.
    pub(super) fn close(
        &self,
        id: TransitionId,
        state: &State,
        add: &mut dyn FnMut(TransitionId),
    ) -> bool {
        let transition = &self.net.transitions[id];
        if let Some(&(place, _)) = transition
            .takes
            .iter()
            .find(|&&(place, count)| state[place] < count)
        {
            self.users(place, RAISE, add);
            return false;
        }
        if !transition.guard.holds(&self.net, state) {
            self.enabling(&transition.guard, state, add);
            return false;
        }
        // What needs one of the taken places empty cannot fire before a member of the set has.
        let mut add_rival = |rival: TransitionId| {
            let excludes = |place: PlaceId| self.needs_empty[rival].binary_search(&place).is_ok();
            if !transition.taken_places().any(excludes) {
                add(rival);
            }
        };
        for &(place, access) in &self.accesses[id] {
            let rivals: &[Access] = match access {
                Give => &[Read, Overwrite],
                Take => &[Take, Read, Overwrite],
                Read => CHANGE,
                Overwrite => &[Give, Take, Read, Overwrite],
            };
            self.users(place, rivals, &mut add_rival);
        }
        for place in transition.taken_places() {
            self.emptying(place, add);
        }
        true
    }

    /// The transitions of which one must fire before a false guard is true.
    fn enabling(&self, guard: &Guard, state: &State, add: &mut dyn FnMut(TransitionId)) {
        match guard {
            Guard::Empty(places) => {
                if let Some(&marked) = places.iter().find(|&&place| state[place] > 0) {
                    self.emptying(marked, add);
                }
            }
            Guard::All(parts) => {
                if let Some(part) = parts.iter().find(|part| !part.holds(&self.net, state)) {
                    self.enabling(part, state, add);
                }
            }
            _ => guard.reads(&mut |place| self.users(place, CHANGE, add)),
        }
    }
}
