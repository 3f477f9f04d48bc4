//! `forEach`, which runs its scope once for each value of a counter, serially or in parallel. Each
//! such run is a *branch*. A *completion condition* ends it early, once so many branches have
//! completed, or with `successfulBranchesOnly` have completed without a fault.

use super::Lowering;
use super::frames::{CatchingRole, Frame};
use super::scopes::OnCompletion;
use crate::plan::{Block, Cause, Instances, Step, Steps};
use crate::tree::{ActivityId, Fault, ForEach};
use faultline_bpmn::compile::MAX_COUNT;
use faultline_bpmn::{Predicate, Update, VariableId};

/// A serial `forEach` with more branches is run as one whose number is unknown.
const MAX_COUNTED: u32 = 100;

/// The completion condition, over the variables that count branches.
struct CompletionCondition {
    /// Both may hold where data decides.
    is_met: Predicate,
    is_unmet: Predicate,
    /// A branch has failed and was not counted, so that the condition may be out of reach.
    has_failure: Predicate,
    counting: OnCompletion,
}

impl CompletionCondition {
    fn new(for_each: &ForEach, done: VariableId, failed: VariableId) -> Self {
        // The instances of a parallel one are fewer than its branches, unless those are known and
        // few.
        let is_countable = |&wanted: &u32| {
            if for_each.parallel {
                for_each.count.is_some_and(|count| count <= MAX_COUNT)
            } else {
                wanted <= MAX_COUNTED
            }
        };
        let wanted = for_each
            .completion
            .and_then(|completion| completion.branches);
        let (is_met, is_unmet) = match wanted.filter(is_countable) {
            Some(wanted) => (
                Predicate::at_least(done, wanted),
                !Predicate::at_least(done, wanted),
            ),
            None => (Predicate::TRUE, Predicate::TRUE),
        };
        let on_fault = match for_each.completion {
            Some(completion) if completion.successful_only => Update::set(failed, 1),
            _ => Update::add(done),
        };
        Self {
            is_met,
            is_unmet,
            has_failure: Predicate::set(failed),
            counting: OnCompletion {
                successful: vec![Update::add(done)],
                unsuccessful: vec![on_fault],
            },
        }
    }
}

impl Lowering<'_> {
    pub(super) fn for_each(&mut self, id: ActivityId, for_each: &ForEach) -> Steps {
        let started = self.variable_of(id, "rounds", id);
        let done = self.variable_of(id, "done", id);
        let failed = self.variable_of(id, "failed", id);
        let reset = Step::reset([started, done, failed]);
        let condition = CompletionCondition::new(for_each, done, failed);

        let mut steps = vec![reset.clone()];
        if for_each.is_invalid {
            steps.push(self.check(
                id,
                Predicate::TRUE,
                Predicate::FALSE,
                "invalidExpressionValue",
            ));
        }
        if let Some(completion) = for_each.completion {
            let wants_too_many = match (completion.branches, for_each.count) {
                (Some(wanted), Some(count)) => Some(wanted > count),
                (Some(0), None) => Some(false),
                _ => None,
            };
            let fails = Predicate::from(wants_too_many != Some(false));
            let passes = Predicate::from(wants_too_many != Some(true));
            steps.push(self.check(id, fails, passes, "invalidBranchCondition"));
        }
        steps.push(if for_each.parallel {
            self.parallel_for_each(id, for_each, &condition)
        } else {
            self.serial_for_each(id, for_each, &condition, started)
        });
        steps.push(reset);
        steps
    }

    fn serial_for_each(
        &mut self,
        id: ActivityId,
        for_each: &ForEach,
        condition: &CompletionCondition,
        started: VariableId,
    ) -> Step {
        let mut body = Vec::new();
        let mut none_left = Predicate::TRUE;
        let mut some_left = Predicate::TRUE;
        if let Some(count) = for_each.count.filter(|&count| count <= MAX_COUNTED) {
            body.push(Step::set([Update::add(started)]));
            none_left = Predicate::at_least(started, count);
            some_left = !none_left.clone();
        }
        body.extend(self.scope(for_each.body, &condition.counting));
        let goes_on = Predicate::All(vec![some_left, condition.is_unmet.clone()]);
        let fails = Predicate::All(vec![
            none_left.clone(),
            condition.is_unmet.clone(),
            condition.has_failure.clone(),
        ]);
        let is_done = match for_each.completion {
            Some(_) => condition.is_met.clone(),
            None => none_left,
        };
        let arms = vec![
            self.source_arm(id, "next", goes_on, body).looping_back(),
            self.failing_arm(id, fails, &Fault::standard("completionConditionFailure")),
            self.source_arm(id, "done", is_done, Vec::new()),
        ];
        Step::choice(self.activity_tag(id, ""), arms)
    }

    fn parallel_for_each(
        &mut self,
        id: ActivityId,
        for_each: &ForEach,
        condition: &CompletionCondition,
    ) -> Step {
        let tag = self.activity_tag(id, "forEach");
        let outer = self.helper_tag(id, "completion", "");
        let block = self.terminating_block(id, CatchingRole::ParallelForEach, outer, |this| {
            let frame = Frame::Instances {
                scope: for_each.body,
                block: tag.id,
            };
            let body = this.in_frame(frame, |this| this.parallel_branch(id, for_each, condition));
            let instances = match for_each.count {
                None | Some(0) => Instances::Unknown,
                Some(count) => Instances::Exactly(count),
            };
            let mut steps = vec![Step::Block(Block {
                instances,
                ..Block::new(tag, body)
            })];
            if for_each.completion.is_some() {
                let fails = Predicate::All(vec![
                    condition.is_unmet.clone(),
                    condition.has_failure.clone(),
                ]);
                let passes = Predicate::Any(vec![condition.is_met.clone(), !fails.clone()]);
                steps.push(this.check(id, fails, passes, "completionConditionFailure"));
            }
            steps
        });
        let has_branches = for_each.count != Some(0);
        let may_run_none = match for_each.completion {
            Some(completion) => completion.branches.is_none_or(|wanted| wanted == 0),
            None => for_each.count.is_none(),
        };
        let run = self.source_arm(id, "", has_branches.into(), vec![block]);
        let skip = self.arm(
            id,
            "none",
            Predicate::from(may_run_none || !has_branches),
            Vec::new(),
        );
        self.choice(id, vec![skip, run])
    }

    /// The branch that meets the completion condition terminates the others.
    fn parallel_branch(
        &mut self,
        id: ActivityId,
        for_each: &ForEach,
        condition: &CompletionCondition,
    ) -> Steps {
        let mut steps = self.scope(for_each.body, &condition.counting);
        if for_each.completion.is_none() {
            return steps;
        }
        let is_own = |frame: &Frame| frame.catching().is_some_and(|frame| frame.at == id);
        let depth = self.frames.iter().rposition(is_own).unwrap_or(0);
        let tag = self.helper_tag(id, "enough", "enough");
        let jump = self.ending_jump(tag, Cause::CompletionCondition);
        let leave = self.jump_to_catcher(jump, depth, 0, &Fault::default());
        let arms = vec![
            self.arm(id, "condition met", condition.is_met.clone(), leave),
            self.arm(id, "", condition.is_unmet.clone(), Vec::new()),
        ];
        steps.push(self.choice(id, arms));
        steps
    }
}
