//! Guards a test on random models against passing because nothing of interest has come up.

use std::collections::BTreeSet;

/// The listed cases that a test has not met yet.
pub struct Cases(BTreeSet<String>);

impl Cases {
    pub fn listed(cases: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(cases.into_iter().map(|case| case.to_string()).collect())
    }

    pub fn meet(&mut self, case: &str) {
        self.0.remove(case);
    }

    #[track_caller]
    pub fn assert_all_met(&self) {
        assert!(self.0.is_empty(), "no model has shown {:?}", self.0);
    }
}
