//! Declarations for the variables that conditions read, so that rules can mention them.
//!
//! A suggestion must leave the runs as they are. So it has a value for each class that some flow takes,
//! and is set by every step that may change it before a reading. A variable for which no declaration
//! can do that is not suggested.

use super::analysis::Analysis;
use super::program::{Moment, Operation, Program};
use super::values::spelled;
use super::{Assignment, Data, DeclaredVariable, Variable};
use crate::structure::TokenPaths;
use crate::{Model, VariableScope};
use faultline_expression::Value;
use faultline_expression::classes::{Cases, Class, OperandId, OperandKind, Sets, TooComplex};

const MAX_SUGGESTIONS: usize = 30;

struct Suggester<'a> {
    model: &'a Model,
    program: &'a Program,
    analysis: &'a Analysis<'a>,
    sets: Sets,
}

impl Data {
    pub fn suggestions(&self, model: &Model) -> Vec<DeclaredVariable> {
        let Some(mut program) = self.program().cloned() else {
            return Vec::new();
        };
        let paths = TokenPaths::of(model);
        let Ok(analysis) = Analysis::of(model, &self.conditions, &paths, &mut program) else {
            return Vec::new();
        };
        let mut suggester = Suggester {
            model,
            program: &program,
            analysis: &analysis,
            sets: program.space.sets.clone(),
        };
        let operands = program.space.operands().map(|(operand, _)| operand);
        let suggestions =
            operands.filter_map(|operand| suggester.suggestion(operand).ok().flatten());
        suggestions
            .filter(|declared| Variable::declared(declared).is_ok())
            .take(MAX_SUGGESTIONS)
            .collect()
    }
}

impl Suggester<'_> {
    /// Whether it is a plain variable of a process of the main file, and nothing else has its name.
    fn is_declarable(&self, id: OperandId) -> bool {
        let (program, operand) = (self.program, self.program.space.operand(id));
        let is_main = matches!(program.homes[id.0], VariableScope::Process(process) if self.model.processes[process].file == 0);
        let root = operand.expression.variables();
        let is_akin = |other: &faultline_expression::classes::Operand| {
            other.name == operand.name
                || other.kind != OperandKind::Path
                    && other
                        .expression
                        .variables()
                        .iter()
                        .any(|name| root.contains(name))
        };
        operand.kind == OperandKind::Path
            && is_main
            && !operand.classes.contains(&Class::Unset)
            && !program.is_fleeting[id.0]
            && !program.shadows.contains(&id)
            && !program
                .space
                .operands()
                .any(|(other, akin)| other != id && is_akin(akin))
    }

    /// The usual classes that lead into no gap but those that are errors, unless a flow needs others.
    fn domain(&mut self, id: OperandId) -> Result<Option<Cases>, TooComplex> {
        let program = self.program;
        let mut domain = program.usual[id.0];
        let choices = Vec::from_iter(
            program
                .choices
                .iter()
                .filter(|(_, choice)| choice.operands.contains(&id)),
        );
        for &(&node, choice) in &choices {
            let mut gap = program.considered(&mut self.sets, choice.gap)?;
            if let [Operation::Assume(error)] = *program.at(node, Moment::Gap) {
                gap = self.sets.difference(gap, error)?;
            }
            let harmless = self.sets.forget(gap, &|other| other != id)?;
            domain = self.sets.difference(domain, harmless)?;
        }
        for branch in choices.iter().flat_map(|(_, choice)| &choice.branches) {
            if !branch.taken.is_empty() && self.sets.intersection(branch.taken, domain)?.is_empty()
            {
                return Ok(None);
            }
        }
        Ok(Some(domain).filter(|_| !choices.is_empty()))
    }

    fn values(&mut self, id: OperandId, cases: Cases) -> Result<Vec<Value>, TooComplex> {
        let classes = self.sets.classes(cases, id)?;
        let mut values = Vec::from_iter(classes.into_iter().map(|class| {
            self.program.space.operand(id).classes[class]
                .example()
                .unwrap_or_default()
        }));
        values.dedup();
        Ok(values)
    }

    fn suggestion(&mut self, id: OperandId) -> Result<Option<DeclaredVariable>, TooComplex> {
        self.sets.renew_allowance();
        let Some(domain) = self
            .is_declarable(id)
            .then(|| self.domain(id))
            .transpose()?
            .flatten()
        else {
            return Ok(None);
        };
        let Analysis {
            graph,
            races,
            liveness,
        } = self.analysis;
        let mut sets: Vec<Assignment> = Vec::new();
        for (point, node, moment) in graph
            .points
            .iter_enumerated()
            .filter_map(|(id, point)| Some((id, point.node?, point.moment?)))
        {
            let cases = match self.program.operation_at(graph, point) {
                Some(&Operation::Pass { from, to }) if from == id || to == id => return Ok(None),
                Some(Operation::Assign {
                    relation, targets, ..
                }) if self.sets.operands(*relation).contains(&id) => {
                    if targets[..] != [id] || self.sets.operands(*relation) != [id] {
                        return Ok(None);
                    }
                    *relation
                }
                Some(operation) if operation.may_change(id) => Cases::ALL,
                _ => continue,
            };
            if !liveness.is_live_after(id, point) {
                continue;
            }
            // A declared variable is set when a task or an event completes.
            let is_settable = self.model.nodes[node].gateway().is_none()
                && !matches!(moment, Moment::Flow(_) | Moment::Departure);
            let cases = self.sets.intersection(cases, domain)?;
            if !is_settable || cases.is_empty() || races.is_replicated(node, id) {
                return Ok(None);
            }
            let to = if cases == domain {
                String::new()
            } else {
                spelled(&self.values(id, cases)?)
            };
            sets.push(Assignment {
                by: self.model.nodes[node].id.clone(),
                to,
            });
        }
        let values = self.values(id, domain)?;
        let is_boolean = values == [false, true].map(Value::Boolean);
        let values = if is_boolean {
            "boolean".to_owned()
        } else {
            spelled(&values)
        };
        Ok(Some(DeclaredVariable {
            name: self.program.space.operand(id).name.clone(),
            values,
            first: String::new(),
            sets,
        }))
    }
}
