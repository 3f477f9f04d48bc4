//! When work that fails sets off an event that catches errors or escalations, though the diagram
//! draws no throw for it.

use super::Compiler;
use super::draft::Draft;
use super::errors::{Fit, fit};
use super::frames::{FrameId, Run};
use crate::{ActivityKind, EventPosition, NodeId, Trigger};
use faultline_check::net::{Guard, PlaceId};

/// A search for the work whose failure reaches one catcher.
struct Failure<'a> {
    caught: &'a Trigger,
    /// Whether abstract and manual tasks fail too, as they do where the diagram draws no throw.
    by_any_task: bool,
    /// One of these is marked while such work is under way.
    places: Vec<PlaceId>,
}

impl Compiler<'_> {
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
                .holds_any(watched, |inner| self.model.nodes[inner].runs_code())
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
            for run in self.frames.runs_of(frame, host) {
                if run.instance == way.label.instance {
                    self.work_of(run, &mut failure);
                }
            }
        } else if let Some(handler) = self.frames.run_of(frame) {
            for &other in watched {
                if other != handler.node {
                    self.work_at(handler.frame, other, &mut failure);
                }
            }
        }
        Guard::marked(failure.places)
    }

    /// Whether one of these events would take the failure first.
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
                if matches!(failure.caught, Trigger::Error(_)) && !node.is_event_subprocess() =>
            {
                node.runs_code() || failure.by_any_task && node.children.is_empty()
            }
            _ => false,
        }
    }

    /// Collects the places that show failing work at the node, or inside it.
    fn work_at(&self, frame: FrameId, id: NodeId, failure: &mut Failure) {
        let (node, slot) = (&self.model.nodes[id], self.frames.slot(frame, id));
        if self.shields(node.boundaries.iter().copied(), failure) {
            return;
        }
        if slot.runs.is_empty() && self.raises(id, failure) {
            let flows = self.inputs(frame, id);
            let ad_hoc = self
                .frames
                .run_of(frame)
                .filter(|_| node.incoming.is_empty() && self.shape.is_in_ad_hoc(id));
            failure
                .places
                .extend(flows.chain(slot.entry).chain(ad_hoc.map(|run| run.running)));
        }
        for run in self.frames.runs_of(frame, id) {
            self.work_of(run, failure);
        }
    }

    fn work_of(&self, run: &Run, failure: &mut Failure) {
        if self.raises(run.node, failure) {
            failure.places.push(run.running);
            return;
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
