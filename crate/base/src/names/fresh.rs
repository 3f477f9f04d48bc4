//! Fresh names: each is legal in its language, and differs from all that were handed out before.

use rustc_hash::{FxHashMap, FxHashSet};
use std::marker::PhantomData;

/// How one language spells names.
pub trait Spelling {
    /// The number of the first name whose stem is taken.
    const FIRST_NUMBER: usize = 2;

    /// The nearest thing to `wanted` that has the form of a name.
    fn stem(wanted: &str) -> String;

    fn numbered(stem: &str, number: usize) -> String {
        format!("{stem}_{number}")
    }

    /// Whether the language keeps this name for itself.
    fn is_reserved(_name: &str) -> bool {
        false
    }
}

/// Any text that is not empty is a name.
pub struct Verbatim;

impl Spelling for Verbatim {
    fn stem(wanted: &str) -> String {
        wanted.to_owned()
    }

    fn is_reserved(name: &str) -> bool {
        name.is_empty()
    }
}

/// Names that change only where two would be the same.
pub type DistinctNames = FreshNames<Verbatim>;

/// Names for people to read, such as `Order` and `Order 2`.
pub struct Spaced;

impl Spelling for Spaced {
    fn stem(wanted: &str) -> String {
        wanted.to_owned()
    }

    fn numbered(stem: &str, number: usize) -> String {
        format!("{stem} {number}")
    }
}

pub type SpacedNames = FreshNames<Spaced>;

/// A source of fresh names.
pub struct FreshNames<S> {
    taken: FxHashSet<String>,
    /// The number to try next with each stem, so that many names with one stem take linear time.
    next_number: FxHashMap<String, usize>,
    spelling: PhantomData<S>,
}

impl<S> Default for FreshNames<S> {
    fn default() -> Self {
        Self {
            taken: FxHashSet::default(),
            next_number: FxHashMap::default(),
            spelling: PhantomData,
        }
    }
}

impl<S: Spelling> FreshNames<S> {
    /// A source that never hands out one of `taken`.
    pub fn beside<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            taken: taken.into_iter().map(str::to_owned).collect(),
            ..Self::default()
        }
    }

    /// The stem of `wanted` if that is free, and otherwise the stem with a number.
    pub fn fresh(&mut self, wanted: &str) -> String {
        self.fresh_from_stem(S::stem(wanted))
    }

    /// Like [`Self::fresh`], for a stem that already has the form of a name.
    pub fn fresh_from_stem(&mut self, stem: String) -> String {
        let mut name = stem.clone();
        while S::is_reserved(&name) || !self.taken.insert(name.clone()) {
            let number = self.next_number.entry(stem.clone());
            let number = number.or_insert(S::FIRST_NUMBER);
            name = S::numbered(&stem, *number);
            *number += 1;
        }
        name
    }
}
