//! How a signal reaches its catchers.
//!
//! Gateways and events take no time, so a token with only those before its catch is there before
//! any work completes. Everywhere else the order of such steps changes nothing, and the net leaves
//! it free. Here it decides whether a signal is lost, so the work that leads to a throw waits for
//! the instant steps that lead to a catch.

use super::Compiler;
use super::draft::Draft;
use super::frames::FrameId;
use super::options::MAX_COUNT;
use crate::{EventPosition, NodeId, Trigger};
use faultline_check::net::{
    Coupling, ElementKind, Guard, Op, Phase, PlaceId, Replicas, Transition, TransitionId,
};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use std::cmp::Reverse;

/// For each place, some of the transitions that change it.
type Writers = IndexVec<PlaceId, Vec<TransitionId>>;

/// From the widest to the narrowest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    InterruptsScope,
    BesideScope,
    OneNode,
}

struct Neighbors {
    /// Those that add a token to the place.
    givers: Writers,
    /// Those that change it in any way.
    writers: Writers,
    /// The transitions that take no time.
    instant: FixedBitSet,
}

impl Compiler<'_> {
    fn catchers(&self, signal: &Trigger) -> Vec<(FrameId, NodeId)> {
        let mut catchers = Vec::new();
        for (frame, copy) in self.frames.all.iter_enumerated() {
            for &id in copy.nodes {
                let node = &self.model.nodes[id];
                if node.catches() && node.triggers().contains(signal) {
                    catchers.push((frame, id));
                }
            }
        }
        catchers
    }

    /// Moves each token that waits at a catcher into its event. Outer catchers act last, so that
    /// their interrupts remove what inner ones caught.
    pub(super) fn broadcast(&self, mut draft: Draft, signal: &Trigger) -> Draft {
        let mut catchers = self.catchers(signal);
        catchers.sort_by_cached_key(|&(frame, node)| Reverse(self.reach_of(frame, node)));
        // What each earlier catcher uses up, and when. Two catchers never share a token.
        let mut claims: Vec<(Option<PlaceId>, Guard)> = Vec::new();
        for (frame, node) in catchers {
            let part = self
                .gathered_signals(frame, node)
                .find(|(trigger, _)| *trigger == signal)
                .map(|(_, part)| part);
            let slot = self.frames.slot(frame, node);
            for way in self.ways_in(frame, node) {
                if let Some(part) = part {
                    draft = draft.op_if(way.condition(), part, Op::Set(1));
                    continue;
                }
                let is_boundary = matches!(
                    self.model.nodes[node].position(),
                    Some(EventPosition::Boundary(_))
                );
                let cleared = way
                    .effects
                    .first()
                    .filter(|_| is_boundary)
                    .map(|effect| effect.place);
                let claim = way.takes.first().copied().or(cleared);
                let rivals = claims
                    .iter()
                    .filter(|(used, ..)| claim.is_some() && *used == claim);
                let when = way
                    .condition()
                    .and(!Guard::any(rivals.map(|(.., when)| when.clone())));
                claims.push((claim, way.condition()));
                let queue = way.takes.first().copied().filter(|_| slot.is_crowded);
                let caught = way.give_all(slot.held);
                draft = draft.include(&when, &caught);
                if let Some(queue) = queue {
                    let from = |tokens| when.clone().and(Guard::at_least(queue, tokens));
                    for tokens in 2..=MAX_COUNT {
                        draft = draft.include(&from(tokens), &caught);
                    }
                    if let Some(overflow) = slot.overflow {
                        draft = draft.op_if(from(MAX_COUNT + 1), overflow, Op::Add(1));
                    }
                }
            }
        }
        draft
    }

    /// The depth of the frame that a catcher acts on, and how much of it the catcher affects.
    fn reach_of(&self, frame: FrameId, event: NodeId) -> (usize, Reach) {
        let depth = self.frames.outward(frame).count();
        let node = &self.model.nodes[event];
        let starts_handler = node.is_start_event()
            && node
                .parent
                .is_some_and(|parent| self.model.nodes[parent].is_event_subprocess());
        if !starts_handler {
            (depth, Reach::OneNode)
        } else if self.shape.interrupts(event) {
            (depth - 1, Reach::InterruptsScope)
        } else {
            (depth - 1, Reach::BesideScope)
        }
    }

    /// Makes the steps that take time before each throw wait for the instant steps before its
    /// catchers.
    pub(super) fn let_catchers_arrive(&mut self) {
        let mut thrown: Vec<(TransitionId, &Trigger)> = Vec::new();
        for (id, transition) in self.net.transitions.iter_enumerated() {
            if let Some(node) = self.model.nodes.get(transition.label.element.index())
                && node.throws()
            {
                let triggers = node.triggers().iter();
                let signals = triggers.filter(|trigger| matches!(trigger, Trigger::Signal(_)));
                thrown.extend(signals.map(|signal| (id, signal)));
            }
        }
        if thrown.is_empty() {
            return;
        }
        let neighbors = self.neighbors();
        let mut awaited: IndexVec<TransitionId, FixedBitSet> = self
            .net
            .transitions
            .iter()
            .map(|_| Default::default())
            .collect();
        for (throw, signal) in thrown {
            let mut urgent = self.upstream_of(self.arming(signal, &neighbors), &neighbors);
            urgent.intersect_with(&neighbors.instant);
            for work in self
                .upstream_of(vec![throw], &neighbors)
                .difference(&neighbors.instant)
            {
                awaited[work].union_with(&urgent);
            }
        }
        let is_busy = |urgent: &FixedBitSet| {
            Guard::any(urgent.ones().map(|id| self.net.transitions[id].enabling()))
        };
        let guards: Vec<Guard> = awaited.iter().map(|urgent| !is_busy(urgent)).collect();
        for (transition, guard) in self
            .net
            .transitions
            .iter_mut()
            .zip(guards)
            .filter(|(_, guard)| !guard.is_true())
        {
            transition.guard = std::mem::take(&mut transition.guard).and(guard);
        }
    }

    /// The transitions that make a catcher of the signal wait for it.
    fn arming(&self, signal: &Trigger, neighbors: &Neighbors) -> Vec<TransitionId> {
        let mut arming = Vec::new();
        for way in self
            .catchers(signal)
            .into_iter()
            .flat_map(|(frame, node)| self.ways_in(frame, node))
        {
            let mut places = FixedBitSet::with_capacity(self.net.places.len());
            way.condition()
                .reads(&mut |place| places.insert(place.index()));
            let enters = |id: &&TransitionId| {
                !self.net.transitions[**id]
                    .takes
                    .iter()
                    .any(|(place, _)| places.contains(place.index()))
            };
            arming.extend(
                places
                    .ones()
                    .flat_map(|place| &neighbors.givers[place])
                    .filter(enters),
            );
        }
        arming
    }

    /// These transitions, and those that lead to them through instant steps alone.
    fn upstream_of(&self, mut open: Vec<TransitionId>, neighbors: &Neighbors) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.net.transitions.len());
        while let Some(id) = open.pop() {
            if !seen.put(id.index()) && neighbors.instant.contains(id.index()) {
                let transition = &self.net.transitions[id];
                open.extend(
                    transition
                        .takes
                        .iter()
                        .flat_map(|&(place, _)| &neighbors.givers[place]),
                );
                transition.guard.reads(&mut |place| {
                    if self.net.places[place].role.is_token() {
                        open.extend(&neighbors.writers[place]);
                    }
                });
            }
        }
        seen
    }

    fn neighbors(&self) -> Neighbors {
        let none: Writers = self.net.places.iter().map(|_| Vec::new()).collect();
        let instant = FixedBitSet::with_capacity(self.net.transitions.len());
        let mut neighbors = Neighbors {
            givers: none.clone(),
            writers: none,
            instant,
        };
        for (id, transition) in self.net.transitions.iter_enumerated() {
            for place in transition.gives() {
                neighbors.givers[place].push(id);
            }
            for place in transition.writes() {
                neighbors.writers[place].push(id);
            }
            neighbors
                .instant
                .set(id.index(), self.is_instant(transition));
        }
        neighbors
    }

    fn is_instant(&self, transition: &Transition) -> bool {
        let label = &transition.label;
        let Some(node) = self.model.nodes.get(label.element.index()) else {
            return false;
        };

        // An analysis may hold such an instance back, and nothing must wait for it then.
        let may_be_put_off = || {
            self.net.replications.iter().any(|replication| {
                replication.element == label.element
                    && replication.coupling != Coupling::Sharing
                    && matches!(replication.replicas, Replicas::Copies(_))
            })
        };
        match label.phase {
            _ if label.external || !label.receives.is_empty() => false,
            Phase::Begin(_) | Phase::Skip => !transition.takes.is_empty() && !may_be_put_off(),
            _ => !node.is_ad_hoc() && self.net.elements[label.element].kind != ElementKind::Task,
        }
    }
}
