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
    pub fn node(&self, node: NodeId) -> ElementId {
        ElementId::new(node.index())
    }

    pub fn flow(&self, flow: FlowId) -> ElementId {
        ElementId::new(self.flows + flow.index())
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
    let flows = model.nodes.len();
    let message_flows = flows + model.flows.len();
    let pools = message_flows + model.message_flows.len();
    let lanes = pools + model.pools.len();
    let variables = lanes + model.lanes.len();
    let mut poolless = variables + data.variables.len()..;
    let home = |process: &Process| {
        process
            .pool
            .map(|pool| pools + pool.index())
            .or_else(|| poolless.next())
    };
    let processes = model
        .processes
        .iter()
        .filter_map(home)
        .map(ElementId::new)
        .collect();
    let ids = Ids {
        flows,
        message_flows,
        pools,
        lanes,
        variables,
        processes,
    };

    let pooled = || {
        model
            .processes
            .iter()
            .filter(|process| process.pool.is_some())
    };
    let has_executable_pool = pooled().any(|process| process.executable == Some(true));
    let is_only_drawn =
        |process: &Process| process.pool.is_some() && process.executable == Some(false);
    let mut table = Elements::with_capacity(variables);
    for ((id, node), phrase) in model.nodes.iter_enumerated().zip(model.distinct_phrases()) {
        table.push(Element {
            pool: Some(ids.processes[node.process.index()]),
            lane: node
                .lane
                .map(|lane| ElementId::new(ids.lanes + lane.index())),
            parent: node.parent.map(|parent| ids.node(parent)),
            file: model.processes[node.process].file,
            copy_of: model
                .source_map
                .copies
                .get(&id)
                .map(|&first| ids.node(first)),
            threshold: node.threshold,
            unstated: unstated(node),
            is_illustration: has_executable_pool && is_only_drawn(&model.processes[node.process]),
            ..Element::new(&node.id, &node.name, phrase, kind(model, node))
        });
    }
    for flow in &model.flows {
        let (source, target) = (ids.node(flow.source), ids.node(flow.target));
        let Element {
            pool,
            lane,
            parent,
            file,
            is_illustration,
            ..
        } = table[source];
        let element = connection(
            &table,
            &flow.id,
            &flow.name,
            ElementKind::Flow,
            (source, target),
        );
        table.push(Element {
            pool,
            lane,
            parent,
            file,
            is_illustration,
            ..element
        });
    }
    for flow in &model.message_flows {
        let ends = (ids.endpoint(flow.source), ids.endpoint(flow.target));
        let phrase = message_phrase(model, &flow.name, flow.source, flow.target);
        table.push(Element {
            ends: Some(ends),
            ..Element::new(&flow.id, &flow.name, phrase, ElementKind::MessageFlow)
        });
    }
    for (id, pool) in model.pools.iter_enumerated() {
        table.push(Element::new(
            &pool.id,
            &pool.name,
            model.pool_phrase(id),
            ElementKind::Pool,
        ));
    }
    for lane in &model.lanes {
        let phrase = if lane.name.is_empty() {
            "the lane without a name".to_owned()
        } else {
            format!("\"{}\"", lane.name)
        };
        let element = Element::new(&lane.id, &lane.name, phrase, ElementKind::Lane);
        table.push(Element {
            pool: Some(ids.processes[lane.process.index()]),
            ..element
        });
    }
    for variable in &data.variables {
        let name = &variable.name;
        table.push(Element::new(
            name,
            name,
            format!("\"{name}\""),
            ElementKind::Variable,
        ));
    }
    for (process, Process { id, name, file, .. }) in model
        .processes
        .iter_enumerated()
        .filter(|(_, process)| process.pool.is_none())
    {
        let phrase = model.process_phrase(process, "process");
        table.push(Element {
            file: *file,
            ..Element::new(id, name, phrase, ElementKind::Pool)
        });
    }
    mark_interactions(&mut table);
    (ids, table)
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

fn connection(
    table: &Elements,
    id: &str,
    name: &str,
    kind: ElementKind,
    ends: (ElementId, ElementId),
) -> Element {
    let (source, target) = (&table[ends.0].phrase, &table[ends.1].phrase);
    let phrase = match name {
        "" => ["the flow from ", source, " to ", target].concat(),
        name => ["the flow \"", name, "\" to ", target].concat(),
    };
    Element {
        ends: Some(ends),
        ..Element::new(id, name, phrase, kind)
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
