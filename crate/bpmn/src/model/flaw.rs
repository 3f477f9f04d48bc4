//! The flaws that show in a file without running it, and the words for each.

use faultline_base::text::capitalized;
use serde::Serialize;

/// A flaw, at the element with this id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Problem {
    pub element: String,
    pub message: String,
    #[serde(skip)]
    pub flaw: Flaw,
    /// Further elements that it is about, such as the end of a loose flow that is attached.
    #[serde(skip)]
    pub related: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LooseEnd {
    Source,
    Target,
    Both,
}

/// One that can cause another comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    NoProcess,
    DuplicateId,
    Loose {
        end: LooseEnd,
        is_message: bool,
    },
    FlowAcrossPools,
    FlowAcrossSubprocess,
    FlowFromEnd,
    FlowIntoStart,
    MessageWithinPool,
    MessageIntoNonReceiver,
    NoIncomingFlow,
    UnattachedEvent,
    LinkWithoutCatch,
    LinkWithoutThrow,
    LinkWithSeveralCatches,
    CompensationWithoutHandler,
    CompensationWithoutThrow,
    HandlerWithoutEvent,
    CatchWithoutThrow,
    UncaughtError,
    UncaughtEscalation,
    UncaughtCancel,
    /// Faultline does not know how the element behaves.
    Unsupported,
    /// A flaw of a choreography or a BPEL process, in the words of its reader.
    OfSource,
}

impl Problem {
    /// `subject` is what the sentence begins with.
    pub fn of(flaw: Flaw, element: &str, subject: &str) -> Self {
        let message = capitalized(&format!("{subject} {}.", flaw.predicate()));
        Self {
            flaw,
            ..Self::new(element.to_owned(), message)
        }
    }

    /// A problem that its finder has put in words.
    pub fn new(element: String, message: String) -> Self {
        Self {
            element,
            message,
            flaw: Flaw::OfSource,
            related: Vec::new(),
        }
    }
}

impl Flaw {
    /// The kind of its finding.
    pub fn kind(self) -> &'static str {
        match self {
            Self::NoProcess => "process-missing",
            Self::DuplicateId => "id-duplicate",
            Self::Loose { .. } => "flow-loose",
            Self::FlowAcrossPools
            | Self::FlowAcrossSubprocess
            | Self::FlowFromEnd
            | Self::FlowIntoStart => "flow-misplaced",
            Self::MessageWithinPool | Self::MessageIntoNonReceiver => "message-misplaced",
            Self::NoIncomingFlow => "node-unconnected",
            Self::UnattachedEvent => "event-unattached",
            Self::LinkWithoutCatch | Self::LinkWithoutThrow | Self::LinkWithSeveralCatches => {
                "link-unmatched"
            }
            Self::CompensationWithoutHandler
            | Self::CompensationWithoutThrow
            | Self::HandlerWithoutEvent => "compensation-unmatched",
            Self::CatchWithoutThrow => "catch-unmatched",
            Self::UncaughtError | Self::UncaughtEscalation | Self::UncaughtCancel => {
                "throw-uncaught"
            }
            Self::Unsupported => "element-unsupported",
            Self::OfSource => "source-flaw",
        }
    }

    /// Whether the standard allows it, though it is rarely meant.
    pub fn is_legal(self) -> bool {
        matches!(
            self,
            Self::CompensationWithoutThrow
                | Self::CatchWithoutThrow
                | Self::UncaughtError
                | Self::UncaughtEscalation
                | Self::Unsupported
        )
    }

    fn predicate(self) -> &'static str {
        match self {
            Self::NoProcess => "holds no process, so there is nothing to check",
            Self::DuplicateId => "belongs to several elements, so a flow may reach the wrong one",
            Self::Loose {
                end: LooseEnd::Target,
                ..
            } => "ends nowhere. Attach its loose end, or delete it",
            Self::Loose {
                end: LooseEnd::Source,
                ..
            } => "starts nowhere. Attach its loose end, or delete it",
            Self::Loose {
                end: LooseEnd::Both,
                ..
            } => "is not connected to any step. Attach its ends, or delete it",
            Self::FlowAcrossPools => {
                "crosses from one pool into another. Only a message flow may do that"
            }
            Self::FlowAcrossSubprocess => {
                "crosses the border of a subprocess. It must start or end at the subprocess itself"
            }
            Self::FlowFromEnd => "leaves an end event, where a path must end",
            Self::FlowIntoStart => "enters a start or boundary event, which takes no incoming flow",
            Self::MessageWithinPool => "stays inside one pool. Within a pool, use a sequence flow",
            Self::MessageIntoNonReceiver => {
                "ends at an element that cannot receive a message, so nothing waits for it"
            }
            Self::NoIncomingFlow => "has no incoming flow, so it never runs",
            Self::UnattachedEvent => "is attached to no activity, so it never fires",
            Self::LinkWithoutCatch => {
                "throws a link that no event in its scope catches, so its token ends there"
            }
            Self::LinkWithoutThrow => {
                "catches a link that no event in its scope throws, so it never fires"
            }
            Self::LinkWithSeveralCatches => {
                "throws a link that several events catch, and only one gets the token"
            }
            Self::CompensationWithoutHandler => {
                "has no association to an activity that compensates"
            }
            Self::CompensationWithoutThrow => "waits for a compensation that nothing throws",
            Self::HandlerWithoutEvent => {
                "is for compensation, but no compensation event leads to it"
            }
            Self::CatchWithoutThrow => {
                "catches none of the errors or escalations that come from inside its scope, so it never fires"
            }
            Self::UncaughtError => {
                "throws an error that nothing catches, which ends its process unless a caller does"
            }
            Self::UncaughtEscalation => "throws an escalation that nothing catches",
            Self::UncaughtCancel => "throws a cancellation that no cancel boundary event catches",
            Self::Unsupported => "is not something that Faultline can run",
            Self::OfSource => "is flawed",
        }
    }
}
