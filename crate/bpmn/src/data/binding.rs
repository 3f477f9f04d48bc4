//! Ties the names in a condition to the declared variables.

use super::Variable;
use faultline_base::names::suggestion;
use faultline_base::{Error, Result};
use faultline_expression::{
    Comparison, Expression, Language, Value, Variables, evaluate, informal,
};

/// What to make of a value that the variable beside it never has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strangers {
    /// As in a diagram's condition, which an engine would find false.
    AreUnequal,
    /// As in a rule, which must not hold because of a typo.
    AreErrors,
}

/// A declared variable may be called `order.total`, which an engine's language reads as a path.
pub fn join_declared_paths(expression: &mut Expression, variables: &[Variable]) {
    expression.substitute(&mut |part| {
        let name = part.path().filter(|path| path.len() > 1)?.join(".");
        variables
            .iter()
            .any(|variable| variable.name == name)
            .then_some(Expression::Variable(name))
    });
}

/// For a condition that the user has typed, where a value needs no quotes and 0 and 1 stand for false
/// and true.
pub struct Binder<'a> {
    pub text: &'a str,
    pub variables: &'a [Variable],
    pub strangers: Strangers,
}

impl<'a> Binder<'a> {
    /// An error has its position in the text.
    pub fn bind(&self, expression: &mut Expression) -> Result<()> {
        let Expression::Compare(comparison, left, right) = expression else {
            return expression
                .children_mut()
                .into_iter()
                .try_for_each(|part| self.bind(part));
        };
        let names = [left.variables(), right.variables()].concat();
        let beside: Vec<&Variable> = names
            .iter()
            .filter_map(|name| self.variable(name))
            .collect();
        let is_sum = |side: &Expression| matches!(side, Expression::Arithmetic(..));
        let counts = comparison.orders() || is_sum(left) || is_sum(right);
        if counts && beside.iter().any(|variable| variable.has_texts()) {
            return Err(self.error(
                &beside[0].name,
                "Only numbers can be added or put in order.".to_owned(),
            ));
        }
        self.bind_side(left, &beside, *comparison, counts)?;
        self.bind_side(right, &beside, *comparison, counts)
    }

    fn variable(&self, name: &str) -> Option<&'a Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    fn error(&self, operand: &str, message: String) -> Error {
        Error::at(self.text, informal::locate(self.text, operand), message)
    }

    fn bind_side(
        &self,
        side: &mut Expression,
        beside: &[&Variable],
        comparison: Comparison,
        counts: bool,
    ) -> Result<()> {
        match &*side {
            Expression::Variable(name) => match self.variable(name) {
                Some(variable) if counts && variable.is_boolean() => {
                    let number = |whole| Expression::Literal(Value::whole(whole));
                    *side = Expression::If(Box::new([side.clone(), number(1), number(0)]));
                }
                Some(_) => {}
                None => {
                    if let Some(value) = self.word(name, beside)? {
                        *side = Expression::Literal(value);
                    }
                }
            },
            _ if side.is_constant() && !beside.is_empty() => {
                let value =
                    evaluate(side, Language::Informal, &Variables::new()).unwrap_or_default();
                *side = Expression::Literal(self.constant(
                    value,
                    beside,
                    comparison.orders() || counts,
                )?);
            }
            _ => {
                for part in side.children_mut() {
                    self.bind_side(part, beside, comparison, counts)?;
                }
            }
        }
        Ok(())
    }

    /// The value that a name stands for, or `None` if it is a variable that is not declared.
    fn word(&self, name: &str, beside: &[&Variable]) -> Result<Option<Value>> {
        if let Some(value) = beside
            .iter()
            .find_map(|variable| variable.value_named(name))
        {
            return Ok(Some(value.clone()));
        }
        match beside.first() {
            Some(variable) if variable.has_texts() || self.strangers == Strangers::AreErrors => {
                Err(self.stranger(name, variable))
            }
            None if self.strangers == Strangers::AreErrors => {
                let names = &mut self.variables.iter().map(|variable| variable.name.as_str());
                Err(self.error(
                    name,
                    format!(
                        "No variable \"{name}\" is declared.{}",
                        suggestion(name, names)
                    ),
                ))
            }
            _ => Ok(None),
        }
    }

    fn constant(&self, value: Value, beside: &[&Variable], counts: bool) -> Result<Value> {
        let variable = beside[0];
        let name = match &value {
            Value::Text(text) => text.clone(),
            other => other.to_string(),
        };
        let is_number = matches!(value, Value::Number(_));
        if counts && is_number
            || beside
                .iter()
                .any(|variable| variable.typed.contains(&value))
        {
            return Ok(value);
        }
        if let Some(own) = beside
            .iter()
            .find_map(|variable| variable.value_named(&name))
        {
            return Ok(own.clone());
        }
        if variable.is_boolean() && matches!(&*name, "0" | "1") {
            return Ok(Value::Boolean(name == "1"));
        }
        let is_same_type =
            matches!(value, Value::Text(_)) && variable.has_texts() || value.is_null();
        if is_number && !variable.has_texts()
            || is_same_type && self.strangers == Strangers::AreUnequal
        {
            return Ok(value);
        }
        Err(self.stranger(&name, variable))
    }

    fn stranger(&self, value: &str, variable: &Variable) -> Error {
        let values = variable.describe_values();
        self.error(
            value,
            format!(
                "\"{value}\" is no value of \"{}\". Its values are {values}.",
                variable.name
            ),
        )
    }
}
