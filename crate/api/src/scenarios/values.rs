//! The values that the steps of a scenario record.

use super::Scenario;
use crate::Document;
use crate::stepper::values::as_typed;
use faultline_base::text::listed;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_executor::{RecordedStep, RecordedValues};
use faultline_expression::{Value, Variables};
use serde_json::Value as Json;

pub fn record(steps: &mut [RecordedStep], values: &[Variables]) {
    for (step, values) in steps.iter_mut().zip(values) {
        let json = Json::from(&Value::Context(values.clone()));
        let raw = serde_json::value::to_raw_value(&json).ok();
        step.values = raw.filter(|_| !values.is_empty()).map(RecordedValues);
    }
}

/// Those of each step.
pub fn recorded(scenario: &Scenario) -> Vec<Variables> {
    let of_step = |step: &RecordedStep| {
        let json = step
            .values
            .as_ref()
            .and_then(|values| serde_json::from_str::<Json>(values.0.get()).ok());
        match json.as_ref().map(Value::from) {
            Some(Value::Context(values)) => values,
            _ => Variables::new(),
        }
    };
    scenario.steps.iter().map(of_step).collect()
}

/// Those that stay the same throughout, as a user would type them.
pub fn steady(scenario: &Scenario) -> Vec<(String, String)> {
    let all = recorded(scenario).concat();
    let mut steady = Vec::new();
    for (index, (path, value)) in all.iter().enumerate() {
        let is_first = all[..index].iter().all(|(earlier, _)| earlier != path);
        if is_first && all.iter().all(|(other, own)| other != path || own == value) {
            steady.push((path.clone(), as_typed(value)));
        }
    }
    steady
}

/// `amount = 1000 and vip = true`.
pub fn in_words(values: &Variables) -> String {
    listed(
        values
            .iter()
            .map(|(path, value)| format!("{path} = {value}")),
        "and",
    )
}

/// Ends the outcome's run before the first step that its values no longer lead to.
pub fn check(document: &Document, scenario: &Scenario, outcome: &mut Outcome) {
    if scenario.steps.iter().all(|step| step.values.is_none()) {
        return;
    }
    let start = document.valuation(&Variables::new());
    let Some((index, grounds)) = start.first_departure(&outcome.steps, &recorded(scenario)) else {
        return;
    };
    let deed = document.executor().describe(&outcome.steps[index]);
    outcome.verdict = Verdict::Violated;
    outcome.message = format!(
        "Step {} differs. {deed} in the scenario, but not with {}.",
        index + 1,
        in_words(&grounds)
    );
    outcome.elements = vec![outcome.trace[index].clone()];
    outcome.loop_start = None;
    outcome.steps.truncate(index);
    outcome.trace.truncate(index);
}
