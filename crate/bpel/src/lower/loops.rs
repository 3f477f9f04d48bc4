//! Choices and loops on data: `if`, `while`, `repeatUntil` and `forEach`.

use super::faults::Role;
use super::*;
use crate::expression::Condition;
use crate::tree::ForEach;

/// A `forEach` with more rounds is run as one whose number is unknown.
const MAX_COUNTED: u32 = 100;

/// What a `forEach` counts for its completion condition.
struct Tally {
    /// That enough branches are done, and that not enough are. Both may hold where data decides.
    enough: Predicate,
    lacking: Predicate,
    /// That so many have failed that the condition may be out of reach.
    failed: Predicate,
    on_success: Vec<Update>,
    on_failure: Vec<Update>,
}

impl Lowering<'_> {
    fn written(&mut self, at: ActivityId, name: &str, possible: bool, steps: Steps) -> Arm {
        Arm {
            is_written: true,
            ..self.arm(at, name, Predicate::from(possible), steps)
        }
    }

    pub(super) fn branch(
        &mut self,
        id: ActivityId,
        cases: &[(Condition, ActivityId)],
        otherwise: Option<ActivityId>,
    ) -> Steps {
        let (mut arms, mut is_open) = (Vec::new(), true);
        for (index, (condition, body)) in cases.iter().enumerate() {
            // All earlier conditions are false here.
            let implied = cases[..index]
                .iter()
                .find_map(|(earlier, _)| earlier.agrees(condition))
                .map(|same| !same);
            let (value, steps) = (
                condition.constant().or(implied),
                self.instead(id, Some(*body)),
            );
            arms.push(self.written(
                *body,
                &condition.label(),
                is_open && value != Some(false),
                steps,
            ));
            is_open &= value != Some(true);
        }
        let steps = self.instead(id, otherwise);
        arms.push(self.written(otherwise.unwrap_or(id), "otherwise", is_open, steps));
        vec![Step::Choice(Choice {
            tag: self.own(id, ""),
            first: Vec::new(),
            arms,
        })]
    }

    pub(super) fn repeat(
        &mut self,
        id: ActivityId,
        condition: &Condition,
        body: ActivityId,
        tests_first: bool,
    ) -> Steps {
        let (tag, body, value) = (self.own(id, ""), self.activity(body), condition.constant());
        let (first, each) = if tests_first {
            (Vec::new(), body)
        } else {
            (body, Vec::new())
        };
        let names = [condition.label(), "otherwise".to_owned()];
        let again = self.written(
            id,
            &names[usize::from(!tests_first)],
            value != Some(!tests_first),
            each,
        );
        let leave = self.written(
            id,
            &names[usize::from(tests_first)],
            value != Some(tests_first),
            Vec::new(),
        );
        vec![Step::Choice(Choice {
            tag,
            first,
            arms: vec![
                Arm {
                    again: true,
                    ..again
                },
                leave,
            ],
        })]
    }

    pub(super) fn for_each(&mut self, id: ActivityId, each: &ForEach) -> Steps {
        let count = each.count.filter(|&count| count <= MAX_COUNTED);
        let notes = ["rounds", "done", "failed"].map(|what| self.note_on(id, what, id));
        let reset = Step::Set(notes.map(|note| Update::set(note, 0)).into());
        let (mut steps, tally) = (vec![reset.clone()], tally(each, notes[1], notes[2]));
        steps.push(self.check(
            id,
            Predicate::from(each.is_invalid),
            Predicate::from(!each.is_invalid),
            "invalidExpressionValue",
        ));
        if let Some(completion) = each.completion {
            let too_many = completion
                .branches
                .zip(each.count)
                .map(|(wanted, count)| wanted > count);
            let may = |value: bool| {
                Predicate::from(
                    too_many.or((completion.branches == Some(0)).then_some(false)) != Some(!value),
                )
            };
            steps.push(self.check(id, may(true), may(false), "invalidBranchCondition"));
        }
        steps.extend(match each.parallel {
            true => self.side_by_side(id, each, &tally),
            false => self.one_by_one(id, each, count.map(|count| (notes[0], count)), &tally),
        });
        steps.push(reset);
        steps
    }

    fn one_by_one(
        &mut self,
        id: ActivityId,
        each: &ForEach,
        rounds: Option<(VariableId, u32)>,
        tally: &Tally,
    ) -> Steps {
        let mut body = vec![Step::Set(Vec::from_iter(
            rounds.map(|(note, _)| Update::add(note)),
        ))];
        body.extend(self.scope(
            each.body,
            tally.on_success.clone(),
            tally.on_failure.clone(),
        ));
        let ran_out = rounds.map(|(note, count)| Predicate::at_least(note, count));
        let more = Predicate::All(vec![
            ran_out.clone().map_or(Predicate::TRUE, |it| !it),
            tally.lacking.clone(),
        ]);
        let mut arms = vec![Arm {
            again: true,
            is_written: true,
            ..self.arm(id, "next", more, body)
        }];
        let ran_out = ran_out.unwrap_or(Predicate::TRUE);
        let too_few = Predicate::All(vec![
            ran_out.clone(),
            tally.lacking.clone(),
            tally.failed.clone(),
        ]);
        arms.push(self.failing(id, too_few, &Fault::standard("completionConditionFailure")));
        let done = if each.completion.is_some() {
            tally.enough.clone()
        } else {
            ran_out
        };
        arms.push(Arm {
            is_written: true,
            ..self.arm(id, "done", done, Vec::new())
        });
        vec![Step::Choice(Choice {
            tag: self.own(id, ""),
            first: Vec::new(),
            arms,
        })]
    }

    fn side_by_side(&mut self, id: ActivityId, each: &ForEach, tally: &Tally) -> Steps {
        let (tag, outer) = (self.own(id, "forEach"), self.rule(id, "completion", ""));
        let block = self.catching(id, Role::Completion, outer, |this| {
            let (body, _) = this.within(Frame::Instances(each.body, tag.mark), |this| {
                let mut body = this.scope(
                    each.body,
                    tally.on_success.clone(),
                    tally.on_failure.clone(),
                );
                if each.completion.is_some() {
                    let leap = this.have_enough(id);
                    let arms = vec![
                        this.arm(id, "condition met", tally.enough.clone(), leap),
                        this.arm(id, "", tally.lacking.clone(), Vec::new()),
                    ];
                    body.push(this.choice(id, arms));
                }
                body
            });
            let instances = each
                .count
                .filter(|&count| count > 0)
                .map_or(Instances::Some, Instances::Exactly);
            let mut steps = vec![Step::Block(Block {
                instances,
                ..Block::new(tag, body)
            })];
            if each.completion.is_some() {
                let too_few = Predicate::All(vec![tally.lacking.clone(), tally.failed.clone()]);
                let otherwise = Predicate::Any(vec![tally.enough.clone(), !too_few.clone()]);
                steps.push(this.check(id, too_few, otherwise, "completionConditionFailure"));
            }
            steps
        });
        let wanted = each.completion.map(|completion| completion.branches);
        let may_skip = each.count.is_none_or(|count| count == 0) && wanted.flatten().is_none()
            || wanted == Some(None);
        let run = self.written(id, "", each.count != Some(0), vec![Step::Block(block)]);
        let skip = self.arm(
            id,
            "none",
            Predicate::from(may_skip || each.count == Some(0) || wanted == Some(Some(0))),
            Vec::new(),
        );
        vec![self.choice(id, vec![skip, run])]
    }
}

fn tally(each: &ForEach, done: VariableId, failed: VariableId) -> Tally {
    // The instances of a parallel one are fewer than its rounds, unless those are known and few.
    let is_countable = |&wanted: &u32| match each.parallel {
        true => each
            .count
            .is_some_and(|count| count <= faultline_bpmn::compile::MAX_COUNT),
        false => wanted <= MAX_COUNTED,
    };
    let enough = each
        .completion
        .and_then(|it| it.branches)
        .filter(is_countable)
        .map(|wanted| Predicate::at_least(done, wanted));
    let successful_only = each.completion.is_some_and(|it| it.successful_only);
    Tally {
        lacking: enough.clone().map_or(Predicate::TRUE, |enough| !enough),
        enough: enough.unwrap_or(Predicate::TRUE),
        failed: Predicate::set(failed),
        on_success: vec![Update::add(done)],
        on_failure: vec![if successful_only {
            Update::set(failed, 1)
        } else {
            Update::add(done)
        }],
    }
}
