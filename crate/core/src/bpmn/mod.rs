//! BPMN files as a [`Model`]: what was drawn, with references resolved, and nothing about how it runs.

mod connect;
mod counts;
pub(crate) mod file;
mod flaw;
mod homonyms;
mod model;
mod node;
mod order;
mod phrase;
mod read;

pub use file::{Links, links};
pub use flaw::{Flaw, LooseEnd, Problem};
pub use model::*;
pub use read::{MAX_NESTING, read};
pub(crate) use read::{Sourced, read_documents};

/// Of the elements and attributes that Faultline saves in a diagram.
pub(crate) const OWN_NAMESPACE: &str = "urn:faultline:rules";
