//! One side of a collaboration as a service.
//!
//! The other side is turned into black boxes and the model is compiled again, so the pool means
//! exactly what it means in the stepper beside a black box. In particular, a pool that a message
//! starts holds one conversation.

use super::interface::{EventKind, Service, ServiceChannel};
use faultline_base::Result;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::*;
use faultline_check::net::{ElementId, ElementKind, Guard, Label, Net, Role};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A model cut in two: the service with the processes that it calls, and all the rest.
pub struct PoolSplit {
    /// With a message flow for each throw and catch that only their message's name connects.
    pub model: Model,
    own: FxHashSet<ProcessId>,
    /// The flows of each channel between the two sides, by its name.
    pub channels: IndexMap<String, Vec<MessageFlowId>>,
}

/// Which message flows make one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelGrouping {
    PerFlow,
    /// Flows that share their name, direction and partner.
    ByName,
}

/// The pools that have content and exchange messages with another pool, in file order.
pub fn serving_pools(model: &Model, net: &Net) -> Vec<PoolId> {
    let flows = net
        .elements
        .iter()
        .filter(|it| it.kind == ElementKind::MessageFlow)
        .filter_map(|it| it.ends);
    let ends = flows
        .flat_map(|(source, target)| [source, target])
        .filter(|end| end.index() < model.nodes.len());
    let talking: FxHashSet<ProcessId> = ends.map(|end| model.nodes[end.index()].process).collect();
    let talks = |&pool: &PoolId| {
        processes_of(model, pool)
            .iter()
            .any(|process| talking.contains(process))
    };
    model
        .pools
        .indices()
        .filter(|&pool| model.pools[pool].file == 0)
        .filter(talks)
        .collect()
}

fn processes_of(model: &Model, pool: PoolId) -> FxHashSet<ProcessId> {
    let mut found = FxHashSet::from_iter(model.pools[pool].process);
    let mut open = Vec::from_iter(model.pools[pool].process);
    while let Some(process) = open.pop() {
        for node in model.nodes.iter().filter(|node| node.process == process) {
            if let Some(ActivityKind::Call(Some(called))) = node.activity_kind() {
                open.extend(found.insert(called).then_some(called));
            }
        }
    }
    found
}

impl PoolSplit {
    /// `net` is the model's. Without a pool, all that is drawn is the service.
    pub fn new(model: &Model, net: &Net, pool: Option<PoolId>, grouping: ChannelGrouping) -> Self {
        let drawn = || {
            model
                .processes
                .indices()
                .filter(|&it| !model.processes[it].children.is_empty())
                .collect()
        };
        let own = pool.map_or_else(drawn, |pool| processes_of(model, pool));
        let mut split = Self {
            model: model.clone(),
            own,
            channels: IndexMap::default(),
        };
        let flows = net
            .elements
            .iter()
            .filter(|it| it.kind == ElementKind::MessageFlow);
        for undrawn in flows.skip(model.message_flows.len()) {
            let end = |end: ElementId| Endpoint::Node(NodeId::new(end.index()));
            let Some((source, target)) = undrawn
                .ends
                .map(|(source, target)| (end(source), end(target)))
            else {
                continue;
            };
            if split.is_own(source) != split.is_own(target) {
                let (id, name) = (undrawn.id.clone(), undrawn.name.clone());
                split.model.message_flows.push(MessageFlow {
                    id,
                    name,
                    source,
                    target,
                });
            }
        }
        let mut known = FxHashMap::default();
        for (id, flow) in split.model.message_flows.iter_enumerated() {
            let Some((own, other)) = split.ends(flow) else {
                continue;
            };
            let stem = split.name_of(flow, own, other);
            let key = (
                stem.clone(),
                split.is_own(flow.source),
                split.pool_of(other),
                (grouping == ChannelGrouping::PerFlow).then_some(id),
            );
            let name = known.entry(key).or_insert_with(|| {
                let numbered = (2..).map(|number| format!("{stem} {number}"));
                [stem.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|it| !split.channels.contains_key(it))
                    .unwrap_or(stem)
            });
            split.channels.entry(name.clone()).or_default().push(id);
        }
        split
    }

    pub fn owns(&self, process: ProcessId) -> bool {
        self.own.contains(&process)
    }

    pub fn is_own(&self, end: Endpoint) -> bool {
        match end {
            Endpoint::Node(node) => self.owns(self.model.nodes[node].process),
            Endpoint::Pool(pool) => self.model.pools[pool]
                .process
                .is_some_and(|process| self.owns(process)),
        }
    }

    pub fn pool_of(&self, end: Endpoint) -> Option<PoolId> {
        match end {
            Endpoint::Node(node) => self.model.processes[self.model.nodes[node].process].pool,
            Endpoint::Pool(pool) => Some(pool),
        }
    }

    /// The pool's node and the other end, for a flow of the interface. One at the pool's border is
    /// none.
    pub fn ends(&self, flow: &MessageFlow) -> Option<(NodeId, Endpoint)> {
        [(flow.source, flow.target), (flow.target, flow.source)]
            .into_iter()
            .find_map(|(near, far)| match near {
                Endpoint::Node(node) if self.is_own(near) && !self.is_own(far) => Some((node, far)),
                _ => None,
            })
    }

    /// Whether every channel ends at a node of the other side, so that the partner is drawn in
    /// full.
    pub fn has_drawn_partner(&self) -> bool {
        let mut ends = self
            .model
            .message_flows
            .iter()
            .filter_map(|flow| self.ends(flow));
        !self.channels.is_empty() && ends.all(|(_, other)| matches!(other, Endpoint::Node(_)))
    }

    fn name_of(&self, flow: &MessageFlow, own: NodeId, other: Endpoint) -> String {
        let other = if let Endpoint::Node(node) = other {
            &self.model.nodes[node].name[..]
        } else {
            ""
        };
        let names = [&flow.name[..], &self.model.nodes[own].name, other];
        names
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or(&flow.id)
            .to_owned()
    }

    pub fn service(&self, data: &Data, options: &Options) -> Result<Service> {
        self.side(true, false, data, options)
    }

    /// The service's side where it need not be called at all: as a partner, or beside one that is
    /// drawn.
    pub fn optional_service(&self, data: &Data, options: &Options) -> Result<Service> {
        self.side(true, true, data, options)
    }

    /// All other pools together, as one partner.
    pub fn partner(&self, data: &Data, options: &Options) -> Result<Service> {
        self.side(false, true, data, options)
    }

    fn side(
        &self,
        own: bool,
        is_optional: bool,
        data: &Data,
        options: &Options,
    ) -> Result<Service> {
        let model = self.alone(own);
        let compiled = compile(&model, data, options)?;
        let begun = if is_optional {
            Guard::TRUE
        } else {
            has_begun(&model, &compiled.net)
        };
        let element = |flow: MessageFlowId| {
            ElementId::new(model.nodes.len() + model.flows.len() + flow.index())
        };
        let channels = self.channels.iter().map(|(name, flows)| {
            let sends = self.is_own(self.model.message_flows[flows[0]].source) == own;
            let elements = flows.iter().copied().map(element).collect();
            ServiceChannel {
                name: name.clone(),
                kind: if sends {
                    EventKind::Receive
                } else {
                    EventKind::Send
                },
                elements,
                initial: 0,
            }
        });
        // Beside a black box such an event fires in one step, which names just one of its messages.
        let awaited = |label: &Label| {
            let node = NodeId::new(label.element.index());
            let needs_all = model
                .nodes
                .get(node)
                .and_then(Node::event)
                .is_some_and(|event| event.parallel);
            if !needs_all || !label.external {
                return label.receives.clone();
            }
            let flows = model.message_flows.iter_enumerated();
            flows
                .filter(|(_, flow)| flow.target == Endpoint::Node(node))
                .map(|(id, _)| element(id))
                .collect()
        };
        let service = Service::new(
            Rc::new(compiled.net),
            data.clone(),
            channels.collect(),
            awaited,
        )?;
        Ok(Service {
            assumptions: compiled.assumptions,
            begun,
            ..service
        })
    }

    /// The model in which the other side does nothing. Its nodes stay as idle gateways, so that no
    /// index changes.
    fn alone(&self, own: bool) -> Model {
        let mut model = self.model.clone();
        for node in model
            .nodes
            .iter_mut()
            .filter(|node| self.owns(node.process) != own)
        {
            node.kind = NodeKind::Gateway(Gateway::Exclusive);
        }
        for (_, process) in model
            .processes
            .iter_mut_enumerated()
            .filter(|(id, _)| self.owns(*id) != own)
        {
            process.children.clear();
        }
        for end in model
            .message_flows
            .iter_mut()
            .flat_map(|flow| [&mut flow.source, &mut flow.target])
        {
            if self.is_own(*end) != own {
                // A process without a pool has no border of its own, and that of any pool stands
                // for the environment.
                *end = Endpoint::Pool(self.pool_of(*end).unwrap_or(PoolId::new(0)));
            }
        }
        model
    }
}

/// Holds once a process has started. Until then it has no token, and a partner that never calls it
/// would do.
fn has_begun(model: &Model, net: &Net) -> Guard {
    let is_start = |node: &Node| node.parent.is_none() && node.incoming.is_empty();
    let taken = net
        .transitions
        .iter()
        .flat_map(|transition| &transition.takes)
        .map(|&(place, _)| place);
    let notes = taken.filter(|&place| net.places[place].role == Role::Auxiliary);
    let starts = notes.filter(|&place| {
        model
            .nodes
            .get(net.places[place].element.index())
            .is_some_and(is_start)
    });
    Some(Guard::any(starts.map(|place| Guard::is(place, 0))))
        .filter(|guard| !guard.is_false())
        .unwrap_or_default()
}
