//! The product of a model with a rule, as a net again, so that the engines need know nothing of
//! rules.
//!
//! One more place holds the rule's [`Monitor`]. A transition whose letter depends on the state or
//! on its picks is split into one copy per letter.

use super::monitor::{Monitor, Observation, ObservationKind};
use crate::net::*;
use crate::property::{Atom, Letter, Property};
use faultline_base::{Error, Result};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

/// How many copies one transition may need.
const MOST_COPIES: usize = 1 << 12;
/// Up to this many values of the monitor are tried, to find the transitions that never change it.
const MOST_VALUES_TRIED: u32 = 256;

pub struct Product {
    /// Its first transitions have the ids and labels of the model's, and further copies follow. Its
    /// first places are the model's.
    pub net: Rc<Net>,
    /// The model's transition behind each one.
    pub origin: IndexVec<TransitionId, TransitionId>,
    copies: IndexVec<TransitionId, Vec<TransitionId>>,
    pub(super) rule: Option<Watch>,
}

pub(super) struct Watch {
    pub monitor: Rc<Monitor>,
    pub place: PlaceId,
    /// For each transition, an index into the monitor's sights.
    pub sights: IndexVec<TransitionId, u32>,
}

impl Product {
    /// Without a rule, the product is the model.
    pub fn new(model: &Rc<Net>, property: Option<&Property>) -> Result<Self> {
        let mut origin: IndexVec<TransitionId, TransitionId> =
            model.transitions.indices().collect();
        let mut copies: IndexVec<TransitionId, Vec<TransitionId>> =
            model.transitions.iter().map(|_| Vec::new()).collect();
        let Some(property) = property else {
            return Ok(Self {
                net: model.clone(),
                origin,
                copies,
                rule: None,
            });
        };
        let splitter = Splitter::new(model, property);
        let (mut net, mut later) = (
            Net {
                transitions: IndexVec::new(),
                ..Net::clone(model)
            },
            Vec::new(),
        );
        let mut table: IndexSet<Observation, FxBuildHasher> = IndexSet::default();
        let mut sights = IndexVec::new();
        for (id, transition) in model.transitions.iter_enumerated() {
            let mut variants = splitter
                .variants(transition)?
                .into_iter()
                .map(|(it, sight)| (it, table.insert_full(sight).0 as u32));
            let (first, sight) = variants.next().unwrap_or_else(|| {
                (
                    Transition {
                        guard: Guard::FALSE,
                        ..transition.clone()
                    },
                    0,
                )
            });
            net.transitions.push(first);
            sights.push(sight);
            later.extend(variants.map(|variant| (id, variant)));
        }
        for (id, (transition, sight)) in later {
            copies[id].push(net.transitions.push(transition));
            origin.push(id);
            sights.push(sight);
        }
        let first = splitter
            .first_sight()
            .map(|sight| table.insert_full(sight).0 as u32);
        let monitor = Rc::new(Monitor::new(property, table.into_iter().collect()));
        let start = first.map_or(0, |sight| monitor.after(0, sight));
        let place = net.add_place(
            Role::Auxiliary,
            ElementId::new(0),
            InstanceId::new(0),
            start,
        );
        net.places[place].machine = Some(monitor.clone());
        let idle = idle_sights(&monitor);
        for (transition, &sight) in net
            .transitions
            .iter_mut()
            .zip(&sights)
            .filter(|(_, sight)| !idle.contains(sight))
        {
            transition
                .effects
                .push(Effect::always(place, Op::Feed(Input::Letter(sight))));
        }
        Ok(Self {
            net: Rc::new(net),
            origin,
            copies,
            rule: Some(Watch {
                monitor,
                place,
                sights,
            }),
        })
    }

    /// Takes a step of the model in a state of the product.
    pub fn advance(&self, state: &mut State, step: &Step, undo: &mut Undo) -> bool {
        let mut copies = std::iter::once(&step.transition).chain(&self.copies[step.transition]);
        copies.any(|&transition| {
            self.net.advance(
                state,
                &Step {
                    transition,
                    picks: step.picks.clone(),
                },
                undo,
            )
        })
    }

    /// The state of the product after a run of the model.
    pub fn state_after(&self, run: &[Step]) -> Option<State> {
        let (mut state, mut undo) = (self.net.initial.clone(), Undo::new());
        run.iter()
            .all(|step| self.advance(&mut state, step, &mut undo))
            .then_some(state)
    }

    /// A run of the product as one of the model.
    pub fn lower(&self, run: Vec<Step>) -> Vec<Step> {
        run.into_iter()
            .map(|step| Step {
                transition: self.origin[step.transition],
                ..step
            })
            .collect()
    }
}

impl Watch {
    /// The states whose monitor passes the test. Call it after the search, when the monitor has met
    /// all its values.
    pub fn guard(&self, test: impl Fn(&Monitor, u32) -> bool) -> Guard {
        Guard::any(
            (0..self.monitor.values())
                .filter(|&it| test(&self.monitor, it))
                .map(|it| Guard::is(self.place, it)),
        )
    }
}

/// The sights that leave every value of the monitor as it is. Their transitions stay as local as
/// the model's.
fn idle_sights(monitor: &Monitor) -> FxHashSet<u32> {
    let sights = 0..monitor.sights.len() as u32;
    let mut idle: FxHashSet<u32> = sights.clone().collect();
    let mut value = 0;
    while value < monitor.values().min(MOST_VALUES_TRIED) {
        sights
            .clone()
            .filter(|&sight| monitor.after(value, sight) != value)
            .for_each(|sight| _ = idle.remove(&sight));
        value += 1;
    }
    idle.retain(|&sight| {
        value == monitor.values() || monitor.sights[sight as usize] == Observation::default()
    });
    idle
}

struct Splitter<'a> {
    net: &'a Net,
    /// For each element, the atoms that it makes true.
    fires: IndexVec<ElementId, Letter>,
    /// The atoms with a guard, and for each place, those that read it.
    guards: Vec<(Letter, &'a Guard)>,
    readers: IndexVec<PlaceId, Letter>,
    sees_first_state: bool,
    /// The variable that gets its first value last.
    last_setup: Option<ElementId>,
}

impl<'a> Splitter<'a> {
    fn new(net: &'a Net, property: &'a Property) -> Self {
        let (mut fires, mut guards) = (index_vec::index_vec![0; net.elements.len()], Vec::new());
        let mut readers = index_vec::index_vec![0; net.places.len()];
        for (bit, atom) in property
            .atoms
            .iter()
            .enumerate()
            .map(|(index, atom)| ((1 as Letter) << index, atom))
        {
            match atom {
                Atom::Fires(elements) | Atom::HasFired(elements) => {
                    elements.iter().for_each(|&it| fires[it] |= bit)
                }
                Atom::State(guard) | Atom::Becomes(guard) => {
                    guard.reads(&mut |place| readers[place] |= bit);
                    guards.push((bit, guard));
                }
                Atom::Deadlock | Atom::Step | Atom::Empty => {}
            }
        }
        let sees_first_state = !guards.is_empty()
            || property
                .atoms
                .iter()
                .any(|atom| matches!(atom, Atom::HasFired(_)));
        let last_setup = net
            .transitions
            .iter()
            .rfind(|it| it.label.phase == Phase::Setup)
            .map(|it| it.label.element);
        Self {
            net,
            fires,
            guards,
            readers,
            sees_first_state,
            last_setup,
        }
    }

    fn first_sight(&self) -> Option<Observation> {
        let holding = self
            .guards
            .iter()
            .filter(|(_, guard)| guard.holds(self.net, &self.net.initial));
        let sight = Observation {
            holds: holding.map(|(bit, _)| bit).sum(),
            kind: ObservationKind::First,
            ..Observation::default()
        };
        (self.sees_first_state && self.last_setup.is_none()).then_some(sight)
    }

    fn variants(&self, transition: &Transition) -> Result<Vec<(Transition, Observation)>> {
        let label = &transition.label;
        let shown = label
            .completes
            .iter()
            .chain(&label.fills)
            .chain(&label.sends);
        let mut sight = Observation {
            fires: shown.fold(0, |bits, &element| bits | self.fires[element]),
            ..Observation::default()
        };
        sight.touches = transition
            .writes()
            .fold(0, |bits, place| bits | self.readers[place]);
        if self.net.is_visible(label) {
            sight.kind = ObservationKind::Task;
        }
        if label.phase == Phase::Setup {
            let is_first = self.sees_first_state && Some(label.element) == self.last_setup;
            let touches = self.guards.iter().map(|(bit, _)| bit).sum();
            sight = if is_first {
                Observation {
                    touches,
                    kind: ObservationKind::First,
                    ..Observation::default()
                }
            } else {
                Observation::default()
            };
        }
        let mut variants = vec![(transition.clone(), sight)];
        let mut split = |by: &dyn Fn(
            Transition,
            Observation,
            bool,
        ) -> (Transition, Observation)| {
            let both = variants
                .iter()
                .flat_map(|(it, sight)| [true, false].map(|side| by(it.clone(), *sight, side)));
            variants = both
                .filter(|(it, _)| !it.guard.is_false() && !it.after.is_false())
                .collect();
            let name = &self.net.elements[label.element].phrase;
            let refusal = || {
                Error::new(format!(
                    "The rule is too large: one step of {name} can change too many of its atoms."
                ))
            };
            if variants.len() > MOST_COPIES {
                Err(refusal())
            } else {
                Ok(())
            }
        };
        for (branch, place) in transition.branch_places().enumerate() {
            let bits = self.fires[self.net.places[place].element];
            if bits != 0 {
                split(&|it, sight, on| {
                    (
                        forced(it, branch, on),
                        Observation {
                            fires: sight.fires | if on { bits } else { 0 },
                            ..sight
                        },
                    )
                })?;
            }
        }
        for &(bit, guard) in self
            .guards
            .iter()
            .filter(|(bit, _)| sight.touches & bit != 0)
        {
            let guard = label
                .sets
                .iter()
                .fold(guard.clone(), |guard, &(variable, value)| {
                    guard.given(variable, value)
                });
            split(&|mut it, sight, on| {
                it.after = it
                    .after
                    .and(if on { guard.clone() } else { !guard.clone() });
                (
                    it,
                    Observation {
                        holds: sight.holds | if on { bit } else { 0 },
                        ..sight
                    },
                )
            })?;
        }
        Ok(variants)
    }
}

/// The transition with only the steps in which this branch, or past the last one the default, is
/// `on`.
fn forced(mut transition: Transition, branch: usize, on: bool) -> Transition {
    let Some(branching) = &mut transition.branching else {
        return transition;
    };
    let (branches, on) = match (branch < branching.branches.len(), on) {
        (true, _) => (&mut branching.branches[branch..=branch], on),
        (false, true) => (&mut branching.branches[..], false),
        (false, false) => {
            branching.otherwise = Otherwise::Impossible;
            return transition;
        }
    };
    let conditions = branches
        .iter_mut()
        .filter_map(|branch| branch.when.replace(Guard::from(on)));
    transition.guard = Guard::all(
        conditions
            .map(|when| if on { when } else { !when })
            .chain([transition.guard]),
    );
    transition
}
