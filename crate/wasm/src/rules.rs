//! The calls of the Rules panel.

use crate::Checker;
use crate::convert::{Refusal, Reply, receive, reply};
use faultline_api::edit::{DataOverview, Declarations};
use faultline_api::rules::{RuleFinding, RuleReading, SavedRule};
use faultline_api::text::decode;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = readRule)]
    pub fn read_rule(&self, text: &str) -> Reply<RuleReading> {
        reply(&self.document().rules().reading(text))
    }

    #[wasm_bindgen(js_name = ruleName)]
    pub fn rule_name(&self, id: &str) -> String {
        self.document().rules().name_of(id)
    }

    #[wasm_bindgen(js_name = checkRule)]
    pub fn check_rule(&self, text: &str) -> Reply<RuleFinding> {
        let rules = self.document().rules();
        reply(&rules.show(rules.judge(text)?))
    }

    #[wasm_bindgen(js_name = checkSavedRule)]
    pub fn check_saved_rule(&self, text: &str) -> Reply<RuleFinding> {
        let rules = self.document().rules();
        reply(&rules.show(rules.judge_saved(text)))
    }

    #[wasm_bindgen(js_name = chartOfScenario)]
    pub fn chart_of_scenario(&self, scenario: &str) -> Result<String, Refusal> {
        Ok(self.document().rules().chart_of_scenario(scenario)?)
    }

    #[wasm_bindgen(js_name = dataOverview)]
    pub fn data_overview(&self) -> Reply<DataOverview> {
        reply(&self.document().editor().data_overview())
    }

    #[wasm_bindgen(js_name = withDeclarations)]
    pub fn with_declarations(&self, declarations: Ts<Declarations>) -> Result<String, Refusal> {
        Ok(self
            .document()
            .editor()
            .with_declarations(&receive(&declarations)?)?)
    }

    /// A rule as it must read once the main file has these `bytes`, in which elements and variables
    /// may have other names.
    #[wasm_bindgen(js_name = ruleAfter)]
    pub fn rule_after(&self, rule: Ts<SavedRule>, bytes: &[u8]) -> Reply<SavedRule> {
        reply(
            &self
                .document()
                .editor()
                .rule_after(&receive(&rule)?, &decode(bytes)?)?,
        )
    }

    #[wasm_bindgen(js_name = withOptionsSaved)]
    pub fn with_options_saved(&self) -> Result<String, Refusal> {
        Ok(self.document().editor().with_options_saved()?)
    }

    #[wasm_bindgen(js_name = withTie)]
    pub fn with_tie(&self, first: &str, second: &str) -> Result<String, Refusal> {
        Ok(self.document().editor().with_tie(first, second)?)
    }
}
