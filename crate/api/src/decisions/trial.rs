//! A decision, tried on values.

use super::Decisions;
use super::partial::{Inputs, partial_trial};
use crate::stepper::values::typed_value;
use faultline_base::text::{capitalized, listed};
use faultline_base::{Error, Result};
use faultline_decision::{Definitions, Evaluation, Hits};
use faultline_expression::{Failure, Value, Variables};
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Trial {
    /// Null also where there is a failure.
    #[cfg_attr(feature = "js", tsify(type = "unknown"))]
    pub result: Json,
    /// Why there is no result.
    #[cfg_attr(feature = "js", tsify(type = "\"conflict\" | \"unknown\" | null"))]
    pub failure: Option<&'static str>,
    /// What happened, for people.
    pub message: String,
    /// Each table that was consulted, with those of the decisions that it needs.
    pub tables: Vec<TableHits>,
}

/// Rules are rows from 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct TableHits {
    /// The id of the decision that holds the table.
    pub decision: String,
    /// The table's number in its file.
    pub table: usize,
    /// The value of each input as FEEL writes it, or nothing where that is not known.
    pub inputs: Vec<String>,
    pub matching: Vec<usize>,
    /// Those that make the result, in its order.
    pub hit: Vec<usize>,
    /// Those that may hit, where the result is not known.
    pub possible: Vec<usize>,
}

pub(super) fn set(variables: &mut Variables, path: &[&str], value: Value) {
    let [key, rest @ ..] = path else {
        return;
    };
    let known = variables.iter().position(|(name, _)| name == key);
    let index = known.unwrap_or_else(|| {
        variables.push(((*key).to_owned(), Value::Context(Vec::new())));
        variables.len() - 1
    });
    match (&mut variables[index].1, rest) {
        (whole, []) => *whole = value,
        (Value::Context(entries), _) => set(entries, rest, value),
        _ => {}
    }
}

impl Decisions {
    pub(super) fn numbered(&self, number: usize) -> Result<(&Definitions, usize)> {
        let found = self.all().nth(number).map(|(_, file, index)| (file, index));
        found.ok_or_else(|| Error::new(format!("There is no decision number {number}.")))
    }

    /// The variables are the text of a JSON object.
    pub fn decide(&self, number: usize, variables: &str) -> Result<Trial> {
        let (file, decision) = self.numbered(number)?;
        match typed_value(variables) {
            Value::Context(variables) => {
                Ok(trial(file, decision, &file.evaluate(decision, &variables)))
            }
            _ => Err(Error::new("The variables must be an object.")),
        }
    }

    /// With what the user has typed for each of the decision's fields. An empty one may be anything.
    pub fn decide_typed(&self, number: usize, typed: &[String]) -> Result<Trial> {
        let (file, decision) = self.numbered(number)?;
        let mut inputs = Inputs::default();
        for (path, text) in file.outside_paths(decision).iter().zip(typed) {
            if text.trim().is_empty() {
                continue;
            }
            // A postcode is a text, if the tables compare it with texts.
            let is_text = matches!(file.named_values(path)[..], [Value::Text(_), ..]);
            let value = match typed_value(text) {
                Value::Number(_) | Value::Boolean(_) if is_text => Value::text(text.trim()),
                value => value,
            };
            inputs.give(path, value);
        }
        Ok(partial_trial(file, decision, &inputs, &|_| true))
    }
}

pub(super) fn trial(file: &Definitions, decision: usize, evaluation: &Evaluation) -> Trial {
    let is_own = |hits: &&Hits| file.tables[hits.table].decision == decision;
    let own = evaluation.tables.iter().find(is_own);
    let own = own.filter(|_| file.table_of(decision).is_some());
    let (failure, message) = match &evaluation.result {
        Ok(result) => {
            let rules = own.map(rules_that_hit).unwrap_or_default();
            (None, format!("{rules}The result is {result}."))
        }
        Err(Failure::Throws(reason)) => {
            let has_own_cause = own.is_some_and(|own| own.inputs.iter().all(Option::is_some));
            let reason = match file.decisions[decision].requires[..] {
                [_, ..] if !has_own_cause => format!("In a decision that it needs, {reason}"),
                _ => capitalized(reason),
            };
            (Some("conflict"), format!("{reason}. The decision fails."))
        }
        Err(Failure::Unknown) => (
            Some("unknown"),
            "The result rests on something that Faultline cannot evaluate.".to_owned(),
        ),
    };
    let shown = |input: &Option<Value>| input.as_ref().map(Value::to_string).unwrap_or_default();
    let table_hits = |hits: &Hits| TableHits {
        decision: file.decisions[file.tables[hits.table].decision].id.clone(),
        table: hits.table,
        inputs: hits.inputs.iter().map(shown).collect(),
        matching: hits.matching.clone(),
        hit: hits.hit.clone(),
        possible: possible_rules(hits),
    };
    Trial {
        result: evaluation.result.as_ref().map_or(Json::Null, Json::from),
        failure,
        message,
        tables: evaluation.tables.iter().map(table_hits).collect(),
    }
}

fn rules_that_hit(hits: &Hits) -> String {
    let rules = rules_in_words(&hits.hit);
    match hits.hit.len() {
        0 => "No rule matches. ".to_owned(),
        1 => format!("{rules} hits. "),
        _ => format!("{rules} hit. "),
    }
}

fn possible_rules(hits: &Hits) -> Vec<usize> {
    if hits.undecided.is_empty() || !hits.hit.is_empty() {
        return Vec::new();
    }
    let mut rows = [&hits.matching[..], &hits.undecided].concat();
    rows.sort_unstable();
    rows
}

/// "Rule 3", or "Rules 1, 2 and 5".
pub(super) fn rules_in_words(rows: &[usize]) -> String {
    let numbers = listed(rows.iter().map(|row| (row + 1).to_string()), "and");
    format!("Rule{} {numbers}", if rows.len() == 1 { "" } else { "s" })
}
