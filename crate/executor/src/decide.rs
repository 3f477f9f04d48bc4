//! Enable and Disable, on sequence flows and message flows.

use super::{Cursor, Decisions, Move, branch_flows};
use faultline_base::error::{Error, Result};
use faultline_base::text::capitalized;
use faultline_check::net::{ElementId, Label, Step};

impl Cursor<'_> {
    pub fn can_enable(&self, decisions: &Decisions, flow: ElementId) -> bool {
        self.can_decide(decisions, flow, true)
    }

    pub fn can_disable(&self, decisions: &Decisions, flow: ElementId) -> bool {
        self.can_decide(decisions, flow, false)
    }

    fn can_decide(&self, decisions: &Decisions, flow: ElementId, enable: bool) -> bool {
        decisions.get(&flow) != Some(&enable)
            && self.decide(&mut decisions.clone(), flow, enable).is_ok()
    }

    /// Notes the decision, and returns the step that it settles, if any. A refusal leaves
    /// `decisions` as they were.
    pub fn decide(
        &self,
        decisions: &mut Decisions,
        flow: ElementId,
        enable: bool,
    ) -> Result<Option<Step>> {
        let net = self.executor.net;
        let mut revised = decisions.clone();
        revised.insert(flow, enable);
        let splits = |id: &_| {
            branch_flows(net, &net.transitions[*id]).any(|branch| branch == flow)
                && self.can_fire(*id)
        };
        let step = match self.executor.parts[flow]
            .transitions
            .iter()
            .copied()
            .find(splits)
        {
            Some(split) => self.decide_branch(self.under(split, &revised), flow, enable)?,
            None if enable => {
                revised.remove(&flow);
                self.enable(&revised, flow, decisions.contains_key(&flow))?
            }
            None => self.disable(decisions, &revised, flow)?,
        };
        *decisions = revised;
        Ok(step)
    }

    /// The decisions that still matter: those on flows that some possible step could choose or
    /// receive on.
    pub(super) fn pending(&self, decisions: &Decisions) -> Decisions {
        let (executor, net) = (self.executor, self.executor.net);
        let decided = self
            .steps
            .last()
            .map_or(&[][..], |step| &net.label(step).completes);
        let matters = |flow: ElementId| {
            executor
                .source(flow)
                .is_none_or(|source| !decided.contains(&source))
                && executor.parts[flow]
                    .transitions
                    .iter()
                    .any(|&id| self.can_fire(id))
        };
        decisions
            .iter()
            .filter(|(flow, _)| matters(**flow))
            .map(|(&flow, &enabled)| (flow, enabled))
            .collect()
    }

    fn refusal(&self, flow: ElementId, reason: &str) -> Error {
        Error::new(format!(
            "{} {reason}.",
            capitalized(&self.executor.net.elements[flow].phrase)
        ))
    }

    /// A split fires once all its branches are decided.
    fn decide_branch(&self, split: Move, flow: ElementId, enable: bool) -> Result<Option<Step>> {
        match split.branches.iter().find(|branch| branch.flow == flow) {
            Some(branch) if branch.is_forced => {
                Err(self.refusal(flow, "is decided by its condition"))
            }
            None if enable && split.step.picks.is_empty() => Ok(Some(split.step)),
            None if enable => Err(self.refusal(
                flow,
                "is the default, which is taken only when no other flow is",
            )),
            _ if split.open_branches().next().is_some() => Ok(None),
            _ if split.is_complete => Ok(Some(split.step)),
            _ => Err(self.refusal(
                flow,
                "is the last one left, and at least one flow must be taken",
            )),
        }
    }

    /// Takes the move that chooses the flow, or that moves a token or a message along it.
    fn enable(
        &self,
        decisions: &Decisions,
        flow: ElementId,
        was_disabled: bool,
    ) -> Result<Option<Step>> {
        let net = self.executor.net;
        let moves = self.moves(decisions);
        let holds_token = |step: &Step| {
            net.transitions[step.transition]
                .takes
                .iter()
                .any(|&(place, _)| net.places[place].element == flow)
        };
        let ways: [&dyn Fn(&Step) -> bool; 4] = [
            &|step| self.executor.preferred(net.label(step)) == Some(flow),
            &|step| net.label(step).receives.contains(&flow),
            &|step| net.label(step).sends.contains(&flow),
            &holds_token,
        ];
        let fitting = ways.iter().map(|fits| {
            moves
                .iter()
                .filter(|offer| fits(&offer.step))
                .collect::<Vec<_>>()
        });
        let Some(fitting) = fitting.into_iter().find(|fitting| !fitting.is_empty()) else {
            return Err(self.refusal(flow, "cannot be enabled now"));
        };
        let meaning = |offer: &Move| {
            let label = net.label(&offer.step);
            (label.element, label.phase, &label.chose, &label.sets)
        };
        let first = fitting[0];
        if first.is_complete
            && first.open_branches().next().is_none()
            && fitting.iter().all(|other| meaning(other) == meaning(first))
        {
            Ok(Some(first.step.clone()))
        } else if was_disabled {
            Ok(None)
        } else {
            Err(self.refusal(flow, "leads to a choice: pick one of its moves"))
        }
    }

    /// Declines the moves that need the flow. If that leaves an exclusive gateway one way to go, it
    /// goes.
    fn disable(
        &self,
        before: &Decisions,
        after: &Decisions,
        flow: ElementId,
    ) -> Result<Option<Step>> {
        let (executor, net) = (self.executor, self.executor.net);
        let needs = |label: &&Label| {
            executor.preferred(label) == Some(flow) || label.receives.contains(&flow)
        };
        let Some(declined) = self
            .moves(before)
            .iter()
            .map(|offer| net.label(&offer.step))
            .find(needs)
        else {
            return Err(self.refusal(flow, "is not on offer now"));
        };
        if declined.chose.is_empty() {
            return Ok(None);
        }
        let mut rivals = self.moves(after);
        rivals.retain(|offer| net.label(&offer.step).element == declined.element);
        match &rivals[..] {
            [] => Err(self.refusal(flow, "is the last one left, and one flow must be taken")),
            [only] if !only.is_choice => Ok(Some(only.step.clone())),
            _ => Ok(None),
        }
    }
}
