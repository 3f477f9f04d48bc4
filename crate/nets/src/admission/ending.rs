//! When a system is finished, and how it stops there.

use super::{Builder, Member};
use crate::petri::NOTATION;
use crate::service::EventKind;
use faultline_check::net::{Effect, Guard, Label, Op, PlaceId, Role, Transition, TransitionId};
use std::rc::Rc;

impl Member<'_> {
    fn is_diagram(&self) -> bool {
        !self.service.net.has_final_markings()
    }
}

impl Builder<'_> {
    /// Where a net could go on from a final marking, the members stop together or not at all.
    pub(super) fn add_ending(&mut self) {
        let finals = Guard::all((0..self.members.len()).map(|member| self.at_rest(member)));
        self.net.finals = Some(finals.clone());
        self.net.notation = &NOTATION;
        let Some(label) = self.first_stop_label() else {
            return;
        };
        let is_delivered = Guard::empty(self.places.values().flatten().copied());
        let guard = Guard::all([finals, !self.some_diagram_can_start(), is_delivered]);
        let net = &mut self.net;
        let stopped = net.add_place(Role::Auxiliary, label.element, label.instance, 0);
        net.stop = Some(net.transitions.push(Transition {
            guard,
            effects: vec![Effect::always(stopped, Op::Set(1))],
            ..Transition::new(Label::clone(&label))
        }));
        self.origin.push(Vec::new());
        for transition in &mut net.transitions {
            transition.guard = transition.guard.clone().and(Guard::empty([stopped]));
        }
    }

    /// A diagram that waits for its first message from another member need not start.
    fn at_rest(&self, member: usize) -> Guard {
        let net = &self.members[member].service.net;
        let may_stay_marked = |place: PlaceId| {
            self.members[member].is_diagram()
                && net.initial[place] > 0
                && self.waits_for_call(member, place)
        };
        net.at_rest().moved(&|place| {
            if may_stay_marked(place) {
                None
            } else {
                Some(self.offsets[member].place(place))
            }
        })
    }

    /// Whether only a message from another member can move the token on this place.
    fn waits_for_call(&self, member: usize, place: PlaceId) -> bool {
        let service = self.members[member].service;
        let is_linked_input =
            |&event: &_| service.kind(event) == EventKind::Send && self.is_linked(member, event);
        let mut is_taken = false;
        for (id, transition) in service.net.transitions.iter_enumerated() {
            if transition.takes.iter().any(|&(taken, _)| taken == place) {
                is_taken = true;
                if !service.exchange(id).takes.iter().any(is_linked_input) {
                    return false;
                }
            }
        }
        is_taken
    }

    fn first_stop_label(&self) -> Option<Rc<Label>> {
        for (member, offsets) in self.members.iter().zip(&self.offsets) {
            let net = &member.service.net;
            if let Some(stop) = net.stop {
                return Some(offsets.transition(&net.transitions[stop]).label);
            }
        }
        None
    }

    /// A step that takes no token starts a new instance.
    fn some_diagram_can_start(&self) -> Guard {
        let net = &self.net;
        let starts_diagram = |&id: &TransitionId| {
            let (member, _) = self.origin[id][0];
            let mut takes = net.transitions[id].takes.iter();
            self.members[member].is_diagram()
                && !takes.any(|&(place, _)| net.places[place].role.is_token())
        };
        let starts = net.transitions.indices().filter(starts_diagram);
        Guard::any(starts.map(|id| net.transitions[id].enabling()))
    }
}
