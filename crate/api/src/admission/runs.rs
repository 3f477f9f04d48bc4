//! A run of several services together: in words, and as a run of the first of them.

use crate::Document;
use faultline_check::analysis::Outcome;
use faultline_check::net::Step;
use faultline_nets::admission::{ComposedSystem, Member};

pub fn in_words(system: &ComposedSystem, members: &[Member<'_>], run: &[Step]) -> Vec<String> {
    let executors = Vec::from_iter(members.iter().map(|member| member.service.executor()));
    let parts = run.iter().flat_map(|step| {
        system.origin[step.transition]
            .iter()
            .map(move |&part| (part, step))
    });
    let words = |((member, transition), step): ((usize, _), &Step)| {
        let deed = executors[member].describe(&Step {
            transition,
            picks: step.picks.clone(),
        });
        format!("{}: {deed}", members[member].name)
    };
    parts.map(words).collect()
}

/// The outcome with only the steps and elements of the first member. It keeps no steps that do not
/// run in `document`.
pub fn own_part(system: &ComposedSystem, document: &Document, mut outcome: Outcome) -> Outcome {
    let own = |run: &[Step]| -> Vec<Step> {
        let step = |step: &Step| {
            let &(_, transition) = system.origin[step.transition]
                .first()
                .filter(|(member, _)| *member == 0)?;
            Some(Step {
                transition,
                picks: step.picks.clone(),
            })
        };
        run.iter().filter_map(step).collect()
    };
    let (net, steps) = (&document.net, own(&outcome.steps));
    outcome.loop_start = outcome
        .loop_start
        .map(|start| own(&outcome.steps[..start]).len())
        .filter(|&start| start < steps.len());
    outcome
        .elements
        .retain(|id| net.elements.iter().any(|element| element.id == *id));
    outcome.trace = steps
        .iter()
        .map(|step| net.elements[net.label(step).element].id.clone())
        .collect();
    outcome.steps = if net.run(&net.initial, &steps).is_some() {
        steps
    } else {
        Vec::new()
    };
    outcome
}
