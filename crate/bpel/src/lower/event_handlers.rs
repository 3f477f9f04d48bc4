//! Event handlers. While the primary activity of a scope runs, each `onEvent` message and each
//! `onAlarm` starts an instance of its handler beside it. When the primary activity ends, the
//! handlers are *disabled*, and the scope waits for the instances that have started.

use super::Lowering;
use super::frames::Frame;
use crate::plan::{Block, EventHandler, Step, Steps};
use crate::tree::{ActivityId, Kind, Scope};
use faultline_bpmn::{Predicate, Update, VariableId};

/// The state of a scope's event handlers is 0, and then these.
const ENABLED: u32 = 1;
const DISABLED: u32 = 2;

impl Lowering<'_> {
    pub(super) fn event_handler_state(&mut self, scope: ActivityId) -> VariableId {
        self.variable_of(scope, "listening", scope)
    }

    /// Set once an alarm that does not repeat has gone off.
    pub(super) fn alarm_fired(&mut self, handler: ActivityId, scope: ActivityId) -> VariableId {
        self.variable_of(handler, "fired", scope)
    }

    /// The scope's primary activity, beside its event handlers.
    pub(super) fn primary_activity(&mut self, id: ActivityId, scope: &Scope) -> Steps {
        let process = self.process;
        if scope.events.is_empty() {
            return self.activity(scope.body);
        }
        let trigger = |&handler: &ActivityId| process.scope(handler)?.trigger;
        let triggers = Vec::from_iter(scope.events.iter().filter_map(trigger));
        let state = self.event_handler_state(id);
        let tag = self.helper_tag(id, "scope", "");
        // No event is handled before a start activity has created the instance.
        let is_start = |inner: ActivityId| process.activities[inner].is_start();
        let exists = if process.subtree(scope.body).any(is_start) {
            Predicate::set(self.instance_created())
        } else {
            Predicate::TRUE
        };
        let waiting = self.wait_for(&triggers);
        let mut block = Block::new(tag, waiting.begin);
        self.in_frame(Frame::Fork, |this| {
            block.body.push(Step::set([Update::set(state, ENABLED)]));
            block.body.extend(this.activity(scope.body));
            block.body.push(waiting.end);
            block.body.push(Step::set([Update::set(state, DISABLED)]));
            for (&handler, trigger) in scope.events.iter().zip(triggers) {
                let handler = this.event_handler(id, handler, trigger, &exists);
                block.event_handlers.push(handler);
            }
        });
        vec![Step::Block(block)]
    }

    fn event_handler(
        &mut self,
        scope: ActivityId,
        handler: ActivityId,
        trigger: ActivityId,
        instance_exists: &Predicate,
    ) -> EventHandler {
        let state = self.event_handler_state(scope);
        let tag = self.helper_tag(trigger, "handler", "");
        let fired = self.alarm_fired(handler, scope);
        let mut body = Vec::new();
        if let Kind::Wait { repeats: false } = self.process.activities[trigger].kind {
            body.push(Step::set([Update::set(fired, 1)]));
        }
        let frame = Frame::Instances {
            scope: handler,
            block: tag.id,
        };
        body.extend(self.in_frame(frame, |this| this.activity(handler)));
        EventHandler {
            event: self.event(trigger),
            guard: Predicate::All(vec![
                Predicate::is(state, ENABLED),
                instance_exists.clone(),
                Predicate::is(fired, 0),
            ]),
            until: Predicate::is(state, DISABLED),
            block: Block::new(tag, body),
        }
    }
}
