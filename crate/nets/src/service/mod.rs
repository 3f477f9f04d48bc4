//! Services: whether any partner can work with one, and how every partner has to behave.
//!
//! A [`Service`] is a net with channels. `inner` lists its states, and `knowledge` tracks which of
//! them a partner must reckon with. `graph` builds the operating guideline from that, `lean` a
//! single partner, and `termination` keeps of either what can finish. [`ServiceAnalysis`] asks these in the
//! cheapest order. A [`Guideline`] is the result without the service behind it: what files hold,
//! and what partners are matched against.

mod advice;
mod automaton;
mod cycle;
mod explain;
mod fill;
mod flatten;
mod graph;
mod guideline;
mod inner;
mod interface;
mod knowledge;
mod lean;
mod matching;
mod picture;
mod pool;
mod products;
mod soundness;
mod study;
mod termination;
mod text;
mod tidy;
mod verdicts;

pub use automaton::ServiceAutomaton;
pub use fill::PartnerPools;
pub use guideline::{EventLabel, FalseNode, Guideline, GuidelineKind, GuidelineNode};
pub use interface::{EventId, EventKind, Service, ServiceChannel};
pub use matching::{CompositionStep, MatchResult};
pub use pool::{ChannelGrouping, PoolSplit, serving_pools};
pub use products::PartnerKind;
pub use study::ServiceAnalysis;
pub use text::{GuidelineDialect, is_automaton, is_guideline, read_as_net};

use faultline_base::text::counted;
use serde::{Deserialize, Serialize};

/// A count per channel fits in a byte.
pub const MAX_BOUND: u32 = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// Service and partner never both wait, unless both are final and no message is left.
    #[default]
    DeadlockFree,
    /// They can always still get there.
    Terminating,
}

/// What a partner has to achieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Requirements {
    /// The most messages that may wait on one channel.
    pub bound: u32,
    pub goal: Goal,
}

impl Default for Requirements {
    fn default() -> Self {
        Self {
            bound: 1,
            goal: Goal::default(),
        }
    }
}

impl Requirements {
    /// What follows "the two" in a sentence.
    fn aim(self) -> String {
        let aim = match self.goal {
            Goal::DeadlockFree => "never get stuck",
            Goal::Terminating => "can always finish",
        };
        format!(
            "{aim}, with at most {} waiting on each channel",
            counted(self.bound as usize, "message")
        )
    }
}

/// Without the empty node and the edges into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GuidelineSize {
    pub nodes: usize,
    pub edges: usize,
}
