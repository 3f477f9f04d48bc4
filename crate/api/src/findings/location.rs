//! Where in the user's files an element stands.

use crate::Document;
use std::cell::OnceCell;

#[derive(Clone, Copy)]
pub struct Location {
    /// An index among the document's files.
    pub file: usize,
    /// From 1.
    pub line: u32,
}

impl Location {
    /// For what has no place of its own.
    pub const TOP: Self = Self { file: 0, line: 1 };
}

pub struct Locator<'a> {
    document: &'a Document,
    /// For each file, the offsets of its line breaks.
    line_breaks: Vec<OnceCell<Vec<usize>>>,
}

impl<'a> Locator<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            line_breaks: document.texts.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// A net has no record of where its elements stand, so there it is the first mention of the id.
    pub fn locate(&self, id: &str) -> Location {
        let model = &self.document.model;
        if let Some(span) = model.source_map.origins.get(id) {
            return Location {
                file: span.file,
                line: span.first,
            };
        }
        if let Some(offset) = model.offsets.get(id) {
            return self.at(offset.file, offset.byte);
        }
        for (file, text) in self.document.texts.iter().enumerate() {
            if let Some(byte) = first_mention(text, id) {
                return self.at(file, byte);
            }
        }
        Location::TOP
    }

    fn at(&self, file: usize, byte: usize) -> Location {
        let breaks = self.line_breaks[file].get_or_init(|| {
            let breaks = self.document.texts[file].match_indices('\n');
            breaks.map(|(offset, _)| offset).collect()
        });
        let line = 1 + breaks.partition_point(|&offset| offset < byte) as u32;
        Location { file, line }
    }
}

/// The offset of the first `id` that is no part of a longer word.
fn first_mention(text: &str, id: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut offsets = text.match_indices(id).map(|(offset, _)| offset);
    offsets.find(|&offset| {
        !text[..offset].ends_with(is_word) && !text[offset + id.len()..].starts_with(is_word)
    })
}
