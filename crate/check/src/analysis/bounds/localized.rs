//! A net that follows only the bounded part of a model, after Kurshan's localization reduction.
//!
//! The places that endlessly many tokens or instances may reach are *untracked*: they are taken to
//! hold whatever a step needs. The net then has every run of the model, so what never happens in it
//! never happens.

use crate::net::*;
use fixedbitset::FixedBitSet;
use std::rc::Rc;

pub struct Localized {
    /// It has the places and transitions of the model.
    pub net: Rc<Net>,
    untracked: FixedBitSet,
}

impl Localized {
    /// Leaves out these places, and all that they can fill.
    pub fn new(model: &Net, unbounded: impl IntoIterator<Item = PlaceId>) -> Self {
        let mut untracked = FixedBitSet::with_capacity(model.places.len());
        untracked.extend(unbounded.into_iter().map(PlaceId::index));
        let mut localized = Self {
            net: Rc::default(),
            untracked,
        };
        let mut size = usize::MAX;
        while std::mem::replace(&mut size, localized.untracked.count_ones(..)) != size {
            model
                .transitions
                .iter()
                .for_each(|transition| localized.spread(transition));
        }
        let transitions = model
            .transitions
            .iter()
            .map(|transition| localized.loosened(transition))
            .collect();
        localized.net = Rc::new(Net {
            transitions,
            ..model.clone()
        });
        localized
    }

    pub fn tracks(&self, place: PlaceId) -> bool {
        !self.untracked.contains(place.index())
    }

    pub fn decides(&self, guard: &Guard) -> bool {
        let mut decides = true;
        guard.reads(&mut |place| decides &= self.tracks(place));
        decides
    }

    fn spread(&mut self, transition: &Transition) {
        let is_free = !transition
            .takes
            .iter()
            .any(|&(place, _)| self.tracks(place))
            && transition
                .wakers()
                .into_iter()
                .any(|place| !self.tracks(place));
        let is_lost = |it: &&Effect| match it.op {
            // A queue would grow with messages that nothing counts.
            Op::Feed(Input::Send(message)) if !self.tracks(message) => true,
            op => is_free && !matches!(op, Op::Set(_) | Op::Drop) || !self.decides(&it.when),
        };
        let mut lost: Vec<PlaceId> = transition
            .effects
            .iter()
            .filter(is_lost)
            .map(|effect| effect.place)
            .collect();
        if is_free || transition.branch_places().any(|place| !self.tracks(place)) {
            lost.extend(transition.branch_places());
        }
        self.untracked.extend(lost.into_iter().map(PlaceId::index));
    }

    fn loosened(&self, transition: &Transition) -> Transition {
        let mut loose = transition.clone();
        loose.takes.retain(|&(place, _)| self.tracks(place));
        loose.effects.retain(|effect| self.tracks(effect.place));
        loose.guard = self.may_be(&transition.guard, true);
        loose
            .branching
            .take_if(|_| transition.branch_places().any(|place| !self.tracks(place)));
        for branch in loose
            .branching
            .iter_mut()
            .flat_map(|branching| &mut branching.branches)
        {
            branch.when.take_if(|when| !self.decides(when));
        }
        loose
    }

    /// Holds wherever the guard may have the wanted value.
    pub fn may_be(&self, guard: &Guard, wanted: bool) -> Guard {
        let each = |parts: &[Guard]| {
            parts
                .iter()
                .map(|part| self.may_be(part, wanted))
                .collect::<Vec<_>>()
        };
        match (guard, wanted) {
            (Guard::Not(inner), _) => self.may_be(inner, !wanted),
            (Guard::All(parts), true) | (Guard::Any(parts), false) => Guard::all(each(parts)),
            (Guard::All(parts), false) | (Guard::Any(parts), true) => Guard::any(each(parts)),
            (Guard::Empty(places), true) => {
                Guard::empty(places.iter().copied().filter(|&place| self.tracks(place)))
            }
            _ if !self.decides(guard) => Guard::TRUE,
            (_, true) => guard.clone(),
            (_, false) => !guard.clone(),
        }
    }
}

/// The places of the replicas that no cutoff limits.
pub fn unbounded_places(net: &Net) -> Vec<PlaceId> {
    let mut places = Vec::new();
    for replication in &net.replications {
        match &replication.replicas {
            Replicas::SidePath(path) if replication.coupling == Coupling::Sharing => {
                places.extend(
                    path.firings
                        .iter()
                        .flat_map(|&firing| net.transitions[firing].gives()),
                );
            }
            Replicas::Copies(copies)
                if replication.coupling == Coupling::Sharing
                    && copies.demand == Demand::Optional =>
            {
                places.extend(places_of(copies));
            }
            _ => {}
        }
    }
    places
}

/// All copies of an instance, and the place for one more.
pub fn places_of(copies: &Copies) -> impl Iterator<Item = PlaceId> {
    copies
        .places
        .iter()
        .cloned()
        .flatten()
        .map(PlaceId::new)
        .chain([copies.overflow])
}

/// Those of the `candidates` that some token could get to, if no guard stood in its way.
pub fn with_tokens(net: &Net, candidates: &FixedBitSet) -> FixedBitSet {
    let mut marked: FixedBitSet = net
        .initial
        .iter()
        .enumerate()
        .filter(|(_, value)| **value > 0)
        .map(|it| it.0)
        .collect();
    marked.grow(net.places.len());
    let (mut live, mut size) = (
        FixedBitSet::with_capacity(net.transitions.len()),
        usize::MAX,
    );
    while std::mem::replace(&mut size, live.count_ones(..)) != size {
        for id in candidates.ones() {
            let (transition, is_marked) = (&net.transitions[id], |place: &PlaceId| {
                marked.contains(place.index())
            });
            let wakers = transition.wakers();
            let has_tokens = transition.takes.iter().all(|(place, _)| is_marked(place));
            if has_tokens && (wakers.is_empty() || wakers.iter().any(is_marked)) && !live.put(id) {
                marked.extend(transition.gives().map(PlaceId::index));
            }
        }
    }
    live
}
