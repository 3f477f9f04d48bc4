//! The one error type: a sentence for the user, and where in their input it applies.

use serde::Serialize;
use std::fmt;
use std::ops::Range;

pub type Result<T> = std::result::Result<T, Error>;

/// Why an input cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename = "InputError")]
pub struct Error {
    pub message: String,
    pub position: Option<Position>,
}

/// A stretch of the user's text. Lines and columns start at 1; columns and `length` count
/// characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            position: None,
        }
    }

    /// An error about the bytes `span` of `text`.
    pub fn at(text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = text.get(..span.start).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let position = Position {
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
            length: text.get(span).map_or(0, |part| part.chars().count() as u32),
        };
        Self {
            message: message.into(),
            position: Some(position),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(at) => write!(
                out,
                "line {}, column {}: {}",
                at.line, at.column, self.message
            ),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
