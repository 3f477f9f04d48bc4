//! The one automaton type that every rule language compiles to. The analyses know no other.

use crate::net::{ElementId, Guard};

/// Bit `i` tells whether atom `i` is true at a step.
pub type Letter = u128;

pub const MAX_ATOMS: usize = Letter::BITS as usize;

/// A rule, bound to one net.
///
/// It sees a step that completes a task, makes a [`Atom::Fires`] true, or changes the value of a
/// guard in one of its atoms. With a [`Atom::State`], [`Atom::Becomes`] or [`Atom::HasFired`] it
/// also sees the first state. After its last visible step, a run goes on with empty steps forever.
#[derive(Clone, Debug)]
pub struct Property {
    pub atoms: Vec<Atom>,
    pub automaton: BuchiAutomaton,
    pub claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The automaton accepts the violations.
    Never,
    /// Some run must take the automaton to a sink, as in "can happen" and `< R > true`.
    Possible,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    /// The step completes one of these nodes, gives one of these flows a token, or sends on one of
    /// these message flows.
    Fires(Vec<ElementId>),
    /// [`Atom::Fires`] is true of this step or was of an earlier one.
    HasFired(Vec<ElementId>),
    /// The guard holds after the step.
    State(Guard),
    /// The guard holds after the step, and did not before it.
    Becomes(Guard),
    /// An empty step of a run that is stuck.
    Deadlock,
    /// A real step: neither an empty step nor the first state.
    Step,
    /// An empty step.
    Empty,
}

/// A Büchi automaton: it accepts a run that visits accepting states forever.
#[derive(Clone, Debug, Default)]
pub struct BuchiAutomaton {
    pub states: Vec<BuchiState>,
    pub initial: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct BuchiState {
    pub accepting: bool,
    pub edges: Vec<BuchiEdge>,
}

/// Can be taken on a letter that has all atoms of `with` and none of `without`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuchiEdge {
    pub with: Letter,
    pub without: Letter,
    pub to: u32,
}

impl BuchiEdge {
    pub fn matches(&self, letter: Letter) -> bool {
        letter & self.with == self.with && letter & self.without == 0
    }
}

impl BuchiAutomaton {
    /// A sink accepts whatever follows, so a counterexample ends as soon as it reaches one.
    pub fn is_sink(&self, state: u32) -> bool {
        let BuchiState { accepting, edges } = &self.states[state as usize];
        *accepting
            && edges.contains(&BuchiEdge {
                with: 0,
                without: 0,
                to: state,
            })
    }

    pub fn successors(&self, state: u32, letter: Letter) -> impl Iterator<Item = u32> + '_ {
        self.states[state as usize]
            .edges
            .iter()
            .filter(move |edge| edge.matches(letter))
            .map(|edge| edge.to)
    }
}

/// The elements that a rule names.
pub fn named(property: Option<&Property>) -> impl Iterator<Item = ElementId> + '_ {
    property
        .into_iter()
        .flat_map(|property| &property.atoms)
        .flat_map(|atom| match atom {
            Atom::Fires(elements) | Atom::HasFired(elements) => elements.clone(),
            _ => Vec::new(),
        })
}
