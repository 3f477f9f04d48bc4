//! Quick fixes, and edits made in the page's modeler.

use super::{CheckReport, Finding, Kind, Session};
use faultline_base::Result;
use faultline_bpmn as bpmn;
use faultline_bpmn::write::drawable;
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_debug::fix::{Subject, carry_over, suggest};

pub use faultline_debug::fix::Fix;

impl Session {
    /// The confirmed fixes for what [`Session::check_all`] has reported.
    pub fn fixes(&self, report: &CheckReport, budget: &Budget) -> Vec<Fix> {
        let outcomes: Vec<&Outcome> = Check::ALL
            .iter()
            .filter_map(|check| report.checks.get(check.name()))
            .collect();
        let masked: Vec<Vec<String>> = report
            .findings
            .iter()
            .flat_map(Finding::and_consequences)
            .filter_map(|it| it.masked.clone())
            .collect();
        let is_faulty = outcomes.iter().any(|it| it.verdict == Verdict::Violated)
            || !self.problems.is_empty()
            || !masked.is_empty();
        let is_fixable = is_faulty && self.kind == Kind::Bpmn && self.model.unsupported.is_empty();
        let Some(outcomes) = <[&Outcome; 5]>::try_from(outcomes)
            .ok()
            .filter(|_| is_fixable)
        else {
            return Vec::new();
        };
        let saved = report
            .checks
            .iter()
            .filter(|(name, _)| name.starts_with(super::SAVED_RULE));
        let rules = self.data.declarations.rules.iter().zip(saved);
        let subject = Subject {
            texts: &self.texts,
            model: &self.model,
            declarations: &self.data.declarations,
            options: &self.options,
            outcomes: outcomes.map(Outcome::clone),
            problems: &self.problems,
            masked,
            kept_rules: rules
                .filter(|(_, (_, it))| it.verdict == Verdict::Holds)
                .map(|(rule, _)| &*rule.text)
                .collect(),
        };
        suggest(&subject, budget)
    }

    /// The main file with the edit that a modeler made, given what that saved before and after it.
    pub fn with_edit(&self, before: &str, after: &str) -> Result<String> {
        self.following_elements(carry_over(&self.drawable_xml(0)?, before, after)?)
    }
}

/// The text of a fixed file, with whatever it lacks of a diagram part.
pub fn preview(text: &str) -> Result<String> {
    drawable(text, &bpmn::read(&[text])?)
}
