//! Constructions on finite automata, whatever their states and letters are.

mod partition;
mod subsets;

pub use partition::Partition;
pub use subsets::{Subset, determinize, silent_closure};
