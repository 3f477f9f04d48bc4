//! Finds the *crowded* nodes: those that a second token may reach while the first is still there.
//! Only such an activity gets more than one copy, as copying every subprocess would double the net
//! at each level of nesting.
//!
//! A second token needs branches of one fork that meet, or loop back, without a join that waits.
//! That shows in the dominator tree. A vertex *dominates* another if every path from the start to
//! the other passes through it.

use super::shape::{NodeSet, Shape};
use crate::{Gateway, Node, NodeId};
use faultline_base::graph::dominators;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
enum Vertex {
    Fork,
    /// One of the flows that leave a fork.
    Branch,
    Other,
}

/// The flow graph of one scope, with a vertex on each branch of a fork.
struct ForkGraph {
    vertices: Vec<Vertex>,
    predecessors: Vec<Vec<usize>>,
    vertex_of: FxHashMap<NodeId, usize>,
    immediate_dominators: Vec<Option<usize>>,
}

/// The vertex that chooses between the start events.
const ROOT: usize = 0;
/// The fork that starts all nodes without an incoming flow.
const IMPLICIT_START: usize = 1;

/// `nodes` are those of one scope.
pub fn crowded(shape: &Shape<'_>, nodes: &[NodeId]) -> NodeSet {
    let model = shape.model;
    let graph = ForkGraph::new(shape, nodes);
    let gets_second_token = |&id: &NodeId| {
        let node = &model.nodes[id];
        let follows_quantity = model.sources(id).any(|source| {
            let activity = model.nodes[source].activity();
            activity.is_some_and(|activity| activity.completion_quantity.is_some())
        });
        let fires_repeatedly = node.incoming.is_empty()
            && node.event().is_some_and(|event| !event.interrupting)
            && !node.starts_instance();
        follows_quantity || fires_repeatedly || graph.lets_two_through(id, node)
    };
    shape.downstream(nodes.iter().copied().filter(gets_second_token))
}

fn is_concurrent_gateway(node: &Node) -> bool {
    matches!(
        node.gateway(),
        Some(Gateway::Parallel | Gateway::Inclusive | Gateway::Complex)
    )
}

fn is_fork(node: &Node) -> bool {
    node.outgoing.len() > 1 && (node.gateway().is_none() || is_concurrent_gateway(node))
}

impl ForkGraph {
    fn new(shape: &Shape<'_>, nodes: &[NodeId]) -> Self {
        let model = shape.model;
        let mut graph = Self {
            vertices: vec![Vertex::Other, Vertex::Fork],
            predecessors: vec![Vec::new(), vec![ROOT]],
            vertex_of: FxHashMap::default(),
            immediate_dominators: Vec::new(),
        };
        for &id in nodes {
            let kind = if is_fork(&model.nodes[id]) {
                Vertex::Fork
            } else {
                Vertex::Other
            };
            let vertex = graph.add(kind);
            graph.vertex_of.insert(id, vertex);
        }
        let implicit = nodes.iter().filter(|&&id| model.nodes[id].is_unconnected());
        let has_several_implicit_starts = implicit.count() > 1;
        for &id in nodes {
            let node = &model.nodes[id];
            let vertex = graph.vertex_of[&id];
            if node.starts_instance() {
                graph.connect(ROOT, vertex);
            } else if node.is_unconnected() && has_several_implicit_starts {
                graph.connect_by_branch(IMPLICIT_START, vertex);
            } else if node.is_unconnected() {
                graph.connect(IMPLICIT_START, vertex);
            }
            // The targets of the flows come first among the successors.
            for (index, successor) in shape.paths.successors(id).enumerate() {
                let Some(&target) = graph.vertex_of.get(&successor) else {
                    continue;
                };
                if is_fork(node) && index < node.outgoing.len() {
                    graph.connect_by_branch(vertex, target);
                } else {
                    graph.connect(vertex, target);
                }
            }
        }
        let rows = graph.predecessors.iter().enumerate();
        let mut edges =
            rows.flat_map(|(target, sources)| sources.iter().map(move |&source| (source, target)));
        graph.immediate_dominators = dominators(graph.vertices.len(), &mut edges, ROOT);
        graph
    }

    fn add(&mut self, vertex: Vertex) -> usize {
        self.vertices.push(vertex);
        self.predecessors.push(Vec::new());
        self.vertices.len() - 1
    }

    fn connect(&mut self, source: usize, target: usize) {
        self.predecessors[target].push(source);
    }

    fn connect_by_branch(&mut self, fork: usize, target: usize) {
        let branch = self.add(Vertex::Branch);
        self.connect(fork, branch);
        self.connect(branch, target);
    }

    /// The vertex and its dominators, up to but without `top`. Empty if the start never reaches it.
    fn dominators_below(&self, vertex: usize, top: usize) -> impl Iterator<Item = usize> {
        let first = self.immediate_dominators[vertex].map(|_| vertex);
        std::iter::successors(first, |&lower| self.immediate_dominators[lower])
            .take_while(move |&dominator| dominator != top)
    }

    /// Whether tokens of two branches may both pass the node.
    fn lets_two_through(&self, id: NodeId, node: &Node) -> bool {
        let merge = self.vertex_of[&id];
        let Some(top) = self.immediate_dominators[merge] else {
            return false;
        };
        let loops_back = |&source: &usize| {
            self.dominators_below(source, top)
                .any(|above| above == merge)
        };
        let is_on_branch = |&source: &usize| {
            self.dominators_below(source, top)
                .any(|above| self.vertices[above] == Vertex::Branch)
        };
        let (back, forward): (Vec<usize>, Vec<usize>) = self.predecessors[merge]
            .iter()
            .copied()
            .partition(loops_back);
        // No join waits for a branch that has left the loop.
        if back.iter().any(is_on_branch) {
            return true;
        }
        let waits = is_concurrent_gateway(node) && node.threshold.is_none();
        let branches_meet = forward.iter().any(is_on_branch)
            || self.vertices[top] == Vertex::Fork && top != IMPLICIT_START;
        !waits && forward.len() > 1 && branches_meet
    }
}
