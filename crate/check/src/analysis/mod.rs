//! Questions about a net, each written once for every engine.

mod bounds;
mod checks;
mod coloring;
mod cycles;
mod explain;
mod explorer;
pub mod fault;
mod monitor;
mod outcome;
mod product;
mod rule;
mod shortfall;
mod threads;
mod wording;

pub use bounds::without_unseen_replicas;
pub use checks::{Check, Depth, Diagnosis, check, diagnose};
pub use coloring::{Color, Coloring, Faulty, FaultyKind, Shade};
pub use explain::{Lack, held, lacks, waiting};
pub use explorer::{Explorer, Reach};
pub use monitor::{Monitor, Observation, ObservationKind};
pub use outcome::{Explanation, Outcome, Verdict};
pub use product::Product;
pub use rule::check_property;

use crate::engine::explicit::{Exploration, ReachabilityGraph, Strategy};
use crate::engine::{Bounded, Budget, Caps, Engines, Space, StateSet};
use crate::net::Net;
use shortfall::Shortfall;
use std::rc::Rc;

/// Which endless runs count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fairness {
    /// Only those that are trapped in a part of the model and take all of its steps. A loop that
    /// can be left is left in the end.
    #[default]
    Fair,
    /// All of them.
    Unfair,
}

/// A breadth-first search of some ten thousand states, whose runs are the shortest.
fn short_search(net: &Rc<Net>, budget: &Budget) -> Option<ReachabilityGraph> {
    let scope = Exploration {
        caps: Caps::all(3),
        order: Strategy::Breadth,
        effort: 1 << 19,
    };
    (budget.engines != Engines::Symbolic)
        .then(|| ReachabilityGraph::explore(net, &net.initial, scope, budget))
}

/// The states in which no step is possible: first the finished ones, then those that are stuck with
/// tokens.
fn endings(space: &mut dyn Space) -> Bounded<(StateSet, StateSet)> {
    let terminal = space.terminal()?;
    let finished = space.select(terminal, &space.net().at_rest())?;
    Ok((finished, space.difference(terminal, finished)?))
}

/// The states from which `goal` surely cannot be reached. Anything may follow a cut, so none of
/// them leads to one.
fn cannot_reach(space: &mut dyn Space, goal: StateSet) -> Bounded<StateSet> {
    let hope = space.union(goal, space.cut())?;
    let hopeful = space.leading_to(hope)?;
    space.difference(space.all(), hopeful)
}
