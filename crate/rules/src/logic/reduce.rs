//! Makes a Büchi automaton smaller without changing what it accepts, and gives it one sink where a
//! violation is certain.
//!
//! States are merged and edges dropped by *direct simulation*, as Somenzi and Bloem do: a state
//! simulates another if it accepts where that does, and answers each of its edges with one on at
//! least the same letters, to a state that simulates the target.

use super::{Alphabet, Cube};
use faultline_base::graph::{Numbering, strong_components};
use faultline_check::property::{BuchiAutomaton, BuchiEdge, BuchiState};

/// Simulation takes time in the square of the edges, so larger automata go without.
const MAX_SIMULATED_EDGES: usize = 600;

/// The most edges between two states that are still compared with each other, and that are widened.
const MAX_COMPARED_EDGES: usize = 64;
const MAX_WIDENED_EDGES: usize = 16;

/// The cubes of `automaton` must be closed, as those of a tableau are. Those of the result are
/// stripped.
pub fn reduce(mut automaton: BuchiAutomaton, alphabet: &Alphabet) -> BuchiAutomaton {
    for state in &mut automaton.states {
        drop_implied_edges(&mut state.edges);
    }
    join_sinks(&mut automaton, alphabet);
    automaton = trim(&automaton);
    if automaton.arcs().count() <= MAX_SIMULATED_EDGES {
        merge_similar(&mut automaton);
        automaton = trim(&automaton);
    }
    for state in &mut automaton.states {
        widen(&mut state.edges, alphabet);
        drop_implied_edges(&mut state.edges);
        for edge in &mut state.edges {
            *edge = alphabet.strip(edge.cube()).edge(edge.to);
        }
    }
    automaton
}

/// Within a group, the edges with the fewest literals come first.
fn by_target(edges: &mut [BuchiEdge]) -> impl Iterator<Item = &mut [BuchiEdge]> {
    edges.sort_by_key(|edge| (edge.to, edge.cube().size()));
    edges.chunk_by_mut(|one, other| one.to == other.to)
}

fn drop_implied_edges(edges: &mut Vec<BuchiEdge>) {
    let mut kept: Vec<BuchiEdge> = Vec::new();
    for parallel in by_target(edges) {
        let first = kept.len();
        for edge in parallel {
            let mut earlier = kept[first..].iter().take(MAX_COMPARED_EDGES);
            if !earlier.any(|other| edge.cube().implies(other.cube())) {
                kept.push(*edge);
            }
        }
    }
    *edges = kept;
}

/// Drops each literal that the other edges to the same state make needless.
fn widen(edges: &mut [BuchiEdge], alphabet: &Alphabet) {
    for parallel in by_target(edges) {
        if !(2..=MAX_WIDENED_EDGES).contains(&parallel.len()) {
            continue;
        }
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

/// Each comes after all those that it leads to.
fn components(automaton: &BuchiAutomaton) -> Vec<Vec<usize>> {
    strong_components(automaton.states.len(), &mut automaton.arcs())
}

/// Joins into one sink the states that, whatever comes, can move on to a sink or among accepting
/// states of their kind.
fn join_sinks(automaton: &mut BuchiAutomaton, alphabet: &Alphabet) {
    let always_reaches_sink = |state: usize, is_sink: &[bool]| {
        let edges = automaton.states[state].edges.iter();
        let into_sinks = edges.filter(|edge| is_sink[edge.to as usize]);
        alphabet.covers(&Vec::from_iter(into_sinks.map(BuchiEdge::cube)), Cube::TRUE)
    };
    let mut is_sink = vec![false; automaton.states.len()];
    for component in components(automaton) {
        for &state in &component {
            is_sink[state] = automaton.states[state].accepting;
        }
        // First shrink to the greatest such set of accepting states, then add the states that must
        // move into it.
        for new_value in [false, true] {
            let mut has_changed = true;
            while has_changed {
                has_changed = false;
                for &state in &component {
                    if is_sink[state] != new_value
                        && always_reaches_sink(state, &is_sink) == new_value
                    {
                        is_sink[state] = new_value;
                        has_changed = true;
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
    for edge in automaton
        .states
        .iter_mut()
        .flat_map(|state| &mut state.edges)
    {
        edge.to = target(edge.to as usize) as u32;
    }
    for state in &mut automaton.initial {
        *state = target(*state as usize) as u32;
    }
}

/// Keeps the states that an accepted run can visit, numbered from the start.
fn trim(automaton: &BuchiAutomaton) -> BuchiAutomaton {
    let states = &automaton.states;
    let mut accepts_on_cycle = vec![false; states.len()];
    let mut is_useful = vec![false; states.len()];
    for component in components(automaton) {
        let edges = component.iter().flat_map(|&state| &states[state].edges);
        let mut targets = edges.map(|edge| edge.to as usize);
        let is_cycle = component.len() > 1 || targets.clone().any(|to| to == component[0]);
        let has_accepting = component.iter().any(|&state| states[state].accepting);
        let leads_to_acceptance = (is_cycle && has_accepting) || targets.any(|to| is_useful[to]);
        for state in component {
            accepts_on_cycle[state] = is_cycle && states[state].accepting;
            is_useful[state] = leads_to_acceptance;
        }
    }
    let initial = automaton.initial.iter().map(|&state| state as usize);
    let mut kept: Numbering<usize> = initial.filter(|&state| is_useful[state]).collect();
    let mut trimmed = BuchiAutomaton {
        states: Vec::new(),
        initial: (0..kept.len() as u32).collect(),
    };
    while let Some((_, state)) = kept.next_open() {
        let edges = states[state]
            .edges
            .iter()
            .filter(|edge| is_useful[edge.to as usize]);
        let renumbered = edges.map(|edge| edge.cube().edge(kept.number(edge.to as usize) as u32));
        trimmed.states.push(BuchiState {
            accepting: accepts_on_cycle[state],
            edges: renumbered.collect(),
        });
    }
    trimmed
}

/// For each state, and each other: whether the other simulates it.
struct DirectSimulation(Vec<Vec<bool>>);

impl DirectSimulation {
    /// Starts with all pairs that acceptance allows, and removes those with an unanswered edge.
    fn of(states: &[BuchiState]) -> Self {
        let row = |small: &BuchiState| {
            states
                .iter()
                .map(|large| !small.accepting || large.accepting)
                .collect()
        };
        let mut simulation = Self(states.iter().map(row).collect());
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for small in (0..states.len()).rev() {
                for large in (0..states.len()).rev() {
                    let is_answered = |edge: &BuchiEdge| {
                        let mut answers = states[large].edges.iter();
                        answers.any(|answer| simulation.answers(answer, edge))
                    };
                    if simulation.simulates(large, small)
                        && !states[small].edges.iter().all(is_answered)
                    {
                        simulation.0[small][large] = false;
                        has_changed = true;
                    }
                }
            }
        }
        simulation
    }

    fn simulates(&self, large: usize, small: usize) -> bool {
        self.0[small][large]
    }

    fn answers(&self, answer: &BuchiEdge, edge: &BuchiEdge) -> bool {
        self.simulates(answer.to as usize, edge.to as usize) && edge.cube().implies(answer.cube())
    }

    /// The first of the states that simulate this one and are simulated by it.
    fn representative(&self, state: usize) -> usize {
        let is_similar =
            |&other: &usize| self.simulates(other, state) && self.simulates(state, other);
        (0..state).find(is_similar).unwrap_or(state)
    }
}

/// Merges the states that simulate each other, and drops each edge beside which a better one can
/// always be taken.
fn merge_similar(automaton: &mut BuchiAutomaton) {
    let simulation = DirectSimulation::of(&automaton.states);
    redirect(automaton, &|state| simulation.representative(state));
    for state in &mut automaton.states {
        let all = state.edges.clone();
        state.edges.retain(|edge| {
            !all.iter()
                .any(|other| other != edge && simulation.answers(other, edge))
        });
    }
    let all = automaton.initial.clone();
    automaton.initial.retain(|&state| {
        let is_better =
            |&other: &u32| other != state && simulation.simulates(other as usize, state as usize);
        !all.iter().any(is_better)
    });
}
