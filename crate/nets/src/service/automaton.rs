//! A service as a plain automaton: a synthesized partner, or a public view.

use super::guideline::EventLabel;
use super::interface::{EventId, EventKind};
use crate::petri::{PetriNet, PlaceKind};
use faultline_check::net::Guard;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// State 0 is the start. The act of a label is the automaton's own.
#[derive(Clone, Debug, Default)]
pub struct ServiceAutomaton {
    pub labels: Vec<EventLabel>,
    pub states: Vec<BuchiState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuchiState {
    pub is_final: bool,
    /// An edge without an event is silent.
    pub edges: Vec<(Option<EventId>, u32)>,
}

impl ServiceAutomaton {
    /// The source, event and target of each edge that is not silent.
    pub fn edges(&self) -> impl Iterator<Item = (u32, EventId, u32)> + '_ {
        let edges = (0..)
            .zip(&self.states)
            .flat_map(|(id, state)| state.edges.iter().map(move |edge| (id, edge)));
        edges.filter_map(|(source, &(event, target))| Some((source, event?, target)))
    }

    pub fn label(&self, event: EventId) -> &EventLabel {
        &self.labels[usize::from(event)]
    }

    /// Merges the states that behave alike. The edges of each state must be ordered by their
    /// events.
    pub fn minimized(self) -> Self {
        let (mut classes, mut count) = (vec![0; self.states.len()], 1);
        loop {
            let mut states = IndexSet::<BuchiState, FxBuildHasher>::default();
            let seen = |state: &BuchiState| BuchiState {
                is_final: state.is_final,
                edges: state
                    .edges
                    .iter()
                    .map(|&(event, target)| (event, classes[target as usize]))
                    .collect(),
            };
            classes = self
                .states
                .iter()
                .map(seen)
                .map(|state| states.insert_full(state).0 as u32)
                .collect();
            if std::mem::replace(&mut count, states.len()) == states.len() {
                return Self {
                    states: Vec::from_iter(states),
                    ..self
                };
            }
        }
    }

    /// A state machine: a place per state and a transition per edge.
    pub fn to_petri(&self) -> PetriNet {
        let mut net = PetriNet::default();
        // The names of states and steps must not be those of channels.
        let is_free = |prefix: &String| {
            !self
                .labels
                .iter()
                .any(|label| label.name.starts_with(prefix))
        };
        let free = |letter: &str| {
            (0..)
                .map(|count| letter.to_owned() + &"_".repeat(count))
                .find(is_free)
                .unwrap_or_default()
        };
        let (place_stem, step_stem) = (free("s"), free("t"));
        let places: Vec<_> = (0..self.states.len())
            .map(|state| {
                net.add_place(
                    &format!("{place_stem}{state}"),
                    PlaceKind::Internal,
                    u32::from(state == 0),
                )
            })
            .collect();
        let kind = |label: &EventLabel| {
            [PlaceKind::Input, PlaceKind::Output, PlaceKind::Synchronous][label.kind as usize]
        };
        let channels: Vec<_> = self
            .labels
            .iter()
            .map(|label| net.add_place(&label.name, kind(label), 0))
            .collect();
        for (state, &place) in self.states.iter().zip(&places) {
            for &(event, target) in &state.edges {
                let on = |kind: EventKind| {
                    event
                        .filter(|&it| self.label(it).kind == kind)
                        .map(|it| channels[usize::from(it)])
                };
                let arcs = |place, kind| {
                    [place]
                        .into_iter()
                        .chain(on(kind))
                        .map(|place| (place, 1))
                        .collect()
                };
                let name = format!("{step_stem}{}", net.transitions.len());
                let step = net.add_transition(
                    &name,
                    arcs(place, EventKind::Receive),
                    arcs(places[target as usize], EventKind::Send),
                );
                net.transitions[step]
                    .meets
                    .extend(on(EventKind::Synchronize));
                net.transitions[step].silent = event.is_none();
            }
        }
        // The one token is in one state, so a final marking need not list the places that are
        // empty.
        let finals = self
            .states
            .iter()
            .zip(&places)
            .filter(|(state, _)| state.is_final);
        let open = channels
            .iter()
            .zip(&self.labels)
            .filter(|(_, label)| label.kind != EventKind::Synchronize)
            .map(|(&place, _)| place);
        net.finals = match finals.clone().count() {
            ..=64 => Guard::any(finals.map(|(_, &place)| net.exactly(&[(place, 1)]))),
            _ => Guard::any(finals.map(|(_, &place)| Guard::is(place, 1))).and(Guard::empty(open)),
        };
        net
    }
}
