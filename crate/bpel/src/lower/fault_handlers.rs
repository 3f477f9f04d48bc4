//! Fault handlers. A fault that gets to a scope first terminates what still runs there. Then the
//! `catch` or `catchAll` that fits it runs, or else the *default fault handler*, which compensates
//! the scopes inside and throws the fault again.

use super::Lowering;
use super::frames::{Catching, CatchingRole, Frame, Handler, Memory, Thrown};
use crate::plan::{Block, Catcher, Cause, Step, Steps, Tag, can_complete};
use crate::tree::{ActivityId, Catch};
use faultline_bpmn::Update;

impl<'a> Lowering<'a> {
    pub(super) fn catches(&self, id: ActivityId, role: CatchingRole) -> &'a [Catch] {
        match self.process.scope(id) {
            Some(scope) if role == CatchingRole::Scope => &scope.catches,
            _ => &[],
        }
    }

    /// The fault handlers of a scope. `on_handled` happens when one of them completes.
    pub(super) fn fault_handlers(
        &mut self,
        frame: &Catching,
        on_handled: &[Update],
    ) -> Vec<Catcher> {
        self.catchers(frame, &mut |this, catch, faults| {
            let mut steps = this.fault_handler(frame.at, catch, faults);
            if can_complete(&steps) {
                steps.push(this.check_all_replied(frame.at));
                steps.push(Step::Set(on_handled.to_vec()));
            }
            steps
        })
    }

    fn fault_handler(
        &mut self,
        scope: ActivityId,
        catch: Option<&Catch>,
        faults: &[Thrown],
    ) -> Steps {
        let faults = match catch {
            // A handler that no fault gets to is drawn all the same, with its `rethrow`.
            Some(catch) if faults.is_empty() => vec![Thrown {
                fault: catch.pattern.clone(),
                span: catch.span,
            }],
            _ => faults.to_vec(),
        };
        let handler = Handler {
            scope,
            memory: Memory::Exact,
            faults: faults.clone(),
        };
        self.in_frame(Frame::Handler(handler), |this| {
            if let Some(catch) = catch {
                return this.activity(catch.body);
            }
            let mut steps = this.compensate_in_default_order(scope, Memory::Exact);
            steps.extend(this.throw_again(scope, scope, &faults));
            steps
        })
    }

    /// A block whose one catcher only terminates what runs inside.
    pub(super) fn terminating_block(
        &mut self,
        at: ActivityId,
        role: CatchingRole,
        tag: Tag,
        inside: impl FnOnce(&mut Self) -> Steps,
    ) -> Step {
        let (body, frame) = self.in_catching_frame(at, role, inside);
        let catchers = self.catchers(&frame, &mut |_, _, _| Vec::new());
        Step::Block(Block {
            catchers,
            ..Block::new(tag, body)
        })
    }

    /// A catcher for each exit that the source has or a jump takes. `handle` lowers what follows
    /// the termination.
    fn catchers(&mut self, frame: &Catching, handle: &mut LowerHandler<'_, Self>) -> Vec<Catcher> {
        let counters = self.recovery_counters(self.frames.len());
        let mut catchers = Vec::new();
        for (index, exit) in frame.exits.iter().enumerate() {
            let catch = self.catches(frame.at, frame.role).get(index);
            if catch.is_none() && exit.faults.is_empty() {
                continue;
            }
            let mut steps = vec![Step::reset(frame.stale.iter().copied())];
            self.in_frame(Frame::Recovering(counters.clone()), |this| {
                steps.push(this.terminate(frame.at, &frame.terminable, Memory::Exact));
                steps.extend(handle(this, catch, &exit.faults));
            });
            steps.push(Step::set(counters.iter().copied().map(Update::drop)));
            let cause = match frame.role {
                CatchingRole::ParallelForEach => Cause::CompletionCondition,
                _ => Cause::Fault(catch.and_then(Catch::fault_name).map(str::to_owned)),
            };
            catchers.push(Catcher {
                tag: Tag {
                    id: exit.catcher,
                    ..self.catcher_tag(frame.at, catch)
                },
                cause,
                steps,
                is_in_source: catch.is_some(),
            });
        }
        catchers
    }

    fn catcher_tag(&mut self, scope: ActivityId, catch: Option<&Catch>) -> Tag {
        let Some(catch) = catch else {
            return self.helper_tag(scope, "default", "");
        };
        let (name, subject) = match catch.fault_name() {
            Some(fault) => (format!("catch {fault}"), format!("the <catch> of {fault}")),
            None => ("catchAll".to_owned(), "the <catchAll>".to_owned()),
        };
        self.tag_at(catch.span, &name, &name, subject)
    }
}

/// Lowers a handler, given its `catch` if it has one, and the faults that get to it.
type LowerHandler<'f, L> = dyn FnMut(&mut L, Option<&Catch>, &[Thrown]) -> Steps + 'f;
