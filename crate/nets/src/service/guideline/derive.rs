//! From a graph of knowledges to a guideline, or to an excerpt of one.

use super::{Annotation, EventLabel, FINAL, Guideline, GuidelineNode};
use crate::service::explain::{Explanation, of_fall, of_fault};
use crate::service::graph::{KnowledgeGraph, Offer, is_sane, needed};
use crate::service::interface::{EventId, EventKind, Service};
use crate::service::knowledge::{Fault, Observer, Stuck};
use faultline_check::analysis::Verdict;
use faultline_check::engine::Bounded;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::{Hash, Hasher};

/// The graphs that describe partners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuidelineKind {
    Operating,
    /// The guideline with its false nodes.
    WithFalseNodes,
    InteractionGraph,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Node(u32),
    Empty,
    /// The nodes that are false at first sight for one reason are shown as one.
    Refused(Fault),
}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(if let Self::Node(node) = self {
            *node
        } else {
            u32::MAX
        });
    }
}

impl Service {
    pub fn labels(&self) -> Vec<EventLabel> {
        self.channels
            .iter()
            .map(|channel| EventLabel {
                name: channel.name.clone(),
                kind: channel.kind,
            })
            .collect()
    }
}

struct Deriving<'a> {
    graph: &'a KnowledgeGraph,
    observer: &'a mut Observer,
    view: GuidelineKind,
    most: usize,
    origins: IndexSet<Origin, FxBuildHasher>,
}

impl Guideline {
    /// The `most` nodes that are nearest to the root.
    pub(in crate::service) fn derive(
        graph: &KnowledgeGraph,
        observer: &mut Observer,
        view: GuidelineKind,
        most: usize,
    ) -> Bounded<Self> {
        let start = observer
            .first()
            .map_err(Fault::Overflow)
            .and_then(|root| observer.start(root));
        is_sane(start)?;
        let root = start.map_or_else(Origin::Refused, |()| Origin::Node(0));
        let mut deriving = Deriving {
            graph,
            observer,
            view,
            most,
            origins: IndexSet::from_iter([root]),
        };
        let (mut nodes, mut bytes) = (Vec::new(), graph.bytes());
        while let Some(&origin) = deriving.origins.get_index(nodes.len()) {
            let node = GuidelineNode {
                name: nodes.len().to_string(),
                ..deriving.node(origin)?
            };
            // A node takes about as much again when it is written out.
            bytes += 256
                + 32 * (node.edges.len() + node.annotation.0.iter().map(Vec::len).sum::<usize>());
            nodes.push(node);
            deriving.observer.held = (nodes.len(), bytes);
            deriving.observer.spend(16)?;
        }
        Ok(Self {
            labels: deriving.observer.service.labels(),
            nodes,
        })
    }
}

impl Deriving<'_> {
    fn fault(&self, explanation: Explanation) -> Option<Box<(String, Vec<String>)>> {
        let outcome = explanation.outcome(Verdict::Violated, &self.observer.service);
        Some(Box::new((outcome.message, outcome.elements)))
    }

    fn node(&mut self, origin: Origin) -> Bounded<GuidelineNode> {
        let never = Annotation(vec![Vec::new()]);
        let id = match origin {
            Origin::Node(id) => id,
            Origin::Refused(why) => {
                return Ok(GuidelineNode {
                    annotation: never,
                    fault: self.fault(of_fault(self.observer, why)),
                    ..GuidelineNode::default()
                });
            }
            Origin::Empty => {
                let own = self.origins.get_index_of(&origin).unwrap_or_default() as u32;
                return Ok(GuidelineNode {
                    edges: self
                        .observer
                        .service
                        .events()
                        .map(|event| (event, own))
                        .collect(),
                    ..GuidelineNode::default()
                });
            }
        };
        let fault = self
            .graph
            .falls
            .get(&id)
            .and_then(|&fall| self.fault(of_fall(self.observer, fall)));
        if fault.is_some() && self.view != GuidelineKind::WithFalseNodes {
            return Ok(GuidelineNode {
                annotation: never,
                fault,
                ..GuidelineNode::default()
            });
        }
        let stuck = self.observer.stuck(self.graph.nodes.get(id));
        let offered = if self.view.offer() == Offer::All {
            Vec::from_iter(self.observer.service.events())
        } else {
            needed(&stuck)
        };
        let mut node = GuidelineNode {
            annotation: self.annotation(id, &stuck),
            fault,
            ..GuidelineNode::default()
        };
        for event in offered {
            let Some(target) = self.target(id, event)? else {
                continue;
            };
            if self.origins.len() < self.most || self.origins.contains(&target) {
                node.edges
                    .push((event, self.origins.insert_full(target).0 as u32));
            } else {
                node.is_partial |= target != Origin::Empty;
            }
        }
        Ok(node)
    }

    fn target(&mut self, id: u32, event: EventId) -> Bounded<Option<Origin>> {
        let shows_false = self.view == GuidelineKind::WithFalseNodes;
        if let Some(target) = self.graph.any_target(id, event) {
            return Ok(
                (shows_false || !self.graph.is_fallen(target)).then_some(Origin::Node(target))
            );
        }
        if self.observer.is_doubtful(self.graph.nodes.get(id)) {
            return Ok(None);
        }
        let outcome = self.observer.follow(self.graph.nodes.get(id), event);
        is_sane(outcome)?;
        Ok(outcome.map_or_else(
            |why| shows_false.then_some(Origin::Refused(why)),
            |()| Some(Origin::Empty),
        ))
    }

    /// A false node keeps the literals that it would need.
    fn annotation(&self, id: u32, stuck: &[Stuck]) -> Annotation {
        let service = &self.observer.service;
        let sends = Vec::from_iter(
            self.graph
                .sends(id, service)
                .filter(|_| self.view.offer() == Offer::All),
        );
        let is_kept =
            |&event: &EventId| self.graph.is_fallen(id) || self.graph.target(id, event).is_some();
        let clause = |it: &Stuck| {
            let own = it
                .events()
                .filter(|&event| sends.is_empty() || service.kind(event) != EventKind::Send)
                .filter(is_kept);
            own.chain(sends.iter().copied())
                .chain(it.is_final.then_some(FINAL))
                .collect()
        };
        Annotation::new(stuck.iter().map(clause).collect())
    }
}

impl GuidelineKind {
    pub(in crate::service) fn offer(self) -> Offer {
        if self == Self::InteractionGraph {
            Offer::Needed
        } else {
            Offer::All
        }
    }
}
