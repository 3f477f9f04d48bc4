//! Partition refinement by signatures: Moore's algorithm, in the general form of Blom and Orzan.
//!
//! A *partition* divides the states into *blocks*. The *signature* of a state says what it can do,
//! in terms of the blocks that this leads to. Each round splits the blocks whose states differ in
//! their signatures, until none does. The choice of signature decides the equivalence that results.

use crate::graph::Numbering;
use std::convert::Infallible;
use std::hash::Hash;

/// A partition of the states `0..n`, into blocks that are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    blocks: Vec<u32>,
    block_count: usize,
}

impl Partition {
    /// All states in one block.
    pub fn whole(states: usize) -> Self {
        Self::from_blocks(vec![0; states])
    }

    /// Puts states with equal keys together. Blocks are numbered in the order of their first
    /// states.
    pub fn by_key<Key: Eq + Hash>(keys: impl IntoIterator<Item = Key>) -> Self {
        let mut numbering = Numbering::default();
        let blocks = keys.into_iter().map(|key| numbering.number(key) as u32);
        Self::from_blocks(blocks.collect())
    }

    /// From the block of each state. The numbers must leave no gap.
    pub fn from_blocks(blocks: Vec<u32>) -> Self {
        let block_count = blocks.iter().max().map_or(0, |&last| last as usize + 1);
        Self {
            blocks,
            block_count,
        }
    }

    /// The coarsest refinement in which the states of each block have one signature. Its blocks are
    /// numbered in the order of their first states.
    pub fn refined<Signature: Eq + Hash>(
        self,
        mut signature: impl FnMut(usize, &Self) -> Signature,
    ) -> Self {
        let Ok(stable) = self.refined_by_rounds::<Infallible>(|partition| {
            let states = 0..partition.blocks.len();
            let keys = states.map(|state| (partition.blocks[state], signature(state, partition)));
            Ok(Self::by_key(keys))
        });
        stable
    }

    /// Repeats `round`, which must only split blocks, until it splits none, and returns its last
    /// result. This serves signatures that are built from each other, or under a limit on work.
    pub fn refined_by_rounds<Failure>(
        mut self,
        mut round: impl FnMut(&Self) -> Result<Self, Failure>,
    ) -> Result<Self, Failure> {
        loop {
            let finer = round(&self)?;
            if finer.block_count == self.block_count {
                return Ok(finer);
            }
            self = finer;
        }
    }

    #[inline]
    pub fn block_of(&self, state: usize) -> usize {
        self.blocks[state] as usize
    }

    pub fn block_count(&self) -> usize {
        self.block_count
    }

    /// The first state of each block.
    pub fn representatives(&self) -> Vec<usize> {
        let mut first_states = vec![0; self.block_count];
        for (state, &block) in self.blocks.iter().enumerate().rev() {
            first_states[block as usize] = state;
        }
        first_states
    }

    /// The block of each state.
    pub fn into_blocks(self) -> Vec<u32> {
        self.blocks
    }
}
