//! Realizability, and repair.

use super::{
    AddedMessage, ChoreographyQuery, ChoreographyStudy, NoRepair, PeerOutcome, Projection,
};
use crate::checks::{PeerCheck, Results, gravity, worst};
use crate::edit::preview;
use crate::wording::{Assumption, Remark};
use faultline_base::Result;
use faultline_check::analysis::Verdict;
use faultline_check::equivalence::Meter;
use faultline_choreography::{Outline, Peers, Realizability, repair};

pub type PeerResults = Results<PeerCheck, PeerOutcome>;

/// All that there is to say of a file's choreographies.
pub struct RealizabilityReport {
    pub checks: PeerResults,
    pub projections: Vec<Projection>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Repair {
    /// Empty if it was realizable already.
    pub additions: Vec<AddedMessage>,
    /// The repaired file, with a diagram.
    pub xml: String,
    /// The checks of the repaired file.
    pub checks: PeerResults,
}

impl RealizabilityReport {
    pub fn verdict(&self) -> Verdict {
        worst(self.checks.values().map(|check| check.outcome.verdict))
    }
}

impl ChoreographyStudy<'_> {
    pub fn report(&self) -> RealizabilityReport {
        let checks = self.realize();
        let mut assumptions = self.document.assumptions.clone();
        if checks.values().any(is_up_to_bound) {
            assumptions.push(Assumption::MailboxSize(self.query.bound).to_string());
        }
        RealizabilityReport {
            checks,
            projections: self.projections(),
            assumptions,
        }
    }

    /// Each of [`PeerCheck::ALL`].
    pub fn realize(&self) -> PeerResults {
        let outcomes = match self.unsupported() {
            Some(unknown) => vec![unknown; PeerCheck::ALL.len()],
            None => self.worst_answers(&|realizability| realizability.all(self.query.notion)),
        };
        Vec::from_iter(PeerCheck::ALL.into_iter().zip(outcomes)).into()
    }

    /// [`PeerCheck::Asynchronous`] alone.
    pub(crate) fn with_mailboxes(&self) -> PeerOutcome {
        self.unsupported().unwrap_or_else(|| {
            self.worst_answers(&|realizability| vec![realizability.with_mailboxes()])
                .remove(0)
        })
    }

    fn unsupported(&self) -> Option<PeerOutcome> {
        let unknown = self.document.unsupported()?;
        Some(PeerOutcome::new(Verdict::Unknown, unknown.message))
    }

    /// Asks the same questions about each choreography, and keeps for each question the first
    /// answer that promises least.
    fn worst_answers(&self, ask: &dyn Fn(&Realizability) -> Vec<PeerOutcome>) -> Vec<PeerOutcome> {
        let badness =
            |answer: &PeerOutcome| (gravity(answer.outcome.verdict), is_up_to_bound(answer));
        let mut kept: Vec<PeerOutcome> = Vec::new();
        for choreography in &self.choreographies {
            let meter = Meter::new(self.document.budget());
            let outline = Outline::new(self.drawn, self.interactions, choreography.process);
            let peers = Peers::new(choreography, &meter);
            let answers = ask(&Realizability::new(&peers, &outline, self.query.bound));
            for (question, mut answer) in answers.into_iter().enumerate() {
                if self.choreographies.len() > 1 && answer.outcome.verdict != Verdict::Holds {
                    answer.outcome = Remark::InChoreography(&choreography.title).on(answer.outcome);
                }
                match kept.get_mut(question) {
                    Some(earlier) if badness(&answer) > badness(earlier) => *earlier = answer,
                    Some(_) => {}
                    None => kept.push(answer),
                }
            }
        }
        kept
    }

    /// Adds messages until the peers keep to the choreography, by rendezvous and with mailboxes.
    pub fn repair(&self) -> Result<std::result::Result<Repair, NoRepair>> {
        let document = self.document;
        let mut text = document.texts[0].clone();
        let mut additions = Vec::new();
        for choreography in &self.choreographies {
            let alone = ChoreographyQuery {
                choreography: Some(choreography.id.clone()),
                ..self.query.clone()
            };
            let check = |text: &str| {
                let revised = document.revised(text)?;
                Ok(revised.choreography(&alone)?.with_mailboxes())
            };
            let mut texts = vec![text.as_str()];
            texts.extend(document.texts[1..].iter().map(String::as_str));
            match repair(&texts, &choreography.id, &check)? {
                Ok(repaired) => {
                    text = repaired.text;
                    additions.extend(repaired.additions);
                }
                Err(failure) => return Ok(Err(failure)),
            }
        }
        let xml = preview(&text)?;
        let checks = document.revised(&xml)?.choreography(&self.query)?.realize();
        Ok(Ok(Repair {
            additions,
            xml,
            checks,
        }))
    }
}

/// Whether it is a pass that is known only up to the size of a mailbox.
fn is_up_to_bound(answer: &PeerOutcome) -> bool {
    answer.all_sizes == Some(false)
}
