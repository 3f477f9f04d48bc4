//! The checks on a service that depend on a partner.

use super::cycle::find_cycle;
use super::explain::{Explanation, explain};
use super::guideline::{NO_CYCLE, NO_FALSE_NODE, NO_GUIDELINE, going_round};
use super::{EventId, Goal, GuidelineSize, ServiceAnalysis};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Bounded, Limit};

impl ServiceAnalysis {
    pub(super) fn unknown(&self, limit: Limit) -> Outcome {
        Outcome::new(Verdict::Unknown, self.reason(limit))
    }

    /// A net without channels has only the partner that does nothing, and the ordinary engines
    /// reach far larger ones. This is its weak soundness, where that tells whether it reaches the
    /// goal.
    fn alone(&mut self, goal: Goal) -> Option<Outcome> {
        let is_large = self.service.channels.is_empty() && self.observer.inner.limit().is_some();
        let (outcome, net) = (is_large.then(|| self.weak_soundness())?, &self.service.net);
        let is_stuck = || {
            net.run(&net.initial, &outcome.steps)
                .is_some_and(|end| net.steps(&end, 1).is_empty())
        };
        let refutes =
            outcome.verdict == Verdict::Violated && (goal == Goal::Terminating || is_stuck());
        (outcome.verdict == Verdict::Holds || refutes).then_some(outcome)
    }

    fn has_partner(&mut self) -> Bounded<bool> {
        match self.alone(self.requirements.goal) {
            Some(outcome) => Ok(outcome.verdict == Verdict::Holds),
            None => Ok(self.strategy()?.is_some()),
        }
    }

    pub fn controllable(&mut self) -> Outcome {
        match self.has_partner() {
            Ok(true) => Outcome::new(
                Verdict::Holds,
                format!(
                    "There is a partner such that the two {}.",
                    self.requirements.aim()
                ),
            ),
            Ok(false) => self.alone(self.requirements.goal).unwrap_or_else(|| {
                explain(&mut self.observer).outcome(Verdict::Violated, &self.service)
            }),
            Err(limit) => self.unknown(limit),
        }
    }

    /// Whether some partner makes the composition weakly sound. That is controllability with the
    /// goal of terminating.
    pub fn usability(&mut self) -> Outcome {
        if let Some(outcome) = self.alone(Goal::Terminating) {
            return outcome;
        }
        match self.has_partner() {
            Ok(true) if self.goals_differ() => self.terminating().usability(),
            Ok(true) => Outcome::new(
                Verdict::Holds,
                "There is a partner with which every run can finish.",
            ),
            Ok(false) if self.requirements.goal == Goal::DeadlockFree => Outcome::new(
                Verdict::Violated,
                "No partner keeps the bound and avoids a deadlock, so none lets every run finish.",
            ),
            Ok(false) => self.controllable(),
            Err(limit) => self.unknown(limit),
        }
    }

    /// The size of the guideline, or why there is none.
    pub fn size(&mut self) -> Result<GuidelineSize, String> {
        self.counted().map_err(|limit| self.reason(limit))
    }

    fn counted(&mut self) -> Bounded<GuidelineSize> {
        match self.has_partner()? {
            false => Ok(GuidelineSize::default()),
            true if self.service.channels.is_empty() => Ok(GuidelineSize { nodes: 1, edges: 0 }),
            true => Ok(self.whole()?.size()),
        }
    }

    pub fn acyclic(&mut self) -> Outcome {
        match self.cycle() {
            Ok(None) if self.has_partner() == Ok(false) => {
                Outcome::new(Verdict::Holds, NO_GUIDELINE)
            }
            Ok(None) => Outcome::new(Verdict::Holds, NO_CYCLE),
            Ok(Some(events)) => {
                let message = going_round(events.iter().map(|&event| self.service.deed(event)));
                let elements = events
                    .iter()
                    .flat_map(|&event| self.service.channel(event).elements.clone())
                    .collect();
                Explanation {
                    message,
                    elements,
                    ..Explanation::default()
                }
                .outcome(Verdict::Violated, &self.service)
            }
            Err(limit) => self.unknown(limit),
        }
    }

    fn cycle(&mut self) -> Bounded<Option<Vec<EventId>>> {
        // Channels are bounded, so an endless conversation needs an endless run of the service.
        if self.observer.inner.is_acyclic() || self.service.channels.is_empty() {
            return Ok(None);
        }
        let Some(small) = self.strategy()? else {
            return Ok(None);
        };
        if let Some(cycle) = find_cycle(small.graph.nodes.count() as usize, 0, |node| {
            small.edges(node)
        }) {
            return Ok(Some(cycle));
        }
        let graph = self.whole()?;
        Ok(find_cycle(graph.nodes.count() as usize, 0, |node| {
            graph.edges(node)
        }))
    }

    /// The guideline is what is left when false nodes are removed, so the only one that it can have
    /// is its root.
    pub fn no_false_nodes(&mut self) -> Outcome {
        match self.has_partner() {
            Ok(true) => Outcome::new(Verdict::Holds, NO_FALSE_NODE),
            Ok(false) => Outcome::new(
                Verdict::Violated,
                "The root of the guideline is false, so nothing is left of it.",
            ),
            Err(limit) => self.unknown(limit),
        }
    }
}
