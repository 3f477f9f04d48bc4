//! The calls of the Admission and Adapter panels. The other services are given as files.

use crate::opening::sources;
use crate::{Checker, Refusal, Replies, Reply, receive, reply};
use faultline_api::adapter::Adaptation;
use faultline_api::admission::{Baseline, Criterion, Policy, Ruling, worst};
use faultline_api::petri::write_net;
use faultline_api::{Format, Session, ShownOutcome, headings};
use faultline_base::Result as CoreResult;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_nets::petri::{PetriNet, PlaceKind};
use faultline_nets::service::Requirements;
use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct CriterionView {
    name: String,
    title: String,
    /// Its run is the open model's part of `run`.
    finding: ShownOutcome,
    run: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct BaselineView {
    criteria: Vec<CriterionView>,
    /// The messages that it receives.
    inputs: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct RulingView {
    file: String,
    /// Why the file could not be judged.
    error: Option<String>,
    /// The service is accepted if this holds.
    verdict: Verdict,
    criteria: Vec<CriterionView>,
    shared: Vec<String>,
    open: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct InterfaceView {
    file: String,
    sends: Vec<String>,
    receives: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct TextFile {
    name: String,
    text: String,
}

#[derive(Serialize, Tsify)]
pub struct AdaptationView {
    criteria: Vec<CriterionView>,
    warnings: Vec<String>,
    /// The services and the adapter, to be opened as one model.
    together: Vec<TextFile>,
    /// The adapter in each format that can hold it.
    downloads: Vec<TextFile>,
}

impl Checker {
    fn criterion(
        &self,
        name: String,
        outcome: Outcome,
        is_own: bool,
        run: Vec<String>,
    ) -> CriterionView {
        let outcome = if is_own {
            outcome
        } else {
            Outcome::new(outcome.verdict, outcome.message)
        };
        CriterionView {
            title: headings::of_criterion(&name).to_owned(),
            name,
            finding: self.session.finding(&outcome),
            run,
        }
    }

    fn criteria(&self, criteria: Vec<Criterion>) -> Vec<CriterionView> {
        criteria
            .into_iter()
            .map(|it| self.criterion(it.name, it.outcome, it.owner.is_some(), it.run))
            .collect()
    }

    fn as_baseline(&self, policy: &Ts<Policy>) -> Result<Baseline<'_>, Refusal> {
        Ok(Baseline::new(
            vec![&self.session],
            receive(policy)?,
            &self.budget(),
        )?)
    }

    fn others(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
    ) -> Result<Vec<Session>, Refusal> {
        let opened = Session::open_each(
            &sources(names, contents)?,
            self.session.options,
            &self.budget(),
        )
        .into_iter();
        let named = |(name, session): (String, CoreResult<Session>)| {
            session.map_err(|error| faultline_base::Error::new(format!("{name}: {error}")).into())
        };
        opened.map(named).collect()
    }
}

#[wasm_bindgen]
impl Checker {
    /// The rules of the model, with no extended service.
    pub fn baseline(&self, policy: Ts<Policy>) -> Reply<BaselineView> {
        let baseline = self.as_baseline(&policy)?;
        reply(&BaselineView {
            inputs: baseline.inputs(),
            criteria: self.criteria(baseline.criteria),
        })
    }

    /// Whether each of these services may join the model.
    pub fn admit(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        policy: Ts<Policy>,
    ) -> Replies<RulingView> {
        let baseline = self.as_baseline(&policy)?;
        let judge = |(file, session): (String, CoreResult<Session>)| {
            let ruling = session.and_then(|session| baseline.admit(&session, &self.budget()));
            let error = ruling.as_ref().err().map(ToString::to_string);
            let verdict = ruling
                .as_ref()
                .map_or(Verdict::Unknown, |ruling| worst(&ruling.criteria));
            let Ruling {
                criteria,
                shared,
                open,
                warnings,
            } = ruling.unwrap_or_default();
            reply(&RulingView {
                file,
                error,
                verdict,
                criteria: self.criteria(criteria),
                shared,
                open,
                warnings,
            })
        };
        Session::open_each(
            &sources(names, contents)?,
            self.session.options,
            &self.budget(),
        )
        .into_iter()
        .map(judge)
        .collect()
    }

    /// The names that message rules can use: the model's, and then those of each of these services.
    pub fn interfaces(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
    ) -> Replies<InterfaceView> {
        let view = |session: &Session| {
            let net = session.petri(&self.budget())?;
            let names = |kind| {
                net.places
                    .iter()
                    .filter(|it| it.kind == kind)
                    .map(|it| it.name.clone())
                    .collect()
            };
            let file = session.names[0].clone();
            reply(&InterfaceView {
                file,
                sends: names(PlaceKind::Output),
                receives: names(PlaceKind::Input),
            })
        };
        [&self.session]
            .into_iter()
            .chain(&self.others(names, contents)?)
            .map(view)
            .collect()
    }

    pub fn adapt(
        &self,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        rules: &str,
        terms: Ts<Requirements>,
    ) -> Reply<AdaptationView> {
        let (others, budget) = (self.others(names, contents)?, self.budget());
        let services = Vec::from_iter([&self.session].into_iter().chain(&others));
        let found = Adaptation::new(&services, rules, receive(&terms)?, &budget)?;
        let file = |net: &PetriNet, (format, ending): (Format, &str)| {
            Some(TextFile {
                name: format!("{}.{ending}", net.name),
                text: write_net(net, format, &budget).ok()?,
            })
        };
        let formats = [
            (Format::Pnml, "pnml"),
            (Format::Owfn, "owfn"),
            (Format::Bpmn, "bpmn"),
        ];
        let downloads = formats
            .into_iter()
            .filter_map(|format| file(found.adapter()?, format))
            .collect();
        let together = found
            .nets
            .iter()
            .filter_map(|net| file(net, formats[0]))
            .collect();
        let criteria = found
            .checks
            .into_iter()
            .map(|(name, it)| self.criterion(name.to_owned(), it, false, Vec::new()));
        reply(&AdaptationView {
            criteria: criteria.collect(),
            warnings: found.warnings,
            together,
            downloads,
        })
    }
}
