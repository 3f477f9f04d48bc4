//! Findings: everything that Faultline has to report about a file, one per cause.
//!
//! They come from four sources. A *flaw* is seen in the drawing, and a *defect* in the conditions,
//! with no search. A *fault* is what a run of the five checks shows. A *violation* is any other check that does not hold, as a rule.

mod batch;
mod changes;
mod conditions;
mod grouping;
mod location;
mod reporter;

pub use batch::distribute;
pub use changes::NeededChange;
pub(crate) use conditions::{ConditionJudge, Conditions};
pub(crate) use reporter::{Sources, collect};

use crate::checks::CheckId;
use faultline_bpmn::Flaw;
use faultline_bpmn::data::Defect;
use faultline_check::analysis::Check;
use faultline_check::net::Step;
use serde::{Serialize, Serializer};
use std::fmt;

/// Of two, the greater is the graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It needs something that the files neither state nor rule out, or it is legal and rarely
    /// meant.
    Warning,
    /// It follows from the files alone.
    Error,
}

#[derive(Clone, Debug)]
pub enum FindingKind {
    Flaw(Flaw),
    Defect(Defect),
    /// A fault that violates this check.
    Fault(Check),
    /// A fault that violates no check: no run gets to an end event.
    EndUnreachable,
    /// A fault that violates no check: only an event from outside gets a run out.
    DeadlockMasked,
    Violation(CheckId),
    /// A fault of a DMN file.
    Decision(faultline_decision::Kind),
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Finding {
    #[cfg_attr(feature = "js", tsify(type = "string"))]
    pub kind: FindingKind,
    pub severity: Severity,
    /// The name of the file that holds its first element, and the line on which that begins.
    pub file: String,
    pub line: u32,
    /// What it is about, the most important first.
    pub elements: Vec<String>,
    /// A few words that are the same for all findings of its kind.
    pub title: String,
    pub message: String,
    /// The element of each step of a run that shows it.
    pub trace: Vec<String>,
    /// The findings that have the same cause.
    pub consequences: Vec<Finding>,
    /// The two choices that must disagree for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "js", tsify(optional))]
    pub disagreeing: Option<[String; 2]>,
    /// The change of a variable that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "js", tsify(optional))]
    pub change: Option<NeededChange>,
    #[serde(skip)]
    pub steps: Vec<Step>,
    /// For a deadlock that an event from outside masks: the elements at which it could be mended.
    #[serde(skip)]
    pub masked: Option<Vec<String>>,
}

impl Finding {
    /// It, and then its consequences.
    pub fn and_consequences(&self) -> impl Iterator<Item = &Finding> {
        std::iter::once(self).chain(&self.consequences)
    }
}

impl FindingKind {
    /// The kind as JSON has it. Several flaws share a name, and so do all rules.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Flaw(flaw) => flaw.kind(),
            Self::Defect(defect) => defect.kind(),
            Self::Fault(check) => check.name(),
            Self::Decision(kind) => kind.name(),
            Self::EndUnreachable => "end-unreachable",
            Self::DeadlockMasked => "deadlock-masked",
            Self::Violation(check) if check.is_rule() => "rule",
            Self::Violation(check) => check.kind_name(),
        }
    }

    pub(crate) fn is_rule(&self) -> bool {
        matches!(self, Self::Violation(check) if check.is_rule())
    }

    /// Whether such a finding tells that the check is violated.
    pub(crate) fn is_of(&self, check: &CheckId) -> bool {
        match self {
            Self::Fault(own) => CheckId::Standard(*own) == *check,
            Self::Violation(own) => own == check,
            _ => false,
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
