//! The message rules of Fiona and Marlene: `a, b -> c;`, `-> c;` and `a -> ;`.

use faultline_base::scan::{Cursor, Kind, Span, Syntax};
use faultline_base::text::listed;
use faultline_base::{Error, Result};

const SYNTAX: Syntax = Syntax {
    comments: &[("#", "\n")],
    quotes: "\"",
    symbols: &["->", "--"],
    joiners: "",
};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub takes: Vec<Name>,
    /// The synchronous labels of `a -- label -> b`.
    pub meets: Vec<Name>,
    pub makes: Vec<Name>,
}

impl Rule {
    /// Such as `turn a and b into c`.
    pub fn title(&self) -> String {
        let [takes, meets, makes] = [&self.takes, &self.meets, &self.makes]
            .map(|names| listed(names.iter().map(|name| &name.text), "and"));
        let on = if meets.is_empty() {
            String::new()
        } else {
            format!(" on {meets}")
        };
        match (takes.is_empty(), makes.is_empty()) {
            (true, true) => format!("join in {meets}"),
            (true, false) => format!("make {makes}{on}"),
            (false, true) => format!("drop {takes}{on}"),
            (false, false) => format!("turn {takes} into {makes}{on}"),
        }
    }
}

/// Costs are passed over, and so is what a rule's controller may see: ours sees and decides every
/// step.
pub fn read(text: &str) -> Result<Vec<Rule>> {
    let mut words = Cursor::new(text, &SYNTAX)?;
    let mut rules = Vec::new();
    while !words.is_done() {
        let start = words.start();
        if words.peek().is("HIDDEN OBSERVABLE CONTROLLABLE") && words.ahead(1).kind != Kind::Symbol
        {
            words.take();
        }
        let takes = names(&mut words)?;
        let meets = if words.eat("--") {
            names(&mut words)?
        } else {
            Vec::new()
        };
        words.expect("->")?;
        let makes = names(&mut words)?;
        if takes.is_empty() && meets.is_empty() && makes.is_empty() {
            return Err(Error::at(
                text,
                words.since(start),
                "This rule names no message.",
            ));
        }
        if words.eat("(") {
            words.number().ok_or_else(|| words.expected("a cost"))?;
            if words.eat(".") {
                words.number();
            }
            words.expect(")")?;
        }
        if !words.is_done() {
            words.expect(";")?;
        }
        rules.push(Rule {
            takes,
            meets,
            makes,
        });
    }
    Ok(rules)
}

fn at_name(words: &Cursor<'_>) -> bool {
    !words.is_done() && !words.peek().is(", ; -> -- ( )")
}

fn names(words: &mut Cursor<'_>) -> Result<Vec<Name>> {
    if !at_name(words) {
        return Ok(Vec::new());
    }
    let mut names = vec![name(words)?];
    while words.eat(",") {
        names.push(name(words)?);
    }
    Ok(names)
}

/// Without quotes, a name runs to the next separator or the end of its line.
fn name(words: &mut Cursor<'_>) -> Result<Name> {
    if !at_name(words) {
        return Err(words.expected("the name of a message"));
    }
    let first = words.take();
    if first.is_quoted() {
        return Ok(Name {
            text: first.text,
            span: first.span,
        });
    }
    let mut span = first.span;
    while at_name(words) && !words.text[span.end..words.start()].contains(['\n', '\r']) {
        span.end = words.take().span.end;
    }
    Ok(Name {
        text: words.text[span.clone()].to_owned(),
        span,
    })
}
