//! How a model fares, and whether one model is an improvement on another.

use faultline_bpmn::{Model, Problem};
use faultline_check::analysis::{Check, Outcome, Verdict};

pub struct Standing {
    pub model: Model,
    /// In the order of [`Check::ALL`].
    pub outcomes: [Outcome; 5],
    /// The flaws of the drawing, and one for each of the `masked`.
    pub problems: Vec<Problem>,
    /// The culprits of each deadlock that only an event from outside gets a run out of.
    pub masked: Vec<Vec<String>>,
}

/// What a fix removes.
#[derive(Clone, Default)]
pub struct Gain {
    pub checks: Vec<Check>,
    /// The elements that are no longer flawed.
    pub problems: Vec<String>,
}

impl Gain {
    pub fn size(&self) -> usize {
        self.checks.len() + self.problems.len()
    }

    pub fn includes(&self, other: &Gain) -> bool {
        other.checks.iter().all(|check| self.checks.contains(check))
            && other
                .problems
                .iter()
                .all(|element| self.problems.contains(element))
    }
}

impl Standing {
    pub fn new(
        model: Model,
        outcomes: [Outcome; 5],
        mut problems: Vec<Problem>,
        masked: Vec<Vec<String>>,
    ) -> Self {
        problems.extend(
            masked.iter().filter_map(|culprits| {
                Some(Problem::new(culprits.first()?.clone(), String::new()))
            }),
        );
        Self {
            model,
            outcomes,
            problems,
            masked,
        }
    }

    fn flaws_at(&self, element: &str) -> usize {
        self.problems
            .iter()
            .filter(|problem| problem.element == element)
            .count()
    }

    /// What is gone since `before`. `None` if nothing is, or if anything may have become worse.
    pub fn gain(&self, before: &Standing) -> Option<Gain> {
        self.gain_if(before, Verdict::Unknown)
    }

    /// The gain, if what is not known were `open`.
    pub fn gain_if(&self, before: &Standing, open: Verdict) -> Option<Gain> {
        let verdict = |new: &Outcome| {
            if new.verdict == Verdict::Unknown {
                open
            } else {
                new.verdict
            }
        };
        let pairs = || {
            Check::ALL
                .into_iter()
                .zip(before.outcomes.iter().zip(&self.outcomes))
        };
        let is_no_worse = |(check, (old, new)): (Check, (&Outcome, &Outcome))| match (
            old.verdict,
            verdict(new),
        ) {
            (_, Verdict::Holds) => true,
            // A violation that stays must be the one that the user already knows.
            (Verdict::Violated, Verdict::Violated) => {
                let telling = if check == Check::NoDeadActivities {
                    usize::MAX
                } else {
                    1
                };
                new.elements
                    .iter()
                    .take(telling)
                    .all(|element| old.elements.contains(element))
            }
            _ => false,
        };
        let is_known = |problem: &Problem| {
            self.flaws_at(&problem.element) <= before.flaws_at(&problem.element)
        };
        let mended = pairs().filter(|(_, (old, new))| {
            (old.verdict, verdict(new)) == (Verdict::Violated, Verdict::Holds)
        });
        let gone = before
            .problems
            .iter()
            .filter(|problem| self.flaws_at(&problem.element) == 0);
        let gain = Gain {
            checks: mended.map(|(check, _)| check).collect(),
            problems: gone.map(|problem| problem.element.clone()).collect(),
        };
        (gain.size() > 0 && pairs().all(is_no_worse) && self.problems.iter().all(is_known))
            .then_some(gain)
    }

    /// Whether the fault that a repair aimed at has given way, though perhaps only to the next one.
    pub fn has_moved_on(&self, before: &Standing, aim: Option<Check>) -> bool {
        let Some(check) = aim else {
            return self.problems.len() < before.problems.len();
        };
        let (old, new) = (
            &before.outcomes[check as usize],
            &self.outcomes[check as usize],
        );
        !old.elements
            .iter()
            .take(2)
            .any(|element| new.elements.contains(element))
    }
}
