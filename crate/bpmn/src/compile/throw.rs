//! The transitions of throwing and end events.
//!
//! A throw interrupts at once, and puts a token into the catching event. That event then fires in a
//! step of its own, so that a rule can name it.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Clear, FrameId};
use super::shape::starts_compensation;
use crate::{NodeId, Trigger};
use faultline_check::net::{Effect, Guard, Op, Phase, PlaceId};

impl Compiler<'_> {
    pub(super) fn throw_event(&mut self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let (node, slot) = (&self.model.nodes[id], self.frames.slot(frame, id));
        let (mut ways, mut waiting) = (self.ways_in(frame, id), Vec::new());
        if let Some(held) = slot.held.filter(|_| starts_compensation(node)) {
            let finish;
            (waiting, finish) = self.compensate(std::mem::take(&mut ways), frame, id, held);
            ways.push(finish);
        }
        let link = self
            .shape
            .links
            .get(&id)
            .and_then(|&catch| self.frames.slot(frame, catch).held);
        let mut drafts: Vec<Draft> = Vec::new();
        for way in ways {
            let mut draft = link
                .into_iter()
                .fold(self.pass_on(way, frame, id), Draft::give);
            draft
                .observes
                .extend(slot.tally.map(|tally| Effect::always(tally, Op::Raise(2))));
            drafts.push(draft);
        }
        if let Some(leap) = self.model.semantics.jumps.get(&id) {
            return drafts
                .into_iter()
                .map(|draft| self.leap(draft, frame, leap))
                .collect();
        }
        let mut triggers: Vec<&Trigger> = node.triggers().iter().collect();
        triggers.sort_by_key(|trigger| {
            matches!(
                trigger,
                Trigger::Error(_) | Trigger::Cancel | Trigger::Terminate
            )
        });
        for trigger in triggers {
            drafts = match trigger {
                Trigger::Signal(_) => drafts
                    .into_iter()
                    .map(|draft| self.broadcast(draft, trigger))
                    .collect(),
                Trigger::Error(_) | Trigger::Escalation(_) | Trigger::Cancel => {
                    self.raise(drafts, frame, id, trigger)
                }
                Trigger::Terminate => self.ended(drafts, frame),
                _ => drafts,
            };
        }
        waiting.into_iter().chain(drafts).collect()
    }

    pub(super) fn ended(&self, drafts: Vec<Draft>, frame: FrameId) -> Vec<Draft> {
        let places = &self.frames.all[frame].places;
        drafts
            .into_iter()
            .map(|draft| {
                self.frames
                    .clear(&self.net, draft, places, Clear::ButCompensable)
            })
            .collect()
    }

    /// The steps that start a compensation, and the one that goes on when all its handlers are
    /// done.
    fn compensate(
        &self,
        ways: Vec<Draft>,
        frame: FrameId,
        id: NodeId,
        held: PlaceId,
    ) -> (Vec<Draft>, Draft) {
        let targets = self.compensation_targets(frame, id);
        let cancels = self.model.nodes[id].triggers().contains(&Trigger::Cancel);
        let begin = |mut draft: Draft| {
            draft.label.phase = Phase::Begin(1);
            targets
                .iter()
                .fold(draft.give(held), |draft, target| target.start(draft))
        };
        let ways = if cancels {
            self.ended(ways, frame)
        } else {
            ways
        };
        let waits = cancels
            || self.model.nodes[id]
                .event()
                .is_some_and(|event| event.waits_for_completion);
        let busy = targets
            .iter()
            .filter(|_| waits)
            .flat_map(|target| target.busy.iter().copied());
        let mut finish = self.draft(frame, id).take(held).when(Guard::empty(busy));
        finish.label.phase = Phase::Finish;
        (ways.into_iter().map(begin).collect(), finish)
    }
}
