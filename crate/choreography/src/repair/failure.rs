//! Says why no added message helps.

use super::{AddedMessage, NoRepair};
use crate::{Outline, PeerOutcome};
use faultline_base::text::{capitalized, listed};

/// `violation` is about the text with the `additions`, which the user will not see.
pub(super) fn explain_failure(
    outline: &Outline,
    violation: &PeerOutcome,
    additions: &[AddedMessage],
) -> NoRepair {
    let cause = dispute(outline, violation).or_else(|| ambiguity(outline, violation));
    let mut failure = cause.unwrap_or_else(|| NoRepair {
        message: "No added messages were found that make it realizable.".to_owned(),
        elements: violation.outcome.elements.clone(),
    });
    let is_added = |id: &String| additions.iter().any(|addition| addition.task == *id);
    failure.elements.retain(|id| !is_added(id));
    failure
}

fn ambiguity(outline: &Outline, violation: &PeerOutcome) -> Option<NoRepair> {
    let ambiguous = outline.ambiguous_sendings(violation);
    let &(_, sending) = ambiguous.first()?;
    let sender = outline.interactions.peer_name(sending.sender);
    let receiver = outline.interactions.peer_name(sending.receiver);
    let message = format!(
        "Several tasks send \"{}\" from \"{sender}\" to \"{receiver}\", and no added message was \
         found that tells them apart. Give their messages different names.",
        sending.message
    );
    let elements = ambiguous
        .iter()
        .filter(|&&(_, other)| other == sending)
        .map(|&(point, _)| outline.node_id(point).to_owned())
        .collect();
    Some(NoRepair { message, elements })
}

/// The dispute in which the violation lies, or else the first.
fn dispute(outline: &Outline, violation: &PeerOutcome) -> Option<NoRepair> {
    let id = |point: usize| outline.node_id(point).to_owned();
    let first_tasks = |choice: usize| {
        let sendings = outline.next_sendings(choice).into_iter().rev();
        sendings.map(|(point, _)| id(point))
    };
    let is_involved = |&choice: &usize| {
        first_tasks(choice).any(|task| violation.outcome.elements.contains(&task))
    };
    let choice = outline
        .disputes()
        .find(is_involved)
        .or(outline.disputes().next())?;
    let point = &outline.points[choice];
    let quoted = |&peer: &usize| format!("\"{}\"", outline.interactions.peer_name(peer));
    let message = format!(
        "the ways out of {} begin with messages from different senders, {}, so each can decide \
         without the other. No added message holds one back. Let one participant decide, and send \
         first on every way.",
        outline.model.phrase(point.node),
        listed(point.senders.iter().map(quoted), "and")
    );
    Some(NoRepair {
        message: capitalized(&message),
        elements: std::iter::once(id(choice))
            .chain(first_tasks(choice))
            .collect(),
    })
}
