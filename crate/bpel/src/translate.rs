//! From the files to one model: lowers each process, removes the checks that no run fails, and
//! draws the rest.

use super::draw::{Bindings, Drawn, Part, draw};
use super::files::Files;
use super::lower::lower;
use super::order::Order;
use super::plan::*;
use super::reach::{Faults, Reached};
use super::tree::{Activity, Kind, Process};
use super::{flaws, partners};
use faultline_base::Result;
use faultline_base::xml::Ids;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{Model, NodeId, Pool, Problem};
use faultline_check::engine::Budget;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;

/// How often a search may report progress while a file is opened, which it does every few
/// milliseconds. What it has not ruled out then stays in the model, which costs only clarity. A
/// count, unlike a clock, gives the same model anywhere.
const PATIENCE: u32 = 100;

pub struct Translation {
    pub model: Model,
    pub plans: Plans,
}

pub fn translate(mut files: Files, options: &Options, budget: &Budget) -> Result<Translation> {
    if files.processes.is_empty() {
        return Ok(Translation {
            model: interface_only(&files),
            plans: Plans::default(),
        });
    }
    let options = &search_options(&files.processes, options);
    let bindings = partners::bind(&files.processes);
    partners::share_faults(&mut files.processes, &bindings);
    let processes: Vec<&Process> = files.processes.iter().collect();
    let orders: Vec<Order> = processes
        .iter()
        .map(|process| Order::new(process))
        .collect();
    let (mut plans, mut assumed) = (Plans::default(), IndexSet::new());
    for (index, (process, order)) in processes.iter().zip(&orders).enumerate() {
        let (plan, assumptions) = lower(
            process,
            order,
            partners::is_on_call(index, process, &bindings),
            &mut plans.notes,
        )?;
        assumed.extend(assumptions);
        let plan = pruned(plan, process, &plans, options, budget)?;
        plans.all.push(plan);
    }
    let mut drawn = draw(&plans, &processes, &bindings);
    let (mut problems, mut unsupported) = (Vec::new(), Vec::new());
    for (process, order) in processes.iter().zip(&orders) {
        let undecided = flaws::undecided(process, order, &drawn);
        problems.extend(
            undecided
                .concat()
                .into_iter()
                .chain(flaws::problems(process, &drawn)),
        );
        drawn.model.source_map.undecided.extend(undecided);
        unsupported.extend(flaws::unsupported(process, &drawn));
    }
    let faults = fatal_faults(&plans, &drawn);
    if !faults.is_empty() {
        let net = Rc::new(compile(&drawn.model, &Data::default(), options)?.net);
        let Faults { possible, open, .. } = Faults::search(&net, &faults, &impatient(budget));
        problems.extend(possible);
        drawn.model.source_map.open_faults = open;
    }
    let mut assumptions = assumptions(&files, &drawn.model, !bindings.is_empty());
    assumptions.extend(assumed.into_iter().map(str::to_owned));
    Ok(Translation {
        model: Model {
            problems,
            unsupported,
            assumptions,
            ..drawn.model
        },
        plans,
    })
}

/// A fault of messages or links takes two instances at most, and compensation counts no further.
/// Only a completion condition does.
fn search_options(processes: &[Process], options: &Options) -> Options {
    let counts = |it: &Activity| matches!(&it.kind, Kind::ForEach(each) if each.parallel && each.completion.is_some());
    let is_counted = processes
        .iter()
        .flat_map(|process| &process.activities)
        .any(counts);
    Options {
        instances: options.instances.or((!is_counted).then_some(2)),
        ..*options
    }
}

/// The process is searched alone, so that the result is right beside any partner.
fn pruned(
    mut plan: Plan,
    process: &Process,
    plans: &Plans,
    options: &Options,
    budget: &Budget,
) -> Result<Plan> {
    let mut alone = Plan {
        gate: None,
        ..plan.clone()
    };
    let mut doubtful = Vec::new();
    alone.remove_spares();
    each(&alone.steps, &mut |step| match step {
        Step::Choice(choice) => doubtful.extend(
            choice
                .arms
                .iter()
                .filter(|it| !it.is_written)
                .map(|it| it.tag.mark),
        ),
        Step::Block(block) => doubtful.extend(
            block
                .catchers
                .iter()
                .filter(|it| !it.is_written)
                .map(|it| it.tag.mark),
        ),
        _ => {}
    });
    // The marks that a search of this plan has ruled out, and whether it saw all there is.
    let rule_out = |plan: Plan, marks: &[Mark]| -> Result<(FxHashSet<Mark>, bool)> {
        let drawn = draw(
            &Plans {
                all: vec![plan],
                notes: plans.notes.clone(),
            },
            &[process],
            &Bindings::default(),
        );
        let parts = Vec::from_iter(
            marks
                .iter()
                .filter_map(|&mark| Some((mark, element(&drawn, (0, mark))?))),
        );
        let net = Rc::new(compile(&drawn.model, &Data::default(), options)?.net);
        let reached = Reached::search(
            &net,
            &Vec::from_iter(parts.iter().map(|it| it.1)),
            &impatient(budget),
        );
        let unreached = parts
            .into_iter()
            .filter(|it| reached.limit.is_none() && !reached.elements.contains(it.1));
        Ok((unreached.map(|it| it.0).collect(), reached.limit.is_none()))
    };
    let mut dead = FxHashSet::default();
    if !doubtful.is_empty() {
        dead = match rule_out(alone.clone(), &doubtful)? {
            (dead, true) => dead,
            (_, false) => rule_out(alone.sliced(), &doubtful)?.0,
        };
    }
    let live = FxHashSet::from_iter(doubtful.into_iter().filter(|mark| !dead.contains(mark)));
    plan.prune(&|mark| live.contains(&mark));
    Ok(plan)
}

/// The host's limit on time, a part of its memory, since several plans and nets are held meanwhile,
/// and little patience.
fn impatient(host: &Budget) -> Budget {
    let (limits, reports) = (host.clone(), Cell::new(0));
    let mut budget = Budget::new(move |progress| {
        reports.replace(reports.get() + 1) < PATIENCE
            && limits.spend(progress.states as usize, 0).is_ok()
    });
    budget.bytes = host.bytes / 4;
    budget
}

/// The index of a part among the elements of the net.
fn element(drawn: &Drawn, key: (usize, Mark)) -> Option<usize> {
    drawn.parts.get(&key).map(|part| match part {
        Part::Node(node) => node.index(),
        Part::Flow(flow) => drawn.model.nodes.len() + flow.index(),
    })
}

/// The problem that each fault which ends a process would be, if a run got there.
fn fatal_faults(plans: &Plans, drawn: &Drawn) -> Vec<(NodeId, Problem)> {
    let mut faults = Vec::new();
    for (index, plan) in plans.all.iter().enumerate() {
        each(&plan.steps, &mut |step| {
            if let Step::Jump(Jump {
                tag,
                problem: Some(message),
                ..
            }) = step
                && let Some(&Part::Node(node)) = drawn.parts.get(&(index, tag.mark))
            {
                faults.push((
                    node,
                    Problem::new(drawn.model.nodes[node].id.clone(), message.clone()),
                ));
            }
        });
    }
    faults
}

fn assumptions(files: &Files, model: &Model, are_bound: bool) -> Vec<String> {
    let mut said: Vec<String> = files
        .missing
        .iter()
        .map(|name| {
            format!("The import {name} is missing, so the control flow is checked without it.")
        })
        .collect();
    said.extend(files.unreadable.iter().cloned());
    said.push(
        "Data is abstracted to choices: a condition that is not constant may be true or false."
            .to_owned(),
    );
    let outside = model
        .pools
        .iter()
        .filter(|pool| pool.process.is_none())
        .map(|pool| format!("\"{}\"", pool.name));
    let outside = faultline_base::text::listed(outside, "and");
    said.extend((!outside.is_empty()).then(|| {
        format!(
            "These partner links are the environment, which sends whatever is awaited and takes everything: {outside}."
        )
    }));
    said.extend(are_bound.then(|| {
        "Correlation is not followed: any instance that waits for a message may take it.".to_owned()
    }));
    said.extend(
        files
            .processes
            .iter()
            .flat_map(|process| process.assumptions.iter().cloned()),
    );
    said
}

/// A WSDL or schema file by itself is drawn as its port types.
fn interface_only(files: &Files) -> Model {
    let (mut model, mut ids) = (Model::default(), Ids::default());
    let names = files.interfaces.port_types.keys().map(|name| &*name.local);
    for name in names.chain(files.interfaces.port_types.is_empty().then_some("Types")) {
        model.pools.push(Pool {
            id: ids.fresh(name),
            name: name.to_owned(),
            process: None,
            file: 0,
        });
    }
    let message =
        "This file describes an interface, and has no process to run. Open it with its BPEL file."
            .to_owned();
    model
        .unsupported
        .push(Problem::new(model.pools[0].id.clone(), message));
    model
}
