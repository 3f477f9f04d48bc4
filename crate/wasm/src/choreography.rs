//! The calls of the Peers panel.

use crate::{Checker, Refusal, Replies, Reply, receive, reply};
use faultline_api::choreography::{
    AddedMessage, Judgements, NoRepair, PeerChart, Projection, Repair, Setting,
};
use faultline_api::{ShownOutcome, headings};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PeerFinding {
    name: String,
    title: String,
    finding: ShownOutcome,
    /// For a pass with mailboxes: whether it holds for every size, or only up to the bound.
    all_sizes: Option<bool>,
    chart: Option<PeerChart>,
}

#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum PeerRepair {
    Repaired {
        additions: Vec<AddedMessage>,
        xml: String,
        checks: Vec<PeerFinding>,
    },
    Refused {
        failure: NoRepair,
    },
}

impl Checker {
    fn peer_findings(&self, checks: Judgements) -> impl Iterator<Item = PeerFinding> {
        checks.into_iter().map(|(name, it)| PeerFinding {
            name: name.to_owned(),
            title: headings::of_peer_check(name, it.outcome.verdict),
            finding: self.session.finding(&it.outcome),
            all_sizes: it.all_sizes,
            chart: it.chart,
        })
    }
}

#[wasm_bindgen]
impl Checker {
    /// The checks `sync`, `async`, `synchronizable`, `no-deadlock` and `no-orphans` of a
    /// choreography.
    pub fn realize(&self, setting: Ts<Setting>) -> Replies<PeerFinding> {
        self.peer_findings(self.session.realize(&receive(&setting)?, &self.budget())?)
            .map(|it| reply(&it))
            .collect()
    }

    /// The choreography with messages that make it realizable, or why there are none.
    pub fn repair(&self, setting: Ts<Setting>) -> Reply<PeerRepair> {
        reply(
            &match self.session.repair(&receive(&setting)?, &self.budget())? {
                Ok(Repair {
                    additions,
                    xml,
                    mut checks,
                }) => {
                    // Those are runs of the repaired file, which this session cannot step.
                    checks
                        .values_mut()
                        .for_each(|check| check.outcome.steps.clear());
                    PeerRepair::Repaired {
                        additions,
                        xml,
                        checks: self.peer_findings(checks).collect(),
                    }
                }
                Err(failure) => PeerRepair::Refused { failure },
            },
        )
    }

    /// The participants of each choreography in the file, with the sizes of their peers.
    pub fn projections(&self) -> Replies<Projection> {
        self.session
            .projections(&Setting::default(), &self.budget())?
            .iter()
            .map(reply)
            .collect()
    }

    /// The peers as a BPMN collaboration.
    pub fn peers(&self, setting: Ts<Setting>) -> Result<String, Refusal> {
        Ok(self
            .session
            .peers_bpmn(&receive(&setting)?, &self.budget())?)
    }

    /// One peer as an `.aut` file, or without a name the whole choreography.
    #[wasm_bindgen(js_name = minimalAut)]
    pub fn minimal_aut(
        &self,
        setting: Ts<Setting>,
        peer: Option<String>,
    ) -> Result<String, Refusal> {
        Ok(self.session.minimal_aut(
            &receive(&setting)?,
            peer.as_deref(),
            faultline_export::aut::AutDialect::Cadp,
            &self.budget(),
        )?)
    }
}
