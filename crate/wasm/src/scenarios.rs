//! The calls about scenarios, and the stepper's calls that need a rule or a chart.

use crate::Checker;
use crate::convert::{Replies, Reply, receive, receive_all, reply};
use faultline_api::scenarios::{ScenarioFile, Scenarios, Suite, read_scenarios};
use faultline_api::stepper::{Advice, Chart, Decision, Given};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = adviseByRule)]
    pub fn advise_by_rule(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        rule: &str,
    ) -> Reply<Advice> {
        let stepper = self.document().stepper();
        reply(&stepper.advise_by_rule(run, &receive_all(&decisions)?, rule)?)
    }

    pub fn chart(&self, run: &[u32]) -> Reply<Chart> {
        reply(&self.document().stepper().chart(run)?)
    }

    pub fn record(
        &self,
        name: &str,
        run: &[u32],
        loop_start: Option<usize>,
        given: Option<Ts<Given>>,
    ) -> Reply<ScenarioFile> {
        let given = given.as_ref().map(receive).transpose()?.unwrap_or_default();
        let scenario = self
            .document()
            .scenarios()
            .record_with(name, run, loop_start, &given)?;
        reply(&ScenarioFile::from(&scenario))
    }

    #[wasm_bindgen(js_name = readScenarios)]
    pub fn read_scenarios(&self, bytes: &[u8]) -> Replies<ScenarioFile> {
        read_scenarios(bytes)?
            .iter()
            .map(|scenario| reply(&ScenarioFile::from(scenario)))
            .collect()
    }

    pub fn replay(&self, texts: Vec<String>) -> Reply<Suite> {
        reply(&self.document().scenarios().suite(&texts))
    }

    pub fn cover(&self, texts: Vec<String>) -> Reply<Scenarios> {
        reply(&self.document().scenarios().cover(&texts)?)
    }
}
