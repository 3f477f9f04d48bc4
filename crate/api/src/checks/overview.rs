//! The five checks as the page lists them.

use super::{CheckId, CheckReport, Checks};
use crate::findings::Finding;
use crate::stepper::{ShownOutcome, Trace};
use crate::wording::titles;
use faultline_check::analysis::Check;
use serde::Serialize;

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

impl Checks<'_> {
    /// The five checks and the findings, with their runs ready for the stepper.
    pub fn overview(self) -> Overview {
        let stepper = self.document.stepper();
        let CheckReport {
            checks, findings, ..
        } = self.standard();
        let checks = checks.iter().map(|(check, outcome)| NamedOutcome {
            name: check.kind_name().to_owned(),
            title: titles::of_model_check(check, outcome.verdict, self.document.kind),
            finding: stepper.show(outcome),
        });
        let runs = |finding: &Finding| {
            let group = finding.and_consequences();
            group.map(|member| stepper.trace(&member.steps)).collect()
        };
        Overview {
            checks: checks.collect(),
            runs: findings.iter().map(runs).collect(),
            findings,
        }
    }

    /// The checks of a collaboration that still matter once it conforms to its choreography.
    pub fn of_pools(self) -> Vec<NamedOutcome> {
        let mut listed = Vec::new();
        for (check, outcome) in Check::ALL.into_iter().zip(self.outcomes()) {
            if let Some(title) = titles::of_pool_check(&CheckId::Standard(check)) {
                listed.push(NamedOutcome {
                    name: check.name().to_owned(),
                    title: title.to_owned(),
                    finding: self.document.stepper().show(&outcome),
                });
            }
        }
        listed
    }
}
