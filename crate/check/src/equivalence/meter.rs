//! One account of work and memory for all the lazy systems behind a question.

use crate::engine::{Bounded, Budget, Limit};
use std::cell::Cell;

const REPORT_EVERY: u64 = 2048;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    bytes: Cell<usize>,
    work: Cell<u64>,
    /// The work at which the current attempt ends.
    end: Cell<u64>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            bytes: Cell::new(0),
            work: Cell::new(0),
            end: Cell::new(u64::MAX),
        }
    }

    /// Counts one unit of work, which keeps this many bytes.
    pub fn spend(&self, bytes: usize) -> Bounded<()> {
        let work = self.work.replace(self.work.get() + 1);
        self.bytes.set(self.bytes.get() + bytes);
        if work >= self.end.get() {
            return Err(Limit::Effort);
        }
        if work.is_multiple_of(REPORT_EVERY) || self.bytes.get() > self.budget.bytes {
            self.budget.spend(work as usize, self.bytes.get())?;
        }
        Ok(())
    }

    /// An account for a table that is dropped with it.
    pub fn loan(&self) -> Loan<'_, 'a> {
        Loan {
            meter: self,
            bytes: 0,
        }
    }

    /// Runs `attempt`, whose searches end with [`Limit::Effort`] after this many units of work.
    pub fn within<T>(&self, effort: u64, attempt: impl FnOnce() -> T) -> T {
        let outer = self
            .end
            .replace(self.end.get().min(self.work.get().saturating_add(effort)));
        let result = attempt();
        self.end.set(outer);
        result
    }
}

pub struct Loan<'m, 'a> {
    meter: &'m Meter<'a>,
    bytes: usize,
}

impl Loan<'_, '_> {
    pub fn spend(&mut self, bytes: usize) -> Bounded<()> {
        self.bytes += bytes;
        self.meter.spend(bytes)
    }
}

impl Drop for Loan<'_, '_> {
    fn drop(&mut self) {
        self.meter.bytes.set(self.meter.bytes.get() - self.bytes);
    }
}
