//! A proper layering: every link joins slots of adjacent layers.

use num_traits::Float;

/// The room that a slot needs within its layer.
#[derive(Clone, Copy, Debug)]
pub struct Room<Length> {
    /// From its middle towards lower positions.
    pub before: Length,
    /// From its middle towards higher positions.
    pub after: Length,
    /// A layer lists its slots band by band, and the slots of different bands ignore each other.
    pub band: usize,
}

impl<Length: Float> Room<Length> {
    /// The room for an edge that only passes.
    pub fn none(band: usize) -> Self {
        Self {
            before: Length::zero(),
            after: Length::zero(),
            band,
        }
    }
}

pub struct Slot<Length> {
    pub layer: usize,
    /// Of its middle.
    pub position: Length,
    pub room: Room<Length>,
    /// The slots that it is linked to in the layer before its own.
    pub earlier: Vec<usize>,
    /// Those in the layer after its own.
    pub later: Vec<usize>,
}

/// The vertices come first among the slots, so that each keeps its number.
pub struct Layering<Length> {
    pub slots: Vec<Slot<Length>>,
}

impl<Length: Float> Layering<Length> {
    /// From the layer and the room of each vertex.
    pub fn new(vertices: impl IntoIterator<Item = (usize, Room<Length>)>) -> Self {
        let mut layering = Self { slots: Vec::new() };
        for (layer, room) in vertices {
            layering.add_slot(layer, room);
        }
        layering
    }

    fn add_slot(&mut self, layer: usize, room: Room<Length>) -> usize {
        self.slots.push(Slot {
            layer,
            position: Length::zero(),
            room,
            earlier: Vec::new(),
            later: Vec::new(),
        });
        self.slots.len() - 1
    }

    /// Gives an edge a slot in each layer that it passes, and returns its slots from source to
    /// target. An edge within one layer takes a turn through the next.
    pub fn add_edge(&mut self, source: usize, target: usize, band: usize) -> Vec<usize> {
        let from = self.slots[source].layer;
        let to = self.slots[target].layer;
        let passed = if from == to {
            from + 1..from + 2
        } else {
            from.min(to) + 1..from.max(to)
        };
        let mut between: Vec<usize> = passed
            .map(|layer| self.add_slot(layer, Room::none(band)))
            .collect();
        if from > to {
            between.reverse();
        }
        let path = [vec![source], between, vec![target]].concat();
        for pair in path.windows(2) {
            self.link(pair[0], pair[1]);
        }
        path
    }

    fn link(&mut self, one: usize, other: usize) {
        let (earlier, later) = if self.slots[one].layer < self.slots[other].layer {
            (one, other)
        } else {
            (other, one)
        };
        self.slots[earlier].later.push(later);
        self.slots[later].earlier.push(earlier);
    }

    /// The slots of each layer, in the order in which `order` has them.
    pub fn layers(&self, order: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let count = self.slots.iter().map(|slot| slot.layer + 1).max();
        let mut layers = vec![Vec::new(); count.unwrap_or(0)];
        for slot in order {
            layers[self.slots[slot].layer].push(slot);
        }
        layers
    }

    /// How far sideways the links into this layer go at most, if there are any. Links that go far
    /// need more room between the layers, or they would lie on top of each other.
    pub fn widest_swerve(&self, layer: &[usize]) -> Option<Length> {
        let swerves = layer.iter().flat_map(|&index| {
            let slot = &self.slots[index];
            let sources = slot.earlier.iter().map(|&source| &self.slots[source]);
            sources.map(|source| (source.position - slot.position).abs())
        });
        swerves.reduce(Length::max)
    }
}
