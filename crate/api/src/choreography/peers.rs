//! Each participant's minimal peer: in numbers, as an `.aut` file, and together as a collaboration.

use super::Setting;
use crate::{Network, Session};
use faultline_base::names::loose;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn::data::Declarations;
use faultline_bpmn::write::{with_declarations, write_model};
use faultline_check::engine::{Budget, Limit};
use faultline_check::equivalence::{Meter, MinimalDfa, QUICK_EFFORT};
use faultline_choreography::{Choreography, collaboration};
use faultline_export::aut::AutDialect;
use serde::Serialize;

/// A collaboration with more tasks is of no use to a reader, and slow to lay out.
const MAX_DRAWN: usize = 3_000;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Projection {
    pub id: String,
    pub title: String,
    pub peers: Vec<PeerSummary>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PeerSummary {
    pub name: String,
    /// Left out for a peer that is too large to build at once.
    pub states: Option<usize>,
    pub transitions: Option<usize>,
    pub sends: Vec<String>,
    pub receives: Vec<String>,
}

fn minimal(
    stage: &Choreography,
    peer: Option<usize>,
    effort: u64,
    budget: &Budget,
) -> std::result::Result<MinimalDfa, Limit> {
    let meter = Meter::new(budget);
    meter.within(effort, || {
        MinimalDfa::minimal(&stage.view(peer, &meter), &meter)
    })
}

fn participant<'a>(stages: &'a [Choreography], name: &str) -> Result<(&'a Choreography, usize)> {
    let peers = || {
        stages.iter().flat_map(|stage| {
            stage
                .peers
                .iter()
                .enumerate()
                .map(move |peer| (stage, peer))
        })
    };
    let found = peers()
        .find(|(_, it)| it.1 == name)
        .or_else(|| peers().find(|(_, it)| loose(it.1) == loose(name)));
    found
        .map(|(stage, (peer, _))| (stage, peer))
        .ok_or_else(|| {
            let known = listed(peers().map(|(_, it)| format!("\"{}\"", it.1)), "and");
            Error::new(format!(
                "No participant is called \"{name}\". There are {known}."
            ))
        })
}

impl Session {
    /// The peers of each choreography.
    pub fn projections(&self, setting: &Setting, budget: &Budget) -> Result<Vec<Projection>> {
        let summary = |stage: &Choreography, peer: usize| {
            let built = minimal(stage, Some(peer), QUICK_EFFORT / 4, budget)
                .ok()
                .filter(|_| self.unsupported().is_none());
            let messages = |is_sent: bool| {
                let events = stage
                    .events
                    .iter()
                    .filter(|it| peer == if is_sent { it.sender } else { it.receiver });
                events
                    .map(|it| it.message.clone())
                    .collect::<indexmap::IndexSet<String>>()
                    .into_iter()
                    .collect()
            };
            PeerSummary {
                name: stage.peers[peer].clone(),
                states: built.as_ref().map(|it| it.moves.len()),
                transitions: built.as_ref().map(MinimalDfa::transitions),
                sends: messages(true),
                receives: messages(false),
            }
        };
        let project = |stage: &Choreography| Projection {
            id: stage.id.clone(),
            title: stage.title.clone(),
            peers: (0..stage.peers.len())
                .map(|peer| summary(stage, peer))
                .collect(),
        };
        Ok(self.cast(setting)?.stages.iter().map(project).collect())
    }

    /// The peers as a BPMN collaboration with a diagram, which saves the mailboxes that they were
    /// judged with.
    pub fn peers_bpmn(&self, setting: &Setting, budget: &Budget) -> Result<String> {
        let stage = &self.runnable_stages(setting)?[0];
        let too_large = || {
            Error::new(format!(
                "The peers have more than {MAX_DRAWN} steps, which is the limit for a diagram: each order of parallel \
                 messages takes its own path. A single peer can still be saved as .aut."
            ))
        };
        let build = |peer| match minimal(stage, Some(peer), 20 * QUICK_EFFORT, budget) {
            Ok(automaton) if automaton.transitions() <= MAX_DRAWN => Ok(automaton),
            Ok(_) | Err(Limit::Effort) => Err(too_large()),
            Err(limit) => Err(Error::new(limit.reason(stage.net()))),
        };
        let automata = (0..stage.peers.len())
            .map(build)
            .collect::<Result<Vec<MinimalDfa>>>()?;
        if automata.iter().map(MinimalDfa::transitions).sum::<usize>() > MAX_DRAWN {
            return Err(too_large());
        }
        let options = vec![("network".to_owned(), Network::Inbox.name().to_owned())];
        let xml = write_model(&collaboration(stage, &automata))?;
        if automata.is_empty() {
            Ok(xml)
        } else {
            with_declarations(
                &xml,
                &Declarations {
                    options,
                    ..Declarations::default()
                },
            )
        }
    }

    /// A minimal peer in the Aldebaran format, or without a name the minimal automaton of the
    /// choreography.
    pub fn minimal_aut(
        &self,
        setting: &Setting,
        name: Option<&str>,
        dialect: AutDialect,
        budget: &Budget,
    ) -> Result<String> {
        let stages = self.runnable_stages(setting)?;
        let (stage, peer) = match name {
            Some(name) => participant(&stages, name).map(|(stage, peer)| (stage, Some(peer)))?,
            None => (&stages[0], None),
        };
        let automaton = minimal(stage, peer, u64::MAX, budget)
            .map_err(|limit| Error::new(limit.reason(stage.net())))?;
        Ok(faultline_export::aut::automaton_aut(
            &automaton,
            &stage.event_names(),
            dialect,
        ))
    }

    fn runnable_stages(&self, setting: &Setting) -> Result<Vec<Choreography>> {
        self.require_runnable()?;
        Ok(self.cast(setting)?.stages)
    }
}
