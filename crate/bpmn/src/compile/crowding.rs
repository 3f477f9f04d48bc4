//! Finds the activities that a second token may reach while they run, so that only those get more
//! than one copy.
//!
//! Copying every subprocess would double the net at each level of nesting. A second token needs
//! branches of one fork that meet, or loop back, without a join that waits, and that shows in the
//! dominator tree.

use super::shape::{Shape, is_start, is_unconnected};
use crate::{FlowId, Gateway, Node, NodeId};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq)]
enum Vertex {
    Fork,
    /// One of the flows that leave a fork.
    Branch,
    Other,
}

pub fn crowded(shape: &Shape<'_>, nodes: &[NodeId]) -> FxHashSet<NodeId> {
    let model = shape.model;
    let waits = |node: &Node| {
        matches!(
            node.gateway(),
            Some(Gateway::Parallel | Gateway::Inclusive | Gateway::Complex)
        )
    };
    let forks = |node: &Node| node.outgoing.len() > 1 && (node.gateway().is_none() || waits(node));
    let mut graph: DiGraph<Vertex, ()> = DiGraph::new();
    let mut add = |node: NodeId| {
        graph.add_node(if forks(&model.nodes[node]) {
            Vertex::Fork
        } else {
            Vertex::Other
        })
    };
    let vertices: FxHashMap<NodeId, NodeIndex> =
        nodes.iter().map(|&node| (node, add(node))).collect();
    let (root, together) = (graph.add_node(Vertex::Other), graph.add_node(Vertex::Fork));
    graph.add_edge(root, together, ());
    let implicit: Vec<_> = nodes
        .iter()
        .filter(|&&node| is_unconnected(&model.nodes[node]))
        .collect();
    for &node in nodes {
        let from = vertices[&node];
        if is_start(&model.nodes[node]) {
            graph.add_edge(root, from, ());
        } else if is_unconnected(&model.nodes[node]) {
            connect(&mut graph, together, from, implicit.len() > 1);
        }
        let branches = if forks(&model.nodes[node]) {
            model.nodes[node].outgoing.len()
        } else {
            0
        };
        for (index, next) in shape.successors(node).enumerate() {
            if let Some(&to) = vertices.get(&next) {
                connect(&mut graph, from, to, index < branches);
            }
        }
    }
    let dominators = simple_fast(&graph, root);
    let leaks = |merge: NodeIndex, waits: bool| {
        let Some(top) = dominators.immediate_dominator(merge) else {
            return false;
        };
        let above = |source| {
            dominators
                .dominators(source)
                .into_iter()
                .flatten()
                .take_while(move |&it| it != top)
        };
        let (back, forward): (Vec<_>, Vec<_>) = graph
            .neighbors_directed(merge, petgraph::Incoming)
            .partition(|&source| above(source).any(|it| it == merge));
        let is_branch = |&source: &NodeIndex| above(source).any(|it| graph[it] == Vertex::Branch);
        let meet = forward.iter().any(is_branch) || graph[top] == Vertex::Fork && top != together;
        // No join waits for a branch that has left the loop.
        back.iter().any(is_branch) || !waits && forward.len() > 1 && meet
    };
    let repeats = |node: &Node| {
        node.incoming.is_empty() && node.event().is_some_and(|event| !event.interrupting)
    };
    let is_source = |&id: &NodeId| {
        let node = &model.nodes[id];
        let multiplies = |&flow: &FlowId| {
            model.nodes[model.flows[flow].source]
                .activity()
                .is_some_and(|it| it.completion_quantity.is_some())
        };
        let fires_per_token = node.gateway().is_some() && node.threshold.is_some();
        node.incoming.iter().any(multiplies)
            || leaks(vertices[&id], waits(node) && !fires_per_token)
            || repeats(node) && !is_start(node)
    };
    shape.downstream(nodes.iter().copied().filter(is_source))
}

fn connect(graph: &mut DiGraph<Vertex, ()>, mut from: NodeIndex, to: NodeIndex, as_branch: bool) {
    if as_branch {
        let branch = graph.add_node(Vertex::Branch);
        graph.add_edge(from, branch, ());
        from = branch;
    }
    graph.add_edge(from, to, ());
}
