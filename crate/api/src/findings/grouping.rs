//! One cause is one finding. Findings that blame the same element hang under the one that is
//! nearest to the cause, as its consequences.

use super::Finding;
use faultline_bpmn::data::Defect;
use faultline_bpmn::{Flaw, LooseEnd, Model, Node};
use faultline_check::analysis::Check;
use faultline_check::analysis::fault::Fault;
use rustc_hash::FxHashMap;

/// A finding that may turn out to be the consequence of another.
pub struct Candidate {
    pub finding: Finding,
    pub rank: Rank,
    /// The ids of the elements at which it could be mended.
    pub culprits: Vec<String>,
    /// For a gap: its message if a run turns out to get stuck in it.
    pub when_reached: Option<String>,
}

/// What a finding is, in the order from causes to their effects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Flaw(Flaw),
    InvalidExpression,
    Misspelling,
    FlowNeverTaken,
    Gap,
    /// Any other defect, which explains nothing.
    Defect,
    /// Runs finish only by being interrupted.
    NoOrdinaryEnd,
    SecondToken,
    Stuck,
    MessageLeft,
    Dead,
    EndUnreachable,
    SecondEnd,
}

impl Rank {
    pub fn of_defect(defect: &Defect) -> Self {
        match defect {
            Defect::Invalid { .. } => Self::InvalidExpression,
            Defect::Misspelt { .. } | Defect::Unquoted { .. } => Self::Misspelling,
            Defect::NeverTaken { .. } => Self::FlowNeverTaken,
            Defect::Gap { .. } => Self::Gap,
            Defect::Overlap { .. } | Defect::Unset { .. } => Self::Defect,
        }
    }

    fn is_defect(self) -> bool {
        (Self::InvalidExpression..=Self::Defect).contains(&self)
    }

    pub fn of_fault(check: Option<Check>, fault: &Fault) -> Self {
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

    /// For a sequence flow that lacks a source or a target: which.
    fn loose_end(self) -> Option<LooseEnd> {
        match self {
            Self::Flaw(Flaw::Loose {
                end,
                is_message: false,
            }) => Some(end),
            _ => None,
        }
    }
}

impl Candidate {
    /// A finding never hides a graver one, unless that needs the same two choices to disagree. A
    /// flaw that keeps tokens from something is as grave as what comes of it.
    fn may_explain(&self, effect: &Candidate) -> bool {
        let is_unreached = matches!(effect.rank, Rank::Dead | Rank::EndUnreachable);
        match (self.rank, effect.rank) {
            (Rank::Flaw(_), Rank::Flaw(Flaw::HandlerWithoutEvent)) => true,
            (Rank::Flaw(Flaw::Loose { .. }), Rank::Flaw(Flaw::NoIncomingFlow)) => true,
            (Rank::Flaw(_), Rank::Flaw(_)) => false,
            (Rank::Misspelling, Rank::Gap | Rank::Defect) => {
                effect.finding.severity <= self.finding.severity
            }
            (_, rank) if rank.is_defect() => false,
            (Rank::FlowNeverTaken, _) => {
                is_unreached
                    || effect.rank == Rank::Stuck
                        && effect.finding.severity <= self.finding.severity
            }
            (Rank::Gap, Rank::Stuck | Rank::NoOrdinaryEnd)
                if effect.culprits.first() == self.culprits.first() =>
            {
                true
            }
            // What has stalled there is missed further on.
            (Rank::Gap, _) => {
                !self.finding.consequences.is_empty()
                    && !is_unreached
                    && effect.finding.severity <= self.finding.severity
            }
            (rank, _) if rank.is_defect() => false,
            (Rank::Flaw(flaw), _) => !flaw.is_legal() || is_unreached,
            _ if effect.finding.severity <= self.finding.severity => true,
            _ => self.finding.disagreeing.is_some() && !is_unreached,
        }
    }

    /// Takes the effect as a consequence, unless it has one of that kind on that element.
    fn absorb(&mut self, effect: Finding) {
        let cause = &mut self.finding;
        if matches!(self.rank, Rank::Flaw(_)) {
            cause.severity = cause.severity.max(effect.severity);
        }
        // A run gets stuck in the gap, which then is as grave as that, and has that run.
        if self.rank == Rank::Gap && cause.consequences.is_empty() {
            if let Some(message) = self
                .when_reached
                .take()
                .filter(|_| effect.severity > cause.severity)
            {
                cause.message = message;
            }
            cause.severity = cause.severity.max(effect.severity);
            (cause.trace, cause.steps) = (effect.trace.clone(), effect.steps.clone());
        }
        let is_known = cause.and_consequences().any(|known| {
            known.kind.name() == effect.kind.name()
                && known.elements.first() == effect.elements.first()
        });
        if !is_known {
            cause.consequences.push(Finding {
                severity: cause.severity.min(effect.severity),
                ..effect
            });
        }
    }
}

pub fn by_cause(model: &Model, mut candidates: Vec<Candidate>) -> Vec<Finding> {
    candidates.sort_by_key(|candidate| candidate.rank);
    pair_loose_flows(model, &mut candidates);
    let mut causes: Vec<Candidate> = Vec::new();
    // For each element, the indices of the causes that blame it, themselves or by a consequence.
    let mut blamed_by: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for candidate in candidates {
        let sharing = candidate.culprits.iter().filter_map(|id| blamed_by.get(id));
        let cause = sharing
            .flatten()
            .copied()
            .filter(|&cause| causes[cause].may_explain(&candidate))
            .min();
        for id in &candidate.culprits {
            let blamers = blamed_by.entry(id.clone()).or_default();
            blamers.push(cause.unwrap_or(causes.len()));
        }
        match cause {
            Some(cause) => causes[cause].absorb(candidate.finding),
            None => causes.push(candidate),
        }
    }
    causes.into_iter().map(|cause| cause.finding).collect()
}

/// A sequence flow that ends nowhere was most likely meant for a node in its scope that has no
/// incoming flow. That node becomes one of its culprits.
fn pair_loose_flows(model: &Model, candidates: &mut [Candidate]) {
    let mut unconnected = unconnected_nodes(candidates);
    if unconnected.is_empty() {
        return;
    }
    let nodes: FxHashMap<&str, &Node> = model
        .nodes
        .iter()
        .map(|node| (node.id.as_str(), node))
        .collect();
    let scope = |id: &str| nodes.get(id).map(|node| (node.process, node.parent));
    for candidate in candidates {
        let Some(LooseEnd::Target | LooseEnd::Both) = candidate.rank.loose_end() else {
            continue;
        };
        // The first culprit is the flow itself.
        let source = candidate.culprits.get(1);
        let fits = |node: &String| {
            source.is_none_or(|source| source != node && scope(source) == scope(node))
        };
        if let Some(index) = unconnected.iter().position(fits) {
            candidate.culprits.push(unconnected.remove(index));
        }
    }
}

/// The nodes that have no incoming flow, not even one that lacks its source.
fn unconnected_nodes(candidates: &[Candidate]) -> Vec<String> {
    let has_loose_flow = |node: &String| {
        candidates.iter().any(|flow| {
            flow.rank.loose_end() == Some(LooseEnd::Source) && flow.culprits.contains(node)
        })
    };
    let mut nodes = Vec::new();
    for candidate in candidates {
        if candidate.rank == Rank::Flaw(Flaw::NoIncomingFlow)
            && !has_loose_flow(&candidate.culprits[0])
        {
            nodes.push(candidate.culprits[0].clone());
        }
    }
    nodes
}
