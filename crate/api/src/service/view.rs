//! The verdicts on a service as the page shows them.

use super::{GuidelineCount, ServiceStudy};
use crate::Document;
use crate::checks::{NamedOutcome, ServiceCheck};
use crate::stepper::ShownOutcome;
use crate::wording::titles;
use faultline_base::Result;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_nets::service::CompositionStep;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ServiceFindings {
    checks: Vec<NamedOutcome>,
    assumptions: Vec<String>,
    /// A guideline was opened, and no service.
    is_guideline: bool,
    has_channels: bool,
    has_drawn_partner: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct GuidelineFindings {
    checks: Vec<NamedOutcome>,
    size: GuidelineCount,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct MatchFinding {
    finding: ShownOutcome,
    /// The run on which it fails, in words.
    run: Vec<String>,
}

impl ServiceStudy<'_> {
    pub fn show_verdicts(&mut self) -> ServiceFindings {
        let verdicts = self.verdicts();
        let service = self.service();
        ServiceFindings {
            checks: self.named(verdicts),
            assumptions: self.assumptions(),
            is_guideline: service.is_none(),
            has_channels: service.is_none_or(|service| !service.channels.is_empty()),
            has_drawn_partner: self.split_with_drawn_partner().is_some(),
        }
    }

    pub fn show_guideline_verdicts(&mut self) -> GuidelineFindings {
        let verdicts = self.guideline_verdicts();
        GuidelineFindings {
            checks: self.named(verdicts),
            size: self.guideline_count(),
        }
    }

    pub fn show_drawn_match(&self) -> Result<MatchFinding> {
        let report = self.match_drawn()?;
        Ok(MatchFinding {
            finding: self.document.stepper().show(&report.outcome),
            run: report.run,
        })
    }

    pub fn show_match(&mut self, partner: &Document) -> Result<MatchFinding> {
        let report = self.match_partner(partner)?;
        Ok(MatchFinding {
            // Its elements are not those of the open model.
            finding: ShownOutcome {
                elements: Vec::new(),
                ..self.document.stepper().show(&report.outcome)
            },
            run: report.run,
        })
    }

    fn named(&self, verdicts: Vec<(ServiceCheck, Outcome)>) -> Vec<NamedOutcome> {
        let named = verdicts.into_iter().map(|(check, outcome)| NamedOutcome {
            name: check.name().to_owned(),
            title: titles::of_service_check(check, outcome.verdict),
            finding: self.show(outcome),
        });
        named.collect()
    }

    /// An outcome of the service, with its run where the stepper can show that: a drawn partner may
    /// not play along.
    pub fn show(&self, mut outcome: Outcome) -> ShownOutcome {
        let own_steps = std::mem::take(&mut outcome.steps);
        if outcome.verdict != Verdict::Holds {
            let run = Vec::from_iter(own_steps.into_iter().map(CompositionStep::Service));
            outcome.steps = self.steps_in_document(None, &run).unwrap_or_default();
        }
        self.document.stepper().show(&outcome)
    }
}
