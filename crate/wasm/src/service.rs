//! The calls of the Partners panel.

use crate::Checker;
use crate::convert::{Refusal, Replies, Reply, receive, receive_all, reply, reply_all};
use faultline_api::service::{
    Artifact, ArtifactFormat, FalseNode, GuidelineFindings, MatchFinding, PartnerAdvice,
    ServiceFindings, ServicePool, ServiceQuery, ServiceStudy, serving_pools,
};
use faultline_api::stepper::Decision;
use faultline_api::{Document, Source};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    fn study(&self, brief: &Ts<ServiceQuery>) -> Result<ServiceStudy<'_>, Refusal> {
        Ok(self.document().service(&receive(brief)?)?)
    }

    #[wasm_bindgen(js_name = servingPools)]
    pub fn serving_pools(&self) -> Replies<ServicePool> {
        reply_all(&serving_pools(self.document()))
    }

    /// Controllability, weak soundness, soundness and usability.
    #[wasm_bindgen(js_name = serviceVerdicts)]
    pub fn service_verdicts(&self, brief: Ts<ServiceQuery>) -> Reply<ServiceFindings> {
        reply(&self.study(&brief)?.show_verdicts())
    }

    /// The cycle check, the false-node check and the size of the guideline.
    #[wasm_bindgen(js_name = guidelineVerdicts)]
    pub fn guideline_verdicts(&self, brief: Ts<ServiceQuery>) -> Reply<GuidelineFindings> {
        reply(&self.study(&brief)?.show_guideline_verdicts())
    }

    /// A graph, the public view or a partner, as a file.
    #[wasm_bindgen(js_name = serviceFile)]
    pub fn service_file(
        &self,
        brief: Ts<ServiceQuery>,
        product: Ts<Artifact>,
        format: Ts<ArtifactFormat>,
    ) -> Result<String, Refusal> {
        let artifact = receive(&product)?;
        let format = receive(&format)?;
        Ok(self.study(&brief)?.write(artifact, format)?)
    }

    #[wasm_bindgen(js_name = falseNodes)]
    pub fn false_nodes(&self, brief: Ts<ServiceQuery>) -> Replies<FalseNode> {
        reply_all(&self.study(&brief)?.false_nodes()?)
    }

    #[wasm_bindgen(js_name = withBlackBoxes)]
    pub fn with_black_boxes(&self, brief: Ts<ServiceQuery>) -> Result<String, Refusal> {
        Ok(self.study(&brief)?.with_black_boxes()?)
    }

    #[wasm_bindgen(js_name = matchDrawn)]
    pub fn match_drawn(&self, brief: Ts<ServiceQuery>) -> Reply<MatchFinding> {
        reply(&self.study(&brief)?.show_drawn_match()?)
    }

    #[wasm_bindgen(js_name = matchPartner)]
    pub fn match_partner(
        &self,
        brief: Ts<ServiceQuery>,
        name: String,
        bytes: Vec<u8>,
    ) -> Reply<MatchFinding> {
        let own = self.document();
        let partner = Document::open(&[Source { name, bytes }], own.options, own.budget())?;
        reply(&own.service(&receive(&brief)?)?.show_match(&partner)?)
    }

    #[wasm_bindgen(js_name = safeMessages)]
    pub fn safe_messages(
        &self,
        brief: Ts<ServiceQuery>,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
    ) -> Reply<PartnerAdvice> {
        let decisions = receive_all(&decisions)?;
        reply(&self.study(&brief)?.advise(run, &decisions)?)
    }
}
