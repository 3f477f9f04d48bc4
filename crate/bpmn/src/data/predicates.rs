//! Sets of cases as predicates on the places of the declared variables.

use super::Data;
use super::binding::{Binder, Strangers};
use crate::{Predicate, VariableId};
use faultline_base::Error;
use faultline_base::graph::reachable;
use faultline_check::net::Guard;
use faultline_expression::classes::{
    Branches, CaseSpace, Cases, Classifier, OperandId, OperandKind, Sets, TooComplex,
};
use faultline_expression::{Language, informal};

/// A predicate is a tree, and may be far larger than the diagram that it is unfolded from.
const MAX_TESTS: usize = 50_000;

impl Data {
    /// Holds where a rule's condition on the declared variables does. An error has its position in
    /// `text`.
    pub fn guard(&self, text: &str) -> Result<Guard, Error> {
        let mut expression = informal::parse(text)?;
        Binder {
            text,
            variables: &self.variables,
            strangers: Strangers::AreErrors,
        }
        .bind(&mut expression)?;
        let mut classifier = Classifier::default();
        let mut positions: Vec<usize> = Vec::new();
        for position in expression
            .variables()
            .into_iter()
            .filter_map(|name| self.variable(name))
        {
            if !positions.contains(&position) {
                classifier.declare(
                    &self.variables[position].name,
                    &self.variables[position].typed,
                );
                positions.push(position);
            }
        }
        let condition = classifier.condition(&expression, Language::Informal);
        let too_many = || {
            Error::at(
                text,
                0..text.len(),
                "This condition has too many combinations of values.",
            )
        };
        let space = classifier.finish().map_err(|TooComplex| too_many())?;
        if space.operands().count() > positions.len() {
            return Err(too_many());
        }
        let parts = by_declared(&space, &space.sets, space.may_hold(condition))
            .map_err(|TooComplex| too_many())?;
        let place = |variable: VariableId| Some(Self::place(positions[variable.position()?]));
        Ok(Guard::any(
            parts.iter().map(|(predicate, _)| predicate.guard(&place)),
        ))
    }
}

/// Splits a set by the values of the declared variables, which are the first operands. Each part is
/// where they lead to one set, not empty, of the other operands.
pub fn by_declared(
    space: &CaseSpace,
    sets: &Sets,
    cases: Cases,
) -> Result<Vec<(Predicate, Cases)>, TooComplex> {
    let below = |cases: Cases| {
        declared_branches(space, sets, cases)
            .into_iter()
            .flat_map(|(_, branches)| branches)
            .map(|(_, rest)| rest)
    };
    let mut parts = Vec::new();
    for rest in reachable([cases], below) {
        if !rest.is_empty() && declared_branches(space, sets, rest).is_none() {
            parts.push((leading_to(space, sets, cases, rest, &mut 0)?, rest));
        }
    }
    Ok(parts)
}

fn declared_branches(
    space: &CaseSpace,
    sets: &Sets,
    cases: Cases,
) -> Option<(OperandId, Branches)> {
    let branches = sets.branches(cases);
    branches.filter(|(operand, _)| space.operand(*operand).kind == OperandKind::Declared)
}

fn leading_to(
    space: &CaseSpace,
    sets: &Sets,
    cases: Cases,
    goal: Cases,
    tests: &mut usize,
) -> Result<Predicate, TooComplex> {
    let Some((operand, branches)) = declared_branches(space, sets, cases) else {
        return Ok(Predicate::from(cases == goal));
    };
    *tests += branches.len();
    if *tests > MAX_TESTS {
        return Err(TooComplex);
    }
    let mut alternatives = Vec::new();
    for (values, rest) in branches {
        let test = Predicate::Within(
            VariableId::declared(operand.0),
            values.start as u32,
            values.end as u32 - 1,
        );
        match leading_to(space, sets, rest, goal, tests)? {
            further if further == Predicate::FALSE => {}
            further => alternatives.push(Predicate::All(vec![test, further])),
        }
    }
    Ok(Predicate::Any(alternatives))
}
