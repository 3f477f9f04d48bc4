//! Writes BPMN: whole new files, and changes that leave the rest of a user's file as it is.

mod bands;
mod choreography;
mod declarations;
mod diagram;
mod drawable;
mod extras;
mod index;
mod node;
mod paint;
mod plane;
mod process;
mod room;

pub use declarations::with_declarations;
pub use drawable::drawable;
pub use index::{ElementIndex, is_standard, pen_inside, standard_children};
pub use paint::{Paint, paint};
pub use plane::{Plane, PlaneLine, PlaneShape};
pub use process::{process_fragment, write_model};
pub use room::{Cut, DOWN, RIGHT, clear, spread};
