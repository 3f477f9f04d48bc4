//! From a knowledge graph to a guideline, or to an excerpt of one.
//!
//! This adds the annotations, and the nodes that the graph leaves out: the empty one, and on
//! request those that are evidently false.

use super::{Annotation, FINAL, Guideline, GuidelineNode, WhyFalse};
use crate::service::diagnosis::{Diagnosis, of_defect, of_violation};
use crate::service::knowledge::{
    KnowledgeSpace, Progress, StableSituation, Violation, activated_events,
};
use crate::service::synthesis::{EventSelection, KnowledgeGraph, NodeId, ROOT};
use crate::service::{EventId, EventKind};
use faultline_base::graph::Numbering;
use faultline_check::engine::Bounded;

/// A node takes about as much again when it is written out, which these allow for.
const BYTES_PER_NODE: usize = 256;
const BYTES_PER_EDGE_OR_LITERAL: usize = 32;
const WORK_PER_NODE: usize = 16;

/// The graphs that describe partners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuidelineKind {
    Operating,
    /// The operating guideline before its false nodes are removed.
    WithFalseNodes,
    /// It has only the events that a stable situation activates.
    InteractionGraph,
}

impl GuidelineKind {
    pub(in crate::service) fn selection(self) -> EventSelection {
        match self {
            Self::Operating | Self::WithFalseNodes => EventSelection::All,
            Self::InteractionGraph => EventSelection::Activated,
        }
    }
}

/// What a node of the guideline stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Node(NodeId),
    Empty,
    /// The nodes that are evidently false for one reason are shown as one.
    EvidentlyFalse(Violation),
}

struct Derivation<'a> {
    graph: &'a KnowledgeGraph,
    space: &'a mut KnowledgeSpace,
    kind: GuidelineKind,
    max_nodes: usize,
    origins: Numbering<Origin>,
}

/// The `max_nodes` nodes that are nearest to the root.
pub fn derive(
    graph: &KnowledgeGraph,
    space: &mut KnowledgeSpace,
    kind: GuidelineKind,
    max_nodes: usize,
) -> Bounded<Guideline> {
    let screening = match space.initial_situation() {
        Ok(situation) => space.compute_from(situation)?,
        Err(channel) => Err(Violation::Overflow(channel)),
    };
    let root = match screening {
        Ok(()) => Origin::Node(ROOT),
        Err(violation) => Origin::EvidentlyFalse(violation),
    };
    let origins = Numbering::starting_at(root);
    Derivation {
        graph,
        space,
        kind,
        max_nodes,
        origins,
    }
    .run()
}

impl Derivation<'_> {
    fn run(mut self) -> Bounded<Guideline> {
        let mut nodes = Vec::new();
        let mut bytes = self.graph.bytes();
        while let Some((number, origin)) = self.origins.next_open() {
            let mut node = match origin {
                Origin::Node(id) => self.knowledge_node(id)?,
                Origin::Empty => self.empty_node(number as NodeId),
                Origin::EvidentlyFalse(violation) => {
                    self.bare_false_node(&of_violation(self.space, violation))
                }
            };
            node.name = number.to_string();
            let literals: usize = node.annotation.clauses().iter().map(Vec::len).sum();
            bytes += BYTES_PER_NODE + BYTES_PER_EDGE_OR_LITERAL * (node.edges.len() + literals);
            nodes.push(node);
            self.space.progress = Progress {
                nodes: nodes.len(),
                bytes,
            };
            self.space.spend(WORK_PER_NODE)?;
        }
        Ok(Guideline {
            labels: self.space.service.labels(),
            nodes,
        })
    }

    fn shows_false_nodes(&self) -> bool {
        self.kind == GuidelineKind::WithFalseNodes
    }

    fn empty_node(&self, own_number: NodeId) -> GuidelineNode {
        let loops = self.space.service.events().map(|event| (event, own_number));
        GuidelineNode {
            edges: loops.collect(),
            ..GuidelineNode::default()
        }
    }

    /// It has no edges.
    fn bare_false_node(&self, diagnosis: &Diagnosis) -> GuidelineNode {
        let outcome = diagnosis.outcome(&self.space.inner);
        let why = WhyFalse {
            reason: outcome.message,
            elements: outcome.elements,
        };
        GuidelineNode {
            annotation: Annotation::always_false(),
            why_false: Some(Box::new(why)),
            ..GuidelineNode::default()
        }
    }

    fn knowledge_node(&mut self, id: NodeId) -> Bounded<GuidelineNode> {
        let mut node = GuidelineNode::default();
        if let Some(defect) = self.graph.defect(id) {
            node = self.bare_false_node(&of_defect(self.space, defect));
            if !self.shows_false_nodes() {
                return Ok(node);
            }
        }
        let stable = self.space.stable_situations(self.graph.knowledge(id));
        node.annotation = self.annotation(id, &stable);
        let events = match self.kind.selection() {
            EventSelection::All => Vec::from_iter(self.space.service.events()),
            _ => activated_events(&stable),
        };
        for event in events {
            let Some(target) = self.target(id, event)? else {
                continue;
            };
            if self.origins.len() < self.max_nodes || self.origins.find(&target).is_some() {
                node.edges
                    .push((event, self.origins.number(target) as NodeId));
            } else if target != Origin::Empty {
                node.is_partial = true;
            }
        }
        Ok(node)
    }

    /// `None` if the guideline has no edge for the event.
    fn target(&mut self, id: NodeId, event: EventId) -> Bounded<Option<Origin>> {
        if let Some(target) = self.graph.any_target(id, event) {
            let is_shown = self.shows_false_nodes() || !self.graph.is_removed(target);
            return Ok(is_shown.then_some(Origin::Node(target)));
        }
        let knowledge = self.graph.knowledge(id);
        if self.space.has_cut_state(knowledge) {
            return Ok(None);
        }
        // The graph lacks the edge because its target is either empty or evidently false.
        Ok(match self.space.compute_after(knowledge, event)? {
            Ok(()) => Some(Origin::Empty),
            Err(violation) if self.shows_false_nodes() => Some(Origin::EvidentlyFalse(violation)),
            Err(_) => None,
        })
    }

    /// A clause for each stable situation: the events that move it on, any send that the guideline
    /// allows, and `final` if it is. A false node keeps the literals that it would need.
    fn annotation(&self, id: NodeId, situations: &[StableSituation]) -> Annotation {
        let service = &self.space.service;
        let mut sends = Vec::new();
        if self.kind.selection() == EventSelection::All {
            sends.extend(self.graph.sends(id, service));
        }
        let is_literal = |&event: &EventId| {
            let is_covered = !sends.is_empty() && service.kind(event) == EventKind::Send;
            !is_covered && (self.graph.is_removed(id) || self.graph.target(id, event).is_some())
        };
        let clause = |stable: &StableSituation| {
            let mut clause: Vec<EventId> = stable.events().filter(is_literal).collect();
            clause.extend(&sends);
            if stable.is_final {
                clause.push(FINAL);
            }
            clause
        };
        Annotation::new(situations.iter().map(clause).collect())
    }
}
