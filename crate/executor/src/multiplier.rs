//! Finds the gateway that multiplies the states, by counting them again with each suspect made
//! exclusive.

use faultline_base::graph::reachable;
use faultline_bpmn::{Gateway, Model, NodeId, NodeKind};

/// A diagram that does one thing at a time has about a state per node. This many times more is out
/// of proportion.
const STATES_PER_NODE: f64 = 25.0;
/// Each suspect costs a count.
const MOST_SUSPECTS: usize = 8;
/// A gateway is blamed only for at least this factor.
const LEAST_FACTOR: f64 = 3.0;
/// A branch is followed for at most this many nodes, since it may lead into a loop.
const MAX_BRANCH_LENGTH: usize = 200;

pub fn is_out_of_proportion(model: &Model, states: f64) -> bool {
    states > STATES_PER_NODE * model.nodes.len() as f64
}

/// The split without which the fewest states are left, and how many. `count` gives `None` where it
/// cannot tell.
pub fn multiplier(
    model: &Model,
    states: f64,
    mut count: impl FnMut(&Model) -> Option<f64>,
) -> Option<(NodeId, f64)> {
    let multiplies = |id: &NodeId| {
        let node = &model.nodes[*id];
        node.outgoing.len() > 1
            && matches!(
                node.gateway(),
                Some(Gateway::Parallel | Gateway::Inclusive | Gateway::Complex)
            )
    };
    let mut suspects: Vec<(NodeId, f64)> = model
        .nodes
        .indices()
        .filter(multiplies)
        .map(|id| (id, estimate(model, id)))
        .collect();
    suspects.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let counts = suspects
        .into_iter()
        .take(MOST_SUSPECTS)
        .filter_map(|(id, _)| Some((id, count(&made_exclusive(model, id))?)));
    counts
        .min_by(|(_, one), (_, other)| one.total_cmp(other))
        .filter(|&(_, left)| left * LEAST_FACTOR <= states)
}

fn successors(model: &Model, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
    model.nodes[node]
        .outgoing
        .iter()
        .map(|&flow| model.flows[flow].target)
}

/// The product of the branches' lengths, each followed to the join that closes the split.
fn estimate(model: &Model, split: NodeId) -> f64 {
    let length = |first: NodeId| {
        let mut depth = 0;
        let path = std::iter::successors(Some(first), |&node| successors(model, node).next());
        let inside = path
            .take(model.nodes.len().min(MAX_BRANCH_LENGTH))
            .take_while(|&id| {
                depth -= i32::from(model.nodes[id].incoming.len() > 1);
                let is_inside = depth >= 0;
                depth += i32::from(model.nodes[id].outgoing.len() > 1);
                is_inside
            });
        inside.count() as f64 + 1.0
    };
    successors(model, split).map(length).product()
}

/// The parallel joins after the split become inclusive, or they would wait for the branches not
/// taken and hide the rest.
fn made_exclusive(model: &Model, split: NodeId) -> Model {
    let mut changed = model.clone();
    changed.nodes[split].kind = NodeKind::Gateway(Gateway::Exclusive);
    for node in reachable([split], |node| successors(model, node)) {
        let join = &mut changed.nodes[node];
        if join.gateway() == Some(Gateway::Parallel)
            && join.incoming.len() > 1
            && join.outgoing.len() < 2
        {
            join.kind = NodeKind::Gateway(Gateway::Inclusive);
        }
    }
    changed
}
