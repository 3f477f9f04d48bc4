//! Builds the knowledge graph, breadth first.
//!
//! Two sends lead to the same node in either order, and so do two receives. So most edges of the
//! whole graph can be read off earlier nodes, with no knowledge computed: if `a` led from node `p`
//! to this one, then `b` leads from here to where `b` and then `a` lead from `p`.

use super::drawable::drawable_events;
use super::graph::{KnowledgeGraph, NodeId};
use crate::service::knowledge::{Knowledge, KnowledgeSpace, Progress, Situation, activated_events};
use crate::service::{EventId, EventKind, Service};
use faultline_check::engine::{Bounded, Limit};
use std::collections::VecDeque;

/// No diagram could show a larger partner, even after it is minimized.
const MAX_DRAWABLE_NODES: u32 = 2000;

/// Which events a node gets an edge for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventSelection {
    /// This gives the operating guideline.
    All,
    /// Only those that a stable situation activates. This gives Weinberg's interaction graph.
    Activated,
    /// See [`drawable_events`].
    Drawable,
}

/// The edge by which a node was first reached.
#[derive(Clone, Copy)]
struct Arrival {
    parent: NodeId,
    event: EventId,
}

/// What the other order of two events tells about an edge.
enum Commuted {
    Edge(NodeId),
    NoEdge,
    Unknown,
}

struct Construction<'a> {
    space: &'a mut KnowledgeSpace,
    graph: KnowledgeGraph,
    /// Whether each node gets all the edges that it can have, so that they may be read off.
    is_complete: bool,
    /// One entry for each node that is not finished. It is `None` where no edge can be read off.
    arrivals: VecDeque<Option<Arrival>>,
}

/// The graph before any false node is removed. It has no node if the root is evidently false.
pub fn construct(
    space: &mut KnowledgeSpace,
    root: Situation,
    selection: EventSelection,
) -> Bounded<KnowledgeGraph> {
    let mut graph = KnowledgeGraph::default();
    if space.compute_from(root)?.is_err() {
        return Ok(graph);
    }
    graph.add_node(space.computed());
    let construction = Construction {
        is_complete: selection == EventSelection::All && space.inner.limit().is_none(),
        space,
        graph,
        arrivals: VecDeque::from([None]),
    };
    construction.run(selection)
}

impl Construction<'_> {
    fn run(mut self, selection: EventSelection) -> Bounded<KnowledgeGraph> {
        let mut knowledge = Vec::new();
        let mut events = Vec::from_iter(self.space.service.events());
        while let Some(arrival) = self.arrivals.pop_front() {
            knowledge.clear();
            knowledge.extend_from_slice(self.graph.knowledge(self.graph.finished_count()));
            match selection {
                EventSelection::All => {}
                EventSelection::Activated => {
                    events = activated_events(&self.space.stable_situations(&knowledge));
                }
                EventSelection::Drawable => {
                    if self.graph.node_count() > MAX_DRAWABLE_NODES {
                        return Err(Limit::Effort);
                    }
                    let stable = self.space.stable_situations(&knowledge);
                    events = drawable_events(&self.space.inner, &stable);
                }
            }
            if !self.space.has_cut_state(&knowledge) {
                self.add_edges(&knowledge, &events, arrival)?;
            }
            self.graph.finish_node();
            self.space.progress = Progress {
                nodes: self.graph.finished_count() as usize,
                bytes: self.graph.bytes(),
            };
            self.space.spend(events.len())?;
        }
        Ok(self.graph)
    }

    #[inline]
    fn add_edges(
        &mut self,
        knowledge: &Knowledge,
        events: &[EventId],
        arrival: Option<Arrival>,
    ) -> Bounded<()> {
        // The parent's edges are ordered as `events` is, so one pass over both pairs them.
        let parent_edges = arrival.map_or(0..0, |arrival| self.graph.edge_range(arrival.parent));
        let mut parent_edges = parent_edges.peekable();
        for &event in events {
            let sibling = parent_edges
                .next_if(|&edge| self.graph.edge_event(edge) == event)
                .map(|edge| self.graph.edge_target(edge));
            let commuted = match arrival {
                Some(arrival) if commute(&self.space.service, arrival.event, event) => {
                    self.read_off(sibling, arrival.event)
                }
                _ => Commuted::Unknown,
            };
            match commuted {
                Commuted::Edge(target) => self.graph.add_edge(event, target),
                Commuted::NoEdge => {}
                Commuted::Unknown => self.compute_edge(knowledge, event)?,
            }
        }
        Ok(())
    }

    /// `sibling` is where the event in question leads from the parent.
    #[inline]
    fn read_off(&self, sibling: Option<NodeId>, arrival_event: EventId) -> Commuted {
        let Some(sibling) = sibling else {
            return Commuted::NoEdge;
        };
        if sibling >= self.graph.finished_count() {
            return Commuted::Unknown;
        }
        match self.graph.any_target(sibling, arrival_event) {
            Some(target) => Commuted::Edge(target),
            None => Commuted::NoEdge,
        }
    }

    #[inline]
    fn compute_edge(&mut self, knowledge: &Knowledge, event: EventId) -> Bounded<()> {
        let is_false = self.space.compute_after(knowledge, event)?.is_err();
        if is_false || self.space.computed().is_empty() {
            return Ok(());
        }
        let fresh = self.graph.node_count();
        let target = self.graph.add_node(self.space.computed());
        if target == fresh {
            let arrival = Arrival {
                parent: self.graph.finished_count(),
                event,
            };
            self.arrivals.push_back(self.is_complete.then_some(arrival));
        }
        self.graph.add_edge(event, target);
        Ok(())
    }
}

/// Whether these are two different sends, or two different receives.
#[inline]
fn commute(service: &Service, one: EventId, other: EventId) -> bool {
    one != other
        && service.kind(one) == service.kind(other)
        && service.kind(one) != EventKind::Synchronize
}
