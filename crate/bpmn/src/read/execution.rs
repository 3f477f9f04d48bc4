//! Reads the [`Execution`] of an element from the standard's expressions and the engines' extensions.
//!
//! Camunda 7 and Flowable descend from one engine, and spell most extensions alike. Camunda 8's are
//! in `zeebe`.

use super::file::{File, Xml, attribute, children, children_named, content, tag};
use super::{node, zeebe};
use crate::*;
use faultline_base::xml::namespace;

const ENGINES: [(&str, Engine); 6] = [
    ("http://camunda.org/schema/1.0/bpmn", Engine::Camunda7),
    ("http://operaton.org/schema/1.0/bpmn", Engine::Camunda7),
    ("http://cibseven.org/schema/1.0/bpmn", Engine::Camunda7),
    ("http://camunda.org/schema/zeebe/1.0", Engine::Camunda8),
    ("http://flowable.org/bpmn", Engine::Flowable),
    ("http://activiti.org/bpmn", Engine::Flowable),
];

/// The attributes and extension elements that give a task its code, form, decision or performer.
const BINDINGS: [&str; 15] = [
    "class",
    "expression",
    "delegateExpression",
    "topic",
    "formKey",
    "formRef",
    "decisionRef",
    "assignee",
    "candidateGroups",
    "connector",
    "taskDefinition",
    "calledDecision",
    "script",
    "formDefinition",
    "userTask",
];

/// The attributes by which an event stores what it has caught, or who has started it.
const EVENT_VARIABLES: [&str; 6] = [
    "errorCodeVariable",
    "errorMessageVariable",
    "errorVariableName",
    "escalationCodeVariable",
    "initiator",
    "outputCollection",
];

fn engine_of(uri: &str) -> Option<Engine> {
    ENGINES
        .iter()
        .find(|(own, _)| *own == uri)
        .map(|&(_, engine)| engine)
}

/// The value of an attribute in an engine's namespace.
fn extension_attribute<'a>(xml: Xml<'a>, name: &str) -> Option<&'a str> {
    let mut attributes = xml.attributes().filter(|own| own.name() == name);
    let found = attributes.find(|own| own.namespace().and_then(engine_of).is_some())?;
    Some(found.value().trim()).filter(|value| !value.is_empty())
}

/// The extension elements in an engine's namespace.
fn all_extensions(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    let all = children_named(xml, "extensionElements").flat_map(|holder| holder.children());
    all.filter(|extension| engine_of(namespace(*extension)).is_some())
}

pub(super) fn extensions<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    all_extensions(xml).filter(move |extension| tag(*extension) == name)
}

pub(super) fn parts<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    faultline_base::xml::children_by_local_name(xml, name)
}

/// The engine that the node is bound to.
pub fn binding(xml: Xml<'_>) -> Option<Engine> {
    let attributes = xml
        .attributes()
        .filter(|own| !own.value().trim().is_empty());
    let attributes = attributes.map(|own| (own.namespace().unwrap_or_default(), own.name()));
    let elements = all_extensions(xml).map(|extension| (namespace(extension), tag(extension)));
    let mut names = attributes
        .chain(elements)
        .filter(|(_, name)| BINDINGS.contains(name));
    names.find_map(|(uri, _)| engine_of(uri))
}

pub(super) fn snippet(text: &str) -> Snippet {
    Snippet {
        text: text.to_owned(),
        language: None,
    }
}

/// The standard's expression element of this name. Camunda 7 may keep its script in another file.
fn condition(holder: Xml<'_>, name: &'static str) -> Option<Snippet> {
    let xml = children_named(holder, name).next()?;
    let root = xml.document().root_element();
    let is_feel = |language: &&str| language.to_ascii_lowercase().contains("feel");
    let language =
        attribute(xml, "language").or(attribute(root, "expressionLanguage").filter(is_feel));
    Some(match extension_attribute(xml, "resource") {
        Some(resource) => Snippet {
            text: resource.to_owned(),
            language: Some("resource".to_owned()),
        },
        None => Snippet {
            text: content(xml),
            language: language.map(str::to_owned),
        },
    })
}

pub fn of_flow(xml: Xml<'_>) -> Execution {
    Execution {
        condition: condition(xml, "conditionExpression"),
        on_entry: extensions(xml, "executionListener").map(listener).collect(),
        ..Execution::default()
    }
}

pub fn of_node<'a>(file: &File<'a>, xml: Xml<'a>) -> Execution {
    let marker = children(xml).find(|child| tag(*child).ends_with("LoopCharacteristics"));
    let definitions: Vec<Xml<'a>> = node::definitions(file, xml).collect();
    let condition = (marker.and_then(|marker| condition(marker, "loopCondition")))
        .or_else(|| condition(marker.unwrap_or(xml), "completionCondition"))
        .or_else(|| condition(xml, "activationCondition"))
        .or_else(|| {
            definitions
                .iter()
                .find_map(|&definition| condition(definition, "condition"))
        });
    let implementation = definitions.iter().copied().chain([xml]).find_map(work);
    let mut execution = Execution {
        condition,
        work: implementation,
        ..Execution::default()
    };

    for holder in definitions.iter().copied().chain([xml]) {
        let names = EVENT_VARIABLES
            .iter()
            .filter_map(|name| extension_attribute(holder, name));
        execution
            .on_exit
            .extend(names.map(|name| DataAction::Map(unknown(name))));
    }
    if let Some(marker) = marker {
        let item = children_named(marker, "inputDataItem")
            .next()
            .and_then(|item| attribute(item, "name"));
        execution.locals.extend(
            extension_attribute(marker, "elementVariable")
                .or(item)
                .map(unknown),
        );
    }
    let key = extension_attribute(xml, "formRef").or(extension_attribute(xml, "formKey"));
    execution
        .on_exit
        .extend(key.map(|key| DataAction::Form(key.to_owned())));
    let mut end_listeners = Vec::new();
    for extension in all_extensions(xml) {
        match (tag(extension), attribute(extension, "event")) {
            ("executionListener", Some("start")) | ("taskListener", Some("create")) => {
                execution.on_entry.push(listener(extension));
            }
            ("executionListener", _) | ("taskListener", Some("complete")) => {
                end_listeners.push(listener(extension))
            }
            ("formData", _) => execution
                .on_exit
                .extend(parts(extension, "formField").filter_map(field)),
            ("formProperty", _) => execution.on_exit.extend(field(extension)),
            _ => {}
        }
    }
    execution.on_exit.extend(end_listeners);
    input_output(xml, &mut execution);
    execution.passing = passing(xml);
    zeebe::add(xml, marker, &mut execution);
    execution
}

pub(super) fn unknown(target: &str) -> Mapping {
    Mapping {
        target: target.to_owned(),
        source: MappingSource::Unknown,
    }
}

/// An engine's own `script` element.
fn inline_script(holder: Xml<'_>) -> Option<Snippet> {
    let script = parts(holder, "script").next()?;
    let language = attribute(script, "scriptFormat").or(attribute(script, "language"));
    Some(Snippet {
        text: content(script),
        language: language.map(str::to_owned),
    })
}

fn listener(xml: Xml<'_>) -> DataAction {
    let code = attribute(xml, "expression")
        .map(snippet)
        .or_else(|| inline_script(xml));
    code.map_or(DataAction::Unseen, DataAction::Script)
}

/// What the element runs, where the file holds that.
fn work(xml: Xml<'_>) -> Option<Vec<DataAction>> {
    let result = extension_attribute(xml, "resultVariable")
        .or(extension_attribute(xml, "resultVariableName"));
    if let Some(decision) = extension_attribute(xml, "decisionRef") {
        let Some(variable) = result.map(str::to_owned) else {
            return Some(Vec::new());
        };
        let result = match extension_attribute(xml, "mapDecisionResult") {
            Some("singleEntry") => DecisionResult::Natural(variable),
            Some("singleResult") => DecisionResult::Object(variable),
            _ => DecisionResult::List(variable),
        };
        return Some(vec![DataAction::Decide {
            decision: decision.to_owned(),
            result,
        }]);
    }
    let mut fields = extensions(xml, "field");
    if let Some(field) =
        fields.find(|field| attribute(*field, "name") == Some("decisionTableReferenceKey"))
    {
        let key = attribute(field, "stringValue").map(str::to_owned);
        let decision = key.or_else(|| parts(field, "string").next().map(content))?;
        return Some(vec![DataAction::Decide {
            decision,
            result: DecisionResult::ByName,
        }]);
    }
    let script = children_named(xml, "script").next().map(|script| Snippet {
        text: content(script),
        language: attribute(xml, "scriptFormat").map(str::to_owned),
    });
    let code = script.or(extension_attribute(xml, "expression").map(snippet));
    match (code, result) {
        (Some(code), Some(result)) => Some(vec![DataAction::Map(Mapping {
            target: result.to_owned(),
            source: MappingSource::Expression(code),
        })]),
        // The script's own names become variables of the process.
        (Some(_), None) if extension_attribute(xml, "autoStoreVariables") == Some("true") => {
            Some(vec![DataAction::Unseen])
        }
        (Some(code), None) => Some(vec![DataAction::Script(code)]),
        (None, Some(result)) => Some(vec![DataAction::Unseen, DataAction::Map(unknown(result))]),
        (None, None) => {
            (binding(xml).is_some() || is_mapped_by_code(xml)).then(|| vec![DataAction::Unseen])
        }
    }
}

/// A field of a form that the engine generates.
fn field(xml: Xml<'_>) -> Option<DataAction> {
    let has_constraint = |name: &str| {
        let mut constraints = parts(xml, "validation").flat_map(|all| parts(all, "constraint"));
        constraints.any(|constraint| attribute(constraint, "name") == Some(name))
    };
    if has_constraint("readonly") || attribute(xml, "writable") == Some("false") {
        return None;
    }
    let options: Vec<String> = parts(xml, "value")
        .filter_map(|value| attribute(value, "id"))
        .map(str::to_owned)
        .collect();
    let source = match attribute(xml, "type") {
        Some("boolean") => MappingSource::Boolean,
        Some("long") => MappingSource::WholeNumber,
        Some("enum") if !options.is_empty() => MappingSource::OneOf {
            options,
            is_required: has_constraint("required")
                || attribute(xml, "required") == Some("true")
                || attribute(xml, "defaultValue").is_some(),
        },
        _ => MappingSource::Unknown,
    };
    let target = attribute(xml, "variable")
        .or(attribute(xml, "id"))?
        .to_owned();
    Some(DataAction::Map(Mapping { target, source }))
}

/// A parameter of Camunda 7's `inputOutput`. A list or a map in it has no value that is followed.
fn parameter(xml: Xml<'_>, source: fn(Snippet) -> MappingSource) -> Option<Mapping> {
    let is_plain = !xml.children().any(|child| child.is_element());
    let code = inline_script(xml).or_else(|| is_plain.then(|| snippet(&content(xml))));
    let source = match code {
        Some(code) if is_plain && code.text.is_empty() => source(snippet("${null}")),
        Some(code) => source(code),
        None => MappingSource::Unknown,
    };
    Some(Mapping {
        target: attribute(xml, "name")?.to_owned(),
        source,
    })
}

fn input_output(xml: Xml<'_>, execution: &mut Execution) {
    let of_connector =
        extensions(xml, "connector").flat_map(|connector| parts(connector, "inputOutput"));
    let outputs = of_connector.flat_map(|all| parts(all, "outputParameter"));
    execution.on_exit.extend(
        outputs
            .filter_map(|output| parameter(output, MappingSource::OfResults))
            .map(DataAction::Map),
    );
    for all in extensions(xml, "inputOutput") {
        let read = |xml| parameter(xml, MappingSource::Expression);
        execution
            .locals
            .extend(parts(all, "inputParameter").filter_map(read));
        execution.on_exit.extend(
            parts(all, "outputParameter")
                .filter_map(read)
                .map(DataAction::Map),
        );
    }
}

fn is_mapped_by_code(call: Xml<'_>) -> bool {
    let names = ["variableMappingClass", "variableMappingDelegateExpression"];
    names
        .iter()
        .any(|name| extension_attribute(call, name).is_some())
}

fn passing(xml: Xml<'_>) -> Option<Passing> {
    let passage = |name: &'static str| {
        let mut passage = Passage::default();
        for entry in extensions(xml, name) {
            // With `local`, only the call's own variables go, and they come back as its own.
            let is_local = attribute(entry, "local") == Some("true");
            passage.takes_all |= attribute(entry, "variables") == Some("all") && !is_local;
            let source = match (
                attribute(entry, "source"),
                attribute(entry, "sourceExpression"),
            ) {
                _ if is_local && name == "out" => MappingSource::Unknown,
                (Some(variable), _) if !is_local => MappingSource::Variable(variable.to_owned()),
                (None, Some(expression)) => MappingSource::Expression(snippet(expression)),
                _ => MappingSource::Unknown,
            };
            passage
                .mappings
                .extend(attribute(entry, "target").map(|target| Mapping {
                    target: target.to_owned(),
                    source,
                }));
        }
        passage
    };
    if tag(xml) != "callActivity" || is_mapped_by_code(xml) {
        return None;
    }
    let mut passing = Passing {
        inward: passage("in"),
        outward: passage("out"),
    };
    passing.inward.takes_all |= extension_attribute(xml, "inheritVariables") == Some("true");
    (passing != Passing::default()).then_some(passing)
}
