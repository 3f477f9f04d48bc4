//! Pairs splits with joins by dominators, whatever their types.
//!
//! A node *dominates* another if every path from a start to the other passes it. Paths that meet at
//! a node have parted at its *immediate* dominator, the last of those. This also holds where the
//! gateways do not match, which is where a repair needs it. Links are not followed.

use crate::{FlowId, Model, NodeId};
use faultline_base::graph::dominators;
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

pub struct Dominance<'a> {
    model: &'a Model,
    immediate: IndexVec<NodeId, Option<NodeId>>,
}

impl<'a> Dominance<'a> {
    pub fn of(model: &'a Model) -> Self {
        // An added root leads to each node that has no other way in.
        let root = model.nodes.len();
        let mut edges = Vec::new();
        for (id, node) in model.nodes.iter_enumerated() {
            if node.incoming.is_empty() {
                edges.push((node.host().map_or(root, NodeId::index), id.index()));
            }
        }
        for flow in &model.flows {
            edges.push((flow.source.index(), flow.target.index()));
        }
        let tree = dominators(root + 1, &mut edges.into_iter(), root);
        let immediate = tree[..root]
            .iter()
            .map(|dominator| dominator.filter(|&node| node != root).map(NodeId::new))
            .collect();
        Self { model, immediate }
    }

    /// The flow's source, and then all that dominate that, the nearest first.
    fn dominators_of(&self, flow: FlowId) -> impl Iterator<Item = NodeId> {
        let source = self.model.flows[flow].source;
        std::iter::successors(Some(source), |&node| self.immediate[node])
    }

    /// Whether every token on the flow has passed the node.
    pub fn dominates(&self, node: NodeId, flow: FlowId) -> bool {
        self.dominators_of(flow).any(|dominator| dominator == node)
    }

    /// The last node that every token on either flow has passed.
    pub fn common_dominator(&self, one: FlowId, other: FlowId) -> Option<NodeId> {
        let of_one: FxHashSet<NodeId> = self.dominators_of(one).collect();
        self.dominators_of(other).find(|node| of_one.contains(node))
    }

    /// Whether a flow comes back to the node from the part that it dominates.
    pub fn is_loop_header(&self, node: NodeId) -> bool {
        let incoming = &self.model.nodes[node].incoming;
        incoming.iter().any(|&flow| self.dominates(node, flow))
    }

    /// Where the paths that meet at `join` have parted. `None` if they begin at different starts.
    pub fn opening_split(&self, join: NodeId) -> Option<NodeId> {
        self.immediate[join]
    }

    /// The first node at which paths that have parted at `split` meet, other than to begin a loop.
    pub fn closing_join(&self, split: NodeId) -> Option<NodeId> {
        self.model.siblings(split).iter().copied().find(|&join| {
            self.opening_split(join) == Some(split)
                && self.model.nodes[join].incoming.len() > 1
                && !self.is_loop_header(join)
        })
    }
}
