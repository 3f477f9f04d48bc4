//! What a command has to say about one file, for people and for scripts.

use crate::output;
use faultline_base::Result;
use faultline_check::analysis::{Outcome, Verdict};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::Path;
use std::process::ExitCode;

/// The exit status. Of several, the greatest applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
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
        Self::from([0, 3, 1, 2][status as usize])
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

/// A word in the first column, and text beside it.
pub fn row(word: &str, text: &str) -> String {
    format!("{word:<9} {text}")
}

pub fn outcome_row(name: &str, outcome: &Outcome) -> String {
    let word = match outcome.verdict {
        Verdict::Holds => "holds",
        Verdict::Violated => "VIOLATED",
        Verdict::Unknown => "UNKNOWN",
    };
    row(word, &format!("{name}: {}", outcome.message))
}

/// Returns the report's status, or that of bad input if it cannot be written.
pub fn print(file: &Path, report: Result<Report>, as_json: bool) -> Status {
    let status = report
        .as_ref()
        .map_or(Status::BadInput, |report| report.status);
    let name = file.display().to_string();
    // A name in a model must not reach the terminal as a control sequence.
    let printable = |line: &str| line.replace(|letter: char| letter.is_control(), " ");
    let text = match (report, as_json) {
        (Ok(report), true) => {
            let mut object = Map::from_iter([("file".to_owned(), Value::from(name))]);
            object.extend(report.json.as_object().cloned().unwrap_or_default());
            Value::from(object).to_string()
        }
        (Err(error), true) => {
            json!({ "file": name, "error": error.to_string(), "position": error.position })
                .to_string()
        }
        (Ok(report), false) => report
            .lines
            .iter()
            .fold(name, |text, line| text + "\n  " + &printable(line)),
        (Err(error), false) => {
            return output::complain(format_args!("{name}: {}", printable(&error.to_string())));
        }
    };
    output::report(&text).map_or_else(output::complain, |()| status)
}
