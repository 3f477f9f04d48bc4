//! Runs of the net, as a user steps through them, saves them and reads them.
//!
//! A run is a list of steps and nothing more. Whatever is shown of it is worked out by replaying
//! that list, which takes about a millisecond for ten thousand steps. So the executor keeps no
//! state that could disagree with the net, adds nothing to what the checks explore, and loses
//! nothing when the page ends a worker.
//!
//! It takes the meaning of a step from the net alone, and knows no rule language.

mod auto;
mod chart;
mod coverage;
mod cursor;
mod decide;
mod diagnosis;
mod guide;
mod moves;
mod multiplier;
mod record;
mod replay;
mod scenario;
mod search;
mod status;
mod why;
mod words;

pub use auto::Halt;
pub use chart::{Chart, ChartArrow, ChartRow};
pub use coverage::Cover;
pub use cursor::{Cursor, decode, encode};
pub use diagnosis::{Diagnosis, Need, Prospect, Standing};
pub use guide::Guide;
pub use moves::{BranchState, Decisions, Move};
pub use multiplier::{is_out_of_proportion, multiplier};
pub use record::{RecordedStep, RecordedValues};
pub use scenario::{Ending, Scenario};
pub use search::Found;
pub use status::{Status, StatusChange};

use faultline_base::error::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::net::{
    ElementId, ElementKind, Label, Net, PlaceId, Step, Transition, TransitionId,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// A net with the tables that lead from an element to its parts.
pub struct Executor<'a> {
    pub net: &'a Rc<Net>,
    data: &'a Data,
    ids: FxHashMap<&'a str, ElementId>,
    parts: IndexVec<ElementId, Parts>,
    searched: OnceCell<Rc<Net>>,
}

#[derive(Clone, Default)]
struct Parts {
    /// The places that hold its tokens or messages.
    places: Vec<PlaceId>,
    /// The transitions that can involve it.
    transitions: Vec<TransitionId>,
    /// Sequence flows.
    incoming: Vec<ElementId>,
    outgoing: Vec<ElementId>,
}

impl<'a> Executor<'a> {
    /// The net in which to look for a way to somewhere. One reminder or instance gets wherever
    /// several do.
    fn searched_net(&self) -> &Rc<Net> {
        self.searched
            .get_or_init(|| faultline_check::analysis::without_unseen_replicas(self.net, |_| false))
    }

    pub fn new(net: &'a Rc<Net>, data: &'a Data) -> Self {
        let mut parts = index_vec![Parts::default(); net.elements.len()];
        for (id, place) in net
            .places
            .iter_enumerated()
            .filter(|(_, place)| place.role.counts() || place.role.is_token())
        {
            parts[place.element].places.push(id);
        }
        for (id, transition) in net.transitions.iter_enumerated() {
            for element in involved(&transition.label).chain(branch_flows(net, transition)) {
                if parts[element].transitions.last() != Some(&id) {
                    parts[element].transitions.push(id);
                }
            }
        }
        for (id, element) in net.elements.iter_enumerated() {
            if let (ElementKind::Flow, Some((source, target))) = (element.kind, element.ends) {
                parts[source].outgoing.push(id);
                parts[target].incoming.push(id);
            }
        }
        let ids = net
            .elements
            .iter_enumerated()
            .rev()
            .map(|(id, element)| (element.id.as_str(), id))
            .collect();
        Self {
            net,
            data,
            ids,
            parts,
            searched: OnceCell::new(),
        }
    }

    pub fn find(&self, id: &str) -> Result<ElementId> {
        self.ids
            .get(id)
            .copied()
            .ok_or_else(|| Error::new(format!("The diagram has no element with the id {id}.")))
    }

    pub fn id(&self, element: ElementId) -> String {
        self.net.elements[element].id.clone()
    }

    pub fn ids(&self, elements: impl IntoIterator<Item = ElementId>) -> Vec<String> {
        elements
            .into_iter()
            .map(|element| self.id(element))
            .collect()
    }

    fn kind(&self, element: ElementId) -> ElementKind {
        self.net.elements[element].kind
    }

    fn is_connection(&self, element: ElementId) -> bool {
        matches!(
            self.kind(element),
            ElementKind::Flow | ElementKind::MessageFlow
        )
    }

    /// Whether a run reaches it with a token or a message, and not by being able to fire it.
    fn is_passed_through(&self, element: ElementId) -> bool {
        self.is_connection(element) || self.kind(element) == ElementKind::Place
    }

    fn source(&self, flow: ElementId) -> Option<ElementId> {
        self.net.elements[flow].ends.map(|(source, _)| source)
    }

    fn target(&self, flow: ElementId) -> Option<ElementId> {
        self.net.elements[flow].ends.map(|(_, target)| target)
    }

    /// The flow that a transition prefers to others: that of an exclusive gateway, or of the winner
    /// of a race.
    fn preferred(&self, label: &Label) -> Option<ElementId> {
        let is_raced = |flow: &&ElementId| {
            label.fills.contains(flow) && self.source(**flow) != Some(label.element)
        };
        label
            .chose
            .first()
            .or(label.via.iter().find(is_raced))
            .copied()
    }

    /// The flows that a step picks among alternatives.
    pub fn chosen(&self, step: &Step) -> Vec<ElementId> {
        let transition = &self.net.transitions[step.transition];
        let picked = transition
            .picked(&step.picks)
            .map(|place| self.net.places[place].element);
        transition
            .label
            .chose
            .iter()
            .copied()
            .chain(picked)
            .collect()
    }

    /// Whether a step of this transition can give the flow or place a token, or the message flow a
    /// message. A message from outside comes in the step that receives it.
    fn can_bring(&self, label: &Label, element: ElementId) -> bool {
        let gives = label.fills.contains(&element) || label.sends.contains(&element);
        let takes = label.via.contains(&element)
            || label.receives.contains(&element) && !self.parts[element].places.is_empty();
        gives || !takes
    }

    fn brings(&self, step: &Step, element: ElementId) -> bool {
        self.touched(step).any(|other| other == element)
            && self.can_bring(self.net.label(step), element)
    }

    /// Every element that takes part in a step. Some may come twice.
    pub fn touched(&self, step: &Step) -> impl Iterator<Item = ElementId> {
        involved(self.net.label(step)).chain(self.chosen(step))
    }
}

/// The elements that take part in every step of a transition.
fn involved(label: &Label) -> impl Iterator<Item = ElementId> + '_ {
    let lists = [
        &label.completes,
        &label.via,
        &label.chose,
        &label.fills,
        &label.sends,
        &label.receives,
    ];
    std::iter::once(label.element).chain(lists.into_iter().flatten().copied())
}

/// The flows of a transition's branches in order, then its default flow.
fn branch_flows<'a>(
    net: &'a Net,
    transition: &'a Transition,
) -> impl Iterator<Item = ElementId> + 'a {
    transition
        .branch_places()
        .map(|place| net.places[place].element)
}
