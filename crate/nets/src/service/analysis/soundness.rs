//! The checks on a service by itself, in a world that sends whatever it waits for.
//!
//! They are read off the inner graph. Where that is partial, the ordinary checks of a model take
//! over, whose engines reach far larger nets.

use super::ServiceAnalysis;
use crate::service::diagnosis::{Cause, Diagnosis, dead_end};
use crate::service::inner_graph::{INITIAL, InnerGraph};
use faultline_base::graph::UNREACHED;
use faultline_check::analysis::{self, Check, Outcome, Verdict};
use faultline_check::net::ElementId;
use fixedbitset::FixedBitSet;

/// Those of a model's five checks that make up soundness.
pub(super) struct OrdinaryChecks {
    completes: Outcome,
    no_dead_activities: Outcome,
}

impl ServiceAnalysis {
    /// A final state can be reached from every state.
    pub fn weak_soundness(&mut self) -> Outcome {
        let holds = Outcome::new(
            Verdict::Holds,
            "If every message comes when it is awaited, every run can finish.",
        );
        if self.space.inner.limit().is_some() {
            return unless_it_holds(&self.ordinary_checks().completes).unwrap_or(holds);
        }
        let inner = &self.space.inner;
        match inner.shortest_path(INITIAL, |state| inner.distance_to_final(state) == UNREACHED) {
            Some(run) => dead_end(inner, run).outcome(inner),
            None => holds,
        }
    }

    /// Weak soundness, and no dead transition.
    pub fn soundness(&mut self) -> Outcome {
        let weak = self.weak_soundness();
        match weak.verdict {
            Verdict::Violated => return Outcome::new(Verdict::Violated, "It is not weakly sound."),
            Verdict::Unknown => return weak,
            Verdict::Holds => {}
        }
        let holds = Outcome::new(
            Verdict::Holds,
            "Every run can finish, and every step happens in some run.",
        );
        let inner = &self.space.inner;
        let unseen = unseen_steps(inner);
        if unseen.is_empty() {
            holds
        } else if inner.limit().is_some() {
            unless_it_holds(&self.ordinary_checks().no_dead_activities).unwrap_or(holds)
        } else {
            Diagnosis::from(Cause::DeadSteps(unseen)).outcome(inner)
        }
    }

    fn ordinary_checks(&mut self) -> &OrdinaryChecks {
        self.ordinary_checks.get_or_insert_with(|| {
            let outcomes = analysis::check(&self.service.net, &self.budget);
            OrdinaryChecks {
                completes: outcomes[Check::Completes as usize].clone(),
                no_dead_activities: outcomes[Check::NoDeadActivities as usize].clone(),
            }
        })
    }
}

fn unless_it_holds(outcome: &Outcome) -> Option<Outcome> {
    (outcome.verdict != Verdict::Holds).then(|| outcome.clone())
}

/// The transitions of a Petri net, or the activities of a pool, that no edge of the graph has.
fn unseen_steps(inner: &InnerGraph) -> Vec<ElementId> {
    let net = &inner.service.net;
    let mut unseen = FixedBitSet::with_capacity(net.elements.len());
    for (id, element) in net.elements.iter_enumerated() {
        unseen.set(id.index(), element.kind.is_activity());
    }
    // In a Petri net, the silent transitions count too.
    if net.finals.is_some() {
        for (id, transition) in net.transitions.iter_enumerated() {
            if Some(id) != net.stop {
                unseen.insert(transition.label.element.index());
            }
        }
    }
    for &edge in (0..inner.state_count()).flat_map(|state| inner.edges(state)) {
        unseen.remove(inner.element(edge).index());
    }
    unseen.ones().map(ElementId::new).collect()
}
