//! A set of packed states, numbered in the order of their discovery.
//!
//! The table is our own, because a search spends its time waiting for memory. A slot holds a
//! state's number and, in the bits left over, part of its hash, so a miss costs one cache line. And
//! [`Store::warm`] starts the loads for all successors of a state at once, which a library's table
//! has no call for.

const FIRST_SLOTS: usize = 1 << 8;

pub struct Store {
    pub words: usize,
    arena: Vec<u64>,
    len: usize,
    /// 0 if free. Else the low bits, as many as index the table, are the state's number plus 1.
    slots: Vec<u32>,
}

#[inline(always)]
pub fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32)
            .wrapping_mul(0xd6e8_feb8_6659_fd93)
            .rotate_left(32)
    })
}

impl Store {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            arena: Vec::new(),
            len: 0,
            slots: vec![0; FIRST_SLOTS],
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        8 * self.arena.len() + 4 * self.slots.len()
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &[u64] {
        &self.arena[id as usize * self.words..][..self.words]
    }

    /// The state's number, or else the free slot where it belongs and the hash bits for that slot.
    #[inline(always)]
    fn probe(&self, state: &[u64], hash: u64) -> Result<u32, (usize, u32)> {
        let mask = self.slots.len() - 1;
        let (mut at, tag) = (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32));
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err((at, tag));
            }
            let number = (slot ^ tag) as usize;
            if number <= mask
                && self.arena[(number - 1) * state.len()..][..state.len()]
                    .iter()
                    .zip(state)
                    .all(|(a, b)| a == b)
            {
                return Ok(number as u32 - 1);
            }
            at = (at + 1) & mask;
        }
    }

    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.probe(state, hash(state)).ok()
    }

    /// Reads the slots of these hashes, so that the processor fetches them side by side.
    #[inline(always)]
    pub fn warm(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.fold(0, |all, hash| {
            all | self.slots[hash as usize & (self.slots.len() - 1)]
        }));
    }

    /// The number of the state, which is added if it is new. Inlined so that a known width unrolls
    /// the loops.
    #[inline(always)]
    pub fn add(&mut self, state: &[u64], hash: u64) -> u32 {
        match self.probe(state, hash) {
            Ok(id) => id,
            Err((at, tag)) => {
                self.arena.extend_from_slice(state);
                self.len += 1;
                self.slots[at] = tag | self.len as u32;
                if 2 * self.len > self.slots.len() {
                    self.grow();
                }
                self.len as u32 - 1
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mask = 2 * std::mem::take(&mut self.slots).len() - 1;
        self.slots = vec![0; mask + 1];
        for (block, first) in self.arena.chunks(32 * self.words).zip((1..).step_by(32)) {
            let mut hashes = [0; 32];
            hashes
                .iter_mut()
                .zip(block.chunks(self.words))
                .for_each(|(own, state)| *own = hash(state));
            let hashes = &hashes[..block.len() / self.words];
            self.warm(hashes.iter().copied());
            for (&hash, number) in hashes.iter().zip(first..) {
                let mut at = hash as usize & mask;
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = (hash >> 32) as u32 & !(mask as u32) | number;
            }
        }
    }
}
