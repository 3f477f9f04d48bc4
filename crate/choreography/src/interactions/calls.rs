//! Which choreographies of a file run which others.

use super::assumptions::assume;
use faultline_base::graph::reachable;
use faultline_base::names::loose;
use faultline_bpmn::file::{called, children_named, id_or_place, tag};
use faultline_bpmn::{ActivityKind, Model, NodeKind, ProcessId, Sourced};
use rustc_hash::{FxHashMap, FxHashSet};

/// Those of the first file.
pub(super) fn choreographies(source: &Sourced) -> Vec<ProcessId> {
    let elements = children_named(source.files[0].root, "choreography");
    let ids: FxHashSet<String> = elements.map(id_or_place).collect();
    let processes = source.model.processes.iter_enumerated();
    processes
        .filter(|(_, process)| process.file == 0 && ids.contains(&process.id))
        .map(|(id, _)| id)
        .collect()
}

/// Eclipse's modeler keeps the inside of a sub-choreography, or of a call, in a choreography of
/// the same name.
pub(super) fn link_by_name(source: &mut Sourced, choreographies: &[ProcessId]) {
    let model = &mut source.model;
    let mut by_name = FxHashMap::default();
    for &process in choreographies {
        let name = loose(&model.processes[process].name);
        if !name.is_empty() {
            by_name.entry(name).or_insert(process);
        }
    }
    let mut linked = Vec::new();
    for (node, &xml) in model.nodes.iter_mut().zip(&source.sources) {
        let lacks_content = matches!(tag(xml), "subChoreography" | "callChoreography")
            && called(xml).is_none()
            && node.children.is_empty();
        if lacks_content
            && let Some(&callee) = by_name.get(&loose(&node.name))
            && callee != node.process
            && let NodeKind::Activity(activity) = &mut node.kind
        {
            activity.kind = ActivityKind::Call(Some(callee));
            linked.push(format!("\"{}\"", node.name));
        }
    }
    assume(
        model,
        "These run the choreography that has their name",
        linked,
    );
}

/// The choreographies that start by themselves. As in the compiler, one that only calls lead to is
/// a root if no other root leads to it.
pub(super) fn roots(model: &Model, choreographies: &[ProcessId]) -> Vec<ProcessId> {
    let mut callees: FxHashMap<ProcessId, Vec<ProcessId>> = FxHashMap::default();
    for node in &model.nodes {
        if let Some(ActivityKind::Call(Some(callee))) = node.activity_kind() {
            callees.entry(node.process).or_default().push(callee);
        }
    }
    let called: FxHashSet<ProcessId> = callees.values().flatten().copied().collect();
    let mut candidates = choreographies.to_vec();
    candidates.sort_by_key(|candidate| called.contains(candidate));

    let mut roots = Vec::new();
    let mut running = FxHashSet::default();
    for &candidate in &candidates {
        if running.contains(&candidate) {
            continue;
        }
        let started = reachable([candidate], |caller| {
            let callees = callees.get(&caller).into_iter().flatten().copied();
            callees.filter(|callee| !running.contains(callee))
        });
        running.extend(started);
        if !model.processes[candidate].children.is_empty() {
            roots.push(candidate);
        }
    }
    if roots.is_empty() {
        roots.extend(candidates.first());
    }
    roots
}
