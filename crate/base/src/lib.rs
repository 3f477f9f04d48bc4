//! What every other crate needs: errors, text, the scanner, fresh names, XML, and algorithms on
//! graphs and automata.
//!
//! It knows nothing of processes, nets or their formats.

pub mod automata;
pub mod error;
pub mod graph;
pub mod names;
pub mod scan;
pub mod splice;
pub mod text;
pub mod xml;

pub use error::{Error, Result};
