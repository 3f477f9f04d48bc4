//! People draw one gateway where two nested forks begin or end together. This gives the inner fork
//! a split and a join of its own.

use super::blocks::Border;
use super::{Edge, FlowGraph, Gate, Part};
use std::collections::BTreeSet;

/// Some branches of a split that meet in one join, where the split has more branches or the join
/// has more inputs.
pub struct InnerFork {
    split: usize,
    join: usize,
    branches: Vec<Branch>,
}

struct Branch {
    /// Among the edges of the split.
    position: usize,
    last_vertex: usize,
}

impl InnerFork {
    /// `borders` has, for each branch of the split, the edge by which it comes to a join, if it is
    /// sure to come to one.
    pub fn find(flat: &FlowGraph, split: usize, borders: &[Option<Border>]) -> Option<Self> {
        let Part::Split(split_gate) = flat[split].part else {
            return None;
        };
        // The default depends on all the other branches, so they cannot be divided.
        if flat[split].edges.iter().any(|edge| edge.is_default) {
            return None;
        }
        let joins: BTreeSet<usize> = borders.iter().flatten().map(|edge| edge.target).collect();
        for join in joins {
            let Part::Join { gate, arity } = flat[join].part else {
                continue;
            };
            let mut branches = Vec::new();
            for (position, border) in borders.iter().enumerate() {
                if let Some(border) = border.filter(|border| border.target == join) {
                    branches.push(Branch {
                        position,
                        last_vertex: border.source,
                    });
                }
            }
            let is_proper_part = (2..arity.max(borders.len())).contains(&branches.len());
            if is_proper_part && gate.can_close(split_gate) {
                return Some(Self {
                    split,
                    join,
                    branches,
                });
            }
        }
        None
    }

    /// Makes the branches one branch of the outer split, and one input of the outer join.
    pub fn separate(&self, flat: &mut FlowGraph) {
        let Part::Split(outer) = flat[self.split].part else {
            return;
        };
        let gate = Gate {
            node: None,
            ..outer
        };
        let arity = self.branches.len();
        if let Part::Join { arity: outer, .. } = &mut flat[self.join].part {
            *outer = *outer + 1 - arity;
        }
        let inner_join = flat.add(Part::Join { gate, arity }, [Edge::to(self.join)]);
        for branch in &self.branches {
            for edge in &mut flat[branch.last_vertex].edges {
                if edge.target == self.join {
                    edge.target = inner_join;
                }
            }
        }
        let mut first_edges = Vec::new();
        for branch in self.branches.iter().rev() {
            first_edges.push(flat[self.split].edges.remove(branch.position));
        }
        first_edges.reverse();
        let inner_split = flat.add(Part::Split(gate), first_edges);
        let position = self.branches[0].position;
        flat[self.split]
            .edges
            .insert(position, Edge::to(inner_split));
    }
}
