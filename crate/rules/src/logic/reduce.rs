//! Makes an automaton smaller without changing what it accepts, and gives it one sink where a
//! violation is certain.

use super::{Alphabet, Cube};
use faultline_base::graph::strong_components;
use faultline_check::property::{BuchiAutomaton, BuchiEdge, BuchiState};

/// Simulation takes time in the square of the edges, so larger automata go without.
const MAX_SIMULATED_EDGES: usize = 600;

/// The most edges between two states that are still compared with each other.
const MAX_COMPARED_EDGES: usize = 64;

/// The cubes of `automaton` must be closed, as those of a tableau are. Those of the result are
/// stripped.
pub fn reduce(mut automaton: BuchiAutomaton, alphabet: &Alphabet) -> BuchiAutomaton {
    automaton
        .states
        .iter_mut()
        .for_each(|state| drop_implied_edges(&mut state.edges));
    find_sinks(&mut automaton, alphabet);
    automaton = trim(&automaton);
    if automaton
        .states
        .iter()
        .map(|state| state.edges.len())
        .sum::<usize>()
        <= MAX_SIMULATED_EDGES
    {
        merge_similar(&mut automaton);
        automaton = trim(&automaton);
    }
    for state in &mut automaton.states {
        widen(&mut state.edges, alphabet);
        drop_implied_edges(&mut state.edges);
        state
            .edges
            .iter_mut()
            .for_each(|edge| *edge = alphabet.strip(edge.cube()).edge(edge.to));
    }
    automaton
}

fn by_target(edges: &mut [BuchiEdge]) -> impl Iterator<Item = &mut [BuchiEdge]> {
    edges.sort_by_key(|edge| (edge.to, edge.cube().size()));
    edges.chunk_by_mut(|a, b| a.to == b.to)
}

fn drop_implied_edges(edges: &mut Vec<BuchiEdge>) {
    let mut kept: Vec<BuchiEdge> = Vec::new();
    for parallel in by_target(edges) {
        let first = kept.len();
        for edge in parallel {
            if !kept[first..]
                .iter()
                .take(MAX_COMPARED_EDGES)
                .any(|other| edge.cube().implies(other.cube()))
            {
                kept.push(*edge);
            }
        }
    }
    *edges = kept;
}

/// Drops each literal that the other edges to the same state make needless.
fn widen(edges: &mut [BuchiEdge], alphabet: &Alphabet) {
    for parallel in
        by_target(edges).filter(|parallel| (2..=MAX_COMPARED_EDGES / 4).contains(&parallel.len()))
    {
        let cubes: Vec<Cube> = parallel.iter().map(BuchiEdge::cube).collect();
        for edge in parallel {
            let mut cube = alphabet.strip(edge.cube());
            for (atom, _) in cube.literals() {
                let wider = cube.forget(1 << atom);
                if alphabet.covers(&cubes, alphabet.close(wider)) {
                    cube = wider;
                }
            }
            *edge = alphabet.close(cube).edge(edge.to);
        }
    }
}

fn ordered_components(automaton: &BuchiAutomaton) -> Vec<Vec<usize>> {
    strong_components(automaton.states.len(), &mut automaton.arcs())
}

/// Joins into one sink the states that, whatever comes, can move on to a sink or among accepting
/// states of their kind.
fn find_sinks(automaton: &mut BuchiAutomaton, alphabet: &Alphabet) {
    let mut is_sink = vec![false; automaton.states.len()];
    for component in ordered_components(automaton) {
        let always_moves = |state: usize, is_sink: &[bool]| {
            let edges = automaton.states[state]
                .edges
                .iter()
                .filter(|edge| is_sink[edge.to as usize]);
            alphabet.covers(
                &edges.map(BuchiEdge::cube).collect::<Vec<Cube>>(),
                Cube::TRUE,
            )
        };
        component
            .iter()
            .for_each(|&state| is_sink[state] = automaton.states[state].accepting);
        // First the greatest such set of accepting states, then the states that must move into it.
        for value in [false, true] {
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for &state in &component {
                    if is_sink[state] != value && always_moves(state, &is_sink) == value {
                        (is_sink[state], changed) = (value, true);
                    }
                }
            }
        }
    }
    if let Some(sink) = is_sink.iter().position(|&is_sink| is_sink) {
        redirect(automaton, &|state| {
            if is_sink[state] { sink } else { state }
        });
        automaton.make_sink(sink as u32);
    }
}

fn redirect(automaton: &mut BuchiAutomaton, target: &dyn Fn(usize) -> usize) {
    let edges = automaton
        .states
        .iter_mut()
        .flat_map(|state| &mut state.edges)
        .map(|edge| &mut edge.to);
    edges
        .chain(&mut automaton.initial)
        .for_each(|state| *state = target(*state as usize) as u32);
}

/// Keeps the states that an accepted run can visit, numbered from the start.
fn trim(automaton: &BuchiAutomaton) -> BuchiAutomaton {
    let states = &automaton.states;
    let (mut is_useful, mut accepts) = (vec![false; states.len()], vec![false; states.len()]);
    for component in ordered_components(automaton) {
        let mut targets = component
            .iter()
            .flat_map(|&state| &states[state].edges)
            .map(|edge| edge.to as usize);
        let is_cycle = component.len() > 1 || targets.clone().any(|to| to == component[0]);
        component
            .iter()
            .for_each(|&state| accepts[state] = is_cycle && states[state].accepting);
        let useful =
            component.iter().any(|&state| accepts[state]) || targets.any(|to| is_useful[to]);
        component
            .iter()
            .for_each(|&state| is_useful[state] = useful);
    }
    let (mut order, mut numbers) = (Vec::new(), vec![None; states.len()]);
    let mut number = |state: u32, order: &mut Vec<usize>| {
        is_useful[state as usize].then(|| {
            *numbers[state as usize].get_or_insert_with(|| {
                order.push(state as usize);
                order.len() as u32 - 1
            })
        })
    };
    let mut trimmed = BuchiAutomaton::default();
    for state in automaton
        .initial
        .iter()
        .filter_map(|&state| number(state, &mut order))
    {
        if !trimmed.initial.contains(&state) {
            trimmed.initial.push(state);
        }
    }
    while let Some(&state) = order.get(trimmed.states.len()) {
        let edges = states[state].edges.iter().filter_map(|edge| {
            Some(BuchiEdge {
                to: number(edge.to, &mut order)?,
                ..*edge
            })
        });
        trimmed.states.push(BuchiState {
            accepting: accepts[state],
            edges: edges.collect(),
        });
    }
    trimmed
}

/// Merges the states that simulate each other, and drops each edge beside which a better one can
/// always be taken.
fn merge_similar(automaton: &mut BuchiAutomaton) {
    let states = &automaton.states;
    let mut below: Vec<Vec<bool>> = states
        .iter()
        .map(|a| states.iter().map(|b| !a.accepting || b.accepting).collect())
        .collect();
    let is_below = |below: &[Vec<bool>], a: &BuchiEdge, b: &BuchiEdge| {
        below[a.to as usize][b.to as usize] && a.cube().implies(b.cube())
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (a, b) in (0..states.len())
            .rev()
            .flat_map(|a| (0..states.len()).rev().map(move |b| (a, b)))
        {
            let is_matched = |edge: &BuchiEdge| {
                states[b]
                    .edges
                    .iter()
                    .any(|other| is_below(&below, edge, other))
            };
            if below[a][b] && !states[a].edges.iter().all(is_matched) {
                (below[a][b], changed) = (false, true);
            }
        }
    }
    redirect(automaton, &|state| {
        (0..state)
            .find(|&other| below[state][other] && below[other][state])
            .unwrap_or(state)
    });
    for state in &mut automaton.states {
        let all = state.edges.clone();
        state.edges.retain(|edge| {
            !all.iter()
                .any(|other| other != edge && is_below(&below, edge, other))
        });
    }
    let all = automaton.initial.clone();
    automaton.initial.retain(|&state| {
        !all.iter()
            .any(|&other| other != state && below[state as usize][other as usize])
    });
}
