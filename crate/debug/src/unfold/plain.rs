//! Plain BPMN for a model that has no drawing, or one that does not say all that it does. Its runs
//! are written out as a process of choices.

use super::draft::Draft;
use super::runs::Runs;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::structure::Leaf;
use faultline_bpmn::write::write_model;
use faultline_bpmn::{Model, NodeId, Trigger};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Net};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// For a net without a diagram. `actions` has a task for each of the net's first elements.
pub fn lts_as_bpmn(actions: &Model, net: &Rc<Net>, budget: &Budget) -> Result<String> {
    let leaf_of = |element: ElementId| {
        let is_task = net.elements[element].kind == ElementKind::Task;
        is_task.then(|| Leaf::bare(NodeId::new(element.index())))
    };
    let too_large = || Error::new("The LTS has too many states to be drawn as a process.");
    let runs = Runs::of_net(net, &leaf_of, budget).ok_or_else(too_large)?;
    write_runs(actions, &runs).ok_or_else(too_large)?
}

/// For a model with inscriptions or semantics of its own: its drawing, if BPMN's rules give that
/// the same runs, and otherwise those runs.
pub fn as_plain_bpmn(
    model: &Model,
    net: &Rc<Net>,
    options: &Options,
    budget: &Budget,
) -> Result<String> {
    let drawing = write_model(model)?;
    if model.is_fully_drawn() {
        return Ok(drawing);
    }
    // The drawing is read again, which renumbers its nodes. So they are matched by their ids.
    let mut visible: FxHashMap<&str, NodeId> = FxHashMap::default();
    for (id, node) in model.nodes.iter_enumerated() {
        let is_message = |trigger: &Trigger| matches!(trigger, Trigger::Message(_));
        if net.elements[id.index()].kind == ElementKind::Task
            || node.triggers().iter().any(is_message)
            || model.semantics.jumps.contains_key(&id)
        {
            visible.insert(&node.id, id);
        }
    }
    let runs_of = |net: &Rc<Net>| {
        let leaf_of = |element: ElementId| {
            let node = visible.get(net.elements[element].id.as_str())?;
            Some(Leaf::bare(*node))
        };
        Runs::of_net(net, &leaf_of, budget)
    };
    let runs = runs_of(net).ok_or_else(|| refusal(model))?;
    let as_drawn = compile(
        &faultline_bpmn::read(&[&drawing])?,
        &Data::default(),
        options,
    )?;
    if runs_of(&Rc::new(as_drawn.net)).is_some_and(|as_drawn| runs.surely_equal(&as_drawn)) {
        return Ok(drawing);
    }
    write_runs(model, &runs).ok_or_else(|| refusal(model))?
}

/// `None` if there are too many.
fn write_runs(model: &Model, runs: &Runs) -> Option<Result<String>> {
    let draft = Draft::in_one_process(model, &runs.as_choices(&|_| None)?);
    let original_tasks = draft.task_count();
    Some(draft.finish(original_tasks).map(|unfolded| unfolded.xml))
}

fn refusal(model: &Model) -> Error {
    let inscriptions = &model.inscriptions;
    let has_hidden_rule = |node: &NodeId| {
        let mut outgoing = model.nodes[*node].outgoing.iter();
        outgoing.any(|flow| inscriptions.conditions.contains_key(flow))
            || inscriptions.preconditions.contains_key(node)
            || model.semantics.jumps.contains_key(node)
    };
    let nodes = model.nodes.indices().filter(has_hidden_rule);
    let mut examples = listed(nodes.map(|node| model.phrase(node)), "and");
    if !examples.is_empty() {
        examples = format!(", as at {examples}");
    }
    Error::new(format!(
        "BPMN cannot hold BPEL's rules for links, faults and operations{examples}, and the process \
         has too many runs to write them out."
    ))
}
