//! What can be wrong with a decision.

use faultline_expression::Variables;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    pub line: u32,
    pub decision: usize,
    pub table: Option<usize>,
    /// Rows from 0, with the one at fault first.
    pub rules: Vec<usize>,
    /// The column of a faulty entry. The outputs are counted after the inputs.
    pub column: Option<usize>,
    pub message: String,
    /// Values from outside that show it, each under its path, such as `order.amount`.
    pub example: Variables,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gap,
    Overlap,
    RuleNeverHit,
    ExpressionInvalid,
    /// The structure is broken: a cycle, a dangling reference, or a rule with too few entries.
    Invalid,
    /// A limit cut the check of a table short.
    Unchecked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gap => "decision-gap",
            Self::Overlap => "decision-overlap",
            Self::RuleNeverHit => "decision-rule-never-hit",
            Self::ExpressionInvalid => "expression-invalid",
            Self::Invalid => "decision-invalid",
            Self::Unchecked => "decision-unchecked",
        }
    }
}

impl Finding {
    /// An error about a decision as a whole.
    pub(crate) fn error(kind: Kind, decision: usize, line: u32, message: String) -> Self {
        Self {
            kind,
            severity: Severity::Error,
            line,
            decision,
            table: None,
            rules: Vec::new(),
            column: None,
            message,
            example: Variables::new(),
        }
    }
}
