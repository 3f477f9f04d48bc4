//! What the searches for one answer have had to leave out, and how far they got.

use super::bounds::localized::{self, Localized};
use crate::engine::{
    Bounded, Budget, Caps, Limit, Space, UnboundedPlace, Want, search_with_unbounded,
};
use crate::net::{ElementId, Net, PlaceId, Replicas, Role};
use faultline_base::Error;

/// How often a localized net that is still unbounded is made coarser.
const MOST_COARSENINGS: usize = 12;

/// Why an answer is unknown.
#[derive(Clone, Debug)]
pub enum Inconclusive {
    CutShort {
        limit: Limit,
        /// For a place that fills without end: the count up to which everything was searched.
        searched_up_to: Option<u32>,
        /// Whether another check is violated, which is often what makes the search so large.
        is_beside_violation: bool,
    },
    /// The net compensates only the latest run of this subprocess, and the others may matter.
    ForgottenRuns(ElementId),
    /// The one run that was found needs endlessly many instances of this activity.
    EndlessCollection(ElementId),
    /// The product with the rule could not be built.
    RuleTooLarge(Error),
    /// An engine has given a run that the firing rule does not allow.
    RunDoesNotReplay,
}

#[derive(Default)]
pub(super) struct Shortfall {
    pub unbounded: Vec<UnboundedPlace>,
    /// The places of role [`Role::Overflow`] that a run has reached.
    overflows: Vec<PlaceId>,
    /// The caps up to which a search has seen everything.
    covered: Option<Caps>,
}

/// Gets a complete space of a localized net.
type LookAtLocalized<'a> = dyn FnMut(&Localized, &mut dyn Space) -> Bounded<()> + 'a;

impl Shortfall {
    /// Takes note of a space, and tells whether it has shown a new way in which the model is
    /// unbounded.
    pub fn note(&mut self, space: &dyn Space, unbounded: &[UnboundedPlace]) -> bool {
        let known = self.unbounded.len() + self.overflows.len();
        self.unbounded = unbounded.to_vec();
        if let Some(Limit::Tokens(place, _)) = space.limit() {
            self.covered = Some(space.caps());
            let is_overflow = space.net().places[place].role == Role::Overflow;
            if is_overflow && !self.overflows.contains(&place) {
                self.overflows.push(place);
            }
        }
        self.unbounded.len() + self.overflows.len() > known
    }

    /// The net without the parts that have turned out to be unbounded, in it or in what is left of
    /// it. If a cheap search sees all states of that net, `look` gets them.
    pub fn localized(&self, net: &Net, budget: &Budget, look: &mut LookAtLocalized) -> Localized {
        let mut untracked = localized::shared_replica_places(net);
        untracked.extend(self.unbounded_places(net));
        let mut coarsenings = 0;
        loop {
            let localized = Localized::new(net, &untracked);
            let mut rest = Self::default();
            let mut visit = |mut space: Box<dyn Space>, unbounded: &[UnboundedPlace]| {
                if rest.note(&*space, unbounded) {
                    return Ok(Want::Nothing);
                }
                if space.limit().is_none() {
                    look(&localized, &mut *space)?;
                }
                Ok(Want::WhatIsCheap)
            };
            _ = search_with_unbounded(&localized.net, &net.initial, budget, &mut visit);
            let further = rest.unbounded_places(net);
            if further.is_empty() || coarsenings == MOST_COARSENINGS {
                return localized;
            }
            untracked.extend(further);
            coarsenings += 1;
        }
    }

    fn unbounded_places(&self, net: &Net) -> Vec<PlaceId> {
        let mut places = Vec::from_iter(self.unbounded.iter().map(|found| found.place));
        for replication in &net.replications {
            if let Replicas::Copies(copies) = &replication.replicas
                && self.overflows.contains(&copies.overflow)
            {
                places.extend(copies.all_places());
            }
        }
        places
    }

    /// If the limit is that a place fills without end: the count up to which nothing was found.
    pub fn searched_up_to(&self, net: &Net, limit: Limit) -> Option<u32> {
        let Limit::Endless(place) = limit else {
            return None;
        };
        Some(self.covered?.of(net, &net.initial, place))
    }
}
