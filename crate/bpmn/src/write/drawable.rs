//! Adds to a user's file the diagrams that it lacks, and changes nothing else.

use super::bands::bands;
use super::diagram::Diagram;
use super::extras::read_extras;
use crate::file::{children_named, id, id_or_place, name, spellings};
use crate::layout::{Extras, Sheet, lay_out};
use crate::namespace::BPMNDI;
use crate::{Model, NodeId, PoolId};
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Ids, Markup, Xml, attribute, namespace};
use rustc_hash::{FxHashMap, FxHashSet};

/// A diagram to add.
struct MissingSheet<'a> {
    sheet: Sheet,
    /// The diagram's subject, followed by the other elements whose content it shows.
    containers: Vec<Xml<'a>>,
}

/// `text` with a diagram for each collaboration, process or subprocess that has content but no
/// shapes. `model` must have been read with `text` as its first file.
pub fn drawable(text: &str, model: &Model) -> Result<String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let missing = missing_sheets(root, model);
    let mut edits = Edits::new(root);
    if missing.is_empty() {
        return Ok(edits.finish());
    }
    let mut ids = Ids::beside(root.descendants().filter_map(id));
    let mut without_id: FxHashMap<String, Xml> = root
        .descendants()
        .filter(|&xml| xml.is_element() && id(xml).is_none())
        .map(|xml| (id_or_place(xml), xml))
        .collect();
    let bands = bands(root);
    let mut out = Markup::indented(1);
    for MissingSheet { sheet, containers } in missing {
        let extras = Extras {
            bands: bands.clone(),
            ..read_extras(model, &containers)
        };
        let mut drawing = lay_out(model, &sheet, &extras);
        let mut subject = id_or_place(containers[0]);
        // A diagram can only refer to what has an id.
        let shapes = drawing.shapes.iter_mut().map(|shape| &mut shape.id);
        let lines = drawing.lines.iter_mut().map(|line| &mut line.id);
        for reference in shapes.chain(lines).chain([&mut subject]) {
            if let Some(xml) = without_id.remove(reference) {
                *reference = ids.fresh(reference);
                edits.add_attribute(xml, "id", reference);
            }
        }
        let diagram = Diagram {
            subject: &subject,
            name: &name(containers[0]),
            drawing: &drawing,
            extras: &extras,
        };
        diagram.write(&mut out, &mut ids);
    }
    if !model.has_diagram {
        // Those that are there have no shapes, and an editor would open the first of them.
        for child in root.children() {
            if child.has_tag_name((BPMNDI, "BPMNDiagram")) {
                edits.remove(child);
            }
        }
    }
    // The schema wants diagrams after everything but relationships.
    let relationship = children_named(root, "relationship").next();
    edits.insert_lines(root, relationship, out.into_lines(text));
    Ok(edits.finish())
}

fn missing_sheets<'a>(root: Xml<'a>, model: &Model) -> Vec<MissingSheet<'a>> {
    let drawn: FxHashSet<&str> = root
        .descendants()
        .filter(|xml| xml.has_tag_name((BPMNDI, "BPMNShape")))
        .filter_map(|shape| attribute(shape, "bpmnElement"))
        .flat_map(spellings)
        .collect();
    let is_drawn = |node: NodeId| drawn.contains(&*model.nodes[node].id);
    let lacks_shapes =
        |nodes: &[NodeId]| !nodes.is_empty() && !nodes.iter().any(|&node| is_drawn(node));
    let mut by_id: FxHashMap<String, Xml> = FxHashMap::default();
    for xml in root.descendants() {
        if namespace(xml) == namespace(root) {
            by_id.entry(id_or_place(xml)).or_insert(xml);
        }
    }

    let mut missing = Vec::new();
    let mut in_pools = FxHashSet::default();
    if !model.has_diagram {
        // The model has the pools in the order of the file's participants.
        let mut all_pools = model.pools.indices();
        for collaboration in children_named(root, "collaboration") {
            let count = children_named(collaboration, "participant").count();
            let pools: Vec<PoolId> = all_pools.by_ref().take(count).collect();
            let mut containers = vec![collaboration];
            for process in pools.iter().filter_map(|&pool| model.pools[pool].process) {
                in_pools.insert(process);
                containers.extend(by_id.get(&model.processes[process].id));
            }
            if count > 0 {
                let sheet = Sheet::Pools(pools);
                missing.push(MissingSheet { sheet, containers });
            }
        }
    }
    let sheet_of = |sheet: Sheet, id: &str| {
        let containers = vec![*by_id.get(id)?];
        Some(MissingSheet { sheet, containers })
    };
    for (index, process) in model.processes.iter_enumerated() {
        if process.file != 0 || in_pools.contains(&index) {
            continue;
        }
        // A file needs one diagram, even if it is empty.
        let is_last_chance =
            !model.has_diagram && missing.is_empty() && index == model.processes.last_idx();
        if is_last_chance || lacks_shapes(&process.children) {
            missing.extend(sheet_of(Sheet::Process(index), &process.id));
        }
    }
    for (index, node) in model.nodes.iter_enumerated() {
        let is_in_file = model.processes[node.process].file == 0;
        if is_in_file && is_drawn(index) && lacks_shapes(&node.children) {
            missing.extend(sheet_of(Sheet::Subprocess(index), &node.id));
        }
    }
    missing
}
