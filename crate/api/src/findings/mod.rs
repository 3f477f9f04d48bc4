//! Findings: everything that Faultline has to report about a file, one per cause.

mod batch;
mod grouping;
mod titles;

pub use batch::distribute;
pub use titles::title_of_check;

use super::{Kind, Session};
use faultline_bpmn::Problem;
use faultline_check::analysis::fault::{Evidence, Fault, Premise};
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::net::{ElementId, Step};
use grouping::{Candidate, Standing};
use indexmap::IndexSet;
use serde::Serialize;
use std::cell::OnceCell;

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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Finding {
    pub kind: String,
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

struct Reporter<'a> {
    session: &'a Session,
    /// For each file, where its line breaks are.
    line_breaks: Vec<OnceCell<Vec<usize>>>,
}

impl Session {
    /// `faults` explain the five checks. Any other check that is violated is a finding as it
    /// stands.
    pub(super) fn diagnostics<'a>(
        &self,
        problems: &[Problem],
        faults: &[(Option<Check>, Evidence)],
        others: impl Iterator<Item = (&'a String, &'a Outcome)>,
    ) -> Vec<Finding> {
        let reporter = Reporter {
            session: self,
            line_breaks: self.texts.iter().map(|_| OnceCell::new()).collect(),
        };
        // Links that wait on each other are one flaw, which the first of them stands for.
        let cycle = |problem: &Problem| {
            self.model
                .source_map
                .undecided
                .iter()
                .find(|links| links.contains(problem))
        };
        let flaws = problems
            .iter()
            .filter(|&it| cycle(it).is_none_or(|links| links[0] == *it))
            .map(|problem| {
                let mut candidate = reporter.of_flaw(problem);
                let others = cycle(problem)
                    .into_iter()
                    .flatten()
                    .skip(1)
                    .map(|link| link.element.clone());
                candidate.finding.elements.extend(others.clone());
                candidate.culprits.extend(others);
                candidate
            });
        // Only BPMN has end events that the user drew.
        let faults = faults
            .iter()
            .filter(|(check, _)| check.is_some() || self.kind == Kind::Bpmn);
        let faults = faults.map(|(check, evidence)| reporter.of_fault(*check, evidence));
        let mut findings = grouping::by_cause(&self.model, flaws.chain(faults).collect());
        let violated = others.filter(|(_, outcome)| outcome.verdict == Verdict::Violated);
        findings.extend(violated.map(|(name, outcome)| reporter.of_outcome(name, outcome)));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        findings
    }
}

impl Reporter<'_> {
    fn finding(
        &self,
        kind: &str,
        severity: Severity,
        title: &str,
        message: String,
        elements: Vec<String>,
    ) -> Finding {
        let (file, line) = elements.first().map_or((0, 1), |id| self.locate(id));
        let (kind, title, file) = (
            kind.to_owned(),
            title.to_owned(),
            self.session.names[file].clone(),
        );
        let (trace, consequences, disagreeing, steps, masked) = Default::default();
        Finding {
            kind,
            severity,
            file,
            line,
            elements,
            title,
            message,
            trace,
            consequences,
            disagreeing,
            steps,
            masked,
        }
    }

    /// The file and line of an element. A net has no record of them, so there it is the first
    /// mention of the id.
    fn locate(&self, id: &str) -> (usize, u32) {
        let (model, texts) = (&self.session.model, &self.session.texts);
        if let Some(span) = model.source_map.origins.get(id) {
            return (span.file, span.first);
        }
        let mention = || {
            texts
                .iter()
                .enumerate()
                .find_map(|(file, text)| Some((file, first_mention(text, id)?)))
        };
        let Some((file, byte)) = model
            .offsets
            .get(id)
            .map(|it| (it.file, it.byte))
            .or_else(mention)
        else {
            return (0, 1);
        };
        let breaks = self.line_breaks[file]
            .get_or_init(|| texts[file].match_indices('\n').map(|(at, _)| at).collect());
        (file, 1 + breaks.partition_point(|&at| at < byte) as u32)
    }

    fn ids(&self, elements: impl IntoIterator<Item = ElementId>) -> Vec<String> {
        let ids: IndexSet<&String> = elements
            .into_iter()
            .map(|it| &self.session.net.elements[it].id)
            .collect();
        ids.into_iter().cloned().collect()
    }

    /// The pool that is not executable in which one of the elements lies, or where one of its
    /// messages ends.
    fn illustration(&self, elements: &[ElementId]) -> Option<ElementId> {
        let all = &self.session.net.elements;
        let with_ends = elements.iter().flat_map(|&it| {
            [it].into_iter()
                .chain(all[it].ends.into_iter().flat_map(<[_; 2]>::from))
        });
        with_ends
            .filter(|&element| all[element].is_illustration)
            .find_map(|element| all[element].pool)
    }

    fn of_flaw(
        &self,
        Problem {
            element,
            message,
            flaw,
            related,
        }: &Problem,
    ) -> Candidate {
        let all = &self.session.net.elements;
        let is_about = |id: &ElementId| all[*id].id == *element || related.contains(&all[*id].id);
        let has_illustration = all.iter().any(|it| it.is_illustration);
        let about: Vec<ElementId> = if has_illustration {
            all.indices().filter(is_about).collect()
        } else {
            Vec::new()
        };
        let pool = self.illustration(&about);
        let severity = if flaw.is_legal() || pool.is_some() {
            Severity::Warning
        } else {
            Severity::Error
        };
        let remark = pool.map(|pool| {
            format!(
                " {}",
                Premise::Illustration(pool).sentence(&self.session.net)
            )
        });
        let (title, message) = (
            titles::of_flaw(*flaw, self.session.kind),
            format!("{message}{}", remark.unwrap_or_default()),
        );
        let finding = self.finding(flaw.kind(), severity, title, message, vec![element.clone()]);
        Candidate {
            finding,
            standing: Standing::Flaw(*flaw),
            culprits: [element].into_iter().chain(related).cloned().collect(),
        }
    }

    fn of_fault(&self, check: Option<Check>, evidence: &Evidence) -> Candidate {
        let net = &self.session.net;
        let drawn_only = || {
            self.illustration(&evidence.explanation(net).elements)
                .map(Premise::Illustration)
        };
        let evidence = Evidence {
            premise: evidence.premise.or_else(drawn_only),
            ..evidence.clone()
        };
        let (kind, title, is_legal) = match (check, &evidence.fault) {
            (Some(check), _) => (
                check.name(),
                title_of_check(check, Verdict::Violated, self.session.kind),
                check == Check::EndsOnce,
            ),
            (None, Fault::UnreachableEnds { escapes, .. }) => (
                "end-unreachable",
                titles::END_UNREACHABLE,
                escapes.is_empty(),
            ),
            (None, _) => ("deadlock-masked", titles::DEADLOCK_MASKED, true),
        };
        let severity = if is_legal || evidence.premise.is_some() {
            Severity::Warning
        } else {
            Severity::Error
        };
        let explanation = evidence.explanation(net);
        let finding = Finding {
            trace: evidence
                .run
                .iter()
                .map(|step| net.elements[net.label(step).element].id.clone())
                .collect(),
            disagreeing: match evidence.premise {
                Some(Premise::Disagreement(choices)) => {
                    Some(choices.map(|choice| net.elements[choice].id.clone()))
                }
                _ => None,
            },
            steps: evidence.run.clone(),
            masked: evidence
                .fault
                .is_masked_deadlock()
                .then(|| self.ids(evidence.fault.culprits())),
            ..self.finding(
                kind,
                severity,
                title,
                explanation.message,
                self.ids(explanation.elements),
            )
        };
        let standing = Standing::of(check, &evidence.fault);
        Candidate {
            finding,
            standing,
            culprits: self.ids(evidence.fault.culprits()),
        }
    }

    fn of_outcome(&self, name: &str, outcome: &Outcome) -> Finding {
        let is_rule = name == super::PROPERTY || name.starts_with(super::SAVED_RULE);
        let (kind, title) = match name.strip_prefix(super::SAVED_RULE) {
            Some(rule) => ("rule", format!("The rule \"{rule}\" is broken")),
            None if is_rule => ("rule", "The rule is broken".to_owned()),
            None => (name, name.to_owned()),
        };
        let finding = self.finding(
            kind,
            Severity::Error,
            &title,
            outcome.message.clone(),
            outcome.elements.clone(),
        );
        Finding {
            trace: outcome.trace.clone(),
            steps: outcome.steps.clone(),
            ..finding
        }
    }
}

fn first_mention(text: &str, id: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone =
        |&at: &usize| !text[..at].ends_with(is_word) && !text[at + id.len()..].starts_with(is_word);
    text.match_indices(id).map(|(at, _)| at).find(stands_alone)
}
