//! Compiles a choreography, and writes on each step the message that it sends.
//!
//! The compiler knows no participants. It is given a two-way task as one that writes to a black box
//! and waits for its answer, which takes two steps in each round. Afterwards both steps become
//! sendings, from participant to participant.

use super::script::{Interactions, Message, Peer};
use faultline_base::Result;
use faultline_bpmn::compile::{Compiled, Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{
    Activity, ActivityKind, Endpoint, ExchangedMessage, Flow, MessageFlow, Model, Node, NodeId,
    NodeKind, Pool,
};
use faultline_check::net::{Element, ElementId, Net, Phase, name_events};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the compiler assumes of the black boxes, which the user never drew.
const OF_BLACK_BOXES: &str = "What no modelled pool sends";

/// Adds the participants and their messages to the model.
pub fn compile_choreography(
    model: &mut Model,
    script: &Interactions,
    data: &Data,
    options: &Options,
) -> Result<Compiled> {
    let (first_pool, first_flow) = (model.pools.len(), model.message_flows.len());
    let pools = script.peers.iter().map(|(name, id)| Pool {
        id: id.clone(),
        name: name.clone(),
        process: None,
        file: 0,
    });
    model.pools.extend(pools);
    let messages = in_pairs(model, script);
    let mut taken = FxHashSet::default();
    let mut flows = FxHashMap::default();
    for (&node, messages) in &messages {
        flows.insert(node, model.message_flows.len() - first_flow);
        if let NodeKind::Activity(activity) = &mut model.nodes[node].kind {
            let ends = |it: &Message| {
                [it.sender, it.receiver].map(|peer| script.peer_name(peer).to_owned())
            };
            activity.exchange = messages
                .iter()
                .map(|it| ExchangedMessage {
                    ends: ends(it),
                    name: it.name.clone(),
                })
                .collect();
        }
        for (index, message) in messages.iter().enumerate() {
            let ends = [
                Endpoint::Node(node),
                Endpoint::Pool((first_pool + messages[0].receiver).into()),
            ];
            let (id, name) = (unique(&mut taken, &message.id), message.name.clone());
            model.message_flows.push(MessageFlow {
                id,
                name,
                source: ends[index],
                target: ends[1 - index],
            });
        }
    }
    for (&node, members) in &script.members {
        if let NodeKind::Activity(activity) = &mut model.nodes[node].kind {
            activity.participants = members
                .iter()
                .map(|&peer| script.peer_name(peer).to_owned())
                .collect();
        }
    }
    let mut compiled = compile(model, data, options)?;
    compiled
        .assumptions
        .retain(|assumption| !assumption.starts_with(OF_BLACK_BOXES));

    // The net's elements are the model's nodes, flows, message flows and pools, in that order.
    let first_flow = model.nodes.len() + model.flows.len() + first_flow;
    let first_pool = model.nodes.len() + model.flows.len() + model.message_flows.len() + first_pool;
    let calls: FxHashMap<&str, NodeId> = script
        .casts
        .keys()
        .map(|&call| (&*model.nodes[call].id, call))
        .collect();
    let Net {
        elements,
        instances,
        transitions,
        ..
    } = &mut compiled.net;
    let elements = Rc::make_mut(elements);
    let mut events: FxHashMap<(ElementId, [Peer; 2]), ElementId> = FxHashMap::default();
    let mut used = FxHashSet::default();
    for label in transitions
        .iter_mut()
        .map(|transition| &mut transition.label)
    {
        let node = NodeId::new(label.element.index());
        let Some(messages) = messages
            .get(&node)
            .filter(|_| label.sends.len() + label.receives.len() > 0)
        else {
            continue;
        };
        let index = if matches!(label.phase, Phase::Begin(_)) {
            0
        } else {
            messages.len() - 1
        };
        let (message, flow) = (
            &messages[index],
            ElementId::new(first_flow + flows[&node] + index),
        );
        let around: Vec<NodeId> = scopes(&instances[label.instance])
            .filter_map(|id| calls.get(id).copied())
            .collect();
        let players = [message.sender, message.receiver].map(|peer| script.player(peer, &around));
        let event = *events.entry((flow, players)).or_insert_with(|| {
            let [from, to] = players.map(|peer| ElementId::new(first_pool + peer));
            let phrase = format!(
                "the message \"{}\" from {}",
                message.name, elements[from].phrase
            );
            let element = Element {
                phrase,
                ends: Some((from, to)),
                is_action: true,
                ..elements[flow].clone()
            };
            if used.insert(flow) {
                elements[flow] = element;
                return flow;
            }
            elements.push(Element {
                id: unique(&mut taken, &element.id),
                ..element
            })
        });
        let label = Rc::make_mut(label);
        (label.sends, label.receives, label.external) = (vec![event], Vec::new(), false);
    }
    name_events(elements, events.into_values());
    Ok(compiled)
}

/// The ids of the calls and repeated scopes in the name of an instance, outermost first.
pub(super) fn scopes(instance: &str) -> impl Iterator<Item = &str> {
    instance
        .split('/')
        .filter_map(|part| part.split(['#', '*']).next())
        .filter(|id| !id.is_empty())
}

fn unique(taken: &mut FxHashSet<String>, id: &str) -> String {
    let numbered = (2..).map(|number| format!("{id}.{number}"));
    std::iter::once(id.to_owned())
        .chain(numbered)
        .find(|id| taken.insert(id.clone()))
        .unwrap_or_default()
}

/// The messages by task, at most two each. A task with more, which BPMN forbids, becomes a row of
/// tasks.
fn in_pairs(model: &mut Model, script: &Interactions) -> BTreeMap<NodeId, Vec<Message>> {
    let mut all = script.messages.clone();
    for (&task, messages) in script
        .messages
        .iter()
        .filter(|(_, messages)| messages.len() > 2)
    {
        all.remove(&task);
        if let NodeKind::Activity(activity) = &mut model.nodes[task].kind {
            activity.kind = ActivityKind::Subprocess;
        }
        let mut before = None;
        for (number, message) in (1..).zip(messages) {
            let (id, process) = (
                format!("{}.{number}", model.nodes[task].id),
                model.nodes[task].process,
            );
            let kind = NodeKind::Activity(Activity::default());
            let part = Node::new(
                id.clone(),
                message.name.clone(),
                "choreographyTask",
                kind,
                process,
            );
            let target = model.add_node(Node {
                parent: Some(task),
                ..part
            });
            if let Some(source) = before.replace(target) {
                model.add_flow(Flow {
                    id: format!("{id}.flow"),
                    name: String::new(),
                    source,
                    target,
                    condition: None,
                });
            }
            all.insert(target, vec![message.clone()]);
        }
    }
    all
}
