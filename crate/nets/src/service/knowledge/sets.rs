//! Sets of inner states that are closed under silent steps. Each is stored once, with what was
//! worked out about it.

use super::rooms::DOOMED;
use super::{Bag, Bags, Store};
use crate::service::inner::{Inner, Link};
use crate::service::interface::Exchange;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

pub type SetId = u32;

#[derive(Clone, Copy)]
pub struct Facts {
    /// The least room of its states.
    pub room: Bag,
    pub has_cut: bool,
    pub has_final: bool,
    /// Its part of [`Sets::moves`], once that is known.
    moves: Option<(u32, u32)>,
}

pub struct Sets {
    inner: Rc<Inner>,
    pub rooms: Vec<Bag>,
    members: Store<u32>,
    pub facts: Vec<Facts>,
    /// An exchange, and the set that it leads to.
    pub moves: Vec<(u32, SetId)>,
    unions: FxHashMap<(SetId, SetId), SetId>,
    /// The states handled so far, as a measure of time.
    pub work: usize,
    seen: FixedBitSet,
    scratch: Vec<u32>,
}

impl Sets {
    pub fn new(inner: Rc<Inner>, rooms: Vec<Bag>) -> Self {
        let (members, facts, moves, unions, scratch) = Default::default();
        let seen = FixedBitSet::with_capacity(rooms.len());
        Self {
            inner,
            rooms,
            members,
            facts,
            moves,
            unions,
            work: 0,
            seen,
            scratch,
        }
    }

    pub fn bytes(&self) -> usize {
        self.members.bytes()
            + size_of_val(&self.facts[..])
            + 8 * self.moves.len()
            + 13 * self.unions.capacity()
    }

    /// Ascending.
    pub fn members(&self, set: SetId) -> &[u32] {
        self.members.get(set)
    }

    /// These states, and all that silent steps lead to.
    pub fn closure(&mut self, states: impl Iterator<Item = u32>, bags: &mut Bags) -> SetId {
        let Self {
            inner,
            seen,
            scratch,
            ..
        } = self;
        scratch.clear();
        scratch.extend(states.filter(|&state| !seen.put(state as usize)));
        let mut next = 0;
        while let Some(&state) = scratch.get(next) {
            let silent = inner
                .targets(state)
                .filter(|link| link.exchange == Exchange::SILENT);
            scratch.extend(
                silent
                    .map(|link| link.state)
                    .filter(|&state| !seen.put(state as usize)),
            );
            next += 1;
        }
        if scratch.len() > seen.len() / 256 {
            scratch.clear();
            scratch.extend(seen.ones().map(|state| state as u32));
            seen.clear();
        } else {
            scratch.sort_unstable();
            scratch
                .iter()
                .for_each(|&state| seen.remove(state as usize));
        }
        self.work += self.scratch.len();
        let set = self.members.add(&self.scratch);
        if set as usize == self.facts.len() {
            let states = || self.scratch.iter().copied();
            self.facts.push(Facts {
                room: states()
                    .map(|it| self.rooms[it as usize])
                    .reduce(|a, b| least(bags, a, b))
                    .unwrap_or(DOOMED),
                has_cut: self.inner.limit().is_some()
                    && states().any(|state| self.inner.graph.is_cut(state)),
                has_final: states().any(|state| self.inner.is_final(state)),
                moves: None,
            });
        }
        set
    }

    #[inline]
    pub fn union(&mut self, a: SetId, b: SetId, bags: &mut Bags) -> SetId {
        let key = (a.min(b), a.max(b));
        match self.unions.get(&key) {
            Some(&known) => known,
            None => self.merge(key, bags),
        }
    }

    fn merge(&mut self, (a, b): (SetId, SetId), bags: &mut Bags) -> SetId {
        let (mut left, mut right) = (self.members.get(a), self.members.get(b));
        self.scratch.clear();
        while let (Some(&one), Some(&other)) = (left.first(), right.first()) {
            self.scratch.push(one.min(other));
            (left, right) = (
                &left[usize::from(one <= other)..],
                &right[usize::from(other <= one)..],
            );
        }
        self.scratch.extend(left.iter().chain(right));
        self.work += self.scratch.len();
        let set = self.members.add(&self.scratch);
        if set as usize == self.facts.len() {
            let (one, other) = (self.facts[a as usize], self.facts[b as usize]);
            let (has_cut, has_final) = (
                one.has_cut || other.has_cut,
                one.has_final || other.has_final,
            );
            self.facts.push(Facts {
                room: least(bags, one.room, other.room),
                has_cut,
                has_final,
                moves: None,
            });
        }
        self.unions.insert((a, b), set);
        set
    }

    /// Where in `moves` the set's own are.
    #[inline]
    pub fn moves_of(&mut self, set: SetId, bags: &mut Bags) -> Range<usize> {
        let (from, to) = self.facts[set as usize]
            .moves
            .unwrap_or_else(|| self.find_moves(set, bags));
        from as usize..to as usize
    }

    #[cold]
    fn find_moves(&mut self, set: SetId, bags: &mut Bags) -> (u32, u32) {
        let links = self
            .members(set)
            .iter()
            .flat_map(|&state| self.inner.targets(state));
        let mut links: Vec<Link> = links
            .filter(|link| link.exchange != Exchange::SILENT)
            .collect();
        links.sort_unstable_by_key(|link| link.exchange);
        let first = self.moves.len() as u32;
        for same in links.chunk_by(|a, b| a.exchange == b.exchange) {
            let target = self.closure(same.iter().map(|link| link.state), bags);
            self.moves.push((same[0].exchange, target));
        }
        *self.facts[set as usize]
            .moves
            .insert((first, self.moves.len() as u32))
    }
}

fn least(bags: &mut Bags, a: Bag, b: Bag) -> Bag {
    if a == DOOMED || b == DOOMED {
        DOOMED
    } else {
        bags.least(a, b)
    }
}
