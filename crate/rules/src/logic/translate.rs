//! LTL to Büchi automata, after Couvreur: a state is a set of formulas, and its edges are the terms
//! of their tableau.
//!
//! That gives an automaton with one acceptance condition for each until. A counter then makes them
//! one. It counts only the untils that a component can put off, so the parts of a conjunction of
//! rules do not multiply.

use super::{Cube, Formula, Formulas, Tableau, View, state_number};
use faultline_base::Result;
use faultline_base::graph::{Numbering, strong_components};
use faultline_check::property::BuchiAutomaton;

/// What making an edge costs, in comparisons.
const EDGE_COST: usize = 100;

/// An edge of the generalized Büchi automaton.
struct TableauEdge {
    now: Cube,
    to: u32,
    postponed: Vec<Formula>,
}

/// An automaton that accepts the runs on which `formula` holds. It is not yet reduced.
pub fn translate(tableau: &mut Tableau, formula: Formula) -> Result<BuchiAutomaton> {
    tableau.prepare(formula);
    let mut states = Numbering::default();
    state_number(&mut states, tableau.formulas.conjuncts(formula))?;
    let mut edges: Vec<Vec<TableauEdge>> = Vec::new();
    while let Some((_, state)) = states.next_open() {
        let mut leaving = Vec::new();
        for term in tableau.expand_all(&state)? {
            tableau.fuel.burn(term.later.len().pow(2))?;
            let to = state_number(&mut states, without_repeats(tableau.formulas, term.later))?;
            leaving.push(TableauEdge {
                now: term.now,
                to,
                postponed: term.postponed,
            });
        }
        edges.push(leaving);
    }
    degeneralize(tableau, &edges)
}

/// Drops what an older formula implies, and `b` beside `a R b`, whose tableau holds that of `b`. So
/// `G F b` is one state, whether `F b` is due or not. To drop all that is implied would be wrong:
/// `G X F b` implies `F b`, but checks it only by leaving it for later. An older formula cannot
/// contain the one that it replaces.
fn without_repeats(formulas: &Formulas, mut state: Vec<Formula>) -> Vec<Formula> {
    for at in (0..state.len()).rev() {
        if state[..at]
            .iter()
            .any(|&older| formulas.implies(older, state[at]))
        {
            state.remove(at);
        }
    }
    let held = state.iter().flat_map(|&part| match formulas.view(part) {
        View::Release(_, right) => formulas.conjuncts(right),
        _ => Vec::new(),
    });
    let held: Vec<Formula> = held.collect();
    state.retain(|part| !held.contains(part));
    state
}

/// The untils that a run which stays in a component must each stop putting off. `None` if no run
/// can.
fn duties(inner: &[&TableauEdge]) -> Option<Vec<Formula>> {
    let mut duties: Vec<Formula> = inner
        .iter()
        .flat_map(|step| step.postponed.iter().copied())
        .collect();
    duties.sort();
    duties.dedup();
    let can_meet = |duty: &Formula| inner.iter().any(|step| !step.postponed.contains(duty));
    (!inner.is_empty() && duties.iter().all(can_meet)).then_some(duties)
}

/// A state of the result also counts how many of its component's duties have been met in turn.
fn degeneralize(tableau: &mut Tableau, edges: &[Vec<TableauEdge>]) -> Result<BuchiAutomaton> {
    let mut arcs = edges
        .iter()
        .enumerate()
        .flat_map(|(from, leaving)| leaving.iter().map(move |step| (from, step.to as usize)));
    let mut component_of = vec![usize::MAX; edges.len()];
    let mut duties_of = Vec::new();
    for (component, members) in strong_components(edges.len(), &mut arcs).iter().enumerate() {
        for &state in members {
            component_of[state] = component;
        }
        let inner = members
            .iter()
            .flat_map(|&state| &edges[state])
            .filter(|step| component_of[step.to as usize] == component);
        duties_of.push(duties(&inner.collect::<Vec<&TableauEdge>>()));
    }

    let mut states = Numbering::default();
    let mut automaton = BuchiAutomaton {
        states: Vec::new(),
        initial: vec![state_number(&mut states, (0, 0))?],
    };
    while let Some((_, (state, met))) = states.next_open() {
        let duties = duties_of[component_of[state]].as_deref();
        let accepting = duties.is_some_and(|duties| met == duties.len());
        let from = automaton.add_state(accepting);
        tableau.fuel.burn(edges[state].len() * EDGE_COST)?;
        for step in &edges[state] {
            let mut met = if accepting { 0 } else { met };
            match duties.filter(|_| component_of[step.to as usize] == component_of[state]) {
                Some(duties) => {
                    met += duties[met..]
                        .iter()
                        .take_while(|duty| !step.postponed.contains(duty))
                        .count()
                }
                None => met = 0,
            }
            automaton.connect(
                from,
                &[step.now],
                state_number(&mut states, (step.to as usize, met))?,
            );
        }
    }
    Ok(automaton)
}
