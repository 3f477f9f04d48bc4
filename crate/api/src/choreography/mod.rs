//! Choreographies: opening them, their peers, and whether those keep to them.

mod peers;
mod realize;

pub use faultline_choreography::{AddedMessage, NoRepair, PeerChart, PeerOutcome, TraceRelation};
pub use peers::*;
pub use realize::*;

use super::session::naming;
use super::{Kind, Opened, Options, Session};
use faultline_base::names::{loose, suggestion};
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::Model;
use faultline_bpmn::compile::Compiled;
use faultline_bpmn::data::Data;
use faultline_bpmn::write::drawable;
use faultline_choreography::{Choreography, Interactions, MAX_MAILBOX_SIZE, compile_choreography};
use serde::Deserialize;

/// What a question about the peers assumes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Setting {
    /// The size of a mailbox.
    pub bound: u32,
    pub notion: TraceRelation,
    /// The name or id of one choreography of the file. Without, verdicts are about all, and the
    /// rest about the first.
    pub choreography: Option<String>,
}

impl Default for Setting {
    fn default() -> Self {
        Self {
            bound: 3,
            notion: TraceRelation::Same,
            choreography: None,
        }
    }
}

pub(super) fn open(names: &[String], texts: &[String], options: &Options) -> Result<Opened> {
    let (mut model, script) = Interactions::read(&Vec::from_iter(texts.iter().map(String::as_str)))
        .map_err(|error| {
            let alone = |(name, text): (&String, &String)| {
                Some(naming(names, name, bpmn::read(&[text]).err()?))
            };
            names.iter().zip(texts).find_map(alone).unwrap_or(error)
        })?;
    let data = Data::declared(&texts[0], &model)?;
    let Compiled {
        net,
        problems,
        assumptions,
    } = compile_choreography(&mut model, &script, &data, options)?;
    Ok(Opened {
        model,
        data,
        net,
        problems,
        assumptions,
    })
}

/// The XML that the page draws.
pub(super) fn drawing(session: &Session, file: usize) -> Result<String> {
    with_diagram(&session.texts[file])
}

/// What `export --to bpmn` writes.
pub(super) fn as_bpmn(session: &Session) -> Result<String> {
    drawing(session, 0)
}

fn with_diagram(text: &str) -> Result<String> {
    drawable(text, &bpmn::read(&[text])?)
}

/// A file's choreographies as they are drawn, and those of them that a question is about.
pub(super) struct Cast {
    model: Model,
    script: Interactions,
    /// Never empty.
    pub stages: Vec<Choreography>,
}

impl Session {
    pub(super) fn cast(&self, setting: &Setting) -> Result<Cast> {
        let none =
            || Error::new("This file holds no choreography. A process is checked with `check`.");
        if self.kind != Kind::Choreography {
            return Err(none());
        }
        if !(1..=MAX_MAILBOX_SIZE).contains(&setting.bound) {
            return Err(Error::new(format!(
                "The bound must be from 1 to {MAX_MAILBOX_SIZE}, not {}.",
                setting.bound
            )));
        }
        let (model, script) =
            Interactions::read(&Vec::from_iter(self.texts.iter().map(String::as_str)))?;
        let mut roots = script.roots.clone();
        if let Some(wanted) = &setting.choreography {
            let names =
                |&root: &bpmn::ProcessId| [&*model.processes[root].id, &model.processes[root].name];
            let found = roots.iter().find(|root| names(root).contains(&&**wanted));
            let found = found.or_else(|| {
                roots
                    .iter()
                    .find(|root| names(root).map(loose).contains(&loose(wanted)))
            });
            let nearest = || {
                suggestion(
                    wanted,
                    &mut roots.iter().flat_map(names).filter(|name| !name.is_empty()),
                )
            };
            let unknown = || {
                Error::new(format!(
                    "No choreography \"{wanted}\" starts by itself in this file.{}",
                    nearest()
                ))
            };
            roots = vec![*found.ok_or_else(unknown)?];
        }
        let stages: Vec<Choreography> = roots
            .into_iter()
            .map(|root| Choreography::new(&self.model, &self.net, root))
            .collect();
        if stages.is_empty() {
            Err(none())
        } else {
            Ok(Cast {
                model,
                script,
                stages,
            })
        }
    }
}
