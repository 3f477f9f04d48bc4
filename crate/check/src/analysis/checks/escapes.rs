//! Faults that `completes` cannot see, because an interrupting event from outside can always end
//! the run.
//!
//! Such an event is an *escape*: a cancellation, a timeout or an error that nothing in the model
//! has to throw.

use super::examination::{Examination, unreached};
use crate::analysis::fault::{Cause, Evidence, Fault, Wait};
use crate::analysis::{endings, explain};
use crate::engine::{Bounded, Budget, Space, StateSet, Want, search};
use crate::net::{ElementId, ElementKind, Guard, Net, PlaceId, Role, State, Transition};
use fixedbitset::FixedBitSet;
use std::collections::BTreeSet;
use std::rc::Rc;

fn is_escape(net: &Net, transition: &Transition) -> bool {
    let (label, element) = (&transition.label, &net.elements[transition.label.element]);
    let starts_handler = element.kind == ElementKind::StartEvent
        && element.parent.is_some()
        && transition.takes.is_empty();
    label.external
        && !label.non_interrupting
        && (starts_handler || element.kind == ElementKind::BoundaryEvent)
}

fn none_can_fire<'a>(transitions: impl Iterator<Item = &'a Transition>) -> Guard {
    Guard::all(transitions.map(|transition| !transition.enabling()))
}

/// The states `among` these in which nothing can happen but non-interrupting events from outside.
pub fn idle(space: &mut dyn Space, among: StateSet) -> Bounded<StateSet> {
    let net = space.net().clone();
    let is_aside = |it: &&Transition| it.label.external && it.label.non_interrupting;
    match net.transitions.iter().any(|it| is_aside(&it)) {
        true => space.select(
            among,
            &none_can_fire(net.transitions.iter().filter(|it| !is_aside(it))),
        ),
        false => Ok(space.none()),
    }
}

/// The escapes among the transitions that pass the test.
fn escapes(net: &Net, test: impl Fn(usize, &Transition) -> bool) -> Vec<ElementId> {
    let found = net
        .transitions
        .iter()
        .enumerate()
        .filter(|(id, it)| is_escape(net, it) && test(*id, it));
    Vec::from_iter(
        found
            .map(|(_, transition)| transition.label.element)
            .collect::<BTreeSet<_>>(),
    )
}

/// A run after which every token of a process waits at a join, and only an escape is left.
pub fn masked_deadlock(space: &mut dyn Space) -> Bounded<Option<Evidence>> {
    let net = space.net().clone();
    if net.is_petri() || escapes(&net, |_, _| true).is_empty() {
        return Ok(None);
    }
    let is_join = |it: &&Transition| {
        let element = &net.elements[it.label.element];
        element.threshold.is_some()
            || element.kind == ElementKind::ParallelGateway && it.takes.len() > 1
    };
    let inputs = net
        .transitions
        .iter()
        .filter(is_join)
        .flat_map(|join| join.takes.iter().map(|it| it.0).chain(join.wakers()));
    let inputs: BTreeSet<PlaceId> = inputs.collect();
    let about = |place: PlaceId| &net.elements[net.places[place].element];
    for pool in inputs
        .iter()
        .map(|&input| about(input).pool)
        .collect::<BTreeSet<_>>()
    {
        let own = net
            .places_where(Role::is_token)
            .into_iter()
            .filter(|&it| about(it).pool == pool && about(it).kind != ElementKind::Subprocess);
        let (at_joins, elsewhere): (Vec<PlaceId>, Vec<PlaceId>) =
            own.partition(|place| inputs.contains(place));
        let waiting = space.select(
            space.all(),
            &Guard::empty(elsewhere).and(Guard::marked(at_joins)),
        )?;
        let steps = net.transitions.iter().filter(|it| {
            let is_from_outside =
                is_escape(&net, it) || it.label.external && it.label.non_interrupting;
            net.elements[it.label.element].pool == pool && !is_from_outside
        });
        let stuck = space.select(waiting, &none_can_fire(steps))?;
        let explained = space
            .run_to(stuck)?
            .and_then(|run| explain::deadlock(&net, run, &|_| false));
        if let Some(masked) = explained.and_then(|(_, evidence)| masked(&net, evidence)) {
            return Ok(Some(masked));
        }
    }
    Ok(None)
}

fn masked(
    net: &Net,
    Evidence {
        fault,
        run,
        premise,
    }: Evidence,
) -> Option<Evidence> {
    let is_at_join = match &fault {
        Fault::Stuck {
            wait: Wait::For { inputs, missing },
            ..
        } => !inputs.is_empty() && !matches!(missing.cause, Cause::Waits(_)),
        Fault::Stuck { waiter, .. } => net.elements[*waiter].threshold.is_some(),
        _ => false,
    };
    let end: State = net.run(&net.initial, &run).filter(|_| is_at_join)?;
    let escapes = escapes(net, |_, escape| net.is_ready(escape, &end));
    (!escapes.is_empty()).then(|| Evidence {
        fault: Fault::Masked {
            stuck: Box::new(fault),
            escapes,
        },
        run,
        premise,
    })
}

/// The end events of the main file that no run reaches, and a masked deadlock that is not the cause
/// of one.
pub fn unfinished_business(examination: &Examination, budget: &Budget) -> Vec<Evidence> {
    let (net, mut masked) = (&examination.net, examination.masked.clone());
    let Some(live) = examination.live.as_ref().filter(|_| !net.is_petri()) else {
        return Vec::from_iter(masked);
    };
    let mut ends = unreached(net, live, |kind| kind == ElementKind::EndEvent);
    ends.retain(|&end| net.elements[end].file == 0);
    if ends.is_empty() {
        return Vec::from_iter(masked);
    }
    let mut only_ways = if examination.can_finish {
        only_ways_to_finish(net, live, budget)
    } else {
        Vec::new()
    };
    let mut groups = explain::blockages(net, &ends, live);
    // The escapes are told of at the end that the run is stuck before, or else at the first that is
    // not in a handler.
    let is_cause = |masked: &Option<Evidence>, at| {
        masked
            .as_ref()
            .is_some_and(|it| it.fault.culprits().contains(&at))
    };
    groups.sort_by_key(|(blockage, ends)| {
        (
            !is_cause(&masked, blockage.at),
            net.elements[ends[0]].parent.is_some(),
        )
    });
    let mut found = Vec::new();
    for (blockage, ends) in groups {
        let (stuck, run) = match is_cause(&masked, blockage.at)
            .then(|| masked.take())
            .flatten()
        {
            Some(Evidence {
                fault: Fault::Masked { stuck, .. },
                run,
                ..
            }) => (Some(stuck), run),
            _ => (None, Vec::new()),
        };
        let mut escapes = std::mem::take(&mut only_ways);
        let is_near = |escape: &ElementId| net.elements[*escape].pool == net.elements[ends[0]].pool;
        escapes.sort_by_key(|escape| !is_near(escape));
        let fault = Fault::UnreachableEnds {
            ends,
            blockage,
            escapes,
            stuck,
        };
        found.push(Evidence {
            fault,
            run,
            premise: None,
        });
    }
    found.extend(masked);
    found
}

/// The escapes that can fire, if no run finishes without one.
fn only_ways_to_finish(net: &Net, live: &FixedBitSet, budget: &Budget) -> Vec<ElementId> {
    let found = escapes(net, |id, _| live.contains(id));
    if found.is_empty() {
        return found;
    }
    let mut without = net.clone();
    without
        .transitions
        .iter_mut()
        .filter(|it| is_escape(net, it))
        .for_each(|escape| escape.guard = Guard::FALSE);
    let (without, mut can_finish) = (Rc::new(without), false);
    let searched = search(&without, &without.initial, budget, |mut space| {
        let (finished, _) = endings(&mut *space)?;
        can_finish = !space.is_empty(finished);
        Ok(if can_finish {
            Want::Nothing
        } else {
            Want::Anything
        })
    });
    if searched.is_ok() && !can_finish {
        found
    } else {
        Vec::new()
    }
}
