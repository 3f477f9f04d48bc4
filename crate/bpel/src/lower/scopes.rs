//! Scopes. A *scope* is a primary activity with the handlers that belong to it, and the process is
//! the outermost one. It *completes successfully* if no fault gets to it; only then can it be
//! compensated. An *isolated* scope has its data to itself while it runs.

use super::Lowering;
use super::frames::{Catching, CatchingRole, Frame};
use super::handlers::HandlerKind;
use crate::plan::{Block, Step, Steps, Tag, visit_steps_mut};
use crate::tree::{ActivityId, ROOT, Scope};
use faultline_bpmn::{Update, VariableId};

/// What a `forEach` counts when its scope completes.
#[derive(Default)]
pub(super) struct OnCompletion {
    pub successful: Vec<Update>,
    /// After the scope has handled a fault.
    pub unsuccessful: Vec<Update>,
}

impl Lowering<'_> {
    pub(super) fn scope(&mut self, id: ActivityId, on_completion: &OnCompletion) -> Steps {
        let process = self.process;
        let Some(scope) = process.scope(id) else {
            return Vec::new();
        };
        let running = self.running_count(id);
        let isolating = scope.is_isolated.then(|| self.isolate(id));
        let tag = self.scope_tag(id);
        let mut steps = vec![self.clear_earlier_run(id, scope)];

        let (mut body, frame) = self.in_catching_frame(id, CatchingRole::Scope, |this| {
            let mut entry = Vec::from_iter(running.map(Update::add));
            entry.extend(isolating.map(|flag| Update::set(flag, 1)));
            let mut body = vec![Step::Set(entry)];
            if let Some(trigger) = scope.trigger {
                body.extend(this.after_receiving(trigger));
            }
            body.extend(this.primary_activity(id, scope));
            body.push(this.check_all_replied(id));
            let mut exit = Vec::from_iter(running.map(Update::drop));
            exit.extend(this.install_compensation_handler(id));
            exit.extend(&on_completion.successful);
            body.push(Step::Set(exit));
            body
        });
        if let Some(running) = running {
            self.register_terminable(id, running, &frame.terminable);
            stop_running_on_fault(&mut body, &frame, running);
        }
        let catchers = self.fault_handlers(&frame, &on_completion.unsuccessful);
        steps.push(Step::Block(Block {
            catchers,
            ..Block::new(tag, body)
        }));

        steps.push(self.eliminate_dead_paths(process.subtree(id).skip(1), id));
        steps.push(Step::reset(isolating));
        for kind in [HandlerKind::Compensation, HandlerKind::Termination] {
            steps.extend(self.unused_handler(id, kind));
        }
        steps
    }

    fn scope_tag(&mut self, id: ActivityId) -> Tag {
        // The process, an event handler and a parallel forEach have a box in the drawing already.
        let is_instance = matches!(self.frames.last(), Some(Frame::Instances { .. }));
        if id == ROOT || (is_instance && self.process.activities[id].name.is_empty()) {
            self.helper_tag(id, "scope", "")
        } else {
            self.activity_tag(id, "")
        }
    }

    /// Set while the isolated scope runs.
    pub(super) fn isolating(&mut self, scope: ActivityId) -> VariableId {
        self.variable_of(scope, "isolating", scope)
    }

    fn isolate(&mut self, scope: ActivityId) -> VariableId {
        let isolating = self.isolating(scope);
        self.reset_on_jump(isolating);
        self.assumptions
            .insert("Isolation protects data, so isolated scopes may interleave like others.");
        isolating
    }

    fn clear_earlier_run(&mut self, id: ActivityId, scope: &Scope) -> Step {
        if !self.process.may_rerun(id) {
            return Step::NOTHING;
        }
        let mut variables = vec![self.event_handler_state(id)];
        variables.extend(self.correlation_variables(id));
        for &handler in &scope.events {
            variables.push(self.alarm_fired(handler, id));
        }
        for child in self.process.child_scopes(id) {
            variables.push(self.installed_count(child));
        }
        Step::reset(variables)
    }
}

/// A scope that has begun to handle a fault can no longer be terminated.
fn stop_running_on_fault(body: &mut Steps, frame: &Catching, running: VariableId) {
    visit_steps_mut(body, &mut |step| {
        if let Step::Jump(jump) = step
            && frame
                .exits
                .iter()
                .any(|exit| Some(exit.catcher) == jump.catcher)
        {
            jump.updates.push(Update::drop(running));
        }
    });
}
