//! Compiles a choreography, and writes on each step the message that it sends.
//!
//! The compiler knows no participants. It is given a two-way task as one that writes to a black box
//! and waits for its answer, which takes two steps in each round. Afterwards both steps become
//! sendings, from participant to participant.

use crate::interactions::{Interactions, Message, Peer};
use faultline_base::Result;
use faultline_base::names::{FreshNames, Spelling};
use faultline_bpmn::compile::{Compiled, Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{
    Activity, ActivityKind, Endpoint, ExchangedMessage, MessageFlow, Model, Node, NodeId, NodeKind,
    Pool,
};
use faultline_check::net::{Element, ElementId, Elements, Net, Phase, name_events};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the compiler assumes of the black boxes, which the user never drew.
const OF_BLACK_BOXES: &str = "What no modelled pool sends";

/// BPMN allows a task a request and a reply.
const MAX_MESSAGES_PER_TASK: usize = 2;

/// The ids of a message flow that is used several times: `flow`, `flow.2` and so on.
struct Dotted;

impl Spelling for Dotted {
    fn stem(wanted: &str) -> String {
        wanted.to_owned()
    }

    fn numbered(stem: &str, number: usize) -> String {
        format!("{stem}.{number}")
    }
}

/// The pools and message flows that stand for the interactions.
struct BlackBoxes<'a> {
    interactions: &'a Interactions,
    /// The position of the first peer among the model's pools.
    first_pool: usize,
    /// The messages of each task, with their positions among the model's message flows.
    flows: FxHashMap<NodeId, Vec<(Message, usize)>>,
    flow_ids: FreshNames<Dotted>,
    /// The element for a message flow between these players.
    events: FxHashMap<(ElementId, [ElementId; 2]), ElementId>,
    /// The message flows whose own element has become an event.
    used_flows: FxHashSet<ElementId>,
}

/// Adds the participants and their messages to the model.
pub fn compile_choreography(
    model: &mut Model,
    interactions: &Interactions,
    data: &Data,
    options: &Options,
) -> Result<Compiled> {
    let mut black_boxes = BlackBoxes::add_pools(model, interactions);
    for (task, messages) in split_long_tasks(model, interactions) {
        black_boxes.add_message_flows(model, task, messages);
    }
    for (&node, members) in &interactions.members {
        if let NodeKind::Activity(activity) = &mut model.nodes[node].kind {
            let names = members.iter().map(|&peer| interactions.peer_name(peer));
            activity.participants = names.map(str::to_owned).collect();
        }
    }
    let mut compiled = compile(model, data, options)?;
    compiled
        .assumptions
        .retain(|assumption| !assumption.starts_with(OF_BLACK_BOXES));
    black_boxes.label_steps(model, &mut compiled.net);
    Ok(compiled)
}

impl<'a> BlackBoxes<'a> {
    fn add_pools(model: &mut Model, interactions: &'a Interactions) -> Self {
        let first_pool = model.pools.len();
        for (name, id) in &interactions.peers {
            model.pools.push(Pool {
                id: id.clone(),
                name: name.clone(),
                process: None,
                file: 0,
            });
        }
        Self {
            interactions,
            first_pool,
            flows: FxHashMap::default(),
            flow_ids: FreshNames::default(),
            events: FxHashMap::default(),
            used_flows: FxHashSet::default(),
        }
    }

    /// The request goes from the task to its receiver's pool, and the reply comes back from there.
    fn add_message_flows(&mut self, model: &mut Model, task: NodeId, messages: Vec<Message>) {
        if let NodeKind::Activity(activity) = &mut model.nodes[task].kind {
            let name = |peer: Peer| self.interactions.peer_name(peer).to_owned();
            let exchanged = |message: &Message| ExchangedMessage {
                ends: [name(message.sender), name(message.receiver)],
                name: message.name.clone(),
            };
            activity.exchange = messages.iter().map(exchanged).collect();
        }
        let own = Endpoint::Node(task);
        let partner = Endpoint::Pool((self.first_pool + messages[0].receiver).into());
        let request_and_reply = [(own, partner), (partner, own)];
        for (message, (source, target)) in messages.into_iter().zip(request_and_reply) {
            let position = model.message_flows.len();
            model.message_flows.push(MessageFlow {
                id: self.flow_ids.fresh(&message.id),
                name: message.name.clone(),
                source,
                target,
            });
            self.flows
                .entry(task)
                .or_default()
                .push((message, position));
        }
    }

    /// Makes each step that talks to a black box the sending of an event.
    fn label_steps(&mut self, model: &Model, net: &mut Net) {
        // The net's elements are the model's nodes, flows, message flows and pools, in that order.
        let first_flow = model.nodes.len() + model.flows.len();
        let first_peer = first_flow + model.message_flows.len() + self.first_pool;
        let calls = self.interactions.casts.keys();
        let calls: FxHashMap<&str, NodeId> = calls
            .map(|&call| (model.nodes[call].id.as_str(), call))
            .collect();
        let flows = std::mem::take(&mut self.flows);
        let elements = Rc::make_mut(&mut net.elements);
        for transition in &mut net.transitions {
            let label = &mut transition.label;
            if label.sends.is_empty() && label.receives.is_empty() {
                continue;
            }
            let Some(flows) = flows.get(&NodeId::new(label.element.index())) else {
                continue;
            };
            let (message, position) = match label.phase {
                Phase::Begin(_) => &flows[0],
                _ => &flows[flows.len() - 1],
            };
            let enclosing_calls: Vec<NodeId> = scopes(&net.instances[label.instance])
                .filter_map(|id| calls.get(id).copied())
                .collect();
            let players = [message.sender, message.receiver].map(|peer| {
                ElementId::new(first_peer + self.interactions.player(peer, &enclosing_calls))
            });
            let flow = ElementId::new(first_flow + position);
            let label = Rc::make_mut(label);
            label.sends = vec![self.event(elements, flow, &message.name, players)];
            label.receives = Vec::new();
            label.external = false;
        }
        name_events(elements, self.events.values().copied());
    }

    /// The element for a message flow between these pools. The flow's own element serves the first
    /// pair, and each further cast of a called choreography gets a copy.
    fn event(
        &mut self,
        elements: &mut Elements,
        flow: ElementId,
        name: &str,
        players: [ElementId; 2],
    ) -> ElementId {
        if let Some(&known) = self.events.get(&(flow, players)) {
            return known;
        }
        let [sender, receiver] = players;
        let mut element = Element {
            phrase: format!("the message \"{name}\" from {}", elements[sender].phrase),
            ends: Some((sender, receiver)),
            is_action: true,
            ..elements[flow].clone()
        };
        let event = if self.used_flows.insert(flow) {
            elements[flow] = element;
            flow
        } else {
            element.id = self.flow_ids.fresh(&element.id);
            elements.push(element)
        };
        self.events.insert((flow, players), event);
        event
    }
}

/// The ids of the calls and repeated scopes in the name of an instance, outermost first.
pub(crate) fn scopes(instance: &str) -> impl Iterator<Item = &str> {
    instance
        .split('/')
        .filter_map(|part| part.split(['#', '*']).next())
        .filter(|id| !id.is_empty())
}

/// The messages by task. A task with more than BPMN allows becomes a sequence of one-way tasks.
fn split_long_tasks(
    model: &mut Model,
    interactions: &Interactions,
) -> BTreeMap<NodeId, Vec<Message>> {
    let mut by_task = BTreeMap::new();
    for (&task, messages) in &interactions.messages {
        if messages.len() <= MAX_MESSAGES_PER_TASK {
            by_task.insert(task, messages.clone());
            continue;
        }
        if let NodeKind::Activity(activity) = &mut model.nodes[task].kind {
            activity.kind = ActivityKind::Subprocess;
        }
        let process = model.nodes[task].process;
        let mut previous = None;
        for (number, message) in (1..).zip(messages) {
            let id = format!("{}.{number}", model.nodes[task].id);
            let flow_id = format!("{id}.flow");
            let kind = NodeKind::Activity(Activity::default());
            let part = model.add_node(Node {
                parent: Some(task),
                ..Node::new(id, message.name.clone(), "choreographyTask", kind, process)
            });
            if let Some(previous) = previous {
                model.connect(flow_id, previous, part);
            }
            previous = Some(part);
            by_task.insert(part, vec![message.clone()]);
        }
    }
    by_task
}
