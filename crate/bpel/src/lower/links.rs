//! Flows, links, join conditions and dead-path elimination.

use super::*;
use crate::expression::{Condition, Join};
use crate::tree::LinkId;
use faultline_check::net::Op;

/// The status of a link is 0 until it is one of these. `DEAD` is false because its source will not
/// run; it is the lowest, so that one operation sets it on exactly the links that are undecided.
const DEAD: u32 = 1;
const FALSE: u32 = 2;
const TRUE: u32 = 3;

impl Lowering<'_> {
    fn status(&mut self, link: LinkId) -> VariableId {
        let link = &self.process.links[link];
        self.note(link.name.clone(), link.flow, link.flow)
    }

    fn set_status(&mut self, links: impl IntoIterator<Item = LinkId>, op: Op) -> Step {
        Step::Set(
            links
                .into_iter()
                .map(|link| Update {
                    variable: self.status(link),
                    op,
                })
                .collect(),
        )
    }

    pub(super) fn flow(&mut self, id: ActivityId, parts: &[ActivityId]) -> Steps {
        let own: Vec<LinkId> = self
            .process
            .links
            .indices()
            .filter(|&it| self.process.links[it].flow == id)
            .collect();
        let (branches, _) = self.within(Frame::Fork, |this| {
            parts.iter().map(|&part| this.activity(part)).collect()
        });
        let has_cycle = self
            .order
            .cycles
            .iter()
            .flatten()
            .any(|link| own.contains(link));
        let (tag, links) = (
            self.own(id, ""),
            own.iter().map(|&link| self.status(link)).collect(),
        );
        let reset = self.set_status(
            own.into_iter()
                .filter(|_| self.may_rerun(id))
                .collect::<Vec<_>>(),
            Op::Set(0),
        );
        vec![
            reset,
            Step::Parallel(Parallel {
                tag,
                branches,
                links,
                has_cycle,
            }),
        ]
    }

    /// Whether an earlier run of the activity can have left its notes set.
    pub(super) fn may_rerun(&self, id: ActivityId) -> bool {
        self.process.handled_scope(id).is_some()
            || self.process.around(id).any(|it| self.process.repeats(it))
    }

    /// Makes false the undecided links that leave these activities.
    pub(super) fn eliminate(
        &mut self,
        dead: impl IntoIterator<Item = ActivityId>,
        within: ActivityId,
    ) -> Step {
        let process = self.process;
        let leaving = dead
            .into_iter()
            .flat_map(|id| process.activities[id].sources.iter().copied());
        self.set_status(
            leaving.filter(|&link| !process.holds(within, process.links[link].flow)),
            Op::Raise(DEAD),
        )
    }

    /// One alternative of `owner`: the links that leave the others are dead.
    pub(super) fn instead(&mut self, owner: ActivityId, taken: Option<ActivityId>) -> Steps {
        let process = self.process;
        let others = process
            .within(owner)
            .skip(1)
            .filter(|&id| taken.is_none_or(|taken| !process.holds(taken, id)));
        let mut steps = vec![self.eliminate(others, owner)];
        steps.extend(taken.into_iter().flat_map(|taken| self.activity(taken)));
        steps
    }

    pub(super) fn linked(&mut self, id: ActivityId) -> Steps {
        let activity = &self.process.activities[id];
        let mut steps = self.work(id);
        steps.extend(self.evaluate(id));
        if !activity.targets.is_empty() {
            steps = self.joined(id, steps);
        }
        let sources: Vec<VariableId> = activity
            .sources
            .iter()
            .map(|&link| self.status(link))
            .collect();
        steps.extend((!sources.is_empty()).then_some(Step::Release(sources)));
        steps
    }

    fn joined(&mut self, id: ActivityId, work: Steps) -> Steps {
        let activity = &self.process.activities[id];
        let mut steps = vec![Step::Await(
            activity
                .targets
                .iter()
                .map(|&link| self.wait(link, id))
                .collect(),
        )];
        let any = Join::Any(activity.targets.iter().copied().map(Join::Link).collect());
        let test = self.join_test(activity.join.as_ref().unwrap_or(&any));
        let (passes, fails) = test.map_or((Predicate::TRUE, Predicate::TRUE), |test| {
            (test.clone(), !test)
        });
        // To forget what has been used keeps the states few.
        let forget = self.set_status(activity.targets.iter().copied(), Op::Set(FALSE));
        if activity.suppresses_join_failure {
            let dead = self.eliminate(self.process.within(id), id);
            let skip = self.arm(id, "skip", fails, vec![forget.clone(), dead]);
            let run = Arm {
                is_written: true,
                ..self.arm(id, "", passes, [forget].into_iter().chain(work).collect())
            };
            steps.push(self.choice(id, vec![skip, run]));
        } else {
            steps.extend([self.check(id, fails, passes, "joinFailure"), forget]);
            steps.extend(work);
        }
        steps
    }

    /// A dead path gets to a link only when all links into what precedes its source are decided. A
    /// link leaves an isolated scope only when that is over.
    fn wait(&mut self, id: LinkId, target: ActivityId) -> Wait {
        let (process, link, status) = (self.process, &self.process.links[id], self.status(id));
        let mut tests = vec![Predicate::set(status)];
        if let Some(source) = link.source {
            let may_be_cut_off = |id: ActivityId| {
                let activity = &process.activities[id];
                !matches!(activity.kind, Kind::Sequence(_) | Kind::Flow(_))
                    || !activity.targets.is_empty()
            };
            let around = || process.up_to(source, link.flow).skip(1);
            if around().any(may_be_cut_off) {
                let before = self.order.before(source);
                let precedes = |other: &LinkId| {
                    let other = &process.links[*other];
                    process.holds(other.flow, target)
                        && other.target.is_some_and(|it| before.contains(it.index()))
                };
                let earlier = process
                    .links
                    .indices()
                    .filter(precedes)
                    .map(|other| Predicate::set(self.status(other)));
                tests.push(Predicate::Any(vec![
                    Predicate::at_least(status, FALSE),
                    Predicate::All(earlier.collect()),
                ]));
            }
            let isolates = |&it: &ActivityId| {
                process.scope(it).is_some_and(|it| it.is_isolated) && !process.holds(it, target)
            };
            tests.extend(
                around()
                    .filter(isolates)
                    .map(|scope| Predicate::is(self.isolating(scope), 0)),
            );
        }
        Wait {
            tag: self.tag_at(
                link.span,
                &link.name,
                &link.name,
                format!("the link \"{}\"", link.name),
            ),
            test: Predicate::All(tests),
            link: status,
        }
    }

    /// `None` if it is a free choice.
    fn join_test(&mut self, join: &Join) -> Option<Predicate> {
        Some(match join {
            Join::Free => return None,
            Join::Link(link) => Predicate::is(self.status(*link), TRUE),
            Join::Not(inner) => !self.join_test(inner)?,
            Join::All(parts) => Predicate::All(
                parts
                    .iter()
                    .map(|part| self.join_test(part))
                    .collect::<Option<_>>()?,
            ),
            Join::Any(parts) => Predicate::Any(
                parts
                    .iter()
                    .map(|part| self.join_test(part))
                    .collect::<Option<_>>()?,
            ),
        })
    }

    /// Decides the links that start at the activity. Equal conditions are one choice, and so are
    /// opposite ones.
    fn evaluate(&mut self, id: ActivityId) -> Steps {
        let (mut steps, mut open) = (
            Vec::new(),
            Vec::<(&Condition, Vec<(VariableId, bool)>)>::new(),
        );
        for &link in &self.process.activities[id].sources {
            let (status, condition) = (
                self.status(link),
                self.process.links[link].condition.as_ref(),
            );
            let Some(condition) = condition.filter(|it| it.constant().is_none()) else {
                let holds = condition.and_then(Condition::constant).unwrap_or(true);
                steps.push(Step::Set(vec![Update::set(
                    status,
                    if holds { TRUE } else { FALSE },
                )]));
                continue;
            };
            match open
                .iter_mut()
                .find_map(|(known, links)| Some((known.agrees(condition)?, links)))
            {
                Some((same, links)) => links.push((status, same)),
                None => open.push((condition, vec![(status, true)])),
            }
        }
        for (condition, links) in open {
            let arms = [(condition.label(), true), ("otherwise".to_owned(), false)].map(
                |(name, holds)| {
                    let set = |&(status, same)| {
                        Update::set(status, if same == holds { TRUE } else { FALSE })
                    };
                    Arm {
                        is_written: true,
                        ..self.arm(
                            id,
                            &name,
                            Predicate::TRUE,
                            vec![Step::Set(links.iter().map(set).collect())],
                        )
                    }
                },
            );
            steps.push(self.choice(id, arms.into()));
        }
        steps
    }
}
