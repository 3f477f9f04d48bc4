//! Searches on directed graphs.
//!
//! A graph is given by a function from a node to its successors, so that callers keep their own
//! representation, or build it as the search goes. Every search is iterative, since a model may be
//! deeper than the call stack, and visits successors in the order given, so that results repeat.

mod breadth_first;
mod components;
mod depth_first;
mod numbering;
mod predecessors;
mod reachability;
mod worklist;

pub use breadth_first::{SearchTree, UNREACHED, distances, shortest_path};
pub use components::{dominators, strong_components};
pub use depth_first::DepthFirst;
pub use numbering::Numbering;
pub use predecessors::Predecessors;
pub use reachability::{breadth_first_order, extend_reachable, reachable};
pub use worklist::Worklist;
