//! BPMN, from the file to the net and back.
//!
//! - [`read()`] turns XML into a [`Model`] of what was drawn.
//! - [`structure`] says which splits, joins, loops and blocks the drawing has.
//! - [`data`] resolves the variables and conditions that the user declares.
//! - [`compile`] turns a model into a net. BPMN's token rules are there.
//! - [`layout`] places a model that has no diagram, and [`write`] writes and edits XML.
//!
//! It knows no other input format, no rule language and no search. A front end for another language
//! builds a [`Model`], and states what differs in its [`Semantics`] and [`Inscriptions`].

pub mod compile;
pub mod data;
pub mod layout;
mod model;
pub mod namespace;
mod read;
pub mod structure;
pub mod write;

pub use model::*;
pub use read::file::{self, Dependencies, dependencies};
pub use read::vocabulary::{Usage, Vocabulary};
pub use read::{MAX_NESTING, Sourced, read, read_documents};

/// Of the elements and attributes that Faultline saves in a diagram.
pub const OWN_NAMESPACE: &str = "urn:faultline:rules";
