//! The calls of the Problems and Run panels. A run is the numbers of its steps, in a row.

use crate::{Checker, Replies, Reply, receive, receive_all, reply};
use faultline_api::*;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    pub fn check(&self) -> Reply<Overview> {
        reply(&self.session.overview(&self.budget()))
    }

    pub fn networks(&self) -> Replies<NetworkReport> {
        self.session
            .networks(&self.budget())
            .iter()
            .map(reply)
            .collect()
    }

    pub fn explore(&self) -> Reply<Exploration> {
        reply(&self.session.explore(&self.budget()))
    }

    pub fn view(&self, run: &[u32]) -> Reply<RunView> {
        reply(&self.session.view(run)?)
    }

    pub fn act(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        action: Ts<Action>,
        breakpoints: Vec<String>,
    ) -> Reply<Acted> {
        reply(&self.session.act(
            run,
            &receive_all(&decisions)?,
            &receive(&action)?,
            &breakpoints,
        )?)
    }

    pub fn inspect(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        element: &str,
    ) -> Reply<Inspection> {
        reply(
            &self
                .session
                .inspect(run, &receive_all(&decisions)?, element)?,
        )
    }

    pub fn retrace(&self, recorded: Vec<String>) -> Reply<Trace> {
        reply(&self.session.retrace(&recorded)?)
    }

    pub fn advise(&mut self, run: &[u32], decisions: Vec<Ts<Decision>>) -> Reply<Advice> {
        let (decisions, budget) = (receive_all(&decisions)?, self.budget());
        reply(
            &self
                .adviser
                .advise(&self.session, run, &decisions, &budget)?,
        )
    }

    pub fn ask(&self, question: Ts<Question>, run: &[u32], element: &str) -> Reply<Answer> {
        reply(
            &self
                .session
                .ask(receive(&question)?, run, element, &self.budget())?,
        )
    }
}
