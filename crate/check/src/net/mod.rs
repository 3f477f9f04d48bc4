//! The one net that every input compiles to, and its firing rule.
//!
//! A state gives each place a number: a count of tokens, a variable's value, or the state of a
//! [`Machine`]. An inclusive split is one transition whose [`Branching`] is decided by the step.
//! Splitting it into several transitions was rejected, because their inner states would have to be
//! hidden from every count and color.

mod action;
mod element;
mod ending;
mod fire;
mod guard;
mod guard_notation;
mod notation;
mod replication;
mod transition;

pub use action::*;
pub use element::*;
pub use fire::*;
pub use guard::*;
pub use guard_notation::{Brackets, Connectives, GuardNotation};
pub use notation::*;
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
    /// The final markings, where the model names them. Any other is at rest when it has no token.
    pub finals: Option<Guard>,
    /// The interface of an open net.
    pub channels: Vec<Channel>,
    /// The step that ends a run in a final marking from which it could go on.
    pub stop: Option<TransitionId>,
    pub replications: Vec<Replication>,
    /// The choices that may have no flow for what is known of the variables.
    pub partial_choices: Vec<ElementId>,
    pub notation: &'static Notation,
}

/// A place of the interface.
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
    /// Marked while a run has ruled out some values of variables that have no place of their own.
    Knowledge,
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
    #[inline]
    pub fn is_token(self) -> bool {
        matches!(self, Role::Flow | Role::Inside | Role::Overflow)
    }

    /// Whether conditions read the place.
    #[inline]
    pub fn is_data(self) -> bool {
        matches!(self, Role::Variable | Role::Knowledge)
    }

    /// Whether the place counts things, and so may grow without end.
    #[inline]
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

/// What a step feeds a [`Machine`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A message is put on this message place.
    Send(PlaceId),
    Receive(PlaceId),
    /// A step happens, of which a rule's monitor gets the observation with this number.
    Observe(u32),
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

    pub fn shows_tokens_on_places(&self) -> bool {
        self.notation.token_holders == TokenHolders::Places
    }

    /// Whether the transition takes a token, and not only messages or auxiliary values.
    pub fn takes_token(&self, transition: &Transition) -> bool {
        let mut taken = transition.taken_places();
        taken.any(|place| self.places[place].role.is_token())
    }

    #[inline]
    pub fn label(&self, step: &Step) -> &Label {
        &self.transitions[step.transition].label
    }

    /// The sequence flows that a step gives a token.
    pub fn filled(&self, step: &Step) -> Vec<ElementId> {
        let transition = &self.transitions[step.transition];
        let mut flows = transition.label.fills.clone();
        for place in transition.picked(&step.picks) {
            flows.push(self.places[place].element);
        }
        flows
    }

    /// The nodes that a step completes, the flows that it fills, and the messages that it sends.
    pub fn happenings(&self, step: &Step) -> Vec<ElementId> {
        let label = self.label(step);
        [&label.completes[..], &self.filled(step), &label.sends].concat()
    }
}
