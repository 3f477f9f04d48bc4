//! Identifiers, comments and Boolean operators as C has them, which Promela and CSP# share.

use faultline_base::names::{FreshNames, Spelling};
use faultline_check::net::{Brackets, Connectives};

const MAX_IDENTIFIER_LENGTH: usize = 40;
const MAX_COMMENT_LENGTH: usize = 300;

pub const CONNECTIVES: Connectives = Connectives {
    and: "&&",
    or: "||",
    truth: "true",
    falsity: "false",
    brackets: Brackets::AroundWhole,
};

/// The runs of ASCII letters and digits in `text`, with single underscores between them.
pub fn underscored(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// What `text` can contribute to an identifier. It may be empty, or start with a digit.
pub fn identifier(text: &str) -> String {
    let mut name = underscored(text);
    name.truncate(MAX_IDENTIFIER_LENGTH);
    name
}

/// `name` with a letter before it, if it starts with none.
pub fn starting_with_letter(name: String) -> String {
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("n{name}")
    }
}

/// A comment on one line, which its text cannot end.
pub fn comment(text: &str) -> String {
    let folded = Vec::from_iter(text.split_whitespace()).join(" ");
    let printable = folded.chars().filter(|character| !character.is_control());
    let line: String = printable.take(MAX_COMMENT_LENGTH).collect();
    format!("/* {} */", line.replace("*/", "* /").replace("/*", "/ *"))
}

pub struct Identifier;

impl Spelling for Identifier {
    fn stem(wanted: &str) -> String {
        starting_with_letter(identifier(wanted))
    }
}

pub type Identifiers = FreshNames<Identifier>;
