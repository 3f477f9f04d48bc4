//! Changes to a user's BPMN file that leave the rest of its text as it is: quick fixes, and edits
//! made in a modeler.
//!
//! Quick fixes are found by *generate and validate*, as automated program repair calls it. A fix is
//! a list of [`repair::Repair`]s. `candidates` guesses them from the counterexamples, `search` tries
//! them on the model with the checker, and only those that pass are written into the text (`write`,
//! `draw`). `conditions` does the same for the text of conditions. `carry` handles the modeler's
//! edits.

mod assessment;
mod candidates;
mod carry;
mod conditions;
mod draw;
mod loose;
mod repair;
mod search;
mod strays;
mod structure;
mod write;

pub use carry::carry_over;
pub use conditions::condition_fixes;
pub use search::{Subject, suggest};

use serde::Serialize;

/// A change of the file that the checker has confirmed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Fix {
    /// What to do, as a sentence without its full stop.
    pub title: String,
    /// What the process does differently then.
    pub effect: String,
    /// The checks that were violated, and hold with it.
    pub checks: Vec<String>,
    /// The elements whose flaws of the drawing it removes.
    pub problems: Vec<String>,
    /// For a fix of a condition: the kind of the finding that it removes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "js", tsify(optional))]
    pub kind: Option<String>,
    /// The elements that it changes or adds.
    pub elements: Vec<String>,
    /// The whole main file with the fix in it.
    #[serde(skip)]
    pub text: String,
}
