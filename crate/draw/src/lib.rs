//! Geometry, the widths of text, the layered layout of a graph, and its picture as SVG.
//!
//! It knows nothing of what the shapes mean.

pub mod canvas;
pub mod geometry;
pub mod layers;
pub mod text;

pub use geometry::{Point, Rect};
pub use text::text_width;
