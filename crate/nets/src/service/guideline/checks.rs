//! The checks on a guideline that was given as a file.

use super::Guideline;
use crate::service::cycle::find_cycle;
use crate::service::synthesis::ROOT;
use faultline_base::text::listed;
use faultline_check::analysis::{Outcome, Verdict};

// The guideline of a service is judged in the same words.
pub const NO_CYCLE: &str = "The guideline has no cycle, so every conversation ends.";
pub const NO_GUIDELINE: &str = "Nothing is left of the guideline, so it has no cycle.";
pub const NO_FALSE_NODE: &str = "Every node of the guideline can meet its annotation.";

/// Each event is described as in `send "Order"`.
pub fn cycle_sentence(events: impl Iterator<Item = String>) -> String {
    let events = listed(events, "and");
    format!("The guideline has a cycle: a partner can {events} over and over.")
}

impl Guideline {
    pub fn controllable(&self) -> Outcome {
        match &self.node(ROOT).why_false {
            Some(why) => Outcome::new(
                Verdict::Violated,
                format!(
                    "The root is a false node, so no partner matches. {}",
                    why.reason
                ),
            ),
            None => Outcome::new(
                Verdict::Holds,
                "The root survives the removal of false nodes, so some partner matches.",
            ),
        }
    }

    /// Only the real nodes count.
    pub fn acyclic(&self) -> Outcome {
        if self.is_false(ROOT) {
            return Outcome::new(Verdict::Holds, NO_GUIDELINE);
        }
        let Some(cycle) = find_cycle(self.nodes.len(), |node| self.real_edges(node)) else {
            return Outcome::new(Verdict::Holds, NO_CYCLE);
        };
        let events = cycle.into_iter().map(|event| self.label(event).describe());
        Outcome::new(Verdict::Violated, cycle_sentence(events))
    }

    pub fn no_false_nodes(&self) -> Outcome {
        let false_nodes = self.nodes.iter().filter(|node| node.is_false());
        let names: Vec<&str> = false_nodes.map(|node| node.name.as_str()).collect();
        let sentence = match names[..] {
            [] => return Outcome::new(Verdict::Holds, NO_FALSE_NODE),
            [only] => format!("Node {only} is false."),
            _ => format!("The nodes {} are false.", listed(names, "and")),
        };
        Outcome::new(Verdict::Violated, sentence)
    }
}
