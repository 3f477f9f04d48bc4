//! The kinds of repair: what each does to a model, and how it is put in words.

use faultline_base::text::listed;
use faultline_bpmn::*;

pub const EVENT_BASED: Gateway = Gateway::EventBased {
    instantiate: false,
    parallel: false,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    Retype {
        gateway: NodeId,
        to: Gateway,
    },
    /// A new gateway takes these flows, and leads to the node that they entered.
    Join {
        before: NodeId,
        flows: Vec<FlowId>,
        kind: Gateway,
    },
    Reconnect(Vec<Attachment>),
    /// A new flow.
    Connect {
        source: NodeId,
        target: NodeId,
    },
    /// A timer ends the wait. After it the process goes on as if the wait were over, or else ends.
    Timeout {
        wait: NodeId,
        goes_on: bool,
    },
    /// Deletes a flow that has a twin between the same two nodes.
    DeleteTwin {
        source: NodeId,
        flow: FlowId,
    },
    /// Makes a catching event a boundary event of the activity that it lies on.
    Attach {
        event: NodeId,
        host: NodeId,
    },
    /// Gives a node a default: this flow, or else a new one to a new end event.
    Default {
        source: NodeId,
        flow: Option<FlowId>,
    },
}

/// A loose flow of the file, with both of its ends chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub condition: Option<String>,
    /// Whether its source names it as the default.
    pub is_default: bool,
    pub is_message: bool,
    pub ends: [NodeId; 2],
}

/// The XML tag and the words for a type of gateway.
fn spelled(kind: Gateway) -> (&'static str, &'static str) {
    match kind {
        Gateway::Exclusive => ("exclusiveGateway", "an exclusive"),
        Gateway::Parallel => ("parallelGateway", "a parallel"),
        Gateway::Inclusive => ("inclusiveGateway", "an inclusive"),
        Gateway::Complex => ("complexGateway", "a complex"),
        Gateway::EventBased { .. } => ("eventBasedGateway", "an event-based"),
    }
}

fn reads_conditions(kind: Gateway) -> bool {
    !matches!(kind, Gateway::Parallel | Gateway::EventBased { .. })
}

fn joining(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Parallel => "waits for all of its paths",
        Gateway::Inclusive | Gateway::Complex => "waits for just the paths that were started",
        _ => "lets each path through as it comes",
    }
}

fn splitting(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Exclusive => "takes just one path",
        Gateway::Parallel => "starts all of its paths",
        Gateway::Inclusive | Gateway::Complex => "starts one or more of its paths",
        Gateway::EventBased { .. } => "takes the path whose event comes first",
    }
}

/// Changes a model. What is new lies past the old lengths, and only [`Repair::DeleteTwin`] removes
/// anything.
struct Builder<'a> {
    model: Model,
    /// Makes ids that the file does not have.
    suffix: &'a str,
    flows_added: usize,
}

impl Builder<'_> {
    fn node(
        &mut self,
        beside: NodeId,
        (stem, name, tag): (&str, &str, &str),
        kind: NodeKind,
    ) -> NodeId {
        let Node {
            process,
            parent,
            lane,
            ..
        } = self.model.nodes[beside];
        let node = Node::new(
            format!("{stem}{}", self.suffix),
            name.to_owned(),
            tag,
            kind,
            process,
        );
        self.model.add_node(Node {
            parent,
            lane,
            ..node
        })
    }

    fn event(
        &mut self,
        beside: NodeId,
        words: (&str, &str, &str),
        position: EventPosition,
    ) -> NodeId {
        let triggers = Vec::from_iter((position != EventPosition::End).then_some(Trigger::Timer));
        self.node(beside, words, NodeKind::event(position, triggers))
    }

    fn flow(&mut self, source: NodeId, target: NodeId) -> FlowId {
        self.flows_added += 1;
        let id = format!("Flow{}_{}", self.suffix, self.flows_added);
        self.model.add_flow(Flow {
            id,
            name: String::new(),
            source,
            target,
            condition: None,
        })
    }

    fn gateway_before(&mut self, before: NodeId, flows: &[FlowId], kind: Gateway) -> NodeId {
        let gateway = self.node(
            before,
            ("Gateway", "", spelled(kind).0),
            NodeKind::Gateway(kind),
        );
        self.model.nodes[before]
            .incoming
            .retain(|flow| !flows.contains(flow));
        self.model.nodes[gateway].incoming = flows.to_vec();
        flows
            .iter()
            .for_each(|&flow| self.model.flows[flow].target = gateway);
        self.flow(gateway, before);
        gateway
    }

    fn retype(&mut self, gateway: NodeId, to: Gateway) {
        let node = &mut self.model.nodes[gateway];
        (node.kind, node.tag) = (NodeKind::Gateway(to), spelled(to).0.to_owned());
        if !reads_conditions(to) {
            node.default = None;
            node.outgoing
                .iter()
                .for_each(|&flow| self.model.flows[flow].condition = None);
        }
    }

    fn attach(&mut self, attachment: &Attachment) {
        let Attachment {
            id,
            name,
            condition,
            is_default,
            is_message,
            ends: [source, target],
        } = attachment.clone();
        self.model.problems.retain(|problem| problem.element != id);
        if is_message {
            let [source, target] = [source, target].map(Endpoint::Node);
            self.model.message_flows.push(MessageFlow {
                id,
                name,
                source,
                target,
            });
        } else {
            let flow = self.model.add_flow(Flow {
                id,
                name,
                source,
                target,
                condition,
            });
            let default = &mut self.model.nodes[source].default;
            *default = default.or(is_default.then_some(flow));
        }
    }

    fn delete(&mut self, deleted: FlowId) {
        self.model.flows.remove(deleted);
        let moved =
            |flow: FlowId| (flow != deleted).then(|| if flow > deleted { flow - 1 } else { flow });
        for node in &mut self.model.nodes {
            node.default = node.default.and_then(moved);
            for flows in [&mut node.incoming, &mut node.outgoing] {
                *flows = flows.iter().copied().filter_map(moved).collect();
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
            let end = self.event(
                source,
                ("End", "No condition holds", "endEvent"),
                EventPosition::End,
            );
            self.flow(source, end)
        });
        self.model.flows[flow].condition = None;
        self.model.nodes[source].default = Some(flow);
    }

    fn time_out(&mut self, wait: NodeId, goes_on: bool) {
        let node = self.model.nodes[wait].clone();
        let timer = if node.activity().is_some() {
            let timer = self.event(
                wait,
                ("Timer", "Timeout", "boundaryEvent"),
                EventPosition::Boundary(Some(wait)),
            );
            self.model.nodes[wait].boundaries.push(timer);
            timer
        } else {
            let race = if node.event().is_some() {
                self.gateway_before(wait, &node.incoming, EVENT_BASED)
            } else {
                wait
            };
            let timer = self.event(
                wait,
                ("Timer", "Timeout", "intermediateCatchEvent"),
                EventPosition::Catch,
            );
            self.flow(race, timer);
            timer
        };
        let next = match node.outgoing.first().filter(|_| goes_on) {
            Some(&flow) => self.model.flows[flow].target,
            None => self.event(wait, ("End", "Timed out", "endEvent"), EventPosition::End),
        };
        self.flow(timer, next);
    }
}

impl Repair {
    /// The model with this repair. New ids end in `suffix`, or in that and a number.
    pub fn applied(&self, model: &Model, suffix: &str) -> Model {
        let mut builder = Builder {
            model: model.clone(),
            suffix,
            flows_added: 0,
        };
        match self {
            Self::Retype { gateway, to } => builder.retype(*gateway, *to),
            Self::Join {
                before,
                flows,
                kind,
            } => _ = builder.gateway_before(*before, flows, *kind),
            Self::Reconnect(attachments) => attachments
                .iter()
                .for_each(|attachment| builder.attach(attachment)),
            Self::Connect { source, target } => _ = builder.flow(*source, *target),
            Self::Timeout { wait, goes_on } => builder.time_out(*wait, *goes_on),
            Self::DeleteTwin { flow, .. } => builder.delete(*flow),
            Self::Attach { event, host } => builder.attach_event(*event, *host),
            Self::Default { source, flow } => builder.give_default(*source, *flow),
        }
        builder.model
    }

    /// The node that it is about. Two repairs at one node are variants of one idea.
    pub fn place(&self) -> NodeId {
        match self {
            Self::Retype { gateway: node, .. }
            | Self::Join { before: node, .. }
            | Self::Connect { target: node, .. }
            | Self::DeleteTwin { source: node, .. }
            | Self::Attach { event: node, .. }
            | Self::Default { source: node, .. }
            | Self::Timeout { wait: node, .. } => *node,
            Self::Reconnect(attachments) => attachments[0].ends[1],
        }
    }

    /// What to do, in lower case, and a sentence on what comes of it. `model` is the one before the
    /// repair.
    pub fn words(&self, model: &Model) -> (String, String) {
        let phrase = |node: &NodeId| model.phrase(*node);
        match self {
            Self::Retype { gateway, to } => {
                let node = &model.nodes[*gateway];
                let roles = [
                    (node.incoming.len(), joining(*to)),
                    (node.outgoing.len(), splitting(*to)),
                ];
                let does = listed(
                    roles
                        .iter()
                        .filter(|(flows, _)| *flows > 1)
                        .map(|(_, does)| does),
                    "and",
                );
                let is_conditional = |&flow: &FlowId| model.flows[flow].condition.is_some();
                let loses = !reads_conditions(*to) && node.outgoing.iter().any(is_conditional);
                let loss = if loses {
                    " The conditions on its paths are removed."
                } else {
                    ""
                };
                (
                    format!("change {} to {} gateway", phrase(gateway), spelled(*to).1),
                    format!("It then {does}.{loss}"),
                )
            }
            Self::Join {
                before,
                flows,
                kind,
            } => {
                let role = if *kind == Gateway::Exclusive {
                    "merge"
                } else {
                    "join"
                };
                let sources = listed(
                    flows.iter().map(|&flow| phrase(&model.flows[flow].source)),
                    "and",
                );
                let effect = format!("It takes the paths from {sources}, and {}.", joining(*kind));
                (
                    format!("add {} {role} before {}", spelled(*kind).1, phrase(before)),
                    effect,
                )
            }
            Self::Reconnect(attachments) => {
                let ends = |it: &Attachment| {
                    format!("from {} to {}", phrase(&it.ends[0]), phrase(&it.ends[1]))
                };
                match &attachments[..] {
                    [one] => (
                        format!("reconnect the loose flow {}", ends(one)),
                        "It then counts in every run.".into(),
                    ),
                    all => (
                        format!("reconnect {} loose flows", all.len()),
                        format!("They then lead {}.", listed(all.iter().map(ends), "and")),
                    ),
                }
            }
            Self::Connect { source, target } => (
                format!("add a flow from {} to {}", phrase(source), phrase(target)),
                format!("A run can then reach {}.", phrase(target)),
            ),
            Self::DeleteTwin { source, flow } => {
                let target = phrase(&model.flows[*flow].target);
                (
                    format!(
                        "delete the duplicate flow from {} to {target}",
                        phrase(source)
                    ),
                    "The other one stays.".to_owned(),
                )
            }
            Self::Attach { event, host } => (
                format!("attach {} to {}", phrase(event), phrase(host)),
                "It then interrupts that activity, on whose border it is drawn.".to_owned(),
            ),
            Self::Default { source, flow: None } => (
                format!(
                    "add a default flow from {} to a new end event",
                    phrase(source)
                ),
                "Where no condition is true, this path then ends.".to_owned(),
            ),
            Self::Default {
                source,
                flow: Some(flow),
            } => (
                format!(
                    "make the flow to {} the default flow of {}",
                    phrase(&model.flows[*flow].target),
                    phrase(source)
                ),
                "It loses its condition, and is taken where no other is true.".to_owned(),
            ),
            Self::Timeout { wait, goes_on } => {
                let then = if *goes_on {
                    "the process goes on without it"
                } else {
                    "this path ends"
                };
                (
                    format!("add a timeout to {}", phrase(wait)),
                    format!("If nothing comes in time, {then}."),
                )
            }
        }
    }
}
