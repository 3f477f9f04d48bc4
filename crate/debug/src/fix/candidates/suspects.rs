//! Fault localization: the nodes at which a counterexample suggests a repair.
//!
//! A *fork* is a node with several incoming or several outgoing flows.

use faultline_bpmn::{Model, NodeId};
use faultline_check::analysis::Outcome;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// An explanation starts with this many nodes that may be at fault whatever they are. That of a
/// loop goes on with all that circles in it, of which only the forks can be.
const LEADING_NODES: usize = 3;
const MAX_BLAMED: usize = 16;
const MAX_PASSED: usize = 200;

pub struct Suspects {
    /// The nodes that the explanation names.
    pub blamed: Vec<NodeId>,
    /// The other forks that its run passes, the last first.
    pub passed: Vec<NodeId>,
}

impl Suspects {
    pub fn of(model: &Model, outcome: &Outcome) -> Self {
        let nodes = model.nodes.iter_enumerated();
        let by_id: FxHashMap<&str, NodeId> = nodes.map(|(id, node)| (&*node.id, id)).collect();
        let node_of = |id: &String| by_id.get(id.as_str()).copied();
        let is_fork =
            |&id: &NodeId| model.nodes[id].incoming.len() > 1 || model.nodes[id].outgoing.len() > 1;

        let mut named = outcome.elements.iter().filter_map(node_of);
        let mut blamed: Vec<NodeId> = named.by_ref().take(LEADING_NODES).collect();
        blamed.extend(named.filter(is_fork));

        let passed: IndexSet<NodeId, FxBuildHasher> = if outcome.trace.is_empty() {
            // An activity that never runs has no run to go back along. The forks just before it
            // come first, and then all others.
            let incoming = blamed.iter().flat_map(|&node| &model.nodes[node].incoming);
            let sources = incoming.map(|&flow| model.flows[flow].source);
            let all = sources.chain(model.nodes.indices());
            all.filter(is_fork).collect()
        } else {
            let run = outcome.trace.iter().rev().filter_map(node_of);
            run.filter(|id| is_fork(id) && !blamed.contains(id))
                .collect()
        };
        blamed.truncate(MAX_BLAMED);
        Self {
            blamed,
            passed: passed.into_iter().take(MAX_PASSED).collect(),
        }
    }
}
