//! A report of checks and findings, for people.

use crate::report::{Report, Status, outcome_row, row};
use faultline_api::{CheckReport, Finding, PROPERTY, SAVED_RULE, Session, Severity};
use faultline_check::analysis::Verdict;
use faultline_check::net::Element;
use std::collections::HashMap;

/// A longer run shows its beginning and its end.
const STEPS_SHOWN: usize = 24;

/// What to call the elements of a run, by their ids.
#[derive(Clone, Default)]
pub struct Names(HashMap<String, String>);

impl Names {
    /// Of the elements that the report's runs pass.
    pub fn of(session: &Session, report: &CheckReport) -> Self {
        let has_runs = report
            .findings
            .iter()
            .flat_map(Finding::and_consequences)
            .any(|it| !it.trace.is_empty())
            || report
                .checks
                .values()
                .any(|outcome| !outcome.trace.is_empty());
        let name = |it: &Element| {
            if it.name.is_empty() {
                format!("({})", it.phrase)
            } else {
                it.name.clone()
            }
        };
        let elements = session.net.elements.iter().rev().filter(|_| has_runs);
        Self(
            elements
                .map(|element| (element.id.clone(), name(element)))
                .collect(),
        )
    }

    fn run(&self, trace: &[String], loop_start: Option<usize>) -> Option<String> {
        let mut names: Vec<String> = trace
            .iter()
            .map(|id| self.0.get(id).unwrap_or(id).clone())
            .collect();
        if let Some(first) = loop_start.and_then(|start| names.get_mut(start)) {
            first.insert_str(0, "(forever:) ");
        }
        if names.len() > STEPS_SHOWN {
            let hidden = STEPS_SHOWN / 2..names.len() - STEPS_SHOWN / 2;
            names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
        }
        (!names.is_empty()).then(|| row("", &format!("run: {}", names.join(" > "))))
    }
}

/// `fails_from` is the least severity that fails.
pub fn describe(report: &CheckReport, names: &Names, fails_from: Severity) -> Report {
    let is_rule = |name: &str| name == PROPERTY || name.starts_with(SAVED_RULE);
    let mut lines = Vec::new();
    // A rule's row has its name, and so stands for its finding.
    for finding in report.findings.iter().filter(|finding| {
        !report
            .checks
            .iter()
            .any(|it| is_rule(it.0) && it.1.message == finding.message)
    }) {
        let word = match finding.severity {
            Severity::Error => "ERROR",
            Severity::Warning => "WARNING",
            Severity::Note => "note",
        };
        lines.push(row(
            word,
            &format!(
                "{} (line {}): {}",
                finding.kind, finding.line, finding.message
            ),
        ));
        lines.extend(names.run(&finding.trace, None));
        lines.extend(
            finding
                .consequences
                .iter()
                .map(|it| row("", &format!("so {}: {}", it.kind, it.message))),
        );
    }
    for (name, outcome) in &report.checks {
        let is_told = report
            .findings
            .iter()
            .flat_map(Finding::and_consequences)
            .any(|finding| finding.kind == *name);
        if outcome.verdict != Verdict::Violated || !is_told {
            lines.push(outcome_row(name, outcome));
            lines.extend(names.run(&outcome.trace, outcome.loop_start));
        }
    }
    lines.extend(
        report
            .assumptions
            .iter()
            .map(|assumption| row("assumes", assumption)),
    );
    let status = if report
        .findings
        .iter()
        .any(|finding| finding.severity >= fails_from)
    {
        Status::Violated
    } else if report
        .checks
        .values()
        .any(|outcome| outcome.verdict == Verdict::Unknown)
    {
        Status::Unknown
    } else {
        Status::Fine
    };
    Report::new(report, lines, status)
}
