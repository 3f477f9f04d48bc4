//! What the verdicts of a report rest on, besides what their front end assumes.

use super::quoted_list;
use faultline_base::text::{counted, listed};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// The bounds that were set for a job that needs a finite model.
    SmallBounds {
        instances: Option<u32>,
        repeats: Option<u32>,
    },
    /// A choreography's peers were checked with mailboxes of this size.
    MailboxSize(u32),
    /// A collaboration was checked with so many messages in transit.
    InTransit(TransitLimit),
    /// The title of the one of a file's choreographies that was taken.
    Choreography(String),
    /// The names that a comparison leaves out.
    Hidden(Vec<String>),
    /// The old and the new spelling of each name that a comparison takes for one.
    SameNames(Vec<[String; 2]>),
    /// A comparison has read conditions.
    SameValues,
    /// A service's channels ignore the network.
    UnorderedChannels,
}

/// The most messages that a collaboration has in transit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitLimit {
    PerMailbox(u32),
    PerFlow(u32),
}

impl fmt::Display for TransitLimit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, place) = match *self {
            Self::PerMailbox(most) => (most, "in a mailbox"),
            Self::PerFlow(most) => (most, "on a flow"),
        };
        write!(out, "{} {place}", counted(most as usize, "message"))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SmallBounds { instances, repeats } => {
                let instances = instances.map(|most| format!("instances set to {most}"));
                let repeats = repeats.map(|most| format!("repeats set to {most}"));
                write!(
                    out,
                    "The file allows any number of instances or repeats, so this is the model with \
                     {}.",
                    listed(instances.into_iter().chain(repeats), "and")
                )
            }
            Self::MailboxSize(size) => {
                let messages = counted(*size as usize, "message");
                write!(out, "A mailbox holds up to {messages} (bound).")
            }
            Self::InTransit(limit) => write!(out, "Checked up to {limit} (bound)."),
            Self::Choreography(title) => write!(out, "The choreography is \"{title}\"."),
            Self::Hidden(names) => write!(out, "Hidden: {}.", quoted_list(names, "and")),
            Self::SameNames(pairs) => {
                let equations = pairs
                    .iter()
                    .map(|[old, new]| format!("\"{old}\" = \"{new}\""));
                write!(
                    out,
                    "Names that differ only in case or spacing are one: {}.",
                    listed(equations, "and")
                )
            }
            Self::SameValues => out.write_str(
                "Both versions get the same values, at the start and from each step that both have. \
                 What their code does is not compared.",
            ),
            Self::UnorderedChannels => out.write_str(
                "Messages between the service and its partner are taken in any order, whatever the \
                 network.",
            ),
        }
    }
}
