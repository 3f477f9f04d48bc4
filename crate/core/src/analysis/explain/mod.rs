//! Says why a run goes wrong, in the diagram's own words.

mod cause;
mod dead;
mod doubling;
mod history;
mod lack;
mod livelock;
pub(super) mod petri;
mod stuck;

pub(super) use dead::dead;
pub(super) use doubling::doubling;
pub use lack::{Lack, held, lacks, waiting};
pub(super) use livelock::livelock;
pub(super) use stuck::{deadlock, undelivered};

use crate::net::{ElementId, Net, PlaceId};

fn phrase(net: &Net, element: ElementId) -> &str {
    &net.elements[element].phrase
}

/// The element that a flow comes from, or the place's own element.
fn source(net: &Net, place: PlaceId) -> ElementId {
    let element = net.places[place].element;
    net.elements[element].ends.map_or(element, |(source, _)| source)
}
