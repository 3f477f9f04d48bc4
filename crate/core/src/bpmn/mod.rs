//! BPMN files as a [`Model`]: what was drawn, with references resolved, and nothing about how it runs.

mod connect;
pub(crate) mod file;
mod homonyms;
mod model;
mod node;
mod phrase;
mod read;

pub use file::{Links, links};
pub use model::*;
pub use read::{MAX_NESTING, read};
pub(crate) use read::{Sourced, read_documents};
