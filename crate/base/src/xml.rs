//! Writing XML: new markup with its text escaped, and changes to a user's file that leave the rest
//! as it is.

use crate::names::{FreshNames, Spelling};
use quick_xml::escape::escape;
use std::ops::Range;

pub type Xml<'a> = roxmltree::Node<'a, 'a>;

/// Indented elements, one to a line. An attribute with an empty value is left out.
#[derive(Default)]
pub struct Markup {
    text: String,
    depth: usize,
}

impl Markup {
    pub fn indented(depth: usize) -> Self {
        Self {
            text: String::new(),
            depth,
        }
    }

    pub fn element(
        &mut self,
        tag: &str,
        attributes: &[(&str, &str)],
        content: impl FnOnce(&mut Self),
    ) {
        self.open(tag, attributes);
        self.text += ">\n";
        let start = self.text.len();
        self.depth += 1;
        content(self);
        self.depth -= 1;
        if self.text.len() == start {
            self.text.replace_range(start - 2.., " />\n");
        } else {
            self.text += &format!("{}</{tag}>\n", "  ".repeat(self.depth));
        }
    }

    pub fn empty(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.element(tag, attributes, |_| {});
    }

    pub fn text(&mut self, tag: &str, attributes: &[(&str, &str)], text: &str) {
        self.open(tag, attributes);
        self.text += &format!(">{}</{tag}>\n", escaped(text));
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn open(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.text
            .extend(std::iter::repeat_n("  ", self.depth).chain(["<", tag]));
        for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
            self.text.extend([" ", name, "=\"", &escaped(value), "\""]);
        }
    }
}

/// XML cannot hold control characters, not even escaped.
pub fn escaped(text: &str) -> String {
    escape(text).replace(
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f'),
        " ",
    )
}

/// The spelling of ids: XML names without a colon, in ASCII.
pub struct XmlId;

impl Spelling for XmlId {
    const FIRST_NUMBER: usize = 1;

    fn stem(wanted: &str) -> String {
        let is_illegal = |letter: char| !letter.is_ascii_alphanumeric() && !"-._".contains(letter);
        let mut stem = wanted.replace(is_illegal, "_");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            stem.insert(0, '_');
        }
        stem
    }
}

pub type Ids = FreshNames<XmlId>;

/// Replacements in the text of a parsed file.
pub struct Edits<'a> {
    root: Xml<'a>,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        Self {
            root,
            changes: Vec::new(),
        }
    }

    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.changes.push((range, text));
    }

    /// Removes the range with the white space before it.
    pub fn remove(&mut self, range: Range<usize>) {
        let before = &self.root.document().input_text()[..range.start];
        self.replace(before.trim_end().len()..range.end, String::new());
    }

    pub fn add_attribute(&mut self, element: Xml<'_>, name: &str, value: &str) {
        let start = element.range().start;
        let tag = &element.document().input_text()[start..];
        let after_name = start
            + tag
                .find(|letter: char| letter.is_whitespace() || "/>".contains(letter))
                .unwrap_or(0);
        let at = element
            .attributes()
            .next_back()
            .map_or(after_name, |last| last.range().end);
        self.replace(at..at, format!(" {name}=\"{}\"", escaped(value)));
    }

    /// The changed text. It will be saved as UTF-8, so its declaration says so.
    pub fn apply(mut self) -> String {
        let text = self.root.document().input_text();
        // What an entity expands to has its place in the DOCTYPE, and may be used many times.
        self.changes
            .retain(|(range, _)| range.start >= self.root.range().start);
        self.changes
            .extend(declared_encoding(text).map(|range| (range, "UTF-8".to_owned())));
        self.apply_within(0..text.len())
    }

    /// A part of the text, with the changes that lie inside it.
    pub fn apply_within(self, part: Range<usize>) -> String {
        crate::splice::spliced_part(self.root.document().input_text(), part, self.changes)
    }
}

/// Where the XML declaration names an encoding other than UTF-8.
fn declared_encoding(text: &str) -> Option<Range<usize>> {
    let declaration = &text[..text.find("?>").filter(|_| text.starts_with("<?xml"))?];
    let key = declaration.find("encoding")?;
    let start = key + declaration[key..].find(['"', '\''])? + 1;
    let end = start + declaration[start..].find(['"', '\''])?;
    (!declaration[start..end].eq_ignore_ascii_case("UTF-8")).then_some(start..end)
}
