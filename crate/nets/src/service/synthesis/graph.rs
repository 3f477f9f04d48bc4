//! The knowledge graph, with its edges in compressed sparse rows.

use crate::service::knowledge::{Knowledge, Situation, SituationGroup, SliceInterner};
use crate::service::{EventId, EventKind, GuidelineSize, Service};
use faultline_base::graph::{Predecessors, breadth_first_order};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub type NodeId = u32;

pub const ROOT: NodeId = 0;

/// Both include the reversed edges, which the removal of false nodes may need.
const BYTES_PER_NODE: usize = 16;
const BYTES_PER_EDGE: usize = 10;

/// Why a node was removed, with the situation that is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    /// It is stable, and no edge that is left moves it on.
    Deadlock(Situation),
    /// No final situation can be reached from it.
    NoTermination(Situation),
}

/// The empty node and the evidently false nodes are left out, with the edges into them. Other false
/// nodes stay, and are marked as removed.
#[derive(Default)]
pub struct KnowledgeGraph {
    knowledges: SliceInterner<SituationGroup>,
    /// Where the edges of each finished node end.
    edge_ends: Vec<u32>,
    events: Vec<EventId>,
    targets: Vec<NodeId>,
    removed: FixedBitSet,
    defects: FxHashMap<NodeId, Defect>,
}

impl KnowledgeGraph {
    /// Nodes that have no edges yet.
    pub(super) fn with_nodes(knowledges: SliceInterner<SituationGroup>) -> Self {
        Self {
            knowledges,
            ..Self::default()
        }
    }

    /// The node of this knowledge, which is added if it is new.
    #[inline]
    pub(super) fn add_node(&mut self, knowledge: &Knowledge) -> NodeId {
        self.knowledges.intern(knowledge)
    }

    /// Adds an edge to the first node that is not finished. Its events must come in order.
    #[inline]
    pub(super) fn add_edge(&mut self, event: EventId, target: NodeId) {
        self.events.push(event);
        self.targets.push(target);
    }

    /// Ends the edges of the first node that is not finished.
    pub(super) fn finish_node(&mut self) {
        self.edge_ends.push(self.events.len() as u32);
    }

    #[inline]
    pub(super) fn finished_count(&self) -> u32 {
        self.edge_ends.len() as u32
    }

    pub(super) fn remove(&mut self, node: NodeId, defect: Defect) {
        self.removed.grow_and_insert(node as usize);
        self.defects.insert(node, defect);
    }

    pub fn node_count(&self) -> u32 {
        self.knowledges.count()
    }

    pub fn knowledge(&self, node: NodeId) -> &Knowledge {
        self.knowledges.get(node)
    }

    pub fn bytes(&self) -> usize {
        self.knowledges.bytes()
            + BYTES_PER_NODE * self.edge_ends.len()
            + BYTES_PER_EDGE * self.events.len()
    }

    pub fn is_removed(&self, node: NodeId) -> bool {
        self.removed.contains(node as usize)
    }

    pub(super) fn has_removed_nodes(&self) -> bool {
        !self.defects.is_empty()
    }

    /// Why the node was removed, if it was.
    pub fn defect(&self, node: NodeId) -> Option<Defect> {
        self.defects.get(&node).copied()
    }

    pub fn root_survives(&self) -> bool {
        self.node_count() > 0 && !self.is_removed(ROOT)
    }

    /// The indices of a node's edges, for [`Self::edge_event`] and [`Self::edge_target`].
    #[inline]
    pub(super) fn edge_range(&self, node: NodeId) -> Range<usize> {
        let node = node as usize;
        let start = if node == 0 {
            0
        } else {
            self.edge_ends[node - 1]
        };
        start as usize..self.edge_ends[node] as usize
    }

    #[inline]
    pub(super) fn edge_event(&self, edge: usize) -> EventId {
        self.events[edge]
    }

    #[inline]
    pub(super) fn edge_target(&self, edge: usize) -> NodeId {
        self.targets[edge]
    }

    /// Where the event leads, also if that node was removed.
    #[inline]
    pub fn any_target(&self, node: NodeId, event: EventId) -> Option<NodeId> {
        let edges = self.edge_range(node);
        let offset = self.events[edges.clone()].binary_search(&event).ok()?;
        Some(self.targets[edges.start + offset])
    }

    /// Where the event leads, if that node survives.
    pub fn target(&self, node: NodeId, event: EventId) -> Option<NodeId> {
        self.any_target(node, event)
            .filter(|&target| !self.is_removed(target))
    }

    /// The targets of all edges of the node, also those that were removed.
    pub(super) fn all_targets(&self, node: NodeId) -> &[NodeId] {
        &self.targets[self.edge_range(node)]
    }

    /// The edges into nodes that survive.
    pub fn edges(&self, node: NodeId) -> impl Iterator<Item = (EventId, NodeId)> + '_ {
        let events = self.events[self.edge_range(node)].iter().copied();
        let edges = events.zip(self.all_targets(node).iter().copied());
        edges.filter(|&(_, target)| !self.is_removed(target))
    }

    /// The messages that the partner may send in this node.
    pub fn sends(&self, node: NodeId, service: &Service) -> impl Iterator<Item = EventId> {
        let events = self.edges(node).map(|(event, _)| event);
        events.filter(|&event| service.kind(event) == EventKind::Send)
    }

    /// The nodes that survive and can be reached, nearest first.
    pub(super) fn survivors(&self) -> Vec<NodeId> {
        if !self.root_survives() {
            return Vec::new();
        }
        breadth_first_order(self.edge_ends.len(), ROOT, |node| {
            self.edges(node).map(|(_, target)| target)
        })
    }

    /// The size of what survives. Before any removal, every node must have been reachable.
    pub fn size(&self) -> GuidelineSize {
        if !self.has_removed_nodes() {
            return GuidelineSize {
                nodes: self.edge_ends.len(),
                edges: self.events.len(),
            };
        }
        let nodes = self.survivors();
        GuidelineSize {
            nodes: nodes.len(),
            edges: nodes.iter().map(|&node| self.edges(node).count()).sum(),
        }
    }

    /// The sources of all edges into each node.
    pub(super) fn predecessors(&self) -> Predecessors<NodeId> {
        Predecessors::new(self.edge_ends.len(), |source| {
            let source = source as NodeId;
            self.all_targets(source)
                .iter()
                .map(move |&target| (target as usize, source))
        })
    }
}
