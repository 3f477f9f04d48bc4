//! The stepper's calls for a model that has variables or expressions.

use crate::Checker;
use crate::convert::{Refusal, Reply, receive, receive_all, reply};
use faultline_api::stepper::{Acted, Decision, Given, RunView, UserAction, read_payload};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = viewWithValues)]
    pub fn view_with_values(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        given: Ts<Given>,
    ) -> Reply<RunView> {
        let stepper = self.document().stepper().with_values(&receive(&given)?);
        reply(&stepper.view(run, &receive_all(&decisions)?)?)
    }

    #[wasm_bindgen(js_name = actWithValues)]
    pub fn act_with_values(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        action: Ts<UserAction>,
        breakpoints: Vec<String>,
        given: Ts<Given>,
    ) -> Reply<Acted> {
        let stepper = self.document().stepper().with_values(&receive(&given)?);
        reply(&stepper.act(
            run,
            &receive_all(&decisions)?,
            &receive(&action)?,
            &breakpoints,
        )?)
    }

    /// Each value of a JSON payload by its path, as a user would type it.
    #[wasm_bindgen(js_name = readPayload, unchecked_return_type = "[string, string][]")]
    pub fn read_payload(&self, text: &str) -> Result<JsValue, Refusal> {
        serde_wasm_bindgen::to_value(&read_payload(text)?).map_err(Refusal::new)
    }

    /// Throws if the text is no condition for a breakpoint.
    #[wasm_bindgen(js_name = checkCondition)]
    pub fn check_condition(&self, text: &str) -> Result<(), Refusal> {
        Ok(self.document().stepper().check_condition(text)?)
    }
}
