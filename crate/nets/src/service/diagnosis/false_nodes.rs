//! Why one node of the knowledge graph is false.

use super::{Cause, Diagnosis, dead_end};
use crate::service::inner_graph::{INITIAL, InnerState};
use crate::service::knowledge::{KnowledgeSpace, Violation};
use crate::service::synthesis::Defect;
use faultline_check::engine::explicit::StepEdge;

/// For a node that is evidently false.
pub fn of_violation(space: &KnowledgeSpace, violation: Violation) -> Diagnosis {
    match violation {
        Violation::Overflow(channel) => Cause::MayOverflow {
            channel,
            bound: space.bags.bound,
        }
        .into(),
        Violation::Unread(channel) => Cause::MayStayUnread(channel).into(),
        Violation::DeadEnd(set) => {
            dead_end(&space.inner, run_into_dead_end(space, space.members(set)))
        }
    }
}

/// A shortest run toward a dead end among these states, up to the step that seals its fate.
fn run_into_dead_end(space: &KnowledgeSpace, states: &[InnerState]) -> Vec<StepEdge> {
    if space.is_dead_end(INITIAL) {
        return Vec::new();
    }
    let is_goal = |state| space.is_dead_end(state) && states.binary_search(&state).is_ok();
    let mut run = space
        .inner
        .shortest_path(INITIAL, is_goal)
        .unwrap_or_default();
    if let Some(fatal) = run.iter().position(|edge| space.is_dead_end(edge.to)) {
        run.truncate(fatal + 1);
    }
    run
}

/// For a node that was removed.
pub fn of_defect(space: &KnowledgeSpace, defect: Defect) -> Diagnosis {
    let cause = match defect {
        Defect::NoTermination(situation) => Cause::MayNotTerminate(situation.state),
        Defect::Deadlock(situation) => {
            let stable = space.as_stable(situation);
            let events = stable.iter().flat_map(|stable| stable.events()).collect();
            Cause::MayDeadlock {
                state: situation.state,
                events,
            }
        }
    };
    cause.into()
}
