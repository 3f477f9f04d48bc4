//! The assignments whose values a [`super::Program`] leaves open, though the file says how they are
//! computed.

use super::Precision;
use super::collect::{Collector, Write};
use crate::Model;
use crate::data::Data;
use crate::data::effects::{Effect, Effects, Origin, Row, Setting};
use faultline_expression::{Expression, Value};
use std::collections::BTreeSet;

impl Data {
    /// Each as its target and a text for its value, if some condition depends on it. Two versions
    /// in which these differ may behave differently, though their programs are alike.
    pub fn formulas(&self, model: &Model) -> BTreeSet<(String, String)> {
        let collector = Collector {
            effects: Effects {
                model,
                resources: &self.resources,
            },
            conditions: &self.conditions,
            variables: &self.variables,
            precision: Precision::Relations,
        };
        let collection = collector.collect();
        let mut formulas = BTreeSet::new();
        for write in &collection.writes {
            let Effect::Set(setting) = &write.effect else {
                continue;
            };
            for &(operand, column) in &write.affected {
                let is_path = collection
                    .classifier
                    .operand_at(operand.0)
                    .is_some_and(|(.., expression)| expression.path().is_some());
                let is_followed = write.sources.contains_key(&operand)
                    || is_path && is_tabulated(write, setting, column);
                if !is_followed && let Some(text) = spelling(setting, column) {
                    formulas.insert((setting.targets[column].clone(), text));
                }
            }
        }
        formulas
    }
}

/// Whether the program has the value of each row, and the condition under which it applies.
fn is_tabulated(write: &Write, setting: &Setting, column: usize) -> bool {
    let Origin::Rows(rows) = &setting.origin else {
        return false;
    };
    let has_class = |row: &Row| {
        !matches!(
            row.values[column],
            None | Some(Value::List(_) | Value::Context(_))
        )
    };
    let is_choice = setting.formula.is_none() && rows.iter().all(|row| row.when.is_none());
    let is_decided = rows.len() == 1
        || !write.row_conditions.is_empty() && write.row_conditions.iter().all(Option::is_some);
    rows.iter().all(has_class) && (is_choice || is_decided)
}

fn spelling(setting: &Setting, column: usize) -> Option<String> {
    let without_spaces = |formula: &Expression| formula.to_string().split_whitespace().collect();
    match (&setting.formula, &setting.origin) {
        (Some(formula), _) => Some(without_spaces(formula)),
        (None, Origin::Rows(rows)) => {
            let row = |row: &Row| {
                let when = row.when.as_ref().map(|(when, _)| when.to_string());
                let value = row.values[column].as_ref().map(Value::to_string);
                [when, value].map(Option::unwrap_or_default).join(": ")
            };
            Some(Vec::from_iter(rows.iter().map(row)).join("; "))
        }
        (None, _) => None,
    }
}
