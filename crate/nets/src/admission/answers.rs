//! Where a service's inputs lie in its net, relative to the requests that it sends. All this is
//! read off the net's structure, with no search of its states.

use crate::service::{EventId, Service};
use faultline_base::graph::reachable;
use faultline_check::net::{PlaceId, Transition, TransitionId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The net as a graph from places to transitions and on to places.
pub struct RequestGraph<'a> {
    service: &'a Service,
    /// The transitions that send one of the requests.
    senders: Vec<TransitionId>,
    takers: FxHashMap<PlaceId, Vec<TransitionId>>,
    givers: FxHashMap<PlaceId, Vec<TransitionId>>,
}

fn inputs(transition: &Transition) -> Vec<PlaceId> {
    if transition.takes.is_empty() {
        transition.wakers()
    } else {
        transition.takes.iter().map(|&(place, _)| place).collect()
    }
}

fn outputs(transition: &Transition) -> Vec<PlaceId> {
    transition.gives().collect()
}

fn may_fire(transition: &Transition, marked: &FxHashSet<PlaceId>) -> bool {
    let inputs = inputs(transition);
    if transition.takes.is_empty() {
        inputs.is_empty() || inputs.iter().any(|place| marked.contains(place))
    } else {
        inputs.iter().all(|place| marked.contains(place))
    }
}

impl<'a> RequestGraph<'a> {
    pub fn new(service: &'a Service, requests: &[EventId]) -> Self {
        let mut graph = Self {
            service,
            senders: Vec::new(),
            takers: FxHashMap::default(),
            givers: FxHashMap::default(),
        };
        for (id, transition) in service.net.transitions.iter_enumerated() {
            for place in inputs(transition) {
                graph.takers.entry(place).or_default().push(id);
            }
            for place in outputs(transition) {
                graph.givers.entry(place).or_default().push(id);
            }
            let sent = &service.exchange(id).gives;
            if sent.iter().any(|event| requests.contains(event)) {
                graph.senders.push(id);
            }
        }
        graph
    }

    /// The inputs that lead up to the first request.
    pub fn triggers(&self) -> FxHashSet<EventId> {
        let early = self.before_any_request();
        let is_early = |id: &TransitionId| early.contains(id);
        let firsts = self.senders.iter().copied().filter(is_early);
        self.taken_by(reachable(firsts, |id| self.preceding(id).filter(is_early)))
    }

    /// The inputs that are the first to be awaited after a request.
    pub fn answers(&self) -> FxHashSet<EventId> {
        let next = self.senders.iter().flat_map(|&id| self.following(id));
        self.taken_by(reachable(next, |id| {
            if self.service.exchange(id).takes.is_empty() {
                self.following(id).collect()
            } else {
                Vec::new()
            }
        }))
    }

    /// The transitions that may fire while no request has been sent. Tokens are never taken away
    /// here, so this may be more than can.
    fn before_any_request(&self) -> FxHashSet<TransitionId> {
        let net = &self.service.net;
        let places = net.initial.indices();
        let mut marked: FxHashSet<PlaceId> =
            places.filter(|&place| net.initial[place] > 0).collect();
        let mut firsts = Vec::from_iter(net.transitions.indices());
        firsts.retain(|&id| may_fire(&net.transitions[id], &marked));
        let early = reachable(firsts, |id| {
            if self.senders.contains(&id) {
                return Vec::new();
            }
            marked.extend(outputs(&net.transitions[id]));
            self.following(id)
                .filter(|&next| may_fire(&net.transitions[next], &marked))
                .collect()
        });
        early.into_iter().collect()
    }

    fn following(&self, id: TransitionId) -> impl Iterator<Item = TransitionId> {
        outputs(&self.service.net.transitions[id])
            .into_iter()
            .filter_map(|place| self.takers.get(&place))
            .flatten()
            .copied()
    }

    fn preceding(&self, id: TransitionId) -> impl Iterator<Item = TransitionId> {
        inputs(&self.service.net.transitions[id])
            .into_iter()
            .filter_map(|place| self.givers.get(&place))
            .flatten()
            .copied()
    }

    fn taken_by(&self, transitions: impl IntoIterator<Item = TransitionId>) -> FxHashSet<EventId> {
        transitions
            .into_iter()
            .flat_map(|id| self.service.exchange(id).takes.iter().copied())
            .collect()
    }
}
