//! BPEL and WSDL as input, and the translations to CSP# and Z.

use super::session::naming;
use super::{Kind, Opened, Options, Session};
use faultline_base::text::{capitalized, listed};
use faultline_base::{Error, Result};
use faultline_bpel::{Faults, Files, obstacle, translate};
use faultline_bpmn::data::Data;
use faultline_bpmn::write::write_model;
use faultline_bpmn::{NodeId, PICTURE, Problem, Span};
use faultline_check::analysis::fault::{Evidence, Fault};
use faultline_check::analysis::{Check, Diagnosis, Explanation, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::{Element, Net, Role};
use faultline_export::csp;
use faultline_export::z::{Notation, specification};
use indexmap::IndexSet;
use serde::Serialize;

/// What ties the diagram of a BPEL process to its text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Origins {
    /// The id of each element with its lines: activities first, then the other nodes, then flows.
    pub elements: Vec<(String, Span)>,
    /// The imports that are not among the files.
    pub missing: Vec<String>,
}

fn files(names: &[String], texts: &[String]) -> Result<Files> {
    Files::read(names, texts).map_err(|(file, error)| {
        if file == 0 {
            error
        } else {
            naming(names, &names[file], error)
        }
    })
}

pub(super) fn open(
    names: &[String],
    texts: &[String],
    options: &Options,
    budget: &Budget,
) -> Result<Opened> {
    Opened::compiled(
        translate(files(names, texts)?, options, budget)?.model,
        Data::default(),
        options,
    )
}

/// The XML that the page draws. One diagram shows all the files.
pub(super) fn drawing(session: &Session, _file: usize) -> Result<String> {
    let xml = write_model(&session.model)?;
    let marked = || {
        xml.replacen(
            "exporter=\"Faultline\"",
            &format!("exporter=\"{PICTURE}\""),
            1,
        )
    };
    Ok(if session.model.is_fully_drawn() {
        xml
    } else {
        marked()
    })
}

/// What `export --to bpmn` writes.
pub(super) fn as_bpmn(session: &Session) -> Result<String> {
    session.runnable()?;
    session.bounded(|session| {
        faultline_debug::unfold::as_plain_bpmn(
            &session.model,
            &session.net,
            &session.options,
            &Budget::default(),
        )
    })
}

impl Session {
    /// Where a run is stuck at links that never get a status, says that in place of what a gateway
    /// waits for.
    pub(super) fn blame_links(&self, net: &Net, diagnosis: &mut Diagnosis) {
        let (groups, stuck) = (
            &self.model.source_map.undecided,
            &mut diagnosis.outcomes[Check::Completes as usize],
        );
        let Some(end) = (!groups.is_empty())
            .then(|| net.run(&net.initial, &stuck.steps))
            .flatten()
        else {
            return;
        };
        let target = |element: &Element| element.ends.map(|(_, target)| &net.elements[target].id);
        let marked = net
            .places_where(|role| role == Role::Flow)
            .into_iter()
            .filter(|&place| end[place] > 0);
        let waiting: Vec<&String> = marked
            .filter_map(|place| target(&net.elements[net.places[place].element]))
            .collect();
        let is_awaited = |link: &Problem| {
            let own = net
                .elements
                .iter()
                .find(|element| element.id == link.element);
            own.is_some_and(|own| waiting.contains(&target(own).unwrap_or(&own.id)))
        };
        if let Some(group) = groups
            .iter()
            .find(|group| stuck.verdict == Verdict::Violated && group.iter().any(is_awaited))
        {
            stuck.message = format!("The run is stuck. {}", group[0].message);
            stuck.elements = group.iter().map(|link| link.element.clone()).collect();
            // The links are reported as problems, which is where the cause is.
            let links = group
                .iter()
                .filter_map(|link| net.elements.position(|element| element.id == link.element));
            let explanation = Explanation {
                message: stuck.message.clone(),
                elements: links.collect(),
            };
            diagnosis
                .faults
                .retain(|(check, _)| *check != Some(Check::Completes));
            let evidence = Evidence {
                fault: Fault::Worded(explanation),
                run: stuck.steps.clone(),
                premise: None,
            };
            diagnosis.faults.push((Some(Check::Completes), evidence));
        }
    }

    /// Where the text itself keeps an activity from running, says that in place of what the drawing
    /// lacks.
    pub(super) fn blame_text(&self, diagnosis: &mut Diagnosis) {
        let (mut sentences, mut is_reworded) = (Vec::new(), false);
        for (_, evidence) in diagnosis
            .faults
            .iter_mut()
            .filter(|_| self.kind == Kind::Bpel)
        {
            let Fault::Dead { activities, .. } = &evidence.fault else {
                continue;
            };
            let nodes = Vec::from_iter(activities.iter().map(|it| NodeId::new(it.index())));
            if let Some(reason) = nodes.first().and_then(|&node| obstacle(&self.model, node)) {
                let phrases = IndexSet::<String>::from_iter(
                    nodes.iter().map(|&node| self.model.phrase(node)),
                );
                let message = format!(
                    "{} can never run. {}",
                    capitalized(&listed(phrases, "and")),
                    reason.message
                );
                let culprit = self
                    .net
                    .elements
                    .position(|element| element.id == reason.element);
                let elements = activities
                    .iter()
                    .copied()
                    .chain(culprit.filter(|it| !activities.contains(it)))
                    .collect();
                (evidence.fault, is_reworded) =
                    (Fault::Worded(Explanation { message, elements }), true);
            }
            sentences.push(evidence.explanation(&self.net).message);
        }
        if is_reworded {
            diagnosis.outcomes[Check::NoDeadActivities as usize].message = sentences.join(" ");
        }
    }

    /// Searches on for the faults that were open when the process was read. Returns those that a
    /// run gets to, and an unknown `no-fatal-faults` if any stays open.
    pub(super) fn settle_faults(
        &self,
        budget: &Budget,
    ) -> (Vec<Problem>, Option<(String, Outcome)>) {
        if self.model.source_map.open_faults.is_empty() || self.unsupported().is_some() {
            return (Vec::new(), None);
        }
        let Faults {
            possible,
            open,
            limit,
        } = Faults::search(&self.net, &self.model.source_map.open_faults, budget);
        let doubt = limit.filter(|_| !open.is_empty()).map(|limit| {
            let message = format!(
                "It is not known whether a fault can end the process. {}",
                limit.reason(&self.net)
            );
            (
                "no-fatal-faults".to_owned(),
                Outcome::new(Verdict::Unknown, message),
            )
        });
        (possible, doubt)
    }

    fn runnable(&self) -> Result<()> {
        self.unsupported()
            .map_or(Ok(()), |unknown| Err(Error::new(unknown.message)))
    }

    fn bpel_files(&self) -> Result<Files> {
        match self.kind {
            Kind::Bpel => files(&self.names, &self.texts),
            _ => Err(Error::new(
                "Z is written from WSDL, or from a BPEL process with its WSDL. This file is neither.",
            )),
        }
    }

    pub fn csp(&self, budget: &Budget) -> Result<String> {
        self.bounded(|session| session.finite_csp(budget))
    }

    fn finite_csp(&self, budget: &Budget) -> Result<String> {
        self.runnable()?;
        let is_alone = self
            .net
            .places_where(|role| role == Role::Message)
            .is_empty();
        let structured = match self.kind {
            Kind::Bpel if self.model.processes.len() == 1 => Some(csp::from_plan(
                &translate(self.bpel_files()?, &self.options, budget)?.plans,
                &self.options,
            )),
            Kind::Bpmn if is_alone && self.data.variables.is_empty() => {
                csp::from_blocks(&self.model)
            }
            _ => None,
        };
        structured.map_or_else(|| csp::from_net(&self.net), Ok)
    }

    pub fn z(&self, notation: Notation) -> Result<String> {
        Ok(specification(&self.bpel_files()?)?.text(notation))
    }

    pub fn origins(&self) -> Origins {
        let mut elements: Vec<_> = self.net.elements.iter().collect();
        elements.sort_by_key(|element| {
            (
                !element.kind.is_activity(),
                element.name.is_empty(),
                element.ends.is_some(),
            )
        });
        let spans = elements
            .into_iter()
            .filter_map(|it| Some((it.id.clone(), *self.model.source_map.origins.get(&it.id)?)));
        Origins {
            elements: spans.collect(),
            missing: self
                .bpel_files()
                .map(|files| files.missing)
                .unwrap_or_default(),
        }
    }
}
