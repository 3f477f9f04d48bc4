//! Reads conditions in simple FEEL, `${...}` or Promela form. `evaluate` gives them their meaning.

use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Span, Syntax, Token};
use faultline_base::splice::spliced;
use std::cmp::Ordering::{self, Equal, Greater, Less};

const SYNTAX: Syntax = Syntax {
    comments: &[],
    quotes: "\"'",
    symbols: &[
        "===", "!==", "${", "#{", "==", "!=", "<>", "<=", ">=", "&&", "||", "..",
    ],
    joiners: ".",
};

const KEYWORDS: &str = "and or not in between eq ne lt le gt ge";

const RELATIONS: [(&str, &[Ordering]); 6] = [
    ("= == === eq", &[Equal]),
    ("!= !== <> ≠ ne", &[Less, Greater]),
    ("< lt", &[Less]),
    ("<= ≤ le", &[Less, Equal]),
    ("> gt", &[Greater]),
    (">= ≥ ge", &[Greater, Equal]),
];

#[derive(Clone, Debug)]
pub enum Condition {
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// Holds if the left sum stands to the right one in one of these ways.
    Compare(Sum, &'static [Ordering], Sum),
}

/// Never empty.
pub type Sum = Vec<Operand>;

#[derive(Clone, Debug)]
pub struct Operand {
    pub text: String,
    /// Else it is a number, a quoted text, `true`, `false` or `null`.
    pub is_name: bool,
    pub is_subtracted: bool,
    pub span: Span,
}

/// The value as a number, if it is written as one.
pub fn number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits
        .starts_with(|first: char| first.is_ascii_digit())
        .then(|| text.parse().ok())
        .flatten()
}

impl Condition {
    pub fn parse(text: &str) -> Result<Self> {
        let cursor = &mut Cursor::new(text, &SYNTAX)?;
        cursor.eat("=");
        let is_wrapped = cursor.eat("${ #{");
        let condition = junction(cursor, 0)?;
        if is_wrapped {
            cursor.expect("}")?;
        }
        if cursor.is_done() {
            Ok(condition)
        } else {
            Err(cursor.expected("`and`, `or` or the end of the condition"))
        }
    }

    /// The text with each old name of a variable replaced by its new one, also where it cannot be
    /// read as a whole.
    pub fn renamed(text: &str, names: &[(&str, &str)]) -> String {
        let tokens = Cursor::new(text, &SYNTAX)
            .map(|cursor| cursor.tokens)
            .unwrap_or_default();
        let is_word = |token: &Token| token.kind == Kind::Word && !token.says(KEYWORDS);
        let change = |words: &[Token]| {
            let whole = words
                .iter()
                .map(|word| word.text.as_str())
                .collect::<Vec<&str>>()
                .join(" ");
            let name = whole.strip_suffix(".equals").unwrap_or(&whole);
            let (_, new) = names.iter().find(|(old, _)| *old == name)?;
            let span = words[0].span.start..words.last()?.span.end - (whole.len() - name.len());
            // After a dot it is a member of something else.
            (!text[..span.start].ends_with('.') || text[..span.start].ends_with(".."))
                .then(|| (span, new.to_string()))
        };
        spliced(
            text,
            tokens
                .split(|token| !is_word(token))
                .filter_map(change)
                .collect(),
        )
    }

    /// Calls `visit` for each comparison.
    pub fn comparisons(&self, visit: &mut dyn FnMut(&Sum, &[Ordering], &Sum)) {
        match self {
            Self::Not(inner) => inner.comparisons(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.comparisons(visit))
            }
            Self::Compare(left, relation, right) => visit(left, relation, right),
        }
    }
}

/// Level 0 is a disjunction, 1 a conjunction, and 2 one of its parts.
fn junction(cursor: &mut Cursor, level: usize) -> Result<Condition> {
    let Some(operator) = ["or ||", "and &&"].get(level) else {
        return primary(cursor);
    };
    let mut parts = vec![junction(cursor, level + 1)?];
    while cursor.eat(operator) {
        parts.push(junction(cursor, level + 1)?);
    }
    Ok(if level == 0 {
        Condition::Any(parts)
    } else {
        Condition::All(parts)
    })
}

fn primary(cursor: &mut Cursor) -> Result<Condition> {
    cursor.enter()?;
    let condition = if cursor.eat("not !") {
        Condition::Not(Box::new(primary(cursor)?))
    } else if cursor.eat("(") {
        let inner = junction(cursor, 0)?;
        cursor.expect(")")?;
        inner
    } else {
        comparison(cursor)?
    };
    cursor.leave(condition)
}

fn comparison(cursor: &mut Cursor) -> Result<Condition> {
    let mut left = sum(cursor)?;
    if let Some((_, relation)) = RELATIONS
        .iter()
        .find(|(spellings, _)| cursor.eat(spellings))
    {
        return Ok(Condition::Compare(left, relation, sum(cursor)?));
    }
    if cursor.eat("between") {
        let low = sum(cursor)?;
        cursor.expect("and")?;
        return Ok(within(&left, (low, true), (sum(cursor)?, true)));
    }
    if cursor.eat("in") {
        return membership(cursor, &left);
    }
    if let Some(name) = left[0]
        .text
        .strip_suffix(".equals")
        .filter(|_| cursor.eat("("))
    {
        left[0].text = name.to_owned();
        let right = sum(cursor)?;
        return cursor
            .expect(")")
            .map(|()| Condition::Compare(left, &[Equal], right));
    }
    let truth = Operand {
        text: "true".to_owned(),
        is_name: false,
        is_subtracted: false,
        span: left[0].span.clone(),
    };
    Ok(Condition::Compare(left, &[Equal], vec![truth]))
}

/// Each end comes with whether it belongs to the range.
fn within(value: &Sum, low: (Sum, bool), high: (Sum, bool)) -> Condition {
    Condition::All(vec![
        Condition::Compare(
            value.clone(),
            if low.1 { &[Greater, Equal] } else { &[Greater] },
            low.0,
        ),
        Condition::Compare(
            value.clone(),
            if high.1 { &[Less, Equal] } else { &[Less] },
            high.0,
        ),
    ])
}

/// What follows `in`: a list such as `("a", "b")`, or a range such as `[1..5)`.
fn membership(cursor: &mut Cursor, value: &Sum) -> Result<Condition> {
    let has_low = cursor.peek().is("[");
    if value.len() > 1 || !cursor.eat("( [ ]") {
        return Err(cursor.expected("a list or a range for one variable"));
    }
    let mut members = vec![sum(cursor)?];
    let condition = if cursor.eat("..") {
        let high = sum(cursor)?;
        within(
            value,
            (members.remove(0), has_low),
            (high, cursor.peek().is("]")),
        )
    } else {
        while cursor.eat(",") {
            members.push(sum(cursor)?);
        }
        Condition::Any(
            members
                .into_iter()
                .map(|member| Condition::Compare(value.clone(), &[Equal], member))
                .collect(),
        )
    };
    if cursor.eat(") ] [") {
        Ok(condition)
    } else {
        Err(cursor.expected("a closing bracket"))
    }
}

fn sum(cursor: &mut Cursor) -> Result<Sum> {
    let is_negative = cursor.eat("-");
    let mut operands = vec![operand(cursor, is_negative)?];
    while cursor.peek().is("+ -") {
        let is_subtracted = cursor.take().is("-");
        operands.push(operand(cursor, is_subtracted)?);
    }
    Ok(operands)
}

fn operand(cursor: &mut Cursor, is_subtracted: bool) -> Result<Operand> {
    let is_word =
        |cursor: &Cursor| cursor.peek().kind == Kind::Word && !cursor.peek().says(KEYWORDS);
    if !is_word(cursor) && !cursor.peek().is_quoted() {
        return Err(cursor.expected("a variable or a value"));
    }
    let first = cursor.take();
    let is_constant = first.says("true false null");
    let is_name = !first.is_quoted() && !is_constant && number(&first.text).is_none();
    let mut text = if is_constant {
        first.text.to_ascii_lowercase()
    } else {
        first.text
    };
    // A name in FEEL may have spaces.
    while is_name && is_word(cursor) {
        text.push(' ');
        text.push_str(&cursor.take().text);
    }
    Ok(Operand {
        text,
        is_name,
        is_subtracted,
        span: cursor.since(first.span.start),
    })
}
