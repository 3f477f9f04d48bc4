//! Questions about a net, each written once for every engine.
//!
//! The five [`Check`]s and a rule's verdict are first found as data: an [`Answer`] or a
//! [`RuleAnswer`]. Only `wording` makes sentences of those, in an [`Outcome`].

mod bounds;
mod checks;
mod coloring;
mod explain;
pub mod fault;
mod lasso;
mod monitor;
mod outcome;
mod product;
mod rule;
mod shortfall;
mod wording;

pub use crate::net::Explanation;
pub use bounds::{with_free_choices, without_unseen_replicas};
pub use checks::{Answer, Answers, Check, CheckAnswer, Depth, Diagnosis};
pub use checks::{answer_checks, check, diagnose};
pub use coloring::{Color, Coloring, Faulty, FaultyKind, Shade};
pub use explain::History;
pub use explain::{Lack, held, lacks, waiting};
pub use monitor::{Monitor, Silence};
pub use outcome::{Outcome, Verdict};
pub use product::Product;
pub use rule::{AcceptedRun, RuleAnswer, RunEnd, answer_property, check_property};
pub use shortfall::Inconclusive;

use crate::engine::explicit::{Exploration, ReachabilityGraph, Strategy};
use crate::engine::{Bounded, Budget, Caps, Engines, Space, StateSet};
use crate::net::Net;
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
    const SHORT: Exploration = Exploration {
        caps: Caps::all(3),
        strategy: Strategy::BreadthFirst,
        effort: 1 << 19,
    };
    if budget.engines == Engines::Symbolic {
        return None;
    }
    Some(ReachabilityGraph::explore(net, &net.initial, SHORT, budget))
}

/// The states in which no step is possible.
struct TerminalStates {
    finished: StateSet,
    stuck: StateSet,
}

fn terminal_states(space: &mut dyn Space) -> Bounded<TerminalStates> {
    let terminal = space.terminal()?;
    let finished = space.select(terminal, &space.net().at_rest())?;
    let stuck = space.difference(terminal, finished)?;
    Ok(TerminalStates { finished, stuck })
}

/// The states from which `goal` surely cannot be reached. Anything may follow a cut state, so none
/// of them leads to one.
fn cannot_reach(space: &mut dyn Space, goal: StateSet) -> Bounded<StateSet> {
    let hope = space.union(goal, space.cut())?;
    let hopeful = space.leading_to(hope)?;
    space.difference(space.all(), hopeful)
}
