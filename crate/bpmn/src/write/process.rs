//! Writes a whole [`Model`] as a new BPMN file, laid out.

use super::choreography::{Playbill, is_choreography};
use super::drawable::drawable;
use crate::*;
use faultline_base::Result;
use faultline_base::xml::{Ids, Markup};
use indexmap::IndexMap;

struct Writer<'a> {
    model: &'a Model,
    ids: Ids,
    /// The id of each message, signal, error or escalation, by its tag and name.
    definitions: IndexMap<(&'static str, &'a str, &'a str), String>,
    /// While a choreography is written.
    playbill: Option<Playbill<'a>>,
}

/// The model's ids must be valid XML names, and differ from each other.
pub fn write_model(model: &Model) -> Result<String> {
    let taken = (model
        .nodes
        .iter()
        .map(|it| &it.id)
        .chain(model.flows.iter().map(|it| &it.id)))
    .chain(
        model
            .pools
            .iter()
            .map(|it| &it.id)
            .chain(model.lanes.iter().map(|it| &it.id)),
    )
    .chain(
        model
            .processes
            .iter()
            .map(|it| &it.id)
            .chain(model.message_flows.iter().map(|it| &it.id)),
    );
    let ids = Ids::beside(taken.map(String::as_str));
    let mut writer = Writer {
        model,
        ids,
        definitions: IndexMap::new(),
        playbill: None,
    };
    let is_choreography = is_choreography(model);
    let head = [
        ("xmlns", "http://www.omg.org/spec/BPMN/20100524/MODEL"),
        ("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"),
        ("id", &writer.ids.fresh("Definitions")),
        ("targetNamespace", "urn:faultline:generated"),
        ("exporter", "Faultline"),
        ("exporterVersion", env!("CARGO_PKG_VERSION")),
    ];
    let mut out = Markup::default();
    out.element("definitions", &head, |out| {
        if !is_choreography {
            writer.collaboration(out);
        }
        for (index, process) in model.processes.iter_enumerated() {
            let tag = if is_choreography {
                "choreography"
            } else {
                "process"
            };
            out.element(
                tag,
                &[("id", &process.id), ("name", &process.name)],
                |out| {
                    writer.playbill = is_choreography
                        .then(|| Playbill::write(out, &mut writer.ids, model, index));
                    writer.lanes(out, index, None);
                    writer.scope(out, &process.children);
                    for &(source, target) in model
                        .source_map
                        .dotted_lines
                        .iter()
                        .filter(|tie| model.nodes[tie.0].process == index)
                    {
                        writer.association(out, &model.nodes[source], &model.nodes[target]);
                    }
                },
            );
        }
        for ((tag, name, code), id) in &writer.definitions {
            out.empty(
                tag,
                &[("id", id), ("name", name), (&format!("{tag}Code"), code)],
            );
        }
    });
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}",
        out.finish()
    );
    drawable(&text, &read(&[&text])?)
}

fn flag(name: &str, written: bool) -> (&str, &str) {
    (name, if written { "true" } else { "" })
}

impl<'a> Writer<'a> {
    fn collaboration(&mut self, out: &mut Markup) {
        let model = self.model;
        if model.pools.is_empty() {
            return;
        }
        let end = |end: Endpoint| match end {
            Endpoint::Node(node) => &*model.nodes[node].id,
            Endpoint::Pool(pool) => &*model.pools[pool].id,
        };
        out.element(
            "collaboration",
            &[("id", &self.ids.fresh("Collaboration"))],
            |out| {
                for Pool {
                    id, name, process, ..
                } in &model.pools
                {
                    let process = process.map_or("", |process| &model.processes[process].id);
                    out.empty(
                        "participant",
                        &[("id", id), ("name", name), ("processRef", process)],
                    );
                }
                for MessageFlow {
                    id,
                    name,
                    source,
                    target,
                } in &model.message_flows
                {
                    out.empty(
                        "messageFlow",
                        &[
                            ("id", id),
                            ("name", name),
                            ("sourceRef", end(*source)),
                            ("targetRef", end(*target)),
                        ],
                    );
                }
            },
        );
    }

    fn lanes(&mut self, out: &mut Markup, process: ProcessId, parent: Option<LaneId>) {
        let model = self.model;
        let inside = || {
            model
                .lanes
                .iter_enumerated()
                .filter(|(_, lane)| (lane.process, lane.parent) == (process, parent))
        };
        if inside().next().is_none() {
            return;
        }
        out.element(
            if parent.is_some() {
                "childLaneSet"
            } else {
                "laneSet"
            },
            &[("id", &self.ids.fresh("Lanes"))],
            |out| {
                for (index, lane) in inside() {
                    out.element("lane", &[("id", &lane.id), ("name", &lane.name)], |out| {
                        let members = model.nodes.iter().filter(|node| node.lane == Some(index));
                        members.for_each(|node| out.text("flowNodeRef", &[], &node.id));
                        self.lanes(out, process, Some(index));
                    });
                }
            },
        );
    }

    fn scope(&mut self, out: &mut Markup, nodes: &[NodeId]) {
        let model = self.model;
        let nodes = || nodes.iter().map(|&node| &model.nodes[node]);
        nodes().for_each(|node| self.node(out, node));
        for flow in nodes()
            .flat_map(|node| &node.outgoing)
            .map(|&flow| &model.flows[flow])
        {
            let (source, target) = (&model.nodes[flow.source].id, &model.nodes[flow.target].id);
            let head = [
                ("id", &*flow.id),
                ("name", &flow.name),
                ("sourceRef", source),
                ("targetRef", target),
            ];
            out.element("sequenceFlow", &head, |out| {
                if let Some(condition) = &flow.condition {
                    out.text(
                        "conditionExpression",
                        &[("xsi:type", "tFormalExpression")],
                        condition,
                    );
                }
            });
        }
        for (node, handler) in
            nodes().filter_map(|node| Some((node, &model.nodes[node.event()?.handler?])))
        {
            self.association(out, node, handler);
        }
    }

    fn association(&mut self, out: &mut Markup, source: &Node, target: &Node) {
        let id = self.ids.fresh("Association");
        let ends = [("sourceRef", &*source.id), ("targetRef", &target.id)];
        out.empty(
            "association",
            &[
                ("id", &id),
                ("associationDirection", "One"),
                ends[0],
                ends[1],
            ],
        );
    }

    fn node(&mut self, out: &mut Markup, node: &'a Node) {
        let model = self.model;
        let message = self.definition(
            "message",
            node.activity()
                .and_then(|activity| activity.message.as_deref()),
            "",
        );
        let default = node.default.map_or("", |flow| &model.flows[flow].id);
        let mut head = vec![
            ("id", &*node.id),
            ("name", &node.name),
            ("default", default),
            ("messageRef", &message),
        ];
        if node.is_closing {
            head.extend([
                ("xmlns:faultline", crate::OWN_NAMESPACE),
                ("faultline:closing", "true"),
            ]);
        }
        let form = self
            .playbill
            .as_ref()
            .filter(|_| node.activity().is_some())
            .map(|it| it.activity(model, node));
        match &form {
            Some(form) => head.extend(
                form.attributes
                    .iter()
                    .map(|(name, value)| (*name, &**value)),
            ),
            None => head.extend(attributes(model, node)),
        }
        let quantities = node
            .activity()
            .map(|activity| [node.threshold, activity.completion_quantity].map(number));
        head.extend(
            ["startQuantity", "completionQuantity"]
                .into_iter()
                .zip(quantities.iter().flatten().map(String::as_str)),
        );
        out.element(
            form.as_ref().map_or(&node.tag, |form| form.tag),
            &head,
            |out| {
                node.incoming
                    .iter()
                    .for_each(|&flow| out.text("incoming", &[], &model.flows[flow].id));
                node.outgoing
                    .iter()
                    .for_each(|&flow| out.text("outgoing", &[], &model.flows[flow].id));
                if let Some(event) = node.event() {
                    event
                        .triggers
                        .iter()
                        .for_each(|trigger| self.trigger(out, event, trigger));
                }
                match &form {
                    Some(form) => form
                        .references
                        .iter()
                        .for_each(|(tag, id)| out.text(tag, &[], id)),
                    None => write_repeat(out, node),
                }
                self.scope(out, &node.children);
                write_conditions(out, node);
            },
        );
    }

    fn definition(&mut self, tag: &'static str, name: Option<&'a str>, code: &'a str) -> String {
        let define = |name| {
            self.definitions
                .entry((tag, name, code))
                .or_insert_with(|| self.ids.fresh(tag))
                .clone()
        };
        name.map(define).unwrap_or_default()
    }

    fn trigger(&mut self, out: &mut Markup, event: &Event, trigger: &'a Trigger) {
        let mut named = |kind: &'static str, name: Option<&'a str>, code: &'a str| {
            let id = self.definition(kind, name, code);
            out.empty(
                &format!("{kind}EventDefinition"),
                &[(&format!("{kind}Ref"), &id)],
            );
        };
        match trigger {
            Trigger::Message(name) => named("message", name.as_deref(), ""),
            Trigger::Signal(name) => named("signal", name.as_deref(), ""),
            Trigger::Error(code) => named("error", code.text(), code_of(code)),
            Trigger::Escalation(code) => named("escalation", code.text(), code_of(code)),
            Trigger::Timer => out.element("timerEventDefinition", &[], |out| {
                event
                    .timer
                    .iter()
                    .for_each(|timer| out.text(timer.kind.tag(), &[], &timer.text));
            }),
            Trigger::Cancel => named("cancel", None, ""),
            Trigger::Terminate => named("terminate", None, ""),
            Trigger::Conditional | Trigger::Unspecified => {
                out.element("conditionalEventDefinition", &[], |out| {
                    out.empty("condition", &[])
                });
            }
            Trigger::Compensate(activity) => {
                let activity = activity.map_or("", |activity| &self.model.nodes[activity].id);
                out.empty(
                    "compensateEventDefinition",
                    &[
                        ("activityRef", activity),
                        (
                            "waitForCompletion",
                            if event.waits_for_completion {
                                ""
                            } else {
                                "false"
                            },
                        ),
                    ],
                );
            }
            Trigger::Link(name) => out.empty(
                "linkEventDefinition",
                &[("name", if name.is_empty() { " " } else { name })],
            ),
        }
    }
}

fn attributes<'a>(model: &'a Model, node: &Node) -> [(&'static str, &'a str); 3] {
    const NONE: (&str, &str) = ("", "");
    match &node.kind {
        NodeKind::Activity(activity) => {
            let own = match activity.kind {
                ActivityKind::Receive { instantiate } => flag("instantiate", instantiate),
                ActivityKind::Call(Some(process)) => {
                    ("calledElement", &*model.processes[process].id)
                }
                ActivityKind::EventSubprocess => flag("triggeredByEvent", true),
                ActivityKind::AdHoc { sequential: true } => ("ordering", "Sequential"),
                _ => NONE,
            };
            [
                own,
                flag("isForCompensation", activity.for_compensation),
                NONE,
            ]
        }
        NodeKind::Event(event) => {
            let (host, switch) = match event.position {
                EventPosition::Boundary(host) => (
                    host.map_or("", |host| &model.nodes[host].id),
                    "cancelActivity",
                ),
                _ => ("", "isInterrupting"),
            };
            let goes_on = !event.interrupting
                && matches!(
                    event.position,
                    EventPosition::Start | EventPosition::Boundary(_)
                );
            [
                ("attachedToRef", host),
                (switch, if goes_on { "false" } else { "" }),
                flag("parallelMultiple", event.parallel),
            ]
        }
        NodeKind::Gateway(Gateway::EventBased {
            instantiate,
            parallel,
        }) => [
            flag("instantiate", *instantiate),
            ("eventGatewayType", if *parallel { "Parallel" } else { "" }),
            NONE,
        ],
        NodeKind::Gateway(_) => [NONE; 3],
    }
}

fn code_of(code: &Code) -> &str {
    if let Code::Literal(text) | Code::Expression(text) = code {
        text
    } else {
        ""
    }
}

fn number(number: Option<u32>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn write_completion(out: &mut Markup, node: &Node) {
    match node.activity().and_then(|activity| activity.completion) {
        Some(Completion::After(count)) => {
            out.text(
                "completionCondition",
                &[],
                &format!("numberOfCompletedInstances >= {count}"),
            );
        }
        Some(Completion::Unknown) => out.text("completionCondition", &[], "enough is done"),
        None => {}
    }
}

/// The conditions of a complex gateway and of an ad-hoc subprocess.
fn write_conditions(out: &mut Markup, node: &Node) {
    if let Some(count) = node.threshold.filter(|_| node.gateway().is_some()) {
        out.text(
            "activationCondition",
            &[],
            &format!("activationCount >= {count}"),
        );
    } else if !matches!(node.repeat(), Repeat::MultiInstance { .. }) {
        write_completion(out, node);
    }
}

fn write_repeat(out: &mut Markup, node: &Node) {
    match node.repeat() {
        Repeat::Once => {}
        Repeat::Loop {
            test_before,
            maximum,
        } => {
            out.empty(
                "standardLoopCharacteristics",
                &[
                    flag("testBefore", test_before),
                    ("loopMaximum", &number(maximum)),
                ],
            );
        }
        Repeat::MultiInstance {
            sequential,
            cardinality,
        } => {
            out.element(
                "multiInstanceLoopCharacteristics",
                &[flag("isSequential", sequential)],
                |out| {
                    match cardinality {
                        Cardinality::Exactly(count) => {
                            out.text("loopCardinality", &[], &count.to_string())
                        }
                        Cardinality::Computed => {
                            out.text("loopCardinality", &[], "the number of items")
                        }
                        Cardinality::Unstated => {}
                    }
                    write_completion(out, node);
                },
            );
        }
    }
}
