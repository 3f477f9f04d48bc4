//! How much a rule sees of the replicas in a model.
//!
//! A step that the automaton reads on a self-loop can be left out of a run, and the rest is
//! accepted as before. So a violation needs only the replicas whose steps take the automaton from
//! one state to another. Those are boundedly many if no such edge lies on a cycle.

use crate::net::{ElementId, Net, Replication, Transition};
use crate::property::{Atom, BuchiEdge, Letter, Property};
use fixedbitset::FixedBitSet;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use std::collections::BTreeSet;

pub struct Observation {
    /// How many replicas can move the automaton in one run. `None` if there is no such bound.
    pub movers: Option<u32>,
    /// Whether their steps could come at any other time as well.
    pub is_blind: bool,
}

/// The atoms that a step surely makes true, and those that it may.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Letters {
    sure: Letter,
    possible: Letter,
}

impl Letters {
    fn may_take(self, edge: &BuchiEdge) -> bool {
        edge.with & !self.possible == 0 && edge.without & self.sure == 0
    }

    fn always_take(self, edge: &BuchiEdge) -> bool {
        edge.with & !self.sure == 0 && edge.without & self.possible == 0
    }
}

pub struct Observer<'a> {
    net: &'a Net,
    rule: Option<&'a Property>,
    /// The places that the rule's guards read.
    read: FixedBitSet,
}

impl<'a> Observer<'a> {
    pub fn new(net: &'a Net, rule: Option<&'a Property>) -> Self {
        let mut read = FixedBitSet::with_capacity(net.places.len());
        for atom in rule.iter().flat_map(|rule| &rule.atoms) {
            if let Atom::State(guard) | Atom::Becomes(guard) = atom {
                guard.reads(&mut |place| read.insert(place.index()));
            }
        }
        Self { net, rule, read }
    }

    pub fn of(&self, replication: &Replication) -> Observation {
        let is_own = |transition: &&Transition| {
            replication
                .region
                .binary_search(&transition.label.element)
                .is_ok()
        };
        self.of_steps(self.net.transitions.iter().filter(is_own))
    }

    pub fn of_steps<'t>(&self, transitions: impl Iterator<Item = &'t Transition>) -> Observation {
        let Some(rule) = self.rule else {
            return Observation {
                movers: Some(0),
                is_blind: true,
            };
        };
        let (mut letters, mut remembered) = (BTreeSet::new(), 0);
        for transition in transitions {
            if transition
                .writes()
                .any(|place| self.read.contains(place.index()))
            {
                return Observation {
                    movers: None,
                    is_blind: false,
                };
            }
            letters.extend(self.letters(rule, transition, &mut remembered));
        }
        let stays = |(state, edges): (u32, &[BuchiEdge])| {
            letters.iter().all(|letters| {
                edges
                    .iter()
                    .any(|edge| edge.to == state && letters.always_take(edge))
            })
        };
        let movers = most_moves(rule, &letters).map(|moves| moves + Letter::count_ones(remembered));
        let mut states = (0..).zip(rule.automaton.states.iter().map(|state| &state.edges[..]));
        Observation {
            movers,
            is_blind: movers == Some(0) && states.all(stays),
        }
    }

    /// `None` if the rule does not see the step. `remembered` gathers the [`Atom::HasFired`] that
    /// it can make true.
    fn letters(
        &self,
        rule: &Property,
        transition: &Transition,
        remembered: &mut Letter,
    ) -> Option<Letters> {
        let label = &transition.label;
        let shown: Vec<ElementId> = label
            .completes
            .iter()
            .chain(&label.fills)
            .chain(&label.sends)
            .copied()
            .collect();
        let picked: Vec<ElementId> = transition
            .branch_places()
            .map(|place| self.net.places[place].element)
            .collect();
        let (mut letters, mut is_seen) = (
            Letters {
                sure: 0,
                possible: 0,
            },
            self.net.is_visible(label),
        );
        for (index, atom) in rule.atoms.iter().enumerate() {
            let bit: Letter = 1 << index;
            let (is_sure, is_possible) = match atom {
                Atom::Fires(named) | Atom::HasFired(named) => {
                    let names =
                        |elements: &[ElementId]| elements.iter().any(|it| named.contains(it));
                    let (is_sure, may_fire) = (names(&shown), names(&shown) || names(&picked));
                    let is_fact = matches!(atom, Atom::HasFired(_));
                    is_seen |= may_fire;
                    *remembered |= if is_fact && may_fire { bit } else { 0 };
                    (is_sure, may_fire || is_fact)
                }
                Atom::State(_) => (false, true),
                Atom::Step => (true, true),
                Atom::Becomes(_) | Atom::Deadlock | Atom::Empty => (false, false),
            };
            letters.sure |= if is_sure { bit } else { 0 };
            letters.possible |= if is_possible { bit } else { 0 };
        }
        is_seen.then_some(letters)
    }
}

/// The most edges between different states that these letters take on one path of the automaton.
fn most_moves(rule: &Property, letters: &BTreeSet<Letters>) -> Option<u32> {
    let states = &rule.automaton.states;
    let edges = (0..)
        .zip(states)
        .flat_map(|(from, state)| state.edges.iter().map(move |edge| (from, edge.to)));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let mut most = vec![0; states.len()];
    // Each component comes after those that it leads to.
    for component in tarjan_scc(&graph) {
        let members: BTreeSet<usize> = component.iter().map(|state| state.index()).collect();
        let mut moves = 0;
        for (from, edge) in members
            .iter()
            .flat_map(|&from| states[from].edges.iter().map(move |edge| (from, edge)))
        {
            let is_move =
                edge.to as usize != from && letters.iter().any(|letters| letters.may_take(edge));
            if is_move && members.contains(&(edge.to as usize)) {
                return None;
            }
            moves = moves.max(most[edge.to as usize] + u32::from(is_move));
        }
        members.into_iter().for_each(|state| most[state] = moves);
    }
    most.into_iter().max().or(Some(0))
}
