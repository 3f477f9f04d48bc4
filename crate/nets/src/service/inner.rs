//! The states of a service by itself, with the channels left out. Every search over partners walks
//! this graph.

use super::interface::{Exchange, Service};
use faultline_check::engine::explicit::{Exploration, ReachabilityGraph, StepEdge, Strategy};
use faultline_check::engine::{Budget, Caps, Limit, Space};
use faultline_check::net::{ElementId, Guard, Net, Step};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use std::collections::VecDeque;
use std::rc::Rc;

/// The most tokens on a place and the effort of each attempt. A service may be bounded only because
/// its channels are, and then a small part of its states decides everything.
pub const ATTEMPTS: [(u32, usize); 3] = [(3, 1 << 22), (15, 1 << 25), (4095, usize::MAX)];

/// A step between two states, seen from one of them.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub exchange: u32,
    pub state: u32,
}

/// State 0 is the start.
pub struct Inner {
    pub service: Rc<Service>,
    pub graph: ReachabilityGraph,
    pub finals: FixedBitSet,
    /// The states from which a run may go on forever. Whatever leads to a cut counts.
    pub endless: FixedBitSet,
    /// The fewest steps to a final state, or `u32::MAX`.
    pub distances: Vec<u32>,
    /// For each channel, the least distance after a step on it.
    pub promise: Vec<u32>,
    first_source: Vec<u32>,
    sources: Vec<Link>,
}

impl Inner {
    pub fn explore(service: &Rc<Service>, (tokens, effort): (u32, usize), budget: &Budget) -> Self {
        let mut net = Net::clone(&service.net);
        // A service never stops for good: in a final state it still takes the steps that it can.
        if let Some(stop) = net.stop {
            net.transitions[stop].guard = Guard::FALSE;
        }
        let (net, mut half) = (Rc::new(net), budget.clone());
        half.bytes /= 2;
        let scope = Exploration {
            caps: Caps::all(tokens),
            order: Strategy::Breadth,
            effort,
        };
        let mut graph = ReachabilityGraph::explore(&net, &net.initial, scope, &half);
        let resting = graph
            .select(graph.all(), &net.at_rest().and(service.begun.clone()))
            .unwrap_or(graph.none());
        let (finals, endless) = (graph.members(resting).clone(), FixedBitSet::new());
        let (service, (distances, promise, first_source, sources)) =
            (service.clone(), Default::default());
        let mut inner = Self {
            service,
            graph,
            finals,
            endless,
            distances,
            promise,
            first_source,
            sources,
        };
        if net.finals.is_none() {
            let is_busy = |&state: &usize| {
                inner
                    .targets(state as u32)
                    .any(|it| !inner.exchange(it).needs_partner())
            };
            let busy: Vec<usize> = inner.finals.ones().filter(is_busy).collect();
            busy.into_iter()
                .for_each(|state| inner.finals.remove(state));
        }
        inner.reverse();
        (inner.endless, inner.distances) = (inner.find_endless(), inner.find_distances());
        inner.promise = inner.find_promise();
        inner
    }

    pub fn states(&self) -> u32 {
        self.graph.states()
    }

    pub fn bytes(&self) -> usize {
        64 * self.states() as usize + 16 * self.sources.len()
    }

    /// Why some states are cut, if any are.
    pub fn limit(&self) -> Option<Limit> {
        self.graph.limit()
    }

    /// Whether a larger attempt at this graph could get past the limit.
    pub fn can_pass(&self, limit: Limit) -> bool {
        matches!(limit, Limit::Effort | Limit::Tokens(..)) && self.limit() == Some(limit)
    }

    pub fn link(&self, edge: StepEdge) -> Link {
        Link {
            exchange: self.service.exchange_of[self.graph.transition(edge)],
            state: edge.to,
        }
    }

    pub fn targets(&self, state: u32) -> impl Iterator<Item = Link> + '_ {
        self.graph.edges(state).iter().map(|&edge| self.link(edge))
    }

    pub fn sources(&self, state: u32) -> &[Link] {
        &self.sources[self.first_source[state as usize] as usize
            ..self.first_source[state as usize + 1] as usize]
    }

    pub fn exchange(&self, link: Link) -> &Exchange {
        &self.service.exchanges[link.exchange as usize]
    }

    pub fn is_final(&self, state: u32) -> bool {
        self.finals.contains(state as usize)
    }

    pub fn is_acyclic(&self) -> bool {
        self.endless.is_clear()
    }

    pub fn steps(&self, edges: &[StepEdge]) -> Vec<Step> {
        edges.iter().map(|&edge| self.graph.step(edge)).collect()
    }

    /// The elements that take these steps, each once.
    pub fn elements(&self, edges: &[StepEdge]) -> Vec<ElementId> {
        let element = |&edge: &StepEdge| {
            self.service.net.transitions[self.graph.transition(edge)]
                .label
                .element
        };
        Vec::from_iter(edges.iter().map(element).collect::<IndexSet<ElementId>>())
    }

    /// A shortest way from a state into `goal`, along the steps that are `allowed`.
    pub fn way(
        &self,
        from: u32,
        allowed: impl Fn(&Exchange) -> bool,
        goal: impl Fn(u32) -> bool,
    ) -> Option<Vec<StepEdge>> {
        let mut came_by: Vec<Option<(u32, StepEdge)>> = vec![None; self.states() as usize];
        let mut open = VecDeque::from([from]);
        while let Some(state) = open.pop_front() {
            if goal(state) {
                let back = std::iter::successors(came_by[state as usize], |&(source, _)| {
                    came_by[source as usize]
                });
                return Some(
                    back.map(|(_, edge)| edge)
                        .collect::<Vec<_>>()
                        .into_iter()
                        .rev()
                        .collect(),
                );
            }
            for &edge in self
                .graph
                .edges(state)
                .iter()
                .filter(|&&edge| allowed(self.exchange(self.link(edge))))
            {
                if edge.to != from && came_by[edge.to as usize].is_none() {
                    came_by[edge.to as usize] = Some((state, edge));
                    open.push_back(edge.to);
                }
            }
        }
        None
    }

    fn reverse(&mut self) {
        let mut first = vec![0u32; self.states() as usize + 2];
        (0..self.states())
            .flat_map(|state| self.graph.edges(state))
            .for_each(|edge| first[edge.to as usize + 2] += 1);
        (1..first.len()).for_each(|at| first[at] += first[at - 1]);
        let mut sources = vec![
            Link {
                exchange: 0,
                state: 0
            };
            first[first.len() - 1] as usize
        ];
        for state in 0..self.states() {
            for link in self.targets(state) {
                let free = &mut first[link.state as usize + 1];
                sources[*free as usize] = Link { state, ..link };
                *free += 1;
            }
        }
        (self.first_source, self.sources) = (first, sources);
    }

    /// Peels off the states whose successors are all peeled off.
    fn find_endless(&self) -> FixedBitSet {
        let ways_on =
            |state: u32| self.graph.edges(state).len() as u32 + u32::from(self.graph.is_cut(state));
        let mut left: Vec<u32> = (0..self.states()).map(ways_on).collect();
        let mut open: Vec<u32> = (0..self.states())
            .filter(|&state| left[state as usize] == 0)
            .collect();
        while let Some(state) = open.pop() {
            for source in self.sources(state) {
                left[source.state as usize] -= 1;
                open.extend((left[source.state as usize] == 0).then_some(source.state));
            }
        }
        let mut endless = FixedBitSet::with_capacity(left.len());
        endless.extend((0..left.len()).filter(|&state| left[state] > 0));
        endless
    }

    fn find_distances(&self) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.states() as usize];
        self.finals.ones().for_each(|state| distances[state] = 0);
        let mut open: VecDeque<u32> = self.finals.ones().map(|state| state as u32).collect();
        while let Some(state) = open.pop_front() {
            for source in self.sources(state) {
                if distances[source.state as usize] == u32::MAX {
                    distances[source.state as usize] = distances[state as usize] + 1;
                    open.push_back(source.state);
                }
            }
        }
        distances
    }

    fn find_promise(&self) -> Vec<u32> {
        let mut promise = vec![u32::MAX; self.service.channels.len()];
        for link in (0..self.states()).flat_map(|state| self.targets(state)) {
            let Exchange {
                takes,
                gives,
                meets,
            } = self.exchange(link);
            for &event in takes.iter().chain(gives).chain(meets) {
                promise[usize::from(event)] =
                    promise[usize::from(event)].min(self.distances[link.state as usize]);
            }
        }
        promise
    }
}
