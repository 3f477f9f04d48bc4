//! The verdict on a rule: whether its automaton accepts some run of the model.

use super::bounds::localized::Localized;
use super::bounds::{self, Precision, Purpose};
use super::lasso::{self, Loops};
use super::monitor::Silence;
use super::outcome::Outcome;
use super::product::{MonitorPlace, Product};
use super::shortfall::{Inconclusive, Shortfall};
use super::{Fairness, short_search, terminal_states};
use crate::engine::{
    Bounded, Budget, Limit, Space, StateSet, UnboundedPlace, Want, search, search_with_unbounded,
};
use crate::net::{Net, Role, Step};
use crate::property::{Atom, Property};
use std::rc::Rc;

/// Whether that is good or bad depends on the rule's [`Claim`](crate::property::Claim).
#[derive(Clone, Debug)]
pub enum RuleAnswer {
    NoRunAccepted,
    Accepted(AcceptedRun),
    Unknown(Inconclusive),
}

#[derive(Clone, Debug)]
pub struct AcceptedRun {
    pub steps: Vec<Step>,
    pub end: RunEnd,
}

/// What comes after the steps of an accepted run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// Anything: the automaton is in a sink.
    Settled,
    Finished,
    Stuck,
    /// The steps from this position on repeat forever.
    Loop(usize),
}

impl AcceptedRun {
    pub fn loop_start(&self) -> Option<usize> {
        match self.end {
            RunEnd::Loop(start) => Some(start),
            _ => None,
        }
    }

    /// The steps that come once, and those that repeat.
    pub fn stem_and_loop(&self) -> (&[Step], &[Step]) {
        let start = self.loop_start().unwrap_or(self.steps.len());
        self.steps.split_at(start)
    }

    /// Whether the model can take a run that was found with smaller counts, and ends up as that
    /// did.
    fn repeats_in(&self, model: &Net) -> bool {
        let (stem, _) = self.stem_and_loop();
        let after = |steps: &[Step]| model.run(&model.initial, steps);
        bounds::is_real(model, &self.steps) && after(stem) == after(&self.steps)
    }
}

/// [`answer_property`], in words.
pub fn check_property(
    model: &Rc<Net>,
    property: &Property,
    fairness: Fairness,
    budget: &Budget,
) -> Outcome {
    answer_property(model, property, fairness, budget).outcome(model, property)
}

pub fn answer_property(
    model: &Rc<Net>,
    property: &Property,
    fairness: Fairness,
    budget: &Budget,
) -> RuleAnswer {
    if let Some(reason) = bounds::obstacle(model, Some(property)) {
        return RuleAnswer::Unknown(reason);
    }
    let answer_with = |precision: Precision| {
        let purpose = Purpose {
            rule: Some(property),
            fairness,
            precision,
            ..Purpose::default()
        };
        find_accepted_run(&bounds::reduced(model, purpose), property, fairness, budget)
    };
    let mut answer = answer_with(Precision::SmallCounts);
    if let RuleAnswer::Accepted(run) = &answer
        && !model.replications.is_empty()
        && !run.repeats_in(model)
    {
        answer = answer_with(Precision::Exact);
    }
    if let RuleAnswer::Accepted(run) = &answer
        && fairness == Fairness::Unfair
        && let Some(activity) = bounds::endless_collection(model, run.stem_and_loop().1)
    {
        return RuleAnswer::Unknown(Inconclusive::EndlessCollection(activity));
    }
    answer
}

/// The states where the automaton has accepted for good, and the terminal ones where it accepts the
/// empty steps.
pub(super) fn accepted_states(space: &mut dyn Space, rule: &MonitorPlace) -> Bounded<StateSet> {
    let terminal = terminal_states(space)?;
    let mut accepted = space.select(space.all(), &rule.has_accepted())?;
    for (states, silence) in [
        (terminal.finished, Silence::NotStuck),
        (terminal.stuck, Silence::Stuck),
    ] {
        let accepts = rule.guard(|value| rule.monitor.accepts_silence(value, silence));
        let silent = space.select(states, &accepts)?;
        accepted = space.union(accepted, silent)?;
    }
    Ok(accepted)
}

/// A run of the product that the automaton accepts.
struct Witness {
    run: Vec<Step>,
    loop_start: Option<usize>,
}

impl Witness {
    fn finite(run: Vec<Step>) -> Self {
        Self {
            run,
            loop_start: None,
        }
    }
}

fn find_accepted_run(
    net: &Rc<Net>,
    property: &Property,
    fairness: Fairness,
    budget: &Budget,
) -> RuleAnswer {
    let (product, rule) = match Product::with_rule(net, property) {
        Ok(built) => built,
        Err(error) => return RuleAnswer::Unknown(Inconclusive::RuleTooLarge(error)),
    };
    let mut found = None;
    let mut attempts = 0;
    let mut shortfall = Shortfall::default();
    let mut look = |mut space: Box<dyn Space>, unbounded: &[UnboundedPlace]| {
        attempts += 1;
        found = find_witness(&mut *space, &product, &rule, fairness)?;
        let is_newly_unbounded = shortfall.note(&*space, unbounded);
        if found.is_some() || space.limit().is_none() {
            return Ok(Want::Nothing);
        }
        if is_newly_unbounded {
            let localized = shortfall.localized(net, budget, &mut |_, _| Ok(()));
            if is_ruled_out(&localized, property, budget) {
                return Ok(Want::Nothing);
            }
        }
        Ok(Want::Anything)
    };
    let searched = search_with_unbounded(&product.net, &product.net.initial, budget, &mut look);
    let Some(mut witness) = found else {
        return match searched {
            Ok(()) => RuleAnswer::NoRunAccepted,
            Err(limit) => RuleAnswer::Unknown(Inconclusive::CutShort {
                limit,
                searched_up_to: shortfall.searched_up_to(&product.net, limit),
                is_beside_violation: false,
            }),
        };
    };
    // Only the first attempt is sure to be a breadth-first search.
    if witness.loop_start.is_none()
        && attempts > 1
        && let Some(run) = shortest_finite_witness(&product, &rule, budget)
    {
        witness = Witness::finite(run);
    }
    replayed(witness, &product, &rule)
}

fn find_witness(
    space: &mut dyn Space,
    product: &Product,
    rule: &MonitorPlace,
    fairness: Fairness,
) -> Bounded<Option<Witness>> {
    let accepted = accepted_states(space, rule)?;
    if let Some(run) = space.run_to(accepted)? {
        return Ok(Some(Witness::finite(run)));
    }
    let Some(loops) = Loops::find(space, product, rule, fairness)? else {
        return Ok(None);
    };
    let Some(mut run) = space.run_to(loops.states)? else {
        return Ok(None);
    };
    let entry = product.net.run(&product.net.initial, &run);
    let lasso = entry.and_then(|entry| loops.lasso_from(space, &entry));
    let lasso = lasso.ok_or(Limit::Effort)?;
    let loop_start = Some(run.len() + lasso.loop_start);
    run.extend(lasso.steps);
    Ok(Some(Witness { run, loop_start }))
}

fn shortest_finite_witness(
    product: &Product,
    rule: &MonitorPlace,
    budget: &Budget,
) -> Option<Vec<Step>> {
    let mut graph = short_search(&product.net, budget)?;
    let accepted = accepted_states(&mut graph, rule).ok()?;
    graph.run_to(accepted).ok()?
}

/// A run is replayed by the firing rule before anyone sees it, so an engine's mistake cannot become
/// a verdict.
fn replayed(witness: Witness, product: &Product, rule: &MonitorPlace) -> RuleAnswer {
    let steps = product.lower(witness.run);
    let Some(state) = product.state_after(&steps) else {
        return RuleAnswer::Unknown(Inconclusive::RunDoesNotReplay);
    };
    let end = match witness.loop_start {
        Some(start) => RunEnd::Loop(start),
        None if rule.monitor.has_accepted(state[rule.place]) => RunEnd::Settled,
        None if product.net.has_tokens(&state) => RunEnd::Stuck,
        None => RunEnd::Finished,
    };
    RuleAnswer::Accepted(AcceptedRun { steps, end })
}

/// Whether the bounded part of a model shows that no run is accepted. It can for a safety property
/// that looks at that part alone.
fn is_ruled_out(localized: &Localized, property: &Property, budget: &Budget) -> bool {
    if !property.atoms.iter().all(|atom| decides(localized, atom)) {
        return false;
    }
    let Ok((product, rule)) = Product::with_rule(&localized.net, property) else {
        return false;
    };
    let mut is_ruled_out = false;
    _ = search(&product.net, &product.net.initial, budget, |mut space| {
        let accepted = space.select(space.all(), &rule.has_accepted())?;
        if !space.is_empty(accepted) || lasso::can_accept_without_sink(&rule.monitor) {
            return Ok(Want::Nothing);
        }
        is_ruled_out = space.limit().is_none();
        Ok(Want::WhatIsCheap)
    });
    is_ruled_out
}

/// Whether the atom has the same value at each step of the localized net as in the model.
fn decides(localized: &Localized, atom: &Atom) -> bool {
    match atom {
        Atom::State(guard) | Atom::Becomes(guard) => localized.decides(guard),
        Atom::Fires(elements) | Atom::HasFired(elements) => {
            let mut places = localized.net.places.iter_enumerated();
            places.all(|(id, place)| {
                let is_named_flow = place.role == Role::Flow && elements.contains(&place.element);
                localized.tracks(id) || !is_named_flow
            })
        }
        Atom::Deadlock => false,
        Atom::Step | Atom::Empty => true,
    }
}
