//! What the checker says of a model, and whether one model is an improvement on another.

use faultline_bpmn::{Model, Problem};
use faultline_check::analysis::{Check, Outcome, Verdict};

/// An explanation names the element to blame first, and often its counterpart next. The others only
/// give the setting.
const BLAMED_ELEMENTS: usize = 2;

pub struct Assessment {
    pub model: Model,
    /// In the order of [`Check::ALL`].
    pub outcomes: [Outcome; Check::ALL.len()],
    /// The flaws of the drawing, and one for each of the `masked`.
    pub problems: Vec<Problem>,
    /// The culprits of each *masked* deadlock: one that only an event from outside gets a run out
    /// of.
    pub masked: Vec<Vec<String>>,
}

/// What a fix removes.
#[derive(Clone, Default)]
pub struct Gain {
    /// Those that were violated, and now hold.
    pub checks: Vec<Check>,
    /// The elements that are no longer flawed.
    pub problems: Vec<String>,
}

impl Gain {
    pub fn size(&self) -> usize {
        self.checks.len() + self.problems.len()
    }

    pub fn includes(&self, other: &Gain) -> bool {
        let mut problems = other.problems.iter();
        other.checks.iter().all(|check| self.checks.contains(check))
            && problems.all(|element| self.problems.contains(element))
    }
}

impl Assessment {
    pub fn new(
        model: Model,
        outcomes: [Outcome; Check::ALL.len()],
        mut problems: Vec<Problem>,
        masked: Vec<Vec<String>>,
    ) -> Self {
        for culprit in masked.iter().filter_map(|culprits| culprits.first()) {
            problems.push(Problem::new(culprit.clone(), String::new()));
        }
        Self {
            model,
            outcomes,
            problems,
            masked,
        }
    }

    pub fn outcome(&self, check: Check) -> &Outcome {
        &self.outcomes[check as usize]
    }

    pub fn is_decided(&self) -> bool {
        let mut outcomes = self.outcomes.iter();
        outcomes.all(|outcome| outcome.verdict != Verdict::Unknown)
    }

    pub fn is_flawed(&self, element: &str) -> bool {
        self.flaws_at(element) > 0
    }

    fn flaws_at(&self, element: &str) -> usize {
        let problems = self.problems.iter();
        problems.filter(|flaw| flaw.element == element).count()
    }

    /// What is gone since `before`. `None` if nothing is, or if anything may have become worse.
    pub fn gain(&self, before: &Assessment) -> Option<Gain> {
        self.gain_assuming(Verdict::Unknown, before)
    }

    /// The gain if every check that is not decided turned out to hold.
    pub fn best_gain(&self, before: &Assessment) -> Option<Gain> {
        self.gain_assuming(Verdict::Holds, before)
    }

    fn gain_assuming(&self, undecided: Verdict, before: &Assessment) -> Option<Gain> {
        let mut gain = Gain::default();
        for check in Check::ALL {
            let (old, new) = (before.outcome(check), self.outcome(check));
            let verdict = match new.verdict {
                Verdict::Unknown => undecided,
                decided => decided,
            };
            match (old.verdict, verdict) {
                (Verdict::Violated, Verdict::Holds) => gain.checks.push(check),
                (_, Verdict::Holds) => {}
                (Verdict::Violated, Verdict::Violated) if is_known_violation(check, old, new) => {}
                _ => return None,
            }
        }
        for Problem { element, .. } in &self.problems {
            if self.flaws_at(element) > before.flaws_at(element) {
                return None;
            }
        }
        for Problem { element, .. } in &before.problems {
            if !self.is_flawed(element) {
                gain.problems.push(element.clone());
            }
        }
        (gain.size() > 0).then_some(gain)
    }

    /// Whether the fault that a repair aimed at has given way, though perhaps only to the next one.
    pub fn has_moved_on(&self, before: &Assessment, aim: Option<Check>) -> bool {
        let Some(check) = aim else {
            return self.problems.len() < before.problems.len();
        };
        let mut blamed = before.outcome(check).elements.iter().take(BLAMED_ELEMENTS);
        !blamed.any(|element| self.outcome(check).elements.contains(element))
    }
}

/// A violation that stays must be one that the user already knows. Each dead activity is a
/// violation of its own, and any other is told by its first element.
fn is_known_violation(check: Check, old: &Outcome, new: &Outcome) -> bool {
    let is_known = |element: &String| old.elements.contains(element);
    if check == Check::NoDeadActivities {
        new.elements.iter().all(is_known)
    } else {
        new.elements.first().is_none_or(is_known)
    }
}
