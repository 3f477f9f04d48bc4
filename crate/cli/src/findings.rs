//! A report of checks and findings, for people.

use crate::report::{Report, outcome_row, row, rows};
use faultline_api::Document;
use faultline_api::checks::CheckReport;
use faultline_api::findings::{Finding, Severity};
use std::collections::HashMap;

/// A longer run shows its beginning and its end.
const STEPS_SHOWN: usize = 24;

/// What to call the elements of a run, by their ids.
#[derive(Clone, Default)]
pub struct Names(HashMap<String, String>);

impl Names {
    /// Empty if the report has no runs.
    pub fn of(document: &Document, report: &CheckReport) -> Self {
        let mut names = HashMap::new();
        let mut findings = report.findings.iter().flat_map(Finding::and_consequences);
        let has_runs = findings.any(|finding| !finding.trace.is_empty())
            || report
                .checks
                .values()
                .any(|outcome| !outcome.trace.is_empty());
        if !has_runs {
            return Self(names);
        }
        for element in document.net.elements.iter() {
            let name = if element.name.is_empty() {
                format!("({})", element.phrase)
            } else {
                element.name.clone()
            };
            names.entry(element.id.clone()).or_insert(name);
        }
        Self(names)
    }

    fn run_row(&self, trace: &[String], loop_start: Option<usize>) -> Option<String> {
        if trace.is_empty() {
            return None;
        }
        let name = |id: &String| self.0.get(id).unwrap_or(id).clone();
        let mut names: Vec<String> = trace.iter().map(name).collect();
        if let Some(first) = loop_start.and_then(|start| names.get_mut(start)) {
            first.insert_str(0, "(forever:) ");
        }
        if names.len() > STEPS_SHOWN {
            let hidden = STEPS_SHOWN / 2..names.len() - STEPS_SHOWN / 2;
            names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
        }
        Some(row("", &format!("run: {}", names.join(" > "))))
    }
}

/// `fails_from` is the least severity that fails.
pub fn describe(report: &CheckReport, names: &Names, fails_from: Severity) -> Report {
    let mut lines = Vec::new();
    for finding in report.listed_findings() {
        lines.push(finding_row(finding));
        lines.extend(names.run_row(&finding.trace, None));
        for Finding { kind, message, .. } in &finding.consequences {
            lines.push(row("", &format!("so {kind}: {message}")));
        }
    }
    for (check, outcome) in report.listed_checks() {
        lines.push(outcome_row(check, outcome));
        lines.extend(names.run_row(&outcome.trace, outcome.loop_start));
    }
    // Only a DMN file has no checks.
    if lines.is_empty() {
        lines.push(row(
            "holds",
            "No gaps, overlaps or rules that never hit were found.",
        ));
    }
    lines.extend(rows("assumes", &report.assumptions));
    Report::new(report, lines, report.verdict(fails_from).into())
}

fn finding_row(finding: &Finding) -> String {
    let word = match finding.severity {
        Severity::Error => "ERROR",
        Severity::Warning => "WARNING",
        Severity::Note => "note",
    };
    row(
        word,
        &format!(
            "{} (line {}): {}",
            finding.kind, finding.line, finding.message
        ),
    )
}
