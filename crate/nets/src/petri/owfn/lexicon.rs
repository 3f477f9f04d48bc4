//! The tokens of an `.owfn` file. A name is anything between blanks and punctuation.

use faultline_base::Result;
use faultline_base::names::{FreshNames, Spelling};
use faultline_base::scan::{Lexicon, Scanner};

const PUNCTUATION: &str = ",;:(){}=";
/// The words that end a list of names.
const KEYWORDS: &str = "PLACE INTERFACE INTERNAL INPUT OUTPUT SYNCHRONOUS PORT PORTS ROLES SAFE \
    INITIALMARKING FINALMARKING NOFINALMARKING FINALCONDITION TRANSITION CONSUME PRODUCE \
    SYNCHRONIZE";
/// Those that Fiona or Wendy reserves besides.
const RESERVED: &str = "COST CONSTRAIN TRUE FALSE AND OR NOT ON_LOOP MAX_OCCURRENCES \
    MAX_UNIQUE_EVENTS ALL_PLACES_EMPTY ALL_OTHER_PLACES_EMPTY ALL_OTHER_INTERNAL_PLACES_EMPTY \
    ALL_OTHER_EXTERNAL_PLACES_EMPTY NODES < > <> #";

pub struct Owfn;

impl Lexicon for Owfn {
    fn comments(&self) -> &[(&'static str, &'static str)] {
        &[("{", "}")]
    }

    fn token_length(&self, rest: &str) -> usize {
        match rest.as_bytes() {
            [b'<' | b'>' | b'!', b'=', ..] => 2,
            _ => rest.find(ends_name).unwrap_or(rest.len()).max(1),
        }
    }

    fn cite(&self, token: &str) -> String {
        format!("\"{token}\"")
    }

    fn unclosed_comment(&self) -> &'static str {
        "This comment is never closed with \"}\"."
    }
}

impl Spelling for Owfn {
    fn stem(wanted: &str) -> String {
        legal(wanted)
    }
}

pub type OwfnNames = FreshNames<Owfn>;

fn ends_name(character: char) -> bool {
    character.is_whitespace() || PUNCTUATION.contains(character)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The nearest thing to `text` that every reader of the format takes for one name.
pub fn legal(text: &str) -> String {
    let is_illegal = |character: char| ends_name(character) || character.is_control();
    let name = text.replace(is_illegal, "_");
    let is_negative_number = name.strip_prefix('-').is_some_and(is_digits);
    let mut reserved = KEYWORDS.split(' ').chain(RESERVED.split(' '));
    if name.is_empty() || is_negative_number || reserved.any(|word| word == name) {
        format!("_{name}")
    } else {
        name
    }
}

/// The format's names and numbers.
pub trait OwfnTokens<'a> {
    fn at_name(&self) -> bool;

    /// `wanted` is for the error.
    fn name(&mut self, wanted: &str) -> Result<&'a str>;

    fn number(&mut self, limit: u32) -> Result<u32>;
}

impl<'a> OwfnTokens<'a> for Scanner<'a> {
    fn at_name(&self) -> bool {
        let token = self.peek();
        // The first test is for speed: it rules out most names at their first letter.
        let is_keyword = token.bytes().all(|byte| byte.is_ascii_uppercase())
            && KEYWORDS.split(' ').any(|keyword| keyword == token);
        !self.is_done() && !token.starts_with(ends_name) && !is_keyword
    }

    fn name(&mut self, wanted: &str) -> Result<&'a str> {
        if self.at_name() {
            Ok(self.take())
        } else {
            Err(self.expected(wanted))
        }
    }

    fn number(&mut self, limit: u32) -> Result<u32> {
        if self.is_done() || !is_digits(self.peek()) {
            return Err(self.expected("a number"));
        }
        match self.peek().parse() {
            Ok(number) if number <= limit => {
                self.take();
                Ok(number)
            }
            _ => Err(self.error(format!("This number is too large: the limit is {limit}."))),
        }
    }
}
