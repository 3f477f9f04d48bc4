//! Flows, links and dead-path elimination.
//!
//! A *link* orders two activities in a `flow`. When its *source* completes, its *transition
//! condition* gives it a *status*, true or false. Its *target* waits until all its incoming links
//! have one, and then evaluates its *join condition*, by default that one of them is true. If that
//! fails, the target throws `joinFailure`, or with `suppressJoinFailure` is skipped.
//!
//! *Dead-path elimination* makes false the links that leave an activity which will not run, so that
//! their targets do not wait forever.

use super::Lowering;
use crate::expression::{Condition, Join};
use crate::plan::{LinkWait, Parallel, Step, Steps};
use crate::tree::{Activity, ActivityId, Kind, LinkId};
use faultline_bpmn::{Predicate, Update, VariableId};
use faultline_check::net::Op;
use std::iter::once;

/// The status of a link is 0 until it is one of these. `DEAD` is false because its source will not
/// run; it is the lowest, so that one operation sets it on exactly the links that are undecided.
const DEAD: u32 = 1;
const FALSE: u32 = 2;
const TRUE: u32 = 3;

fn decide(status: VariableId, value: bool) -> Update {
    Update::set(status, if value { TRUE } else { FALSE })
}

/// The links of one source whose transition conditions are equal or opposite.
struct RelatedLinks<'a> {
    condition: &'a Condition,
    /// The status of each link, and its value if the condition holds.
    statuses: Vec<(VariableId, bool)>,
}

impl Lowering<'_> {
    fn status(&mut self, link: LinkId) -> VariableId {
        let link = &self.process.links[link];
        self.variable(link.name.clone(), link.flow, link.flow)
    }

    fn statuses(&mut self, links: &[LinkId]) -> Vec<VariableId> {
        links.iter().map(|&link| self.status(link)).collect()
    }

    fn set_statuses(&mut self, links: &[LinkId], op: Op) -> Step {
        let statuses = self.statuses(links).into_iter();
        Step::set(statuses.map(|variable| Update { variable, op }))
    }

    pub(super) fn flow(&mut self, id: ActivityId, children: &[ActivityId]) -> Steps {
        let links = &self.process.links;
        let declared = Vec::from_iter(links.indices().filter(|&link| links[link].flow == id));
        let branches = self.branches(children, |this, &child| this.activity(child));
        let mut on_cycles = self.order.cycles.iter().flatten();
        let parallel = Parallel {
            tag: self.activity_tag(id, ""),
            branches,
            links: self.statuses(&declared),
            has_cycle: on_cycles.any(|link| declared.contains(link)),
        };
        let mut steps = Vec::new();
        if self.process.may_rerun(id) {
            steps.push(self.set_statuses(&declared, Op::Set(0)));
        }
        steps.push(Step::Parallel(parallel));
        steps
    }

    /// Makes false the undecided links that start at the dead activities, but for those that are
    /// declared inside `around`, which nothing waits for any more.
    pub(super) fn eliminate_dead_paths(
        &mut self,
        dead: impl IntoIterator<Item = ActivityId>,
        around: ActivityId,
    ) -> Step {
        let process = self.process;
        let mut leaving = Vec::new();
        for id in dead {
            leaving.extend(&process.activities[id].sources);
        }
        leaving.retain(|&link: &LinkId| !process.contains(around, process.links[link].flow));
        self.set_statuses(&leaving, Op::Raise(DEAD))
    }

    /// One alternative of an `if` or a `pick`, which may be to do nothing. The others are dead.
    pub(super) fn alternative(&mut self, owner: ActivityId, taken: Option<ActivityId>) -> Steps {
        let process = self.process;
        let is_dead = |&id: &ActivityId| taken.is_none_or(|taken| !process.contains(taken, id));
        let dead = process.subtree(owner).skip(1).filter(is_dead);
        let mut steps = vec![self.eliminate_dead_paths(dead, owner)];
        if let Some(taken) = taken {
            steps.extend(self.activity(taken));
        }
        steps
    }

    /// Puts the steps of an activity between its incoming and its outgoing links.
    pub(super) fn with_links(&mut self, id: ActivityId, mut steps: Steps) -> Steps {
        let activity = &self.process.activities[id];
        steps.extend(self.evaluate_transition_conditions(id));
        if !activity.targets.is_empty() {
            steps = self.after_join(id, steps);
        }
        if !activity.sources.is_empty() {
            steps.push(Step::ReleaseLinks(self.statuses(&activity.sources)));
        }
        steps
    }

    fn after_join(&mut self, id: ActivityId, work: Steps) -> Steps {
        let activity = &self.process.activities[id];
        let incoming = &activity.targets;
        let waits = incoming.iter().map(|&link| self.link_wait(link, id));
        let mut steps = vec![Step::AwaitLinks(waits.collect())];
        let default = Join::Any(incoming.iter().copied().map(Join::Link).collect());
        let (passes, fails) = match self.join_condition(activity.join.as_ref().unwrap_or(&default))
        {
            Some(condition) => (condition.clone(), !condition),
            None => (Predicate::TRUE, Predicate::TRUE),
        };
        // To forget what has been used keeps the states few.
        let forget = self.set_statuses(incoming, Op::Set(FALSE));
        if activity.suppresses_join_failure {
            let dead = self.eliminate_dead_paths(self.process.subtree(id), id);
            let skip = self.arm(id, "skip", fails, vec![forget.clone(), dead]);
            let run = self.source_arm(id, "", passes, once(forget).chain(work).collect());
            steps.push(self.choice(id, vec![skip, run]));
        } else {
            steps.push(self.check(id, fails, passes, "joinFailure"));
            steps.push(forget);
            steps.extend(work);
        }
        steps
    }

    /// `None` if it is a free choice.
    fn join_condition(&mut self, join: &Join) -> Option<Predicate> {
        let mut operands = |joins: &[Join]| -> Option<Vec<Predicate>> {
            joins.iter().map(|join| self.join_condition(join)).collect()
        };
        Some(match join {
            Join::Free => return None,
            Join::All(joins) => Predicate::All(operands(joins)?),
            Join::Any(joins) => Predicate::Any(operands(joins)?),
            Join::Link(link) => Predicate::is(self.status(*link), TRUE),
            Join::Not(inner) => !self.join_condition(inner)?,
        })
    }

    fn link_wait(&mut self, id: LinkId, target: ActivityId) -> LinkWait {
        let process = self.process;
        let link = &process.links[id];
        let status = self.status(id);
        let mut conditions = vec![Predicate::set(status)];
        if let Some(source) = link.source {
            let enclosing = Vec::from_iter(process.path_below(source, link.flow).skip(1));
            // A dead path gets to a link only when all links into what precedes its source are
            // decided.
            if !enclosing
                .iter()
                .all(|&outer| always_runs_children(&process.activities[outer]))
            {
                conditions.push(Predicate::Any(vec![
                    Predicate::at_least(status, FALSE),
                    self.earlier_links_decided(source, target),
                ]));
            }
            // A link leaves an isolated scope only when that is over.
            for outer in enclosing {
                let is_isolated = process.scope(outer).is_some_and(|scope| scope.is_isolated);
                if is_isolated && !process.contains(outer, target) {
                    conditions.push(Predicate::is(self.isolating(outer), 0));
                }
            }
        }
        let subject = format!("the link \"{}\"", link.name);
        LinkWait {
            tag: self.tag_at(link.span, &link.name, &link.name, subject),
            guard: Predicate::All(conditions),
            link: status,
        }
    }

    /// Of the links that `target` can see, all that lead into what precedes `source` have a status.
    fn earlier_links_decided(&mut self, source: ActivityId, target: ActivityId) -> Predicate {
        let process = self.process;
        let before = self.order.before(source);
        let mut decided = Vec::new();
        for (id, link) in process.links.iter_enumerated() {
            let is_earlier = link.target.is_some_and(|end| before.contains(end.index()));
            if is_earlier && process.contains(link.flow, target) {
                decided.push(Predicate::set(self.status(id)));
            }
        }
        Predicate::All(decided)
    }

    /// Decides the links that start at the activity. Related conditions are one choice.
    fn evaluate_transition_conditions(&mut self, id: ActivityId) -> Steps {
        let process = self.process;
        let mut steps = Vec::new();
        let mut groups: Vec<RelatedLinks> = Vec::new();
        for &link in &process.activities[id].sources {
            let status = self.status(link);
            let Some(condition) = &process.links[link].condition else {
                steps.push(Step::set([decide(status, true)]));
                continue;
            };
            if let Some(value) = condition.constant() {
                steps.push(Step::set([decide(status, value)]));
                continue;
            }
            let related = groups
                .iter_mut()
                .find_map(|group| Some((group.condition.agrees(condition)?, group)));
            match related {
                Some((is_equal, group)) => group.statuses.push((status, is_equal)),
                None => groups.push(RelatedLinks {
                    condition,
                    statuses: vec![(status, true)],
                }),
            }
        }
        for group in groups {
            let arms = vec![
                self.source_arm(
                    id,
                    &group.condition.label(),
                    Predicate::TRUE,
                    group.decided(true),
                ),
                self.source_arm(id, "otherwise", Predicate::TRUE, group.decided(false)),
            ];
            steps.push(self.choice(id, arms));
        }
        steps
    }
}

impl RelatedLinks<'_> {
    fn decided(&self, holds: bool) -> Steps {
        let statuses = self.statuses.iter();
        vec![Step::set(
            statuses.map(|&(status, value)| decide(status, value == holds)),
        )]
    }
}

fn always_runs_children(activity: &Activity) -> bool {
    matches!(activity.kind, Kind::Sequence(_) | Kind::Flow(_)) && activity.targets.is_empty()
}
