//! The transitions of tasks, subprocesses and calls. `timing` explains their rounds.

use super::Compiler;
use super::draft::{Draft, product};
use super::frames::{Body, Clear, FrameId, Run, check_size};
use super::timing::Timing;
use crate::{CompensationMemory, Completion, FlowId, NodeId, Repeat};
use faultline_base::Result;
use faultline_check::net::{Guard, Op, Phase, PlaceId};

fn phased(mut draft: Draft, phase: Phase) -> Draft {
    draft.label.phase = phase;
    draft
}

impl Compiler<'_> {
    pub(super) fn activity(&self, frame: FrameId, node: NodeId) -> Result<Vec<Draft>> {
        let (slot, ways) = (self.frames.slot(frame, node), self.ways_in(frame, node));
        if let Some(beyond) = slot.beyond {
            return Ok(ways
                .into_iter()
                .map(|way| phased(way, Phase::Begin(1)).give(beyond))
                .collect());
        }
        let Some(timing) =
            Timing::of(&self.shape, &self.messages, node).filter(|timing| timing.runs)
        else {
            let done = self.set_variables(self.triggered(ways, frame, node), node)?;
            return Ok(done
                .into_iter()
                .map(|draft| self.leave(self.complete(draft, node), frame, node))
                .collect());
        };
        let mut drafts = Vec::new();
        for count in timing.counts() {
            if count == 0 {
                drafts.extend(
                    ways.iter()
                        .map(|way| self.split(phased(way.clone(), Phase::Skip), frame, node)),
                );
                continue;
            }
            for run in slot.runs.iter().map(|&run| &self.frames.runs[run]) {
                let begun = self.begin(ways.clone(), run, timing, count);
                if let Some(unopened) = run
                    .unopened
                    .filter(|_| timing.is_open_ended && timing.overlaps() && !timing.opens_late)
                {
                    drafts.extend(
                        begun
                            .iter()
                            .map(|first| phased(first.clone(), Phase::OPEN_ENDED).give(unopened)),
                    );
                }
                drafts.extend(begun);
            }
        }
        if slot.overflow.is_some() {
            let is_full = self.frames.is_full(slot);
            let ways = ways.iter().map(|way| {
                if way.counter.is_some() {
                    self.by_environment(way.clone())
                } else {
                    way.clone()
                }
            });
            drafts.extend(ways.map(|way| Draft {
                overflow: slot.overflow,
                ..way.when(is_full.clone())
            }));
        }
        for run in slot.runs.iter().map(|&run| &self.frames.runs[run]) {
            drafts.extend(self.open_next_round(run, timing));
            for body in &run.bodies {
                drafts.extend(self.close(run, body, timing)?);
            }
        }
        Ok(drafts)
    }

    fn begin(&self, ways: Vec<Draft>, run: &Run, timing: Timing, count: u32) -> Vec<Draft> {
        let opens_all = timing.side_by_side && !timing.outgrows_net();
        let opened = if opens_all {
            count
        } else {
            u32::from(timing.opens && !timing.opens_late)
        };
        let entered = ways.into_iter().map(|way| {
            let mut draft = phased(way, Phase::Begin(count))
                .when(self.frames.is_free(run))
                .give(run.running);
            draft.label.instance = run.instance;
            if draft.counter.is_some() {
                draft = self.by_environment(draft);
            }
            run.unopened
                .into_iter()
                .filter(|_| count > opened)
                .fold(draft, |it, left| it.op(left, Op::Add(count - opened)))
        });
        let entered = self.receive_if(timing.receives_first && opened > 0, entered.collect(), run);
        let bodies = &run.bodies[..opened as usize];
        entered
            .into_iter()
            .map(|draft| {
                bodies
                    .iter()
                    .fold(draft, |it, body| self.open(it, run, body, timing))
            })
            .collect()
    }

    /// Each body that the next round can open in, with the states in which it does.
    fn room<'r>(&self, run: &'r Run, timing: Timing) -> Vec<(&'r Body, Guard)> {
        let is_busy = |body: &Body| Guard::at_least(body.busy, 1);
        let lowest_free = |(index, body): (usize, &'r Body)| {
            (
                body,
                Guard::all(run.bodies[..index].iter().map(is_busy)).and(Guard::empty([body.busy])),
            )
        };
        match (timing.side_by_side, timing.outgrows_net()) {
            (true, false) => Vec::new(),
            (false, true) => vec![(
                &run.bodies[0],
                Guard::Within(run.bodies[0].busy, 0, run.capacity - 1),
            )],
            (false, false) if timing.overlaps() => vec![(&run.bodies[0], Guard::TRUE)],
            _ => run.bodies.iter().enumerate().map(lowest_free).collect(),
        }
    }

    fn open_next_round(&self, run: &Run, timing: Timing) -> Vec<Draft> {
        let Some(unopened) = run.unopened.filter(|_| timing.opens) else {
            return Vec::new();
        };
        let mut next = phased(self.draft(run.frame, run.node), Phase::Begin(1)).take(unopened);
        next.label.instance = run.instance;
        let (mut drafts, room) = (Vec::new(), self.room(run, timing));
        if run.overflow.is_some() {
            let is_full = !Guard::any(room.iter().map(|(_, has_room)| has_room.clone()));
            drafts.push(Draft {
                overflow: run.overflow,
                ..next.clone().when(is_full)
            });
        }
        for (body, has_room) in room {
            let mut draft = self.open(next.clone().when(has_room), run, body, timing);
            draft.label.instance = body
                .frame
                .map_or(run.instance, |frame| self.frames.all[frame].instance);
            if timing.is_open_ended && timing.overlaps() {
                drafts.push(phased(draft.clone(), Phase::OPEN_ENDED).give(unopened));
            }
            drafts.push(draft);
        }
        self.receive_if(timing.receives_first, drafts, run)
    }

    fn receive_if(&self, now: bool, drafts: Vec<Draft>, run: &Run) -> Vec<Draft> {
        if now {
            self.triggered(drafts, run.frame, run.node)
        } else {
            drafts
        }
    }

    fn open(&self, mut draft: Draft, run: &Run, body: &Body, timing: Timing) -> Draft {
        if body.busy != run.running {
            draft = draft.give(body.busy);
        }
        if timing.sends_first {
            draft = self.messages.send(draft, run.node);
        }
        if self.shape.compensates
            && (self.shape.compensates_itself(run.node)
                || self.model.semantics.compensation == CompensationMemory::CurrentRun)
        {
            draft = body
                .frame
                .into_iter()
                .fold(draft, |draft, frame| self.forget_completed(draft, frame));
        }
        let inner = body.frame.map(|frame| &self.frames.all[frame]);
        inner
            .into_iter()
            .flat_map(|frame| frame.start.iter().chain(&frame.implicit))
            .fold(draft, |it, &place| it.give(place))
    }

    fn close(&self, run: &Run, body: &Body, timing: Timing) -> Result<Vec<Draft>> {
        let round = run.unopened.filter(|_| !timing.opens).unwrap_or(body.busy);
        let mut draft = self.draft(run.frame, run.node).take(round);
        draft.label.instance = body
            .frame
            .map_or(run.instance, |frame| self.frames.all[frame].instance);
        let progressed = body
            .frame
            .and_then(|frame| self.frames.all[frame].progressed);
        if let Some(frame) = body.frame {
            draft = draft.when(Guard::any([
                Guard::empty(self.frames.tokens(&self.net, frame)),
                Guard::marked(progressed),
            ]));
        }
        draft.label.completes.push(self.ids.node(run.node));
        if !timing.sends_first {
            draft = self.messages.send(draft, run.node);
        }
        let closed = self.set_variables(
            self.receive_if(!timing.receives_first, vec![draft], run),
            run.node,
        )?;
        let open_rounds = run.bodies.iter().map(|body| body.busy).chain(run.unopened);
        let is_last =
            Guard::is(round, 1).and(Guard::empty(open_rounds.filter(|&other| other != round)));
        let at_limit = run.rounds.zip(timing.round_limit());
        let at_limit = at_limit.map_or(Guard::FALSE, |(rounds, most)| {
            Guard::at_least(rounds, most - 1)
        });
        let may_finish = match timing.completion {
            Some(Completion::Unknown) => Guard::TRUE,
            Some(Completion::After(_)) => Guard::any([is_last.clone(), at_limit.clone()]),
            None => is_last.clone(),
        };
        let adds_rounds = matches!(timing.repeat, Repeat::Loop { .. })
            || timing.is_open_ended && !timing.overlaps();
        let remains_of = |cancels: bool| {
            if cancels {
                Clear::ButCompensable
            } else {
                Clear::Notes
            }
        };
        let mut drafts = Vec::new();
        for draft in closed {
            let mut finish = phased(draft.clone(), Phase::Finish);
            if let Some(unopened) = run.unopened {
                let mut again = phased(draft, Phase::Again).when(!at_limit.clone());
                if let Some(frame) = body.frame {
                    let places = &self.frames.all[frame].places;
                    again = self.frames.clear(
                        &self.net,
                        again,
                        places,
                        remains_of(progressed.is_some()),
                    );
                }
                again = if adds_rounds {
                    again.give(unopened)
                } else {
                    again.when(!is_last.clone())
                };
                drafts.push(run.rounds.into_iter().fold(again, Draft::give));
                finish = finish.when(may_finish.clone()).op(run.running, Op::Set(0));
            }
            let cleared = remains_of(progressed.is_some() || timing.completion.is_some());
            drafts.push(self.leave(self.stop(finish, run, cleared), run.frame, run.node));
        }
        Ok(drafts)
    }

    pub(super) fn set_variables(&self, mut drafts: Vec<Draft>, node: NodeId) -> Result<Vec<Draft>> {
        for (variable, values) in self.data.sets.get(&node).into_iter().flatten() {
            check_size(drafts.len() * values.len())?;
            drafts = product(drafts, values, |mut draft, value| {
                draft.label.sets.push((PlaceId::new(*variable), value));
                draft.op(PlaceId::new(*variable), Op::Set(value))
            });
        }
        Ok(drafts)
    }

    fn leave(&self, draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        let progressed = self.frames.all[frame].progressed.into_iter();
        let draft = progressed.fold(self.note_completion(draft, frame, node), |it, place| {
            it.op(place, Op::Set(1))
        });
        let left = self.split(draft, frame, node);
        let Some(quantity) = self.model.nodes[node]
            .activity()
            .and_then(|it| it.completion_quantity)
        else {
            return left;
        };
        let flows = self.model.nodes[node]
            .outgoing
            .iter()
            .filter_map(|&flow| self.frames.flow(frame, flow));
        flows.fold(left, |left, flow| left.op(flow, Op::Add(quantity - 1)))
    }

    fn split(&self, draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        let conditional = |flow: FlowId| {
            self.model.flows[flow].condition.is_some() || self.data.conditions.contains_key(&flow)
        };
        self.branch(draft, frame, node, conditional)
    }
}
