//! The checks on a service that depend on a partner.

use super::ServiceAnalysis;
use crate::service::cycle::find_cycle;
use crate::service::diagnosis::{Cause, Diagnosis, why_uncontrollable};
use crate::service::guideline::{NO_CYCLE, NO_FALSE_NODE, NO_GUIDELINE};
use crate::service::{EventId, Goal, GuidelineSize};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Bounded;

impl ServiceAnalysis {
    pub fn controllable(&mut self) -> Outcome {
        match self.has_partner() {
            Ok(true) => {
                let goal = self.requirements.describe();
                Outcome::new(
                    Verdict::Holds,
                    format!("There is a partner such that the two {goal}."),
                )
            }
            Ok(false) => match self.verdict_as_closed_net(self.requirements.goal) {
                Some(outcome) => outcome,
                None => why_uncontrollable(&mut self.space).outcome(&self.space.inner),
            },
            Err(limit) => self.unknown(limit),
        }
    }

    /// Whether some partner makes the composition weakly sound. That is controllability with the
    /// goal of terminating.
    pub fn usability(&mut self) -> Outcome {
        if let Some(outcome) = self.verdict_as_closed_net(Goal::Terminating) {
            return outcome;
        }
        match self.has_partner() {
            Ok(true) if self.termination_asks_more() => self.with_termination().usability(),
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

    pub fn acyclic(&mut self) -> Outcome {
        match self.guideline_cycle() {
            Ok(None) if self.has_partner() == Ok(false) => {
                Outcome::new(Verdict::Holds, NO_GUIDELINE)
            }
            Ok(None) => Outcome::new(Verdict::Holds, NO_CYCLE),
            Ok(Some(events)) => Diagnosis::from(Cause::Cycle(events)).outcome(&self.space.inner),
            Err(limit) => self.unknown(limit),
        }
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

    /// The size of the guideline, or why it is not known.
    pub fn size(&mut self) -> Result<GuidelineSize, String> {
        self.count_guideline().map_err(|limit| self.reason(limit))
    }

    fn count_guideline(&mut self) -> Bounded<GuidelineSize> {
        if !self.has_partner()? {
            return Ok(GuidelineSize::default());
        }
        if self.service.channels.is_empty() {
            return Ok(GuidelineSize { nodes: 1, edges: 0 });
        }
        Ok(self.whole_graph()?.size())
    }

    fn has_partner(&mut self) -> Bounded<bool> {
        match self.verdict_as_closed_net(self.requirements.goal) {
            Some(outcome) => Ok(outcome.verdict == Verdict::Holds),
            None => Ok(self.small_partner()?.is_some()),
        }
    }

    /// A *closed* net has no channels, and so only the partner that does nothing. Where it is too
    /// large for the inner graph, this gives its weak soundness, if that decides the goal.
    fn verdict_as_closed_net(&mut self, goal: Goal) -> Option<Outcome> {
        if !self.service.channels.is_empty() || self.space.inner.limit().is_none() {
            return None;
        }
        let outcome = self.weak_soundness();
        let is_decisive = match outcome.verdict {
            Verdict::Holds => true,
            Verdict::Violated => goal == Goal::Terminating || self.ends_in_deadlock(&outcome),
            Verdict::Unknown => false,
        };
        is_decisive.then_some(outcome)
    }

    fn ends_in_deadlock(&self, outcome: &Outcome) -> bool {
        let net = &self.service.net;
        let end = net.run(&net.initial, &outcome.steps);
        end.is_some_and(|end| net.steps(&end, 1).is_empty())
    }

    /// A cycle of the small partner is one of the guideline too, and is much cheaper to find.
    fn guideline_cycle(&mut self) -> Bounded<Option<Vec<EventId>>> {
        // Channels are bounded, so an endless conversation needs an endless run of the service.
        if self.space.inner.is_acyclic() || self.service.channels.is_empty() {
            return Ok(None);
        }
        let Some(small) = self.small_partner()? else {
            return Ok(None);
        };
        let cycle = find_cycle(small.graph.node_count() as usize, |node| small.edges(node));
        if cycle.is_some() {
            return Ok(cycle);
        }
        let whole = self.whole_graph()?;
        Ok(find_cycle(whole.node_count() as usize, |node| {
            whole.edges(node)
        }))
    }
}
