//! The answer to one question, as a user gets it.

use crate::net::{ElementId, Explanation, Net, Step};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    Violated,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: String,
    /// The elements that the message is about, the most important first.
    pub elements: Vec<String>,
    /// The element of each step of a run that shows the verdict.
    pub trace: Vec<String>,
    /// For an endless run: the position in `trace` to which it returns after its last step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    #[serde(skip)]
    pub steps: Vec<Step>,
}

impl Outcome {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            elements: Vec::new(),
            trace: Vec::new(),
            loop_start: None,
            steps: Vec::new(),
        }
    }

    pub(super) fn explained(
        verdict: Verdict,
        net: &Net,
        explanation: Explanation,
        run: &[Step],
    ) -> Self {
        let id = |element: ElementId| net.elements[element].id.clone();
        let elements: IndexSet<String, FxBuildHasher> =
            explanation.elements.into_iter().map(id).collect();
        Self {
            elements: Vec::from_iter(elements),
            trace: run.iter().map(|step| id(net.label(step).element)).collect(),
            steps: run.to_vec(),
            ..Self::new(verdict, explanation.message)
        }
    }
}
