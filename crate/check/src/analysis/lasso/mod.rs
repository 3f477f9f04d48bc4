//! Finds the endless runs that a rule's automaton accepts. Such a run is shown as a *lasso*: a
//! stem, and a loop that repeats forever.
//!
//! A state of the product knows all states that the automaton may be in, but Büchi acceptance is
//! about one path of it. So both searches here pair each state with one *thread*: one of those
//! automaton states, or the guess that the rule will see no further step. `components` does that
//! state by state, and `fixpoint` on sets of states.

mod components;
mod fixpoint;
mod walk;

use super::monitor::{Monitor, Silence};
use super::product::{MonitorPlace, Product};
use super::{Fairness, cannot_reach};
use crate::engine::{Bounded, Contents, Space, StateSet};
use crate::net::{State, Step};
use crate::property::{BuchiAutomaton, Letter};
use components::AcceptingComponents;
use fixpoint::AcceptingSets;

pub struct Lasso {
    pub steps: Vec<Step>,
    /// The steps from this position on lead back to the state before it.
    pub loop_start: usize,
}

/// The accepted endless runs of a space.
pub struct Loops {
    /// The automaton accepts an endless run from each of these, and each such run visits one.
    pub states: StateSet,
    search: LoopSearch,
}

enum LoopSearch {
    Explicit(AcceptingComponents),
    Symbolic(AcceptingSets),
}

impl Loops {
    /// `None` where it is plain that there are none.
    pub fn find(
        space: &mut dyn Space,
        product: &Product,
        rule: &MonitorPlace,
        fairness: Fairness,
    ) -> Bounded<Option<Self>> {
        if !can_accept_without_sink(&rule.monitor) {
            return Ok(None);
        }
        let mut among = space.all();
        if fairness == Fairness::Fair {
            // A fair run that can end does end.
            let terminal = space.terminal()?;
            among = cannot_reach(space, terminal)?;
            if space.is_empty(among) {
                return Ok(None);
            }
        }
        Ok(Some(match space.contents() {
            Contents::Explicit(graph) => {
                let components = AcceptingComponents::new(graph, product, rule, fairness);
                Self {
                    states: graph.set_of(components.states()),
                    search: LoopSearch::Explicit(components),
                }
            }
            Contents::Symbolic(space) => {
                let sets = AcceptingSets::new(space, rule, among, fairness)?;
                Self {
                    states: sets.states(space)?,
                    search: LoopSearch::Symbolic(sets),
                }
            }
        }))
    }

    /// An accepted run from one of [`Self::states`].
    pub fn lasso_from(&self, space: &mut dyn Space, start: &State) -> Option<Lasso> {
        match (&self.search, space.contents()) {
            (LoopSearch::Explicit(components), Contents::Explicit(graph)) => Some(Lasso {
                steps: components.loop_through(graph, graph.find(start)?)?,
                loop_start: 0,
            }),
            (LoopSearch::Symbolic(sets), Contents::Symbolic(space)) => {
                walk::find_lasso(sets, space, start)
            }
            _ => None,
        }
    }
}

/// Whether the automaton can accept a run that never takes it to a sink. Ask after the search, when
/// the monitor has met all its values.
pub fn can_accept_without_sink(monitor: &Monitor) -> bool {
    let automaton = &monitor.property.automaton;
    let accepts_outside_sink = |state| automaton.is_accepting(state) && !automaton.is_sink(state);
    let accepts_by_silence =
        |value| !monitor.has_accepted(value) && monitor.accepts_silence(value, Silence::NotStuck);
    (0..automaton.states.len() as u32).any(accepts_outside_sink)
        || (0..monitor.values()).any(accepts_by_silence)
}

/// A state of the automaton, or [`Thread::SILENT`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Thread(u32);

impl Thread {
    /// The run takes only steps that the rule does not see, and the automaton accepts the empty
    /// steps that this amounts to.
    const SILENT: Self = Self(u32::MAX);

    /// The threads of a value of the monitor. One that has accepted already needs no loop.
    fn all_of(monitor: &Monitor, value: u32) -> Vec<Self> {
        if monitor.has_accepted(value) {
            return Vec::new();
        }
        let mut threads = Vec::from_iter(monitor.memory(value).states.into_iter().map(Self));
        if monitor.accepts_silence(value, Silence::NotStuck) {
            threads.push(Self::SILENT);
        }
        threads
    }

    /// Visits the threads that this one becomes by a step with this letter, or by one that the rule
    /// does not see. `visit` also learns whether that step counts towards acceptance.
    fn follow(
        self,
        automaton: &BuchiAutomaton,
        letter: Option<Letter>,
        mut visit: impl FnMut(Self, bool),
    ) {
        match letter {
            None => visit(self, self == Self::SILENT),
            Some(_) if self == Self::SILENT => {}
            Some(letter) => {
                for next in automaton.successors(self.0, letter) {
                    visit(Self(next), automaton.is_accepting(next));
                }
            }
        }
    }
}
