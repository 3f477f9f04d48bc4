//! DMN: reading what engines save, evaluation against the compatibility kit, and the analysis
//! against trying every input.

mod analysis;
mod evaluation;
mod kit;
mod reading;
mod summaries;
mod twin;

use faultline_decision::{Definitions, Finding, read};
use faultline_expression::{Failure, Value, Variables};
use faultline_models::decisions::dmn;

fn model(notation: &str) -> Definitions {
    read(&dmn(notation)).unwrap()
}

fn json(text: &str) -> Value {
    Value::from(&serde_json::from_str::<serde_json::Value>(text).unwrap())
}

fn variables(text: &str) -> Variables {
    match json(text) {
        Value::Context(entries) => entries,
        other => panic!("{other} is no object"),
    }
}

/// Of the first decision.
fn result(definitions: &Definitions, inputs: &str) -> Result<Value, Failure> {
    definitions.evaluate(0, &variables(inputs)).result
}

/// `Error decision-overlap 2 1`, with the rules from 1.
fn brief(finding: &Finding) -> String {
    let rules = finding.rules.iter().map(|row| format!(" {}", row + 1));
    format!(
        "{:?} {}{}",
        finding.severity,
        finding.kind.name(),
        String::from_iter(rules)
    )
}

fn briefs(definitions: &Definitions) -> Vec<String> {
    definitions.check().iter().map(brief).collect()
}

#[track_caller]
fn assert_clean(notation: &str) {
    assert_eq!(model(notation).check(), []);
}

#[track_caller]
fn only_finding(notation: &str, expected: &str) -> Finding {
    let mut findings = model(notation).check();
    assert_eq!(
        Vec::from_iter(findings.iter().map(brief)),
        [expected],
        "{findings:#?}"
    );
    findings.remove(0)
}
