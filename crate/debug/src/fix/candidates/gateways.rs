//! Repairs that change how paths split, join or race.

use crate::fix::repair::{AfterTimeout, EVENT_BASED, Repair};
use crate::fix::structure::{fitting_types, joining_type};
use faultline_bpmn::structure::Dominance;
use faultline_bpmn::{
    ActivityKind, Endpoint, EventPosition, FlowId, Gateway, Model, Node, NodeId, Trigger,
};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Pairs of a node's incoming flows are compared, so a node with more gets no new join.
const MAX_JOINED_FLOWS: usize = 16;

/// The changes of a gateway's type.
#[derive(Default)]
pub struct Retypings {
    /// Those that the drawing around it calls for.
    pub expected: Vec<Repair>,
    pub others: Vec<Repair>,
}

pub fn retypings(model: &Model, dominance: &Dominance, gateway: NodeId) -> Retypings {
    let mut retypings = Retypings::default();
    let node = &model.nodes[gateway];
    let is_fork = node.incoming.len() > 1 || node.outgoing.len() > 1;
    let (Some(current), true) = (node.gateway(), is_fork) else {
        return retypings;
    };
    let mut expected = Vec::new();
    if !is_event_based(node) {
        expected.extend(fitting_types(model, dominance, gateway));
        let leads_to_race = |&flow: &FlowId| {
            let target = &model.nodes[model.flows[flow].target];
            can_race(target) && target.incoming.len() == 1
        };
        if node.outgoing.len() > 1 && node.outgoing.iter().all(leads_to_race) {
            let to = EVENT_BASED;
            retypings.expected.push(Repair::Retype { gateway, to });
        }
    }
    for to in [Gateway::Exclusive, Gateway::Parallel, Gateway::Inclusive] {
        if to == current {
            continue;
        }
        if expected.contains(&to) {
            retypings.expected.push(Repair::Retype { gateway, to });
        } else {
            retypings.others.push(Repair::Retype { gateway, to });
        }
    }
    retypings
}

/// A gateway for each group of incoming flows that the node joins in another way than they were
/// split.
pub fn joins(model: &Model, dominance: &Dominance, before: NodeId) -> Vec<Repair> {
    let node = &model.nodes[before];
    if !(2..=MAX_JOINED_FLOWS).contains(&node.incoming.len()) {
        return Vec::new();
    }
    let incoming = node.incoming.iter();
    let (back, forward): (Vec<FlowId>, Vec<FlowId>) =
        incoming.partition(|&&flow| dominance.dominates(before, flow));
    // `None` stands for paths that come from different start events.
    let mut splits: IndexSet<Option<NodeId>, FxBuildHasher> = IndexSet::default();
    for (index, &one) in forward.iter().enumerate() {
        for &other in &forward[..index] {
            splits.insert(dominance.common_dominator(one, other));
        }
    }
    let mut groups = Vec::new();
    for split in splits {
        let mut flows = forward.clone();
        if let Some(split) = split {
            flows.retain(|&flow| dominance.dominates(split, flow));
        }
        groups.push((flows, joining_type(model, split)));
    }
    let is_loop_entry = !back.is_empty() && forward.len() == 1;
    if is_loop_entry {
        groups.push((node.incoming.clone(), Gateway::Exclusive));
    }

    let current = match node.gateway() {
        Some(_) => joining_type(model, Some(before)),
        None => Gateway::Exclusive,
    };
    let only_joins = node.gateway().is_some() && node.outgoing.len() <= 1;
    let mut repairs = Vec::new();
    for (flows, kind) in groups {
        let retyping_suffices = only_joins && flows == node.incoming;
        if kind != current && !retyping_suffices {
            repairs.push(Repair::Join {
                before,
                flows,
                kind,
            });
        }
    }
    repairs
}

/// For a node at which a run waits for ever. One after an event-based gateway waits there.
pub fn timeouts(model: &Model, stuck: NodeId) -> Vec<Repair> {
    let incoming = model.nodes[stuck].incoming.iter();
    let mut sources = incoming.map(|&flow| model.flows[flow].source);
    let race = sources.find(|&source| is_event_based(&model.nodes[source]));
    let wait = race.unwrap_or(stuck);
    let node = &model.nodes[wait];
    let mut message_flows = model.message_flows.iter();
    let receives = message_flows.any(|flow| flow.target == Endpoint::Node(wait));
    let waits = is_event_based(node) || can_race(node) || (receives && node.activity().is_some());
    if !waits || node.incoming.is_empty() {
        return Vec::new();
    }
    let timeout = |then| Repair::Timeout { wait, then };
    if !is_event_based(node) && node.outgoing.len() == 1 {
        vec![timeout(AfterTimeout::GoOn), timeout(AfterTimeout::End)]
    } else {
        vec![timeout(AfterTimeout::End)]
    }
}

fn is_event_based(node: &Node) -> bool {
    matches!(node.gateway(), Some(Gateway::EventBased { .. }))
}

/// Whether BPMN lets the node follow an event-based gateway.
fn can_race(node: &Node) -> bool {
    let mut triggers = node.triggers().iter();
    let is_link = triggers.any(|trigger| matches!(trigger, Trigger::Link(_)));
    let is_receive_task = matches!(node.activity_kind(), Some(ActivityKind::Receive { .. }));
    (node.position() == Some(EventPosition::Catch) && !is_link)
        || (is_receive_task && node.boundaries.is_empty())
}
