//! What the reader assumes where a choreography leaves something open.

use super::Interactions;
use faultline_base::text::listed;
use faultline_bpmn::file::{Xml, attribute, children_named, name};
use faultline_bpmn::{ActivityKind, Model, Node, Repeat, Sourced};
use std::collections::BTreeSet;

/// Says nothing if the assumption is about nothing.
pub(super) fn assume(model: &mut Model, sentence: &str, about: Vec<String>) {
    if !about.is_empty() {
        let about = listed(about, "and");
        model.assumptions.push(format!("{sentence}: {about}."));
    }
}

/// `parts` includes the participants of all files.
pub(super) fn state_assumptions<'a>(
    source: &mut Sourced<'a>,
    interactions: &Interactions,
    parts: impl Iterator<Item = Xml<'a>>,
) {
    let model = &mut source.model;
    let mut loops = Vec::new();
    let mut empty = Vec::new();
    let mut to_self = Vec::new();
    for (id, node) in model.nodes.iter_enumerated() {
        let has_loop_type = attribute(source.sources[id], "loopType").is_some();
        if has_loop_type && matches!(node.repeat(), Repeat::Loop { .. }) {
            loops.push(model.phrase(id));
        }
        if has_unknown_content(node) {
            empty.push(model.phrase(id));
        }
        let mut messages = interactions.messages.get(&id).into_iter().flatten();
        if messages.any(|message| message.sender == message.receiver) {
            to_self.push(model.phrase(id));
        }
    }
    let multiple: BTreeSet<String> = parts
        .filter(|&part| has_several_instances(part))
        .map(name)
        .filter(|name| interactions.peers.contains_key(name))
        .collect();
    let multiple = multiple.iter().map(|name| format!("\"{name}\"")).collect();

    assume(model, "A standard loop runs once or more", loops);
    assume(
        model,
        "No messages are known inside these, so they send none",
        empty,
    );
    assume(
        model,
        "A message between participants of the same name is that peer's own step",
        to_self,
    );
    assume(
        model,
        "A participant with several instances is one peer",
        multiple,
    );
}

fn has_unknown_content(node: &Node) -> bool {
    let has_no_callee = matches!(
        node.activity_kind(),
        Some(ActivityKind::Subprocess | ActivityKind::Call(None))
    );
    node.tag.ends_with("Choreography") && has_no_callee && node.children.is_empty()
}

fn has_several_instances(participant: Xml) -> bool {
    children_named(participant, "participantMultiplicity")
        .filter_map(|multiplicity| attribute(multiplicity, "maximum"))
        .any(|maximum| !matches!(maximum, "0" | "1"))
}
