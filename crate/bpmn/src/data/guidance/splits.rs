//! An inclusive split stays one transition as far as its conditions are independent. The others need
//! a transition for each combination of their values.

use super::facts::{Deed, Gatherer, Step};
use super::{BranchRule, InclusiveSplit};
use crate::data::analysis::PointId;
use crate::data::predicates::by_declared;
use crate::data::program::{Choice, Moment};
use crate::{NodeId, Predicate};
use faultline_expression::classes::{Cases, OperandId, TooComplex};
use rustc_hash::FxHashMap;

const MAX_COMBINATIONS: usize = 4096;

pub fn of_program(
    gatherer: &mut Gatherer<'_>,
) -> Result<FxHashMap<NodeId, InclusiveSplit>, TooComplex> {
    let mut splits = FxHashMap::default();
    for (&node, choice) in gatherer
        .program
        .choices
        .iter()
        .filter(|(_, choice)| !choice.is_exclusive)
    {
        if let Some(chain) = gatherer.analysis.graph.chain(node, Moment::Split) {
            splits.insert(node, split(gatherer, node, choice, chain.first)?);
        }
    }
    Ok(splits)
}

fn split(
    gatherer: &mut Gatherer<'_>,
    node: NodeId,
    choice: &Choice,
    point: PointId,
) -> Result<InclusiveSplit, TooComplex> {
    let read: Vec<Vec<OperandId>> = choice
        .branches
        .iter()
        .map(|branch| {
            gatherer
                .sets
                .operands_of_all([branch.taken, branch.passed_over])
        })
        .collect();
    let mut readers: FxHashMap<OperandId, usize> = FxHashMap::default();
    for &operand in read.iter().flatten() {
        *readers.entry(operand).or_default() += 1;
    }
    let mut branches = Vec::new();
    let mut combinations: Vec<(Vec<bool>, Cases)> = vec![(Vec::new(), Cases::ALL)];
    let mut dependent = 0;
    for (branch, operands) in choice.branches.iter().zip(&read) {
        let (taken, passed_over) = (
            gatherer.program.considered(gatherer.sets, branch.taken)?,
            gatherer
                .program
                .considered(gatherer.sets, branch.passed_over)?,
        );
        let is_private = |&operand: &OperandId| {
            readers[&operand] == 1
                && !gatherer.is_declared(operand)
                && !gatherer.matters(operand, point, Some(point))
        };
        let is_private = operands.iter().all(is_private);
        let is_declared = operands
            .iter()
            .all(|&operand| gatherer.is_declared(operand));
        let rule = if taken.is_empty() || passed_over.is_empty() {
            BranchRule::When(Predicate::from(passed_over.is_empty()))
        } else if is_private {
            BranchRule::Free
        } else if is_declared && gatherer.sets.intersection(taken, passed_over)?.is_empty() {
            let parts = by_declared(&gatherer.program.space, gatherer.sets, taken)?;
            BranchRule::When(Predicate::Any(
                parts.into_iter().map(|(when, _)| when).collect(),
            ))
        } else {
            combinations = extended(
                gatherer,
                combinations,
                [(true, taken), (false, passed_over)],
            )?;
            dependent += 1;
            BranchRule::Dependent(dependent - 1)
        };
        branches.push((branch.flow, rule));
    }
    for (index, &(_, cases)) in combinations.iter().enumerate().filter(|_| dependent > 0) {
        gatherer.sets.renew_allowance();
        let deed = Deed::Assume(gatherer.facts(cases, point, Some(point), &[])?);
        gatherer.steps.push(Step {
            node,
            moment: Moment::Combination(index),
            point,
            deed,
        });
    }
    Ok(InclusiveSplit {
        branches,
        combinations: combinations.into_iter().map(|(values, _)| values).collect(),
    })
}

/// Each combination with each outcome of one more condition that goes with it.
fn extended(
    gatherer: &mut Gatherer<'_>,
    combinations: Vec<(Vec<bool>, Cases)>,
    outcomes: [(bool, Cases); 2],
) -> Result<Vec<(Vec<bool>, Cases)>, TooComplex> {
    let mut longer = Vec::new();
    for (values, cases) in combinations {
        for (truth, outcome) in outcomes {
            let both = gatherer.sets.intersection(cases, outcome)?;
            if !both.is_empty() {
                longer.push(([&values[..], &[truth]].concat(), both));
            }
        }
    }
    if longer.len() > MAX_COMBINATIONS {
        Err(TooComplex)
    } else {
        Ok(longer)
    }
}
