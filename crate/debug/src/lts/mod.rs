//! The colored labelled transition system, with its files and pictures.

mod colored;
mod files;
mod picture;

pub use colored::{ColoredLts, LtsEdge, Vertex};
pub use files::{autx, dot};
pub use picture::svg;
