//! The five checks.

mod coarse;
pub(super) mod escapes;
pub(super) mod examination;

use super::bounds::{self, CountedFiles, Precision, Purpose};
use super::fault::{Evidence, Fault};
use super::outcome::{Explanation, Outcome, Verdict};
use crate::engine::{Budget, UnboundedPlace, Want};
use crate::net::{
    Coupling, Effect, ElementId, Guard, InstanceId, Net, Op, PlaceId, Replicas, Role,
};
use examination::Examination;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many causes of dead activities the check's own sentence tells.
const MOST_CAUSES_TOLD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Safe,
    Completes,
    EndsOnce,
    NoDeadActivities,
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
        [
            "safe",
            "completes",
            "ends-once",
            "no-dead-activities",
            "messages-delivered",
        ][self as usize]
    }

    fn holds(self, net: &Net) -> Outcome {
        let claim = match self {
            Self::Safe if net.is_petri() => "No place ever holds two tokens.",
            Self::Completes if net.is_petri() => "A final marking can always be reached.",
            Self::EndsOnce if net.is_petri() => "No sink place gets a second token.",
            Self::NoDeadActivities if net.is_petri() => "Every transition fires in some run.",
            Self::Safe => "No sequence flow ever has two tokens.",
            Self::Completes => "Every run can finish.",
            Self::EndsOnce => "No end event is reached twice.",
            Self::NoDeadActivities => "Every activity runs in some run.",
            Self::MessagesDelivered => "No finished run leaves a message waiting.",
        };
        Outcome::new(Verdict::Holds, claim)
    }
}

#[derive(Clone)]
pub(super) enum Answer {
    Holds,
    /// There is at least one piece, and each is meant to have a cause of its own.
    Violated(Vec<Evidence>),
    Unknown(String),
}

impl Answer {
    fn first(&self) -> Option<&Evidence> {
        if let Self::Violated(evidence) = self {
            evidence.first()
        } else {
            None
        }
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

pub struct Diagnosis {
    /// In the order of [`Check::ALL`].
    pub outcomes: [Outcome; 5],
    /// Each with the check that it violates, if any.
    pub faults: Vec<(Option<Check>, Evidence)>,
}

/// The outcomes in the order of [`Check::ALL`].
pub fn check(net: &Rc<Net>, budget: &Budget) -> [Outcome; 5] {
    diagnose(net, Depth::Verdicts, budget).outcomes
}

pub fn diagnose(model: &Rc<Net>, depth: Depth, budget: &Budget) -> Diagnosis {
    if let Some(reason) = bounds::obstacle(model, Purpose::default()) {
        return Diagnosis {
            outcomes: Check::ALL.map(|_| Outcome::new(Verdict::Unknown, &reason)),
            faults: Vec::new(),
        };
    }
    let examiner = Examiner {
        model,
        depth,
        budget,
    };
    let mut examinations = examiner.examine(&Check::ALL, Precision::SmallCounts);
    examiner.look_past_side_events(&mut examinations[0]);
    let mut faults = Vec::new();
    let outcomes = Check::ALL.map(|check| {
        let Some((examination, answer)) = answer_in(&examinations, check) else {
            return check.holds(model);
        };
        let answer = examiner.confirmed(check, answer);
        if let Answer::Violated(evidence) = &answer {
            faults.extend(
                evidence
                    .iter()
                    .map(|evidence| (Some(check), evidence.clone())),
            );
        }
        outcome(model, check, answer, &examination.shortfall.piles)
    });
    if let Some((examination, _)) =
        answer_in(&examinations, Check::Completes).filter(|_| depth == Depth::Findings)
    {
        let found = escapes::unfinished_business(examination, budget).into_iter();
        faults.extend(
            found
                .filter(|it| bounds::is_real(model, &it.run) && !examiner.may_need_mingling(it))
                .map(|it| (None, it)),
        );
    }
    Diagnosis { outcomes, faults }
}

fn answer_in(examinations: &[Examination], check: Check) -> Option<(&Examination, Answer)> {
    examinations
        .iter()
        .find_map(|it| Some((it, it.answer(check)?)))
}

struct Examiner<'a> {
    model: &'a Rc<Net>,
    depth: Depth,
    budget: &'a Budget,
}

impl Examiner<'_> {
    fn reduced(&self, precision: Precision, counted_files: CountedFiles) -> Rc<Net> {
        bounds::reduced(
            self.model,
            Purpose {
                precision,
                counted_files,
                ..Purpose::default()
            },
        )
    }

    /// One search serves all checks, unless second tokens must be looked for in fewer runs.
    fn examine(&self, checks: &[Check], precision: Precision) -> Vec<Examination> {
        let counting = Rc::new(for_counting_tokens(
            &self.reduced(precision, CountedFiles::All),
        ));
        let has_offshoots = self
            .model
            .replications
            .iter()
            .any(|it| matches!(it.replicas, Replicas::Offshoot(_)));
        let is_same = counting.places.len() == self.model.places.len() && !has_offshoots;
        let (with_tallies, others): (Vec<Check>, Vec<Check>) = checks
            .iter()
            .partition(|check| is_same || matches!(check, Check::Safe | Check::EndsOnce));
        let with_tallies = (!with_tallies.is_empty()).then_some((counting, with_tallies));
        let others =
            (!others.is_empty()).then(|| (self.reduced(precision, CountedFiles::None), others));
        let mut examinations: Vec<Examination> = Vec::new();
        for (net, checks) in with_tallies.into_iter().chain(others) {
            let mut examination = Examination::new(net, &checks, self.depth);
            let earlier = examinations
                .iter()
                .flat_map(|it| &it.answers)
                .filter_map(|(_, answer)| answer.as_ref()?.first());
            examination.want = match earlier.map(|evidence| evidence.premise.is_none()).max() {
                Some(true) => Want::WhatIsCheap,
                Some(false) => Want::WhatIsAffordable,
                None => Want::Anything,
            };
            examinations.push(examination.run(self.budget));
        }
        examinations
    }

    /// What one token cannot get to, the tokens of several firings might together.
    fn may_need_mingling(&self, evidence: &Evidence) -> bool {
        let (Fault::Dead { blockage, .. } | Fault::UnreachableEnds { blockage, .. }) =
            &evidence.fault
        else {
            return false;
        };
        self.model
            .replications
            .iter()
            .any(|it| it.coupling == Coupling::Mingling && it.region.contains(&blockage.at))
    }

    /// A violation that was found with smaller counts than the model's is looked for again with its
    /// own.
    fn confirmed(&self, check: Check, answer: Answer) -> Answer {
        let Answer::Violated(evidence) = &answer else {
            return answer;
        };
        let precision = if evidence.iter().any(|it| self.may_need_mingling(it)) {
            Precision::Unmingled
        } else if !self.model.replications.is_empty()
            && evidence
                .iter()
                .any(|it| !bounds::is_real(self.model, &it.run))
        {
            Precision::Exact
        } else {
            return answer;
        };
        answer_in(&self.examine(&[check], precision), check).map_or(answer, |(_, answer)| answer)
    }

    /// A second token that an event from outside brings may be meant, and must not hide one that
    /// comes anyway. Within a called file, it is that file's business.
    fn look_past_side_events(&self, examination: &mut Examination) {
        let meant = |examination: &Examination, test: &dyn Fn(ElementId) -> bool| {
            let is_meant = |it: &Evidence| matches!(it.fault, Fault::SecondToken { at, .. } if it.premise.is_some() && test(at));
            let mut checks = vec![Check::Safe, Check::EndsOnce];
            checks.retain(|&check| {
                examination
                    .answer(check)
                    .is_some_and(|answer| answer.first().is_some_and(is_meant))
            });
            checks
        };
        let counting = |files| for_counting_tokens(&self.reduced(Precision::SmallCounts, files));
        let (doubted, in_called_files) = (
            meant(examination, &|_| true),
            meant(examination, &|at| self.model.elements[at].file > 0),
        );
        if !in_called_files.is_empty() {
            let mut local = Examination::new(
                Rc::new(counting(CountedFiles::Main)),
                &in_called_files,
                self.depth,
            );
            (local.is_local, local.want) = (true, Want::WhatIsAffordable);
            for (check, answer) in local.run(self.budget).answers {
                examination.settle(
                    check,
                    answer.filter(|answer| !matches!(answer, Answer::Unknown(_))),
                );
            }
        }
        if doubted.is_empty() {
            return;
        }
        let mut quiet = counting(CountedFiles::None);
        quiet
            .transitions
            .iter_mut()
            .filter(|it| it.label.non_interrupting)
            .for_each(|it| it.guard = Guard::FALSE);
        let mut quiet = Examination::new(Rc::new(quiet), &doubted, self.depth);
        quiet.want = Want::WhatIsAffordable;
        for (check, answer) in quiet.run(self.budget).answers {
            let anyway = answer
                .as_ref()
                .and_then(Answer::first)
                .filter(|it| it.premise.is_none())
                .cloned();
            let known = examination
                .answer(check)
                .and_then(|known| known.first().cloned());
            if anyway.is_some() && known.as_ref().is_none_or(|it| it.premise.is_some()) {
                examination.settle(
                    check,
                    Some(Answer::Violated(anyway.into_iter().chain(known).collect())),
                );
            }
        }
    }
}

/// The net with its tallies kept, in which each non-interrupting event fires at most once.
fn for_counting_tokens(net: &Net) -> Net {
    let mut judged = net.clone();
    let mut flags: FxHashMap<ElementId, PlaceId> = FxHashMap::default();
    for (id, original) in net.transitions.iter_enumerated() {
        judged.transitions[id]
            .effects
            .extend(original.observes.iter().cloned());
        if original.label.non_interrupting {
            let element = original.label.element;
            let flag = *flags.entry(element).or_insert_with(|| {
                judged.add_place(Role::Auxiliary, element, InstanceId::new(0), 0)
            });
            judged.transitions[id].guard = original.guard.clone().and(Guard::empty([flag]));
            judged.transitions[id]
                .effects
                .push(Effect::always(flag, Op::Set(1)));
        }
    }
    judged
}

fn outcome(net: &Net, check: Check, answer: Answer, piles: &[UnboundedPlace]) -> Outcome {
    let mut outcome = match answer {
        Answer::Holds => check.holds(net),
        Answer::Unknown(reason) => Outcome::new(Verdict::Unknown, reason),
        Answer::Violated(mut evidence) => {
            let explanation =
                of_all_dead(net, &evidence).unwrap_or_else(|| evidence[0].explanation(net));
            Outcome::shown(
                Verdict::Violated,
                net,
                explanation,
                evidence.swap_remove(0).run,
            )
        }
    };
    let subject = match check {
        Check::Safe => Some(Role::Flow),
        Check::MessagesDelivered => Some(Role::Message),
        _ => None,
    };
    let concerns = |pile: &&UnboundedPlace| {
        outcome.verdict == Verdict::Unknown || subject == Some(net.places[pile.place].role)
    };
    let is_false_here = check == Check::Safe && outcome.verdict == Verdict::Holds;
    if let Some(pile) = piles.iter().find(concerns).filter(|_| !is_false_here) {
        outcome.message = format!("{} {}", outcome.message, pile.sentence(net));
        let ids = pile
            .through
            .iter()
            .map(|&element| net.elements[element].id.clone());
        let new: Vec<String> = ids
            .filter(|id| outcome.verdict != Verdict::Holds && !outcome.elements.contains(id))
            .collect();
        outcome.elements.extend(new);
    }
    outcome
}

/// The check on dead activities names them all, whatever their causes.
fn of_all_dead(net: &Net, evidence: &[Evidence]) -> Option<Explanation> {
    let mut elements = Vec::new();
    for Evidence { fault, .. } in evidence {
        let Fault::Dead { activities, .. } = fault else {
            return None;
        };
        elements.extend(activities);
    }
    elements.sort_unstable();
    let mut sentences: Vec<String> = evidence
        .iter()
        .take(MOST_CAUSES_TOLD)
        .map(|it| it.explanation(net).message)
        .collect();
    sentences.extend((evidence.len() > MOST_CAUSES_TOLD).then(|| "There are more.".to_owned()));
    Some(Explanation {
        message: sentences.join(" "),
        elements,
    })
}
