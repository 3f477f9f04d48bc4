//! The symbolic engine behind the [`Space`] interface.

use super::forest::{EMPTY, Forest, Node, TransitionMask};
use super::forward::Saturation;
use super::levels::Levels;
use super::locator::Locator;
use super::order::{Arrangement, order};
use super::relation::Relations;
use super::run::Course;
use super::token_graph::onward;
use crate::engine::explicit::{Exploration, ReachabilityGraph, Strategy};
use crate::engine::{
    Bounded, Budget, CAPPED, Caps, Contents, Engines, Limit, Size, Space, StateSet, StepFilter,
    StepSummary, shorten,
};
use crate::net::{Guard, Net, Role, State, Step};
use fixedbitset::FixedBitSet;
use std::rc::Rc;

/// With no more steps than this, or fewer in a large net, a run is found among the states one by
/// one, and so is a shortest one.
const FEW_STEPS: u32 = 400_000;
/// Each so many places make an explicit step dearer by as much again.
const PLACES_PER_STEP_COST: u32 = 128;
const EFFORT_PER_STEP: usize = 8;

pub struct SymbolicSpace {
    engine: Saturation,
    locator: Locator,
    start: State,
    caps: Caps,
    budget: Budget,
    reachable: Node,
    overflowing: [Node; CAPPED.len()],
    cut: Node,
    limit: Option<Limit>,
    /// Made at the first request for a run, if the space is small enough.
    listed: Option<Option<ReachabilityGraph>>,
}

impl SymbolicSpace {
    /// `effort` bounds the work, now and for the questions that follow.
    pub fn explore(
        net: &Rc<Net>,
        start: &State,
        caps: Caps,
        arrangement: Arrangement,
        effort: usize,
        budget: &Budget,
    ) -> Bounded<Self> {
        let line = order(net, start, arrangement);
        if line.is_empty() {
            return Err(Limit::Effort);
        }
        let relations = Relations::new(net, start, caps, Levels::new(net, line));
        let mut engine = Saturation {
            forest: Forest::new(budget, effort),
            relations,
            masks: Default::default(),
        };
        engine.checked(())?;
        let reachable = engine.reachable_from(start);
        let may_overfill = engine.relations.may_overfill();
        let mut witness = None;
        let overflowing = CAPPED.map(|role| {
            if may_overfill && net.places.iter().any(|place| place.role == role) {
                engine.overflowing(reachable, None, role, &mut witness)
            } else {
                EMPTY
            }
        });
        let cut = overflowing
            .iter()
            .fold(EMPTY, |cut, &more| engine.forest.union(cut, more));
        let limit = witness.map(|place| Limit::Tokens(place, engine.relations.caps[place]));
        engine.checked(())?;
        Ok(Self {
            engine,
            locator: Locator::default(),
            start: start.clone(),
            caps,
            budget: budget.clone(),
            reachable,
            overflowing,
            cut,
            limit,
            listed: None,
        })
    }

    pub fn mask(&mut self, transitions: FixedBitSet) -> TransitionMask {
        let number = self.engine.masks.insert_full(transitions).0;
        if number >= usize::from(TransitionMask::EVERY.0) {
            self.engine.forest.failure.get_or_insert(Limit::Effort);
        }
        TransitionMask(number as u16)
    }

    pub fn is_in(&self, mask: TransitionMask, transition: usize) -> bool {
        self.engine.masks[usize::from(mask.0)].contains(transition)
    }

    /// The states of `within` from which one of these transitions leads into `targets`.
    pub fn before_by(
        &mut self,
        mask: TransitionMask,
        within: StateSet,
        targets: StateSet,
    ) -> Bounded<StateSet> {
        self.set(|engine| engine.before(mask, within.0, targets.0))
    }

    /// The states from which these transitions lead to `targets` without leaving `within`, which
    /// holds the targets.
    pub fn leading_to_by(
        &mut self,
        mask: TransitionMask,
        within: StateSet,
        targets: StateSet,
    ) -> Bounded<StateSet> {
        self.set(|engine| engine.closure(mask, within.0, targets.0))
    }

    fn set(&mut self, compute: impl FnOnce(&mut Saturation) -> Node) -> Bounded<StateSet> {
        let node = compute(&mut self.engine);
        self.engine.checked(StateSet(node))
    }

    /// Growing sets of states, from `goal` out to the start. From each, `free` steps and one more
    /// lead to the one before.
    fn layers(&mut self, goal: StateSet, free: &FixedBitSet) -> Bounded<Vec<Node>> {
        let mask = if free.is_full() {
            TransitionMask::EVERY
        } else {
            self.mask(free.clone())
        };
        let all = self.all();
        let mut outermost = self.leading_to_by(mask, all, goal)?;
        let mut layers = vec![outermost.0];
        while !self.contains(outermost, &self.start) {
            let near = self
                .before(outermost)
                .and_then(|before| self.union(before, outermost))?;
            outermost = self.leading_to_by(mask, all, near)?;
            layers.push(outermost.0);
        }
        Ok(layers)
    }

    /// The same space, state by state, if it is small.
    fn list_states(&mut self) -> Bounded<Option<ReachabilityGraph>> {
        let most_steps = FEW_STEPS / (1 + self.net().places.len() as u32 / PLACES_PER_STEP_COST);
        if self.budget.engines == Engines::Symbolic || self.size()?.steps > most_steps.into() {
            return Ok(None);
        }
        let exploration = Exploration {
            caps: self.caps,
            strategy: Strategy::BreadthFirst,
            effort: EFFORT_PER_STEP * FEW_STEPS as usize,
        };
        Ok(Some(ReachabilityGraph::explore(
            self.net(),
            &self.start,
            exploration,
            &self.budget,
        )))
    }

    fn shortest_run_to(&mut self, targets: StateSet) -> Bounded<Option<Vec<Step>>> {
        if self.listed.is_none() {
            self.listed = Some(self.list_states()?);
        }
        let Some(Some(graph)) = &mut self.listed else {
            return Ok(None);
        };
        let first = (0..graph.states()).find(|&state| {
            self.locator
                .contains(&self.engine, targets.0, &graph.state(state))
        });
        let first = graph.set_of(first);
        graph.run_to(first)
    }
}

impl Space for SymbolicSpace {
    fn net(&self) -> &Rc<Net> {
        &self.engine.relations.net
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
        StateSet(self.reachable)
    }

    fn none(&self) -> StateSet {
        StateSet(EMPTY)
    }

    fn cut(&self) -> StateSet {
        StateSet(self.cut)
    }

    fn overflowing(&self, role: Role) -> StateSet {
        StateSet(
            CAPPED
                .iter()
                .position(|&capped| capped == role)
                .map_or(EMPTY, |index| self.overflowing[index]),
        )
    }

    fn terminal(&mut self) -> Bounded<StateSet> {
        let all = self.reachable;
        self.set(|engine| engine.terminal(all))
    }

    fn select(&mut self, among: StateSet, guard: &Guard) -> Bounded<StateSet> {
        self.set(|engine| {
            engine
                .relations
                .of_guard(guard, false)
                .map_or(among.0, |fails| engine.disabled(among.0, fails))
        })
    }

    fn union(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.set(|engine| engine.forest.union(a.0, b.0))
    }

    fn intersection(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.set(|engine| engine.forest.intersection(a.0, b.0))
    }

    fn difference(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet> {
        self.set(|engine| engine.forest.difference(a.0, b.0))
    }

    fn is_empty(&self, set: StateSet) -> bool {
        set.0 == EMPTY
    }

    fn contains(&self, set: StateSet, state: &State) -> bool {
        self.locator.contains(&self.engine, set.0, state)
    }

    fn before(&mut self, targets: StateSet) -> Bounded<StateSet> {
        let all = self.reachable;
        self.set(|engine| engine.before(TransitionMask::EVERY, all, targets.0))
    }

    fn leading_to(&mut self, targets: StateSet) -> Bounded<StateSet> {
        let all = self.reachable;
        self.set(|engine| engine.closure(TransitionMask::EVERY, all, targets.0))
    }

    fn before_steps(&mut self, steps: &StepFilter, targets: StateSet) -> Bounded<StateSet> {
        let all = self.reachable;
        self.set(|engine| {
            engine.relations.of_steps(steps).map_or(EMPTY, |relation| {
                engine.preimage(all, targets.0, relation, None)
            })
        })
    }

    fn steps_between(&mut self, sources: StateSet, targets: StateSet) -> Bounded<StepSummary> {
        let steps = self.engine.steps_between(sources.0, targets.0);
        self.engine.checked(steps)
    }

    fn run_to(&mut self, targets: StateSet) -> Bounded<Option<Vec<Step>>> {
        if self.is_empty(targets) {
            return Ok(None);
        }
        if let Some(run) = self.shortest_run_to(targets)? {
            return Ok(Some(run));
        }
        let goal = self.engine.earliest(targets.0);
        let only_goal = self.set(|engine| engine.singleton(&goal))?;
        // Steps that close no loop cannot circle. Should they all the same, every step gets a
        // layer, which is slow.
        let nothing = FixedBitSet::with_capacity(self.net().transitions.len());
        for (last, free) in [
            (only_goal, onward(self.net(), &self.start)),
            (targets, nothing),
        ] {
            let layers = self.layers(last, &free)?;
            let course = Course {
                goal: &goal,
                free: &free,
                layers: &layers,
                targets: targets.0,
            };
            if let Some(run) = self.engine.walk(&self.locator, &self.start, course) {
                return Ok(Some(shorten(self.net(), &self.start, run, |state| {
                    self.contains(targets, state)
                })));
            }
        }
        Err(Limit::Effort)
    }

    fn step_into(&mut self, state: &State, steps: &StepFilter, targets: StateSet) -> Option<Step> {
        self.engine
            .step_into(&self.locator, state, steps, targets.0)
    }

    fn size(&mut self) -> Bounded<Size> {
        Ok(self.engine.size(self.reachable))
    }

    fn contents(&mut self) -> Contents<'_> {
        Contents::Symbolic(self)
    }

    fn keep_for_questions(&mut self) {
        self.engine.forest.effort = usize::MAX;
    }
}
