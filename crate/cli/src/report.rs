//! What a command has to say about one file, for people and for scripts.

use crate::output;
use faultline_api::{Outcome, Result, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

/// The exit status. Of several, the greatest applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine,
    Unknown,
    Violated,
    BadInput,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds => Self::Fine,
            Verdict::Violated => Self::Violated,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Violated => 1,
            Status::BadInput => 2,
            Status::Unknown => 3,
        })
    }
}

pub struct Report {
    /// An object, to which `file` is added.
    pub json: Value,
    /// Printed below the file's name.
    pub lines: Vec<String>,
    pub status: Status,
}

impl Report {
    pub fn new(json: impl Serialize, lines: Vec<String>, status: Status) -> Self {
        Self {
            json: serde_json::to_value(json).unwrap_or_default(),
            lines,
            status,
        }
    }
}

/// Whom a report is printed for.
#[derive(Clone, Copy)]
pub enum Style {
    Text,
    Json,
}

/// A word in the first column, and text beside it.
pub fn row(word: &str, text: &str) -> String {
    format!("{word:<9} {text}")
}

/// A row with this word for each of the texts.
pub fn rows(word: &str, texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| row(word, text)).collect()
}

pub fn outcome_row(name: impl Display, outcome: &Outcome) -> String {
    let word = match outcome.verdict {
        Verdict::Holds => "holds",
        Verdict::Violated => "VIOLATED",
        Verdict::Unknown => "UNKNOWN",
    };
    row(word, &format!("{name}: {}", outcome.message))
}

/// Returns the report's status, or that of bad input if it cannot be written.
pub fn print(file: &Path, report: Result<Report>, style: Style) -> Status {
    let name = file.display().to_string();
    let (text, status) = match (report, style) {
        (Ok(report), Style::Json) => (with_file(name, report.json).to_string(), report.status),
        (Ok(report), Style::Text) => {
            let mut lines = vec![name];
            lines.extend(report.lines.iter().map(|line| printable(line)));
            (lines.join("\n  "), report.status)
        }
        (Err(error), Style::Json) => {
            let position = error.worded().position;
            let json = json!({ "file": name, "error": error.to_string(), "position": position });
            (json.to_string(), Status::BadInput)
        }
        (Err(error), Style::Text) => {
            return output::complain(format_args!("{name}: {}", printable(&error.to_string())));
        }
    };
    match output::report(&text) {
        Ok(()) => status,
        Err(error) => output::complain(error),
    }
}

fn with_file(name: String, json: Value) -> Value {
    let mut object = Map::from_iter([("file".to_owned(), Value::from(name))]);
    if let Value::Object(fields) = json {
        object.extend(fields);
    }
    object.into()
}

/// A name in a model must not reach the terminal as a control sequence.
fn printable(line: &str) -> String {
    line.replace(char::is_control, " ")
}
