//! Why an activity never runs, where the reason lies in the text and the drawing would only obscure
//! it.

use faultline_bpmn::{ActivityKind, EventPosition, Gateway, Model, NodeId, Problem};
use indexmap::IndexSet;

/// The nearest obstacle before the node, if there is one that no run can pass.
pub fn obstacle(model: &Model, dead: NodeId) -> Option<Problem> {
    let connected = connected(model);
    let (mut before, mut done) = (IndexSet::from([dead]), 0);
    while let Some(&id) = before.get_index(done) {
        if let Some(reason) = at(model, id) {
            return Some(reason);
        }
        // Past a choice that a run may get to, the choice may be the reason.
        let node = &model.nodes[id];
        let sources = node.incoming.iter().map(|&flow| model.flows[flow].source);
        before.extend(
            sources.filter(|&source| !chooses(model, source) || !connected.contains(&source)),
        );
        before.extend(node.parent.filter(|_| node.incoming.is_empty()));
        let mut leaps = Vec::from_iter(
            model
                .semantics
                .jumps
                .iter()
                .filter(|it| it.1.catcher == Some(id))
                .map(|it| *it.0),
        );
        leaps.sort_unstable();
        before.extend(leaps);
        done += 1;
    }
    None
}

/// The nodes that a path leads to, whatever its conditions.
fn connected(model: &Model) -> IndexSet<NodeId> {
    let starts = |nodes: &[NodeId]| {
        let is_start = |&id: &NodeId| {
            let node = &model.nodes[id];
            node.position() == Some(EventPosition::Start)
                || node.activity_kind() == Some(ActivityKind::EventSubprocess)
        };
        Vec::from_iter(nodes.iter().copied().filter(is_start))
    };
    let (mut found, mut done) = (
        IndexSet::from_iter(model.processes.iter().flat_map(|it| starts(&it.children))),
        0,
    );
    while let Some(&id) = found.get_index(done) {
        let node = &model.nodes[id];
        found.extend(
            node.outgoing
                .iter()
                .map(|&flow| model.flows[flow].target)
                .chain(starts(&node.children)),
        );
        found.extend(model.semantics.jumps.get(&id).and_then(|leap| leap.catcher));
        done += 1;
    }
    found
}

fn chooses(model: &Model, id: NodeId) -> bool {
    let node = &model.nodes[id];
    node.outgoing.len() > 1 && node.gateway() != Some(Gateway::Parallel)
}

fn at(model: &Model, id: NodeId) -> Option<Problem> {
    let node = &model.nodes[id];
    let is_awaited = |link: &String| {
        *link == node.id
            || node
                .incoming
                .iter()
                .any(|&flow| model.flows[flow].id == *link)
    };
    if let Some(link) = model
        .source_map
        .undecided
        .iter()
        .flatten()
        .find(|link| is_awaited(&link.element))
    {
        return Some(link.clone());
    }
    let phrase = model.phrase(id);
    let message = match node.position() {
        Some(EventPosition::Boundary(_))
            if model
                .semantics
                .jumps
                .values()
                .all(|leap| leap.catcher != Some(id)) =>
        {
            format!("No fault gets to {phrase}.")
        }
        _ if node
            .activity()
            .is_some_and(|activity| activity.for_compensation) =>
        {
            format!("Nothing runs {phrase}.")
        }
        Some(EventPosition::Boundary(_) | EventPosition::Start) => return None,
        _ if node.incoming.is_empty()
            && node.activity_kind() != Some(ActivityKind::EventSubprocess) =>
        {
            format!("What comes before {phrase} never completes normally.")
        }
        _ => return None,
    };
    Some(Problem::new(node.id.clone(), message))
}
