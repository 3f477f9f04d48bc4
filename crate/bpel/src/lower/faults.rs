//! Throwing faults. A *standard fault* is one that the engine throws when the process breaks a
//! rule. Any fault goes to the innermost scope that has something to do about it, and ends the
//! process if there is none. The way is known while lowering, so a throw becomes a jump.

use super::Lowering;
use super::frames::{Catching, CatchingRole, Frame, Thrown};
use crate::plan::{Arm, Cause, Jump, Step, Steps, Tag};
use crate::tree::{ActivityId, Catch, Fault};
use faultline_bpmn::{Predicate, Update, VariableId};

/// Where a fault goes. A depth is an index into the frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    Catcher {
        depth: usize,
        exit: usize,
    },
    /// A scope with `exitOnStandardFault`.
    ExitingScope {
        depth: usize,
    },
    Uncaught,
}

impl Lowering<'_> {
    /// A choice between a standard fault and going on. Both conditions hold where data decides.
    pub(super) fn check(
        &mut self,
        at: ActivityId,
        fails: Predicate,
        passes: Predicate,
        fault: &str,
    ) -> Step {
        if fails == Predicate::FALSE {
            return Step::NOTHING;
        }
        let arms = vec![
            self.failing_arm(at, fails, &Fault::standard(fault)),
            self.arm(at, "", passes, Vec::new()),
        ];
        self.choice(at, arms)
    }

    /// A free choice between these faults and going on.
    pub(super) fn may_fail(&mut self, at: ActivityId, faults: &[Fault]) -> Step {
        let mut arms = Vec::new();
        for fault in faults {
            arms.push(self.failing_arm(at, Predicate::TRUE, fault));
        }
        arms.push(self.arm(at, "", Predicate::TRUE, Vec::new()));
        self.choice(at, arms)
    }

    pub(super) fn failing_arm(&mut self, at: ActivityId, guard: Predicate, fault: &Fault) -> Arm {
        let tag = self.fault_tag(self.process.activities[at].span, fault);
        let steps = self.throw(tag, fault);
        Arm {
            is_check: true,
            ..self.arm(at, "", guard, steps)
        }
    }

    pub(super) fn destination(&self, fault: &Fault) -> Destination {
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            let Some(&Catching { at, role, .. }) = frame.catching() else {
                continue;
            };
            match role {
                CatchingRole::ParallelForEach => continue,
                CatchingRole::TerminationHandler => return Destination::Catcher { depth, exit: 0 },
                CatchingRole::Scope => {}
            }
            if self.process.activities[at].exits_on_standard_fault
                && fault.is_standard()
                && fault.label() != "joinFailure"
            {
                return Destination::ExitingScope { depth };
            }
            let catches = self.catches(at, role);
            if let Some(exit) = best_catch(catches, fault) {
                return Destination::Catcher { depth, exit };
            }
            // A default handler that would only throw the fault again is left out.
            if self.has_inner_handlers(at) || self.is_terminable(at) {
                return Destination::Catcher {
                    depth,
                    exit: catches.len(),
                };
            }
        }
        Destination::Uncaught
    }

    pub(super) fn throw(&mut self, tag: Tag, fault: &Fault) -> Steps {
        let name = fault.label();
        let line = tag.span.first;
        let cause = Cause::Fault(Some(name.to_owned()));
        match self.destination(fault) {
            Destination::Catcher { depth, exit } => {
                let jump = self.ending_jump(tag, cause);
                self.jump_to_catcher(jump, depth, exit, fault)
            }
            Destination::ExitingScope { .. } => {
                let mut jump = self.ending_jump(tag, Cause::Exit);
                jump.problem = Some(format!(
                    "The fault {name} (line {line}) ends the process, by exitOnStandardFault."
                ));
                vec![Step::Jump(jump)]
            }
            Destination::Uncaught => {
                let mut jump = self.ending_jump(tag, cause);
                let why = explanation(fault).map_or(String::new(), |why| format!(": {why}"));
                jump.problem = Some(format!(
                    "The fault {name} (line {line}) is not caught, and ends the process{why}."
                ));
                self.leave_frames(jump, 0)
            }
        }
    }

    /// A jump that ends the instance at once.
    pub(super) fn ending_jump(&self, tag: Tag, cause: Cause) -> Jump {
        Jump {
            tag,
            cause,
            catcher: None,
            guard: Predicate::TRUE,
            updates: self.on_instance_end(),
            problem: None,
        }
    }

    /// Redirects the jump to an exit of the frame at this depth.
    pub(super) fn jump_to_catcher(
        &mut self,
        mut jump: Jump,
        depth: usize,
        exit: usize,
        fault: &Fault,
    ) -> Steps {
        if let Some(Frame::Catching(frame)) = self.frames.get_mut(depth) {
            let at = frame.at;
            let exit = &mut frame.exits[exit];
            let index = exit.admit(Thrown {
                fault: fault.clone(),
                span: jump.tag.span,
            });
            jump.catcher = Some(exit.catcher);
            let counters = self.recovery_counters(depth);
            jump.updates = counters.into_iter().map(Update::add).collect();
            jump.updates
                .push(Update::set(self.caught_fault(at), index as u32));
        }
        self.leave_frames(jump, depth)
    }

    /// Leaves the frames from this depth on. The fault handlers among them are over, and the jump
    /// waits for those that run beside it.
    fn leave_frames(&self, mut jump: Jump, depth: usize) -> Steps {
        let mut handlers_left = Vec::new();
        for frame in &self.frames[depth..] {
            if let Frame::Recovering(counters) = frame {
                handlers_left.extend(counters.iter().copied().map(Update::drop));
            }
        }
        if let Some(Frame::Catching(frame)) = self.frames.get(depth) {
            jump.guard = Predicate::is(frame.recovering, 0);
        }
        vec![Step::Set(handlers_left), Step::Jump(jump)]
    }

    /// Which of the faults that lead to the scope's running handler was thrown.
    fn caught_fault(&mut self, scope: ActivityId) -> VariableId {
        self.variable_of(scope, "fault", scope)
    }

    pub(super) fn rethrow(&mut self, id: ActivityId) -> Steps {
        match self.frames.iter().rev().find_map(Frame::handler) {
            Some(handler) if !handler.faults.is_empty() => {
                let faults = handler.faults.clone();
                self.throw_again(id, handler.scope, &faults)
            }
            _ => vec![self.task(id, "rethrow")],
        }
    }

    /// Throws the fault that the scope has caught. `at` is a `rethrow`, or else the scope, whose
    /// default handler throws the fault as if from where it arose.
    pub(super) fn throw_again(
        &mut self,
        at: ActivityId,
        scope: ActivityId,
        faults: &[Thrown],
    ) -> Steps {
        let is_default_handler = at == scope;
        let caught = self.caught_fault(scope);
        let mut cases: Vec<(Thrown, Vec<Predicate>)> = Vec::new();
        for (index, mut thrown) in (0..).zip(faults.iter().cloned()) {
            if !is_default_handler {
                thrown.span = self.process.activities[at].span;
            }
            let is_caught = Predicate::is(caught, index);
            match cases.iter_mut().find(|(known, _)| *known == thrown) {
                Some((_, guards)) => guards.push(is_caught),
                None => cases.push((thrown, vec![is_caught])),
            }
        }
        let mut arms = Vec::new();
        for (Thrown { fault, span }, guards) in cases {
            let tag = if is_default_handler {
                self.fault_tag(span, &fault)
            } else {
                self.activity_tag(at, fault.label())
            };
            let steps = self.throw(tag, &fault);
            arms.push(self.arm(at, "", Predicate::Any(guards), steps));
        }
        vec![self.choice(at, arms)]
    }
}

/// The index of the first among the handlers that fit the fault best.
fn best_catch(catches: &[Catch], fault: &Fault) -> Option<usize> {
    let ranked = catches
        .iter()
        .enumerate()
        .filter_map(|(index, catch)| Some((catch.pattern.fit(fault)?, index)));
    ranked.min().map(|(_, index)| index)
}

/// What a standard fault means.
fn explanation(fault: &Fault) -> Option<&'static str> {
    if !fault.is_standard() {
        return None;
    }
    Some(match fault.label() {
        "joinFailure" => "the links into an activity do not meet its join condition",
        "missingReply" => "a request is still unanswered when its scope ends",
        "missingRequest" => "a reply finds no open request",
        "conflictingReceive" => "two activities wait for the same message at once",
        "conflictingRequest" => "a request comes while an earlier one of its kind is unanswered",
        "correlationViolation" => "a correlation set is initiated twice, or used before it is",
        "ambiguousReceive" => "a message may fit two activities that wait for it",
        "invalidBranchCondition" => "a forEach may ask for more completed branches than it has",
        _ => return None,
    })
}
