//! What the knowledges of one service share: the tables that they refer to, and the budget.

use super::bags::{Bags, EMPTY_BAG};
use super::capacity::{DEAD_END, capacities};
use super::closure::Draft;
use super::stable::WaitingStates;
use super::state_sets::{SetId, StateSets};
use super::{Knowledge, Situation};
use crate::service::inner_graph::{INITIAL, InnerGraph, InnerState};
use crate::service::{EventId, Goal, Requirements, Service};
use faultline_check::engine::{Bounded, Budget};
use std::rc::Rc;

/// The work between two looks at the budget.
const WORK_PER_REPORT: usize = 1 << 17;
/// For a group of the knowledge that is being computed, with its places in the index and worklist.
const BYTES_PER_GROUP: usize = 32;

/// What the search that uses the space holds by itself.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub nodes: usize,
    pub bytes: usize,
}

pub struct KnowledgeSpace {
    pub inner: Rc<InnerGraph>,
    pub service: Rc<Service>,
    pub goal: Goal,
    pub bags: Bags,
    /// A search keeps this up to date, so that its memory counts against the budget.
    pub progress: Progress,
    pub(super) sets: StateSets,
    pub(super) waiting_states: WaitingStates,
    pub(super) draft: Draft,
    budget: Budget,
    reported_work: usize,
}

impl KnowledgeSpace {
    pub fn new(inner: Rc<InnerGraph>, requirements: Requirements, budget: &Budget) -> Self {
        let mut bags = Bags::new(&inner.service, requirements.bound);
        let capacities = capacities(&inner, &mut bags, requirements.goal);
        Self {
            service: inner.service.clone(),
            goal: requirements.goal,
            bags,
            progress: Progress::default(),
            sets: StateSets::new(inner.clone(), capacities),
            waiting_states: WaitingStates::default(),
            draft: Draft::default(),
            budget: budget.clone(),
            reported_work: 0,
            inner,
        }
    }

    /// Counts work, and now and then asks whether the search may go on. A unit of work is about
    /// what it takes to copy one state of a set.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Bounded<()> {
        self.sets.work = self.sets.work.wrapping_add(work);
        if self.sets.work.wrapping_sub(self.reported_work) < WORK_PER_REPORT {
            return Ok(());
        }
        self.reported_work = self.sets.work;
        let own_bytes = self.inner.bytes()
            + self.sets.bytes()
            + self.bags.bytes()
            + BYTES_PER_GROUP * self.computed().len();
        let bytes = self.progress.bytes.saturating_add(own_bytes);
        self.budget.spend(self.progress.nodes, bytes)
    }

    /// Asks at once whether the search may hold this much.
    pub fn reserve(&mut self, progress: Progress) -> Bounded<()> {
        self.progress = progress;
        self.spend(WORK_PER_REPORT)
    }

    /// Where every run begins, or the channel that is too full even then.
    pub fn initial_situation(&mut self) -> Result<Situation, EventId> {
        let service = &self.service;
        let initial = |channel: EventId| service.channel(channel).initial;
        if let Some(channel) = service
            .events()
            .find(|&channel| initial(channel) > self.bags.bound)
        {
            return Err(channel);
        }
        Ok(Situation {
            state: INITIAL,
            bag: self.bags.with_counts(initial),
        })
    }

    /// Ascending.
    pub fn members(&self, set: SetId) -> &[InnerState] {
        self.sets.members(set)
    }

    /// Whether the service is final with all channels empty.
    pub fn is_final(&self, situation: Situation) -> bool {
        situation.bag == EMPTY_BAG && self.inner.is_final(situation.state)
    }

    /// Whether the goal cannot be reached from this state, whatever the partner does.
    pub fn is_dead_end(&self, state: InnerState) -> bool {
        self.sets.capacity_of_state(state) == DEAD_END
    }

    /// A pending message that keeps the service from a goal that it could otherwise reach.
    pub fn unread_message(&self, Situation { state, bag }: Situation) -> Option<EventId> {
        match self.sets.capacity_of_state(state) {
            DEAD_END => None,
            capacity => self.bags.exceeded_channel(bag, capacity),
        }
    }

    /// Whether the service may be in a state whose steps were not all followed. Then nothing is
    /// certain about what comes after this knowledge.
    pub fn has_cut_state(&self, knowledge: &Knowledge) -> bool {
        knowledge
            .iter()
            .any(|group| self.sets.summary(group.set).has_cut_state)
    }

    pub fn has_final_situation(&self, knowledge: &Knowledge) -> bool {
        knowledge.first().is_some_and(|group| {
            group.bag == EMPTY_BAG && self.sets.summary(group.set).has_final_state
        })
    }
}
