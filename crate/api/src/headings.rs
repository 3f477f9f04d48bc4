//! The headings of the checks of peers, services, admissions and comparisons. Each function takes
//! a check by the name that it has in JSON.

use crate::compare::Mode;
use faultline_check::analysis::Verdict;

/// The heading of a check that makes this `claim`, and could not be decided.
pub fn undecided(claim: &str) -> String {
    format!("Not known: {}", claim.to_ascii_lowercase())
}

/// A check of a choreography's peers.
pub fn of_peer_check(name: &str, verdict: Verdict) -> String {
    let (claim, opposite) = match name {
        "sync" => (
            "Realizable without mailboxes (synchronous)",
            "Not realizable without mailboxes (synchronous)",
        ),
        "async" => (
            "Realizable with mailboxes (asynchronous)",
            "Not realizable with mailboxes (asynchronous)",
        ),
        "synchronizable" => (
            "Mailboxes change nothing (synchronizable)",
            "Mailboxes allow new orders (not synchronizable)",
        ),
        "no-deadlock" => (
            "The participants never get stuck",
            "A participant can get stuck",
        ),
        "no-orphans" => (
            "Every message is taken",
            "A message can stay in a mailbox forever",
        ),
        _ => (name, name),
    };
    match verdict {
        Verdict::Holds => claim.to_owned(),
        Verdict::Violated => opposite.to_owned(),
        Verdict::Unknown => undecided(claim),
    }
}

/// A check of a service or of its operating guideline.
pub fn of_service_check(name: &str, verdict: Verdict) -> String {
    let (claim, opposite) = match name {
        "controllable" => (
            "Controllable: a partner can work with it",
            "Not controllable: no partner can work with it",
        ),
        "weak-soundness" => ("Weakly sound: every run can finish", "Not weakly sound"),
        "soundness" => ("Sound: every step can also happen", "Not sound"),
        "usability" => ("Usable: with some partner it always finishes", "Not usable"),
        "acyclic" => (
            "Acyclic: every conversation ends",
            "A conversation can go on forever",
        ),
        "no-false-nodes" => (
            "The guideline has no false nodes",
            "The guideline has false nodes",
        ),
        _ => (name, name),
    };
    match verdict {
        Verdict::Holds => claim.to_owned(),
        Verdict::Violated => opposite.to_owned(),
        Verdict::Unknown if name == "controllable" => {
            "Not known whether a partner can work with it".to_owned()
        }
        Verdict::Unknown => undecided(&name.replace('-', " ")),
    }
}

/// What a criterion of an admission or of an adapter asks, whatever the answer. A rule goes by
/// its own name.
pub fn of_criterion(name: &str) -> &str {
    match name {
        "baseline" => "The baseline keeps its own rules",
        "controllable" => "A partner can work with it",
        "acyclic" => "No conversation with it goes on forever",
        "no-false-nodes" => "Its guideline has no false nodes",
        "adaptable" => "The rules allow an adapter",
        "completes" => "Together they can always finish",
        "messages-delivered" => "Every message is received",
        _ => name.strip_prefix("rule: ").unwrap_or(name),
    }
}

/// What a check claims of a collaboration that stands beside its choreography. Sending the right
/// messages does not rule out getting stuck or leaving one behind; the other checks get `None`.
pub fn of_pool_check(name: &str) -> Option<&'static str> {
    match name {
        "completes" => Some("The pools can always finish"),
        "messages-delivered" => Some("Every message is received"),
        _ => None,
    }
}

/// A comparison of two versions. Without a `mode`, it is that of the default one.
pub fn of_comparison(mode: Option<Mode>, verdict: Verdict) -> &'static str {
    let (claim, opposite) = match mode.unwrap_or(Mode::Conservative) {
        Mode::Conservative => ("They behave alike", "They behave differently"),
        Mode::Inclusive => ("Nothing is lost", "Some behavior is lost"),
        Mode::Exclusive => ("Nothing is added", "Some behavior is new"),
        Mode::Traces => ("They have the same sequences", "Their sequences differ"),
        Mode::NoLess => ("No sequence is lost", "A sequence is lost"),
        Mode::NoMore => ("No sequence is added", "A sequence is new"),
    };
    answer(verdict, claim, opposite)
}

/// A comparison of a collaboration with its choreography.
pub fn of_conformance(mode: Option<Mode>, verdict: Verdict) -> &'static str {
    let (claim, opposite) = match mode {
        Some(Mode::NoMore) => ("The pools send no more", "The pools can send more"),
        Some(Mode::NoLess) => ("The pools send no less", "The pools cannot send everything"),
        _ => (
            "The collaboration conforms",
            "The collaboration does not conform",
        ),
    };
    answer(verdict, claim, opposite)
}

fn answer(verdict: Verdict, claim: &'static str, opposite: &'static str) -> &'static str {
    match verdict {
        Verdict::Holds => claim,
        Verdict::Violated => opposite,
        Verdict::Unknown => "No full answer",
    }
}
