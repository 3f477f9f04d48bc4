//! Verdicts and counts.

use super::{Finding, Network, Options, Session};
use faultline_bpmn::Problem;
use faultline_bpmn::compile::compile;
use faultline_check::analysis;
use faultline_check::analysis::fault::Evidence;
use faultline_check::analysis::{Check, Depth, Diagnosis, Outcome, Verdict};
use faultline_check::engine;
use faultline_check::engine::{Budget, Limit};
use faultline_check::net::{Guard, Net, Replication, Role};
use faultline_check::property::Property;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use std::rc::Rc;

/// The name of the check on a rule that was given, and what that of a saved rule begins with.
pub const PROPERTY: &str = "property";
pub const SAVED_RULE: &str = "rule: ";

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct CheckReport {
    /// By name, in the order of showing.
    #[cfg_attr(feature = "js", tsify(type = "Record<string, Outcome>"))]
    pub checks: IndexMap<String, Outcome, FxBuildHasher>,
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

/// Exact numbers in decimal, or why there are none.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct StateCount {
    pub states: Option<String>,
    pub transitions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
    /// Where the file allows endlessly many, the bounds under which they were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<String>,
}

impl Session {
    pub fn check(&self, budget: &Budget) -> CheckReport {
        self.check_with(Vec::new(), budget)
    }

    /// The five checks, and then these outcomes.
    pub(super) fn check_with(
        &self,
        others: Vec<(String, Outcome)>,
        budget: &Budget,
    ) -> CheckReport {
        let Diagnosis { outcomes, faults } = self.five_checks(&self.net, Depth::Findings, budget);
        let checks = Check::ALL
            .map(|check| check.name().to_owned())
            .into_iter()
            .zip(outcomes);
        let (further, doubt) = self.settle_faults(budget);
        self.report_with(
            checks.chain(doubt).chain(others).collect(),
            &faults,
            further,
        )
    }

    /// These outcomes, with the model's problems and assumptions.
    pub fn report(&self, checks: impl IntoIterator<Item = (String, Outcome)>) -> CheckReport {
        self.report_with(checks.into_iter().collect(), &[], Vec::new())
    }

    fn report_with(
        &self,
        checks: IndexMap<String, Outcome, FxBuildHasher>,
        faults: &[(Option<Check>, Evidence)],
        further: Vec<Problem>,
    ) -> CheckReport {
        let problems = [self.problems.clone(), further].concat();
        let is_explained = |name: &str| {
            faults
                .iter()
                .any(|(check, _)| check.is_some_and(|it| it.name() == name))
        };
        let findings = self.diagnostics(
            &problems,
            faults,
            checks.iter().filter(|(name, _)| !is_explained(name)),
        );
        CheckReport {
            checks,
            findings,
            problems,
            assumptions: self.assumptions.clone(),
        }
    }

    pub fn check_property(&self, property: &Property, budget: &Budget) -> Outcome {
        self.unsupported().unwrap_or_else(|| {
            analysis::check_property(&self.net, property, self.options.fairness(), budget)
        })
    }

    /// How the model fares under each network. Empty if its pools exchange no messages.
    pub fn networks(&self, budget: &Budget) -> Vec<NetworkReport> {
        let report = |network: Network| {
            let compiled = compile(
                &self.model,
                &self.data,
                &Options {
                    network,
                    ..self.options
                },
            )
            .ok()?;
            let verdicts = self
                .five_checks(&Rc::new(compiled.net), Depth::Verdicts, budget)
                .outcomes
                .map(|outcome| outcome.verdict);
            let failing = Check::ALL
                .into_iter()
                .filter(|&check| verdicts[check as usize] != Verdict::Holds);
            let worst = [Verdict::Violated, Verdict::Unknown]
                .into_iter()
                .find(|bad| verdicts.contains(bad));
            Some(NetworkReport {
                network,
                meaning: network.meaning().to_owned(),
                verdict: worst.unwrap_or(Verdict::Holds),
                failing: failing.map(|check| check.name().to_owned()).collect(),
            })
        };
        let has_messages = !self.net.has_final_markings()
            && self
                .net
                .places
                .iter()
                .any(|place| place.role == Role::Message);
        Network::ALL
            .into_iter()
            .filter(|_| has_messages)
            .filter_map(report)
            .collect()
    }

    /// With `enumerate`, every state is visited and stored.
    pub fn states(&self, enumerate: bool, budget: &Budget) -> StateCount {
        let counter = if enumerate {
            engine::count_explicitly
        } else {
            engine::count
        };
        let count = |session: &Session| counter(&session.without_stop(), budget);
        let exact = (!self.net.replications.iter().any(Replication::is_endless)
            && self.unsupported().is_none())
        .then(|| count(self));
        let (counted, bound) = match (self.unsupported(), exact, self.bound()) {
            (Some(outcome), ..) => (Err(outcome.message), None),
            (_, None | Some(Err(Limit::Tokens(..) | Limit::Endless(_))), bound @ Some(_)) => {
                let counted = self.bounded(|it| {
                    count(it).map_err(|limit| faultline_base::Error::new(limit.reason(&it.net)))
                });
                (counted.map_err(|error| error.message), bound)
            }
            (_, exact, _) => (
                exact
                    .unwrap_or_else(|| count(self))
                    .map_err(|limit| limit.reason(&self.net)),
                None,
            ),
        };
        StateCount {
            states: counted.as_ref().ok().map(|size| size.states.to_string()),
            transitions: counted.as_ref().ok().map(|size| size.steps.to_string()),
            unknown: counted.err(),
            bound,
        }
    }

    /// The states of a Petri net are its markings, and to stop in one makes no other.
    fn without_stop(&self) -> Rc<Net> {
        let mut net = self.net.clone();
        if let Some(stop) = net.stop {
            Rc::make_mut(&mut net).transitions[stop].guard = Guard::FALSE;
        }
        net
    }

    /// The `unknown` that answers every question about a model with an element that cannot be run.
    pub fn unsupported(&self) -> Option<Outcome> {
        let unsupported = &self.model.unsupported;
        let message = unsupported
            .iter()
            .take(3)
            .map(|problem| &problem.message[..])
            .collect::<Vec<_>>()
            .join(" ");
        let elements = unsupported
            .iter()
            .map(|problem| problem.element.clone())
            .collect();
        (!unsupported.is_empty()).then(|| Outcome {
            elements,
            ..Outcome::new(Verdict::Unknown, message)
        })
    }

    fn five_checks(&self, net: &Rc<Net>, depth: Depth, budget: &Budget) -> Diagnosis {
        if let Some(unknown) = self.unsupported() {
            return Diagnosis {
                outcomes: Check::ALL.map(|_| unknown.clone()),
                faults: Vec::new(),
            };
        }
        let mut diagnosis = analysis::diagnose(net, depth, budget);
        self.blame_links(net, &mut diagnosis);
        self.blame_text(&mut diagnosis);
        diagnosis
    }
}
