//! A net as someone sees it who is shown only some of its steps: a deterministic system, built on
//! demand.
//!
//! A state is the set of markings that a trace can lead to. The usual subset construction closes
//! that set under hidden steps, which takes exponential space where hidden branches run side by
//! side. Here a hidden step is taken only once the next action depends on it.

use super::{Acceptor, Action, Dependencies, LazyLts, LtsMove, Meter};
use crate::engine::{Bounded, Limit};
use crate::net::{Net, PlaceId, Role, State, Step, TransitionId, Undo, roll_back};
use index_vec::{IndexVec, index_vec};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::rc::Rc;

/// How many tokens a place may gain before the net counts as unbounded.
const MAX_TOKENS: u32 = 64;
/// What a table spends on an entry beside its content.
const ENTRY_BYTES: usize = 96;

/// The places that are not 0, ascending.
pub type SparseMarking = Rc<[(PlaceId, u32)]>;

pub struct TraceView<'a> {
    dependencies: Rc<Dependencies>,
    meter: &'a Meter<'a>,
    /// `None` for a hidden transition.
    actions: IndexVec<TransitionId, Option<Action>>,
    showing: BTreeMap<Action, Vec<TransitionId>>,
    states: RefCell<IndexSet<Rc<[SparseMarking]>, FxBuildHasher>>,
    successors: RefCell<FxHashMap<(u32, Action), Option<u32>>>,
    moves: RefCell<FxHashMap<u32, Rc<[LtsMove]>>>,
    endings: RefCell<FxHashMap<u32, bool>>,
    scratch: RefCell<Scratch>,
}

struct Scratch {
    state: State,
    loaded: SparseMarking,
    /// For each transition, the last round in whose stubborn set it was.
    seen: IndexVec<TransitionId, u64>,
    round: u64,
    open: Vec<TransitionId>,
    undo: Undo,
    overflowed: Vec<PlaceId>,
}

/// The markings that a search met, each with the position of the one before and the step between
/// them.
#[derive(Default)]
struct Reached {
    hidden: IndexMap<SparseMarking, Option<(usize, Step)>, FxBuildHasher>,
    goals: IndexMap<SparseMarking, (usize, Step), FxBuildHasher>,
    finishes: bool,
}

impl<'a> TraceView<'a> {
    pub fn new(
        dependencies: &Rc<Dependencies>,
        actions: IndexVec<TransitionId, Option<Action>>,
        meter: &'a Meter<'a>,
    ) -> Self {
        let net = &dependencies.net;
        let mut showing: BTreeMap<Action, Vec<TransitionId>> = BTreeMap::new();
        for (id, action) in actions.iter_enumerated() {
            action
                .iter()
                .for_each(|&action| showing.entry(action).or_default().push(id));
        }
        let start: SparseMarking = net
            .initial
            .iter_enumerated()
            .map(|(at, &n)| (at, n))
            .filter(|it| it.1 > 0)
            .collect();
        let scratch = Scratch {
            state: net.initial.clone(),
            loaded: start.clone(),
            seen: index_vec![0; actions.len()],
            round: 0,
            open: Vec::new(),
            undo: Undo::new(),
            overflowed: Vec::new(),
        };
        Self {
            dependencies: dependencies.clone(),
            meter,
            actions,
            showing,
            states: RefCell::new(IndexSet::from_iter([Rc::from([start])])),
            successors: RefCell::default(),
            moves: RefCell::default(),
            endings: RefCell::default(),
            scratch: RefCell::new(scratch),
        }
    }

    pub fn net(&self) -> &Rc<Net> {
        &self.dependencies.net
    }

    pub fn action(&self, step: &Step) -> Option<Action> {
        self.actions[step.transition]
    }

    /// Whether a limit on tokens in this place came from this net.
    pub fn has_overflowed(&self, place: PlaceId) -> bool {
        self.scratch.borrow().overflowed.contains(&place)
    }

    pub fn markings(&self, state: u32) -> Rc<[SparseMarking]> {
        self.states.borrow()[state as usize].clone()
    }

    /// Whether hidden steps can finish the run.
    pub fn can_finish(&self, state: u32) -> Bounded<bool> {
        if let Some(&known) = self.endings.borrow().get(&state) {
            return Ok(known);
        }
        let finishes = self.reach(&self.markings(state), None)?.finishes;
        self.endings.borrow_mut().insert(state, finishes);
        Ok(finishes)
    }

    /// Steps from a marking among `from` that show this trace, and end with its last action.
    pub fn run(&self, from: &[SparseMarking], trace: &[Action]) -> Bounded<Option<Vec<Step>>> {
        let (mut layers, mut markings) = (Vec::new(), from.to_vec());
        for &action in trace {
            let reached = self.reach(&markings, Some(action))?;
            markings = reached.goals.keys().cloned().collect();
            layers.push(reached);
        }
        let (mut steps, mut goal) = (Vec::new(), 0);
        for layer in layers.iter().rev() {
            let Some((_, last)) = layer.goals.get_index(goal) else {
                return Ok(None);
            };
            for (before, step) in
                std::iter::successors(Some(last), |(before, _)| layer.hidden[*before].as_ref())
            {
                steps.push(step.clone());
                goal = *before;
            }
        }
        steps.reverse();
        Ok(Some(steps))
    }

    /// Takes hidden steps towards the action, and then the action. Without one, the goal is to
    /// finish.
    fn reach(&self, from: &[SparseMarking], goal: Option<Action>) -> Bounded<Reached> {
        let (net, scratch, mut loan) = (
            self.net(),
            &mut *self.scratch.borrow_mut(),
            self.meter.loan(),
        );
        let mut reached = Reached {
            hidden: from.iter().map(|it| (it.clone(), None)).collect(),
            ..Reached::default()
        };
        let mut at = 0;
        while let Some((marking, _)) = reached.hidden.get_index(at) {
            loan.spend(0)?;
            scratch.load(marking);
            let token = marking
                .iter()
                .map(|it| it.0)
                .find(|&place| net.places[place].role.is_token());
            if goal.is_none() && token.is_none() && net.is_finished(&scratch.state) {
                return Ok(Reached {
                    finishes: true,
                    ..reached
                });
            }
            for transition in self.stubborn(scratch, goal, token) {
                let mut steps = Vec::new();
                let listed =
                    net.each_picks(&net.transitions[transition], &scratch.state, |picks| {
                        steps.push(Step {
                            transition,
                            picks: picks.to_vec(),
                        });
                        loan.spend(ENTRY_BYTES + 8 * scratch.loaded.len())
                            .map_or_else(ControlFlow::Break, ControlFlow::Continue)
                    });
                listed.break_value().map_or(Ok(()), Err)?;
                for step in steps {
                    match (scratch.fire(net, &step)?, self.actions[transition]) {
                        (None, _) => {}
                        (Some(next), None) => {
                            _ = reached.hidden.entry(next).or_insert(Some((at, step)))
                        }
                        (Some(next), Some(_)) => {
                            _ = reached.goals.entry(next).or_insert((at, step))
                        }
                    }
                }
            }
            at += 1;
        }
        Ok(reached)
    }

    /// The ready transitions of a stubborn set in the loaded marking. No other action may come
    /// before the goal.
    fn stubborn(
        &self,
        scratch: &mut Scratch,
        goal: Option<Action>,
        token: Option<PlaceId>,
    ) -> Vec<TransitionId> {
        let Scratch {
            state,
            seen,
            round,
            open,
            ..
        } = scratch;
        *round += 1;
        match (goal, token) {
            (Some(action), _) => open.extend(self.showing.get(&action).into_iter().flatten()),
            (None, Some(place)) => self.dependencies.emptying(place, &mut |id| open.push(id)),
            // The run has yet to start.
            (None, None) => open.extend(self.actions.indices()),
        }
        let mut ready = Vec::new();
        while let Some(id) = open.pop() {
            let counts = self.actions[id].is_none() || self.actions[id] == goal;
            if counts
                && std::mem::replace(&mut seen[id], *round) != *round
                && self
                    .dependencies
                    .close(id, state, &mut |other| open.push(other))
            {
                ready.push(id);
            }
        }
        ready.sort_unstable();
        ready
    }
}

impl Scratch {
    fn load(&mut self, marking: &SparseMarking) {
        self.loaded
            .iter()
            .for_each(|&(place, _)| self.state[place] = 0);
        marking
            .iter()
            .for_each(|&(place, value)| self.state[place] = value);
        self.loaded = marking.clone();
    }

    fn fire(&mut self, net: &Net, step: &Step) -> Bounded<Option<SparseMarking>> {
        if !net.advance(&mut self.state, step, &mut self.undo) {
            return Ok(None);
        }
        let touched = self
            .loaded
            .iter()
            .chain(&self.undo)
            .map(|&(place, _)| (place, self.state[place]));
        let mut next: Vec<(PlaceId, u32)> = touched.filter(|it| it.1 > 0).collect();
        roll_back(&mut self.state, &mut self.undo, 0);
        next.sort_unstable();
        next.dedup();
        for &(place, value) in &next {
            let (role, most) = (
                net.places[place].role,
                net.initial[place].saturating_add(MAX_TOKENS),
            );
            if role == Role::Overflow || role.counts() && value > most {
                self.overflowed
                    .extend(Some(place).filter(|it| !self.overflowed.contains(it)));
                return Err(Limit::Tokens(place, most));
            }
        }
        Ok(Some(next.into()))
    }
}

impl Acceptor for TraceView<'_> {
    fn after(&self, state: u32, action: Action) -> Bounded<Option<u32>> {
        if let Some(&known) = self.successors.borrow().get(&(state, action)) {
            return Ok(known);
        }
        let next = self.successor(state, action)?;
        self.meter.spend(32)?;
        self.successors.borrow_mut().insert((state, action), next);
        Ok(next)
    }
}

impl LazyLts for TraceView<'_> {
    fn moves(&self, state: u32) -> Bounded<Rc<[LtsMove]>> {
        if let Some(known) = self.moves.borrow().get(&state) {
            return Ok(known.clone());
        }
        let mut moves = Vec::new();
        for &action in self.showing.keys() {
            moves.extend(
                self.successor(state, action)?
                    .map(|to| LtsMove { action, to }),
            );
        }
        self.meter.spend(ENTRY_BYTES + 8 * moves.len())?;
        Ok(self
            .moves
            .borrow_mut()
            .entry(state)
            .or_insert(moves.into())
            .clone())
    }
}

impl TraceView<'_> {
    fn successor(&self, state: u32, action: Action) -> Bounded<Option<u32>> {
        let mut markings: Vec<SparseMarking> = self
            .reach(&self.markings(state), Some(action))?
            .goals
            .into_keys()
            .collect();
        if markings.is_empty() {
            return Ok(None);
        }
        markings.sort_unstable();
        let bytes = markings
            .iter()
            .map(|marking| ENTRY_BYTES + 8 * marking.len())
            .sum();
        let (next, is_new) = self.states.borrow_mut().insert_full(markings.into());
        self.meter.spend(if is_new { bytes } else { 0 })?;
        Ok(Some(next as u32))
    }
}
