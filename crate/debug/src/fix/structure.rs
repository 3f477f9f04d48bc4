//! Which split opens the paths that meet at a node, by dominators. It only guides guesses, so links
//! are left out.

use faultline_bpmn::{EventPosition, FlowId, Gateway, Model, NodeId};
use index_vec::IndexVec;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

pub struct Structure<'a> {
    model: &'a Model,
    /// The last node that every way to a node passes.
    dominators: IndexVec<NodeId, Option<NodeId>>,
}

impl<'a> Structure<'a> {
    pub fn new(model: &'a Model) -> Self {
        let root = model.nodes.len() as u32;
        let entries = model
            .nodes
            .iter_enumerated()
            .filter(|(_, node)| node.incoming.is_empty());
        let entries = entries.map(|(id, node)| match node.position() {
            Some(EventPosition::Boundary(Some(host))) => (host.raw(), id.raw()),
            _ => (root, id.raw()),
        });
        let flows = model
            .flows
            .iter()
            .map(|flow| (flow.source.raw(), flow.target.raw()));
        let edges: Vec<(u32, u32)> = entries.chain(flows).chain([(root, root)]).collect();
        let tree = simple_fast(&DiGraph::<(), ()>::from_edges(edges), root.into());
        let dominator = |node: u32| tree.immediate_dominator(node.into()).map(NodeIndex::index);
        let dominators = (0..root).map(|node| {
            dominator(node)
                .filter(|&at| at < root as usize)
                .map(NodeId::new)
        });
        Self {
            model,
            dominators: dominators.collect(),
        }
    }

    fn way_to(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.dominators[node])
    }

    /// Whether every way along the flow has passed the node.
    pub fn is_behind(&self, flow: FlowId, node: NodeId) -> bool {
        self.way_to(self.model.flows[flow].source)
            .any(|passed| passed == node)
    }

    /// The node at which the ways along two flows part.
    pub fn parting(&self, one: FlowId, other: FlowId) -> Option<NodeId> {
        let passed: rustc_hash::FxHashSet<NodeId> =
            self.way_to(self.model.flows[one].source).collect();
        self.way_to(self.model.flows[other].source)
            .find(|node| passed.contains(node))
    }

    pub fn starts_loop(&self, node: NodeId) -> bool {
        self.model.nodes[node]
            .incoming
            .iter()
            .any(|&flow| self.is_behind(flow, node))
    }

    /// The type of gateway that joins the paths of a split. Paths from different start events are
    /// alternatives.
    pub fn joiner(&self, split: Option<NodeId>) -> Gateway {
        let Some(node) = split.map(|split| &self.model.nodes[split]) else {
            return Gateway::Exclusive;
        };
        let is_conditional = node
            .outgoing
            .iter()
            .any(|&flow| self.model.flows[flow].condition.is_some());
        let events = || {
            node.boundaries
                .iter()
                .filter_map(|&event| self.model.nodes[event].event())
        };
        match node.gateway() {
            Some(Gateway::Parallel) => Gateway::Parallel,
            Some(Gateway::Inclusive | Gateway::Complex) => Gateway::Inclusive,
            Some(_) => Gateway::Exclusive,
            None if events().any(|event| !event.interrupting) => Gateway::Inclusive,
            None if node.outgoing.len() < 2 => Gateway::Exclusive,
            None if is_conditional || !node.boundaries.is_empty() => Gateway::Inclusive,
            None => Gateway::Parallel,
        }
    }

    /// The type that the drawing around a gateway calls for, as a join and as a split.
    pub fn expected(&self, gateway: NodeId) -> impl Iterator<Item = Gateway> {
        let node = &self.model.nodes[gateway];
        let as_join = (node.incoming.len() > 1).then(|| match self.starts_loop(gateway) {
            true => Gateway::Exclusive,
            false => self.joiner(self.dominators[gateway]),
        });
        let as_split = (node.outgoing.len() > 1).then(|| {
            let closes = |&join: &NodeId| {
                self.dominators[join] == Some(gateway)
                    && self.model.nodes[join].incoming.len() > 1
                    && !self.starts_loop(join)
            };
            let join = self.model.siblings(gateway).iter().copied().find(closes);
            let kind = join.and_then(|join| self.model.nodes[join].gateway());
            kind.filter(|kind| matches!(kind, Gateway::Parallel | Gateway::Inclusive))
                .unwrap_or(Gateway::Exclusive)
        });
        as_join.into_iter().chain(as_split)
    }
}
