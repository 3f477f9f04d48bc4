//! From the nodes of a process or subprocess to a [`FlowGraph`].
//!
//! First every join and split, drawn or implied, becomes a vertex of its own. Then `blocks.rs`
//! pairs them. The graph shows only joins and splits: whoever relies on it for a model's runs must
//! also look at the [features](super::features) of the nodes.

use super::blocks::find_blocks;
use super::{
    Block, Edge, Entry, FlowGraph, Gate, Join, Leaf, LinkEvents, Part, Split, is_optional,
};
use crate::{ActivityKind, FlowId, Model, Node, NodeId, Repeat};
use rustc_hash::FxHashMap;

const DEFAULT_MAX_DEPTH: usize = 60;

/// How a model is read. [`Reading::as_drawn`] has the plainest settings.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub model: &'a Model,
    /// Whether a link event or subprocess stays a leaf. Any other link becomes an edge, and any
    /// other subprocess a block, if it is sure to run once from its start to its end.
    pub stays_leaf: &'a dyn Fn(NodeId) -> bool,
    /// What stands for an activity or event in place of its leaf.
    pub replacement: &'a dyn Fn(NodeId) -> Option<Part>,
    /// Whether every run of a flat graph ends with exactly one token leaving it. That takes a
    /// search. Without this, an unstructured region takes in all that follows its first split.
    pub emits_one_token: Option<&'a dyn Fn(&FlowGraph) -> bool>,
    /// How many nested forks are told apart where they share one drawn gateway.
    pub max_shared_levels: usize,
    /// Forks that lie deeper inside each other count as unstructured.
    pub max_depth: usize,
    /// Whether a branch of a fork may hold a loop with no way out.
    pub allows_endless_branches: bool,
}

impl<'a> Reading<'a> {
    pub fn as_drawn(model: &'a Model) -> Self {
        Self {
            model,
            stays_leaf: &|_| true,
            replacement: &|_| None,
            emits_one_token: None,
            max_shared_levels: 0,
            max_depth: DEFAULT_MAX_DEPTH,
            allows_endless_branches: false,
        }
    }

    /// `scope` has the nodes directly inside a process or subprocess.
    pub fn read(&self, scope: &[NodeId]) -> FlowGraph {
        let mut graph = FlowGraph::default();
        graph.add(Part::PASS, []);
        let exit = graph.add(Part::Exit, []);
        let mut in_flow = scope.to_vec();
        in_flow.retain(|&node| !self.model.nodes[node].is_outside_flow());
        let vertices = in_flow
            .iter()
            .map(|&node| (node, graph.add(Part::PASS, [])))
            .collect();
        let mut reader = ScopeReader {
            reading: self,
            model: self.model,
            links: LinkEvents::among(self.model, scope.iter().copied()),
            graph,
            vertices,
            exit,
        };
        for &node in &in_flow {
            reader.node(node);
        }
        reader.entry(&Entry::of(self.model, scope));
        find_blocks(self, reader.graph.simplified())
    }

    /// The block for a subprocess that runs once, from its start until its tokens have ended.
    fn subprocess(&self, id: NodeId) -> Option<Part> {
        let node = &self.model.nodes[id];
        if (self.stays_leaf)(id) || !is_plain_subprocess(self.model, node) {
            return None;
        }
        let body = self.read(&node.children);
        let is_sure_to_end = body.can_always_exit() && !body.any(&Part::may_deadlock);
        is_sure_to_end.then(|| Block::Subprocess(id, body).into())
    }
}

/// Whether it does not repeat, has one way to start, and nothing interrupts it.
fn is_plain_subprocess(model: &Model, node: &Node) -> bool {
    let children = || node.children.iter().map(|&child| &model.nodes[child]);
    let is_handler = |child: &Node| child.activity().is_some() && child.is_outside_flow();
    node.activity_kind() == Some(ActivityKind::Subprocess)
        && node.repeat() == Repeat::Once
        && node.boundaries.is_empty()
        && !node.children.is_empty()
        && children().filter(|child| child.is_start_event()).count() <= 1
        && !children().any(|child| child.ends_abruptly() || is_handler(child))
}

/// Builds the flat graph of one scope.
struct ScopeReader<'a> {
    reading: &'a Reading<'a>,
    model: &'a Model,
    links: LinkEvents,
    graph: FlowGraph,
    /// The vertex at which a token enters each node.
    vertices: FxHashMap<NodeId, usize>,
    exit: usize,
}

impl ScopeReader<'_> {
    fn entry(&mut self, entry: &Entry) {
        let nodes = entry.nodes().iter();
        let edges = nodes.map(|node| Edge::to(self.vertices[node])).collect();
        self.graph[FlowGraph::ENTRY].edges = match entry {
            Entry::StartEvents(_) => edges,
            Entry::Implicit(_) => vec![self.split(Gate::PARALLEL, edges)],
        };
    }

    fn node(&mut self, id: NodeId) {
        let node = &self.model.nodes[id];
        let (part, edges) = if node.gateway().is_some() {
            self.gateway(id)
        } else if node.link_name().is_some() && !(self.reading.stays_leaf)(id) {
            (Part::PASS, vec![self.through_link(id)])
        } else {
            self.activity_or_event(id)
        };
        let vertex = &mut self.graph[self.vertices[&id]];
        vertex.part = part;
        vertex.edges = edges;
    }

    fn gateway(&mut self, id: NodeId) -> (Part, Vec<Edge>) {
        let node = &self.model.nodes[id];
        let edges = self.edges(&node.outgoing);
        let gate = |is_inclusive| Gate {
            is_inclusive,
            node: Some(id),
        };
        let join = match Join::of(node) {
            Join::Merge if edges.is_empty() => return (Part::PASS, vec![Edge::to(self.exit)]),
            Join::Merge => return (Part::Choice(Some(id)), edges),
            join => Part::Join {
                gate: gate(join == Join::Inclusive),
                arity: node.incoming.len(),
            },
        };
        let split = gate(Split::of(self.model, node) == Split::Inclusive);
        (join, vec![self.split(split, edges)])
    }

    fn through_link(&mut self, id: NodeId) -> Edge {
        let catch = self.links.catch_of(id);
        match catch.and_then(|catch| self.vertices.get(&catch)) {
            Some(&vertex) => Edge::to(vertex),
            None => self.implied_splits(id),
        }
    }

    fn activity_or_event(&mut self, id: NodeId) -> (Part, Vec<Edge>) {
        let model = self.model;
        let mut edges = vec![self.implied_splits(id)];
        for &event in &model.nodes[id].boundaries {
            if !model.nodes[event].outgoing.is_empty() {
                edges.push(Edge {
                    boundary_event: Some(event),
                    ..self.implied_splits(event)
                });
            }
        }
        let block = self.reading.subprocess(id);
        let part = block.or_else(|| (self.reading.replacement)(id));
        (part.unwrap_or(Part::Leaf(Leaf::whole(id))), edges)
    }

    /// The one edge out of an activity or event. It leads through a parallel split of its flows, in
    /// which the optional ones share a branch with an inclusive split.
    fn implied_splits(&mut self, node: NodeId) -> Edge {
        let outgoing = self.model.nodes[node].outgoing.iter();
        let (optional, certain): (Vec<FlowId>, Vec<FlowId>) =
            outgoing.partition(|&&flow| is_optional(self.model, flow));
        let mut optional = self.edges(&optional);
        let mut certain = self.edges(&certain);
        if !optional.is_empty() {
            let may_take_none = !certain.is_empty() && !optional.iter().any(|edge| edge.is_default);
            if may_take_none {
                optional.push(Edge {
                    is_default: true,
                    ..Edge::to(self.exit)
                });
            }
            certain.push(self.split(Gate::INCLUSIVE, optional));
        }
        self.split(Gate::PARALLEL, certain)
    }

    /// A flow that wrongly leaves the scope leads to the exit.
    fn edges(&self, flows: &[FlowId]) -> Vec<Edge> {
        let edge = |&id: &FlowId| {
            let flow = &self.model.flows[id];
            let target = self.vertices.get(&flow.target);
            Edge {
                flow: Some(id),
                is_default: self.model.nodes[flow.source].default == Some(id),
                ..Edge::to(target.copied().unwrap_or(self.exit))
            }
        };
        flows.iter().map(edge).collect()
    }

    /// One edge that leads to all of these, through a split if there are several.
    fn split(&mut self, gate: Gate, mut edges: Vec<Edge>) -> Edge {
        if !gate.is_inclusive || edges.len() == 1 {
            for edge in &mut edges {
                edge.is_default = false;
            }
        }
        match edges[..] {
            [] => Edge::to(self.exit),
            [only] => only,
            _ => Edge::to(self.graph.add(Part::Split(gate), edges)),
        }
    }
}
