//! The calls of the Compare panel.

use crate::Checker;
use crate::convert::{Replies, Reply, receive, reply, reply_all};
use crate::opening::{open, sources};
use faultline_api::checks::NamedOutcome;
use faultline_api::compare::{Compared, Criteria, Side};
use js_sys::Uint8Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The checks of a collaboration that still matter once it conforms to its choreography.
    #[wasm_bindgen(js_name = poolChecks)]
    pub fn pool_checks(&self) -> Replies<NamedOutcome> {
        reply_all(&self.document().checks().of_pools())
    }

    /// Compares this model with the one in the given files, which is the `other` side.
    pub fn compare(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        other: Ts<Side>,
        criteria: Ts<Criteria>,
    ) -> Reply<Compared> {
        let own = self.document();
        let options = Compared::options_beside(own);
        let (given, _) = open(sources(names, contents)?, options, own.budget())?;
        let (old, new) = match receive(&other)? {
            Side::Old => (&given, own),
            Side::New => (own, &given),
        };
        reply(&Compared::new(old, new, &receive(&criteria)?)?)
    }
}
