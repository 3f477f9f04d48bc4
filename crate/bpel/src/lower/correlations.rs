//! Correlation sets. Their values are data, but whether one has been initiated is control flow.

use super::*;
use crate::tree::Call;

impl Lowering<'_> {
    fn initiated(&mut self, (scope, name): &(ActivityId, String)) -> VariableId {
        self.note(format!("{name} initiated"), *scope, *scope)
    }

    /// A set must be initiated once, and before its other uses.
    pub(super) fn correlate(&mut self, id: ActivityId, call: &Call) -> Steps {
        let mut steps = Vec::new();
        for (set, initiates) in &call.initiations {
            let note = self.initiated(set);
            let fails = initiates.map_or(Predicate::FALSE, |initiates| {
                Predicate::is(note, initiates.into())
            });
            steps.push(self.check(id, fails.clone(), !fails, "correlationViolation"));
            steps
                .extend((*initiates != Some(false)).then(|| Step::Set(vec![Update::set(note, 1)])));
        }
        steps
    }

    /// The notes of the sets that the scope declares.
    pub(super) fn correlation_notes(&mut self, scope: ActivityId) -> Vec<VariableId> {
        let process = self.process;
        let sets = process
            .within(scope)
            .filter_map(|id| process.activities[id].call())
            .flat_map(|it| &it.correlations);
        let own: IndexSet<_> = sets.filter(|set| set.0 == scope).collect();
        own.into_iter().map(|set| self.initiated(set)).collect()
    }
}
