//! The *stable* situations of a knowledge: those in which the service cannot move by itself. A
//! partner must move each of them on, unless it is final. So each is a clause of the annotation.

use super::state_sets::SetId;
use super::{Knowledge, KnowledgeSpace, Situation, SituationGroup};
use crate::service::inner_graph::{InnerGraph, InnerState};
use crate::service::interface::{EventId, EventKind, ExchangeId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

const WORK_PER_SITUATION: usize = 16;

/// The result of [`waiting_states`] for each set that was asked about.
pub type WaitingStates = FxHashMap<SetId, Rc<[InnerState]>>;

/// Each of its lists is ascending.
#[derive(Clone, Debug)]
pub struct StableSituation {
    pub situation: Situation,
    /// The messages that the partner can receive.
    pub pending: Vec<EventId>,
    /// The messages that the service waits for.
    pub awaited: Vec<EventId>,
    /// The synchronous steps that the service is ready for.
    pub synchronous: Vec<EventId>,
    pub is_final: bool,
}

impl StableSituation {
    /// The events that it *activates*: those that move it on.
    pub fn events(&self) -> impl Iterator<Item = EventId> + '_ {
        self.pending
            .iter()
            .chain(&self.awaited)
            .chain(&self.synchronous)
            .copied()
    }
}

/// The events that some of these situations activate, ascending.
pub fn activated_events(situations: &[StableSituation]) -> Vec<EventId> {
    ascending(
        situations
            .iter()
            .flat_map(StableSituation::events)
            .collect(),
    )
}

fn ascending(mut events: Vec<EventId>) -> Vec<EventId> {
    events.sort_unstable();
    events.dedup();
    events
}

impl KnowledgeSpace {
    /// Of situations that differ in nothing that a partner could notice, only the first is given.
    pub fn stable_situations(&mut self, knowledge: &Knowledge) -> Vec<StableSituation> {
        let mut found = Vec::new();
        for &SituationGroup { bag, set } in knowledge {
            let find = || waiting_states(&self.inner, self.sets.members(set));
            let states = self.waiting_states.entry(set).or_insert_with(find).clone();
            for &state in states.iter() {
                found.extend(self.as_stable(Situation { state, bag }));
            }
        }
        self.sets.work = self
            .sets
            .work
            .wrapping_add(WORK_PER_SITUATION * found.len());
        found
    }

    /// `None` if the service can move by itself.
    pub fn as_stable(&self, situation: Situation) -> Option<StableSituation> {
        let mut awaited = Vec::new();
        let mut synchronous = Vec::new();
        for exchange in self.inner.exchanges_from(situation.state) {
            let known = awaited.len();
            awaited.extend(self.bags.lacking(situation.bag, exchange));
            let has_its_messages = awaited.len() == known;
            if has_its_messages {
                synchronous.push(exchange.synchronizes?);
            }
        }
        let pending = self
            .bags
            .filled(situation.bag)
            .filter(|&channel| self.service.kind(channel) == EventKind::Receive)
            .collect();
        Some(StableSituation {
            situation,
            pending,
            awaited: ascending(awaited),
            synchronous: ascending(synchronous),
            is_final: self.is_final(situation),
        })
    }
}

/// The states that are stable with some bag, but only one of those that have the same exchanges.
fn waiting_states(inner: &InnerGraph, states: &[InnerState]) -> Rc<[InnerState]> {
    let mut seen = FxHashSet::default();
    let mut waiting = Vec::new();
    for &state in states {
        if !inner.always_needs_partner(state) {
            continue;
        }
        let mut exchanges: Vec<ExchangeId> =
            inner.successors(state).map(|next| next.exchange).collect();
        exchanges.sort_unstable();
        if seen.insert((exchanges, inner.is_final(state))) {
            waiting.push(state);
        }
    }
    waiting.into()
}
