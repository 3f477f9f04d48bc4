//! Scopes, with their fault handlers and event handlers.

use super::faults::Role;
use super::messages::creates;
use super::*;
use crate::tree::Scope;

/// The note of a scope with event handlers is 0, and then these.
const LISTENING: u32 = 1;
const OVER: u32 = 2;

impl Lowering<'_> {
    /// The changes happen when it completes: without a fault, or after it has handled one.
    pub(super) fn scope(
        &mut self,
        id: ActivityId,
        on_success: Vec<Update>,
        on_failure: Vec<Update>,
    ) -> Steps {
        let process = self.process;
        let Some(scope) = process.scope(id) else {
            return Vec::new();
        };
        let active = self.active(id);
        let isolating = scope.is_isolated.then(|| self.isolating(id));
        if let Some(isolating) = isolating {
            self.reset_on_leap(isolating);
            self.assumptions
                .insert("Isolation protects data, so isolated scopes may interleave like others.");
        }
        // The process, an event handler and a parallel forEach are frames already.
        let is_framed = id == ROOT
            || matches!(self.frames.last(), Some(Frame::Instances(..)))
                && process.activities[id].name.is_empty();
        let tag = if is_framed {
            self.rule(id, "scope", "")
        } else {
            self.own(id, "")
        };
        let mut steps = vec![self.forget(id, scope)];
        let (body, frame) = self.enclose(id, Role::Scope, |this| {
            let entered = active
                .map(Update::add)
                .into_iter()
                .chain(isolating.map(|note| Update::set(note, 1)));
            let mut body = vec![Step::Set(entered.collect())];
            body.extend(
                scope
                    .trigger
                    .into_iter()
                    .flat_map(|trigger| this.received(trigger)),
            );
            body.extend(this.watched(id, scope));
            body.push(this.all_replied(id));
            body.push(Step::Set(
                active
                    .map(Update::drop)
                    .into_iter()
                    .chain(this.install(id))
                    .chain(on_success)
                    .collect(),
            ));
            body
        });
        self.register(id, active, &frame.running);
        let mut block = Block::new(tag, body);
        block.catchers = self.catchers(&frame, &mut |this, exit, faults| {
            this.handle(id, exit, faults, &on_failure)
        });
        // A scope that has begun to handle a fault can no longer be terminated.
        each_mut(&mut block.body, &mut |step| match step {
            Step::Jump(leap) if frame.exits.iter().any(|exit| Some(exit.0) == leap.catcher) => {
                leap.changes.extend(active.map(Update::drop))
            }
            _ => {}
        });
        steps.push(Step::Block(block));
        steps.push(self.eliminate(process.within(id).skip(1), id));
        steps.push(Step::Set(Vec::from_iter(
            isolating.map(|note| Update::set(note, 0)),
        )));
        steps.extend(
            [
                (scope.compensation, "compensate"),
                (scope.termination, "terminate"),
            ]
            .into_iter()
            .filter_map(|(handler, verb)| Some(self.spare(id, handler?, verb))),
        );
        steps
    }

    pub(super) fn isolating(&mut self, scope: ActivityId) -> VariableId {
        self.note_on(scope, "isolating", scope)
    }

    /// Clears what an earlier run of the scope has left.
    fn forget(&mut self, id: ActivityId, scope: &Scope) -> Step {
        if !self.may_rerun(id) {
            return Step::Set(Vec::new());
        }
        let mut notes = vec![self.note_on(id, "listening", id)];
        notes.extend(self.correlation_notes(id));
        notes.extend(
            scope
                .events
                .iter()
                .map(|&event| self.note_on(event, "fired", id)),
        );
        notes.extend(
            self.process
                .inner_scopes(id)
                .into_iter()
                .map(|inner| self.installed(inner)),
        );
        Step::Set(notes.into_iter().map(|note| Update::set(note, 0)).collect())
    }

    /// Lowers the inside of a block, and tells what leaves it.
    fn enclose(
        &mut self,
        at: ActivityId,
        role: Role,
        inside: impl FnOnce(&mut Self) -> Steps,
    ) -> (Steps, Catching) {
        let exits = (0..=self.catches(at, role).len())
            .map(|_| (self.rule(at, "", "").mark, Vec::new()))
            .collect();
        let recovering = self.note_on(
            at,
            if role == Role::Shield {
                "shielding"
            } else {
                "recovering"
            },
            at,
        );
        let frame = Catching {
            at,
            role,
            exits,
            recovering,
            running: Vec::new(),
            stale: Vec::new(),
        };
        match self.within(Frame::Catching(frame), inside) {
            (steps, Some(Frame::Catching(frame))) => (steps, frame),
            _ => unreachable!("frames are popped in the order of pushing"),
        }
    }

    /// A block whose one catcher only terminates what runs inside.
    pub(super) fn catching(
        &mut self,
        at: ActivityId,
        role: Role,
        tag: Tag,
        inside: impl FnOnce(&mut Self) -> Steps,
    ) -> Block {
        let (body, frame) = self.enclose(at, role, inside);
        Block {
            catchers: self.catchers(&frame, &mut |_, _, _| Vec::new()),
            ..Block::new(tag, body)
        }
    }

    fn catchers(
        &mut self,
        frame: &Catching,
        handle: &mut dyn FnMut(&mut Self, usize, &[Thrown]) -> Steps,
    ) -> Vec<Catcher> {
        let (counters, mut catchers) = (self.counters_around(self.frames.len()), Vec::new());
        for (exit, (mark, faults)) in frame.exits.iter().enumerate() {
            let catch = self.catches(frame.at, frame.role).get(exit);
            if catch.is_none() && faults.is_empty() {
                continue;
            }
            let (mut steps, _) = self.within(Frame::Recovering(counters.clone()), |this| {
                let mut steps = vec![Step::Set(
                    frame
                        .stale
                        .iter()
                        .map(|&note| Update::set(note, 0))
                        .collect(),
                )];
                steps.push(this.terminate(frame.at, &frame.running, false));
                steps.extend(handle(this, exit, faults));
                steps
            });
            steps.push(Step::Set(
                counters.iter().copied().map(Update::drop).collect(),
            ));
            let name = catch
                .filter(|it| it.pattern != Fault::default())
                .map(|it| it.pattern.label().to_owned());
            let label = catch
                .map(|_| {
                    name.as_ref()
                        .map_or("catchAll".to_owned(), |name| format!("catch {name}"))
                })
                .unwrap_or_default();
            let span = catch.map_or(self.process.activities[frame.at].span, |catch| catch.span);
            let subject = match (catch, &name) {
                (Some(_), Some(name)) => format!("the <catch> of {name}"),
                (Some(_), None) => "the <catchAll>".to_owned(),
                (None, _) => self.subject(frame.at),
            };
            let id = if label.is_empty() { "default" } else { &label };
            let tag = Tag {
                mark: *mark,
                ..self.tag_at(span, id, &label, subject)
            };
            let cause = if frame.role == Role::Completion {
                Cause::Enough
            } else {
                Cause::Fault(name)
            };
            catchers.push(Catcher {
                tag,
                cause,
                steps,
                is_written: catch.is_some(),
            });
        }
        catchers
    }

    /// One of the scope's fault handlers. The default one compensates, and throws the fault again.
    fn handle(
        &mut self,
        id: ActivityId,
        exit: usize,
        faults: &[Thrown],
        on_failure: &[Update],
    ) -> Steps {
        let catch = self.catches(id, Role::Scope).get(exit);
        let faults = if faults.is_empty() {
            Vec::from_iter(catch.map(|it| (it.pattern.clone(), it.span)))
        } else {
            faults.to_vec()
        };
        let handler = Frame::Handler(Handler {
            scope: id,
            memory: Memory::Exact,
            faults: faults.clone(),
        });
        let (mut steps, _) = self.within(handler, |this| match catch {
            Some(catch) => this.activity(catch.body),
            None => [
                this.undo_inside(id, Memory::Exact),
                this.throw_again(id, id, &faults),
            ]
            .concat(),
        });
        if returns(&steps) {
            steps.extend([self.all_replied(id), Step::Set(on_failure.to_vec())]);
        }
        steps
    }

    /// The scope's activity beside its event handlers. Those that have started run to their end.
    fn watched(&mut self, id: ActivityId, scope: &Scope) -> Steps {
        let process = self.process;
        if scope.events.is_empty() {
            return self.activity(scope.body);
        }
        let triggers: Vec<ActivityId> = scope
            .events
            .iter()
            .filter_map(|&it| process.scope(it)?.trigger)
            .collect();
        let (state, tag) = (
            self.note_on(id, "listening", id),
            self.rule(id, "scope", ""),
        );
        let holds_start = process
            .within(scope.body)
            .any(|it| creates(&process.activities[it]));
        let created = if holds_start {
            Predicate::set(self.created())
        } else {
            Predicate::TRUE
        };
        let (mut body, stop) = self.listen(&triggers);
        body.push(Step::Set(vec![Update::set(state, LISTENING)]));
        let (block, _) = self.within(Frame::Fork, |this| {
            body.extend(this.activity(scope.body));
            body.extend([stop, Step::Set(vec![Update::set(state, OVER)])]);
            let watchers = scope
                .events
                .iter()
                .zip(triggers)
                .map(|(&handler, trigger)| {
                    let (tag, fired) = (
                        this.rule(trigger, "handler", ""),
                        this.note_on(handler, "fired", id),
                    );
                    let is_single = matches!(
                        process.activities[trigger].kind,
                        Kind::Wait { repeats: false }
                    );
                    let mut body = vec![Step::Set(Vec::from_iter(
                        is_single.then(|| Update::set(fired, 1)),
                    ))];
                    body.extend(
                        this.within(Frame::Instances(handler, tag.mark), |this| {
                            this.activity(handler)
                        })
                        .0,
                    );
                    let needs = Predicate::All(vec![
                        Predicate::is(state, LISTENING),
                        created.clone(),
                        Predicate::is(fired, 0),
                    ]);
                    Watcher {
                        event: this.event(trigger),
                        needs,
                        until: Predicate::is(state, OVER),
                        block: Block::new(tag, body),
                    }
                });
            Block {
                watchers: watchers.collect(),
                ..Block::new(tag, body)
            }
        });
        vec![Step::Block(block)]
    }
}
