//! What a partner can know of a service.
//!
//! A *situation* is a state of the inner graph with a *bag*, the multiset of pending messages. A
//! *knowledge* is a set of situations that is *closed*: it holds all that the service's own steps
//! lead to. When the partner sends a message, it is added to each situation. When it receives one,
//! only the situations that hold it stay. If none does, the knowledge is empty.
//!
//! A knowledge is stored in two levels: for each bag, one shared set of inner states. Steps and
//! unions on those sets are computed once and remembered. So the thousands of interleavings of a
//! service's silent steps cost nothing per node, and yet two nodes are the same exactly if their
//! situations are. Reducing the inner graph first would be as fast, but merges nodes that Fiona and
//! Wendy count apart.
//!
//! This is the inner loop of every search over partners, and it is tuned.

mod bags;
mod capacity;
mod closure;
mod interner;
mod space;
mod stable;
mod state_sets;

pub use bags::{Bag, EMPTY_BAG};
pub use interner::SliceInterner;
pub use space::{KnowledgeSpace, Progress};
pub use stable::{StableSituation, activated_events};

use super::inner_graph::InnerState;
use super::interface::EventId;
use state_sets::SetId;
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub state: InnerState,
    pub bag: Bag,
}

/// The situations of a knowledge that share a bag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SituationGroup {
    pub bag: Bag,
    pub set: SetId,
}

impl Hash for SituationGroup {
    /// One word takes the hasher half the time of two.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.set) << u32::BITS | u64::from(self.bag));
    }
}

/// One group for each bag that occurs, ordered by bag.
pub type Knowledge = [SituationGroup];

/// Why a knowledge is *evidently false*: false whatever the partner does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Violation {
    /// This channel may hold more than the bound.
    Overflow(EventId),
    /// A message on this channel may never be taken.
    Unread(EventId),
    /// This set has a state from which the goal cannot be reached.
    DeadEnd(SetId),
}

/// `Ok` for a knowledge that is not evidently false.
pub type Screening = Result<(), Violation>;
