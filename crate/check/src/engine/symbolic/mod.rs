//! The symbolic engine: sets of states as multi-valued decision diagrams, explored by saturation.
//!
//! Saturation is the algorithm of Ciardo, Lüttgen and Siminiceanu.
//!
//! Places are put in an order (`order`) and grouped into levels (`levels`). A transition becomes a
//! relation that reads and writes one level after another (`relation`), so it costs only the levels
//! that it spans. Saturation finishes all that can happen below a level before it fires anything at
//! that level (`forward`, `backward`). A breadth-first search was rejected: its diagrams grow with
//! the interleavings that the final one hides.
//!
//! Nodes are never freed. A search that outgrows its budget ends with a limit instead.

mod backward;
mod condition;
mod count;
mod forest;
mod forward;
mod levels;
mod locator;
mod order;
mod query;
mod relation;
mod run;
mod space;
mod token_graph;

pub use forest::TransitionMask;
pub use order::Arrangement;
pub use space::SymbolicSpace;
