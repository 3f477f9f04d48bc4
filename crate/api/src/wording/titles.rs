//! The titles of checks, findings and comparisons.

use crate::InputKind;
use crate::checks::{CheckId, PeerCheck, ServiceCheck};
use crate::findings::FindingKind;
use faultline_bpmn::Flaw;
use faultline_bpmn::data::Defect;
use faultline_check::analysis::{Check, Verdict};
use faultline_check::equivalence::Mode;
use faultline_decision::Kind as DecisionKind;

/// What a check claims, and what a violation shows instead.
struct Claim(&'static str, &'static str);

impl Claim {
    fn title(self, verdict: Verdict) -> String {
        let Self(claim, opposite) = self;
        match verdict {
            Verdict::Holds => claim.to_owned(),
            Verdict::Violated => opposite.to_owned(),
            Verdict::Unknown => undecided(claim),
        }
    }

    fn answer(self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Unknown => "No full answer".to_owned(),
            _ => self.title(verdict),
        }
    }
}

fn undecided(claim: &str) -> String {
    format!("Not known: {}", claim.to_ascii_lowercase())
}

/// One of the five checks, or the one that a BPEL process may get besides.
pub fn of_model_check(check: &CheckId, verdict: Verdict, kind: InputKind) -> String {
    match check {
        CheckId::Standard(check) => standard_claim(*check, kind).title(verdict),
        // It is listed only while it is unknown.
        _ => undecided("No fault ends the process"),
    }
}

fn standard_claim(check: Check, kind: InputKind) -> Claim {
    match (check, kind) {
        (Check::Safe, InputKind::Net) => {
            Claim("No place holds two tokens", "A place can hold two tokens")
        }
        (Check::Safe, _) => Claim("No path runs twice at once", "A path can run twice at once"),
        (Check::Completes, InputKind::Net) => Claim(
            "A final marking can always be reached",
            "A final marking cannot always be reached",
        ),
        (Check::Completes, _) => Claim(
            "The process can always finish",
            "The process cannot always finish",
        ),
        (Check::EndsOnce, _) => Claim(
            "Each end is reached only once",
            "An end is reached more than once",
        ),
        (Check::NoDeadActivities, InputKind::Net) => {
            Claim("Every transition can fire", "A transition can never fire")
        }
        (Check::NoDeadActivities, _) => {
            Claim("Every activity can run", "An activity can never run")
        }
        (Check::MessagesDelivered, _) => {
            Claim("Every message is received", "A message is never received")
        }
    }
}

pub fn of_finding(finding: &FindingKind, kind: InputKind) -> String {
    let title = match finding {
        FindingKind::Flaw(
            Flaw::UncaughtError | Flaw::UncaughtEscalation | Flaw::UncaughtCancel,
        ) => "Nothing catches this",
        FindingKind::Flaw(_) if kind == InputKind::Bpel => "Flaw in the process",
        FindingKind::Flaw(_) => "Flaw in the drawing",
        FindingKind::Defect(defect) => match defect {
            Defect::Invalid { .. } => "A condition cannot be evaluated",
            Defect::Misspelt { .. } | Defect::Unquoted { .. } => "A variable may be misspelt",
            Defect::NeverTaken { .. } => "A flow is never taken",
            Defect::Gap { .. } => "Some values take no path",
            Defect::Overlap { .. } => "Two conditions can both be true",
            Defect::Unset { .. } => "A variable is read before it is set",
        },
        FindingKind::Fault(check) => standard_claim(*check, kind).1,
        FindingKind::Decision(kind) => match kind {
            DecisionKind::Gap => "No rule matches",
            DecisionKind::Overlap => "Rules overlap",
            DecisionKind::RuleNeverHit => "A rule never hits",
            DecisionKind::ExpressionInvalid => "An expression cannot be read",
            DecisionKind::Invalid => "Flaw in the decision",
            DecisionKind::Unchecked => "Not checked in full",
        },
        FindingKind::EndUnreachable => "An end is never reached",
        FindingKind::DeadlockMasked => "Only an interruption gets a run out",
        FindingKind::Violation(CheckId::Property) => "The rule is broken",
        FindingKind::Violation(CheckId::SavedRule(name)) => {
            return format!("The rule \"{name}\" is broken");
        }
        FindingKind::Violation(check) => check.kind_name(),
    };
    title.to_owned()
}

pub fn of_peer_check(check: PeerCheck, verdict: Verdict) -> String {
    let claim = match check {
        PeerCheck::Synchronous => Claim(
            "Realizable without mailboxes (synchronous)",
            "Not realizable without mailboxes (synchronous)",
        ),
        PeerCheck::Asynchronous => Claim(
            "Realizable with mailboxes (asynchronous)",
            "Not realizable with mailboxes (asynchronous)",
        ),
        PeerCheck::Synchronizable => Claim(
            "Mailboxes change nothing (synchronizable)",
            "Mailboxes allow new orders (not synchronizable)",
        ),
        PeerCheck::NoDeadlock => Claim(
            "The participants never get stuck",
            "A participant can get stuck",
        ),
        PeerCheck::NoOrphans => Claim(
            "Every message is taken",
            "A message can stay in a mailbox forever",
        ),
    };
    claim.title(verdict)
}

pub fn of_service_check(check: ServiceCheck, verdict: Verdict) -> String {
    let claim = match check {
        ServiceCheck::Controllable => Claim(
            "Controllable: a partner can work with it",
            "Not controllable: no partner can work with it",
        ),
        ServiceCheck::WeakSoundness => {
            Claim("Weakly sound: every run can finish", "Not weakly sound")
        }
        ServiceCheck::Soundness => Claim("Sound: every step can also happen", "Not sound"),
        ServiceCheck::Usability => {
            Claim("Usable: with some partner it always finishes", "Not usable")
        }
        ServiceCheck::Acyclic => Claim(
            "Acyclic: every conversation ends",
            "A conversation can go on forever",
        ),
        ServiceCheck::NoFalseNodes => Claim(
            "The guideline has no false nodes",
            "The guideline has false nodes",
        ),
    };
    match (verdict, check) {
        (Verdict::Unknown, ServiceCheck::Controllable) => {
            "Not known whether a partner can work with it".to_owned()
        }
        (Verdict::Unknown, _) => undecided(&check.name().replace('-', " ")),
        _ => claim.title(verdict),
    }
}

/// What a criterion of an admission or of an adapter asks, whatever the answer. A rule goes by its
/// own name.
pub fn of_criterion(check: &CheckId) -> &str {
    match check {
        CheckId::Baseline => "The baseline keeps its own rules",
        CheckId::Service(ServiceCheck::Controllable) => "A partner can work with it",
        CheckId::Service(ServiceCheck::Acyclic) => "No conversation with it goes on forever",
        CheckId::Service(ServiceCheck::NoFalseNodes) => "Its guideline has no false nodes",
        CheckId::Adaptable => "The rules allow an adapter",
        CheckId::Standard(Check::Completes) => "Together they can always finish",
        CheckId::Standard(Check::MessagesDelivered) => "Every message is received",
        CheckId::SavedRule(name) => name,
        other => other.kind_name(),
    }
}

/// What a check claims of a collaboration that stands beside its choreography. Sending the right
/// messages does not rule out getting stuck or leaving one behind. The other checks get `None`.
pub fn of_pool_check(check: &CheckId) -> Option<&'static str> {
    match check {
        CheckId::Standard(Check::Completes) => Some("The pools can always finish"),
        CheckId::Standard(Check::MessagesDelivered) => Some("Every message is received"),
        _ => None,
    }
}

/// A comparison of two versions.
pub fn of_comparison(mode: Mode, verdict: Verdict) -> String {
    let claim = match mode {
        Mode::Conservative => Claim("They behave alike", "They behave differently"),
        Mode::Inclusive => Claim("Nothing is lost", "Some behavior is lost"),
        Mode::Exclusive => Claim("Nothing is added", "Some behavior is new"),
        Mode::Traces => Claim("They have the same sequences", "Their sequences differ"),
        Mode::NoLess => Claim("No sequence is lost", "A sequence is lost"),
        Mode::NoMore => Claim("No sequence is added", "A sequence is new"),
    };
    claim.answer(verdict)
}

/// A comparison of a collaboration with its choreography.
pub fn of_conformance(mode: Mode, verdict: Verdict) -> String {
    let claim = match mode {
        Mode::NoMore => Claim("The pools send no more", "The pools can send more"),
        Mode::NoLess => Claim("The pools send no less", "The pools cannot send everything"),
        _ => Claim(
            "The collaboration conforms",
            "The collaboration does not conform",
        ),
    };
    claim.answer(verdict)
}
