//! Values as users type them, and as they stand in the payload that starts a process.

use faultline_base::text::parse_json;
use faultline_base::{Error, Result};
use faultline_expression::Value;
use serde_json::{Map, Value as Json};

/// JSON, but a text needs quotes only where it could be something else.
pub fn as_typed(value: &Value) -> String {
    match value {
        Value::Text(text) if !text.is_empty() && typed_value(text) == *value => text.clone(),
        _ => Json::from(value).to_string(),
    }
}

pub fn typed_value(text: &str) -> Value {
    match serde_json::from_str::<Json>(text) {
        Ok(json) => Value::from(&json),
        Err(_) => Value::text(text.trim()),
    }
}

/// Each value by its path, as a user would type it. The payload is an object of variables, or the body
/// of an engine's request that has them under `variables`.
pub fn read_payload(text: &str) -> Result<Vec<(String, String)>> {
    let json: Json = parse_json(text, "This is not valid JSON")?;
    let is_request = |request: &Map<String, Json>| {
        request
            .get("variables")
            .is_some_and(|own| own.is_object() || own.is_array())
    };
    let listed = match &json {
        Json::Object(request) if is_request(request) => &request["variables"],
        _ => &json,
    };
    let variables: Option<Vec<(&str, &Json)>> = match listed {
        Json::Object(variables) => Some(
            variables
                .iter()
                .map(|(name, value)| (&**name, unwrapped(value)))
                .collect(),
        ),
        // Flowable lists them.
        Json::Array(variables) => variables
            .iter()
            .map(|one| Some((one["name"].as_str()?, one.get("value")?)))
            .collect(),
        _ => None,
    };
    let variables = variables
        .ok_or_else(|| Error::new("The values must be an object, such as {\"amount\": 1200}."))?;
    let mut values = Vec::new();
    for (name, value) in variables {
        flatten(name.to_owned(), value, &mut values);
    }
    Ok(values)
}

/// Camunda 7 gives each value with its type.
fn unwrapped(variable: &Json) -> &Json {
    let is_wrapper = |keys: &Map<String, Json>| {
        let has_type = |name: &str| {
            name.starts_with(char::is_uppercase)
                || ["string", "boolean", "integer", "long", "double"].contains(&name)
        };
        keys.keys()
            .all(|key| ["value", "type", "valueInfo"].contains(&key.as_str()))
            && keys
                .get("type")
                .is_some_and(|name| name.as_str().is_some_and(has_type))
    };
    match variable {
        Json::Object(keys) if is_wrapper(keys) => &variable["value"],
        _ => variable,
    }
}

fn flatten(path: String, value: &Json, values: &mut Vec<(String, String)>) {
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            for (key, inner) in entries {
                flatten(format!("{path}.{key}"), inner, values);
            }
        }
        _ => values.push((path, as_typed(&Value::from(value)))),
    }
}
