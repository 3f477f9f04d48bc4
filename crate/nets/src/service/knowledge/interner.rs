//! A set of slices, numbered in the order of their arrival and stored end to end.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};

/// A number, and the table's control byte.
const BYTES_PER_SLOT: usize = size_of::<u32>() + 1;

pub struct SliceInterner<T> {
    items: Vec<T>,
    /// Where each slice begins, and where the last one ends.
    offsets: Vec<u32>,
    table: HashTable<u32>,
}

impl<T> Default for SliceInterner<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            offsets: vec![0],
            table: HashTable::new(),
        }
    }
}

#[inline]
fn slice_at<'a, T>(items: &'a [T], offsets: &[u32], id: u32) -> &'a [T] {
    &items[offsets[id as usize] as usize..offsets[id as usize + 1] as usize]
}

impl<T: Copy + Eq + Hash> SliceInterner<T> {
    pub fn count(&self) -> u32 {
        self.offsets.len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..])
            + size_of_val(&self.offsets[..])
            + BYTES_PER_SLOT * self.table.capacity()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[T] {
        slice_at(&self.items, &self.offsets, id)
    }

    /// The number of the slice, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, slice: &[T]) -> u32 {
        let fresh = self.count();
        let get = |id: &u32| slice_at(&self.items, &self.offsets, *id);
        // The slices are short, so a plain loop serves where `==` would call `memcmp`.
        let is_same = |id: &u32| {
            get(id).len() == slice.len() && get(id).iter().zip(slice).all(|(a, b)| a == b)
        };
        let rehash = |id: &u32| FxBuildHasher.hash_one(get(id));
        match self
            .table
            .entry(FxBuildHasher.hash_one(slice), is_same, rehash)
        {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(free) => {
                free.insert(fresh);
                self.items.extend_from_slice(slice);
                self.offsets.push(self.items.len() as u32);
                fresh
            }
        }
    }
}
