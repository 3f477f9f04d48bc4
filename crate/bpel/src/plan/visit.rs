//! Walks over a plan.

use super::{Action, Block, Choice, Jump, Step, Steps};
use faultline_bpmn::{Predicate, Update};

impl Step {
    /// The sequences of steps directly inside it.
    pub(super) fn inner(&self) -> Vec<&Steps> {
        let mut inner = Vec::new();
        match self {
            Self::Parallel(parallel) => inner.extend(&parallel.branches),
            Self::Choice(choice) => {
                inner.push(&choice.first);
                inner.extend(choice.arms.iter().map(|arm| &arm.steps));
            }
            Self::Pick(_, arms) => inner.extend(arms.iter().map(|(_, steps)| steps)),
            Self::Block(block) | Self::UnusedHandler(_, block) => {
                inner.push(&block.body);
                inner.extend(
                    block
                        .event_handlers
                        .iter()
                        .map(|handler| &handler.block.body),
                );
                inner.extend(block.catchers.iter().map(|catcher| &catcher.steps));
            }
            _ => {}
        }
        inner
    }

    pub(super) fn inner_mut(&mut self) -> Vec<&mut Steps> {
        let mut inner = Vec::new();
        match self {
            Self::Parallel(parallel) => inner.extend(&mut parallel.branches),
            Self::Choice(choice) => {
                inner.push(&mut choice.first);
                inner.extend(choice.arms.iter_mut().map(|arm| &mut arm.steps));
            }
            Self::Pick(_, arms) => inner.extend(arms.iter_mut().map(|(_, steps)| steps)),
            Self::Block(block) | Self::UnusedHandler(_, block) => {
                inner.push(&mut block.body);
                let handlers = block.event_handlers.iter_mut();
                inner.extend(handlers.map(|handler| &mut handler.block.body));
                inner.extend(block.catchers.iter_mut().map(|catcher| &mut catcher.steps));
            }
            _ => {}
        }
        inner
    }

    /// The actions that are not steps of a sequence inside it.
    pub fn actions(&self) -> Vec<&Action> {
        match self {
            Self::Action(action) => vec![action],
            Self::Pick(_, arms) => arms.iter().map(|(event, _)| event).collect(),
            Self::Block(block) => block
                .event_handlers
                .iter()
                .map(|handler| &handler.event)
                .collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn guards(&mut self) -> Vec<&mut Predicate> {
        match self {
            Self::AwaitLinks(waits) => waits.iter_mut().map(|wait| &mut wait.guard).collect(),
            Self::Choice(choice) => choice.arms.iter_mut().map(|arm| &mut arm.guard).collect(),
            Self::Block(block) => block
                .event_handlers
                .iter_mut()
                .flat_map(|handler| [&mut handler.guard, &mut handler.until])
                .collect(),
            Self::Jump(jump) => vec![&mut jump.guard],
            _ => Vec::new(),
        }
    }

    pub(super) fn updates(&mut self) -> Option<&mut Vec<Update>> {
        if let Self::Set(updates) | Self::Jump(Jump { updates, .. }) = self {
            Some(updates)
        } else {
            None
        }
    }
}

/// Visits each step at any depth, outer ones first.
pub fn visit_steps<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a Step)) {
    for step in steps {
        visit(step);
        for inner in step.inner() {
            visit_steps(inner, visit);
        }
    }
}

pub(crate) fn visit_steps_mut(steps: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in steps {
        visit(step);
        for inner in step.inner_mut() {
            visit_steps_mut(inner, visit);
        }
    }
}

/// Whether some path through the steps ends in no jump.
pub fn can_complete(steps: &[Step]) -> bool {
    steps.iter().all(|step| match step {
        Step::Jump(_) => false,
        Step::Parallel(parallel) => parallel.branches.iter().all(|branch| can_complete(branch)),
        Step::Choice(Choice { first, arms, .. }) => {
            can_complete(first)
                && arms
                    .iter()
                    .any(|arm| !arm.loops_back && can_complete(&arm.steps))
        }
        Step::Pick(_, arms) => arms.iter().any(|(_, steps)| can_complete(steps)),
        Step::Block(Block { body, catchers, .. }) => {
            can_complete(body) || catchers.iter().any(|catcher| can_complete(&catcher.steps))
        }
        _ => true,
    })
}
