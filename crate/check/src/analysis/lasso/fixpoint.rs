//! Accepted loops in a symbolic space, by the nested fixpoint of Emerson and Lei.
//!
//! Each thread has a set of states of the product. The sets shrink until an accepting step can be
//! taken forever from each state, without leaving them. Under fairness that keeps too much, so one
//! more pruning gives an upper bound and another a lower one. Where the two disagree, this module
//! has no answer.

use super::Thread;
use crate::analysis::Fairness;
use crate::analysis::product::MonitorPlace;
use crate::engine::symbolic::{SymbolicSpace, TransitionMask};
use crate::engine::{Bounded, Limit, Space, StateSet};
use crate::net::{Net, PlaceId, TransitionId};
use crate::property::Letter;
use faultline_base::graph::{DepthFirst, Numbering};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

/// One thread can become another by a step that feeds the monitor `input`.
pub struct ThreadMove {
    pub from: usize,
    input: u32,
    pub to: usize,
    pub accepts: bool,
}

/// Some of the transitions by which one thread can become another.
#[derive(Clone, Copy)]
struct Passage {
    from: usize,
    to: usize,
    transitions: TransitionMask,
}

type MoveTest<'a> = &'a dyn Fn(&ThreadMove, TransitionId) -> bool;

/// A thread is known by its number, and goes with one value of the monitor's facts.
pub struct AcceptingSets {
    /// By thread.
    pub sets: Vec<StateSet>,
    moves: Vec<ThreadMove>,
    inputs: IndexVec<TransitionId, u32>,
    input_count: u32,
}

impl AcceptingSets {
    /// Only loops `among` these states are looked for.
    pub fn new(
        space: &mut SymbolicSpace,
        rule: &MonitorPlace,
        among: StateSet,
        fairness: Fairness,
    ) -> Bounded<Self> {
        let accepts: MoveTest = &|thread_move, _| thread_move.accepts;
        let closing = loop_closing_transitions(space.net());
        let mut found = Self::unpruned(space, rule, among)?;
        found.until_stable(&mut |sets| {
            sets.keep_leading_to(space, accepts)?;
            sets.keep_leading_to(space, &|_, transition| closing.contains(transition.index()))?;
            if fairness == Fairness::Fair {
                sets.drop_starving(space)?;
            }
            Ok(())
        })?;
        if fairness == Fairness::Unfair {
            return Ok(found);
        }
        let upper_bound = found.states(space)?;
        found.until_stable(&mut |sets| {
            sets.drop_leaking(space)?;
            sets.keep_leading_to(space, accepts)
        })?;
        let closed = found.states(space)?;
        let lower_bound = space.leading_to(closed)?;
        let undecided = space.difference(upper_bound, lower_bound)?;
        if !space.is_empty(undecided) {
            return Err(Limit::Effort);
        }
        Ok(found)
    }

    fn unpruned(space: &mut SymbolicSpace, rule: &MonitorPlace, among: StateSet) -> Bounded<Self> {
        let monitor = &rule.monitor;
        let threads_of = |value: u32| {
            let facts = monitor.memory(value).facts;
            let threads = Thread::all_of(monitor, value).into_iter();
            threads.map(move |thread| (facts, thread))
        };
        let threads: Numbering<(Letter, Thread)> =
            (0..monitor.values()).flat_map(threads_of).collect();
        let input_count = monitor.observations.len() as u32;
        let mut sets = Vec::new();
        let mut moves = Vec::new();
        for (from, &(facts, thread)) in threads.keys().iter().enumerate() {
            let has_thread =
                rule.guard(|value| threads_of(value).any(|own| own == (facts, thread)));
            sets.push(space.select(among, &has_thread)?);
            for input in 0..input_count {
                let (new_facts, letter) = monitor.read(facts, input);
                thread.follow(&monitor.property.automaton, letter, |next, accepts| {
                    if let Some(to) = threads.find(&(new_facts, next)) {
                        moves.push(ThreadMove {
                            from,
                            input,
                            to,
                            accepts,
                        });
                    }
                });
            }
        }
        Ok(Self {
            sets,
            moves,
            inputs: rule.inputs.clone(),
            input_count,
        })
    }

    /// The states from which an accepted run starts without leaving the sets.
    pub fn states(&self, space: &mut SymbolicSpace) -> Bounded<StateSet> {
        let mut all = space.none();
        for &set in &self.sets {
            all = space.union(all, set)?;
        }
        Ok(all)
    }

    /// The moves of a thread when the transition fires.
    pub fn moves_by(
        &self,
        thread: usize,
        transition: TransitionId,
    ) -> impl Iterator<Item = &ThreadMove> {
        self.moves_on(thread, self.inputs[transition])
    }

    fn moves_on(&self, thread: usize, input: u32) -> impl Iterator<Item = &ThreadMove> {
        let moves = self.moves.iter();
        moves.filter(move |own| own.from == thread && own.input == input)
    }

    fn transitions_feeding(&self, input: u32) -> impl Iterator<Item = TransitionId> {
        let transitions = self.inputs.indices();
        transitions.filter(move |&id| self.inputs[id] == input)
    }

    fn until_stable(&mut self, shrink: &mut dyn FnMut(&mut Self) -> Bounded<()>) -> Bounded<()> {
        loop {
            let before = self.sets.clone();
            shrink(self)?;
            if self.sets == before {
                return Ok(());
            }
        }
    }

    /// For each pair of threads that still have states, the transitions that lead from the one to
    /// the other and pass the test.
    fn passages(&self, space: &mut SymbolicSpace, test: MoveTest) -> Vec<Passage> {
        let mut by_pair: IndexMap<(usize, usize), FixedBitSet, FxBuildHasher> = IndexMap::default();
        for thread_move in &self.moves {
            let ThreadMove { from, to, .. } = *thread_move;
            if space.is_empty(self.sets[from]) || space.is_empty(self.sets[to]) {
                continue;
            }
            let transitions = self.transitions_feeding(thread_move.input);
            let passing = transitions.filter(|&id| test(thread_move, id));
            let known = by_pair.entry((from, to)).or_default();
            known.extend(passing.map(TransitionId::index));
        }
        let passage = |((from, to), transitions)| Passage {
            from,
            to,
            transitions: space.mask(transitions),
        };
        by_pair.into_iter().map(passage).collect()
    }

    /// Keeps the states from which a step that passes the test can be reached, all within the sets.
    fn keep_leading_to(&mut self, space: &mut SymbolicSpace, test: MoveTest) -> Bounded<()> {
        let mut kept = vec![space.none(); self.sets.len()];
        for passage in self.passages(space, test) {
            let Passage { from, to, .. } = passage;
            let sources = space.before_by(passage.transitions, self.sets[from], self.sets[to])?;
            kept[from] = space.union(kept[from], sources)?;
        }
        let passages = self.passages(space, &|_, _| true);
        loop {
            let before = kept.clone();
            for passage in &passages {
                let Passage { from, to, .. } = *passage;
                let sources = if from == to {
                    space.leading_to_by(passage.transitions, self.sets[from], kept[to])?
                } else {
                    space.before_by(passage.transitions, self.sets[from], kept[to])?
                };
                kept[from] = space.union(kept[from], sources)?;
            }
            if kept == before {
                self.sets = kept;
                return Ok(());
            }
        }
    }

    /// A fair run cannot keep visiting a state that offers a transition which is never taken within
    /// the sets.
    fn drop_starving(&mut self, space: &mut SymbolicSpace) -> Bounded<()> {
        let net = space.net().clone();
        // The copies of one transition of the model share its label.
        let original = |transition: usize| Rc::as_ptr(&net.transitions[transition].label);
        let mut taken = FxHashSet::default();
        for passage in self.passages(space, &|_, _| true) {
            let steps = space.steps_between(self.sets[passage.from], self.sets[passage.to])?;
            for transition in steps.fired.ones() {
                if space.is_in(passage.transitions, transition) {
                    taken.insert(original(transition));
                }
            }
        }
        let starving = (0..net.transitions.len()).filter(|&id| !taken.contains(&original(id)));
        let starving = space.mask(starving.collect());
        for set in &mut self.sets {
            let offering = space.before_by(starving, *set, space.all())?;
            *set = space.difference(*set, offering)?;
        }
        Ok(())
    }

    /// Drops the states with a step that no thread can follow within the sets.
    fn drop_leaking(&mut self, space: &mut SymbolicSpace) -> Bounded<()> {
        for thread in 0..self.sets.len() {
            for input in 0..self.input_count {
                let followers = Vec::from_iter(self.moves_on(thread, input).map(|own| own.to));
                let mut outside = space.all();
                for &follower in &followers {
                    outside = space.difference(outside, self.sets[follower])?;
                }
                let transitions = self.transitions_feeding(input).map(TransitionId::index);
                let transitions = space.mask(transitions.collect());
                let mut leaking = space.before_by(transitions, self.sets[thread], outside)?;
                if followers == [thread] {
                    leaking = space.leading_to_by(transitions, self.sets[thread], leaking)?;
                }
                self.sets[thread] = space.difference(self.sets[thread], leaking)?;
            }
        }
        Ok(())
    }
}

/// Every loop of states takes one of these: a transition that takes nothing, or one on a back edge
/// of the net's graph. Asking for them too makes the sets shrink loop by loop, not step by step.
fn loop_closing_transitions(net: &Net) -> FixedBitSet {
    // The transitions are the first nodes, and the places follow.
    let node = |place: PlaceId| net.transitions.len() + place.index();
    let mut successors = vec![Vec::new(); net.transitions.len() + net.places.len()];
    for (own, transition) in net.transitions.iter().enumerate() {
        for place in transition.taken_places() {
            successors[node(place)].push(own);
        }
        successors[own].extend(transition.gives().map(node));
    }
    let marked = net.places.indices().filter(|&place| net.initial[place] > 0);
    let search = DepthFirst::new(&successors, marked.map(node).chain(0..successors.len()));
    let closes_loop = |&own: &usize| {
        let transition = &net.transitions[own];
        let mut inputs = transition.taken_places().map(node);
        let mut outputs = transition.gives().map(node);
        transition.takes.is_empty()
            || inputs.any(|input| search.is_back_edge(input, own))
            || outputs.any(|output| search.is_back_edge(own, output))
    };
    (0..net.transitions.len()).filter(closes_loop).collect()
}
