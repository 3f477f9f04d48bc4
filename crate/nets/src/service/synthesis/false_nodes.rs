//! Removes the nodes in which service and partner may deadlock, until none is left.

use super::EventSelection;
use super::graph::{Defect, KnowledgeGraph, NodeId};
use crate::service::knowledge::{KnowledgeSpace, Situation, StableSituation};
use faultline_check::engine::Bounded;

struct Removal<'a> {
    graph: &'a mut KnowledgeGraph,
    space: &'a mut KnowledgeSpace,
    selection: EventSelection,
}

/// Most edges lead to later nodes. So two passes from the back usually reach the fixpoint, and the
/// edges are reversed only if the second pass still removes something.
pub fn remove_deadlocking(
    graph: &mut KnowledgeGraph,
    space: &mut KnowledgeSpace,
    selection: EventSelection,
) -> Bounded<()> {
    let last_to_first = (0..graph.node_count()).rev();
    let mut removal = Removal {
        graph,
        space,
        selection,
    };
    for node in last_to_first.clone() {
        removal.remove_if_deadlocking(node)?;
    }
    if !removal.graph.has_removed_nodes() {
        return Ok(());
    }

    let mut just_removed = Vec::new();
    for node in last_to_first {
        if removal.has_lost_an_edge(node) && removal.remove_if_deadlocking(node)? {
            just_removed.push(node);
        }
    }
    if just_removed.is_empty() {
        return Ok(());
    }

    let predecessors = removal.graph.predecessors();
    while let Some(node) = just_removed.pop() {
        for &source in predecessors.of(node as usize) {
            if removal.remove_if_deadlocking(source)? {
                just_removed.push(source);
            }
        }
    }
    Ok(())
}

impl Removal<'_> {
    fn has_lost_an_edge(&self, node: NodeId) -> bool {
        self.graph
            .all_targets(node)
            .iter()
            .any(|&target| self.graph.is_removed(target))
    }

    /// Whether the node is removed just now.
    fn remove_if_deadlocking(&mut self, node: NodeId) -> Bounded<bool> {
        self.space.spend(1)?;
        if self.graph.is_removed(node) {
            return Ok(false);
        }
        let Some(situation) = self.deadlock(node) else {
            return Ok(false);
        };
        self.graph.remove(node, Defect::Deadlock(situation));
        Ok(true)
    }

    /// A stable situation of the node that none of its edges moves on.
    fn deadlock(&mut self, node: NodeId) -> Option<Situation> {
        let graph = &*self.graph;
        let knowledge = graph.knowledge(node);
        // In the guideline, a partner that can send does not wait, whatever the service awaits.
        let can_send = self.selection == EventSelection::All
            && graph.sends(node, &self.space.service).next().is_some();
        if can_send || self.space.has_cut_state(knowledge) {
            return None;
        }
        let is_served = |stable: &StableSituation| {
            stable.is_final
                || stable
                    .events()
                    .any(|event| graph.target(node, event).is_some())
        };
        let situations = self.space.stable_situations(knowledge);
        let unserved = situations.iter().find(|stable| !is_served(stable))?;
        Some(unserved.situation)
    }
}
