//! What a front end supplies so that results are told in the terms of its own files.
//!
//! Code that treats models differently asks for one of these properties, and never for the format.

use super::{ElementId, Net, PlaceId, State, Step};
use fixedbitset::FixedBitSet;
use std::fmt::Debug;

#[derive(Debug)]
pub struct Notation {
    pub token_holders: TokenHolders,
    pub must_run: MustRun,
    pub vocabulary: Vocabulary,
    /// Without, faults are explained in terms of activities, events, gateways and flows.
    pub explainer: Option<&'static dyn Explainer>,
}

/// A sentence, and the elements that it names.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub message: String,
    pub elements: Vec<ElementId>,
}

/// Tells whether a run can still end well from a state.
pub type CanEndWell<'a> = &'a dyn Fn(&State) -> bool;

/// Puts faults into a front end's own words.
pub trait Explainer: Debug + Sync {
    /// `run` ends with the step that brings a second token to one of the `counted` places.
    fn second_token(&self, net: &Net, run: &[Step], counted: &[PlaceId]) -> Explanation;

    /// `run` ends in a state that is stuck.
    fn deadlock(&self, net: &Net, run: &[Step], can_end_well: CanEndWell) -> Explanation;

    /// `run` finishes with a message on one of the places `messages`.
    fn undelivered(&self, net: &Net, run: &[Step], messages: &[PlaceId]) -> Explanation;

    /// What must run and never does, if anything. `live` has every transition that can fire.
    fn dead(&self, net: &Net, live: &FixedBitSet) -> Option<Explanation>;

    /// What the element lacks in this state, as a sentence.
    fn waiting(&self, net: &Net, state: &State, element: ElementId) -> Option<String>;
}

/// The sentence for each check that holds.
#[derive(Debug)]
pub struct Claims {
    pub safe: &'static str,
    pub completes: &'static str,
    pub ends_once: &'static str,
    pub no_dead_activities: &'static str,
}

/// Where a picture of the model shows a token that waits between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenHolders {
    /// On the flow that leads to the node which will take it.
    Flows,
    /// On a place, whose outgoing flows lead to the nodes that may take it.
    Places,
}

/// What the check on dead activities is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MustRun {
    Activities,
    /// Those that no rule sees too.
    Transitions,
}

#[derive(Debug)]
pub struct Vocabulary {
    pub claims: Claims,
    /// The sentence for a run that has finished.
    pub finished: &'static str,
    /// The sentence for a stuck run in which no element can be said to wait.
    pub stuck: Option<&'static str>,
    /// The one verb for every step. Without it, the verb depends on the kind of the element.
    pub step_verb: Option<Verb>,
}

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    /// As in "fires".
    pub present: &'static str,
    /// As in "firing".
    pub gerund: &'static str,
}

/// Activities, events and gateways that are joined by flows. A net has this notation unless its
/// front end gives it another.
pub static PROCESS: Notation = Notation {
    token_holders: TokenHolders::Flows,
    must_run: MustRun::Activities,
    vocabulary: Vocabulary {
        claims: Claims {
            safe: "No sequence flow ever has two tokens.",
            completes: "Every run can finish.",
            ends_once: "No end event is reached twice.",
            no_dead_activities: "Every activity runs in some run.",
        },
        finished: "No token is left.",
        stuck: None,
        step_verb: None,
    },
    explainer: None,
};

impl Default for &'static Notation {
    fn default() -> Self {
        &PROCESS
    }
}
