//! The values of a variable, as the user lists them.

use super::{Declarations, DeclaredVariable};
use faultline_base::{Error, Result};
use faultline_expression::{Value, informal};

const MAX_VALUES: usize = 256;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The values of a list whose members may be ranges, each with its name. A member in quotes is a text,
/// and so is a word.
pub(super) fn list(text: &str, name: &str) -> Result<Vec<(String, Value)>> {
    let mut values: Vec<(String, Value)> = Vec::new();
    for member in text
        .split([',', ';'])
        .map(str::trim)
        .filter(|member| !member.is_empty())
    {
        let bare = member.trim_matches(QUOTES);
        let ends = bare
            .split_once("..")
            .map(|(low, high)| (low.trim().parse::<i64>(), high.trim().parse::<i64>()));
        let more: Vec<(String, Value)> = match ends {
            _ if bare != member => vec![(bare.to_owned(), Value::text(bare))],
            Some((Ok(low), Ok(high))) if low <= high => (low..=high)
                .take(MAX_VALUES + 1)
                .map(|whole| (whole.to_string(), Value::whole(whole)))
                .collect(),
            Some(_) => {
                return Err(Error::new(format!(
                    "The range {member} of \"{name}\" must go up, between whole numbers, as 0..5 does."
                )));
            }
            None => vec![(
                bare.to_owned(),
                informal::constant(bare).unwrap_or_else(|| Value::text(bare)),
            )],
        };
        for value in more {
            if values.iter().all(|(known, _)| *known != value.0) {
                values.push(value);
            }
        }
        if values.len() > MAX_VALUES {
            return Err(Error::new(format!(
                "\"{name}\" has more than {MAX_VALUES} values. List just a few typical ones."
            )));
        }
    }
    Ok(values)
}

/// The list that has just these values.
pub(super) fn spelled(values: &[Value]) -> String {
    let member = |value: &Value| match value {
        Value::Text(text) => {
            let is_word = !text.is_empty() && text.trim() == text && !text.contains("..");
            if is_word && informal::constant(text).is_none() && lookalike(text).is_none() {
                text.clone()
            } else {
                format!("\"{text}\"")
            }
        }
        other => other.to_string(),
    };
    values.iter().map(member).collect::<Vec<_>>().join(", ")
}

impl DeclaredVariable {
    /// Says so if the values are likely meant otherwise than they are read.
    pub(super) fn ambiguity(&self) -> Option<String> {
        let mut members = self.values.split([',', ';']).map(str::trim);
        let (part, advice) = comma_in_number(&self.values)
            .or_else(|| members.find_map(|member| Some((member, lookalike(member)?))))?;
        Some(format!(
            "`{part}` among the values of \"{}\" is ambiguous. {advice}",
            self.name
        ))
    }
}

impl Declarations {
    /// Refuses ambiguous values that were not among those `before`. A file that holds some still
    /// opens, and says so.
    pub fn check_values(&self, before: &Declarations) -> Result<()> {
        let is_new = |variable: &&DeclaredVariable| {
            before
                .variables
                .iter()
                .all(|old| old.values != variable.values)
        };
        self.variables
            .iter()
            .filter(is_new)
            .find_map(DeclaredVariable::ambiguity)
            .map_or(Ok(()), |ambiguity| Err(Error::new(ambiguity)))
    }
}

/// A comma between digits may group thousands, or be a decimal comma in a list that parts its
/// values otherwise.
fn comma_in_number(text: &str) -> Option<(&str, String)> {
    let parts: Vec<&str> = text
        .split(';')
        .flat_map(|part| part.split(", "))
        .map(str::trim)
        .collect();
    let is_suspect = |part: &&str| {
        part.match_indices(',').any(|(at, _)| {
            let digits_after = part[at + 1..]
                .bytes()
                .take_while(u8::is_ascii_digit)
                .count();
            part[..at].ends_with(|it: char| it.is_ascii_digit())
                && (digits_after == 3 || digits_after > 0 && parts.len() > 1)
        })
    };
    let advice =
        "Write a number as 1000 or 2.5, and put a space after each comma that parts two values.";
    parts
        .iter()
        .copied()
        .find(is_suspect)
        .map(|part| (part, advice.to_owned()))
}

/// Advice for a member that is read as one text, though it looks like something else.
fn lookalike(member: &str) -> Option<String> {
    if member.starts_with(QUOTES) {
        let is_closed = member.chars().count() > 1 && member.ends_with(QUOTES);
        return (!is_closed)
            .then(|| "A value cannot hold a comma or a semicolon, even in quotes.".to_owned());
    }
    let is_number = |text: &str| matches!(informal::constant(text.trim()), Some(Value::Number(_)));
    let ends = |dash: &'static str| {
        member
            .match_indices(dash)
            .map(move |(at, _)| (&member[..at], &member[at + dash.len()..]))
    };
    let mut ranges = ["-", "–", "—", "…", " to "].into_iter().flat_map(ends);
    let bound = member
        .trim_start_matches(['<', '>', '≤', '≥', '='])
        .trim_end_matches('+');
    let ungrouped = member.replace([' ', '\u{a0}', '\u{202f}', '\'', '’', '_'], "");
    let advice =
        if let Some((low, high)) = ranges.find(|&(low, high)| is_number(low) && is_number(high)) {
            format!("Write a range as {}..{}", low.trim(), high.trim())
        } else if bound != member && is_number(bound) {
            "List a few numbers on each side of the threshold".to_owned()
        } else if ungrouped != member && is_number(&ungrouped) {
            "Write a number without gaps, and put commas between values".to_owned()
        } else if member.ends_with(".000") && is_number(&member.replace('.', "")) {
            "Write a thousand as 1000".to_owned()
        } else {
            return None;
        };
    Some(format!(
        "{advice}. If it is meant as a text, put it in quotes."
    ))
}
