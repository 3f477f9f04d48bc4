//! What the searches for one answer have had to leave out, and how far they got.

use super::bounds::localized::{self, Localized};
use crate::engine::{Budget, Caps, Limit, Space, UnboundedPlace, Want, search_with_unbounded};
use crate::net::{Net, PlaceId, Replicas, Role};

/// How often a localized net that is still unbounded is made coarser.
const MOST_ROUNDS: usize = 12;

#[derive(Default)]
pub struct Shortfall {
    pub piles: Vec<UnboundedPlace>,
    /// The places beyond the net's room that a run has reached.
    overflows: Vec<PlaceId>,
    /// The most tokens on a flow, and messages on a message flow, up to which a search has seen
    /// everything.
    covered: Option<Caps>,
}

impl Shortfall {
    /// Whether the space has shown a new way in which the model is unbounded.
    pub fn note(&mut self, space: &dyn Space, piles: &[UnboundedPlace]) -> bool {
        let known = self.piles.len() + self.overflows.len();
        self.piles = piles.to_vec();
        if let Some(Limit::Tokens(place, _)) = space.limit() {
            self.covered = Some(space.caps());
            if space.net().places[place].role == Role::Overflow && !self.overflows.contains(&place)
            {
                self.overflows.push(place);
            }
        }
        self.piles.len() + self.overflows.len() > known
    }

    /// The net without the parts that have turned out to be unbounded, in it or in what is left of
    /// it.
    pub fn localized(&self, net: &Net, budget: &Budget) -> Localized {
        let mut untracked = localized::unbounded_places(net);
        untracked.extend(self.unbounded_places(net));
        let mut localized = Localized::new(net, untracked.iter().copied());
        for _ in 0..MOST_ROUNDS {
            let mut rest = Self::default();
            _ = search_with_unbounded(&localized.net, &net.initial, budget, &mut |space, piles| {
                Ok(if rest.note(&*space, piles) {
                    Want::Nothing
                } else {
                    Want::WhatIsCheap
                })
            });
            let more = rest.unbounded_places(net);
            if more.is_empty() {
                break;
            }
            untracked.extend(more);
            localized = Localized::new(net, untracked.iter().copied());
        }
        localized
    }

    fn unbounded_places(&self, net: &Net) -> Vec<PlaceId> {
        let mut places = Vec::from_iter(self.piles.iter().map(|pile| pile.place));
        for replication in &net.replications {
            match &replication.replicas {
                Replicas::Copies(copies) if self.overflows.contains(&copies.overflow) => {
                    places.extend(localized::places_of(copies));
                }
                _ => {}
            }
        }
        places
    }

    /// Why the answer is unknown, and up to which count nothing was found.
    pub fn reason(&self, net: &Net, limit: Limit) -> String {
        let mut reason = limit.reason(net);
        if let (Limit::Endless(place), Some(caps)) = (limit, self.covered) {
            let most = caps.of(net, &net.initial, place);
            reason += &format!(" Nothing was found with up to {most} at a time.");
        }
        reason
    }
}
