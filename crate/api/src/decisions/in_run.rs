//! A decision as a run has taken it.

use super::partial::{Inputs, partial_trial};
use super::{Decisions, Trial};
use crate::Document;
use crate::stepper::Given;
use crate::stepper::values::Follower;
use faultline_base::Result;
use faultline_bpmn::compile::Occurrence;
use faultline_bpmn::data::program::{Moment, Operation};
use faultline_check::net::Step;
use faultline_executor::decode;
use faultline_expression::Value;
use faultline_expression::classes::{Operand, OperandId};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RunTrial {
    /// The id of the task that has last needed the decision, and the number of that step.
    pub task: String,
    pub step: usize,
    /// What the run tells of the inputs and outputs, in words.
    pub known: Vec<String>,
    pub trial: Trial,
}

impl Decisions {
    /// `None` until the run has passed a task that needs the decision with this number.
    pub fn decide_in_run(
        &self,
        document: &Document,
        number: usize,
        run: &[u32],
        given: &Given,
    ) -> Result<Option<RunTrial>> {
        let (file, decision) = self.numbered(number)?;
        let run = document.executor().after(&decode(run)?)?.steps;
        let called_by = |task: &str| {
            let (_, id) = self.calls.iter().find(|(own, _)| own == task)?;
            let called = file
                .decisions
                .iter()
                .position(|decision| decision.id == *id)?;
            file.evaluation_order(called)
                .contains(&decision)
                .then_some(called)
        };
        let call_in = |(index, step): (usize, &Step)| {
            let mut done = document.net.label(step).completes.iter();
            done.find_map(|&task| {
                let task = &document.net.elements[task].id;
                Some((index, task, called_by(task)?))
            })
        };
        let Some((index, task, called)) = run.iter().enumerate().rev().find_map(call_in) else {
            return Ok(None);
        };
        let mut follower = Follower::new(document, &given.variables(document));
        follower.catch_up(&run[..index]);
        let mut occurrences = document.trail.of(run[index].transition).iter();
        let work = occurrences.find(|occurrence| occurrence.moment == Moment::Work);
        let node = document.model.nodes.position(|node| node.id == *task);

        let mut inputs = Inputs::default();
        let mut known = Vec::new();
        let paths = file.outside_paths(decision);
        for path in &paths {
            let frame = work.map_or(0, |work| work.frame);
            let value =
                node.and_then(|node| follower.valuation.input_of(node, frame, &path.join(".")));
            if let Some(value) = value {
                known.push(format!("{} is {value}", path.join(".")));
                inputs.give(path, value);
            }
        }
        let mut outputs = Vec::new();
        if let Some(work) = work {
            let names = Vec::from_iter(paths.iter().map(|path| path[0]));
            let shown = shown_by_run(&mut follower, &run, work, &names);
            for (operand, classes, is_output) in shown {
                if !is_output && !inputs.has(&operand.expression.path().unwrap_or_default()) {
                    inputs.facts.extend(operand.condition_of(&classes));
                } else if !is_output || called != decision {
                    continue;
                }
                known.push(operand.describe_classes(&classes));
                outputs.extend(is_output.then_some((operand, classes)));
            }
        }
        let names = file.output_names(decision);
        let fits = |values: &[Option<Value>]| {
            outputs.iter().all(|(operand, classes)| {
                let is_its =
                    |name: &&str| names.len() == 1 || operand.name.rsplit('.').next() == Some(name);
                let value = names
                    .iter()
                    .position(is_its)
                    .and_then(|column| values[column].as_ref());
                value
                    .and_then(|value| operand.class_of(Some(value)))
                    .is_none_or(|class| classes.contains(&class))
            })
        };
        Ok(Some(RunTrial {
            task: task.clone(),
            step: index + 1,
            known,
            trial: partial_trial(file, decision, &inputs, &fits),
        }))
    }
}

/// The classes of the task's outputs and of these variables, each with whether it is an output. The
/// follower stands before the task, and goes on until a step may change one of them.
fn shown_by_run<'a>(
    follower: &mut Follower<'a>,
    run: &[Step],
    work: &Occurrence,
    inputs: &[&str],
) -> Vec<(&'a Operand, Vec<usize>, bool)> {
    let Document {
        data, trail, model, ..
    } = follower.document;
    let Some(program) = data.program() else {
        return Vec::new();
    };
    let own = program.at(work.node, Moment::Work).iter();
    let assigned = own.filter(|operation| matches!(operation, Operation::Assign { .. }));
    let outputs = Vec::from_iter(assigned.flat_map(Operation::changes).copied());
    let has_locals = model
        .executions
        .get(&model.nodes[work.node].id)
        .is_some_and(|own| !own.locals.is_empty());
    let is_input = |operand: &Operand| {
        !has_locals
            && operand
                .expression
                .path()
                .is_some_and(|path| inputs.contains(&path[0]))
    };
    let operands = program
        .space
        .operands()
        .filter(|(id, operand)| outputs.contains(id) || is_input(operand));
    let operands: Vec<(OperandId, &Operand)> = operands.collect();

    let changes_one = |step: &Step| {
        let mut operations = trail
            .of(step.transition)
            .iter()
            .flat_map(|own| program.at(own.node, own.moment));
        operations.any(|operation| operands.iter().any(|&(id, _)| operation.may_change(id)))
    };
    let after = follower.valuation.steps + 1;
    let unchanged = run[after..]
        .iter()
        .take_while(|step| !changes_one(step))
        .count();
    follower.catch_up(&run[..after + unchanged]);
    let shown = |(id, operand): (OperandId, &'a Operand)| {
        let fact = follower.fact(work.frame, id)?;
        let is_news =
            fact.doubt.is_none() && !fact.classes.is_empty() && operand.expression.path().is_some();
        is_news.then(|| (operand, fact.classes, outputs.contains(&id)))
    };
    operands.into_iter().filter_map(shown).collect()
}
