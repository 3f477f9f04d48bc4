//! Choreographies: who sends what to whom, and whether peers that see only their own messages can
//! keep to that.
//!
//! The flow of a choreography is read and compiled as a process. Its `script` says which messages
//! each task stands for, and `events` writes them on the steps of the net. The rest works on one
//! `stage`: one choreography of the file.
//!
//! It knows nothing of Petri nets, BPEL or rules.

mod additions;

mod collaboration;
mod composition;
mod conformance;
mod events;
mod explain;
mod insert;
mod judgement;
mod likeness;
mod outline;
mod proof;
mod realize;
mod repair;
mod room;
mod script;
mod stage;

pub use collaboration::collaboration;
pub use composition::{Composition, Delivery, FaultFree, MAX_MAILBOX_SIZE, PeerFault, Peers};
pub use conformance::{MessageNet, TransitBound, message_net};
pub use events::compile_choreography;
pub use judgement::{PeerChart, PeerChartRow, PeerOutcome};
pub use likeness::{pools_are_peers, without_closing};
pub use outline::Outline;
pub use realize::{CHECKS, Realizability, TraceRelation};
pub use repair::{AddedMessage, NoRepair, Repaired, repair};
pub use script::Interactions;
pub use stage::{Choreography, MessageEvent};
