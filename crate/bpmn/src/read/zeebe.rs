//! Camunda 8's extensions that read or write variables.

use super::execution::{extensions, parts, snippet, unknown};
use super::file::{Xml, attribute, content, flag, tag};
use crate::*;

/// How a form's key names one that the process holds.
const EMBEDDED_FORM: &str = "camunda-forms:bpmn:";

/// `marker` is the node's loop characteristics.
pub fn add(xml: Xml<'_>, marker: Option<Xml<'_>>, execution: &mut Execution) {
    let first = |name: &'static str| extensions(xml, name).next();
    let mappings = |name: &'static str, source: fn(Snippet) -> MappingSource| -> Vec<Mapping> {
        let entries = extensions(xml, "ioMapping").flat_map(|all| parts(all, name));
        let mapping = |entry| {
            let source = attribute(entry, "source")
                .map_or(MappingSource::Unknown, |text| source(snippet(text)));
            Some(Mapping {
                target: attribute(entry, "target")?.to_owned(),
                source,
            })
        };
        entries.filter_map(mapping).collect()
    };
    let inputs = mappings("input", MappingSource::Expression);

    for listener in
        extensions(xml, "executionListeners").flat_map(|all| parts(all, "executionListener"))
    {
        match attribute(listener, "eventType") {
            Some("start") => execution.on_entry.push(DataAction::Unseen),
            _ => execution.on_exit.push(DataAction::Unseen),
        }
    }
    for details in marker
        .into_iter()
        .flat_map(|marker| extensions(marker, "loopCharacteristics"))
    {
        execution
            .locals
            .extend(attribute(details, "inputElement").map(unknown));
        execution.on_exit.extend(
            attribute(details, "outputCollection")
                .map(unknown)
                .map(DataAction::Map),
        );
    }
    if let Some(called) = first("calledElement") {
        let outputs = mappings("output", MappingSource::Expression);
        let returns_all =
            outputs.is_empty() && flag(called, "propagateAllChildVariables") != Some(false);
        let takes_all = flag(called, "propagateAllParentVariables") != Some(false);
        execution.passing = Some(Passing {
            inward: Passage {
                takes_all,
                mappings: inputs,
            },
            outward: Passage {
                takes_all: returns_all,
                mappings: outputs,
            },
        });
        return;
    }
    execution.locals.extend(inputs);
    if let Some(work) = first("script")
        .and_then(script)
        .or_else(|| decision(first("calledDecision")?))
    {
        execution.work = Some(vec![work]);
    }
    execution
        .on_exit
        .extend(first("formDefinition").and_then(form));

    let outputs = mappings("output", MappingSource::OfResults);
    if outputs.is_empty() {
        return;
    }
    // What the task yields stays its own, and only what is mapped goes on.
    let is_subprocess = matches!(tag(xml), "subProcess" | "adHocSubProcess");
    let mut own = execution.work.take().unwrap_or_default();
    own.extend(execution.on_exit.extract_if(.., |action| {
        matches!(action, DataAction::Form(_) | DataAction::EmbeddedForm(_))
    }));
    execution.work = Some(Vec::new());
    if !is_subprocess {
        execution.results = own;
    }
    execution
        .on_exit
        .splice(0..0, outputs.into_iter().map(DataAction::Map));
}

fn script(xml: Xml<'_>) -> Option<DataAction> {
    let source = MappingSource::Expression(snippet(attribute(xml, "expression")?));
    Some(DataAction::Map(Mapping {
        target: attribute(xml, "resultVariable")?.to_owned(),
        source,
    }))
}

fn decision(xml: Xml<'_>) -> Option<DataAction> {
    let result = DecisionResult::Natural(attribute(xml, "resultVariable")?.to_owned());
    Some(DataAction::Decide {
        decision: attribute(xml, "decisionId")?.to_owned(),
        result,
    })
}

fn form(definition: Xml<'_>) -> Option<DataAction> {
    if let Some(id) = attribute(definition, "formId") {
        return Some(DataAction::Form(id.to_owned()));
    }
    let id = attribute(definition, "formKey")?.strip_prefix(EMBEDDED_FORM)?;
    let process = definition
        .ancestors()
        .find(|outer| tag(*outer) == "process")?;
    let form =
        extensions(process, "userTaskForm").find(|form| attribute(*form, "id") == Some(id))?;
    Some(DataAction::EmbeddedForm(content(form)))
}
