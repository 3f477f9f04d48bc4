//! Questions about a net, each written once for every engine.

mod checks;
mod coloring;
mod cycles;
mod explain;
mod explorer;
mod many;
mod monitor;
mod outcome;
mod product;
mod rule;
mod threads;

pub use checks::{Check, check, glance};
pub use coloring::{Color, Coloring, Faulty, FaultyKind, Shade};
pub use explain::{Lack, held, lacks, waiting};
pub use explorer::{Explorer, Reach};
pub use outcome::{Outcome, Verdict};
pub use product::Product;
pub use rule::check_property;

use crate::engine::{Set, Space, Within};

/// The states in which no step is possible: first the finished ones, then those that are stuck with tokens.
fn endings(space: &mut dyn Space) -> Within<(Set, Set)> {
    let terminal = space.terminal()?;
    let finished = space.select(terminal, &space.net().at_rest())?;
    Ok((finished, space.difference(terminal, finished)?))
}

/// The states from which `goal` surely cannot be reached. Anything may follow a cut, so none of them leads to one.
fn cannot_reach(space: &mut dyn Space, goal: Set) -> Within<Set> {
    let hope = space.union(goal, space.cut())?;
    let hopeful = space.leading_to(hope)?;
    space.difference(space.all(), hopeful)
}
