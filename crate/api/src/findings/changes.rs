//! Tells the faults that need a variable to change where nothing in the file sets it.
//!
//! A step that runs code may change any variable, so a run may take flows that no one value takes.
//! Such a run alone proves nothing: it may need the change only to get near the fault. So the model
//! is checked again with the variable held between the two readings. The fault needs the change if it
//! is then gone, and if nothing else has become impossible, which would show that the variable is
//! meant to change there.

use crate::Document;
use faultline_bpmn::data::{Contradiction, Defect, Ledger, Unchanged};
use faultline_check::analysis::fault::{Evidence, Fault};
use faultline_check::analysis::{self, Check, Depth, Verdict};
use faultline_check::net::Step;
use serde::Serialize;
use std::cell::Cell;

/// How often at most the model is checked again for one report.
const MAX_TRIALS: usize = 24;

/// A change of a variable that a finding needs.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct NeededChange {
    pub variable: String,
    /// The ids of the elements at which it has its two values.
    pub between: [String; 2],
    /// The declarations that the checker has confirmed to end the finding. There may be none.
    pub unchanged: Vec<Unchanged>,
    #[serde(skip)]
    pub sentence: String,
}

/// What is looked for again.
pub enum Subject<'a> {
    Fault(Option<Check>, &'a Evidence),
    Rule(&'a str),
}

/// What became of the subject under some declarations.
enum Trial {
    Gone,
    /// With the contradictions of the run that now shows it.
    Stays(Vec<NeededChange>),
    /// Something else can no longer happen.
    Harmful,
    Undecided,
}

pub struct ChangeFinder<'a> {
    document: &'a Document,
    /// The faults of the model as it is, if they have been searched for.
    faults: Option<&'a [(Option<Check>, Evidence)]>,
    trials: Cell<usize>,
}

impl<'a> ChangeFinder<'a> {
    pub fn new(document: &'a Document, faults: Option<&'a [(Option<Check>, Evidence)]>) -> Self {
        Self {
            document,
            faults,
            trials: Cell::new(0),
        }
    }

    pub fn needed(&self, subject: &Subject<'_>, run: &[Step]) -> Option<NeededChange> {
        self.search(subject, suspects(self.document, run), &[])
    }

    /// `held` have been declared already, and were not enough.
    fn search(
        &self,
        subject: &Subject<'_>,
        suspects: Vec<NeededChange>,
        held: &[Unchanged],
    ) -> Option<NeededChange> {
        for mut change in suspects {
            change
                .unchanged
                .retain(|unchanged| !held.contains(unchanged));
            if change.unchanged.is_empty() {
                continue;
            }
            change.unchanged.extend_from_slice(held);
            match self.trial(subject, &change) {
                Trial::Gone => return Some(change),
                Trial::Undecided => {
                    return Some(NeededChange {
                        unchanged: Vec::new(),
                        ..change
                    });
                }
                Trial::Harmful => {}
                Trial::Stays(others) if others.is_empty() => return None,
                Trial::Stays(others) => {
                    let further = self.search(subject, others, &change.unchanged)?;
                    return Some(NeededChange {
                        unchanged: further.unchanged,
                        ..change
                    });
                }
            }
        }
        None
    }

    fn trial(&self, subject: &Subject<'_>, change: &NeededChange) -> Trial {
        let mut declarations = self.document.data.declarations.clone();
        declarations.unchanged.extend_from_slice(&change.unchanged);
        let is_allowed = self.trials.replace(self.trials.get() + 1) < MAX_TRIALS;
        let Some(held) = is_allowed
            .then(|| self.document.with_other_declarations(declarations).ok())
            .flatten()
        else {
            return Trial::Undecided;
        };
        let diagnosis = analysis::diagnose(&held.net, Depth::Findings, held.budget());
        if !self.is_blamed(subject, &change.between[1]) && self.is_harmed(&held, &diagnosis.faults)
        {
            return Trial::Harmful;
        }
        let (verdict, run) = match subject {
            Subject::Rule(text) => match held.rules().check(text) {
                Ok(outcome) => (outcome.verdict, outcome.steps),
                Err(_) => return Trial::Undecided,
            },
            Subject::Fault(check, evidence) => {
                let culprit = evidence.fault.culprits().first().copied();
                let is_same = |(other, own): &&(Option<Check>, Evidence)| {
                    other == check && own.fault.culprits().first().copied() == culprit
                };
                let mut verdicts = Check::ALL.into_iter().zip(&diagnosis.outcomes);
                match diagnosis.faults.iter().find(is_same) {
                    Some((_, same)) => (Verdict::Violated, same.run.clone()),
                    None if verdicts.any(|(own, outcome)| {
                        Some(own) == *check && outcome.verdict == Verdict::Unknown
                    }) =>
                    {
                        (Verdict::Unknown, Vec::new())
                    }
                    None => (Verdict::Holds, Vec::new()),
                }
            }
        };
        match verdict {
            Verdict::Holds => Trial::Gone,
            Verdict::Violated => Trial::Stays(suspects(&held, &run)),
            Verdict::Unknown => Trial::Undecided,
        }
    }

    /// Whether the fault is explained by the way that the run takes at this node. That way is then no
    /// loss.
    fn is_blamed(&self, subject: &Subject<'_>, node: &str) -> bool {
        let Subject::Fault(_, evidence) = subject else {
            return false;
        };
        let net = &self.document.net;
        let mut blamed = evidence.explanation(net).elements.into_iter();
        !matches!(evidence.fault, Fault::Circling { .. })
            && blamed.any(|element| net.elements[element].id == node)
    }

    /// Whether more flows are never taken, more elements never reached, or more loops never left.
    fn is_harmed(&self, held: &Document, faults: &[(Option<Check>, Evidence)]) -> bool {
        let untaken = |document: &Document| {
            document
                .data
                .defects
                .iter()
                .filter(|defect| matches!(defect, Defect::NeverTaken { .. }))
                .count()
        };
        let losses = |faults: &[(Option<Check>, Evidence)]| -> usize {
            let loss = |(_, evidence): &(Option<Check>, Evidence)| match &evidence.fault {
                Fault::Dead {
                    activities: lost, ..
                }
                | Fault::UnreachableEnds { ends: lost, .. } => lost.len(),
                Fault::Circling { .. } => 1,
                _ => 0,
            };
            faults.iter().map(loss).sum()
        };
        let before = || match self.faults {
            Some(own) => losses(own),
            None => losses(
                &analysis::diagnose(&self.document.net, Depth::Findings, self.document.budget())
                    .faults,
            ),
        };
        untaken(held) > untaken(self.document) || losses(faults) > 0 && losses(faults) > before()
    }
}

/// The changes that the run needs, the last first, since that is nearest to its end.
fn suspects(document: &Document, run: &[Step]) -> Vec<NeededChange> {
    let (model, data) = (&document.model, &document.data);
    let Some(program) = data.program() else {
        return Vec::new();
    };
    let mut ledger = Ledger::new(program, &document.trail, &document.net);
    if run.iter().any(|step| ledger.take(step).is_err()) {
        return Vec::new();
    }
    let mut contradictions: Vec<&Contradiction> = Vec::new();
    for contradiction in ledger.contradictions.iter().rev() {
        if !contradictions.contains(&contradiction) {
            contradictions.push(contradiction);
        }
    }
    let suspect = |contradiction: &Contradiction| {
        let variable = program.space.operand(contradiction.operand).name.clone();
        let [earlier, later] =
            [contradiction.earlier, contradiction.later].map(|node| model.phrase(node));
        let sentence = if contradiction.earlier == contradiction.later {
            format!(
                "This needs `{variable}` to change between two visits to {later}, where nothing in the file sets it."
            )
        } else {
            format!(
                "This needs `{variable}` to change between {earlier} and {later}, where nothing in the file sets it."
            )
        };
        let between =
            [contradiction.earlier, contradiction.later].map(|node| model.nodes[node].id.clone());
        NeededChange {
            unchanged: data.unchanged_between(model, contradiction),
            variable,
            between,
            sentence,
        }
    };
    contradictions
        .into_iter()
        .take(MAX_TRIALS)
        .map(suspect)
        .collect()
}
