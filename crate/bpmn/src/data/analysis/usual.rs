//! The classes that a run considers.
//!
//! Whoever writes `amount > 1000` here and `amount <= 1000` there takes the amount for a number, and
//! is not helped by a fault that needs it to be null. So null, and values of a type that no condition
//! compares the operand with, are *unusual*, and left out. They stay in if a condition tests for them,
//! if the file assigns them, or if some flow can be taken with nothing else.

use super::{Analysis, Ranges};
use crate::data::program::{Moment, Operation, Program};
use faultline_expression::Value;
use faultline_expression::classes::{CaseSpace, Cases, Class, OperandId, Sets, TooComplex};

/// For each operand, the cases in which it has a class that is considered.
pub fn usual_classes(
    program: &Program,
    sets: &mut Sets,
    analysis: &Analysis<'_>,
    possible: &Ranges,
) -> Result<Vec<Cases>, TooComplex> {
    let Analysis {
        graph, liveness, ..
    } = analysis;
    let mut usual = by_conditions(&program.space, sets);
    let mut copies = Vec::new();
    for point in graph.points.indices() {
        sets.renew_allowance();
        let choice = graph.points[point]
            .node
            .and_then(|node| program.choices.get(&node));
        let by_default = choice
            .and_then(|choice| choice.by_default)
            .map(Operation::Assume);
        let operation = match program.operation_at(graph, point) {
            Some(Operation::Read(_)) if graph.points[point].moment == Some(Moment::Split) => {
                by_default.as_ref()
            }
            operation => operation,
        };
        match operation {
            Some(Operation::Assign {
                targets,
                named,
                relation,
                ..
            }) => {
                for (&target, &named) in targets
                    .iter()
                    .zip(named)
                    .filter(|(target, _)| liveness.is_live_after(**target, point))
                {
                    usual[target.0] = sets.union(usual[target.0], named)?;
                    if named.is_empty() {
                        copies.extend(
                            sets.operands(*relation)
                                .into_iter()
                                .map(|source| (source, target)),
                        );
                    }
                }
            }
            Some(&Operation::Pass { from, to }) => copies.push((from, to)),
            Some(&Operation::Assume(cases)) => {
                let operands = sets.operands(cases);
                let reading = graph.reading_of(point, program);
                let mut cases = cases;
                for &operand in operands.iter().rev() {
                    cases =
                        sets.intersection(possible.before(analysis, operand, reading), cases)?;
                }
                // Each operand in turn keeps to its usual classes, if that leaves any case.
                for &operand in operands.iter().rev() {
                    let narrowed = sets.intersection(usual[operand.0], cases)?;
                    if narrowed.is_empty() {
                        let needed = sets.forget(cases, &|other| other != operand)?;
                        usual[operand.0] = sets.union(usual[operand.0], needed)?;
                    } else {
                        cases = narrowed;
                    }
                }
            }
            _ => {}
        }
    }
    copies.retain(|&(from, to)| {
        program.space.operand(from).classes == program.space.operand(to).classes
    });
    share_between_copies(&mut usual, sets, &copies)?;
    Ok(usual)
}

fn by_conditions(space: &CaseSpace, sets: &mut Sets) -> Vec<Cases> {
    let mut compared: Vec<[bool; 2]> = vec![[false; 2]; space.operands().count()];
    for constant in space.all_constants() {
        let [with_text, with_number] = &mut compared[constant.operand.0];
        *with_text |= matches!(constant.value, Value::Text(_));
        *with_number |= matches!(constant.value, Value::Number(_));
    }
    let mut usual = Vec::new();
    for (id, operand) in space.operands() {
        let [with_text, with_number] = compared[id.0];
        let has_type = with_text
            || with_number
            || operand
                .classes
                .contains(&Class::Named(Value::Boolean(true)));
        let is_usual = |class: &usize| match operand.classes[*class] {
            Class::Named(_) => true,
            Class::Null | Class::Unset => operand.is_tested_for_null,
            Class::OtherText(_) => with_text || !has_type || operand.is_tested_for_null,
            Class::Range { .. } => with_number || !has_type,
        };
        let classes = (0..operand.classes.len()).filter(is_usual);
        usual.push(sets.of_classes(id, classes.map(|class| class..class + 1)));
    }
    usual
}

fn share_between_copies(
    usual: &mut [Cases],
    sets: &mut Sets,
    copies: &[(OperandId, OperandId)],
) -> Result<(), TooComplex> {
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (from, to) in copies
            .iter()
            .flat_map(|&(one, other)| [(one, other), (other, one)])
        {
            let more = crate::data::program::translated(sets, usual[from.0], from, to)?;
            let united = sets.union(usual[to.0], more)?;
            has_grown |= std::mem::replace(&mut usual[to.0], united) != united;
        }
    }
    Ok(())
}
