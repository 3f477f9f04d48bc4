//! An admission as the page shows it.

use super::{Baseline, Criterion, verdict_of};
use crate::Document;
use crate::checks::CheckId;
use crate::stepper::ShownOutcome;
use crate::wording::titles;
use faultline_base::Result;
use faultline_check::analysis::Verdict;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct CriterionView {
    name: String,
    title: String,
    /// Its run is the open model's part of `run`.
    finding: ShownOutcome,
    run: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct BaselineView {
    criteria: Vec<CriterionView>,
    /// The messages that it receives.
    inputs: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RulingView {
    file: String,
    /// Why the file could not be judged.
    error: Option<String>,
    /// The service is accepted if this holds.
    verdict: Verdict,
    criteria: Vec<CriterionView>,
    shared: Vec<String>,
    open: Vec<String>,
    warnings: Vec<String>,
}

impl CriterionView {
    pub(crate) fn new(check: &CheckId, finding: ShownOutcome, run: Vec<String>) -> Self {
        Self {
            name: check.to_string(),
            title: titles::of_criterion(check).to_owned(),
            finding,
            run,
        }
    }
}

impl Baseline<'_> {
    pub fn show(&self) -> BaselineView {
        BaselineView {
            criteria: self.show_criteria(&self.criteria),
            inputs: self.inputs(),
        }
    }

    /// Judges the service in the file with this name, or says why that could not be opened.
    pub fn show_ruling(&self, file: String, service: Result<Document>) -> RulingView {
        let ruling = service.and_then(|service| self.admit(&service));
        let (verdict, error) = match &ruling {
            Ok(ruling) => (verdict_of(&ruling.criteria), None),
            Err(error) => (Verdict::Unknown, Some(error.to_string())),
        };
        let ruling = ruling.unwrap_or_default();
        RulingView {
            file,
            error,
            verdict,
            criteria: self.show_criteria(&ruling.criteria),
            shared: ruling.shared,
            open: ruling.open,
            warnings: ruling.warnings,
        }
    }

    fn show_criteria(&self, criteria: &[Criterion]) -> Vec<CriterionView> {
        let show = |criterion: &Criterion| {
            let finding = match criterion.owner {
                Some(owner) => self.documents[owner].stepper().show(&criterion.outcome),
                None => ShownOutcome::verdict_only(&criterion.outcome),
            };
            CriterionView::new(&criterion.check, finding, criterion.run.clone())
        };
        criteria.iter().map(show).collect()
    }
}
