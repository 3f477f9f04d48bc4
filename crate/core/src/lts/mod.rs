//! State spaces as labelled transition systems: Aldebaran files in and out, and the colored LTS with its pictures.

mod aut;
pub(crate) mod canvas;
mod colored;
mod files;
pub(crate) mod layers;
mod lnt;
mod picture;

pub use aut::{AutDialect, action_name, is_aut, read_aut, shown, title, write_aut};
pub use colored::{ColoredLts, Move, Vertex};
pub use files::{autx, dot};
pub use lnt::write_lnt;
pub use picture::svg;

/// The Aldebaran format cannot escape a quote.
pub(crate) fn quoted(label: &str) -> String {
    format!("\"{}\"", label.replace('"', "'"))
}
