//! An expression in one spelling, whatever its language and layout. Two with the same spelling are
//! the same, and a message can show it.

use crate::{Arithmetic, Comparison, Expression, Quantifier};
use std::fmt;

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

impl Arithmetic {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
        }
    }
}

/// An operand, in parentheses unless it is one piece.
fn operand(expression: &Expression) -> String {
    use Expression::*;
    match expression {
        Arithmetic(..)
        | Compare(..)
        | And(_)
        | Or(_)
        | If(_)
        | In(..)
        | InstanceOf(..)
        | Iterate { .. }
        | Negate(_)
        | Empty(_) => format!("({expression})"),
        _ => expression.to_string(),
    }
}

fn joined(parts: &[Expression], show: fn(&Expression) -> String, separator: &str) -> String {
    Vec::from_iter(parts.iter().map(show)).join(separator)
}

fn listed(parts: &[Expression]) -> String {
    joined(parts, Expression::to_string, ", ")
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let infix =
            |left, symbol: &str, right| format!("{} {symbol} {}", operand(left), operand(right));
        let text = match self {
            Self::Literal(value) => value.to_string(),
            Self::Variable(name) | Self::GetVariable(name) => name.clone(),
            Self::HasVariable(name) => format!("hasVariable({name})"),
            Self::Member(inner, key) => format!("{}.{key}", operand(inner)),
            Self::Index(inner, index) => format!("{}[{index}]", operand(inner)),
            Self::List(items) => format!("[{}]", listed(items)),
            Self::Context(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {value}"));
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
            Self::Negate(inner) => format!("-{}", operand(inner)),
            Self::Arithmetic(operator, left, right) => infix(left, operator.symbol(), right),
            Self::Compare(comparison, left, right) => infix(left, comparison.symbol(), right),
            Self::Not(inner) => format!("not({inner})"),
            Self::And(parts) => joined(parts, operand, " and "),
            Self::Or(parts) => joined(parts, operand, " or "),
            Self::Empty(inner) => format!("empty {}", operand(inner)),
            Self::If(parts) => format!("if {} then {} else {}", parts[0], parts[1], parts[2]),
            Self::In(value, test) => infix(value, "in", test),
            Self::InstanceOf(inner, name) => format!("{} instance of {name}", operand(inner)),
            Self::Call {
                function,
                arguments,
            } => format!("{function}({})", listed(arguments)),
            Self::Method {
                receiver,
                name,
                arguments,
            } => {
                format!("{}.{name}({})", operand(receiver), listed(arguments))
            }
            Self::Iterate {
                quantifier,
                name,
                list,
                body,
            } => match quantifier {
                Quantifier::Some => format!("some {name} in {list} satisfies {body}"),
                Quantifier::Every => format!("every {name} in {list} satisfies {body}"),
                Quantifier::For => format!("for {name} in {list} return {body}"),
            },
            Self::Opaque(text, _) => text.clone(),
        };
        out.write_str(&text)
    }
}
