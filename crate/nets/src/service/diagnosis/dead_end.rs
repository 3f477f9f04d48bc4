//! Runs that can no longer finish.

use super::{Cause, Diagnosis};
use crate::service::inner_graph::{INITIAL, InnerGraph, InnerState};
use faultline_check::engine::explicit::StepEdge;
use rustc_hash::FxHashMap;

/// Continues a run after which no final state can be reached, until it is stuck or loops.
pub fn dead_end(inner: &InnerGraph, run: Vec<StepEdge>) -> Diagnosis {
    let turning_point = run.last().copied();
    continued(
        inner,
        run,
        Cause::DeadEnd {
            turning_point,
            is_unavoidable: false,
        },
    )
}

/// The same, for a run that no partner can prevent.
pub fn unavoidable_dead_end(inner: &InnerGraph, run: Vec<StepEdge>) -> Diagnosis {
    let turning_point = run.last().copied();
    continued(
        inner,
        run,
        Cause::DeadEnd {
            turning_point,
            is_unavoidable: true,
        },
    )
}

fn continued(inner: &InnerGraph, mut run: Vec<StepEdge>, cause: Cause) -> Diagnosis {
    let from = run.last().map_or(INITIAL, |edge| edge.to);
    let mut loop_start = None;
    match inner.shortest_path(from, |state| inner.edges(state).is_empty()) {
        Some(path) => run.extend(path),
        None => loop_start = Some(extend_to_loop(inner, &mut run, from)),
    }
    Diagnosis {
        cause,
        run,
        loop_start,
    }
}

/// Takes the first step of each state until one comes again, and returns where the loop starts.
fn extend_to_loop(inner: &InnerGraph, run: &mut Vec<StepEdge>, mut state: InnerState) -> usize {
    let mut positions = FxHashMap::default();
    loop {
        if let Some(&loop_start) = positions.get(&state) {
            return loop_start;
        }
        positions.insert(state, run.len());
        let edge = inner.edges(state)[0];
        run.push(edge);
        state = edge.to;
    }
}
