//! Cuts a text into tokens, one at a time.

use super::Span;
use crate::{Error, Result};

/// An error shows no more of a token than this.
const MAX_CITED_CHARACTERS: usize = 40;

/// The lexical rules of a language, and the wording of its syntax errors.
pub trait Lexicon {
    /// How comments open and close. One that a line feed closes also ends at a carriage return,
    /// and at the end of the text.
    fn comments(&self) -> &[(&'static str, &'static str)];

    /// The length in bytes of the token that starts `rest`, whose first character is not blank.
    /// It is at least that of the first character.
    fn token_length(&self, rest: &str) -> usize;

    fn is_blank(&self, character: char) -> bool {
        character.is_whitespace()
    }

    /// Whether the token is a way to write the keyword or symbol.
    fn spells(&self, token: &str, keyword: &str) -> bool {
        token == keyword
    }

    /// A token as an error shows it.
    fn cite(&self, token: &str) -> String {
        format!("`{token}`")
    }

    fn mismatch(&self, wanted: &str, found: &str) -> String {
        format!("Expected {wanted}, but found {}.", self.cite(found))
    }

    fn unclosed_comment(&self) -> &'static str {
        "This comment is never closed."
    }
}

/// A position in a text, at its next token. A clone serves to look ahead, or to report an error at
/// an earlier token.
///
/// Scanning never fails. The opening of a comment that is not closed is a token, which no grammar
/// accepts, and [`Scanner::expected`] then names the cause.
#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    lexicon: &'a dyn Lexicon,
    /// It is empty at the end of the text.
    next: Span,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, lexicon: &'a dyn Lexicon) -> Self {
        let mut scanner = Self {
            text,
            lexicon,
            next: 0..0,
        };
        scanner.take();
        scanner
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        &self.text[self.span()]
    }

    /// The token after the next.
    pub fn peek_second(&self) -> &'a str {
        let mut ahead = self.clone();
        ahead.take();
        ahead.peek()
    }

    /// Where the next token is.
    pub fn span(&self) -> Span {
        self.next.clone()
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        &self.text[self.next.start..]
    }

    pub fn is_done(&self) -> bool {
        self.next.is_empty()
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        let rest = self.after_blanks_and_comments(&self.text[self.next.end..]);
        let start = self.text.len() - rest.len();
        let length = match rest {
            "" => 0,
            _ => self.lexicon.token_length(rest),
        };
        self.next = start..start + length;
        token
    }

    /// Goes on at this byte of the text, past a stretch that is not in the language.
    pub fn move_to(&mut self, position: usize) {
        self.next = position..position;
        self.take();
    }

    /// Gives the next token another length, where the grammar overrides the lexicon.
    pub fn resize_next(&mut self, length: usize) {
        self.next.end = self.next.start + length;
    }

    /// Takes the next token if it is this keyword or symbol.
    pub fn eat(&mut self, keyword: &str) -> bool {
        let is_next = self.lexicon.spells(self.peek(), keyword);
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.eat(keyword) {
            Ok(())
        } else {
            Err(self.expected(&self.lexicon.cite(keyword)))
        }
    }

    /// All tokens from the next on.
    pub fn tokens(mut self) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || Some(self.take()).filter(|token| !token.is_empty()))
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.span(), message)
    }

    /// The error for when the next token is not what the grammar needs.
    pub fn expected(&self, wanted: &str) -> Error {
        if self.is_done() {
            return self.error(format!("The file ends where {wanted} should follow."));
        }
        self.unclosed_comment()
            .unwrap_or_else(|| self.error(self.lexicon.mismatch(wanted, &excerpt(self.peek()))))
    }

    /// An error if the next token opens a comment. A comment that is closed would have been
    /// skipped.
    pub(super) fn unclosed_comment(&self) -> Option<Error> {
        let (opening, _) = self.comment_at(self.rest())?;
        let span = self.next.start..self.next.start + opening.len();
        Some(Error::at(self.text, span, self.lexicon.unclosed_comment()))
    }

    /// The delimiters of the comment that starts `rest`.
    fn comment_at(&self, rest: &str) -> Option<(&'static str, &'static str)> {
        let mut comments = self.lexicon.comments().iter().copied();
        comments.find(|(opening, _)| rest.starts_with(opening))
    }

    fn after_blanks_and_comments(&self, mut rest: &'a str) -> &'a str {
        loop {
            rest = rest.trim_start_matches(|character| self.lexicon.is_blank(character));
            let Some((opening, closing)) = self.comment_at(rest) else {
                return rest;
            };
            let inside = &rest[opening.len()..];
            if closing == "\n" {
                rest = &inside[inside.find(['\n', '\r']).unwrap_or(inside.len())..];
            } else if let Some((_, after)) = inside.split_once(closing) {
                rest = after;
            } else {
                return rest;
            }
        }
    }
}

/// As much of a token as an error shows.
pub(super) fn excerpt(token: &str) -> String {
    token.chars().take(MAX_CITED_CHARACTERS).collect()
}
