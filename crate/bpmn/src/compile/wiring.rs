//! Applies a model's [`Wiring`](crate::Wiring) to the transitions of its nodes.

use super::Compiler;
use super::draft::Draft;
use super::frames::{Clear, FrameId};
use crate::{Change, Leap, NodeId, NoteId, Test};
use faultline_check::net::{Guard, PlaceId};

impl Compiler<'_> {
    /// The draft, which now also needs the test to hold.
    pub(super) fn tested(&self, draft: Draft, frame: FrameId, test: Option<&Test>) -> Draft {
        draft.when(test.map_or(Guard::TRUE, |test| self.guard_of(test, frame)))
    }

    pub(super) fn changed(&self, draft: Draft, frame: FrameId, changes: &[Change]) -> Draft {
        let changes = changes
            .iter()
            .filter_map(|change| Some((self.note(frame, change.note)?, change.op)));
        changes.fold(draft, |draft, (place, op)| draft.op(place, op))
    }

    pub(super) fn leap(&self, draft: Draft, frame: FrameId, leap: &Leap) -> Draft {
        let draft = self.changed(draft, frame, &leap.changes);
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
            .wiring
            .peeks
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

    fn note(&self, frame: FrameId, note: NoteId) -> Option<PlaceId> {
        let mut homes = self.frames.outward(frame).map(Some).chain([None]);
        homes.find_map(|home| self.frames.notes.get(&(home, note)).copied())
    }

    fn guard_of(&self, test: &Test, frame: FrameId) -> Guard {
        let of = |part| self.guard_of(part, frame);
        match test {
            &Test::Within(note, low, high) => self
                .note(frame, note)
                .map_or(Guard::from(low == 0), |place| {
                    Guard::Within(place, low, high)
                }),
            Test::Not(inner) => !of(inner),
            Test::All(parts) => Guard::all(parts.iter().map(of)),
            Test::Any(parts) => Guard::any(parts.iter().map(of)),
        }
    }
}
