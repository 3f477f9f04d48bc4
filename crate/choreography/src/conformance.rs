//! A collaboration as a choreography sees it: a step shows the message that it sends.

use super::Choreography;
use faultline_base::names::loose;
use faultline_check::equivalence::Action;
use faultline_check::net::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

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

/// For each transition, the condition under which there is room for what it sends.
fn room_guards(net: &mut Net, room: TransitBound) -> Vec<Guard> {
    let (TransitBound::PerFlow(bound) | TransitBound::PerMailbox(bound)) = room else {
        return vec![Guard::TRUE; net.transitions.len()];
    };
    let mut lengths = FxHashMap::default();
    for queue in
        net.places_where(|role| role == Role::Queue && matches!(room, TransitBound::PerMailbox(_)))
    {
        lengths.insert(
            queue,
            net.add_place(
                Role::Auxiliary,
                net.places[queue].element,
                InstanceId::new(0),
                0,
            ),
        );
    }
    let guard = |transition: &mut Transition| {
        let count = |effect: &Effect| match effect.op {
            Op::Feed(Input::Send(_)) => {
                Some(Effect::always(*lengths.get(&effect.place)?, Op::Add(1)))
            }
            Op::Feed(Input::Receive(_)) => {
                Some(Effect::always(*lengths.get(&effect.place)?, Op::Drop))
            }
            _ => None,
        };
        let counts = Vec::from_iter(transition.effects.iter().filter_map(count));
        transition.effects.extend(counts);
        let is_counted = |place: &PlaceId| {
            net.places[*place].role == Role::Message || lengths.values().any(|it| it == place)
        };
        Guard::all(
            transition
                .gives()
                .filter(is_counted)
                .map(|place| Guard::Within(place, 0, bound - 1)),
        )
    };
    net.transitions.iter_mut().map(guard).collect()
}

/// The choreography's event that a message flow stands for, or else a name of its own.
pub(super) fn identify(net: &Net, flow: &Element, stage: &Choreography) -> Result<Action, String> {
    let ends = flow
        .ends
        .map(|(from, to)| [from, to].map(|end| &net.elements[end]))
        .into_iter()
        .flatten();
    let pools: Vec<&str> = ends
        .clone()
        .map(|end| &*end.pool.map_or(end, |pool| &net.elements[pool]).name)
        .collect();
    let plays = |pool: &str, peer: usize| match stage.peers.get_index_of(pool) {
        Some(exact) => exact == peer,
        None => loose(pool) == loose(&stage.peers[peer]),
    };
    let is_between = |&action: &Action| {
        let event = stage.event(action);
        matches!(pools[..], [from, to] if plays(from, event.sender) && plays(to, event.receiver))
    };
    let between: Vec<Action> = (0..stage.events.len() as Action)
        .filter(is_between)
        .collect();
    // The ends speak for a flow only if it has no name of its own.
    let nodes = ends.filter(|end| flow.name.is_empty() && end.kind != ElementKind::Pool);
    let names: Vec<&str> = std::iter::once(flow)
        .chain(nodes)
        .map(|it| &*it.name)
        .filter(|it| !it.is_empty())
        .collect();
    let matching = |is_same: &dyn Fn(&str, &str) -> bool| {
        names.iter().find_map(|name| {
            let fits = |&it: &Action| {
                is_same(name, &stage.event(it).message) || is_same(name, &stage.event_name(it))
            };
            between.iter().copied().find(fits)
        })
    };
    let is_verb_and = |name: &str, message: &str| {
        flow.name.is_empty()
            && ["SEND", "RECEIVE"]
                .iter()
                .any(|verb| loose(name).strip_prefix(verb) == Some(&loose(message)))
    };
    matching(&|a, b| a == b)
        .or_else(|| {
            matching(&|a, b| !loose(a).is_empty() && loose(a) == loose(b) || is_verb_and(a, b))
        })
        .or(between
            .first()
            .copied()
            .filter(|_| between.len() == 1 && flow.name.is_empty()))
        .ok_or_else(|| {
            format!(
                "{}_{}",
                pools.join("_"),
                names.first().copied().unwrap_or(&flow.id)
            )
        })
}

pub fn message_net(original: &Net, stage: &Choreography, room: TransitBound) -> MessageNet {
    let (mut net, mut assumptions) = (original.clone(), Vec::new());
    let mut known: FxHashMap<ElementId, Result<Action, String>> = FxHashMap::default();
    let is_black_box = |flow: &&ElementId| {
        original.elements[**flow]
            .ends
            .is_some_and(|(from, _)| original.elements[from].kind == ElementKind::Pool)
    };
    let (mut shown, mut later, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    for (id, transition) in original.transitions.iter_enumerated() {
        let label = &transition.label;
        let mut order = |flow: &ElementId| {
            known
                .entry(*flow)
                .or_insert_with(|| identify(original, &original.elements[*flow], stage))
                .clone()
        };
        // A black box sends at the moment in which its message is taken.
        let mut flows: Vec<ElementId> = label
            .receives
            .iter()
            .filter(is_black_box)
            .copied()
            .collect();
        let mut sent = label.sends.clone();
        sent.sort_by_cached_key(&mut order);
        flows.extend(sent);
        let mut named = flows.iter().map(|flow| {
            (
                *flow,
                order(flow).map_or_else(|own| own, |it| stage.event_name(it)),
            )
        });
        shown.push(named.next());
        let mut last = id;
        for further in named {
            let place = net.add_place(Role::Auxiliary, label.element, InstanceId::new(0), 0);
            net.transitions[last]
                .effects
                .push(Effect::always(place, Op::Add(1)));
            let helper = Transition::new(Label::new(label.element, Phase::Fire, label.instance));
            last = net.transitions.push(Transition {
                takes: vec![(place, 1)],
                ..helper
            });
            later.push(Some(further));
            pending.push(place);
        }
    }
    let is_quiet = Guard::empty(pending);
    let (rooms, mut held_back) = (room_guards(&mut net, room), Vec::new());
    for (transition, has_room) in net
        .transitions
        .iter_mut()
        .zip(rooms)
        .take(original.transitions.len())
    {
        held_back.push(Guard::all([transition.enabling(), !has_room.clone()]));
        transition.guard = Guard::all([transition.guard.clone(), has_room, is_quiet.clone()]);
    }
    if !later.is_empty() {
        assumptions.push(
            "Messages that one step sends are sent in the order of the choreography's tasks."
                .to_owned(),
        );
    }
    shown.extend(later);
    MessageNet {
        net: Net {
            elements: Rc::clone(&original.elements),
            ..net
        },
        shown,
        is_held_back: Guard::any(held_back),
        assumptions,
    }
}
