//! What a partner can know of a service: the set of states that it may be in, each with its pending
//! messages.
//!
//! Such a set is stored in two levels: for each content of the channels (a *bag*), one shared set
//! of the service's inner states. Steps and unions on those sets are computed once and remembered.
//! So the thousands of interleavings of a service's silent steps cost nothing per node, and yet two
//! nodes are the same exactly if their states are. Reducing the inner graph first would be as fast,
//! but merges nodes that Fiona and Wendy count apart.

mod bags;
mod observer;
mod rooms;
mod sets;
mod store;
mod stuck;

pub use bags::{Bag, Bags};
pub use observer::{Entry, Fault, Observer, Situation};
pub use store::Store;
pub use stuck::Stuck;
