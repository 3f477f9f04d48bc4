//! The firing rule. The stepper and every engine get their meaning from here.

use super::{Effect, Input, Net, Op, Otherwise, PlaceId, State, Step, Transition, TransitionId};
use std::ops::ControlFlow;

/// Read access to a state, however it is stored.
pub trait Valuation {
    fn value(&self, place: PlaceId) -> u32;
}

pub trait ValuationMut: Valuation {
    fn store(&mut self, place: PlaceId, value: u32);
}

impl Valuation for State {
    #[inline]
    fn value(&self, place: PlaceId) -> u32 {
        self[place]
    }
}

impl ValuationMut for State {
    #[inline]
    fn store(&mut self, place: PlaceId, value: u32) {
        self[place] = value;
    }
}

/// The old values of the places that some steps changed, oldest first.
pub type Undo = Vec<(PlaceId, u32)>;

/// Takes back the changes that `undo` lists from position `keep` on.
pub fn roll_back(state: &mut State, undo: &mut Undo, keep: usize) {
    for (place, value) in undo.drain(keep..).rev() {
        state[place] = value;
    }
}

/// A state whose changes can be taken back.
struct Logged<'a> {
    state: &'a mut State,
    undo: &'a mut Undo,
}

impl Valuation for Logged<'_> {
    fn value(&self, place: PlaceId) -> u32 {
        self.state[place]
    }
}

impl ValuationMut for Logged<'_> {
    fn store(&mut self, place: PlaceId, value: u32) {
        if self.state[place] != value {
            self.undo.push((place, self.state[place]));
            self.state[place] = value;
        }
    }
}

/// Moves on to the next subset of the free branches, by counting in binary. False after the last.
fn next_subset(is_picked: &mut [bool], forced: &[Option<bool>]) -> bool {
    for (is_picked, forced) in is_picked.iter_mut().zip(forced) {
        if forced.is_none() {
            *is_picked = !*is_picked;
            if *is_picked {
                return true;
            }
        }
    }
    false
}

impl Net {
    /// The value of the place's machine after `input`, if it has a machine that takes the input.
    #[inline]
    pub fn feed(&self, place: PlaceId, value: u32, input: Input) -> Option<u32> {
        self.places[place].machine.as_ref()?.next(value, input)
    }

    /// The value of `place` after `op`.
    #[inline]
    pub fn operate(&self, place: PlaceId, value: u32, op: Op) -> u32 {
        match op {
            Op::Add(count) => value.saturating_add(count),
            Op::Raise(maximum) => value + u32::from(value < maximum),
            Op::Drop => value.saturating_sub(1),
            Op::Set(new) => new,
            Op::Feed(input) => self.feed(place, value, input).unwrap_or(value),
        }
    }

    /// Whether the tokens are there and the guard holds. The branching may still have no possible
    /// pick.
    pub fn is_ready(&self, transition: &Transition, state: &impl Valuation) -> bool {
        let has_tokens = |&(place, count): &(PlaceId, u32)| state.value(place) >= count;
        transition.takes.iter().all(has_tokens) && transition.guard.holds(self, state)
    }

    /// For each branch: whether its condition picks it, or `None` for a free choice.
    pub fn forced_picks(
        &self,
        transition: &Transition,
        state: &impl Valuation,
    ) -> Vec<Option<bool>> {
        let branches = transition.branches().iter();
        branches
            .map(|branch| branch.when.as_ref().map(|when| when.holds(self, state)))
            .collect()
    }

    /// The step that picks the branches whose conditions hold, and the free ones for which
    /// `choose` says so. It may turn out to be impossible.
    pub fn step_choosing(
        &self,
        transition: TransitionId,
        state: &impl Valuation,
        mut choose: impl FnMut() -> bool,
    ) -> Step {
        let mut picks = Vec::new();
        for (branch, forced) in (0..).zip(self.forced_picks(&self.transitions[transition], state)) {
            if forced.unwrap_or_else(&mut choose) {
                picks.push(branch);
            }
        }
        Step { transition, picks }
    }

    /// Visits each possible set of picks of a ready transition. There are up to 2^n, so `visit` can
    /// stop.
    pub fn each_picks<B>(
        &self,
        transition: &Transition,
        state: &impl Valuation,
        mut visit: impl FnMut(&[u32]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(branching) = &transition.branching else {
            return visit(&[]);
        };
        let forced = self.forced_picks(transition, state);
        let mut is_picked: Vec<bool> = forced.iter().map(|&pick| pick == Some(true)).collect();
        let mut picks = Vec::new();
        loop {
            picks.clear();
            picks.extend((0..is_picked.len() as u32).filter(|&branch| is_picked[branch as usize]));
            if !picks.is_empty() || branching.otherwise != Otherwise::Impossible {
                visit(&picks)?;
            }
            if !next_subset(&mut is_picked, &forced) {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Does what a ready transition does under possible picks, and tells whether its `after` guard
    /// holds.
    pub fn apply(
        &self,
        transition: &Transition,
        picks: &[u32],
        state: &mut impl ValuationMut,
    ) -> bool {
        let is_due = self.due_effects(&transition.effects, state);
        for &(place, count) in &transition.takes {
            state.store(place, state.value(place) - count);
        }
        for (index, effect) in transition.effects.iter().enumerate() {
            if is_due.is_empty() || is_due[index] {
                let value = self.operate(effect.place, state.value(effect.place), effect.op);
                state.store(effect.place, value);
            }
        }
        for place in transition.picked(picks) {
            state.store(place, state.value(place).saturating_add(1));
        }
        transition.after.holds(self, state)
    }

    /// For each effect, whether its condition holds. Empty if none has a condition, which spares
    /// most steps an allocation.
    #[inline]
    fn due_effects(&self, effects: &[Effect], state: &impl Valuation) -> Vec<bool> {
        let mut is_due = Vec::new();
        if effects.iter().any(|effect| !effect.when.is_true()) {
            for alike in effects.chunk_by(|one, next| one.when == next.when) {
                is_due.resize(is_due.len() + alike.len(), alike[0].when.holds(self, state));
            }
        }
        is_due
    }

    fn allows_picks(&self, transition: &Transition, picks: &[u32], state: &State) -> bool {
        let Some(branching) = &transition.branching else {
            return picks.is_empty();
        };
        let is_well_formed = match picks.last() {
            None => branching.otherwise != Otherwise::Impossible,
            Some(&last) => {
                (last as usize) < branching.branches.len()
                    && picks.is_sorted_by(|earlier, later| earlier < later)
            }
        };
        let obeys = |(branch, forced): (u32, Option<bool>)| {
            forced.is_none_or(|is_picked| is_picked == picks.contains(&branch))
        };
        is_well_formed && (0..).zip(self.forced_picks(transition, state)).all(obeys)
    }

    /// Takes the step in place and logs what it overwrote. If it is not possible, nothing changes.
    pub fn advance(&self, state: &mut State, step: &Step, undo: &mut Undo) -> bool {
        let transition = &self.transitions[step.transition];
        if !self.is_ready(transition, state) || !self.allows_picks(transition, &step.picks, state) {
            return false;
        }
        let keep = undo.len();
        let is_possible = self.apply(transition, &step.picks, &mut Logged { state, undo });
        if !is_possible {
            roll_back(state, undo, keep);
        }
        is_possible
    }

    /// The state after the step, if it is possible.
    pub fn fire(&self, state: &State, step: &Step) -> Option<State> {
        self.run(state, std::slice::from_ref(step))
    }

    /// The state after all the steps, if each is possible in its turn.
    pub fn run(&self, from: &State, steps: &[Step]) -> Option<State> {
        let mut state = from.clone();
        let mut undo = Undo::new();
        for step in steps {
            if !self.advance(&mut state, step, &mut undo) {
                return None;
            }
        }
        Some(state)
    }

    /// The transitions that are ready in this state.
    pub fn ready<'a>(&'a self, state: &'a State) -> impl Iterator<Item = TransitionId> + 'a {
        self.transitions
            .iter_enumerated()
            .filter(|(_, transition)| self.is_ready(transition, state))
            .map(|(id, _)| id)
    }

    /// The possible steps, but no more than `most` of any one transition.
    pub fn steps(&self, state: &State, most: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for id in self.ready(state) {
            let transition = &self.transitions[id];
            let first = steps.len();
            _ = self.each_picks(transition, state, |picks| {
                let step = Step::picking(id, picks);
                if transition.after.is_true() || self.fire(state, &step).is_some() {
                    steps.push(step);
                }
                if steps.len() - first < most {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        }
        steps
    }

    /// Whether the state is [at rest](Self::at_rest) and no step is possible.
    pub fn is_finished(&self, state: &State) -> bool {
        !self.has_tokens(state) && self.steps(state, 1).is_empty()
    }
}
