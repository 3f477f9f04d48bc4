//! The verdicts on a choreography's peers as the page shows them.

use super::{AddedMessage, ChoreographyStudy, NoRepair, PeerResults};
use crate::stepper::ShownOutcome;
use crate::wording::titles;
use faultline_base::Result;
use faultline_check::analysis::Outcome;
use faultline_choreography::PeerChart;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PeerFinding {
    name: String,
    title: String,
    finding: ShownOutcome,
    /// For a pass with mailboxes: whether it holds for every size, or only up to the bound.
    all_sizes: Option<bool>,
    chart: Option<PeerChart>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum PeerRepair {
    Repaired {
        additions: Vec<AddedMessage>,
        xml: String,
        checks: Vec<PeerFinding>,
    },
    Refused {
        failure: NoRepair,
    },
}

impl ChoreographyStudy<'_> {
    pub fn show_checks(&self) -> Vec<PeerFinding> {
        let stepper = self.document.stepper();
        findings(self.realize(), |outcome| stepper.show(outcome))
    }

    pub fn show_repair(&self) -> Result<PeerRepair> {
        // The runs are those of the repaired file, which this document cannot step.
        let without_run = |outcome: &Outcome| ShownOutcome {
            elements: outcome.elements.clone(),
            ..ShownOutcome::verdict_only(outcome)
        };
        Ok(match self.repair()? {
            Ok(repair) => PeerRepair::Repaired {
                additions: repair.additions,
                xml: repair.xml,
                checks: findings(repair.checks, without_run),
            },
            Err(failure) => PeerRepair::Refused { failure },
        })
    }
}

fn findings(checks: PeerResults, show: impl Fn(&Outcome) -> ShownOutcome) -> Vec<PeerFinding> {
    let findings = checks.into_iter().map(|(check, answer)| PeerFinding {
        name: check.name().to_owned(),
        title: titles::of_peer_check(check, answer.outcome.verdict),
        finding: show(&answer.outcome),
        all_sizes: answer.all_sizes,
        chart: answer.chart,
    });
    findings.collect()
}
