//! Where each place lies in the words of a packed state.

use crate::net::{Guard, Net, Op, PlaceId, State, Valuation, ValuationMut};
use index_vec::IndexVec;

#[derive(Clone, Copy)]
pub struct Field {
    pub word: u32,
    pub shift: u32,
    /// The largest value that fits, which is also its mask.
    pub max: u32,
}

impl Field {
    pub fn mask(self) -> u64 {
        u64::from(self.max) << self.shift
    }
}

#[derive(Clone)]
pub struct Layout {
    pub fields: IndexVec<PlaceId, Field>,
    pub words: usize,
    /// The place that owns each bit.
    pub owners: Vec<PlaceId>,
}

pub fn bits_for(value: u32) -> u32 {
    u32::BITS - value.leading_zeros()
}

impl Layout {
    /// As narrow as the net allows: one bit for a count, and none for a place that nothing marks.
    pub fn narrow(net: &Net, start: &State) -> Self {
        let mut widths: IndexVec<PlaceId, u32> =
            start.iter().map(|&value| bits_for(value)).collect();
        for transition in &net.transitions {
            let by_effect = transition.effects.iter().map(|effect| match effect.op {
                Op::Add(value) | Op::Set(value) => (effect.place, bits_for(value)),
                Op::Raise(_) => (effect.place, 1),
                Op::Drop => (effect.place, 0),
                Op::Feed(_) => (effect.place, 8),
            });
            for (place, width) in
                by_effect.chain(transition.branch_places().map(|place| (place, 1)))
            {
                widths[place] = widths[place].max(width);
            }
        }
        Self::new(widths)
    }

    pub fn new(widths: impl IntoIterator<Item = u32>) -> Self {
        let (mut fields, mut owners) = (IndexVec::new(), Vec::new());
        for width in widths {
            let place: PlaceId = fields.next_idx();
            if owners.len() % 64 + width as usize > 64 {
                owners.resize(owners.len().next_multiple_of(64), place);
            }
            let at = if width == 0 { 0 } else { owners.len() as u32 };
            fields.push(Field {
                word: at / 64,
                shift: at % 64,
                max: ((1u64 << width) - 1) as u32,
            });
            owners.resize(owners.len() + width as usize, place);
        }
        Self {
            fields,
            words: owners.len().div_ceil(64).max(1),
            owners,
        }
    }

    /// `None` if a value does not fit.
    pub fn pack(&self, state: &State) -> Option<Vec<u64>> {
        let mut words = vec![0; self.words];
        for (field, &value) in self.fields.iter().zip(state) {
            words[field.word as usize] |=
                u64::from((value <= field.max).then_some(value)?) << field.shift;
        }
        Some(words)
    }

    pub fn unpack(&self, words: &[u64]) -> State {
        self.fields
            .indices()
            .map(|place| {
                Packed {
                    layout: self,
                    words,
                }
                .value(place)
            })
            .collect()
    }

    /// Calls `visit` for each place that is not 0.
    #[inline(always)]
    pub fn each_marked(&self, words: &[u64], mut visit: impl FnMut(PlaceId)) {
        for (index, &word) in words.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                let place = self.owners[index * 64 + rest.trailing_zeros() as usize];
                rest &= !self.fields[place].mask();
                visit(place);
            }
        }
    }
}

pub struct Packed<'a> {
    pub layout: &'a Layout,
    pub words: &'a [u64],
}

impl Valuation for Packed<'_> {
    #[inline]
    fn value(&self, place: PlaceId) -> u32 {
        let field = self.layout.fields[place];
        (self.words[field.word as usize] >> field.shift) as u32 & field.max
    }
}

/// A packed state that is being written.
pub struct Packing<'a> {
    pub layout: &'a Layout,
    pub words: &'a mut [u64],
    /// The first value that did not fit its field. The words are then of no use.
    pub too_wide: Option<(PlaceId, u32)>,
}

impl Valuation for Packing<'_> {
    fn value(&self, place: PlaceId) -> u32 {
        Packed {
            layout: self.layout,
            words: self.words,
        }
        .value(place)
    }
}

impl ValuationMut for Packing<'_> {
    fn store(&mut self, place: PlaceId, value: u32) {
        let field = self.layout.fields[place];
        if value > field.max {
            self.too_wide.get_or_insert((place, value));
        } else {
            let word = &mut self.words[field.word as usize];
            *word = *word & !field.mask() | u64::from(value) << field.shift;
        }
    }
}

/// A guard that tests whole words where it can.
pub enum Prepared<'g> {
    /// These bits are all 0.
    Clear(Vec<(usize, u64)>),
    Not(Box<Prepared<'g>>),
    All(Vec<Prepared<'g>>),
    Any(Vec<Prepared<'g>>),
    Plain(&'g Guard),
}

impl Layout {
    pub fn prepare<'g>(&self, guard: &'g Guard) -> Prepared<'g> {
        let fits = |part: &&Guard| match part {
            Guard::Within(place, low, _) => *low <= self.fields[*place].max,
            _ => true,
        };
        match guard {
            Guard::Empty(places) => {
                let mut masks = vec![0; self.words];
                places
                    .iter()
                    .map(|&place| self.fields[place])
                    .for_each(|field| masks[field.word as usize] |= field.mask());
                Prepared::Clear(
                    masks
                        .into_iter()
                        .enumerate()
                        .filter(|&(_, mask)| mask != 0)
                        .collect(),
                )
            }
            Guard::Not(inner) => Prepared::Not(Box::new(self.prepare(inner))),
            Guard::All(parts) => {
                Prepared::All(parts.iter().map(|part| self.prepare(part)).collect())
            }
            Guard::Any(parts) => Prepared::Any(
                parts
                    .iter()
                    .filter(fits)
                    .map(|part| self.prepare(part))
                    .collect(),
            ),
            _ => Prepared::Plain(guard),
        }
    }
}

impl Prepared<'_> {
    pub fn holds(&self, net: &Net, cells: &Packed<'_>) -> bool {
        match self {
            Self::Clear(masks) => masks
                .iter()
                .all(|&(word, mask)| cells.words[word] & mask == 0),
            Self::Not(inner) => !inner.holds(net, cells),
            Self::All(parts) => parts.iter().all(|part| part.holds(net, cells)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(net, cells)),
            Self::Plain(guard) => guard.holds(net, cells),
        }
    }
}
