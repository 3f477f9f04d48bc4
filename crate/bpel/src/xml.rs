//! Qualified names, line numbers, and the children that an element's own language defines.

use faultline_bpmn::Span;
use faultline_bpmn::file::{Xml, attribute, tag};

/// A qualified name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name {
    pub namespace: String,
    pub local: String,
}

impl Name {
    pub fn new(namespace: &str, local: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            local: local.to_owned(),
        }
    }

    /// The name that an attribute refers to. A prefix that is not declared stands for itself.
    pub fn referred(xml: Xml<'_>, name: &str) -> Option<Self> {
        let text = stated(xml, name)?;
        let (prefix, local) = text
            .split_once(':')
            .map_or((None, text), |(prefix, local)| (Some(prefix), local));
        Some(Self::new(
            xml.lookup_namespace_uri(prefix)
                .or(prefix)
                .unwrap_or_default()
                .trim(),
            local,
        ))
    }

    /// The name that an element defines, in the target namespace around it.
    pub fn defined(xml: Xml<'_>) -> Option<Self> {
        let home = xml
            .ancestors()
            .find(|around| matches!(tag(*around), "schema" | "definitions"))?;
        Some(Self::new(
            attribute(home, "targetNamespace").unwrap_or_default(),
            attribute(xml, "name")?,
        ))
    }
}

/// An attribute that an abstract process has not left open.
pub fn stated<'a>(xml: Xml<'a>, name: &str) -> Option<&'a str> {
    attribute(xml, name).filter(|&value| value != "##opaque")
}

pub fn yes(xml: Xml<'_>, name: &str) -> Option<bool> {
    stated(xml, name).map(|value| matches!(value, "yes" | "true"))
}

/// The child elements in the element's own namespace. Vendors' elements are in others.
pub fn children(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children()
        .filter(move |child| child.is_element() && namespace(*child) == namespace(xml))
}

pub fn named<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    children(xml).filter(move |child| tag(*child) == name)
}

pub fn child<'a>(xml: Xml<'a>, name: &'static str) -> Option<Xml<'a>> {
    named(xml, name).next()
}

/// The elements `name` inside the children `list`.
pub fn listed<'a>(
    xml: Xml<'a>,
    list: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Xml<'a>> {
    named(xml, list).flat_map(move |list| named(list, name))
}

pub fn namespace(xml: Xml<'_>) -> &str {
    xml.tag_name().namespace().unwrap_or_default()
}

/// Finds lines without counting from the top each time.
pub struct Lines {
    file: usize,
    breaks: Vec<usize>,
}

impl Lines {
    pub fn new(file: usize, text: &str) -> Self {
        let ends_line =
            |&(at, found): &(usize, &str)| found == "\n" || !text[at + 1..].starts_with('\n');
        Self {
            file,
            breaks: text
                .match_indices(['\n', '\r'])
                .filter(ends_line)
                .map(|(at, _)| at)
                .collect(),
        }
    }

    pub fn span(&self, xml: Xml<'_>) -> Span {
        let line = |offset: usize| self.breaks.partition_point(|&at| at < offset) as u32 + 1;
        Span {
            file: self.file,
            first: line(xml.range().start),
            last: line(xml.range().end.saturating_sub(1)),
        }
    }
}
