//! Words, signs and `{ comments }`.

use faultline_base::{Error, Result};
use std::ops::Range;

pub const SIGNS: &str = ",;:()[]{}=";

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    /// The next word. It is empty at the end.
    next: Range<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { text, next: 0..0 };
        scanner.take();
        scanner
    }

    pub fn peek(&self) -> &'a str {
        &self.text[self.next.clone()]
    }

    pub fn peek_second(&self) -> &'a str {
        let mut ahead = self.clone();
        ahead.take();
        ahead.peek()
    }

    pub fn take(&mut self) -> &'a str {
        let (word, mut rest) = (self.peek(), self.text[self.next.end..].trim_start());
        while let Some((_, after)) = rest
            .strip_prefix('{')
            .and_then(|inside| inside.split_once('}'))
        {
            rest = after.trim_start();
        }
        let start = self.text.len() - rest.len();
        self.next = start..start + word_length(rest);
        word
    }

    pub fn words(mut self) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || Some(self.take()).filter(|word| !word.is_empty()))
    }

    /// Takes the word if it is next. Fiona ignores the case of its small keywords.
    pub fn skip(&mut self, word: &str) -> bool {
        let is_small = word.starts_with(|first: char| first.is_ascii_lowercase());
        let is_next = self.peek() == word || is_small && self.peek().eq_ignore_ascii_case(word);
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.skip(word) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{word}`")))
        }
    }

    /// `what` is for the error.
    pub fn name(&mut self, what: &str) -> Result<&'a str> {
        match self.peek() {
            word if SIGNS.contains(word) || matches!(word, "->" | "+" | "*") => {
                Err(self.unexpected(what))
            }
            _ => Ok(self.take()),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.next.clone(), message)
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        self.error(match self.peek() {
            "" => format!("The file ends where {wanted} should follow."),
            "{" => "This comment is never closed.".to_owned(),
            found => format!(
                "Expected {wanted}, not `{}`.",
                String::from_iter(found.chars().take(40))
            ),
        })
    }
}

/// A name may hold `+` and `*`, but not where an operand follows.
fn word_length(rest: &str) -> usize {
    let is_operator = |at: usize| {
        let follows = |next: char| next.is_whitespace() || "!?#([".contains(next);
        rest[at..].strip_prefix(['+', '*']).is_some_and(|after| {
            at == 0 || after.starts_with(follows) || after.starts_with("final")
        })
    };
    let ends = |&(at, letter): &(usize, char)| {
        letter.is_whitespace()
            || SIGNS.contains(letter)
            || rest[at..].starts_with("->")
            || is_operator(at)
    };
    match rest.char_indices().find(ends) {
        Some((0, _)) => 1 + usize::from(rest.starts_with("->")),
        found => found.map_or(rest.len(), |(at, _)| at),
    }
}
