//! An operating guideline as an annotated automaton, with no service behind it: what files hold,
//! and what partners are matched against.
//!
//! A receive that cannot happen leads to the *empty node*, whose knowledge is empty. A partner may
//! do anything there, since it never gets there. The other nodes that are not false are *real*.

mod annotation;
mod checks;
mod derive;
mod false_nodes;
mod public_view;

pub use annotation::{Annotation, Clause, FINAL};
pub use checks::{NO_CYCLE, NO_FALSE_NODE, NO_GUIDELINE, cycle_sentence};
pub use derive::{GuidelineKind, derive};
pub use false_nodes::FalseNode;

use super::interface::{EventId, EventKind, EventLabel};
use super::synthesis::{NodeId, ROOT};
use faultline_base::graph::reachable;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type NodeSet = IndexSet<NodeId, FxBuildHasher>;

/// Node 0 is the root. The kind of a label says what the partner does.
#[derive(Clone, Debug, Default)]
pub struct Guideline {
    pub labels: Vec<EventLabel>,
    pub nodes: Vec<GuidelineNode>,
}

#[derive(Clone, Debug, Default)]
pub struct GuidelineNode {
    pub name: String,
    pub annotation: Annotation,
    pub edges: Vec<(EventId, NodeId)>,
    /// For a false node.
    pub(super) why_false: Option<Box<WhyFalse>>,
    /// Some of its edges lead to nodes that were left out of an excerpt.
    pub(super) is_partial: bool,
}

#[derive(Clone, Debug)]
pub(super) struct WhyFalse {
    pub reason: String,
    /// The ids of the service's elements that have to do with it.
    pub elements: Vec<String>,
}

/// The real nodes, and the edges between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GuidelineSize {
    pub nodes: usize,
    pub edges: usize,
}

impl GuidelineNode {
    pub(super) fn mark_false(&mut self, reason: String) {
        self.why_false = Some(Box::new(WhyFalse {
            reason,
            elements: Vec::new(),
        }));
    }

    pub(super) fn is_false(&self) -> bool {
        self.why_false.is_some()
    }

    fn targets(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.edges.iter().map(|&(_, target)| target)
    }

    /// A file may give a node several edges for one event.
    pub(super) fn targets_of(&self, event: EventId) -> impl Iterator<Item = NodeId> + '_ {
        let edges = self.edges.iter().filter(move |&&(own, _)| own == event);
        edges.map(|&(_, target)| target)
    }
}

impl Guideline {
    pub fn label(&self, event: EventId) -> &EventLabel {
        &self.labels[usize::from(event)]
    }

    pub fn node(&self, node: NodeId) -> &GuidelineNode {
        &self.nodes[node as usize]
    }

    pub(super) fn is_false(&self, node: NodeId) -> bool {
        self.node(node).is_false()
    }

    /// It is known by its loops: no other node can stay as it is when a message is sent or
    /// received. Where all events are synchronous, only Wendy's name for it tells.
    pub fn is_empty_node(&self, id: NodeId) -> bool {
        let node = self.node(id);
        let is_message =
            |&(event, _): &(EventId, NodeId)| self.label(event).kind != EventKind::Synchronize;
        id != ROOT
            && node.annotation.is_true()
            && node.targets().all(|target| target == id)
            && (node.edges.iter().any(is_message) || node.name == "0" && !node.edges.is_empty())
    }

    fn is_real(&self, node: NodeId) -> bool {
        !self.is_false(node) && !self.is_empty_node(node)
    }

    fn real_edges(&self, node: NodeId) -> impl Iterator<Item = (EventId, NodeId)> + '_ {
        let edges = self.node(node).edges.iter().copied();
        edges.filter(|&(_, target)| self.is_real(target))
    }

    /// Whether the event has an edge to a node that is not false.
    fn allows(&self, node: NodeId, event: EventId) -> bool {
        self.node(node)
            .targets_of(event)
            .any(|target| !self.is_false(target))
    }

    /// All that can be reached, nearest first.
    pub(super) fn reachable_nodes(&self) -> NodeSet {
        reachable([ROOT], |node| self.node(node).targets())
    }

    /// The nodes that can be reached without touching a false one, nearest first.
    fn surviving_nodes(&self) -> NodeSet {
        let survives = |&node: &NodeId| !self.is_false(node);
        reachable(Some(ROOT).filter(survives), |node| {
            self.node(node).targets().filter(survives)
        })
    }

    /// Those of the surviving nodes that are real.
    fn real_nodes(&self) -> NodeSet {
        let mut nodes = self.surviving_nodes();
        nodes.retain(|&node| self.is_real(node));
        nodes
    }

    pub fn size(&self) -> GuidelineSize {
        let nodes = self.real_nodes();
        GuidelineSize {
            nodes: nodes.len(),
            edges: nodes
                .iter()
                .map(|&node| self.real_edges(node).count())
                .sum(),
        }
    }
}
