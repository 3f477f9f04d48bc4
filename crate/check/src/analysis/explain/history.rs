//! Where each token of a run came from.

use crate::net::{
    ElementId, ElementKind, Label, Net, Phase, PlaceId, State, Step, Transition, Undo,
};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Steps are known by their position in the run.
pub struct History<'a> {
    pub net: &'a Net,
    pub run: &'a [Step],
    pub end: State,
    /// For each step, those that gave the tokens that it needed.
    parents: Vec<Vec<usize>>,
    /// For each place, the steps that gave the tokens that it holds at the end, oldest first.
    givers: FxHashMap<PlaceId, VecDeque<usize>>,
    /// For each place, all steps that ever gave it a token.
    all_givers: FxHashMap<PlaceId, Vec<usize>>,
    /// For each place, the last step that removed a token from it.
    pub spent: FxHashMap<PlaceId, usize>,
}

impl<'a> History<'a> {
    pub fn new(net: &'a Net, run: &'a [Step]) -> Self {
        let (givers, all_givers, spent) = Default::default();
        let mut history = Self {
            net,
            run,
            end: net.initial.clone(),
            parents: Vec::new(),
            givers,
            all_givers,
            spent,
        };
        for (at, step) in run.iter().enumerate() {
            let transition = &net.transitions[step.transition];
            let needed = transition
                .takes
                .iter()
                .map(|&(place, _)| place)
                .chain(transition.wakers());
            let mut parents: Vec<usize> = needed
                .filter_map(|place| history.givers.get(&place)?.front().copied())
                .collect();
            if transition.label.phase == Phase::Finish {
                // A scope completes because of the steps that emptied it.
                transition.guard.reads(&mut |place| {
                    parents.extend(
                        history
                            .spent
                            .get(&place)
                            .filter(|_| net.places[place].role.is_token()),
                    )
                });
            }
            history.parents.push(parents);
            let mut undo = Undo::new();
            net.advance(&mut history.end, step, &mut undo);
            // Backwards, the value after each write is the one that the later write logged.
            let mut later: FxHashMap<PlaceId, u32> = FxHashMap::default();
            let mut changes: Vec<(PlaceId, u32, u32)> = Vec::new();
            for &(place, old) in undo.iter().rev() {
                changes.push((
                    place,
                    old,
                    later.insert(place, old).unwrap_or(history.end[place]),
                ));
            }
            for (place, old, new) in changes.into_iter().rev() {
                let givers = history.givers.entry(place).or_default();
                if new < old {
                    givers.drain(..givers.len().min((old - new) as usize));
                    history.spent.insert(place, at);
                } else {
                    let tokens = if net.places[place].role.counts() {
                        (new - old) as usize
                    } else {
                        1
                    };
                    givers.extend(std::iter::repeat_n(at, tokens));
                    history.all_givers.entry(place).or_default().push(at);
                }
            }
        }
        history
    }

    pub fn label(&self, at: usize) -> &'a Label {
        self.net.label(&self.run[at])
    }

    pub fn element(&self, at: usize) -> ElementId {
        self.label(at).element
    }

    pub fn givers(&self, place: PlaceId) -> impl DoubleEndedIterator<Item = usize> {
        self.givers.get(&place).into_iter().flatten().copied()
    }

    pub fn all_givers(&self, place: PlaceId) -> &[usize] {
        self.all_givers.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Whether the transition starts an event subprocess.
    pub fn is_handler(&self, transition: &Transition) -> bool {
        let element = &self.net.elements[transition.label.element];
        let takes_token = transition
            .takes
            .iter()
            .any(|&(place, _)| self.net.places[place].role.is_token());
        element.kind == ElementKind::StartEvent && element.parent.is_some() && !takes_token
    }

    /// Whether the step is that of a gateway that never takes several paths.
    pub fn takes_one_path(&self, at: usize) -> bool {
        !self.label(at).chose.is_empty() && self.net.elements[self.element(at)].kind.is_gateway()
    }

    /// These steps, and all that led to them.
    pub fn past(&self, steps: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let (mut past, mut open) = (
            FixedBitSet::with_capacity(self.run.len()),
            Vec::from_iter(steps),
        );
        while let Some(at) = open.pop() {
            if !past.put(at) {
                open.extend(&self.parents[at]);
            }
        }
        past
    }

    /// Whether the step picked among the outgoing flows of its element.
    pub fn is_choice(&self, at: usize) -> bool {
        !self.label(at).chose.is_empty()
            || self.net.transitions[self.run[at].transition]
                .branching
                .is_some()
    }
}
