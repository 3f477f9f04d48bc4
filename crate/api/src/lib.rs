//! What the page and the command line call: documents, the questions about them, and the wording
//! of the answers.
//!
//! Start at [`Document`]. Each topic has a module, with a type that borrows a document and does the
//! topic's work. This crate reads and writes no file, and knows neither a terminal nor a browser.

pub mod adapter;
pub mod admission;
pub mod bpel;
mod cache;
pub mod checks;
pub mod choreography;
pub mod colors;
pub mod compare;
pub mod decisions;
mod document;
pub mod edit;
pub mod export;
pub mod findings;
pub mod input;
pub mod rules;
pub mod scenarios;
pub mod service;
pub mod states;
pub mod stepper;
mod wording;

pub use document::{Document, OptionChoice};
pub use input::{InputKind, Source};

pub use faultline_base::error::{Error, Origin, Result};
pub use faultline_bpmn::compile::{Network, Options};
pub use faultline_check::analysis::{Outcome, Verdict};
pub use faultline_check::engine::{Budget, Progress};

/// From bytes to text, and small phrases.
pub mod text {
    pub use crate::input::decode;
    pub use faultline_base::text::{MAX_FILE_BYTES, check_size, counted, listed, utf8};
}
