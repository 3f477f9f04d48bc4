//! The calls of the Peers panel.

use crate::Checker;
use crate::convert::{Refusal, Replies, Reply, receive, reply, reply_all};
use faultline_api::choreography::{
    AutDialect, ChoreographyQuery, PeerFinding, PeerRepair, Projection,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The checks `sync`, `async`, `synchronizable`, `no-deadlock` and `no-orphans` of a
    /// choreography.
    pub fn realize(&self, setting: Ts<ChoreographyQuery>) -> Replies<PeerFinding> {
        let study = self.document().choreography(&receive(&setting)?)?;
        reply_all(&study.show_checks())
    }

    /// The choreography with messages that make it realizable, or why there are none.
    pub fn repair(&self, setting: Ts<ChoreographyQuery>) -> Reply<PeerRepair> {
        let study = self.document().choreography(&receive(&setting)?)?;
        reply(&study.show_repair()?)
    }

    /// The participants of each choreography in the file, with the sizes of their peers.
    pub fn projections(&self) -> Replies<Projection> {
        let study = self
            .document()
            .choreography(&ChoreographyQuery::default())?;
        reply_all(&study.projections())
    }

    /// The peers as a BPMN collaboration.
    pub fn peers(&self, setting: Ts<ChoreographyQuery>) -> Result<String, Refusal> {
        let study = self.document().choreography(&receive(&setting)?)?;
        Ok(study.peers_bpmn()?)
    }

    /// One peer as an `.aut` file, or without a name the whole choreography.
    #[wasm_bindgen(js_name = minimalAut)]
    pub fn minimal_aut(
        &self,
        setting: Ts<ChoreographyQuery>,
        peer: Option<String>,
    ) -> Result<String, Refusal> {
        let exporter = self.document().exporter();
        Ok(exporter.minimal_aut(&receive(&setting)?, peer.as_deref(), AutDialect::Cadp)?)
    }
}
