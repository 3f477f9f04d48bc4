//! Activities that wait for one message at the same time.
//!
//! Two *inbound message activities* (`receive`, `onMessage`, `onEvent`) are *rivals* if they have
//! the same partner link and operation. With the same correlation sets, it is a
//! `conflictingReceive` as soon as both wait. With different ones, a message may fit both, which is
//! an `ambiguousReceive`.

use super::Lowering;
use crate::plan::{Step, Steps};
use crate::tree::{ActivityId, Call, Process};
use faultline_bpmn::{Predicate, Update, VariableId};

/// The steps around the waiting for events.
pub(super) struct Waiting {
    pub begin: Steps,
    pub end: Step,
}

#[derive(Clone, Copy, PartialEq)]
enum CorrelationSets {
    Same,
    Different,
}

impl Lowering<'_> {
    pub(super) fn wait_for(&mut self, events: &[ActivityId]) -> Waiting {
        let counts = Vec::from_iter(events.iter().filter_map(|&event| self.waiting_count(event)));
        for &count in &counts {
            self.reset_on_jump(count);
        }
        let conflicts = events
            .iter()
            .map(|&event| self.rival_waits(event, CorrelationSets::Same));
        let conflict = Predicate::Any(conflicts.collect());
        let mut begin = vec![Step::set(counts.iter().copied().map(Update::add))];
        if let Some(&first) = events.first() {
            begin.push(self.check(first, conflict.clone(), !conflict, "conflictingReceive"));
        }
        Waiting {
            begin,
            end: Step::set(counts.into_iter().map(Update::drop)),
        }
    }

    /// Whether the message fits a rival too depends on data, so the check may always pass.
    pub(super) fn check_unambiguous(&mut self, id: ActivityId) -> Step {
        let is_ambiguous = self.rival_waits(id, CorrelationSets::Different);
        self.check(id, is_ambiguous, Predicate::TRUE, "ambiguousReceive")
    }

    /// Counts the instances of an inbound message activity that wait.
    fn waiting_count(&mut self, id: ActivityId) -> Option<VariableId> {
        let call = self.process.activities[id].inbound_call()?;
        let declaring_scopes = call.correlations.iter().map(|&(scope, _)| scope);
        let innermost = declaring_scopes.fold(call.link_scope, Ord::max);
        Some(self.variable(format!("{} awaited", call.port.operation), id, innermost))
    }

    fn rival_waits(&mut self, id: ActivityId, sets: CorrelationSets) -> Predicate {
        let process = self.process;
        let Some(call) = process.activities[id]
            .inbound_call()
            .filter(|call| !call.is_opaque)
        else {
            return Predicate::FALSE;
        };
        let is_rival = |other: &Call| {
            other.link_scope == call.link_scope
                && other.port.partner == call.port.partner
                && other.port.operation == call.port.operation
                && (other.correlations == call.correlations) == (sets == CorrelationSets::Same)
        };
        let mut waits = Vec::new();
        for (rival, activity) in process.activities.iter_enumerated() {
            if activity.inbound_call().is_some_and(is_rival)
                && !is_enabled_by(process, id, rival)
                && !is_enabled_by(process, rival, id)
                && let Some(count) = self.waiting_count(rival)
            {
                // It takes a second instance for an activity to be its own rival.
                waits.push(Predicate::at_least(count, if rival == id { 2 } else { 1 }));
            }
        }
        Predicate::Any(waits)
    }
}

/// An event handler waits only once the start activity in its scope has created the instance.
fn is_enabled_by(process: &Process, event: ActivityId, start: ActivityId) -> bool {
    let mut ancestors = process.ancestors(event);
    let (Some(handler), Some(scope)) = (ancestors.next(), ancestors.next()) else {
        return false;
    };
    process
        .scope(handler)
        .is_some_and(|handler| handler.trigger == Some(event))
        && process.activities[start].is_start()
        && process.contains(scope, start)
}
