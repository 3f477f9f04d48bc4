//! Computes the knowledge after an event of the partner, and closes it under the service's steps.
//!
//! The closure is a worklist algorithm on groups of situations. It stops as soon as the knowledge
//! is evidently false. The result is left in a buffer, since most results are known nodes already.

use super::capacity::DEAD_END;
use super::{Bag, Knowledge, KnowledgeSpace, Screening, Situation, SituationGroup, Violation};
use crate::service::interface::{EventId, EventKind, Exchange};
use faultline_check::engine::{Bounded, Limit};
use rustc_hash::FxHashMap;

/// Up to this many unsorted groups are looked through one by one.
const MAX_SCANNED: usize = 8;
const WORK_PER_GROUP: usize = 4;

/// Why a closure ends early.
enum Abort {
    False(Violation),
    Limit(Limit),
}

impl From<Violation> for Abort {
    fn from(violation: Violation) -> Self {
        Self::False(violation)
    }
}

#[inline]
fn screening(closed: Result<(), Abort>) -> Bounded<Screening> {
    match closed {
        Ok(()) => Ok(Ok(())),
        Err(Abort::False(violation)) => Ok(Err(violation)),
        Err(Abort::Limit(limit)) => Err(limit),
    }
}

/// A knowledge while it is computed: groups that are sorted by bag, and then those that the closure
/// has added.
#[derive(Default)]
pub struct Draft {
    groups: Vec<SituationGroup>,
    sorted: usize,
    /// The positions of the added groups, once there are more than [`MAX_SCANNED`].
    index: FxHashMap<Bag, usize>,
    /// The situations whose steps are still to be followed.
    open: Vec<SituationGroup>,
}

impl Draft {
    #[inline]
    fn is_indexed(&self) -> bool {
        self.groups.len() > self.sorted + MAX_SCANNED
    }

    #[inline]
    fn clear(&mut self) {
        if self.is_indexed() {
            self.index.clear();
        }
        self.groups.clear();
        self.open.clear();
        self.sorted = 0;
    }

    #[inline]
    fn sort(&mut self) {
        self.groups.sort_unstable_by_key(|group| group.bag);
    }

    #[inline]
    fn position(&self, bag: Bag) -> Option<usize> {
        let (sorted, added) = self.groups.split_at(self.sorted);
        if let Ok(position) = sorted.binary_search_by_key(&bag, |group| group.bag) {
            return Some(position);
        }
        if added.len() > MAX_SCANNED {
            return self.index.get(&bag).copied();
        }
        let offset = added.iter().position(|group| group.bag == bag)?;
        Some(sorted.len() + offset)
    }

    #[inline]
    fn add(&mut self, group: SituationGroup) {
        self.groups.push(group);
        if self.is_indexed() {
            for position in self.sorted + self.index.len()..self.groups.len() {
                self.index.insert(self.groups[position].bag, position);
            }
        }
    }
}

impl KnowledgeSpace {
    /// The knowledge that was computed last, unless that was evidently false.
    #[inline]
    pub fn computed(&self) -> &Knowledge {
        &self.draft.groups
    }

    /// Computes the knowledge of a partner that is sure of the situation.
    pub fn compute_from(&mut self, Situation { state, bag }: Situation) -> Bounded<Screening> {
        self.draft.clear();
        let set = self.sets.closure([state].into_iter(), &mut self.bags);
        if let Err(violation) = self.include(SituationGroup { bag, set }) {
            return Ok(Err(violation));
        }
        screening(self.close())
    }

    /// Computes the knowledge after the partner's event. It is empty if the event cannot happen.
    #[inline]
    pub fn compute_after(&mut self, before: &Knowledge, event: EventId) -> Bounded<Screening> {
        self.draft.clear();
        if let Err(violation) = self.apply(before, event) {
            return Ok(Err(violation));
        }
        screening(self.close())
    }

    /// `before` is closed. So only the steps that the event makes possible have to be followed, and
    /// a receive makes none possible.
    #[inline]
    fn apply(&mut self, before: &Knowledge, event: EventId) -> Screening {
        match self.service.kind(event) {
            EventKind::Receive => {
                for &SituationGroup { bag, set } in before {
                    if let Some(bag) = self.bags.remove(bag, event) {
                        self.draft.groups.push(SituationGroup { bag, set });
                    }
                }
                self.restore_order();
            }
            EventKind::Send => {
                for &SituationGroup { bag, set } in before {
                    let bag = self
                        .bags
                        .add(bag, event)
                        .ok_or(Violation::Overflow(event))?;
                    self.screen(SituationGroup { bag, set })?;
                    self.draft.groups.push(SituationGroup { bag, set });
                }
                self.restore_order();
                for position in 0..before.len() {
                    self.follow_steps(self.draft.groups[position], |exchange| {
                        exchange.synchronizes.is_none() && exchange.takes.contains(&event)
                    })?;
                }
            }
            EventKind::Synchronize => {
                for &group in before {
                    self.follow_steps(group, |exchange| exchange.synchronizes == Some(event))?;
                }
            }
        }
        Ok(())
    }

    /// Sorts the groups again, after one message was added to or removed from each bag.
    #[inline]
    fn restore_order(&mut self) {
        if !self.bags.are_packed() {
            self.draft.sort();
        }
        self.draft.sorted = self.draft.groups.len();
    }

    #[inline]
    fn screen(&self, SituationGroup { bag, set }: SituationGroup) -> Screening {
        let capacity = self.sets.summary(set).capacity;
        if capacity == DEAD_END {
            return Err(Violation::DeadEnd(set));
        }
        match self.bags.exceeded_channel(bag, capacity) {
            Some(channel) => Err(Violation::Unread(channel)),
            None => Ok(()),
        }
    }

    /// Includes what the wanted steps of the service lead to.
    #[inline]
    fn follow_steps(
        &mut self,
        from: SituationGroup,
        is_wanted: impl Fn(&Exchange) -> bool,
    ) -> Screening {
        for index in self.sets.steps_of(from.set, &mut self.bags) {
            let step = self.sets.step(index);
            let exchange = &self.service.exchanges[step.exchange as usize];
            if is_wanted(exchange)
                && let Some(after) = self.bags.after(from.bag, exchange)
            {
                let bag = after.map_err(Violation::Overflow)?;
                self.include(SituationGroup {
                    bag,
                    set: step.target,
                })?;
            }
        }
        Ok(())
    }

    /// Steps distribute over unions, so only the part that is added has to be followed.
    fn include(&mut self, group: SituationGroup) -> Screening {
        if let Some(position) = self.draft.position(group.bag) {
            let known = self.draft.groups[position].set;
            if known == group.set {
                return Ok(());
            }
            let union = self.sets.union(known, group.set, &mut self.bags);
            if union == known {
                return Ok(());
            }
            self.draft.groups[position].set = union;
        } else {
            self.draft.add(group);
        }
        self.draft.open.push(group);
        self.screen(group)
    }

    #[inline]
    fn close(&mut self) -> Result<(), Abort> {
        while let Some(group) = self.draft.open.pop() {
            self.follow_steps(group, |exchange| exchange.synchronizes.is_none())?;
            self.spend(WORK_PER_GROUP).map_err(Abort::Limit)?;
        }
        if self.draft.groups.len() > self.draft.sorted {
            self.draft.sort();
        }
        self.spend(1 + self.draft.groups.len())
            .map_err(Abort::Limit)
    }
}
