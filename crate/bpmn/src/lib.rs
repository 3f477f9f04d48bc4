//! BPMN: the [`Model`] of what was drawn, its reader, its data, the compiler to the net, layout and
//! writers.
//!
//! It knows no other input format, no rule language and no search.

pub mod compile;
mod connect;
mod counts;
pub mod data;
pub mod file;
mod flaw;
mod homonyms;
pub mod layout;
mod model;
mod node;
mod order;
mod phrase;
mod read;
pub mod write;

pub use file::{Links, links};
pub use flaw::{Flaw, LooseEnd, Problem};
pub use model::*;
pub use read::{MAX_NESTING, read};
pub use read::{Sourced, read_documents};

/// Of the elements and attributes that Faultline saves in a diagram.
pub const OWN_NAMESPACE: &str = "urn:faultline:rules";
