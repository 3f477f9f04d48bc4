//! What a partner has to achieve.

use faultline_base::text::counted;
use faultline_base::{Error, Result};
use serde::{Deserialize, Serialize};

/// The number of messages on a channel is stored in a byte.
pub const MAX_BOUND: u32 = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// Service and partner never both wait, unless both are final and no message is left.
    #[default]
    DeadlockFree,
    /// They can always still get there. The literature calls this weak termination.
    Terminating,
}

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
    pub(super) fn validate(self) -> Result<()> {
        if (1..=MAX_BOUND).contains(&self.bound) {
            return Ok(());
        }
        Err(Error::new(format!(
            "The bound must be from 1 to {MAX_BOUND}, not {}.",
            self.bound
        )))
    }

    /// What follows "the two" in a sentence.
    pub(super) fn describe(self) -> String {
        let goal = match self.goal {
            Goal::DeadlockFree => "never get stuck",
            Goal::Terminating => "can always finish",
        };
        let bound = counted(self.bound as usize, "message");
        format!("{goal}, with at most {bound} waiting on each channel")
    }
}
