//! The states of a knowledge in which the service cannot move. Each is a clause of the node's
//! annotation.

use super::sets::SetId;
use super::{Entry, Observer, Situation};
use crate::service::interface::{EventId, EventKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// For each set that was asked about, one state for each different way in which its states wait for
/// the partner.
#[derive(Default)]
pub struct Waits(FxHashMap<SetId, Rc<[u32]>>);

#[derive(Clone, Debug)]
pub struct Stuck {
    pub at: Situation,
    /// The messages that the partner can receive.
    pub pending: Vec<EventId>,
    /// The synchronous steps that the service is ready for.
    pub meets: Vec<EventId>,
    /// The messages that the service waits for.
    pub needs: Vec<EventId>,
    pub is_final: bool,
}

impl Stuck {
    /// The events that move this state on.
    pub fn events(&self) -> impl Iterator<Item = EventId> + '_ {
        self.pending
            .iter()
            .chain(&self.needs)
            .chain(&self.meets)
            .copied()
    }
}

impl Observer {
    pub fn stuck(&mut self, knowledge: &[Entry]) -> Vec<Stuck> {
        let mut found = Vec::new();
        for &Entry { bag, set } in knowledge {
            found.extend(
                self.waiting(set)
                    .iter()
                    .filter_map(|&state| self.stuck_at(Situation { state, bag })),
            );
        }
        self.sets.work = self.sets.work.wrapping_add(16 * found.len());
        found
    }

    /// `None` if the service can move by itself.
    pub fn stuck_at(&self, at: Situation) -> Option<Stuck> {
        let (mut meets, mut needs) = (Vec::new(), Vec::new());
        for exchange in self
            .inner
            .targets(at.state)
            .map(|link| self.inner.exchange(link))
        {
            let known = needs.len();
            needs.extend(self.bags.lacking(at.bag, exchange));
            if needs.len() == known {
                meets.push(exchange.meets?);
            }
        }
        for events in [&mut meets, &mut needs] {
            events.sort_unstable();
            events.dedup();
        }
        let pending = self
            .bags
            .filled(at.bag)
            .filter(|&channel| self.service.kind(channel) == EventKind::Receive)
            .collect();
        Some(Stuck {
            at,
            pending,
            meets,
            needs,
            is_final: at.bag == 0 && self.inner.is_final(at.state),
        })
    }

    fn waiting(&mut self, set: SetId) -> Rc<[u32]> {
        let Self {
            inner, sets, waits, ..
        } = self;
        let find = || {
            let mut ways = FxHashSet::default();
            let waits = |&state: &u32| {
                inner
                    .targets(state)
                    .all(|link| inner.exchange(link).needs_partner())
            };
            let is_new = |&state: &u32| {
                let mut exchanges: Vec<u32> =
                    inner.targets(state).map(|link| link.exchange).collect();
                exchanges.sort_unstable();
                ways.insert((exchanges, inner.is_final(state)))
            };
            sets.members(set)
                .iter()
                .copied()
                .filter(waits)
                .filter(is_new)
                .collect()
        };
        waits.0.entry(set).or_insert_with(find).clone()
    }
}
