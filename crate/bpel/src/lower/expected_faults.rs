//! Faults that nothing in the source throws. Work can fail on its data, and a partner can answer
//! with a fault that it has not declared. To let every activity do so would report every process,
//! and to let none would make most handlers dead code. So an activity may cause such a fault just
//! where a handler around it *expects* one.

use super::Lowering;
use super::faults::Destination;
use super::frames::Frame;
use crate::tree::{Activity, ActivityId, Catch, Fault, Kind, Process, Scope};
use std::iter::once;

/// The standard faults that data or a message's content can cause.
const DATA_FAULTS: &[&str] = &[
    "uninitializedVariable",
    "selectionFailure",
    "mismatchedAssignmentFailure",
    "subLanguageExecutionFault",
    "invalidExpressionValue",
    "uninitializedPartnerRole",
    "unsupportedReference",
    "xsltInvalidSource",
    "xsltStylesheetNotFound",
    "invalidVariables",
];

impl Lowering<'_> {
    /// At most one fault for each handler that the activity does not get to anyway.
    pub(super) fn expected_faults(&mut self, id: ActivityId) -> Vec<Fault> {
        let process = self.process;
        let activity = &process.activities[id];
        let declared = activity.declared_faults().iter();
        let mut reached: Vec<Destination> = declared.map(|fault| self.destination(fault)).collect();
        let mut faults = Vec::new();
        for frame in self.frames.iter().rev().filter_map(Frame::catching) {
            let Some(scope) = process.scope(frame.at) else {
                continue;
            };
            for Catch { pattern, .. } in self.catches(frame.at, frame.role) {
                if !may_cause(process, activity, pattern, scope) {
                    continue;
                }
                let destination = self.destination(pattern);
                if !reached.contains(&destination) {
                    reached.push(destination);
                    faults.push(pattern.clone());
                }
            }
        }
        if !faults.is_empty() {
            self.assumptions.insert(
                "An assign or invoke may cause a fault that a handler expects and nothing throws.",
            );
        }
        faults
    }
}

/// Whether the activity may be why the scope has a handler with this pattern.
fn may_cause(process: &Process, activity: &Activity, pattern: &Fault, scope: &Scope) -> bool {
    let is_invoke = matches!(activity.kind, Kind::Invoke(_));
    let is_work = is_invoke || activity.call().is_none();
    let has_no_better_cause = || {
        !guarded_activities(process, scope)
            .any(|other| matches!(other.kind, Kind::Throw(_)) || awaits_answer(other))
    };
    if pattern.fits_all() {
        return awaits_answer(activity) || (is_work && has_no_better_cause());
    }
    if guarded_activities(process, scope).any(|other| throws(other, pattern)) {
        return false;
    }
    match pattern.label() {
        "correlationViolation" => activity
            .call()
            .is_some_and(|call| !call.correlations.is_empty()),
        name if pattern.is_standard() => is_work && DATA_FAULTS.contains(&name),
        _ => awaits_answer(activity) || (is_invoke && has_no_better_cause()),
    }
}

/// The activities whose faults can get to the scope's fault handlers.
fn guarded_activities<'a>(
    process: &'a Process,
    scope: &'a Scope,
) -> impl Iterator<Item = &'a Activity> {
    once(scope.body)
        .chain(scope.events.iter().copied())
        .flat_map(|root| process.subtree(root))
        .map(|id| &process.activities[id])
}

fn awaits_answer(activity: &Activity) -> bool {
    matches!(&activity.kind, Kind::Invoke(call) if call.is_two_way)
}

/// Whether the source says that the activity has a fault that fits the pattern.
fn throws(activity: &Activity, pattern: &Fault) -> bool {
    let fits = |fault: &Fault| pattern.fit(fault).is_some();
    match &activity.kind {
        Kind::Throw(fault) => fits(fault),
        _ => activity.declared_faults().iter().any(fits),
    }
}
