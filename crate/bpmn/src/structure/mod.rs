//! BPMN's control flow, for code that follows the drawing instead of firing the net.
//!
//! | Question | Answer |
//! |---|---|
//! | Which join and split does a node stand for, drawn or implied? | [`Join`], [`Split`] |
//! | Where do the tokens of a scope begin? | [`Entry`] |
//! | What else does a node do to its tokens? | [`Feature`] |
//! | Where can a token go next, and what lies on a loop? | [`TokenPaths`] |
//! | Where do the paths part that meet at a node, whatever the gateways' types? | [`Dominance`] |
//! | Which nodes may hold tokens at the same time? | [`Concurrency`] |
//! | Which splits and joins pair up into sound blocks, and what is unstructured? | [`Reading`] |
//!
//! Whoever claims that the drawing alone gives a model's runs must match on every [`Feature`],
//! without a wildcard. A field that is added to a node does not compile until `features.rs` has
//! classed it, and a new feature does not compile until each such reader has.

mod blocks;
mod concurrency;
mod dominance;
mod features;
mod graph;
mod links;
mod nesting;
mod paths;
mod reading;
mod routing;
mod simplify;

pub use concurrency::Concurrency;
pub use dominance::Dominance;
pub use features::{Feature, features};
pub use graph::{Block, Edge, FlowGraph, Fork, Gate, Leaf, Part, Precedence, Vertex};
pub use links::LinkEvents;
pub use paths::{TokenPaths, drawn_successors};
pub use reading::Reading;
pub use routing::{Entry, Join, Rounds, Split, is_optional};
