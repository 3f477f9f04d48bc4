//! WS-BPEL, BPEL4WS and WSDL.
//!
//! `translate` takes a process through these stages:
//!
//! 1. `read` makes a `tree` of its activities, scopes and links.
//! 2. `lower` spells out what the standard says they mean, as a [`plan`] with auxiliary variables.
//! 3. A search (`reach`) finds the checks that no run fails, and they are pruned.
//! 4. `draw` makes a BPMN model of the plan, which BPMN's compiler turns into a net.
//!
//! `static_analysis` and `obstacles` word what is wrong in terms of the source. The crate knows
//! nothing of Petri net files, choreographies or exports.

mod draw;
mod expression;
mod files;
mod lower;
mod nesting;
mod obstacles;
mod order;
mod outline;
mod partners;
pub mod plan;
mod reach;
mod read;
pub mod schema;
mod static_analysis;
mod translate;
mod tree;
pub mod wsdl;
pub mod xml;

pub use files::Files;
pub use obstacles::obstacle;
pub use outline::{Import, Outline};
pub use reach::Faults;
pub use translate::{Translation, translate};
