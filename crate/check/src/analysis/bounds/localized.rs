//! A net that follows only the bounded part of a model, after Kurshan's localization reduction.
//!
//! The places that endlessly many tokens or instances may reach are *untracked*: they are taken to
//! hold whatever a step needs. The net then has every run of the model, so what never happens in it
//! never happens.

use crate::net::{Coupling, Demand, Effect, Guard, Input, Net, Op, PlaceId, Replicas, Transition};
use fixedbitset::FixedBitSet;
use std::rc::Rc;

pub struct Localized {
    /// It has the places and transitions of the model.
    pub net: Rc<Net>,
    untracked: FixedBitSet,
}

impl Localized {
    /// Leaves out these places, and all that they can fill.
    pub fn new(model: &Net, unbounded: &[PlaceId]) -> Self {
        let mut localized = Self {
            net: Rc::default(),
            untracked: FixedBitSet::with_capacity(model.places.len()),
        };
        localized.untrack(unbounded);
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for transition in &model.transitions {
                has_grown |= localized.untrack(&localized.places_lost_by(transition));
            }
        }
        let mut net = model.clone();
        for transition in &mut net.transitions {
            localized.loosen(transition);
        }
        localized.net = Rc::new(net);
        localized
    }

    pub fn tracks(&self, place: PlaceId) -> bool {
        !self.untracked.contains(place.index())
    }

    /// Whether the guard has the same value here as in the model.
    pub fn decides(&self, guard: &Guard) -> bool {
        guard.reads_only(|place| self.tracks(place))
    }

    /// Whether any of the places was still tracked.
    fn untrack(&mut self, places: &[PlaceId]) -> bool {
        let mut is_news = false;
        for place in places {
            is_news |= !self.untracked.put(place.index());
        }
        is_news
    }

    fn has_untracked_branch(&self, transition: &Transition) -> bool {
        transition.branch_places().any(|place| !self.tracks(place))
    }

    /// The places that cannot be tracked, given what the transition does to them.
    fn places_lost_by(&self, transition: &Transition) -> Vec<PlaceId> {
        // Only untracked tokens hold it back, so it can fire any number of times.
        let is_free = !transition.taken_places().any(|place| self.tracks(place))
            && transition.wakers().iter().any(|&place| !self.tracks(place));
        let loses_its_place = |effect: &&Effect| match effect.op {
            _ if !self.decides(&effect.when) => true,
            // A queue would grow with messages that nothing counts.
            Op::Feed(Input::Send(message)) if !self.tracks(message) => true,
            Op::Set(_) | Op::Drop => false,
            Op::Add(_) | Op::Raise(_) | Op::Feed(_) => is_free,
        };
        let losing = transition.effects.iter().filter(loses_its_place);
        let mut lost: Vec<PlaceId> = losing.map(|effect| effect.place).collect();
        if is_free || self.has_untracked_branch(transition) {
            lost.extend(transition.branch_places());
        }
        lost
    }

    /// Makes the transition neither need nor change what is untracked.
    fn loosen(&self, transition: &mut Transition) {
        transition.takes.retain(|&(place, _)| self.tracks(place));
        transition
            .effects
            .retain(|effect| self.tracks(effect.place));
        transition.guard = self.may_hold(&transition.guard);
        if self.has_untracked_branch(transition) {
            transition.branching = None;
        }
        if let Some(branching) = &mut transition.branching {
            for branch in &mut branching.branches {
                branch.when.take_if(|when| !self.decides(when));
            }
        }
    }

    /// Holds wherever the guard does for some content of the untracked places.
    pub fn may_hold(&self, guard: &Guard) -> Guard {
        match guard {
            Guard::Not(inner) => self.may_fail(inner),
            Guard::All(parts) => Guard::all(parts.iter().map(|part| self.may_hold(part))),
            Guard::Any(parts) => Guard::any(parts.iter().map(|part| self.may_hold(part))),
            Guard::Empty(places) => {
                Guard::empty(places.iter().copied().filter(|&place| self.tracks(place)))
            }
            _ if self.decides(guard) => guard.clone(),
            _ => Guard::TRUE,
        }
    }

    /// Holds wherever the guard fails for some content of the untracked places.
    fn may_fail(&self, guard: &Guard) -> Guard {
        match guard {
            Guard::Not(inner) => self.may_hold(inner),
            Guard::All(parts) => Guard::any(parts.iter().map(|part| self.may_fail(part))),
            Guard::Any(parts) => Guard::all(parts.iter().map(|part| self.may_fail(part))),
            _ if self.decides(guard) => !guard.clone(),
            _ => Guard::TRUE,
        }
    }
}

/// The places of the replicas that share something, so that no cutoff limits them.
pub fn shared_replica_places(net: &Net) -> Vec<PlaceId> {
    let mut places = Vec::new();
    for replication in &net.replications {
        match &replication.replicas {
            _ if replication.coupling != Coupling::Sharing => {}
            Replicas::SidePath(path) => {
                for &firing in &path.firings {
                    places.extend(net.transitions[firing].gives());
                }
            }
            Replicas::Copies(copies) if copies.demand == Demand::Optional => {
                places.extend(copies.all_places());
            }
            _ => {}
        }
    }
    places
}
