//! WS-BPEL, BPEL4WS and WSDL.
//!
//! A process is read into a `tree`, and `lower` spells its meaning out as a `plan`. `draw` makes a
//! BPMN model of that, which BPMN's compiler runs with a few hidden numbers beside the tokens.
//!
//! It knows nothing of Petri nets, choreographies or exports.

mod draw;
mod expression;
pub mod files;
mod flaws;
mod lower;
mod obstacles;
mod order;
mod outline;
mod partners;
pub mod plan;
mod reach;
mod read;
pub mod schema;
mod translate;
mod tree;
pub mod wsdl;
pub mod xml;

pub use files::Files;
pub use obstacles::obstacle;
pub use outline::{Import, Outline};
pub use reach::Faults;
pub use translate::{Translation, translate};
