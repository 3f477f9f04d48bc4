//! The causal order of a run: which step gave the token that which other step took.
//!
//! Tokens on one place are taken to leave in the order in which they came. A step's *past* is the
//! step itself and all that it causally depends on. Steps are known by their position in the run.

use crate::net::{ElementId, Label, Net, Phase, PlaceId, State, Step, Transition, Undo};
use faultline_base::graph::extend_reachable;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub struct History<'a> {
    pub net: &'a Net,
    pub run: &'a [Step],
    /// The state after the run.
    pub end: State,
    /// For each step, those that gave the tokens that it needed.
    causes: Vec<Vec<usize>>,
    /// For each place, the steps that gave the tokens that it holds at the end, oldest first.
    givers: FxHashMap<PlaceId, VecDeque<usize>>,
    /// For each place, all steps that ever gave it a token.
    all_givers: FxHashMap<PlaceId, Vec<usize>>,
    last_takers: FxHashMap<PlaceId, usize>,
}

/// One write to a place.
struct Change {
    place: PlaceId,
    old: u32,
    new: u32,
}

impl<'a> History<'a> {
    pub fn new(net: &'a Net, run: &'a [Step]) -> Self {
        let mut history = Self {
            net,
            run,
            end: net.initial.clone(),
            causes: Vec::new(),
            givers: FxHashMap::default(),
            all_givers: FxHashMap::default(),
            last_takers: FxHashMap::default(),
        };
        for (position, step) in run.iter().enumerate() {
            let causes = history.direct_causes(&net.transitions[step.transition]);
            history.causes.push(causes);
            for change in history.take(step) {
                history.record(position, change);
            }
        }
        history
    }

    fn direct_causes(&self, transition: &Transition) -> Vec<usize> {
        let needed = transition.needed_places();
        let mut causes: Vec<usize> = needed
            .filter_map(|place| self.givers(place).next())
            .collect();
        if transition.label.phase == Phase::Finish {
            // A scope completes because of the steps that emptied it.
            transition.guard.reads(&mut |place| {
                if self.net.places[place].role.is_token() {
                    causes.extend(self.last_taker(place));
                }
            });
        }
        causes
    }

    /// Takes the step, and lists its writes in their order.
    fn take(&mut self, step: &Step) -> Vec<Change> {
        let mut undo = Undo::new();
        self.net.advance(&mut self.end, step, &mut undo);
        // The log has only old values. A write's new value is the old one of the next write there.
        let mut next_old: FxHashMap<PlaceId, u32> = FxHashMap::default();
        let mut changes = Vec::new();
        for &(place, old) in undo.iter().rev() {
            let new = next_old.insert(place, old).unwrap_or(self.end[place]);
            changes.push(Change { place, old, new });
        }
        changes.reverse();
        changes
    }

    fn record(&mut self, position: usize, Change { place, old, new }: Change) {
        let givers = self.givers.entry(place).or_default();
        if new < old {
            givers.drain(..givers.len().min((old - new) as usize));
            self.last_takers.insert(place, position);
            return;
        }
        let counts = self.net.places[place].role.counts();
        let tokens = if counts { (new - old) as usize } else { 1 };
        givers.extend(std::iter::repeat_n(position, tokens));
        self.all_givers.entry(place).or_default().push(position);
    }

    pub fn transition(&self, step: usize) -> &'a Transition {
        &self.net.transitions[self.run[step].transition]
    }

    pub fn label(&self, step: usize) -> &'a Label {
        &self.transition(step).label
    }

    pub fn element(&self, step: usize) -> ElementId {
        self.label(step).element
    }

    /// The steps that gave the tokens that the place holds at the end, oldest first.
    pub fn givers(&self, place: PlaceId) -> impl DoubleEndedIterator<Item = usize> {
        self.givers.get(&place).into_iter().flatten().copied()
    }

    /// All steps that ever gave the place a token.
    pub fn all_givers(&self, place: PlaceId) -> &[usize] {
        self.all_givers.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The last step that removed a token from the place.
    pub fn last_taker(&self, place: PlaceId) -> Option<usize> {
        self.last_takers.get(&place).copied()
    }

    /// The union of the pasts of these steps.
    pub fn past(&self, steps: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut past = FixedBitSet::with_capacity(self.run.len());
        past.extend(steps);
        extend_reachable(&mut past, |step| self.causes[step].iter().copied());
        past
    }

    /// The steps that led to the newest token on each of these places.
    pub fn past_of_tokens(&self, places: &[PlaceId]) -> FixedBitSet {
        let newest_giver = |&place: &PlaceId| self.givers(place).next_back();
        self.past(places.iter().filter_map(newest_giver))
    }

    /// Whether the step picked among the outgoing flows of its element.
    pub fn is_choice(&self, step: usize) -> bool {
        !self.label(step).chose.is_empty() || self.transition(step).branching.is_some()
    }

    /// Whether the step is that of a gateway that never takes several paths.
    pub fn takes_one_path(&self, step: usize) -> bool {
        let label = self.label(step);
        !label.chose.is_empty() && self.net.elements[label.element].kind.is_gateway()
    }
}
