//! Finds few messages that make a choreography realizable. Each holds back a sender that would be
//! early.
//!
//! The gaps that the outline shows are closed first, without a search. A peer that still mistakes
//! one place of the choreography for another then gets a message that tells them apart. At last,
//! whatever can go is taken out again.

use super::PeerOutcome;
use super::insert::insert;
use super::outline::Outline;
use super::script::Interactions;
use faultline_base::text::{capitalized, listed};
use faultline_base::{Error, Result};
use faultline_check::analysis::Verdict;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// How many messages are tried against peers that are mistaken about where they are.
const MAX_GUESSES: usize = 20;
/// With more messages than this, none is tested for being needless.
const MAX_PRUNED: usize = 24;

/// A one-way task to put on a sequence flow.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct AddedMessage {
    pub flow: String,
    pub sender: String,
    pub receiver: String,
    pub message: String,
    /// The id of the new task.
    pub task: String,
}

pub struct Repaired {
    pub text: String,
    pub additions: Vec<AddedMessage>,
}

/// Why there is no repair.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct NoRepair {
    pub message: String,
    pub elements: Vec<String>,
}

/// Mends the choreography with the id `root`. `check` judges it with mailboxes in a new version of
/// the first text.
pub fn repair(
    texts: &[&str],
    root: &str,
    check: &dyn Fn(&str) -> Result<PeerOutcome>,
) -> Result<std::result::Result<Repaired, NoRepair>> {
    let mut mended = Repaired {
        text: texts[0].to_owned(),
        additions: Vec::new(),
    };
    if check(&mended.text)?.outcome.verdict == Verdict::Holds {
        return Ok(Ok(mended));
    }
    let (mut tried, mut most) = (FxHashSet::default(), None);
    loop {
        let (model, script) = Interactions::read(&[&[&*mended.text], &texts[1..]].concat())?;
        let process = model
            .processes
            .position(|it| it.id == root)
            .ok_or_else(|| Error::new("No such choreography."))?;
        let outline = Outline::new(&model, &script, process);
        // A gap takes at most two messages: one to a peer that gathers the news, and one from it.
        let count = mended.additions.len();
        let is_due = count < *most.get_or_insert_with(|| count + 2 * outline.gaps().count());
        let mut addition = match outline
            .gaps()
            .filter(|_| is_due)
            .find_map(|(at, peer)| outline.bridge(at, peer))
        {
            Some(bridge) => bridge,
            None => {
                let judged = check(&mended.text)?;
                let may_guess = outline.disputes().next().is_none() && tried.len() < MAX_GUESSES;
                let signpost = outline
                    .signposts(&judged)
                    .into_iter()
                    .find(|it| may_guess && tried.insert(it.0.clone()));
                match (judged.outcome.verdict, signpost) {
                    (Verdict::Holds, _) => return prune(texts[0], mended, check).map(Ok),
                    (Verdict::Unknown, _) => {
                        return Ok(Err(NoRepair {
                            message: judged.outcome.message,
                            elements: Vec::new(),
                        }));
                    }
                    (Verdict::Violated, None) => {
                        return Ok(Err(outline.failure(&judged, &mended.additions)));
                    }
                    (Verdict::Violated, Some((_, signpost))) => {
                        most = None;
                        signpost
                    }
                }
            }
        };
        mended.text = insert(&mended.text, &mut addition)?;
        mended.additions.push(addition);
    }
}

fn prune(
    original: &str,
    mut mended: Repaired,
    check: &dyn Fn(&str) -> Result<PeerOutcome>,
) -> Result<Repaired> {
    let count = mended.additions.len();
    for index in (0..count)
        .rev()
        .filter(|_| (2..=MAX_PRUNED).contains(&count))
    {
        let mut additions = mended.additions.clone();
        additions.remove(index);
        // A later addition may sit on a flow that came with this one.
        let Ok(text) = additions
            .iter_mut()
            .try_fold(original.to_owned(), |text, it| insert(&text, it))
        else {
            continue;
        };
        if check(&text)?.outcome.verdict == Verdict::Holds {
            mended = Repaired { text, additions };
        }
    }
    Ok(mended)
}

impl Outline<'_> {
    /// `judged` is about the text with the `additions`, which the user will not see.
    fn failure(&self, judged: &PeerOutcome, additions: &[AddedMessage]) -> NoRepair {
        let mut failure = self
            .dispute(judged)
            .or_else(|| self.confusion(judged))
            .unwrap_or_else(|| NoRepair {
                message: "No added messages were found that make it realizable.".to_owned(),
                elements: judged.outcome.elements.clone(),
            });
        failure
            .elements
            .retain(|id| additions.iter().all(|it| it.task != *id));
        failure
    }

    fn id(&self, at: usize) -> String {
        self.model.nodes[self.points[at].node].id.clone()
    }

    fn confusion(&self, judged: &PeerOutcome) -> Option<NoRepair> {
        let namesakes = self.namesakes(judged);
        let &(_, sending) = namesakes.first()?;
        let [sender, receiver] =
            [sending.sender, sending.receiver].map(|peer| self.interactions.peer_name(peer));
        let message = format!(
            "Several tasks send \"{}\" from \"{sender}\" to \"{receiver}\", and no added message was found that tells \
             them apart. Give their messages different names.",
            sending.message
        );
        Some(NoRepair {
            message,
            elements: namesakes
                .iter()
                .filter(|it| it.1 == sending)
                .map(|it| self.id(it.0))
                .collect(),
        })
    }

    fn dispute(&self, judged: &PeerOutcome) -> Option<NoRepair> {
        let id = |at: usize| self.id(at);
        let branches = |choice: usize| {
            self.next_sendings(choice)
                .into_iter()
                .rev()
                .map(|it| id(it.0))
        };
        let is_involved =
            |&choice: &usize| branches(choice).any(|task| judged.outcome.elements.contains(&task));
        let choice = self
            .disputes()
            .find(is_involved)
            .or(self.disputes().next())?;
        let senders = self.points[choice]
            .senders
            .iter()
            .map(|&peer| format!("\"{}\"", self.interactions.peer_name(peer)));
        let message = format!(
            "the ways out of {} begin with messages from different senders, {}, so each can decide without the other. \
             No added message holds one back. Let one participant decide, and send first on every way.",
            self.model.phrase(self.points[choice].node),
            listed(senders, "and")
        );
        let elements = std::iter::once(id(choice))
            .chain(branches(choice))
            .collect();
        Some(NoRepair {
            message: capitalized(&message),
            elements,
        })
    }
}
