//! Realizability, and repair.

use super::{AddedMessage, NoRepair, PeerOutcome, Setting, with_diagram};
use crate::Session;
use faultline_base::Result;
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use faultline_check::equivalence::Meter;
use faultline_choreography::{CHECKS, Outline, Peers, Realizability, repair};
use indexmap::IndexMap;

/// By name, in the order of showing.
pub type Judgements = IndexMap<&'static str, PeerOutcome>;

#[derive(Clone, Debug)]
pub struct Repair {
    /// Empty if it was realizable already.
    pub additions: Vec<AddedMessage>,
    /// The repaired file, with a diagram.
    pub xml: String,
    /// The checks of the repaired file.
    pub checks: Judgements,
}

/// Of two answers to one question, the one that promises less.
fn worse(one: PeerOutcome, other: PeerOutcome) -> PeerOutcome {
    let rank = |it: &PeerOutcome| {
        (
            it.outcome.verdict == Verdict::Violated,
            it.outcome.verdict == Verdict::Unknown,
            it.all_sizes == Some(false),
        )
    };
    if rank(&other) > rank(&one) {
        other
    } else {
        one
    }
}

impl Session {
    /// The checks `sync`, `async`, `synchronizable`, `no-deadlock` and `no-orphans`.
    pub fn realize(&self, setting: &Setting, budget: &Budget) -> Result<Judgements> {
        let checks = self.judge(setting, budget, CHECKS.len(), &|realizer| {
            realizer.all(setting.notion)
        })?;
        Ok(CHECKS.into_iter().zip(checks).collect())
    }

    /// The check `async` alone.
    pub fn with_mailboxes(&self, setting: &Setting, budget: &Budget) -> Result<PeerOutcome> {
        Ok(self
            .judge(setting, budget, 1, &|realizer| {
                vec![realizer.with_mailboxes()]
            })?
            .remove(0))
    }

    fn judge(
        &self,
        setting: &Setting,
        budget: &Budget,
        count: usize,
        ask: &dyn Fn(&Realizability) -> Vec<PeerOutcome>,
    ) -> Result<Vec<PeerOutcome>> {
        let cast = self.cast(setting)?;
        if let Some(unknown) = self.unsupported() {
            return Ok(vec![
                PeerOutcome::new(Verdict::Unknown, unknown.message);
                count
            ]);
        }
        let each = cast.stages.iter().map(|stage| {
            let (meter, outline) = (
                Meter::new(budget),
                Outline::new(&cast.model, &cast.script, stage.process),
            );
            let mut checks = ask(&Realizability::new(
                &Peers::new(stage, &meter),
                &outline,
                setting.bound,
            ));
            for check in checks
                .iter_mut()
                .filter(|it| cast.stages.len() > 1 && it.outcome.verdict != Verdict::Holds)
            {
                check.outcome.message +=
                    &format!(" This is in the choreography \"{}\".", stage.title);
            }
            checks
        });
        Ok(each
            .reduce(|all, next| {
                all.into_iter()
                    .zip(next)
                    .map(|(a, b)| worse(a, b))
                    .collect()
            })
            .unwrap_or_default())
    }

    /// Adds messages until the peers keep to the choreography, by rendezvous and with mailboxes.
    pub fn repair(
        &self,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<std::result::Result<Repair, NoRepair>> {
        let (mut text, mut additions) = (self.texts[0].clone(), Vec::new());
        for stage in self.cast(setting)?.stages {
            let alone = Setting {
                choreography: Some(stage.id.clone()),
                ..setting.clone()
            };
            let check = |text: &str| self.revised(text)?.with_mailboxes(&alone, budget);
            let texts: Vec<&str> = std::iter::once(&text)
                .chain(&self.texts[1..])
                .map(String::as_str)
                .collect();
            match repair(&texts, &stage.id, &check)? {
                Ok(mended) => {
                    (text, additions) = (mended.text, [additions, mended.additions].concat())
                }
                Err(failure) => return Ok(Err(failure)),
            }
        }
        let xml = with_diagram(&text)?;
        Ok(Ok(Repair {
            checks: self.revised(&xml)?.realize(setting, budget)?,
            additions,
            xml,
        }))
    }
}
