//! Pairs the steps at which the two versions take in values.
//!
//! Tasks are paired by what they show, and silent steps by their names. Code that only one version
//! runs is taken to change nothing, since there is nothing to compare its values with.

use super::super::instructions::Occasion;
use crate::Document;
use faultline_bpmn::data::program::{Cause, Operation};
use faultline_check::equivalence::LabelledNet;
use faultline_check::net::{Phase, TransitionId};
use std::collections::BTreeSet;

pub struct Pairing {
    pub occasion: Option<Occasion>,
    /// Whether both versions take in values on that occasion.
    pub is_shared: bool,
}

/// By side and transition.
pub fn of_transitions(documents: [&Document; 2], subjects: &[LabelledNet; 2]) -> [Vec<Pairing>; 2] {
    let mut intakes = [0, 1].map(|side| {
        let LabelledNet { net, actions } = &subjects[side];
        let intake = |id: TransitionId| {
            let name = &net.elements[net.transitions[id].label.element].name;
            takes_in_values(documents[side], id).then(|| match actions[id] {
                Some(action) => Occasion::Visible(action),
                None => Occasion::Silent(Some(name.clone())),
            })
        };
        Vec::from_iter(actions.indices().map(intake))
    });
    let namesakes = shared(&intakes);
    for intake in intakes.iter_mut().flatten().flatten() {
        if matches!(intake, Occasion::Silent(_)) && !namesakes.contains(intake) {
            *intake = Occasion::Silent(None);
        }
    }
    let shared = shared(&intakes);
    [0, 1].map(|side| {
        let transitions = intakes[side].iter().zip(&subjects[side].actions);
        let pairings = transitions.map(|(intake, action)| {
            let intake = intake.clone().filter(|intake| shared.contains(intake));
            Pairing {
                is_shared: intake.is_some(),
                occasion: action.map(Occasion::Visible).or(intake),
            }
        });
        pairings.collect()
    })
}

fn shared(intakes: &[Vec<Option<Occasion>>; 2]) -> BTreeSet<Occasion> {
    let distinct = |own: &Vec<Option<Occasion>>| own.iter().flatten().cloned().collect();
    let [old, new]: [BTreeSet<Occasion>; 2] = intakes.each_ref().map(distinct);
    &old & &new
}

fn takes_in_values(document: &Document, transition: TransitionId) -> bool {
    let Some(program) = document.data.program() else {
        return false;
    };
    let label = &document.net.transitions[transition].label;
    let occurrences = document.trail.of(transition).iter();
    let mut operations = occurrences.flat_map(|at| program.at(at.node, at.moment));
    !label.sets.is_empty() && label.phase != Phase::Setup
        || operations.any(|operation| match operation {
            Operation::Change { cause, .. } => *cause != Cause::Renewed,
            Operation::Assign { .. } => true,
            Operation::Assume(_) | Operation::Read(_) | Operation::Pass { .. } => false,
        })
}
