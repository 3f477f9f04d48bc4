//! Which spellings stand for one message.

use super::Member;
use crate::petri::legal;
use faultline_base::names::loose;
use rustc_hash::{FxHashMap, FxHashSet};

/// Case, spaces and punctuation are ignored, unless they alone tell two messages of one service
/// apart.
pub struct MessageNames {
    ambiguous: FxHashSet<String>,
}

impl MessageNames {
    pub fn new(members: &[Member<'_>]) -> Self {
        let mut ambiguous = FxHashSet::from_iter([String::new()]);
        for member in members {
            let mut spellings = FxHashMap::default();
            for name in member.service.events().map(|event| member.message(event)) {
                if *spellings.entry(loose(name)).or_insert_with(|| legal(name)) != legal(name) {
                    ambiguous.insert(loose(name));
                }
            }
        }
        Self { ambiguous }
    }

    /// The same for all spellings of one message. An `.owfn` file has `_` for a space, so those
    /// never differ.
    pub fn key(&self, name: &str) -> String {
        let key = loose(name);
        if self.ambiguous.contains(&key) {
            format!(" {}", legal(name))
        } else {
            key
        }
    }
}
