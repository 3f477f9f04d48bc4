//! Choreographies: who sends what to whom, and whether peers that see only their own messages can
//! keep to that.
//!
//! An *event* is a message with its sender and receiver. A *peer* is the *projection* of the
//! choreography onto one participant: its traces without the events of others. The flow of a file
//! is read and compiled as a process, and its [`Interactions`] put the events on the steps of the
//! net. Realizability, repair and conformance each work on one [`Choreography`] of the file.
//!
//! It knows nothing of Petri nets, BPEL or rules.

mod choreography;
mod collaboration;
mod compile;
mod composition;
mod conformance;
mod interactions;
mod outline;
mod realizability;
mod repair;

pub use choreography::{Choreography, MessageEvent};
pub use collaboration::collaboration;
pub use compile::compile_choreography;
pub use composition::{Composition, Delivery, FaultFree, MAX_MAILBOX_SIZE, PeerFault, Peers};
pub use conformance::{MessageNet, TransitBound, message_net, pools_are_peers, without_closing};
pub use interactions::Interactions;
pub use outline::Outline;
pub use realizability::{
    CHECKS, PeerChart, PeerChartRow, PeerOutcome, Realizability, TraceRelation,
};
pub use repair::{AddedMessage, NoRepair, Repaired, repair};
