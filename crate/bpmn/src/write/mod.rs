//! Writes BPMN: whole new files, and changes that leave the rest of a user's file as it is.

mod bands;
mod choreography;
mod declarations;
mod diagram;
mod drawable;
mod extras;
mod paint;
pub mod pen;
pub mod plane;
mod process;
pub mod room;
pub mod splice;

pub use declarations::with_declarations;
pub use drawable::drawable;
pub use paint::{Paint, paint};
pub use process::write_model;
