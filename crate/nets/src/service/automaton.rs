//! A service automaton: a service without concurrency, such as a synthesized partner or a public
//! view.

use super::interface::{EventId, EventKind, EventLabel};
use crate::petri::{PetriNet, PlaceKind};
use faultline_base::automata::Partition;
use faultline_check::net::{Guard, PlaceId};

/// With more final states, the final condition does not list the empty places for each.
const MAX_LISTED_FINAL_MARKINGS: usize = 64;

/// State 0 is the start. The kind of a label says what the automaton itself does.
#[derive(Clone, Debug, Default)]
pub struct ServiceAutomaton {
    pub labels: Vec<EventLabel>,
    pub states: Vec<ServiceState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ServiceState {
    pub is_final: bool,
    /// An edge without an event is silent.
    pub edges: Vec<(Option<EventId>, u32)>,
}

impl ServiceState {
    /// The event and the target of each edge that is not silent.
    pub(super) fn event_edges(&self) -> impl Iterator<Item = (EventId, u32)> + '_ {
        self.edges
            .iter()
            .filter_map(|&(event, target)| Some((event?, target)))
    }
}

impl ServiceAutomaton {
    pub fn label(&self, event: EventId) -> &EventLabel {
        &self.labels[usize::from(event)]
    }

    /// Merges the states that behave alike, by Moore's algorithm. The edges of each state must be
    /// ordered by their events.
    pub(super) fn minimized(self) -> Self {
        let signature = |state: usize, partition: &Partition| {
            let ServiceState { is_final, edges } = &self.states[state];
            let into_block = |&(event, target): &(Option<EventId>, u32)| {
                (event, partition.block_of(target as usize) as u32)
            };
            ServiceState {
                is_final: *is_final,
                edges: edges.iter().map(into_block).collect(),
            }
        };
        let partition = Partition::whole(self.states.len()).refined(signature);
        let representatives = partition.representatives().into_iter();
        let states = representatives
            .map(|state| signature(state, &partition))
            .collect();
        Self { states, ..self }
    }

    /// A state machine: a place per state and a transition per edge.
    pub fn to_petri(&self) -> PetriNet {
        let mut net = PetriNet::default();
        let place_prefix = self.unused_prefix("s");
        let transition_prefix = self.unused_prefix("t");
        let mut places = Vec::new();
        for state in 0..self.states.len() {
            let name = format!("{place_prefix}{state}");
            places.push(net.add_place(&name, PlaceKind::Internal, u32::from(state == 0)));
        }
        let mut channels = Vec::new();
        for label in &self.labels {
            channels.push(net.add_place(&label.name, label.kind.place_kind(), 0));
        }
        for (state, &place) in self.states.iter().zip(&places) {
            for &(event, target) in &state.edges {
                let mut consumes = vec![(place, 1)];
                let mut produces = vec![(places[target as usize], 1)];
                let mut synchronous_labels = Vec::new();
                if let Some(event) = event {
                    let channel = channels[usize::from(event)];
                    match self.label(event).kind {
                        EventKind::Receive => consumes.push((channel, 1)),
                        EventKind::Send => produces.push((channel, 1)),
                        EventKind::Synchronize => synchronous_labels.push(channel),
                    }
                }
                let name = format!("{transition_prefix}{}", net.transitions.len());
                let transition = net.add_transition(&name, consumes, produces);
                net.transitions[transition].meets = synchronous_labels;
                net.transitions[transition].silent = event.is_none();
            }
        }
        net.finals = self.final_condition(&net, &places);
        net
    }

    /// A prefix that no channel's name has, so that states and steps can be named apart from them.
    fn unused_prefix(&self, stem: &str) -> String {
        let mut prefix = stem.to_owned();
        while self
            .labels
            .iter()
            .any(|label| label.name.starts_with(&prefix))
        {
            prefix.push('_');
        }
        prefix
    }

    /// `places` has the place of each state in `net`.
    fn final_condition(&self, net: &PetriNet, places: &[PlaceId]) -> Guard {
        let final_places: Vec<PlaceId> = (0..self.states.len())
            .filter(|&state| self.states[state].is_final)
            .map(|state| places[state])
            .collect();
        if final_places.len() <= MAX_LISTED_FINAL_MARKINGS {
            return Guard::any(final_places.iter().map(|&place| net.exactly(&[(place, 1)])));
        }
        // The one token is in one state, so the places of the other states are empty anyway.
        let is_final = Guard::any(final_places.iter().map(|&place| Guard::is(place, 1)));
        is_final.and(Guard::empty(net.message_places()))
    }
}
