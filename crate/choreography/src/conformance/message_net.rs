//! A collaboration as a choreography sees it: a step shows the message that it sends.

use super::events::FlowEvent;
use crate::Choreography;
use faultline_check::net::*;
use rustc_hash::FxHashMap;

/// A net in which no step shows more than one message.
pub struct MessageNet {
    /// The collaboration's transitions, then helpers that show the further messages of a step.
    pub net: Net,
    /// For each transition, its message flow and that flow's name as `sender_receiver_message`.
    pub shown: Vec<Option<(ElementId, String)>>,
    /// Holds where the bound keeps a step from sending.
    pub is_held_back: Guard,
    pub assumptions: Vec<String>,
}

/// How many messages may be in transit before their sender waits.
#[derive(Clone, Copy)]
pub enum TransitBound {
    Unlimited,
    PerFlow(u32),
    /// In each queue, and on each flow that is in none.
    PerMailbox(u32),
}

pub fn message_net(original: &Net, choreography: &Choreography, bound: TransitBound) -> MessageNet {
    let mut net = original.clone();
    let mut events = FlowEvents {
        net: original,
        choreography,
        known: FxHashMap::default(),
    };
    let mut shown = Vec::new();
    let mut shown_by_helpers = Vec::new();
    let mut helper_places = Vec::new();
    for (id, transition) in original.transitions.iter_enumerated() {
        let mut messages = events.sent_by(&transition.label).into_iter();
        shown.push(messages.next());
        let mut last = id;
        for further in messages {
            let place;
            (place, last) = add_helper_after(&mut net, last);
            helper_places.push(place);
            shown_by_helpers.push(Some(further));
        }
    }
    let helpers_are_done = Guard::empty(helper_places);
    let has_room = room_guards(&mut net, bound);
    let mut held_back = Vec::new();
    for (id, has_room) in original.transitions.indices().zip(has_room) {
        let transition = &mut net.transitions[id];
        held_back.push(Guard::all([transition.enabling(), !has_room.clone()]));
        transition.guard =
            Guard::all([transition.guard.clone(), has_room, helpers_are_done.clone()]);
    }
    let mut assumptions = Vec::new();
    if !shown_by_helpers.is_empty() {
        assumptions.push(
            "Messages that one step sends are sent in the order of the choreography's tasks."
                .to_owned(),
        );
    }
    shown.extend(shown_by_helpers);
    MessageNet {
        net,
        shown,
        is_held_back: Guard::any(held_back),
        assumptions,
    }
}

/// Finds the event of each message flow once.
struct FlowEvents<'a> {
    net: &'a Net,
    choreography: &'a Choreography,
    known: FxHashMap<ElementId, FlowEvent>,
}

impl FlowEvents<'_> {
    fn event(&mut self, flow: ElementId) -> FlowEvent {
        let find = || FlowEvent::of(self.net, &self.net.elements[flow], self.choreography);
        self.known.entry(flow).or_insert_with(find).clone()
    }

    /// The message flows on which a step sends, in order, with the names of their events. A black
    /// box sends at the moment in which its message is taken.
    fn sent_by(&mut self, label: &Label) -> Vec<(ElementId, String)> {
        let elements = &self.net.elements;
        let is_pool = |element: ElementId| elements[element].kind == ElementKind::Pool;
        let mut flows = label.receives.clone();
        flows.retain(|&flow| {
            elements[flow]
                .ends
                .is_some_and(|(source, _)| is_pool(source))
        });
        let mut own = label.sends.clone();
        own.sort_by_cached_key(|&flow| self.event(flow));
        flows.extend(own);
        let named = |flow| (flow, self.event(flow).into_name(self.choreography));
        flows.into_iter().map(named).collect()
    }
}

/// Adds a transition that fires once after each firing of `before`, and the place between the two.
fn add_helper_after(net: &mut Net, before: TransitionId) -> (PlaceId, TransitionId) {
    let label = &net.transitions[before].label;
    let label = Label::new(label.element, Phase::Fire, label.instance);
    let place = net.add_place(Role::Auxiliary, label.element, InstanceId::new(0), 0);
    net.transitions[before]
        .effects
        .push(Effect::always(place, Op::Add(1)));
    let helper = net.transitions.push(Transition {
        takes: vec![(place, 1)],
        ..Transition::new(label)
    });
    (place, helper)
}

/// For each transition, the condition under which there is room for what it sends.
fn room_guards(net: &mut Net, bound: TransitBound) -> Vec<Guard> {
    let (capacity, counters) = match bound {
        TransitBound::Unlimited => return vec![Guard::TRUE; net.transitions.len()],
        TransitBound::PerFlow(capacity) => (capacity, Vec::new()),
        TransitBound::PerMailbox(capacity) => (capacity, add_queue_counters(net)),
    };
    let is_bounded =
        |place: &PlaceId| net.places[*place].role == Role::Message || counters.contains(place);
    let has_room = |transition: &Transition| {
        let filled = transition.gives().filter(is_bounded);
        Guard::all(filled.map(|place| Guard::Within(place, 0, capacity - 1)))
    };
    net.transitions.iter().map(has_room).collect()
}

/// Adds for each queue a place that holds its length.
fn add_queue_counters(net: &mut Net) -> Vec<PlaceId> {
    let mut counters = FxHashMap::default();
    for queue in net.places_where(|role| role == Role::Queue) {
        let element = net.places[queue].element;
        counters.insert(
            queue,
            net.add_place(Role::Auxiliary, element, InstanceId::new(0), 0),
        );
    }
    let count = |effect: &Effect| {
        let op = match effect.op {
            Op::Feed(Input::Send(_)) => Op::Add(1),
            Op::Feed(Input::Receive(_)) => Op::Drop,
            _ => return None,
        };
        Some(Effect::always(*counters.get(&effect.place)?, op))
    };
    for transition in &mut net.transitions {
        let counts: Vec<Effect> = transition.effects.iter().filter_map(count).collect();
        transition.effects.extend(counts);
    }
    counters.into_values().collect()
}
