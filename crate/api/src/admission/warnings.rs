//! What to know of a service besides whether it is accepted.

use super::Baseline;
use crate::wording::quoted_list;
use faultline_base::names::loose;
use faultline_check::analysis::{self, Check, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::admission::{ComposedSystem, Member};
use indexmap::IndexSet;

pub const NOTHING_SHARED: &str = "It shares no message with the baseline, so it cannot affect it.";

/// A misspelling has one edit for so many letters, and at most [`MAX_EDITS`].
const LETTERS_PER_EDIT: usize = 4;
const MAX_EDITS: usize = 2;

impl Baseline<'_> {
    pub(super) fn warnings_on_acceptance(
        &self,
        system: &ComposedSystem,
        budget: &Budget,
    ) -> Vec<String> {
        let outcomes = analysis::check(&system.net, budget);
        let mut warnings = Vec::new();
        for check in [Check::Completes, Check::MessagesDelivered] {
            let outcome = &outcomes[check as usize];
            if outcome.verdict == Verdict::Violated {
                warnings.push(outcome.message.clone());
            }
        }
        let unsent = self.inputs_where(&|member, event| !system.linked[member].contains(&event));
        if !unsent.is_empty() {
            let names = quoted_list(&unsent, "or");
            warnings.push(format!(
                "No service sends {names}, so the environment is taken to, whenever the baseline \
                 waits. If only a new service can, reserve it."
            ));
        }
        warnings
    }
}

/// A sentence for each message of the new service, the last member, that misses one of the baseline
/// by a letter or two.
pub fn misspellings(members: &[Member<'_>], system: &ComposedSystem) -> IndexSet<String> {
    let unshared = |index: usize| {
        let member = &members[index];
        let events = member.service.events();
        let events = events.filter(move |&event| !system.is_shared(index, event));
        events.map(|event| (member.message(event), member.service.kind(event)))
    };
    let extended = members.len() - 1;
    let mut sentences = IndexSet::new();
    for (own, own_kind) in unshared(extended) {
        let max_edits = (own.len() / LETTERS_PER_EDIT).min(MAX_EDITS);
        for (name, kind) in (0..extended).flat_map(unshared) {
            if kind == own_kind.mirrored()
                && strsim::damerau_levenshtein(&loose(own), &loose(name)) <= max_edits
            {
                sentences.insert(format!(
                    "Its \"{own}\" is not the baseline's \"{name}\". If they are one message, spell \
                     them alike."
                ));
            }
        }
    }
    sentences
}
