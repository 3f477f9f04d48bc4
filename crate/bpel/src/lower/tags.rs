//! What the parts of a plan are called, in the drawing and in findings.

use super::Lowering;
use crate::plan::{Tag, TagId};
use crate::tree::{ActivityId, Fault};
use faultline_bpmn::Span;

impl Lowering<'_> {
    pub(super) fn new_tag_id(&mut self) -> TagId {
        self.tag_count += 1;
        TagId::new(self.tag_count)
    }

    pub(super) fn tag_at(
        &mut self,
        span: Span,
        element_id: &str,
        name: &str,
        subject: String,
    ) -> Tag {
        Tag {
            id: self.new_tag_id(),
            element_id: element_id.to_owned(),
            name: name.to_owned(),
            subject: subject.into(),
            span,
            source: None,
        }
    }

    /// For the activity itself. `fallback` names it if the source does not.
    pub(super) fn activity_tag(&mut self, id: ActivityId, fallback: &str) -> Tag {
        let activity = &self.process.activities[id];
        let name = if activity.name.is_empty() {
            fallback
        } else {
            &activity.name
        };
        let element_id = if name.is_empty() { &activity.tag } else { name };
        Tag {
            source: Some(id),
            ..self.helper_tag(id, element_id, name)
        }
    }

    /// For a part that the source does not have, and that carries out a rule at this activity.
    pub(super) fn helper_tag(&mut self, at: ActivityId, element_id: &str, name: &str) -> Tag {
        let span = self.process.activities[at].span;
        self.tag_at(span, element_id, name, self.subject(at))
    }

    pub(super) fn fault_tag(&mut self, span: Span, fault: &Fault) -> Tag {
        let name = fault.label();
        self.tag_at(span, name, name, format!("the fault {name}"))
    }

    /// How a finding refers to the activity: by its name, or else by its XML element.
    pub(super) fn subject(&self, id: ActivityId) -> String {
        let activity = &self.process.activities[id];
        if !activity.name.is_empty() {
            return format!("\"{}\"", activity.name);
        }
        match activity.call() {
            Some(call) if !call.is_opaque => {
                format!("the <{}> of \"{}\"", activity.tag, call.port.operation)
            }
            _ => format!("the <{}>", activity.tag),
        }
    }

    /// What stands for the activity in the name of a variable or handler.
    pub(super) fn title(&self, id: ActivityId) -> String {
        let activity = &self.process.activities[id];
        if !activity.name.is_empty() {
            return activity.name.clone();
        }
        if let Some(scope) = self.process.scope(id)
            && let Some(call) = self.process.activities[scope.body].call()
        {
            return call.port.operation.clone();
        }
        activity.tag.clone()
    }
}
