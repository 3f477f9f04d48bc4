//! Partner synthesis: builds the graph of a partner's knowledges, and removes its false nodes.
//!
//! A node is false if it is evidently false, if it has a stable situation that no edge to a
//! surviving node moves on, or, where the goal is termination, if it has a situation from which no
//! final one can be reached. Removing one node may make others false, so this is a greatest
//! fixpoint. The service is controllable if the root survives.
//!
//! Where the inner graph is partial, a node with a cut state gets no edges and is never removed.
//! That errs on the side of having a partner, so a false root is certain. A partner is certain only
//! if it avoids those nodes, and otherwise the answer is the limit that cut the graph.

mod construction;
mod drawable;
mod false_nodes;
mod graph;
mod small_partner;
mod termination;

pub use construction::EventSelection;
pub use graph::{Defect, KnowledgeGraph, NodeId, ROOT};
pub use termination::{Ending, Witness, remove_non_terminating};

use super::knowledge::{KnowledgeSpace, Situation};
use super::{EventId, Goal};
use faultline_check::engine::Bounded;
use small_partner::AtCut;
use std::rc::Rc;
use termination::EdgeSet;

/// A partner, as a knowledge graph or as some of the edges of one.
#[derive(Clone)]
pub struct PartnerGraph {
    pub graph: Rc<KnowledgeGraph>,
    /// The edges that the partner uses, unless it uses all.
    pub used_edges: Option<Rc<EdgeSet>>,
}

impl PartnerGraph {
    pub fn with_all_edges(graph: Rc<KnowledgeGraph>) -> Self {
        Self {
            graph,
            used_edges: None,
        }
    }

    pub fn edges(&self, node: NodeId) -> impl Iterator<Item = (EventId, NodeId)> + '_ {
        self.graph.edges(node).filter(move |&(event, _)| {
            self.used_edges
                .as_ref()
                .is_none_or(|used| used.contains(&(node, event)))
        })
    }
}

/// Without a loop in the service, a partner that avoids deadlock also terminates.
fn must_check_termination(space: &KnowledgeSpace) -> bool {
    space.goal == Goal::Terminating && !space.inner.is_acyclic()
}

/// The knowledge graph with its false nodes marked. It is exact wherever it survives.
pub fn knowledge_graph(
    space: &mut KnowledgeSpace,
    root: Situation,
    selection: EventSelection,
) -> Bounded<KnowledgeGraph> {
    let (graph, _) = graph_and_witness(space, root, selection)?;
    Ok(graph)
}

/// The witness is empty unless termination had to be checked.
fn graph_and_witness(
    space: &mut KnowledgeSpace,
    root: Situation,
    selection: EventSelection,
) -> Bounded<(KnowledgeGraph, Witness)> {
    let mut graph = construction::construct(space, root, selection)?;
    false_nodes::remove_deadlocking(&mut graph, space, selection)?;
    let mut witness = Witness::default();
    if must_check_termination(space) && selection == EventSelection::All {
        witness = remove_non_terminating(&mut graph, space, Ending::MayListen)?;
    }
    let has_cut_state = |&node: &NodeId| space.has_cut_state(graph.knowledge(node));
    match space.inner.limit() {
        Some(limit) if graph.survivors().iter().any(has_cut_state) => Err(limit),
        _ => Ok((graph, witness)),
    }
}

/// A small partner that knows at first that the service is in this situation, if there is one.
///
/// The small partner that avoids deadlock need not terminate even where another does. Only then is
/// the whole graph built, and the result has `used_edges`.
pub fn find_partner(space: &mut KnowledgeSpace, root: Situation) -> Bounded<Option<PartnerGraph>> {
    let mut small = small_partner::search(space, root, AtCut::AssumeFalse)?;
    if !small.root_survives() {
        if let Some(limit) = space.inner.limit()
            && small_partner::search(space, root, AtCut::AssumeTrue)?.root_survives()
        {
            return Err(limit);
        }
        return Ok(None);
    }
    if must_check_termination(space) {
        remove_non_terminating(&mut small, space, Ending::MayListen)?;
    }
    if small.root_survives() {
        return Ok(Some(PartnerGraph::with_all_edges(Rc::new(small))));
    }
    let (whole, witness) = graph_and_witness(space, root, EventSelection::All)?;
    if !whole.root_survives() {
        return Ok(None);
    }
    Ok(Some(PartnerGraph {
        graph: Rc::new(whole),
        used_edges: Some(Rc::new(witness.edges)),
    }))
}
