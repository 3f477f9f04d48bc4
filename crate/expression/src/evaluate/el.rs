//! The operators of the Java expression language, by chapter 1 of its specification. Each coerces
//! its operands, and throws where it cannot.

use super::{Evaluated, Failure};
use crate::{Arithmetic, Comparison, Number, Value};
use std::cmp::Ordering;

fn cannot_be(value: &Value, wanted: &str) -> Failure {
    Failure::Throws(format!("{value} is not {wanted}"))
}

pub fn to_boolean(value: &Value) -> Evaluated<bool> {
    match value {
        Value::Null => Ok(false),
        Value::Boolean(truth) => Ok(*truth),
        Value::Text(text) => Ok(text.eq_ignore_ascii_case("true")),
        _ => Err(cannot_be(value, "a boolean")),
    }
}

fn to_long(value: &Value) -> Evaluated<i64> {
    match value {
        Value::Null => Ok(0),
        Value::Text(text) if text.is_empty() => Ok(0),
        Value::Text(text) => text.parse().map_err(|_| cannot_be(value, "a whole number")),
        Value::Number(number) => Ok(number.to_whole().unwrap_or(number.to_double() as i64)),
        _ => Err(cannot_be(value, "a number")),
    }
}

fn to_double(value: &Value) -> Evaluated<f64> {
    match value {
        Value::Null => Ok(0.0),
        Value::Text(text) if text.is_empty() => Ok(0.0),
        // Rust would also read "inf" and "nan".
        Value::Text(text) if text.contains(|digit: char| digit.is_ascii_digit()) => text
            .trim()
            .parse()
            .map_err(|_| cannot_be(value, "a number")),
        Value::Number(number) => Ok(number.to_double()),
        _ => Err(cannot_be(value, "a number")),
    }
}

/// Only a boolean gets here beside a text. Java's spelling of a collection is not modelled.
fn to_text(value: &Value) -> Evaluated<String> {
    match value {
        Value::Text(text) => Ok(text.clone()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        _ => Err(Failure::Unknown),
    }
}

fn is_double(value: &Value) -> bool {
    matches!(value, Value::Number(number) if matches!(number.for_java(), Number::Double(_)))
}

/// In arithmetic, a text counts as the number that it looks like.
fn counts_as_double(value: &Value) -> bool {
    is_double(value) || matches!(value, Value::Text(text) if text.contains(['.', 'e', 'E']))
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Context(entries) => entries.is_empty(),
        Value::Boolean(_) | Value::Number(_) => false,
    }
}

/// `base.key` and `base[key]`, which are one operator.
pub fn property(base: &Value, key: &Value) -> Evaluated {
    match (base, key) {
        (Value::Null, _) | (_, Value::Null) => Ok(Value::Null),
        (Value::Context(_), Value::Text(key)) => Ok(base.get(key).cloned().unwrap_or_default()),
        (Value::Context(_), _) => Ok(Value::Null),
        (Value::List(items), Value::Number(_)) => {
            let index = usize::try_from(to_long(key)?).ok();
            Ok(index
                .and_then(|index| items.get(index))
                .cloned()
                .unwrap_or_default())
        }
        // It may be a property of Java's own class, or of a script's.
        _ => Err(Failure::Unknown),
    }
}

pub fn negate(value: &Value) -> Evaluated {
    Ok(Value::Number(if counts_as_double(value) {
        Number::Double(-to_double(value)?)
    } else {
        Number::Integer(to_long(value)?.wrapping_neg())
    }))
}

pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Evaluated {
    if left.is_null() && right.is_null() {
        return Ok(Value::whole(0));
    }
    if operator == Arithmetic::Divide || counts_as_double(left) || counts_as_double(right) {
        let (left, right) = (to_double(left)?, to_double(right)?);
        return Ok(Value::Number(Number::Double(match operator {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Remainder => left % right,
            Arithmetic::Power => return Err(Failure::Unknown),
        })));
    }
    let (left, right) = (to_long(left)?, to_long(right)?);
    Ok(Value::whole(match operator {
        Arithmetic::Add => left.wrapping_add(right),
        Arithmetic::Subtract => left.wrapping_sub(right),
        Arithmetic::Multiply => left.wrapping_mul(right),
        Arithmetic::Remainder if right == 0 => {
            return Err(Failure::Throws("it divides by zero".to_owned()));
        }
        Arithmetic::Remainder => left.wrapping_rem(right),
        Arithmetic::Divide | Arithmetic::Power => return Err(Failure::Unknown),
    }))
}

/// Null is equal to itself, and neither less nor greater than anything.
pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> Evaluated<bool> {
    if left.is_null() && right.is_null() {
        return Ok(comparison.holds(Ordering::Equal));
    }
    if left.is_null() || right.is_null() {
        return Ok(comparison == Comparison::Unequal);
    }
    let either = |is_of_type: fn(&Value) -> bool| is_of_type(left) || is_of_type(right);
    let has_text = either(|value| matches!(value, Value::Text(_)));
    let has_boolean = either(|value| matches!(value, Value::Boolean(_)));
    let order = if either(is_double) {
        return Ok(compare_doubles(
            comparison,
            to_double(left)?,
            to_double(right)?,
        ));
    } else if either(|value| matches!(value, Value::Number(_))) {
        to_long(left)?.cmp(&to_long(right)?)
    } else if has_boolean && !(has_text && comparison.orders()) {
        to_boolean(left)?.cmp(&to_boolean(right)?)
    } else if has_text {
        to_text(left)?
            .encode_utf16()
            .cmp(to_text(right)?.encode_utf16())
    } else {
        return Err(Failure::Unknown);
    };
    Ok(comparison.holds(order))
}

/// JUEL asks `Double.equals` for equality, and negates `>` and `<` for `<=` and `>=`. That matters
/// for negative zero, and for what is not a number.
fn compare_doubles(comparison: Comparison, left: f64, right: f64) -> bool {
    if comparison.orders() {
        return comparison.holds(left.partial_cmp(&right).unwrap_or(Ordering::Equal));
    }
    let is_equal = left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan();
    is_equal == (comparison == Comparison::Equal)
}
