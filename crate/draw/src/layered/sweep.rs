//! Positions within the layers, by the barycenter heuristic.
//!
//! A *sweep* takes the layers in turn. It moves each slot to the *barycenter* of its neighbors, the
//! weighted mean of their positions, and then pushes apart the slots that overlap. The nearest
//! positions without overlap are an isotonic regression, found by pooling adjacent violators.

use super::slots::{Layering, Slot};
use num_traits::Float;
use num_traits::float::TotalOrder;

/// Enough for the order of a layer to settle. The last of them runs forward.
const ORDERING_SWEEPS: usize = 13;
const SMOOTHING_SWEEPS: usize = 11;

pub struct Forces<Length> {
    /// Between two slots of a layer.
    pub gap: Length,
    /// The weight of a *leaf*, a slot with at most one link, where any other has 1. A light leaf
    /// hangs on its path, and does not bend it.
    pub leaf_weight: Length,
}

impl<Length: Float> Forces<Length> {
    fn weight(&self, slot: &Slot<Length>) -> Length {
        if slot.earlier.len() + slot.later.len() > 1 {
            Length::one()
        } else {
            self.leaf_weight
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

impl Direction {
    fn alternating(sweep: usize) -> Self {
        if sweep.is_multiple_of(2) {
            Self::Forward
        } else {
            Self::Backward
        }
    }

    fn through(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |step| match self {
            Self::Forward => step,
            Self::Backward => count - 1 - step,
        })
    }
}

/// The neighbors that pull on a slot.
#[derive(Clone, Copy, PartialEq)]
enum Pull {
    Earlier,
    Later,
    Both,
}

/// Adjacent slots that touch, and so move as one.
struct Pool<Length> {
    weighted_shift: Length,
    weight: Length,
    size: usize,
}

impl<Length: Float> Pool<Length> {
    fn shift(&self) -> Length {
        self.weighted_shift / self.weight
    }
}

impl<Length: Float + TotalOrder> Layering<Length> {
    /// Sweeps back and forth, and sorts each layer by its barycenters, so that few links cross.
    pub fn order(&mut self, layers: &mut [Vec<usize>], forces: &Forces<Length>) {
        for direction in (0..ORDERING_SWEEPS).map(Direction::alternating) {
            let pull = match direction {
                Direction::Forward => Pull::Earlier,
                Direction::Backward => Pull::Later,
            };
            for index in direction.through(layers.len()) {
                let layer = &mut layers[index];
                self.attract(layer, pull, forces);
                layer.sort_by(|&one, &other| {
                    let (one, other) = (&self.slots[one], &self.slots[other]);
                    let by_band = one.room.band.cmp(&other.room.band);
                    by_band.then(one.position.total_cmp(&other.position))
                });
                self.separate(layer, forces);
            }
        }
    }

    /// Straightens the paths after [`Self::order`], and keeps the order.
    pub fn smooth(&mut self, layers: &[Vec<usize>], forces: &Forces<Length>) {
        let sweeps = (0..SMOOTHING_SWEEPS)
            .map(|sweep| (Direction::alternating(ORDERING_SWEEPS + sweep), Pull::Both))
            .chain([(Direction::Forward, Pull::Earlier)]);
        for (direction, pull) in sweeps {
            for index in direction.through(layers.len()) {
                self.attract(&layers[index], pull, forces);
                self.separate(&layers[index], forces);
            }
        }
    }

    fn attract(&mut self, layer: &[usize], pull: Pull, forces: &Forces<Length>) {
        for &index in layer {
            if let Some(position) = self.wanted_position(&self.slots[index], pull, forces) {
                self.slots[index].position = position;
            }
        }
    }

    fn wanted_position(
        &self,
        slot: &Slot<Length>,
        pull: Pull,
        forces: &Forces<Length>,
    ) -> Option<Length> {
        let (earlier, later) = match pull {
            Pull::Earlier => (&slot.earlier[..], &[][..]),
            Pull::Later => (&[][..], &slot.later[..]),
            Pull::Both => (&slot.earlier[..], &slot.later[..]),
        };
        let mut weighted_sum = Length::zero();
        let mut total_weight = Length::zero();
        for &index in earlier.iter().chain(later) {
            let neighbor = &self.slots[index];
            if neighbor.room.band == slot.room.band {
                weighted_sum = weighted_sum + neighbor.position * forces.weight(neighbor);
                total_weight = total_weight + forces.weight(neighbor);
            }
        }
        let is_light = forces.weight(slot) < Length::one();
        if total_weight >= Length::one() || is_light && total_weight > Length::zero() {
            return Some(weighted_sum / total_weight);
        }
        if !is_light {
            return None;
        }
        // A leaf that leads into a path stands before it, and one that leads out stands after it.
        match (slot.earlier.first(), slot.later.first()) {
            (Some(&source), _) => Some(self.slots[source].position + Length::one()),
            (None, Some(&target)) => Some(self.slots[target].position - Length::one()),
            (None, None) => None,
        }
    }

    fn separate(&mut self, layer: &[usize], forces: &Forces<Length>) {
        let band_of = |index: usize| self.slots[index].room.band;
        let bands: Vec<&[usize]> = layer
            .chunk_by(|&one, &other| band_of(one) == band_of(other))
            .collect();
        for band in bands {
            self.separate_band(band, forces);
        }
    }

    /// Packs the slots from position 0, and shifts each pool by the mean of what its members want.
    fn separate_band(&mut self, band: &[usize], forces: &Forces<Length>) {
        let mut pools: Vec<Pool<Length>> = Vec::new();
        let mut filled = Length::zero();
        for &index in band {
            let slot = &mut self.slots[index];
            let weight = forces.weight(slot);
            let wanted_shift = slot.position - filled - slot.room.before;
            slot.position = filled + slot.room.before;
            filled = slot.position + slot.room.after + forces.gap;

            let mut pool = Pool {
                weighted_shift: wanted_shift * weight,
                weight,
                size: 1,
            };
            while let Some(last) = pools.pop_if(|last| last.shift() > pool.shift()) {
                pool.weighted_shift = pool.weighted_shift + last.weighted_shift;
                pool.weight = pool.weight + last.weight;
                pool.size += last.size;
            }
            pools.push(pool);
        }
        let shifts = pools
            .iter()
            .flat_map(|pool| std::iter::repeat_n(pool.shift(), pool.size));
        for (&index, shift) in band.iter().zip(shifts) {
            self.slots[index].position = self.slots[index].position + shift;
        }
    }
}
