//! The reachable states, by saturation. A node is *saturated* if the transitions that start at its
//! level or below lead to no state outside it.

use super::forest::{EMPTY, Edge, FULL, Forest, Node, Operation, child_in};
use super::relation::{IDENTITY, Relation, Relations};
use crate::engine::{Bounded, Limit};
use crate::net::State;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub struct Saturation {
    pub forest: Forest,
    pub relations: Relations,
    pub masks: IndexSet<FixedBitSet, FxBuildHasher>,
}

impl Saturation {
    /// The result, unless a limit was met at any time before.
    pub fn checked<T>(&self, result: T) -> Bounded<T> {
        match self.forest.failure {
            Some(limit) => Err(limit),
            None if self.relations.has_failed() => Err(Limit::Effort),
            None => Ok(result),
        }
    }

    /// The set of this one state.
    pub fn singleton(&mut self, state: &State) -> Node {
        self.build_upward(state, |this, level, edge| this.forest.make(level, &[edge]))
    }

    pub fn reachable_from(&mut self, state: &State) -> Node {
        self.build_upward(state, |this, level, edge| this.saturate(level, vec![edge]))
    }

    /// Makes a node per level, from the edge with the state's value to the node below.
    fn build_upward(&mut self, state: &State, make: fn(&mut Self, u32, Edge) -> Node) -> Node {
        let mut below = FULL;
        for level in (0..self.relations.levels.all.len() as u32).rev() {
            let values = self.relations.levels.values_in(level, state);
            let value = self.relations.levels.number(level, &values);
            below = make(self, level, (value, below));
        }
        below
    }

    /// Fires the transitions that start at this level until they add nothing. The children are
    /// saturated already.
    fn saturate(&mut self, level: u32, mut edges: Vec<Edge>) -> Node {
        let mut open: Vec<u32> = edges.iter().rev().map(|edge| edge.0).collect();
        while let Some(value) = open.pop()
            && self.checked(()).is_ok()
        {
            for position in self.relations.starts(level, value) {
                let (_, step) = self.relations.start(position);
                if step.overfills.is_none() {
                    let image = self.image(child_in(&edges, value), step.rest);
                    if self.forest.add(&mut edges, step.to, image) && !open.contains(&step.to) {
                        open.push(step.to);
                    }
                }
            }
            self.forest.other_bytes = self.relations.bytes();
            self.forest.spend(1);
        }
        self.forest.make(level, &edges)
    }

    /// The saturated successors of a saturated set.
    fn image(&mut self, node: Node, relation: Relation) -> Node {
        if relation == IDENTITY || node == EMPTY {
            return node;
        }
        let key = (Operation::Image, node, relation, 0);
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let level = self.forest.level(node);
        let mut edges = Vec::new();
        for position in self.forest.span(node) {
            let (value, child) = self.forest.edge(position);
            for position in self.relations.moves(relation, level, value) {
                let step = self.relations.get(position);
                if step.overfills.is_none() {
                    let image = self.image(child, step.rest);
                    self.forest.add(&mut edges, step.to, image);
                }
            }
        }
        let result = self.saturate(level, edges);
        self.forest.remember(key, result)
    }
}
