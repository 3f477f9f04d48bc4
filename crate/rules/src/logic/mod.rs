//! Formulas and automata over numbered atoms. Nothing here knows the text of a rule.

mod alphabet;
mod formula;
mod implication;
mod reduce;
mod tableau;
mod translate;

pub use alphabet::{Alphabet, can_fire};
pub use faultline_check::property::{Cube, atoms_of};
pub use formula::{Formula, Formulas, View};
pub use reduce::reduce;
pub use tableau::Tableau;
pub use translate::translate;

use faultline_base::graph::Numbering;
use faultline_base::{Error, Result};
use std::hash::Hash;

pub const MAX_STATES: usize = 10_000;

/// Bounds the work of building one automaton, to a fraction of a second.
pub struct Fuel(usize);

impl Default for Fuel {
    fn default() -> Self {
        Self(100_000_000)
    }
}

impl Fuel {
    /// A unit is about one comparison of two cubes.
    pub fn burn(&mut self, units: usize) -> Result<()> {
        self.0 = self.0.checked_sub(units).ok_or_else(too_complex)?;
        Ok(())
    }
}

fn too_complex() -> Error {
    Error::new(format!(
        "This rule is too complex: its automaton would have more than {MAX_STATES} states, or \
         take too long to build. Split it into smaller rules."
    ))
}

/// The number of a state of an automaton that is being built, unless it is one too many.
pub fn state_number<Key: Eq + Hash>(states: &mut Numbering<Key>, key: Key) -> Result<u32> {
    let number = states.number(key);
    if number >= MAX_STATES {
        return Err(too_complex());
    }
    Ok(number as u32)
}
