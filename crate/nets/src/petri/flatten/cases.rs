//! Splits the states in which a transition fires, place by place as in a decision tree, until its
//! effect is the same throughout each part.

use super::coding::Coding;
use faultline_check::engine::{Bounded, Space, StateSet};
use faultline_check::net::{Guard, Net, Op, PlaceId, State, Transition};
use index_vec::index_vec;

/// The values of the places that matter.
pub type Case = Vec<(PlaceId, u32)>;

/// A node of the decision tree.
struct Part {
    states: StateSet,
    case: Case,
    /// The transition's guards, with the values of the case put in.
    guards: Vec<Guard>,
    /// The places whose values the arcs depend on, and that the case lacks.
    unfixed: Vec<PlaceId>,
}

impl Part {
    /// The place to split by, unless the case is complete.
    fn next_place(&self) -> Option<PlaceId> {
        let mut next = self.unfixed.last().copied();
        for guard in &self.guards {
            guard.reads(&mut |place| next = next.or(Some(place)));
        }
        next
    }

    fn narrowed(&self, net: &Net, place: PlaceId, value: u32, states: StateSet) -> Self {
        let mut case = self.case.clone();
        case.push((place, value));
        let mut unfixed = self.unfixed.clone();
        unfixed.pop();
        let guards = self
            .guards
            .iter()
            .map(|guard| given(net, guard, place, value))
            .collect();
        Self {
            states,
            case,
            guards,
            unfixed,
        }
    }
}

/// Every guard that reads the state before the step.
pub fn guards(transition: &Transition) -> impl Iterator<Item = &Guard> {
    let of_effects = transition.effects.iter().map(|effect| &effect.when);
    let branches = transition
        .branching
        .iter()
        .flat_map(|branching| &branching.branches);
    let of_branches = branches.flat_map(|branch| &branch.when);
    [&transition.guard]
        .into_iter()
        .chain(of_effects)
        .chain(of_branches)
}

/// The places to which the transition does more than add tokens.
pub fn overwritten_places(transition: &Transition) -> impl Iterator<Item = PlaceId> {
    let effects = transition.effects.iter();
    effects
        .filter(|effect| !matches!(effect.op, Op::Add(_)))
        .map(|effect| effect.place)
}

/// [`Guard::given`], which also asks the place's machine.
fn given(net: &Net, guard: &Guard, place: PlaceId, value: u32) -> Guard {
    let of_part = |part| given(net, part, place, value);
    match guard {
        Guard::Accepts(queue, input) if *queue == place => {
            net.feed(place, value, *input).is_some().into()
        }
        Guard::Not(inner) => !of_part(inner),
        Guard::All(parts) => Guard::all(parts.iter().map(of_part)),
        Guard::Any(parts) => Guard::any(parts.iter().map(of_part)),
        other => other.given(place, value),
    }
}

/// The states of a set by their value of the place, ascending.
fn split(
    space: &mut dyn Space,
    mut rest: StateSet,
    place: PlaceId,
) -> Bounded<Vec<(u32, StateSet)>> {
    let mut parts = Vec::new();
    let mut value = 0;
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
    let enabled = space.select(space.all(), &transition.enabling())?;
    if space.is_empty(enabled) {
        return Ok(Vec::new());
    }
    let one_hot = transition
        .writes()
        .filter(|&place| !coding.is_counted(place));
    let mut unfixed: Vec<PlaceId> = overwritten_places(transition).chain(one_hot).collect();
    unfixed.sort_unstable();
    unfixed.dedup();
    let mut guards: Vec<Guard> = guards(transition).cloned().collect();
    guards.dedup();

    let mut open = vec![Part {
        states: enabled,
        case: Case::new(),
        guards,
        unfixed,
    }];
    let mut found = Vec::new();
    while found.len() <= most
        && let Some(part) = open.pop()
    {
        let Some(place) = part.next_place() else {
            found.push(part.case);
            continue;
        };
        for (value, states) in split(space, part.states, place)?.into_iter().rev() {
            open.push(part.narrowed(&net, place, value, states));
        }
    }
    Ok(found)
}

/// The states in which a run is finished. If there are more than `most`, it gives some of them,
/// and still more than `most`.
pub fn finished_states(space: &mut dyn Space, most: usize) -> Bounded<Vec<State>> {
    let net = space.net().clone();
    let terminal = space.terminal()?;
    let finished = space.select(terminal, &net.at_rest())?;
    if space.is_empty(finished) {
        return Ok(Vec::new());
    }
    // They have no tokens, so they differ only in the other places.
    let mut parts: Vec<(StateSet, State)> = vec![(finished, index_vec![0; net.places.len()])];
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
