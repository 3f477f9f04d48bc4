//! A small graph with labelled edges as an SVG picture.
//!
//! A [`Canvas`] says where its vertices and arrows go. The caller draws each vertex, and chooses
//! the color, the line and the attributes of each [`Arrow`].

mod arrow;
mod canvas;

pub use crate::layered::rows::Edge;
pub use arrow::{Arrow, Ray};
pub use canvas::{Canvas, Spacing};

/// An x and a y, in pixels.
pub type Spot = (f32, f32);

/// From the middle of a line of text down to its baseline.
pub const BASELINE: f32 = 4.0;

const PAPER: &str = "#ffffff";
