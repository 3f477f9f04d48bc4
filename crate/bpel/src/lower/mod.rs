//! The meaning of BPEL: spells a process out as a [`Plan`]. `docs/bpel.md` gives the rules in
//! words.
//!
//! Every check that the standard asks for is written in, wherever it could apply. A search then
//! finds those that no run fails, and they are taken out again. That is simpler than a static
//! analysis, and exact.

mod correlations;
mod faults;
mod links;
mod loops;
mod messages;
mod scopes;
mod undo;

use super::order::Order;
use super::plan::*;
use super::tree::{ActivityId, Fault, Kind, Process, ROOT};
use faultline_base::{Error, Result};
use faultline_bpmn::{Predicate, Span, Update, VariableId};
use faults::{Catching, Thrown};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// The most elements of a plan. A handler counts once for each place that runs it.
const MAX_PARTS: usize = 200_000;

/// What lies around the activity that is being lowered, as it runs. That is not always what lies
/// around it in the text, since a compensation or termination handler is written out where it is
/// called.
enum Frame {
    Catching(Catching),
    /// Other work runs beside what lies inside.
    Fork,
    /// A block with an instance for each run of this scope.
    Instances(ActivityId, Mark),
    /// A fault is being handled, and has raised these counters.
    Recovering(Vec<VariableId>),
    Handler(Handler),
}

struct Handler {
    scope: ActivityId,
    memory: Memory,
    /// The faults that lead to it. The scope's note `fault` tells them apart.
    faults: Vec<Thrown>,
}

/// What is known of the scopes inside the one whose handler runs.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Exact,
    /// It is one of several runs, of which only the number was kept.
    Lost,
    /// As `Lost`, but the run has completed and this is its only compensation.
    Completed,
}

pub struct Lowering<'a> {
    process: &'a Process,
    order: &'a Order,
    notes: &'a mut IndexVec<VariableId, Note>,
    known: FxHashMap<(String, ActivityId, Option<Mark>), VariableId>,
    frames: Vec<Frame>,
    marks: usize,
    gate: Option<VariableId>,
    assumptions: IndexSet<&'static str>,
}

/// `on_call` says that only other processes start it. Also returns what had to be assumed.
pub fn lower(
    process: &Process,
    order: &Order,
    on_call: bool,
    notes: &mut IndexVec<VariableId, Note>,
) -> Result<(Plan, IndexSet<&'static str>)> {
    let gate = on_call.then(|| {
        notes.push(Note {
            name: "starting".to_owned(),
            home: None,
        })
    });
    let (known, frames, assumptions) = Default::default();
    let mut lowering = Lowering {
        process,
        order,
        notes,
        known,
        frames,
        marks: 0,
        gate,
        assumptions,
    };
    let tag = lowering.rule(ROOT, "process", &process.name);
    let mut steps = vec![Step::Set(Vec::from_iter(
        gate.map(|gate| Update::set(gate, 1)),
    ))];
    steps.extend(lowering.scope(ROOT, Vec::new(), Vec::new()));
    steps.push(Step::Set(lowering.ending()));
    if lowering.marks > MAX_PARTS {
        return Err(Error::new(format!(
            "Spelled out, the process has more than {MAX_PARTS} parts, which is the limit."
        )));
    }
    let mut plan = Plan { tag, steps, gate };
    plan.tidy();
    Ok((plan, lowering.assumptions))
}

impl Lowering<'_> {
    fn tag_at(&mut self, span: Span, id: &str, name: &str, subject: String) -> Tag {
        self.marks += 1;
        let (id, name) = (id.to_owned(), name.to_owned());
        Tag {
            mark: Mark::new(self.marks),
            id,
            name,
            subject: subject.into(),
            span,
            source: None,
        }
    }

    /// For an element that carries out a rule at this activity.
    fn rule(&mut self, at: ActivityId, id: &str, name: &str) -> Tag {
        self.tag_at(self.process.activities[at].span, id, name, self.subject(at))
    }

    fn fault_tag(&mut self, span: Span, fault: &Fault) -> Tag {
        self.tag_at(
            span,
            fault.label(),
            fault.label(),
            format!("the fault {}", fault.label()),
        )
    }

    /// Its name, or else its element.
    fn subject(&self, id: ActivityId) -> String {
        let activity = &self.process.activities[id];
        match activity.call() {
            _ if !activity.name.is_empty() => format!("\"{}\"", activity.name),
            Some(call) if !call.is_opaque => {
                format!("the <{}> of \"{}\"", activity.tag, call.port.operation)
            }
            _ => format!("the <{}>", activity.tag),
        }
    }

    /// For the activity itself. `fallback` names it if the source does not.
    fn own(&mut self, id: ActivityId, fallback: &str) -> Tag {
        let activity = &self.process.activities[id];
        let name = if activity.name.is_empty() {
            fallback
        } else {
            &activity.name
        };
        Tag {
            source: Some(id),
            ..self.rule(id, if name.is_empty() { &activity.tag } else { name }, name)
        }
    }

    /// What a note's name says of an activity.
    fn title(&self, id: ActivityId) -> String {
        let activity = &self.process.activities[id];
        let call = self
            .process
            .scope(id)
            .and_then(|scope| self.process.activities[scope.body].call());
        let unnamed = call.map_or(&activity.tag, |call| &call.port.operation);
        if activity.name.is_empty() {
            unnamed
        } else {
            &activity.name
        }
        .clone()
    }

    /// The note of this name about `subject`, of which each instance of `owner` has its own.
    fn note(&mut self, name: String, subject: ActivityId, owner: ActivityId) -> VariableId {
        let home = self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Instances(scope, mark) if self.process.holds(*scope, owner) => Some(*mark),
            _ => None,
        });
        *self
            .known
            .entry((name.clone(), subject, home))
            .or_insert_with(|| self.notes.push(Note { name, home }))
    }

    /// The note `<activity> <what>`.
    fn note_on(&mut self, id: ActivityId, what: &str, owner: ActivityId) -> VariableId {
        self.note(format!("{} {what}", self.title(id)), id, owner)
    }

    fn within<T>(
        &mut self,
        frame: Frame,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Frame>) {
        self.frames.push(frame);
        (lower(self), self.frames.pop())
    }

    fn arm(&mut self, at: ActivityId, name: &str, test: Predicate, steps: Steps) -> Arm {
        Arm::new(self.rule(at, "flow", name), test, steps)
    }

    fn choice(&mut self, at: ActivityId, arms: Vec<Arm>) -> Step {
        Step::Choice(Choice {
            tag: self.rule(at, "check", ""),
            first: Vec::new(),
            arms,
        })
    }

    fn parallel(&mut self, at: ActivityId, branches: Vec<Steps>) -> Step {
        Step::Parallel(Parallel {
            tag: self.rule(at, "all", ""),
            branches,
            links: Vec::new(),
            has_cycle: false,
        })
    }

    /// The activity with its links.
    fn activity(&mut self, id: ActivityId) -> Steps {
        if self.marks > MAX_PARTS {
            Vec::new()
        } else {
            self.linked(id)
        }
    }

    /// The activity without its links.
    fn work(&mut self, id: ActivityId) -> Steps {
        let activity = &self.process.activities[id];
        match &activity.kind {
            Kind::Sequence(parts) | Kind::Flow(parts) if parts.is_empty() => {
                vec![self.task(id, "empty")]
            }
            Kind::Empty | Kind::Unknown => vec![self.task(id, &activity.tag)],
            Kind::Assign { validates, targets } => {
                let name = if targets.is_empty() {
                    activity.tag.clone()
                } else {
                    format!("change {}", targets.join(", "))
                };
                let mut faults = self.unexplained(id);
                faults.extend(validates.then(|| Fault::standard("invalidVariables")));
                vec![self.may_fail(id, &faults), self.task(id, &name)]
            }
            Kind::Receive { .. } | Kind::Wait { .. } => self.first_of(id, &[(id, None)]),
            Kind::Pick(arms) => self.first_of(
                id,
                &Vec::from_iter(arms.iter().map(|&(event, body)| (event, Some(body)))),
            ),
            Kind::Reply { call, fault } => self.reply(id, call, fault.as_ref()),
            Kind::Invoke(call) => self.invoke(id, call),
            Kind::Throw(fault) => {
                let tag = self.own(id, fault.label());
                self.raise(tag, fault)
            }
            Kind::Rethrow => self.rethrow(id),
            Kind::Exit => {
                let tag = self.own(id, "exit");
                vec![self.exit(tag, None)]
            }
            Kind::Compensate { target } => self.compensate(id, target.as_deref()),
            Kind::Sequence(parts) => parts.iter().flat_map(|&part| self.activity(part)).collect(),
            Kind::Flow(parts) => self.flow(id, parts),
            Kind::If { cases, otherwise } => self.branch(id, cases, *otherwise),
            Kind::While(condition, body) => self.repeat(id, condition, *body, true),
            Kind::RepeatUntil(condition, body) => self.repeat(id, condition, *body, false),
            Kind::ForEach(each) => self.for_each(id, each),
            Kind::Scope(_) => self.scope(id, Vec::new(), Vec::new()),
        }
    }

    fn task(&mut self, id: ActivityId, fallback: &str) -> Step {
        Step::Act(Act {
            tag: self.own(id, fallback),
            deed: Deed::Task,
            creates: false,
        })
    }

    /// What happens when the instance ends, in whatever way.
    fn ending(&self) -> Vec<Update> {
        Vec::from_iter(
            self.gate
                .filter(|_| self.has_several_starts())
                .map(|gate| Update::set(gate, 0)),
        )
    }
}
