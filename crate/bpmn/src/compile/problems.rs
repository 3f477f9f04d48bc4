//! Flaws that show in the drawing, without running it.

use super::messages::can_receive;
use super::shape::Shape;
use crate::*;
use faultline_check::net::{Net, Role};
use fixedbitset::FixedBitSet;

pub fn of_drawing(shape: &Shape<'_>) -> Vec<Problem> {
    let model = shape.model;
    let mut problems = model.problems.clone();
    if model.source_map.is_generated {
        // The user did not draw it, and its reader has said what is wrong with the source.
        return problems;
    }
    for id in model.nodes.indices() {
        if let Some(flaw) = of_node(shape, id) {
            problems.push(at_node(model, id, flaw));
        }
    }
    for flow in &model.flows {
        if let Some(flaw) = of_flow(model, flow) {
            let (source, target) = (model.phrase(flow.source), model.phrase(flow.target));
            let subject = format!("the flow from {source} to {target}");
            problems.push(Problem::of(flaw, &flow.id, &subject));
        }
    }
    for flow in &model.message_flows {
        if let Some(flaw) = of_message_flow(model, flow) {
            let source = model.endpoint_phrase(flow.source);
            let target = model.endpoint_phrase(flow.target);
            let subject = format!("the message flow from {source} to {target}");
            problems.push(Problem::of(flaw, &flow.id, &subject));
        }
    }
    problems
}

fn at_node(model: &Model, id: NodeId, flaw: Flaw) -> Problem {
    let handler = model.nodes[id].event().and_then(|event| event.handler);
    let related = Vec::from_iter(handler.map(|handler| model.nodes[handler].id.clone()));
    Problem {
        related,
        ..Problem::of(flaw, &model.nodes[id].id, &model.phrase(id))
    }
}

fn of_node(shape: &Shape<'_>, id: NodeId) -> Option<Flaw> {
    let (model, node) = (shape.model, &shape.model.nodes[id]);
    if node.is_unconnected() {
        (!shape.is_in_ad_hoc(id) && shape.has_start_event_beside(id))
            .then_some(Flaw::NoIncomingFlow)
    } else if node.position() == Some(EventPosition::Boundary(None)) {
        Some(Flaw::UnattachedEvent)
    } else if node.link_name().is_some() {
        of_link(shape, id)
    } else if node.catches_compensation() && shape.watched(id).is_some() {
        let has_handler = node.is_start_event() || node.event()?.handler.is_some();
        if has_handler || !node.outgoing.is_empty() {
            (!shape.compensates).then_some(Flaw::CompensationWithoutThrow)
        } else {
            Some(Flaw::CompensationWithoutHandler)
        }
    } else if node
        .activity()
        .is_some_and(|activity| activity.for_compensation)
        && node.incoming.is_empty()
    {
        let is_handled =
            |event: &Node| event.event().is_some_and(|event| event.handler == Some(id));
        (!model.nodes.iter().any(is_handled)).then_some(Flaw::HandlerWithoutEvent)
    } else {
        None
    }
}

fn of_link(shape: &Shape<'_>, id: NodeId) -> Option<Flaw> {
    let paths = &shape.paths;
    if !shape.model.nodes[id].throws() {
        let is_reached = paths.flowless_predecessors(id).next().is_some();
        (!is_reached).then_some(Flaw::LinkWithoutThrow)
    } else if paths.links.catch_of(id).is_none() {
        Some(Flaw::LinkWithoutCatch)
    } else if paths.links.is_ambiguous(id) {
        Some(Flaw::LinkWithSeveralCatches)
    } else {
        None
    }
}

/// The catchers of errors and escalations that no throw and no failing work can reach.
pub fn of_silent_catchers(shape: &Shape<'_>, net: &Net) -> Vec<Problem> {
    let model = shape.model;
    let is_catcher = |&id: &NodeId| {
        matches!(
            model.nodes[id].triggers(),
            [Trigger::Error(_) | Trigger::Escalation(_)]
        ) && shape.watched(id).is_some()
    };
    let mut catchers: Vec<NodeId> = model.nodes.indices().filter(is_catcher).collect();
    if catchers.is_empty() || model.semantics.faults == FaultRouting::ByJumps {
        return Vec::new();
    }
    let mut reached = FixedBitSet::with_capacity(net.elements.len());
    for transition in &net.transitions {
        let held = transition
            .gives()
            .map(|place| &net.places[place])
            .filter(|place| place.role == Role::Inside);
        reached.extend(held.map(|place| place.element.index()));
        if transition.label.external || !transition.label.receives.is_empty() {
            reached.insert(transition.label.element.index());
        }
    }
    catchers.retain(|catcher| !reached.contains(catcher.index()));
    catchers
        .into_iter()
        .map(|catcher| at_node(model, catcher, Flaw::CatchWithoutThrow))
        .collect()
}

fn of_flow(model: &Model, flow: &Flow) -> Option<Flaw> {
    let (source, target) = (&model.nodes[flow.source], &model.nodes[flow.target]);
    if source.process != target.process {
        Some(Flaw::FlowAcrossPools)
    } else if source.parent != target.parent {
        Some(Flaw::FlowAcrossSubprocess)
    } else if source.position() == Some(EventPosition::End) {
        Some(Flaw::FlowFromEnd)
    } else if matches!(
        target.position(),
        Some(EventPosition::Start | EventPosition::Boundary(_))
    ) {
        Some(Flaw::FlowIntoStart)
    } else {
        None
    }
}

fn of_message_flow(model: &Model, flow: &MessageFlow) -> Option<Flaw> {
    let process = |endpoint| match endpoint {
        Endpoint::Node(node) => Some(model.nodes[node].process),
        Endpoint::Pool(pool) => model.pools[pool].process,
    };
    if process(flow.source).is_some() && process(flow.source) == process(flow.target) {
        Some(Flaw::MessageWithinPool)
    } else if matches!(flow.target, Endpoint::Node(node) if !can_receive(&model.nodes[node])) {
        Some(Flaw::MessageIntoNonReceiver)
    } else {
        None
    }
}
