//! Finds the elements of a user's file that an edit may touch: those of the standard.

use crate::file::id_or_place;
use crate::namespace::STANDARD;
use faultline_base::xml::{Pen, Xml, namespace, tag};
use rustc_hash::FxHashMap;

/// Whether the standard defines the element, and gives its content a meaning.
pub fn is_standard(xml: Xml) -> bool {
    STANDARD.iter().any(|(_, known)| namespace(xml) == *known)
        && !matches!(tag(xml), "extensionElements" | "extension")
}

pub fn standard_children(xml: Xml<'_>) -> impl DoubleEndedIterator<Item = Xml<'_>> {
    xml.children().filter(|child| is_standard(*child))
}

/// A pen for new children of an element of a BPMN file.
pub fn pen_inside(parent: Xml) -> Pen {
    Pen::inside(parent, STANDARD)
}

/// A file's elements by the ids that a model has for them. Vendors repeat ids in their own
/// elements, which are left out.
pub struct ElementIndex<'a> {
    pub root: Xml<'a>,
    elements: FxHashMap<String, Xml<'a>>,
}

impl<'a> ElementIndex<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        let mut elements = FxHashMap::default();
        let mut stack = vec![root];
        // In document order, so that of two elements with one id the first is found.
        while let Some(xml) = stack.pop() {
            if tag(xml).ends_with("Flow") || xml.has_attribute("id") {
                elements.entry(id_or_place(xml)).or_insert(xml);
            }
            stack.extend(standard_children(xml).rev());
        }
        Self { root, elements }
    }

    pub fn find(&self, id: &str) -> Option<Xml<'a>> {
        self.elements.get(id).copied()
    }
}
