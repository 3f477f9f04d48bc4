//! A coarser plan with far fewer states, for ruling faults out where the exact one is too large to
//! search.

use super::tidy::reads;
use super::*;
use rustc_hash::FxHashSet;

impl Plan {
    /// Keeps only the notes that the conditions of faults read. Every other test may pass, so it
    /// has every run of this plan: what it cannot reach, this one cannot. Most states come from the
    /// notes of compensation, which it lacks.
    pub fn sliced(&self) -> Self {
        let (mut plan, mut kept) = (self.clone(), FxHashSet::default());
        each(&self.steps, &mut |step| {
            if let Step::Choice(choice) = step {
                choice
                    .arms
                    .iter()
                    .filter(|arm| arm.is_check)
                    .for_each(|arm| reads(&arm.test, &mut kept));
            }
        });
        each_mut(&mut plan.steps, &mut |step| {
            step.tests()
                .into_iter()
                .for_each(|test| *test = weakened(test, &kept, true));
        });
        plan.tidy();
        plan
    }
}

/// The test with `unknown` as the value of each part that reads a note which is not kept.
fn weakened(test: &Predicate, kept: &FxHashSet<VariableId>, unknown: bool) -> Predicate {
    let each = |parts: &[Predicate]| {
        parts
            .iter()
            .map(|part| weakened(part, kept, unknown))
            .collect()
    };
    match test {
        Predicate::Within(note, ..) if kept.contains(note) => test.clone(),
        Predicate::Within(..) => unknown.into(),
        Predicate::Not(inner) => !weakened(inner, kept, !unknown),
        Predicate::All(parts) => Predicate::All(each(parts)),
        Predicate::Any(parts) => Predicate::Any(each(parts)),
    }
}
