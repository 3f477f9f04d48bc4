//! From the files to one model: lowers each process, removes the checks that no run fails, and
//! draws the rest.

use super::draw::{Bindings, Drawn, Part, draw};
use super::files::Files;
use super::lower::{Lowered, lower};
use super::order::Order;
use super::plan::{Jump, Plan, Plans, Step, TagId, visit_steps};
use super::reach::{Faults, Reached};
use super::tree::{Activity, Kind, Process};
use super::{partners, static_analysis};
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
const MAX_PROGRESS_REPORTS: u32 = 100;

/// Instances of a handler or a parallel `forEach` that are enough to show any fault.
const SEARCHED_INSTANCES: u32 = 2;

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
        let started_by = partners::started_by(index, process, &bindings);
        let Lowered { plan, assumptions } =
            lower(process, order, started_by, &mut plans.variables)?;
        assumed.extend(assumptions);
        let plan = pruned(plan, process, &plans, options, budget)?;
        plans.all.push(plan);
    }
    let mut drawn = draw(&plans, &processes, &bindings);
    let (mut problems, mut unsupported) = (Vec::new(), Vec::new());
    for (process, order) in processes.iter().zip(&orders) {
        let undecided = static_analysis::undecided(process, order, &drawn);
        problems.extend(undecided.concat());
        problems.extend(static_analysis::problems(process, &drawn));
        drawn.model.source_map.undecided.extend(undecided);
        unsupported.extend(static_analysis::unsupported(process, &drawn));
    }
    let faults = fatal_faults(&plans, &drawn);
    if !faults.is_empty() {
        let net = Rc::new(compile(&drawn.model, &Data::default(), options)?.net);
        let Faults { possible, open, .. } = Faults::search(&net, &faults, &opening_budget(budget));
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
    let counts = |activity: &Activity| match &activity.kind {
        Kind::ForEach(for_each) => for_each.parallel && for_each.completion.is_some(),
        _ => false,
    };
    let is_counted = processes
        .iter()
        .flat_map(|process| &process.activities)
        .any(counts);
    Options {
        instances: options
            .instances
            .or((!is_counted).then_some(SEARCHED_INSTANCES)),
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
        start_lock: None,
        ..plan.clone()
    };
    alone.remove_unused_handlers();
    let prunable = alone.prunable();
    // The prunable parts that no run of this plan gets to, unless the search is cut short.
    let unreachable = |plan: Plan| -> Result<Option<FxHashSet<TagId>>> {
        let plans = Plans {
            all: vec![plan],
            variables: plans.variables.clone(),
        };
        let drawn = draw(&plans, &[process], &Bindings::default());
        let element = |tag: TagId| net_element(&drawn, tag);
        let wanted = Vec::from_iter(prunable.iter().copied().filter_map(element));
        let net = Rc::new(compile(&drawn.model, &Data::default(), options)?.net);
        let reached = Reached::search(&net, &wanted, &opening_budget(budget));
        if reached.limit.is_some() {
            return Ok(None);
        }
        let is_dead =
            |&tag: &TagId| element(tag).is_some_and(|index| !reached.elements.contains(index));
        Ok(Some(prunable.iter().copied().filter(is_dead).collect()))
    };
    let mut dead = FxHashSet::default();
    if !prunable.is_empty() {
        dead = match unreachable(alone.clone())? {
            Some(dead) => dead,
            None => unreachable(alone.sliced())?.unwrap_or_default(),
        };
    }
    plan.prune(
        &prunable
            .into_iter()
            .filter(|tag| !dead.contains(tag))
            .collect(),
    );
    Ok(plan)
}

/// The host's limit on time, a part of its memory, since several plans and nets are held meanwhile,
/// and a limit on work.
fn opening_budget(host: &Budget) -> Budget {
    let (limits, reports) = (host.clone(), Cell::new(0));
    let mut budget = Budget::new(move |progress| {
        reports.replace(reports.get() + 1) < MAX_PROGRESS_REPORTS
            && limits.spend(progress.states as usize, 0).is_ok()
    });
    budget.bytes = host.bytes / 4;
    budget
}

/// The index of a part of the only plan among the elements of the net.
fn net_element(drawn: &Drawn, tag: TagId) -> Option<usize> {
    drawn.parts.get(&(0, tag)).map(|part| match part {
        Part::Node(node) => node.index(),
        Part::Flow(flow) => drawn.model.nodes.len() + flow.index(),
    })
}

/// The problem that each fault which ends a process would be, if a run got there.
fn fatal_faults(plans: &Plans, drawn: &Drawn) -> Vec<(NodeId, Problem)> {
    let mut faults = Vec::new();
    for (index, plan) in plans.all.iter().enumerate() {
        visit_steps(&plan.steps, &mut |step| {
            if let Step::Jump(Jump {
                tag,
                problem: Some(message),
                ..
            }) = step
                && let Some(&Part::Node(node)) = drawn.parts.get(&(index, tag.id))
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
    if !outside.is_empty() {
        said.push(format!(
            "These partner links are the environment, which sends whatever is awaited and takes \
             everything: {outside}."
        ));
    }
    if are_bound {
        let message =
            "Correlation is not followed: any instance that waits for a message may take it.";
        said.push(message.to_owned());
    }
    for process in &files.processes {
        said.extend_from_slice(&process.assumptions);
    }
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
