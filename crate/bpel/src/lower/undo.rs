//! Compensation and termination. A handler is written out at each place that runs it, so that its
//! faults go where the standard sends them.

use super::faults::Role;
use super::*;
use faultline_check::net::Op;

/// A scope counts its completed runs up to this number, which stands for any more too.
const MANY: u32 = 2;

/// A scope that has to be terminated if it runs.
#[derive(Clone)]
pub struct Running {
    scope: ActivityId,
    /// Counts its instances.
    active: VariableId,
    /// Whether there can be several. Their own notes go with them.
    is_multiplied: bool,
    inner: Vec<Running>,
}

impl Lowering<'_> {
    fn is_compensable(&self, id: ActivityId) -> bool {
        let has_own = self
            .process
            .scope(id)
            .is_some_and(|scope| scope.compensation.is_some());
        has_own
            || self
                .process
                .inner_scopes(id)
                .into_iter()
                .any(|inner| self.is_compensable(inner))
    }

    pub(super) fn has_inner_handlers(&self, id: ActivityId) -> bool {
        let mut inner = self
            .process
            .within(id)
            .skip(1)
            .filter_map(|inner| self.process.scope(inner));
        inner.any(|scope| scope.compensation.or(scope.termination).is_some())
    }

    pub(super) fn is_terminable(&self, id: ActivityId) -> bool {
        id != ROOT
            && (self
                .process
                .scope(id)
                .is_some_and(|it| it.termination.is_some())
                || self.has_inner_handlers(id))
    }

    fn parent_scope(&self, id: ActivityId) -> ActivityId {
        self.process
            .around(id)
            .find(|&outer| self.process.scope(outer).is_some())
            .unwrap_or(ROOT)
    }

    fn is_repeated(&self, id: ActivityId) -> bool {
        self.process
            .up_to(id, self.parent_scope(id))
            .any(|it| self.process.repeats(it))
    }

    /// Counts the runs of the scope that have completed and not been compensated.
    pub(super) fn installed(&mut self, id: ActivityId) -> VariableId {
        self.note_on(id, "completed", self.parent_scope(id))
    }

    pub(super) fn install(&mut self, id: ActivityId) -> Option<Update> {
        let op = if self.is_repeated(id) {
            Op::Raise(MANY)
        } else {
            Op::Set(1)
        };
        self.is_compensable(id).then(|| Update {
            variable: self.installed(id),
            op,
        })
    }

    /// The innermost frame that no fault passes without terminating what runs in it.
    fn terminating_frame(&self) -> Option<(usize, ActivityId)> {
        self.frames
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, frame)| match frame {
                Frame::Catching(it) if it.role != Role::Completion => Some((index, it.at)),
                _ => None,
            })
    }

    pub(super) fn active(&mut self, id: ActivityId) -> Option<VariableId> {
        let (_, owner) = self
            .terminating_frame()
            .filter(|_| self.is_terminable(id))?;
        Some(self.note_on(id, "running", owner))
    }

    pub(super) fn register(
        &mut self,
        scope: ActivityId,
        active: Option<VariableId>,
        inner: &[Running],
    ) {
        let Some((active, (outermost, _))) = active.zip(self.terminating_frame()) else {
            return;
        };
        let mut is_multiplied = false;
        for frame in self.frames[outermost..].iter_mut().rev() {
            match frame {
                Frame::Instances(..) => is_multiplied = true,
                Frame::Catching(it) if it.running.iter().all(|known| known.scope != scope) => {
                    it.running.push(Running {
                        scope,
                        active,
                        is_multiplied,
                        inner: inner.to_vec(),
                    });
                }
                _ => {}
            }
        }
    }

    /// Runs the termination handlers of those among the scopes that run, inner ones first.
    pub(super) fn terminate(&mut self, at: ActivityId, scopes: &[Running], is_lost: bool) -> Step {
        let terminate = |this: &mut Self,
                         Running {
                             scope,
                             active,
                             is_multiplied,
                             inner,
                         }: &Running| {
            let is_blurred = is_lost || *is_multiplied;
            let mut steps = vec![Step::Set(Vec::from_iter(
                (!is_lost).then(|| Update::drop(*active)),
            ))];
            steps.push(this.terminate(*scope, inner, is_blurred));
            let handler = this
                .process
                .scope(*scope)
                .and_then(|scope| scope.termination);
            let tag = this.handler_tag(*scope, handler, "terminate");
            let memory = if is_blurred {
                Memory::Lost
            } else {
                Memory::Exact
            };
            steps.push(Step::Block(this.catching(
                *scope,
                Role::Shield,
                tag,
                |this| this.run_handler(*scope, handler, memory),
            )));
            let [runs, idle] = if is_lost {
                [Predicate::TRUE, Predicate::TRUE]
            } else {
                [Predicate::set(*active), Predicate::is(*active, 0)]
            };
            let run = Arm {
                again: *is_multiplied,
                ..this.arm(*scope, "running", runs, steps)
            };
            let arms = vec![run, this.arm(*scope, "", idle, Vec::new())];
            vec![this.choice(*scope, arms)]
        };
        let (branches, _) = self.within(Frame::Fork, |this| {
            scopes.iter().map(|it| terminate(this, it)).collect()
        });
        self.parallel(at, branches)
    }

    fn handler_tag(&mut self, scope: ActivityId, handler: Option<ActivityId>, verb: &str) -> Tag {
        let name = format!("{verb} {}", self.title(scope));
        let kind = if verb == "compensate" {
            "compensation"
        } else {
            "termination"
        };
        let subject = format!("the {kind} handler of {}", self.subject(scope)).into();
        Tag {
            source: handler,
            subject,
            ..self.rule(handler.unwrap_or(scope), &name, &name)
        }
    }

    /// A compensation or termination handler. The default one compensates what the scope holds.
    fn run_handler(
        &mut self,
        scope: ActivityId,
        handler: Option<ActivityId>,
        memory: Memory,
    ) -> Steps {
        if memory != Memory::Exact && self.has_inner_handlers(scope) {
            self.assumptions
                .insert("Where a scope has run several times, it is left open which scopes inside it had completed.");
        }
        let frame = Frame::Handler(Handler {
            scope,
            memory,
            faults: Vec::new(),
        });
        self.within(frame, |this| {
            if let Some(handler) = handler {
                this.activity(handler)
            } else {
                this.undo_inside(scope, memory)
            }
        })
        .0
    }

    pub(super) fn spare(&mut self, scope: ActivityId, handler: ActivityId, verb: &str) -> Step {
        // It never runs, so its faults must get nowhere.
        let (frames, tag) = (
            std::mem::take(&mut self.frames),
            self.handler_tag(scope, Some(handler), verb),
        );
        let body = self.run_handler(scope, Some(handler), Memory::Exact);
        self.frames = frames;
        Step::Spare(
            handler.index()..self.process.activities[handler].end,
            Block::new(tag, body),
        )
    }

    pub(super) fn compensate(&mut self, id: ActivityId, target: Option<&str>) -> Steps {
        let (process, scope) = (self.process, self.process.handled_scope(id));
        let memory = self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Handler(handler) if Some(handler.scope) == scope => Some(handler.memory),
            _ => None,
        });
        let name = format!("compensate {}", target.unwrap_or_default());
        let mut steps = vec![self.task(id, name.trim())];
        match (scope.zip(memory), target) {
            (None, _) => {}
            (Some((scope, memory)), None) => steps.extend(self.undo_inside(scope, memory)),
            (Some((scope, memory)), Some(target)) => {
                let named = process
                    .inner_scopes(scope)
                    .into_iter()
                    .filter(|&it| process.activities[it].name == target);
                steps.extend(self.undo_any(scope, &named.collect::<Vec<_>>(), memory));
            }
        }
        steps
    }

    /// Compensates the scopes inside an activity in the default order: each after those that had to
    /// wait for it.
    pub(super) fn undo_inside(&mut self, id: ActivityId, memory: Memory) -> Steps {
        let process = self.process;
        let undo = |this: &mut Self, part| match process.scope(part) {
            Some(_) => this.undo_any(id, &[part], memory),
            None => this.undo_inside(part, memory),
        };
        let (parts, scopes) = (process.parts(id), process.inner_scopes(id));
        match &process.activities[id].kind {
            Kind::While(..) | Kind::RepeatUntil(..) | Kind::ForEach(_) => {
                self.undo_any(id, &scopes, memory)
            }
            Kind::Flow(_)
                if process
                    .within(id)
                    .any(|it| !process.activities[it].sources.is_empty()) =>
            {
                self.undo_linked(id, &scopes, memory)
            }
            Kind::Flow(_) | Kind::Scope(_) => {
                let (branches, _) = self.within(Frame::Fork, |this| {
                    parts.iter().map(|&part| undo(this, part)).collect()
                });
                vec![self.parallel(id, branches)]
            }
            _ => parts
                .iter()
                .rev()
                .flat_map(|&part| undo(self, part))
                .collect(),
        }
    }

    fn undo_linked(&mut self, flow: ActivityId, scopes: &[ActivityId], memory: Memory) -> Steps {
        let scopes: Vec<ActivityId> = scopes
            .iter()
            .copied()
            .filter(|&scope| self.is_compensable(scope))
            .collect();
        let before: Vec<_> = scopes
            .iter()
            .map(|&scope| self.order.before(scope))
            .collect();
        let precedes = |a: usize, b: usize| before[b].contains(scopes[a].index());
        let parent = self.parent_scope(flow);
        let undone: Vec<VariableId> = scopes
            .iter()
            .map(|&scope| self.note_on(scope, "undone", parent))
            .collect();
        let branch = |this: &mut Self, own: usize| {
            let later =
                (0..scopes.len()).filter(|&other| precedes(own, other) && !precedes(other, own));
            let wait = |other: usize| {
                let name = format!("{} undone", this.title(scopes[other]));
                Wait {
                    tag: this.rule(scopes[own], &name, &name),
                    test: Predicate::set(undone[other]),
                    link: undone[other],
                }
            };
            let mut steps = vec![Step::Await(later.map(wait).collect())];
            steps.extend(this.undo_any(flow, &[scopes[own]], memory));
            steps.extend([
                Step::Set(vec![Update::set(undone[own], 1)]),
                Step::Release(vec![undone[own]]),
            ]);
            steps
        };
        let (branches, _) = self.within(Frame::Fork, |this| {
            (0..scopes.len()).map(|own| branch(this, own)).collect()
        });
        let reset = Step::Set(undone.iter().map(|&note| Update::set(note, 0)).collect());
        vec![
            reset,
            Step::Parallel(Parallel {
                tag: self.rule(flow, "all", ""),
                branches,
                links: undone,
                has_cycle: false,
            }),
        ]
    }

    /// Compensates every completed run of these scopes, in any order.
    fn undo_any(&mut self, at: ActivityId, scopes: &[ActivityId], memory: Memory) -> Steps {
        let scopes: Vec<ActivityId> = scopes
            .iter()
            .copied()
            .filter(|&scope| self.is_compensable(scope))
            .collect();
        let (mut arms, mut none_left) = (Vec::new(), Vec::new());
        for &scope in &scopes {
            let (count, is_repeated) = (self.installed(scope), self.is_repeated(scope));
            let (mut steps, mut test) = (Vec::new(), Predicate::TRUE);
            if memory == Memory::Exact {
                test = Predicate::set(count);
                none_left.push(Predicate::is(count, 0));
                let last = self.arm(
                    scope,
                    "",
                    Predicate::TRUE,
                    vec![Step::Set(vec![Update::drop(count)])],
                );
                let more = is_repeated.then(|| {
                    self.arm(
                        scope,
                        "more to come",
                        Predicate::is(count, MANY),
                        Vec::new(),
                    )
                });
                steps.push(self.choice(scope, more.into_iter().chain([last]).collect()));
            } else if memory == Memory::Completed && self.always_completes(scope) {
                none_left.push(Predicate::FALSE);
            }
            if is_repeated {
                self.assumptions
                    .insert("Scopes that ran in a loop are compensated once, or two or more times, in any order.");
            }
            steps.push(self.run_compensation(scope, memory == Memory::Exact && !is_repeated));
            let again = is_repeated || memory == Memory::Exact && scopes.len() > 1;
            arms.push(Arm {
                again,
                ..self.arm(scope, "completed", test, steps)
            });
        }
        arms.push(self.arm(at, "", Predicate::All(none_left), Vec::new()));
        vec![self.choice(at, arms)]
    }

    fn run_compensation(&mut self, scope: ActivityId, is_exact: bool) -> Step {
        let process = self.process;
        let handler = process.scope(scope).and_then(|scope| scope.compensation);
        let inside = || {
            handler
                .into_iter()
                .flat_map(|handler| process.within(handler))
        };
        let calls = inside()
            .filter(|&it| matches!(process.activities[it].kind, Kind::Compensate { .. }))
            .count();
        let is_once = calls < 2 && !inside().any(|it| process.repeats(it));
        let memory = if is_exact {
            Memory::Exact
        } else if is_once {
            Memory::Completed
        } else {
            Memory::Lost
        };
        let tag = self.handler_tag(scope, handler, "compensate");
        Step::Block(Block::new(tag, self.run_handler(scope, handler, memory)))
    }

    /// Whether the scope has completed exactly once whenever the scope around it has.
    fn always_completes(&self, id: ActivityId) -> bool {
        let is_sure = |it: ActivityId| {
            let activity = &self.process.activities[it];
            let is_plain = match &activity.kind {
                Kind::Scope(scope) => scope.catches.is_empty() && scope.trigger.is_none(),
                kind => matches!(kind, Kind::Sequence(_) | Kind::Flow(_)),
            };
            is_plain && activity.targets.is_empty()
        };
        self.process.up_to(id, self.parent_scope(id)).all(is_sure)
    }
}
