//! The calls of the Partners panel.

use crate::{Checker, Refusal, Replies, Reply, receive, receive_all, reply};
use faultline_api::service::*;
use faultline_api::{Decision, NamedOutcome, Session, ShownOutcome, Source};
use faultline_base::Result as CoreResult;
use faultline_check::analysis::Outcome;
use faultline_nets::service::FalseNode;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServiceFindings {
    checks: Vec<NamedOutcome>,
    assumptions: Vec<String>,
    /// A guideline was opened, and no service.
    is_guideline: bool,
    has_channels: bool,
    has_drawn_partner: bool,
}

#[derive(Serialize, Tsify)]
pub struct GuidelineFindings {
    checks: Vec<NamedOutcome>,
    size: GuidelineCount,
}

#[derive(Serialize, Tsify)]
pub struct MatchFinding {
    finding: ShownOutcome,
    /// The run on which it fails, in words.
    run: Vec<String>,
}

impl Checker {
    /// The last inquiry is kept, with all that it has searched.
    fn with_inquiry<T>(
        &mut self,
        brief: &Ts<Brief>,
        work: impl FnOnce(&mut Inquiry, &Session) -> CoreResult<T>,
    ) -> Result<T, Refusal> {
        let brief = receive(brief)?;
        let inquiry = match self.inquiry.take().filter(|last| last.brief == brief) {
            Some(last) => last,
            None => self.session.inquire(&brief, &self.budget())?,
        };
        Ok(work(self.inquiry.insert(inquiry), &self.session)?)
    }
}

fn findings(
    inquiry: &Inquiry,
    session: &Session,
    verdicts: Vec<(&str, Outcome)>,
) -> Vec<NamedOutcome> {
    let named = |(name, outcome): (&str, Outcome)| NamedOutcome {
        name: name.to_owned(),
        title: faultline_api::headings::of_service_check(name, outcome.verdict),
        finding: inquiry.finding(session, &outcome),
    };
    verdicts.into_iter().map(named).collect()
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(js_name = servingPools)]
    pub fn serving_pools(&self) -> Replies<ServicePool> {
        self.session.serving_pools().iter().map(reply).collect()
    }

    /// Controllability, weak soundness, soundness and usability.
    #[wasm_bindgen(js_name = serviceVerdicts)]
    pub fn service_verdicts(&mut self, brief: Ts<Brief>) -> Reply<ServiceFindings> {
        reply(&self.with_inquiry(&brief, |inquiry, session| {
            let verdicts = inquiry.verdicts(session);
            Ok(ServiceFindings {
                checks: findings(inquiry, session, verdicts),
                assumptions: inquiry.assumptions(session),
                is_guideline: inquiry.service().is_none(),
                has_channels: inquiry
                    .service()
                    .is_none_or(|service| !service.channels.is_empty()),
                has_drawn_partner: inquiry.has_drawn_partner(),
            })
        })?)
    }

    /// The cycle check, the false-node check and the size of the guideline.
    #[wasm_bindgen(js_name = guidelineVerdicts)]
    pub fn guideline_verdicts(&mut self, brief: Ts<Brief>) -> Reply<GuidelineFindings> {
        reply(&self.with_inquiry(&brief, |inquiry, session| {
            let verdicts = inquiry.guideline_verdicts(session);
            Ok(GuidelineFindings {
                checks: findings(inquiry, session, verdicts),
                size: inquiry.count(session),
            })
        })?)
    }

    /// A graph, the public view or a partner, as a file.
    #[wasm_bindgen(js_name = serviceFile)]
    pub fn service_file(
        &mut self,
        brief: Ts<Brief>,
        product: Ts<Product>,
        format: Ts<ProductFormat>,
    ) -> Result<String, Refusal> {
        let (product, format) = (receive(&product)?, receive(&format)?);
        self.with_inquiry(&brief, |inquiry, session| {
            inquiry.write(session, product, format)
        })
    }

    #[wasm_bindgen(js_name = falseNodes)]
    pub fn false_nodes(&mut self, brief: Ts<Brief>) -> Replies<FalseNode> {
        self.with_inquiry(&brief, |inquiry, _| inquiry.false_nodes())?
            .iter()
            .map(reply)
            .collect()
    }

    #[wasm_bindgen(js_name = withBlackBoxes)]
    pub fn with_black_boxes(&mut self, brief: Ts<Brief>) -> Result<String, Refusal> {
        self.with_inquiry(&brief, |inquiry, session| inquiry.emptied(session))
    }

    #[wasm_bindgen(js_name = matchDrawn)]
    pub fn match_drawn(&mut self, brief: Ts<Brief>) -> Reply<MatchFinding> {
        let MatchReport { outcome, run } =
            self.with_inquiry(&brief, |inquiry, session| inquiry.match_drawn(session))?;
        reply(&MatchFinding {
            finding: self.session.finding(&outcome),
            run,
        })
    }

    #[wasm_bindgen(js_name = matchPartner)]
    pub fn match_partner(
        &mut self,
        brief: Ts<Brief>,
        name: String,
        bytes: Vec<u8>,
    ) -> Reply<MatchFinding> {
        let other = Session::open(&[Source { name, bytes }], self.session.options)?;
        let MatchReport { outcome, run } =
            self.with_inquiry(&brief, |inquiry, own| inquiry.match_partner(own, &other))?;
        // Its elements are not those of the open model.
        reply(&MatchFinding {
            finding: ShownOutcome {
                elements: Vec::new(),
                ..self.session.finding(&outcome)
            },
            run,
        })
    }

    #[wasm_bindgen(js_name = safeMessages)]
    pub fn safe_messages(
        &mut self,
        brief: Ts<Brief>,
        run: &[u32],
        decisions: Vec<Ts<Decision>>,
    ) -> Reply<PartnerAdvice> {
        let decisions = receive_all(&decisions)?;
        reply(&self.with_inquiry(&brief, |inquiry, session| {
            inquiry.advise(session, run, &decisions)
        })?)
    }
}
