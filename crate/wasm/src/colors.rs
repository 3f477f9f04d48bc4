//! The calls behind the colors and the downloads. Each takes the text of a rule, or none for "the
//! run finishes".

use crate::Checker;
use crate::convert::{Refusal, Replies, Reply, receive, reply, reply_all};
use faultline_api::colors::{ColorReport, KeyStep, LtsFormat, LtsView, Reason, Unfolded};
use faultline_api::stepper::ShownOutcome;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    pub fn colors(&self, rule: Option<String>) -> Reply<ColorReport> {
        reply(&self.document().colors(rule.as_deref())?.report())
    }

    /// The verdict that the colors are of, with its counterexample.
    #[wasm_bindgen(js_name = colorVerdict)]
    pub fn color_verdict(&self, rule: Option<String>) -> Reply<ShownOutcome> {
        let outcome = self.document().colors(rule.as_deref())?.outcome();
        reply(&self.document.stepper().show(&outcome))
    }

    #[wasm_bindgen(js_name = explainColor)]
    pub fn explain_color(
        &self,
        rule: Option<String>,
        element: &str,
    ) -> Result<Option<Ts<Reason>>, Refusal> {
        let reason = self.document().colors(rule.as_deref())?.reason(element);
        reason.as_ref().map(reply).transpose()
    }

    #[wasm_bindgen(js_name = keySteps)]
    pub fn key_steps(&self, rule: Option<String>, run: &[u32]) -> Replies<KeyStep> {
        let colors = self.document().colors(rule.as_deref())?;
        reply_all(&colors.key_steps_of_code(run)?)
    }

    pub fn painted(&self, rule: Option<String>, file: usize) -> Result<String, Refusal> {
        Ok(self.document().colors(rule.as_deref())?.painted(file)?)
    }

    #[wasm_bindgen(js_name = paintedDrawing)]
    pub fn painted_drawing(&self, rule: Option<String>, file: usize) -> Result<String, Refusal> {
        let colors = self.document().colors(rule.as_deref())?;
        Ok(colors.painted_drawing(file)?)
    }

    pub fn unfolded(&self, rule: Option<String>) -> Reply<Unfolded> {
        reply(&self.document().colors(rule.as_deref())?.unfolded()?)
    }

    #[wasm_bindgen(js_name = ltsView)]
    pub fn lts_view(&self, rule: Option<String>, run: &[u32]) -> Reply<LtsView> {
        reply(&self.document().colors(rule.as_deref())?.lts_view(run)?)
    }

    /// A run to a state of the picture that `ltsView` gives for `run`.
    #[wasm_bindgen(js_name = runToState)]
    pub fn run_to_state(
        &self,
        rule: Option<String>,
        run: &[u32],
        state: usize,
    ) -> Reply<ShownOutcome> {
        let colors = self.document().colors(rule.as_deref())?;
        reply(&colors.show_run_to_state(run, state)?)
    }

    #[wasm_bindgen(js_name = ltsFile)]
    pub fn lts_file(&self, rule: Option<String>, format: Ts<LtsFormat>) -> Result<String, Refusal> {
        let format = receive(&format)?;
        Ok(self.document().colors(rule.as_deref())?.lts_file(format)?)
    }
}
