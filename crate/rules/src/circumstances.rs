//! What a counterexample's steps do not show: what is missing from it, and the data at its end.

use faultline_base::text::{capitalized, listed};
use faultline_bpmn::data::Data;
use faultline_check::net::{ElementId, Net, PlaceId, Step};
use faultline_check::property::{Atom, Property};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// Sentences, each after a space.
pub fn circumstances(property: &Property, net: &Net, data: &Data, steps: &[Step]) -> String {
    let mut sentences = String::new();
    let missing = missing_events(property, net, steps);
    if !missing.is_empty() {
        let verb = if missing.len() == 1 { "does" } else { "do" };
        let subject = capitalized(&listed(missing, "and"));
        sentences += &format!(" {subject} {verb} not happen in it.");
    }
    let values = final_values(property, net, data, steps);
    if !values.is_empty() {
        sentences += &format!(" By then, {}.", listed(values, "and"));
    }
    sentences
}

/// The phrases of the events that could have saved the run: those that do not happen in it, and
/// that some edge of the automaton needs to be absent.
fn missing_events<'a>(property: &Property, net: &'a Net, steps: &[Step]) -> IndexSet<&'a str> {
    let happened: FxHashSet<ElementId> =
        steps.iter().flat_map(|step| net.happenings(step)).collect();
    let edges = property
        .automaton
        .states
        .iter()
        .flat_map(|state| &state.edges);
    let saving = edges.fold(0, |atoms, edge| atoms | edge.without);
    let mut missing = IndexSet::new();
    for (bit, atom) in property.atom_bits() {
        let elements = atom.elements();
        if saving & bit != 0 && !elements.iter().any(|element| happened.contains(element)) {
            missing.extend(elements.iter().map(|&element| net.phrase(element)));
        }
    }
    missing
}

/// `name is value` at the end of the run, for each variable that the rule reads.
fn final_values(property: &Property, net: &Net, data: &Data, steps: &[Step]) -> Vec<String> {
    let mut is_read = vec![false; net.places.len()];
    for guard in property.atoms.iter().filter_map(Atom::guard) {
        guard.reads(&mut |place| is_read[place.index()] = true);
    }
    let end = net.run(&net.initial, steps);
    let end = end.as_ref().unwrap_or(&net.initial);
    let mut values = Vec::new();
    for (index, variable) in data.variables.iter().enumerate() {
        if is_read[index] {
            let value = &variable.values[end[PlaceId::new(index)] as usize];
            values.push(format!("{} is {value}", variable.name));
        }
    }
    values
}
