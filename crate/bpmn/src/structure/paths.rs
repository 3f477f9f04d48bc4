//! Where a token can go, whatever the gateways decide, and the loops that this makes.
//!
//! A *loop* here is a strongly connected component that has an edge. Loop markers on activities are
//! not counted: see [`Rounds`](super::Rounds).

use super::LinkEvents;
use crate::{Model, NodeId};
use faultline_base::graph::{reachable, strong_components};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::OnceCell;

/// The targets of the node's flows, and its boundary events.
pub fn drawn_successors(model: &Model, node: NodeId) -> impl Iterator<Item = NodeId> {
    let boundary_events = model.nodes[node].boundaries.iter().copied();
    model.targets(node).chain(boundary_events)
}

pub struct TokenPaths<'a> {
    model: &'a Model,
    pub links: LinkEvents,
    /// For each node on a loop, the number of that loop.
    loops: OnceCell<FxHashMap<NodeId, usize>>,
}

impl<'a> TokenPaths<'a> {
    pub fn of(model: &'a Model) -> Self {
        Self {
            model,
            links: LinkEvents::among(model, model.nodes.indices()),
            loops: OnceCell::new(),
        }
    }

    /// Where a token can go next: along a flow, out by a boundary event, or through a link.
    pub fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        drawn_successors(self.model, node).chain(self.links.catch_of(node))
    }

    /// The nodes that hand this one a token without a flow: link throws, or its host. A
    /// compensation event gets no token from its host, which has completed by then.
    pub fn flowless_predecessors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = &self.model.nodes[id];
        let host = node.host().filter(|_| !node.catches_compensation());
        self.links.throws_to(id).iter().copied().chain(host)
    }

    /// The node, and all that its tokens can reach.
    pub fn downstream(&self, start: NodeId) -> IndexSet<NodeId, FxBuildHasher> {
        reachable([start], |node| self.successors(node))
    }

    pub fn is_on_loop(&self, node: NodeId) -> bool {
        self.loops().contains_key(&node)
    }

    /// Whether the node lies on a loop, and has a successor that never leads back to it.
    pub fn is_loop_exit(&self, node: NodeId) -> bool {
        let Some(own) = self.loops().get(&node) else {
            return false;
        };
        self.successors(node)
            .any(|next| self.loops().get(&next) != Some(own))
    }

    fn loops(&self) -> &FxHashMap<NodeId, usize> {
        self.loops.get_or_init(|| {
            let mut edges = self.model.nodes.indices().flat_map(|node| {
                self.successors(node)
                    .map(move |next| (node.index(), next.index()))
            });
            let components = strong_components(self.model.nodes.len(), &mut edges);
            let mut loops = FxHashMap::default();
            for (number, members) in components.into_iter().enumerate() {
                let first = NodeId::new(members[0]);
                if members.len() > 1 || self.successors(first).any(|next| next == first) {
                    loops.extend(members.into_iter().map(|node| (NodeId::new(node), number)));
                }
            }
            loops
        })
    }
}
