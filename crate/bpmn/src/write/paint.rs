//! Paints a file's diagrams in the two color notations that BPMN tools read, and changes nothing
//! else.

use super::diagram::BPMNDI;
use crate::file::{Xml, attribute, spellings};
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::Edits;
use faultline_check::analysis::Color;
use rustc_hash::FxHashMap;

const COLOR: &str = "http://www.omg.org/spec/BPMN/non-normative/color/1.0";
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
    let mut edits = Edits::new(document.root_element());
    let mut prefixes = None;
    for xml in document.descendants() {
        let is_shape = xml.has_tag_name((BPMNDI, "BPMNShape"));
        let subject = attribute(xml, "bpmnElement")
            .filter(|_| is_shape || xml.has_tag_name((BPMNDI, "BPMNEdge")));
        let Some(paint) = subject
            .into_iter()
            .flat_map(spellings)
            .find_map(|id| paints.get(id))
        else {
            continue;
        };
        let old = xml
            .attributes()
            .filter(|old| matches!(old.namespace(), Some(COLOR | BIOC)));
        old.for_each(|old| edits.remove(old.range()));
        let Some((fill, border)) = paint.colors() else {
            continue;
        };
        let [color, bioc] = prefixes.get_or_insert_with(|| {
            [("color", COLOR), ("bioc", BIOC)]
                .map(|wanted| prefix(&mut edits, document.root_element(), wanted))
        });
        edits.add_attribute(xml, &format!("{color}:background-color"), fill);
        edits.add_attribute(xml, &format!("{color}:border-color"), border);
        edits.add_attribute(xml, &format!("{bioc}:fill"), fill);
        edits.add_attribute(xml, &format!("{bioc}:stroke"), border);
    }
    Ok(edits.apply())
}

/// A prefix that means `namespace` in the whole file, declared on the root if there is none.
fn prefix(edits: &mut Edits, root: Xml<'_>, (usual, namespace): (&str, &str)) -> String {
    let mut prefix = root.lookup_prefix(namespace).unwrap_or(usual).to_owned();
    while root.descendants().any(|xml| {
        xml.lookup_namespace_uri(Some(&prefix))
            .is_some_and(|other| other != namespace)
    }) {
        prefix.push('_');
    }
    if root.lookup_namespace_uri(Some(&prefix)).is_none() {
        edits.add_attribute(root, &format!("xmlns:{prefix}"), namespace);
    }
    prefix
}
