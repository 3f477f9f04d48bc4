//! One side of a BPMN collaboration as a service.
//!
//! The other side is turned into black boxes and the model is compiled again, so the pool means
//! exactly what it means in the stepper beside a black box. In particular, a pool that a message
//! starts holds one conversation.

mod side;

use faultline_base::graph::reachable;
use faultline_base::names::SpacedNames;
use faultline_bpmn::{
    ActivityKind, Endpoint, MessageFlow, MessageFlowId, Model, NodeId, PoolId, ProcessId,
};
use faultline_check::net::{Element, ElementId, ElementKind, Net};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// A model cut in two: the service with the processes that it calls, and all the rest.
pub struct PoolSplit {
    /// With a message flow for each throw and catch that only their message's name connects.
    pub(super) model: Model,
    service_processes: FxHashSet<ProcessId>,
    /// The flows of each channel between the two sides, by its name.
    pub(super) channels: IndexMap<String, Vec<MessageFlowId>>,
}

/// Which message flows make one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelGrouping {
    PerFlow,
    /// Flows that share their name, direction and partner.
    ByName,
}

/// Flows with the same key are one channel.
#[derive(PartialEq, Eq, Hash)]
struct ChannelKey<'a> {
    name: &'a str,
    leaves_service: bool,
    partner: Option<PoolId>,
    /// Where each flow is a channel of its own.
    flow: Option<MessageFlowId>,
}

/// The pools that have content and exchange messages with another pool, in file order.
pub fn serving_pools(model: &Model, net: &Net) -> Vec<PoolId> {
    let mut talking = FxHashSet::default();
    for (source, target) in message_elements(net).filter_map(|flow| flow.ends) {
        // The nodes are the first elements, and an end at a pool is none of them.
        let nodes = [source, target].map(|end| model.nodes.get(end.index()));
        talking.extend(nodes.into_iter().flatten().map(|node| node.process));
    }
    let is_serving = |&pool: &PoolId| {
        model.pools[pool].file == 0 && !processes_of(model, pool).is_disjoint(&talking)
    };
    model.pools.indices().filter(is_serving).collect()
}

/// The model's own message flows, and then those that the compiler has added by name.
fn message_elements(net: &Net) -> impl Iterator<Item = &Element> {
    net.elements
        .iter()
        .filter(|element| element.kind == ElementKind::MessageFlow)
}

/// The pool's process, and all that it calls.
fn processes_of(model: &Model, pool: PoolId) -> FxHashSet<ProcessId> {
    let callees = |process: ProcessId| {
        let nodes = model
            .nodes
            .iter()
            .filter(move |node| node.process == process);
        nodes.filter_map(|node| match node.activity_kind()? {
            ActivityKind::Call(callee) => callee,
            _ => None,
        })
    };
    FxHashSet::from_iter(reachable(model.pools[pool].process, callees))
}

impl PoolSplit {
    /// `net` is the model's. Without a pool, all that is drawn is the service.
    pub fn new(model: &Model, net: &Net, pool: Option<PoolId>, grouping: ChannelGrouping) -> Self {
        let is_drawn = |&process: &ProcessId| !model.processes[process].children.is_empty();
        let mut split = Self {
            model: model.clone(),
            service_processes: match pool {
                Some(pool) => processes_of(model, pool),
                None => model.processes.indices().filter(is_drawn).collect(),
            },
            channels: IndexMap::default(),
        };
        for undrawn in message_elements(net).skip(model.message_flows.len()) {
            split.draw_if_crossing(undrawn);
        }
        split.channels = split.find_channels(grouping);
        split
    }

    fn draw_if_crossing(&mut self, flow: &Element) {
        let Some((source, target)) = flow.ends else {
            return;
        };
        let endpoint = |end: ElementId| Endpoint::Node(NodeId::new(end.index()));
        let [source, target] = [source, target].map(endpoint);
        if self.is_in_service(source) != self.is_in_service(target) {
            self.model.message_flows.push(MessageFlow {
                id: flow.id.clone(),
                name: flow.name.clone(),
                source,
                target,
            });
        }
    }

    fn find_channels(&self, grouping: ChannelGrouping) -> IndexMap<String, Vec<MessageFlowId>> {
        let mut channels: IndexMap<String, Vec<MessageFlowId>> = IndexMap::default();
        let mut names = SpacedNames::default();
        let mut name_of_key = FxHashMap::default();
        for (id, flow) in self.model.message_flows.iter_enumerated() {
            let Some((service_node, partner_end)) = self.interface_ends(flow) else {
                continue;
            };
            let wanted = self.wanted_name(flow, service_node, partner_end);
            let key = ChannelKey {
                name: wanted,
                leaves_service: self.is_in_service(flow.source),
                partner: self.pool_of(partner_end),
                flow: (grouping == ChannelGrouping::PerFlow).then_some(id),
            };
            let name = name_of_key
                .entry(key)
                .or_insert_with(|| names.fresh(wanted));
            channels.entry(name.clone()).or_default().push(id);
        }
        channels
    }

    /// The flow's own name, or else that of the node at either end, or else its id.
    fn wanted_name<'a>(
        &'a self,
        flow: &'a MessageFlow,
        service_node: NodeId,
        partner_end: Endpoint,
    ) -> &'a str {
        let nodes = [service_node].into_iter().chain(partner_end.node());
        let node_names = nodes.map(|node| &self.model.nodes[node].name);
        let mut names = [&flow.name].into_iter().chain(node_names);
        names.find(|name| !name.is_empty()).unwrap_or(&flow.id)
    }

    pub(super) fn is_service_process(&self, process: ProcessId) -> bool {
        self.service_processes.contains(&process)
    }

    pub(super) fn is_in_service(&self, end: Endpoint) -> bool {
        let process = match end {
            Endpoint::Node(node) => Some(self.model.nodes[node].process),
            Endpoint::Pool(pool) => self.model.pools[pool].process,
        };
        process.is_some_and(|process| self.is_service_process(process))
    }

    pub(super) fn pool_of(&self, end: Endpoint) -> Option<PoolId> {
        match end {
            Endpoint::Node(node) => self.model.processes[self.model.nodes[node].process].pool,
            Endpoint::Pool(pool) => Some(pool),
        }
    }

    /// The end in the service and the end outside it, of a flow between the two sides.
    pub(super) fn crossing_ends(&self, flow: &MessageFlow) -> Option<(Endpoint, Endpoint)> {
        match (
            self.is_in_service(flow.source),
            self.is_in_service(flow.target),
        ) {
            (true, false) => Some((flow.source, flow.target)),
            (false, true) => Some((flow.target, flow.source)),
            _ => None,
        }
    }

    /// The same for a flow that is a channel. One at the border of the service's pool is not.
    fn interface_ends(&self, flow: &MessageFlow) -> Option<(NodeId, Endpoint)> {
        let (service_end, partner_end) = self.crossing_ends(flow)?;
        Some((service_end.node()?, partner_end))
    }

    /// Whether every channel ends at a node of the other side.
    pub fn has_drawn_partner(&self) -> bool {
        let flows = self.model.message_flows.iter();
        let mut ends = flows.filter_map(|flow| self.interface_ends(flow));
        !self.channels.is_empty() && ends.all(|(_, partner_end)| partner_end.node().is_some())
    }
}
