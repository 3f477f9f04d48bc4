//! Bounds what a document's own entities expand to, since the parser limits only their nesting.

use super::MAX_FILE_BYTES;
use crate::{Error, Result};

/// The parser follows at most this many references for each one that stands in the document.
const MAX_NESTED_REFERENCES: usize = 256;
const DECLARATION: &str = "<!ENTITY";

/// Errs on the side of refusing: each reference counts as the longest entity, and so does one in a
/// comment.
pub fn check_expansion(text: &str) -> Result<()> {
    let Some(first) = text.find(DECLARATION) else {
        return Ok(());
    };
    let (mut declarations, mut longest, mut is_nested) = (0, 0, false);
    for (start, _) in text.match_indices(DECLARATION) {
        let value = quoted_after(text, start + DECLARATION.len());
        declarations += 1;
        longest = value.len().max(longest);
        is_nested |= references(value) > 0;
    }
    // The parser looks a name up by going through the declarations.
    let cost_of_one =
        longest
            .max(declarations)
            .saturating_mul(if is_nested { MAX_NESTED_REFERENCES } else { 1 });
    let uses = references(text);
    if cost_of_one.saturating_mul(uses) <= MAX_FILE_BYTES {
        return Ok(());
    }
    let limit = MAX_FILE_BYTES >> 20;
    let message = format!(
        "The file uses its entities {uses} times, which could expand it past the limit of {limit} MB."
    );
    Err(Error::at(text, first..first + DECLARATION.len(), message))
}

/// The first quoted text from `start` on, unless another tag comes before it.
fn quoted_after(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    match rest.find(['"', '\'', '<']) {
        Some(at) if !rest[at..].starts_with('<') => rest[at + 1..]
            .split(&rest[at..=at])
            .next()
            .unwrap_or_default(),
        _ => "",
    }
}

/// How many references there are, other than to characters.
fn references(text: &str) -> usize {
    let is_character = |rest: &str| {
        ["#", "amp;", "lt;", "gt;", "quot;", "apos;"]
            .iter()
            .any(|name| rest.starts_with(name))
    };
    text.split('&')
        .skip(1)
        .filter(|rest| !is_character(rest))
        .count()
}
