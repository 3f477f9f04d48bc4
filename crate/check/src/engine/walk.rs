//! Single runs through a net that may be large: a step costs what it touches, not the size of the
//! net.

use crate::net::{Net, PlaceId, State, Step, TransitionId, Undo, Valuation, roll_back};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

/// Steps replayed while shortening one run.
const SHORTENING_EFFORT: usize = 1 << 19;
/// Looking at this many places costs as much as replaying a step.
const PLACES_PER_STEP: usize = 64;

/// A random position in a list. Drawing a `usize` would give other runs in the browser than
/// natively.
pub fn random_index(random: &mut fastrand::Rng, length: usize) -> usize {
    random.u32(..length as u32) as usize
}

/// The step that picks the branches that it must, and asks `decide` about each free one.
pub(super) fn step_with_free_picks(
    net: &Net,
    transition: TransitionId,
    state: &impl Valuation,
    mut decide: impl FnMut() -> bool,
) -> Step {
    let mut picks = Vec::new();
    for (branch, forced) in (0..).zip(net.forced_picks(&net.transitions[transition], state)) {
        if forced.unwrap_or_else(&mut decide) {
            picks.push(branch);
        }
    }
    Step { transition, picks }
}

/// A run that can be extended and taken back, step by step.
pub struct Walker<'a> {
    net: &'a Net,
    pub state: State,
    pub run: Vec<Step>,
    undo: Undo,
    /// The length of `undo` before each step.
    marks: Vec<usize>,
    woken: IndexVec<PlaceId, Vec<TransitionId>>,
    /// Includes every transition that is ready.
    awake: FixedBitSet,
    /// The transitions without [wakers](crate::net::Transition::wakers).
    sleepless: FixedBitSet,
}

impl<'a> Walker<'a> {
    pub fn new(net: &'a Net, start: &State) -> Self {
        let mut woken: IndexVec<PlaceId, Vec<TransitionId>> =
            net.places.iter().map(|_| Vec::new()).collect();
        let mut sleepless = FixedBitSet::with_capacity(net.transitions.len());
        for (id, transition) in net.transitions.iter_enumerated() {
            let wakers = transition.wakers();
            sleepless.set(id.index(), wakers.is_empty());
            for place in wakers {
                woken[place].push(id);
            }
        }
        let mut awake = sleepless.clone();
        awake.insert_range(..);
        Self {
            net,
            state: start.clone(),
            run: Vec::new(),
            undo: Undo::new(),
            marks: Vec::new(),
            woken,
            awake,
            sleepless,
        }
    }

    pub fn ready(&mut self) -> Vec<TransitionId> {
        let (net, state) = (self.net, &self.state);
        let mut ready: Vec<TransitionId> = self.awake.ones().map(TransitionId::new).collect();
        ready.retain(|&id| {
            let is_ready = net.is_ready(&net.transitions[id], state);
            let stays = || {
                self.sleepless.contains(id.index())
                    || net.transitions[id]
                        .wakers()
                        .iter()
                        .any(|&waker| state[waker] > 0)
            };
            self.awake.set(id.index(), is_ready || stays());
            is_ready
        });
        ready
    }

    pub fn take(&mut self, step: Step) -> bool {
        let mark = self.undo.len();
        let possible = self.net.advance(&mut self.state, &step, &mut self.undo);
        if possible {
            self.wake(mark);
            self.marks.push(mark);
            self.run.push(step);
        }
        possible
    }

    pub fn back(&mut self) {
        if let Some(mark) = self.marks.pop() {
            self.wake(mark);
            roll_back(&mut self.state, &mut self.undo, mark);
            self.run.pop();
        }
    }

    /// Takes one of the possible steps, at random. False if there is none.
    pub fn take_any(&mut self, random: &mut fastrand::Rng) -> bool {
        let mut ready = self.ready();
        for index in 1..ready.len() {
            ready.swap(index, random_index(random, index + 1));
        }
        ready.into_iter().any(|transition| {
            self.take_with(transition, || random.bool())
                || self.take_with(transition, || true)
                || self.take_with(transition, || false)
        })
    }

    fn take_with(&mut self, transition: TransitionId, decide: impl FnMut() -> bool) -> bool {
        self.take(step_with_free_picks(
            self.net,
            transition,
            &self.state,
            decide,
        ))
    }

    fn wake(&mut self, mark: usize) {
        for &(place, _) in &self.undo[mark..] {
            for transition in &self.woken[place] {
                self.awake.insert(transition.index());
            }
        }
    }
}

/// Drops steps from a run for as long as it still `arrives`. Dropping one also drops those that it
/// enabled, which removes a round of a loop, or a branch that does not matter, in one go.
pub fn shorten(
    net: &Net,
    start: &State,
    mut run: Vec<Step>,
    arrives: impl Fn(&State) -> bool,
) -> Vec<Step> {
    let mut state = start.clone();
    let mut undo = Undo::new();
    let mut effort = 0;
    let mut kept = 0;
    while kept < run.len() && effort < SHORTENING_EFFORT {
        let mark = undo.len();
        let rest: Vec<usize> = (kept + 1..run.len())
            .filter(|&at| net.advance(&mut state, &run[at], &mut undo))
            .collect();
        effort += run.len() - kept + net.places.len() / PLACES_PER_STEP;
        let is_spare = arrives(&state);
        roll_back(&mut state, &mut undo, mark);
        if is_spare {
            let rest: Vec<Step> = rest.into_iter().map(|at| run[at].clone()).collect();
            run.splice(kept.., rest);
        } else {
            net.advance(&mut state, &run[kept], &mut undo);
            kept += 1;
        }
    }
    run
}
