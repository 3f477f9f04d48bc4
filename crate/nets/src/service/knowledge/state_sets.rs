//! Sets of inner states that are closed under silent steps. Each is stored once, with what has been
//! worked out about it.
//!
//! This is the subset construction, with exchanges as the letters. It stays apart from
//! `faultline_base::automata` because it is lazy, also holds unions of sets, and marks states in a
//! bit set where that one hashes them.

use super::SliceInterner;
use super::bags::{Bag, Bags};
use super::capacity::{DEAD_END, common_capacity};
use crate::service::inner_graph::{InnerGraph, InnerState, Neighbor};
use crate::service::interface::{ExchangeId, SILENT};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

pub type SetId = u32;

/// A set with more than one in so many of all states is read off the bit set, and not sorted.
const DENSE_RATIO: usize = 256;
/// Two sets and their union, and the table's control byte.
const BYTES_PER_UNION: usize = 3 * size_of::<SetId>() + 1;

#[derive(Clone, Copy)]
pub struct SetSummary {
    /// The capacity that all of its states have.
    pub capacity: Bag,
    pub has_cut_state: bool,
    pub has_final_state: bool,
    /// Where its steps begin and end in [`StateSets::steps`], once they are known.
    steps: Option<(u32, u32)>,
}

/// All steps of a set's states that have one exchange.
#[derive(Clone, Copy)]
pub struct SetStep {
    pub exchange: ExchangeId,
    pub target: SetId,
}

pub struct StateSets {
    inner: Rc<InnerGraph>,
    /// By inner state.
    capacities: Vec<Bag>,
    members: SliceInterner<InnerState>,
    summaries: Vec<SetSummary>,
    steps: Vec<SetStep>,
    /// By the smaller and then the larger number.
    unions: FxHashMap<(SetId, SetId), SetId>,
    /// The states handled so far, as a measure of time.
    pub work: usize,
    /// Empty between two closures.
    seen: FixedBitSet,
    scratch: Vec<InnerState>,
}

impl StateSets {
    pub fn new(inner: Rc<InnerGraph>, capacities: Vec<Bag>) -> Self {
        Self {
            inner,
            seen: FixedBitSet::with_capacity(capacities.len()),
            capacities,
            members: SliceInterner::default(),
            summaries: Vec::new(),
            steps: Vec::new(),
            unions: FxHashMap::default(),
            work: 0,
            scratch: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.members.bytes()
            + size_of_val(&self.summaries[..])
            + size_of_val(&self.steps[..])
            + BYTES_PER_UNION * self.unions.capacity()
    }

    /// Ascending.
    pub fn members(&self, set: SetId) -> &[InnerState] {
        self.members.get(set)
    }

    #[inline]
    pub fn summary(&self, set: SetId) -> &SetSummary {
        &self.summaries[set as usize]
    }

    pub fn capacity_of_state(&self, state: InnerState) -> Bag {
        self.capacities[state as usize]
    }

    /// These states, and all that silent steps lead to.
    pub fn closure(&mut self, states: impl Iterator<Item = InnerState>, bags: &mut Bags) -> SetId {
        let Self {
            inner,
            seen,
            scratch: found,
            ..
        } = self;
        found.clear();
        found.extend(states.filter(|&state| !seen.put(state as usize)));
        let mut next = 0;
        while let Some(&state) = found.get(next) {
            found.extend(
                inner
                    .silent_successors(state)
                    .filter(|&to| !seen.put(to as usize)),
            );
            next += 1;
        }
        if found.len() > seen.len() / DENSE_RATIO {
            found.clear();
            found.extend(seen.ones().map(|state| state as InnerState));
            seen.clear();
        } else {
            found.sort_unstable();
            for &state in found.iter() {
                seen.remove(state as usize);
            }
        }
        let set = self.intern_scratch();
        if self.is_new(set) {
            self.summaries.push(self.summarize(set, bags));
        }
        set
    }

    fn intern_scratch(&mut self) -> SetId {
        self.work += self.scratch.len();
        self.members.intern(&self.scratch)
    }

    fn is_new(&self, set: SetId) -> bool {
        set as usize == self.summaries.len()
    }

    fn summarize(&self, set: SetId, bags: &mut Bags) -> SetSummary {
        let states = || self.members(set).iter().copied();
        let capacity = states()
            .map(|state| self.capacity_of_state(state))
            .reduce(|one, other| common_capacity(bags, one, other));
        SetSummary {
            capacity: capacity.unwrap_or(DEAD_END),
            has_cut_state: self.inner.limit().is_some()
                && states().any(|state| self.inner.is_cut(state)),
            has_final_state: states().any(|state| self.inner.is_final(state)),
            steps: None,
        }
    }

    #[inline]
    pub fn union(&mut self, one: SetId, other: SetId, bags: &mut Bags) -> SetId {
        let key = (one.min(other), one.max(other));
        match self.unions.get(&key) {
            Some(&known) => known,
            None => self.merge(key, bags),
        }
    }

    fn merge(&mut self, (one, other): (SetId, SetId), bags: &mut Bags) -> SetId {
        let mut left = self.members.get(one);
        let mut right = self.members.get(other);
        self.scratch.clear();
        while let (Some(&from_left), Some(&from_right)) = (left.first(), right.first()) {
            self.scratch.push(from_left.min(from_right));
            // Each side that had the smaller state moves on. A branch here would be unpredictable.
            left = &left[usize::from(from_left <= from_right)..];
            right = &right[usize::from(from_right <= from_left)..];
        }
        self.scratch.extend(left.iter().chain(right));
        let set = self.intern_scratch();
        if self.is_new(set) {
            let [first, second] = [one, other].map(|part| *self.summary(part));
            self.summaries.push(SetSummary {
                capacity: common_capacity(bags, first.capacity, second.capacity),
                has_cut_state: first.has_cut_state || second.has_cut_state,
                has_final_state: first.has_final_state || second.has_final_state,
                steps: None,
            });
        }
        self.unions.insert((one, other), set);
        set
    }

    /// The indices of the set's steps that are not silent, for [`Self::step`]. A slice would keep
    /// the caller from adding sets as it goes.
    #[inline]
    pub fn steps_of(&mut self, set: SetId, bags: &mut Bags) -> Range<usize> {
        let (start, end) = match self.summary(set).steps {
            Some(known) => known,
            None => self.find_steps(set, bags),
        };
        start as usize..end as usize
    }

    #[inline]
    pub fn step(&self, index: usize) -> SetStep {
        self.steps[index]
    }

    #[cold]
    fn find_steps(&mut self, set: SetId, bags: &mut Bags) -> (u32, u32) {
        let mut successors: Vec<Neighbor> = self
            .members(set)
            .iter()
            .flat_map(|&state| self.inner.successors(state))
            .filter(|next| next.exchange != SILENT)
            .collect();
        successors.sort_unstable_by_key(|next| next.exchange);
        let start = self.steps.len() as u32;
        for alike in successors.chunk_by(|one, other| one.exchange == other.exchange) {
            let target = self.closure(alike.iter().map(|next| next.state), bags);
            self.steps.push(SetStep {
                exchange: alike[0].exchange,
                target,
            });
        }
        let range = (start, self.steps.len() as u32);
        self.summaries[set as usize].steps = Some(range);
        range
    }
}
