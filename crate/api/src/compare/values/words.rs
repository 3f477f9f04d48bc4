//! The values that show a difference, and the reasons for no answer, in sentences.

use super::samples::{JointId, JointOperand, Samples, class_of};
use crate::Document;
use faultline_base::text::listed;
use faultline_bpmn::data::{Defect, Site};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_expression::classes::{Operand, OperandKind};
use std::collections::BTreeSet;
use std::fmt;

/// The sample that each version has last read for an operand.
#[derive(Clone, Copy)]
pub struct Reading {
    pub operand: JointId,
    pub samples: [Option<u32>; 2],
}

impl Reading {
    pub fn disagrees(&self) -> bool {
        matches!(self.samples, [Some(old), Some(new)] if old != new)
    }
}

pub struct TellingValues {
    /// Whether the versions test or assign their operands in different ways.
    pub rest_on_change: bool,
    /// As in `amount = 1001`.
    example: String,
    /// As in `amount is above 1000 and at most 2000`.
    range: Option<String>,
    /// Two operands whose values are taken to be unrelated, and may not be.
    entangled: Option<[String; 2]>,
}

impl TellingValues {
    /// `range` has samples of the only telling operand.
    pub(super) fn new(
        samples: &Samples,
        telling: &[Reading],
        all: &[Reading],
        range: &[u32],
        rest_on_change: bool,
    ) -> Self {
        let operand = |reading: &Reading| &samples.operands[reading.operand];
        let examples = telling
            .iter()
            .map(|reading| example(operand(reading), reading));
        let pairs = telling.iter().flat_map(|one| {
            let others = all.iter().filter(|other| other.operand != one.operand);
            others.map(|other| [operand(one), operand(other)])
        });
        let entangled = pairs.into_iter().find(|&pair| may_be_related(pair));
        Self {
            rest_on_change,
            example: listed(examples, "and"),
            range: describe_range(operand(&telling[0]), range),
            entangled: entangled.map(|pair| pair.map(|operand| operand.first().name.clone())),
        }
    }

    pub fn is_certain(&self) -> bool {
        self.entangled.is_none()
    }

    /// To the outcome that tells of the run.
    pub fn added_to(&self, outcome: Outcome) -> Outcome {
        let Self { example, .. } = self;
        let run = &outcome.message;
        let message = match (&self.entangled, &self.range) {
            _ if outcome.verdict != Verdict::Violated => return outcome,
            (Some([one, other]), _) => {
                let message = format!(
                    "The versions differ if {example} can occur, which depends on how `{one}` and `{other}` are related. {run}"
                );
                return Outcome::new(Verdict::Unknown, message);
            }
            (None, Some(range)) => {
                format!("The versions differ when {range}. For example, take {example}. {run}")
            }
            (None, None) => format!("The versions differ when {example}. {run}"),
        };
        Outcome { message, ..outcome }
    }
}

fn example(operand: &JointOperand, reading: &Reading) -> String {
    let describer = operand.describer();
    let words = reading.samples.map(|sample| {
        let sample = &operand.samples[sample? as usize];
        Some(match (class_of(&describer, sample), sample) {
            (Some(class), Some(_)) => describer.describe_example(class),
            _ => format!("{} is unset", describer.name),
        })
    });
    match words {
        [Some(old), Some(new)] if old != new => {
            format!("{old} in the old one but {new} in the new")
        }
        [old, new] => old.or(new).unwrap_or_default(),
    }
}

/// `None` unless there is more to say than the example.
fn describe_range(operand: &JointOperand, range: &[u32]) -> Option<String> {
    let describer = operand.describer();
    let samples = range
        .iter()
        .filter_map(|&sample| operand.samples.get(sample as usize));
    let classes: BTreeSet<usize> = samples
        .filter_map(|one| class_of(&describer, one))
        .collect();
    let classes = Vec::from_iter(classes);
    let words = describer.describe_classes(classes.get(..classes.len().max(1))?);
    let is_example =
        |&class: &usize| describer.describe_example(class).replace(" = ", " is ") == words;
    (!classes.iter().any(is_example) && !words.ends_with("anything")).then_some(words)
}

/// Whether one may be another spelling of the other, or follow from it, as `a + 1` does from `a`.
/// Two that both versions have are as unrelated as they are in any check.
fn may_be_related([one, other]: [&JointOperand; 2]) -> bool {
    if one.is_shared() && other.is_shared() {
        return false;
    }
    let are_apart = one.is_on(0) != other.is_on(0) && one.is_on(1) != other.is_on(1);
    let [one, other] = [one.first(), other.first()];
    let is_computed =
        |own: &Operand| matches!(own.kind, OperandKind::Derived | OperandKind::Foreign);
    match (one.expression.path(), other.expression.path()) {
        (Some(one), Some(other)) => one.starts_with(&other) || other.starts_with(&one),
        _ if are_apart && is_computed(one) && is_computed(other) => true,
        _ => {
            let names = other.expression.variables();
            one.expression
                .variables()
                .iter()
                .any(|name| names.contains(name))
        }
    }
}

/// The texts of the conditions that are no valid expressions, and so free choices.
pub fn broken_conditions(document: &Document) -> BTreeSet<String> {
    let text = |site: &Site| site.text(&document.model, &document.data).to_owned();
    let defects = document.data.defects.iter();
    let broken = defects.filter_map(|defect| match defect {
        Defect::Invalid { site, .. } => Some(text(site)),
        _ => None,
    });
    broken.collect()
}

/// Why two versions in which no difference was found may still have one.
#[derive(Clone)]
pub enum Doubt {
    /// With the name of an operand.
    Types(String),
    DeclaredValues(String),
    /// With the variable that is assigned.
    Formula(String),
    /// With the text of the condition.
    Broken(String),
    DeclaredInCall,
    Timing,
    TooManyStates,
    TooManyValues,
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("No difference was found, but ")?;
        match self {
            Self::Types(name) => write!(out, "the versions compare `{name}` with values of different types."),
            Self::DeclaredValues(name) => write!(out, "the versions give `{name}` different values to choose from."),
            Self::Formula(name) => write!(out, "the versions compute `{name}` in different ways, and a condition reads it."),
            Self::Broken(text) => write!(out, "the condition `{text}`, which only one version has, is invalid."),
            Self::DeclaredInCall => out.write_str(
                "a condition reads both declared and other variables, which cannot be compared in a model with calls.",
            ),
            Self::Timing => out.write_str(
                "the versions take in values at different events or hidden tasks, so they may read different ones.",
            ),
            Self::TooManyStates => out.write_str("there are too many states to try each with all values."),
            Self::TooManyValues => out.write_str("the variables have too many values together to try them all."),
        }
    }
}
