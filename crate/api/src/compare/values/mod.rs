//! Compares two versions that have conditions, by giving both the same values.
//!
//! A net only tells that a flow is taken for *some* values, so two nets can be alike where
//! `amount > 1000` has become `amount >= 1000`. Here the surroundings *offer* values: at the start,
//! and at each step that may change a variable. The offer is part of what the step shows. A gateway
//! then has no choice left, and the two systems are compared as any others are.
//!
//! | Module | Job |
//! |---|---|
//! | `samples` | A few values for each operand, which stand for all in both versions |
//! | `diagrams` | Sets of cases, over those samples |
//! | `instructions`, `translation` | What each transition does with them |
//! | `system` | The states of both versions, with the values that can still be read |
//! | `witness`, `words` | The values that show a difference |
//!
//! Comparing gateway by gateway was rejected: two nested ones may do what one with three flows does.

mod diagrams;
mod instructions;
mod samples;
mod system;
mod translation;
mod witness;
mod words;

pub(super) use words::TellingValues;

use super::{Alphabet, Answer, Mode, Version};
use faultline_check::engine::explicit::{ReachabilityGraph, reachability_graph};
use faultline_check::engine::{Bounded, Budget, Limit};
use faultline_check::equivalence::{Meter, are_identical, find_unmatched_path};
use samples::Samples;
use system::{Surroundings, System};
use translation::Translation;
use witness::Witness;
use words::Doubt;

/// The work for one attempt, in steps of the two systems.
const EFFORT: u64 = 6_000_000;
/// The same where a difference is known, and only its values are sought.
const EFFORT_FOR_VALUES: u64 = 200_000;

pub(super) struct ValuedPair<'a> {
    versions: &'a [Version<'a>; 2],
    alphabet: &'a Alphabet,
    samples: Samples<'a>,
    translation: Translation,
}

impl<'a> ValuedPair<'a> {
    /// `None` if neither has an expression, or if one is of a kind that could have none.
    pub fn of(versions: &'a [Version<'a>; 2], alphabet: &'a Alphabet) -> Option<Self> {
        let [old, new] = versions.each_ref().map(|version| version.document);
        if old.kind != new.kind || old.data.program().or(new.data.program()).is_none() {
            return None;
        }
        let samples = Samples::of([old, new]);
        Some(Self {
            versions,
            alphabet,
            translation: Translation::of([old, new], &alphabet.subjects, &samples),
            samples,
        })
    }

    /// Whether the two do the same in the same way, however many states they have.
    pub fn is_identical(&self) -> bool {
        let [old, new] = &self.translation.routines;
        are_identical(&self.alphabet.subjects) && old == new
    }

    /// `by_nets` is the answer on the traces of the nets. They also show what follows where only one
    /// version lets a step change a variable.
    pub fn compare(&self, mode: Mode, by_nets: Answer, budget: &Budget) -> Answer {
        let is_known = matches!(by_nets, Answer::Different(..));
        let by_values = if self.is_identical() {
            Answer::Alike
        } else if let Some(doubt) = self.samples.lack() {
            Answer::Unknown(doubt.to_string())
        } else {
            let effort = if is_known { EFFORT_FOR_VALUES } else { EFFORT };
            self.search(mode, effort, budget)
        };
        match (by_values, by_nets) {
            (Answer::Different(difference, Some(values)), _)
                if values.is_certain() && (values.rest_on_change || !is_known) =>
            {
                Answer::Different(difference, Some(values))
            }
            (_, different @ Answer::Different(..)) => different,
            (Answer::Alike, by_nets) => match self.doubt() {
                Some(doubt) => Answer::Unknown(doubt.to_string()),
                None => by_nets,
            },
            (by_values, _) => by_values,
        }
    }

    fn search(&self, mode: Mode, effort: u64, budget: &Budget) -> Answer {
        let explore = |side: usize| {
            let net = &self.alphabet.subjects[side].net;
            reachability_graph(net, effort as usize, budget).map_err(|limit| match limit {
                Limit::Effort => Doubt::TooManyStates.to_string(),
                _ => limit.reason(net),
            })
        };
        let graphs = match explore(0).and_then(|old| Ok([old, explore(1)?])) {
            Ok(graphs) => graphs,
            Err(reason) => return Answer::Unknown(reason),
        };
        let attempt = |surroundings: Surroundings| {
            let meter = Meter::new(budget);
            meter.within(effort, || self.attempt(&graphs, surroundings, mode, &meter))
        };
        let (reason, narrower) = match attempt(Surroundings::ANY) {
            Ok(Answer::Unknown(reason)) => (reason, &Surroundings::NARROWER[..]),
            Ok(answer) => return answer,
            Err(Limit::Effort | Limit::Memory(_)) => (
                Doubt::TooManyValues.to_string(),
                &Surroundings::NARROWER[1..],
            ),
            Err(limit) => return Answer::Unknown(limit.reason(&self.versions[0].net)),
        };
        // Narrower surroundings can show a difference, and prove nothing.
        let mut answers = narrower.iter().filter_map(|&one| attempt(one).ok());
        let different = answers.find(|answer| matches!(answer, Answer::Different(..)));
        different.unwrap_or(Answer::Unknown(reason))
    }

    fn attempt(
        &self,
        graphs: &[ReachabilityGraph; 2],
        surroundings: Surroundings,
        mode: Mode,
        meter: &Meter,
    ) -> Bounded<Answer> {
        let system = System::explore(&self.translation, graphs, surroundings, meter)?;
        let Some(unmatched) = find_unmatched_path(&system.lts, system.starts, mode, meter)? else {
            return Ok(Answer::Alike);
        };
        let witness = Witness::new(&system, unmatched);
        if !witness.is_real() {
            return Ok(Answer::Unknown(Doubt::Timing.to_string()));
        }
        let values = witness.values(&self.samples, mode);
        Ok(Answer::Different(witness.difference(), values))
    }

    /// What may differ between two versions whose systems are alike.
    fn doubt(&self) -> Option<Doubt> {
        let documents = self.versions.each_ref().map(|version| version.document);
        let [old, new] = documents.map(|document| document.data.formulas(&document.model));
        if let Some((target, _)) = old.symmetric_difference(&new).next() {
            return Some(Doubt::Formula(target.clone()));
        }
        let [old, new] = documents.map(words::broken_conditions);
        if let Some(text) = old.symmetric_difference(&new).next() {
            return Some(Doubt::Broken(text.clone()));
        }
        let of_translation = self.translation.doubt.clone();
        (self.samples.doubt.clone()).or(of_translation.filter(|_| !self.is_identical()))
    }
}
