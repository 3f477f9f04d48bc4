//! Adds to a user's file the diagrams that it lacks, and changes nothing else.

use super::diagram::{BPMNDI, write_diagram};
use super::extras::read_extras;
use crate::file::{Xml, attribute, children_named, id, id_or_place, name, spellings};
use crate::layout::{Extras, Sheet, lay_out};
use crate::{Model, NodeId, PoolId};
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Ids, Markup};
use rustc_hash::{FxHashMap, FxHashSet};

/// `text` with a diagram for each collaboration, process or subprocess that has content but no
/// shapes. `model` must have been read with `text` as its first file.
pub fn drawable(text: &str, model: &Model) -> Result<String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let shapes = root
        .descendants()
        .filter(|xml| xml.has_tag_name((BPMNDI, "BPMNShape")));
    let drawn: FxHashSet<&str> = shapes
        .filter_map(|shape| attribute(shape, "bpmnElement"))
        .flat_map(spellings)
        .collect();
    let missing = missing_sheets(root, model, &drawn);
    let mut edits = Edits::new(root);
    if missing.is_empty() {
        return Ok(edits.apply());
    }
    let mut ids = Ids::beside(root.descendants().filter_map(id));
    let nameless = root
        .descendants()
        .filter(|xml| xml.is_element() && id(*xml).is_none());
    let mut nameless: FxHashMap<String, Xml> =
        nameless.map(|xml| (id_or_place(xml), xml)).collect();
    let (mut out, bands) = (Markup::indented(1), super::bands::bands(root));
    for (sheet, containers) in missing {
        let extras = Extras {
            bands: bands.clone(),
            ..read_extras(model, &containers)
        };
        let mut drawing = lay_out(model, &sheet, &extras);
        let mut subject = id_or_place(containers[0]);
        let shown = drawing.shapes.iter_mut().map(|shape| &mut shape.id);
        // A diagram can only refer to what has an id.
        for key in shown
            .chain(drawing.lines.iter_mut().map(|line| &mut line.id))
            .chain([&mut subject])
        {
            if let Some(xml) = nameless.remove(key) {
                *key = ids.fresh(key);
                edits.add_attribute(xml, "id", key);
            }
        }
        write_diagram(
            &mut out,
            &mut ids,
            (&subject, &name(containers[0])),
            &drawing,
            &extras,
        );
    }
    if !model.has_diagram {
        let empty = root
            .children()
            .filter(|child| child.has_tag_name((BPMNDI, "BPMNDiagram")));
        empty.for_each(|diagram| edits.remove(diagram.range()));
    }
    // The schema wants diagrams after everything but relationships.
    let closing = text[..root.range().end]
        .rfind("</")
        .unwrap_or(root.range().end);
    let next = children_named(root, "relationship")
        .next()
        .map_or(closing, |xml| xml.range().start);
    let (at, diagrams) = (
        text[..next].trim_end().len(),
        format!("\n{}", out.finish().trim_end()),
    );
    edits.replace(
        at..at,
        if text.contains("\r\n") {
            diagrams.replace('\n', "\r\n")
        } else {
            diagrams
        },
    );
    Ok(edits.apply())
}

/// Each sheet with its subject, followed by the other elements whose content it shows.
fn missing_sheets<'a>(
    root: Xml<'a>,
    model: &Model,
    drawn: &FxHashSet<&str>,
) -> Vec<(Sheet, Vec<Xml<'a>>)> {
    let mut by_id: FxHashMap<String, Xml> = FxHashMap::default();
    for xml in root
        .descendants()
        .filter(|xml| xml.tag_name().namespace() == root.tag_name().namespace())
    {
        by_id.entry(id_or_place(xml)).or_insert(xml);
    }
    let unseen = |nodes: &[NodeId]| {
        !nodes.is_empty()
            && nodes
                .iter()
                .all(|&node| !drawn.contains(&*model.nodes[node].id))
    };
    let (mut sheets, mut covered, mut first_pool) = (Vec::new(), FxHashSet::default(), 0);
    for collaboration in children_named(root, "collaboration").filter(|_| !model.has_diagram) {
        let count = children_named(collaboration, "participant").count();
        let pools: Vec<PoolId> = model.pools.indices().skip(first_pool).take(count).collect();
        first_pool += count;
        let processes = || pools.iter().filter_map(|&pool| model.pools[pool].process);
        covered.extend(processes());
        let contents =
            processes().filter_map(|process| by_id.get(&model.processes[process].id).copied());
        let containers = [collaboration].into_iter().chain(contents).collect();
        sheets.extend((count > 0).then_some((Sheet::Pools(pools), containers)));
    }
    for (index, process) in model
        .processes
        .iter_enumerated()
        .filter(|(_, process)| process.file == 0)
    {
        let only_one =
            !model.has_diagram && sheets.is_empty() && index == model.processes.last_idx();
        if !covered.contains(&index) && (only_one || unseen(&process.children)) {
            sheets.extend(
                by_id
                    .get(&process.id)
                    .map(|&xml| (Sheet::Process(index), vec![xml])),
            );
        }
    }
    for (index, node) in model.nodes.iter_enumerated() {
        if model.processes[node.process].file == 0
            && drawn.contains(&*node.id)
            && unseen(&node.children)
        {
            sheets.extend(
                by_id
                    .get(&node.id)
                    .map(|&xml| (Sheet::Subprocess(index), vec![xml])),
            );
        }
    }
    sheets
}
