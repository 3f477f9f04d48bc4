//! Services: whether any partner can work with one, and how every partner has to behave.
//!
//! A [`Service`] is a net with channels. `inner` lists its states, and `knowledge` tracks which of
//! them a partner must reckon with. `graph` builds the operating guideline from that, `lean` a
//! single partner, and `termination` keeps of either what can finish. [`Study`] asks these in the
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
mod pool;
mod products;
mod soundness;
mod study;
mod termination;
mod text;
mod tidy;
mod verdicts;

pub use automaton::Automaton;
pub use fill::Outside;
pub use flatten::flatten;
pub use guideline::{FalseNode, Guideline, Label, Node, View};
pub use interface::{Act, Channel, Event, Service};
pub use matching::{Match, Turn};
pub use pool::{Split, serving_pools};
pub use products::Breadth;
pub use study::Study;
pub use text::{Dialect, is_automaton, is_guideline, read_as_net};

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
pub struct Terms {
    /// The most messages that may wait on one channel.
    pub bound: u32,
    pub goal: Goal,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            bound: 1,
            goal: Goal::default(),
        }
    }
}

impl Terms {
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
