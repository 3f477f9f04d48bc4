//! Recognizes most false nodes at once, so that nothing behind them is built.
//!
//! The *capacity* of an inner state is a bag: for each channel, the most messages that the service
//! can still take on a way to the goal. A situation with more pending can never become final. Where
//! the goal is only freedom from deadlock, running forever reaches it too, and then nothing has to
//! be taken. So this removes no node that would have survived.
//!
//! The capacities are the least fixpoint of a backward data-flow analysis.

use super::bags::{Bag, Bags};
use crate::service::inner_graph::{InnerGraph, InnerState};
use crate::service::{EventKind, Goal};
use faultline_base::graph::Worklist;

/// Stands for the capacity of a state from which the goal cannot be reached at all.
pub const DEAD_END: Bag = Bag::MAX;

/// The capacity of each state.
pub fn capacities(inner: &InnerGraph, bags: &mut Bags, goal: Goal) -> Vec<Bag> {
    let mut capacities = capacities_at_goal(inner, bags, goal);
    let at_goal = (0..inner.state_count())
        .rev()
        .filter(|&state| capacities[state as usize] != DEAD_END);
    let mut open = Worklist::new(capacities.len(), at_goal);
    while let Some(state) = open.pop() {
        for (exchange, source) in inner.predecessors(state) {
            let mut capacity = capacities[state as usize];
            for &channel in &exchange.takes {
                capacity = bags.add(capacity, channel).unwrap_or(capacity);
            }
            let known = capacities[source as usize];
            if known != DEAD_END {
                capacity = bags.union(known, capacity);
            }
            capacities[source as usize] = capacity;
            if capacity != known {
                open.push(source);
            }
        }
    }
    capacities
}

/// Where the analysis starts. The service's own messages never count, as the partner takes them.
fn capacities_at_goal(inner: &InnerGraph, bags: &mut Bags, goal: Goal) -> Vec<Bag> {
    let bound = bags.bound;
    let unlimited = bags.with_counts(|_| bound);
    let only_outputs = bags.with_counts(|channel| match inner.service.kind(channel) {
        EventKind::Receive => bound,
        _ => 0,
    });
    let capacity = |state: InnerState| {
        if inner.is_cut(state) || goal == Goal::DeadlockFree && inner.may_run_forever(state) {
            unlimited
        } else if inner.is_final(state) {
            only_outputs
        } else {
            DEAD_END
        }
    };
    (0..inner.state_count()).map(capacity).collect()
}

/// The capacity of a service that may be in either of two states.
pub fn common_capacity(bags: &mut Bags, one: Bag, other: Bag) -> Bag {
    if one == DEAD_END || other == DEAD_END {
        DEAD_END
    } else {
        bags.intersection(one, other)
    }
}
