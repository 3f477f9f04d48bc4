//! The meaning of WS-BPEL 2.0: lowers the tree of a process to a [`Plan`]. `docs/bpel.md` gives
//! the rules in words. Each module here holds one topic of the standard, and defines its terms.
//!
//! What an engine would keep in mind, such as the status of a link or an open request, becomes an
//! auxiliary variable. A *check* is a choice between a standard fault and going on. Every check
//! that the standard asks for is written in, wherever it could apply. A search then finds those
//! that no run fails, and they are pruned. That is simpler than a static analysis, and exact.
//!
//! Variables are numbered at their first mention, and the places of the net follow that order.

mod compensation;
mod conditions;
mod correlations;
mod event_handlers;
mod exchanges;
mod expected_faults;
mod fault_handlers;
mod faults;
mod for_each;
mod frames;
mod handlers;
mod links;
mod messages;
mod receive_conflicts;
mod scopes;
mod tags;
mod termination;

use crate::order::Order;
use crate::plan::{
    Action, ActionKind, Arm, AuxVariable, Cause, Parallel, Plan, Step, Steps, TagId,
};
use crate::tree::{ActivityId, Fault, Kind, Process, ROOT};
use faultline_base::{Error, Result};
use faultline_bpmn::{Predicate, Update, VariableId};
use frames::Frame;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use scopes::OnCompletion;

/// The most elements of a plan. A handler counts once for each place that runs it.
const MAX_PARTS: usize = 200_000;

/// Who sends the message that creates an instance of a process.
#[derive(Clone, Copy, PartialEq)]
pub enum StartedBy {
    Environment,
    /// Only the other processes that are opened with it.
    Partners,
}

pub struct Lowered {
    pub plan: Plan,
    pub assumptions: IndexSet<&'static str>,
}

struct Lowering<'a> {
    process: &'a Process,
    order: &'a Order,
    variables: &'a mut IndexVec<VariableId, AuxVariable>,
    /// Each variable by its name, the activity that it is about, and its home.
    declared: FxHashMap<(String, ActivityId, Option<TagId>), VariableId>,
    /// Outermost first.
    frames: Vec<Frame>,
    tag_count: usize,
    start_lock: Option<VariableId>,
    assumptions: IndexSet<&'static str>,
}

/// Adds the variables of the plan to those of the processes that were lowered before it.
pub fn lower(
    process: &Process,
    order: &Order,
    started_by: StartedBy,
    variables: &mut IndexVec<VariableId, AuxVariable>,
) -> Result<Lowered> {
    let start_lock = match started_by {
        StartedBy::Environment => None,
        StartedBy::Partners => Some(variables.push(AuxVariable {
            name: "starting".to_owned(),
            home: None,
        })),
    };
    let mut lowering = Lowering {
        process,
        order,
        variables,
        declared: FxHashMap::default(),
        frames: Vec::new(),
        tag_count: 0,
        start_lock,
        assumptions: IndexSet::new(),
    };
    let tag = lowering.helper_tag(ROOT, "process", &process.name);
    let mut steps = vec![Step::set(start_lock.map(|lock| Update::set(lock, 1)))];
    steps.extend(lowering.scope(ROOT, &OnCompletion::default()));
    steps.push(Step::Set(lowering.on_instance_end()));
    if lowering.tag_count > MAX_PARTS {
        return Err(Error::new(format!(
            "Spelled out, the process has more than {MAX_PARTS} parts, which is the limit."
        )));
    }
    let mut plan = Plan {
        tag,
        steps,
        start_lock,
    };
    plan.simplify();
    Ok(Lowered {
        plan,
        assumptions: lowering.assumptions,
    })
}

impl Lowering<'_> {
    /// The activity with its links. Past the limit it is left out, since the plan will be refused.
    fn activity(&mut self, id: ActivityId) -> Steps {
        if self.tag_count > MAX_PARTS {
            return Vec::new();
        }
        let steps = self.activity_without_links(id);
        self.with_links(id, steps)
    }

    fn activity_without_links(&mut self, id: ActivityId) -> Steps {
        let activity = &self.process.activities[id];
        match &activity.kind {
            Kind::Sequence(children) | Kind::Flow(children) if children.is_empty() => {
                vec![self.task(id, "empty")]
            }
            Kind::Empty | Kind::Unknown => vec![self.task(id, &activity.tag)],
            Kind::Assign { validates, targets } => self.assign(id, *validates, targets),
            Kind::Receive { .. } | Kind::Wait { .. } => self.pick(id, &[(id, None)]),
            Kind::Pick(arms) => {
                let arms = arms.iter().map(|&(event, body)| (event, Some(body)));
                self.pick(id, &Vec::from_iter(arms))
            }
            Kind::Reply { call, fault } => self.reply(id, call, fault.as_ref()),
            Kind::Invoke(call) => self.invoke(id, call),
            Kind::Throw(fault) => {
                let tag = self.activity_tag(id, fault.label());
                self.throw(tag, fault)
            }
            Kind::Rethrow => self.rethrow(id),
            Kind::Exit => {
                let tag = self.activity_tag(id, "exit");
                vec![Step::Jump(self.ending_jump(tag, Cause::Exit))]
            }
            Kind::Compensate { target } => self.compensate(id, target.as_deref()),
            Kind::Sequence(children) => children
                .iter()
                .flat_map(|&child| self.activity(child))
                .collect(),
            Kind::Flow(children) => self.flow(id, children),
            Kind::If { cases, otherwise } => self.if_activity(id, cases, *otherwise),
            Kind::While(condition, body) => self.while_loop(id, condition, *body),
            Kind::RepeatUntil(condition, body) => self.repeat_until(id, condition, *body),
            Kind::ForEach(for_each) => self.for_each(id, for_each),
            Kind::Scope(_) => self.scope(id, &OnCompletion::default()),
        }
    }

    fn assign(&mut self, id: ActivityId, validates: bool, targets: &[String]) -> Steps {
        let name = if targets.is_empty() {
            self.process.activities[id].tag.clone()
        } else {
            format!("change {}", targets.join(", "))
        };
        let mut faults = self.expected_faults(id);
        if validates {
            faults.push(Fault::standard("invalidVariables"));
        }
        vec![self.may_fail(id, &faults), self.task(id, &name)]
    }

    /// `fallback` names the task if the source does not.
    fn task(&mut self, id: ActivityId, fallback: &str) -> Step {
        let tag = self.activity_tag(id, fallback);
        Step::Action(Action::new(tag, ActionKind::Task))
    }

    /// An arm that is pruned if no run takes it.
    fn arm(&mut self, at: ActivityId, name: &str, guard: Predicate, steps: Steps) -> Arm {
        Arm::new(self.helper_tag(at, "flow", name), guard, steps)
    }

    /// An arm that the source has, and that therefore stays.
    fn source_arm(&mut self, at: ActivityId, name: &str, guard: Predicate, steps: Steps) -> Arm {
        Arm {
            is_in_source: true,
            ..self.arm(at, name, guard, steps)
        }
    }

    fn choice(&mut self, at: ActivityId, arms: Vec<Arm>) -> Step {
        Step::choice(self.helper_tag(at, "check", ""), arms)
    }

    fn parallel(&mut self, at: ActivityId, branches: Vec<Steps>, links: Vec<VariableId>) -> Step {
        Step::Parallel(Parallel {
            tag: self.helper_tag(at, "all", ""),
            branches,
            links,
            has_cycle: false,
        })
    }

    /// The variable of this name about `subject`, of which each instance of `owner` has its own.
    fn variable(&mut self, name: String, subject: ActivityId, owner: ActivityId) -> VariableId {
        let home = self.frames.iter().rev().find_map(|frame| match *frame {
            Frame::Instances { scope, block } if self.process.contains(scope, owner) => Some(block),
            _ => None,
        });
        let entry = self.declared.entry((name.clone(), subject, home));
        *entry.or_insert_with(|| self.variables.push(AuxVariable { name, home }))
    }

    /// The variable `<activity> <what>`.
    fn variable_of(&mut self, id: ActivityId, what: &str, owner: ActivityId) -> VariableId {
        self.variable(format!("{} {what}", self.title(id)), id, owner)
    }

    /// What happens when the instance ends, in whatever way. With several start activities, no
    /// further instance may start until then.
    fn on_instance_end(&self) -> Vec<Update> {
        match self.start_lock {
            Some(lock) if self.process.has_several_starts() => vec![Update::set(lock, 0)],
            _ => Vec::new(),
        }
    }
}
