//! The queue of a fixpoint iteration, in which a node comes up again whenever it may have changed.

use fixedbitset::FixedBitSet;
use std::collections::VecDeque;

/// First in, first out. A node waits in it at most once at a time.
pub struct Worklist {
    queue: VecDeque<u32>,
    is_waiting: FixedBitSet,
}

impl Worklist {
    /// For the nodes `0..count`, of which the `first` ones wait already.
    pub fn new(count: usize, first: impl IntoIterator<Item = u32>) -> Self {
        let mut worklist = Self {
            queue: VecDeque::new(),
            is_waiting: FixedBitSet::with_capacity(count),
        };
        for node in first {
            worklist.push(node);
        }
        worklist
    }

    #[inline]
    pub fn push(&mut self, node: u32) {
        if !self.is_waiting.put(node as usize) {
            self.queue.push_back(node);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let node = self.queue.pop_front()?;
        self.is_waiting.remove(node as usize);
        Some(node)
    }
}
