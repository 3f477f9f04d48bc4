//! The five checks and the rules of a model, as one report.

mod bpel;
mod id;
mod overview;

pub(crate) use id::gravity;
pub use id::{CheckId, PeerCheck, Results, ServiceCheck, worst};
pub use overview::{NamedOutcome, Overview};

use crate::findings::{self, Finding, FindingKind, Severity, Sources};
use crate::{Document, InputKind};
use faultline_base::Result;
use faultline_bpmn::Problem;
use faultline_bpmn::compile::{Network, Options, compile};
use faultline_check::analysis::{self, Check, Depth, Diagnosis, Outcome, Verdict};
use faultline_check::net::{Net, Role};
use faultline_check::property::Property;
use faultline_decision::Kind as DecisionKind;
use serde::Serialize;
use std::rc::Rc;

/// Runs the checks of a document.
#[derive(Clone, Copy)]
pub struct Checks<'a> {
    pub(crate) document: &'a Document,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct CheckReport {
    /// By name, in the order of showing.
    #[cfg_attr(feature = "js", tsify(type = "Record<string, Outcome>"))]
    pub checks: Results,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct NetworkReport {
    pub network: Network,
    pub meaning: String,
    /// The worst verdict of the five checks under this network.
    pub verdict: Verdict,
    /// The names of the checks that do not hold.
    pub failing: Vec<String>,
}

impl Checks<'_> {
    /// The five checks.
    pub fn standard(self) -> CheckReport {
        self.standard_and(Vec::new())
    }

    /// The five checks and the saved rules, or else `rule` alone. A DMN file has only its findings,
    /// whatever the rule.
    pub fn all(self, rule: Option<&str>) -> Result<CheckReport> {
        if self.document.kind == InputKind::Decisions {
            return Ok(self.document.decisions()?.report());
        }
        let rules = self.document.rules();
        Ok(match rule {
            Some(text) => {
                let sources = Sources {
                    problems: &self.document.problems,
                    faults: None,
                    rule,
                };
                self.assemble(
                    vec![(CheckId::Property, rules.check(text)?)].into(),
                    &sources,
                )
            }
            None => self.standard_and(rules.check_saved()),
        })
    }

    pub fn property(self, property: &Property) -> Outcome {
        let document = self.document;
        document.unsupported().unwrap_or_else(|| {
            let fairness = document.options.fairness();
            analysis::check_property(&document.net, property, fairness, document.budget())
        })
    }

    /// How the model fares under each network. Empty if its pools exchange no messages.
    pub fn networks(self) -> Vec<NetworkReport> {
        let net = &self.document.net;
        let has_messages = net.places.iter().any(|place| place.role == Role::Message);
        if self.document.kind == InputKind::Net || !has_messages {
            return Vec::new();
        }
        let reports = Network::ALL.map(|network| self.under_network(network));
        reports.into_iter().flatten().collect()
    }

    /// `None` if the model cannot be compiled under it.
    fn under_network(self, network: Network) -> Option<NetworkReport> {
        let document = self.document;
        let options = Options {
            network,
            ..document.options
        };
        let compiled = compile(&document.model, &document.data, &options).ok()?;
        let diagnosis = self.diagnose(&Rc::new(compiled.net), Depth::Verdicts);
        let verdicts = diagnosis.outcomes.map(|outcome| outcome.verdict);
        let mut failing = Vec::new();
        for (check, verdict) in Check::ALL.into_iter().zip(verdicts) {
            if verdict != Verdict::Holds {
                failing.push(check.name().to_owned());
            }
        }
        Some(NetworkReport {
            network,
            meaning: network.meaning().to_owned(),
            verdict: worst(verdicts),
            failing,
        })
    }

    /// The outcomes of the five checks, in the order of [`Check::ALL`], as [`Self::standard`] gives
    /// them.
    pub(crate) fn outcomes(self) -> [Outcome; Check::ALL.len()] {
        self.diagnose(&self.document.net, Depth::Findings).outcomes
    }

    /// These outcomes as a report, with the model's problems and assumptions.
    pub(crate) fn report(self, checks: Vec<(CheckId, Outcome)>) -> CheckReport {
        self.assemble(
            checks.into(),
            &Sources {
                problems: &self.document.problems,
                ..Sources::default()
            },
        )
    }

    fn standard_and(self, others: Vec<(CheckId, Outcome)>) -> CheckReport {
        let document = self.document;
        let Diagnosis { outcomes, faults } = self.diagnose(&document.net, Depth::Findings);
        let mut checks = Vec::new();
        for (check, outcome) in Check::ALL.into_iter().zip(outcomes) {
            checks.push((CheckId::Standard(check), outcome));
        }
        let fatal = bpel::fatal_faults(document);
        if let Some(unknown) = fatal.undecided {
            checks.push((CheckId::NoFatalFaults, unknown));
        }
        checks.extend(others);
        let problems = [document.problems.clone(), fatal.reached].concat();
        self.assemble(
            checks.into(),
            &Sources {
                problems: &problems,
                faults: Some(&faults),
                rule: None,
            },
        )
    }

    fn assemble(self, mut checks: Results, sources: &Sources<'_>) -> CheckReport {
        CheckReport {
            findings: findings::collect(self.document, sources, &mut checks),
            checks,
            problems: sources.problems.to_vec(),
            assumptions: self.document.assumptions.clone(),
        }
    }

    fn diagnose(self, net: &Rc<Net>, depth: Depth) -> Diagnosis {
        let document = self.document;
        if let Some(unknown) = document.unsupported() {
            return Diagnosis {
                outcomes: Check::ALL.map(|_| unknown.clone()),
                faults: Vec::new(),
            };
        }
        let mut diagnosis = analysis::diagnose(net, depth, document.budget());
        if document.kind == InputKind::Bpel {
            bpel::blame_source(&document.model, net, &mut diagnosis);
        }
        diagnosis
    }
}

impl CheckReport {
    /// Violated if a finding has at least the severity `fails_from`, else unknown if a check is.
    pub fn verdict(&self, fails_from: Severity) -> Verdict {
        let fails = |finding: &Finding| finding.severity >= fails_from;
        let is_cut_short = |finding: &Finding| {
            matches!(finding.kind, FindingKind::Decision(DecisionKind::Unchecked))
        };
        let is_unknown = |outcome: &Outcome| outcome.verdict == Verdict::Unknown;
        if self.findings.iter().any(fails) {
            Verdict::Violated
        } else if self.checks.values().any(is_unknown) || self.findings.iter().any(is_cut_short) {
            Verdict::Unknown
        } else {
            Verdict::Holds
        }
    }

    /// The first violated check that has a run, or else the first violated one.
    pub fn first_counterexample(&self) -> Option<(&CheckId, &Outcome)> {
        self.checks
            .iter()
            .filter(|(_, outcome)| outcome.verdict == Verdict::Violated)
            .min_by_key(|(_, outcome)| outcome.steps.is_empty())
    }

    /// The findings for a list that also has [`Self::listed_checks`]. A rule's check has the rule's
    /// name, and so stands for its finding.
    pub fn listed_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| {
            let mut rules = self.checks.iter().filter(|(check, _)| check.is_rule());
            !rules.any(|(_, outcome)| outcome.message == finding.message)
        })
    }

    /// The checks but for those whose violation one of [`Self::listed_findings`] tells.
    pub fn listed_checks(&self) -> impl Iterator<Item = (&CheckId, &Outcome)> {
        self.checks.iter().filter(|(check, outcome)| {
            let mut findings = self.findings.iter().flat_map(Finding::and_consequences);
            outcome.verdict != Verdict::Violated
                || check.is_rule()
                || !findings.any(|finding| finding.kind.is_of(check))
        })
    }
}
