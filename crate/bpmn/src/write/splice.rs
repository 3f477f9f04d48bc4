//! Changes of single elements and attributes in a file's text.

use super::pen::{Pen, STANDARD, escaped_value, margin};
use crate::file::{Xml, id_or_place};
use faultline_base::xml::Edits;
use faultline_base::xml::escaped;
use roxmltree::{Attribute, NodeId};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Whether the standard defines the element, and gives its content a meaning.
pub fn is_standard(xml: Xml) -> bool {
    let name = xml.tag_name();
    STANDARD.iter().any(|(_, it)| name.namespace() == Some(it))
        && !matches!(name.name(), "extensionElements" | "extension")
}

pub fn standard_children(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children().filter(|child| is_standard(*child))
}

/// A file's elements by the ids that a model has for them. Vendors repeat ids in their own
/// elements, which are left out.
pub struct Index<'a> {
    pub root: Xml<'a>,
    elements: FxHashMap<String, Xml<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        let (mut elements, mut open) = (FxHashMap::default(), vec![root]);
        while let Some(xml) = open.pop() {
            let is_flow = xml.tag_name().name().ends_with("Flow");
            if is_flow || xml.has_attribute("id") {
                elements.entry(id_or_place(xml)).or_insert(xml);
            }
            open.extend(xml.children().rev().filter(|child| is_standard(*child)));
        }
        Self { root, elements }
    }

    pub fn find(&self, id: &str) -> Option<Xml<'a>> {
        self.elements.get(id).copied()
    }
}

pub struct Splicer<'a> {
    edits: Edits<'a>,
    /// An element's name and its first children are written last, since either may need a new end
    /// tag.
    pending: FxHashMap<NodeId, Pending<'a>>,
}

struct Pending<'a> {
    xml: Xml<'a>,
    local_name: Option<String>,
    content: String,
}

fn name_range(xml: Xml) -> Range<usize> {
    let start = xml.range().start + 1;
    let tag = &xml.document().input_text()[start..];
    start
        ..start
            + tag
                .find(|letter: char| letter.is_whitespace() || "/>".contains(letter))
                .unwrap_or(0)
}

fn plain<'a>(xml: Xml<'a>, name: &str) -> Option<Attribute<'a, 'a>> {
    xml.attributes()
        .find(|it| it.name() == name && it.namespace().is_none())
}

impl<'a> Splicer<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        Self {
            edits: Edits::new(root),
            pending: FxHashMap::default(),
        }
    }

    pub fn set(&mut self, xml: Xml<'a>, name: &str, value: &str) {
        let new = format!("{name}=\"{}\"", escaped_value(value));
        match plain(xml, name) {
            Some(old) if old.value() == value => {}
            Some(old) => self.edits.replace(old.range(), new),
            None => self.declare(xml, format!(" {new}")),
        }
    }

    /// Adds written attributes to the start tag.
    pub fn declare(&mut self, xml: Xml<'a>, attributes: String) {
        let at = xml
            .attributes()
            .next_back()
            .map_or(name_range(xml).end, |last| last.range().end);
        self.edits.replace(at..at, attributes);
    }

    pub fn unset(&mut self, xml: Xml<'a>, name: &str) {
        plain(xml, name)
            .into_iter()
            .for_each(|old| self.edits.remove(old.range()));
    }

    pub fn remove(&mut self, xml: Xml<'a>) {
        self.edits.remove(xml.range());
    }

    /// Gives the element another name in the same namespace.
    pub fn rename(&mut self, xml: Xml<'a>, name: &str) {
        self.pending(xml).local_name = Some(name.to_owned());
    }

    pub fn set_text(&mut self, xml: Xml<'a>, text: &str) {
        // A text node's range covers only its first piece where CDATA follows, so the content is
        // found from the tags.
        let source = &xml.document().input_text()[..xml.range().end];
        if let Some(first) = xml.first_child() {
            let start = first.range().start;
            let start = source[..start]
                .strip_suffix("<![CDATA[")
                .map_or(start, str::len);
            self.edits.replace(
                start..source.rfind("</").unwrap_or(start).max(start),
                escaped(text),
            );
        } else {
            self.pending(xml).content = escaped(text);
        }
    }

    /// Adds a child of `parent`, which was written with [`Pen::inside`] it: after a sibling, or
    /// else first.
    pub fn insert(&mut self, parent: Xml<'a>, after: Option<Xml<'a>>, child: &str) {
        match (after, parent.first_element_child()) {
            (Some(after), _) => self.edits.replace(
                after.range().end..after.range().end,
                format!("{}{child}", margin(after)),
            ),
            (None, Some(first)) => {
                let at = first.range().start - margin(first).len();
                self.edits
                    .replace(at..at, format!("{}{child}", margin(first)));
            }
            (None, None) => self
                .pending(parent)
                .content
                .extend([&Pen::inside(parent).margin, child]),
        }
    }

    fn pending(&mut self, xml: Xml<'a>) -> &mut Pending<'a> {
        self.pending.entry(xml.id()).or_insert(Pending {
            xml,
            local_name: None,
            content: String::new(),
        })
    }

    fn flush(mut self) -> Edits<'a> {
        for Pending {
            xml,
            local_name,
            mut content,
        } in self.pending.into_values()
        {
            let (text, end) = (xml.document().input_text(), xml.range().end);
            let old = &text[name_range(xml)];
            let prefix = old.strip_suffix(xml.tag_name().name()).unwrap_or_default();
            let name = local_name.map_or(old.to_owned(), |name| format!("{prefix}{name}"));
            if content.ends_with('>') {
                content += margin(xml);
            }
            if !text[..end].ends_with("/>") {
                let closing = text[..end].rfind("</").unwrap_or(end);
                let from = if content.is_empty() {
                    closing
                } else {
                    text[..closing].trim_end().len()
                };
                self.edits.replace(from..end, format!("{content}</{name}>"));
            } else if !content.is_empty() {
                self.edits.replace(
                    text[..end - 2].trim_end().len()..end,
                    format!(">{content}</{name}>"),
                );
            }
            self.edits.replace(name_range(xml), name);
        }
        self.edits
    }

    pub fn finish(self) -> String {
        self.flush().apply()
    }

    /// The changed text of one element.
    pub fn cut_out(self, xml: Xml<'a>) -> String {
        self.flush().apply_within(xml.range())
    }
}
