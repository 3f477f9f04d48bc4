//! The one net that every input compiles to, and its firing rule.
//!
//! A state gives each place a number: a count of tokens, a variable's value, or the state of a
//! [`Machine`]. An inclusive split is one transition whose [`Branching`] is decided by the step.
//! Splitting it into several transitions was rejected, because their inner states would have to be
//! hidden from every count and color.

mod action;
mod element;
mod fire;
mod guard;
mod notation;
mod replication;
mod transition;

pub use action::*;
pub use element::*;
pub use fire::*;
pub use guard::*;
pub use notation::{Brackets, Connectives, GuardNotation};
pub use replication::*;
pub use transition::*;

use index_vec::{IndexVec, define_index_type};
use std::fmt::Debug;
use std::rc::Rc;

define_index_type! { pub struct PlaceId = u32; }
define_index_type! { pub struct TransitionId = u32; }
define_index_type! { pub struct InstanceId = u32; }

pub type State = IndexVec<PlaceId, u32>;

#[derive(Clone, Debug, Default)]
pub struct Net {
    pub elements: Rc<Elements>,
    /// A name for each copy of a scope's places, which stays the same when other parts of the model
    /// change. It is empty wherever the model has only one copy.
    pub instances: IndexVec<InstanceId, String>,
    pub places: IndexVec<PlaceId, Place>,
    pub transitions: IndexVec<TransitionId, Transition>,
    pub initial: State,
    /// The final markings of a Petri net. Any other model is at rest when it has no token.
    pub finals: Option<Guard>,
    /// The interface of an open net.
    pub channels: Vec<Channel>,
    /// The step that ends a run in a final marking from which it could go on.
    pub stop: Option<TransitionId>,
    pub replications: Vec<Replication>,
}

#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// A message flow from or to the partner.
    pub element: ElementId,
    /// No transition touches it, but [`Net::finals`] may read it.
    pub place: PlaceId,
    pub direction: Direction,
    /// The messages that wait at the start.
    pub initial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Synchronous,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub role: Role,
    pub element: ElementId,
    pub instance: InstanceId,
    pub machine: Option<Rc<dyn Machine>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Tokens on a sequence flow.
    Flow,
    /// Tokens in a node: an activity that runs, or a node that is about to fire with no flow to
    /// hold its token.
    Inside,
    /// Messages in transit on a message flow.
    Message,
    /// The order of messages in transit, kept by a machine.
    Queue,
    Variable,
    /// Bookkeeping that is no token, such as "not yet started" or the rounds of a loop.
    Auxiliary,
    /// How often an end event was reached. Only [`Transition::observes`] writes it.
    Tally,
    /// A token that has gone where the net does not follow: into a call nested too deep, or into
    /// one instance more than the net has room for. A search stops before it.
    Overflow,
}

impl Role {
    /// A run is not finished while such a place is marked.
    pub fn is_token(self) -> bool {
        matches!(self, Role::Flow | Role::Inside | Role::Overflow)
    }

    /// Whether the place counts things, and so may grow without end.
    pub fn counts(self) -> bool {
        matches!(self, Role::Flow | Role::Inside | Role::Message)
    }
}

/// Gives meaning to the values of a place whose values are too many to list beforehand. It numbers
/// them as it meets them, so a value means something only within its own net.
pub trait Machine: Debug {
    /// The value after `input`, or `None` if the input is not possible now.
    fn next(&self, value: u32, input: Input) -> Option<u32>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A message is put on this message place.
    Send(PlaceId),
    Receive(PlaceId),
    /// What a rule sees of a step.
    Letter(u32),
}

impl Net {
    pub fn add_place(
        &mut self,
        role: Role,
        element: ElementId,
        instance: InstanceId,
        initial: u32,
    ) -> PlaceId {
        self.initial.push(initial);
        self.places.push(Place {
            role,
            element,
            instance,
            machine: None,
        })
    }

    pub fn places_where(&self, wanted: impl Fn(Role) -> bool) -> Vec<PlaceId> {
        self.places
            .iter_enumerated()
            .filter(|(_, place)| wanted(place.role))
            .map(|(id, _)| id)
            .collect()
    }

    pub fn is_petri(&self) -> bool {
        self.finals.is_some()
    }

    /// A run that has no step left is finished where this holds, and stuck elsewhere.
    pub fn at_rest(&self) -> Guard {
        self.finals
            .clone()
            .unwrap_or_else(|| Guard::empty(self.places_where(Role::is_token)))
    }

    /// Holds where a run may end: at rest, and for a diagram also with nothing that starts without
    /// a token.
    pub fn finished(&self) -> Guard {
        let is_token = |place: PlaceId| self.places[place].role.is_token();
        let starters = self
            .transitions
            .iter()
            .filter(|it| !self.is_petri() && !it.takes.iter().any(|it| is_token(it.0)));
        let starts = starters.map(|it| {
            it.enabling()
                .moved(&|place| (!is_token(place)).then_some(place))
        });
        self.at_rest()
            .and(Guard::all(starts.map(|start| match start {
                Guard::Within(place, 1, u32::MAX) => Guard::empty([place]),
                start => !start,
            })))
    }

    /// Whether the state is not [`Self::at_rest`].
    pub fn has_tokens(&self, state: &State) -> bool {
        match &self.finals {
            Some(finals) => !finals.holds(self, state),
            None => self
                .places
                .iter()
                .zip(state)
                .any(|(place, &value)| value > 0 && place.role.is_token()),
        }
    }

    /// The message of a choreography that a step sends: one that goes from participant to
    /// participant, not from a node.
    pub fn exchange(&self, label: &Label) -> Option<ElementId> {
        let is_pool = |end: ElementId| self.elements[end].kind == ElementKind::Pool;
        let joins_pools = |flow: &ElementId| {
            self.elements[*flow]
                .ends
                .is_some_and(|it| is_pool(it.0) && is_pool(it.1))
        };
        label
            .sends
            .iter()
            .copied()
            .find(joins_pools)
            .filter(|_| !self.is_petri())
    }

    /// Whether every rule sees the step: it completes a task, or sends a message of a choreography.
    pub fn is_visible(&self, label: &Label) -> bool {
        let is_task = |element: &ElementId| self.elements[*element].kind == ElementKind::Task;
        label.completes.iter().any(is_task) || self.exchange(label).is_some()
    }

    pub fn label(&self, step: &Step) -> &Label {
        &self.transitions[step.transition].label
    }

    /// The phrases of the named elements among these, or of all if none has a name.
    pub fn landmarks(&self, elements: &[ElementId]) -> Vec<&str> {
        let elements = elements.iter().map(|&element| &self.elements[element]);
        let any_named = elements.clone().any(|element| !element.name.is_empty());
        elements
            .filter(|element| !any_named || !element.name.is_empty())
            .map(|element| &element.phrase[..])
            .collect()
    }

    /// The sequence flows that a step gives a token.
    pub fn filled(&self, step: &Step) -> Vec<ElementId> {
        let transition = &self.transitions[step.transition];
        let mut flows = transition.label.fills.clone();
        flows.extend(
            transition
                .picked(&step.picks)
                .map(|place| self.places[place].element),
        );
        flows
    }
}
