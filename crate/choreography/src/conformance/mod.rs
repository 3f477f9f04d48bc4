//! What is needed to compare a collaboration with a choreography. It *conforms* if its pools send
//! the sequences of messages that the choreography has.

mod events;
mod message_net;
mod pools;

pub use message_net::{MessageNet, TransitBound, message_net};
pub use pools::{pools_are_peers, without_closing};
