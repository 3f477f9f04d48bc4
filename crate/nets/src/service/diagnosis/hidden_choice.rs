//! A choice that the service makes alone, and of which no partner learns in time.

use super::HiddenChoice;
use super::uncontrollable::ServiceStep;
use crate::service::EventId;
use crate::service::inner_graph::InnerState;
use crate::service::knowledge::{KnowledgeSpace, Situation};
use crate::service::synthesis::{ROOT, find_partner};
use faultline_check::engine::Bounded;
use faultline_check::engine::explicit::StepEdge;

/// How many outcomes a sentence names.
const MAX_OUTCOMES: usize = 4;
/// How far the partners of the outcomes are compared.
const MAX_EVENTS: usize = 32;

/// `steps` are those that the service can take by itself in `state`. A single one is in a race with
/// the steps that wait for the partner.
pub fn hidden_choice(
    space: &mut KnowledgeSpace,
    state: InnerState,
    steps: &[ServiceStep],
) -> Bounded<HiddenChoice> {
    let mut options: Vec<StepEdge> = steps.iter().map(|step| step.edge).collect();
    let is_race = steps.len() == 1;
    if is_race {
        for &edge in space.inner.edges(state) {
            if edge.step != steps[0].edge.step && space.inner.exchange(edge).needs_partner() {
                options.push(edge);
            }
        }
    }
    let duties = differing_duties(space, &steps[..steps.len().min(MAX_OUTCOMES)])?;
    Ok(HiddenChoice {
        is_race,
        options,
        duties,
    })
}

/// What the partner of each outcome does at the first point where they differ. It is empty if they
/// do not, or if an outcome has no partner.
fn differing_duties(
    space: &mut KnowledgeSpace,
    outcomes: &[ServiceStep],
) -> Bounded<Vec<Option<EventId>>> {
    let mut plans = Vec::new();
    for outcome in outcomes {
        match first_events(space, outcome.to)? {
            Some(plan) => plans.push(plan),
            None => return Ok(Vec::new()),
        }
    }
    for position in 0..MAX_EVENTS {
        let duties: Vec<_> = plans
            .iter()
            .map(|plan| plan.get(position).copied())
            .collect();
        if duties.iter().any(|duty| *duty != duties[0]) {
            return Ok(duties);
        }
    }
    Ok(Vec::new())
}

/// The first events of a partner that knows the situation, if there is one.
fn first_events(space: &mut KnowledgeSpace, from: Situation) -> Bounded<Option<Vec<EventId>>> {
    let Some(partner) = find_partner(space, from)? else {
        return Ok(None);
    };
    let mut events = Vec::new();
    let mut node = ROOT;
    while events.len() < MAX_EVENTS
        && let Some((event, target)) = partner.edges(node).next()
    {
        events.push(event);
        node = target;
    }
    Ok(Some(events))
}
