//! The transitions of throwing and end events.
//!
//! A throw interrupts at once, and puts a token into the catching event. That event then fires in a
//! step of its own, so that a rule can name it.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Clear, FrameId};
use crate::{Jump, NodeId, Trigger};
use faultline_check::net::{Effect, Guard, Op, Phase, PlaceId};

/// An end event's tally only tells whether it was reached never, once, or more often.
const MAX_TALLY: u32 = 2;

impl Compiler<'_> {
    pub(super) fn throw_event(&mut self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let mut ways = self.ways_in(frame, id);
        let mut begun = Vec::new();
        if let Some(held) = self.frames.slot(frame, id).held
            && self.model.nodes[id].starts_compensation()
        {
            let finish;
            (begun, finish) = self.compensate(ways, frame, id, held);
            ways = vec![finish];
        }
        let fired = ways.into_iter().map(|way| self.fire(way, frame, id));
        if let Some(jump) = self.model.semantics.jumps.get(&id) {
            return fired.map(|draft| self.jump(draft, frame, jump)).collect();
        }
        let fired = fired.collect();
        begun.extend(self.throw_triggers(fired, frame, id));
        begun
    }

    /// The token passes the event, and goes through its link if it has one.
    fn fire(&self, way: Draft, frame: FrameId, id: NodeId) -> Draft {
        let mut draft = self.pass_on(way, frame, id);
        if let Some(catch) = self.shape.paths.links.catch_of(id) {
            draft = draft.give_all(self.frames.slot(frame, catch).held);
        }
        if let Some(tally) = self.frames.slot(frame, id).tally {
            draft
                .observes
                .push(Effect::always(tally, Op::Raise(MAX_TALLY)));
        }
        draft
    }

    /// Triggers that end a scope come last, so that they also remove what the others started there.
    fn throw_triggers(&mut self, mut drafts: Vec<Draft>, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let mut triggers: Vec<&Trigger> = self.model.nodes[id].triggers().iter().collect();
        triggers.sort_by_key(|trigger| trigger.interrupts_when_thrown());
        for trigger in triggers {
            drafts = match trigger {
                Trigger::Signal(_) => drafts
                    .into_iter()
                    .map(|draft| self.broadcast(draft, trigger))
                    .collect(),
                Trigger::Error(_) | Trigger::Escalation(_) | Trigger::Cancel => {
                    self.raise(drafts, frame, id, trigger)
                }
                Trigger::Terminate => self.terminate(drafts, frame),
                _ => drafts,
            };
        }
        drafts
    }

    /// Stops the activity that bears the jump's catcher, or else the whole process.
    fn jump(&self, draft: Draft, frame: FrameId, jump: &Jump) -> Draft {
        let draft = self.update(draft, frame, &jump.updates);
        if let Some(catcher) = jump.catcher {
            for run in self.frames.runs_around(frame) {
                if self.model.nodes[run.node].boundaries.contains(&catcher) {
                    let held = self.frames.slot(run.frame, catcher).held;
                    return self.stop(draft, run, Clear::Everything).give_all(held);
                }
            }
        }
        let process = self.frames.outward(frame).last().unwrap_or(frame);
        self.clear_frame(draft, process, Clear::Everything)
    }

    /// Each draft also removes all tokens of the frame.
    pub(super) fn terminate(&self, drafts: Vec<Draft>, frame: FrameId) -> Vec<Draft> {
        drafts
            .into_iter()
            .map(|draft| self.clear_frame(draft, frame, Clear::ButCompensable))
            .collect()
    }

    /// The steps that start a compensation, and the one that goes on when all its handlers are
    /// done. Between the two, the token is `held` in the event.
    fn compensate(
        &self,
        mut ways: Vec<Draft>,
        frame: FrameId,
        id: NodeId,
        held: PlaceId,
    ) -> (Vec<Draft>, Draft) {
        let node = &self.model.nodes[id];
        let targets = self.compensation_targets(frame, id);
        let cancels = node.triggers().contains(&Trigger::Cancel);
        if cancels {
            ways = self.terminate(ways, frame);
        }
        let mut begun = Vec::new();
        for way in ways {
            let mut draft = way.in_phase(Phase::Begin(1)).give(held);
            for target in &targets {
                draft = target.start(draft);
            }
            begun.push(draft);
        }
        let mut finish = self.draft(frame, id).in_phase(Phase::Finish).take(held);
        if cancels || node.event().is_some_and(|event| event.waits_for_completion) {
            let busy = targets
                .iter()
                .flat_map(|target| target.busy.iter().copied());
            finish = finish.when(Guard::empty(busy));
        }
        (begun, finish)
    }
}
