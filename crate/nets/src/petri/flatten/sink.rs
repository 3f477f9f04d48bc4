//! A process ends with no token, where a workflow net ends with one on its sink place.

use super::Draft;
use crate::petri::reach::{SearchEffort, never, whole_space};
use crate::petri::{Marking, PetriNet, compile};
use faultline_check::engine::Budget;
use faultline_check::net::{Guard, TransitionId};
use std::rc::Rc;

/// The test that none of them fires early speaks of every place once for each.
const MAX_LAST_STEPS: usize = 100;

/// Adds a sink after the transitions that produce nothing, if they only ever take the last tokens.
pub fn add_if_exact(draft: &mut Draft, budget: &Budget) {
    let petri = &draft.petri;
    let last_steps: Vec<TransitionId> = petri
        .transitions
        .indices()
        .filter(|&id| {
            petri
                .inner_arcs(&petri.transitions[id].produces)
                .next()
                .is_none()
        })
        .collect();
    let has_sink = (1..=MAX_LAST_STEPS).contains(&last_steps.len())
        && petri.final_markings() == Some(vec![Marking::new()])
        && always_take_all(petri, &last_steps, budget);
    if !has_sink {
        return;
    }
    let sink = draft.add_helper_place("end");
    for id in last_steps {
        draft.petri.transitions[id].produces.push((sink, 1));
    }
    draft.petri.finals = draft.petri.exactly(&[(sink, 1)]);
}

/// Whether a brief search shows that none of these transitions ever leaves a token behind.
fn always_take_all(petri: &PetriNet, transitions: &[TransitionId], budget: &Budget) -> bool {
    let net = Rc::new(compile(petri));
    let leaves_tokens = Guard::any(transitions.iter().map(|&id| {
        let taken: Marking = petri.inner_arcs(&petri.transitions[id].consumes).collect();
        net.transitions[id].enabling().and(!petri.exactly(&taken))
    }));
    let space = whole_space(&net, SearchEffort::Brief, budget);
    space.and_then(|mut space| never(&mut *space, &leaves_tokens)) == Ok(true)
}
