//! Walks over the tokens of a rule or a condition, for a recursive-descent parser.

use super::scanner::excerpt;
use super::syntax::quotation;
use super::{Kind, Lexicon, Scanner, Span, Syntax, Token};
use crate::{Error, Result};

/// The longest rule or condition, in bytes.
pub const MAX_LENGTH: usize = 200_000;

/// How deep brackets and operators may nest. It keeps every recursion far from the end of the
/// stack.
pub const MAX_NESTING: usize = 200;

pub struct Cursor<'a> {
    pub text: &'a str,
    /// The last one is the end.
    pub tokens: Vec<Token>,
    syntax: &'a Syntax,
    /// The index of the next token.
    next: usize,
    depth: usize,
}

fn tokenize(text: &str, syntax: &Syntax) -> Result<Vec<Token>> {
    let mut scanner = Scanner::new(text, syntax);
    let mut tokens = Vec::new();
    while !scanner.is_done() {
        if let Some(error) = scanner.unclosed_comment() {
            return Err(error);
        }
        let (kind, _) = syntax.classify(scanner.peek());
        let content = match kind {
            Kind::Quoted(_) => match quotation(scanner.peek()) {
                Some((content, _)) => content,
                None => return Err(scanner.error("This quote is never closed.")),
            },
            _ => scanner.peek().to_owned(),
        };
        tokens.push(Token {
            kind,
            text: content,
            span: scanner.span(),
        });
        scanner.take();
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token {
        kind: Kind::End,
        text: String::new(),
        span: end..end,
    });
    Ok(tokens)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, syntax: &'a Syntax) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(Error::new(format!(
                "This text is too long. The limit is {} kB.",
                MAX_LENGTH / 1000
            )));
        }
        Ok(Self {
            text,
            tokens: tokenize(text, syntax)?,
            syntax,
            next: 0,
            depth: 0,
        })
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    /// The token that comes `count` after the next, or the end.
    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    /// The end can be taken any number of times.
    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        if !self.is_done() {
            self.next += 1;
        }
        token
    }

    pub fn is_done(&self) -> bool {
        self.peek().kind == Kind::End
    }

    /// Takes the next token if it is one of `spellings`, in upper or lower case.
    pub fn eat(&mut self, spellings: &str) -> bool {
        let is_next = self.peek().says(spellings);
        if is_next {
            self.next += 1;
        }
        is_next
    }

    /// Takes the next token if it is a whole number.
    pub fn number(&mut self) -> Option<u64> {
        if self.peek().kind != Kind::Word {
            return None;
        }
        let number = self.peek().text.parse().ok()?;
        self.next += 1;
        Some(number)
    }

    /// Takes one name, or several joined by `or`.
    pub fn names(&mut self) -> Result<Vec<Token>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat("or") {
            if matches!(self.peek().kind, Kind::Symbol | Kind::End) {
                return Err(self.expected("a name in quotes"));
            }
            names.push(self.take());
        }
        Ok(names)
    }

    pub fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) {
            Ok(())
        } else {
            Err(self.expected(&self.syntax.cite(spelling)))
        }
    }

    /// The error for when the next token is not what the grammar needs.
    pub fn expected(&self, wanted: &str) -> Error {
        let span = &self.peek().span;
        if self.is_done() {
            return self.error(span, format!("Expected {wanted}, but the text ends here."));
        }
        let found = excerpt(&self.text[span.clone()]);
        self.error(span, self.syntax.mismatch(wanted, &found))
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> Error {
        Error::at(self.text, span.clone(), message)
    }

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.peek().span.start
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Span {
        let last = &self.tokens[self.next.saturating_sub(1)];
        start..last.span.end.max(start)
    }

    /// Enters one more level of nesting, which [`Cursor::leave`] ends.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            Err(too_deep(self.text, &self.peek().span))
        } else {
            Ok(())
        }
    }

    /// Leaves a level of nesting, and passes on what was parsed in it.
    pub fn leave<T>(&mut self, parsed: T) -> Result<T> {
        self.depth -= 1;
        Ok(parsed)
    }
}

pub fn too_deep(text: &str, span: &Span) -> Error {
    let message = format!("This is nested too deeply. The limit is {MAX_NESTING} levels.");
    Error::at(text, span.clone(), message)
}
