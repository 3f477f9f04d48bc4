//! Where a service's inputs lie in its net, relative to the requests that it sends. All this is
//! read off the net's structure, with no search of its states.

use crate::service::{EventId, Service};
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
        transition.takes.iter().map(|it| it.0).collect()
    }
}

fn outputs(transition: &Transition) -> Vec<PlaceId> {
    transition.gives().collect()
}

/// `from`, and all that `next` leads to from there.
fn closure(
    from: &[TransitionId],
    mut next: impl FnMut(TransitionId) -> Vec<TransitionId>,
) -> FxHashSet<TransitionId> {
    let (mut found, mut open) = (FxHashSet::default(), from.to_vec());
    while let Some(id) = open.pop() {
        if found.insert(id) {
            open.extend(next(id));
        }
    }
    found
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
            inputs(transition)
                .into_iter()
                .for_each(|place| graph.takers.entry(place).or_default().push(id));
            outputs(transition)
                .into_iter()
                .for_each(|place| graph.givers.entry(place).or_default().push(id));
            if service
                .exchange(id)
                .gives
                .iter()
                .any(|event| requests.contains(event))
            {
                graph.senders.push(id);
            }
        }
        graph
    }

    /// The inputs that lead up to the first request.
    pub fn triggers(&self) -> FxHashSet<EventId> {
        let early = self.before_any_request();
        let earlier = |id| self.preceding(id).filter(|it| early.contains(it)).collect();
        let firsts = Vec::from_iter(self.senders.iter().copied().filter(|it| early.contains(it)));
        self.taken_by(closure(&firsts, earlier))
    }

    /// The inputs that are the first to be awaited after a request.
    pub fn answers(&self) -> FxHashSet<EventId> {
        let goes_on = |id| {
            if self.service.exchange(id).takes.is_empty() {
                self.following(id).collect()
            } else {
                Vec::new()
            }
        };
        let next = Vec::from_iter(self.senders.iter().flat_map(|&id| self.following(id)));
        self.taken_by(closure(&next, goes_on))
    }

    /// The transitions that may fire while no request has been sent.
    fn before_any_request(&self) -> FxHashSet<TransitionId> {
        let net = &self.service.net;
        let mut marked = FxHashSet::from_iter(
            net.initial
                .indices()
                .filter(|&place| net.initial[place] > 0),
        );
        let is_ready = |id: TransitionId, marked: &FxHashSet<PlaceId>| {
            let (transition, inputs) = (&net.transitions[id], inputs(&net.transitions[id]));
            let is_woken = inputs.is_empty() || inputs.iter().any(|place| marked.contains(place));
            is_woken
                && transition
                    .takes
                    .iter()
                    .all(|(place, _)| marked.contains(place))
        };
        let firsts = Vec::from_iter(
            net.transitions
                .indices()
                .filter(|&id| is_ready(id, &marked)),
        );
        closure(&firsts, |id| {
            if self.senders.contains(&id) {
                return Vec::new();
            }
            marked.extend(outputs(&net.transitions[id]));
            self.following(id)
                .filter(|&next| is_ready(next, &marked))
                .collect()
        })
    }

    fn following(&self, id: TransitionId) -> impl Iterator<Item = TransitionId> {
        outputs(&self.service.net.transitions[id])
            .into_iter()
            .filter_map(|it| self.takers.get(&it))
            .flatten()
            .copied()
    }

    fn preceding(&self, id: TransitionId) -> impl Iterator<Item = TransitionId> {
        inputs(&self.service.net.transitions[id])
            .into_iter()
            .filter_map(|it| self.givers.get(&it))
            .flatten()
            .copied()
    }

    fn taken_by(&self, transitions: FxHashSet<TransitionId>) -> FxHashSet<EventId> {
        transitions
            .into_iter()
            .flat_map(|id| self.service.exchange(id).takes.iter().copied())
            .collect()
    }
}
