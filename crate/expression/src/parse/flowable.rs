//! The functions with which Flowable reads variables that may not be set, as in `var:eq(tier, 1)`.

use crate::{Comparison, Expression, Value};

/// What the call stands for, or else the call itself. No script or EL function is FEEL's own, so
/// one without a prefix gets `:` before its name.
pub fn call(function: String, arguments: Vec<Expression>) -> Expression {
    let (prefix, name) = function.split_once(':').unwrap_or(("", &function));
    if matches!(prefix, "var" | "vars" | "variables")
        && let Some(meaning) = on_variable(name, &arguments)
    {
        return meaning;
    }
    Expression::Call {
        function: format!("{prefix}:{name}"),
        arguments,
    }
}

fn on_variable(function: &str, arguments: &[Expression]) -> Option<Expression> {
    // The variable is named with or without quotes.
    let (Expression::Variable(name) | Expression::Literal(Value::Text(name))) =
        arguments.first()?
    else {
        return None;
    };
    let variable = || Expression::GetVariable(name.clone());
    let exists = Expression::compare(
        Comparison::Unequal,
        variable(),
        Expression::Literal(Value::Null),
    );
    let comparison = match (function, &arguments[1..]) {
        ("get", []) => return Some(variable()),
        ("exists" | "exist", []) => return Some(exists),
        ("isEmpty" | "empty", []) => return Some(Expression::Empty(Box::new(variable()))),
        ("isNotEmpty" | "notEmpty", []) => {
            let is_empty = Expression::Empty(Box::new(variable()));
            return Some(Expression::Not(Box::new(is_empty)));
        }
        ("getOrDefault", [default]) => {
            return Some(Expression::If(Box::new([
                exists,
                variable(),
                default.clone(),
            ])));
        }
        ("equals" | "eq", [_]) => Comparison::Equal,
        ("notEquals" | "ne", [_]) => Comparison::Unequal,
        ("lowerThan" | "lessThan" | "lt", [_]) => Comparison::Less,
        ("lowerThanOrEquals" | "lessThanOrEquals" | "lte", [_]) => Comparison::AtMost,
        ("greaterThan" | "gt", [_]) => Comparison::Greater,
        ("greaterThanOrEquals" | "gte", [_]) => Comparison::AtLeast,
        _ => return None,
    };
    // Each of them is false of a variable that is null.
    let compares = Expression::compare(comparison, variable(), arguments[1].clone());
    Some(Expression::And(vec![exists, compares]))
}
