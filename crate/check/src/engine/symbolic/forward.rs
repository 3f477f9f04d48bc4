//! The reachable states, by saturation.

use super::forest::{EMPTY, Edge, FULL, Forest, Node, Operation, child_in};
use super::relation::{IDENTITY, Relation, Relations};
use crate::engine::{Bounded, Limit};
use crate::net::State;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub struct Engine {
    pub forest: Forest,
    pub relations: Relations,
    pub masks: IndexSet<FixedBitSet, FxBuildHasher>,
}

impl Engine {
    /// The result, unless a limit was met at any time before.
    pub fn checked<T>(&self, result: T) -> Bounded<T> {
        self.forest
            .failure
            .or(self.relations.has_failed().then_some(Limit::Effort))
            .map_or(Ok(result), Err)
    }

    /// The set of one state, or with `saturated`, of all that it leads to.
    pub fn starting_from(&mut self, state: &State, saturated: bool) -> Node {
        (0..self.relations.levels.all.len() as u32)
            .rev()
            .fold(FULL, |below, level| {
                let values = self.relations.levels.values_in(level, state);
                let edges = vec![(self.relations.levels.number(level, &values), below)];
                if saturated {
                    self.saturate(level, edges)
                } else {
                    self.forest.make(level, &edges)
                }
            })
    }

    /// Fires the transitions that start at this level until they add nothing. The children are
    /// saturated already.
    fn saturate(&mut self, level: u32, mut edges: Vec<Edge>) -> Node {
        let mut open: Vec<u32> = edges.iter().rev().map(|edge| edge.0).collect();
        while let Some(value) = open.pop().filter(|_| self.checked(()).is_ok()) {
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
        let (level, mut edges) = (self.forest.level(node), Vec::new());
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
