//! Says why a run goes wrong, in the diagram's own words.

mod cause;
mod dead;
mod doubling;
mod history;
mod lack;
mod livelock;
pub(super) mod petri;
mod stuck;

pub(super) use dead::blockages;
pub use lack::{Lack, held, lacks, waiting};
pub(super) use livelock::livelock;

use super::fault::{Evidence, Fault};
use super::outcome::Explanation;
use crate::net::{ElementId, Net, PlaceId, State, Step};

pub(super) fn of_net(explanation: Explanation, run: Vec<Step>) -> Evidence {
    Evidence {
        fault: Fault::Worded(explanation),
        run,
        premise: None,
    }
}

/// `run` ends with the step that brings a second token to one of the `counted` places.
pub(super) fn doubling(net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence> {
    match net.is_petri() {
        true => Some(of_net(petri::doubling(net, &run, counted), run)),
        false => doubling::doubling(net, run, counted),
    }
}

/// The tokens that the explanation is about, and the explanation. `is_fine` tells the states that
/// can finish.
pub(super) fn deadlock(
    net: &Net,
    run: Vec<Step>,
    is_fine: &dyn Fn(&State) -> bool,
) -> Option<(Vec<PlaceId>, Evidence)> {
    match net.is_petri() {
        true => Some((Vec::new(), of_net(petri::deadlock(net, &run, is_fine), run))),
        false => stuck::deadlock(net, run, is_fine),
    }
}

/// The messages `among` these that the explanation is about, and the explanation.
pub(super) fn undelivered(
    net: &Net,
    run: Vec<Step>,
    among: &[PlaceId],
    is_fine: &dyn Fn(&State) -> bool,
) -> Option<(Vec<PlaceId>, Evidence)> {
    match net.is_petri() {
        true => Some((among.to_vec(), of_net(petri::undelivered(net, &run), run))),
        false => stuck::undelivered(net, run, among, is_fine)
            .map(|(message, evidence)| (vec![message], evidence)),
    }
}

fn phrase(net: &Net, element: ElementId) -> &str {
    &net.elements[element].phrase
}

/// The element that a flow comes from, or the place's own element.
fn source(net: &Net, place: PlaceId) -> ElementId {
    let element = net.places[place].element;
    net.elements[element]
        .ends
        .map_or(element, |(source, _)| source)
}
