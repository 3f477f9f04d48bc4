//! Which handlers a compensation runs, and in which order.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Clear, FrameId};
use crate::{EventPosition, NodeId, Trigger};
use faultline_check::net::{Guard, Op, Phase, PlaceId};

/// How many completions of one activity are counted. A rule counts to 20 at most.
const MOST_COMPLETIONS: u32 = 24;

/// An activity with a compensation handler of its own.
pub struct Target {
    pub done: PlaceId,
    /// Whether `done` is a count, which the handler works off one by one.
    is_counted: bool,
    /// The subprocesses between it and the throw. What they hold is compensated only once they are
    /// over.
    around: Vec<PlaceId>,
    /// The places that get a token to set the handler going.
    starts: Vec<PlaceId>,
    /// One of these is marked until the handler is done.
    pub busy: Vec<PlaceId>,
}

impl Target {
    /// Starts the handler if the activity has completed, and not been compensated since.
    pub fn start(&self, mut draft: Draft) -> Draft {
        let is_due = Guard::at_least(self.done, 1).and(Guard::empty(self.around.iter().copied()));
        let start = if self.is_counted {
            Op::Set(1)
        } else {
            Op::Add(1)
        };
        for &place in &self.starts {
            draft = draft.op_if(is_due.clone(), place, start);
        }
        if !self.is_counted {
            draft = draft.op_if(is_due, self.done, Op::Set(0));
        }
        draft
    }
}

impl Compiler<'_> {
    /// The activity has completed, and can be compensated from now on.
    pub(super) fn note_completion(&self, mut draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        let slot = self.frames.slot(frame, node);
        let Some(done) = slot.done else { return draft };
        if let Some(uncounted) = slot.uncounted {
            draft = draft.op_if(
                Guard::at_least(done, MOST_COMPLETIONS),
                uncounted,
                Op::Add(1),
            );
        }
        match self.shape.options.repeats {
            _ if !slot.counts_completions => draft.op(done, Op::Set(1)),
            Some(most) => draft.op(done, Op::Raise(most)),
            None => draft.give(done),
        }
    }

    /// The step of a compensation event that has caught a throw. It stays due until each completion
    /// has had its turn.
    pub(super) fn start_compensation(&self, caught: Draft, frame: FrameId, event: NodeId) -> Draft {
        let mut caught = caught.when(self.compensation_turn(frame, event));
        let node = &self.model.nodes[event];
        let Some(EventPosition::Boundary(Some(host))) = node.position() else {
            return caught;
        };
        let slot = self.frames.slot(frame, host);
        let Some(done) = slot.done.filter(|_| slot.counts_completions) else {
            return caught;
        };
        if let Some(due) = self.frames.slot(frame, event).held {
            caught = caught.op_if(Guard::at_least(done, 2), due, Op::Set(1));
        }
        let handler = node.event().and_then(|event| event.handler).into_iter();
        caught.op(done, Op::Drop).when(Guard::empty(
            handler.flat_map(|handler| self.frames.inside(frame, handler)),
        ))
    }

    /// The steps in which the environment cancels a transaction and its compensation starts, and
    /// those in which the boundary event then fires.
    pub(super) fn cancel_from_outside(
        &self,
        frame: FrameId,
        event: NodeId,
    ) -> (Vec<Draft>, Vec<Draft>) {
        let (mut beginnings, mut ends) = (Vec::new(), Vec::new());
        let runs = self
            .shape
            .paths
            .flowless_predecessors(event)
            .flat_map(|host| self.frames.runs_of(frame, host));
        for run in runs {
            let bodies = || run.bodies.iter().filter_map(|body| body.frame);
            let cancelling: Vec<PlaceId> = bodies()
                .filter_map(|body| self.frames.all[body].cancelling)
                .collect();
            let targets: Vec<Target> = bodies()
                .flat_map(|body| self.compensable(body, None))
                .collect();
            let mut begin = self
                .draft(frame, event)
                .when(self.is_working(run))
                .when(Guard::empty(cancelling.clone()));
            begin.label.phase = Phase::Begin(1);
            begin.label.instance = run.instance;
            begin.label.external = true;
            for body in bodies() {
                begin = self.clear_frame(begin, body, Clear::ButCompensable);
            }
            begin = begin
                .op_on_all(run.unopened, Op::Set(0))
                .give_all(cancelling.iter().copied());
            for target in &targets {
                begin = target.start(begin);
            }
            beginnings.push(begin);
            let busy = targets
                .iter()
                .flat_map(|target| target.busy.iter().copied());
            let mut end = self
                .leave_by_boundary(run, event)
                .when(Guard::marked(cancelling))
                .when(Guard::empty(busy));
            end.label.phase = Phase::Finish;
            ends.push(end);
        }
        (beginnings, ends)
    }

    /// A throw compensates its own scope, and from an event subprocess also the scope around that.
    pub(super) fn compensation_targets(&self, frame: FrameId, throw: NodeId) -> Vec<Target> {
        let named = |trigger: &Trigger| {
            if let Trigger::Compensate(only) = trigger {
                *only
            } else {
                None
            }
        };
        let only = self.model.nodes[throw].triggers().iter().find_map(named);
        let handler = self
            .frames
            .run_of(frame)
            .filter(|run| self.model.nodes[run.node].is_event_subprocess());
        let scopes = [frame].into_iter().chain(handler.map(|run| run.frame));
        scopes
            .flat_map(|scope| self.compensable(scope, only))
            .collect()
    }

    /// The targets in a frame, or those of `only` one activity in it.
    pub(super) fn compensable(&self, frame: FrameId, only: Option<NodeId>) -> Vec<Target> {
        let nodes = self.frames.all[frame]
            .nodes
            .iter()
            .copied()
            .filter(|_| self.shape.compensates);
        let nodes = nodes.filter(|&node| !self.model.nodes[node].is_event_subprocess());
        nodes
            .flat_map(|node| self.targets_of(frame, node, only.filter(|&only| only != node)))
            .collect()
    }

    /// The activity itself if it has a handler, else what it holds.
    fn targets_of(&self, frame: FrameId, node: NodeId, only: Option<NodeId>) -> Vec<Target> {
        let slot = self.frames.slot(frame, node);
        let bodies = slot
            .runs
            .iter()
            .flat_map(|&run| &self.frames.runs[run].bodies)
            .filter_map(|body| body.frame);
        let Some(done) = slot.done.filter(|_| only.is_none()) else {
            let inner = |body| {
                let running = self.frames.run_of(body).map(|run| run.running);
                let mut targets = self.compensable(body, only);
                for target in &mut targets {
                    target.around.extend(running);
                }
                targets
            };
            return bodies.flat_map(inner).collect();
        };
        let catches = |event: &NodeId| self.model.nodes[*event].catches_compensation();
        let (mut starts, mut busy) = (Vec::new(), Vec::new());
        if let Some(event) = self.model.nodes[node]
            .boundaries
            .iter()
            .copied()
            .find(catches)
        {
            let handler = self.model.nodes[event]
                .event()
                .and_then(|event| event.handler);
            starts.extend(self.frames.slot(frame, event).held);
            busy.extend(
                handler
                    .into_iter()
                    .flat_map(|handler| self.frames.inside(frame, handler)),
            );
        } else if let Some(body) = bodies.into_iter().next() {
            for &handler in self.frames.all[body].nodes {
                let run = self.frames.runs_of(body, handler).next();
                if let Some((event, run)) =
                    self.shape.handler_starts(handler).find(catches).zip(run)
                {
                    starts.push(run.running);
                    starts.extend(
                        run.bodies[0]
                            .frame
                            .and_then(|inner| self.frames.slot(inner, event).held),
                    );
                }
            }
        }
        busy.extend(&starts);
        vec![Target {
            done,
            is_counted: slot.counts_completions,
            around: Vec::new(),
            starts,
            busy,
        }]
    }

    /// A handler waits for those of the activities that follow its own, in every scope around it.
    /// Activities in parallel branches, or in one loop, are compensated in any order.
    pub(super) fn compensation_turn(&self, frame: FrameId, event: NodeId) -> Guard {
        let own = match self.model.nodes[event].position() {
            Some(EventPosition::Boundary(host)) => host.map(|host| (frame, host)),
            _ => None,
        };
        let around = self.frames.runs_around(frame);
        let mut later = Vec::new();
        for (frame, activity) in own
            .into_iter()
            .chain(around.map(|run| (run.frame, run.node)))
        {
            let ahead = self.shape.downstream([activity]);
            for &node in self.frames.all[frame]
                .nodes
                .iter()
                .filter(|node| ahead.contains(*node))
            {
                let targets = self.targets_of(frame, node, None);
                if !targets.is_empty() && !self.shape.downstream([node]).contains(&activity) {
                    later.extend(targets.into_iter().flat_map(|target| target.busy));
                }
            }
        }
        Guard::empty(later)
    }
}
