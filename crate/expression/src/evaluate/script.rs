//! Plain comparisons in Groovy, JavaScript and Python. Where their rules part, or a conversion
//! would be needed, the value is not known.

use super::{Evaluated, Failure, el, feel};
use crate::{Arithmetic, Comparison, Script, Value};
use std::cmp::Ordering;

pub fn is_truthy(value: &Value, script: Script) -> bool {
    match value {
        Value::Boolean(truth) => *truth,
        Value::Number(number) => number.to_double() != 0.0,
        Value::List(_) | Value::Context(_) if script == Script::JavaScript => true,
        _ => !el::is_empty(value),
    }
}

pub fn compare(
    comparison: Comparison,
    left: &Value,
    right: &Value,
    script: Script,
) -> Evaluated<bool> {
    let has_null = left.is_null() || right.is_null();
    if !has_null || !comparison.orders() {
        return match feel::compare(comparison, left, right) {
            Some(truth) => Ok(truth),
            None if script == Script::Groovy && !comparison.orders() => {
                Ok(comparison == Comparison::Unequal)
            }
            None => Err(Failure::Unknown),
        };
    }
    match (script, left, right) {
        // Groovy puts null before everything.
        (Script::Groovy, ..) => Ok(comparison.holds(right.is_null().cmp(&left.is_null()))),
        (Script::JavaScript, Value::Null, Value::Null) => Ok(comparison.holds(Ordering::Equal)),
        (Script::JavaScript, Value::Null, Value::Number(_)) => {
            compare(comparison, &Value::whole(0), right, script)
        }
        (Script::JavaScript, Value::Number(_), Value::Null) => {
            compare(comparison, left, &Value::whole(0), script)
        }
        _ => Err(Failure::Unknown),
    }
}

/// Sums and products of whole numbers are the same everywhere.
pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Evaluated {
    let is_whole =
        |value: &Value| matches!(value, Value::Number(number) if number.to_whole().is_some());
    let is_plain = matches!(
        operator,
        Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply
    );
    if is_plain && is_whole(left) && is_whole(right) {
        feel::arithmetic(operator, left, right)
    } else {
        Err(Failure::Unknown)
    }
}
