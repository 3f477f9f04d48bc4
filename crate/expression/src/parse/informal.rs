//! Conditions as people type them: in rules, under Data, and on the flows of a sketch.
//!
//! The spellings of FEEL, Java and Promela may be mixed, and keywords have any case. A condition is
//! made of comparisons between sums. Negation is looser than a comparison, so `not a = b` negates
//! the comparison, and a name alone is short for `name = true`.

use crate::{Arithmetic, Comparison, Expression, Number, Value};
use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Span, Syntax, Token};
use faultline_base::splice::spliced;

const SYNTAX: Syntax = Syntax {
    comments: &[],
    quotes: "\"'",
    symbols: &[
        "===", "!==", "${", "#{", "==", "!=", "<>", "<=", ">=", "&&", "||", "..",
    ],
    joiners: ".",
};

const KEYWORDS: &str = "and or not in between eq ne lt le gt ge";
const EQUALS_METHOD: &str = ".equals";

const COMPARISONS: [(&str, Comparison); 6] = [
    ("= == === eq", Comparison::Equal),
    ("!= !== <> ≠ ne", Comparison::Unequal),
    ("< lt", Comparison::Less),
    ("<= ≤ le", Comparison::AtMost),
    ("> gt", Comparison::Greater),
    (">= ≥ ge", Comparison::AtLeast),
];

/// A path such as `order.total` is read as one variable of that name.
pub fn parse(text: &str) -> Result<Expression> {
    let cursor = &mut Cursor::new(text, &SYNTAX)?;
    cursor.eat("=");
    let is_wrapped = cursor.eat("${ #{");
    let condition = disjunction(cursor)?;
    if is_wrapped {
        cursor.expect("}")?;
    }
    if !cursor.is_done() {
        return Err(cursor.expected("`and`, `or` or the end of the condition"));
    }
    Ok(condition)
}

/// The names, numbers and quoted texts of a condition, also of one that cannot be read as a whole.
fn operands(text: &str) -> Vec<(Kind, String, Span)> {
    let tokens = Cursor::new(text, &SYNTAX)
        .map(|cursor| cursor.tokens)
        .unwrap_or_default();
    let mut operands = Vec::new();
    for run in tokens.chunk_by(|one, next| is_word(one) && is_word(next)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        // After a dot it is a member of something else.
        let before = &text[..first.span.start];
        let is_member = before.ends_with('.') && !before.ends_with("..");
        if first.is_quoted() {
            operands.push((first.kind, first.text.clone(), first.span.clone()));
        } else if is_word(first) && !is_member {
            let whole = Vec::from_iter(run.iter().map(|word| word.text.as_str())).join(" ");
            let name = whole.strip_suffix(EQUALS_METHOD).unwrap_or(&whole);
            let end = last.span.end - (whole.len() - name.len());
            operands.push((Kind::Word, name.to_owned(), first.span.start..end));
        }
    }
    operands
}

/// Where a name or value first stands in a condition, or else the whole text.
pub fn locate(text: &str, operand: &str) -> Span {
    let found = operands(text)
        .into_iter()
        .find(|(_, own, _)| own == operand);
    found.map_or(0..text.len(), |(_, _, span)| span)
}

/// The text with each old name of a variable replaced by its new one.
pub fn renamed(text: &str, names: &[(&str, &str)]) -> String {
    let mut replacements = Vec::new();
    for (kind, name, span) in operands(text) {
        if let Some((_, new)) = names.iter().find(|(old, _)| *old == name)
            && kind == Kind::Word
        {
            replacements.push((span, new.to_string()));
        }
    }
    spliced(text, replacements)
}

/// The value that an unquoted word stands for, if it is a number, a truth value or null.
pub fn constant(word: &str) -> Option<Value> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    match &*word.to_ascii_lowercase() {
        "true" => Some(Value::Boolean(true)),
        "false" => Some(Value::Boolean(false)),
        "null" => Some(Value::Null),
        _ if digits.starts_with(|first: char| first.is_ascii_digit()) && !word.contains('_') => {
            Number::of_feel(word).map(Value::Number)
        }
        _ => None,
    }
}

fn is_word(token: &Token) -> bool {
    token.kind == Kind::Word && !token.says(KEYWORDS)
}

fn disjunction(cursor: &mut Cursor) -> Result<Expression> {
    let mut parts = vec![conjunction(cursor)?];
    while cursor.eat("or ||") {
        parts.push(conjunction(cursor)?);
    }
    Ok(super::joined(parts, Expression::Or))
}

fn conjunction(cursor: &mut Cursor) -> Result<Expression> {
    let mut parts = vec![negation(cursor)?];
    while cursor.eat("and &&") {
        parts.push(negation(cursor)?);
    }
    Ok(super::joined(parts, Expression::And))
}

fn negation(cursor: &mut Cursor) -> Result<Expression> {
    cursor.enter()?;
    let condition = if cursor.eat("not !") {
        Expression::Not(Box::new(negation(cursor)?))
    } else if cursor.eat("(") {
        let inner = disjunction(cursor)?;
        cursor.expect(")")?;
        inner
    } else {
        comparison(cursor)?
    };
    cursor.leave(condition)
}

fn comparison(cursor: &mut Cursor) -> Result<Expression> {
    let left = sum(cursor)?;
    if let Some(&(_, comparison)) = COMPARISONS
        .iter()
        .find(|(spellings, _)| cursor.eat(spellings))
    {
        return Ok(Expression::compare(comparison, left, sum(cursor)?));
    }
    if cursor.eat("between") {
        let at_least = Expression::compare(Comparison::AtLeast, left.clone(), sum(cursor)?);
        cursor.expect("and")?;
        let at_most = Expression::compare(Comparison::AtMost, left, sum(cursor)?);
        return Ok(Expression::And(vec![at_least, at_most]));
    }
    if cursor.eat("in") {
        return membership(cursor, &left);
    }
    if let Expression::Variable(name) = &left
        && let Some(receiver) = name.strip_suffix(EQUALS_METHOD)
        && cursor.eat("(")
    {
        let right = sum(cursor)?;
        cursor.expect(")")?;
        return Ok(Expression::compare(
            Comparison::Equal,
            Expression::Variable(receiver.to_owned()),
            right,
        ));
    }
    Ok(Expression::compare(
        Comparison::Equal,
        left,
        Expression::Literal(Value::Boolean(true)),
    ))
}

/// What follows `in`: a list such as `("a", "b")`, or a range such as `[1..5)`.
fn membership(cursor: &mut Cursor, value: &Expression) -> Result<Expression> {
    let lower = if cursor.peek().is("[") {
        Comparison::AtLeast
    } else {
        Comparison::Greater
    };
    if matches!(value, Expression::Arithmetic(..)) || !cursor.eat("( [ ]") {
        return Err(cursor.expected("a list or a range for one variable"));
    }
    let test = |comparison: Comparison, other: Expression| {
        Expression::compare(comparison, value.clone(), other)
    };
    let first = sum(cursor)?;
    let condition = if cursor.eat("..") {
        let last = sum(cursor)?;
        let upper = if cursor.peek().is("]") {
            Comparison::AtMost
        } else {
            Comparison::Less
        };
        Expression::And(vec![test(lower, first), test(upper, last)])
    } else {
        let mut tests = vec![test(Comparison::Equal, first)];
        while cursor.eat(",") {
            tests.push(test(Comparison::Equal, sum(cursor)?));
        }
        Expression::Or(tests)
    };
    if !cursor.eat(") ] [") {
        return Err(cursor.expected("a closing bracket"));
    }
    Ok(condition)
}

/// Each further term is a level of the tree, and counts against the limit on nesting.
fn sum(cursor: &mut Cursor) -> Result<Expression> {
    let mut sum = if cursor.eat("-") {
        Expression::Negate(Box::new(operand(cursor)?))
    } else {
        operand(cursor)?
    };
    let mut levels = 0;
    while cursor.peek().is("+ -") {
        cursor.enter()?;
        levels += 1;
        let operator = if cursor.take().is("-") {
            Arithmetic::Subtract
        } else {
            Arithmetic::Add
        };
        sum = Expression::Arithmetic(operator, Box::new(sum), Box::new(operand(cursor)?));
    }
    for _ in 0..levels {
        cursor.leave(())?;
    }
    Ok(sum)
}

fn operand(cursor: &mut Cursor) -> Result<Expression> {
    if cursor.peek().is_quoted() {
        return Ok(Expression::Literal(Value::Text(cursor.take().text)));
    }
    if !is_word(cursor.peek()) {
        return Err(cursor.expected("a variable or a value"));
    }
    let mut name = cursor.take().text;
    if let Some(value) = constant(&name) {
        return Ok(Expression::Literal(value));
    }
    // A name may have spaces, as in FEEL.
    while is_word(cursor.peek()) {
        name.push(' ');
        name.push_str(&cursor.take().text);
    }
    Ok(Expression::Variable(name))
}
