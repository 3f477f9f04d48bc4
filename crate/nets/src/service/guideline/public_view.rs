//! The public view: a service that has the same partners as the guideline, and tells nothing more
//! of the real one.
//!
//! Its states are the real nodes, with each event mirrored. A message that the guideline does not
//! allow leads into a *trap*, a state that is stuck. A clause without a receive is a way to wait
//! with nothing sent, and gets a *waiting state* of its own. A clause with a receive needs none:
//! the view sends those messages and then waits in a later node.

use super::{FINAL, Guideline, NodeSet};
use crate::service::automaton::{ServiceAutomaton, ServiceState};
use crate::service::synthesis::NodeId;
use crate::service::{EventId, EventKind, EventLabel};

impl Guideline {
    pub fn public_view(&self) -> ServiceAutomaton {
        let nodes = self.real_nodes();
        // The nodes come first, then the trap, then the waiting states.
        let trap = nodes.len() as u32;
        let mut states = vec![ServiceState::default(); nodes.len() + 1];
        for (own, &node) in nodes.iter().enumerate() {
            let edges = self.view_edges(node, &nodes, trap);
            let waiting = self.waiting_states(node, &edges);
            let has_output = edges
                .iter()
                .any(|&(event, _)| self.kind(event) == EventKind::Receive);
            let mut state = ServiceState {
                is_final: false,
                edges: with_events(edges),
            };
            match &waiting[..] {
                [only] if only.edges == state.edges => state.is_final = only.is_final,
                // The service never waits here, and sends nothing. So it works on by itself.
                [] if !has_output => state.edges.push((None, own as u32)),
                _ => {
                    for waiting_state in waiting {
                        state.edges.push((None, states.len() as u32));
                        states.push(waiting_state);
                    }
                }
            }
            states[own] = state;
        }
        // With a false root, the trap is the start.
        if !nodes.is_empty() {
            remove_if_unused(&mut states, trap);
        }
        let mirrored = |label: &EventLabel| EventLabel {
            name: label.name.clone(),
            kind: label.kind.mirrored(),
        };
        ServiceAutomaton {
            labels: self.labels.iter().map(mirrored).collect(),
            states,
        }
    }

    /// What the partner does in this event.
    fn kind(&self, event: EventId) -> EventKind {
        self.label(event).kind
    }

    /// The edges to real nodes, and then those into the trap.
    fn view_edges(&self, node: NodeId, nodes: &NodeSet, trap: u32) -> Vec<(EventId, u32)> {
        let mut edges: Vec<(EventId, u32)> = self
            .real_edges(node)
            .filter_map(|(event, target)| Some((event, nodes.get_index_of(&target)? as u32)))
            .collect();
        for event in 0..self.labels.len() as EventId {
            if self.kind(event) != EventKind::Receive && !self.allows(node, event) {
                edges.push((event, trap));
            }
        }
        edges
    }

    /// Each takes any message, and joins in the synchronous steps of its clause.
    fn waiting_states(&self, node: NodeId, edges: &[(EventId, u32)]) -> Vec<ServiceState> {
        let is_receive =
            |&literal: &EventId| literal != FINAL && self.kind(literal) == EventKind::Receive;
        let mut states = Vec::new();
        for clause in self.node(node).annotation.clauses() {
            if clause.iter().any(is_receive) {
                continue;
            }
            let offered = edges.iter().copied().filter(|(event, _)| {
                self.kind(*event) == EventKind::Send || clause.contains(event)
            });
            states.push(ServiceState {
                is_final: clause.contains(&FINAL),
                edges: with_events(offered),
            });
        }
        states
    }
}

fn with_events(edges: impl IntoIterator<Item = (EventId, u32)>) -> Vec<(Option<EventId>, u32)> {
    edges
        .into_iter()
        .map(|(event, target)| (Some(event), target))
        .collect()
}

fn remove_if_unused(states: &mut Vec<ServiceState>, candidate: u32) {
    let mut edges = states.iter().flat_map(|state| &state.edges);
    if edges.any(|&(_, target)| target == candidate) {
        return;
    }
    states.remove(candidate as usize);
    for (_, target) in states.iter_mut().flat_map(|state| &mut state.edges) {
        if *target > candidate {
            *target -= 1;
        }
    }
}
