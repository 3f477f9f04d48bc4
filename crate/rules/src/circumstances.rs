//! What a counterexample's steps do not show: what is missing from it, and the data at its end.

use faultline_base::text::{capitalized, listed};
use faultline_bpmn::data::Data;
use faultline_check::net::{ElementId, Net, PlaceId, Step};
use faultline_check::property::{Atom, Property};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// Sentences, each after a space.
pub fn circumstances(property: &Property, net: &Net, data: &Data, steps: &[Step]) -> String {
    let each = steps.iter().flat_map(|step| {
        [
            net.label(step).completes.clone(),
            net.label(step).sends.clone(),
            net.filled(step),
        ]
    });
    let happened: FxHashSet<ElementId> = each.flatten().collect();
    // An event that some edge needs to be absent could have saved the run.
    let saving = property
        .automaton
        .states
        .iter()
        .flat_map(|state| &state.edges)
        .fold(0, |atoms, edge| atoms | edge.without);
    let (mut missing, mut is_read) = (IndexSet::new(), vec![false; net.places.len()]);
    for (bit, atom) in property.atoms.iter().enumerate() {
        match atom {
            Atom::Fires(elements) | Atom::HasFired(elements) if saving >> bit & 1 == 1 => {
                let is_missing = !elements.iter().any(|element| happened.contains(element));
                let phrases = elements
                    .iter()
                    .filter(|_| is_missing)
                    .map(|&element| &net.elements[element].phrase);
                missing.extend(phrases);
            }
            Atom::State(guard) | Atom::Becomes(guard) => {
                guard.reads(&mut |place| is_read[place.index()] = true)
            }
            _ => {}
        }
    }
    let mut sentences = String::new();
    if !missing.is_empty() {
        let verb = if missing.len() == 1 { "does" } else { "do" };
        sentences += &format!(
            " {} {verb} not happen in it.",
            capitalized(&listed(missing, "and"))
        );
    }
    let end = net
        .run(&net.initial, steps)
        .unwrap_or_else(|| net.initial.clone());
    let read = data
        .variables
        .iter()
        .enumerate()
        .filter(|&(at, _)| is_read[at]);
    let values = listed(
        read.map(|(at, variable)| {
            format!(
                "{} is {}",
                variable.name,
                variable.values[end[PlaceId::new(at)] as usize]
            )
        }),
        "and",
    );
    if !values.is_empty() {
        sentences += &format!(" By then, {values}.");
    }
    sentences
}
