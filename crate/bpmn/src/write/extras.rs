//! Reads what a [`Model`] leaves out because it has no behavior: data, annotations and
//! associations.

use crate::file::{
    Xml, children, children_named, content, id, id_or_place, name, reference, spellings, tag,
};
use crate::layout::{Artifact, ArtifactKind, Association, Extras};
use crate::{Model, NodeId};
use rustc_hash::FxHashMap;

/// Each round carries anchors along one more association: to an artifact, then to one tied to that.
const ANCHOR_ROUNDS: usize = 2;

/// The extras inside these processes, subprocesses or collaborations, in document order.
pub fn read_extras(model: &Model, containers: &[Xml<'_>]) -> Extras {
    let mut extras = Extras::default();
    // For each artifact, the id of the process or subprocess that it lies in.
    let mut scopes = Vec::new();
    let mut stack: Vec<Xml> = containers.iter().rev().copied().collect();
    while let Some(xml) = stack.pop() {
        extras.associations.extend(association(xml));
        if let Some((kind, text)) = artifact(xml) {
            extras.artifacts.push(Artifact {
                id: id_or_place(xml),
                text,
                kind,
                anchor: None,
            });
            let mut around = xml.ancestors().skip(1);
            let scope = around.find(|&outer| tag(outer) != "ioSpecification");
            scopes.push(scope.and_then(id));
        }
        let first_child = stack.len();
        stack.extend(children(xml).filter(|&child| tag(child) != "extensionElements"));
        stack[first_child..].reverse();
    }
    anchor(model, &mut extras, &scopes);
    extras
}

/// A data association has one end at the activity or event that holds it.
fn association(xml: Xml<'_>) -> Option<Association> {
    let end = |name| spellings(reference(xml, name)?).last();
    let owner = || id(xml.parent_element()?);
    let (source, target) = match tag(xml) {
        "association" => (end("sourceRef")?, end("targetRef")?),
        "dataInputAssociation" => (end("sourceRef")?, owner()?),
        "dataOutputAssociation" => (owner()?, end("targetRef")?),
        _ => return None,
    };
    Some(Association {
        id: id_or_place(xml),
        source: source.to_owned(),
        target: target.to_owned(),
    })
}

/// The kind and the text of an element that is drawn as an artifact.
fn artifact(xml: Xml<'_>) -> Option<(ArtifactKind, String)> {
    // Inputs and outputs lie in an `ioSpecification`. Only those of a process are drawn.
    let of_process = || {
        let owner = xml
            .parent()
            .and_then(|specification| specification.parent());
        owner.is_some_and(|owner| tag(owner) == "process")
    };
    match tag(xml) {
        "dataObjectReference" => Some((ArtifactKind::DataObject, name(xml))),
        "dataInput" | "dataOutput" if of_process() => Some((ArtifactKind::DataObject, name(xml))),
        "dataStoreReference" => Some((ArtifactKind::DataStore, name(xml))),
        "textAnnotation" => Some((
            ArtifactKind::Annotation,
            children_named(xml, "text").map(content).collect(),
        )),
        _ => None,
    }
}

/// Puts each artifact by the first node that it is tied to, directly or through a flow or another
/// artifact.
fn anchor(model: &Model, extras: &mut Extras, scopes: &[Option<&str>]) {
    let mut anchors: FxHashMap<&str, NodeId> = FxHashMap::default();
    for (index, node) in model.nodes.iter_enumerated() {
        anchors.insert(&node.id, index);
    }
    for flow in &model.flows {
        anchors.insert(&flow.id, flow.source);
    }
    for _ in 0..ANCHOR_ROUNDS {
        for Association { source, target, .. } in &extras.associations {
            for (known, other) in [(source, target), (target, source)] {
                if let Some(&node) = anchors.get(&**known) {
                    anchors.entry(other).or_insert(node);
                }
            }
        }
    }
    let mut contents: FxHashMap<&str, &[NodeId]> = FxHashMap::default();
    for node in &model.nodes {
        contents.insert(&node.id, &node.children);
    }
    for process in &model.processes {
        contents.insert(&process.id, &process.children);
    }
    for (index, (artifact, scope)) in extras.artifacts.iter_mut().zip(scopes).enumerate() {
        // Those tied to nothing are dealt out among the nodes of their scope, which keeps them
        // inside it.
        let dealt = || {
            let nodes = contents.get((*scope)?)?;
            nodes.get(index % nodes.len().max(1))
        };
        artifact.anchor = anchors.get(&*artifact.id).or_else(dealt).copied();
    }
}
