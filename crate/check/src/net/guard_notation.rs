//! Writes a guard as a Boolean expression, in a notation that the caller supplies.

use super::{Guard, Input, PlaceId};

/// Where a conjunction or disjunction gets its brackets. None relies on a language's precedence.
#[derive(Clone, Copy)]
pub enum Brackets {
    /// `(a && b)`
    AroundWhole,
    /// `(a) and (b)`
    AroundOperands,
}

/// How a language writes conjunctions and disjunctions.
#[derive(Clone, Copy)]
pub struct Connectives {
    pub and: &'static str,
    pub or: &'static str,
    pub truth: &'static str,
    pub falsity: &'static str,
    pub brackets: Brackets,
}

impl Connectives {
    pub fn all(&self, operands: Vec<String>) -> String {
        self.joined(operands, self.and, self.truth)
    }

    pub fn any(&self, operands: Vec<String>) -> String {
        self.joined(operands, self.or, self.falsity)
    }

    fn joined(&self, operands: Vec<String>, operator: &str, neutral: &str) -> String {
        let separator = match self.brackets {
            Brackets::AroundWhole => format!(" {operator} "),
            Brackets::AroundOperands => format!(") {operator} ("),
        };
        match &operands[..] {
            [] => neutral.to_owned(),
            [only] => only.clone(),
            _ => format!("({})", operands.join(&separator)),
        }
    }
}

/// How a language writes the parts of a guard.
pub trait GuardNotation {
    const CONNECTIVES: Connectives;

    /// The place's value is from `low` to `high`. `u32::MAX` stands for no upper bound.
    fn within(&self, place: PlaceId, low: u32, high: u32) -> String;

    fn negation(&self, operand: &str) -> String;

    /// A language without machines has no such test, and its writer refuses a net that has one.
    fn accepts(&self, _place: PlaceId, _input: Input) -> String {
        Self::CONNECTIVES.falsity.to_owned()
    }

    /// A place that the written model leaves out counts as empty.
    fn is_written(&self, _place: PlaceId) -> bool {
        true
    }

    fn guard(&self, guard: &Guard) -> String {
        let each = |parts: &[Guard]| parts.iter().map(|part| self.guard(part)).collect();
        match guard {
            &Guard::Within(place, low, high) => self.within(place, low, high),
            Guard::Empty(places) => {
                let written = places.iter().filter(|&&place| self.is_written(place));
                Self::CONNECTIVES.all(written.map(|&place| self.within(place, 0, 0)).collect())
            }
            &Guard::Accepts(place, input) => self.accepts(place, input),
            Guard::Not(inner) => self.negation(&self.guard(inner)),
            Guard::All(parts) => Self::CONNECTIVES.all(each(parts)),
            Guard::Any(parts) => Self::CONNECTIVES.any(each(parts)),
        }
    }
}
