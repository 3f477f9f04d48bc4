//! A net as someone sees it who is shown only some of its steps: a deterministic system, built on
//! demand.
//!
//! A state is the set of markings that a trace can lead to. The usual subset construction closes
//! that set under hidden steps, which takes exponential space where hidden branches run side by
//! side. Here a hidden step is taken only once the next action depends on it.

use super::{Acceptor, Action, Dependencies, LazyLts, Loan, LtsMove, Meter};
use crate::engine::{Bounded, Limit};
use crate::net::{Net, PlaceId, Role, State, Step, TransitionId, Undo, roll_back};
use faultline_base::graph::SearchTree;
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
const SUCCESSOR_BYTES: usize = 32;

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

/// The markings that one search met.
struct Reached {
    /// Those that hidden steps lead to.
    hidden: SearchTree<SparseMarking, Step>,
    /// Those after the action, each with the number of the hidden one before, and the step.
    goals: IndexMap<SparseMarking, (usize, Step), FxBuildHasher>,
    finishes: bool,
}

fn bytes_of(marking: &SparseMarking) -> usize {
    ENTRY_BYTES + size_of::<(PlaceId, u32)>() * marking.len()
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
            if let Some(action) = *action {
                showing.entry(action).or_default().push(id);
            }
        }
        let start: SparseMarking = net
            .initial
            .iter_enumerated()
            .map(|(place, &value)| (place, value))
            .filter(|&(_, value)| value > 0)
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
        let mut layers = Vec::new();
        let mut markings = from.to_vec();
        for &action in trace {
            let reached = self.reach(&markings, Some(action))?;
            markings = reached.goals.keys().cloned().collect();
            layers.push(reached);
        }
        // The goals of one layer are the roots of the next, with the same numbers.
        let mut steps = Vec::new();
        let mut goal = 0;
        for layer in layers.iter().rev() {
            let Some((_, (before, last))) = layer.goals.get_index(goal) else {
                return Ok(None);
            };
            steps.push(last.clone());
            goal = *before;
            for (source, step) in layer.hidden.hops_to(*before).into_iter().rev() {
                steps.push(step);
                goal = source;
            }
        }
        steps.reverse();
        Ok(Some(steps))
    }

    /// Takes hidden steps towards the action, and then the action. Without one, the goal is to
    /// finish.
    fn reach(&self, from: &[SparseMarking], goal: Option<Action>) -> Bounded<Reached> {
        let net = self.net();
        let scratch = &mut *self.scratch.borrow_mut();
        let mut loan = self.meter.loan();
        let mut reached = Reached {
            hidden: SearchTree::with_roots(from.iter().cloned()),
            goals: IndexMap::default(),
            finishes: false,
        };
        while let Some((number, marking)) = reached.hidden.next_open() {
            loan.spend(0)?;
            scratch.load(&marking);
            let mut marked = marking.iter().map(|&(place, _)| place);
            let token = marked.find(|&place| net.places[place].role.is_token());
            if goal.is_none() && token.is_none() && net.is_finished(&scratch.state) {
                reached.finishes = true;
                break;
            }
            for transition in self.stubborn(scratch, goal, token) {
                for step in scratch.steps_of(net, transition, &mut loan)? {
                    let Some(next) = scratch.fire(net, &step)? else {
                        continue;
                    };
                    if self.actions[transition].is_some() {
                        reached.goals.entry(next).or_insert((number, step));
                    } else {
                        reached.hidden.reach(number, step, next);
                    }
                }
            }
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
            let is_other_action = self.actions[id].is_some() && self.actions[id] != goal;
            if is_other_action || seen[id] == *round {
                continue;
            }
            seen[id] = *round;
            let is_ready = self
                .dependencies
                .close(id, state, &mut |other| open.push(other));
            if is_ready {
                ready.push(id);
            }
        }
        ready.sort_unstable();
        ready
    }
}

impl Scratch {
    fn load(&mut self, marking: &SparseMarking) {
        for &(place, _) in self.loaded.iter() {
            self.state[place] = 0;
        }
        for &(place, value) in marking.iter() {
            self.state[place] = value;
        }
        self.loaded = marking.clone();
    }

    /// Each is paid for as it is listed, since a wide branching has very many.
    fn steps_of(&self, net: &Net, transition: TransitionId, loan: &mut Loan) -> Bounded<Vec<Step>> {
        let mut steps = Vec::new();
        let listed = net.each_picks(&net.transitions[transition], &self.state, |picks| {
            steps.push(Step::picking(transition, picks));
            match loan.spend(bytes_of(&self.loaded)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(limit) => ControlFlow::Break(limit),
            }
        });
        match listed {
            ControlFlow::Continue(()) => Ok(steps),
            ControlFlow::Break(limit) => Err(limit),
        }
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
        let mut next: Vec<(PlaceId, u32)> = touched.filter(|&(_, value)| value > 0).collect();
        roll_back(&mut self.state, &mut self.undo, 0);
        next.sort_unstable();
        next.dedup();
        for &(place, value) in &next {
            let role = net.places[place].role;
            let most = net.initial[place].saturating_add(MAX_TOKENS);
            if role == Role::Overflow || (role.counts() && value > most) {
                if !self.overflowed.contains(&place) {
                    self.overflowed.push(place);
                }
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
        self.meter.spend(SUCCESSOR_BYTES)?;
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
            if let Some(to) = self.successor(state, action)? {
                moves.push(LtsMove { action, to });
            }
        }
        self.meter
            .spend(ENTRY_BYTES + size_of::<LtsMove>() * moves.len())?;
        let moves: Rc<[LtsMove]> = moves.into();
        self.moves.borrow_mut().insert(state, moves.clone());
        Ok(moves)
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
        let bytes = markings.iter().map(bytes_of).sum();
        let (next, is_new) = self.states.borrow_mut().insert_full(markings.into());
        self.meter.spend(if is_new { bytes } else { 0 })?;
        Ok(Some(next as u32))
    }
}
