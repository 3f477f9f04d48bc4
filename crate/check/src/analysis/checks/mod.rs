//! The five checks.
//!
//! `examiner` decides which nets are searched, and an `examination` is the search of one. Where
//! that net is unbounded, `localization` and `counter_abstraction` try coarser ones.

mod counter_abstraction;
mod escapes;
mod examination;
mod examiner;
mod localization;
mod violations;

use super::fault::Evidence;
use super::{Inconclusive, Outcome, Verdict, bounds};
use crate::engine::{Budget, UnboundedPlace};
use crate::net::Net;
use examiner::Examiner;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// No flow ever holds two tokens.
    Safe,
    /// From every state, the run can finish.
    Completes,
    /// No end is reached twice.
    EndsOnce,
    NoDeadActivities,
    /// No finished run leaves a message waiting.
    MessagesDelivered,
}

impl Check {
    pub const ALL: [Check; 5] = [
        Self::Safe,
        Self::Completes,
        Self::EndsOnce,
        Self::NoDeadActivities,
        Self::MessagesDelivered,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Completes => "completes",
            Self::EndsOnce => "ends-once",
            Self::NoDeadActivities => "no-dead-activities",
            Self::MessagesDelivered => "messages-delivered",
        }
    }

    fn is_about_second_tokens(self) -> bool {
        matches!(self, Self::Safe | Self::EndsOnce)
    }
}

/// How much is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// What the first short search and the first walks show, in a few milliseconds. The rest is
    /// `unknown`.
    Glance,
    Verdicts,
    /// Also further causes of a violation, and the faults that no check is about.
    Findings,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Holds,
    /// There is at least one piece, and each is meant to have a cause of its own.
    Violated(Vec<Evidence>),
    Unknown(Inconclusive),
}

impl Answer {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Holds => Verdict::Holds,
            Self::Violated(_) => Verdict::Violated,
            Self::Unknown(_) => Verdict::Unknown,
        }
    }

    pub fn evidence(&self) -> &[Evidence] {
        match self {
            Self::Violated(evidence) => evidence,
            Self::Holds | Self::Unknown(_) => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct CheckAnswer {
    pub check: Check,
    pub answer: Answer,
    /// A place that fills without end, where that bears on this answer.
    pub unbounded: Option<UnboundedPlace>,
}

/// What the five checks have found, as data.
#[derive(Clone, Debug)]
pub struct Answers {
    /// In the order of [`Check::ALL`].
    pub checks: [CheckAnswer; 5],
    /// The faults that violate no check.
    pub other_faults: Vec<Evidence>,
}

/// [`Answers`], in words.
pub struct Diagnosis {
    /// In the order of [`Check::ALL`].
    pub outcomes: [Outcome; 5],
    /// Each with the check that it violates, if any.
    pub faults: Vec<(Option<Check>, Evidence)>,
}

impl Answers {
    pub fn worded(self, net: &Net) -> Diagnosis {
        let outcomes = self.checks.each_ref().map(|answer| answer.outcome(net));
        let mut faults = Vec::new();
        for CheckAnswer { check, answer, .. } in self.checks {
            if let Answer::Violated(evidence) = answer {
                faults.extend(evidence.into_iter().map(|fault| (Some(check), fault)));
            }
        }
        faults.extend(self.other_faults.into_iter().map(|fault| (None, fault)));
        Diagnosis { outcomes, faults }
    }
}

pub fn answer_checks(model: &Rc<Net>, depth: Depth, budget: &Budget) -> Answers {
    if let Some(obstacle) = bounds::obstacle(model, None) {
        let unknown = |check| CheckAnswer {
            check,
            answer: Answer::Unknown(obstacle.clone()),
            unbounded: None,
        };
        return Answers {
            checks: Check::ALL.map(unknown),
            other_faults: Vec::new(),
        };
    }
    let examiner = Examiner {
        model,
        depth,
        budget,
    };
    examiner.answers()
}

pub fn diagnose(model: &Rc<Net>, depth: Depth, budget: &Budget) -> Diagnosis {
    answer_checks(model, depth, budget).worded(model)
}

/// The outcomes in the order of [`Check::ALL`].
pub fn check(model: &Rc<Net>, budget: &Budget) -> [Outcome; 5] {
    diagnose(model, Depth::Verdicts, budget).outcomes
}
