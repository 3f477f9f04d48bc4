//! A declared variable, with its values read.

use super::values::list;
use super::{DeclaredVariable, Variable};
use faultline_base::{Error, Result};
use faultline_expression::{Expression, Value, informal};

/// More numbers than these are described by the first and the last.
const MAX_LISTED: usize = 12;

impl Variable {
    /// Whether a condition can mention it.
    pub(super) fn is_usable_name(name: &str) -> bool {
        matches!(informal::parse(name), Ok(Expression::Compare(_, left, _)) if *left == Expression::Variable(name.to_owned()))
    }

    pub(super) fn declared(declared: &DeclaredVariable) -> Result<Self> {
        let name = Vec::from_iter(declared.name.split_whitespace()).join(" ");
        if !Self::is_usable_name(&name) {
            return Err(Error::new(format!(
                "\"{name}\" cannot name a variable. Use letters, digits, dots and spaces, and no word such as \"and\" or \"not\"."
            )));
        }
        let is_boolean = declared.values.trim().eq_ignore_ascii_case("boolean");
        let listed = list(
            if is_boolean {
                "false, true"
            } else {
                &declared.values
            },
            &name,
        )?;
        if listed.is_empty() {
            return Err(Error::new(format!(
                "The variable \"{name}\" needs at least one value."
            )));
        }
        let (values, typed) = listed.into_iter().unzip();
        let mut variable = Self {
            name,
            values,
            first: Vec::new(),
            typed,
        };
        variable.first = variable.indices(&declared.first)?;
        Ok(variable)
    }

    /// An empty list stands for all values.
    pub(super) fn indices(&self, text: &str) -> Result<Vec<u32>> {
        let (wanted, _): (Vec<String>, Vec<Value>) = list(text, &self.name)?.into_iter().unzip();
        if let Some(stranger) = wanted.iter().find(|value| !self.values.contains(value)) {
            return Err(Error::new(format!(
                "\"{stranger}\" is no value of \"{}\". Its values are {}.",
                self.name,
                self.describe_values()
            )));
        }
        let listed = (0..)
            .zip(&self.values)
            .filter(|(_, value)| wanted.is_empty() || wanted.contains(value));
        Ok(listed.map(|(index, _)| index).collect())
    }

    pub(super) fn value_named(&self, name: &str) -> Option<&Value> {
        Some(&self.typed[self.values.iter().position(|own| own == name)?])
    }

    pub(super) fn has_texts(&self) -> bool {
        self.typed
            .iter()
            .any(|value| matches!(value, Value::Text(_)))
    }

    pub(super) fn is_boolean(&self) -> bool {
        self.typed
            .iter()
            .all(|value| matches!(value, Value::Boolean(_)))
    }

    pub(super) fn describe_values(&self) -> String {
        match &self.values[..] {
            [first, .., last]
                if self.values.len() > MAX_LISTED && matches!(self.typed[0], Value::Number(_)) =>
            {
                format!("{first} to {last}")
            }
            values => values.join(", "),
        }
    }
}
