//! The contents of all channels, as one number.

use super::Store;
use crate::service::interface::{EventId, EventKind, Exchange, Service};

/// The counts side by side where they fit into 31 bits, else the number of a stored list of counts.
/// 0 is empty.
pub type Bag = u32;

pub struct Bags {
    pub bound: u32,
    /// Synchronous labels come after these, and hold nothing.
    channels: EventId,
    /// The bits per count.
    width: u32,
    lists: Option<Store<u8>>,
    scratch: Vec<u8>,
}

impl Bags {
    pub fn new(service: &Service, bound: u32) -> Self {
        let channels = service
            .channels
            .iter()
            .filter(|channel| channel.kind != EventKind::Synchronize)
            .count();
        let (width, scratch) = (bound.ilog2() + 1, vec![0; channels]);
        let mut lists = (width as usize * channels > 31).then(Store::default);
        lists.iter_mut().for_each(|lists| _ = lists.add(&scratch));
        Self {
            bound,
            channels: channels as EventId,
            width,
            lists,
            scratch,
        }
    }

    pub fn bytes(&self) -> usize {
        self.lists.as_ref().map_or(0, Store::bytes)
    }

    /// Whether adding a message to each of several bags keeps their order.
    pub fn keeps_order(&self) -> bool {
        self.lists.is_none()
    }

    #[inline]
    pub fn count(&self, bag: Bag, channel: EventId) -> u32 {
        match &self.lists {
            None => bag >> (u32::from(channel) * self.width) & ((1 << self.width) - 1),
            Some(lists) => lists.get(bag)[usize::from(channel)].into(),
        }
    }

    /// The channels that hold a message.
    pub fn filled(&self, bag: Bag) -> impl Iterator<Item = EventId> + '_ {
        (0..self.channels).filter(move |&channel| self.count(bag, channel) > 0)
    }

    #[inline]
    fn changed(&mut self, bag: Bag, channel: EventId, by: i8) -> Bag {
        let Some(lists) = &mut self.lists else {
            return bag.wrapping_add_signed(i32::from(by) << (u32::from(channel) * self.width));
        };
        self.scratch.copy_from_slice(lists.get(bag));
        self.scratch[usize::from(channel)] =
            self.scratch[usize::from(channel)].wrapping_add_signed(by);
        lists.add(&self.scratch)
    }

    /// `None` if the channel is full.
    #[inline]
    pub fn add(&mut self, bag: Bag, channel: EventId) -> Option<Bag> {
        (self.count(bag, channel) < self.bound).then(|| self.changed(bag, channel, 1))
    }

    #[inline]
    pub fn remove(&mut self, bag: Bag, channel: EventId) -> Option<Bag> {
        (self.count(bag, channel) > 0).then(|| self.changed(bag, channel, -1))
    }

    /// The bag after a step of the service: `None` if a message is lacking, or else the channel
    /// that it overfills.
    #[inline]
    pub fn after(&mut self, bag: Bag, exchange: &Exchange) -> Option<Result<Bag, EventId>> {
        let bag = exchange
            .takes
            .iter()
            .try_fold(bag, |bag, &channel| self.remove(bag, channel))?;
        Some(
            exchange
                .gives
                .iter()
                .try_fold(bag, |bag, &channel| self.add(bag, channel).ok_or(channel)),
        )
    }

    pub fn before(&mut self, bag: Bag, exchange: &Exchange) -> Option<Bag> {
        let bag = exchange
            .gives
            .iter()
            .try_fold(bag, |bag, &channel| self.remove(bag, channel))?;
        exchange
            .takes
            .iter()
            .try_fold(bag, |bag, &channel| self.add(bag, channel))
    }

    /// The channels on which the bag holds less than the exchange takes.
    pub fn lacking<'a>(
        &'a self,
        bag: Bag,
        exchange: &'a Exchange,
    ) -> impl Iterator<Item = EventId> + 'a {
        let wanted = exchange.takes.chunk_by(|a, b| a == b);
        wanted
            .filter(move |same| (self.count(bag, same[0]) as usize) < same.len())
            .map(|same| same[0])
    }

    /// A bag with these counts, none of which may pass the bound.
    pub fn of(&mut self, count: impl Fn(&Self, EventId) -> u32) -> Bag {
        (0..self.channels)
            .for_each(|channel| self.scratch[usize::from(channel)] = count(self, channel) as u8);
        match &mut self.lists {
            None => self
                .scratch
                .iter()
                .rev()
                .fold(0, |bag, &count| bag << self.width | u32::from(count)),
            Some(lists) => lists.add(&self.scratch),
        }
    }

    fn is_bit_set(&self) -> bool {
        self.width == 1 && self.lists.is_none()
    }

    /// A channel on which `bag` holds more than `room`.
    #[inline]
    pub fn excess(&self, bag: Bag, room: Bag) -> Option<EventId> {
        if self.is_bit_set() {
            return (bag & !room != 0).then(|| (bag & !room).trailing_zeros() as EventId);
        }
        (0..self.channels).find(|&channel| self.count(bag, channel) > self.count(room, channel))
    }

    pub fn least(&mut self, a: Bag, b: Bag) -> Bag {
        if a == b || self.is_bit_set() {
            a & b
        } else {
            self.of(|bags, at| bags.count(a, at).min(bags.count(b, at)))
        }
    }

    pub fn most(&mut self, a: Bag, b: Bag) -> Bag {
        if a == b || self.is_bit_set() {
            a | b
        } else {
            self.of(|bags, at| bags.count(a, at).max(bags.count(b, at)))
        }
    }
}
