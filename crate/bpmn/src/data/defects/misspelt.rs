//! Names in conditions that are probably typing mistakes.

use super::Defect;
use crate::Vocabulary;
use crate::data::Data;
use faultline_expression::classes::COUNTERS;
use faultline_expression::{Expression, Value};

/// A name that is read more often is meant.
const MAX_READINGS: u32 = 2;
/// A name that is used less often is no model for another, unless something sets it.
const MIN_USES: u32 = 3;
/// Shorter names differ by a letter on purpose, and names below twice this by two.
const MIN_LENGTH: usize = 4;
/// A name that differs only by such a beginning or ending means something else.
const PREFIXES: [&str; 6] = ["in", "un", "is", "no", "re", "de"];
const SUFFIXES: [&str; 4] = ["s", "es", "id", "no"];

impl Data {
    /// `project` has the names of all files that were given, this one included.
    pub fn misspellings(&self, project: &Vocabulary) -> Vec<Defect> {
        let mut reported: Vec<&str> = Vec::new();
        let mut defects = Vec::new();
        for (site, reading) in self.conditions.all() {
            let Some((expression, _)) = reading.expression() else {
                continue;
            };
            let mut names = Vec::new();
            collect_names(expression, &expression.variables(), &mut names);
            for name in names {
                let usage = project.usage(name);
                if usage.writes > 0
                    || self.variable(name).is_some()
                    || self.resources.sets(name)
                    || COUNTERS.contains(&name)
                    || reported.contains(&name)
                {
                    continue;
                }
                let defect = if self.is_value_beside(expression, name) {
                    Some(Defect::Unquoted {
                        site,
                        word: name.to_owned(),
                    })
                } else {
                    let likely = self
                        .likely_name(name, project)
                        .filter(|_| usage.reads <= MAX_READINGS);
                    likely.map(|likely| Defect::Misspelt {
                        site,
                        name: name.to_owned(),
                        likely: likely.to_owned(),
                    })
                };
                reported.extend(defect.is_some().then_some(name));
                defects.extend(defect);
            }
        }
        defects
    }

    /// Whether the word is compared with a variable that can have it as a text.
    fn is_value_beside(&self, expression: &Expression, word: &str) -> bool {
        let Expression::Compare(_, left, right) = expression else {
            return expression
                .children()
                .into_iter()
                .any(|part| self.is_value_beside(part, word));
        };
        let text = Value::text(word);
        let has_text = |side: &Expression| {
            let name = side.path().map(|path| path.join(".")).unwrap_or_default();
            self.program().is_some_and(|program| {
                let mut same = program
                    .space
                    .operands()
                    .filter(|(_, operand)| operand.name == name);
                same.any(|(_, operand)| operand.classes.iter().any(|class| class.is_named(&text)))
            })
        };
        [(left, right), (right, left)]
            .iter()
            .any(|(one, other)| one.path() == Some(vec![word]) && has_text(other))
    }

    /// The nearest name that is in use, and of those the most used.
    fn likely_name<'a>(&'a self, name: &str, project: &'a Vocabulary) -> Option<&'a str> {
        let own_uses = project.usage(name).reads;
        let is_common = |reads: u32, writes: u32| {
            reads + writes > own_uses && (reads + writes >= MIN_USES || writes > 0)
        };
        let used = project.names().filter(|(other, usage)| {
            is_common(
                usage.reads,
                usage.writes + u32::from(self.resources.sets(other)),
            )
        });
        let used = used.map(|(other, usage)| (other, usage.reads + usage.writes));
        let declared = self
            .variables
            .iter()
            .map(|variable| (variable.name.as_str(), u32::MAX));
        let counters = COUNTERS.into_iter().map(|name| (name, 0));
        let near = used
            .chain(declared)
            .chain(counters)
            .filter_map(|(other, uses)| {
                Some((slips(name, other)?, std::cmp::Reverse(uses), other))
            });
        near.min().map(|(.., other)| other)
    }
}

/// The variables that it reads, and the keys of the paths into them.
fn collect_names<'a>(expression: &'a Expression, variables: &[&str], names: &mut Vec<&'a str>) {
    match expression.path() {
        Some(path) if variables.contains(&path[0]) => names.extend(path),
        _ => {
            for part in expression.children() {
                collect_names(part, variables, names);
            }
        }
    }
}

/// How many letters were mistyped, if the one name may be a slip for the other. Two that are swapped
/// count as one, and a wrong case as none.
fn slips(name: &str, other: &str) -> Option<usize> {
    let length = name.len().max(other.len());
    let most = (length / MIN_LENGTH).min(2);
    if name == other || name.len().abs_diff(other.len()) > most {
        return None;
    }
    if differ_in_a_word(name, other) {
        return None;
    }
    let is_counter = COUNTERS.contains(&other);
    let [name, other] = [name, other].map(str::to_lowercase);
    let without_digits =
        |text: &str| text.replace(|character: char| character.is_ascii_digit(), "");
    let extends = |longer: &str, shorter: &str| {
        PREFIXES
            .iter()
            .any(|prefix| longer.strip_prefix(prefix) == Some(shorter))
            || SUFFIXES
                .iter()
                .any(|suffix| longer.strip_suffix(suffix) == Some(shorter))
    };
    let is_sibling = name != other && without_digits(&name) == without_digits(&other)
        || (extends(&name, &other) || extends(&other, &name)) && !is_counter;
    Some(strsim::osa_distance(&name, &other)).filter(|&distance| distance <= most && !is_sibling)
}

/// Whether one has another abbreviation before its `_`, or another word in one place, as `isBase` and
/// `isLast` have.
fn differ_in_a_word(name: &str, other: &str) -> bool {
    if let (Some((prefix, rest)), Some((_, others))) = (name.split_once('_'), other.split_once('_'))
    {
        let is_abbreviation =
            prefix.chars().take(2).all(char::is_uppercase) && rest.contains(char::is_lowercase);
        if rest == others && is_abbreviation {
            return true;
        }
    }
    let words = |name: &str| {
        let letters = Vec::from_iter(name.chars());
        let words = letters
            .chunk_by(|one, next| *one != '_' && !(one.is_lowercase() && next.is_uppercase()));
        Vec::from_iter(words.map(|word| String::from_iter(word).to_lowercase()))
    };
    let (own, others) = (words(name), words(other));
    let is_other_word = |(one, other): (&String, &String)| {
        strsim::osa_distance(one, other) > (one.len() / 3).max(1)
    };
    own.len() == others.len() && own.iter().zip(&others).any(is_other_word)
}
