//! Where a fault can come from, and where it goes.

use super::undo::Running;
use super::*;
use crate::tree::Catch;

/// The standard faults that data or a message's content can cause.
const DATA_FAULTS: &str = "uninitializedVariable selectionFailure mismatchedAssignmentFailure subLanguageExecutionFault \
    invalidExpressionValue uninitializedPartnerRole unsupportedReference xsltInvalidSource xsltStylesheetNotFound \
    invalidVariables";

/// A fault, and where it arose.
pub type Thrown = (Fault, Span);

/// A block that leaps can leave.
pub struct Catching {
    pub at: ActivityId,
    pub role: Role,
    /// One per `catch`, and a last one for all else, each with the faults that get there.
    pub exits: Vec<(Mark, Vec<Thrown>)>,
    /// Counts the fault handlers that run inside it. They are allowed to finish, so a leap waits
    /// for them.
    pub recovering: VariableId,
    /// The scopes inside that a leap has to terminate.
    pub running: Vec<Running>,
    /// The notes that say where a token is, and so are wrong after a leap.
    pub stale: Vec<VariableId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Scope,
    /// A termination handler, which no fault leaves.
    Shield,
    /// A parallel `forEach`, which faults pass through.
    Completion,
}

impl<'a> Lowering<'a> {
    pub(super) fn catches(&self, id: ActivityId, role: Role) -> &'a [Catch] {
        self.process
            .scope(id)
            .filter(|_| role == Role::Scope)
            .map_or(&[], |scope| &scope.catches)
    }

    /// A choice between a standard fault and going on.
    pub(super) fn check(
        &mut self,
        at: ActivityId,
        fails: Predicate,
        passes: Predicate,
        fault: &str,
    ) -> Step {
        if fails == Predicate::FALSE {
            return Step::Set(Vec::new());
        }
        let arms = vec![
            self.failing(at, fails, &Fault::standard(fault)),
            self.arm(at, "", passes, Vec::new()),
        ];
        self.choice(at, arms)
    }

    pub(super) fn may_fail(&mut self, at: ActivityId, faults: &[Fault]) -> Step {
        let mut arms: Vec<Arm> = faults
            .iter()
            .map(|fault| self.failing(at, Predicate::TRUE, fault))
            .collect();
        arms.push(self.arm(at, "", Predicate::TRUE, Vec::new()));
        self.choice(at, arms)
    }

    pub(super) fn failing(&mut self, at: ActivityId, test: Predicate, fault: &Fault) -> Arm {
        let tag = self.fault_tag(self.process.activities[at].span, fault);
        let steps = self.raise(tag, fault);
        Arm {
            is_check: true,
            ..self.arm(at, "", test, steps)
        }
    }

    /// The index of the frame that takes the fault, and of its exit. A scope that exits on it has
    /// none.
    fn landing(&self, fault: &Fault) -> Option<(usize, Option<usize>)> {
        self.frames
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, frame)| {
                let &Frame::Catching(Catching { at, role, .. }) = frame else {
                    return None;
                };
                let catches = self.catches(at, role);
                let exits = self.process.activities[at].exits_on_standard_fault
                    && fault.is_standard()
                    && fault.label() != "joinFailure";
                let best = catches
                    .iter()
                    .enumerate()
                    .filter_map(|(exit, it)| Some((it.pattern.fit(fault)?, exit)))
                    .min();
                match role {
                    Role::Completion => None,
                    Role::Shield => Some((index, Some(0))),
                    Role::Scope if exits => Some((index, None)),
                    Role::Scope
                        if best.is_none()
                            && !self.has_inner_handlers(at)
                            && !self.is_terminable(at) =>
                    {
                        None
                    }
                    Role::Scope => {
                        Some((index, Some(best.map_or(catches.len(), |(_, exit)| exit))))
                    }
                }
            })
    }

    pub(super) fn raise(&mut self, tag: Tag, fault: &Fault) -> Steps {
        let (name, line) = (fault.label(), tag.span.first);
        let cause = Cause::Fault(Some(name.to_owned()));
        match self.landing(fault) {
            Some((_, None)) => {
                let problem = format!(
                    "The fault {name} (line {line}) ends the process, by exitOnStandardFault."
                );
                vec![self.exit(tag, Some(problem))]
            }
            Some((frame, Some(exit))) => self.leap(tag, cause, frame, Some((exit, Some(fault)))),
            None => {
                let mut steps = self.leap(tag, cause, 0, None);
                if let Some(Step::Jump(leap)) = steps.last_mut() {
                    let why = reason(fault)
                        .map(|why| format!(": {why}"))
                        .unwrap_or_default();
                    leap.problem = Some(format!(
                        "The fault {name} (line {line}) is not caught, and ends the process{why}."
                    ));
                }
                steps
            }
        }
    }

    pub(super) fn exit(&mut self, tag: Tag, problem: Option<String>) -> Step {
        Step::Jump(Jump {
            tag,
            cause: Cause::Exit,
            catcher: None,
            needs: Predicate::TRUE,
            changes: self.ending(),
            problem,
        })
    }

    /// Leaves the innermost parallel `forEach`.
    pub(super) fn have_enough(&mut self, at: ActivityId) -> Steps {
        let frame = self
            .frames
            .iter()
            .rposition(|frame| matches!(frame, Frame::Catching(it) if it.at == at));
        let tag = self.rule(at, "enough", "enough");
        self.leap(tag, Cause::Enough, frame.unwrap_or(0), Some((0, None)))
    }

    /// Leaves the frame with this index by one of its exits, or else ends the process.
    fn leap(
        &mut self,
        tag: Tag,
        cause: Cause,
        index: usize,
        exit: Option<(usize, Option<&Fault>)>,
    ) -> Steps {
        let left = self.frames[index..].iter().filter_map(|it| {
            if let Frame::Recovering(notes) = it {
                Some(notes)
            } else {
                None
            }
        });
        let release = Step::Set(left.flatten().copied().map(Update::drop).collect());
        let mut leap = Jump {
            tag,
            cause,
            catcher: None,
            needs: Predicate::TRUE,
            changes: self.ending(),
            problem: None,
        };
        if let Some(Frame::Catching(frame)) = self.frames.get_mut(index) {
            leap.needs = Predicate::is(frame.recovering, 0);
            if let Some((exit, fault)) = exit {
                let (at, (mark, faults)) = (frame.at, &mut frame.exits[exit]);
                let fault = (fault.cloned().unwrap_or_default(), leap.tag.span);
                let number = faults
                    .iter()
                    .position(|known| *known == fault)
                    .unwrap_or(faults.len());
                faults.extend((number == faults.len()).then_some(fault));
                leap.catcher = Some(*mark);
                leap.changes = self
                    .counters_around(index)
                    .into_iter()
                    .map(Update::add)
                    .collect();
                leap.changes
                    .push(Update::set(self.note_on(at, "fault", at), number as u32));
            }
        }
        vec![release, Step::Jump(leap)]
    }

    /// The counters of the blocks outside this frame in which other work runs beside it.
    pub(super) fn counters_around(&self, index: usize) -> Vec<VariableId> {
        let fork = self.frames[..index]
            .iter()
            .rposition(|it| matches!(it, Frame::Fork | Frame::Instances(..)));
        let outside = self.frames[..fork.unwrap_or(0)].iter();
        outside
            .filter_map(|frame| {
                if let Frame::Catching(it) = frame {
                    Some(it.recovering)
                } else {
                    None
                }
            })
            .collect()
    }

    pub(super) fn reset_on_leap(&mut self, note: VariableId) {
        for frame in self.frames.iter_mut().rev() {
            match frame {
                Frame::Instances(_, mark) if Some(*mark) == self.notes[note].home => break,
                Frame::Catching(catching) => catching.stale.push(note),
                _ => {}
            }
        }
    }

    pub(super) fn rethrow(&mut self, id: ActivityId) -> Steps {
        let handler = self.frames.iter().rev().find_map(|frame| {
            if let Frame::Handler(it) = frame {
                Some(it)
            } else {
                None
            }
        });
        match handler
            .filter(|handler| !handler.faults.is_empty())
            .map(|it| (it.scope, it.faults.clone()))
        {
            Some((scope, faults)) => self.throw_again(id, scope, &faults),
            None => vec![self.task(id, "rethrow")],
        }
    }

    /// Throws the fault that the scope has caught. The default handler does so as if from where it
    /// arose.
    pub(super) fn throw_again(
        &mut self,
        at: ActivityId,
        scope: ActivityId,
        faults: &[Thrown],
    ) -> Steps {
        let (caught, own) = (
            self.note_on(scope, "fault", scope),
            self.process.activities[at].span,
        );
        let mut cases: Vec<(Thrown, Vec<Predicate>)> = Vec::new();
        for (number, (fault, span)) in (0..).zip(faults) {
            let thrown = (fault.clone(), if at == scope { *span } else { own });
            match cases.iter_mut().find(|case| case.0 == thrown) {
                Some((_, tests)) => tests.push(Predicate::is(caught, number)),
                None => cases.push((thrown, vec![Predicate::is(caught, number)])),
            }
        }
        let arms = cases.into_iter().map(|((fault, span), tests)| {
            let tag = if at == scope {
                self.fault_tag(span, &fault)
            } else {
                self.own(at, fault.label())
            };
            let steps = self.raise(tag, &fault);
            self.arm(at, "", Predicate::Any(tests), steps)
        });
        let arms = arms.collect();
        vec![self.choice(at, arms)]
    }

    /// The faults that this activity may cause because a handler around it expects them, and
    /// nothing in the source throws them: work can fail on its data, and a partner can answer with
    /// a fault that it has not declared.
    pub(super) fn unexplained(&mut self, id: ActivityId) -> Vec<Fault> {
        let (process, activity) = (self.process, &self.process.activities[id]);
        let (call, mut faults) = (activity.call(), Vec::new());
        let is_invoke = matches!(activity.kind, Kind::Invoke(_));
        let is_answered = is_invoke && call.is_some_and(|call| call.is_two_way);
        let declared = call
            .iter()
            .filter(|_| is_invoke)
            .flat_map(|call| call.faults.iter().flatten());
        let mut landings: Vec<_> = declared.map(|fault| self.landing(fault)).collect();
        for frame in self.frames.iter().rev() {
            let &Frame::Catching(Catching { at, role, .. }) = frame else {
                continue;
            };
            let Some(scope) = process
                .scope(at)
                .filter(|scope| role == Role::Scope && !scope.catches.is_empty())
            else {
                continue;
            };
            let inside = || {
                [scope.body]
                    .into_iter()
                    .chain(scope.events.iter().copied())
                    .flat_map(|it| process.within(it))
            };
            let sources = || inside().map(|it| &process.activities[it].kind);
            let is_quiet = !sources().any(|it| {
                matches!(it, Kind::Throw(_)) || matches!(it, Kind::Invoke(call) if call.is_two_way)
            });
            for Catch { pattern, .. } in &scope.catches {
                let is_thrown = || {
                    sources().any(|kind| match kind {
                        Kind::Throw(fault) => pattern.fit(fault).is_some(),
                        Kind::Invoke(call) => call
                            .faults
                            .iter()
                            .flatten()
                            .any(|fault| pattern.fit(fault).is_some()),
                        _ => false,
                    })
                };
                let works = is_invoke || call.is_none();
                let fits = match pattern.label() {
                    _ if *pattern == Fault::default() => is_answered || works && is_quiet,
                    _ if is_thrown() => false,
                    "correlationViolation" => {
                        call.is_some_and(|call| !call.correlations.is_empty())
                    }
                    name if pattern.is_standard() => {
                        works && DATA_FAULTS.split_whitespace().any(|it| it == name)
                    }
                    _ => is_answered || is_invoke && is_quiet,
                };
                if fits && !landings.contains(&self.landing(pattern)) {
                    landings.push(self.landing(pattern));
                    faults.push(pattern.clone());
                }
            }
        }
        if !faults.is_empty() {
            self.assumptions.insert(
                "An assign or invoke may cause a fault that a handler expects and nothing throws.",
            );
        }
        faults
    }
}

fn reason(fault: &Fault) -> Option<&'static str> {
    fault.is_standard().then_some(())?;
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
