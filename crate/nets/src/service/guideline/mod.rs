//! An annotated automaton that describes all partners, with no service behind it.

mod checks;
mod derive;
mod public_view;

pub use checks::{NO_CYCLE, NO_FALSE_NODE, NO_GUIDELINE, going_round};
pub use derive::GuidelineKind;

use super::GuidelineSize;
use super::interface::{EventId, EventKind};
use indexmap::IndexSet;
use serde::Serialize;

/// The literal `final`. Any other is an event.
pub const FINAL: EventId = EventId::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EventLabel {
    pub name: String,
    pub kind: EventKind,
}

impl EventLabel {
    /// Such as `!order`.
    pub fn signed(&self) -> String {
        format!("{}{}", self.kind.sign(), self.name)
    }

    /// Such as `send "order"`.
    pub fn deed(&self) -> String {
        format!("{} \"{}\"", self.kind.verb(), self.name)
    }
}

/// Clauses, of each of which a waiting partner must offer one literal. With none it is true.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation(pub Vec<Vec<EventId>>);

impl Annotation {
    /// Leaves out each clause that follows from another.
    pub fn new(mut clauses: Vec<Vec<EventId>>) -> Self {
        for clause in &mut clauses {
            clause.sort_unstable();
            clause.dedup();
        }
        clauses.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut kept: Vec<Vec<EventId>> = Vec::new();
        for clause in clauses {
            if !kept.iter().any(|shorter| {
                shorter
                    .iter()
                    .all(|literal| clause.binary_search(literal).is_ok())
            }) {
                kept.push(clause);
            }
        }
        Self(kept)
    }

    pub fn unmet(&self, is_offered: impl Fn(EventId) -> bool) -> Option<&[EventId]> {
        self.0
            .iter()
            .find(|clause| !clause.iter().copied().any(&is_offered))
            .map(Vec::as_slice)
    }

    pub fn mentions(&self, literal: EventId) -> bool {
        self.0.iter().any(|clause| clause.contains(&literal))
    }

    pub fn written(&self, name: impl Fn(EventId) -> String, [or, and]: [&str; 2]) -> String {
        let literal = |&literal: &EventId| {
            if literal == FINAL {
                "final".to_owned()
            } else {
                name(literal)
            }
        };
        let clause =
            |clause: &Vec<EventId>| match Vec::from_iter(clause.iter().map(literal)).join(or) {
                _ if clause.is_empty() => "false".to_owned(),
                text if clause.len() > 1 && self.0.len() > 1 => format!("({text})"),
                text => text,
            };
        if self.0.is_empty() {
            "true".to_owned()
        } else {
            Vec::from_iter(self.0.iter().map(clause)).join(and)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct GuidelineNode {
    pub name: String,
    pub annotation: Annotation,
    pub edges: Vec<(EventId, u32)>,
    /// Why it is false, with the ids of the service's elements that have to do with it.
    pub fault: Option<Box<(String, Vec<String>)>>,
    /// Some of its edges lead to nodes that were left out of an excerpt.
    pub is_partial: bool,
}

/// Node 0 is the root. The act of a label is the partner's.
#[derive(Clone, Debug, Default)]
pub struct Guideline {
    pub labels: Vec<EventLabel>,
    pub nodes: Vec<GuidelineNode>,
}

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
    pub fn label(&self, event: EventId) -> &EventLabel {
        &self.labels[usize::from(event)]
    }

    pub fn node(&self, node: u32) -> &GuidelineNode {
        &self.nodes[node as usize]
    }

    pub fn is_false(&self, node: u32) -> bool {
        self.node(node).fault.is_some()
    }

    /// The node for what cannot happen. No other one can stay as it is when a message is sent or
    /// received.
    pub fn is_empty_node(&self, node: u32) -> bool {
        let GuidelineNode {
            name,
            annotation,
            edges,
            ..
        } = self.node(node);
        let is_message =
            |&(event, _): &(EventId, u32)| self.label(event).kind != EventKind::Synchronize;
        node != 0
            && annotation.0.is_empty()
            && edges.iter().all(|&(_, target)| target == node)
            && (edges.iter().any(is_message) || name == "0" && !edges.is_empty())
    }

    /// The edges of a node that lead to neither a false node nor the empty one.
    pub fn real_edges(&self, node: u32) -> impl Iterator<Item = (EventId, u32)> + '_ {
        self.node(node)
            .edges
            .iter()
            .copied()
            .filter(|&(_, target)| !self.is_false(target) && !self.is_empty_node(target))
    }

    /// The nodes that can be reached through those that are `passed`, nearest first, each with the
    /// way into it.
    pub(super) fn reached(
        &self,
        passed: impl Fn(u32) -> bool,
    ) -> (IndexSet<u32>, Vec<Option<(usize, EventId)>>) {
        let (mut nodes, mut came_by, mut next) = (IndexSet::from([0]), vec![None], 0);
        while let Some(&node) = nodes.get_index(next) {
            for &(event, target) in self.node(node).edges.iter().filter(|_| passed(node)) {
                came_by.extend(nodes.insert(target).then_some(Some((next, event))));
            }
            next += 1;
        }
        (nodes, came_by)
    }

    pub fn size(&self) -> GuidelineSize {
        let (nodes, _) = self.reached(|node| !self.is_false(node));
        let real = nodes
            .into_iter()
            .filter(|&node| !self.is_false(node) && !self.is_empty_node(node));
        real.fold(GuidelineSize::default(), |size, node| GuidelineSize {
            nodes: size.nodes + 1,
            edges: size.edges + self.real_edges(node).count(),
        })
    }

    /// The nearest ones first.
    pub fn false_nodes(&self, most: usize) -> Vec<FalseNode> {
        let (nodes, came_by) = self.reached(|_| true);
        let found = nodes.iter().zip(&came_by).filter_map(|(&node, &way_in)| {
            let (reason, elements) = (**self.node(node).fault.as_ref()?).clone();
            let back = std::iter::successors(way_in, |&(source, _)| came_by[source]);
            let mut path: Vec<String> = back.map(|(_, event)| self.label(event).signed()).collect();
            path.reverse();
            Some(FalseNode {
                node: self.node(node).name.clone(),
                path,
                reason,
                elements,
            })
        });
        found.take(most).collect()
    }
}
