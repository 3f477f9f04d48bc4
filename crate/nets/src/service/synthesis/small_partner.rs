//! Looks for one partner that avoids deadlock, and builds no more of the graph than that takes.
//!
//! The search is depth-first with backtracking. A node gets edges only until each of its stable
//! situations is moved on, and gets others when their targets turn out false. Three facts keep it
//! narrow without losing a partner:
//!
//! - Receiving never harms. So any pending message will do, and if that fails, the node is false.
//! - Sending later never harms. So only a message that a stable situation awaits is tried.
//! - A stable situation has to get one of its messages sooner or later. So it is enough to try the
//!   messages of one.

use super::graph::{Defect, KnowledgeGraph, NodeId, ROOT};
use crate::service::knowledge::{
    KnowledgeSpace, Progress, Situation, SituationGroup, SliceInterner, StableSituation,
};
use crate::service::{EventId, EventKind};
use faultline_check::engine::Bounded;
use std::cmp::Reverse;

const BYTES_PER_NODE: usize = 192;

/// What to assume of a node that has a cut state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AtCut {
    /// A partner that is found is certain.
    AssumeFalse,
    /// If none is found, that is certain.
    AssumeTrue,
}

#[derive(Default)]
struct SearchNode {
    /// The events tried so far, each with its target unless that is evidently false.
    tried: Vec<(EventId, Option<NodeId>)>,
    /// The nodes that must be looked at again if this one is false.
    sources: Vec<NodeId>,
    /// For a false node, the situation that cannot be moved on.
    deadlock: Option<Situation>,
}

struct Search<'a> {
    space: &'a mut KnowledgeSpace,
    at_cut: AtCut,
    knowledges: SliceInterner<SituationGroup>,
    nodes: Vec<SearchNode>,
    open: Vec<NodeId>,
}

/// The partner. Its root does not survive if there is none.
pub fn search(
    space: &mut KnowledgeSpace,
    root: Situation,
    at_cut: AtCut,
) -> Bounded<KnowledgeGraph> {
    if space.compute_from(root)?.is_err() {
        return Ok(KnowledgeGraph::default());
    }
    let mut search = Search {
        space,
        at_cut,
        knowledges: SliceInterner::default(),
        nodes: Vec::new(),
        open: Vec::new(),
    };
    search.add_computed_node();
    while !search.is_false(ROOT)
        && let Some(node) = search.open.pop()
    {
        if !search.is_false(node)
            && let Some(deadlock) = search.expand(node)?
        {
            let false_node = &mut search.nodes[node as usize];
            false_node.deadlock = Some(deadlock);
            search.open.append(&mut false_node.sources);
        }
    }
    Ok(search.into_graph())
}

impl Search<'_> {
    fn is_false(&self, node: NodeId) -> bool {
        self.nodes[node as usize].deadlock.is_some()
    }

    fn is_send(&self, event: EventId) -> bool {
        self.space.service.kind(event) == EventKind::Send
    }

    fn add_computed_node(&mut self) -> NodeId {
        let node = self.knowledges.intern(self.space.computed());
        if node as usize == self.nodes.len() {
            self.nodes.push(SearchNode::default());
            self.open.push(node);
            self.space.progress = Progress {
                nodes: self.nodes.len(),
                bytes: self.knowledges.bytes() + BYTES_PER_NODE * self.nodes.len(),
            };
        }
        node
    }

    /// The edges of the node that lead to no false node. A send is enough by itself.
    fn chosen_edges(&self, node: NodeId) -> Vec<(EventId, NodeId)> {
        let mut edges = Vec::new();
        for &(event, target) in &self.nodes[node as usize].tried {
            if let Some(target) = target
                && !self.is_false(target)
            {
                edges.push((event, target));
            }
        }
        edges.sort_unstable();
        match edges.iter().find(|&&(event, _)| self.is_send(event)) {
            Some(&send) => vec![send],
            None => edges,
        }
    }

    /// Adds edges until every stable situation of the node is moved on, or returns one that cannot
    /// be.
    fn expand(&mut self, node: NodeId) -> Bounded<Option<Situation>> {
        let knowledge = self.knowledges.get(node).to_vec();
        if self.space.has_cut_state(&knowledge) {
            let SituationGroup { bag, set } = knowledge[0];
            let any_situation = Situation {
                state: self.space.members(set)[0],
                bag,
            };
            return Ok((self.at_cut == AtCut::AssumeFalse).then_some(any_situation));
        }
        let mut unserved = self.space.stable_situations(&knowledge);
        unserved.retain(|stable| !stable.is_final);
        loop {
            for (event, _) in self.chosen_edges(node) {
                if self.is_send(event) {
                    return Ok(None);
                }
                unserved.retain(|stable| stable.events().all(|own| own != event));
            }
            let Some(stable) = unserved.iter().min_by_key(|stable| ways_out(stable)) else {
                return Ok(None);
            };
            let Some(event) = self.next_event(node, stable, &unserved) else {
                return Ok(Some(stable.situation));
            };
            let mut target = None;
            if self.space.compute_after(&knowledge, event)?.is_ok() {
                let successor = self.add_computed_node();
                self.nodes[successor as usize].sources.push(node);
                target = Some(successor);
            }
            self.nodes[node as usize].tried.push((event, target));
        }
    }

    /// The event to try next for `stable`, which is one of `unserved`.
    fn next_event(
        &self,
        node: NodeId,
        stable: &StableSituation,
        unserved: &[StableSituation],
    ) -> Option<EventId> {
        let distance = |event: EventId| self.space.inner.distance_after(event);
        let tried = &self.nodes[node as usize].tried;
        let is_tried = |event: &EventId| tried.iter().any(|(earlier, _)| earlier == event);
        if stable.pending.is_empty() {
            let untried = stable.events().filter(|event| !is_tried(event));
            return untried.min_by_key(|&event| distance(event));
        }
        if stable.pending.iter().any(is_tried) {
            return None;
        }
        // Of messages that serve as many situations, the one that is sent earliest reads best.
        let served = |event: EventId| {
            unserved
                .iter()
                .filter(|other| other.pending.contains(&event))
                .count()
        };
        let pending = stable.pending.iter().copied();
        pending.min_by_key(|&event| Reverse((served(event), distance(event))))
    }

    fn into_graph(self) -> KnowledgeGraph {
        let nodes = 0..self.nodes.len() as NodeId;
        let chosen: Vec<_> = nodes.clone().map(|node| self.chosen_edges(node)).collect();
        let mut graph = KnowledgeGraph::with_nodes(self.knowledges);
        for (node, edges) in nodes.zip(chosen) {
            for (event, target) in edges {
                graph.add_edge(event, target);
            }
            graph.finish_node();
            if let Some(situation) = self.nodes[node as usize].deadlock {
                graph.remove(node, Defect::Deadlock(situation));
            }
        }
        graph
    }
}

/// Orders situations by how easy they are to move on. The hardest is served first.
fn ways_out(stable: &StableSituation) -> impl Ord + use<> {
    let can_receive = !stable.pending.is_empty();
    let can_synchronize = !stable.synchronous.is_empty();
    (can_receive, can_synchronize, stable.awaited.len())
}
