//! The call of the Compare panel.

use crate::{Checker, Replies, Reply, receive, reply};
use faultline_api::compare::{Comparison, Criteria, NameMatch, Side};
use faultline_api::{Kind, NamedOutcome, ShownOutcome, headings};
use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    title: &'static str,
    /// Its elements and run are those of `side`.
    finding: ShownOutcome,
    side: Option<Side>,
    /// What the run shows.
    actions: Vec<String>,
    /// The names of the old and of the new side, before any is hidden or renamed.
    names: [Vec<String>; 2],
    matching: NameMatch,
    assumptions: Vec<String>,
}

#[wasm_bindgen]
impl Checker {
    /// The checks of a collaboration that still matter once it conforms to its choreography.
    #[wasm_bindgen(js_name = poolChecks)]
    pub fn pool_checks(&self) -> Replies<NamedOutcome> {
        let mut replies = Vec::new();
        for mut check in self.session.overview(&self.budget()).checks {
            if let Some(title) = headings::of_pool_check(&check.name) {
                check.title = title.to_owned();
                replies.push(reply(&check)?);
            }
        }
        Ok(replies)
    }

    /// Compares this model with the one in the given files, which is the `other` side.
    pub fn compare(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        other: Ts<Side>,
        criteria: Ts<Criteria>,
    ) -> Reply<Compared> {
        // Two versions run under the same options. A choreography has no network, so beside one a
        // file keeps its own.
        let options = (self.session.kind != Kind::Choreography).then_some(self.session.options);
        let (session, _) = crate::open(names, contents, options, &self.budget())?;
        let mut sides = [&session, &self.session];
        sides.rotate_left(receive(&other)? as usize);
        let criteria = receive(&criteria)?;
        let Comparison {
            outcome,
            side,
            actions,
            names,
            matching,
            assumptions,
        } = sides[0].compare(sides[1], &criteria, &self.budget())?;
        let finding = sides[side.map_or(0, |side| side as usize)].finding(&outcome);
        let title = if session.prescribes(&self.session) || self.session.prescribes(&session) {
            headings::of_conformance(criteria.mode, outcome.verdict)
        } else {
            headings::of_comparison(criteria.mode, outcome.verdict)
        };
        reply(&Compared {
            title,
            finding,
            side,
            actions,
            names,
            matching,
            assumptions,
        })
    }
}
