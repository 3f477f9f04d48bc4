//! What a choreography adds to its flow: the participants, and the messages of each task.

mod assumptions;
mod calls;
mod read;

use faultline_bpmn::{NodeId, ProcessId};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A position among [`Interactions::peers`].
pub type Peer = usize;

#[derive(Clone, Debug)]
pub struct Message {
    /// The id of its message flow, or one made from its task's.
    pub id: String,
    pub name: String,
    pub sender: Peer,
    pub receiver: Peer,
}

#[derive(Clone, Debug, Default)]
pub struct Interactions {
    /// By name, with the id of the first participant that has it.
    pub peers: IndexMap<String, String>,
    /// In the order of sending.
    pub messages: BTreeMap<NodeId, Vec<Message>>,
    /// For a sub-choreography or call: the participants that it lists, the initiator first.
    pub members: FxHashMap<NodeId, Vec<Peer>>,
    /// For a call: which participant plays each of the called choreography's own.
    pub casts: FxHashMap<NodeId, FxHashMap<Peer, Peer>>,
    /// The choreographies of the first file that no other calls.
    pub roots: Vec<ProcessId>,
}

impl Interactions {
    /// Who plays `peer` inside these calls, of which the outermost comes first.
    pub fn player(&self, mut peer: Peer, calls: &[NodeId]) -> Peer {
        for cast in calls.iter().rev().filter_map(|call| self.casts.get(call)) {
            peer = recast(cast, peer);
        }
        peer
    }

    pub fn peer_name(&self, peer: Peer) -> &str {
        self.peers.get_index(peer).map_or("", |(name, _)| name)
    }
}

/// A participant that the cast does not mention plays itself.
fn recast(cast: &FxHashMap<Peer, Peer>, peer: Peer) -> Peer {
    cast.get(&peer).copied().unwrap_or(peer)
}
