//! All that a node can do beyond its [`Join`](super::Join) and [`Split`](super::Split).

use crate::{
    Activity, ActivityKind, Event, EventPosition, FlowId, Gateway, Inscriptions, Model, Node,
    NodeId, NodeKind, Repeat, Trigger,
};

/// A node without features fires as soon as its join allows, takes one token per flow, and gives
/// one to each flow that its split picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature<'a> {
    /// It is a send or receive task.
    Messaging,
    /// It runs the nodes inside it.
    Subprocess,
    /// It runs a process that is loaded. A call of any other is a plain task.
    Call,
    /// It is a transaction or an ad-hoc subprocess, which have rules of their own for what they
    /// hold.
    SpecialSubprocess,
    /// It is a loop or has several instances.
    Repetition(Repeat),
    /// A completion condition may end it early.
    EarlyCompletion,
    /// It throws this, or waits for it.
    Trigger(&'a Trigger),
    /// It is an event-based gateway that is marked as parallel. If it also starts its process, all
    /// of its events must happen.
    AllEvents,
    /// It fires only once all pools can stop.
    Closing,
    /// See [`Node::is_outside_flow`].
    OutsideFlow,
    /// It is a task or gateway that starts its process.
    Instantiation,
    /// It counts tokens: it has a start or completion quantity, or an activation condition.
    TokenCount,
    /// It is an activity or event with a default among several outgoing flows.
    DefaultFlow,
    /// A front end has given it a guard, an assignment or a jump that the drawing does not show.
    Inscription,
    /// It is misdrawn: a start event with an incoming flow.
    FlowIntoStart,
    /// It is misdrawn: an end event with an outgoing flow.
    FlowFromEnd,
    /// It is misdrawn: one of its flows crosses the border of a subprocess.
    FlowAcrossScopes,
}

/// The patterns here list every field on purpose. See the [module](super).
pub fn features(model: &Model, id: NodeId) -> Vec<Feature<'_>> {
    let node = &model.nodes[id];
    let Node {
        kind,
        parent,
        outgoing,
        default,
        threshold,
        is_closing,
        // Each of these is a node with features of its own, or is the join's business.
        children: _,
        boundaries: _,
        incoming: _,
        // These have no effect on tokens.
        id: _,
        name: _,
        tag: _,
        process: _,
        lane: _,
        number: _,
    } = node;
    let mut found = Vec::new();
    match kind {
        NodeKind::Activity(activity) => of_activity(activity, &mut found),
        NodeKind::Event(event) => of_event(node, event, &mut found),
        NodeKind::Gateway(gateway) => of_gateway(*gateway, &mut found),
    }
    let crosses = |&flow: &FlowId| model.nodes[model.flows[flow].target].parent != *parent;
    let has_default = node.gateway().is_none() && default.is_some() && outgoing.len() > 1;
    for (feature, is_present) in [
        (Feature::Closing, *is_closing),
        (Feature::OutsideFlow, node.is_outside_flow()),
        (Feature::TokenCount, threshold.is_some()),
        (Feature::DefaultFlow, has_default),
        (Feature::Inscription, is_inscribed(model, id)),
        (Feature::FlowAcrossScopes, outgoing.iter().any(crosses)),
    ] {
        if is_present {
            found.push(feature);
        }
    }
    found
}

fn of_activity(activity: &Activity, found: &mut Vec<Feature>) {
    let Activity {
        kind,
        repeat,
        completion,
        completion_quantity,
        // It puts the node outside the flow.
        for_compensation: _,
        // These say which messages there are.
        message: _,
        exchange: _,
        participants: _,
    } = activity;
    found.extend_from_slice(match kind {
        ActivityKind::Task | ActivityKind::Call(None) => &[],
        ActivityKind::Send | ActivityKind::Receive { instantiate: false } => &[Feature::Messaging],
        ActivityKind::Receive { instantiate: true } => {
            &[Feature::Messaging, Feature::Instantiation]
        }
        ActivityKind::Call(Some(_)) => &[Feature::Call],
        ActivityKind::Subprocess | ActivityKind::EventSubprocess => &[Feature::Subprocess],
        ActivityKind::Transaction | ActivityKind::AdHoc { .. } => &[Feature::SpecialSubprocess],
    });
    if *repeat != Repeat::Once {
        found.push(Feature::Repetition(*repeat));
    }
    if completion.is_some() {
        found.push(Feature::EarlyCompletion);
    }
    if completion_quantity.is_some() {
        found.push(Feature::TokenCount);
    }
}

fn of_event<'a>(node: &Node, event: &'a Event, found: &mut Vec<Feature<'a>>) {
    let Event {
        position,
        triggers,
        // Its triggers still come from where they would, and it fires once.
        parallel: _,
        // These matter only at a boundary, in an event subprocess or for a compensation.
        interrupting: _,
        timer: _,
        handler: _,
        waits_for_completion: _,
    } = event;
    found.extend(triggers.iter().map(Feature::Trigger));
    match position {
        EventPosition::Start if !node.incoming.is_empty() => found.push(Feature::FlowIntoStart),
        EventPosition::End if !node.outgoing.is_empty() => found.push(Feature::FlowFromEnd),
        _ => {}
    }
}

fn of_gateway(gateway: Gateway, found: &mut Vec<Feature>) {
    match gateway {
        Gateway::Exclusive | Gateway::Parallel | Gateway::Inclusive | Gateway::Complex => {}
        Gateway::EventBased {
            instantiate,
            parallel,
        } => {
            if instantiate {
                found.push(Feature::Instantiation);
            }
            if parallel {
                found.push(Feature::AllEvents);
            }
        }
    }
}

fn is_inscribed(model: &Model, node: NodeId) -> bool {
    let Inscriptions {
        preconditions,
        conditions,
        updates,
        writes,
        aux_variables: _,
    } = &model.inscriptions;
    let on_flow = |flow| conditions.contains_key(flow) || updates.contains_key(flow);
    preconditions.contains_key(&node)
        || writes.contains_key(&node)
        || model.semantics.jumps.contains_key(&node)
        || model.nodes[node].outgoing.iter().any(on_flow)
}
