//! Forced termination. A fault stops all work in the scope that it gets to. Each scope that was
//! running in there then runs its *termination handler*, inner ones first. A scope is *terminable*
//! if that handler would do anything, and only such scopes keep track of whether they run.

use super::Lowering;
use super::frames::{Catching, CatchingRole, Frame, Memory};
use super::handlers::HandlerKind;
use crate::plan::{Arm, Step};
use crate::tree::{ActivityId, ROOT};
use faultline_bpmn::{Predicate, Update, VariableId};

#[derive(Clone)]
pub(super) struct Terminable {
    scope: ActivityId,
    /// Counts its instances.
    running: VariableId,
    /// Whether there can be several. Their own variables are lost with them.
    has_instances: bool,
    inner: Vec<Terminable>,
}

impl Lowering<'_> {
    pub(super) fn is_terminable(&self, id: ActivityId) -> bool {
        let has_own = self.stated_handler(id, HandlerKind::Termination).is_some();
        id != ROOT && (has_own || self.has_inner_handlers(id))
    }

    /// The depth and activity of the innermost frame that no fault passes without terminating what
    /// runs in it.
    fn terminating_frame(&self) -> Option<(usize, ActivityId)> {
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            if let Frame::Catching(frame) = frame
                && frame.role != CatchingRole::ParallelForEach
            {
                return Some((depth, frame.at));
            }
        }
        None
    }

    /// Counts the running instances of a terminable scope.
    pub(super) fn running_count(&mut self, id: ActivityId) -> Option<VariableId> {
        let (_, owner) = self.terminating_frame()?;
        self.is_terminable(id)
            .then(|| self.variable_of(id, "running", owner))
    }

    /// Tells the frames that may have to terminate the scope of it.
    pub(super) fn register_terminable(
        &mut self,
        scope: ActivityId,
        running: VariableId,
        inner: &[Terminable],
    ) {
        let Some((depth, _)) = self.terminating_frame() else {
            return;
        };
        let mut has_instances = false;
        for frame in self.frames[depth..].iter_mut().rev() {
            match frame {
                Frame::Instances { .. } => has_instances = true,
                Frame::Catching(Catching { terminable, .. })
                    if terminable.iter().all(|known| known.scope != scope) =>
                {
                    terminable.push(Terminable {
                        scope,
                        running,
                        has_instances,
                        inner: inner.to_vec(),
                    });
                }
                _ => {}
            }
        }
    }

    /// Terminates, side by side, those among the scopes that run. Without exact memory any may.
    pub(super) fn terminate(
        &mut self,
        at: ActivityId,
        scopes: &[Terminable],
        memory: Memory,
    ) -> Step {
        let branches = self.branches(scopes, |this, scope| {
            vec![this.terminate_if_running(scope, memory)]
        });
        self.parallel(at, branches, Vec::new())
    }

    fn terminate_if_running(&mut self, terminable: &Terminable, memory: Memory) -> Step {
        let Terminable {
            scope,
            running,
            has_instances,
            ..
        } = *terminable;
        let mut steps = Vec::new();
        let mut runs = Predicate::TRUE;
        let mut is_idle = Predicate::TRUE;
        if memory == Memory::Exact {
            steps.push(Step::set([Update::drop(running)]));
            runs = Predicate::set(running);
            is_idle = Predicate::is(running, 0);
        }
        let memory = if has_instances { Memory::Lost } else { memory };
        steps.push(self.terminate(scope, &terminable.inner, memory));
        let tag = self.handler_tag(scope, HandlerKind::Termination);
        let handler = |this: &mut Self| this.handler_body(scope, HandlerKind::Termination, memory);
        steps.push(self.terminating_block(scope, CatchingRole::TerminationHandler, tag, handler));
        let arms = vec![
            Arm {
                loops_back: has_instances,
                ..self.arm(scope, "running", runs, steps)
            },
            self.arm(scope, "", is_idle, Vec::new()),
        ];
        self.choice(scope, arms)
    }
}
