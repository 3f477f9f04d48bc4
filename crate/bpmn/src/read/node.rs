//! What kind of node an XML element is.

use super::counts;
use super::file::{File, Xml, attribute, children, children_named, content, flag, name, tag};
use crate::*;

/// References to other nodes and processes are left empty, since those may not have been read yet.
pub fn kind<'a>(file: &File<'a>, xml: Xml<'a>) -> Option<NodeKind> {
    let set = |name| flag(xml, name) == Some(true);
    let activity = |kind| {
        NodeKind::Activity(Activity {
            kind,
            repeat: repeat(xml),
            for_compensation: set("isForCompensation"),
            message: file.key(xml, "messageRef"),
            exchange: Vec::new(),
            participants: Vec::new(),
            completion: completion(xml),
            completion_quantity: quantity(xml, "completionQuantity"),
        })
    };
    let event = |position| NodeKind::Event(event(file, xml, position));
    Some(match tag(xml) {
        "task" | "userTask" | "manualTask" | "serviceTask" | "scriptTask" | "businessRuleTask" => {
            activity(ActivityKind::Task)
        }
        "choreographyTask" => activity(ActivityKind::Task),
        "sendTask" => activity(ActivityKind::Send),
        "receiveTask" => activity(ActivityKind::Receive {
            instantiate: set("instantiate"),
        }),
        "callActivity" | "callChoreography" => activity(ActivityKind::Call(None)),
        "subProcess" | "transaction" | "adHocSubProcess" if set("triggeredByEvent") => {
            activity(ActivityKind::EventSubprocess)
        }
        "subProcess" | "subChoreography" => activity(ActivityKind::Subprocess),
        "transaction" => activity(ActivityKind::Transaction),
        "adHocSubProcess" => activity(ActivityKind::AdHoc {
            sequential: attribute(xml, "ordering") == Some("Sequential"),
        }),
        "startEvent" => event(EventPosition::Start),
        "intermediateCatchEvent" => event(EventPosition::Catch),
        "intermediateThrowEvent" | "implicitThrowEvent" => event(EventPosition::Throw),
        "endEvent" => event(EventPosition::End),
        "boundaryEvent" => event(EventPosition::Boundary(None)),
        "exclusiveGateway" => NodeKind::Gateway(Gateway::Exclusive),
        "parallelGateway" => NodeKind::Gateway(Gateway::Parallel),
        "inclusiveGateway" => NodeKind::Gateway(Gateway::Inclusive),
        "complexGateway" => NodeKind::Gateway(Gateway::Complex),
        "eventBasedGateway" => NodeKind::Gateway(Gateway::EventBased {
            instantiate: set("instantiate"),
            parallel: attribute(xml, "eventGatewayType") == Some("Parallel"),
        }),
        _ => return None,
    })
}

pub fn quantity(xml: Xml<'_>, name: &str) -> Option<u32> {
    attribute(xml, name)
        .and_then(counts::literal)
        .filter(|&quantity| quantity > 1)
}

/// The text of the first such child, if it has any.
pub fn expression(xml: Xml<'_>, name: &'static str) -> Option<String> {
    children_named(xml, name)
        .map(content)
        .find(|text| !text.is_empty())
}

fn completion(xml: Xml<'_>) -> Option<Completion> {
    if let Some(marker) = children_named(xml, "multiInstanceLoopCharacteristics").next() {
        return counts::completion(&expression(marker, "completionCondition")?);
    }
    let cancels =
        tag(xml) == "adHocSubProcess" && flag(xml, "cancelRemainingInstances") != Some(false);
    let condition = expression(xml, "completionCondition").filter(|_| cancels)?;
    counts::completion(&condition).map(|_| Completion::Unknown)
}

fn cardinality(marker: Xml<'_>) -> Cardinality {
    // Each engine has an attribute or an extension element of its own for the collection.
    let names_collection = marker.descendants().any(|part| {
        let mut attributes = part
            .attributes()
            .filter(|attribute| !attribute.value().trim().is_empty());
        attributes.any(|attribute| {
            matches!(
                attribute.name(),
                "collection" | "inputCollection" | "loopDataInputRef"
            )
        }) || tag(part) == "collection"
            || tag(part) == "loopDataInputRef" && !content(part).is_empty()
    });
    match expression(marker, "loopCardinality") {
        Some(text) => counts::literal(&text).map_or(Cardinality::Computed, Cardinality::Exactly),
        None if names_collection => Cardinality::Computed,
        None => Cardinality::Unstated,
    }
}

fn repeat(xml: Xml<'_>) -> Repeat {
    let unstated = |sequential| Repeat::MultiInstance {
        sequential,
        cardinality: Cardinality::Unstated,
    };
    match attribute(xml, "loopType") {
        Some("Standard") => {
            return Repeat::Loop {
                test_before: false,
                maximum: None,
            };
        }
        Some("MultiInstanceSequential") => return unstated(true),
        Some("MultiInstanceParallel") => return unstated(false),
        _ => {}
    }
    if let Some(marker) = children_named(xml, "standardLoopCharacteristics").next() {
        // Several tools save 0 where the user left the maximum blank.
        let maximum = attribute(marker, "loopMaximum")
            .and_then(|text| text.parse().ok())
            .filter(|&most| most > 0);
        return Repeat::Loop {
            test_before: flag(marker, "testBefore") == Some(true),
            maximum,
        };
    }
    let Some(marker) = children_named(xml, "multiInstanceLoopCharacteristics").next() else {
        return Repeat::Once;
    };
    Repeat::MultiInstance {
        sequential: flag(marker, "isSequential") == Some(true),
        cardinality: cardinality(marker),
    }
}

/// The event's own definitions and those that it refers to.
pub fn definitions<'a>(file: &File<'a>, xml: Xml<'a>) -> impl Iterator<Item = Xml<'a>> {
    children(xml).filter_map(|child| match tag(child) {
        "eventDefinitionRef" => file.definition(&content(child)),
        other => other.ends_with("EventDefinition").then_some(child),
    })
}

fn event<'a>(file: &File<'a>, xml: Xml<'a>, position: EventPosition) -> Event {
    let mut triggers: Vec<Trigger> = definitions(file, xml)
        .map(|definition| trigger(file, xml, definition))
        .collect();
    // Signavio saves a multiple event as one that has every kind of definition.
    let signavio_multiple =
        triggers.contains(&Trigger::Cancel) && triggers.contains(&Trigger::Terminate);
    if signavio_multiple && position != EventPosition::End {
        triggers = vec![Trigger::Unspecified];
    }
    let switch = if position == EventPosition::Start {
        "isInterrupting"
    } else {
        "cancelActivity"
    };
    let always_interrupts = matches!(triggers[..], [Trigger::Error(_) | Trigger::Cancel]);
    Event {
        position,
        interrupting: always_interrupts || flag(xml, switch) != Some(false),
        parallel: flag(xml, "parallelMultiple") == Some(true),
        triggers,
        handler: None,
        timer: definitions(file, xml).find_map(timer),
        waits_for_completion: definitions(file, xml)
            .all(|definition| flag(definition, "waitForCompletion") != Some(false)),
    }
}

fn timer(definition: Xml<'_>) -> Option<Timer> {
    TimerKind::ALL.into_iter().find_map(|kind| {
        Some(Timer {
            kind,
            text: expression(definition, kind.tag())?,
        })
    })
}

fn trigger<'a>(file: &File<'a>, event: Xml<'a>, definition: Xml<'a>) -> Trigger {
    let named = |xml| Some(name(xml)).filter(|name| !name.is_empty());
    match tag(definition) {
        "messageEventDefinition" => Trigger::Message(file.key(definition, "messageRef")),
        "timerEventDefinition" => Trigger::Timer,
        "conditionalEventDefinition" => Trigger::Conditional,
        "signalEventDefinition" => {
            Trigger::Signal(file.key(definition, "signalRef").or_else(|| named(event)))
        }
        "errorEventDefinition" => Trigger::Error(file.code(definition, "errorRef", "errorCode")),
        "escalationEventDefinition" => {
            Trigger::Escalation(file.code(definition, "escalationRef", "escalationCode"))
        }
        "cancelEventDefinition" => Trigger::Cancel,
        "compensateEventDefinition" => Trigger::Compensate(None),
        "linkEventDefinition" => Trigger::Link(
            named(definition)
                .or_else(|| named(event))
                .unwrap_or_default(),
        ),
        "terminateEventDefinition" => Trigger::Terminate,
        _ => Trigger::Unspecified,
    }
}
