//! Quick fixes for what a report has found.

use super::{Editor, Fix};
use crate::InputKind;
use crate::checks::{CheckId, CheckReport};
use crate::findings::{Finding, FindingKind, Severity};
use faultline_base::Result;
use faultline_bpmn as bpmn;
use faultline_bpmn::write::drawable;
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_debug::fix::{Subject, condition_fixes, suggest};
use serde::Serialize;

/// A fix as the page offers it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Suggestion {
    fix: Fix,
    /// The main file with the fix in it.
    text: String,
}

impl Editor<'_> {
    /// The confirmed fixes for a report of the five checks and the saved rules, those that do most
    /// first. Any other report gets none.
    pub fn fixes(self, report: &CheckReport) -> Vec<Fix> {
        let document = self.document;
        if document.kind != InputKind::Bpmn || !document.is_runnable() {
            return Vec::new();
        }
        let Some(outcomes) = standard_outcomes(report) else {
            return Vec::new();
        };
        let findings = report.findings.iter().flat_map(Finding::and_consequences);
        let masked = Vec::from_iter(findings.filter_map(|finding| finding.masked.clone()));
        let is_violated = |outcome: &Outcome| outcome.verdict == Verdict::Violated;
        let has_faults =
            outcomes.iter().any(is_violated) || !document.problems.is_empty() || !masked.is_empty();
        let defects = Vec::from_iter(report.findings.iter().filter_map(
            |finding| match &finding.kind {
                FindingKind::Defect(defect) if finding.severity > Severity::Note => Some(defect),
                _ => None,
            },
        ));
        if !has_faults && defects.is_empty() {
            return Vec::new();
        }
        let declarations = self.declarations();
        let saved = report
            .checks
            .iter()
            .filter(|(check, _)| matches!(check, CheckId::SavedRule(_)));
        let mut kept_rules = Vec::new();
        for (rule, (_, outcome)) in declarations.rules.iter().zip(saved) {
            if outcome.verdict == Verdict::Holds {
                kept_rules.push(rule.text.as_str());
            }
        }
        let subject = Subject {
            texts: document.diagrams(),
            model: &document.model,
            data: &document.data,
            options: &document.options,
            outcomes,
            problems: &document.problems,
            masked,
            kept_rules,
        };
        let mut fixes =
            condition_fixes(&subject, &defects, document.vocabulary(), document.budget());
        if has_faults {
            fixes.extend(suggest(&subject, document.budget()));
        }
        fixes
    }

    /// Runs the checks, and finds the fixes for them.
    pub fn suggestions(self) -> Result<Vec<Suggestion>> {
        let report = self.document.checks().all(None)?;
        let suggestion = |mut fix: Fix| Suggestion {
            text: std::mem::take(&mut fix.text),
            fix,
        };
        Ok(self.fixes(&report).into_iter().map(suggestion).collect())
    }
}

fn standard_outcomes(report: &CheckReport) -> Option<[Outcome; Check::ALL.len()]> {
    let mut outcomes = Vec::new();
    for check in Check::ALL {
        outcomes.push(report.checks.get(&CheckId::Standard(check))?.clone());
    }
    outcomes.try_into().ok()
}

/// The text of a BPMN file, with whatever it lacks of a diagram part.
pub fn preview(text: &str) -> Result<String> {
    drawable(text, &bpmn::read(&[text])?)
}
