//! An adapter for services of any kind, and the check of all of them together.

use crate::Document;
use crate::admission::CriterionView;
use crate::checks::{CheckId, Results};
use crate::export::{ExportFormat, write_net};
use crate::service::{Goal, Requirements};
use crate::stepper::ShownOutcome;
use faultline_base::Result;
use faultline_check::analysis::{self, Check};
use faultline_check::engine::Budget;
use faultline_nets::adapter::adapt;
use faultline_nets::petri::{self, PetriNet, PlaceKind};
use serde::Serialize;
use std::rc::Rc;

/// The formats in which an adapter is written, each with the ending of its files.
pub const FORMATS: [(ExportFormat, &str); 3] = [
    (ExportFormat::Pnml, "pnml"),
    (ExportFormat::Owfn, "owfn"),
    (ExportFormat::Bpmn, "bpmn"),
];

/// Where the adapter stands among [`Adaptation::nets`].
const ADAPTER_INDEX: usize = 1;

pub struct Adaptation {
    /// `adaptable`, and if it holds, the ordinary checks of the composition that the adapter is
    /// answerable for.
    pub checks: Results,
    pub warnings: Vec<String>,
    /// The first service, the adapter, and the other services. Empty if there is no adapter.
    pub nets: Vec<PetriNet>,
    pub composed: Option<PetriNet>,
    budget: Budget,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct AdaptationView {
    criteria: Vec<CriterionView>,
    warnings: Vec<String>,
    /// The services and the adapter, to be opened as one model.
    together: Vec<TextFile>,
    /// The adapter in each format that can hold it.
    downloads: Vec<TextFile>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct TextFile {
    name: String,
    text: String,
}

/// The names of a service that message rules can use.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct InterfaceView {
    file: String,
    sends: Vec<String>,
    receives: Vec<String>,
}

impl Adaptation {
    /// It runs under the limits of the `first` service. Only an error in `rules` has a position.
    pub fn new(
        first: &Document,
        others: &[&Document],
        rules: &str,
        requirements: Requirements,
    ) -> Result<Self> {
        let budget = first.budget();
        let mut nets = vec![first.exporter().petri()?];
        for other in others {
            nets.push(other.exporter().petri()?);
        }
        let synthesis = adapt(&nets, rules, requirements, budget)?;
        let mut checks = vec![(CheckId::Adaptable, synthesis.outcome)];
        let mut warnings = synthesis.warnings;
        let Some(adapter) = synthesis.adapter else {
            return Ok(Self {
                checks: checks.into(),
                warnings,
                nets: Vec::new(),
                composed: None,
                budget: budget.clone(),
            });
        };
        nets.insert(ADAPTER_INDEX, adapter);
        let composed = petri::compose(&Vec::from_iter(&nets))?;
        let outcomes = analysis::check(&Rc::new(petri::compile(&composed)), budget);
        for check in [Check::Completes, Check::MessagesDelivered] {
            let outcome = outcomes[check as usize].clone();
            let runs_forever = check == Check::Completes && outcome.loop_start.is_some();
            // Services that are meant to run forever cannot be blamed for it.
            if runs_forever && requirements.goal == Goal::DeadlockFree {
                warnings.push(outcome.message);
            } else {
                checks.push((CheckId::Standard(check), outcome));
            }
        }
        Ok(Self {
            checks: checks.into(),
            warnings,
            nets,
            composed: Some(composed),
            budget: budget.clone(),
        })
    }

    pub fn adapter(&self) -> Option<&PetriNet> {
        self.nets.get(ADAPTER_INDEX)
    }

    pub fn show(&self) -> AdaptationView {
        let file = |net: &PetriNet, (format, ending): (ExportFormat, &str)| {
            Some(TextFile {
                name: format!("{}.{ending}", net.name),
                text: write_net(net, format, &self.budget).ok()?,
            })
        };
        let [pnml, ..] = FORMATS;
        let together = self.nets.iter().filter_map(|net| file(net, pnml));
        let downloads = FORMATS.map(|format| file(self.adapter()?, format));
        let criteria = self.checks.iter().map(|(check, outcome)| {
            CriterionView::new(check, ShownOutcome::verdict_only(outcome), Vec::new())
        });
        AdaptationView {
            criteria: criteria.collect(),
            warnings: self.warnings.clone(),
            together: together.collect(),
            downloads: downloads.into_iter().flatten().collect(),
        }
    }
}

impl InterfaceView {
    pub fn of(service: &Document) -> Result<Self> {
        let net = service.exporter().petri()?;
        let names = |kind: PlaceKind| {
            let places = net.places.iter().filter(|place| place.kind == kind);
            places.map(|place| place.name.clone()).collect()
        };
        Ok(Self {
            file: service.names[0].clone(),
            sends: names(PlaceKind::Output),
            receives: names(PlaceKind::Input),
        })
    }
}
