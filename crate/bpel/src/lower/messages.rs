//! Receiving, replying and invoking, with the faults that come of doing so out of turn.

use super::*;
use crate::tree::{Activity, Call};

fn message(call: &Call, answer: &str) -> Message {
    Message {
        partner: call.port.partner.clone(),
        name: format!("{} {answer}", call.port.operation)
            .trim()
            .to_owned(),
    }
}

fn answer(call: &Call, fault: Option<&Fault>) -> Message {
    message(
        call,
        fault.map_or("response", |fault| {
            if fault.name.is_some() {
                fault.label()
            } else {
                "fault"
            }
        }),
    )
}

pub(super) fn creates(activity: &Activity) -> bool {
    matches!(activity.kind, Kind::Receive { creates: true, .. })
}

impl<'a> Lowering<'a> {
    /// Whether several activities join in creating one instance. The arms of a `pick` are one.
    pub(super) fn has_several_starts(&self) -> bool {
        let starts = self
            .process
            .activities
            .iter_enumerated()
            .filter(|(_, activity)| creates(activity));
        let holders = starts.map(|(id, it)| {
            if it.tag == "onMessage" {
                it.parent
            } else {
                Some(id)
            }
        });
        holders.collect::<IndexSet<_>>().len() > 1
    }

    /// A `receive`, a `wait` or a `pick`: each event with what follows it.
    pub(super) fn first_of(
        &mut self,
        id: ActivityId,
        arms: &[(ActivityId, Option<ActivityId>)],
    ) -> Steps {
        let events: Vec<ActivityId> = arms.iter().map(|arm| arm.0).collect();
        let (mut steps, stop) = self.listen(&events);
        let mut races = Vec::new();
        for &(event, body) in arms {
            let mut then = vec![stop.clone()];
            then.extend(self.received(event));
            then.extend(
                body.into_iter()
                    .flat_map(|body| self.instead(id, Some(body))),
            );
            races.push((self.event(event), then));
        }
        match races.pop_if(|_| arms.len() == 1) {
            Some((event, then)) => steps.extend([Step::Act(event)].into_iter().chain(then)),
            None => steps.push(Step::Race(self.own(id, ""), races)),
        }
        steps
    }

    pub(super) fn event(&mut self, id: ActivityId) -> Act {
        let activity = &self.process.activities[id];
        let (deed, name) = match activity.call() {
            None => (Deed::Timer, activity.tag.clone()),
            Some(call) if activity.tag == "receive" => (
                Deed::Receive(message(call, "")),
                format!("receive {}", call.port.operation),
            ),
            Some(call) => (
                Deed::Catch(message(call, "")),
                format!("on {}", call.port.operation),
            ),
        };
        Act {
            tag: self.own(id, &name),
            deed,
            creates: creates(activity),
        }
    }

    fn receiving(&self, id: ActivityId) -> Option<&'a Call> {
        let process = self.process;
        if let Kind::Receive { call, .. } = &process.activities[id].kind {
            Some(call)
        } else {
            None
        }
    }

    /// Holds while an activity waits for the same operation, with the same correlation sets or with
    /// others.
    fn rivals(&mut self, id: ActivityId, same_sets: bool) -> Predicate {
        let Some(call) = self.receiving(id).filter(|call| !call.is_opaque) else {
            return Predicate::FALSE;
        };
        let is_rival = |other: &Call| {
            (other.link_scope, &other.port.partner, &other.port.operation)
                == (call.link_scope, &call.port.partner, &call.port.operation)
                && (other.correlations == call.correlations) == same_sets
        };
        let rivals: Vec<_> = self
            .process
            .activities
            .indices()
            .filter(|&it| self.receiving(it).is_some_and(is_rival))
            .collect();
        let process = self.process;
        // An event handler waits only once the activity in its scope has created the instance.
        let follows = |event: ActivityId, start: ActivityId| {
            let scope = process.around(event).nth(1);
            let is_handler = process.activities[event]
                .parent
                .and_then(|it| process.scope(it))
                .is_some_and(|it| it.trigger == Some(event));
            is_handler
                && creates(&process.activities[start])
                && scope.is_some_and(|scope| process.holds(scope, start))
        };
        let rivals = rivals
            .into_iter()
            .filter(|&rival| !follows(id, rival) && !follows(rival, id));
        let waits = |rival| {
            Some(Predicate::at_least(
                self.waiting(rival)?,
                if rival == id { 2 } else { 1 },
            ))
        };
        Predicate::Any(rivals.filter_map(waits).collect())
    }

    /// Counts the instances of the activity that wait.
    fn waiting(&mut self, id: ActivityId) -> Option<VariableId> {
        let call = self.receiving(id)?;
        let owner = call
            .correlations
            .iter()
            .map(|set| set.0)
            .fold(call.link_scope, Ord::max);
        Some(self.note(format!("{} awaited", call.port.operation), id, owner))
    }

    /// The steps that begin to wait for the events, and the one that stops it.
    pub(super) fn listen(&mut self, events: &[ActivityId]) -> (Steps, Step) {
        let notes: Vec<VariableId> = events
            .iter()
            .filter_map(|&event| self.waiting(event))
            .collect();
        notes.iter().for_each(|&note| self.reset_on_leap(note));
        let set = |change: fn(VariableId) -> Update| {
            Step::Set(notes.iter().copied().map(change).collect())
        };
        let conflict = Predicate::Any(
            events
                .iter()
                .map(|&event| self.rivals(event, true))
                .collect(),
        );
        let check = events
            .first()
            .map(|&at| self.check(at, conflict.clone(), !conflict, "conflictingReceive"));
        (
            [set(Update::add)].into_iter().chain(check).collect(),
            set(Update::drop),
        )
    }

    /// What follows the taking of a message.
    pub(super) fn received(&mut self, id: ActivityId) -> Steps {
        let Some(call) = self.receiving(id) else {
            return Vec::new();
        };
        let mut steps = Vec::new();
        if creates(&self.process.activities[id]) {
            let opened = self
                .gate
                .filter(|_| !self.has_several_starts())
                .map(|gate| Update::set(gate, 0));
            steps.push(Step::Set(
                [Update::set(self.created(), 1)]
                    .into_iter()
                    .chain(opened)
                    .collect(),
            ));
        }
        if call.is_two_way {
            let (open, elsewhere) = self.request(call);
            steps.push(self.check(
                id,
                Predicate::set(open),
                Predicate::is(open, 0),
                "conflictingRequest",
            ));
            steps.push(Step::Set(
                [Update::set(open, 1)]
                    .into_iter()
                    .chain(elsewhere.map(Update::add))
                    .collect(),
            ));
        }
        steps.extend(self.correlate(id, call));
        let (ambiguous, faults) = (self.rivals(id, false), self.unexplained(id));
        steps.extend([
            self.check(id, ambiguous, Predicate::TRUE, "ambiguousReceive"),
            self.may_fail(id, &faults),
        ]);
        steps
    }

    pub(super) fn created(&mut self) -> VariableId {
        self.note("created".to_owned(), ROOT, ROOT)
    }

    /// The note that is set while the request is open. If each instance of some scope has its own,
    /// also their sum, which outlives them.
    fn request(&mut self, call: &Call) -> (VariableId, Option<VariableId>) {
        let (owner, name) = call.request();
        let open = self.note(format!("{name} open"), owner, owner);
        let outside = self
            .multiplied(owner)
            .and_then(|scope| self.process.activities[scope].parent);
        (
            open,
            outside.map(|outside| self.note(format!("{name} open in all"), owner, outside)),
        )
    }

    /// The innermost scope around the activity, or the activity itself, of which several instances
    /// can run at a time.
    fn multiplied(&self, id: ActivityId) -> Option<ActivityId> {
        let process = self.process;
        process.up_to(id, ROOT).find(|&it| {
            let in_parallel =
                |parent: ActivityId| matches!(&process.activities[parent].kind, Kind::ForEach(each) if each.parallel);
            process.scope(it).is_some_and(|scope| scope.trigger.is_some())
                || process.activities[it].parent.is_some_and(in_parallel)
        })
    }

    /// The check at the end of a scope, for the requests that cannot be answered after it.
    pub(super) fn all_replied(&mut self, scope: ActivityId) -> Step {
        let (process, mut open, mut changes) = (
            self.process,
            Vec::<(VariableId, Option<VariableId>, ActivityId)>::new(),
            Vec::new(),
        );
        let calls: Vec<_> = process
            .within(scope)
            .filter_map(|id| Some((id, self.receiving(id)?)))
            .collect();
        for (id, call) in calls
            .into_iter()
            .filter(|(_, call)| call.is_two_way && process.holds(scope, call.request().0))
        {
            let is_outside = self
                .multiplied(call.request().0)
                .is_some_and(|it| it != scope && process.holds(scope, it));
            let (own, sum) = self.request(call);
            let note = sum.filter(|_| is_outside).unwrap_or(own);
            if !open.iter().any(|&(known, ..)| known == note) {
                open.push((note, sum.filter(|_| !is_outside), id));
                changes.push(Update::set(note, 0));
            }
        }
        let mut arms = Vec::new();
        for &(note, sum, receive) in &open {
            let mut arm = self.failing(
                receive,
                Predicate::set(note),
                &Fault::standard("missingReply"),
            );
            arm.steps.insert(
                0,
                Step::Set(
                    changes
                        .iter()
                        .copied()
                        .chain(sum.map(Update::drop))
                        .collect(),
                ),
            );
            arms.push(arm);
        }
        arms.push(self.arm(
            scope,
            "",
            Predicate::All(open.iter().map(|it| Predicate::is(it.0, 0)).collect()),
            Vec::new(),
        ));
        self.choice(scope, arms)
    }

    pub(super) fn reply(&mut self, id: ActivityId, call: &Call, fault: Option<&Fault>) -> Steps {
        let (open, sum) = self.request(call);
        let name = fault.map_or(format!("reply {}", call.port.operation), |fault| {
            format!("reply {}", fault.label())
        });
        let faults = self.unexplained(id);
        let mut steps = vec![self.check(
            id,
            Predicate::is(open, 0),
            Predicate::set(open),
            "missingRequest",
        )];
        steps.extend(self.correlate(id, call));
        steps.extend([
            self.may_fail(id, &faults),
            Step::Act(Act {
                tag: self.own(id, &name),
                deed: Deed::Send(answer(call, fault)),
                creates: false,
            }),
            Step::Set(
                [Update::set(open, 0)]
                    .into_iter()
                    .chain(sum.map(Update::drop))
                    .collect(),
            ),
        ]);
        steps
    }

    pub(super) fn invoke(&mut self, id: ActivityId, call: &Call) -> Steps {
        let tag = self.own(id, &format!("invoke {}", call.port.operation));
        let send = Step::Act(Act {
            tag,
            deed: Deed::Send(message(call, "")),
            creates: false,
        });
        let (own, undeclared): (Vec<Fault>, Vec<Fault>) = self
            .unexplained(id)
            .into_iter()
            .partition(|fault| fault.is_standard() || !call.is_two_way);
        let mut steps = self.correlate(id, call);
        steps.extend([self.may_fail(id, &own), send]);
        if !call.is_two_way {
            return steps;
        }
        let mut arms = Vec::new();
        for fault in [None]
            .into_iter()
            .chain(call.faults.iter().flatten().chain(&undeclared).map(Some))
        {
            let message = answer(call, fault);
            let event = Act {
                tag: self.rule(id, &message.name, &message.name),
                deed: Deed::Catch(message),
                creates: false,
            };
            arms.push((
                event,
                fault
                    .map(|fault| self.failing(id, Predicate::TRUE, fault).steps)
                    .unwrap_or_default(),
            ));
        }
        steps.push(if arms.len() == 1 {
            Step::Act(arms.remove(0).0)
        } else {
            Step::Race(self.rule(id, "answer", ""), arms)
        });
        steps
    }
}
