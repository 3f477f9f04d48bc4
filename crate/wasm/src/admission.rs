//! The calls of the Admission and Adapter panels. The other services are given as files.

use crate::Checker;
use crate::convert::{Replies, Reply, receive, reply};
use crate::opening::sources;
use faultline_api::adapter::{Adaptation, AdaptationView, InterfaceView};
use faultline_api::admission::{Baseline, BaselineView, Policy, RulingView};
use faultline_api::input::{open_each, open_others};
use faultline_api::service::Requirements;
use js_sys::Uint8Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The rules of the model, with no extended service.
    pub fn baseline(&self, policy: Ts<Policy>) -> Reply<BaselineView> {
        reply(&Baseline::new(vec![self.document()], receive(&policy)?)?.show())
    }

    /// Whether each of these services may join the model.
    pub fn admit(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        policy: Ts<Policy>,
    ) -> Replies<RulingView> {
        let own = self.document();
        let baseline = Baseline::new(vec![own], receive(&policy)?)?;
        let mut rulings = Vec::new();
        for (file, service) in open_each(&sources(names, contents)?, own.options, own.budget()) {
            // Each service is a question of its own.
            self.begin_question();
            rulings.push(reply(&baseline.show_ruling(file, service))?);
        }
        Ok(rulings)
    }

    /// The names that message rules can use: the model's, and then those of each of these services.
    pub fn interfaces(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
    ) -> Replies<InterfaceView> {
        let own = self.document();
        let others = open_others(own, &sources(names, contents)?)?;
        let services = [own].into_iter().chain(&others);
        services
            .map(|service| reply(&InterfaceView::of(service)?))
            .collect()
    }

    pub fn adapt(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        rules: &str,
        terms: Ts<Requirements>,
    ) -> Reply<AdaptationView> {
        let own = self.document();
        let others = open_others(own, &sources(names, contents)?)?;
        reply(&Adaptation::new(own, &Vec::from_iter(&others), rules, receive(&terms)?)?.show())
    }
}
