//! What the page and the command line call.
//!
//! It reads and writes no file, and knows neither a terminal nor a browser.

pub mod adapter;
pub mod admission;
mod bounded;
pub mod bpel;
mod check;
pub mod choreography;
mod colored;
pub mod compare;
mod export;
mod findings;
pub mod fix;
pub mod headings;
mod kind;
mod library;
pub mod petri;
mod renaming;
mod rules;
mod run;
mod saved_options;
pub mod service;
mod session;

pub use check::*;
pub use colored::*;
pub use export::*;
pub use faultline_bpmn::compile::{Network, Options};
pub use findings::*;
pub use kind::*;
pub use library::*;
pub use rules::*;
pub use run::*;
pub use saved_options::saved_options;
pub use session::*;
