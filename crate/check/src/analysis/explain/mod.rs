//! Finds out why a run goes wrong, and what is to blame.
//!
//! A check hands the run to the [`Explainer`] of the net's notation. The one for process diagrams
//! is here. It follows tokens back through the run's causal [`History`].

mod cause;
mod dead;
mod deadlock;
mod history;
mod lack;
mod livelock;
mod second_token;
mod undelivered;
mod waiter;

pub use history::History;
pub use lack::{Lack, held, lacks};

pub(super) use dead::{blockages, unreached};
pub(super) use livelock::livelock;

use super::fault::Evidence;
use super::wording;
use crate::net::{ElementId, Net, PlaceId, State, Step};
use fixedbitset::FixedBitSet;
use std::fmt::Debug;

/// Tells whether a run can still end well from a state.
pub type CanEndWell<'a> = &'a dyn Fn(&State) -> bool;

/// The explanation of a state in which tokens or messages are left.
pub struct Leftovers {
    /// The places that it is about. A state in which they are empty may have another cause. Without
    /// any, no other cause is looked for.
    pub places: Vec<PlaceId>,
    pub evidence: Evidence,
}

/// Explains faults in the terms of one notation.
pub trait Explainer: Debug + Sync {
    /// `run` ends with the step that brings a second token to one of the `counted` places.
    fn second_token(&self, net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence>;

    /// `run` ends in a state that is stuck.
    fn deadlock(&self, net: &Net, run: Vec<Step>, can_end_well: CanEndWell) -> Option<Leftovers>;

    /// `run` finishes with a message on one of the places `messages`.
    fn undelivered(
        &self,
        net: &Net,
        run: Vec<Step>,
        messages: &[PlaceId],
        can_end_well: CanEndWell,
    ) -> Option<Leftovers>;

    /// What must run and never does, by cause. `live` has every transition that can fire.
    fn dead(&self, net: &Net, live: &FixedBitSet) -> Vec<Evidence>;

    /// See [`waiting`].
    fn waiting(&self, net: &Net, state: &State, element: ElementId) -> Option<String>;
}

/// What the element lacks in this state, as a sentence. `None` if it can fire, or has no step of
/// its own.
pub fn waiting(net: &Net, state: &State, element: ElementId) -> Option<String> {
    net.notation.explainer.waiting(net, state, element)
}

/// Explains a stuck run without knowing from where it could have ended well.
pub(super) fn plain_deadlock(net: &Net, run: Vec<Step>) -> Option<Evidence> {
    let leftovers = net.notation.explainer.deadlock(net, run, &|_| false)?;
    Some(leftovers.evidence)
}

/// Explains in terms of activities, events, gateways and flows.
#[derive(Debug)]
pub struct ProcessExplainer;

impl Explainer for ProcessExplainer {
    fn second_token(&self, net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence> {
        second_token::explain(net, run, counted)
    }

    fn deadlock(&self, net: &Net, run: Vec<Step>, can_end_well: CanEndWell) -> Option<Leftovers> {
        deadlock::explain(net, run, can_end_well)
    }

    fn undelivered(
        &self,
        net: &Net,
        run: Vec<Step>,
        messages: &[PlaceId],
        can_end_well: CanEndWell,
    ) -> Option<Leftovers> {
        undelivered::explain(net, run, messages, can_end_well)
    }

    fn dead(&self, net: &Net, live: &FixedBitSet) -> Vec<Evidence> {
        dead::explain(net, live)
    }

    fn waiting(&self, net: &Net, state: &State, element: ElementId) -> Option<String> {
        let lacks = lack::of_element(net, state, element)?;
        Some(wording::waiting(net, element, &lacks))
    }
}

/// The element that the place's flow comes from, or else the place's own element.
fn source(net: &Net, place: PlaceId) -> ElementId {
    net.source_of(net.places[place].element)
}
