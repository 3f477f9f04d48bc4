//! Makes a repair in a model.
//!
//! Nodes and flows keep their indices, and what is new is appended, so the writer can tell what
//! changed by comparing two models. Only [`Repair::DeleteDuplicate`] removes anything.

use super::{AfterTimeout, Attachment, EVENT_BASED, Repair, reads_conditions};
use faultline_bpmn::{
    Endpoint, EventPosition, Flow, FlowId, Gateway, MessageFlow, Model, Node, NodeId, NodeKind,
    Trigger,
};
use std::cmp::Ordering;

impl Repair {
    /// The model with this repair. New ids end in `suffix`, or in that and a number.
    pub fn applied(&self, model: &Model, suffix: &str) -> Model {
        let mut editor = ModelEditor {
            model: model.clone(),
            suffix,
            flows_added: 0,
        };
        match *self {
            Self::Retype { gateway, to } => editor.retype(gateway, to),
            Self::Join {
                before,
                ref flows,
                kind,
            } => _ = editor.add_gateway(before, flows, kind),
            Self::Reconnect(ref attachments) => {
                for attachment in attachments {
                    editor.attach_flow(attachment.clone());
                }
            }
            Self::Connect { source, target } => _ = editor.add_flow(source, target),
            Self::Timeout { wait, then } => editor.add_timeout(wait, then),
            Self::DeleteDuplicate { flow, .. } => editor.delete_flow(flow),
            Self::Attach { event, host } => editor.attach_event(event, host),
            Self::Default { source, flow } => editor.give_default(source, flow),
        }
        editor.model
    }
}

fn gateway_tag(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Exclusive => "exclusiveGateway",
        Gateway::Parallel => "parallelGateway",
        Gateway::Inclusive => "inclusiveGateway",
        Gateway::Complex => "complexGateway",
        Gateway::EventBased { .. } => "eventBasedGateway",
    }
}

struct NewNode<'a> {
    /// What its id starts with.
    stem: &'a str,
    name: &'a str,
    tag: &'a str,
    kind: NodeKind,
}

struct ModelEditor<'a> {
    model: Model,
    /// Makes ids that the file does not have.
    suffix: &'a str,
    flows_added: usize,
}

impl ModelEditor<'_> {
    /// Adds a node in the same scope and lane as `beside`.
    fn add_node(&mut self, beside: NodeId, new: NewNode) -> NodeId {
        let beside = &self.model.nodes[beside];
        let id = format!("{}{}", new.stem, self.suffix);
        let node = Node {
            parent: beside.parent,
            lane: beside.lane,
            ..Node::new(id, new.name.to_owned(), new.tag, new.kind, beside.process)
        };
        self.model.add_node(node)
    }

    fn add_timer(&mut self, beside: NodeId, tag: &str, position: EventPosition) -> NodeId {
        let timer = NewNode {
            stem: "Timer",
            name: "Timeout",
            tag,
            kind: NodeKind::event(position, vec![Trigger::Timer]),
        };
        self.add_node(beside, timer)
    }

    fn add_end(&mut self, beside: NodeId, name: &str) -> NodeId {
        let end = NewNode {
            stem: "End",
            name,
            tag: "endEvent",
            kind: NodeKind::event(EventPosition::End, Vec::new()),
        };
        self.add_node(beside, end)
    }

    fn add_flow(&mut self, source: NodeId, target: NodeId) -> FlowId {
        self.flows_added += 1;
        self.model.add_flow(Flow {
            id: format!("Flow{}_{}", self.suffix, self.flows_added),
            name: String::new(),
            source,
            target,
            condition: None,
        })
    }

    /// Leads `flows`, which enter `before`, through a new gateway.
    fn add_gateway(&mut self, before: NodeId, flows: &[FlowId], kind: Gateway) -> NodeId {
        let new = NewNode {
            stem: "Gateway",
            name: "",
            tag: gateway_tag(kind),
            kind: NodeKind::Gateway(kind),
        };
        let gateway = self.add_node(before, new);
        let incoming = &mut self.model.nodes[before].incoming;
        incoming.retain(|flow| !flows.contains(flow));
        self.model.nodes[gateway].incoming = flows.to_vec();
        for &flow in flows {
            self.model.flows[flow].target = gateway;
        }
        self.add_flow(gateway, before);
        gateway
    }

    fn retype(&mut self, gateway: NodeId, to: Gateway) {
        let node = &mut self.model.nodes[gateway];
        node.kind = NodeKind::Gateway(to);
        node.tag = gateway_tag(to).to_owned();
        if !reads_conditions(to) {
            node.default = None;
            for &flow in &node.outgoing {
                self.model.flows[flow].condition = None;
            }
        }
    }

    fn attach_flow(&mut self, attachment: Attachment) {
        let problems = &mut self.model.problems;
        problems.retain(|problem| problem.element != attachment.id);
        if attachment.is_message {
            self.model.message_flows.push(MessageFlow {
                id: attachment.id,
                name: attachment.name,
                source: Endpoint::Node(attachment.source),
                target: Endpoint::Node(attachment.target),
            });
            return;
        }
        let flow = self.model.add_flow(Flow {
            id: attachment.id,
            name: attachment.name,
            source: attachment.source,
            target: attachment.target,
            condition: attachment.condition,
        });
        let source = &mut self.model.nodes[attachment.source];
        if attachment.is_default && source.default.is_none() {
            source.default = Some(flow);
        }
    }

    fn delete_flow(&mut self, deleted: FlowId) {
        self.model.flows.remove(deleted);
        let renumbered = |flow: FlowId| match flow.cmp(&deleted) {
            Ordering::Less => Some(flow),
            Ordering::Equal => None,
            Ordering::Greater => Some(flow - 1),
        };
        for node in &mut self.model.nodes {
            node.default = node.default.and_then(renumbered);
            for flows in [&mut node.incoming, &mut node.outgoing] {
                *flows = flows.iter().copied().filter_map(renumbered).collect();
            }
        }
    }

    fn attach_event(&mut self, event: NodeId, host: NodeId) {
        self.model.nodes[host].boundaries.push(event);
        let node = &mut self.model.nodes[event];
        node.tag = "boundaryEvent".to_owned();
        if let NodeKind::Event(event) = &mut node.kind {
            event.position = EventPosition::Boundary(Some(host));
        }
    }

    fn give_default(&mut self, source: NodeId, flow: Option<FlowId>) {
        let flow = flow.unwrap_or_else(|| {
            let end = self.add_end(source, "No condition holds");
            self.add_flow(source, end)
        });
        self.model.flows[flow].condition = None;
        self.model.nodes[source].default = Some(flow);
    }

    /// An activity gets a boundary timer. An event races with a timer after a new event-based
    /// gateway, and such a gateway gets one more path.
    fn add_timeout(&mut self, wait: NodeId, then: AfterTimeout) {
        let node = self.model.nodes[wait].clone();
        let timer = if node.activity().is_some() {
            let timer = self.add_timer(wait, "boundaryEvent", EventPosition::Boundary(Some(wait)));
            self.model.nodes[wait].boundaries.push(timer);
            timer
        } else {
            let race = match node.event() {
                Some(_) => self.add_gateway(wait, &node.incoming, EVENT_BASED),
                None => wait,
            };
            let timer = self.add_timer(wait, "intermediateCatchEvent", EventPosition::Catch);
            self.add_flow(race, timer);
            timer
        };
        let next = match (then, node.outgoing.first()) {
            (AfterTimeout::GoOn, Some(&flow)) => self.model.flows[flow].target,
            _ => self.add_end(wait, "Timed out"),
        };
        self.add_flow(timer, next);
    }
}
