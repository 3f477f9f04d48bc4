//! The events of a partner that is fit to be drawn. It takes every alternative that the service
//! offers, so that no activity is dead for lack of a message. Of what can happen in any order, it
//! takes only one order.

use crate::service::EventId;
use crate::service::inner_graph::InnerGraph;
use crate::service::knowledge::StableSituation;
use faultline_check::engine::explicit::StepEdge;

/// The events for a node with these stable situations, ascending.
pub fn drawable_events(inner: &InnerGraph, situations: &[StableSituation]) -> Vec<EventId> {
    let mut events = Vec::new();
    for stable in situations {
        if stable.pending.is_empty() {
            events.extend(alternative_sends(inner, stable));
        } else if !stable.pending.iter().any(|event| events.contains(event)) {
            // The message that is farthest from the end was probably sent first.
            let pending = stable.pending.iter().copied();
            events.extend(pending.max_by_key(|&event| inner.distance_after(event)));
        }
    }
    events.sort_unstable();
    events.dedup();
    events
}

/// A message for the first step of the state, and one for each step that is in conflict with it.
fn alternative_sends(inner: &InnerGraph, stable: &StableSituation) -> Vec<EventId> {
    let state = stable.situation.state;
    let edges = inner.edges(state);
    let Some(&first) = edges.first() else {
        return Vec::new();
    };
    let disables = |taken: StepEdge, other: StepEdge| {
        let transition = inner.graph.transition(other);
        inner
            .edges(taken.to)
            .iter()
            .all(|&next| inner.graph.transition(next) != transition)
    };
    let is_alternative =
        |&edge: &StepEdge| edge.to == state || disables(first, edge) || disables(edge, first);
    let awaited_message = |edge: StepEdge| {
        let mut taken = inner.exchange(edge).takes.iter().copied();
        taken.find(|message| stable.awaited.contains(message))
    };
    let alternatives = edges.iter().copied().filter(is_alternative);
    [first]
        .into_iter()
        .chain(alternatives)
        .filter_map(awaited_message)
        .collect()
}
