//! Variables that the file sets, and that some run reads before that.

use super::Defect;
use crate::data::analysis::{Analysis, PointId};
use crate::data::program::{Cause, Moment, Operation, Program};
use crate::structure::Join;
use crate::{Model, NodeId, VariableScope};
use faultline_base::graph::reachable;
use faultline_expression::Expression;
use faultline_expression::classes::{OperandId, OperandKind};
use rustc_hash::FxHashMap;

/// One for each variable, at its first such reading. A condition that asks whether the variable is set
/// means to read it early, and a step that runs code may set it.
pub fn unset_variables(model: &Model, program: &Program, analysis: &Analysis<'_>) -> Vec<Defect> {
    let graph = &analysis.graph;
    let mut readers: FxHashMap<OperandId, Vec<(NodeId, PointId)>> = FxHashMap::default();
    for (node, moment) in program
        .readers()
        .filter(|&(node, _)| model.nodes[node].event().is_none())
    {
        let operands = match program.at(node, moment) {
            [Operation::Read(operands), ..] => operands.clone(),
            &[Operation::Assume(cases), ..] => program.space.sets.operands(cases),
            _ => continue,
        };
        for (operand, chain) in operands
            .into_iter()
            .filter_map(|operand| Some((operand, graph.chain(node, moment)?)))
        {
            readers
                .entry(operand)
                .or_default()
                .push((node, chain.first));
        }
    }
    let mut defects = Vec::new();
    for (id, operand) in program.space.operands() {
        let VariableScope::Process(process) = program.homes[id.0] else {
            continue;
        };
        let is_strict = operand.kind == OperandKind::Path
            && !operand.is_tested_for_null
            && !matches!(operand.expression, Expression::GetVariable(_));
        let (Some(readers), Some(&start), true) =
            (readers.get(&id), graph.own_starts.get(&process), is_strict)
        else {
            continue;
        };
        let Some(setter) = program
            .setters
            .get(&id)
            .copied()
            .filter(|_| !is_passed_in(program, id))
        else {
            continue;
        };
        let changes = |point: PointId| {
            program
                .operation_at(graph, point)
                .is_some_and(|operation| is_setting(operation, id))
        };
        let changing = graph.points.indices().filter(|&point| changes(point));
        let after_change = reachable(changing, |point| {
            graph.points[point].successors.iter().copied()
        });
        // A join that waits for a path on which it is set comes after that.
        let awaits_change = |point: PointId| {
            let is_join = |node: NodeId| {
                model.nodes[node].incoming.len() > 1 && Join::of(&model.nodes[node]) != Join::Merge
            };
            graph.points[point].node.is_some_and(is_join) && after_change.contains(&point)
        };
        let onward = |point: PointId| {
            graph.points[point]
                .successors
                .iter()
                .copied()
                .filter(|&next| !changes(next) && !awaits_change(next))
        };
        let early = reachable([start], onward);
        if let Some(&(reader, _)) = readers
            .iter()
            .filter(|(_, point)| early.contains(point))
            .min_by_key(|(node, _)| *node)
        {
            defects.push(Defect::Unset {
                reader,
                variable: operand.name.clone(),
                setter,
            });
        }
    }
    defects
}

fn is_setting(operation: &Operation, operand: OperandId) -> bool {
    operation.may_change(operand)
        && !matches!(
            operation,
            Operation::Change {
                cause: Cause::Renewed,
                ..
            }
        )
}

fn is_passed_in(program: &Program, operand: OperandId) -> bool {
    let mut openings = program
        .operations
        .iter()
        .filter(|((_, moment), _)| *moment == Moment::Opening);
    openings.any(|(_, operations)| {
        operations
            .iter()
            .any(|operation| operation.may_change(operand))
    })
}
