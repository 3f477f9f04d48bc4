//! Writes one flow node of a new file. An attribute at BPMN's default is left out.

use super::process::{ModelWriter, RootElement};
use crate::{
    ActivityKind, Cardinality, Code, Completion, Event, EventPosition, Gateway, Model, Node,
    NodeId, NodeKind, OWN_NAMESPACE, Repeat, Trigger,
};
use faultline_base::xml::Markup;

impl<'a> ModelWriter<'a> {
    pub fn node(&mut self, out: &mut Markup, id: NodeId) {
        let model = self.model;
        let node = &model.nodes[id];
        let activity = node.activity();
        let message = activity.and_then(|activity| activity.message.as_deref());
        let message = self.reference("message", message, "");
        let default_flow = node.default.map_or("", |flow| &model.flows[flow].id);
        let mut head = vec![
            ("id", &*node.id),
            ("name", &node.name),
            ("default", default_flow),
            ("messageRef", &message),
        ];
        if node.is_closing {
            head.push(("xmlns:faultline", OWN_NAMESPACE));
            head.push(("faultline:closing", "true"));
        }
        let in_choreography = match (&self.choreography, activity) {
            (Some(ids), Some(_)) => Some(ids.activity(model, id)),
            _ => None,
        };
        let mut tag = &*node.tag;
        if let Some(activity) = &in_choreography {
            tag = activity.tag;
            for (name, value) in &activity.attributes {
                head.push((name, value));
            }
        } else {
            head.extend(attributes_of_kind(model, node));
        }
        let start_quantity = number(activity.and(node.threshold));
        let completion_quantity = number(activity.and_then(|own| own.completion_quantity));
        head.push(("startQuantity", &start_quantity));
        head.push(("completionQuantity", &completion_quantity));

        out.element(tag, &head, |out| {
            for &flow in &node.incoming {
                out.text("incoming", &[], &model.flows[flow].id);
            }
            for &flow in &node.outgoing {
                out.text("outgoing", &[], &model.flows[flow].id);
            }
            if let Some(event) = node.event() {
                for trigger in &event.triggers {
                    self.event_definition(out, event, trigger);
                }
            }
            if let Some(activity) = &in_choreography {
                for (tag, id) in &activity.references {
                    out.text(tag, &[], id);
                }
            } else {
                write_loop_characteristics(out, node);
            }
            self.flow_elements(out, &node.children);
            write_conditions(out, node);
        });
    }

    /// The id of the root element with this name, or nothing if there is no name.
    fn reference(&mut self, tag: &'static str, name: Option<&'a str>, code: &'a str) -> String {
        match name {
            Some(name) => self.refer_to(RootElement { tag, name, code }),
            None => String::new(),
        }
    }

    fn event_definition(&mut self, out: &mut Markup, event: &Event, trigger: &'a Trigger) {
        let model = self.model;
        let mut referring = |tag: &'static str, name: Option<&'a str>, code: &'a str| {
            let head = [(&*format!("{tag}Ref"), &*self.reference(tag, name, code))];
            out.empty(&format!("{tag}EventDefinition"), &head);
        };
        match trigger {
            Trigger::Message(name) => referring("message", name.as_deref(), ""),
            Trigger::Signal(name) => referring("signal", name.as_deref(), ""),
            Trigger::Error(code) => referring("error", code.text(), stated_code(code)),
            Trigger::Escalation(code) => referring("escalation", code.text(), stated_code(code)),
            Trigger::Cancel => out.empty("cancelEventDefinition", &[]),
            Trigger::Terminate => out.empty("terminateEventDefinition", &[]),
            Trigger::Timer => out.element("timerEventDefinition", &[], |out| {
                if let Some(timer) = &event.timer {
                    out.text(timer.kind.tag(), &[], &timer.text);
                }
            }),
            Trigger::Conditional | Trigger::Unspecified => {
                out.element("conditionalEventDefinition", &[], |out| {
                    out.empty("condition", &[]);
                });
            }
            Trigger::Compensate(activity) => {
                let activity = activity.map_or("", |activity| &model.nodes[activity].id);
                let head = [
                    ("activityRef", activity),
                    true_by_default("waitForCompletion", event.waits_for_completion),
                ];
                out.empty("compensateEventDefinition", &head);
            }
            Trigger::Link(name) => {
                // The schema requires the attribute, and an empty one would be left out.
                let name = if name.is_empty() { " " } else { name };
                out.empty("linkEventDefinition", &[("name", name)]);
            }
        }
    }
}

fn false_by_default(name: &str, value: bool) -> (&str, &str) {
    (name, if value { "true" } else { "" })
}

fn true_by_default(name: &str, value: bool) -> (&str, &str) {
    (name, if value { "" } else { "false" })
}

fn number(number: Option<u32>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn stated_code(code: &Code) -> &str {
    match code {
        Code::Literal(text) | Code::Expression(text) => text,
        _ => "",
    }
}

fn attributes_of_kind<'a>(model: &'a Model, node: &Node) -> Vec<(&'static str, &'a str)> {
    let mut head = Vec::new();
    match &node.kind {
        NodeKind::Activity(activity) => {
            match activity.kind {
                ActivityKind::Receive { instantiate } => {
                    head.push(false_by_default("instantiate", instantiate));
                }
                ActivityKind::Call(Some(process)) => {
                    head.push(("calledElement", &model.processes[process].id));
                }
                ActivityKind::EventSubprocess => head.push(("triggeredByEvent", "true")),
                ActivityKind::AdHoc { sequential: true } => head.push(("ordering", "Sequential")),
                _ => {}
            }
            let compensates = activity.for_compensation;
            head.push(false_by_default("isForCompensation", compensates));
        }
        NodeKind::Event(event) => {
            match event.position {
                EventPosition::Boundary(host) => {
                    let host = host.map_or("", |host| &model.nodes[host].id);
                    head.push(("attachedToRef", host));
                    head.push(true_by_default("cancelActivity", event.interrupting));
                }
                EventPosition::Start => {
                    head.push(true_by_default("isInterrupting", event.interrupting));
                }
                _ => {}
            }
            head.push(false_by_default("parallelMultiple", event.parallel));
        }
        &NodeKind::Gateway(Gateway::EventBased {
            instantiate,
            parallel,
        }) => {
            head.push(false_by_default("instantiate", instantiate));
            if parallel {
                head.push(("eventGatewayType", "Parallel"));
            }
        }
        NodeKind::Gateway(_) => {}
    }
    head
}

fn write_loop_characteristics(out: &mut Markup, node: &Node) {
    match node.repeat() {
        Repeat::Once => {}
        Repeat::Loop {
            test_before,
            maximum,
        } => {
            let head = [
                false_by_default("testBefore", test_before),
                ("loopMaximum", &number(maximum)),
            ];
            out.empty("standardLoopCharacteristics", &head);
        }
        Repeat::MultiInstance {
            sequential,
            cardinality,
        } => {
            let head = [false_by_default("isSequential", sequential)];
            out.element("multiInstanceLoopCharacteristics", &head, |out| {
                write_cardinality(out, cardinality);
                write_completion(out, node);
            });
        }
    }
}

/// The model keeps no expression that it cannot evaluate, so words stand in for one.
fn write_cardinality(out: &mut Markup, cardinality: Cardinality) {
    match cardinality {
        Cardinality::Exactly(count) => out.text("loopCardinality", &[], &count.to_string()),
        Cardinality::Computed => out.text("loopCardinality", &[], "the number of items"),
        Cardinality::Unstated => {}
    }
}

fn write_completion(out: &mut Markup, node: &Node) {
    let condition = match node.activity().and_then(|activity| activity.completion) {
        Some(Completion::After(count)) => format!("numberOfCompletedInstances >= {count}"),
        Some(Completion::Unknown) => "enough is done".to_owned(),
        None => return,
    };
    out.text("completionCondition", &[], &condition);
}

/// The conditions of a complex gateway and of an ad-hoc subprocess.
fn write_conditions(out: &mut Markup, node: &Node) {
    if let Some(count) = node.gateway().and(node.threshold) {
        let condition = format!("activationCount >= {count}");
        out.text("activationCondition", &[], &condition);
    } else if !matches!(node.repeat(), Repeat::MultiInstance { .. }) {
        write_completion(out, node);
    }
}
