//! The net's table of elements, and where each part of the model stands in it.

use crate::data::Data;
use crate::*;
use faultline_check::net::{Element, ElementId, ElementKind, Elements, Unstated, name_events};

/// Nodes come first; these are the offsets of the rest.
pub struct Ids {
    flows: usize,
    message_flows: usize,
    pools: usize,
    lanes: usize,
    variables: usize,
    /// Each process's pool, or an element of its own.
    processes: Vec<ElementId>,
}

impl Ids {
    fn new(model: &Model, data: &Data) -> Self {
        let flows = model.nodes.len();
        let message_flows = flows + model.flows.len();
        let pools = message_flows + model.message_flows.len();
        let lanes = pools + model.pools.len();
        let variables = lanes + model.lanes.len();
        let mut next_without_pool = variables + data.variables.len();
        let mut processes = Vec::new();
        for process in &model.processes {
            if let Some(pool) = process.pool {
                processes.push(ElementId::new(pools + pool.index()));
            } else {
                processes.push(ElementId::new(next_without_pool));
                next_without_pool += 1;
            }
        }
        Self {
            flows,
            message_flows,
            pools,
            lanes,
            variables,
            processes,
        }
    }

    pub fn node(&self, node: NodeId) -> ElementId {
        ElementId::new(node.index())
    }

    pub fn flow(&self, flow: FlowId) -> ElementId {
        ElementId::new(self.flows + flow.index())
    }

    /// The inverse of [`Self::flow`].
    pub fn flow_of(&self, element: ElementId) -> FlowId {
        FlowId::new(element.index() - self.flows)
    }

    pub fn message_flow(&self, flow: MessageFlowId) -> ElementId {
        ElementId::new(self.message_flows + flow.index())
    }

    pub fn variable(&self, index: usize) -> ElementId {
        ElementId::new(self.variables + index)
    }

    fn endpoint(&self, endpoint: Endpoint) -> ElementId {
        match endpoint {
            Endpoint::Node(node) => self.node(node),
            Endpoint::Pool(pool) => ElementId::new(self.pools + pool.index()),
        }
    }
}

pub fn elements(model: &Model, data: &Data) -> (Ids, Elements) {
    let ids = Ids::new(model, data);
    let mut table = Elements::with_capacity(ids.variables);
    add_nodes(model, &ids, &mut table);
    add_flows(model, &ids, &mut table);
    add_pools_and_lanes(model, &ids, &mut table);
    for variable in &data.variables {
        let name = &variable.name;
        table.push(Element::new(
            name,
            name,
            format!("\"{name}\""),
            ElementKind::Variable,
        ));
    }
    for (id, process) in model.processes.iter_enumerated() {
        if process.pool.is_none() {
            let phrase = model.process_phrase(id, "process");
            let element = Element::new(&process.id, &process.name, phrase, ElementKind::Pool);
            table.push(Element {
                file: process.file,
                ..element
            });
        }
    }
    mark_interactions(&mut table);
    (ids, table)
}

fn add_nodes(model: &Model, ids: &Ids, table: &mut Elements) {
    // Beside an executable pool, one that is not only illustrates a partner.
    let is_pool = |process: &Process, executable| {
        process.pool.is_some() && process.executable == Some(executable)
    };
    let has_executable_pool = model.processes.iter().any(|process| is_pool(process, true));
    for ((id, node), phrase) in model.nodes.iter_enumerated().zip(model.distinct_phrases()) {
        let process = &model.processes[node.process];
        table.push(Element {
            pool: Some(ids.processes[node.process.index()]),
            lane: node
                .lane
                .map(|lane| ElementId::new(ids.lanes + lane.index())),
            parent: node.parent.map(|parent| ids.node(parent)),
            file: process.file,
            copy_of: model
                .source_map
                .copies
                .get(&id)
                .map(|&first| ids.node(first)),
            threshold: node.threshold,
            unstated: unstated(node),
            is_illustration: has_executable_pool && is_pool(process, false),
            ..Element::new(&node.id, &node.name, phrase, kind(model, node))
        });
    }
}

/// A sequence flow belongs where its source does.
fn add_flows(model: &Model, ids: &Ids, table: &mut Elements) {
    for flow in &model.flows {
        let ends = (ids.node(flow.source), ids.node(flow.target));
        let (source, target) = (&table[ends.0], &table[ends.1]);
        let phrase = match flow.name.as_str() {
            "" => ["the flow from ", &source.phrase, " to ", &target.phrase].concat(),
            name => ["the flow \"", name, "\" to ", &target.phrase].concat(),
        };
        let element = Element {
            ends: Some(ends),
            pool: source.pool,
            lane: source.lane,
            parent: source.parent,
            file: source.file,
            is_illustration: source.is_illustration,
            ..Element::new(&flow.id, &flow.name, phrase, ElementKind::Flow)
        };
        table.push(element);
    }
    for flow in &model.message_flows {
        let phrase = message_phrase(model, &flow.name, flow.source, flow.target);
        table.push(Element {
            ends: Some((ids.endpoint(flow.source), ids.endpoint(flow.target))),
            ..Element::new(&flow.id, &flow.name, phrase, ElementKind::MessageFlow)
        });
    }
}

fn add_pools_and_lanes(model: &Model, ids: &Ids, table: &mut Elements) {
    for (id, pool) in model.pools.iter_enumerated() {
        let phrase = model.pool_phrase(id);
        table.push(Element::new(
            &pool.id,
            &pool.name,
            phrase,
            ElementKind::Pool,
        ));
    }
    for lane in &model.lanes {
        let phrase = match lane.name.as_str() {
            "" => "the lane without a name".to_owned(),
            name => format!("\"{name}\""),
        };
        table.push(Element {
            pool: Some(ids.processes[lane.process.index()]),
            ..Element::new(&lane.id, &lane.name, phrase, ElementKind::Lane)
        });
    }
}

/// A message flow from one pool to another, with no node at either end, is an interaction as in a
/// choreography. Rules see it, by a name that tells both pools.
fn mark_interactions(table: &mut Elements) {
    let is_pool = |end: ElementId| table[end].kind == ElementKind::Pool;
    let joins_pools = |&flow: &ElementId| {
        let ends = table[flow].ends;
        ends.is_some_and(|(source, target)| is_pool(source) && is_pool(target))
    };
    let interactions: Vec<ElementId> = table.indices().filter(joins_pools).collect();
    for &interaction in &interactions {
        table[interaction].is_action = true;
    }
    name_events(table, interactions);
}

fn unstated(node: &Node) -> Option<Unstated> {
    let activity = node.activity()?;
    match activity.repeat {
        Repeat::MultiInstance { cardinality, .. } if cardinality.exact().is_none() => {
            Some(Unstated::Instances)
        }
        _ => (activity.completion == Some(Completion::Unknown))
            .then_some(Unstated::CompletionCondition),
    }
}

pub fn message_phrase(model: &Model, name: &str, source: Endpoint, target: Endpoint) -> String {
    match name {
        "" => format!(
            "the message from {} to {}",
            model.endpoint_phrase(source),
            model.endpoint_phrase(target)
        ),
        name => format!("the message \"{name}\""),
    }
}

fn kind(model: &Model, node: &Node) -> ElementKind {
    match &node.kind {
        NodeKind::Activity(activity) => match activity.kind {
            ActivityKind::Call(Some(process)) if !model.processes[process].children.is_empty() => {
                ElementKind::Call
            }
            _ if node.children.is_empty() => ElementKind::Task,
            _ => ElementKind::Subprocess,
        },
        NodeKind::Event(event) => match event.position {
            EventPosition::Start => ElementKind::StartEvent,
            EventPosition::Catch => ElementKind::CatchEvent,
            EventPosition::Throw => ElementKind::ThrowEvent,
            EventPosition::End => ElementKind::EndEvent,
            EventPosition::Boundary(_) => ElementKind::BoundaryEvent,
        },
        NodeKind::Gateway(Gateway::Exclusive) => ElementKind::ExclusiveGateway,
        NodeKind::Gateway(Gateway::Parallel) => ElementKind::ParallelGateway,
        NodeKind::Gateway(Gateway::Inclusive | Gateway::Complex) => ElementKind::InclusiveGateway,
        NodeKind::Gateway(Gateway::EventBased { .. }) => ElementKind::EventGateway,
    }
}
