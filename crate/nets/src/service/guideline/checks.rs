//! The checks on a guideline that was given as a file.

use super::{Annotation, FINAL, Guideline, GuidelineNode};
use crate::service::cycle::find_cycle;
use crate::service::interface::EventId;
use faultline_base::text::listed;
use faultline_check::analysis::{Outcome, Verdict};

pub const NO_CYCLE: &str = "The guideline has no cycle, so every conversation ends.";
pub const NO_GUIDELINE: &str = "Nothing is left of the guideline, so it has no cycle.";
pub const NO_FALSE_NODE: &str = "Every node of the guideline can meet its annotation.";

pub fn going_round(deeds: impl Iterator<Item = String>) -> String {
    format!(
        "The guideline has a cycle: a partner can {} over and over.",
        listed(deeds, "and")
    )
}

impl Guideline {
    /// Marks each node that cannot meet its annotation with edges to nodes that can.
    pub fn mark_false_nodes(&mut self) {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (source, node) in (0..).zip(&self.nodes) {
            node.edges
                .iter()
                .for_each(|&(_, target)| sources[target as usize].push(source));
        }
        let mut open: Vec<u32> = (0..self.nodes.len() as u32).collect();
        while let Some(id) = open.pop() {
            let node = self.node(id);
            let has_edge = |event: EventId| {
                node.edges
                    .iter()
                    .any(|&(own, target)| own == event && !self.is_false(target))
            };
            if let Some(clause) = node
                .annotation
                .unmet(|it| it == FINAL || has_edge(it))
                .filter(|_| !self.is_false(id))
            {
                let wanted = listed(clause.iter().map(|&event| self.label(event).signed()), "or");
                let reason = match node.edges.iter().find(|edge| clause.contains(&edge.0)) {
                    _ if clause.is_empty() => "Its annotation is false.".to_owned(),
                    Some(&(_, to)) => {
                        format!(
                            "It needs {wanted}, which leads to the false node {}.",
                            self.node(to).name
                        )
                    }
                    None => format!("It needs {wanted}, and has no such edge."),
                };
                self.nodes[id as usize].fault = Some(Box::new((reason, Vec::new())));
                open.append(&mut sources[id as usize]);
            }
        }
    }

    /// Without the false nodes, what lies behind them, and the literals that have lost their edges.
    pub fn pruned(&self) -> Self {
        let (mut kept, _) = self.reached(|node| !self.is_false(node));
        kept.retain(|&node| node == 0 || !self.is_false(node));
        let nodes = kept.iter().map(|&id| {
            let node = self.node(id);
            if self.is_false(id) {
                return GuidelineNode {
                    annotation: Annotation(vec![Vec::new()]),
                    edges: Vec::new(),
                    ..node.clone()
                };
            }
            let edges = node
                .edges
                .iter()
                .filter_map(|&(event, target)| Some((event, kept.get_index_of(&target)? as u32)));
            let edges: Vec<(EventId, u32)> = edges.collect();
            let is_left =
                |&literal: &EventId| literal == FINAL || edges.iter().any(|edge| edge.0 == literal);
            let clauses = node
                .annotation
                .0
                .iter()
                .map(|clause| clause.iter().copied().filter(is_left).collect());
            GuidelineNode {
                annotation: Annotation::new(clauses.collect()),
                edges,
                ..node.clone()
            }
        });
        Self {
            labels: self.labels.clone(),
            nodes: nodes.collect(),
        }
    }

    pub fn controllable(&self) -> Outcome {
        match &self.node(0).fault {
            Some(fault) => Outcome::new(
                Verdict::Violated,
                format!(
                    "The root is a false node, so no partner matches. {}",
                    fault.0
                ),
            ),
            None => Outcome::new(
                Verdict::Holds,
                "The root survives the removal of false nodes, so some partner matches.",
            ),
        }
    }

    /// Looks at what survives, without the empty node.
    pub fn acyclic(&self) -> Outcome {
        if self.is_false(0) {
            return Outcome::new(Verdict::Holds, NO_GUIDELINE);
        }
        match find_cycle(self.nodes.len(), 0, |node| self.real_edges(node)) {
            Some(events) => Outcome::new(
                Verdict::Violated,
                going_round(events.into_iter().map(|it| self.label(it).deed())),
            ),
            None => Outcome::new(Verdict::Holds, NO_CYCLE),
        }
    }

    pub fn no_false_nodes(&self) -> Outcome {
        let names: Vec<&str> = self
            .nodes
            .iter()
            .filter(|node| node.fault.is_some())
            .map(|node| &node.name[..])
            .collect();
        match names[..] {
            [] => Outcome::new(Verdict::Holds, NO_FALSE_NODE),
            [one] => Outcome::new(Verdict::Violated, format!("Node {one} is false.")),
            _ => Outcome::new(
                Verdict::Violated,
                format!("The nodes {} are false.", listed(names, "and")),
            ),
        }
    }
}
