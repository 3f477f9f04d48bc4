//! The calls behind the colors and the downloads. Each takes the text of a rule, or none for "the
//! run finishes".

use crate::{Checker, Refusal, Replies, Reply, receive, reply};
use faultline_api::{ColorReport, Colored, KeyStep, LtsFormat, LtsView, ShownOutcome};
use faultline_base::Result as CoreResult;
use faultline_check::analysis::{Color, Outcome, Verdict};
use faultline_check::net::Step;
use faultline_debug::unfold::Unfolded;
use faultline_executor::decode;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Example {
    color: Color,
    finding: ShownOutcome,
}

#[derive(Serialize, Tsify)]
pub struct Reason {
    message: String,
    examples: Vec<Example>,
}

impl Checker {
    fn with_colors<T>(
        &self,
        rule: Option<String>,
        work: impl FnOnce(&mut Colored) -> CoreResult<T>,
    ) -> Result<T, Refusal> {
        let mut colored = match self.colors.take().filter(|(last, _)| *last == rule) {
            Some((_, colored)) => colored,
            None => self.session.colors(rule.as_deref(), &self.budget())?,
        };
        let result = work(&mut colored);
        self.colors.set(Some((rule, colored)));
        Ok(result?)
    }

    fn shown_run(&self, steps: Vec<Step>, message: &str, elements: Vec<String>) -> ShownOutcome {
        self.session.finding(&Outcome {
            steps,
            elements,
            ..Outcome::new(Verdict::Unknown, message)
        })
    }
}

#[wasm_bindgen]
impl Checker {
    pub fn colors(&self, rule: Option<String>) -> Reply<ColorReport> {
        reply(&self.with_colors(rule, |colored| {
            Ok(colored.report(&self.session, &self.budget()))
        })?)
    }

    /// The verdict that the colors are of, with its counterexample.
    #[wasm_bindgen(js_name = colorVerdict)]
    pub fn color_verdict(&self, rule: Option<String>) -> Reply<ShownOutcome> {
        reply(&self.session.finding(&self.with_colors(rule, |colored| {
            Ok(colored.verdict(&self.session, &self.budget()))
        })?))
    }

    #[wasm_bindgen(js_name = explainColor)]
    pub fn explain_color(
        &self,
        rule: Option<String>,
        element: &str,
    ) -> Result<Option<Ts<Reason>>, Refusal> {
        let Some(found) = self.with_colors(rule, |colored| Ok(colored.explain(element)))? else {
            return Ok(None);
        };
        let example = |(color, run)| Example {
            color,
            finding: self.shown_run(run, &found.message, vec![element.to_owned()]),
        };
        let examples = found.runs.into_iter().map(example).collect();
        reply(&Reason {
            message: found.message,
            examples,
        })
        .map(Some)
    }

    #[wasm_bindgen(js_name = keySteps)]
    pub fn key_steps(&self, rule: Option<String>, run: &[u32]) -> Replies<KeyStep> {
        self.with_colors(rule, |colored| Ok(colored.key_steps(&decode(run)?)))?
            .iter()
            .map(reply)
            .collect()
    }

    pub fn painted(&self, rule: Option<String>, file: usize) -> Result<String, Refusal> {
        self.with_colors(rule, |colored| colored.painted(&self.session, file))
    }

    #[wasm_bindgen(js_name = paintedDrawing)]
    pub fn painted_drawing(&self, rule: Option<String>, file: usize) -> Result<String, Refusal> {
        self.with_colors(rule, |colored| colored.painted_drawing(&self.session, file))
    }

    pub fn unfolded(&self, rule: Option<String>) -> Reply<Unfolded> {
        reply(&self.with_colors(rule, |colored| {
            colored.unfolded(&self.session, &self.budget())
        })?)
    }

    #[wasm_bindgen(js_name = ltsView)]
    pub fn lts_view(&self, rule: Option<String>, run: &[u32]) -> Reply<LtsView> {
        reply(&self.with_colors(rule, |colored| {
            colored.lts_view(&self.session, &decode(run)?)
        })?)
    }

    /// A run to a state of the picture that `ltsView` gives for `run`.
    #[wasm_bindgen(js_name = runToState)]
    pub fn run_to_state(
        &self,
        rule: Option<String>,
        run: &[u32],
        state: usize,
    ) -> Reply<ShownOutcome> {
        let steps = self.with_colors(rule, |colored| colored.run_to_state(&decode(run)?, state))?;
        reply(&self.shown_run(steps, "", Vec::new()))
    }

    #[wasm_bindgen(js_name = ltsFile)]
    pub fn lts_file(&self, rule: Option<String>, format: Ts<LtsFormat>) -> Result<String, Refusal> {
        let format = receive(&format)?;
        self.with_colors(rule, |colored| colored.lts_file(format))
    }
}
