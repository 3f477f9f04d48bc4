//! Puts a one-way task on a sequence flow of a user's file, and leaves the rest as it is.

use super::repair::AddedMessage;
use super::room::{Newcomer, make_room};
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Ids};
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::file::{
    Xml, children, children_named, content, id, name, reference, spellings, tag,
};
use faultline_bpmn::namespace::MODEL;
use faultline_bpmn::write::{ElementIndex, pen_inside};

/// The flow keeps its id and condition, and now ends at the new task, whose id is stored in
/// `addition`.
pub(super) fn insert(text: &str, addition: &mut AddedMessage) -> Result<String> {
    let document = parse_xml(text)?;
    let (root, index) = (
        document.root_element(),
        ElementIndex::new(document.root_element()),
    );
    let lost = || Error::new(format!("No task can be put on the flow {}.", addition.flow));
    let flow = index.find(&addition.flow).ok_or_else(lost)?;
    let (scope, home) = flow
        .parent()
        .zip(flow.ancestors().find(|&xml| tag(xml) == "choreography"))
        .ok_or_else(lost)?;
    let participant = |peer: &str| {
        let everywhere = children(home)
            .chain(root.descendants())
            .filter(|&xml| tag(xml) == "participant");
        everywhere
            .into_iter()
            .find(|&xml| name(xml) == peer || id(xml) == Some(peer))
            .and_then(id)
            .ok_or_else(lost)
    };
    let (sender, receiver) = (
        participant(&addition.sender)?,
        participant(&addition.receiver)?,
    );
    let target = reference(flow, "targetRef")
        .and_then(|it| spellings(it).find_map(|id| index.find(id)))
        .ok_or_else(lost)?;

    let mut ids = Ids::beside(root.descendants().filter_map(id));
    let [task, onward, message, message_flow] = ["Task", "Flow", "Message", "MessageFlow"]
        .map(|kind| ids.fresh(&format!("{kind}_{}", addition.message)));
    let mut edits = Edits::new(root);
    children_named(flow, "targetRef").for_each(|child| edits.remove(child));
    edits.set(flow, "targetRef", &task);
    let is_entry = |entry: &Xml| spellings(&content(*entry)).any(|it| it == addition.flow);
    children_named(target, "incoming")
        .filter(is_entry)
        .for_each(|entry| edits.set_text(entry, &onward));
    let definition = pen_inside(root).open(
        MODEL,
        "message",
        &[("id", &message), ("name", &addition.message)],
    );
    edits.insert(root, home.prev_sibling_element(), &definition.empty());
    let is_head = |&xml: &Xml| {
        matches!(
            tag(xml),
            "participant" | "messageFlow" | "documentation" | "extensionElements"
        )
    };
    let ends = [
        ("id", &*message_flow),
        ("sourceRef", sender),
        ("targetRef", receiver),
        ("messageRef", &message),
    ];
    edits.insert(
        home,
        children(home).take_while(is_head).last(),
        &pen_inside(home).open(MODEL, "messageFlow", &ends).empty(),
    );

    let (pen, head) = (
        pen_inside(scope),
        [
            ("id", &*task),
            ("name", &addition.message),
            ("initiatingParticipantRef", sender),
        ],
    );
    let written = pen
        .open(MODEL, "choreographyTask", &head)
        .with_children(|pen| {
            let references = [
                ("outgoing", &*onward),
                ("participantRef", sender),
                ("participantRef", receiver),
                ("messageFlowRef", &message_flow),
            ];
            let references = id(flow)
                .map(|id| ("incoming", id))
                .into_iter()
                .chain(references);
            references
                .map(|(tag, id)| pen.open(MODEL, tag, &[]).with_text(id))
                .collect()
        });
    edits.insert(scope, Some(flow), &written);
    let ends = [
        ("id", &*onward),
        ("sourceRef", &task),
        ("targetRef", id(target).ok_or_else(lost)?),
    ];
    edits.insert(
        scope,
        Some(flow),
        &pen.open(MODEL, "sequenceFlow", &ends).empty(),
    );

    let newcomer = Newcomer {
        flow: &addition.flow,
        task: &task,
        onward: &onward,
        participants: [sender, receiver],
    };
    if make_room(root, &bpmn::read(&[text])?, &mut edits, &mut ids, &newcomer).is_none() {
        // Without its diagrams, the file is laid out anew.
        root.children()
            .filter(|&xml| tag(xml) == "BPMNDiagram")
            .for_each(|diagram| edits.remove(diagram));
    }
    let text = edits.finish();
    addition.task = task;
    Ok(text)
}
