//! Geometry, the widths of text, the layered layout of a graph, and its picture as SVG.
//!
//! It knows nothing of what the shapes mean.

pub mod geometry;
pub mod layered;
pub mod picture;
pub mod text;

pub use geometry::{Point, Rect};
pub use text::text_width;
