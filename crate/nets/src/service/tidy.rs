//! The events of a partner that is fit to be drawn: it takes every alternative that the service
//! offers, so that no activity is dead for lack of a message, but only one order of what can happen
//! in any.

use super::inner::Inner;
use super::interface::EventId;
use super::knowledge::Stuck;
use faultline_check::engine::explicit::StepEdge;

/// In order.
pub fn tidy_events(inner: &Inner, stuck: &[Stuck]) -> Vec<EventId> {
    let promise = |event: &EventId| inner.promise[usize::from(*event)];
    let mut events = Vec::new();
    for state in stuck {
        if state.pending.is_empty() {
            events.extend(alternatives(inner, state));
        } else if !state.pending.iter().any(|event| events.contains(event)) {
            events.extend(state.pending.iter().copied().max_by_key(promise));
        }
    }
    events.sort_unstable();
    events.dedup();
    events
}

/// A message for one step of the state, and one for each step that is its rival.
fn alternatives(inner: &Inner, stuck: &Stuck) -> Vec<EventId> {
    let (graph, edges) = (&inner.graph, inner.graph.edges(stuck.at.state));
    let survives = |one: StepEdge, other: StepEdge| {
        graph
            .edges(other.to)
            .iter()
            .any(|&it| graph.transition(it) == graph.transition(one))
    };
    let is_rival = |&edge: &StepEdge| {
        edge.to == stuck.at.state || !survives(edge, edges[0]) || !survives(edges[0], edge)
    };
    let lacking = |edge: StepEdge| {
        inner
            .exchange(inner.link(edge))
            .takes
            .iter()
            .copied()
            .find(|it| stuck.needs.contains(it))
    };
    edges
        .iter()
        .copied()
        .take(1)
        .chain(edges.iter().copied().filter(is_rival))
        .filter_map(lacking)
        .collect()
}
