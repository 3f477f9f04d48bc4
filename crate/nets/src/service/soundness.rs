//! The checks on a service by itself, in a world that sends whatever it waits for.

use super::ServiceAnalysis;
use super::explain::{Explanation, dead_end};
use super::inner::Inner;
use faultline_base::text::{capitalized, listed};
use faultline_check::analysis;
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::engine::{Bounded, Space};
use faultline_check::net::ElementId;
use fixedbitset::FixedBitSet;

impl ServiceAnalysis {
    /// A final state can be reached from every state.
    pub fn weak_soundness(&mut self) -> Outcome {
        let inner = &self.observer.inner;
        let holds = Outcome::new(
            Verdict::Holds,
            "If every message comes when it is awaited, every run can finish.",
        );
        if inner.limit().is_some() {
            let ordinary = self
                .ordinary
                .get_or_insert_with(|| analysis::check(&self.service.net, &self.budget));
            let completes = &ordinary[Check::Completes as usize];
            return if completes.verdict == Verdict::Holds {
                holds
            } else {
                completes.clone()
            };
        }
        match inner.way(
            0,
            |_| true,
            |state| inner.distances[state as usize] == u32::MAX,
        ) {
            Some(run) => dead_end(inner, run).outcome(Verdict::Violated, &self.service),
            None => holds,
        }
    }

    /// Weak soundness, and no dead transition.
    pub fn soundness(&mut self) -> Outcome {
        match self.weak_soundness().verdict {
            Verdict::Violated => return Outcome::new(Verdict::Violated, "It is not weakly sound."),
            Verdict::Unknown => return self.weak_soundness(),
            Verdict::Holds => {}
        }
        let holds = Outcome::new(
            Verdict::Holds,
            "Every run can finish, and every step happens in some run.",
        );
        match (dead(&self.observer.inner), &self.ordinary) {
            (Ok(dead), _) if dead.is_empty() => holds,
            (Ok(elements), _) => {
                let names = listed(
                    elements
                        .iter()
                        .map(|&it| &self.service.net.elements[it].phrase),
                    "and",
                );
                let message = format!(
                    "{} can never happen, whatever a partner sends.",
                    capitalized(&names)
                );
                Explanation {
                    message,
                    elements,
                    ..Explanation::default()
                }
                .outcome(Verdict::Violated, &self.service)
            }
            (Err(_), Some(ordinary))
                if ordinary[Check::NoDeadActivities as usize].verdict == Verdict::Holds =>
            {
                holds
            }
            (Err(_), Some(ordinary)) => ordinary[Check::NoDeadActivities as usize].clone(),
            (Err(limit), None) => self.unknown(limit),
        }
    }
}

/// The transitions of a Petri net, or the activities of a pool, that no run has.
fn dead(inner: &Inner) -> Bounded<Vec<ElementId>> {
    let net = &inner.service.net;
    let mut missing = FixedBitSet::with_capacity(net.elements.len());
    missing.extend(
        (0..net.elements.len()).filter(|&element| net.elements[element].kind.is_activity()),
    );
    if net.finals.is_some() {
        let own = net
            .transitions
            .iter_enumerated()
            .filter(|&(id, _)| Some(id) != net.stop);
        missing.extend(own.map(|(_, transition)| transition.label.element.index()));
    }
    for &edge in (0..inner.states()).flat_map(|state| inner.graph.edges(state)) {
        missing.remove(
            net.transitions[inner.graph.transition(edge)]
                .label
                .element
                .index(),
        );
    }
    match inner.graph.limit() {
        Some(limit) if !missing.is_clear() => Err(limit),
        _ => Ok(missing.ones().map(ElementId::new).collect()),
    }
}
