//! Turns a condition into a predicate, by trying each comparison on all values of its variables.

use super::condition::{Condition, Operand, Sum, number};
use super::{Data, Variable};
use crate::{Predicate, VariableId};
use faultline_base::names::suggestion;
use faultline_base::{Error, Result};
use faultline_check::net::Guard;
use std::cmp::Ordering;

/// The most combinations of values that one comparison may have.
const MAX_COMBINATIONS: usize = 20_000;

/// What to make of a value that the variable beside it never has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strangers {
    /// As in a diagram's condition, which an engine would find false.
    AreUnequal,
    /// As in a rule, which must not hold because of a typo.
    AreErrors,
}

struct Evaluator<'a> {
    text: &'a str,
    data: &'a Data,
    strangers: Strangers,
}

/// A number counts as such, however it is written. Promela's 0 and 1 stand for false and true.
fn numeric(value: &str) -> Option<f64> {
    number(value).or_else(|| {
        ["false", "true"]
            .iter()
            .position(|truth| *truth == value)
            .map(|at| at as f64)
    })
}

impl Data {
    /// Holds where the condition does. An error has its position in `text`.
    pub fn guard(&self, text: &str, strangers: Strangers) -> Result<Guard> {
        Ok(Self::on_places(&self.predicate(text, strangers)?))
    }

    pub(super) fn predicate(&self, text: &str, strangers: Strangers) -> Result<Predicate> {
        Evaluator {
            text,
            data: self,
            strangers,
        }
        .predicate(&Condition::parse(text)?)
    }
}

impl Evaluator<'_> {
    fn predicate(&self, condition: &Condition) -> Result<Predicate> {
        let each = |parts: &[Condition]| {
            parts
                .iter()
                .map(|part| self.predicate(part))
                .collect::<Result<Vec<Predicate>>>()
        };
        Ok(match condition {
            Condition::Not(inner) => Predicate::Not(Box::new(self.predicate(inner)?)),
            Condition::All(parts) => Predicate::All(each(parts)?),
            Condition::Any(parts) => Predicate::Any(each(parts)?),
            Condition::Compare(left, relation, right) => self.comparison(left, relation, right)?,
        })
    }

    fn error(&self, operand: &Operand, message: String) -> Error {
        Error::at(self.text, operand.span.clone(), message)
    }

    fn variable(&self, operand: &Operand) -> Option<usize> {
        self.data
            .variable(&operand.text)
            .filter(|_| operand.is_name)
    }

    /// Checks an operand that is no variable against the variables that it is compared with.
    fn check_value(&self, operand: &Operand, beside: &[&Variable]) -> Result<()> {
        let Operand { text, is_name, .. } = operand;
        if beside.iter().any(|variable| variable.values.contains(text)) {
            return Ok(());
        }
        let values =
            |variable: &Variable| format!("Its values are {}.", variable.describe_values());
        let message = match beside.first() {
            None if *is_name => {
                let names = &mut self
                    .data
                    .variables
                    .iter()
                    .map(|variable| variable.name.as_str());
                format!(
                    "No variable \"{text}\" is declared.{}",
                    suggestion(text, names)
                )
            }
            None => return Ok(()),
            Some(variable) => {
                let is_countable = variable.values.iter().all(|value| numeric(value).is_some());
                let is_same_type = is_countable == numeric(text).is_some()
                    && !["true", "false"].contains(&text.as_str());
                let is_allowed =
                    (is_same_type || text == "null") && self.strangers == Strangers::AreUnequal;
                if !is_name && (is_allowed || (is_countable && numeric(text).is_some())) {
                    return Ok(());
                }
                format!(
                    "\"{text}\" is no value of \"{}\". {}",
                    variable.name,
                    values(variable)
                )
            }
        };
        Err(self.error(operand, message))
    }

    fn comparison(&self, left: &Sum, relation: &[Ordering], right: &Sum) -> Result<Predicate> {
        let mut involved: Vec<usize> = left
            .iter()
            .chain(right)
            .filter_map(|operand| self.variable(operand))
            .collect();
        involved.sort();
        involved.dedup();
        let variables: Vec<&Variable> = involved
            .iter()
            .map(|&variable| &self.data.variables[variable])
            .collect();
        for operand in left
            .iter()
            .chain(right)
            .filter(|operand| self.variable(operand).is_none())
        {
            self.check_value(operand, &variables)?;
        }
        let combinations = variables
            .iter()
            .fold(left.len() + right.len() - 1, |count, variable| {
                count.saturating_mul(variable.values.len())
            });
        if combinations > MAX_COMBINATIONS {
            return Err(self.error(
                &left[0],
                "This comparison has too many combinations of values.".to_owned(),
            ));
        }
        self.tabulate(
            &involved,
            &mut vec![0; self.data.variables.len()],
            &|chosen| {
                let is_equality =
                    relation.contains(&Ordering::Less) == relation.contains(&Ordering::Greater);
                match (
                    self.total(left, chosen),
                    self.total(right, chosen),
                    &left[..],
                    &right[..],
                ) {
                    (Some(a), Some(b), ..) => Ok(a
                        .partial_cmp(&b)
                        .is_some_and(|order| relation.contains(&order))),
                    (_, _, [a], [b]) if is_equality => {
                        Ok(relation.contains(&self.value(a, chosen).cmp(self.value(b, chosen))))
                    }
                    _ => Err(self.error(
                        &left[0],
                        "Only numbers can be added or put in order.".to_owned(),
                    )),
                }
            },
        )
    }

    fn value<'a>(&'a self, operand: &'a Operand, chosen: &[usize]) -> &'a str {
        self.variable(operand).map_or(&operand.text, |variable| {
            &self.data.variables[variable].values[chosen[variable]]
        })
    }

    fn total(&self, sum: &Sum, chosen: &[usize]) -> Option<f64> {
        let signed = |operand: &Operand| {
            Some(
                numeric(self.value(operand, chosen))?
                    * if operand.is_subtracted { -1.0 } else { 1.0 },
            )
        };
        sum.iter().map(signed).sum()
    }

    /// The predicate for those values of the `open` variables for which `holds`.
    fn tabulate(
        &self,
        open: &[usize],
        chosen: &mut [usize],
        holds: &dyn Fn(&[usize]) -> Result<bool>,
    ) -> Result<Predicate> {
        let Some((&variable, rest)) = open.split_first() else {
            return holds(chosen).map(Predicate::from);
        };
        let mut cases = Vec::new();
        for value in 0..self.data.variables[variable].values.len() {
            chosen[variable] = value;
            cases.push(self.tabulate(rest, chosen, holds)?);
        }
        let mut end = 0;
        let stretches = cases.chunk_by(|a, b| a == b).map(|stretch| {
            end += stretch.len() as u32;
            let start = end - stretch.len() as u32;
            let within = Predicate::Within(VariableId::declared(variable), start, end - 1);
            Predicate::All(vec![within, stretch[0].clone()])
        });
        Ok(Predicate::Any(stretches.collect()))
    }
}
