//! The inner graph: the reachability graph of a service with its channels left out, so that every
//! message is there when it is awaited. Every search over partners walks this graph.
//!
//! It may be partial. A *cut* state is one whose steps were not all followed.

use super::interface::{EventId, Exchange, ExchangeId, SILENT, Service};
use faultline_base::graph::{Predecessors, UNREACHED, distances, shortest_path};
use faultline_check::engine::explicit::{Exploration, ReachabilityGraph, StepEdge, Strategy};
use faultline_check::engine::{Budget, Caps, Limit, Space};
use faultline_check::net::{ElementId, Guard, Net, Step};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use std::rc::Rc;

/// The number of a state of the inner graph.
pub type InnerState = u32;

pub const INITIAL: InnerState = 0;

const BYTES_PER_STATE: usize = 64;
const BYTES_PER_EDGE: usize = 16;

/// How much of the inner graph is explored.
#[derive(Clone, Copy)]
struct Attempt {
    tokens_per_place: u32,
    effort: usize,
}

/// A service may be bounded only because its channels are. Then a small part of its infinite inner
/// graph decides everything, so the first attempts are small.
const ATTEMPTS: [Attempt; 3] = [
    Attempt {
        tokens_per_place: 3,
        effort: 1 << 22,
    },
    Attempt {
        tokens_per_place: 15,
        effort: 1 << 25,
    },
    Attempt {
        tokens_per_place: 4095,
        effort: usize::MAX,
    },
];

/// A step as seen from one of its two states: what it does on the channels, and the other state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbor {
    pub exchange: ExchangeId,
    pub state: InnerState,
}

pub struct InnerGraph {
    pub service: Rc<Service>,
    pub graph: ReachabilityGraph,
    /// An index into [`ATTEMPTS`].
    attempt: usize,
    finals: FixedBitSet,
    /// The states from which a run may go on forever, or reach a cut state.
    endless: FixedBitSet,
    /// By state: the fewest steps to a final state, or [`UNREACHED`].
    distances: Vec<u32>,
    /// By channel: the least distance after a step on it.
    distances_after: Vec<u32>,
    predecessors: Predecessors<Neighbor>,
}

impl InnerGraph {
    /// The first and smallest attempt.
    pub fn explore(service: &Rc<Service>, budget: &Budget) -> Self {
        Self::of_attempt(service, 0, budget)
    }

    /// The next attempt, if a search ended at this graph's own limit and a larger one may pass it.
    pub fn extended_past(&self, limit: Limit, budget: &Budget) -> Option<Self> {
        let may_pass =
            matches!(limit, Limit::Effort | Limit::Tokens(..)) && self.limit() == Some(limit);
        let next = self.attempt + 1;
        (may_pass && next < ATTEMPTS.len()).then(|| Self::of_attempt(&self.service, next, budget))
    }

    fn of_attempt(service: &Rc<Service>, attempt: usize, budget: &Budget) -> Self {
        let mut net = Net::clone(&service.net);
        // A service never stops for good: in a final state it still takes the steps that it can.
        if let Some(stop) = net.stop {
            net.transitions[stop].guard = Guard::FALSE;
        }
        let net = Rc::new(net);
        // The other half of the memory is for the knowledges.
        let mut own_budget = budget.clone();
        own_budget.bytes /= 2;
        let exploration = Exploration {
            caps: Caps::all(ATTEMPTS[attempt].tokens_per_place),
            strategy: Strategy::BreadthFirst,
            effort: ATTEMPTS[attempt].effort,
        };
        let mut graph = ReachabilityGraph::explore(&net, &net.initial, exploration, &own_budget);
        let is_at_rest = net.at_rest().and(service.has_begun.clone());
        let resting = graph
            .select(graph.all(), &is_at_rest)
            .unwrap_or(graph.none());

        let mut inner = Self {
            service: service.clone(),
            finals: graph.members(resting).clone(),
            graph,
            attempt,
            endless: FixedBitSet::new(),
            distances: Vec::new(),
            distances_after: Vec::new(),
            predecessors: Predecessors::default(),
        };
        // A net says which markings are final. A process is not final while it can go on by itself.
        if net.finals.is_none() {
            for state in Vec::from_iter(inner.finals.ones()) {
                inner
                    .finals
                    .set(state, inner.always_needs_partner(state as InnerState));
            }
        }
        inner.predecessors = inner.find_predecessors();
        inner.endless = inner.find_endless();
        inner.distances = inner.find_distances();
        inner.distances_after = inner.find_distances_after();
        inner
    }

    pub fn state_count(&self) -> u32 {
        self.graph.states()
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_STATE * self.state_count() as usize
            + BYTES_PER_EDGE * self.predecessors.edge_count()
    }

    /// Why some states are cut, if any are.
    pub fn limit(&self) -> Option<Limit> {
        self.graph.limit()
    }

    pub fn is_cut(&self, state: InnerState) -> bool {
        self.graph.is_cut(state)
    }

    pub fn is_final(&self, state: InnerState) -> bool {
        self.finals.contains(state as usize)
    }

    /// It may as well reach a cut state, behind which anything is possible.
    pub fn may_run_forever(&self, state: InnerState) -> bool {
        self.endless.contains(state as usize)
    }

    pub fn is_acyclic(&self) -> bool {
        self.endless.is_clear()
    }

    /// Whether each step from the state takes a message or synchronizes.
    pub fn always_needs_partner(&self, state: InnerState) -> bool {
        self.exchanges_from(state).all(Exchange::needs_partner)
    }

    /// The fewest steps to a final state, or [`UNREACHED`].
    pub fn distance_to_final(&self, state: InnerState) -> u32 {
        self.distances[state as usize]
    }

    /// How near to a final state a step on this channel can bring the service.
    pub fn distance_after(&self, channel: EventId) -> u32 {
        self.distances_after[usize::from(channel)]
    }

    pub fn edges(&self, state: InnerState) -> &[StepEdge] {
        self.graph.edges(state)
    }

    pub fn exchange_id(&self, edge: StepEdge) -> ExchangeId {
        self.service.exchange_ids[self.graph.transition(edge)]
    }

    pub fn exchange(&self, edge: StepEdge) -> &Exchange {
        self.service.exchange(self.graph.transition(edge))
    }

    pub fn exchanges_from(&self, state: InnerState) -> impl Iterator<Item = &Exchange> {
        self.edges(state).iter().map(|&edge| self.exchange(edge))
    }

    pub fn successors(&self, state: InnerState) -> impl Iterator<Item = Neighbor> + '_ {
        let neighbor = |&edge| Neighbor {
            exchange: self.exchange_id(edge),
            state: edge.to,
        };
        self.edges(state).iter().map(neighbor)
    }

    pub fn silent_successors(&self, state: InnerState) -> impl Iterator<Item = InnerState> + '_ {
        let silent = self
            .successors(state)
            .filter(|next| next.exchange == SILENT);
        silent.map(|next| next.state)
    }

    /// The exchange and the source of each step into the state.
    pub fn predecessors(&self, state: InnerState) -> impl Iterator<Item = (&Exchange, InnerState)> {
        let neighbors = self.predecessors.of(state as usize).iter();
        neighbors.map(|source| {
            (
                &self.service.exchanges[source.exchange as usize],
                source.state,
            )
        })
    }

    pub fn step(&self, edge: StepEdge) -> Step {
        self.graph.step(edge)
    }

    pub fn steps(&self, edges: &[StepEdge]) -> Vec<Step> {
        edges.iter().map(|&edge| self.step(edge)).collect()
    }

    /// The element that takes the step.
    pub fn element(&self, edge: StepEdge) -> ElementId {
        self.service.net.transitions[self.graph.transition(edge)]
            .label
            .element
    }

    /// The elements that take these steps, each once.
    pub fn elements(&self, edges: &[StepEdge]) -> Vec<ElementId> {
        let distinct: IndexSet<ElementId> = edges.iter().map(|&edge| self.element(edge)).collect();
        Vec::from_iter(distinct)
    }

    pub fn shortest_path(
        &self,
        from: InnerState,
        is_goal: impl Fn(InnerState) -> bool,
    ) -> Option<Vec<StepEdge>> {
        self.shortest_path_along(from, &|_| true, &is_goal)
    }

    /// A shortest path that uses only the steps whose exchange is allowed.
    pub fn shortest_path_along(
        &self,
        from: InnerState,
        is_allowed: &dyn Fn(&Exchange) -> bool,
        is_goal: &dyn Fn(InnerState) -> bool,
    ) -> Option<Vec<StepEdge>> {
        let allowed_edges = |state: usize| {
            self.edges(state as InnerState)
                .iter()
                .filter(|&&edge| is_allowed(self.exchange(edge)))
                .map(|&edge| (edge, edge.to as usize))
        };
        let count = self.state_count() as usize;
        shortest_path(count, from as usize, allowed_edges, |state| {
            is_goal(state as InnerState)
        })
    }

    fn find_predecessors(&self) -> Predecessors<Neighbor> {
        Predecessors::new(self.state_count() as usize, |source| {
            let state = source as InnerState;
            self.successors(state)
                .map(move |next| (next.state as usize, Neighbor { state, ..next }))
        })
    }

    /// Kahn's algorithm, backward: it removes each state whose successors are all removed, and the
    /// endless ones stay. A cut state has one more successor, which is never removed.
    fn find_endless(&self) -> FixedBitSet {
        let states = 0..self.state_count();
        let mut successors_left: Vec<u32> = states
            .clone()
            .map(|state| self.edges(state).len() as u32 + u32::from(self.is_cut(state)))
            .collect();
        let mut removable: Vec<InnerState> = states
            .filter(|&state| successors_left[state as usize] == 0)
            .collect();
        while let Some(state) = removable.pop() {
            for source in self.predecessors.of(state as usize) {
                let left = &mut successors_left[source.state as usize];
                *left -= 1;
                if *left == 0 {
                    removable.push(source.state);
                }
            }
        }
        let mut endless = FixedBitSet::with_capacity(successors_left.len());
        endless.extend((0..successors_left.len()).filter(|&state| successors_left[state] > 0));
        endless
    }

    fn find_distances(&self) -> Vec<u32> {
        distances(self.state_count() as usize, self.finals.ones(), |state| {
            self.predecessors
                .of(state)
                .iter()
                .map(|source| source.state as usize)
        })
    }

    fn find_distances_after(&self) -> Vec<u32> {
        let mut least = vec![UNREACHED; self.service.channels.len()];
        for &edge in (0..self.state_count()).flat_map(|state| self.edges(state)) {
            for channel in self.exchange(edge).events().map(usize::from) {
                least[channel] = least[channel].min(self.distance_to_final(edge.to));
            }
        }
        least
    }
}
