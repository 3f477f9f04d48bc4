//! Makes a finding of each flaw, fault and violation, and gives it its severity.

use super::changes::{ChangeFinder, Subject};
use super::grouping::{self, Candidate, Rank};
use super::location::{Location, Locator};
use super::{Finding, FindingKind, NeededChange, Severity};
use crate::checks::{CheckId, Results};
use crate::wording::titles;
use crate::{Document, InputKind};
use faultline_bpmn::Problem;
use faultline_bpmn::data::{Defect, GapKind};
use faultline_check::analysis::fault::{Evidence, Fault, Premise};
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::net::{ElementId, Step};
use indexmap::IndexSet;
use std::cmp::Reverse;

/// What a report's findings are made of.
#[derive(Default)]
pub struct Sources<'a> {
    pub problems: &'a [Problem],
    /// They explain the five checks. A report without those has no defects either.
    pub faults: Option<&'a [(Option<Check>, Evidence)]>,
    /// The text of a rule that is not saved.
    pub rule: Option<&'a str>,
}

/// The findings, the gravest first. Any of the `checks` that is violated, and that no fault explains,
/// is a finding as it stands. The message of a rule gets to name the change that it needs.
pub fn collect(document: &Document, sources: &Sources<'_>, checks: &mut Results) -> Vec<Finding> {
    let reporter = Reporter {
        document,
        locator: Locator::new(document),
        changes: ChangeFinder::new(document, sources.faults),
    };
    let mut candidates = reporter.of_flaws(sources.problems);
    if sources.faults.is_some() {
        candidates.extend(
            document
                .condition_judge()
                .into_iter()
                .flat_map(|judge| judge.defects(&reporter)),
        );
    }
    let faults = sources.faults.unwrap_or_default();
    for (check, evidence) in faults {
        // The faults that violate no check are about end events, which only BPMN's user drew.
        if check.is_some() || document.kind == InputKind::Bpmn {
            candidates.push(reporter.of_fault(*check, evidence));
        }
    }
    let mut findings = grouping::by_cause(&document.model, candidates);
    // Whether a run has such values is for the search to say.
    findings.retain(|finding| {
        let is_declared_gap = matches!(
            finding.kind,
            FindingKind::Defect(Defect::Gap {
                kind: GapKind::Declared,
                ..
            })
        );
        !is_declared_gap || !finding.consequences.is_empty()
    });
    for (check, outcome) in checks.iter_mut() {
        let mut explained = faults.iter().filter_map(|(check, _)| *check);
        let is_explained = explained.any(|other| CheckId::Standard(other) == *check);
        if outcome.verdict == Verdict::Violated && !is_explained {
            let rule = reporter.rule_text(check, sources.rule);
            let change =
                rule.and_then(|text| reporter.needed_change(&Subject::Rule(text), &outcome.steps));
            if let Some(change) = &change {
                outcome.message = format!("{} {}", outcome.message, change.sentence);
            }
            let severity = if change.is_some() {
                Severity::Warning
            } else {
                Severity::Error
            };
            findings.push(Finding {
                severity,
                change,
                ..reporter.of_violation(check, outcome)
            });
        }
    }
    findings.sort_by_key(|finding| Reverse(finding.severity));
    findings
}

pub struct Reporter<'a> {
    pub(super) document: &'a Document,
    locator: Locator<'a>,
    pub(super) changes: ChangeFinder<'a>,
}

impl<'a> Reporter<'a> {
    /// `given` is the text of a rule that is not saved.
    fn rule_text(&self, check: &CheckId, given: Option<&'a str>) -> Option<&'a str> {
        let mut saved = self.document.data.declarations.rules.iter();
        match check {
            CheckId::Property => given,
            CheckId::SavedRule(name) => Some(&saved.find(|rule| rule.name == *name)?.text),
            _ => None,
        }
    }

    fn needed_change(&self, subject: &Subject<'_>, run: &[Step]) -> Option<NeededChange> {
        self.document
            .condition_judge()?
            .needed_change(self, subject, run)
    }
    /// BPEL links that wait on each other are one flaw, which the first of them stands for.
    fn of_flaws(&self, problems: &[Problem]) -> Vec<Candidate> {
        let link_groups = &self.document.model.source_map.undecided;
        let mut candidates = Vec::new();
        for problem in problems {
            let other_links = match link_groups.iter().find(|links| links.contains(problem)) {
                Some(links) if links[0] != *problem => continue,
                Some(links) => &links[1..],
                None => &[],
            };
            let mut candidate = self.of_flaw(problem);
            for link in other_links {
                candidate.finding.elements.push(link.element.clone());
                candidate.culprits.push(link.element.clone());
            }
            candidates.push(candidate);
        }
        candidates
    }

    fn of_flaw(&self, problem: &Problem) -> Candidate {
        let net = &self.document.net;
        let mut culprits = vec![problem.element.clone()];
        culprits.extend_from_slice(&problem.related);

        let mut involved = Vec::new();
        if net.elements.iter().any(|element| element.is_illustration) {
            involved.extend(net.elements.indices());
            involved.retain(|&element| culprits.contains(&net.elements[element].id));
        }
        let premise = self.illustration(&involved);
        let message = match premise {
            Some(premise) => format!("{} {}", problem.message, premise.sentence(net)),
            None => problem.message.clone(),
        };
        let severity = if problem.flaw.is_legal() || premise.is_some() {
            Severity::Warning
        } else {
            Severity::Error
        };
        let kind = FindingKind::Flaw(problem.flaw);
        Candidate {
            finding: self.finding(kind, severity, message, vec![problem.element.clone()]),
            rank: Rank::Flaw(problem.flaw),
            culprits,
            when_reached: None,
        }
    }

    fn of_fault(&self, check: Option<Check>, evidence: &Evidence) -> Candidate {
        let net = &self.document.net;
        let mut evidence = evidence.clone();
        if evidence.premise.is_none() {
            evidence.premise = self.illustration(&evidence.explanation(net).elements);
        }
        let (kind, is_legal) = match (check, &evidence.fault) {
            (Some(check), _) => (FindingKind::Fault(check), check == Check::EndsOnce),
            (None, Fault::UnreachableEnds { escapes, .. }) => {
                (FindingKind::EndUnreachable, escapes.is_empty())
            }
            (None, _) => (FindingKind::DeadlockMasked, true),
        };
        let change = self.needed_change(&Subject::Fault(check, &evidence), &evidence.run);
        let severity = if is_legal || evidence.premise.is_some() || change.is_some() {
            Severity::Warning
        } else {
            Severity::Error
        };
        let explanation = evidence.explanation(net);
        let elements = self.distinct_ids(explanation.elements);
        let culprits = self.distinct_ids(evidence.fault.culprits());
        let id = |element: ElementId| net.elements[element].id.clone();

        let mut finding = self.finding(kind, severity, explanation.message, elements);
        if let Some(change) = &change {
            finding.message = format!("{} {}", finding.message, change.sentence);
        }
        finding.change = change;
        let passed = evidence.run.iter().map(|step| net.label(step).element);
        finding.trace = passed.map(id).collect();
        if let Some(Premise::Disagreement(choices)) = evidence.premise {
            finding.disagreeing = Some(choices.map(id));
        }
        if evidence.fault.is_masked_deadlock() {
            finding.masked = Some(culprits.clone());
        }
        finding.steps = evidence.run;
        Candidate {
            finding,
            rank: Rank::of_fault(check, &evidence.fault),
            culprits,
            when_reached: None,
        }
    }

    fn of_violation(&self, check: &CheckId, outcome: &Outcome) -> Finding {
        let kind = FindingKind::Violation(check.clone());
        let Outcome {
            message,
            elements,
            trace,
            steps,
            ..
        } = outcome.clone();
        Finding {
            trace,
            steps,
            ..self.finding(kind, Severity::Error, message, elements)
        }
    }

    /// A finding that has no run.
    pub(super) fn finding(
        &self,
        kind: FindingKind,
        severity: Severity,
        message: String,
        elements: Vec<String>,
    ) -> Finding {
        let location = match elements.first() {
            Some(id) => self.locator.locate(id),
            None => Location::TOP,
        };
        Finding {
            title: titles::of_finding(&kind, self.document.kind),
            kind,
            severity,
            file: self.document.names[location.file].clone(),
            line: location.line,
            elements,
            message,
            trace: Vec::new(),
            consequences: Vec::new(),
            disagreeing: None,
            change: None,
            steps: Vec::new(),
            masked: None,
        }
    }

    fn distinct_ids(&self, elements: impl IntoIterator<Item = ElementId>) -> Vec<String> {
        let all = &self.document.net.elements;
        let ids: IndexSet<&String> = elements.into_iter().map(|id| &all[id].id).collect();
        ids.into_iter().cloned().collect()
    }

    /// An *illustration* is a pool that is not executable. This finds one in which one of the
    /// elements lies, or where one of its messages ends.
    pub(super) fn illustration(&self, elements: &[ElementId]) -> Option<Premise> {
        let all = &self.document.net.elements;
        for &element in elements {
            let (source, target) = all[element].ends.unwrap_or((element, element));
            for part in [element, source, target] {
                if all[part].is_illustration
                    && let Some(pool) = all[part].pool
                {
                    return Some(Premise::Illustration(pool));
                }
            }
        }
        None
    }
}
