//! The headings of checks and findings.

use crate::Kind;
use faultline_bpmn::Flaw;
use faultline_check::analysis::{Check, Verdict};

pub const END_UNREACHABLE: &str = "An end is never reached";
pub const DEADLOCK_MASKED: &str = "Only an interruption gets a run out";

/// What the check claims, or for a violation the opposite.
pub fn title_of_check(check: Check, verdict: Verdict, kind: Kind) -> &'static str {
    let (claim, opposite) = match (check, kind) {
        (Check::Safe, Kind::Net) => ("No place holds two tokens", "A place can hold two tokens"),
        (Check::Safe, _) => ("No path runs twice at once", "A path can run twice at once"),
        (Check::Completes, Kind::Net) => (
            "A final marking can always be reached",
            "A final marking cannot always be reached",
        ),
        (Check::Completes, _) => (
            "The process can always finish",
            "The process cannot always finish",
        ),
        (Check::EndsOnce, _) => (
            "Each end is reached only once",
            "An end is reached more than once",
        ),
        (Check::NoDeadActivities, Kind::Net) => {
            ("Every transition can fire", "A transition can never fire")
        }
        (Check::NoDeadActivities, _) => ("Every activity can run", "An activity can never run"),
        (Check::MessagesDelivered, _) => {
            ("Every message is received", "A message is never received")
        }
    };
    if verdict == Verdict::Violated {
        opposite
    } else {
        claim
    }
}

pub fn of_flaw(flaw: Flaw, kind: Kind) -> &'static str {
    match flaw {
        Flaw::UncaughtError | Flaw::UncaughtEscalation | Flaw::UncaughtCancel => {
            "Nothing catches this"
        }
        _ if kind == Kind::Bpel => "Flaw in the process",
        _ => "Flaw in the drawing",
    }
}
