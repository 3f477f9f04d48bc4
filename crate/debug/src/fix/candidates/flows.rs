//! Repairs that add a flow, delete one, or make one the default.

use super::MAX_PER_CLUE;
use crate::fix::assessment::Assessment;
use crate::fix::loose::{lacks_way_in, lacks_way_out};
use crate::fix::repair::Repair;
use faultline_bpmn::{FlowId, Gateway, Model, Node, NodeId};

/// How many flows of a split are tried as its default.
const MAX_DEFAULTS: usize = 2;
/// How many sources are tried for a new flow.
const MAX_SOURCES: usize = 2;

/// Deletes one of two flows that lead from this node to the same one, under the same condition.
pub fn duplicates(model: &Model, source: NodeId) -> Vec<Repair> {
    let node = &model.nodes[source];
    let is_default = |flow: FlowId| node.default == Some(flow);
    let mut repairs = Vec::new();
    for pair in node.outgoing.windows(2) {
        let (first, second) = (&model.flows[pair[0]], &model.flows[pair[1]]);
        if first.target == second.target
            && first.condition == second.condition
            && is_default(pair[0]) == is_default(pair[1])
        {
            // An empty name sorts first, so a flow with a label stays.
            let flow = if first.name < second.name {
                pair[0]
            } else {
                pair[1]
            };
            repairs.push(Repair::DeleteDuplicate { source, flow });
        }
    }
    repairs
}

/// For a split at which every condition can be false.
pub fn defaults(model: &Model, source: NodeId) -> Vec<Repair> {
    let node = &model.nodes[source];
    let is_choice = node.activity().is_some()
        || matches!(
            node.gateway(),
            Some(Gateway::Exclusive | Gateway::Inclusive)
        );
    // After a gateway, a label counts as a condition.
    let is_conditional = |&flow: &FlowId| {
        let flow = &model.flows[flow];
        flow.condition.is_some() || (node.gateway().is_some() && !flow.name.is_empty())
    };
    let can_block = is_choice
        && node.default.is_none()
        && !node.outgoing.is_empty()
        && node.outgoing.iter().all(is_conditional);
    if !can_block {
        return Vec::new();
    }
    let mut repairs = vec![Repair::Default { source, flow: None }];
    if node.outgoing.len() > 1 {
        for &last in node.outgoing.iter().rev().take(MAX_DEFAULTS) {
            let flow = Some(last);
            repairs.push(Repair::Default { source, flow });
        }
    }
    repairs
}

/// Leads a path that breaks off to a node that nothing leads to.
pub fn connections(assessment: &Assessment) -> Vec<Repair> {
    let model = &assessment.model;
    let nodes = model.nodes.iter_enumerated();
    let unreached = nodes.filter(|(_, node)| lacks_way_in(node) && assessment.is_flawed(&node.id));
    let mut repairs = Vec::new();
    for (target, _) in unreached.take(MAX_PER_CLUE) {
        let others = model.siblings(target).iter().filter(|&&id| id != target);
        let sources = others.filter(|&&source| breaks_off(&model.nodes[source]));
        for &source in sources.take(MAX_SOURCES) {
            repairs.push(Repair::Connect { source, target });
        }
    }
    repairs
}

/// A dead end, or a gateway with nothing to choose between.
fn breaks_off(node: &Node) -> bool {
    let is_idle_gateway =
        node.gateway().is_some() && node.incoming.len() == 1 && node.outgoing.len() == 1;
    is_idle_gateway || (lacks_way_out(node) && !lacks_way_in(node))
}
