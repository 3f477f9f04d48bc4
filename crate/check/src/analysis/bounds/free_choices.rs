//! A net that forgets what a run knows of its variables, wherever that cannot matter to finishing.
//!
//! Fifty variables that are each tested twice make 2^50 states, and none of them is needed to see
//! that every run ends. Without some knowledge the net has more runs, so what never happens in it never
//! happens. It also finishes only if the model does, provided that each choice which reads that
//! knowledge has a flow for every value and lies on no cycle. Where a way to finish takes a flow that
//! the model does not, take another one and look for a new way. That happens only finitely often.

use super::localized::Localized;
use crate::net::{Net, Op, PlaceId, Role};
use faultline_base::graph::{reachable, strong_components};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// `None` if nothing can be forgotten. The argument holds only if the result is bounded.
pub fn with_free_choices(net: &Net) -> Option<Rc<Net>> {
    let mut forgotten = net.places_where(|role| role == Role::Knowledge);
    // In a net that has forgotten already, nothing reads those places.
    let mut read = FixedBitSet::with_capacity(net.places.len());
    for transition in &net.transitions {
        transition
            .guard
            .reads(&mut |place| read.insert(place.index()));
    }
    let is_read = |places: &[PlaceId]| places.iter().any(|place| read.contains(place.index()));
    if !is_read(&forgotten) || !net.replications.is_empty() {
        return None;
    }
    let cyclic = cyclic_transitions(net);
    let repeated = net
        .transitions
        .iter_enumerated()
        .filter(|(id, _)| cyclic.contains(id.index()));
    let mut kept = FxHashSet::from_iter(repeated.map(|(_, transition)| transition.label.element));
    kept.extend(&net.partial_choices);
    let mut needed = Vec::new();
    let mut sources = vec![Vec::new(); net.places.len()];
    for transition in &net.transitions {
        if kept.contains(&transition.label.element) {
            transition.guard.reads(&mut |place| needed.push(place));
        }
        for effect in &transition.effects {
            effect
                .when
                .reads(&mut |source| sources[effect.place.index()].push(source));
        }
    }
    let needed = reachable(needed, |place: PlaceId| {
        sources[place.index()].iter().copied()
    });
    forgotten.retain(|place| !needed.contains(place));
    let free = Localized::new(net, &forgotten);
    let keeps_the_rest = net
        .places
        .indices()
        .filter(|&place| !free.tracks(place))
        .count()
        == forgotten.len();
    (keeps_the_rest && is_read(&forgotten)).then_some(free.net)
}

/// Those on a cycle of the graph that leads from a step to whatever takes or clears what it gives.
fn cyclic_transitions(net: &Net) -> FixedBitSet {
    let count = net.transitions.len();
    let vertex = |place: PlaceId| count + place.index();
    let mut edges = Vec::new();
    for (own, transition) in net.transitions.iter().enumerate() {
        edges.extend(transition.taken_places().map(|place| (vertex(place), own)));
        edges.extend(transition.branch_places().map(|place| (own, vertex(place))));
        for effect in &transition.effects {
            match effect.op {
                _ if net.places[effect.place].role.is_data() => {}
                Op::Set(0) | Op::Drop => edges.push((vertex(effect.place), own)),
                _ => edges.push((own, vertex(effect.place))),
            }
        }
        // A step that takes nothing can be repeated as it is.
        if transition.takes.is_empty() {
            edges.extend(
                transition
                    .needed_places()
                    .flat_map(|place| [(vertex(place), own), (own, vertex(place))]),
            );
        }
    }
    let components = strong_components(count + net.places.len(), &mut edges.into_iter());
    let mut cyclic = FixedBitSet::with_capacity(count + net.places.len());
    cyclic.extend(
        components
            .into_iter()
            .filter(|members| members.len() > 1)
            .flatten(),
    );
    cyclic
}
