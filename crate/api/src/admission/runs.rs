//! A system as the session of its first member, and its runs as that one's and in words.

use crate::Session;
use faultline_check::analysis::Outcome;
use faultline_check::net::{Net, Step};
use faultline_nets::admission::{ComposedSystem, Member};
use std::rc::Rc;

impl Session {
    /// The same model, of which this net is the first member.
    pub(super) fn running(&self, net: Rc<Net>) -> Self {
        let (model, data, names) = (self.model.clone(), self.data.clone(), self.names.clone());
        Self {
            net,
            model,
            data,
            names,
            texts: Vec::new(),
            problems: Vec::new(),
            assumptions: Vec::new(),
            ..*self
        }
    }
}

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
/// run in `session`.
pub fn own_part(system: &ComposedSystem, session: &Session, mut outcome: Outcome) -> Outcome {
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
    let (net, steps) = (&session.net, own(&outcome.steps));
    outcome.loop_start = outcome
        .loop_start
        .map(|start| own(&outcome.steps[..start]).len())
        .filter(|&it| it < steps.len());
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
