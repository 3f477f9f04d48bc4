//! Message bags: the number of messages on each channel, as one word.

use super::SliceInterner;
use crate::service::interface::{EventId, EventKind, Exchange, Service};

/// The counts side by side where they fit into [`PACKED_BITS`], and else the number of a stored
/// list of counts.
pub type Bag = u32;

pub const EMPTY_BAG: Bag = 0;

/// The top bit stays free, so that no bag is `Bag::MAX`.
const PACKED_BITS: usize = 31;

/// The operations on the bags of one service.
pub struct Bags {
    pub bound: u32,
    /// The channels that hold messages. Synchronous labels come after them.
    channel_count: EventId,
    bits_per_count: u32,
    /// The lists of counts, unless bags are packed.
    lists: Option<SliceInterner<u8>>,
    scratch: Vec<u8>,
}

impl Bags {
    pub fn new(service: &Service, bound: u32) -> Self {
        let holds_messages = |&channel: &EventId| service.kind(channel) != EventKind::Synchronize;
        let channel_count = service.events().filter(holds_messages).count();
        let bits_per_count = bound.ilog2() + 1;
        let no_messages = vec![0; channel_count];
        let mut lists = None;
        if bits_per_count as usize * channel_count > PACKED_BITS {
            // The first list gets the number `EMPTY_BAG`.
            lists.insert(SliceInterner::default()).intern(&no_messages);
        }
        Self {
            bound,
            channel_count: channel_count as EventId,
            bits_per_count,
            lists,
            scratch: no_messages,
        }
    }

    pub fn bytes(&self) -> usize {
        self.lists.as_ref().map_or(0, SliceInterner::bytes)
    }

    /// Adding a message to each of several packed bags keeps their order.
    pub fn are_packed(&self) -> bool {
        self.lists.is_none()
    }

    fn are_bit_sets(&self) -> bool {
        self.bits_per_count == 1 && self.are_packed()
    }

    /// Where a channel's count lies in a packed bag.
    #[inline]
    fn shift(&self, channel: EventId) -> u32 {
        u32::from(channel) * self.bits_per_count
    }

    #[inline]
    fn count(&self, bag: Bag, channel: EventId) -> u32 {
        match &self.lists {
            None => (bag >> self.shift(channel)) & ((1 << self.bits_per_count) - 1),
            Some(lists) => lists.get(bag)[usize::from(channel)].into(),
        }
    }

    /// The channels that hold a message.
    pub fn filled(&self, bag: Bag) -> impl Iterator<Item = EventId> + '_ {
        (0..self.channel_count).filter(move |&channel| self.count(bag, channel) > 0)
    }

    #[inline]
    fn changed(&mut self, bag: Bag, channel: EventId, by: i8) -> Bag {
        let Some(lists) = &mut self.lists else {
            return bag.wrapping_add_signed(i32::from(by) << self.shift(channel));
        };
        self.scratch.copy_from_slice(lists.get(bag));
        let count = &mut self.scratch[usize::from(channel)];
        *count = count.wrapping_add_signed(by);
        lists.intern(&self.scratch)
    }

    /// `None` if the channel is full.
    #[inline]
    pub fn add(&mut self, bag: Bag, channel: EventId) -> Option<Bag> {
        (self.count(bag, channel) < self.bound).then(|| self.changed(bag, channel, 1))
    }

    /// `None` if the channel is empty.
    #[inline]
    pub fn remove(&mut self, bag: Bag, channel: EventId) -> Option<Bag> {
        (self.count(bag, channel) > 0).then(|| self.changed(bag, channel, -1))
    }

    /// The bag after a step of the service, or the channel that the step overfills. `None` if a
    /// message is lacking, so that the step cannot happen.
    #[inline]
    pub fn after(&mut self, mut bag: Bag, exchange: &Exchange) -> Option<Result<Bag, EventId>> {
        for &channel in &exchange.takes {
            bag = self.remove(bag, channel)?;
        }
        for &channel in &exchange.gives {
            let Some(fuller) = self.add(bag, channel) else {
                return Some(Err(channel));
            };
            bag = fuller;
        }
        Some(Ok(bag))
    }

    /// The bag from which a step of the service leads to this one, if there is one.
    pub fn before(&mut self, mut bag: Bag, exchange: &Exchange) -> Option<Bag> {
        for &channel in &exchange.gives {
            bag = self.remove(bag, channel)?;
        }
        for &channel in &exchange.takes {
            bag = self.add(bag, channel)?;
        }
        Some(bag)
    }

    /// The channels on which the bag holds less than the exchange takes.
    pub fn lacking<'a>(
        &'a self,
        bag: Bag,
        exchange: &'a Exchange,
    ) -> impl Iterator<Item = EventId> + 'a {
        exchange
            .takes
            .chunk_by(|one, other| one == other)
            .filter(move |copies| (self.count(bag, copies[0]) as usize) < copies.len())
            .map(|copies| copies[0])
    }

    /// The bag with these counts, none of which may pass the bound.
    pub fn with_counts(&mut self, count: impl Fn(EventId) -> u32) -> Bag {
        for channel in 0..self.channel_count {
            self.scratch[usize::from(channel)] = count(channel) as u8;
        }
        self.scratch_as_bag()
    }

    fn scratch_as_bag(&mut self) -> Bag {
        if let Some(lists) = &mut self.lists {
            return lists.intern(&self.scratch);
        }
        let counts = self.scratch.iter().rev();
        counts.fold(EMPTY_BAG, |bag, &count| {
            bag << self.bits_per_count | u32::from(count)
        })
    }

    /// A channel on which `bag` holds more than `limit`.
    #[inline]
    pub fn exceeded_channel(&self, bag: Bag, limit: Bag) -> Option<EventId> {
        if self.are_bit_sets() {
            let surplus = bag & !limit;
            return (surplus != EMPTY_BAG).then(|| surplus.trailing_zeros() as EventId);
        }
        (0..self.channel_count)
            .find(|&channel| self.count(bag, channel) > self.count(limit, channel))
    }

    /// On each channel, the smaller count.
    pub fn intersection(&mut self, one: Bag, other: Bag) -> Bag {
        if one == other || self.are_bit_sets() {
            return one & other;
        }
        self.combined(one, other, u32::min)
    }

    /// On each channel, the larger count.
    pub fn union(&mut self, one: Bag, other: Bag) -> Bag {
        if one == other || self.are_bit_sets() {
            return one | other;
        }
        self.combined(one, other, u32::max)
    }

    fn combined(&mut self, one: Bag, other: Bag, combine: impl Fn(u32, u32) -> u32) -> Bag {
        for channel in 0..self.channel_count {
            let count = combine(self.count(one, channel), self.count(other, channel));
            self.scratch[usize::from(channel)] = count as u8;
        }
        self.scratch_as_bag()
    }
}
