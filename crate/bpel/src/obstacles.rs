//! Why an activity never runs, where the reason lies in the text and the drawing would only obscure
//! it.

use faultline_base::graph::{Numbering, reachable};
use faultline_bpmn::{ActivityKind, EventPosition, Gateway, Model, NodeId, Problem};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The nearest obstacle before the node, if there is one that no run can pass.
pub fn obstacle(model: &Model, dead: NodeId) -> Option<Problem> {
    let connected = connected(model);
    let mut before = Numbering::starting_at(dead);
    while let Some((_, id)) = before.next_open() {
        if let Some(reason) = obstacle_at(model, id) {
            return Some(reason);
        }
        // Past a choice that a run may get to, the choice may be the reason.
        let node = &model.nodes[id];
        let sources = node.incoming.iter().map(|&flow| model.flows[flow].source);
        before.extend(
            sources.filter(|&source| !chooses(model, source) || !connected.contains(&source)),
        );
        before.extend(node.parent.filter(|_| node.incoming.is_empty()));
        let mut jumps = Vec::from_iter(
            model
                .semantics
                .jumps
                .iter()
                .filter(|(_, jump)| jump.catcher == Some(id))
                .map(|(&node, _)| node),
        );
        jumps.sort_unstable();
        before.extend(jumps);
    }
    None
}

/// The nodes that a path leads to, whatever its conditions.
fn connected(model: &Model) -> IndexSet<NodeId, FxBuildHasher> {
    let starts = |nodes: &[NodeId]| {
        let is_start = |&id: &NodeId| {
            let node = &model.nodes[id];
            node.position() == Some(EventPosition::Start)
                || node.activity_kind() == Some(ActivityKind::EventSubprocess)
        };
        Vec::from_iter(nodes.iter().copied().filter(is_start))
    };
    let roots = model
        .processes
        .iter()
        .flat_map(|process| starts(&process.children));
    reachable(roots, |id| {
        let node = &model.nodes[id];
        let mut successors = starts(&node.children);
        successors.extend(node.outgoing.iter().map(|&flow| model.flows[flow].target));
        successors.extend(model.semantics.jumps.get(&id).and_then(|jump| jump.catcher));
        successors
    })
}

fn chooses(model: &Model, id: NodeId) -> bool {
    let node = &model.nodes[id];
    node.outgoing.len() > 1 && node.gateway() != Some(Gateway::Parallel)
}

fn obstacle_at(model: &Model, id: NodeId) -> Option<Problem> {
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
                .all(|jump| jump.catcher != Some(id)) =>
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
