//! Where the drawn arrows lead, for guessing which variables a diagram needs.

use super::Assignment;
use crate::{Endpoint, Model, NodeId};
use faultline_base::graph::Numbering;
use rustc_hash::FxHashMap;

/// The nodes that `next` leads to from `start`, itself included, each with its distance.
pub fn reach(start: NodeId, next: &dyn Fn(NodeId) -> Vec<NodeId>) -> FxHashMap<NodeId, usize> {
    let mut nodes = Numbering::starting_at(start);
    let mut distances = vec![0];
    while let Some((number, node)) = nodes.next_open() {
        nodes.extend(next(node));
        distances.resize(nodes.len(), distances[number] + 1);
    }
    let mut distance_of = FxHashMap::default();
    for (node, distance) in nodes.into_keys().into_iter().zip(distances) {
        distance_of.insert(node, distance);
    }
    distance_of
}

pub fn successors(model: &Model, node: NodeId) -> Vec<NodeId> {
    let node = &model.nodes[node];
    node.outgoing
        .iter()
        .map(|&flow| model.flows[flow].target)
        .chain(node.boundaries.iter().copied())
        .collect()
}

/// The sender and the receiver of each message between nodes.
pub fn messages(model: &Model) -> impl Iterator<Item = (NodeId, NodeId)> {
    model
        .message_flows
        .iter()
        .filter_map(|flow| match (flow.source, flow.target) {
            (Endpoint::Node(source), Endpoint::Node(target)) => Some((source, target)),
            _ => None,
        })
}

/// A variable that never changes would keep a choice in a loop from ever leaving it. So there the
/// tasks and events just before the choice may set it anew.
pub fn renewals(model: &Model, choice: NodeId) -> Vec<Assignment> {
    let ahead = reach(choice, &|node| successors(model, node));
    let sources = |node: NodeId| {
        model.nodes[node]
            .incoming
            .iter()
            .map(|&flow| model.flows[flow].source)
            .collect::<Vec<NodeId>>()
    };
    if !sources(choice)
        .iter()
        .any(|source| ahead.contains_key(source))
    {
        return Vec::new();
    }
    let is_gateway = |node: NodeId| model.nodes[node].gateway().is_some();
    let behind = reach(choice, &|node| {
        if is_gateway(node) {
            sources(node)
        } else {
            Vec::new()
        }
    });
    let setters = model
        .nodes
        .indices()
        .filter(|node| behind.contains_key(node) && ahead.contains_key(node) && !is_gateway(*node));
    setters
        .map(|node| Assignment {
            by: model.nodes[node].id.clone(),
            to: String::new(),
        })
        .collect()
}
