//! The model and its runs as the page shows them. A run comes in as the numbers of
//! `executor::encode`.

mod advice;
mod overview;
mod scenarios;
mod stepping;

pub use advice::*;
pub use overview::*;
pub use scenarios::*;
pub use stepping::*;

use super::{Options, Session};
use faultline_base::Result;
use faultline_bpmn::Problem;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::{ElementKind, Step};
use faultline_executor::{Executor, RecordedStep, encode, json};
use serde::Serialize;

/// What the page keeps of a model.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Summary {
    pub kind: super::Kind,
    pub texts: Vec<String>,
    pub options: Options,
    pub elements: Vec<ElementSummary>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ElementSummary {
    pub id: String,
    pub name: String,
    pub phrase: String,
    pub kind: ElementKind,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct StepView {
    pub code: Vec<u32>,
    /// The step as JSON that outlives this model.
    pub recorded: String,
    pub element: String,
    pub text: String,
    /// The flows that get a token or a message.
    pub flows: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub steps: Vec<StepView>,
    /// The steps after this many repeat forever.
    pub loop_start: Option<usize>,
}

/// An outcome, with its run ready for the stepper.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ShownOutcome {
    pub verdict: Verdict,
    pub message: String,
    pub elements: Vec<String>,
    pub run: Option<Trace>,
}

impl Session {
    pub fn executor(&self) -> Executor<'_> {
        Executor::new(&self.net, &self.data)
    }

    pub fn summary(&self) -> Summary {
        let elements = self.net.elements.iter().map(|element| ElementSummary {
            id: element.id.clone(),
            name: element.name.clone(),
            phrase: element.phrase.clone(),
            kind: element.kind,
        });
        Summary {
            kind: self.kind,
            texts: self.texts.clone(),
            options: self.options,
            elements: elements.collect(),
            problems: self.problems.clone(),
            assumptions: self.assumptions.clone(),
        }
    }

    pub fn finding(&self, outcome: &Outcome) -> ShownOutcome {
        ShownOutcome {
            verdict: outcome.verdict,
            message: outcome.message.clone(),
            elements: outcome.elements.clone(),
            run: self.trace(&outcome.steps, outcome.loop_start),
        }
    }

    fn trace(&self, run: &[Step], loop_start: Option<usize>) -> Option<Trace> {
        let steps = (!run.is_empty()).then(|| self.step_views(run, 0).ok())??;
        Some(Trace { steps, loop_start })
    }

    /// As many of these [`StepView::recorded`] as can be read and taken, from the start.
    pub fn retrace(&self, recorded: &[String]) -> Result<Trace> {
        let recorded: Vec<RecordedStep> = recorded
            .iter()
            .map_while(|step| serde_json::from_str(step).ok())
            .collect();
        Ok(Trace {
            steps: self.step_views(&self.executor().retrace(&recorded).steps, 0)?,
            loop_start: None,
        })
    }

    /// The steps of a run, but for the first `known`.
    fn step_views(&self, run: &[Step], known: usize) -> Result<Vec<StepView>> {
        let executor = self.executor();
        let (known, new) = run.split_at(known);
        let recorded = executor.after(known)?.record_all(new)?;
        Ok(new
            .iter()
            .zip(&recorded)
            .map(|(step, recorded)| step_view(&executor, step, recorded))
            .collect())
    }
}

fn step_view(executor: &Executor, step: &Step, recorded: &RecordedStep) -> StepView {
    let label = executor.net.label(step);
    StepView {
        code: encode(step),
        recorded: json(recorded),
        element: executor.id(label.element),
        text: executor.describe(step),
        flows: executor.ids(
            executor
                .net
                .filled(step)
                .into_iter()
                .chain(label.sends.iter().copied()),
        ),
    }
}
