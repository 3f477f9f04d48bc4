//! What a variable holds, and what an expression gives.

use crate::Number;
use faultline_base::scan::quote;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(Number),
    Text(String),
    List(Vec<Value>),
    /// FEEL's context, Java's map, JSON's object.
    Context(Vec<(String, Value)>),
}

impl Value {
    pub fn whole(number: i64) -> Self {
        Self::Number(Number::Integer(number))
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Boolean(true))
    }

    /// The entry of a context.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Context(entries) = self else {
            return None;
        };
        let (_, value) = entries.iter().rfind(|(own, _)| own == key)?;
        Some(value)
    }

    /// Its type, as a sentence names it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Context(_) => "an object",
        }
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::Boolean)
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Boolean(*truth),
            Json::Number(number) => Self::Number(match number.as_i64() {
                Some(whole) => Number::Integer(whole),
                None => Number::Double(number.as_f64().unwrap_or(f64::NAN)),
            }),
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Json::Object(entries) => {
                let entry = |(key, value): (&String, &Json)| (key.clone(), Self::from(value));
                Self::Context(entries.iter().map(entry).collect())
            }
        }
    }
}

impl From<&Value> for serde_json::Value {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Boolean(truth) => Self::Bool(*truth),
            Value::Number(number) => match number.to_whole() {
                Some(whole) => whole.into(),
                None => number.to_double().into(),
            },
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::from).collect(),
            Value::Context(entries) => entries
                .iter()
                .map(|(key, value)| (key.as_str(), Self::from(value)))
                .collect(),
        }
    }
}

/// As a literal of FEEL.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Boolean(truth) => truth.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => out.write_str(&quote(text)),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(out, "[{}]", items.join(", "))
            }
            Self::Context(entries) => {
                let entry = |(key, value): &(String, Value)| format!("{}: {value}", quote(key));
                let entries: Vec<String> = entries.iter().map(entry).collect();
                write!(out, "{{{}}}", entries.join(", "))
            }
        }
    }
}
