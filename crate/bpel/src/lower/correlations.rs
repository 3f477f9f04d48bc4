//! Correlation sets, which route a message to its process instance. Their values are data, but
//! whether one has been *initiated*, by the first message that carries it, is control flow. To
//! initiate it twice, or to use it before, is a `correlationViolation`.

use super::Lowering;
use crate::plan::{Step, Steps};
use crate::tree::{ActivityId, Call};
use faultline_bpmn::{Predicate, Update, VariableId};
use indexmap::IndexSet;

impl Lowering<'_> {
    fn initiated(&mut self, (scope, name): &(ActivityId, String)) -> VariableId {
        self.variable(format!("{name} initiated"), *scope, *scope)
    }

    pub(super) fn correlate(&mut self, id: ActivityId, call: &Call) -> Steps {
        let mut steps = Vec::new();
        for (set, initiates) in &call.initiations {
            let initiated = self.initiated(set);
            if let Some(initiates) = *initiates {
                let fails = Predicate::is(initiated, initiates.into());
                steps.push(self.check(id, fails.clone(), !fails, "correlationViolation"));
            }
            if *initiates != Some(false) {
                steps.push(Step::set([Update::set(initiated, 1)]));
            }
        }
        steps
    }

    /// The variables of the sets that the scope declares.
    pub(super) fn correlation_variables(&mut self, scope: ActivityId) -> Vec<VariableId> {
        let process = self.process;
        let calls = process
            .subtree(scope)
            .filter_map(|id| process.activities[id].call());
        let sets = calls.flat_map(|call| &call.correlations);
        let own: IndexSet<_> = sets
            .filter(|(declared_in, _)| *declared_in == scope)
            .collect();
        own.into_iter().map(|set| self.initiated(set)).collect()
    }
}
