//! Who sends to whom, and the places that hold messages in transit.

use super::draft::Draft;
use super::elements::{Ids, message_phrase};
use super::queue::{Causal, Fifo, Queue, Routes};
use super::{Network, TOP};
use crate::*;
use faultline_check::net::{
    Element, ElementId, ElementKind, Elements, Guard, Input, Machine, Net, Op, PlaceId, Role,
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;

/// One message flow, as a node at either end of it sees it.
#[derive(Clone, Copy)]
pub struct Channel {
    pub element: ElementId,
    /// `None` if the environment is at the other end.
    pub place: Option<PlaceId>,
}

#[derive(Default)]
pub struct Messages {
    incoming: FxHashMap<NodeId, Vec<Channel>>,
    outgoing: FxHashMap<NodeId, Vec<Channel>>,
    /// The sending and the receiving process of each message place.
    routes: Vec<(PlaceId, ProcessId, ProcessId)>,
    /// The nodes that send to each message place.
    senders: FxHashMap<PlaceId, Vec<NodeId>>,
    queue_of: FxHashMap<PlaceId, PlaceId>,
    may_send: Guard,
}

pub fn can_receive(node: &Node) -> bool {
    node.activity().is_some() || node.catches()
}

impl Messages {
    pub fn new(
        model: &Model,
        ids: &Ids,
        network: Network,
        elements: &mut Elements,
        net: &mut Net,
    ) -> Self {
        let mut messages = Self::default();
        if model.semantics.channels == crate::Channels::PerFlow {
            for (id, flow) in model.message_flows.iter_enumerated() {
                let target = flow
                    .target
                    .node()
                    .filter(|&target| can_receive(&model.nodes[target]));
                messages.connect(
                    model,
                    net,
                    ids.message_flow(id),
                    flow.source.node(),
                    target.as_slice(),
                );
            }
        } else {
            messages.connect_operations(model, ids, net);
        }
        for (name, source, targets) in messages.unconnected_namesakes(model) {
            let phrase = message_phrase(
                model,
                name,
                Endpoint::Node(source),
                Endpoint::Node(targets[0]),
            );
            let element = Element::new(
                &model.nodes[source].id,
                name,
                phrase,
                ElementKind::MessageFlow,
            );
            let element = elements.push(Element {
                ends: Some((ids.node(source), ids.node(targets[0]))),
                ..element
            });
            messages.connect(model, net, element, Some(source), &targets);
        }
        for (&node, channels) in &messages.outgoing {
            for place in channels.iter().filter_map(|channel| channel.place) {
                messages.senders.entry(place).or_default().push(node);
            }
        }
        messages.order(model, network, net);
        messages
    }

    fn connect(
        &mut self,
        model: &Model,
        net: &mut Net,
        element: ElementId,
        source: Option<NodeId>,
        targets: &[NodeId],
    ) {
        let place = source.zip(targets.first()).map(|(source, &target)| {
            let place = net.add_place(Role::Message, element, TOP, 0);
            self.routes.push((
                place,
                model.nodes[source].process,
                model.nodes[target].process,
            ));
            place
        });
        let channel = Channel { element, place };
        if let Some(source) = source {
            self.outgoing.entry(source).or_default().push(channel);
        }
        for &target in targets {
            self.incoming.entry(target).or_default().push(channel);
        }
    }

    /// A message is sent to an operation, and any activity that waits for that may take it.
    /// A flow at the border of a pool that has content is an operation which that process lacks.
    fn connect_operations(&mut self, model: &Model, ids: &Ids, net: &mut Net) {
        let (mut places, mut known) = (FxHashMap::default(), FxHashSet::default());
        let pool = |end| match end {
            Endpoint::Node(node) => model.processes[model.nodes[node].process].pool,
            Endpoint::Pool(pool) => Some(pool),
        };
        let runs = |pool: Option<PoolId>| {
            model.pools[pool?]
                .process
                .filter(|&process| !model.processes[process].children.is_empty())
        };
        for (id, flow) in model.message_flows.iter_enumerated() {
            let element = ids.message_flow(id);
            let (sender, receiver) = (pool(flow.source), pool(flow.target));
            let key = (&flow.name, sender, receiver);
            let place = runs(sender).zip(runs(receiver)).map(|(from, to)| {
                *places.entry(key).or_insert_with(|| {
                    let place = net.add_place(Role::Message, element, TOP, 0);
                    self.routes.push((place, from, to));
                    place
                })
            });
            for (end, channels) in [
                (flow.source, &mut self.outgoing),
                (flow.target, &mut self.incoming),
            ] {
                if let Some(node) = end.node().filter(|&node| known.insert((node, key))) {
                    channels
                        .entry(node)
                        .or_default()
                        .push(Channel { element, place });
                }
            }
        }
    }

    /// Each throw without a message flow, with the catches of its message in one other process.
    fn unconnected_namesakes<'m>(&self, model: &'m Model) -> Vec<(&'m str, NodeId, Vec<NodeId>)> {
        let mut throws = Vec::new();
        let mut catches: FxHashMap<&str, IndexMap<ProcessId, Vec<NodeId>, FxBuildHasher>> =
            FxHashMap::default();
        for (id, node) in model.nodes.iter_enumerated() {
            let of_event = node.triggers().iter().filter_map(|trigger| match trigger {
                Trigger::Message(name) => name.as_deref(),
                _ => None,
            });
            for name in of_event.chain(
                node.activity()
                    .and_then(|activity| activity.message.as_deref()),
            ) {
                if node.throws() || node.activity_kind() == Some(ActivityKind::Send) {
                    if self.outgoing(id).is_empty() {
                        throws.push((name, id));
                    }
                } else if self.incoming(id).is_empty() {
                    catches
                        .entry(name)
                        .or_default()
                        .entry(node.process)
                        .or_default()
                        .push(id);
                }
            }
        }
        let mut pairs = Vec::new();
        for (name, source) in throws {
            let others = catches.get(name).into_iter().flatten();
            let others = others.filter(|&(&process, _)| process != model.nodes[source].process);
            pairs.extend(others.map(|(_, targets)| (name, source, targets.clone())));
        }
        pairs
    }

    /// Adds the queues that keep messages in the order that the network promises.
    fn order(&mut self, model: &Model, network: Network, net: &mut Net) {
        let mut parties: IndexMap<ProcessId, (), FxBuildHasher> = IndexMap::default();
        let mut party = |process| parties.insert_full(pool_process(model, process), ()).0;
        let mut queues: IndexMap<(Option<usize>, Option<usize>), Routes, FxBuildHasher> =
            IndexMap::default();
        for &(place, from, to) in &self.routes {
            let (from, to) = (party(from), party(to));
            let key = match network {
                Network::Bag | Network::Single => continue,
                Network::Pair => (Some(from), Some(to)),
                Network::Inbox => (None, Some(to)),
                Network::Outbox => (Some(from), None),
                Network::Global | Network::Causal => (None, None),
            };
            queues.entry(key).or_default().insert(place, (from, to));
        }
        // Messages of one kind have no order to keep.
        for routes in queues.into_values().filter(|routes| routes.len() > 1) {
            let Some(&first) = routes.keys().min() else {
                continue;
            };
            let queue = net.add_place(Role::Queue, net.places[first].element, TOP, 0);
            self.queue_of
                .extend(routes.keys().map(|&place| (place, queue)));
            net.places[queue].machine = Some(match network {
                Network::Causal => {
                    Rc::new(Queue::new(Causal::new(parties.len()), routes)) as Rc<dyn Machine>
                }
                _ => Rc::new(Queue::new(Fifo::default(), routes)),
            });
        }
        if network == Network::Single {
            self.may_send = Guard::empty(self.routes.iter().map(|route| route.0));
        }
    }

    pub fn incoming(&self, node: NodeId) -> &[Channel] {
        self.incoming.get(&node).map_or(&[], Vec::as_slice)
    }

    pub fn outgoing(&self, node: NodeId) -> &[Channel] {
        self.outgoing.get(&node).map_or(&[], Vec::as_slice)
    }

    /// In no particular order.
    pub fn senders(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.incoming(node)
            .iter()
            .filter_map(|channel| self.senders.get(&channel.place?))
            .flatten()
            .copied()
    }

    pub fn has_modelled_sender(&self, node: NodeId) -> bool {
        self.incoming(node)
            .iter()
            .any(|channel| channel.place.is_some())
    }

    pub fn any_in_transit(&self) -> bool {
        !self.routes.is_empty()
    }

    /// Sends on all of the node's outgoing message flows.
    pub fn send(&self, mut draft: Draft, node: NodeId) -> Draft {
        let channels = self.outgoing(node);
        draft
            .label
            .sends
            .extend(channels.iter().map(|channel| channel.element));
        for place in channels.iter().filter_map(|channel| channel.place) {
            draft = draft.give(place);
            if let Some(&queue) = self.queue_of.get(&place) {
                draft = draft.op(queue, Op::Feed(Input::Send(place)));
            }
        }
        if channels.iter().any(|channel| channel.place.is_some()) {
            draft.when(self.may_send.clone())
        } else {
            draft
        }
    }

    pub fn receive(&self, draft: Draft, place: PlaceId) -> Draft {
        let input = Input::Receive(place);
        match self.queue_of.get(&place) {
            Some(&queue) => draft
                .take(place)
                .when(Guard::Accepts(queue, input))
                .op(queue, Op::Feed(input)),
            None => draft.take(place),
        }
    }
}

/// A called process without a pool sends and receives as part of its caller.
fn pool_process(model: &Model, process: ProcessId) -> ProcessId {
    let caller = |&callee: &ProcessId| {
        let calls = |node: &&Node| node.activity_kind() == Some(ActivityKind::Call(Some(callee)));
        model.processes[callee]
            .pool
            .is_none()
            .then(|| model.nodes.iter().find(calls))?
            .map(|node| node.process)
    };
    std::iter::successors(Some(process), caller)
        .take(model.processes.len())
        .last()
        .unwrap_or(process)
}
