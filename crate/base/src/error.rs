//! The one error type: a sentence for the user, and where in their input it applies.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use std::fmt;
use std::ops::Range;

pub type Result<T> = std::result::Result<T, Error>;

/// Why an input cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Error {
    pub message: String,
    pub position: Option<Position>,
    /// Which input the error is in, from the inside out. Empty if that is the file that the user
    /// asked about.
    #[cfg_attr(feature = "js", serde(skip))]
    pub origins: Vec<Origin>,
}

/// An input other than the file that the user asked about, by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of the several files of a model.
    File(String),
    /// A text that comes with the question, such as a rule.
    Text(String),
    /// A file that is no part of the model, such as a second version. Its error is reported under
    /// the model, where its position would mislead, so that goes into the sentence.
    OtherFile(String),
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
            origins: Vec::new(),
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
        Self::at_position(position, message)
    }

    pub fn at_position(position: Position, message: impl Into<String>) -> Self {
        Self {
            position: Some(position),
            ..Self::new(message)
        }
    }

    /// The same error, as one in this input.
    pub fn within(mut self, origin: Origin) -> Self {
        self.origins.push(origin);
        self
    }

    /// The error as a user sees it: its origins are told in its message.
    pub fn worded(&self) -> Self {
        let mut worded = Self::new(self.message.as_str());
        worded.position = self.position;
        for origin in &self.origins {
            match origin {
                Origin::File(name) => worded.message = format!("{name}: {}", worded.message),
                Origin::Text(name) => worded.message = format!("in {name}: {}", worded.message),
                Origin::OtherFile(name) => worded = Self::new(format!("{name}: {worded}")),
            }
        }
        worded
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let worded = self.worded();
        if let Some(Position { line, column, .. }) = worded.position {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&worded.message)
    }
}

/// As the `message` and `position` of [`Error::worded`].
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let worded = self.worded();
        let mut fields = serializer.serialize_struct("InputError", 2)?;
        fields.serialize_field("message", &worded.message)?;
        fields.serialize_field("position", &worded.position)?;
        fields.end()
    }
}

impl std::error::Error for Error {}
