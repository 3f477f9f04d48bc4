//! Choreographies: their peers, and whether those keep to them.
//!
//! A participant's *peer* is its own part of the choreography, as an automaton. The choreography is
//! *realizable* if its peers, run together, send just what it says.

mod peers;
mod realize;
mod view;

pub use peers::{PeerSummary, Projection};
pub use realize::{PeerResults, RealizabilityReport, Repair};
pub use view::{PeerFinding, PeerRepair};

pub use faultline_choreography::{AddedMessage, NoRepair, PeerOutcome, TraceRelation};
pub use faultline_export::aut::AutDialect;

use crate::Document;
use crate::document::Parsed;
use faultline_base::names::{loose, suggestion};
use faultline_base::{Error, Result};
use faultline_bpmn::{Model, ProcessId};
use faultline_choreography::{Choreography, Interactions, MAX_MAILBOX_SIZE};
use serde::Deserialize;

const DEFAULT_MAILBOX_SIZE: u32 = 3;

/// Which choreography is meant, and what a question about its peers assumes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Setting"))]
#[serde(default)]
pub struct ChoreographyQuery {
    /// The size of a mailbox.
    pub bound: u32,
    pub notion: TraceRelation,
    /// The name or id of one choreography of the file. Without, verdicts are about all, and the
    /// rest about the first.
    pub choreography: Option<String>,
}

impl Default for ChoreographyQuery {
    fn default() -> Self {
        Self {
            bound: DEFAULT_MAILBOX_SIZE,
            notion: TraceRelation::Same,
            choreography: None,
        }
    }
}

/// The questions about those of a document's choreographies that a query means.
pub struct ChoreographyStudy<'a> {
    document: &'a Document,
    query: ChoreographyQuery,
    /// The file as it is drawn.
    drawn: &'a Model,
    interactions: &'a Interactions,
    /// Never empty.
    pub(crate) choreographies: Vec<Choreography>,
}

impl<'a> ChoreographyStudy<'a> {
    pub(crate) fn new(document: &'a Document, query: &ChoreographyQuery) -> Result<Self> {
        let none =
            || Error::new("This file holds no choreography. A process is checked with `check`.");
        let Parsed::Choreography {
            model: drawn,
            interactions,
            ..
        } = document.parsed()
        else {
            return Err(none());
        };
        if !(1..=MAX_MAILBOX_SIZE).contains(&query.bound) {
            return Err(Error::new(format!(
                "The bound must be from 1 to {MAX_MAILBOX_SIZE}, not {}.",
                query.bound
            )));
        }
        let roots = match &query.choreography {
            Some(wanted) => vec![find_root(drawn, &interactions.roots, wanted)?],
            None if interactions.roots.is_empty() => return Err(none()),
            None => interactions.roots.clone(),
        };
        let choreography = |root| Choreography::new(&document.model, &document.net, root);
        Ok(Self {
            document,
            query: query.clone(),
            drawn,
            interactions,
            choreographies: roots.into_iter().map(choreography).collect(),
        })
    }
}

/// The one with this name or id among the `roots`, the choreographies that no other calls.
fn find_root(model: &Model, roots: &[ProcessId], wanted: &str) -> Result<ProcessId> {
    let names = |&root: &ProcessId| {
        let process = &model.processes[root];
        [process.id.as_str(), process.name.as_str()]
    };
    let exact = roots.iter().find(|root| names(root).contains(&wanted));
    let resembles = |root: &&ProcessId| names(root).map(loose).contains(&loose(wanted));
    if let Some(&root) = exact.or_else(|| roots.iter().find(resembles)) {
        return Ok(root);
    }
    let mut known = roots.iter().flat_map(names).filter(|name| !name.is_empty());
    let nearest = suggestion(wanted, &mut known);
    Err(Error::new(format!(
        "No choreography \"{wanted}\" starts by itself in this file.{nearest}"
    )))
}
