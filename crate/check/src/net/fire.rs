//! The firing rule. The stepper and every engine get their meaning from here.

use super::{Input, Net, Op, Otherwise, PlaceId, State, Step, Transition, TransitionId};
use std::ops::ControlFlow;

/// Read access to a state, however it is stored.
pub trait Cells {
    fn value(&self, place: PlaceId) -> u32;
}

pub trait CellsMut: Cells {
    fn store(&mut self, place: PlaceId, value: u32);
}

impl Cells for State {
    fn value(&self, place: PlaceId) -> u32 {
        self[place]
    }
}

/// The old values of the places that some steps wrote, oldest first.
pub type Undo = Vec<(PlaceId, u32)>;

impl CellsMut for State {
    fn store(&mut self, place: PlaceId, value: u32) {
        self[place] = value;
    }
}

struct Logged<'a>(&'a mut State, &'a mut Undo);

impl Cells for Logged<'_> {
    fn value(&self, place: PlaceId) -> u32 {
        self.0[place]
    }
}

impl CellsMut for Logged<'_> {
    fn store(&mut self, place: PlaceId, value: u32) {
        if self.0[place] != value {
            self.1
                .push((place, std::mem::replace(&mut self.0[place], value)));
        }
    }
}

/// Takes back the writes that `undo` lists from position `keep` on.
pub fn roll_back(state: &mut State, undo: &mut Undo, keep: usize) {
    for (place, value) in undo.drain(keep..).rev() {
        state[place] = value;
    }
}

impl Net {
    pub fn feed(&self, place: PlaceId, value: u32, input: Input) -> Option<u32> {
        self.places[place].machine.as_ref()?.next(value, input)
    }

    /// The value of `place` after `op`.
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
    pub fn is_ready(&self, transition: &Transition, cells: &impl Cells) -> bool {
        transition
            .takes
            .iter()
            .all(|&(place, count)| cells.value(place) >= count)
            && transition.guard.holds(self, cells)
    }

    /// For each branch: whether its condition picks it, or `None` for a free choice.
    pub fn forced_picks(&self, transition: &Transition, cells: &impl Cells) -> Vec<Option<bool>> {
        let branches = transition
            .branching
            .iter()
            .flat_map(|branching| &branching.branches);
        branches
            .map(|branch| branch.when.as_ref().map(|when| when.holds(self, cells)))
            .collect()
    }

    /// Visits each possible set of picks of a ready transition. There are up to 2^n, so `visit` can
    /// stop.
    pub fn each_picks<B>(
        &self,
        transition: &Transition,
        cells: &impl Cells,
        mut visit: impl FnMut(&[u32]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(branching) = &transition.branching else {
            return visit(&[]);
        };
        let forced = self.forced_picks(transition, cells);
        let mut picked: Vec<bool> = forced.iter().map(|&forced| forced == Some(true)).collect();
        let mut picks = Vec::new();
        loop {
            picks.clear();
            picks.extend((0..picked.len() as u32).filter(|&branch| picked[branch as usize]));
            if !picks.is_empty() || branching.otherwise != Otherwise::Impossible {
                visit(&picks)?;
            }
            // Counts in binary over the free branches.
            let mut free = (0..picked.len()).filter(|&branch| forced[branch].is_none());
            if !free.any(|branch| {
                picked[branch] = !picked[branch];
                picked[branch]
            }) {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Does what a ready transition does under possible picks, and tells whether its `after` guard
    /// holds.
    pub fn apply(&self, transition: &Transition, picks: &[u32], cells: &mut impl CellsMut) -> bool {
        let mut due = Vec::new();
        if transition
            .effects
            .iter()
            .any(|effect| !effect.when.is_true())
        {
            for same in transition.effects.chunk_by(|a, b| a.when == b.when) {
                due.resize(due.len() + same.len(), same[0].when.holds(self, cells));
            }
        }
        for &(place, count) in &transition.takes {
            cells.store(place, cells.value(place) - count);
        }
        for (index, effect) in transition.effects.iter().enumerate() {
            if due.get(index) != Some(&false) {
                cells.store(
                    effect.place,
                    self.operate(effect.place, cells.value(effect.place), effect.op),
                );
            }
        }
        for place in transition.picked(picks) {
            cells.store(place, cells.value(place).saturating_add(1));
        }
        transition.after.holds(self, cells)
    }

    fn allows(&self, transition: &Transition, picks: &[u32], state: &State) -> bool {
        let Some(branching) = &transition.branching else {
            return picks.is_empty();
        };
        let forced = self.forced_picks(transition, state);
        picks.is_sorted_by(|a, b| a < b)
            && picks
                .last()
                .map_or(branching.otherwise != Otherwise::Impossible, |&last| {
                    (last as usize) < forced.len()
                })
            && (0..)
                .zip(forced)
                .all(|(branch, forced)| forced.is_none_or(|on| on == picks.contains(&branch)))
    }

    /// Takes the step in place and logs what it overwrote. If it is not possible, nothing changes.
    pub fn advance(&self, state: &mut State, step: &Step, undo: &mut Undo) -> bool {
        let transition = &self.transitions[step.transition];
        if !self.is_ready(transition, state) || !self.allows(transition, &step.picks, state) {
            return false;
        }
        let keep = undo.len();
        let possible = self.apply(transition, &step.picks, &mut Logged(state, undo));
        if !possible {
            roll_back(state, undo, keep);
        }
        possible
    }

    /// The state after the step, if it is possible.
    pub fn fire(&self, state: &State, step: &Step) -> Option<State> {
        self.run(state, std::slice::from_ref(step))
    }

    /// The state after all the steps, if each is possible in its turn.
    pub fn run(&self, from: &State, steps: &[Step]) -> Option<State> {
        let (mut state, mut undo) = (from.clone(), Undo::new());
        steps
            .iter()
            .all(|step| self.advance(&mut state, step, &mut undo))
            .then_some(state)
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
            let (transition, first) = (&self.transitions[id], steps.len());
            let _ = self.each_picks(transition, state, |picks| {
                let step = Step {
                    transition: id,
                    picks: picks.to_vec(),
                };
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

    /// No token is left and no step is possible.
    pub fn is_finished(&self, state: &State) -> bool {
        !self.has_tokens(state) && self.steps(state, 1).is_empty()
    }
}
