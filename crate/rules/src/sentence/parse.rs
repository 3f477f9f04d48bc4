//! Reads a sentence by its shape: its keywords, with `_` for each name.

use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Syntax, Token};
use serde::{Deserialize, Serialize};

pub const SYNTAX: Syntax = Syntax {
    comments: &[("//", "\n"), ("/*", "*/")],
    quotes: "\"|'",
    symbols: &["||"],
    joiners: "-.'’",
};

/// Each count nests the formula deeper.
pub const MAX_COUNT: u64 = 20;

const KEYWORDS: &str = "never always eventually can at most once twice time times only after before until between and both \
                        later followed by same as globally";
const FILLERS: &str = "happens happen occurs occur is are be must will , .";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    Never,
    Eventually,
    Possible,
    AtMost,
    OnlyAfter,
    Followed,
    NeverFollowed,
    NeverBoth,
    NeverTogether,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Globally,
    Before,
    Until,
    After,
    Between,
    AfterUntil,
}

const PATTERNS: [(Pattern, &str); 9] = [
    (Pattern::Never, "_ never|never _|_ can never"),
    (
        Pattern::Eventually,
        "_ always eventually|_ always|_ eventually",
    ),
    (Pattern::Possible, "_ can|can _"),
    (
        Pattern::AtMost,
        "_ at most # times|_ at most # time|_ at most #|at most # times _",
    ),
    (
        Pattern::OnlyAfter,
        "_ only after _|_ only after both _|_ can only after _",
    ),
    (
        Pattern::Followed,
        "_ followed by _|_ always followed by _|_ eventually followed by _|_ always eventually followed by _",
    ),
    (
        Pattern::NeverFollowed,
        "_ never followed by _|never _ followed by _|never _ and later _",
    ),
    (Pattern::NeverBoth, "_ and _ never both|never both _ and _"),
    (
        Pattern::NeverTogether,
        "_ and _ never at same time|never _ and _ at same time|_ never at same time as _",
    ),
];

const SCOPES: [(Scope, &str); 7] = [
    (Scope::Globally, ""),
    (Scope::Globally, "globally"),
    (Scope::Before, "before _"),
    (Scope::Until, "until _"),
    (Scope::After, "after _"),
    (Scope::Between, "between _ and _"),
    (Scope::AfterUntil, "after _ until _"),
];

/// Each slot holds names that were joined by `or`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Sentence {
    pub pattern: Pattern,
    #[cfg_attr(feature = "js", tsify(type = "string[][]"))]
    pub slots: Vec<Vec<Token>>,
    pub count: u32,
    pub scope: Scope,
    /// The slots of the scope.
    #[cfg_attr(feature = "js", tsify(type = "string[][]"))]
    pub bounds: Vec<Vec<Token>>,
}

fn is_part_of_name(cursor: &Cursor) -> bool {
    let token = cursor.peek();
    let is_reserved = token.says(KEYWORDS)
        || token.says(FILLERS)
        || token.says("or")
        || cursor.ahead(1).says("same");
    matches!(token.kind, Kind::Word | Kind::Symbol) && !is_reserved
}

/// A name needs no quotes unless it has a keyword in it.
fn name(cursor: &mut Cursor) -> Result<Token> {
    if cursor.peek().is_quoted() {
        return Ok(cursor.take());
    }
    if !is_part_of_name(cursor) {
        return Err(cursor.expected("a name"));
    }
    let start = cursor.start();
    while is_part_of_name(cursor) {
        cursor.take();
    }
    let span = cursor.since(start);
    Ok(Token {
        kind: Kind::Quoted('"'),
        text: cursor.text[span.clone()].to_owned(),
        span,
    })
}

fn count(cursor: &mut Cursor) -> Result<u32> {
    let start = cursor.start();
    let spelled = ["once one", "twice two", "three", "four", "five"]
        .iter()
        .position(|words| cursor.eat(words));
    match spelled.map(|at| at as u64 + 1).or_else(|| cursor.number()) {
        Some(count @ 0..=MAX_COUNT) => Ok(count as u32),
        Some(_) => Err(cursor.error(
            &cursor.since(start),
            format!("A sentence can count up to {MAX_COUNT}."),
        )),
        None => Err(cursor.expected("a number")),
    }
}

fn pattern(shape: &[&str]) -> Option<Pattern> {
    let mut shortest = shape;
    while let [before @ .., "and", "_"] = shortest {
        shortest = before;
    }
    let fits =
        |shapes: &str, shape: &[&str]| shapes.split('|').any(|known| known == shape.join(" "));
    let found = PATTERNS.iter().find(|(pattern, shapes)| {
        fits(
            shapes,
            if *pattern == Pattern::OnlyAfter {
                shortest
            } else {
                shape
            },
        )
    });
    found.map(|&(pattern, _)| pattern)
}

pub fn parse(text: &str) -> Result<Sentence> {
    let cursor = &mut Cursor::new(text, &SYNTAX)?;
    let (mut shape, mut slots, mut most, start) = (Vec::new(), Vec::new(), 1, cursor.start());
    while !cursor.is_done() {
        if let Some(keyword) = KEYWORDS.split(' ').find(|keyword| cursor.eat(keyword)) {
            shape.push(keyword);
            if keyword == "most" {
                most = count(cursor)?;
                shape.push("#");
            }
        } else if !(cursor.eat(FILLERS) || (cursor.ahead(1).says("same") && cursor.eat("the"))) {
            let mut names = vec![name(cursor)?];
            while cursor.eat("or") {
                names.push(name(cursor)?);
            }
            slots.push(names);
            shape.push("_");
        }
    }
    for (scope, words) in SCOPES {
        let words: Vec<&str> = words.split_whitespace().collect();
        let size = words.iter().filter(|word| **word == "_").count();
        let suffix = shape
            .strip_suffix(&words[..])
            .and_then(pattern)
            .map(|pattern| (pattern, slots.len() - size));
        if let Some((pattern, first)) =
            suffix.or_else(|| Some((pattern(shape.strip_prefix(&words[..])?)?, 0)))
        {
            let bounds = slots.drain(first..first + size).collect();
            return Ok(Sentence {
                pattern,
                slots,
                count: most,
                scope,
                bounds,
            });
        }
    }
    Err(unknown(cursor, start, &shape, &slots))
}

/// Points at a misspelled keyword if there is one, else at the whole sentence.
fn unknown(
    cursor: &Cursor,
    start: usize,
    shape: &[&str],
    slots: &[Vec<Token>],
) -> faultline_base::Error {
    let bare = cursor
        .tokens
        .iter()
        .filter(|token| token.kind == Kind::Word && !token.says(KEYWORDS) && !token.says(FILLERS));
    for word in bare.filter(|word| (4..20).contains(&word.text.len())) {
        let is_near = |keyword: &&str| {
            keyword.len() > 3 && strsim::osa_distance(keyword, &word.text.to_lowercase()) == 1
        };
        if let Some(keyword) = KEYWORDS.split(' ').chain(FILLERS.split(' ')).find(is_near) {
            return cursor.error(
                &word.span,
                format!(
                    "`{}` is no word of a sentence. Did you mean `{keyword}`?",
                    word.text
                ),
            );
        }
    }
    if slots.is_empty()
        || matches!(
            shape.last(),
            Some(&("by" | "after" | "before" | "and" | "until"))
        )
    {
        return cursor.expected("a name");
    }
    let message = "This is no sentence that Faultline knows. Put names in quotes, and write: \"A\" never happens, always \
                   eventually happens, can happen, happens at most 2 times, happens only after \"B\", is followed by \"B\", or \
                   is never followed by \"B\"; \"A\" and \"B\" never both happen, or never happen at the same time.";
    cursor.error(&cursor.since(start), message)
}
