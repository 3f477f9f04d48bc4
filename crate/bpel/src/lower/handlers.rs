//! What compensation and termination handlers share. A scope that states none has the *default*
//! one, which compensates the scopes inside. A handler is written out at each place that runs it,
//! so that its faults go where the standard sends them.

use super::Lowering;
use super::frames::{Frame, Handler, Memory};
use crate::plan::{Block, Step, Steps, Tag};
use crate::tree::ActivityId;

#[derive(Clone, Copy)]
pub(super) enum HandlerKind {
    Compensation,
    Termination,
}

impl Lowering<'_> {
    /// The handler that the source states.
    pub(super) fn stated_handler(
        &self,
        scope: ActivityId,
        kind: HandlerKind,
    ) -> Option<ActivityId> {
        let scope = self.process.scope(scope)?;
        match kind {
            HandlerKind::Compensation => scope.compensation,
            HandlerKind::Termination => scope.termination,
        }
    }

    /// Whether a scope inside this one states a compensation or termination handler.
    pub(super) fn has_inner_handlers(&self, id: ActivityId) -> bool {
        let inside = self.process.subtree(id).skip(1);
        inside
            .filter_map(|inner| self.process.scope(inner))
            .any(|scope| scope.compensation.or(scope.termination).is_some())
    }

    pub(super) fn handler_tag(&mut self, scope: ActivityId, kind: HandlerKind) -> Tag {
        let handler = self.stated_handler(scope, kind);
        let (verb, noun) = match kind {
            HandlerKind::Compensation => ("compensate", "compensation"),
            HandlerKind::Termination => ("terminate", "termination"),
        };
        let name = format!("{verb} {}", self.title(scope));
        Tag {
            source: handler,
            subject: format!("the {noun} handler of {}", self.subject(scope)).into(),
            ..self.helper_tag(handler.unwrap_or(scope), &name, &name)
        }
    }

    pub(super) fn handler_body(
        &mut self,
        scope: ActivityId,
        kind: HandlerKind,
        memory: Memory,
    ) -> Steps {
        if memory != Memory::Exact && self.has_inner_handlers(scope) {
            self.assumptions.insert(
                "Where a scope has run several times, it is left open which scopes inside it had \
                 completed.",
            );
        }
        let frame = Frame::Handler(Handler {
            scope,
            memory,
            faults: Vec::new(),
        });
        self.in_frame(frame, |this| match this.stated_handler(scope, kind) {
            Some(handler) => this.activity(handler),
            None => this.compensate_in_default_order(scope, memory),
        })
    }

    /// A copy of a stated handler, to be drawn if nothing runs that.
    pub(super) fn unused_handler(&mut self, scope: ActivityId, kind: HandlerKind) -> Option<Step> {
        let handler = self.stated_handler(scope, kind)?;
        // It never runs, so its faults must get nowhere.
        let frames = std::mem::take(&mut self.frames);
        let tag = self.handler_tag(scope, kind);
        let body = self.handler_body(scope, kind, Memory::Exact);
        self.frames = frames;
        let activities = handler.index()..self.process.activities[handler].end;
        Some(Step::UnusedHandler(activities, Block::new(tag, body)))
    }
}
