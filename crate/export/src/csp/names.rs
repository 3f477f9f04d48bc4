//! The names in a CSP# script.

use crate::c_like::{Identifiers, identifier, starting_with_letter};
use rustc_hash::FxHashMap;

/// PAT's keywords and operators, and the names that every file of ours has.
const RESERVED: &str = "Skip Stop System alphabet assert atomic call case channel deadlockfree \
    default define deterministic divergencefree else enum false hvar if ifa ifb import include \
    init interrupt max min new nonterminating reaches refines tau terminate true var while with \
    xor F G R U V X done finished count i x";

/// Processes, variables, channels and events share one name space.
pub struct Names {
    identifiers: Identifiers,
    /// The event for each label.
    events: FxHashMap<String, String>,
}

impl Names {
    pub fn new() -> Self {
        Self {
            identifiers: Identifiers::beside(RESERVED.split(' ')),
            events: FxHashMap::default(),
        }
    }

    /// A new name, as like the text as can be.
    pub fn fresh(&mut self, text: &str) -> String {
        self.identifiers.fresh(text)
    }

    /// A new name that keeps its suffix, however long the text is.
    pub fn fresh_with_suffix(&mut self, text: &str, suffix: &str) -> String {
        let stem = starting_with_letter(format!("{}_{suffix}", identifier(text)));
        self.identifiers.fresh_from_stem(stem)
    }

    /// The name of an event: the same one each time for the same label.
    pub fn event(&mut self, label: &str) -> String {
        let event = self.events.entry(label.to_owned());
        event
            .or_insert_with(|| self.identifiers.fresh(label))
            .clone()
    }
}
