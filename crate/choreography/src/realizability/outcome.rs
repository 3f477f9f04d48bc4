//! The answer to a question about the peers.

use faultline_check::analysis::{Outcome, Verdict};
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct PeerOutcome {
    /// Its `trace` has the task of each message sent, and its `steps` go as far as the choreography
    /// can follow.
    pub outcome: Outcome,
    /// The messages of the run, as `sender_receiver_message`.
    pub events: Vec<String>,
    /// For a pass with mailboxes: whether it holds for every size, or only up to the bound.
    pub all_sizes: Option<bool>,
    pub chart: Option<PeerChart>,
}

/// A run of the peers, for a sequence chart.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PeerChart {
    pub peers: Vec<String>,
    pub rows: Vec<PeerChartRow>,
}

/// A message is sent, or taken from a mailbox, or both at once.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PeerChartRow {
    pub message: String,
    pub task: String,
    pub sender: usize,
    pub receiver: usize,
    pub sends: bool,
    pub takes: bool,
    /// Whether the choreography allows the run up to here.
    pub allowed: bool,
    /// The receiver's mailbox afterwards, the oldest message first.
    pub mailbox: Vec<String>,
}

impl PeerOutcome {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            outcome: Outcome::new(verdict, message),
            events: Vec::new(),
            all_sizes: None,
            chart: None,
        }
    }
}
