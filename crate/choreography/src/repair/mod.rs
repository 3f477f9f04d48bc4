//! Finds few messages that make a choreography realizable. Each holds back a sender that would be
//! early.
//!
//! The gaps that the outline shows are closed first, without a search. A peer that still mistakes
//! one place of the choreography for another then gets a message that tells them apart. At last,
//! whatever can go is taken out again.

mod additions;
mod failure;
mod insert;
mod room;

use crate::{Interactions, Outline, PeerOutcome};
use additions::Purpose;
use failure::explain_failure;
use faultline_base::{Error, Result};
use faultline_check::analysis::Verdict;
use insert::insert;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// How many messages are tried against peers that are mistaken about where they are.
const MAX_HINTS: usize = 20;
/// One to a peer that gathers the news, and one from it.
const MAX_MESSAGES_PER_GAP: usize = 2;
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
    let mut repaired = Repaired {
        text: texts[0].to_owned(),
        additions: Vec::new(),
    };
    if check(&repaired.text)?.outcome.verdict == Verdict::Holds {
        return Ok(Ok(repaired));
    }
    let mut attempts = Attempts::default();
    loop {
        let current = [&[repaired.text.as_str()], &texts[1..]].concat();
        let (model, interactions) = Interactions::read(&current)?;
        let Some(process) = model.processes.position(|process| process.id == root) else {
            return Err(Error::new("No such choreography."));
        };
        let outline = Outline::new(&model, &interactions, process);
        if let Some(bridge) = attempts.next_bridge(&outline) {
            repaired.add(bridge)?;
            continue;
        }
        let checked = check(&repaired.text)?;
        match checked.outcome.verdict {
            Verdict::Holds => return prune(texts[0], repaired, check).map(Ok),
            Verdict::Unknown => {
                return Ok(Err(NoRepair {
                    message: checked.outcome.message,
                    elements: Vec::new(),
                }));
            }
            Verdict::Violated => match attempts.next_hint(&outline, &checked) {
                Some(hint) => repaired.add(hint)?,
                None => {
                    return Ok(Err(explain_failure(
                        &outline,
                        &checked,
                        &repaired.additions,
                    )));
                }
            },
        }
    }
}

impl Repaired {
    fn add(&mut self, mut addition: AddedMessage) -> Result<()> {
        self.text = insert(&self.text, &mut addition)?;
        self.additions.push(addition);
        Ok(())
    }
}

/// What has been tried, so that the search ends.
#[derive(Default)]
struct Attempts {
    hints: FxHashSet<Purpose>,
    /// It is set from the number of gaps at the start, and again after each hint.
    bridges_left: Option<usize>,
}

impl Attempts {
    fn next_bridge(&mut self, outline: &Outline) -> Option<AddedMessage> {
        let allowance = || MAX_MESSAGES_PER_GAP * outline.gaps().count();
        let left = self.bridges_left.get_or_insert_with(allowance);
        *left = left.checked_sub(1)?;
        outline
            .gaps()
            .find_map(|(point, peer)| outline.bridge(point, peer))
    }

    /// No hint settles a dispute.
    fn next_hint(&mut self, outline: &Outline, violation: &PeerOutcome) -> Option<AddedMessage> {
        if outline.disputes().next().is_some() || self.hints.len() >= MAX_HINTS {
            return None;
        }
        self.bridges_left = None;
        for hint in outline.hints(violation) {
            if self.hints.insert(hint.purpose) {
                return Some(hint.addition);
            }
        }
        None
    }
}

/// Takes out each addition without which the check still holds, the latest first.
fn prune(
    original: &str,
    mut repaired: Repaired,
    check: &dyn Fn(&str) -> Result<PeerOutcome>,
) -> Result<Repaired> {
    let count = repaired.additions.len();
    if count == 1 || count > MAX_PRUNED {
        return Ok(repaired);
    }
    for index in (0..count).rev() {
        let mut others = repaired.additions.clone();
        others.remove(index);
        let mut smaller = Repaired {
            text: original.to_owned(),
            additions: Vec::new(),
        };
        // A later addition may sit on a flow that came with this one.
        let all_fit = others.into_iter().all(|other| smaller.add(other).is_ok());
        if all_fit && check(&smaller.text)?.outcome.verdict == Verdict::Holds {
            repaired = smaller;
        }
    }
    Ok(repaired)
}
