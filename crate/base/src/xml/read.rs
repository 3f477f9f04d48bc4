//! Names, attributes, children and text of parsed elements.

use super::Xml;
use roxmltree::Attribute;
use std::ops::Range;

/// The local name: that without a prefix.
pub fn tag(xml: Xml<'_>) -> &str {
    xml.tag_name().name()
}

/// Empty for an element in no namespace.
pub fn namespace(xml: Xml<'_>) -> &str {
    xml.tag_name().namespace().unwrap_or_default()
}

/// The name as the file has it, with its prefix.
pub fn written_name(xml: Xml<'_>) -> &str {
    &xml.document().input_text()[name_range(xml)]
}

/// The prefix, if there is one, and the local part of a qualified name.
pub fn split_qualified(name: &str) -> (Option<&str>, &str) {
    match name.split_once(':') {
        Some((prefix, local)) => (Some(prefix), local),
        None => (None, name),
    }
}

/// The whole element as the file has it.
pub fn source(xml: Xml<'_>) -> &str {
    &xml.document().input_text()[xml.range()]
}

/// The trimmed value of an attribute without a prefix, unless it is empty. Vendors add attributes
/// such as `vendor:name`, which must not be taken for it.
pub fn attribute<'a>(xml: Xml<'a>, name: &str) -> Option<&'a str> {
    let value = unprefixed_attribute(xml, name)?.value().trim();
    Some(value).filter(|value| !value.is_empty())
}

/// All text directly inside, trimmed, also where comments or CDATA sections split it.
pub fn content(xml: Xml<'_>) -> String {
    let pieces = xml.children().filter(Xml::is_text);
    let whole: String = pieces.filter_map(|piece| piece.text()).collect();
    whole.trim().to_owned()
}

/// The children with this local name, in any namespace.
pub fn children_by_local_name<'a>(xml: Xml<'a>, name: &str) -> impl Iterator<Item = Xml<'a>> {
    xml.children().filter(move |child| tag(*child) == name)
}

pub fn child_by_local_name<'a>(xml: Xml<'a>, name: &str) -> Option<Xml<'a>> {
    children_by_local_name(xml, name).next()
}

pub(super) fn unprefixed_attribute<'a>(xml: Xml<'a>, name: &str) -> Option<Attribute<'a, 'a>> {
    xml.attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none())
}

/// Where the name stands in the start tag.
pub(super) fn name_range(xml: Xml<'_>) -> Range<usize> {
    let start = xml.range().start + '<'.len_utf8();
    let ends_name = |character: char| character.is_whitespace() || "/>".contains(character);
    let length = xml.document().input_text()[start..].find(ends_name);
    start..start + length.unwrap_or(0)
}

/// The line end and the indentation before an element. Empty if it does not start a line.
pub(super) fn margin(xml: Xml<'_>) -> &str {
    let before = &xml.document().input_text()[..xml.range().start];
    let blank = &before[before.trim_end().len()..];
    let Some((earlier, _)) = blank.rsplit_once('\n') else {
        return "";
    };
    let earlier = earlier.strip_suffix('\r').unwrap_or(earlier);
    &blank[earlier.len()..]
}
