//! Picks, among the transitions that cannot fire, the one whose waiting says most.

use super::cause::{Gap, Lead, Presets, Rank, best_lead, presets};
use super::history::History;
use super::lack::{Lack, lacks};
use super::source;
use crate::net::{ElementId, Transition};

/// Only so many transitions, and inputs of each, are traced back, since each costs a search of the
/// net.
const MOST_TRACED: usize = 16;

pub struct Waiter<'a> {
    pub transition: &'a Transition,
    pub lacks: Vec<Lack>,
    /// Of its empty inputs, the one with the best lead.
    pub gap: Option<Gap>,
}

impl<'a> Waiter<'a> {
    /// Of the transitions that pass the test, the one that is nearest to the root of the trouble.
    pub fn most_telling(history: &History<'a>, test: impl Fn(&Transition) -> bool) -> Option<Self> {
        let presets = presets(history.net);
        let transitions = history.net.transitions.iter();
        transitions
            .filter(|transition| test(transition))
            .take(MOST_TRACED)
            .map(|transition| Self::trace(history, &presets, transition))
            .min_by_key(|waiter| (waiter.rank(), !waiter.is_direct(history)))
    }

    fn trace(history: &History, presets: &Presets, transition: &'a Transition) -> Self {
        let net = history.net;
        let lacks = lacks(net, &history.end, transition);
        let gap = lacks
            .iter()
            .filter_map(|lack| lack.missing_place())
            .filter(|&place| net.places[place].role.counts())
            .take(MOST_TRACED)
            .filter_map(|place| {
                let lead = best_lead(history, presets, transition.label.element, place)?;
                Some(Gap { place, lead })
            })
            .min_by_key(|gap| gap.lead.rank());
        Self {
            transition,
            lacks,
            gap,
        }
    }

    pub fn element(&self) -> ElementId {
        self.transition.label.element
    }

    pub fn rank(&self) -> Rank {
        let is_blocking = |lack: &Lack| matches!(lack, Lack::Queued(_) | Lack::TooFew(..));
        if self.lacks == [Lack::Condition] || self.lacks.iter().any(is_blocking) {
            return Rank::Blocked;
        }
        self.gap.map_or(Rank::Unexplained, |gap| gap.lead.rank())
    }

    /// Whether no other waiter stands between it and its cause. Of two that wait because of one
    /// choice, that one needs fewer words.
    fn is_direct(&self, history: &History) -> bool {
        let Some(Gap { place, lead }) = self.gap else {
            return false;
        };
        let pool = |element: ElementId| history.net.elements[element].pool;
        match lead {
            Lead::Diverted(step) => pool(history.element(step)) == pool(source(history.net, place)),
            Lead::Waits(other) => other == self.element(),
            Lead::Unreachable(_) | Lead::UsedUp(_) => true,
        }
    }
}
