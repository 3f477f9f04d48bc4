//! Opens test models, with or without data.

use faultline_api::{Options, Session, Source};
use faultline_bpmn::data::{Assignment, Declarations, DeclaredCondition, DeclaredVariable};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_models::bpmn;

pub fn try_open(xml: &str, options: Options) -> faultline_base::Result<Session> {
    Session::open(
        &[Source {
            name: "model.bpmn".into(),
            bytes: xml.into(),
        }],
        options,
    )
}

pub fn open(xml: &str) -> Session {
    try_open(xml, Options::default()).unwrap()
}

pub fn model(notation: &str) -> Session {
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
    session: &Session,
    variables: &[DeclaredVariable],
    conditions: &[(&str, &str)],
) -> Session {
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
        &session.with_declarations(&declarations).unwrap(),
        session.options,
    )
    .unwrap()
}

pub fn outcome(session: &Session, rule: &str) -> Outcome {
    session
        .check_rule(rule, &Budget::default())
        .unwrap_or_else(|error| panic!("{rule}: {error}"))
}

pub fn holds(session: &Session, rule: &str) -> bool {
    let outcome = outcome(session, rule);
    assert_ne!(
        outcome.verdict,
        Verdict::Unknown,
        "{rule}: {}",
        outcome.message
    );
    outcome.verdict == Verdict::Holds
}

pub fn completes(session: &Session) -> Outcome {
    session.check(&Budget::default()).checks["completes"].clone()
}
