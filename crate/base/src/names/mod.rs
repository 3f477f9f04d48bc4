//! Names: making new ones for what we write, and matching those that a user typed.

mod fresh;
mod similar;

pub use fresh::{DistinctNames, FreshNames, Spaced, SpacedNames, Spelling, Verbatim};
pub use similar::{loose, suggestion};
