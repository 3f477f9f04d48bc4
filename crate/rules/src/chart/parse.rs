//! Reads the text form of a Property Sequence Chart.

use faultline_base::Result;
use faultline_base::scan::{Cursor, Syntax, Token};
use serde::{Deserialize, Serialize};

pub const SYNTAX: Syntax = Syntax {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: "\"|'",
    symbols: &[".."],
    joiners: "-",
};

const MAX_ROUNDS: u64 = 100;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ChartItem {
    Message {
        kind: MessageKind,
        strict: bool,
        #[cfg_attr(feature = "js", tsify(type = "string[]"))]
        names: Vec<Token>,
        constraints: Vec<Constraint>,
    },
    Alt {
        #[cfg_attr(feature = "js", tsify(type = "ChartItem[][]"))]
        branches: Vec<Vec<ChartItem>>,
    },
    Par {
        #[cfg_attr(feature = "js", tsify(type = "ChartItem[][]"))]
        branches: Vec<Vec<ChartItem>>,
    },
    Loop {
        least: u32,
        most: u32,
        #[cfg_attr(feature = "js", tsify(type = "ChartItem[]"))]
        body: Vec<ChartItem>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MessageKind {
    Regular,
    Required,
    Fail,
}

/// A chain of messages, which others may interrupt. A set of unwanted messages is an unwanted chain
/// of one link.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Constraint {
    pub wanted: bool,
    /// Each link is any one of its names.
    #[cfg_attr(feature = "js", tsify(type = "string[][]"))]
    pub chain: Vec<Vec<Token>>,
    /// Whether it is about the steps after its message, or before it.
    pub after: bool,
}

pub fn parse(text: &str) -> Result<Vec<ChartItem>> {
    let cursor = &mut Cursor::new(text, &SYNTAX)?;
    cursor.expect("chart")?;
    let items = if cursor.peek().is("{") {
        block(cursor)?
    } else {
        sequence(cursor)?
    };
    if cursor.is_done() {
        Ok(items)
    } else {
        Err(cursor.expected("a message or the end of the chart"))
    }
}

fn block(cursor: &mut Cursor) -> Result<Vec<ChartItem>> {
    cursor.expect("{")?;
    cursor.enter()?;
    let items = if cursor.peek().is("}") {
        Vec::new()
    } else {
        sequence(cursor)?
    };
    cursor.expect("}")?;
    cursor.leave(items)
}

fn sequence(cursor: &mut Cursor) -> Result<Vec<ChartItem>> {
    let mut items = Vec::new();
    while items.is_empty() || !(cursor.is_done() || cursor.peek().is("}")) {
        items.push(item(cursor)?);
        cursor.eat("; ,");
    }
    Ok(items)
}

fn branches(cursor: &mut Cursor, separator: &str) -> Result<Vec<Vec<ChartItem>>> {
    let mut branches = vec![block(cursor)?];
    while cursor.eat(separator) {
        branches.push(block(cursor)?);
    }
    Ok(branches)
}

fn item(cursor: &mut Cursor) -> Result<ChartItem> {
    if cursor.eat("alt") {
        return Ok(ChartItem::Alt {
            branches: branches(cursor, "or else")?,
        });
    }
    if cursor.eat("par") {
        return Ok(ChartItem::Par {
            branches: branches(cursor, "and")?,
        });
    }
    if !cursor.eat("loop") {
        return message(cursor);
    }
    let start = cursor.start();
    let least = cursor.number();
    let most = if cursor.eat("..") {
        cursor.number()
    } else {
        least
    };
    let (least, most) = least
        .zip(most)
        .ok_or_else(|| cursor.expected("a count, as in `loop 1..3`"))?;
    if least > most || !(1..=MAX_ROUNDS).contains(&most) {
        let message = format!(
            "The greatest count of a loop must be from 1 to {MAX_ROUNDS}, and not below the least."
        );
        return Err(cursor.error(&cursor.since(start), message));
    }
    Ok(ChartItem::Loop {
        least: least as u32,
        most: most as u32,
        body: block(cursor)?,
    })
}

fn message(cursor: &mut Cursor) -> Result<ChartItem> {
    let mut strict = cursor.eat("strict");
    let kinds = [
        ("regular e", MessageKind::Regular),
        ("required r", MessageKind::Required),
        ("fail f", MessageKind::Fail),
    ];
    let Some((_, kind)) = kinds
        .into_iter()
        .find(|(spellings, _)| cursor.eat(spellings))
    else {
        return Err(
            cursor.expected("`regular`, `required`, `fail`, `strict`, `alt`, `par` or `loop`")
        );
    };
    cursor.eat(":");
    strict |= cursor.eat("strict");
    let (names, mut constraints) = (cursor.names()?, Vec::new());
    while cursor.peek().says("with without") {
        let start = cursor.start();
        let wanted = cursor.take().says("with");
        let mut chain = vec![cursor.names()?];
        while cursor.eat("then") {
            chain.push(cursor.names()?);
        }
        let after = cursor.peek().says("after");
        if !cursor.eat("before after") {
            return Err(cursor.expected("`or`, `then`, `before` or `after`"));
        }
        if after && kind == MessageKind::Fail {
            return Err(cursor.error(
                &cursor.since(start),
                "A fail message ends the run's check, so no constraint can come after it.",
            ));
        }
        if strict && !after {
            return Err(cursor.error(
                &cursor.since(start),
                "A strict message comes at once, so no constraint can come before it.",
            ));
        }
        constraints.push(Constraint {
            wanted,
            chain,
            after,
        });
    }
    Ok(ChartItem::Message {
        kind,
        strict,
        names,
        constraints,
    })
}
