//! From the files to one model: lowers each process, removes the checks that no run fails, and draws the rest.

use super::draw::{Bindings, Drawn, Part, draw};
use super::files::Files;
use super::lower::lower;
use super::order::Order;
use super::plan::*;
use super::tree::Process;
use super::{flaws, partners};
use crate::Result;
use crate::bpmn::{Model, Pool, Problem};
use crate::compile::{Options, compile};
use crate::data::Data;
use crate::engine::{Budget, Want, search};
use crate::export::Ids;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use std::cell::Cell;
use std::rc::Rc;

/// How often a search may report progress, which it does every few milliseconds, before it gives up. What it has not
/// ruled out then stays in the model, which costs only clarity. A count, unlike a clock, gives the same model anywhere.
const PATIENCE: u32 = 400;

pub struct Translation {
    pub model: Model,
    pub(crate) plans: Plans,
}

/// The elements that some run gets to.
struct Reached {
    elements: FixedBitSet,
    is_complete: bool,
}

pub fn translate(mut files: Files, options: &Options) -> Result<Translation> {
    if files.processes.is_empty() {
        return Ok(Translation { model: interface_only(&files), plans: Plans::default() });
    }
    let bindings = partners::bind(&files.processes);
    partners::share_faults(&mut files.processes, &bindings);
    let processes: Vec<&Process> = files.processes.iter().collect();
    let orders: Vec<Order> = processes.iter().map(|process| Order::new(process)).collect();
    let (mut plans, mut assumed) = (Plans::default(), IndexSet::new());
    for (index, (process, order)) in processes.iter().zip(&orders).enumerate() {
        let (plan, assumptions) =
            lower(process, order, partners::is_on_call(index, process, &bindings), &mut plans.notes)?;
        assumed.extend(assumptions);
        let plan = pruned(plan, process, &plans, options)?;
        plans.all.push(plan);
    }
    let mut drawn = draw(&plans, &processes, &bindings);
    let (mut problems, mut unsupported) = (Vec::new(), Vec::new());
    for (process, order) in processes.iter().zip(&orders) {
        let undecided = flaws::undecided(process, order, &drawn);
        problems.extend(undecided.concat().into_iter().chain(flaws::problems(process, &drawn)));
        drawn.model.wiring.undecided.extend(undecided);
        unsupported.extend(flaws::unsupported(process, &drawn));
    }
    problems.extend(fatal_faults(&plans, &drawn, options)?);
    let mut assumptions = assumptions(&files, &drawn.model, !bindings.is_empty());
    assumptions.extend(assumed.into_iter().map(str::to_owned));
    Ok(Translation { model: Model { problems, unsupported, assumptions, ..drawn.model }, plans })
}

/// The process is searched alone, so that the result is right beside any partner.
fn pruned(mut plan: Plan, process: &Process, plans: &Plans, options: &Options) -> Result<Plan> {
    let mut alone = Plan { gate: None, ..plan.clone() };
    let mut doubtful = Vec::new();
    alone.remove_spares();
    each(&alone.steps, &mut |step| match step {
        Step::Choice(choice) => doubtful.extend(choice.arms.iter().filter(|it| !it.is_written).map(|it| it.tag.mark)),
        Step::Block(block) => doubtful.extend(block.catchers.iter().filter(|it| !it.is_written).map(|it| it.tag.mark)),
        _ => {}
    });
    let drawn = draw(&Plans { all: vec![alone], notes: plans.notes.clone() }, &[process], &Bindings::default());
    let index = |mark: Mark| element(&drawn, (0, mark));
    let reached = reached(&drawn.model, &Vec::from_iter(doubtful.into_iter().filter_map(index)), options)?;
    plan.prune(&|mark| index(mark).is_some_and(|at| reached.elements.contains(at) || !reached.is_complete));
    Ok(plan)
}

/// The index of a part among the elements of the net.
fn element(drawn: &Drawn, key: (usize, Mark)) -> Option<usize> {
    drawn.parts.get(&key).map(|part| match part {
        Part::Node(node) => node.index(),
        Part::Flow(flow) => drawn.model.nodes.len() + flow.index(),
    })
}

/// Searches until it is known of each wanted element whether a run gets there.
fn reached(model: &Model, wanted: &[usize], options: &Options) -> Result<Reached> {
    if wanted.is_empty() {
        return Ok(Reached { elements: FixedBitSet::new(), is_complete: true });
    }
    let net = Rc::new(compile(model, &Data::default(), options)?.net);
    let (mut elements, reports) = (FixedBitSet::with_capacity(net.elements.len()), Cell::new(0));
    let budget = Budget::new(move |_| reports.replace(reports.get() + 1) < PATIENCE);
    let searched = search(&net, &net.initial, &budget, |mut space| {
        for label in space.steps_between(space.all(), space.all())?.fired.ones().map(|it| &net.transitions[it].label) {
            elements.extend(label.fills.iter().chain([&label.element]).map(|it| it.index()));
        }
        Ok(if wanted.iter().all(|&it| elements.contains(it)) { Want::Nothing } else { Want::Anything })
    });
    Ok(Reached { elements, is_complete: searched.is_ok() })
}

/// A problem at each fault that ends a process in some run.
fn fatal_faults(plans: &Plans, drawn: &Drawn, options: &Options) -> Result<Vec<Problem>> {
    let mut faults: Vec<(usize, &String)> = Vec::new();
    for (index, plan) in plans.all.iter().enumerate() {
        each(&plan.steps, &mut |step| {
            if let Step::Leap(leap) = step {
                faults.extend(element(drawn, (index, leap.tag.mark)).zip(leap.problem.as_ref()));
            }
        });
    }
    let Reached { elements, is_complete } =
        reached(&drawn.model, &Vec::from_iter(faults.iter().map(|it| it.0)), options)?;
    let problem = |(node, message): (usize, &String)| {
        let doubt = if elements.contains(node) {
            ""
        } else {
            " The model has too many states to tell whether a run gets there."
        };
        Problem::new(drawn.model.nodes[node].id.clone(), format!("{message}{doubt}"))
    };
    Ok(faults.into_iter().filter(|it| elements.contains(it.0) || !is_complete).map(problem).collect())
}

fn assumptions(files: &Files, model: &Model, are_bound: bool) -> Vec<String> {
    let mut said: Vec<String> = files
        .missing
        .iter()
        .map(|name| format!("The import {name} is missing, so the control flow is checked without it."))
        .collect();
    said.extend(files.unreadable.iter().cloned());
    said.push("Data is abstracted to choices: a condition that is not constant may be true or false.".to_owned());
    let outside = model.pools.iter().filter(|pool| pool.process.is_none()).map(|pool| format!("\"{}\"", pool.name));
    let outside = crate::text::listed(outside, "and");
    said.extend((!outside.is_empty()).then(|| {
        format!(
            "These partner links are the environment, which sends whatever is awaited and takes everything: {outside}."
        )
    }));
    said.extend(
        are_bound.then(|| "Correlation is not followed: any instance that waits for a message may take it.".to_owned()),
    );
    said.extend(files.processes.iter().flat_map(|process| process.assumptions.iter().cloned()));
    said
}

/// A WSDL or schema file by itself is drawn as its port types.
fn interface_only(files: &Files) -> Model {
    let (mut model, mut ids) = (Model::default(), Ids::default());
    let names = files.interfaces.port_types.keys().map(|name| &*name.local);
    for name in names.chain(files.interfaces.port_types.is_empty().then_some("Types")) {
        model.pools.push(Pool { id: ids.fresh(name), name: name.to_owned(), process: None, file: 0 });
    }
    let message = "This file describes an interface, and has no process to run. Open it with its BPEL file.".to_owned();
    model.unsupported.push(Problem::new(model.pools[0].id.clone(), message));
    model
}
