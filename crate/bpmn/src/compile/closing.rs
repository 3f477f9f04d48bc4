//! Closing events, by which pools that may each be done stop together.
//!
//! BPMN cannot say "wait for a message, but count as finished", which a peer of a choreography
//! does. A plain condition would let it leave too early. A closing event is a condition that holds
//! once every token waits at such an event, and no message can be taken. After the first has fired,
//! the others are all that their gateways can do.

use crate::{Model, NodeId};
use faultline_check::net::{Effect, Guard, InstanceId, Net, Op, PlaceId, Role, Transition};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub fn close_together(model: &Model, net: &mut Net) {
    let closes = |it: &Transition| {
        model
            .nodes
            .get(NodeId::new(it.label.element.index()))
            .is_some_and(|it| it.is_closing)
    };
    let Some(first) = net
        .transitions
        .iter()
        .find(|it| closes(it))
        .map(|it| it.label.element)
    else {
        return;
    };
    let taken = |it: &Transition| Vec::from_iter(it.takes.iter().map(|&(place, _)| place));
    let resting: FxHashSet<PlaceId> = net
        .transitions
        .iter()
        .filter(|it| closes(it))
        .flat_map(taken)
        .collect();
    let busy = net
        .places_where(Role::is_token)
        .into_iter()
        .filter(|place| !resting.contains(place));
    let is_idle = Guard::empty(busy);
    // What can still happen while every token rests: a receipt, or the start of a pool.
    let wakes = |it: &&Transition| {
        let mut tokens = taken(it)
            .into_iter()
            .filter(|&place| net.places[place].role.is_token())
            .peekable();
        let receives = taken(it)
            .iter()
            .any(|&place| net.places[place].role == Role::Message);
        (receives || tokens.peek().is_none()) && tokens.all(|place| resting.contains(&place))
    };
    let may_close = is_idle.and(Guard::all(
        net.transitions
            .iter()
            .filter(wakes)
            .map(|it| !it.enabling()),
    ));
    let closed = net.add_place(Role::Auxiliary, first, InstanceId::new(0), 0);
    for transition in &mut net.transitions {
        if closes(transition) {
            transition.guard = transition
                .guard
                .clone()
                .and(Guard::any([may_close.clone(), Guard::is(closed, 1)]));
            transition.effects.push(Effect::always(closed, Op::Set(1)));
            Rc::make_mut(&mut transition.label).external = false;
        } else if taken(transition)
            .iter()
            .any(|place| resting.contains(place))
        {
            transition.guard = transition.guard.clone().and(Guard::empty([closed]));
        }
    }
}
