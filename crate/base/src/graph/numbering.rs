//! The worklist behind every construction that discovers its states as it goes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;
use std::ops::Index;

/// Numbers keys from 0 in the order in which they are found, and hands each out once to be
/// expanded. Expanding them in that order is a breadth-first search.
#[derive(Clone, Debug)]
pub struct Numbering<Key> {
    keys: IndexSet<Key, FxBuildHasher>,
    expanded: usize,
}

impl<Key> Default for Numbering<Key> {
    fn default() -> Self {
        Self {
            keys: IndexSet::default(),
            expanded: 0,
        }
    }
}

impl<Key: Eq + Hash> Numbering<Key> {
    pub fn starting_at(start: Key) -> Self {
        Self::from_iter([start])
    }

    /// The key's number, which is new if the key is.
    pub fn number(&mut self, key: Key) -> usize {
        self.keys.insert_full(key).0
    }

    /// The number of a key that has been found.
    pub fn find(&self, key: &Key) -> Option<usize> {
        self.keys.get_index_of(key)
    }

    /// The oldest key that has not been handed out yet, with its number.
    pub fn next_open(&mut self) -> Option<(usize, Key)>
    where
        Key: Clone,
    {
        let number = self.expanded;
        let key = self.keys.get_index(number)?.clone();
        self.expanded += 1;
        Some((number, key))
    }

    /// How many keys have been found.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn keys(&self) -> &IndexSet<Key, FxBuildHasher> {
        &self.keys
    }

    pub fn into_keys(self) -> IndexSet<Key, FxBuildHasher> {
        self.keys
    }
}

impl<Key> Index<usize> for Numbering<Key> {
    type Output = Key;

    fn index(&self, number: usize) -> &Key {
        &self.keys[number]
    }
}

impl<Key: Eq + Hash> Extend<Key> for Numbering<Key> {
    fn extend<Keys: IntoIterator<Item = Key>>(&mut self, keys: Keys) {
        for key in keys {
            self.number(key);
        }
    }
}

impl<Key: Eq + Hash> FromIterator<Key> for Numbering<Key> {
    fn from_iter<Keys: IntoIterator<Item = Key>>(keys: Keys) -> Self {
        let mut numbering = Self::default();
        numbering.extend(keys);
        numbering
    }
}
