//! Splits the states in which a transition fires, until its effect is the same throughout each
//! part.

use super::coding::Coding;
use faultline_check::engine::{Bounded, Space, StateSet};
use faultline_check::net::{Guard, Net, Op, PlaceId, State, Transition};

/// The values of the places that matter.
pub type Case = Vec<(PlaceId, u32)>;

/// Every guard that reads the state before the step.
pub fn guards(transition: &Transition) -> impl Iterator<Item = &Guard> {
    let branches = transition
        .branching
        .iter()
        .flat_map(|branching| &branching.branches);
    let conditions = transition
        .effects
        .iter()
        .map(|effect| &effect.when)
        .chain(branches.flat_map(|it| &it.when));
    [&transition.guard].into_iter().chain(conditions)
}

/// [`Guard::given`], which also asks the place's machine.
fn given(net: &Net, guard: &Guard, place: PlaceId, value: u32) -> Guard {
    match guard {
        Guard::Accepts(queue, input) if *queue == place => {
            net.feed(place, value, *input).is_some().into()
        }
        Guard::Not(inner) => !given(net, inner, place, value),
        Guard::All(parts) => Guard::all(parts.iter().map(|part| given(net, part, place, value))),
        Guard::Any(parts) => Guard::any(parts.iter().map(|part| given(net, part, place, value))),
        other => other.given(place, value),
    }
}

/// The states of a set by their value of the place.
fn split(
    space: &mut dyn Space,
    mut rest: StateSet,
    place: PlaceId,
) -> Bounded<Vec<(u32, StateSet)>> {
    let (mut parts, mut value) = (Vec::new(), 0);
    while !space.is_empty(rest) {
        let part = space.select(rest, &Guard::is(place, value))?;
        if !space.is_empty(part) {
            rest = space.difference(rest, part)?;
            parts.push((value, part));
        }
        value += 1;
    }
    Ok(parts)
}

/// No state fits two of them. It stops at one more than `most`.
pub fn cases(
    space: &mut dyn Space,
    coding: &Coding,
    transition: &Transition,
    most: usize,
) -> Bounded<Vec<Case>> {
    let net = space.net().clone();
    let overwritten = transition
        .effects
        .iter()
        .filter(|it| !matches!(it.op, Op::Add(_)))
        .map(|it| it.place);
    let mut exact: Vec<PlaceId> = overwritten
        .chain(transition.writes().filter(|&it| !coding.counts(it)))
        .collect();
    exact.sort_unstable();
    exact.dedup();
    let mut undecided: Vec<Guard> = guards(transition).cloned().collect();
    undecided.dedup();
    let enabled = space.select(space.all(), &transition.enabling())?;
    let mut open = Vec::from_iter(
        (!space.is_empty(enabled)).then(|| (enabled, Case::new(), undecided, exact)),
    );
    let mut found = Vec::new();
    while let Some((states, case, undecided, exact)) = open.pop().filter(|_| found.len() <= most) {
        let mut next = exact.last().copied();
        undecided
            .iter()
            .for_each(|guard| guard.reads(&mut |place| next = next.or(Some(place))));
        let Some(place) = next else {
            found.push(case);
            continue;
        };
        for (value, part) in split(space, states, place)?.into_iter().rev() {
            let undecided = undecided
                .iter()
                .map(|guard| given(&net, guard, place, value))
                .collect();
            let exact = exact[..exact.len().saturating_sub(1)].to_vec();
            open.push((
                part,
                [&case[..], &[(place, value)]].concat(),
                undecided,
                exact,
            ));
        }
    }
    Ok(found)
}

/// The states in which a run is finished. It stops at one more than `most`.
pub fn finished(space: &mut dyn Space, most: usize) -> Bounded<Vec<State>> {
    let net = space.net().clone();
    let terminal = space.terminal()?;
    let ends = space.select(terminal, &net.at_rest())?;
    let mut parts = Vec::from_iter(
        (!space.is_empty(ends)).then(|| (ends, net.initial.iter().map(|_| 0).collect::<State>())),
    );
    for place in net.places_where(|role| !role.is_token()) {
        for (states, mut state) in std::mem::take(&mut parts).into_iter().take(most + 1) {
            for (value, part) in split(space, states, place)? {
                state[place] = value;
                parts.push((part, state.clone()));
            }
        }
    }
    Ok(parts.into_iter().map(|(_, state)| state).collect())
}
