//! What qualifies one verdict, and is told after the verdict's own message.

use super::{TransitLimit, quoted_list};
use faultline_check::analysis::Outcome;
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Remark<'a> {
    /// Sentences that a rule's language has worded: the circumstances of a violation, why the rule
    /// holds vacuously, or advice.
    OnRule(&'a str),
    /// The verdict is about the choreography with this title, one of several in the file.
    InChoreography(&'a str),
    /// A pass that a bound on messages may have helped.
    OnlyUpTo(TransitLimit),
    /// Two versions agree, but only the one with this name can get stuck.
    OnlyOneGetsStuck(&'a str),
    /// A baseline keeps a rule only if some service sends one of these messages.
    NeedsSender(&'a [String]),
    /// A new service breaks a rule by not sending these messages.
    ReplacesSender(&'a [String]),
}

impl Remark<'_> {
    /// The outcome, worded with this remark.
    pub fn on(self, outcome: Outcome) -> Outcome {
        Outcome {
            message: format!("{} {self}", outcome.message),
            ..outcome
        }
    }
}

impl fmt::Display for Remark<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OnRule(sentences) => out.write_str(sentences),
            Self::InChoreography(title) => write!(out, "This is in the choreography \"{title}\"."),
            Self::OnlyUpTo(limit) => write!(out, "This was checked only up to {limit}."),
            Self::OnlyOneGetsStuck(version) => write!(
                out,
                "But only {version} can get stuck, which a comparison does not see."
            ),
            Self::NeedsSender(messages) => write!(
                out,
                "This needs a service that sends {}.",
                quoted_list(messages, "or")
            ),
            Self::ReplacesSender(messages) => write!(
                out,
                "The service takes the place of the partner that sends {}, and does not.",
                quoted_list(messages, "or")
            ),
        }
    }
}
