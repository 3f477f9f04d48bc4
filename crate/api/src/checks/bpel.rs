//! The checks of a BPEL process in the terms of its text.
//!
//! The checks run on a drawing of the process, so a fault may blame a gateway that the user never
//! wrote. Where the text has the cause, the fault is restated with that.

use crate::Document;
use faultline_base::text::{capitalized, listed};
use faultline_bpel::{Faults, obstacle};
use faultline_bpmn::{Model, NodeId, Problem};
use faultline_check::analysis::fault::{Evidence, Fault};
use faultline_check::analysis::{Check, Diagnosis, Explanation, Outcome, Verdict};
use faultline_check::net::{Element, ElementId, Net, Role};
use indexmap::IndexSet;

/// The faults that would end the process, and were still undecided when it was read.
#[derive(Default)]
pub(super) struct FatalFaults {
    /// Those that a run gets to.
    pub reached: Vec<Problem>,
    /// Why any is still undecided.
    pub undecided: Option<Outcome>,
}

pub(super) fn fatal_faults(document: &Document) -> FatalFaults {
    let candidates = &document.model.source_map.open_faults;
    if candidates.is_empty() || !document.is_runnable() {
        return FatalFaults::default();
    }
    let found = Faults::search(&document.net, candidates, document.budget());
    let undecided = found.limit.filter(|_| !found.open.is_empty()).map(|limit| {
        let reason = limit.reason(&document.net);
        let message = format!("It is not known whether a fault can end the process. {reason}");
        Outcome::new(Verdict::Unknown, message)
    });
    FatalFaults {
        reached: found.possible,
        undecided,
    }
}

pub(super) fn blame_source(model: &Model, net: &Net, diagnosis: &mut Diagnosis) {
    blame_links(model, net, diagnosis);
    blame_obstacles(model, net, diagnosis);
}

/// Where a run is stuck at links that never get a status, those are the fault, and not what a
/// gateway waits for.
fn blame_links(model: &Model, net: &Net, diagnosis: &mut Diagnosis) {
    let stuck = &mut diagnosis.outcomes[Check::Completes as usize];
    let Some(links) = awaited_links(model, net, stuck) else {
        return;
    };
    let explanation = Explanation {
        message: format!("The run is stuck. {}", links[0].message),
        elements: links
            .iter()
            .filter_map(|link| element_of(net, link))
            .collect(),
    };
    *stuck = Outcome {
        message: explanation.message.clone(),
        elements: links.iter().map(|link| link.element.clone()).collect(),
        ..stuck.clone()
    };
    let evidence = Evidence {
        fault: Fault::Worded(explanation),
        run: stuck.steps.clone(),
        premise: None,
    };
    let completes = Some(Check::Completes);
    diagnosis.faults.retain(|(check, _)| *check != completes);
    diagnosis.faults.push((completes, evidence));
}

/// The first group of links that never get a status, and that a token waits for at the end of the
/// outcome's run.
fn awaited_links<'a>(model: &'a Model, net: &Net, stuck: &Outcome) -> Option<&'a Vec<Problem>> {
    let groups = &model.source_map.undecided;
    if groups.is_empty() || stuck.verdict != Verdict::Violated {
        return None;
    }
    let end = net.run(&net.initial, &stuck.steps)?;
    let target = |flow: &Element| flow.ends.map(|(_, target)| &net.elements[target].id);
    let mut waiting: Vec<&String> = Vec::new();
    for place in net.places_where(|role| role == Role::Flow) {
        if end[place] > 0 {
            waiting.extend(target(&net.elements[net.places[place].element]));
        }
    }
    let is_awaited = |link: &Problem| {
        element_of(net, link).is_some_and(|element| {
            let element = &net.elements[element];
            waiting.contains(&target(element).unwrap_or(&element.id))
        })
    };
    groups.iter().find(|links| links.iter().any(is_awaited))
}

/// Where the text itself keeps an activity from running, that is the fault, and not what the
/// drawing lacks.
fn blame_obstacles(model: &Model, net: &Net, diagnosis: &mut Diagnosis) {
    let mut sentences = Vec::new();
    let mut is_restated = false;
    for (_, evidence) in &mut diagnosis.faults {
        let Fault::Dead { activities, .. } = &evidence.fault else {
            continue;
        };
        if let Some(explanation) = explain_dead(model, net, activities) {
            evidence.fault = Fault::Worded(explanation);
            is_restated = true;
        }
        sentences.push(evidence.explanation(net).message);
    }
    if is_restated {
        diagnosis.outcomes[Check::NoDeadActivities as usize].message = sentences.join(" ");
    }
}

fn explain_dead(model: &Model, net: &Net, activities: &[ElementId]) -> Option<Explanation> {
    // The nodes of the model are the first elements of the net.
    let node = |activity: &ElementId| NodeId::new(activity.index());
    let reason = obstacle(model, node(activities.first()?))?;
    let phrases: IndexSet<String> = activities
        .iter()
        .map(|activity| model.phrase(node(activity)))
        .collect();
    let subject = capitalized(&listed(phrases, "and"));
    let mut elements = activities.to_vec();
    if let Some(culprit) = element_of(net, &reason)
        && !elements.contains(&culprit)
    {
        elements.push(culprit);
    }
    Some(Explanation {
        message: format!("{subject} can never run. {}", reason.message),
        elements,
    })
}

fn element_of(net: &Net, problem: &Problem) -> Option<ElementId> {
    net.elements
        .position(|element| element.id == problem.element)
}
