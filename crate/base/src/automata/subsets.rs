//! Determinization, by the subset construction of Rabin and Scott.
//!
//! A step is *silent* if it has no letter. A state of the deterministic automaton is the set of
//! states that some word leads to, with all that silent steps add to it.

use crate::graph::{Numbering, reachable};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;

/// A state of the deterministic automaton.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subset<Letter> {
    /// The states of the original that it stands for, ascending.
    pub members: Vec<usize>,
    /// Each letter that some member can read, in the order in which they first occur among the
    /// members' steps, with the number of the subset that it leads to.
    pub steps: Vec<(Letter, usize)>,
}

/// These states and all that silent steps lead to from them, ascending.
pub fn silent_closure<State, Successors>(
    states: impl IntoIterator<Item = State>,
    silent_successors: impl FnMut(State) -> Successors,
) -> Vec<State>
where
    State: Copy + Ord + Hash,
    Successors: IntoIterator<Item = State>,
{
    let mut closure = Vec::from_iter(reachable(states, silent_successors));
    closure.sort_unstable();
    closure
}

/// The deterministic automaton with the same words, or `None` if it has more than `max_subsets`
/// states. Both start in state 0. `steps[n]` has the letter and target of each step of state `n`.
pub fn determinize<Letter: Copy + Eq + Hash>(
    steps: &[Vec<(Option<Letter>, usize)>],
    max_subsets: usize,
) -> Option<Vec<Subset<Letter>>> {
    let close = |states: Vec<usize>| {
        silent_closure(states, |state| {
            let silent = steps[state].iter().filter(|(letter, _)| letter.is_none());
            silent.map(|&(_, target)| target)
        })
    };
    let mut found = Numbering::starting_at(close(vec![0]));
    let mut subsets = Vec::new();
    while let Some((_, members)) = found.next_open() {
        let mut targets: IndexMap<Letter, Vec<usize>, FxBuildHasher> = IndexMap::default();
        for &(letter, target) in members.iter().flat_map(|&member| &steps[member]) {
            if let Some(letter) = letter {
                targets.entry(letter).or_default().push(target);
            }
        }
        let steps = targets
            .into_iter()
            .map(|(letter, targets)| (letter, found.number(close(targets))))
            .collect();
        if found.len() > max_subsets {
            return None;
        }
        subsets.push(Subset { members, steps });
    }
    Some(subsets)
}
