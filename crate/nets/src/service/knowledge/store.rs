//! A set of slices, numbered in the order of their arrival.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};

pub struct Store<T> {
    items: Vec<T>,
    /// Where each slice begins, and where the last one ends.
    bounds: Vec<u32>,
    table: HashTable<u32>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
            table: HashTable::new(),
        }
    }
}

impl<T: Copy + Eq + Hash> Store<T> {
    pub fn count(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + 4 * self.bounds.len() + 5 * self.table.capacity()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[T] {
        &self.items[self.bounds[id as usize] as usize..self.bounds[id as usize + 1] as usize]
    }

    /// The number of the slice, which is added if it is new.
    #[inline]
    pub fn add(&mut self, slice: &[T]) -> u32 {
        let Self {
            items,
            bounds,
            table,
        } = self;
        let get =
            |id: &u32| &items[bounds[*id as usize] as usize..bounds[*id as usize + 1] as usize];
        let is_same = |id: &u32| {
            get(id).len() == slice.len() && get(id).iter().zip(slice).all(|(a, b)| a == b)
        };
        match table.entry(FxBuildHasher.hash_one(slice), is_same, |id| {
            FxBuildHasher.hash_one(get(id))
        }) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(free) => {
                free.insert(bounds.len() as u32 - 1);
                items.extend_from_slice(slice);
                bounds.push(items.len() as u32);
                bounds.len() as u32 - 2
            }
        }
    }
}
