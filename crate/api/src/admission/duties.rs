//! What a new service takes on by receiving the baseline's requests.
//!
//! The environment sends whatever no service does. Left at that, it would answer for a service that
//! never does.

use super::Baseline;
use crate::{Document, InputKind};
use faultline_base::Result;

use faultline_nets::admission::{ComposedSystem, Member, RequestGraph};
use faultline_nets::service::{EventId, EventKind, Service};
use rustc_hash::FxHashSet;

/// Inputs of the baseline that no service sends.
#[derive(Default)]
pub struct Duties {
    /// They come from the partner whose place the new service takes.
    pub certain: Vec<String>,
    /// They are awaited right after a request to it, and the file does not say who sends them.
    pub possible: Vec<String>,
}

/// By event: the pool, partner link or port at the other end of a channel, if the file names one.
fn partners(document: &Document, service: &Service) -> Result<Vec<Option<String>>> {
    if document.kind == InputKind::Net {
        let net = document.exporter().petri()?;
        let port = |name: &str| {
            net.interface()
                .map(|place| &net.places[place])
                .find(|place| place.name == name)
                .map(|place| place.port.clone())
        };
        return Ok(service
            .channels
            .iter()
            .map(|channel| port(&channel.name).filter(|port| !port.is_empty()))
            .collect());
    }
    let elements = &service.net.elements;
    let pool = |event: EventId| {
        let (source, target) = elements[service.channel(event).elements[0]].ends?;
        let far = if service.kind(event) == EventKind::Send {
            source
        } else {
            target
        };
        Some(elements[elements[far].pool.unwrap_or(far)].id.clone())
    };
    Ok(service.events().map(pool).collect())
}

impl Baseline<'_> {
    /// `members` are those of `system`, with the new service last.
    pub(super) fn duties(&self, members: &[Member<'_>], system: &ComposedSystem) -> Result<Duties> {
        let mut duties = Duties::default();
        for (index, (document, member)) in self.documents.iter().zip(members).enumerate() {
            let service = member.service;
            let is_request = |event: &EventId| {
                system
                    .receivers(index, *event)
                    .contains(&(members.len() - 1))
            };
            let requests = Vec::from_iter(service.events().filter(is_request));
            let partners = partners(document, service)?;
            let replaced =
                FxHashSet::from_iter(requests.iter().map(|&event| &partners[usize::from(event)]));
            let graph = RequestGraph::new(service, &requests);
            let (triggers, answers) = (graph.triggers(), graph.answers());
            for event in service
                .events()
                .filter(|&event| service.kind(event) == EventKind::Send)
            {
                let partner = &partners[usize::from(event)];
                if system.linked[index].contains(&event)
                    || triggers.contains(&event)
                    || !replaced.contains(partner)
                {
                    continue;
                }
                if partner.is_some() {
                    duties.certain.push(member.message(event).to_owned());
                } else if answers.contains(&event) {
                    duties.possible.push(member.message(event).to_owned());
                }
            }
        }
        Ok(duties)
    }
}
