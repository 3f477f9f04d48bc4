//! The model and its runs as the page shows them.
//!
//! The page holds the run, and passes it with each call as the numbers of [`encode`].

mod advice;
pub(crate) mod values;
mod view;

pub use advice::{Advice, Answer, BranchColor, Doom, Question};
pub use values::{ConditionView, Given, ValuedStepper, ValuesView, VariableView, read_payload};
pub(crate) use view::resolve;
pub use view::{
    Acted, BranchView, Decision, End, Holding, Inspection, MoveView, RunView, UserAction,
};

pub use faultline_executor::Chart;

use crate::{Document, InputKind};
use faultline_base::Result;
use faultline_bpmn::Problem;
use faultline_bpmn::compile::Options;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::{ElementKind, Step};
use faultline_executor::{Executor, RecordedStep, decode, encode};
use serde::Serialize;

/// Takes and shows the steps of a document.
#[derive(Clone, Copy)]
pub struct Stepper<'a> {
    pub(crate) document: &'a Document,
}

/// What the page keeps of a model.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Summary {
    #[cfg_attr(feature = "js", tsify(type = "Kind"))]
    pub kind: InputKind,
    pub texts: Vec<String>,
    pub options: Options,
    pub elements: Vec<ElementSummary>,
    pub problems: Vec<Problem>,
    pub assumptions: Vec<String>,
    /// Whether it has variables or expressions, so that a run has values.
    #[serde(rename = "hasValues")]
    pub has_values: bool,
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

#[derive(Clone, Debug, Default, Serialize)]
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

impl ShownOutcome {
    /// For an outcome whose elements and run are not those of the open model.
    pub(crate) fn verdict_only(outcome: &Outcome) -> Self {
        Self {
            verdict: outcome.verdict,
            message: outcome.message.clone(),
            elements: Vec::new(),
            run: None,
        }
    }
}

impl Stepper<'_> {
    pub fn summary(self) -> Summary {
        let document = self.document;
        let elements = document.net.elements.iter().map(|element| ElementSummary {
            id: element.id.clone(),
            name: element.name.clone(),
            phrase: element.phrase.clone(),
            kind: element.kind,
        });
        Summary {
            kind: document.kind,
            texts: document.diagrams().to_vec(),
            options: document.options,
            elements: elements.collect(),
            problems: document.problems.clone(),
            assumptions: document.assumptions.clone(),
            has_values: !document.data.variables.is_empty() || document.data.program().is_some(),
        }
    }

    pub fn show(self, outcome: &Outcome) -> ShownOutcome {
        let run = self.trace(&outcome.steps).map(|trace| Trace {
            loop_start: outcome.loop_start,
            ..trace
        });
        ShownOutcome {
            elements: outcome.elements.clone(),
            run,
            ..ShownOutcome::verdict_only(outcome)
        }
    }

    /// `None` for a run that is empty or cannot be taken.
    pub(crate) fn trace(self, run: &[Step]) -> Option<Trace> {
        if run.is_empty() {
            return None;
        }
        Some(Trace {
            steps: step_views(&self.document.executor(), &[], run).ok()?,
            loop_start: None,
        })
    }

    /// As many of these [`StepView::recorded`] as can be read and taken, from the start.
    pub fn retrace(self, recorded: &[String]) -> Result<Trace> {
        let readable = recorded
            .iter()
            .map_while(|json| RecordedStep::from_json(json));
        let executor = self.document.executor();
        let run = executor.retrace(&Vec::from_iter(readable)).steps;
        Ok(Trace {
            steps: step_views(&executor, &[], &run)?,
            loop_start: None,
        })
    }

    /// The run as a message sequence chart.
    pub fn chart(self, run: &[u32]) -> Result<Chart> {
        let executor = self.document.executor();
        Ok(executor.chart(&executor.after(&decode(run)?)?.steps))
    }
}

/// The views of the steps that follow those `taken`.
fn step_views(executor: &Executor, taken: &[Step], steps: &[Step]) -> Result<Vec<StepView>> {
    let recorded = executor.after(taken)?.record_all(steps)?;
    let view = |(step, recorded): (&Step, &RecordedStep)| {
        let label = executor.net.label(step);
        let mut flows = executor.net.filled(step);
        flows.extend(&label.sends);
        StepView {
            code: encode(step),
            recorded: recorded.to_json(),
            element: executor.id(label.element),
            text: executor.describe(step),
            flows: executor.ids(flows),
        }
    };
    Ok(steps.iter().zip(&recorded).map(view).collect())
}
