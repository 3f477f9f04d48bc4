//! Paints a file's diagrams in the two color notations that BPMN tools read, and changes nothing
//! else.

use crate::file::spellings;
use crate::namespace::BPMNDI;
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Xml, attribute};
use faultline_check::analysis::Color;
use rustc_hash::FxHashMap;

/// The OMG's "BPMN in Color".
const COLOR: &str = "http://www.omg.org/spec/BPMN/non-normative/color/1.0";
/// The older notation of bpmn.io.
const BIOC: &str = "http://bpmn.io/schema/bpmn/biocolor/1.0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Red,
    Green,
    /// Loses the color that it had, which would be taken for a verdict.
    Plain,
}

impl From<Option<Color>> for Paint {
    fn from(color: Option<Color>) -> Self {
        match color {
            Some(Color::Red) => Self::Red,
            Some(Color::Green) => Self::Green,
            _ => Self::Plain,
        }
    }
}

impl Paint {
    /// The fill and the border.
    pub fn colors(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Red => Some(("#ffcdd2", "#b71c1c")),
            Self::Green => Some(("#c8e6c9", "#1b5e20")),
            Self::Plain => None,
        }
    }
}

/// `text` with the elements of these ids painted. Others keep their look.
pub fn paint(text: &str, paints: &FxHashMap<&str, Paint>) -> Result<String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let mut edits = Edits::new(root);
    // They are declared when the first element needs them.
    let mut prefixes = None;
    for xml in document.descendants() {
        let Some(paint) = paint_of(xml, paints) else {
            continue;
        };
        for old in xml.attributes() {
            if matches!(old.namespace(), Some(COLOR | BIOC)) {
                edits.remove_attribute(old);
            }
        }
        let Some((fill, border)) = paint.colors() else {
            continue;
        };
        let (color, bioc) = prefixes.get_or_insert_with(|| {
            let color = global_prefix(&mut edits, root, "color", COLOR);
            (color, global_prefix(&mut edits, root, "bioc", BIOC))
        });
        edits.add_attribute(xml, &format!("{color}:background-color"), fill);
        edits.add_attribute(xml, &format!("{color}:border-color"), border);
        edits.add_attribute(xml, &format!("{bioc}:fill"), fill);
        edits.add_attribute(xml, &format!("{bioc}:stroke"), border);
    }
    Ok(edits.finish())
}

/// The paint for a shape or an edge, by the element that it shows.
fn paint_of(xml: Xml<'_>, paints: &FxHashMap<&str, Paint>) -> Option<Paint> {
    if !xml.has_tag_name((BPMNDI, "BPMNShape")) && !xml.has_tag_name((BPMNDI, "BPMNEdge")) {
        return None;
    }
    spellings(attribute(xml, "bpmnElement")?).find_map(|id| paints.get(id).copied())
}

/// A prefix that means `namespace` in the whole file, declared on the root if there is none.
fn global_prefix(edits: &mut Edits, root: Xml<'_>, usual: &str, namespace: &str) -> String {
    let means_another = |prefix: &str| {
        root.descendants()
            .filter_map(|xml| xml.lookup_namespace_uri(Some(prefix)))
            .any(|meant| meant != namespace)
    };
    let mut prefix = root.lookup_prefix(namespace).unwrap_or(usual).to_owned();
    while means_another(&prefix) {
        prefix.push('_');
    }
    if root.lookup_namespace_uri(Some(&prefix)).is_none() {
        edits.add_attribute(root, &format!("xmlns:{prefix}"), namespace);
    }
    prefix
}
