//! Which type of gateway the drawing around a node calls for. It only guides guesses: each fix is
//! checked before it is offered.

use faultline_bpmn::structure::{Dominance, Join, Split};
use faultline_bpmn::{FlowId, Gateway, Model, NodeId};

fn gateway_for(join: Join) -> Gateway {
    match join {
        Join::Merge => Gateway::Exclusive,
        Join::Parallel => Gateway::Parallel,
        Join::Inclusive => Gateway::Inclusive,
    }
}

/// The type of gateway that joins the paths that part at a node, by its flows or its boundary
/// events. Without a node, they are paths from different start events, and so alternatives.
pub fn joining_type(model: &Model, split: Option<NodeId>) -> Gateway {
    let Some(node) = split.map(|split| &model.nodes[split]) else {
        return Gateway::Exclusive;
    };
    let is_conditional = |&flow: &FlowId| model.flows[flow].condition.is_some();
    let mut events = (node.boundaries.iter()).filter_map(|&event| model.nodes[event].event());
    if events.any(|event| !event.interrupting) {
        Gateway::Inclusive
    } else if node.gateway().is_none() && node.outgoing.len() < 2 {
        Gateway::Exclusive
    } else if !node.boundaries.is_empty() {
        // Either the event's path runs, or several of the others.
        Gateway::Inclusive
    } else if node.event().is_some() && node.outgoing.iter().any(is_conditional) {
        // The standard ignores those conditions, and some engines do not.
        Gateway::Inclusive
    } else {
        gateway_for(Split::of(model, node).matching_join())
    }
}

/// The types that would fit a gateway: first as a join, and then as a split.
pub fn fitting_types(model: &Model, dominance: &Dominance, gateway: NodeId) -> Vec<Gateway> {
    let node = &model.nodes[gateway];
    let mut types = Vec::new();
    if node.incoming.len() > 1 {
        types.push(if dominance.is_loop_header(gateway) {
            Gateway::Exclusive
        } else {
            joining_type(model, dominance.opening_split(gateway))
        });
    }
    if node.outgoing.len() > 1 {
        let join = dominance.closing_join(gateway);
        types.push(match join.and_then(|join| model.nodes[join].gateway()) {
            Some(concurrent @ (Gateway::Parallel | Gateway::Inclusive)) => concurrent,
            _ => Gateway::Exclusive,
        });
    }
    types
}
