//! WS-BPEL, BPEL4WS and WSDL.
//!
//! A process is read into a `tree`, and `lower` spells its meaning out as a `plan`. `draw` makes a BPMN model of that,
//! which BPMN's compiler runs with a few hidden numbers beside the tokens.

mod draw;
mod expression;
mod files;
mod flaws;
mod lower;
mod obstacles;
mod order;
mod outline;
mod partners;
pub(crate) mod plan;
mod reach;
mod read;
mod schema;
mod translate;
mod tree;
mod wsdl;
mod xml;
mod z;

pub use files::Files;
pub use obstacles::obstacle;
pub use outline::{Import, Outline};
pub use reach::Faults;
pub use translate::{Translation, translate};
pub use z::{Notation, specification};
