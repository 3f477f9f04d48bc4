//! Applies a model's [`Wiring`](crate::Wiring) to the transitions of its nodes.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Clear, FrameId};
use crate::{Jump, NodeId, Predicate, Update, VariableId};
use faultline_check::net::{Guard, PlaceId};

impl Compiler<'_> {
    /// The draft, which now also needs the test to hold.
    pub(super) fn tested(&self, draft: Draft, frame: FrameId, test: Option<&Predicate>) -> Draft {
        draft.when(test.map_or(Guard::TRUE, |test| self.guard_of(test, frame)))
    }

    pub(super) fn changed(&self, draft: Draft, frame: FrameId, changes: &[Update]) -> Draft {
        let changes = changes
            .iter()
            .filter_map(|change| Some((self.note(frame, change.variable)?, change.op)));
        changes.fold(draft, |draft, (place, op)| draft.op(place, op))
    }

    pub(super) fn leap(&self, draft: Draft, frame: FrameId, leap: &Jump) -> Draft {
        let draft = self.changed(draft, frame, &leap.updates);
        let holds =
            |run: NodeId, catcher: NodeId| self.model.nodes[run].boundaries.contains(&catcher);
        let mut runs = self
            .frames
            .outward(frame)
            .filter_map(|frame| self.frames.run_of(frame));
        match leap
            .catcher
            .and_then(|catcher| Some((runs.find(|run| holds(run.node, catcher))?, catcher)))
        {
            Some((run, catcher)) => {
                let held = self.frames.slot(run.frame, catcher).held;
                held.into_iter()
                    .fold(self.stop(draft, run, Clear::Everything), Draft::give)
            }
            None => {
                let process = self.frames.outward(frame).last().unwrap_or(frame);
                self.frames.clear(
                    &self.net,
                    draft,
                    &self.frames.all[process].places,
                    Clear::Everything,
                )
            }
        }
    }

    /// Holds when a message waits for one of the nodes that this start event looks out for.
    pub(super) fn peeked(&self, start: NodeId) -> Guard {
        self.model
            .semantics
            .start_lookaheads
            .get(&start)
            .map_or(Guard::TRUE, |nodes| {
                Guard::marked(
                    nodes
                        .iter()
                        .flat_map(|&node| self.messages.incoming(node))
                        .filter_map(|it| it.place),
                )
            })
    }

    fn note(&self, frame: FrameId, note: VariableId) -> Option<PlaceId> {
        let mut homes = self.frames.outward(frame).map(Some).chain([None]);
        homes.find_map(|home| self.frames.notes.get(&(home, note)).copied())
    }

    fn guard_of(&self, test: &Predicate, frame: FrameId) -> Guard {
        let of = |part| self.guard_of(part, frame);
        match test {
            &Predicate::Within(note, low, high) => self
                .note(frame, note)
                .map_or(Guard::from(low == 0), |place| {
                    Guard::Within(place, low, high)
                }),
            Predicate::Not(inner) => !of(inner),
            Predicate::All(parts) => Guard::all(parts.iter().map(of)),
            Predicate::Any(parts) => Guard::any(parts.iter().map(of)),
        }
    }
}
