//! Writes a whole [`Model`] as a new BPMN file, laid out.

use super::choreography::{ChoreographyIds, is_choreography};
use super::drawable::drawable;
use crate::namespace::{MODEL, XSI};
use crate::{Endpoint, Flow, LaneId, Model, NodeId, ProcessId, read};
use faultline_base::Result;
use faultline_base::xml::{Ids, Markup};
use indexmap::IndexMap;

/// The attribute of a condition that is an expression.
const FORMAL: (&str, &str) = ("xsi:type", "tFormalExpression");

pub(super) struct ModelWriter<'a> {
    pub model: &'a Model,
    ids: Ids,
    /// With their ids. They are written last, when all that refers to them has been seen.
    root_elements: IndexMap<RootElement<'a>, String>,
    /// While a choreography is written.
    pub choreography: Option<ChoreographyIds<'a>>,
}

/// A message, signal, error or escalation, which BPMN defines beside the processes.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RootElement<'a> {
    pub tag: &'static str,
    pub name: &'a str,
    /// Empty if it has none.
    pub code: &'a str,
}

/// The model's ids must be valid XML names, and differ from each other.
pub fn write_model(model: &Model) -> Result<String> {
    let mut writer = ModelWriter::new(model);
    let head = [
        ("xmlns", MODEL),
        ("xmlns:xsi", XSI),
        ("id", &writer.ids.fresh("Definitions")),
        ("targetNamespace", "urn:faultline:generated"),
        ("exporter", "Faultline"),
        ("exporterVersion", env!("CARGO_PKG_VERSION")),
    ];
    let mut out = Markup::default();
    out.element("definitions", &head, |out| {
        if is_choreography(model) {
            for process in model.processes.indices() {
                writer.choreography(out, process);
            }
        } else {
            writer.collaboration(out);
            for process in model.processes.indices() {
                writer.process(out, process);
            }
        }
        for (RootElement { tag, name, code }, id) in &writer.root_elements {
            let code_attribute = format!("{tag}Code");
            out.empty(tag, &[("id", id), ("name", name), (&code_attribute, code)]);
        }
    });
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    let text = format!("{declaration}\n{}", out.finish());
    drawable(&text, &read(&[&text])?)
}

/// One `process` element, to go among the root elements of a user's file whose BPMN elements are in
/// `namespace`. It declares what it uses, so that the file's prefixes do not matter. The model must
/// have only this process, with neither subprocesses nor named messages.
pub fn process_fragment(model: &Model, process: ProcessId, namespace: &str) -> Markup {
    let mut writer = ModelWriter::new(model);
    let process = &model.processes[process];
    let mut out = Markup::indented(1);
    out.element(
        "process",
        &[("xmlns", namespace), ("id", &process.id)],
        |out| {
            for &node in &process.children {
                writer.node(out, node);
            }
            for flow in &model.flows {
                writer.sequence_flow(out, flow, &[("xmlns:xsi", XSI), FORMAL]);
            }
        },
    );
    out
}

fn ids_in(model: &Model) -> Vec<&str> {
    let mut ids: Vec<&str> = Vec::new();
    ids.extend(model.nodes.iter().map(|node| &*node.id));
    ids.extend(model.flows.iter().map(|flow| &*flow.id));
    ids.extend(model.pools.iter().map(|pool| &*pool.id));
    ids.extend(model.lanes.iter().map(|lane| &*lane.id));
    ids.extend(model.processes.iter().map(|process| &*process.id));
    ids.extend(model.message_flows.iter().map(|flow| &*flow.id));
    ids
}

impl<'a> ModelWriter<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            ids: Ids::beside(ids_in(model)),
            root_elements: IndexMap::new(),
            choreography: None,
        }
    }

    /// The id by which to refer to a root element.
    pub fn refer_to(&mut self, element: RootElement<'a>) -> String {
        let tag = element.tag;
        let entry = self.root_elements.entry(element);
        entry.or_insert_with(|| self.ids.fresh(tag)).clone()
    }

    fn collaboration(&mut self, out: &mut Markup) {
        let model = self.model;
        if model.pools.is_empty() {
            return;
        }
        let id_of = |end: Endpoint| match end {
            Endpoint::Node(node) => &*model.nodes[node].id,
            Endpoint::Pool(pool) => &*model.pools[pool].id,
        };
        let id = self.ids.fresh("Collaboration");
        out.element("collaboration", &[("id", &id)], |out| {
            for pool in &model.pools {
                let process = pool.process.map(|process| &*model.processes[process].id);
                let head = [
                    ("id", &*pool.id),
                    ("name", &pool.name),
                    ("processRef", process.unwrap_or_default()),
                ];
                out.empty("participant", &head);
            }
            for flow in &model.message_flows {
                let head = [
                    ("id", &*flow.id),
                    ("name", &flow.name),
                    ("sourceRef", id_of(flow.source)),
                    ("targetRef", id_of(flow.target)),
                ];
                out.empty("messageFlow", &head);
            }
        });
    }

    fn process(&mut self, out: &mut Markup, index: ProcessId) {
        let process = &self.model.processes[index];
        let head = [("id", &*process.id), ("name", &process.name)];
        out.element("process", &head, |out| self.contents(out, index));
    }

    fn choreography(&mut self, out: &mut Markup, index: ProcessId) {
        let process = &self.model.processes[index];
        let head = [("id", &*process.id), ("name", &process.name)];
        out.element("choreography", &head, |out| {
            let ids = ChoreographyIds::write(out, &mut self.ids, self.model, index);
            self.choreography = Some(ids);
            self.contents(out, index);
        });
    }

    fn contents(&mut self, out: &mut Markup, process: ProcessId) {
        let model = self.model;
        self.lane_set(out, process, None);
        self.flow_elements(out, &model.processes[process].children);
        for &(source, target) in &model.source_map.dotted_lines {
            if model.nodes[source].process == process {
                self.association(out, source, target);
            }
        }
    }

    /// The lanes inside `parent`, or the outermost ones.
    fn lane_set(&mut self, out: &mut Markup, process: ProcessId, parent: Option<LaneId>) {
        let model = self.model;
        let all_lanes = model.lanes.iter_enumerated();
        let lanes: Vec<_> = all_lanes
            .filter(|(_, lane)| lane.process == process && lane.parent == parent)
            .collect();
        if lanes.is_empty() {
            return;
        }
        let tag = match parent {
            Some(_) => "childLaneSet",
            None => "laneSet",
        };
        out.element(tag, &[("id", &self.ids.fresh("Lanes"))], |out| {
            for (index, lane) in lanes {
                out.element("lane", &[("id", &lane.id), ("name", &lane.name)], |out| {
                    for node in model.nodes.iter().filter(|node| node.lane == Some(index)) {
                        out.text("flowNodeRef", &[], &node.id);
                    }
                    self.lane_set(out, process, Some(index));
                });
            }
        });
    }

    /// The nodes of a process or subprocess, their flows, and the associations of compensation.
    pub fn flow_elements(&mut self, out: &mut Markup, nodes: &[NodeId]) {
        let model = self.model;
        for &node in nodes {
            self.node(out, node);
        }
        for &flow in nodes.iter().flat_map(|&node| &model.nodes[node].outgoing) {
            self.sequence_flow(out, &model.flows[flow], &[FORMAL]);
        }
        for &node in nodes {
            if let Some(handler) = model.nodes[node].event().and_then(|event| event.handler) {
                self.association(out, node, handler);
            }
        }
    }

    fn sequence_flow(&self, out: &mut Markup, flow: &Flow, condition_head: &[(&str, &str)]) {
        let head = [
            ("id", &*flow.id),
            ("name", &flow.name),
            ("sourceRef", &self.model.nodes[flow.source].id),
            ("targetRef", &self.model.nodes[flow.target].id),
        ];
        out.element("sequenceFlow", &head, |out| {
            if let Some(condition) = &flow.condition {
                out.text("conditionExpression", condition_head, condition);
            }
        });
    }

    fn association(&mut self, out: &mut Markup, source: NodeId, target: NodeId) {
        let head = [
            ("id", &*self.ids.fresh("Association")),
            ("associationDirection", "One"),
            ("sourceRef", &self.model.nodes[source].id),
            ("targetRef", &self.model.nodes[target].id),
        ];
        out.empty("association", &head);
    }
}
