//! Faults that `completes` cannot see, because an interrupting event from outside can always end
//! the run.
//!
//! Such an event is an *escape*: a cancellation, a timeout or an error that nothing in the model
//! has to throw. A deadlock from which only an escape leads on is *masked*. Where a model names its
//! final markings, those say how it may end, and none of this applies.

use super::examination::Findings;
use crate::analysis::explain::{blockages, plain_deadlock, unreached};
use crate::analysis::fault::{Cause, Evidence, Fault, Wait};
use crate::analysis::terminal_states;
use crate::engine::{Bounded, Budget, Space, Want, search};
use crate::net::{ElementId, ElementKind, Guard, Net, PlaceId, Role, Transition, TransitionId};
use fixedbitset::FixedBitSet;
use std::collections::BTreeSet;
use std::rc::Rc;

fn is_escape(net: &Net, transition: &Transition) -> bool {
    let label = &transition.label;
    let element = &net.elements[label.element];
    let starts_event_subprocess = element.kind == ElementKind::StartEvent
        && element.parent.is_some()
        && transition.takes.is_empty();
    label.external
        && !label.non_interrupting
        && (starts_event_subprocess || element.kind == ElementKind::BoundaryEvent)
}

/// The events of the escapes that pass the test, ascending.
fn escapes_where(net: &Net, test: &dyn Fn(TransitionId) -> bool) -> Vec<ElementId> {
    let mut events = BTreeSet::new();
    for (id, transition) in net.transitions.iter_enumerated() {
        if is_escape(net, transition) && test(id) {
            events.insert(transition.label.element);
        }
    }
    Vec::from_iter(events)
}

/// A run after which every token of a process waits at a join, and only an escape is left.
pub fn masked_deadlock(space: &mut dyn Space) -> Bounded<Option<Evidence>> {
    let net = space.net().clone();
    let has_escape = net.transitions.iter().any(|step| is_escape(&net, step));
    if net.has_final_markings() || !has_escape {
        return Ok(None);
    }
    let join_inputs = join_inputs(&net);
    let pools: BTreeSet<Option<ElementId>> = join_inputs
        .iter()
        .map(|&input| net.element_of(input).pool)
        .collect();
    for pool in pools {
        let waiting = space.select(space.all(), &all_wait_at_joins(&net, pool, &join_inputs))?;
        let own_steps = net.transitions.iter().filter(|transition| {
            let is_from_outside = is_escape(&net, transition) || transition.label.is_side_event();
            net.elements[transition.label.element].pool == pool && !is_from_outside
        });
        let stuck = space.select(waiting, &Guard::none_enabled(own_steps))?;
        if let Some(run) = space.run_to(stuck)?
            && let Some(deadlock) = plain_deadlock(&net, run)
            && let Some(masked) = as_masked(&net, deadlock)
        {
            return Ok(Some(masked));
        }
    }
    Ok(None)
}

fn join_inputs(net: &Net) -> BTreeSet<PlaceId> {
    let mut inputs = BTreeSet::new();
    for transition in &net.transitions {
        let element = &net.elements[transition.label.element];
        let is_parallel = element.kind == ElementKind::ParallelGateway;
        if element.threshold.is_some() || is_parallel && transition.takes.len() > 1 {
            inputs.extend(transition.needed_places());
        }
    }
    inputs
}

/// Holds where the pool has tokens, and all are on inputs of joins. Those that only say that a
/// subprocess runs do not count.
fn all_wait_at_joins(net: &Net, pool: Option<ElementId>, inputs: &BTreeSet<PlaceId>) -> Guard {
    let mut places = net.places_where(Role::is_token);
    places.retain(|&place| {
        let element = net.element_of(place);
        element.pool == pool && element.kind != ElementKind::Subprocess
    });
    let (at_joins, elsewhere): (Vec<PlaceId>, Vec<PlaceId>) =
        places.into_iter().partition(|place| inputs.contains(place));
    Guard::empty(elsewhere).and(Guard::marked(at_joins))
}

/// The deadlock with the escapes that lead out of it, if it lies at a join and there are any.
fn as_masked(net: &Net, deadlock: Evidence) -> Option<Evidence> {
    let is_at_join = match &deadlock.fault {
        Fault::Stuck {
            wait: Wait::For { inputs, missing },
            ..
        } => !inputs.is_empty() && !matches!(missing.cause, Cause::Waits(_)),
        Fault::Stuck { waiter, .. } => net.elements[*waiter].threshold.is_some(),
        _ => false,
    };
    if !is_at_join {
        return None;
    }
    let end = net.run(&net.initial, &deadlock.run)?;
    let escapes = escapes_where(net, &|id| net.is_ready(&net.transitions[id], &end));
    if escapes.is_empty() {
        return None;
    }
    let stuck = Box::new(deadlock.fault);
    Some(Evidence {
        fault: Fault::Masked { stuck, escapes },
        ..deadlock
    })
}

/// The end events of the main file that no run reaches, and a masked deadlock that is not the cause
/// of one.
pub fn hidden_faults(findings: &Findings, budget: &Budget) -> Vec<Evidence> {
    let mut masked = findings.masked_deadlock.clone();
    let mut found = Vec::new();
    if let Some(live) = &findings.live
        && !findings.net.has_final_markings()
    {
        found = unreachable_ends(findings, live, &mut masked, budget);
    }
    found.extend(masked);
    found
}

/// Takes the masked deadlock, if it is the cause of one.
fn unreachable_ends(
    findings: &Findings,
    live: &FixedBitSet,
    masked: &mut Option<Evidence>,
    budget: &Budget,
) -> Vec<Evidence> {
    let net = &*findings.net;
    let mut ends = unreached(net, live, |kind| kind == ElementKind::EndEvent);
    ends.retain(|&end| net.elements[end].is_in_main_file());
    if ends.is_empty() {
        return Vec::new();
    }
    let mut only_ways = Vec::new();
    if findings.can_finish {
        only_ways = only_ways_to_finish(net, live, budget);
    }
    let culprits = masked.as_ref().map(|deadlock| deadlock.fault.culprits());
    let culprits = culprits.unwrap_or_default();
    // The escapes are told of once: at the end that the run is stuck before, or else at the first
    // that is not in a subprocess.
    let mut groups = blockages(net, &ends, live);
    groups.sort_by_key(|(blockage, ends)| {
        let is_nested = net.elements[ends[0]].parent.is_some();
        (!culprits.contains(&blockage.at), is_nested)
    });
    let mut found = Vec::new();
    for (blockage, ends) in groups {
        let (stuck, run) = match masked.take_if(|_| culprits.contains(&blockage.at)) {
            Some(Evidence {
                fault: Fault::Masked { stuck, .. },
                run,
                ..
            }) => (Some(stuck), run),
            _ => (None, Vec::new()),
        };
        let mut escapes = std::mem::take(&mut only_ways);
        let own_pool = net.elements[ends[0]].pool;
        escapes.sort_by_key(|&escape| net.elements[escape].pool != own_pool);
        let fault = Fault::UnreachableEnds {
            ends,
            blockage,
            escapes,
            stuck,
        };
        found.push(Evidence::new(fault, run));
    }
    found
}

/// The escapes that can fire, if no run finishes without one.
fn only_ways_to_finish(net: &Net, live: &FixedBitSet, budget: &Budget) -> Vec<ElementId> {
    let escapes = escapes_where(net, &|id| live.contains(id.index()));
    if escapes.is_empty() {
        return escapes;
    }
    let mut without = net.clone();
    for transition in &mut without.transitions {
        if is_escape(net, transition) {
            transition.guard = Guard::FALSE;
        }
    }
    let mut can_finish = false;
    let searched = search(&Rc::new(without), &net.initial, budget, |mut space| {
        let finished = terminal_states(&mut *space)?.finished;
        can_finish = !space.is_empty(finished);
        Ok(if can_finish {
            Want::Nothing
        } else {
            Want::Anything
        })
    });
    if searched.is_ok() && !can_finish {
        escapes
    } else {
        Vec::new()
    }
}
