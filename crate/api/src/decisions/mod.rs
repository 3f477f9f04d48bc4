//! The DMN files of a document: their findings, their tables as the page shows them, and their
//! results for given values.

mod in_run;
mod partial;
mod trial;
mod view;

pub use in_run::RunTrial;
pub use trial::{TableHits, Trial};
pub use view::{
    ColumnView, DecisionCard, DecisionView, DecisionsView, InputField, RuleView, TableView,
};

use crate::checks::{CheckReport, Overview};
use crate::findings::{Finding, FindingKind, Severity};
use crate::input::blame_file;
use crate::wording::titles;
use crate::{Document, InputKind};
use faultline_base::{Error, Result};
use faultline_bpmn::Execution;
use faultline_decision::{self as dmn, Definitions};
use std::cmp::Reverse;

/// The decisions of all DMN files of a document, which are numbered through in the files' order.
pub struct Decisions {
    files: Vec<(String, Definitions)>,
    /// The id of each business rule task, and that of the decision which it calls.
    calls: Vec<(String, String)>,
}

impl Decisions {
    pub(crate) fn of(document: &Document) -> Result<Self> {
        let names = &document.names;
        let mut files = Vec::new();
        for (name, text) in names.iter().zip(document.texts.iter()) {
            if InputKind::of(text) == InputKind::Decisions {
                let read = dmn::read(text).map_err(|error| blame_file(names, name, error))?;
                files.push((name.clone(), read));
            }
        }
        let mut calls = Vec::new();
        for node in &document.model.nodes {
            if let Some(decision) = document
                .model
                .executions
                .get(&node.id)
                .and_then(Execution::decision)
            {
                calls.push((node.id.clone(), decision.to_owned()));
            }
        }
        Ok(Self { files, calls })
    }

    /// Each with its file's name, its file, and its index there.
    fn all(&self) -> impl Iterator<Item = (&str, &Definitions, usize)> {
        self.files.iter().flat_map(|(name, definitions)| {
            (0..definitions.decisions.len()).map(move |index| (&**name, definitions, index))
        })
    }

    /// The number of the first decision with this id, or else with this name.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        let decisions = || self.all().map(|(_, file, index)| &file.decisions[index]);
        let by_id = decisions().position(|decision| decision.id == wanted);
        let found = by_id.or_else(|| decisions().position(|decision| decision.name == wanted));
        found.ok_or_else(|| Error::new(format!("No decision has the id or name \"{wanted}\".")))
    }

    /// The gravest first, each with the number of its file.
    fn checked(&self) -> Vec<(usize, dmn::Finding)> {
        let files = self.files.iter().enumerate();
        let mut found = Vec::from_iter(files.flat_map(|(number, (_, file))| {
            file.check().into_iter().map(move |each| (number, each))
        }));
        found.sort_by_key(|(_, finding)| Reverse(severity(finding)));
        found
    }

    /// Its elements are the rules at fault, and then their decision.
    fn finding(&self, file: usize, found: &dmn::Finding) -> Finding {
        let (name, definitions) = &self.files[file];
        let rule_id = |&row: &usize| definitions.tables[found.table?].rules[row].id.clone();
        let mut elements: Vec<String> = found.rules.iter().filter_map(rule_id).collect();
        elements.push(definitions.decisions[found.decision].id.clone());
        let kind = FindingKind::Decision(found.kind);
        Finding {
            title: titles::of_finding(&kind, InputKind::Decisions),
            kind,
            severity: severity(found),
            file: name.clone(),
            line: found.line,
            elements,
            message: found.message.clone(),
            trace: Vec::new(),
            consequences: Vec::new(),
            disagreeing: None,
            steps: Vec::new(),
            masked: None,
            change: None,
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let checked = self.checked();
        checked
            .iter()
            .map(|(file, found)| self.finding(*file, found))
            .collect()
    }

    /// It has findings, and no checks.
    pub fn report(&self) -> CheckReport {
        CheckReport {
            checks: Vec::new().into(),
            findings: self.findings(),
            problems: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Adds the findings to those of the processes.
    pub fn add_to(&self, report: &mut CheckReport) {
        report.findings.extend(self.findings());
        report
            .findings
            .sort_by_key(|finding| Reverse(finding.severity));
    }

    /// The same for the page, where each stands at the tasks that need its decision.
    pub fn add_to_overview(&self, overview: &mut Overview) {
        for (file, found) in self.checked() {
            let definitions = &self.files[file].1;
            let needs_it = |(_, id): &&(String, String)| {
                let called = definitions
                    .decisions
                    .iter()
                    .position(|decision| decision.id == *id);
                called.is_some_and(|called| {
                    definitions
                        .evaluation_order(called)
                        .contains(&found.decision)
                })
            };
            let tasks = self
                .calls
                .iter()
                .filter(needs_it)
                .map(|(task, _)| task.clone());
            let finding = Finding {
                elements: tasks.collect(),
                ..self.finding(file, &found)
            };
            let position = overview
                .findings
                .partition_point(|other| other.severity >= finding.severity);
            overview.findings.insert(position, finding);
            overview.runs.insert(position, vec![None]);
        }
    }
}

fn severity(finding: &dmn::Finding) -> Severity {
    match finding.severity {
        dmn::Severity::Error => Severity::Error,
        dmn::Severity::Warning => Severity::Warning,
        dmn::Severity::Note => Severity::Note,
    }
}
