//! Which catcher takes an error, an escalation or a cancellation, and when work that fails sets one
//! off.

use super::Compiler;
use super::draft::Draft;
use super::frames::{FrameId, Run};
use super::shape::is_event_subprocess;
use crate::{ActivityKind, Code, EventPosition, Flaw, NodeId, Problem, Trigger};
use faultline_check::net::{Guard, PlaceId};

/// How well a catcher fits a throw. Of the catchers in one place, the best that is sure takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    /// One of the two codes is computed.
    Perhaps,
    /// The catcher has no code.
    CatchAll,
    /// The throw names nothing.
    LastResort,
    Never,
}

pub fn fit(thrown: &Trigger, caught: &Trigger) -> Fit {
    let (thrown, caught) = match (thrown, caught) {
        (Trigger::Error(thrown), Trigger::Error(caught))
        | (Trigger::Escalation(thrown), Trigger::Escalation(caught)) => (thrown, caught),
        (Trigger::Cancel, Trigger::Cancel) => return Fit::Same,
        _ => return Fit::Never,
    };
    match (thrown, caught) {
        _ if thrown.text() == caught.text() => Fit::Same,
        (_, Code::Any | Code::Named(_)) => Fit::CatchAll,
        (Code::Any, _) => Fit::LastResort,
        (Code::Expression(_), _) | (_, Code::Expression(_)) => Fit::Perhaps,
        _ => Fit::Never,
    }
}

/// The catchers that a throw may reach, and what each does, once for each of its copies.
#[derive(Default)]
struct Catches {
    found: Vec<(NodeId, Draft)>,
    is_sure: bool,
}

/// A search for the work whose failure reaches one catcher.
struct Failure<'a> {
    caught: &'a Trigger,
    /// Whether abstract and manual tasks fail too, as they do where the diagram draws no throw.
    by_any_task: bool,
    /// One of these is marked while such work is under way.
    places: Vec<PlaceId>,
}

impl Compiler<'_> {
    pub(super) fn raise(
        &mut self,
        drafts: Vec<Draft>,
        frame: FrameId,
        thrower: NodeId,
        trigger: &Trigger,
    ) -> Vec<Draft> {
        let Catches { found, is_sure } = self.catches(frame, trigger);
        let is_choice = !is_sure || found.iter().any(|(event, _)| *event != found[0].0);
        let mut raised = Vec::new();
        for draft in &drafts {
            for (event, catch) in &found {
                let mut caught = draft
                    .clone()
                    .when(catch.guard.clone())
                    .include(&Guard::TRUE, catch);
                caught
                    .label
                    .chose
                    .extend(is_choice.then(|| self.ids.node(*event)));
                raised.push(caught);
            }
        }
        if is_sure {
            return raised;
        }
        let (flaw, ended) = match trigger {
            Trigger::Error(_) => (Flaw::UncaughtError, self.frames.outward(frame).last()),
            Trigger::Cancel => (Flaw::UncaughtCancel, Some(frame)),
            _ => (Flaw::UncaughtEscalation, None),
        };
        if found.is_empty() {
            self.problems.push(self.uncaught(flaw, frame, thrower));
        }
        raised.extend(
            ended
                .into_iter()
                .fold(drafts, |drafts, frame| self.terminate(drafts, frame)),
        );
        raised
    }

    /// What another file throws is the problem of the call that leads there, since its catcher
    /// would stand here.
    fn uncaught(&self, flaw: Flaw, frame: FrameId, thrower: NodeId) -> Problem {
        let model = self.model;
        let is_here = |node: &NodeId| model.processes[model.nodes[*node].process].file == 0;
        let around = || {
            self.frames
                .outward(frame)
                .filter_map(|frame| self.frames.run_of(frame))
                .map(|run| run.node)
        };
        let (node, subject) = match around().find(is_here).filter(|_| !is_here(&thrower)) {
            Some(call) => (
                call,
                format!("the process that {} calls", model.phrase(call)),
            ),
            None => (thrower, model.phrase(thrower)),
        };
        let root = model.nodes[around().last().unwrap_or(thrower)].process;
        Problem {
            related: vec![model.processes[root].id.clone()],
            ..Problem::of(flaw, &model.nodes[node].id, &subject)
        }
    }

    /// Goes outward until a catcher is sure to fit. Event subprocesses come before the boundary
    /// events of their scope.
    fn catches(&self, from: FrameId, trigger: &Trigger) -> Catches {
        let held = |draft: Draft, frame, event| {
            self.frames
                .slot(frame, event)
                .held
                .into_iter()
                .fold(draft, Draft::give)
        };
        let (mut catches, mut left) = (Catches::default(), None);
        for frame in self.frames.outward(from) {
            let interrupted = left.is_some_and(|left| self.shape.is_interrupting_handler(left));
            let handlers = self.frames.all[frame]
                .nodes
                .iter()
                .filter(|&&node| !interrupted && Some(node) != left);
            let starts = handlers.flat_map(|&node| self.shape.handler_starts(node));
            for start in self.fitting(starts, trigger, &mut catches) {
                let slot = self
                    .frames
                    .slot(frame, self.model.nodes[start].parent.unwrap_or(start));
                for run in slot.runs.iter().map(|&run| &self.frames.runs[run]) {
                    let caught = run.bodies[0]
                        .frame
                        .map(|inner| held(self.start_handler(run, start), inner, start));
                    let ways = caught.into_iter().chain(self.handler_overflow(run, start));
                    catches.found.extend(ways.map(|way| (start, way)));
                }
            }
            let Some(run) = self.frames.run_of(frame).filter(|_| !catches.is_sure) else {
                break;
            };
            for event in self.fitting(
                self.model.nodes[run.node].boundaries.iter().copied(),
                trigger,
                &mut catches,
            ) {
                catches.found.push((
                    event,
                    held(self.leave_by_boundary(run, event), run.frame, event),
                ));
            }
            if catches.is_sure {
                break;
            }
            left = Some(run.node);
        }
        catches
    }

    /// The catchers of one place that may take the throw. Where several fit equally well, any of
    /// them may.
    fn fitting(
        &self,
        events: impl Iterator<Item = NodeId>,
        thrown: &Trigger,
        nearer: &mut Catches,
    ) -> Vec<NodeId> {
        let triggers = |event: NodeId| self.model.nodes[event].triggers();
        let best_fit = |event| {
            triggers(event)
                .iter()
                .map(|it| fit(thrown, it))
                .min()
                .unwrap_or(Fit::Never)
        };
        let is_shadowed = |event| {
            nearer
                .found
                .iter()
                .any(|(other, _)| triggers(*other) == triggers(event))
        };
        let fits: Vec<(NodeId, Fit)> = events
            .filter(|&it| !is_shadowed(it))
            .map(|it| (it, best_fit(it)))
            .collect();
        let sure = fits
            .iter()
            .map(|it| it.1)
            .filter(|fit| !matches!(fit, Fit::Perhaps | Fit::Never))
            .min();
        nearer.is_sure = sure.is_some();
        let may_take = |fit| Some(fit) == sure || fit == Fit::Perhaps && sure != Some(Fit::Same);
        fits.into_iter()
            .filter(|it| may_take(it.1))
            .map(|it| it.0)
            .collect()
    }

    /// When the environment can set off this event. For an error or an escalation, that is while
    /// work runs whose failure no nearer catcher takes. A sketch that draws neither such work nor a
    /// throw lets it come at any time.
    pub(super) fn may_fail(&self, way: &Draft, frame: FrameId, event: NodeId) -> Guard {
        let node = &self.model.nodes[event];
        let (Some(watched), [caught @ (Trigger::Error(_) | Trigger::Escalation(_))]) =
            (self.shape.watched(event), node.triggers())
        else {
            return Guard::TRUE;
        };
        let by_any_task = !self.shape.is_thrown(event, caught);
        let is_error = matches!(caught, Trigger::Error(_));
        let holds_code = || {
            self.shape
                .holds_any(watched, |it| self.model.nodes[it].runs_code())
        };
        if by_any_task && !(is_error && holds_code()) {
            return Guard::TRUE;
        }
        let mut failure = Failure {
            caught,
            by_any_task,
            places: Vec::new(),
        };
        if let Some(EventPosition::Boundary(Some(host))) = node.position() {
            let runs = self
                .frames
                .slot(frame, host)
                .runs
                .iter()
                .map(|&run| &self.frames.runs[run]);
            runs.filter(|run| run.instance == way.label.instance)
                .for_each(|run| self.work_of(run, &mut failure));
        } else if let Some(handler) = self.frames.run_of(frame) {
            let others = watched.iter().filter(|&&other| other != handler.node);
            others.for_each(|&other| self.work_at(handler.frame, other, &mut failure));
        }
        Guard::marked(failure.places)
    }

    fn shields(&self, mut events: impl Iterator<Item = NodeId>, failure: &Failure) -> bool {
        let takes =
            |caught: &Trigger| matches!(fit(failure.caught, caught), Fit::Same | Fit::CatchAll);
        events.any(|event| self.model.nodes[event].triggers().iter().any(takes))
    }

    /// A called process in another file may do whatever it could before that file was loaded.
    fn raises(&self, id: NodeId, failure: &Failure) -> bool {
        let (model, node) = (self.model, &self.model.nodes[id]);
        match node.activity_kind() {
            Some(ActivityKind::Call(None)) => true,
            Some(ActivityKind::Call(Some(callee))) => {
                model.processes[callee].file != model.processes[node.process].file
            }
            Some(_)
                if matches!(failure.caught, Trigger::Error(_)) && !is_event_subprocess(node) =>
            {
                node.runs_code() || failure.by_any_task && node.children.is_empty()
            }
            _ => false,
        }
    }

    fn work_at(&self, frame: FrameId, id: NodeId, failure: &mut Failure) {
        let (node, slot) = (&self.model.nodes[id], self.frames.slot(frame, id));
        if self.shields(node.boundaries.iter().copied(), failure) {
            return;
        }
        if slot.runs.is_empty() && self.raises(id, failure) {
            let flows = node
                .incoming
                .iter()
                .filter_map(|&flow| self.frames.flow(frame, flow));
            let ad_hoc = self
                .frames
                .run_of(frame)
                .filter(|_| node.incoming.is_empty() && self.shape.is_in_ad_hoc(id));
            failure
                .places
                .extend(flows.chain(slot.entry).chain(ad_hoc.map(|run| run.running)));
        }
        slot.runs
            .iter()
            .for_each(|&run| self.work_of(&self.frames.runs[run], failure));
    }

    fn work_of(&self, run: &Run, failure: &mut Failure) {
        if self.raises(run.node, failure) {
            return failure.places.push(run.running);
        }
        for frame in run.bodies.iter().filter_map(|body| body.frame) {
            let nodes = self.frames.all[frame].nodes;
            let is_handled = self.shields(
                nodes
                    .iter()
                    .flat_map(|&node| self.shape.handler_starts(node)),
                failure,
            );
            for &node in nodes
                .iter()
                .filter(|&&node| !is_handled || self.shape.is_interrupting_handler(node))
            {
                self.work_at(frame, node, failure);
            }
        }
    }
}
