//! Message exchanges, which pair a `reply` with its request.
//!
//! A request is *open* from its receipt until the reply with the same partner link, operation and
//! message exchange. To open it twice is a `conflictingRequest`, and to reply to none a
//! `missingRequest`. It is a `missingReply` if the scope that declares the partner link or the
//! exchange ends first.

use super::Lowering;
use crate::plan::{Step, Steps};
use crate::tree::{ActivityId, Call, Fault};
use faultline_bpmn::{Predicate, Update, VariableId};
use std::iter::once;

#[derive(Clone, Copy)]
pub(super) struct RequestState {
    open: VariableId,
    /// If each instance of some scope has its own `open`, their sum, which outlives them.
    total: Option<VariableId>,
}

impl RequestState {
    pub fn is_open(self) -> Predicate {
        Predicate::set(self.open)
    }

    pub fn is_closed(self) -> Predicate {
        Predicate::is(self.open, 0)
    }

    pub fn close(self) -> Step {
        Step::set(once(Update::set(self.open, 0)).chain(self.total.map(Update::drop)))
    }
}

impl Lowering<'_> {
    pub(super) fn request_state(&mut self, call: &Call) -> RequestState {
        let owner = call.exchange_scope();
        let name = call.exchange_name();
        let open = self.variable(format!("{name} open"), owner, owner);
        let outside = self
            .process
            .concurrent_scope(owner)
            .and_then(|scope| self.process.activities[scope].parent);
        let total =
            outside.map(|outside| self.variable(format!("{name} open in all"), owner, outside));
        RequestState { open, total }
    }

    pub(super) fn open_request(&mut self, id: ActivityId, call: &Call) -> Steps {
        let request = self.request_state(call);
        let mut updates = vec![Update::set(request.open, 1)];
        updates.extend(request.total.map(Update::add));
        vec![
            self.check(
                id,
                request.is_open(),
                request.is_closed(),
                "conflictingRequest",
            ),
            Step::Set(updates),
        ]
    }

    /// The check at the end of a scope, for the requests that cannot be answered after it.
    pub(super) fn check_all_replied(&mut self, scope: ActivityId) -> Step {
        let requests = self.requests_ending_with(scope);
        let close_all = Vec::from_iter(
            requests
                .iter()
                .map(|(_, request)| Update::set(request.open, 0)),
        );
        let mut arms = Vec::new();
        for &(receive, request) in &requests {
            let mut arm =
                self.failing_arm(receive, request.is_open(), &Fault::standard("missingReply"));
            let mut updates = close_all.clone();
            updates.extend(request.total.map(Update::drop));
            arm.steps.insert(0, Step::Set(updates));
            arms.push(arm);
        }
        let all_closed = requests.iter().map(|(_, request)| request.is_closed());
        arms.push(self.arm(scope, "", Predicate::All(all_closed.collect()), Vec::new()));
        self.choice(scope, arms)
    }

    /// Each request as the scope sees it, with the first activity that opens it.
    fn requests_ending_with(&mut self, scope: ActivityId) -> Vec<(ActivityId, RequestState)> {
        let process = self.process;
        let mut requests: Vec<(ActivityId, RequestState)> = Vec::new();
        for id in process.subtree(scope) {
            let Some(call) = process.activities[id].inbound_call() else {
                continue;
            };
            if !call.is_two_way || !process.contains(scope, call.exchange_scope()) {
                continue;
            }
            let mut request = self.request_state(call);
            // From outside the instances, only their sum can be seen.
            if let Some(inner) = process.concurrent_scope(call.exchange_scope())
                && inner != scope
                && process.contains(scope, inner)
                && let Some(total) = request.total.take()
            {
                request.open = total;
            }
            if requests.iter().all(|(_, known)| known.open != request.open) {
                requests.push((id, request));
            }
        }
        requests
    }
}
