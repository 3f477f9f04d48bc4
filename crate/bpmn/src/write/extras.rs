//! Reads what a [`Model`] leaves out because it has no behavior: data, annotations and
//! associations.

use crate::file::{
    Xml, children, children_named, content, id, id_or_place, name, reference, spellings, tag,
};
use crate::layout::{Artifact, ArtifactKind, Association, Extras};
use crate::{Model, NodeId};
use rustc_hash::FxHashMap;

/// The extras inside these processes, subprocesses or collaborations.
pub fn read_extras<'a>(model: &Model, containers: &[Xml<'a>]) -> Extras {
    let mut extras = Extras::default();
    let mut homes = Vec::new();
    let mut open: Vec<Xml> = containers.iter().rev().copied().collect();
    while let Some(xml) = open.pop() {
        let end = |name| Some(spellings(reference(xml, name)?).last()?.to_owned());
        let owner = xml.parent_element().and_then(id).map(str::to_owned);
        let ends = match tag(xml) {
            "association" => end("sourceRef").zip(end("targetRef")),
            "dataInputAssociation" => end("sourceRef").zip(owner),
            "dataOutputAssociation" => owner.zip(end("targetRef")),
            _ => None,
        };
        extras
            .associations
            .extend(ends.map(|(source, target)| Association {
                id: id_or_place(xml),
                source,
                target,
            }));
        if let Some((kind, text)) = artifact(xml) {
            extras.artifacts.push(Artifact {
                id: id_or_place(xml),
                text,
                kind,
                anchor: None,
            });
            let home = xml
                .ancestors()
                .skip(1)
                .find(|&around| tag(around) != "ioSpecification");
            homes.push(home.and_then(id));
        }
        let next = open.len();
        open.extend(children(xml).filter(|&child| tag(child) != "extensionElements"));
        open[next..].reverse();
    }
    anchor(model, &mut extras, &homes);
    extras
}

fn artifact(xml: Xml<'_>) -> Option<(ArtifactKind, String)> {
    let of_process = || {
        xml.ancestors()
            .nth(2)
            .is_some_and(|owner| tag(owner) == "process")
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
fn anchor(model: &Model, extras: &mut Extras, homes: &[Option<&str>]) {
    let nodes = model
        .nodes
        .iter_enumerated()
        .map(|(id, node)| (&*node.id, id));
    let flows = model.flows.iter().map(|flow| (&*flow.id, flow.source));
    let mut near: FxHashMap<&str, NodeId> = nodes.chain(flows).collect();
    for _ in 0..2 {
        for Association { source, target, .. } in &extras.associations {
            for (known, other) in [(source, target), (target, source)] {
                if let Some(&node) = near.get(&**known) {
                    near.entry(other).or_insert(node);
                }
            }
        }
    }
    let scopes = model.nodes.iter().map(|node| (&*node.id, &node.children));
    let scopes = scopes.chain(
        model
            .processes
            .iter()
            .map(|process| (&*process.id, &process.children)),
    );
    let scopes: FxHashMap<&str, &Vec<NodeId>> = scopes.collect();
    for (index, (artifact, home)) in extras.artifacts.iter_mut().zip(homes).enumerate() {
        // Those tied to nothing are dealt out among the nodes of their scope, which keeps them
        // inside it.
        let dealt = || {
            scopes
                .get((*home)?)
                .and_then(|nodes| nodes.get(index % nodes.len().max(1)))
        };
        artifact.anchor = near.get(&*artifact.id).or_else(dealt).copied();
    }
}
