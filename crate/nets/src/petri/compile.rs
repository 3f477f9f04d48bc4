//! From a Petri net to the one net. Places and transitions keep their ids.

use super::finals::most_tokens;
use super::{Arc, ArcKind, PetriNet, PlaceKind};
use faultline_check::net::*;
use std::iter::repeat_n;
use std::rc::Rc;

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
        let (element, initial) = (petri.place_element(id), place.tokens);
        net.add_place(
            role,
            element,
            ONLY,
            if direction.is_some() { 0 } else { initial },
        );
        net.channels.extend(direction.map(|direction| Channel {
            element,
            place: id,
            direction,
            initial,
        }));
    }
    let mut arcs = (petri.first_arc_element().index()..).map(ElementId::new);
    for id in petri.transitions.indices() {
        net.transitions.push(transition(petri, id, &mut arcs));
    }
    allow_stopping(&mut net, petri);
    net
}

fn transition(
    petri: &PetriNet,
    id: TransitionId,
    arcs: &mut impl Iterator<Item = ElementId>,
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
    for (
        Arc {
            place,
            kind,
            weight,
            ..
        },
        arc,
    ) in petri.arcs_of(id).zip(arcs)
    {
        let (element, role) = (petri.place_element(place), petri.places[place].kind);
        let messages = repeat_n(
            element,
            if role == PlaceKind::Internal {
                0
            } else {
                weight as usize
            },
        );
        label.fills.push(arc);
        match kind {
            ArcKind::Consume => {
                label.receives.extend(messages);
                // Nothing else sends it, so for rules and colors a partner's message happens when
                // it is taken.
                label.fills.extend(role.is_interface().then_some(element));
                takes.extend((!role.is_interface()).then_some((place, weight)));
            }
            ArcKind::Produce => {
                label.sends.extend(messages);
                label
                    .fills
                    .extend((role == PlaceKind::Internal).then_some(element));
                effects
                    .extend((!role.is_interface()).then(|| Effect::always(place, Op::Add(weight))));
            }
            ArcKind::Meet => {
                label.meets.push(element);
                label.fills.push(element);
            }
            ArcKind::Inhibit | ArcKind::Reset => {}
        }
        label.external |= matches!(role, PlaceKind::Input | PlaceKind::Synchronous);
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
    let pool = petri.first_arc_element() + petri.arcs().count();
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
