//! The transitions of tasks, subprocesses and calls.
//!
//! An activity with no running state is one step. Any other *begins* a run, *opens* and *closes*
//! its rounds, and finishes as the last round closes. `timing` says which activity does what.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Body, Clear, FrameId, Run, check_size};
use super::timing::Timing;
use super::trail::Occurrence;
use crate::data::program::Moment;
use crate::{CompensationMemory, Completion, FlowId, NodeId, Repeat};
use faultline_base::Result;
use faultline_check::net::{Guard, InstanceId, Op, Phase};

impl Compiler<'_> {
    pub(super) fn activity(&self, frame: FrameId, node: NodeId) -> Result<Vec<Draft>> {
        let slot = self.frames.slot(frame, node);
        let entering = |way: Draft| way.at(Occurrence::at(node, Moment::Entry, frame));
        let ways = Vec::from_iter(self.ways_in(frame, node).into_iter().map(entering));
        if let Some(too_deep) = slot.too_deep {
            let give_up = |way: Draft| way.in_phase(Phase::Begin(1)).give(too_deep);
            return Ok(ways.into_iter().map(give_up).collect());
        }
        let timing = Timing::of(&self.shape, &self.messages, node);
        let Some(timing) = timing.filter(|timing| timing.runs) else {
            return self.in_one_step(ways, frame, node);
        };
        let mut drafts = Vec::new();
        for count in timing.counts() {
            if count == 0 {
                for way in &ways {
                    let skip = way
                        .clone()
                        .at(Occurrence::at(node, Moment::Pretest(false), frame));
                    drafts.push(self.split(skip.in_phase(Phase::Skip), frame, node));
                }
                continue;
            }
            for run in self.frames.runs_of(frame, node) {
                drafts.extend(self.begin(&ways, run, timing, count)?);
            }
        }
        if slot.overflow.is_some() {
            for way in ways {
                let mut draft = self.count_firing(way).when(self.frames.is_full(slot));
                draft.overflow = slot.overflow;
                drafts.push(draft);
            }
        }
        for run in self.frames.runs_of(frame, node) {
            drafts.extend(self.open_next_round(run, timing));
            for body in &run.bodies {
                drafts.extend(self.close(run, body, timing)?);
            }
        }
        Ok(drafts)
    }

    fn in_one_step(&self, ways: Vec<Draft>, frame: FrameId, node: NodeId) -> Result<Vec<Draft>> {
        let done = self.write_variables(self.triggered(ways, frame, node), frame, node)?;
        let leave = |draft| self.leave(self.complete(draft, node), frame, node);
        Ok(done.into_iter().flat_map(leave).collect())
    }

    /// The steps that begin the run with `count` rounds.
    fn begin(&self, ways: &[Draft], run: &Run, timing: Timing, count: u32) -> Result<Vec<Draft>> {
        let opened = if timing.side_by_side && !timing.outgrows_net() {
            count
        } else {
            u32::from(timing.opens && !timing.opens_late)
        };
        let mut entered = Vec::new();
        for way in ways {
            let mut draft = way
                .clone()
                .in_phase(Phase::Begin(count))
                .at(Occurrence::at(run.node, Moment::Pretest(true), run.frame))
                .when(self.frames.is_free(run))
                .give(run.running);
            draft.label.instance = run.instance;
            draft = self.count_firing(draft);
            if count > opened {
                draft = draft.op_on_all(run.unopened, Op::Add(count - opened));
            }
            entered.push(draft);
        }
        if timing.receives_first && opened > 0 {
            entered = self.triggered(entered, run.frame, run.node);
        }
        let mut begun = entered;
        for body in &run.bodies[..opened as usize] {
            check_size(begun.len())?;
            begun = begun
                .into_iter()
                .flat_map(|draft| self.open(draft, run, body, timing))
                .collect();
        }
        let mut drafts = Vec::new();
        if let Some(unopened) = run.unopened
            && timing.may_announce_more()
            && !timing.opens_late
        {
            for draft in &begun {
                drafts.push(draft.clone().in_phase(Phase::OPEN_ENDED).give(unopened));
            }
        }
        drafts.extend(begun);
        Ok(drafts)
    }

    fn open_next_round(&self, run: &Run, timing: Timing) -> Vec<Draft> {
        let Some(unopened) = run.unopened.filter(|_| timing.opens) else {
            return Vec::new();
        };
        let mut next = self
            .draft(run.frame, run.node)
            .in_phase(Phase::Begin(1))
            .take(unopened);
        next.label.instance = run.instance;
        let room = room_for_next_round(run, timing);
        let mut drafts = Vec::new();
        if run.overflow.is_some() {
            let is_full = !Guard::any(room.iter().map(|(_, has_room)| has_room.clone()));
            let mut one_too_many = next.clone().when(is_full);
            one_too_many.overflow = run.overflow;
            drafts.push(one_too_many);
        }
        for (body, has_room) in room {
            for mut draft in self.open(next.clone().when(has_room), run, body, timing) {
                draft.label.instance = self.instance_of(run, body);
                if timing.may_announce_more() {
                    drafts.push(draft.clone().in_phase(Phase::OPEN_ENDED).give(unopened));
                }
                drafts.push(draft);
            }
        }
        if timing.receives_first {
            drafts = self.triggered(drafts, run.frame, run.node);
        }
        drafts
    }

    fn instance_of(&self, run: &Run, body: &Body) -> InstanceId {
        match body.frame {
            Some(frame) => self.frames.all[frame].instance,
            None => run.instance,
        }
    }

    fn open(&self, mut draft: Draft, run: &Run, body: &Body, timing: Timing) -> Vec<Draft> {
        if body.busy != run.running {
            draft = draft.give(body.busy);
        }
        if timing.sends_first {
            draft = self.messages.send(draft, run.node);
        }
        let Some(frame) = body.frame else {
            return vec![draft];
        };
        if self.shape.compensates
            && (self.shape.compensates_itself(run.node)
                || self.model.semantics.compensation == CompensationMemory::CurrentRun)
        {
            draft = self.forget_completed(draft, frame);
        }
        let opening = Occurrence {
            other_frame: Some(run.frame.index()),
            begins: Some(frame.index()),
            ..Occurrence::at(run.node, Moment::Opening, frame)
        };
        let opened = draft
            .at(opening)
            .give_all(self.frames.all[frame].first_tokens());
        self.pass_arguments(opened, run.node, run.frame, frame)
    }

    /// The steps that close a round in this body. After each, the run goes on or finishes.
    fn close(&self, run: &Run, body: &Body, timing: Timing) -> Result<Vec<Draft>> {
        // A round that does nothing before it closes is never counted as busy.
        let round = run.unopened.filter(|_| !timing.opens).unwrap_or(body.busy);
        let progressed = body
            .frame
            .and_then(|frame| self.frames.all[frame].progressed);
        let mut draft = self.draft(run.frame, run.node).take(round);
        draft.label.instance = self.instance_of(run, body);
        if let Some(frame) = body.frame {
            let is_empty = Guard::empty(self.frames.tokens(&self.net, frame));
            draft = draft.when(Guard::any([is_empty, Guard::marked(progressed)]));
        }
        draft.label.completes.push(self.ids.node(run.node));
        if !timing.sends_first {
            draft = self.messages.send(draft, run.node);
        }
        let mut closed = vec![draft];
        if !timing.receives_first {
            closed = self.triggered(closed, run.frame, run.node);
        }
        if let Some(frame) = body.frame {
            let closing = Occurrence {
                other_frame: Some(frame.index()),
                ..Occurrence::at(run.node, Moment::Closing, run.frame)
            };
            closed = closed.into_iter().map(|draft| draft.at(closing)).collect();
            closed = self.pass_results(closed, run.node, run.frame, frame);
        }

        let open_rounds = run.bodies.iter().map(|body| body.busy).chain(run.unopened);
        let other_rounds = open_rounds.filter(|&other| other != round);
        let is_last = Guard::is(round, 1).and(Guard::empty(other_rounds));
        let at_limit = match run.rounds.zip(timing.round_limit()) {
            Some((rounds, most)) => Guard::at_least(rounds, most - 1),
            None => Guard::FALSE,
        };
        let may_finish = match timing.completion {
            Some(Completion::Unknown) => Guard::TRUE,
            Some(Completion::After(_)) => Guard::any([is_last.clone(), at_limit.clone()]),
            None => is_last.clone(),
        };
        let adds_rounds = matches!(timing.repeat, Repeat::Loop { .. })
            || timing.is_open_ended && !timing.overlaps();
        // A completion condition leaves tokens behind, which must go too.
        let after_round = match progressed {
            Some(_) => Clear::ButCompensable,
            None => Clear::Bookkeeping,
        };
        let after_run = match timing.completion {
            Some(_) => Clear::ButCompensable,
            None => after_round,
        };

        let is_loop = matches!(timing.repeat, Repeat::Loop { .. });
        let test = |truth: bool| Occurrence::at(run.node, Moment::Test(truth), run.frame);
        let must_finish = match (timing.repeat, body.frame) {
            (Repeat::Loop { .. }, _) => at_limit.clone(),
            (Repeat::Once, Some(frame)) => Guard::empty(self.frames.tokens(&self.net, frame)),
            _ => is_last.clone(),
        };

        let mut drafts = Vec::new();
        for draft in self.write_variables(closed, run.frame, run.node)? {
            let mut finish = draft.clone().in_phase(Phase::Finish);
            if let Some(unopened) = run.unopened {
                let mut again = draft
                    .in_phase(Phase::Again)
                    .when(!at_limit.clone())
                    .at(test(is_loop));
                if let Some(frame) = body.frame {
                    again = self.clear_instance(again, frame, after_round);
                }
                again = if adds_rounds {
                    again.give(unopened)
                } else {
                    again.when(!is_last.clone())
                };
                drafts.push(again.give_all(run.rounds));
                finish = finish.when(may_finish.clone()).op(run.running, Op::Set(0));
            }
            // At the limit, or with nothing left to do, it finishes whatever its condition says.
            let mut finishes = vec![finish.clone()];
            if self.has_test(run.node) {
                let tested = finish.clone().when(!must_finish.clone()).at(test(!is_loop));
                finishes = vec![finish.when(must_finish.clone()), tested];
            }
            for finish in finishes {
                drafts.extend(self.leave(self.stop(finish, run, after_run), run.frame, run.node));
            }
        }
        Ok(drafts)
    }

    /// Whether its loop or completion condition is an expression.
    fn has_test(&self, node: NodeId) -> bool {
        self.data
            .program()
            .is_some_and(|program| !program.at(node, Moment::Test(true)).is_empty())
    }

    /// The activity has completed, and its token moves on, or else stalls.
    fn leave(&self, draft: Draft, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        let noted = self
            .note_completion(draft, frame, id)
            .op_on_all(self.frames.all[frame].progressed, Op::Set(1));
        let stall = self.stall(&noted, frame, id);
        let mut left = self.split(noted, frame, id);
        if let Some(quantity) = node
            .activity()
            .and_then(|activity| activity.completion_quantity)
        {
            let outputs = node
                .outgoing
                .iter()
                .filter_map(|&flow| self.frames.flow(frame, flow));
            left = left.op_on_all(outputs, Op::Add(quantity - 1));
        }
        [left].into_iter().chain(stall).collect()
    }

    /// The conditional flows of an activity split as those of an inclusive gateway do.
    fn split(&self, draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        let is_conditional = |flow: FlowId| {
            self.model.flows[flow].condition.is_some()
                || self.inscriptions.conditions.contains_key(&flow)
        };
        self.branch(draft, frame, node, is_conditional)
    }
}

/// Each body that the next round can open in, with the states in which it does.
fn room_for_next_round(run: &Run, timing: Timing) -> Vec<(&Body, Guard)> {
    if timing.side_by_side && !timing.outgrows_net() {
        // All rounds have opened at the beginning.
        return Vec::new();
    }
    if !timing.side_by_side && timing.overlaps() {
        // The one body counts its open rounds.
        let body = &run.bodies[0];
        let has_room = if timing.outgrows_net() {
            Guard::Within(body.busy, 0, run.capacity - 1)
        } else {
            Guard::TRUE
        };
        return vec![(body, has_room)];
    }
    let mut room = Vec::new();
    for (index, body) in run.bodies.iter().enumerate() {
        let lower = run.bodies[..index].iter();
        let lower_are_busy = Guard::all(lower.map(|lower| Guard::at_least(lower.busy, 1)));
        room.push((body, lower_are_busy.and(Guard::empty([body.busy]))));
    }
    room
}
