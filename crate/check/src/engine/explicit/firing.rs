//! Steps that are more than bit masks.

use super::explore::Sink;
use super::layout::{Layout, Packed, Packing};
use super::store::{Store, hash};
use crate::net::{Net, PlaceId, TransitionId, Valuation};
use index_vec::IndexVec;
use std::ops::ControlFlow::{Break, Continue};

pub enum Interrupt {
    /// The place's field cannot hold this value.
    TooWide(PlaceId, u32),
    TooManySteps,
}

/// Fires any transition, by the net's own rule.
pub struct Firing<'a> {
    pub net: &'a Net,
    pub layout: &'a Layout,
    pub caps: &'a IndexVec<PlaceId, u32>,
    pub widest: u32,
    pub source: &'a [u64],
}

impl Firing<'_> {
    #[inline(never)]
    pub fn fire(
        &self,
        id: TransitionId,
        earlier: &[PlaceId],
        target: &mut [u64],
        store: &mut Store,
        sink: &mut impl Sink,
    ) -> Option<Interrupt> {
        let net = self.net;
        let transition = &net.transitions[id];
        let cells = Packed {
            layout: self.layout,
            words: self.source,
        };
        let was_tried = earlier.iter().any(|&waker| cells.value(waker) > 0);
        if was_tried || !net.is_ready(transition, &cells) {
            return None;
        }
        let forced = net.forced_picks(transition, &cells);
        if forced.iter().filter(|forced| forced.is_none()).count() > self.widest as usize {
            return Some(Interrupt::TooManySteps);
        }
        net.each_picks(transition, &cells, |picks| {
            self.fire_picks(id, picks, target, store, sink)
                .map_or(Continue(()), Break)
        })
        .break_value()
    }

    pub fn fire_picks(
        &self,
        id: TransitionId,
        picks: &[u32],
        target: &mut [u64],
        store: &mut Store,
        sink: &mut impl Sink,
    ) -> Option<Interrupt> {
        let transition = &self.net.transitions[id];
        target.copy_from_slice(self.source);
        let mut next = Packing {
            layout: self.layout,
            words: target,
            too_wide: None,
        };
        let possible = self.net.apply(transition, picks, &mut next);
        if let Some((place, value)) = next.too_wide {
            return Some(Interrupt::TooWide(place, value));
        }
        if !possible {
            return None;
        }
        let written = transition.effects.iter().map(|effect| effect.place);
        let mut overfills = false;
        for place in written.chain(transition.picked(picks)) {
            if next.value(place) > self.caps[place] {
                sink.overflow(place);
                overfills = true;
            }
        }
        if !overfills {
            sink.step(id, picks, store.add(target, hash(target)));
        }
        None
    }
}
