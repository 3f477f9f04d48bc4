//! Finds out why a run goes wrong, and what is to blame.
//!
//! A net whose notation has an [`Explainer`](crate::net::Explainer) is explained by that. In any
//! other, tokens are followed back through the run's causal [`History`].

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

use super::fault::{Evidence, Fault};
use super::wording;
use crate::net::{CanEndWell, ElementId, Explanation, Net, PlaceId, State, Step};
use fixedbitset::FixedBitSet;

/// The explanation of a state in which tokens or messages are left.
pub struct Leftovers {
    /// The places that it is about. A state in which they are empty may have another cause. Without
    /// any, no other cause is looked for.
    pub places: Vec<PlaceId>,
    pub evidence: Evidence,
}

fn worded(explanation: Explanation, run: Vec<Step>) -> Evidence {
    Evidence::new(Fault::Worded(explanation), run)
}

/// `run` ends with the step that brings a second token to one of the `counted` places.
pub(super) fn second_token(net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence> {
    match net.notation.explainer {
        Some(explainer) => Some(worded(explainer.second_token(net, &run, counted), run)),
        None => second_token::explain(net, run, counted),
    }
}

/// `run` ends in a state that is stuck.
pub(super) fn deadlock(net: &Net, run: Vec<Step>, can_end_well: CanEndWell) -> Option<Leftovers> {
    match net.notation.explainer {
        Some(explainer) => Some(Leftovers {
            places: Vec::new(),
            evidence: worded(explainer.deadlock(net, &run, can_end_well), run),
        }),
        None => deadlock::explain(net, run, can_end_well),
    }
}

/// Explains a stuck run without knowing from where it could have ended well.
pub(super) fn plain_deadlock(net: &Net, run: Vec<Step>) -> Option<Evidence> {
    Some(deadlock(net, run, &|_| false)?.evidence)
}

/// `run` finishes with a message on one of the places `messages`.
pub(super) fn undelivered(
    net: &Net,
    run: Vec<Step>,
    messages: &[PlaceId],
    can_end_well: CanEndWell,
) -> Option<Leftovers> {
    match net.notation.explainer {
        Some(explainer) => Some(Leftovers {
            places: messages.to_vec(),
            evidence: worded(explainer.undelivered(net, &run, messages), run),
        }),
        None => undelivered::explain(net, run, messages, can_end_well),
    }
}

/// What must run and never does, by cause. `live` has every transition that can fire.
pub(super) fn dead(net: &Net, live: &FixedBitSet) -> Vec<Evidence> {
    let Some(explainer) = net.notation.explainer else {
        return dead::explain(net, live);
    };
    let explanation = explainer.dead(net, live);
    Vec::from_iter(explanation.map(|explanation| worded(explanation, Vec::new())))
}

/// What the element lacks in this state, as a sentence. `None` if it can fire, or has no step of
/// its own.
pub fn waiting(net: &Net, state: &State, element: ElementId) -> Option<String> {
    if let Some(explainer) = net.notation.explainer {
        return explainer.waiting(net, state, element);
    }
    let lacks = lack::of_element(net, state, element)?;
    Some(wording::waiting(net, element, &lacks))
}

/// The element that the place's flow comes from, or else the place's own element.
fn source(net: &Net, place: PlaceId) -> ElementId {
    net.source_of(net.places[place].element)
}
