//! The findings about conditions and variables.

use super::changes::Subject;
use super::grouping::{Candidate, Rank};
use super::reporter::Reporter;
use super::{FindingKind, NeededChange, Severity};
use crate::Document;
use faultline_bpmn::data::{Defect, GapKind, Gravity};
use faultline_check::net::{ElementId, Step};

/// All that a report needs of the expression languages. It is a trait, so that a program that opens
/// only sketches does not link them.
pub trait ConditionJudge {
    fn defects(&self, reporter: &Reporter<'_>) -> Vec<Candidate>;

    fn needed_change(
        &self,
        reporter: &Reporter<'_>,
        subject: &Subject<'_>,
        run: &[Step],
    ) -> Option<NeededChange>;
}

pub struct Conditions;

impl ConditionJudge for Conditions {
    fn defects(&self, reporter: &Reporter<'_>) -> Vec<Candidate> {
        reporter.of_defects()
    }

    fn needed_change(
        &self,
        reporter: &Reporter<'_>,
        subject: &Subject<'_>,
        run: &[Step],
    ) -> Option<NeededChange> {
        reporter.changes.needed(subject, run)
    }
}

impl Reporter<'_> {
    /// What is only worth knowing about a called file is left to that file.
    fn of_defects(&self) -> Vec<Candidate> {
        let data = &self.document.data;
        let vocabulary = self.document.vocabulary();
        let is_given_by_callers = |defect: &Defect| matches!(defect, Defect::Unset { variable, .. } if vocabulary.usage(variable).is_passed);
        let mut defects = data.misspellings(vocabulary);
        defects.extend(
            data.defects
                .iter()
                .filter(|defect| !is_given_by_callers(defect))
                .cloned(),
        );
        let mut candidates =
            Vec::from_iter(defects.into_iter().map(|defect| self.of_defect(defect)));
        candidates.retain(|Candidate { finding, .. }| {
            finding.severity > Severity::Note || finding.file == self.document.names[0]
        });
        candidates
    }

    fn of_defect(&self, defect: Defect) -> Candidate {
        let Document {
            model, data, net, ..
        } = self.document;
        let node = defect.node(model);
        let mut message = defect.message(model, data);
        let mut severity = match defect.gravity(model) {
            Gravity::Note => Severity::Note,
            Gravity::Warning => Severity::Warning,
            Gravity::Error => Severity::Error,
        };
        if let Some(premise) = self
            .illustration(&[ElementId::new(node.index())])
            .filter(|_| severity == Severity::Error)
        {
            message = format!("{message} {}", premise.sentence(net));
            severity = Severity::Warning;
        }
        let mut culprits = vec![model.nodes[node].id.clone()];
        if let Defect::NeverTaken { flow, .. } = defect {
            culprits.push(model.nodes[model.flows[flow].target].id.clone());
        }
        let (rank, elements) = (Rank::of_defect(&defect), defect.elements(model));
        let when_reached = match &defect {
            Defect::Gap { values, .. } => Some(
                Defect::Gap {
                    node,
                    values: values.clone(),
                    kind: GapKind::Declared,
                }
                .message(model, data),
            ),
            _ => None,
        };
        Candidate {
            finding: self.finding(FindingKind::Defect(defect), severity, message, elements),
            rank,
            culprits,
            when_reached,
        }
    }
}
