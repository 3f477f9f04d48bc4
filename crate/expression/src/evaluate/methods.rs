//! The methods of Java's texts and collections that conditions commonly call.

use super::{Evaluated, Failure};
use crate::{Language, Script, Value};

pub fn is_known_method(name: &str, arguments: usize) -> bool {
    match name {
        "isEmpty" | "size" | "length" | "toLowerCase" | "toUpperCase" | "trim" | "toString" => {
            arguments == 0
        }
        "equals" | "equalsIgnoreCase" | "contains" | "containsKey" | "startsWith" | "endsWith" => {
            arguments == 1
        }
        _ => false,
    }
}

pub fn on_null(name: &str, arguments: &[Value], language: Language) -> Evaluated {
    match (language, name) {
        (Language::Script(Script::Groovy), "equals") => Ok(Value::Boolean(arguments[0].is_null())),
        (Language::Script(Script::Groovy), "toString") => Ok(Value::text("null")),
        _ => Err(Failure::Throws(format!("{name} is called on null"))),
    }
}

/// `equals` coerces nothing. Whether it holds of two like numbers depends on their classes in Java,
/// and a user who asks it means their values.
pub fn call(receiver: &Value, name: &str, arguments: &[Value]) -> Evaluated {
    use Value::{Boolean, Context, List, Text};
    Ok(match (receiver, name, arguments) {
        (_, "equals", [other]) => Boolean(receiver == other),
        (Text(_) | List(_) | Context(_), "isEmpty", []) => Boolean(super::el::is_empty(receiver)),
        (List(items), "size", []) => Value::whole(items.len() as i64),
        (List(items), "contains", [wanted]) => Boolean(items.contains(wanted)),
        (Context(entries), "size", []) => Value::whole(entries.len() as i64),
        (Context(_), "containsKey", [Text(key)]) => Boolean(receiver.get(key).is_some()),
        (Boolean(truth), "toString", []) => Text(truth.to_string()),
        (Text(text), "toString", []) => Value::text(text),
        (Text(text), "length", []) => Value::whole(text.encode_utf16().count() as i64),
        (Text(text), "toLowerCase", []) => Text(text.to_lowercase()),
        (Text(text), "toUpperCase", []) => Text(text.to_uppercase()),
        (Text(text), "trim", []) => Value::text(text.trim_matches(|character| character <= ' ')),
        (Text(text), "equalsIgnoreCase", [Text(other)]) => {
            Boolean(text.to_lowercase() == other.to_lowercase())
        }
        (Text(text), "contains", [Text(part)]) => Boolean(text.contains(part)),
        (Text(text), "startsWith", [Text(part)]) => Boolean(text.starts_with(part)),
        (Text(text), "endsWith", [Text(part)]) => Boolean(text.ends_with(part)),
        _ => return Err(Failure::Unknown),
    })
}
