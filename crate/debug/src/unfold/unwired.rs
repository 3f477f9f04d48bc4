//! Plain BPMN for a model whose drawing does not say all that it does.

use super::EFFORT;
use super::graph::Leaf;
use super::result::{Draft, MAX_COMPARED};
use super::words::Words;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::write::write_model;
use faultline_bpmn::{Model, NodeId};
use faultline_check::engine::Budget;
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::net::{ElementId, ElementKind, Net};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The drawing, if BPMN's own rules give it the same runs. Otherwise those runs as a process of
/// choices.
pub fn without_wiring(model: &Model, net: &Rc<Net>, options: &Options) -> Result<String> {
    let drawing = write_model(model)?;
    if model.is_fully_drawn() {
        return Ok(drawing);
    }
    let is_shown = |id: NodeId| {
        let node = &model.nodes[id];
        let talks = node
            .triggers()
            .iter()
            .any(|it| matches!(it, bpmn::Trigger::Message(_)));
        net.elements[id.index()].kind == ElementKind::Task
            || talks
            || model.semantics.jumps.contains_key(&id)
    };
    let shown: FxHashMap<&str, NodeId> = model
        .nodes
        .indices()
        .filter(|&id| is_shown(id))
        .map(|id| (&*model.nodes[id].id, id))
        .collect();
    let words = |net: &Rc<Net>| {
        let leaf = |element: ElementId| {
            let node = *shown.get(&*net.elements[element].id)?;
            Some(Leaf {
                node,
                mark: 0,
                bare: true,
            })
        };
        Some(Words::of_states(
            &reachability_graph(net, EFFORT, &Budget::default()).ok()?,
            &leaf,
        ))
    };
    let own = words(net).ok_or_else(|| refusal(model))?;
    let plain = Rc::new(compile(&bpmn::read(&[&drawing])?, &Data::default(), options)?.net);
    if words(&plain).and_then(|plain| own.equals(&plain, MAX_COMPARED)) == Some(true) {
        return Ok(drawing);
    }
    let graph = own.interleaved(&|_| None).ok_or_else(|| refusal(model))?;
    Ok(Draft::flat(model, &graph).finish(0)?.xml)
}

fn refusal(model: &Model) -> Error {
    let decides = |id: NodeId| {
        model.nodes[id]
            .outgoing
            .iter()
            .any(|flow| model.inscriptions.conditions.contains_key(flow))
    };
    let wired = model.nodes.indices().filter(|id| {
        decides(*id)
            || model.inscriptions.preconditions.contains_key(id)
            || model.semantics.jumps.contains_key(id)
    });
    let places = listed(wired.map(|id| model.phrase(id)), "and");
    let places = if places.is_empty() {
        places
    } else {
        format!(", as at {places}")
    };
    Error::new(format!(
        "BPMN cannot hold BPEL's rules for links, faults and operations{places}, and the process has too many runs to write them out."
    ))
}
