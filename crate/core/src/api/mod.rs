//! What the page and the command line call.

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
mod kind;
mod library;
pub mod petri;
mod renaming;
mod rules;
mod run;
mod saved_options;
pub mod service;
mod session;

pub use crate::compile::{Network, Options};
pub use check::*;
pub use colored::*;
pub use export::*;
pub use findings::*;
pub use kind::*;
pub use library::*;
pub use rules::*;
pub use run::*;
pub use session::*;
