//! The explicit engine: every state is stored, packed into bits.

mod enumerate;
mod explore;
mod firing;
mod graph;
mod layout;
mod plan;
mod store;

pub use enumerate::enumerate;
pub use explore::{Exploration, Strategy};
pub use graph::{ReachabilityGraph, StepEdge};

use super::{Bounded, Budget, Caps, Space};
use crate::net::Net;
use std::rc::Rc;

/// All states of a net, if visiting them takes no more than `effort`, which is counted as in
/// [`Exploration`].
pub fn reachability_graph(
    net: &Rc<Net>,
    effort: usize,
    budget: &Budget,
) -> Bounded<ReachabilityGraph> {
    let graph = ReachabilityGraph::explore(
        net,
        &net.initial,
        Exploration {
            caps: Caps::MOST,
            strategy: Strategy::BreadthFirst,
            effort,
        },
        budget,
    );
    graph.limit().map_or(Ok(graph), Err)
}
