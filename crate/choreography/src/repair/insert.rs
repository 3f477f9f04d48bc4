//! Puts a one-way task on a sequence flow of a user's file, and leaves the rest as it is.

use super::AddedMessage;
use super::room::{NewTask, make_room};
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Ids};
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::file::{
    Xml, children, children_named, content, id, name, reference, spellings, tag,
};
use faultline_bpmn::namespace::MODEL;
use faultline_bpmn::write::{ElementIndex, pen_inside};

/// The elements of the file that an addition touches.
struct Anchors<'a> {
    choreography: Xml<'a>,
    /// The parent of the flow.
    scope: Xml<'a>,
    flow: Xml<'a>,
    target: Xml<'a>,
    target_id: &'a str,
    /// The ids of the participants.
    sender: &'a str,
    receiver: &'a str,
}

/// The ids of the new elements.
struct NewIds {
    task: String,
    /// The sequence flow that leaves the task.
    onward: String,
    message: String,
    message_flow: String,
}

/// The flow keeps its id and condition, and now ends at the new task, whose id is stored in
/// `addition`.
pub(super) fn insert(text: &str, addition: &mut AddedMessage) -> Result<String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let Some(anchors) = Anchors::find(root, addition) else {
        let flow = &addition.flow;
        return Err(Error::new(format!(
            "No task can be put on the flow {flow}."
        )));
    };
    let mut ids = Ids::beside(root.descendants().filter_map(id));
    let mut fresh = |kind: &str| ids.fresh(&format!("{kind}_{}", addition.message));
    let new = NewIds {
        task: fresh("Task"),
        onward: fresh("Flow"),
        message: fresh("Message"),
        message_flow: fresh("MessageFlow"),
    };
    let mut edits = Edits::new(root);
    anchors.redirect_flow(&mut edits, &new, &addition.flow);
    anchors.add_message(&mut edits, &new, root, &addition.message);
    anchors.add_task(&mut edits, &new, &addition.message);

    let task = NewTask {
        flow: &addition.flow,
        id: &new.task,
        onward: &new.onward,
        participants: [anchors.sender, anchors.receiver],
    };
    if make_room(root, &bpmn::read(&[text])?, &mut edits, &mut ids, &task).is_none() {
        // Without its diagrams, the file is laid out anew.
        for diagram in root.children().filter(|&xml| tag(xml) == "BPMNDiagram") {
            edits.remove(diagram);
        }
    }
    let text = edits.finish();
    addition.task = new.task;
    Ok(text)
}

impl<'a> Anchors<'a> {
    fn find(root: Xml<'a>, addition: &AddedMessage) -> Option<Self> {
        let index = ElementIndex::new(root);
        let flow = index.find(&addition.flow)?;
        let choreography = flow.ancestors().find(|&xml| tag(xml) == "choreography")?;
        let participant = |peer: &str| {
            let is_peer = |&xml: &Xml<'a>| {
                tag(xml) == "participant" && (name(xml) == peer || id(xml) == Some(peer))
            };
            let mut nearest_first = children(choreography).chain(root.descendants());
            id(nearest_first.find(is_peer)?)
        };
        let target = spellings(reference(flow, "targetRef")?).find_map(|id| index.find(id))?;
        Some(Self {
            choreography,
            scope: flow.parent()?,
            flow,
            target,
            target_id: id(target)?,
            sender: participant(&addition.sender)?,
            receiver: participant(&addition.receiver)?,
        })
    }

    fn redirect_flow(&self, edits: &mut Edits<'a>, new: &NewIds, flow_id: &str) {
        for child in children_named(self.flow, "targetRef") {
            edits.remove(child);
        }
        edits.set(self.flow, "targetRef", &new.task);
        for incoming in children_named(self.target, "incoming") {
            if spellings(&content(incoming)).any(|id| id == flow_id) {
                edits.set_text(incoming, &new.onward);
            }
        }
    }

    fn add_message(&self, edits: &mut Edits<'a>, new: &NewIds, root: Xml<'a>, name: &str) {
        let attributes = [("id", new.message.as_str()), ("name", name)];
        let message = pen_inside(root).open(MODEL, "message", &attributes);
        edits.insert(
            root,
            self.choreography.prev_sibling_element(),
            &message.empty(),
        );

        let attributes = [
            ("id", new.message_flow.as_str()),
            ("sourceRef", self.sender),
            ("targetRef", self.receiver),
            ("messageRef", &new.message),
        ];
        let flow = pen_inside(self.choreography).open(MODEL, "messageFlow", &attributes);
        let comes_first = |&xml: &Xml| {
            matches!(
                tag(xml),
                "participant" | "messageFlow" | "documentation" | "extensionElements"
            )
        };
        let after = children(self.choreography).take_while(comes_first).last();
        edits.insert(self.choreography, after, &flow.empty());
    }

    fn add_task(&self, edits: &mut Edits<'a>, new: &NewIds, name: &str) {
        let pen = pen_inside(self.scope);
        let mut references = Vec::from_iter(id(self.flow).map(|id| ("incoming", id)));
        references.extend([
            ("outgoing", new.onward.as_str()),
            ("participantRef", self.sender),
            ("participantRef", self.receiver),
            ("messageFlowRef", &new.message_flow),
        ]);
        let attributes = [
            ("id", new.task.as_str()),
            ("name", name),
            ("initiatingParticipantRef", self.sender),
        ];
        let task = pen
            .open(MODEL, "choreographyTask", &attributes)
            .with_children(|pen| {
                let write = |(tag, id)| pen.open(MODEL, tag, &[]).with_text(id);
                references.into_iter().map(write).collect()
            });
        edits.insert(self.scope, Some(self.flow), &task);

        let attributes = [
            ("id", new.onward.as_str()),
            ("sourceRef", &new.task),
            ("targetRef", self.target_id),
        ];
        let onward = pen.open(MODEL, "sequenceFlow", &attributes);
        edits.insert(self.scope, Some(self.flow), &onward.empty());
    }
}
