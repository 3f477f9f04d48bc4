//! From a Petri net to the one net. Places and transitions keep their ids.

use super::finals::most_tokens;
use super::{ArcKind, PetriNet, PlaceKind};
use faultline_check::net::*;
use std::iter::repeat_n;
use std::rc::Rc;

/// A Petri net calls and repeats nothing, so it has one instance.
const ONLY: InstanceId = InstanceId::from_raw_unchecked(0);

/// The partner is the environment: it can always send, and it takes everything.
pub fn compile(petri: &PetriNet) -> Net {
    let mut net = Net {
        elements: Rc::new(petri.elements()),
        finals: Some(petri.finals.clone()),
        notation: &super::NOTATION,
        ..Net::default()
    };
    net.instances.push(String::new());
    for (id, place) in petri.places.iter_enumerated() {
        let (role, direction) = match place.kind {
            PlaceKind::Internal => (Role::Flow, None),
            PlaceKind::Channel => (Role::Message, None),
            PlaceKind::Input => (Role::Auxiliary, Some(Direction::Input)),
            PlaceKind::Output => (Role::Auxiliary, Some(Direction::Output)),
            PlaceKind::Synchronous => (Role::Auxiliary, Some(Direction::Synchronous)),
        };
        let element = petri.place_element(id);
        let Some(direction) = direction else {
            net.add_place(role, element, ONLY, place.tokens);
            continue;
        };
        net.add_place(role, element, ONLY, 0);
        net.channels.push(Channel {
            element,
            place: id,
            direction,
            initial: place.tokens,
        });
    }
    let mut arc_elements = (petri.first_arc_element().index()..).map(ElementId::new);
    for id in petri.transitions.indices() {
        net.transitions
            .push(transition(petri, id, &mut arc_elements));
    }
    allow_stopping(&mut net, petri);
    net
}

fn transition(
    petri: &PetriNet,
    id: TransitionId,
    arc_elements: &mut impl Iterator<Item = ElementId>,
) -> Transition {
    let own = &petri.transitions[id];
    let mut label = Label::new(petri.transition_element(id), Phase::Fire, ONLY);
    label.completes.push(label.element);
    let mut takes = Vec::new();
    let mut effects: Vec<Effect> = own
        .resets
        .iter()
        .map(|&place| Effect::always(place, Op::Set(0)))
        .collect();
    for (arc, arc_element) in petri.arcs_of(id).zip(arc_elements) {
        let element = petri.place_element(arc.place);
        let kind = petri.places[arc.place].kind;
        let messages = repeat_n(element, arc.weight as usize);
        label.fills.push(arc_element);
        match arc.kind {
            ArcKind::Consume => {
                if kind != PlaceKind::Internal {
                    label.receives.extend(messages);
                }
                if kind.is_interface() {
                    // Nothing else sends it, so for rules and colors a partner's message happens
                    // when it is taken.
                    label.fills.push(element);
                } else {
                    takes.push((arc.place, arc.weight));
                }
            }
            ArcKind::Produce => {
                if kind == PlaceKind::Internal {
                    label.fills.push(element);
                } else {
                    label.sends.extend(messages);
                }
                if !kind.is_interface() {
                    effects.push(Effect::always(arc.place, Op::Add(arc.weight)));
                }
            }
            ArcKind::Meet => {
                label.meets.push(element);
                label.fills.push(element);
            }
            ArcKind::Inhibit | ArcKind::Reset => {}
        }
        label.external |= matches!(kind, PlaceKind::Input | PlaceKind::Synchronous);
    }
    Transition {
        takes,
        effects,
        guard: Guard::empty(own.inhibitors.iter().copied()),
        ..Transition::new(label)
    }
}

/// A run may end in a final marking even where it could go on. That choice is a step of its own, so
/// that for every analysis a finished run is one with no step left.
fn allow_stopping(net: &mut Net, petri: &PetriNet) {
    let most = most_tokens(&petri.finals);
    let fits =
        |&(place, count): &(PlaceId, u32)| most.get(&place).is_none_or(|&most| count <= most);
    let going_on: Vec<TransitionId> = net
        .transitions
        .indices()
        .filter(|&id| net.transitions[id].takes.iter().all(fits))
        .collect();
    if going_on.is_empty() || petri.finals.is_false() {
        return;
    }
    let pool = petri.first_pool_element();
    let stopped = net.add_place(Role::Auxiliary, pool, ONLY, 0);
    let could_go_on = Guard::any(going_on.iter().map(|&id| net.transitions[id].enabling()));
    for id in going_on {
        let guard = &mut net.transitions[id].guard;
        *guard = guard.clone().and(Guard::empty([stopped]));
    }
    net.stop = Some(net.transitions.push(Transition {
        guard: Guard::all([Guard::empty([stopped]), petri.finals.clone(), could_go_on]),
        effects: vec![Effect::always(stopped, Op::Set(1))],
        ..Transition::new(Label {
            external: true,
            ..Label::new(pool, Phase::Finish, ONLY)
        })
    }));
}
