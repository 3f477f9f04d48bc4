//! Items and flows as BPMN.
//!
//! It uses none of Faultline's writers, so that a fault in those cannot hide in a test's input.

use super::parse::{Diagram, Flow, Item};

const HEAD: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
    <definitions xmlns=\"http://www.omg.org/spec/BPMN/20100524/MODEL\" id=\"model\" \
    targetNamespace=\"urn:test\">\n";

fn tag_of(kind: &str) -> &'static str {
    match kind {
        "task" => "task",
        "service" => "serviceTask",
        "user" => "userTask",
        "send" => "sendTask",
        "receive" => "receiveTask",
        "call" => "callActivity",
        "sub" | "handler" => "subProcess",
        "transaction" => "transaction",
        "adhoc" => "adHocSubProcess",
        "start" => "startEvent",
        "catch" => "intermediateCatchEvent",
        "throw" => "intermediateThrowEvent",
        "boundary" => "boundaryEvent",
        "end" => "endEvent",
        "xor" => "exclusiveGateway",
        "and" => "parallelGateway",
        "or" => "inclusiveGateway",
        "complex" => "complexGateway",
        "race" => "eventBasedGateway",
        other => panic!("no kind {other}"),
    }
}

pub fn file(diagram: &Diagram<'_>) -> String {
    let mut collaboration = String::new();
    let mut processes = String::new();
    for root in diagram.items.iter().filter(|item| item.is_root()) {
        let id = root.id;
        let mut process = id.to_owned();
        if root.kind == "pool" {
            process += "_process";
            let reference = attribute("processRef", root.children.as_ref().map(|_| &*process));
            collaboration += &format!("<participant id=\"{id}\" name=\"{id}\"{reference}/>\n");
        }
        if root.children.is_some() {
            let contents = contents(diagram, root);
            processes += &format!("<process id=\"{process}\">\n{contents}</process>\n");
        }
    }
    for flow in &diagram.message_flows {
        collaboration += &format!("<messageFlow {}/>\n", ends(flow));
    }
    if !collaboration.is_empty() {
        collaboration =
            format!("<collaboration id=\"collaboration\">\n{collaboration}</collaboration>\n");
    }
    format!("{HEAD}{collaboration}{processes}</definitions>\n")
}

fn attribute(name: &str, value: Option<&str>) -> String {
    value.map_or(String::new(), |value| format!(r#" {name}="{value}""#))
}

fn expression(tag: &str, text: Option<&str>) -> String {
    let element = |text: &str| format!("<{tag}>{}</{tag}>", text.replace('<', "&lt;"));
    text.map(element).unwrap_or_default()
}

fn ends(
    Flow {
        id, source, target, ..
    }: &Flow<'_>,
) -> String {
    format!(r#"id="{id}" sourceRef="{source}" targetRef="{target}""#)
}

fn contents(diagram: &Diagram<'_>, scope: &Item<'_>) -> String {
    let mut text = String::new();
    for &child in scope.children.iter().flatten() {
        text += &node(diagram, &diagram.items[child]);
    }
    for flow in &scope.flows {
        let condition = expression("conditionExpression", flow.is_conditional.then_some("c"));
        text += &format!("<sequenceFlow {}>{condition}</sequenceFlow>\n", ends(flow));
    }
    text
}

fn node(diagram: &Diagram<'_>, item: &Item<'_>) -> String {
    let mut attributes = attribute("default", item.default_flow.as_deref());
    if item.kind == "handler" {
        attributes += &attribute("triggeredByEvent", Some("true"));
    }
    let mut children = String::new();
    for &(key, value) in &item.options {
        match as_attribute(item, key, value.unwrap_or_default()) {
            Some((name, value)) => attributes += &attribute(name, Some(value)),
            None => children += &as_child(item, key, value),
        }
    }
    children += &contents(diagram, item);
    if !item.has("mi") {
        children += &expression("completionCondition", item.value_of("until"));
    }
    let (tag, id) = (tag_of(item.kind), item.id);
    let association = item.value_of("handler").map_or(String::new(), |handler| {
        format!(r#"<association id="{id}-{handler}" sourceRef="{id}" targetRef="{handler}"/>"#)
    });
    format!("<{tag} id=\"{id}\" name=\"{id}\"{attributes}>{children}</{tag}>{association}\n")
}

/// The name and value of the attribute that an option stands for.
fn as_attribute<'a>(item: &Item<'_>, key: &str, value: &'a str) -> Option<(&'a str, &'a str)> {
    Some(match (key, item.kind) {
        ("on", _) => ("attachedToRef", value),
        ("calls", _) => ("calledElement", value),
        ("repeat", _) => ("loopType", value),
        ("ni", "start") => ("isInterrupting", "false"),
        ("ni", _) => ("cancelActivity", "false"),
        ("all", "race") => ("eventGatewayType", "Parallel"),
        ("all", _) => ("parallelMultiple", "true"),
        ("instantiate", _) => ("instantiate", "true"),
        ("seq", "adhoc") => ("ordering", "Sequential"),
        ("needs", _) => ("startQuantity", value),
        ("gives", _) => ("completionQuantity", value),
        ("message", "send" | "receive") => ("messageRef", value),
        _ => return None,
    })
}

/// The child element that an option stands for. Some only qualify another option.
fn as_child(item: &Item<'_>, key: &str, value: Option<&str>) -> String {
    let timer = |tag: &str| {
        let time = expression(tag, value);
        format!("<timerEventDefinition>{time}</timerEventDefinition>")
    };
    match key {
        "seq" | "before" | "items" | "nowait" | "until" | "handler" => String::new(),
        "when" => expression("activationCondition", value),
        "cycle" => timer("timeCycle"),
        "duration" => timer("timeDuration"),
        "loop" => {
            let tests_before = item.has("before");
            let maximum = attribute("loopMaximum", value);
            format!(r#"<standardLoopCharacteristics testBefore="{tests_before}"{maximum}/>"#)
        }
        "mi" => {
            let tag = "multiInstanceLoopCharacteristics";
            let is_sequential = item.has("seq");
            let inner = expression("loopCardinality", Some(value.unwrap_or_default()))
                + &expression("loopDataInputRef", item.has("items").then_some("items"))
                + &expression("completionCondition", item.value_of("until"));
            format!(r#"<{tag} isSequential="{is_sequential}">{inner}</{tag}>"#)
        }
        "link" => format!("<linkEventDefinition{}/>", attribute("name", value)),
        "compensate" => {
            let activity = attribute("activityRef", value);
            let waits = attribute("waitForCompletion", item.has("nowait").then_some("false"));
            format!("<compensateEventDefinition{activity}{waits}/>")
        }
        trigger => {
            let reference = attribute(&format!("{trigger}Ref"), value);
            format!("<{trigger}EventDefinition{reference}/>")
        }
    }
}
