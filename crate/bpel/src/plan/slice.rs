//! A coarser plan with far fewer states, for ruling faults out where the exact one is too large to
//! search.

use super::simplify::collect_variables;
use super::{Plan, Step, visit_steps, visit_steps_mut};
use faultline_bpmn::{Predicate, VariableId};
use rustc_hash::FxHashSet;

impl Plan {
    /// Keeps only the variables that the conditions of faults read. Every other guard may pass, so
    /// it has every run of this plan: what it cannot reach, this one cannot. Most states come from
    /// the variables of compensation, which it lacks.
    pub(crate) fn sliced(&self) -> Self {
        let mut kept = FxHashSet::default();
        visit_steps(&self.steps, &mut |step| {
            if let Step::Choice(choice) = step {
                for check in choice.arms.iter().filter(|arm| arm.is_check) {
                    collect_variables(&check.guard, &mut kept);
                }
            }
        });
        let mut plan = self.clone();
        visit_steps_mut(&mut plan.steps, &mut |step| {
            for guard in step.guards() {
                *guard = weakened(guard, &kept, true);
            }
        });
        plan.simplify();
        plan
    }
}

/// The guard with `unknown` as the value of each part that reads a variable which is not kept.
fn weakened(guard: &Predicate, kept: &FxHashSet<VariableId>, unknown: bool) -> Predicate {
    let each = |parts: &[Predicate]| {
        parts
            .iter()
            .map(|part| weakened(part, kept, unknown))
            .collect()
    };
    match guard {
        Predicate::Within(variable, ..) if kept.contains(variable) => guard.clone(),
        Predicate::Within(..) => unknown.into(),
        Predicate::Not(inner) => !weakened(inner, kept, !unknown),
        Predicate::All(parts) => Predicate::All(each(parts)),
        Predicate::Any(parts) => Predicate::Any(each(parts)),
    }
}
