//! How a partner's knowledge changes with each thing that it does.

use super::rooms::{DOOMED, rooms};
use super::sets::{SetId, Sets};
use super::stuck::Waits;
use super::{Bag, Bags};
use crate::service::inner::Inner;
use crate::service::interface::{EventId, EventKind, Exchange, Service};
use crate::service::{Goal, Requirements};
use faultline_check::engine::{Bounded, Budget, Limit};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Work between two reports to the host.
const REPORT_EVERY: usize = 1 << 17;
/// Up to this many new entries are looked through one by one.
const FEW: usize = 8;

/// The inner states that go with one bag. A knowledge is a list of these, ordered by bag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub bag: Bag,
    pub set: SetId,
}

impl std::hash::Hash for Entry {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.set) << 32 | u64::from(self.bag));
    }
}

/// One state of the service with its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub state: u32,
    pub bag: Bag,
}

/// Why a knowledge is false at first sight, or could not be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Overflow(EventId),
    /// A message may never be taken.
    Unread(EventId),
    /// The set has a state from which the goal cannot be reached.
    Doomed(SetId),
    Limit(Limit),
}

pub struct Observer {
    pub inner: Rc<Inner>,
    pub service: Rc<Service>,
    pub goal: Goal,
    pub bags: Bags,
    pub sets: Sets,
    pub(super) waits: Waits,
    /// The knowledge that was computed last.
    pub result: Vec<Entry>,
    /// How many entries of `result` are in order. `late` finds the others, where they are many.
    ordered: usize,
    late: FxHashMap<Bag, usize>,
    open: Vec<Entry>,
    budget: Budget,
    /// The nodes and bytes that the caller holds.
    pub held: (usize, usize),
    reported: usize,
}

impl Observer {
    pub fn new(
        inner: &Rc<Inner>,
        Requirements { bound, goal }: Requirements,
        budget: &Budget,
    ) -> Self {
        let (service, budget) = (inner.service.clone(), budget.clone());
        let mut bags = Bags::new(&service, bound);
        let sets = Sets::new(inner.clone(), rooms(inner, &mut bags, goal));
        let (waits, result, ordered, late, open, held, reported) = Default::default();
        Self {
            inner: inner.clone(),
            service,
            goal,
            bags,
            sets,
            waits,
            result,
            ordered,
            late,
            open,
            budget,
            held,
            reported,
        }
    }

    /// Counts work, and now and then asks whether the search may go on.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Bounded<()> {
        self.sets.work = self.sets.work.wrapping_add(work);
        if self.sets.work.wrapping_sub(self.reported) < REPORT_EVERY {
            return Ok(());
        }
        self.reported = self.sets.work;
        let own =
            self.inner.bytes() + self.sets.bytes() + self.bags.bytes() + 32 * self.result.len();
        self.budget
            .spend(self.held.0, self.held.1.saturating_add(own))
    }

    /// Asks at once whether the caller may hold this much.
    pub fn hold(&mut self, nodes: usize, bytes: usize) -> Bounded<()> {
        self.held = (nodes, bytes);
        self.spend(REPORT_EVERY)
    }

    /// Where every run begins, or the channel that is too full even then.
    pub fn first(&mut self) -> Result<Situation, EventId> {
        let service = &self.service;
        match service
            .events()
            .find(|&channel| service.channel(channel).initial > self.bags.bound)
        {
            Some(channel) => Err(channel),
            None => Ok(Situation {
                state: 0,
                bag: self.bags.of(|_, channel| service.channel(channel).initial),
            }),
        }
    }

    /// Computes the knowledge of a partner that knows the situation for sure.
    pub fn start(&mut self, Situation { state, bag }: Situation) -> Result<(), Fault> {
        self.clear();
        let set = self.sets.closure([state].into_iter(), &mut self.bags);
        self.include(Entry { bag, set })?;
        self.close()
    }

    /// Computes the knowledge after the partner's event. It is empty if the event cannot happen.
    #[inline]
    pub fn follow(&mut self, from: &[Entry], event: EventId) -> Result<(), Fault> {
        self.clear();
        match self.service.kind(event) {
            EventKind::Receive => {
                let left = |&Entry { bag, set }: &Entry| {
                    Some(Entry {
                        bag: self.bags.remove(bag, event)?,
                        set,
                    })
                };
                self.result.extend(from.iter().filter_map(left));
                self.settle();
            }
            EventKind::Send => {
                for &Entry { bag, set } in from {
                    let entry = Entry {
                        bag: self.bags.add(bag, event).ok_or(Fault::Overflow(event))?,
                        set,
                    };
                    self.admit(entry)?;
                    self.result.push(entry);
                }
                self.settle();
                for at in 0..from.len() {
                    self.fire(self.result[at], |exchange| {
                        exchange.meets.is_none() && exchange.takes.contains(&event)
                    })?;
                }
            }
            EventKind::Synchronize => from
                .iter()
                .try_for_each(|&it| self.fire(it, |exchange| exchange.meets == Some(event)))?,
        }
        self.close()
    }

    /// Whether a knowledge with this situation is false at first sight.
    pub fn refuses(&self, at: Situation) -> bool {
        self.is_doomed(at.state) || self.unread(at).is_some()
    }

    /// A message that keeps the service from a goal that it could otherwise reach.
    pub fn unread(&self, Situation { state, bag }: Situation) -> Option<EventId> {
        Some(self.sets.rooms[state as usize])
            .filter(|&room| room != DOOMED)
            .and_then(|room| self.bags.excess(bag, room))
    }

    pub fn is_doomed(&self, state: u32) -> bool {
        self.sets.rooms[state as usize] == DOOMED
    }

    /// Whether the service may be in a state that the search of its inner graph did not follow.
    pub fn is_doubtful(&self, knowledge: &[Entry]) -> bool {
        knowledge
            .iter()
            .any(|entry| self.sets.facts[entry.set as usize].has_cut)
    }

    /// Whether the service may be final, with all channels empty.
    pub fn may_be_final(&self, knowledge: &[Entry]) -> bool {
        knowledge
            .first()
            .is_some_and(|entry| entry.bag == 0 && self.sets.facts[entry.set as usize].has_final)
    }

    #[inline]
    fn clear(&mut self) {
        if self.result.len() > self.ordered + FEW {
            self.late.clear();
        }
        self.result.clear();
        self.open.clear();
        self.ordered = 0;
    }

    #[inline]
    fn settle(&mut self) {
        if !self.bags.keeps_order() {
            self.result.sort_unstable_by_key(|entry| entry.bag);
        }
        self.ordered = self.result.len();
    }

    #[inline]
    fn admit(&self, Entry { bag, set }: Entry) -> Result<(), Fault> {
        match self.sets.facts[set as usize].room {
            DOOMED => Err(Fault::Doomed(set)),
            room => self
                .bags
                .excess(bag, room)
                .map_or(Ok(()), |channel| Err(Fault::Unread(channel))),
        }
    }

    /// Adds what the `wanted` steps of the service lead to.
    #[inline]
    fn fire(
        &mut self,
        Entry { bag, set }: Entry,
        wanted: impl Fn(&Exchange) -> bool,
    ) -> Result<(), Fault> {
        for at in self.sets.moves_of(set, &mut self.bags) {
            let (exchange, set) = self.sets.moves[at];
            let exchange = &self.service.exchanges[exchange as usize];
            if wanted(exchange)
                && let Some(bag) = self.bags.after(bag, exchange)
            {
                self.include(Entry {
                    bag: bag.map_err(Fault::Overflow)?,
                    set,
                })?;
            }
        }
        Ok(())
    }

    /// Steps distribute over unions, so only the part that is added has to be followed.
    fn include(&mut self, entry: Entry) -> Result<(), Fault> {
        let (ordered, late) = self.result.split_at(self.ordered);
        let known = ordered
            .binary_search_by_key(&entry.bag, |it| it.bag)
            .ok()
            .or_else(|| match late.len() {
                ..=FEW => late
                    .iter()
                    .position(|it| it.bag == entry.bag)
                    .map(|at| ordered.len() + at),
                _ => self.late.get(&entry.bag).copied(),
            });
        if let Some(at) = known {
            let old = self.result[at].set;
            self.result[at].set = if old == entry.set {
                old
            } else {
                self.sets.union(old, entry.set, &mut self.bags)
            };
            if self.result[at].set == old {
                return Ok(());
            }
        } else {
            self.result.push(entry);
            if self.result.len() > self.ordered + FEW {
                let unlisted = self.ordered + self.late.len()..self.result.len();
                self.late
                    .extend(unlisted.map(|at| (self.result[at].bag, at)));
            }
        }
        self.open.push(entry);
        self.admit(entry)
    }

    #[inline]
    fn close(&mut self) -> Result<(), Fault> {
        while let Some(entry) = self.open.pop() {
            self.fire(entry, |exchange| exchange.meets.is_none())?;
            self.spend(4).map_err(Fault::Limit)?;
        }
        if self.result.len() > self.ordered {
            self.result.sort_unstable_by_key(|entry| entry.bag);
        }
        self.spend(1 + self.result.len()).map_err(Fault::Limit)
    }
}
