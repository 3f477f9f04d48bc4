//! Whether two systems behave alike: by traces, by branching bisimulation, or by its preorder.
//!
//! Traces are compared on the fly (`search`), on views of a net that hide some of its steps
//! (`view`). Realizability, conformance and the comparison of two versions all go that way. The
//! branching relations need whole state spaces.

mod automaton;
mod branching;
mod meter;
mod relation;
mod search;
mod simulation;
mod stubborn;
mod systems;
mod view;
mod witness;

pub use automaton::MinimalDfa;
pub use branching::{Lts, Quotient};
pub use meter::{Loan, Meter};
pub use relation::{Difference, LabelledNet, Mode, are_identical, find_difference};
pub use search::{QUICK_EFFORT, inclusion_counterexample, random_walks};
pub use simulation::Simulation;
pub use stubborn::Dependencies;
pub use systems::{UnmatchedPath, find_unmatched_path};
pub use view::{SparseMarking, TraceView};

use crate::engine::Bounded;
use std::rc::Rc;

/// What an observer sees of a step. From [`HIDDEN`] on, it sees nothing.
pub type Action = u32;

pub const HIDDEN: Action = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LtsMove {
    pub action: Action,
    pub to: u32,
}

/// A transition system that numbers its states as it meets them, from 0 at the start.
pub trait LazyLts {
    fn moves(&self, state: u32) -> Bounded<Rc<[LtsMove]>>;
}

/// A deterministic system without hidden moves, which says of a trace whether it has it.
pub trait Acceptor {
    fn after(&self, state: u32, action: Action) -> Bounded<Option<u32>>;
}

/// The visible actions of a path.
pub fn trace_of(path: &[LtsMove]) -> Vec<Action> {
    path.iter()
        .map(|taken| taken.action)
        .filter(|&action| action < HIDDEN)
        .collect()
}
