//! Turns typed results into titles and sentences.
//!
//! The engines and front ends word their own verdicts. What this crate adds to those is data until
//! it gets here: a [`Remark`] on one verdict, an [`Assumption`] under several, or a title.

mod assumptions;
mod remarks;
pub mod titles;

pub use assumptions::{Assumption, TransitLimit};
pub use remarks::Remark;

use faultline_base::text::listed;

/// The names in quotes, as a list with `last` before its last one.
pub fn quoted_list<Name: AsRef<str>>(names: impl IntoIterator<Item = Name>, last: &str) -> String {
    let quoted = names
        .into_iter()
        .map(|name| format!("\"{}\"", name.as_ref()));
    listed(quoted, last)
}
