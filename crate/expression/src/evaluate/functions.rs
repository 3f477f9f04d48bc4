//! The built-in functions of FEEL that conditions and tables commonly use.

use super::feel::{arithmetic, compare, decimal, equals, number, truth};
use super::{Evaluated, Failure, Junction};
use crate::{Arithmetic, Comparison, Number, Value};

pub fn is_built_in(name: &str, arguments: usize) -> bool {
    match name {
        "sum" | "mean" | "min" | "max" | "all" | "any" => arguments > 0,
        "count" | "string" | "number" | "string length" | "upper case" | "lower case" | "abs"
        | "floor" | "ceiling" | "odd" | "even" | "is empty" | "is blank" => arguments == 1,
        "contains" | "starts with" | "ends with" | "list contains" | "modulo" | "get value"
        | "get or else" => arguments == 2,
        _ => false,
    }
}

/// Arguments of the wrong type give null.
pub fn call(name: &str, arguments: Vec<Value>) -> Evaluated {
    use Value::{Boolean, List, Null, Text};
    Ok(match (name, &arguments[..]) {
        ("sum" | "mean" | "min" | "max" | "all" | "any", [List(items)]) => aggregate(name, items)?,
        ("sum" | "mean" | "min" | "max" | "all" | "any", items) => aggregate(name, items)?,
        ("count", [List(items)]) => Value::whole(items.len() as i64),
        ("is empty", [List(items)]) => Boolean(items.is_empty()),
        ("list contains", [List(items), wanted]) => {
            Boolean(items.iter().any(|item| equals(item, wanted) == Some(true)))
        }
        ("string", [Null]) => Null,
        ("string", [Text(text)]) => Value::text(text),
        ("string", [plain @ (Boolean(_) | Value::Number(_))]) => Text(plain.to_string()),
        ("string", _) => return Err(Failure::Unknown),
        ("number", [Text(text)]) => Number::of_feel(text).map_or(Null, Value::Number),
        ("string length", [Text(text)]) => Value::whole(text.chars().count() as i64),
        ("upper case", [Text(text)]) => Text(text.to_uppercase()),
        ("lower case", [Text(text)]) => Text(text.to_lowercase()),
        ("is blank", [Text(text)]) => Boolean(text.trim().is_empty()),
        ("contains", [Text(text), Text(part)]) => Boolean(text.contains(part)),
        ("starts with", [Text(text), Text(part)]) => Boolean(text.starts_with(part)),
        ("ends with", [Text(text), Text(part)]) => Boolean(text.ends_with(part)),
        ("get value", [context, Text(key)]) => context.get(key).cloned().unwrap_or_default(),
        ("get or else", [Null, default]) => default.clone(),
        ("get or else", [value, _]) => value.clone(),
        ("modulo", [dividend, divisor]) => arithmetic(Arithmetic::Remainder, dividend, divisor)?,
        ("abs", [value @ Value::Number(_)]) => number(decimal(value).map(|own| own.abs()))?,
        ("floor", [value @ Value::Number(_)]) => number(decimal(value).map(|own| own.floor()))?,
        ("ceiling", [value @ Value::Number(_)]) => number(decimal(value).map(|own| own.ceil()))?,
        ("odd" | "even", [Value::Number(number)]) => {
            let whole = number.to_whole().ok_or(Failure::Unknown)?;
            Boolean((whole % 2 == 0) == (name == "even"))
        }
        _ => Null,
    })
}

fn aggregate(name: &str, items: &[Value]) -> Evaluated {
    let are_numbers = items.iter().all(|item| matches!(item, Value::Number(_)));
    let are_texts = items.iter().all(|item| matches!(item, Value::Text(_)));
    let extreme = |better: Comparison| {
        let keep_better = |best, item| {
            if compare(better, item, best) == Some(true) {
                item
            } else {
                best
            }
        };
        items
            .iter()
            .reduce(keep_better)
            .cloned()
            .unwrap_or_default()
    };
    let sum = || {
        items.iter().try_fold(Value::whole(0), |sum, item| {
            arithmetic(Arithmetic::Add, &sum, item)
        })
    };
    match name {
        "all" => Ok(Junction::All.of(items.iter().map(truth)).into()),
        "any" => Ok(Junction::Any.of(items.iter().map(truth)).into()),
        _ if items.is_empty() => Ok(Value::Null),
        "min" if are_numbers || are_texts => Ok(extreme(Comparison::Less)),
        "max" if are_numbers || are_texts => Ok(extreme(Comparison::Greater)),
        "sum" if are_numbers => sum(),
        "mean" if are_numbers => arithmetic(
            Arithmetic::Divide,
            &sum()?,
            &Value::whole(items.len() as i64),
        ),
        _ => Ok(Value::Null),
    }
}
