//! Compiles one side of a split model, beside black boxes in place of the other.

use super::PoolSplit;
use crate::service::{EventKind, Service, ServiceChannel};
use faultline_base::Result;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{Endpoint, Gateway, MessageFlowId, Model, Node, NodeId, NodeKind, PoolId};
use faultline_check::net::{ElementId, Guard, Label, Net, PlaceId, Role};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Service,
    Partner,
}

impl Side {
    fn of(is_in_service: bool) -> Self {
        if is_in_service {
            Self::Service
        } else {
            Self::Partner
        }
    }
}

impl PoolSplit {
    /// The service, whose conversation has to take place.
    pub fn service(&self, data: &Data, options: &Options) -> Result<Service> {
        let service = self.optional_service(data, options)?;
        Ok(Service {
            has_begun: has_begun(&self.model, &service.net),
            ..service
        })
    }

    /// The service where it need not be called at all: as a partner, or beside one that is drawn.
    pub fn optional_service(&self, data: &Data, options: &Options) -> Result<Service> {
        self.compile_side(Side::Service, data, options)
    }

    /// All other pools together, as one partner.
    pub fn partner(&self, data: &Data, options: &Options) -> Result<Service> {
        self.compile_side(Side::Partner, data, options)
    }

    fn side_of(&self, end: Endpoint) -> Side {
        Side::of(self.is_in_service(end))
    }

    fn compile_side(&self, side: Side, data: &Data, options: &Options) -> Result<Service> {
        let model = self.with_only(side);
        let compiled = compile(&model, data, options)?;
        let channels = self.channels.iter().map(|(name, flows)| {
            let is_output = self.side_of(self.model.message_flows[flows[0]].source) == side;
            ServiceChannel {
                name: name.clone(),
                kind: if is_output {
                    EventKind::Receive
                } else {
                    EventKind::Send
                },
                elements: flows.iter().map(|&flow| element_of(&model, flow)).collect(),
                initial: 0,
            }
        });
        let service = Service::new(
            Rc::new(compiled.net),
            data.clone(),
            channels.collect(),
            |label| taken_messages(&model, label),
        )?;
        Ok(Service {
            assumptions: compiled.assumptions,
            ..service
        })
    }

    /// The model in which the other side does nothing. Its nodes stay as idle gateways, so that no
    /// index changes.
    fn with_only(&self, side: Side) -> Model {
        let is_kept = |process| Side::of(self.is_service_process(process)) == side;
        let mut model = self.model.clone();
        for node in &mut model.nodes {
            if !is_kept(node.process) {
                node.kind = NodeKind::Gateway(Gateway::Exclusive);
            }
        }
        for (id, process) in model.processes.iter_mut_enumerated() {
            if !is_kept(id) {
                process.children.clear();
            }
        }
        for flow in &mut model.message_flows {
            for end in [&mut flow.source, &mut flow.target] {
                if self.side_of(*end) != side {
                    // A process without a pool has no border of its own, and that of any pool
                    // stands for the environment.
                    *end = Endpoint::Pool(self.pool_of(*end).unwrap_or(PoolId::new(0)));
                }
            }
        }
        model
    }
}

/// A net's elements are the model's nodes, then its sequence flows, then its message flows.
fn element_of(model: &Model, flow: MessageFlowId) -> ElementId {
    ElementId::new(model.nodes.len() + model.flows.len() + flow.index())
}

/// Beside a black box, a parallel multiple event fires in one step, whose label names just one of
/// its messages. It takes them all.
fn taken_messages(model: &Model, label: &Label) -> Vec<ElementId> {
    let node = NodeId::new(label.element.index());
    let event = model.nodes.get(node).and_then(Node::event);
    if !label.external || !event.is_some_and(|event| event.parallel) {
        return label.receives.clone();
    }
    model
        .message_flows
        .iter_enumerated()
        .filter(|(_, flow)| flow.target == Endpoint::Node(node))
        .map(|(id, _)| element_of(model, id))
        .collect()
}

/// Holds once a process has started. Until then it has no token, and a partner that never calls it
/// would do. A start takes the token of an auxiliary place, which is thereafter empty.
fn has_begun(model: &Model, net: &Net) -> Guard {
    let is_start = |node: &Node| node.parent.is_none() && node.incoming.is_empty();
    let permits_start = |&place: &PlaceId| {
        let place = &net.places[place];
        place.role == Role::Auxiliary
            && model.nodes.get(place.element.index()).is_some_and(is_start)
    };
    let arcs = net
        .transitions
        .iter()
        .flat_map(|transition| &transition.takes);
    let permits = arcs.map(|&(place, _)| place).filter(permits_start);
    let has_begun = Guard::any(permits.map(|place| Guard::is(place, 0)));
    if has_begun.is_false() {
        Guard::TRUE
    } else {
        has_begun
    }
}
