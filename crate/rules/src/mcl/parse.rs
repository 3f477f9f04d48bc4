//! Reads MCL's regular formulas, and binds their actions on the way.

use crate::binder::Binder;
use crate::logic::Formula;
use crate::mentions::Mention;
use crate::names;
use faultline_base::Result;
use faultline_base::scan::{Cursor, Kind, Span, Syntax, Token};

// `\*`, `^*` and `$` are what a formula brings along when it is copied from Markdown or LaTeX.
const SYNTAX: Syntax = Syntax {
    comments: &[("(*", "*)"), ("$", "")],
    quotes: "\"'",
    symbols: &["\\*", "^*"],
    joiners: "-",
};

const UNSUPPORTED: &str = "Of MCL, Faultline reads `[ R ] false`, `< R > true` and `INEVITABLE(...)`, \
                           but no other fixed-point formulas.";

pub enum Regular {
    Action(Formula, Span),
    Sequence(Vec<Regular>),
    Choice(Vec<Regular>),
    Repeat {
        inner: Box<Regular>,
        can_skip: bool,
        can_repeat: bool,
    },
}

/// The runs that start with `prefix`, and then lack `inevitable` in order if there is one.
pub struct Pattern {
    pub prefix: Vec<Regular>,
    pub inevitable: Option<Vec<Formula>>,
}

/// Says that there is a run of one of the patterns, or that there is none.
pub struct Statement {
    pub exists: bool,
    pub patterns: Vec<Pattern>,
}

struct Parser<'a, 'b> {
    cursor: Cursor<'a>,
    binder: &'b mut Binder<'a>,
}

pub fn parse(binder: &mut Binder) -> Result<Statement> {
    let mut parser = Parser {
        cursor: Cursor::new(binder.text, &SYNTAX)?,
        binder,
    };
    // CADP needs a library for `INEVITABLE`, which is built in here.
    if parser.cursor.eat("library") {
        while !parser.cursor.is_done() && !parser.cursor.take().says("end_library") {}
    }
    let statement = parser.statement()?;
    if parser.cursor.is_done() {
        Ok(statement)
    } else {
        Err(parser.cursor.expected("the end of the rule"))
    }
}

pub fn mentions(text: &str) -> Result<Vec<Mention>> {
    let tokens = Cursor::new(text, &SYNTAX)?.tokens;
    let start = tokens
        .iter()
        .position(|token| token.says("end_library"))
        .map_or(0, |end| end + 1);
    let mention = |token: Token| match token.kind {
        Kind::Quoted('\'') => Some(Mention::Pattern(token)),
        Kind::Symbol | Kind::End => None,
        _ => {
            (!token.says("true false nil not and or inevitable")).then_some(Mention::Element(token))
        }
    };
    Ok(tokens.into_iter().skip(start).filter_map(mention).collect())
}

impl Parser<'_, '_> {
    fn statement(&mut self) -> Result<Statement> {
        let mut whole = self.modality()?;
        while self.cursor.peek().says("and or implies equ xor") {
            let (operator, more) = (self.cursor.take(), self.modality()?);
            if whole.exists != more.exists
                || !operator.says(if whole.exists { "or" } else { "and" })
            {
                let message = "Boxes can be joined by `and`, and diamonds by `or`. Make these separate rules.";
                return Err(self.cursor.error(&operator.span, message));
            }
            whole.patterns.extend(more.patterns);
        }
        Ok(whole)
    }

    fn modality(&mut self) -> Result<Statement> {
        self.cursor.enter()?;
        let first = self.cursor.peek().clone();
        let only = |exists, inevitable| Statement {
            exists,
            patterns: vec![Pattern {
                prefix: Vec::new(),
                inevitable,
            }],
        };
        let statement = if self.cursor.eat("(") {
            let inner = self.statement()?;
            self.cursor.expect(")")?;
            inner
        } else if self.cursor.eat("true false") {
            only(first.says("true"), None)
        } else if self.cursor.eat("inevitable") {
            only(false, Some(self.arguments()?))
        } else if self.cursor.eat("not") {
            let inner = self.modality()?;
            if inner
                .patterns
                .iter()
                .any(|pattern| pattern.inevitable.is_some())
            {
                return Err(self.cursor.error(&first.span, UNSUPPORTED));
            }
            Statement {
                exists: !inner.exists,
                ..inner
            }
        } else if self.cursor.eat("[ <") {
            let regular = self.choice()?;
            let (exists, close) = if first.is("<") {
                (true, ">")
            } else {
                (false, "]")
            };
            if !self.cursor.eat(close) {
                return Err(self.cursor.expected(&format!("`.`, `|` or `{close}`")));
            }
            let start = self.cursor.start();
            let mut inner = self.modality()?;
            match &mut inner.patterns[..] {
                [pattern] if inner.exists == exists => pattern.prefix.insert(0, regular),
                _ => return Err(self.cursor.error(&self.cursor.since(start), UNSUPPORTED)),
            }
            inner
        } else if first.says("mu nu @ - macro library forall exists") {
            return Err(self.cursor.error(&first.span, UNSUPPORTED));
        } else {
            return Err(self
                .cursor
                .expected("`false` after `[ R ]`, or `true` after `< R >`"));
        };
        self.cursor.leave(statement)
    }

    fn arguments(&mut self) -> Result<Vec<Formula>> {
        self.cursor.expect("(")?;
        let mut actions = Vec::new();
        while actions.is_empty() || self.cursor.eat(",") {
            let start = self.cursor.start();
            let argument = self.action(0)?;
            actions.push(self.single_step(argument, start)?);
        }
        self.cursor.expect(")").map(|()| actions)
    }

    fn list(
        &mut self,
        separator: &str,
        part: fn(&mut Self) -> Result<Regular>,
        join: fn(Vec<Regular>) -> Regular,
    ) -> Result<Regular> {
        let mut parts = vec![part(self)?];
        while self.cursor.eat(separator) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            join(parts)
        })
    }

    fn choice(&mut self) -> Result<Regular> {
        self.list(
            "|",
            |parser| parser.list(".", Self::repeat, Regular::Sequence),
            Regular::Choice,
        )
    }

    fn repeat(&mut self) -> Result<Regular> {
        let inner = self.action(0)?;
        let (mut can_skip, mut can_repeat) = (false, false);
        while self.cursor.peek().is("* \\* ^* ∗ + ?") {
            let operator = self.cursor.take();
            can_skip |= !operator.is("+");
            can_repeat |= !operator.is("?");
        }
        Ok(if can_skip || can_repeat {
            Regular::Repeat {
                inner: Box::new(inner),
                can_skip,
                can_repeat,
            }
        } else {
            inner
        })
    }

    fn single_step(&self, regular: Regular, start: usize) -> Result<Formula> {
        match regular {
            Regular::Action(formula, _) => Ok(formula),
            _ => Err(self.cursor.error(
                &self.cursor.since(start),
                "A single step is needed here, not a sequence.",
            )),
        }
    }

    /// Level 0 is a disjunction, 1 a conjunction, and 2 one of its parts.
    fn action(&mut self, level: usize) -> Result<Regular> {
        let Some(operator) = ["or", "and"].get(level) else {
            return self.primary();
        };
        let start = self.cursor.start();
        let first = self.action(level + 1)?;
        if !self.cursor.peek().says(operator) {
            return Ok(first);
        }
        let mut parts = vec![self.single_step(first, start)?];
        while self.cursor.eat(operator) {
            let start = self.cursor.start();
            let part = self.action(level + 1)?;
            parts.push(self.single_step(part, start)?);
        }
        let formula = if level == 0 {
            self.binder.formulas.any(&parts)
        } else {
            self.binder.formulas.all(&parts)
        };
        Ok(Regular::Action(formula, self.cursor.since(start)))
    }

    fn primary(&mut self) -> Result<Regular> {
        self.cursor.enter()?;
        let first = self.cursor.peek().clone();
        let elements = &self.binder.net.elements;
        let formula = if self.cursor.eat("(") {
            let inner = self.choice()?;
            self.cursor.expect(")")?;
            return self.cursor.leave(inner);
        } else if self.cursor.eat("nil") {
            return self.cursor.leave(Regular::Sequence(Vec::new()));
        } else if self.cursor.eat("not") {
            let inner = self.primary()?;
            !self.single_step(inner, first.span.start)?
        } else if self.cursor.eat("true false") {
            if first.says("true") {
                Formula::TRUE
            } else {
                Formula::FALSE
            }
        } else if first.kind == Kind::Word || first.is_quoted() {
            self.cursor.take();
            let search = if first.kind == Kind::Quoted('\'') {
                names::matching
            } else {
                names::find
            };
            let found = self
                .binder
                .found(&first.span, search(elements, &first.text))?;
            self.binder.fires(&first.span, found)?
        } else {
            return Err(self.cursor.expected("a name, `true`, `not` or `(`"));
        };
        self.cursor.leave(Regular::Action(
            formula,
            self.cursor.since(first.span.start),
        ))
    }
}
