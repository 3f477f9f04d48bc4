//! The explicit engine: every state is stored, packed into bits.

mod enumerate;
mod explore;
mod firing;
mod graph;
mod layout;
mod plan;
mod store;

pub use enumerate::enumerate;
pub use explore::{Order, Scope};
pub use graph::{Edge, Graph};

use super::{Budget, Caps, Space, Within};
use crate::net::Net;
use std::rc::Rc;

/// All states of a net, if visiting them takes no more than `effort`, which is counted as in
/// [`Scope`].
pub fn explored(net: &Rc<Net>, effort: usize, budget: &Budget) -> Within<Graph> {
    let graph = Graph::explore(
        net,
        &net.initial,
        Scope {
            caps: Caps::all(255),
            order: Order::Breadth,
            effort,
        },
        budget,
    );
    graph.limit().map_or(Ok(graph), Err)
}
