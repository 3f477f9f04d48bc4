//! The graph of a partner's knowledges, and the removal of its false nodes.

use super::GuidelineSize;
use super::interface::{EventId, EventKind, Service};
use super::knowledge::{Entry, Fault, Observer, Situation, Store, Stuck};
use super::tidy::tidy_events;
use faultline_check::engine::{Bounded, Limit};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

/// Which events a node gets an edge for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// The operating guideline.
    All,
    /// The interaction graph: only what a stuck or final state waits for.
    Needed,
    /// See [`tidy_events`]. The search gives up where no diagram could show the result.
    Tidy,
}

const MOST_TIDY_NODES: u32 = 2000;

/// Why a node fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    /// Nothing that is left moves this state on.
    Stuck(Situation),
    /// No final state can be reached from this one.
    Endless(Situation),
}

/// Node 0 is the root. The empty node and the nodes that are false at first sight are left out,
/// with their edges.
#[derive(Default)]
pub struct KnowledgeGraph {
    pub nodes: Store<Entry>,
    /// Where each node's edges end.
    ends: Vec<u32>,
    events: Vec<EventId>,
    targets: Vec<u32>,
    fallen: FixedBitSet,
    pub falls: FxHashMap<u32, Fall>,
}

/// What [`Observer::follow`] gave, with a limit passed on and a false knowledge as `false`.
pub fn is_sane(outcome: Result<(), Fault>) -> Bounded<bool> {
    match outcome {
        Err(Fault::Limit(limit)) => Err(limit),
        _ => Ok(outcome.is_ok()),
    }
}

impl KnowledgeGraph {
    /// A doubtful node gets no edges and never falls.
    pub fn build(observer: &mut Observer, root: Situation, offer: Offer) -> Bounded<Self> {
        let mut graph = Self::default();
        if !is_sane(observer.start(root))? {
            return Ok(graph);
        }
        graph.nodes.add(&observer.result);
        let (mut knowledge, mut events) = (Vec::new(), Vec::from_iter(observer.service.events()));
        let has_all_edges = offer == Offer::All && observer.inner.limit().is_none();
        // The edge by which each node that has no edges yet was found.
        let mut arrivals = VecDeque::from([None]);
        while let Some(arrival) = arrivals.pop_front() {
            knowledge.clear();
            knowledge.extend_from_slice(graph.nodes.get(graph.ends.len() as u32));
            match offer {
                Offer::All => {}
                Offer::Needed => events = needed(&observer.stuck(&knowledge)),
                Offer::Tidy if graph.nodes.count() > MOST_TIDY_NODES => return Err(Limit::Effort),
                Offer::Tidy => {
                    events = tidy_events(&observer.inner.clone(), &observer.stuck(&knowledge))
                }
            }
            let mut earlier = arrival
                .map_or(0..0, |(source, _)| graph.range(source))
                .peekable();
            for &event in if observer.is_doubtful(&knowledge) {
                &[]
            } else {
                &events[..]
            } {
                let between = earlier
                    .next_if(|&at| graph.events[at] == event)
                    .map(|at| graph.targets[at]);
                if let Some(known) = arrival.and_then(|(_, last)| {
                    graph.in_other_order(between, [last, event], &observer.service)
                }) {
                    known
                        .into_iter()
                        .for_each(|target| graph.add_edge(event, target));
                } else if is_sane(observer.follow(&knowledge, event))?
                    && !observer.result.is_empty()
                {
                    let (fresh, target) = (graph.nodes.count(), graph.nodes.add(&observer.result));
                    arrivals.extend(
                        (target == fresh)
                            .then_some(has_all_edges.then_some((graph.ends.len() as u32, event))),
                    );
                    graph.add_edge(event, target);
                }
            }
            graph.end_node();
            observer.held = (graph.ends.len(), graph.bytes());
            observer.spend(events.len())?;
        }
        graph.remove_stuck(observer, offer)?;
        Ok(graph)
    }

    /// Two sends lead to the same node in either order, and so do two receives. So most edges of a
    /// node that was found by `last` can be read off earlier nodes, with no knowledge computed.
    /// `between` is where the event leads before `last`. `None` if this edge cannot be read off.
    #[inline]
    fn in_other_order(
        &self,
        between: Option<u32>,
        [last, event]: [EventId; 2],
        service: &Service,
    ) -> Option<Option<u32>> {
        if event == last
            || service.kind(event) != service.kind(last)
            || service.kind(event) == EventKind::Synchronize
        {
            return None;
        }
        between.map_or(Some(None), |node| {
            ((node as usize) < self.ends.len()).then(|| self.any_target(node, last))
        })
    }

    pub fn over(nodes: Store<Entry>) -> Self {
        Self {
            nodes,
            ..Self::default()
        }
    }

    /// Adds an edge to the first node that has not been ended. Its events must come in order.
    pub fn add_edge(&mut self, event: EventId, target: u32) {
        self.events.push(event);
        self.targets.push(target);
    }

    pub fn end_node(&mut self) {
        self.ends.push(self.events.len() as u32);
    }

    /// With room for the reversed edges, which a removal may need.
    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + 16 * self.ends.len() + 10 * self.events.len()
    }

    pub fn is_fallen(&self, node: u32) -> bool {
        self.fallen.contains(node as usize)
    }

    pub fn root_survives(&self) -> bool {
        self.nodes.count() > 0 && !self.is_fallen(0)
    }

    pub fn fall(&mut self, node: u32, why: Fall) {
        self.fallen.grow_and_insert(node as usize);
        self.falls.insert(node, why);
    }

    #[inline]
    fn range(&self, node: u32) -> Range<usize> {
        node.checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]) as usize
            ..self.ends[node as usize] as usize
    }

    /// Also one that fell.
    #[inline]
    pub fn any_target(&self, node: u32, event: EventId) -> Option<u32> {
        let range = self.range(node);
        self.events[range.clone()]
            .binary_search(&event)
            .ok()
            .map(|at| self.targets[range.start + at])
    }

    /// Also those into nodes that fell.
    pub fn all_edges(&self, node: u32) -> impl Iterator<Item = (EventId, u32)> + Clone + '_ {
        let range = self.range(node);
        self.events[range.clone()]
            .iter()
            .copied()
            .zip(self.targets[range].iter().copied())
    }

    pub fn edges(&self, node: u32) -> impl Iterator<Item = (EventId, u32)> + Clone + '_ {
        self.all_edges(node)
            .filter(|&(_, target)| !self.is_fallen(target))
    }

    pub fn target(&self, node: u32, event: EventId) -> Option<u32> {
        self.any_target(node, event)
            .filter(|&target| !self.is_fallen(target))
    }

    /// The nodes that survive and can be reached, nearest first.
    pub fn survivors(&self) -> Vec<u32> {
        let mut seen = FixedBitSet::with_capacity(self.ends.len());
        let (mut found, mut next) = (Vec::from_iter(self.root_survives().then_some(0)), 0);
        seen.extend(found.iter().map(|&root| root as usize));
        while let Some(&node) = found.get(next) {
            found.extend(
                self.edges(node)
                    .map(|(_, target)| target)
                    .filter(|&target| !seen.put(target as usize)),
            );
            next += 1;
        }
        found
    }

    /// Of a graph from [`Self::build`], in which every node is reached until one falls.
    pub fn size(&self) -> GuidelineSize {
        if self.falls.is_empty() {
            return GuidelineSize {
                nodes: self.ends.len(),
                edges: self.events.len(),
            };
        }
        let nodes = self.survivors();
        GuidelineSize {
            nodes: nodes.len(),
            edges: nodes.iter().map(|&node| self.edges(node).count()).sum(),
        }
    }

    /// The sources of the edges into each node.
    pub fn reversed(&self) -> impl Fn(u32) -> Vec<u32> + use<> {
        let mut first = vec![0u32; self.ends.len() + 2];
        self.targets
            .iter()
            .for_each(|&target| first[target as usize + 2] += 1);
        (1..first.len()).for_each(|at| first[at] += first[at - 1]);
        let mut sources = vec![0; self.targets.len()];
        for node in 0..self.ends.len() as u32 {
            for (_, target) in self.all_edges(node) {
                sources[first[target as usize + 1] as usize] = node;
                first[target as usize + 1] += 1;
            }
        }
        move |node| {
            sources[first[node as usize] as usize..first[node as usize + 1] as usize].to_vec()
        }
    }

    pub fn sends(&self, node: u32, service: &Service) -> impl Iterator<Item = EventId> {
        self.edges(node)
            .map(|(event, _)| event)
            .filter(|&event| service.kind(event) == EventKind::Send)
    }

    /// A state of the node whose clause its edges do not meet.
    fn unmet(&self, node: u32, observer: &mut Observer, offer: Offer) -> Option<Situation> {
        let knowledge = self.nodes.get(node);
        if offer == Offer::All && self.sends(node, &observer.service).next().is_some()
            || observer.is_doubtful(knowledge)
        {
            return None;
        }
        let is_met =
            |it: &Stuck| it.is_final || it.events().any(|event| self.target(node, event).is_some());
        observer
            .stuck(knowledge)
            .iter()
            .find(|stuck| !is_met(stuck))
            .map(|stuck| stuck.at)
    }

    /// Most edges lead to later nodes, so two passes from the back usually do, and no edge has to
    /// be reversed.
    fn remove_stuck(&mut self, observer: &mut Observer, offer: Offer) -> Bounded<()> {
        let all = 0..self.nodes.count();
        let mut open = Vec::new();
        for pass in 0..2 {
            for node in all.clone().rev() {
                let is_touched = pass == 0
                    || self
                        .all_edges(node)
                        .any(|(_, target)| self.is_fallen(target));
                if is_touched && self.review(node, observer, offer)? && pass > 0 {
                    open.push(node);
                }
            }
            if self.falls.is_empty() {
                break;
            }
        }
        if !open.is_empty() {
            let sources = self.reversed();
            while let Some(fallen) = open.pop() {
                for node in sources(fallen) {
                    open.extend(self.review(node, observer, offer)?.then_some(node));
                }
            }
        }
        Ok(())
    }

    /// Whether the node falls now.
    fn review(&mut self, node: u32, observer: &mut Observer, offer: Offer) -> Bounded<bool> {
        observer.spend(1)?;
        let unmet = if self.is_fallen(node) {
            None
        } else {
            self.unmet(node, observer, offer)
        };
        Ok(unmet.map(|at| self.fall(node, Fall::Stuck(at))).is_some())
    }
}

/// The events that some of these states wait for, in order.
pub fn needed(stuck: &[Stuck]) -> Vec<EventId> {
    let mut events: Vec<EventId> = stuck.iter().flat_map(Stuck::events).collect();
    events.sort_unstable();
    events.dedup();
    events
}
