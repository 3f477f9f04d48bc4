//! The drawing of a net. `shapes` says where everything goes, and `viewer` writes that for the
//! page.
//!
//! The *nodes* of a net are numbered like its elements: the transitions first, then the places.

mod shapes;
mod viewer;

pub use viewer::draw;

use super::{Arc, PetriNet, Point};
use shapes::{Drawing, drawing, saved_positions};

/// Left of and above a net that is saved with new positions.
const SHEET_MARGIN: f64 = 40.0;

/// The net with a position for every node: the file's own if it has them all, and else those of its
/// drawing.
pub fn placed(mut net: PetriNet) -> PetriNet {
    if saved_positions(&net).is_some() {
        return net;
    }
    let Drawing { shapes, bends } = drawing(&net);
    let on_sheet = |(x, y): Point| (x.round() + SHEET_MARGIN, y.round() + SHEET_MARGIN);
    let arcs: Vec<Arc> = net.arcs().collect();
    for (arc, bends) in arcs.into_iter().zip(bends) {
        let key = (arc.transition, arc.place, arc.kind);
        net.arc_graphics.entry(key).or_default().bends = bends.into_iter().map(on_sheet).collect();
    }
    let mut middles = shapes.iter().map(|shape| on_sheet(shape.middle));
    for transition in &mut net.transitions {
        transition.at = middles.next();
    }
    for place in &mut net.places {
        place.at = middles.next();
    }
    net
}
