//! Limits the search for fixes. Work is counted and never timed, so that a file gets the same
//! fixes on every machine.

use faultline_check::engine::Budget;
use std::cell::Cell;

/// A trial costs the nodes of its model, and this much more if a glance cannot settle it.
const UNDECIDED_WORK: usize = 400;
/// What may be spent while a fault has no fix, and while it has one and alternatives are sought.
const WORK_FOR_FIRST_FIX: usize = 2_000;
const WORK_FOR_ALTERNATIVES: usize = 400;
/// So many trials are made for a first fix, however large the model is.
const MIN_TRIALS: usize = 5;
const MAX_TRIALS: usize = 24;
/// How many candidates may pass the glance and then fail the full check.
const MAX_FAILED_CHECKS: usize = 2;
/// How often all checks together may report their progress, which they do every few milliseconds,
/// beyond once per node of the model.
const EXTRA_REPORTS: usize = 30;

#[derive(Default)]
pub struct Effort {
    work: usize,
    trials: usize,
    failed_checks: usize,
}

impl Effort {
    pub fn is_exhausted(&self) -> bool {
        self.trials == MAX_TRIALS || self.failed_checks == MAX_FAILED_CHECKS
    }

    pub fn allows_first_fix(&self) -> bool {
        self.work < WORK_FOR_FIRST_FIX || self.trials < MIN_TRIALS
    }

    pub fn allows_alternative(&self) -> bool {
        self.work < WORK_FOR_ALTERNATIVES
    }

    pub fn count_trial(&mut self, nodes: usize) {
        self.trials += 1;
        self.work += nodes;
    }

    pub fn count_undecided_glance(&mut self) {
        self.work += UNDECIDED_WORK;
    }

    pub fn count_failed_check(&mut self) {
        self.failed_checks += 1;
    }
}

/// The budget that all checks of one search share, within the user's limits.
pub fn budget_for_trials(limits: &Budget, nodes: usize) -> Budget {
    let reports_left = Cell::new(EXTRA_REPORTS + nodes);
    let outer = limits.clone();
    let mut budget = Budget::new(move |progress| {
        reports_left.set(reports_left.get().saturating_sub(1));
        outer.spend(progress.states as usize, 0).is_ok() && reports_left.get() > 0
    });
    budget.bytes = limits.bytes;
    budget
}
