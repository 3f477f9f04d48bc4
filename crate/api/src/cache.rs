//! Keeps the last search of a kind between questions.
//!
//! A search that was cancelled or ran out of time is never kept, since the next one may get
//! further. One that met the memory limit or a bound on tokens is kept with its cut states, which
//! make its answers `unknown`: a document's limits do not change, so it would end there again.

use faultline_base::Result;
use faultline_check::engine::Budget;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// Holds one value, since a search may fill the memory limit by itself.
pub(crate) struct Cache<Key, Value> {
    entry: Cell<Option<Box<(Key, Value)>>>,
}

/// A value that is out of its cache. It goes back when this is dropped.
pub(crate) struct Loan<'a, Key, Value> {
    cache: &'a Cache<Key, Value>,
    budget: &'a Budget,
    /// `None` only while it is dropped.
    entry: Option<Box<(Key, Value)>>,
}

impl<Key, Value> Default for Cache<Key, Value> {
    fn default() -> Self {
        Self {
            entry: Cell::new(None),
        }
    }
}

impl<Key: PartialEq, Value> Cache<Key, Value> {
    /// Lends the value for this key. If another is kept, that is dropped before `build` runs.
    /// `budget` is the one that the value searches under.
    pub fn lend<'a>(
        &'a self,
        key: Key,
        budget: &'a Budget,
        build: impl FnOnce() -> Result<Value>,
    ) -> Result<Loan<'a, Key, Value>> {
        let kept = self.entry.take().filter(|entry| entry.0 == key);
        let entry = match kept {
            Some(entry) => entry,
            None => Box::new((key, build()?)),
        };
        Ok(Loan {
            cache: self,
            budget,
            entry: Some(entry),
        })
    }

    pub fn clear(&self) {
        self.entry.set(None);
    }
}

impl<Key, Value> Deref for Loan<'_, Key, Value> {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.entry.as_ref().expect("a loan has its value").1
    }
}

impl<Key, Value> DerefMut for Loan<'_, Key, Value> {
    fn deref_mut(&mut self) -> &mut Value {
        &mut self.entry.as_mut().expect("a loan has its value").1
    }
}

impl<Key, Value> Drop for Loan<'_, Key, Value> {
    fn drop(&mut self) {
        if !self.budget.is_stopped() {
            self.cache.entry.set(self.entry.take());
        }
    }
}
