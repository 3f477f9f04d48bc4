//! The calls of the Problems and Run panels. A run is the numbers of its steps, in a row.

use crate::Checker;
use crate::convert::{Replies, Reply, receive, receive_all, reply, reply_all};
use faultline_api::checks::{NetworkReport, Overview};
use faultline_api::states::Exploration;
use faultline_api::stepper::{
    Acted, Advice, Answer, Decision, Inspection, Question, RunView, Trace, UserAction,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    pub fn check(&self) -> Reply<Overview> {
        let overview = self.document().checks().overview();
        #[cfg(feature = "full")]
        let overview = self.with_decisions(overview)?;
        reply(&overview)
    }

    pub fn networks(&self) -> Replies<NetworkReport> {
        reply_all(&self.document().checks().networks())
    }

    pub fn explore(&self) -> Reply<Exploration> {
        reply(&self.document().states().explore())
    }

    pub fn view(&self, run: &[u32]) -> Reply<RunView> {
        reply(&self.document().stepper().view(run)?)
    }

    pub fn act(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        action: Ts<UserAction>,
        breakpoints: Vec<String>,
    ) -> Reply<Acted> {
        let decisions = receive_all(&decisions)?;
        let stepper = self.document().stepper();
        reply(&stepper.act(run, &decisions, &receive(&action)?, &breakpoints)?)
    }

    pub fn inspect(
        &self,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
        element: &str,
    ) -> Reply<Inspection> {
        let decisions = receive_all(&decisions)?;
        reply(
            &self
                .document()
                .stepper()
                .inspect(run, &decisions, element)?,
        )
    }

    pub fn retrace(&self, recorded: Vec<String>) -> Reply<Trace> {
        reply(&self.document().stepper().retrace(&recorded)?)
    }

    pub fn advise(&self, run: &[u32], decisions: Vec<Ts<Decision>>) -> Reply<Advice> {
        let decisions = receive_all(&decisions)?;
        reply(&self.document().stepper().advise(run, &decisions)?)
    }

    pub fn ask(&self, question: Ts<Question>, run: &[u32], element: &str) -> Reply<Answer> {
        let question = receive(&question)?;
        reply(&self.document().stepper().ask(question, run, element)?)
    }
}
