//! One cause is one finding. Faults that blame the same element hang under the one that is nearest
//! to the cause.

use super::Finding;
use faultline_bpmn::{Flaw, LooseEnd, Model, Node};
use faultline_check::analysis::Check;
use faultline_check::analysis::fault::Fault;
use rustc_hash::FxHashMap;

pub struct Candidate {
    pub finding: Finding,
    pub standing: Standing,
    /// The ids of the elements at which it could be mended.
    pub culprits: Vec<String>,
}

/// What a finding is, in the order from causes to their effects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Flaw(Flaw),
    /// Runs finish only by being interrupted.
    NoOrdinaryEnd,
    SecondToken,
    Stuck,
    MessageLeft,
    Dead,
    EndUnreachable,
    SecondEnd,
}

impl Standing {
    pub fn of(check: Option<Check>, fault: &Fault) -> Self {
        match (check, fault) {
            (Some(Check::Safe), _) => Self::SecondToken,
            (Some(Check::EndsOnce), _) => Self::SecondEnd,
            (Some(Check::MessagesDelivered), _) => Self::MessageLeft,
            (Some(Check::NoDeadActivities), _) => Self::Dead,
            (None, Fault::UnreachableEnds { escapes, .. }) if escapes.is_empty() => {
                Self::EndUnreachable
            }
            (None, Fault::UnreachableEnds { .. }) => Self::NoOrdinaryEnd,
            _ => Self::Stuck,
        }
    }
}

impl Candidate {
    /// A finding never hides a graver one, unless that needs the same two choices to disagree. A
    /// flaw that keeps tokens from something is as grave as what comes of it.
    fn may_explain(&self, other: &Candidate) -> bool {
        let is_unreached = matches!(other.standing, Standing::Dead | Standing::EndUnreachable);
        match (self.standing, other.standing) {
            (Standing::Flaw(cause), Standing::Flaw(effect)) => {
                matches!(cause, Flaw::Loose { .. }) && effect == Flaw::NoIncomingFlow
                    || effect == Flaw::HandlerWithoutEvent
            }
            (Standing::Flaw(flaw), _) => !flaw.is_legal() || is_unreached,
            _ => {
                other.finding.severity <= self.finding.severity
                    || self.finding.disagreeing.is_some() && !is_unreached
            }
        }
    }
}

pub fn by_cause(model: &Model, mut candidates: Vec<Candidate>) -> Vec<Finding> {
    candidates.sort_by_key(|candidate| candidate.standing);
    pair_loose_flows(model, &mut candidates);
    let mut causes: Vec<Candidate> = Vec::new();
    let mut blamed_by: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for candidate in candidates {
        let sharing = candidate
            .culprits
            .iter()
            .filter_map(|culprit| blamed_by.get(culprit))
            .flatten()
            .copied();
        let cause = sharing
            .filter(|&cause| causes[cause].may_explain(&candidate))
            .min()
            .unwrap_or(causes.len());
        candidate
            .culprits
            .iter()
            .for_each(|culprit| blamed_by.entry(culprit.clone()).or_default().push(cause));
        let Some(Candidate {
            finding, standing, ..
        }) = causes.get_mut(cause)
        else {
            causes.push(candidate);
            continue;
        };
        if matches!(standing, Standing::Flaw(_)) {
            finding.severity = finding.severity.max(candidate.finding.severity);
        }
        let severity = finding.severity.min(candidate.finding.severity);
        if finding.and_consequences().all(|known| {
            (&known.kind, known.elements.first())
                != (&candidate.finding.kind, candidate.finding.elements.first())
        }) {
            finding.consequences.push(Finding {
                severity,
                ..candidate.finding
            });
        }
    }
    causes.into_iter().map(|cause| cause.finding).collect()
}

/// A sequence flow that ends nowhere was most likely meant for a node in its scope that has no
/// incoming flow.
fn pair_loose_flows(model: &Model, candidates: &mut [Candidate]) {
    let is = |flaw| move |candidate: &&Candidate| candidate.standing == Standing::Flaw(flaw);
    let is_claimed = |id: &String| {
        let into = Flaw::Loose {
            end: LooseEnd::Source,
            is_message: false,
        };
        candidates
            .iter()
            .filter(is(into))
            .any(|flow| flow.culprits.contains(id))
    };
    let unconnected = candidates
        .iter()
        .filter(is(Flaw::NoIncomingFlow))
        .map(|it| &it.culprits[0])
        .filter(|id| !is_claimed(id));
    let mut unconnected: Vec<String> = unconnected.cloned().collect();
    if unconnected.is_empty() {
        return;
    }
    let nodes: FxHashMap<&str, &Node> = model
        .nodes
        .iter()
        .map(|node| (node.id.as_str(), node))
        .collect();
    let scope = |id: &String| {
        nodes
            .get(id.as_str())
            .map(|node| (node.process, node.parent))
    };
    for candidate in candidates {
        if matches!(
            candidate.standing,
            Standing::Flaw(Flaw::Loose {
                end: LooseEnd::Target | LooseEnd::Both,
                is_message: false
            })
        ) {
            let source = candidate.culprits.get(1);
            let fits = |node: &String| {
                source.is_none_or(|source| source != node && scope(source) == scope(node))
            };
            let target = unconnected
                .iter()
                .position(fits)
                .map(|at| unconnected.remove(at));
            candidate.culprits.extend(target);
        }
    }
}
