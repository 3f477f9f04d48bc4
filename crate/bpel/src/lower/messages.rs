//! The activities that exchange messages or wait: `receive`, `pick`, `wait`, `reply` and `invoke`.
//!
//! An *event* is the coming of a message or an alarm. An operation is *one-way*, or else
//! *request-response*, and then has an answer: its response or one of its faults. A *start
//! activity* is one whose message creates the process instance.

use super::Lowering;
use crate::plan::{Action, ActionKind, Message, Step, Steps};
use crate::tree::{ActivityId, Call, Fault, ROOT};
use faultline_bpmn::{Predicate, Update, VariableId};

fn message(call: &Call, suffix: &str) -> Message {
    let name = format!("{} {suffix}", call.port.operation);
    Message {
        partner: call.port.partner.clone(),
        name: name.trim().to_owned(),
    }
}

fn request(call: &Call) -> Message {
    message(call, "")
}

fn answer(call: &Call, fault: Option<&Fault>) -> Message {
    match fault {
        None => message(call, "response"),
        Some(fault) if fault.name.is_some() => message(call, fault.label()),
        Some(_) => message(call, "fault"),
    }
}

impl Lowering<'_> {
    /// A `pick`, given each event with the activity that follows it. A `receive` or a `wait` is one
    /// with a single event and no such activity.
    pub(super) fn pick(
        &mut self,
        id: ActivityId,
        arms: &[(ActivityId, Option<ActivityId>)],
    ) -> Steps {
        let events = Vec::from_iter(arms.iter().map(|&(event, _)| event));
        let waiting = self.wait_for(&events);
        let mut lowered = Vec::new();
        for &(event, body) in arms {
            let mut then = vec![waiting.end.clone()];
            then.extend(self.after_receiving(event));
            if body.is_some() {
                then.extend(self.alternative(id, body));
            }
            lowered.push((self.event(event), then));
        }
        let mut steps = waiting.begin;
        if lowered.len() == 1 {
            let (event, then) = lowered.remove(0);
            steps.push(Step::Action(event));
            steps.extend(then);
        } else {
            steps.push(Step::Pick(self.activity_tag(id, ""), lowered));
        }
        steps
    }

    pub(super) fn event(&mut self, id: ActivityId) -> Action {
        let activity = &self.process.activities[id];
        let (kind, name) = match activity.call() {
            None => (ActionKind::Timer, activity.tag.clone()),
            Some(call) if activity.tag == "receive" => (
                ActionKind::Receive(request(call)),
                format!("receive {}", call.port.operation),
            ),
            Some(call) => (
                ActionKind::Catch(request(call)),
                format!("on {}", call.port.operation),
            ),
        };
        Action {
            tag: self.activity_tag(id, &name),
            kind,
            creates_instance: activity.is_start(),
        }
    }

    /// Set once a start activity has taken its message.
    pub(super) fn instance_created(&mut self) -> VariableId {
        self.variable("created".to_owned(), ROOT, ROOT)
    }

    /// What follows the taking of a message. An alarm has nothing.
    pub(super) fn after_receiving(&mut self, id: ActivityId) -> Steps {
        let activity = &self.process.activities[id];
        let Some(call) = activity.inbound_call() else {
            return Vec::new();
        };
        let mut steps = Vec::new();
        if activity.is_start() {
            steps.push(Step::set([Update::set(self.instance_created(), 1)]));
            if !self.process.has_several_starts() {
                steps.push(Step::reset(self.start_lock));
            }
        }
        if call.is_two_way {
            steps.extend(self.open_request(id, call));
        }
        steps.extend(self.correlate(id, call));
        steps.push(self.check_unambiguous(id));
        let faults = self.expected_faults(id);
        steps.push(self.may_fail(id, &faults));
        steps
    }

    pub(super) fn reply(&mut self, id: ActivityId, call: &Call, fault: Option<&Fault>) -> Steps {
        let request = self.request_state(call);
        let name = format!(
            "reply {}",
            fault.map_or(&*call.port.operation, Fault::label)
        );
        let faults = self.expected_faults(id);
        let mut steps =
            vec![self.check(id, request.is_closed(), request.is_open(), "missingRequest")];
        steps.extend(self.correlate(id, call));
        steps.push(self.may_fail(id, &faults));
        let tag = self.activity_tag(id, &name);
        steps.push(Step::Action(Action::new(
            tag,
            ActionKind::Send(answer(call, fault)),
        )));
        steps.push(request.close());
        steps
    }

    pub(super) fn invoke(&mut self, id: ActivityId, call: &Call) -> Steps {
        let tag = self.activity_tag(id, &format!("invoke {}", call.port.operation));
        let (before_sending, undeclared): (Vec<Fault>, Vec<Fault>) = self
            .expected_faults(id)
            .into_iter()
            .partition(|fault| fault.is_standard() || !call.is_two_way);
        let mut steps = self.correlate(id, call);
        steps.push(self.may_fail(id, &before_sending));
        steps.push(Step::Action(Action::new(
            tag,
            ActionKind::Send(request(call)),
        )));
        if call.is_two_way {
            steps.push(self.await_answer(id, call, &undeclared));
        }
        steps
    }

    fn await_answer(&mut self, id: ActivityId, call: &Call, undeclared: &[Fault]) -> Step {
        let response = self.answer_event(id, answer(call, None));
        let mut arms = Vec::new();
        for fault in call.faults.iter().flatten().chain(undeclared) {
            let event = self.answer_event(id, answer(call, Some(fault)));
            arms.push((event, self.failing_arm(id, Predicate::TRUE, fault).steps));
        }
        if arms.is_empty() {
            return Step::Action(response);
        }
        arms.insert(0, (response, Vec::new()));
        Step::Pick(self.helper_tag(id, "answer", ""), arms)
    }

    fn answer_event(&mut self, invoke: ActivityId, message: Message) -> Action {
        let tag = self.helper_tag(invoke, &message.name, &message.name);
        Action::new(tag, ActionKind::Catch(message))
    }
}
