//! Opens test models, with or without data.

use faultline_api::{Document, Options, Source};
use faultline_bpmn::data::{Assignment, Declarations, DeclaredCondition, DeclaredVariable};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_models::bpmn;

pub fn try_open(xml: &str, options: Options) -> faultline_base::Result<Document> {
    Document::open(
        &[Source {
            name: "model.bpmn".into(),
            bytes: xml.into(),
        }],
        options,
        &Default::default(),
    )
}

pub fn open(xml: &str) -> Document {
    try_open(xml, Options::default()).unwrap()
}

pub fn model(notation: &str) -> Document {
    open(&bpmn(notation))
}

pub fn variable(name: &str, values: &str, first: &str, sets: &[(&str, &str)]) -> DeclaredVariable {
    let sets = sets
        .iter()
        .map(|&(by, to)| Assignment {
            by: by.into(),
            to: to.into(),
        })
        .collect();
    DeclaredVariable {
        name: name.into(),
        values: values.into(),
        first: first.into(),
        sets,
    }
}

/// The model after these variables and conditions were saved in it.
pub fn with_data(
    document: &Document,
    variables: &[DeclaredVariable],
    conditions: &[(&str, &str)],
) -> Document {
    let conditions = conditions.iter().map(|&(flow, text)| DeclaredCondition {
        flow: flow.into(),
        text: text.into(),
    });
    let declarations = Declarations {
        variables: variables.to_vec(),
        conditions: conditions.collect(),
        ..Declarations::default()
    };
    try_open(
        &document.editor().with_declarations(&declarations).unwrap(),
        document.options,
    )
    .unwrap()
}

pub fn outcome(document: &Document, rule: &str) -> Outcome {
    document
        .rules()
        .check(rule)
        .unwrap_or_else(|error| panic!("{rule}: {error}"))
}

pub fn holds(document: &Document, rule: &str) -> bool {
    let outcome = outcome(document, rule);
    assert_ne!(
        outcome.verdict,
        Verdict::Unknown,
        "{rule}: {}",
        outcome.message
    );
    outcome.verdict == Verdict::Holds
}

pub fn completes(document: &Document) -> Outcome {
    document.checks().standard().checks["completes"].clone()
}
