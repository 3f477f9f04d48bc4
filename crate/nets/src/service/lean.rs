//! Looks for one partner that avoids deadlock, and builds no more of the guideline than that takes.
//!
//! Three facts keep the search narrow without losing a partner. Receiving never harms, so any
//! pending message will do, and if that fails, the node is false. Sending later never harms, so
//! only a message that a stuck state waits for is tried. And such a state has to get one of its
//! messages sooner or later, so one state's messages are enough to try.

use super::graph::{Fall, KnowledgeGraph, is_sane};
use super::interface::{EventId, EventKind};
use super::knowledge::{Entry, Observer, Situation, Store, Stuck};
use faultline_check::engine::Bounded;
use std::cmp::Reverse;

/// What to assume of a node in which the service may be in a state that was not followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Fails,
    Passes,
}

#[derive(Default)]
struct Node {
    /// The events tried so far, each with its target unless that is false at first sight.
    tried: Vec<(EventId, Option<u32>)>,
    sources: Vec<u32>,
    fall: Option<Fall>,
}

struct Search<'a> {
    observer: &'a mut Observer,
    doubt: Doubt,
    knowledges: Store<Entry>,
    nodes: Vec<Node>,
    open: Vec<u32>,
}

/// The partner, whose root has fallen if there is none.
pub fn search(observer: &mut Observer, root: Situation, doubt: Doubt) -> Bounded<KnowledgeGraph> {
    if !is_sane(observer.start(root))? {
        return Ok(KnowledgeGraph::default());
    }
    let (knowledges, nodes, open) = Default::default();
    let mut search = Search {
        observer,
        doubt,
        knowledges,
        nodes,
        open,
    };
    search.add_result();
    while let Some(node) = search.open.pop().filter(|_| search.nodes[0].fall.is_none()) {
        if search.nodes[node as usize].fall.is_none()
            && let Some(at) = search.serve(node)?
        {
            search.nodes[node as usize].fall = Some(Fall::Stuck(at));
            search.open.append(&mut search.nodes[node as usize].sources);
        }
    }
    let live: Vec<Vec<(EventId, u32)>> = (0..search.nodes.len() as u32)
        .map(|node| search.chosen(node))
        .collect();
    let mut graph = KnowledgeGraph::over(search.knowledges);
    for ((id, node), edges) in (0..).zip(&search.nodes).zip(live) {
        edges
            .into_iter()
            .for_each(|(event, target)| graph.add_edge(event, target));
        graph.end_node();
        node.fall.into_iter().for_each(|why| graph.fall(id, why));
    }
    Ok(graph)
}

impl Search<'_> {
    fn add_result(&mut self) -> u32 {
        let node = self.knowledges.add(&self.observer.result);
        if node as usize == self.nodes.len() {
            self.nodes.push(Node::default());
            self.open.push(node);
            self.observer.held = (
                self.nodes.len(),
                self.knowledges.bytes() + 192 * self.nodes.len(),
            );
        }
        node
    }

    /// The edges of the node that lead to no false node. A send is enough by itself.
    fn chosen(&self, node: u32) -> Vec<(EventId, u32)> {
        let tried = self.nodes[node as usize]
            .tried
            .iter()
            .filter_map(|&(event, target)| Some((event, target?)));
        let mut edges: Vec<_> = tried
            .filter(|&(_, target)| self.nodes[target as usize].fall.is_none())
            .collect();
        edges.sort_unstable();
        edges
            .iter()
            .find(|edge| self.observer.service.kind(edge.0) == EventKind::Send)
            .map_or(edges.clone(), |&it| vec![it])
    }

    /// Adds edges until every stuck state of the node is moved on, or tells which one cannot be.
    fn serve(&mut self, node: u32) -> Bounded<Option<Situation>> {
        let knowledge = self.knowledges.get(node).to_vec();
        if self.observer.is_doubtful(&knowledge) {
            let Entry { bag, set } = knowledge[0];
            let at = Situation {
                state: self.observer.sets.members(set)[0],
                bag,
            };
            return Ok((self.doubt == Doubt::Fails).then_some(at));
        }
        let mut unmet = self.observer.stuck(&knowledge);
        loop {
            let chosen = self.chosen(node);
            let sends = chosen
                .iter()
                .any(|edge| self.observer.service.kind(edge.0) == EventKind::Send);
            unmet.retain(|it| {
                !sends
                    && !it.is_final
                    && !it
                        .events()
                        .any(|own| chosen.iter().any(|edge| edge.0 == own))
            });
            let hardest =
                |it: &&Stuck| (!it.pending.is_empty(), !it.meets.is_empty(), it.needs.len());
            let Some(stuck) = unmet.iter().min_by_key(hardest) else {
                return Ok(None);
            };
            let Some(event) = self.next_try(node, stuck, &unmet) else {
                return Ok(Some(stuck.at));
            };
            let target =
                is_sane(self.observer.follow(&knowledge, event))?.then(|| self.add_result());
            target
                .into_iter()
                .for_each(|target| self.nodes[target as usize].sources.push(node));
            self.nodes[node as usize].tried.push((event, target));
        }
    }

    fn next_try(&self, node: u32, stuck: &Stuck, unmet: &[Stuck]) -> Option<EventId> {
        let promise = |event: EventId| self.observer.inner.promise[usize::from(event)];
        let is_tried = |event: &EventId| {
            self.nodes[node as usize]
                .tried
                .iter()
                .any(|tried| tried.0 == *event)
        };
        if stuck.pending.is_empty() {
            return stuck
                .events()
                .filter(|event| !is_tried(event))
                .min_by_key(|&it| promise(it));
        }
        // Of messages that serve as many states, the one that is sent earliest reads best.
        let served = |event: EventId| {
            unmet
                .iter()
                .filter(|other| other.pending.contains(&event))
                .count()
        };
        let best = stuck
            .pending
            .iter()
            .copied()
            .min_by_key(|&it| Reverse((served(it), promise(it))));
        best.filter(|_| !stuck.pending.iter().any(is_tried))
    }
}
