//! Makes a graph smaller without changing its runs.

use super::{Edge, FlowGraph, Part, Vertex};
use faultline_base::graph::Numbering;

/// Whether a gateway that only passes its token on is bypassed when it stands right before a join.
#[derive(Clone, Copy, PartialEq)]
enum BeforeJoins {
    Keep,
    /// What merges before a join must stay one edge, or the join would wait for each of its parts.
    BypassUnlessMerging,
}

/// How many of its incoming edges must be able to carry a token for the part to fire.
fn inputs_needed(part: &Part) -> usize {
    match part {
        Part::Join { gate, arity } if !gate.is_inclusive => *arity,
        _ => 1,
    }
}

impl FlowGraph {
    /// Without what no token can reach. A parallel join that waits for such a part becomes `Stuck`.
    pub(super) fn pruned(mut self) -> Self {
        let mut reached = Numbering::starting_at(Self::ENTRY);
        let mut live_inputs = vec![0; self.vertex_count()];
        let mut firing = vec![Self::ENTRY];
        while let Some(index) = firing.pop() {
            for next in self.successors(index) {
                reached.number(next);
                live_inputs[next] += 1;
                if next != Self::ENTRY && live_inputs[next] == inputs_needed(&self[next].part) {
                    firing.push(next);
                }
            }
        }
        let mut vertices = Vec::with_capacity(reached.len());
        for &index in reached.keys() {
            let old = &mut self[index];
            let mut vertex = Vertex {
                part: old.part.clone(),
                edges: std::mem::take(&mut old.edges),
                class: old.class,
            };
            if let Part::Join { gate, .. } = vertex.part
                && live_inputs[index] < inputs_needed(&vertex.part)
            {
                vertex.part = Part::Stuck(gate.node);
                vertex.edges.clear();
            }
            for edge in &mut vertex.edges {
                edge.target = reached.find(&edge.target).unwrap_or_default();
            }
            vertices.push(vertex);
        }
        Self { vertices }
    }

    /// Without what no token can reach, and without the gateways that have nothing to decide or to
    /// wait for.
    pub fn simplified(self) -> Self {
        // Only once the other gateways are gone does it show which of those before a join merge.
        self.pruned()
            .without_idle_gateways(BeforeJoins::Keep)
            .without_idle_gateways(BeforeJoins::BypassUnlessMerging)
    }

    fn without_idle_gateways(mut self, before_joins: BeforeJoins) -> Self {
        let bypasses = self.bypasses(before_joins);
        for (index, vertex) in self.vertices.iter_mut().enumerate() {
            if index != Self::ENTRY && bypasses[index].is_some() {
                continue;
            }
            for edge in &mut vertex.edges {
                // Idle gateways may form a loop, so the number of steps is bounded.
                for _ in 0..bypasses.len() {
                    let Some(onward) = bypasses[edge.target] else {
                        break;
                    };
                    edge.target = onward.target;
                    edge.flow = edge.flow.or(onward.flow);
                }
            }
        }
        self.pruned()
    }

    /// For each vertex that can be bypassed, its one edge.
    fn bypasses(&self, before_joins: BeforeJoins) -> Vec<Option<Edge>> {
        let predecessors = self.predecessors();
        let has_one_input = |index: usize| predecessors.of(index).len() == 1;
        let is_idle = |index: usize| match self[index].part {
            Part::Choice(_) | Part::Split(_) => self[index].edges.len() == 1,
            Part::Join { .. } => self[index].edges.len() == 1 && has_one_input(index),
            _ => false,
        };
        let bypass = |index: usize| {
            if !is_idle(index) {
                return None;
            }
            let onward = self[index].edges[0];
            let is_before_join = self[onward.target].part.is_join() && !is_idle(onward.target);
            let may_go = before_joins == BeforeJoins::BypassUnlessMerging && has_one_input(index);
            (!is_before_join || may_go).then_some(onward)
        };
        (0..self.vertex_count()).map(bypass).collect()
    }
}
