//! The DMN files among those of the model.

use crate::Checker;
use crate::convert::{Refusal, Reply, receive, reply};
use faultline_api::checks::Overview;
use faultline_api::decisions::{Decisions, DecisionsView, Trial};
use faultline_api::stepper::Given;
use js_sys::{JSON, Object, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use tsify::Ts;
use wasm_bindgen::prelude::*;

impl Checker {
    /// They are read once, since the page tries a decision at each key that is typed.
    pub(crate) fn read_decisions(&self) -> Result<&Decisions, Refusal> {
        let read = self.decisions.get_or_init(|| self.document.decisions());
        Ok(read.as_ref().map_err(Clone::clone)?)
    }

    pub(crate) fn with_decisions(&self, mut overview: Overview) -> Result<Overview, Refusal> {
        self.read_decisions()?.add_to_overview(&mut overview);
        Ok(overview)
    }
}

fn as_json(trial: &Trial) -> Reply<Trial> {
    let json = trial.serialize(&Serializer::json_compatible());
    Ok(Ts::new_unchecked(json.map_err(Refusal::new)?))
}

#[wasm_bindgen]
impl Checker {
    /// The decisions with their tables, and their findings.
    pub fn decisions(&self) -> Reply<DecisionsView> {
        reply(&self.read_decisions()?.view())
    }

    /// Whether the model needs a decision or a form that one of these files has.
    #[wasm_bindgen(js_name = refersTo)]
    pub fn refers_to(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
    ) -> Result<bool, Refusal> {
        Ok(self
            .document()
            .refers_to(&crate::opening::sources(names, contents)?))
    }

    /// The result of the decision with this id or name, and the rules that hit.
    pub fn decide(
        &self,
        decision: &str,
        #[wasm_bindgen(unchecked_param_type = "Record<string, unknown>")] variables: &Object,
    ) -> Reply<Trial> {
        let text = JSON::stringify(variables)
            .ok()
            .and_then(|text| text.as_string());
        let text = text.ok_or_else(|| Refusal::new("The variables must be plain data."))?;
        let decisions = self.read_decisions()?;
        as_json(&decisions.decide(decisions.find(decision)?, &text)?)
    }

    /// What the run tells of the decision with this number, once it has passed a task that needs it.
    #[wasm_bindgen(js_name = decideInRun, unchecked_return_type = "RunTrial | undefined")]
    pub fn decide_in_run(
        &self,
        decision: usize,
        run: &[u32],
        given: Ts<Given>,
    ) -> Result<JsValue, Refusal> {
        let found = self.read_decisions()?.decide_in_run(
            self.document(),
            decision,
            run,
            &receive(&given)?,
        )?;
        match found {
            Some(found) => found
                .serialize(&Serializer::json_compatible())
                .map_err(Refusal::new),
            None => Ok(JsValue::UNDEFINED),
        }
    }

    /// As `decide`, for a decision's number and what the user has typed for each of its fields.
    #[wasm_bindgen(js_name = decideTyped)]
    pub fn decide_typed(&self, decision: usize, typed: Vec<String>) -> Reply<Trial> {
        as_json(&self.read_decisions()?.decide_typed(decision, &typed)?)
    }
}
