//! The verdict on a rule, and the states of its product where a violation is certain.

use super::bounds::localized::Localized;
use super::bounds::{self, Precision, Purpose};
use super::cycles::Cycles;
use super::monitor::Monitor;
use super::outcome::{Explanation, Outcome, Verdict};
use super::product::{Product, Watch};
use super::threads::Threads;
use super::{Fairness, Shortfall, cannot_reach, endings, short_search};
use crate::engine::{
    Bounded, Budget, Contents, Limit, Space, StateSet, Want, search, search_with_unbounded,
};
use crate::net::{ElementId, Net, Role, Step};
use crate::property::{Atom, Claim, Property, named};
use faultline_base::text::listed;
use std::rc::Rc;

/// The states where the automaton has accepted for good, and the terminal ones where it accepts the
/// empty steps.
pub(super) fn accepted(space: &mut dyn Space, watch: &Watch) -> Bounded<StateSet> {
    let (finished, stuck) = endings(space)?;
    let mut found = space.select(space.all(), &watch.guard(Monitor::has_accepted))?;
    for (ending, is_stuck) in [(finished, false), (stuck, true)] {
        let silent = space.select(
            ending,
            &watch.guard(|monitor, value| monitor.accepts_silence(value, is_stuck)),
        )?;
        found = space.union(found, silent)?;
    }
    Ok(found)
}

/// Whether the automaton can accept a run that never takes it to a sink. Ask after the search.
fn needs_whole_runs(watch: &Watch) -> bool {
    let automaton = &watch.monitor.property.automaton;
    let waits_forever =
        |state: usize| automaton.states[state].accepting && !automaton.is_sink(state as u32);
    let ends_by_silence =
        |value| !watch.monitor.has_accepted(value) && watch.monitor.accepts_silence(value, false);
    (0..automaton.states.len()).any(waits_forever)
        || (0..watch.monitor.values()).any(ends_by_silence)
}

pub(super) enum Loops {
    Listed(Cycles),
    Threads(Threads),
}

/// States from which the automaton accepts an endless run, such that each such run visits one of
/// them, and the loops. `None` where there can be no such loop.
pub(super) fn looping(
    space: &mut dyn Space,
    product: &Product,
    watch: &Watch,
    unfair: bool,
) -> Bounded<Option<(StateSet, Loops)>> {
    if !needs_whole_runs(watch) {
        return Ok(None);
    }
    let trapped = (!unfair)
        .then(|| {
            space
                .terminal()
                .and_then(|terminal| cannot_reach(space, terminal))
        })
        .transpose()?;
    if trapped.is_some_and(|trapped| space.is_empty(trapped)) {
        return Ok(None);
    }
    Ok(Some(match space.contents() {
        Contents::Explicit(graph) => {
            let cycles = Cycles::new(graph, product, watch, unfair);
            (graph.set_of(cycles.states()), Loops::Listed(cycles))
        }
        Contents::Symbolic(diagram) => {
            let threads = Threads::new(diagram, watch, trapped)?;
            (threads.states(diagram)?, Loops::Threads(threads))
        }
    }))
}

pub fn check_property(
    model: &Rc<Net>,
    property: &Property,
    fairness: Fairness,
    budget: &Budget,
) -> Outcome {
    let unfair = fairness == Fairness::Unfair;
    let purpose = Purpose {
        rule: Some(property),
        unfair,
        precision: Precision::SmallCounts,
        ..Purpose::default()
    };
    if let Some(reason) = bounds::obstacle(model, purpose) {
        return Outcome::new(Verdict::Unknown, reason);
    }
    let mut outcome = judge(&bounds::reduced(model, purpose), property, unfair, budget);
    if !model.replications.is_empty() && !repeats_in(model, &outcome) {
        outcome = judge(
            &bounds::reduced(
                model,
                Purpose {
                    precision: Precision::Exact,
                    ..purpose
                },
            ),
            property,
            unfair,
            budget,
        );
    }
    let round = &outcome.steps[outcome.loop_start.unwrap_or(outcome.steps.len())..];
    match bounds::endless_collection(model, round).filter(|_| unfair) {
        Some(activity) => Outcome::new(
            Verdict::Unknown,
            format!(
                "The run that was found needs endlessly many instances of {}. Set instances to check a bounded number.",
                model.elements[activity].phrase
            ),
        ),
        None => outcome,
    }
}

/// Whether the model can take a run that was found with smaller counts, and ends up as that did.
fn repeats_in(model: &Net, outcome: &Outcome) -> bool {
    let after = |steps: usize| model.run(&model.initial, &outcome.steps[..steps]);
    bounds::is_real(model, &outcome.steps)
        && outcome
            .loop_start
            .is_none_or(|start| after(start) == after(outcome.steps.len()))
}

fn judge(net: &Rc<Net>, property: &Property, unfair: bool, budget: &Budget) -> Outcome {
    let product = match Product::new(net, Some(property)) {
        Ok(product) => product,
        Err(error) => return Outcome::new(Verdict::Unknown, error.message),
    };
    let Some(watch) = &product.rule else {
        return in_no_run(net, property);
    };
    let (mut found, mut attempts, mut shortfall) = (None, 0, Shortfall::default());
    let searched = search_with_unbounded(
        &product.net,
        &product.net.initial,
        budget,
        &mut |mut space, piles| {
            attempts += 1;
            found = witness(&mut *space, &product, watch, unfair)?;
            let is_news = shortfall.note(&*space, piles);
            let is_settled = found.is_some()
                || space.limit().is_none()
                || is_news && is_ruled_out(&shortfall.localized(net, budget), property, budget);
            Ok(if is_settled {
                Want::Nothing
            } else {
                Want::Anything
            })
        },
    );
    if matches!(found, Some((_, None))) && attempts > 1 {
        let shortest = short_search(&product.net, budget).and_then(|mut graph| {
            accepted(&mut graph, watch)
                .and_then(|accepted| graph.run_to(accepted))
                .ok()?
        });
        found = shortest.map(|run| (run, None)).or(found);
    }
    match (found, searched) {
        (Some((run, loop_start)), _) => {
            report(net, property, product.lower(run), loop_start, &product)
        }
        (None, Ok(())) => in_no_run(net, property),
        (None, Err(limit)) => Outcome::new(Verdict::Unknown, shortfall.reason(&product.net, limit)),
    }
}

fn in_no_run(net: &Net, property: &Property) -> Outcome {
    match property.claim {
        Claim::Never => Outcome::new(Verdict::Holds, "The rule holds in every run."),
        Claim::Possible => Outcome {
            elements: named(Some(property))
                .map(|element| net.elements[element].id.clone())
                .collect(),
            ..Outcome::new(Verdict::Violated, "This happens in no run.")
        },
    }
}

/// Whether the bounded part of a model shows that no run is accepted. It can for a rule about what
/// never happens.
fn is_ruled_out(localized: &Localized, property: &Property, budget: &Budget) -> bool {
    let net = &localized.net;
    let is_followed = |atom: &Atom| match atom {
        Atom::State(guard) | Atom::Becomes(guard) => localized.decides(guard),
        Atom::Fires(elements) | Atom::HasFired(elements) => {
            net.places.iter_enumerated().all(|(id, place)| {
                localized.tracks(id)
                    || place.role != Role::Flow
                    || !elements.contains(&place.element)
            })
        }
        Atom::Deadlock => false,
        Atom::Step | Atom::Empty => true,
    };
    let product = property
        .atoms
        .iter()
        .all(is_followed)
        .then(|| Product::new(net, Some(property)).ok())
        .flatten();
    let Some((product, watch)) = product
        .as_ref()
        .and_then(|product| Some((product, product.rule.as_ref()?)))
    else {
        return false;
    };
    let mut is_ruled_out = false;
    _ = search(&product.net, &product.net.initial, budget, |mut space| {
        let accepted = space.select(space.all(), &watch.guard(Monitor::has_accepted))?;
        let is_possible = space.is_empty(accepted) && !needs_whole_runs(watch);
        is_ruled_out = is_possible && space.limit().is_none();
        Ok(if is_possible {
            Want::WhatIsCheap
        } else {
            Want::Nothing
        })
    });
    is_ruled_out
}

/// A run that the automaton accepts, and where its loop starts if it is endless.
fn witness(
    space: &mut dyn Space,
    product: &Product,
    watch: &Watch,
    unfair: bool,
) -> Bounded<Option<(Vec<Step>, Option<usize>)>> {
    let accepted = accepted(space, watch)?;
    if let Some(run) = space.run_to(accepted)? {
        return Ok(Some((run, None)));
    }
    let Some((on_loop, loops)) = looping(space, product, watch, unfair)? else {
        return Ok(None);
    };
    let Some(mut run) = space.run_to(on_loop)? else {
        return Ok(None);
    };
    let entry = product
        .net
        .run(&product.net.initial, &run)
        .ok_or(Limit::Effort)?;
    let lasso = match (loops, space.contents()) {
        (Loops::Listed(cycles), Contents::Explicit(graph)) => graph
            .find(&entry)
            .and_then(|it| cycles.round(graph, it, !unfair))
            .zip(Some(0)),
        (Loops::Threads(threads), Contents::Symbolic(diagram)) => threads.lasso(diagram, &entry),
        _ => None,
    };
    let (rest, loop_start) = lasso
        .map(|(rest, start)| (rest, run.len() + start))
        .ok_or(Limit::Effort)?;
    run.extend(rest);
    Ok(Some((run, Some(loop_start))))
}

fn report(
    net: &Net,
    property: &Property,
    run: Vec<Step>,
    loop_start: Option<usize>,
    product: &Product,
) -> Outcome {
    let mut is_named = fixedbitset::FixedBitSet::with_capacity(net.elements.len());
    is_named.extend(named(Some(property)).map(ElementId::index));
    let shown = |steps: &[Step]| -> Vec<ElementId> {
        let all = steps.iter().flat_map(|it| {
            [
                net.label(it).completes.clone(),
                net.filled(it),
                net.label(it).sends.clone(),
            ]
            .concat()
        });
        all.filter(|element| is_named.contains(element.index()))
            .collect()
    };
    let mut elements = shown(&run[..loop_start.unwrap_or(run.len())]);
    let sequence = listed(
        elements
            .iter()
            .map(|&element| &net.elements[element].phrase),
        "and then",
    );
    let end = product.state_after(&run).zip(product.rule.as_ref());
    let is_settled = end
        .as_ref()
        .is_some_and(|(state, watch)| watch.monitor.has_accepted(state[watch.place]));
    let ending = match loop_start {
        Some(start) => {
            let round: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = run[start..]
                .iter()
                .map(|it| net.label(it).element)
                .collect();
            let round = Vec::from_iter(round);
            elements.extend(&round);
            Some(format!(
                "circles through {} forever",
                listed(net.landmarks(&round), "and")
            ))
        }
        None if is_settled => None,
        None if end.is_some_and(|(state, _)| product.net.has_tokens(&state)) => {
            Some("gets stuck".to_owned())
        }
        None => Some("finishes".to_owned()),
    };
    let last = run.last().map(|step| net.label(step).element);
    let how = match (sequence.is_empty(), ending, last) {
        (false, None, _) => format!("does {sequence}"),
        (false, Some(ending), _) => format!("does {sequence}, and then {ending}"),
        (true, Some(ending), _) => format!("{ending} without what the rule asks for"),
        (true, None, Some(last)) => format!("reaches {}", net.elements[last].phrase),
        (true, None, None) => "has only just begun".to_owned(),
    };
    elements.extend(last.filter(|_| elements.is_empty()));
    let (verdict, message) = match property.claim {
        Claim::Never => (
            Verdict::Violated,
            format!("The rule is broken by a run that {how}."),
        ),
        Claim::Possible => (
            Verdict::Holds,
            format!("It can happen, in a run that {how}."),
        ),
    };
    Outcome {
        loop_start,
        ..Outcome::shown(verdict, net, Explanation { message, elements }, run)
    }
}
