//! Fresh values for `id` attributes.

use crate::names::{FreshNames, Spelling};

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
