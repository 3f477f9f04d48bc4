//! The words of an `.owfn` file. A name is anything between blanks and punctuation.

use faultline_base::{Error, Result};
use std::ops::Range;

const PUNCTUATION: &str = ",;:(){}=";
/// The words that end a list of names.
const KEYWORDS: &str = "PLACE INTERFACE INTERNAL INPUT OUTPUT SYNCHRONOUS PORT PORTS ROLES SAFE INITIALMARKING \
    FINALMARKING NOFINALMARKING FINALCONDITION TRANSITION CONSUME PRODUCE SYNCHRONIZE";
/// Those that Fiona or Wendy reserves besides.
const RESERVED: &str = "COST CONSTRAIN TRUE FALSE AND OR NOT ON_LOOP MAX_OCCURRENCES MAX_UNIQUE_EVENTS ALL_PLACES_EMPTY \
    ALL_OTHER_PLACES_EMPTY ALL_OTHER_INTERNAL_PLACES_EMPTY ALL_OTHER_EXTERNAL_PLACES_EMPTY NODES < > <> #";

fn ends_name(letter: char) -> bool {
    letter.is_whitespace() || PUNCTUATION.contains(letter)
}

/// The nearest thing to `text` that every reader of the format takes for one name.
pub fn legal(text: &str) -> String {
    let name = text.replace(|letter: char| ends_name(letter) || letter.is_control(), "_");
    let is_negative = name
        .strip_prefix('-')
        .is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()));
    let is_reserved = [KEYWORDS, RESERVED]
        .iter()
        .flat_map(|words| words.split(' '))
        .any(|word| word == name);
    if name.is_empty() || is_negative || is_reserved {
        format!("_{name}")
    } else {
        name
    }
}

pub struct Scanner<'a> {
    pub text: &'a str,
    /// Where the next word is. It is empty at the end.
    pub span: Range<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { text, span: 0..0 };
        scanner.take();
        scanner
    }

    pub fn peek(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    pub fn take(&mut self) -> &'a str {
        let word = self.peek();
        let mut rest = self.text[self.span.end..].trim_start();
        while let Some((_, after)) = rest
            .strip_prefix('{')
            .and_then(|comment| comment.split_once('}'))
        {
            rest = after.trim_start();
        }
        let length = match rest.as_bytes() {
            [b'<' | b'>' | b'!', b'=', ..] => 2,
            [] => 0,
            _ => rest.find(ends_name).unwrap_or(rest.len()).max(1),
        };
        let start = self.text.len() - rest.len();
        self.span = start..start + length;
        word
    }

    pub fn skip(&mut self, word: &str) -> bool {
        self.peek() == word && self.take() == word
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.skip(word) {
            Ok(())
        } else {
            Err(self.expected(&format!("\"{word}\"")))
        }
    }

    pub fn at_name(&self) -> bool {
        let word = self.peek();
        let is_keyword = word.bytes().all(|it| it.is_ascii_uppercase())
            && KEYWORDS.split(' ').any(|it| it == word);
        !word.is_empty() && !word.starts_with(ends_name) && !is_keyword
    }

    pub fn name(&mut self, what: &str) -> Result<&'a str> {
        if self.at_name() {
            Ok(self.take())
        } else {
            Err(self.expected(what))
        }
    }

    pub fn number(&mut self, most: u32) -> Result<u32> {
        let word = self.peek();
        if word.is_empty() || !word.bytes().all(|it| it.is_ascii_digit()) {
            return Err(self.expected("a number"));
        }
        let number = word.parse().ok().filter(|&number| number <= most);
        let number = number
            .ok_or_else(|| self.error(format!("This number is too large: the limit is {most}.")))?;
        self.take();
        Ok(number)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.span.clone(), message)
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(match self.peek() {
            "" => format!("The file ends where {what} should follow."),
            "{" => "This comment is never closed with \"}\".".to_owned(),
            word => format!(
                "Expected {what}, but found \"{}\".",
                word.chars().take(40).collect::<String>()
            ),
        })
    }
}
