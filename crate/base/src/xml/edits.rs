//! Changes single elements and attributes in the text of a parsed file.

use super::escape::{escaped, written_attribute};
use super::pen::margin_inside;
use super::read::{margin, name_range, unprefixed_attribute};
use super::{Xml, source, tag, written_name};
use crate::splice::{Replacement, spliced_part};
use roxmltree::{Attribute, NodeId};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Collects changes, and makes them all at the end, so that the parsed tree stays valid meanwhile.
pub struct Edits<'a> {
    root: Xml<'a>,
    replacements: Vec<Replacement>,
    retagged: FxHashMap<NodeId, Retagged<'a>>,
}

/// An element that gets a new name or its first content. Both change how it ends, so they become
/// one replacement at the end.
struct Retagged<'a> {
    xml: Xml<'a>,
    local_name: Option<String>,
    content: String,
}

impl<'a> Edits<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        Self {
            root,
            replacements: Vec::new(),
            retagged: FxHashMap::default(),
        }
    }

    /// Replaces a range of the file's bytes by markup.
    pub fn replace(&mut self, range: Range<usize>, markup: String) {
        self.replacements.push((range, markup));
    }

    /// Sets an attribute that is in no namespace. One that has the value keeps its spelling.
    pub fn set(&mut self, xml: Xml<'_>, name: &str, value: &str) {
        match unprefixed_attribute(xml, name) {
            Some(old) if old.value() == value => {}
            Some(old) => self.replace(old.range(), written_attribute(name, value)),
            None => self.add_attribute(xml, name, value),
        }
    }

    /// Adds an attribute or the declaration of a namespace, after those that are there.
    pub fn add_attribute(&mut self, xml: Xml<'_>, name: &str, value: &str) {
        let end = match xml.attributes().next_back() {
            Some(last) => last.range().end,
            None => name_range(xml).end,
        };
        self.replace(end..end, format!(" {}", written_attribute(name, value)));
    }

    /// Removes an attribute that is in no namespace, if it is there.
    pub fn unset(&mut self, xml: Xml<'_>, name: &str) {
        if let Some(old) = unprefixed_attribute(xml, name) {
            self.remove_attribute(old);
        }
    }

    pub fn remove_attribute(&mut self, attribute: Attribute<'_, '_>) {
        self.remove_with_margin(attribute.range());
    }

    pub fn remove(&mut self, xml: Xml<'_>) {
        self.remove_with_margin(xml.range());
    }

    /// Gives the element another name in the same namespace.
    pub fn rename(&mut self, xml: Xml<'a>, local_name: &str) {
        self.retagged(xml).local_name = Some(local_name.to_owned());
    }

    /// Replaces all that the element holds by text.
    pub fn set_text(&mut self, xml: Xml<'a>, text: &str) {
        let Some(first) = xml.first_child() else {
            self.retagged(xml).content = escaped(text);
            return;
        };
        // A text node's range covers only its first piece where CDATA follows, so the content is
        // found from the tags.
        let up_to_end = &self.text()[..xml.range().end];
        let before = &up_to_end[..first.range().start];
        let start = before.strip_suffix("<![CDATA[").unwrap_or(before).len();
        let end = up_to_end.rfind("</").unwrap_or(start).max(start);
        self.replace(start..end, escaped(text));
    }

    /// Adds a child of `parent`, which a [`super::Pen`] inside it has written: after a sibling, or
    /// else first.
    pub fn insert(&mut self, parent: Xml<'a>, after: Option<Xml<'a>>, child: &str) {
        if let Some(sibling) = after {
            let end = sibling.range().end;
            self.replace(end..end, format!("{}{child}", margin(sibling)));
        } else if let Some(first) = parent.first_element_child() {
            let start = first.range().start - margin(first).len();
            self.replace(start..start, format!("{}{child}", margin(first)));
        } else {
            let content = &mut self.retagged(parent).content;
            content.extend([&margin_inside(parent), child]);
        }
    }

    /// Adds what [`super::Markup::into_lines`] gave to `parent`: before a child, or else last.
    pub fn insert_lines(&mut self, parent: Xml<'_>, before: Option<Xml<'_>>, lines: String) {
        let end = parent.range().end;
        if source(parent).ends_with("/>") {
            let closed = format!(">{lines}</{}>", written_name(parent));
            return self.replace(end - "/>".len()..end, closed);
        }
        let next = match before {
            Some(child) => child.range().start,
            None => self.end_tag_start(parent),
        };
        let place = self.before_blanks(next);
        self.replace(place..place, lines);
    }

    /// The changed file. It will be saved as UTF-8, so its declaration says so.
    pub fn finish(mut self) -> String {
        self.write_retagged();
        // What an entity expands to has its place in the DOCTYPE, and may be used many times.
        let root_start = self.root.range().start;
        self.replacements
            .retain(|(range, _)| range.start >= root_start);
        let text = self.text();
        if let Some(range) = other_encoding(text) {
            self.replace(range, "UTF-8".to_owned());
        }
        spliced_part(text, 0..text.len(), self.replacements)
    }

    /// The changed text of one element.
    pub fn cut_out(mut self, xml: Xml<'_>) -> String {
        self.write_retagged();
        spliced_part(self.text(), xml.range(), self.replacements)
    }

    fn text(&self) -> &'a str {
        self.root.document().input_text()
    }

    /// Where the white space begins that ends at `offset`.
    fn before_blanks(&self, offset: usize) -> usize {
        self.text()[..offset].trim_end().len()
    }

    fn end_tag_start(&self, xml: Xml<'_>) -> usize {
        let end = xml.range().end;
        self.text()[..end].rfind("</").unwrap_or(end)
    }

    fn remove_with_margin(&mut self, range: Range<usize>) {
        self.replace(self.before_blanks(range.start)..range.end, String::new());
    }

    fn retagged(&mut self, xml: Xml<'a>) -> &mut Retagged<'a> {
        self.retagged.entry(xml.id()).or_insert(Retagged {
            xml,
            local_name: None,
            content: String::new(),
        })
    }

    fn write_retagged(&mut self) {
        for element in std::mem::take(&mut self.retagged).into_values() {
            let xml = element.xml;
            let mut name = written_name(xml).to_owned();
            if let Some(local_name) = element.local_name {
                let prefix = name.strip_suffix(tag(xml)).unwrap_or_default();
                name = format!("{prefix}{local_name}");
            }
            let mut content = element.content;
            // After child elements, the end tag gets a line of its own.
            if content.ends_with('>') {
                content += margin(xml);
            }
            let end = xml.range().end;
            if !source(xml).ends_with("/>") {
                let mut start = self.end_tag_start(xml);
                if !content.is_empty() {
                    start = self.before_blanks(start);
                }
                self.replace(start..end, format!("{content}</{name}>"));
            } else if !content.is_empty() {
                let start = self.before_blanks(end - "/>".len());
                self.replace(start..end, format!(">{content}</{name}>"));
            }
            self.replace(name_range(xml), name);
        }
    }
}

/// Where the XML declaration names an encoding other than UTF-8.
fn other_encoding(text: &str) -> Option<Range<usize>> {
    const QUOTES: [char; 2] = ['"', '\''];
    if !text.starts_with("<?xml") {
        return None;
    }
    let (declaration, _) = text.split_once("?>")?;
    let key = declaration.find("encoding")?;
    let start = key + declaration[key..].find(QUOTES)? + 1;
    let end = start + declaration[start..].find(QUOTES)?;
    let is_utf8 = declaration[start..end].eq_ignore_ascii_case("UTF-8");
    (!is_utf8).then_some(start..end)
}
