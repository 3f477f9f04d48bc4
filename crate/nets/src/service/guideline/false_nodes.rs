//! Finds, lists and removes the false nodes of a guideline, by its annotations alone.

use super::{Annotation, FINAL, Guideline, GuidelineNode, NodeSet};
use crate::service::EventId;
use crate::service::synthesis::{NodeId, ROOT};
use faultline_base::graph::{Predecessors, SearchTree};
use faultline_base::text::listed;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct FalseNode {
    pub node: String,
    /// The partner's events on a shortest way to it.
    pub path: Vec<String>,
    pub reason: String,
    pub elements: Vec<String>,
}

impl Guideline {
    /// Marks each node that cannot meet its annotation with edges to nodes that can.
    pub(in crate::service) fn mark_false_nodes(&mut self) {
        let predecessors = Predecessors::new(self.nodes.len(), |source| {
            self.nodes[source]
                .targets()
                .map(move |target| (target as usize, source as NodeId))
        });
        let mut open: Vec<NodeId> = (0..self.nodes.len() as NodeId).collect();
        while let Some(node) = open.pop() {
            if !self.is_false(node)
                && let Some(clause) = self.unmet_clause(node)
            {
                let reason = self.why_unmet(node, clause);
                self.nodes[node as usize].mark_false(reason);
                open.extend(predecessors.of(node as usize));
            }
        }
    }

    fn unmet_clause(&self, node: NodeId) -> Option<&[EventId]> {
        let can_offer = |&literal: &EventId| literal == FINAL || self.allows(node, literal);
        let mut clauses = self
            .node(node)
            .annotation
            .clauses()
            .iter()
            .map(Vec::as_slice);
        clauses.find(|clause| !clause.iter().any(can_offer))
    }

    fn why_unmet(&self, node: NodeId, clause: &[EventId]) -> String {
        if clause.is_empty() {
            return "Its annotation is false.".to_owned();
        }
        let wanted = listed(clause.iter().map(|&event| self.label(event).signed()), "or");
        match self
            .node(node)
            .edges
            .iter()
            .find(|(event, _)| clause.contains(event))
        {
            Some(&(_, target)) => {
                let name = &self.node(target).name;
                format!("It needs {wanted}, which leads to the false node {name}.")
            }
            None => format!("It needs {wanted}, and has no such edge."),
        }
    }

    /// The `most` that are nearest to the root.
    pub fn false_nodes(&self, most: usize) -> Vec<FalseNode> {
        let mut tree = SearchTree::rooted_at(ROOT);
        let mut found = Vec::new();
        while found.len() < most
            && let Some((number, id)) = tree.next_open()
        {
            let node = self.node(id);
            if let Some(why) = &node.why_false {
                let path = tree.path_to(number).into_iter();
                found.push(FalseNode {
                    node: node.name.clone(),
                    path: path.map(|event| self.label(event).signed()).collect(),
                    reason: why.reason.clone(),
                    elements: why.elements.clone(),
                });
            }
            for &(event, target) in &node.edges {
                tree.reach(number, event, target);
            }
        }
        found
    }

    /// Without the false nodes, what lies behind them, and the literals that have lost their edges.
    /// A false root stays, as there must be one.
    pub fn pruned(&self) -> Self {
        let nodes = if self.is_false(ROOT) {
            vec![GuidelineNode {
                annotation: Annotation::always_false(),
                edges: Vec::new(),
                ..self.node(ROOT).clone()
            }]
        } else {
            let kept = self.surviving_nodes();
            kept.iter()
                .map(|&node| restricted(self.node(node), &kept))
                .collect()
        };
        Self {
            labels: self.labels.clone(),
            nodes,
        }
    }
}

/// The node with only its edges into `kept`, whose positions are the new numbers.
fn restricted(node: &GuidelineNode, kept: &NodeSet) -> GuidelineNode {
    let edges: Vec<(EventId, NodeId)> = node
        .edges
        .iter()
        .filter_map(|(event, target)| Some((*event, kept.get_index_of(target)? as NodeId)))
        .collect();
    let mut clauses = node.annotation.clauses().to_vec();
    for clause in &mut clauses {
        clause.retain(|&literal| {
            literal == FINAL || edges.iter().any(|&(event, _)| event == literal)
        });
    }
    GuidelineNode {
        annotation: Annotation::new(clauses),
        edges,
        ..node.clone()
    }
}
