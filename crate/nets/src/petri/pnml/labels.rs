//! What PNML hangs on a node or an arc: names, numbers and positions, as the various editors save
//! them.

use super::TOOL;
use crate::petri::{MAX_TOKENS, Point};
use faultline_base::xml::{Xml, child_by_local_name, children_by_local_name, content, tag};
use faultline_base::{Error, Result};

/// Farther out, a position is taken for a mistake and the net is laid out anew.
const MAX_COORDINATE: f64 = 1e7;

/// Whether it is an element in which we keep what the standard lacks.
pub fn is_ours(xml: Xml<'_>) -> bool {
    tag(xml) == "toolspecific" && xml.attribute("tool") == Some(TOOL)
}

pub fn error(xml: Xml<'_>, message: impl Into<String>) -> Error {
    let start = xml.range().start;
    Error::at(
        xml.document().input_text(),
        start..start + 1 + tag(xml).len(),
        message,
    )
}

pub fn required<'a>(xml: Xml<'a>, name: &str) -> Result<&'a str> {
    let value = xml
        .attribute(name)
        .map(str::trim)
        .filter(|value| !value.is_empty());
    value.ok_or_else(|| error(xml, format!("This <{}> has no {name}.", tag(xml))))
}

/// The text of a label with its white space folded. Older editors write `value` where the standard
/// has `text`.
pub fn text(label: Xml<'_>) -> String {
    let holder = child_by_local_name(label, "text")
        .or_else(|| child_by_local_name(label, "value"))
        .unwrap_or(label);
    let pieces = content(holder);
    let whole = if pieces.is_empty() {
        label.attribute("value").unwrap_or_default()
    } else {
        &pieces
    };
    whole.split_whitespace().collect::<Vec<&str>>().join(" ")
}

pub fn name(xml: Xml<'_>) -> Option<String> {
    child_by_local_name(xml, "name")
        .map(text)
        .filter(|name| !name.is_empty())
}

/// `None` for a label without text. PIPE writes the name of its one token color first.
pub fn number(label: Xml<'_>) -> Result<Option<u32>> {
    let written = text(label);
    let digits = written.strip_prefix("Default,").unwrap_or(&written).trim();
    match digits.parse::<u32>() {
        _ if digits.is_empty() => Ok(None),
        Ok(number) if number <= MAX_TOKENS => Ok(Some(number)),
        _ => Err(error(
            label,
            format!("\"{written}\" is not a number of tokens from 0 to {MAX_TOKENS}."),
        )),
    }
}

/// The number in the child with this tag.
pub fn number_in(xml: Xml<'_>, label: &str) -> Result<Option<u32>> {
    match child_by_local_name(xml, label) {
        Some(label) => number(label),
        None => Ok(None),
    }
}

pub fn positions(xml: Xml<'_>) -> impl Iterator<Item = Point> {
    let coordinate = |position: Xml<'_>, axis: &str| {
        position
            .attribute(axis)?
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|value| value.abs() < MAX_COORDINATE)
    };
    let all = children_by_local_name(xml, "graphics")
        .flat_map(|graphics| children_by_local_name(graphics, "position"));
    all.filter_map(move |position| coordinate(position, "x").zip(coordinate(position, "y")))
}
