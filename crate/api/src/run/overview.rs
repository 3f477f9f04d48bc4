//! What the Problems panel shows of the whole model.

use super::{Session, ShownOutcome, Trace};
use crate::{CheckReport, Finding, StateCount, title_of_check};
use faultline_base::text::capitalized;
use faultline_base::text::counted;
use faultline_bpmn::compile::compile;
use faultline_bpmn::{Model, Problem};
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::engine::{Budget, count};
use faultline_executor::{is_out_of_proportion, multiplier};
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct NamedOutcome {
    pub name: String,
    pub title: String,
    pub finding: ShownOutcome,
}

/// What the Problems panel lists.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Overview {
    pub checks: Vec<NamedOutcome>,
    pub findings: Vec<Finding>,
    /// For each finding, its run and then those of its consequences.
    pub runs: Vec<Vec<Option<Trace>>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Exploration {
    pub count: StateCount,
    /// The gateway that multiplies the states, where they are out of proportion to the diagram.
    pub multiplier: Option<Problem>,
}

impl Session {
    /// The five checks and the findings, with their runs ready for the stepper.
    pub fn overview(&self, budget: &Budget) -> Overview {
        let CheckReport {
            checks, findings, ..
        } = self.check(budget);
        let named = |(name, outcome): (String, Outcome)| {
            let title = match Check::ALL.into_iter().find(|check| check.name() == name) {
                Some(check) if outcome.verdict == Verdict::Unknown => {
                    crate::headings::undecided(title_of_check(check, outcome.verdict, self.kind))
                }
                Some(check) => title_of_check(check, outcome.verdict, self.kind).to_owned(),
                None => "Not known: no fault ends the process".to_owned(),
            };
            NamedOutcome {
                name,
                title,
                finding: self.finding(&outcome),
            }
        };
        let runs = |finding: &Finding| {
            finding
                .and_consequences()
                .map(|it| self.trace(&it.steps, None))
                .collect()
        };
        Overview {
            checks: checks.into_iter().map(named).collect(),
            runs: findings.iter().map(runs).collect(),
            findings,
        }
    }

    pub fn explore(&self, budget: &Budget) -> Exploration {
        let count = self.states(false, budget);
        // Too many to count are out of any proportion.
        let states = count
            .states
            .as_ref()
            .and_then(|states| states.parse().ok())
            .unwrap_or(f64::INFINITY);
        let is_large = self.unsupported().is_none() && is_out_of_proportion(&self.model, states);
        Exploration {
            multiplier: is_large.then(|| self.blame(states, budget)).flatten(),
            count,
        }
    }

    fn blame(&self, states: f64, budget: &Budget) -> Option<Problem> {
        let states_of = |model: &Model| {
            let net = Rc::new(
                compile(model, &self.data, &self.options.bounded())
                    .ok()?
                    .net,
            );
            count(&net, budget).ok()?.states.to_string().parse().ok()
        };
        let (gateway, left) = multiplier(&self.model, states, states_of)?;
        let node = &self.model.nodes[gateway];
        let left = if left < 1e15 {
            counted(left as usize, "state")
        } else {
            format!("about {left:.1e} states")
        };
        let message = format!(
            "{} multiplies the states, because its {} branches can run side by side in any order. If only one of them \
             is meant to run, make it an exclusive gateway: that leaves {left}.",
            capitalized(&self.model.phrase(gateway)),
            node.outgoing.len(),
        );
        Some(Problem::new(node.id.clone(), message))
    }
}
