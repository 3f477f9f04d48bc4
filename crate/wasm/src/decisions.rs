//! The DMN files among those of the model.

use crate::Checker;
use crate::convert::{Refusal, Reply, reply};
use faultline_api::decisions::{Decisions, DecisionsView, Trial};
use js_sys::{JSON, Object};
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

    /// The same for a decision's number, and what the user has typed for each of its fields.
    #[wasm_bindgen(js_name = decideTyped)]
    pub fn decide_typed(&self, decision: usize, typed: Vec<String>) -> Reply<Trial> {
        as_json(&self.read_decisions()?.decide_typed(decision, &typed)?)
    }
}
