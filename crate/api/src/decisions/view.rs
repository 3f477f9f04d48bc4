//! Decisions as the page shows them.

use super::Decisions;
use crate::findings::Finding;
use crate::stepper::values::as_typed;
use faultline_decision::{Definitions, Logic, Table};
use serde::Serialize;

/// A field proposes at most this many values.
const MAX_SUGGESTIONS: usize = 50;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DecisionsView {
    pub decisions: Vec<DecisionView>,
    /// The gravest first.
    pub cards: Vec<DecisionCard>,
    /// The id of each task whose decision is here, and that decision's number.
    pub calls: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DecisionView {
    pub file: String,
    pub id: String,
    pub name: String,
    /// The numbers of the decisions that it needs.
    pub requires: Vec<usize>,
    /// What it needs from outside, itself or through those.
    pub fields: Vec<InputField>,
    pub tables: Vec<TableView>,
    /// Its text, if it is a literal expression.
    pub expression: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct InputField {
    /// The variable, and the keys into it.
    pub path: Vec<String>,
    /// The texts and truth values that the tables name, as a user would type them.
    pub suggestions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TableView {
    /// Its number in its file.
    pub number: usize,
    pub hit_policy: Option<String>,
    pub aggregation: Option<String>,
    pub inputs: Vec<ColumnView>,
    pub outputs: Vec<ColumnView>,
    pub rules: Vec<RuleView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ColumnView {
    pub label: String,
    /// An input's expression, or an output's name.
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RuleView {
    pub tests: Vec<String>,
    pub results: Vec<String>,
    pub description: String,
}

/// A finding, and where in its table it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DecisionCard {
    pub finding: Finding,
    pub decision: usize,
    pub table: Option<usize>,
    pub rules: Vec<usize>,
    /// The outputs are counted after the inputs.
    pub column: Option<usize>,
    /// Values that show it, by their paths joined with dots, as a user would type them.
    pub example: Vec<(String, String)>,
}

impl Decisions {
    pub fn view(&self) -> DecisionsView {
        let mut decisions = Vec::new();
        let mut first_numbers = Vec::new();
        for (name, file) in &self.files {
            let first = decisions.len();
            first_numbers.push(first);
            let indices = 0..file.decisions.len();
            decisions.extend(indices.map(|index| decision_view(name, file, index, first)));
        }
        let card = |(file, found): (usize, faultline_decision::Finding)| DecisionCard {
            finding: self.finding(file, &found),
            decision: first_numbers[file] + found.decision,
            table: found.table,
            column: found.column,
            example: (found.example.iter())
                .map(|(path, value)| (path.clone(), as_typed(value)))
                .collect(),
            rules: found.rules,
        };
        let call = |(task, id): &(String, String)| {
            let number = decisions.iter().position(|decision| decision.id == *id)?;
            Some((task.clone(), number))
        };
        DecisionsView {
            cards: self.checked().into_iter().map(card).collect(),
            calls: self.calls.iter().filter_map(call).collect(),
            decisions,
        }
    }
}

/// `first` is the number of the file's first decision.
fn decision_view(name: &str, file: &Definitions, index: usize, first: usize) -> DecisionView {
    let decision = &file.decisions[index];
    let field = |path: Vec<&str>| InputField {
        suggestions: (file.named_values(&path).iter())
            .take(MAX_SUGGESTIONS)
            .map(as_typed)
            .collect(),
        path: path.into_iter().map(str::to_owned).collect(),
    };
    let tables = file.tables.iter().enumerate();
    let tables = tables.filter(|(_, table)| table.decision == index);
    DecisionView {
        file: name.to_owned(),
        id: decision.id.clone(),
        name: decision.name.clone(),
        requires: decision.requires.iter().map(|own| first + own).collect(),
        fields: file.outside_paths(index).into_iter().map(field).collect(),
        tables: tables
            .map(|(number, table)| table_view(number, table))
            .collect(),
        expression: match &decision.logic {
            Logic::Literal(entry) => Some(entry.text.clone()),
            _ => None,
        },
    }
}

fn table_view(number: usize, table: &Table) -> TableView {
    let column = |label: &String, text: &String| ColumnView {
        label: label.clone(),
        text: text.clone(),
    };
    let rules = table.rules.iter().map(|rule| RuleView {
        tests: rule.tests.iter().map(|test| test.text.clone()).collect(),
        results: rule
            .results
            .iter()
            .map(|result| result.text.clone())
            .collect(),
        description: rule.description.clone(),
    });
    let policy = table.hit_policy.map(|policy| policy.name());
    let aggregation = policy.and_then(|name| name.strip_prefix("COLLECT "));
    let (inputs, outputs) = (table.inputs.iter(), table.outputs.iter());
    TableView {
        number,
        hit_policy: aggregation.and(Some("COLLECT")).or(policy).map(Into::into),
        aggregation: aggregation.map(Into::into),
        inputs: inputs
            .map(|own| column(&own.label, &own.value.text))
            .collect(),
        outputs: outputs.map(|own| column(&own.label, &own.name)).collect(),
        rules: rules.collect(),
    }
}
