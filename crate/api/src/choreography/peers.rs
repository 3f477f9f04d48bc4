//! Each participant's minimal peer: in numbers, as an `.aut` file, and together as a collaboration.

use super::ChoreographyStudy;
use crate::document::options_to_save;
use crate::wording::quoted_list;
use faultline_base::names::loose;
use faultline_base::{Error, Result};
use faultline_bpmn::compile::{Network, Options};
use faultline_bpmn::data::Declarations;
use faultline_bpmn::write::{with_declarations, write_model};
use faultline_check::engine::{Bounded, Limit};
use faultline_check::equivalence::{Meter, MinimalDfa, QUICK_EFFORT};
use faultline_choreography::{Choreography, collaboration};
use faultline_export::aut::{AutDialect, automaton_aut};
use indexmap::IndexSet;
use serde::Serialize;

/// A collaboration with more tasks is of no use to a reader, and slow to lay out.
const MAX_DRAWN_STEPS: usize = 3_000;

/// What may be spent on a peer that is only counted, on one that is drawn, and on one that is
/// written as `.aut`.
const COUNTING_EFFORT: u64 = QUICK_EFFORT / 4;
const DRAWING_EFFORT: u64 = 20 * QUICK_EFFORT;
const WRITING_EFFORT: u64 = u64::MAX;

/// The peers of one choreography.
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

impl ChoreographyStudy<'_> {
    pub fn projections(&self) -> Vec<Projection> {
        let project = |choreography: &Choreography| Projection {
            id: choreography.id.clone(),
            title: choreography.title.clone(),
            peers: (0..choreography.peers.len())
                .map(|peer| self.summary(choreography, peer))
                .collect(),
        };
        self.choreographies.iter().map(project).collect()
    }

    fn summary(&self, choreography: &Choreography, peer: usize) -> PeerSummary {
        let automaton = self.minimal(choreography, Some(peer), COUNTING_EFFORT);
        let automaton = automaton.ok().filter(|_| self.document.is_runnable());
        let mut sends = IndexSet::new();
        let mut receives = IndexSet::new();
        for event in &choreography.events {
            if event.sender == peer {
                sends.insert(event.message.clone());
            }
            if event.receiver == peer {
                receives.insert(event.message.clone());
            }
        }
        PeerSummary {
            name: choreography.peers[peer].clone(),
            states: automaton.as_ref().map(|automaton| automaton.moves.len()),
            transitions: automaton.as_ref().map(MinimalDfa::transitions),
            sends: Vec::from_iter(sends),
            receives: Vec::from_iter(receives),
        }
    }

    /// The peers as a BPMN collaboration with a diagram, which saves the mailboxes that they were
    /// judged with.
    pub fn peers_bpmn(&self) -> Result<String> {
        self.document.require_runnable()?;
        let choreography = &self.choreographies[0];
        let automata = self.drawable_peers(choreography)?;
        let xml = write_model(&collaboration(choreography, &automata))?;
        if automata.is_empty() {
            return Ok(xml);
        }
        let with_mailboxes = Options {
            network: Network::Inbox,
            ..Options::default()
        };
        let declarations = Declarations {
            options: options_to_save(&with_mailboxes),
            ..Declarations::default()
        };
        with_declarations(&xml, &declarations)
    }

    fn drawable_peers(&self, choreography: &Choreography) -> Result<Vec<MinimalDfa>> {
        let too_large = || {
            Error::new(format!(
                "The peers have more than {MAX_DRAWN_STEPS} steps, which is the limit for a \
                 diagram: each order of parallel messages takes its own path. A single peer can \
                 still be saved as .aut."
            ))
        };
        let mut automata = Vec::new();
        let mut steps = 0;
        for peer in 0..choreography.peers.len() {
            let automaton = match self.minimal(choreography, Some(peer), DRAWING_EFFORT) {
                Ok(automaton) => automaton,
                Err(Limit::Effort) => return Err(too_large()),
                Err(limit) => return Err(Error::new(limit.reason(choreography.net()))),
            };
            steps += automaton.transitions();
            if steps > MAX_DRAWN_STEPS {
                return Err(too_large());
            }
            automata.push(automaton);
        }
        Ok(automata)
    }

    pub(crate) fn minimal_aut(&self, name: Option<&str>, dialect: AutDialect) -> Result<String> {
        let (choreography, peer) = match name {
            Some(name) => {
                let (choreography, peer) = self.find_participant(name)?;
                (choreography, Some(peer))
            }
            None => (&self.choreographies[0], None),
        };
        match self.minimal(choreography, peer, WRITING_EFFORT) {
            Ok(automaton) => Ok(automaton_aut(
                &automaton,
                &choreography.event_names(),
                dialect,
            )),
            Err(limit) => Err(Error::new(limit.reason(choreography.net()))),
        }
    }

    /// The minimal automaton of a peer, or without one of the whole choreography.
    fn minimal(
        &self,
        choreography: &Choreography,
        peer: Option<usize>,
        effort: u64,
    ) -> Bounded<MinimalDfa> {
        let meter = Meter::new(self.document.budget());
        meter.within(effort, || {
            MinimalDfa::minimal(&choreography.view(peer, &meter), &meter)
        })
    }

    /// The first choreography that has this participant, and the index of its peer.
    fn find_participant(&self, wanted: &str) -> Result<(&Choreography, usize)> {
        let find = |is_it: &dyn Fn(&String) -> bool| {
            self.choreographies.iter().find_map(|choreography| {
                Some((choreography, choreography.peers.iter().position(is_it)?))
            })
        };
        let found = find(&|name| name == wanted);
        let found = found.or_else(|| find(&|name| loose(name) == loose(wanted)));
        found.ok_or_else(|| {
            let known = self.choreographies.iter().flat_map(|each| &each.peers);
            let known = quoted_list(known, "and");
            Error::new(format!(
                "No participant is called \"{wanted}\". There are {known}."
            ))
        })
    }
}
