//! The operators of FEEL, by section 10.3.2 of DMN 1.5. Nothing is coerced, and what has no meaning
//! is null.

use super::{Evaluated, Failure, Junction};
use crate::{Arithmetic, Comparison, Number, Value};
use rust_decimal::Decimal;

pub fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Boolean(truth) => Some(*truth),
        _ => None,
    }
}

pub fn decimal(value: &Value) -> Option<Decimal> {
    match value {
        Value::Number(number) => number.to_decimal(),
        _ => None,
    }
}

/// A result past the range of our decimals is still within that of FEEL's, and so not known.
pub fn number(result: Option<Decimal>) -> Evaluated {
    result
        .map(|decimal| Value::Number(Number::Decimal(decimal)))
        .ok_or(Failure::Unknown)
}

/// A list gives the list of its items' members.
pub fn member(value: &Value, key: &str) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(|item| member(item, key)).collect()),
        _ => value.get(key).cloned().unwrap_or_default(),
    }
}

pub fn item_at(items: &[Value], position: Number) -> Value {
    let index = match position.to_whole() {
        Some(from_front @ 1..) => usize::try_from(from_front - 1).ok(),
        Some(from_back @ ..=-1) => usize::try_from(items.len() as i64 + from_back).ok(),
        _ => None,
    };
    index
        .and_then(|index| items.get(index))
        .cloned()
        .unwrap_or_default()
}

/// Null is equal to itself alone. Other values of different types are neither equal nor unequal.
pub fn equals(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Null, _) | (_, Value::Null) => Some(left.is_null() && right.is_null()),
        (Value::List(left), Value::List(right)) if left.len() == right.len() => {
            Junction::All.of(left
                .iter()
                .zip(right)
                .map(|(left, right)| equals(left, right)))
        }
        (Value::Context(entries), Value::Context(others)) if entries.len() == others.len() => {
            Junction::All.of(entries.iter().map(|(key, value)| match right.get(key) {
                Some(other) => equals(value, other),
                None => Some(false),
            }))
        }
        _ if std::mem::discriminant(left) == std::mem::discriminant(right) => Some(left == right),
        _ => None,
    }
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> Option<bool> {
    let order = match (comparison, left, right) {
        (Comparison::Equal, ..) => return equals(left, right),
        (Comparison::Unequal, ..) => return equals(left, right).map(|equal| !equal),
        (_, Value::Number(left), Value::Number(right)) => left.partial_cmp(right)?,
        (_, Value::Text(left), Value::Text(right)) => left.cmp(right),
        _ => return None,
    };
    Some(comparison.holds(order))
}

/// Whether the value passes a unary test that has this value.
pub fn passes(value: &Value, test: &Value) -> Option<bool> {
    match test {
        Value::List(items) => {
            let is_value = |item: &Value| equals(value, item) == Some(true);
            Some(is_value(test) || items.iter().any(is_value))
        }
        _ => equals(value, test),
    }
}

pub fn negate(value: &Value) -> Evaluated {
    match decimal(value) {
        Some(decimal) => number(Some(-decimal)),
        None => Ok(Value::Null),
    }
}

pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Evaluated {
    if let (Arithmetic::Add, Value::Text(left), Value::Text(right)) = (operator, left, right) {
        return Ok(Value::Text(format!("{left}{right}")));
    }
    let (Some(left), Some(right)) = (decimal(left), decimal(right)) else {
        return Ok(Value::Null);
    };
    match operator {
        Arithmetic::Add => number(left.checked_add(right)),
        Arithmetic::Subtract => number(left.checked_sub(right)),
        Arithmetic::Multiply => number(left.checked_mul(right)),
        Arithmetic::Divide | Arithmetic::Remainder if right.is_zero() => Ok(Value::Null),
        Arithmetic::Divide => number(left.checked_div(right)),
        // The remainder has the sign of the divisor.
        Arithmetic::Remainder => number(
            left.checked_div(right)
                .and_then(|ratio| left.checked_sub(right.checked_mul(ratio.floor())?)),
        ),
        Arithmetic::Power if left.is_zero() && right < Decimal::ZERO => Ok(Value::Null),
        Arithmetic::Power => number(power(left, right)),
    }
}

/// By repeated squaring, for a whole exponent.
fn power(mut base: Decimal, exponent: Decimal) -> Option<Decimal> {
    let exponent = Number::Decimal(exponent).to_whole()?;
    let mut result = Decimal::ONE;
    let mut remaining = exponent.unsigned_abs();
    while remaining > 0 {
        if remaining % 2 == 1 {
            result = result.checked_mul(base)?;
        }
        remaining /= 2;
        if remaining > 0 {
            base = base.checked_mul(base)?;
        }
    }
    if exponent < 0 {
        Decimal::ONE.checked_div(result)
    } else {
        Some(result)
    }
}

pub fn is_instance(value: &Value, type_name: &str) -> Evaluated {
    Ok(Value::Boolean(match type_name {
        "Any" => !value.is_null(),
        "Null" => value.is_null(),
        "boolean" => matches!(value, Value::Boolean(_)),
        "number" => matches!(value, Value::Number(_)),
        "string" => matches!(value, Value::Text(_)),
        "list" => matches!(value, Value::List(_)),
        "context" => matches!(value, Value::Context(_)),
        _ => return Err(Failure::Unknown),
    }))
}
