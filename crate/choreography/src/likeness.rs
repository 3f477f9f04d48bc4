//! Recognizes a collaboration whose pools are the choreography's peers, one pool at a time.
//!
//! Where pools share nothing but first-in, first-out mailboxes, what they send together depends
//! only on each one's own sequences of sendings and receipts. If those are the peers', the
//! collaboration conforms exactly if the choreography is realizable. That has a proof from the
//! drawing where the states of all pools together are too many to search.

use super::Choreography;
use super::collaboration::is_started_by_message;
use super::conformance::identify;
use faultline_bpmn::{EventPosition, Model, NodeId};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{
    Action, Dependencies, Meter, MinimalDfa, TraceView, inclusion_counterexample,
};
use faultline_check::net::*;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The net with the same sequences of messages, in which closing events that only end their pool
/// never fire. They read every place, so with them no step could be left for later.
pub fn without_closing(model: &Model, net: &Net) -> Net {
    let is_silent_end = |id: NodeId| {
        let node = &model.nodes[id];
        let sends = model
            .message_flows
            .iter()
            .any(|flow| flow.source.node() == Some(id));
        node.position() == Some(EventPosition::End)
            && node.triggers().is_empty()
            && node.parent.is_none()
            && !sends
    };
    let mut net = net.clone();
    for transition in &mut net.transitions {
        let closing = model
            .nodes
            .get(transition.label.element.index())
            .filter(|node| node.is_closing);
        if closing.is_some_and(|node| {
            node.outgoing
                .iter()
                .all(|&flow| is_silent_end(model.flows[flow].target))
        }) {
            *transition = Transition {
                guard: Guard::FALSE,
                ..Transition::new(Label::clone(&transition.label))
            };
        }
    }
    net
}

/// A transition as part of one pool.
#[derive(Clone, Copy)]
struct Part {
    peer: usize,
    /// The event that it sends or receives.
    action: Option<Action>,
}

/// `net` must have a mailbox for each pool. `false` does not mean that the collaboration fails to
/// conform.
pub fn pools_are_peers(net: &Net, stage: &Choreography, meter: &Meter) -> Bounded<bool> {
    let parts: Option<IndexVec<TransitionId, Part>> = net
        .transitions
        .iter()
        .map(|it| part(net, it, stage))
        .collect();
    let Some(parts) =
        parts.filter(|parts| share_only_messages(net, parts) && take_from_any_flow(net, parts))
    else {
        return Ok(false);
    };
    let automata = (0..stage.peers.len())
        .map(|peer| MinimalDfa::minimal(&stage.view(Some(peer), meter), meter));
    let automata = automata.collect::<Bounded<Vec<MinimalDfa>>>()?;
    for peer in 0..stage.peers.len() {
        let is_seen = |action: &Action| {
            let event = stage.event(*action);
            event.involves(peer) && event.sender != event.receiver
        };
        let drawn = TraceView::new(
            &stage.dependencies,
            stage.actions.iter().map(|it| it.filter(is_seen)).collect(),
            meter,
        );
        let starts = automata[peer].moves[0]
            .iter()
            .filter(|_| is_started_by_message(stage, peer, &automata));
        let pool = Rc::new(alone(
            net,
            &parts,
            peer,
            &Vec::from_iter(starts.map(|it| it.action)),
        ));
        let pool = TraceView::new(
            &Dependencies::new(pool),
            parts.iter().map(|it| it.action).collect(),
            meter,
        );
        if inclusion_counterexample(&pool, &drawn, meter)?.is_some()
            || inclusion_counterexample(&drawn, &pool, meter)?.is_some()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `None` unless it belongs to a peer, and exchanges at most one message, with another peer.
fn part(net: &Net, transition: &Transition, stage: &Choreography) -> Option<Part> {
    let label = &transition.label;
    let peer = stage
        .peers
        .get_index_of(&net.elements[net.elements[label.element].pool?].name)?;
    let messages = transition
        .writes()
        .filter(|&place| net.places[place].role == Role::Message);
    let messages = Vec::from_iter(BTreeSet::from_iter(messages));
    match (&messages[..], label.sends.len() + label.receives.len()) {
        ([], 0) => Some(Part { peer, action: None }),
        (&[place], 1) => Some(Part {
            peer,
            action: Some(identify(net, &net.elements[net.places[place].element], stage).ok()?),
        }),
        _ => None,
    }
}

fn reads(transition: &Transition, visit: &mut impl FnMut(PlaceId)) {
    let branches = transition
        .branching
        .iter()
        .flat_map(|it| &it.branches)
        .flat_map(|it| &it.when);
    let conditions = transition
        .effects
        .iter()
        .map(|effect| &effect.when)
        .chain(branches);
    conditions
        .chain([&transition.guard, &transition.after])
        .for_each(|guard| guard.reads(visit));
}

fn share_only_messages(net: &Net, parts: &IndexVec<TransitionId, Part>) -> bool {
    let mut writers = FxHashMap::default();
    let mut is_apart = true;
    for (transition, part) in net.transitions.iter().zip(parts) {
        for place in transition
            .writes()
            .filter(|&it| !matches!(net.places[it].role, Role::Message | Role::Queue))
        {
            is_apart &= *writers.entry(place).or_insert(part.peer) == part.peer;
        }
    }
    for (transition, part) in net.transitions.iter().zip(parts) {
        reads(transition, &mut |place| {
            is_apart &= net.places[place].role != Role::Message
                && writers.get(&place).is_none_or(|&it| it == part.peer);
        });
    }
    is_apart
}

/// Whether each receipt takes its event from every flow that carries it, as a peer does.
fn take_from_any_flow(net: &Net, parts: &IndexVec<TransitionId, Part>) -> bool {
    let is_message = |place: &PlaceId| net.places[*place].role == Role::Message;
    let mut carriers: FxHashMap<Action, FxHashSet<PlaceId>> = FxHashMap::default();
    let mut receipts: FxHashMap<_, FxHashSet<PlaceId>> = FxHashMap::default();
    for (transition, part) in net.transitions.iter().zip(parts) {
        let Some(action) = part.action else { continue };
        carriers
            .entry(action)
            .or_default()
            .extend(transition.writes().filter(is_message));
        let (messages, tokens): (Vec<PlaceId>, Vec<PlaceId>) =
            transition.takes.iter().map(|it| it.0).partition(is_message);
        if !messages.is_empty() {
            receipts
                .entry((
                    action,
                    transition.label.element,
                    transition.label.instance,
                    tokens,
                ))
                .or_default()
                .extend(messages);
        }
    }
    receipts
        .iter()
        .all(|((action, ..), places)| *places == carriers[action])
}

/// One pool beside partners that always send and take everything, but send only one of the events
/// `once`.
fn alone(net: &Net, parts: &IndexVec<TransitionId, Part>, peer: usize, once: &[Action]) -> Net {
    fn unordered(guard: &Guard) -> Guard {
        match guard {
            Guard::Accepts(..) => Guard::TRUE,
            Guard::All(parts) => Guard::all(parts.iter().map(unordered)),
            other => other.clone(),
        }
    }
    let mut pool = net.clone();
    let unsent = pool.add_place(Role::Auxiliary, ElementId::new(0), InstanceId::new(0), 1);
    let is_own = |place: PlaceId| !matches!(net.places[place].role, Role::Message | Role::Queue);
    for (transition, part) in pool.transitions.iter_mut().zip(parts) {
        transition.guard = if part.peer == peer {
            unordered(&transition.guard)
        } else {
            Guard::FALSE
        };
        transition.takes.retain(|&(place, _)| is_own(place));
        transition.effects.retain(|effect| is_own(effect.place));
        if part.action.is_some_and(|action| once.contains(&action)) {
            transition.takes.push((unsent, 1));
        }
    }
    pool
}
