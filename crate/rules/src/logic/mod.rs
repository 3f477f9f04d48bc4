//! Formulas and automata over numbered atoms. Nothing here knows the text of a rule.

mod alphabet;
mod formula;
mod implication;
mod reduce;
mod tableau;
mod translate;

pub use alphabet::{Alphabet, Cube, atoms_of, can_fire};
pub use formula::{Formula, Formulas, View};
pub use reduce::reduce;
pub use tableau::Tableau;
pub use translate::translate;

use faultline_base::{Error, Result};
use faultline_check::property::{BuchiAutomaton, BuchiState};
use petgraph::graph::{DiGraph, NodeIndex};

pub const MAX_STATES: usize = 10_000;

/// Bounds the work of building one automaton, to a fraction of a second.
pub struct Fuel(usize);

impl Default for Fuel {
    fn default() -> Self {
        Self(100_000_000)
    }
}

impl Fuel {
    /// A unit is about one comparison of two cubes.
    pub fn burn(&mut self, units: usize) -> Result<()> {
        self.0 = self.0.checked_sub(units).ok_or_else(too_complex)?;
        Ok(())
    }
}

fn too_complex() -> Error {
    Error::new(format!(
        "This rule is too complex: its automaton would have more than {MAX_STATES} states, or take too long to \
         build. Split it into smaller rules."
    ))
}

/// Numbers the states of an automaton in the order in which they are found.
pub struct Numbering<Key>(indexmap::IndexSet<Key, rustc_hash::FxBuildHasher>);

impl<Key: Clone + Eq + std::hash::Hash> Numbering<Key> {
    pub fn new() -> Self {
        Self(indexmap::IndexSet::default())
    }

    pub fn number(&mut self, key: Key) -> Result<u32> {
        let (number, _) = self.0.insert_full(key);
        if number < MAX_STATES {
            Ok(number as u32)
        } else {
            Err(too_complex())
        }
    }

    pub fn key(&self, number: usize) -> Option<Key> {
        self.0.get_index(number).cloned()
    }
}

/// Building an automaton from cubes.
pub trait BuildAutomaton {
    fn add_state(&mut self, accepting: bool) -> u32;
    fn connect(&mut self, from: u32, cubes: &[Cube], to: u32);
    fn make_sink(&mut self, state: u32);
}

impl BuildAutomaton for BuchiAutomaton {
    fn add_state(&mut self, accepting: bool) -> u32 {
        self.states.push(BuchiState {
            accepting,
            edges: Vec::new(),
        });
        self.states.len() as u32 - 1
    }

    fn connect(&mut self, from: u32, cubes: &[Cube], to: u32) {
        self.states[from as usize]
            .edges
            .extend(cubes.iter().map(|cube| cube.edge(to)));
    }

    fn make_sink(&mut self, state: u32) {
        self.states[state as usize] = BuchiState {
            accepting: true,
            edges: vec![Cube::TRUE.edge(state)],
        };
    }
}

/// The strongly connected components, each after all those that it can reach.
fn components(count: usize, edges: &mut dyn Iterator<Item = (usize, u32)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..count {
        graph.add_node(());
    }
    for (from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to as usize), ());
    }
    let found = petgraph::algo::kosaraju_scc(&graph).into_iter();
    found
        .map(|component| component.into_iter().map(NodeIndex::index).collect())
        .collect()
}
