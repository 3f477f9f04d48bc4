//! Recognizes a collaboration whose pools are the choreography's peers, one pool at a time.
//!
//! Where pools share nothing but first-in, first-out mailboxes, what they send together depends
//! only on each one's own sequences of sendings and receipts. If those are the peers', the
//! collaboration conforms exactly if the choreography is realizable. That has a proof from the
//! drawing where the states of all pools together are too many to search.

use super::events::FlowEvent;
use crate::Choreography;
use crate::collaboration::is_started_by_message;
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
        if let Some(node) = model.nodes.get(transition.label.element.index())
            && node.is_closing
            && node
                .outgoing
                .iter()
                .all(|&flow| is_silent_end(model.flows[flow].target))
        {
            *transition = Transition {
                guard: Guard::FALSE,
                ..Transition::new(Label::clone(&transition.label))
            };
        }
    }
    net
}

/// What a transition is to the pool that it belongs to.
#[derive(Clone, Copy)]
struct PoolStep {
    peer: usize,
    /// The event that it sends or receives.
    action: Option<Action>,
}

/// A collaboration in which each transition belongs to a peer.
struct Pools<'a> {
    net: &'a Net,
    steps: IndexVec<TransitionId, PoolStep>,
}

/// `net` must have a mailbox for each pool. `false` does not mean that the collaboration fails to
/// conform.
pub fn pools_are_peers(net: &Net, choreography: &Choreography, meter: &Meter) -> Bounded<bool> {
    let Some(pools) = Pools::new(net, choreography) else {
        return Ok(false);
    };
    if !pools.share_only_messages() || !pools.take_from_any_flow() {
        return Ok(false);
    }
    let mut automata = Vec::new();
    for peer in 0..choreography.peers.len() {
        automata.push(MinimalDfa::minimal(
            &choreography.view(Some(peer), meter),
            meter,
        )?);
    }
    for (peer, automaton) in automata.iter().enumerate() {
        let projection = choreography.view_of(meter, |event| {
            event.involves(peer) && event.sender != event.receiver
        });
        let mut starts = Vec::new();
        if is_started_by_message(choreography, peer, &automata) {
            starts.extend(automaton.moves[0].iter().map(|first| first.action));
        }
        let dependencies = Dependencies::new(Rc::new(pools.isolated(peer, &starts)));
        let actions = pools.steps.iter().map(|step| step.action).collect();
        let pool = TraceView::new(&dependencies, actions, meter);
        if inclusion_counterexample(&pool, &projection, meter)?.is_some()
            || inclusion_counterexample(&projection, &pool, meter)?.is_some()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

impl PoolStep {
    /// `None` unless it belongs to a peer, and exchanges at most one message, with another peer.
    fn of(net: &Net, transition: &Transition, choreography: &Choreography) -> Option<Self> {
        let label = &transition.label;
        let pool = &net.elements[net.elements[label.element].pool?];
        let peer = choreography.peers.get_index_of(&pool.name)?;
        let channels = transition
            .writes()
            .filter(|&place| net.places[place].role == Role::Message);
        let channels = Vec::from_iter(BTreeSet::from_iter(channels));
        let message_count = label.sends.len() + label.receives.len();
        let action = match (&channels[..], message_count) {
            ([], 0) => None,
            (&[channel], 1) => {
                let flow = &net.elements[net.places[channel].element];
                match FlowEvent::of(net, flow, choreography) {
                    FlowEvent::Known(action) => Some(action),
                    FlowEvent::Foreign(_) => return None,
                }
            }
            _ => return None,
        };
        Some(Self { peer, action })
    }
}

impl<'a> Pools<'a> {
    fn new(net: &'a Net, choreography: &Choreography) -> Option<Self> {
        let mut steps = IndexVec::new();
        for transition in &net.transitions {
            steps.push(PoolStep::of(net, transition, choreography)?);
        }
        Some(Self { net, steps })
    }

    fn is_message(&self, place: PlaceId) -> bool {
        self.net.places[place].role == Role::Message
    }

    fn is_local(&self, place: PlaceId) -> bool {
        !matches!(self.net.places[place].role, Role::Message | Role::Queue)
    }

    /// Whether no pool reads or writes a place of another, and none tests for a message.
    fn share_only_messages(&self) -> bool {
        let mut owners = FxHashMap::default();
        for (transition, step) in self.net.transitions.iter().zip(&self.steps) {
            for place in transition.writes() {
                if self.is_local(place) && *owners.entry(place).or_insert(step.peer) != step.peer {
                    return false;
                }
            }
        }
        let mut reads_only_own = true;
        for (transition, step) in self.net.transitions.iter().zip(&self.steps) {
            for guard in guards(transition) {
                guard.reads(&mut |place| {
                    let is_own = owners.get(&place).is_none_or(|&owner| owner == step.peer);
                    reads_only_own &= is_own && !self.is_message(place);
                });
            }
        }
        reads_only_own
    }

    /// Whether each receipt takes its event from every flow that carries it, as a peer does.
    fn take_from_any_flow(&self) -> bool {
        let is_message = |&place: &PlaceId| self.is_message(place);
        let mut carriers: FxHashMap<Action, FxHashSet<PlaceId>> = FxHashMap::default();
        let mut receipts: FxHashMap<_, FxHashSet<PlaceId>> = FxHashMap::default();
        for (transition, step) in self.net.transitions.iter().zip(&self.steps) {
            let Some(action) = step.action else { continue };
            carriers
                .entry(action)
                .or_default()
                .extend(transition.writes().filter(is_message));
            let taken = transition.takes.iter().map(|&(place, _)| place);
            let (messages, tokens): (Vec<PlaceId>, Vec<PlaceId>) = taken.partition(is_message);
            if !messages.is_empty() {
                let label = &transition.label;
                let receipt = (action, label.element, label.instance, tokens);
                receipts.entry(receipt).or_default().extend(messages);
            }
        }
        receipts
            .iter()
            .all(|((action, ..), places)| *places == carriers[action])
    }

    /// One pool beside partners that always send and take everything, but send only one of the
    /// events that `starts` it.
    fn isolated(&self, peer: usize, starts: &[Action]) -> Net {
        let mut pool = self.net.clone();
        let not_started = pool.add_place(Role::Auxiliary, ElementId::new(0), InstanceId::new(0), 1);
        for (transition, step) in pool.transitions.iter_mut().zip(&self.steps) {
            transition.guard = if step.peer == peer {
                without_queue_order(&transition.guard)
            } else {
                Guard::FALSE
            };
            transition.takes.retain(|&(place, _)| self.is_local(place));
            transition
                .effects
                .retain(|effect| self.is_local(effect.place));
            if step.action.is_some_and(|action| starts.contains(&action)) {
                transition.takes.push((not_started, 1));
            }
        }
        pool
    }
}

/// Every condition that a transition evaluates.
fn guards(transition: &Transition) -> Vec<&Guard> {
    let mut guards = vec![&transition.guard, &transition.after];
    guards.extend(transition.effects.iter().map(|effect| &effect.when));
    if let Some(branching) = &transition.branching {
        guards.extend(branching.branches.iter().flat_map(|branch| &branch.when));
    }
    guards
}

fn without_queue_order(guard: &Guard) -> Guard {
    match guard {
        Guard::Accepts(..) => Guard::TRUE,
        Guard::All(parts) => Guard::all(parts.iter().map(without_queue_order)),
        other => other.clone(),
    }
}
