//! Replaces parts of a user's text, and leaves the rest as it is.

use std::ops::Range;

/// A range of bytes in the original text, and what takes its place.
pub type Replacement = (Range<usize>, String);

/// `text` with the replacements made.
pub fn spliced(text: &str, replacements: Vec<Replacement>) -> String {
    spliced_part(text, 0..text.len(), replacements)
}

/// A part of `text`, with those replacements made that lie inside it. Insertions at one place keep
/// their order. Where ranges overlap, their union is removed.
pub(crate) fn spliced_part(
    text: &str,
    part: Range<usize>,
    mut replacements: Vec<Replacement>,
) -> String {
    replacements.retain(|(range, _)| part.start <= range.start && range.end <= part.end);
    replacements.sort_by_key(|(range, _)| (range.start, range.end));
    let mut result = String::with_capacity(part.len());
    let mut copied = part.start;
    for (range, new) in &replacements {
        result += &text[copied..range.start.max(copied)];
        result += new;
        copied = copied.max(range.end);
    }
    result + &text[copied..part.end]
}
