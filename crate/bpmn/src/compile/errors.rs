//! Which catcher takes an error, an escalation or a cancellation that the diagram throws.

use super::Compiler;
use super::draft::Draft;
use super::frames::FrameId;
use crate::{Code, Flaw, NodeId, Problem, Trigger};
use faultline_check::net::Guard;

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
    /// Whether one of them takes the throw, whatever its code turns out to be.
    is_sure: bool,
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
                if is_choice {
                    caught.label.chose.push(self.ids.node(*event));
                }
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
        raised.extend(match ended {
            Some(frame) => self.terminate(drafts, frame),
            None => drafts,
        });
        raised
    }

    /// What another file throws is the problem of the call that leads there, since its catcher
    /// would stand here.
    fn uncaught(&self, flaw: Flaw, frame: FrameId, thrower: NodeId) -> Problem {
        let model = self.model;
        let is_here = |node: &NodeId| model.processes[model.nodes[*node].process].file == 0;
        let around = || self.frames.runs_around(frame).map(|run| run.node);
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
        let held = |draft: Draft, frame, event| draft.give_all(self.frames.slot(frame, event).held);
        let mut catches = Catches::default();
        // The activity out of which the throw has just come.
        let mut left = None;
        for frame in self.frames.outward(from) {
            let interrupted = left.is_some_and(|left| self.shape.is_interrupting_handler(left));
            let handlers = self.frames.all[frame]
                .nodes
                .iter()
                .filter(|&&node| !interrupted && Some(node) != left);
            let starts = handlers.flat_map(|&node| self.shape.handler_starts(node));
            for start in self.fitting(starts, trigger, &mut catches) {
                let handler = self.model.nodes[start].parent.unwrap_or(start);
                for run in self.frames.runs_of(frame, handler) {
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
            let boundaries = self.model.nodes[run.node].boundaries.iter().copied();
            for event in self.fitting(boundaries, trigger, &mut catches) {
                let caught = held(self.leave_by_boundary(run, event), run.frame, event);
                catches.found.push((event, caught));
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
                .map(|caught| fit(thrown, caught))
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
            .filter(|&event| !is_shadowed(event))
            .map(|event| (event, best_fit(event)))
            .collect();
        let sure = fits
            .iter()
            .map(|&(_, fit)| fit)
            .filter(|fit| !matches!(fit, Fit::Perhaps | Fit::Never))
            .min();
        nearer.is_sure = sure.is_some();
        let may_take = |fit| Some(fit) == sure || fit == Fit::Perhaps && sure != Some(Fit::Same);
        fits.into_iter()
            .filter(|&(_, fit)| may_take(fit))
            .map(|(event, _)| event)
            .collect()
    }
}
