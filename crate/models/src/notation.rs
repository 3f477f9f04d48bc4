//! A model in a few lines. Words are separated by white space.
//!
//! ```text
//! pool:Shop { start:s > xor:x > Pack > end:e   x > sub:Fix(mi) { A > B } > e   boundary:late(timer,on=Fix,ni) > e }
//! pool:Bank   Pack ~> Bank
//! ```
//!
//! - `kind:id(options)` declares a node, whose name is its id. A bare new id is a task. `{ }` holds
//!   a scope's nodes.
//! - `>` is a sequence flow with the id `source-target`, `?>` a conditional one, `/>` the default,
//!   `~>` a message flow.
//! - Options are triggers (`timer`, `error`, `error=Code`, `compensate=Activity`, ...), `on=Host`,
//!   `ni`, `all`, `handler=Activity`, `loop`, `loop=3`, `before`, `mi`, `mi=3`, `seq`,
//!   `instantiate` and `calls=Process`.
//! - `cycle=R3/P1D` and `duration=P1D` are timers with a definition. `items` gives `mi` a
//!   collection, and `until=TEXT` gives it or an ad-hoc subprocess a completion condition.
//!   `when=TEXT` activates a complex gateway. `needs=2` and `gives=2` are an activity's quantities,
//!   and `nowait` makes a compensation go on at once.
//! - `process:id { }` is a process without a pool, and a `pool` without braces is a black box.

use std::collections::HashMap;
use std::fmt::Write;

const TAGS: [(&str, &str); 21] = [
    ("task", "task"),
    ("service", "serviceTask"),
    ("user", "userTask"),
    ("send", "sendTask"),
    ("receive", "receiveTask"),
    ("call", "callActivity"),
    ("sub", "subProcess"),
    ("handler", "subProcess"),
    ("transaction", "transaction"),
    ("adhoc", "adHocSubProcess"),
    ("start", "startEvent"),
    ("catch", "intermediateCatchEvent"),
    ("throw", "intermediateThrowEvent"),
    ("boundary", "boundaryEvent"),
    ("end", "endEvent"),
    ("xor", "exclusiveGateway"),
    ("and", "parallelGateway"),
    ("or", "inclusiveGateway"),
    ("complex", "complexGateway"),
    ("race", "eventBasedGateway"),
    ("process", "process"),
];

#[derive(Default)]
struct Item<'a> {
    kind: &'a str,
    id: &'a str,
    options: Vec<(&'a str, Option<&'a str>)>,
    default: Option<String>,
    children: Option<Vec<usize>>,
    flows: String,
}

/// The BPMN file, without a diagram part.
pub fn bpmn(notation: &str) -> String {
    let mut items = vec![Item {
        kind: "process",
        id: "process",
        ..Item::default()
    }];
    let (mut known, mut homes, mut flow_ids) = (HashMap::new(), vec![0], HashMap::new());
    let (mut scopes, mut last, mut arrow, mut messages) = (vec![0], 0, None, String::new());
    for word in notation.split_whitespace() {
        match word {
            ">" | "?>" | "/>" | "~>" => arrow = Some(word),
            "{" => {
                items[last].children.get_or_insert_default();
                scopes.push(last);
            }
            "}" => last = scopes.pop().expect("an open scope"),
            _ => {
                let item = parse(word);
                let (is_declaration, id) = (word.contains(':'), item.id);
                let index = *known.entry(id).or_insert_with(|| {
                    let scope = scopes[scopes.len() - 1];
                    if !matches!(item.kind, "pool" | "process") {
                        let index = items.len();
                        items[scope].children.get_or_insert_default().push(index);
                    }
                    homes.push(scope);
                    items.push(Item::default());
                    items.len() - 1
                });
                if is_declaration || items[index].id.is_empty() {
                    items[index] = Item {
                        default: items[index].default.take(),
                        ..item
                    };
                }
                if let Some(arrow) = arrow.take() {
                    let source = items[last].id;
                    let copies: &mut usize = flow_ids.entry((source, id)).or_default();
                    let flow = format!(
                        "{source}-{id}{}",
                        "_".repeat(std::mem::replace(copies, *copies + 1))
                    );
                    let ends = format!(r#"id="{flow}" sourceRef="{source}" targetRef="{id}""#);
                    let condition = if arrow == "?>" {
                        "<conditionExpression>c</conditionExpression>"
                    } else {
                        ""
                    };
                    _ = match arrow {
                        "~>" => writeln!(messages, "<messageFlow {ends}/>"),
                        _ => writeln!(
                            items[homes[last]].flows,
                            "<sequenceFlow {ends}>{condition}</sequenceFlow>"
                        ),
                    };
                    items[last].default = items[last]
                        .default
                        .take()
                        .or((arrow == "/>").then_some(flow));
                }
                last = index;
            }
        }
    }
    write_file(&items, &messages)
}

fn parse(word: &str) -> Item<'_> {
    let (head, options) = word
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((word, ""));
    let (kind, id) = head.split_once(':').unwrap_or(("task", head));
    let options = options.split_terminator(',').map(|it| {
        it.split_once('=')
            .map_or((it, None), |(key, value)| (key, Some(value)))
    });
    Item {
        kind,
        id,
        options: options.collect(),
        ..Item::default()
    }
}

fn write_file(items: &[Item<'_>], messages: &str) -> String {
    let (mut pools, mut processes) = (String::new(), String::new());
    for item in items
        .iter()
        .filter(|item| matches!(item.kind, "pool" | "process"))
    {
        let (id, is_pool) = (item.id, item.kind == "pool");
        let process = if is_pool {
            format!("{id}_process")
        } else {
            id.to_owned()
        };
        if is_pool {
            let reference = item
                .children
                .as_ref()
                .map_or(String::new(), |_| format!(r#" processRef="{process}""#));
            _ = writeln!(pools, r#"<participant id="{id}" name="{id}"{reference}/>"#);
        }
        if item.children.is_some() {
            _ = writeln!(
                processes,
                "<process id=\"{process}\">\n{}</process>",
                contents(items, item)
            );
        }
    }
    if !pools.is_empty() || !messages.is_empty() {
        pools =
            format!("<collaboration id=\"collaboration\">\n{pools}{messages}</collaboration>\n");
    }
    let open = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="model" targetNamespace="urn:test">"#;
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{open}\n{pools}{processes}</definitions>\n"
    )
}

fn contents(items: &[Item<'_>], scope: &Item<'_>) -> String {
    scope
        .children
        .iter()
        .flatten()
        .map(|&child| node(items, &items[child]))
        .collect::<String>()
        + &scope.flows
}

fn expression(tag: &str, text: Option<&str>) -> String {
    text.map(|text| format!("<{tag}>{}</{tag}>", text.replace('<', "&lt;")))
        .unwrap_or_default()
}

fn node(items: &[Item<'_>], item: &Item<'_>) -> String {
    let (_, tag) = TAGS
        .iter()
        .find(|(kind, _)| *kind == item.kind)
        .unwrap_or_else(|| panic!("no kind {}", item.kind));
    let has = |name| item.options.iter().any(|(key, _)| *key == name);
    let (mut attributes, mut inner, mut after) = (String::new(), String::new(), String::new());
    let mut last = String::new();
    let mut set = |name: &str, value: &str| _ = write!(attributes, r#" {name}="{value}""#);
    item.default.iter().for_each(|flow| set("default", flow));
    if item.kind == "handler" {
        set("triggeredByEvent", "true");
    }
    for &(key, value) in &item.options {
        let attribute =
            |name: &str| value.map_or(String::new(), |value| format!(r#" {name}="{value}""#));
        match (key, value.unwrap_or_default()) {
            ("on", host) => set("attachedToRef", host),
            ("calls", process) => set("calledElement", process),
            ("repeat", kind) => set("loopType", kind),
            ("ni", _) => set(
                if item.kind == "start" {
                    "isInterrupting"
                } else {
                    "cancelActivity"
                },
                "false",
            ),
            ("all", _) if item.kind == "race" => set("eventGatewayType", "Parallel"),
            ("all", _) => set("parallelMultiple", "true"),
            ("instantiate", _) => set("instantiate", "true"),
            ("seq", _) if item.kind == "adhoc" => set("ordering", "Sequential"),
            ("seq" | "before" | "items" | "nowait", _) => {}
            ("until", _) if has("mi") => {}
            ("until", _) => last = expression("completionCondition", value),
            ("when", _) => inner += &expression("activationCondition", value),
            ("needs", count) => set("startQuantity", count),
            ("gives", count) => set("completionQuantity", count),
            ("cycle" | "duration", _) => {
                let tag = if key == "cycle" {
                    "timeCycle"
                } else {
                    "timeDuration"
                };
                inner += &format!(
                    "<timerEventDefinition>{}</timerEventDefinition>",
                    expression(tag, value)
                );
            }
            ("handler", activity) => {
                after = format!(
                    r#"<association id="{0}-{activity}" sourceRef="{0}" targetRef="{activity}"/>"#,
                    item.id
                )
            }
            ("loop", _) => {
                inner += &format!(
                    r#"<standardLoopCharacteristics testBefore="{}"{}/>"#,
                    has("before"),
                    attribute("loopMaximum")
                )
            }
            ("mi", count) => {
                let until = item
                    .options
                    .iter()
                    .find(|(key, _)| *key == "until")
                    .and_then(|option| option.1);
                let cardinality = expression("loopCardinality", Some(count))
                    + &expression("loopDataInputRef", has("items").then_some("items"))
                    + &expression("completionCondition", until);
                inner += &format!(
                    r#"<multiInstanceLoopCharacteristics isSequential="{}">{cardinality}</multiInstanceLoopCharacteristics>"#,
                    has("seq")
                );
            }
            ("message", message) if matches!(item.kind, "send" | "receive") => {
                set("messageRef", message)
            }
            ("link", _) => inner += &format!("<linkEventDefinition{}/>", attribute("name")),
            ("compensate", _) => {
                let waits = if has("nowait") {
                    r#" waitForCompletion="false""#
                } else {
                    ""
                };
                inner += &format!(
                    "<compensateEventDefinition{}{waits}/>",
                    attribute("activityRef")
                );
            }
            (trigger, _) => {
                inner += &format!(
                    "<{trigger}EventDefinition{}/>",
                    attribute(&format!("{trigger}Ref"))
                )
            }
        }
    }
    format!(
        "<{tag} id=\"{0}\" name=\"{0}\"{attributes}>{inner}{1}{last}</{tag}>{after}\n",
        item.id,
        contents(items, item)
    )
}
