//! An explored state space with its steps, and sets of its states as bit sets.

mod build;

use super::explore::{Explorer, Strategy};
use super::layout::Packed;
use crate::engine::{
    Bounded, CAPPED, Caps, Contents, Limit, Size, Space, StateSet, StepFilter, StepSummary, shorten,
};
use crate::net::{Guard, Net, PlaceId, Role, State, Step, TransitionId};
use faultline_base::graph::{Predecessors, extend_reachable, shortest_path};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub struct StepEdge {
    /// A transition, or past their number, one of the steps with picks.
    pub step: u32,
    pub to: u32,
}

/// State 0 is the start.
pub struct ReachabilityGraph {
    explorer: Explorer,
    start: State,
    caps: Caps,
    edges: Vec<StepEdge>,
    /// Where each state's edges begin and end.
    spans: Vec<(u32, u32)>,
    picking_steps: IndexSet<Step, FxBuildHasher>,
    /// Made when they are first needed.
    predecessors: Option<Predecessors>,
    sets: Vec<FixedBitSet>,
    limit: Option<Limit>,
    strategy: Strategy,
}

const NONE: StateSet = StateSet(0);
const ALL: StateSet = StateSet(1);
/// The sets of overflowing states follow it, one per capped role.
const CUT: StateSet = StateSet(2);

impl ReachabilityGraph {
    pub fn states(&self) -> u32 {
        self.spans.len() as u32
    }

    pub fn edges(&self, state: u32) -> &[StepEdge] {
        let (from, to) = self.spans[state as usize];
        &self.edges[from as usize..to as usize]
    }

    pub fn transition(&self, edge: StepEdge) -> TransitionId {
        self.picking_step(edge)
            .map_or(TransitionId::from_raw(edge.step), |step| step.transition)
    }

    pub fn step(&self, edge: StepEdge) -> Step {
        self.picking_step(edge)
            .cloned()
            .unwrap_or_else(|| Step::plain(TransitionId::from_raw(edge.step)))
    }

    fn picking_step(&self, edge: StepEdge) -> Option<&Step> {
        (edge.step as usize)
            .checked_sub(self.explorer.net.transitions.len())
            .map(|index| &self.picking_steps[index])
    }

    pub fn state(&self, id: u32) -> State {
        self.explorer.layout.unpack(self.explorer.store.get(id))
    }

    pub fn find(&self, state: &State) -> Option<u32> {
        self.explorer.store.find(&self.explorer.layout.pack(state)?)
    }

    pub fn is_cut(&self, state: u32) -> bool {
        self.members(CUT).contains(state as usize)
    }

    fn edge_into(&self, state: u32, steps: &StepFilter, targets: StateSet) -> Option<StepEdge> {
        let leads_in = |edge: &StepEdge| {
            self.transition(*edge) == steps.transition
                && self.members(targets).contains(edge.to as usize)
        };
        self.edges(state)
            .iter()
            .copied()
            .filter(leads_in)
            .find(|&edge| steps.passes(self.net(), &self.step(edge)))
    }

    pub fn valuation(&self, id: u32) -> Packed<'_> {
        Packed {
            layout: &self.explorer.layout,
            words: self.explorer.store.get(id),
        }
    }

    /// A key that two states share if they differ in `place` at most.
    pub fn key_without(&self, id: u32, place: PlaceId) -> Vec<u64> {
        let mut words = self.explorer.store.get(id).to_vec();
        let field = self.explorer.layout.fields[place];
        words[field.word as usize] &= !field.mask();
        words
    }

    pub fn members(&self, set: StateSet) -> &FixedBitSet {
        &self.sets[set.0 as usize]
    }

    pub fn set_of(&mut self, states: impl IntoIterator<Item = u32>) -> StateSet {
        let mut members = self.members(NONE).clone();
        for state in states {
            members.insert(state as usize);
        }
        self.keep(members)
    }

    fn keep(&mut self, members: FixedBitSet) -> StateSet {
        self.sets.push(members);
        StateSet(self.sets.len() as u32 - 1)
    }

    fn filter(&mut self, among: StateSet, test: impl Fn(&Self, u32) -> bool) -> Bounded<StateSet> {
        let states = self.members(among).ones().map(|state| state as u32);
        let found: Vec<u32> = states.filter(|&state| test(self, state)).collect();
        Ok(self.set_of(found))
    }

    fn combine(
        &mut self,
        a: StateSet,
        b: StateSet,
        with: fn(&mut FixedBitSet, &FixedBitSet),
    ) -> Bounded<StateSet> {
        let mut members = self.members(a).clone();
        with(&mut members, self.members(b));
        Ok(self.keep(members))
    }

    fn reversed(&self) -> Predecessors {
        Predecessors::new(self.spans.len(), |source| {
            let edges = self.edges(source as u32).iter();
            edges.map(move |edge| (edge.to as usize, source as u32))
        })
    }
}

impl Space for ReachabilityGraph {
    fn net(&self) -> &Rc<Net> {
        &self.explorer.net
    }

    fn start(&self) -> &State {
        &self.start
    }

    fn caps(&self) -> Caps {
        self.caps
    }

    fn limit(&self) -> Option<Limit> {
        self.limit
    }

    fn all(&self) -> StateSet {
        ALL
    }

    fn none(&self) -> StateSet {
        NONE
    }

    fn cut(&self) -> StateSet {
        CUT
    }

    fn overflowing(&self, role: Role) -> StateSet {
        CAPPED
            .iter()
            .position(|&capped| capped == role)
            .map_or(NONE, |index| StateSet(CUT.0 + 1 + index as u32))
    }

    fn terminal(&mut self) -> Bounded<StateSet> {
        self.filter(ALL, |graph, state| {
            graph.edges(state).is_empty() && !graph.is_cut(state)
        })
    }

    fn select(&mut self, among: StateSet, guard: &Guard) -> Bounded<StateSet> {
        let test = self.explorer.layout.prepare(guard);
        self.filter(among, |graph, state| {
            test.holds(graph.net(), &graph.valuation(state))
        })
    }

    fn union(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.combine(a, b, FixedBitSet::union_with)
    }

    fn intersection(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.combine(a, b, FixedBitSet::intersect_with)
    }

    fn difference(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.combine(a, b, FixedBitSet::difference_with)
    }

    fn is_empty(&self, set: StateSet) -> bool {
        self.members(set).is_clear()
    }

    fn contains(&self, set: StateSet, state: &State) -> bool {
        self.find(state)
            .is_some_and(|id| self.members(set).contains(id as usize))
    }

    fn before(&mut self, targets: StateSet) -> Bounded<StateSet> {
        let leads_in =
            |graph: &Self, edge: &StepEdge| graph.members(targets).contains(edge.to as usize);
        self.filter(ALL, |graph, state| {
            graph.edges(state).iter().any(|edge| leads_in(graph, edge))
        })
    }

    fn leading_to(&mut self, targets: StateSet) -> Bounded<StateSet> {
        let predecessors = self.predecessors.take().unwrap_or_else(|| self.reversed());
        let mut found = self.members(targets).clone();
        extend_reachable(&mut found, |state| {
            predecessors.of(state).iter().map(|&source| source as usize)
        });
        self.predecessors = Some(predecessors);
        Ok(self.keep(found))
    }

    fn before_steps(&mut self, steps: &StepFilter, targets: StateSet) -> Bounded<StateSet> {
        self.filter(ALL, |graph, state| {
            graph.edge_into(state, steps, targets).is_some()
        })
    }

    fn step_into(&mut self, state: &State, steps: &StepFilter, targets: StateSet) -> Option<Step> {
        Some(self.step(self.edge_into(self.find(state)?, steps, targets)?))
    }

    fn steps_between(&mut self, sources: StateSet, targets: StateSet) -> Bounded<StepSummary> {
        let net = self.net();
        let mut used = FixedBitSet::with_capacity(net.transitions.len() + self.picking_steps.len());
        let targets = self.members(targets);
        for state in self.members(sources).ones() {
            for edge in self.edges(state as u32) {
                if targets.contains(edge.to as usize) {
                    used.insert(edge.step as usize);
                }
            }
        }
        let mut steps = StepSummary::none(net);
        for number in used.ones() {
            let step = self.step(StepEdge {
                step: number as u32,
                to: 0,
            });
            steps.fired.insert(step.transition.index());
            let picked = net.transitions[step.transition].picked(&step.picks);
            steps.picked.extend(picked.map(PlaceId::index));
        }
        Ok(steps)
    }

    fn run_to(&mut self, targets: StateSet) -> Bounded<Option<Vec<Step>>> {
        if self.is_empty(targets) {
            return Ok(None);
        }
        let edges_of = |state: usize| {
            let edges = self.edges(state as u32).iter();
            edges.map(|&edge| (edge, edge.to as usize))
        };
        let is_target = |state: usize| self.members(targets).contains(state);
        let Some(path) = shortest_path(self.spans.len(), 0, edges_of, is_target) else {
            return Ok(None);
        };
        let run = path.into_iter().map(|edge| self.step(edge)).collect();
        let arrives = |state: &State| self.contains(targets, state);
        Ok(Some(match self.strategy {
            Strategy::BreadthFirst => run,
            Strategy::Walks => shorten(self.net(), &self.start, run, arrives),
        }))
    }

    fn size(&mut self) -> Bounded<Size> {
        Ok(Size {
            states: self.spans.len().into(),
            steps: self.edges.len().into(),
        })
    }

    fn contents(&mut self) -> Contents<'_> {
        Contents::Explicit(self)
    }
}
