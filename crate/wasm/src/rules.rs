//! The calls of the Rules panel.

use crate::{Checker, Refusal, Reply, receive, reply};
use faultline_api::{Judgement, ShownOutcome};
use faultline_base::text::decode;
use faultline_bpmn::data::{DataOverview, Declarations, SavedRule};
use faultline_rules::RuleReading;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct RuleFinding {
    finding: ShownOutcome,
    /// Says so if the rule holds for a poor reason.
    remark: Option<String>,
}

impl Checker {
    fn rule_finding(&self, judgement: Judgement) -> Reply<RuleFinding> {
        reply(&RuleFinding {
            finding: self.session.finding(&judgement.outcome),
            remark: judgement.remark,
        })
    }
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = readRule)]
    pub fn read_rule(&self, text: &str) -> Reply<RuleReading> {
        reply(&self.session.read_rule(text))
    }

    #[wasm_bindgen(js_name = ruleName)]
    pub fn rule_name(&self, id: &str) -> String {
        self.session.rule_name(id)
    }

    #[wasm_bindgen(js_name = checkRule)]
    pub fn check_rule(&self, text: &str) -> Reply<RuleFinding> {
        self.rule_finding(self.session.judge_rule(text, &self.budget())?)
    }

    #[wasm_bindgen(js_name = checkSavedRule)]
    pub fn check_saved_rule(&self, text: &str) -> Reply<RuleFinding> {
        self.rule_finding(self.session.judge_saved_rule(text, &self.budget()))
    }

    #[wasm_bindgen(js_name = chartOfScenario)]
    pub fn chart_of_scenario(&self, scenario: &str) -> Result<String, Refusal> {
        Ok(self.session.chart_of_scenario(scenario)?)
    }

    #[wasm_bindgen(js_name = dataOverview)]
    pub fn data_overview(&self) -> Reply<DataOverview> {
        reply(&self.session.data_overview())
    }

    #[wasm_bindgen(js_name = withDeclarations)]
    pub fn with_declarations(&self, declarations: Ts<Declarations>) -> Result<String, Refusal> {
        Ok(self.session.with_declarations(&receive(&declarations)?)?)
    }

    /// A rule as it must read once the main file has these `bytes`, in which elements and variables
    /// may have other names.
    #[wasm_bindgen(js_name = ruleAfter)]
    pub fn rule_after(&self, rule: Ts<SavedRule>, bytes: &[u8]) -> Reply<SavedRule> {
        reply(&self.session.rule_after(&receive(&rule)?, &decode(bytes)?)?)
    }

    #[wasm_bindgen(js_name = withOptionsSaved)]
    pub fn with_options_saved(&self) -> Result<String, Refusal> {
        Ok(self.session.with_options_saved()?)
    }

    #[wasm_bindgen(js_name = withTie)]
    pub fn with_tie(&self, first: &str, second: &str) -> Result<String, Refusal> {
        Ok(self.session.with_tie(first, second)?)
    }
}
