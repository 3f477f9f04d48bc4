//! The calls about scenarios, and the stepper's calls that need a rule or a chart.

use crate::{Checker, Replies, Reply, receive_all, reply};
use faultline_api::{Advice, Decision, ScenarioFile, Scenarios, Suite, read_scenarios};
use faultline_executor::Chart;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = adviseByRule)]
    pub fn advise_by_rule(
        &mut self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        rule: &str,
    ) -> Reply<Advice> {
        let (decisions, budget) = (receive_all(&decisions)?, self.budget());
        reply(
            &self
                .adviser
                .advise_by_rule(&self.session, run, &decisions, rule, &budget)?,
        )
    }

    pub fn chart(&self, run: &[u32]) -> Reply<Chart> {
        reply(&self.session.chart(run)?)
    }

    pub fn record(
        &self,
        name: &str,
        run: &[u32],
        loop_start: Option<usize>,
    ) -> Reply<ScenarioFile> {
        reply(&ScenarioFile::from(&self.session.record(
            name,
            run,
            loop_start,
            &self.budget(),
        )?))
    }

    #[wasm_bindgen(js_name = readScenarios)]
    pub fn read_scenarios(&self, bytes: &[u8]) -> Replies<ScenarioFile> {
        read_scenarios(bytes)?
            .iter()
            .map(|scenario| reply(&ScenarioFile::from(scenario)))
            .collect()
    }

    pub fn replay(&self, texts: Vec<String>) -> Reply<Suite> {
        reply(&self.session.suite(&texts, &self.budget()))
    }

    pub fn cover(&self, texts: Vec<String>) -> Reply<Scenarios> {
        reply(&self.session.cover(&texts, &self.budget())?)
    }
}
