//! Closing events, by which pools that may each be done stop together.
//!
//! BPMN cannot say "wait for a message, but count as finished", which a peer of a choreography
//! does. A plain condition would let it leave too early. A closing event is a condition that holds
//! once every token *rests*, that is, waits at such an event, and no message can be taken. After
//! the first has fired, the others are all that their gateways can do.

use super::TOP;
use crate::{Model, NodeId};
use faultline_check::net::{Effect, Guard, Net, Op, PlaceId, Role, Transition};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub fn close_together(model: &Model, net: &mut Net) {
    let closing = || {
        net.transitions
            .iter()
            .filter(|transition| closes(model, transition))
    };
    let Some(first) = closing().next() else {
        return;
    };
    let owner = first.label.element;
    let resting: FxHashSet<PlaceId> = closing().flat_map(taken).collect();
    let may_close = is_quiescent(net, &resting);
    let closed = net.add_place(Role::Auxiliary, owner, TOP, 0);
    for transition in &mut net.transitions {
        let guard = if closes(model, transition) {
            transition.effects.push(Effect::always(closed, Op::Set(1)));
            Rc::make_mut(&mut transition.label).external = false;
            Guard::any([may_close.clone(), Guard::is(closed, 1)])
        } else if taken(transition).any(|place| resting.contains(&place)) {
            Guard::empty([closed])
        } else {
            continue;
        };
        transition.guard = std::mem::take(&mut transition.guard).and(guard);
    }
}

fn closes(model: &Model, transition: &Transition) -> bool {
    let node = model
        .nodes
        .get(NodeId::new(transition.label.element.index()));
    node.is_some_and(|node| node.is_closing)
}

fn taken(transition: &Transition) -> impl Iterator<Item = PlaceId> {
    transition.takes.iter().map(|&(place, _)| place)
}

/// Every token rests, and neither a receipt nor the start of a pool can wake one.
fn is_quiescent(net: &Net, resting: &FxHashSet<PlaceId>) -> Guard {
    let role = |place: PlaceId| net.places[place].role;
    let tokens = net.places_where(Role::is_token).into_iter();
    let all_rest = Guard::empty(tokens.filter(|place| !resting.contains(place)));
    let wakes = |transition: &&Transition| {
        let tokens = || taken(transition).filter(|&place| role(place).is_token());
        let receives = taken(transition).any(|place| role(place) == Role::Message);
        let starts_pool = tokens().next().is_none();
        (receives || starts_pool) && tokens().all(|place| resting.contains(&place))
    };
    let waking = net.transitions.iter().filter(wakes);
    all_rest.and(Guard::all(waking.map(|transition| !transition.enabling())))
}
