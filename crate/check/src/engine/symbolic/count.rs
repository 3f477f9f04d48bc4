//! Exact numbers of states and steps.

use super::forest::{FULL, Node};
use super::forward::Saturation;
use super::relation::{IDENTITY, LevelMove, Relation};
use crate::engine::Size;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

struct Counter<'a> {
    engine: &'a mut Saturation,
    /// The steps of a relation from a node's states. Those of the identity are the states
    /// themselves.
    of_relation: FxHashMap<(Node, Relation), BigUint>,
    of_all: FxHashMap<Node, BigUint>,
}

impl Saturation {
    pub fn size(&mut self, node: Node) -> Size {
        let mut counter = Counter {
            engine: self,
            of_relation: FxHashMap::default(),
            of_all: FxHashMap::default(),
        };
        counter.of_relation.insert((FULL, IDENTITY), 1u8.into());
        Size {
            steps: counter.all(node).clone(),
            states: counter.one(node, IDENTITY).clone(),
        }
    }
}

impl Counter<'_> {
    fn one(&mut self, node: Node, relation: Relation) -> &BigUint {
        if !self.of_relation.contains_key(&(node, relation)) {
            let level = self.engine.forest.level(node);
            let mut sum = BigUint::ZERO;
            for position in self.engine.forest.span(node) {
                let (value, child) = self.engine.forest.edge(position);
                for position in self.engine.relations.moves(relation, level, value) {
                    self.add(&mut sum, child, self.engine.relations.get(position));
                }
            }
            self.of_relation.insert((node, relation), sum);
        }
        &self.of_relation[&(node, relation)]
    }

    fn all(&mut self, node: Node) -> &BigUint {
        if !self.of_all.contains_key(&node) {
            let level = self.engine.forest.level(node);
            let mut sum = BigUint::ZERO;
            for position in self.engine.forest.span(node) {
                let (value, child) = self.engine.forest.edge(position);
                sum += self.all(child);
                for position in self.engine.relations.starts(level, value) {
                    self.add(&mut sum, child, self.engine.relations.start(position).1);
                }
            }
            self.of_all.insert(node, sum);
        }
        &self.of_all[&node]
    }

    fn add(&mut self, sum: &mut BigUint, below: Node, step: LevelMove) {
        if step.overfills.is_none() {
            *sum += self.one(below, step.rest);
        }
    }
}
