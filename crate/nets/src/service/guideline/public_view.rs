//! A service that has the same partners as the guideline, and tells nothing more of the real one.
//!
//! Its states are the nodes, with each event mirrored. A message that the guideline does not allow
//! leads into a trap. A clause without a receive is a way to wait with nothing sent, and gets a
//! state of its own. A clause with a receive needs none: the view sends those messages and then
//! waits in a later node.

use super::{EventLabel, FINAL, Guideline};
use crate::service::automaton::{BuchiState, ServiceAutomaton};
use crate::service::interface::{EventId, EventKind};

impl Guideline {
    pub fn public_view(&self) -> ServiceAutomaton {
        let labels = self
            .labels
            .iter()
            .map(|it| EventLabel {
                name: it.name.clone(),
                kind: it.kind.mirrored(),
            })
            .collect();
        let (mut nodes, _) = self.reached(|node| !self.is_false(node));
        nodes.retain(|&node| !self.is_false(node) && !self.is_empty_node(node));
        let trap = nodes.len() as u32;
        let mut states = vec![BuchiState::default(); nodes.len() + 1];
        for (own, &id) in nodes.iter().enumerate() {
            let (node, kind) = (self.node(id), |event: EventId| self.label(event).kind);
            let real = self
                .real_edges(id)
                .filter_map(|(event, to)| Some((event, nodes.get_index_of(&to)? as u32)));
            let is_allowed = |event: EventId| {
                node.edges
                    .iter()
                    .any(|&(it, to)| it == event && !self.is_false(to))
            };
            let forbidden = (0..self.labels.len() as EventId)
                .filter(|&it| kind(it) != EventKind::Receive && !is_allowed(it));
            let moves: Vec<(EventId, u32)> =
                real.chain(forbidden.map(|event| (event, trap))).collect();
            let edges = |wanted: &dyn Fn(EventId) -> bool| {
                moves
                    .iter()
                    .filter(|it| wanted(it.0))
                    .map(|it| (Some(it.0), it.1))
                    .collect()
            };
            let waits = node.annotation.0.iter().filter(|clause| {
                clause
                    .iter()
                    .all(|&it| it == FINAL || kind(it) != EventKind::Receive)
            });
            let waiting: Vec<BuchiState> = (waits.map(|clause| BuchiState {
                is_final: clause.contains(&FINAL),
                edges: edges(&|event| kind(event) == EventKind::Send || clause.contains(&event)),
            }))
            .collect();
            let mut state = BuchiState {
                is_final: false,
                edges: edges(&|_| true),
            };
            match &waiting[..] {
                [only] if only.edges == state.edges => state.is_final = only.is_final,
                [] if moves.iter().all(|it| kind(it.0) != EventKind::Receive) => {
                    state.edges.push((None, own as u32))
                }
                _ => {
                    state.edges.extend(
                        (states.len()..states.len() + waiting.len()).map(|at| (None, at as u32)),
                    );
                    states.extend(waiting);
                }
            }
            states[own] = state;
        }
        if trap > 0
            && states
                .iter()
                .flat_map(|state| &state.edges)
                .all(|edge| edge.1 != trap)
        {
            states.remove(trap as usize);
            states
                .iter_mut()
                .flat_map(|state| &mut state.edges)
                .for_each(|edge| edge.1 -= u32::from(edge.1 > trap));
        }
        ServiceAutomaton { labels, states }
    }
}
