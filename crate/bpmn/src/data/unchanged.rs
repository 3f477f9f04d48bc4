//! The steps of which a user would have to say that they do not change a variable, for it to keep its
//! value between two readings.

use super::analysis::{Analysis, PointId};
use super::program::{Cause, Operation};
use super::{Contradiction, Data, Unchanged};
use crate::structure::TokenPaths;
use crate::{Model, NodeId};
use faultline_base::graph::reachable;
use std::collections::BTreeSet;

impl Data {
    /// Those that lie between the two, and those that may run beside any of that way.
    pub fn unchanged_between(
        &self,
        model: &Model,
        contradiction: &Contradiction,
    ) -> Vec<Unchanged> {
        let Contradiction {
            operand,
            earlier,
            later,
        } = *contradiction;
        let Some(mut program) = self.program().cloned() else {
            return Vec::new();
        };
        let paths = TokenPaths::of(model);
        let Ok(Analysis { graph, races, .. }) =
            Analysis::of(model, &self.conditions, &paths, &mut program)
        else {
            return Vec::new();
        };
        let is_at = |point: PointId, node: NodeId| graph.points[point].node == Some(node);
        let is_inner = |point: &PointId| !is_at(*point, earlier) && !is_at(*point, later);
        let after = reachable(graph.of_node[earlier].iter().copied(), |point| {
            graph.points[point]
                .successors
                .iter()
                .copied()
                .filter(is_inner)
        });
        let before = reachable(graph.of_node[later].iter().copied(), |point| {
            graph.points[point]
                .predecessors
                .iter()
                .copied()
                .filter(is_inner)
        });
        let on_way = after
            .intersection(&before)
            .filter_map(|&point| graph.points[point].node);
        let mut nodes: BTreeSet<NodeId> = on_way.collect();
        for node in Vec::from_iter(nodes.iter().copied().chain([earlier, later])) {
            nodes.extend(races.racing_changers(node, operand));
        }
        // An activity does its work before it reads the conditions of its flows.
        nodes.insert(later);

        let may_change = |node: &NodeId| {
            let mut operations = graph.of_node[*node]
                .iter()
                .filter_map(|&point| program.operation_at(&graph, point));
            operations.any(|operation| {
                matches!(
                    operation,
                    Operation::Change {
                        cause: Cause::Possible,
                        ..
                    }
                ) && operation.may_change(operand)
            })
        };
        let variable = &program.space.operand(operand).name;
        nodes
            .into_iter()
            .filter(may_change)
            .map(|node| Unchanged {
                variable: variable.clone(),
                by: model.nodes[node].id.clone(),
            })
            .collect()
    }
}
