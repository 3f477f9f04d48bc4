//! Picks the nets on which the checks are made, and confirms on the model what they show.

use super::examination::{Examination, Findings};
use super::{Answer, Answers, Check, CheckAnswer, Depth, escapes};
use crate::analysis::bounds::{self, CountedFiles, Precision, Purpose};
use crate::analysis::fault::{Evidence, Fault};
use crate::analysis::{Inconclusive, Verdict};
use crate::engine::{Budget, UnboundedPlace, Want};
use crate::net::{
    Coupling, Effect, ElementId, Guard, InstanceId, Net, Op, PlaceId, Replicas, Replication, Role,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Examiner<'a> {
    pub model: &'a Rc<Net>,
    pub depth: Depth,
    pub budget: &'a Budget,
}

/// What some examinations have found, which share out the checks among them.
struct Examinations(Vec<Findings>);

impl Examinations {
    fn of(&self, check: Check) -> (&Findings, &Answer) {
        let mut all = self.0.iter();
        let found = all.find_map(|findings| Some((findings, findings.answer(check)?)));
        found.expect("each check that was asked for has an answer")
    }
}

impl Examiner<'_> {
    pub fn answers(&self) -> Answers {
        let mut examinations = self.examine(&Check::ALL, Precision::SmallCounts);
        self.look_past_side_events(&mut examinations.0[0]);
        let checks = Check::ALL.map(|check| {
            let (findings, answer) = examinations.of(check);
            let answer = self.replayed(self.confirmed(check, answer));
            CheckAnswer {
                check,
                unbounded: self.bearing_on(check, answer.verdict(), &findings.unbounded),
                answer,
            }
        });
        let mut other_faults = Vec::new();
        if self.depth == Depth::Findings {
            let (findings, _) = examinations.of(Check::Completes);
            other_faults = escapes::hidden_faults(findings, self.budget);
            other_faults.retain(|evidence| {
                bounds::is_real(self.model, &evidence.run) && !self.may_need_mingling(evidence)
            });
        }
        Answers {
            checks,
            other_faults,
        }
    }

    fn reduced(&self, precision: Precision, counted_files: CountedFiles) -> Rc<Net> {
        let purpose = Purpose {
            precision,
            counted_files,
            ..Purpose::default()
        };
        bounds::reduced(self.model, purpose)
    }

    /// One search serves all checks, unless second tokens must be looked for in fewer runs. Their
    /// examination comes first.
    fn examine(&self, checks: &[Check], precision: Precision) -> Examinations {
        let counting = for_counting_tokens(&self.reduced(precision, CountedFiles::All));
        let is_offshoot = |part: &Replication| matches!(part.replicas, Replicas::Offshoot(_));
        let serves_all = counting.places.len() == self.model.places.len()
            && !self.model.replications.iter().any(is_offshoot);
        let (counting_checks, other_checks): (Vec<Check>, Vec<Check>) = checks
            .iter()
            .partition(|check| serves_all || check.is_about_second_tokens());

        let mut examinations = Vec::new();
        let mut want = Want::Anything;
        if !counting_checks.is_empty() {
            let examination = Examination::new(Rc::new(counting), &counting_checks, self.depth);
            let findings = examination.run(want, self.budget);
            want = want_after(&findings);
            examinations.push(findings);
        }
        if !other_checks.is_empty() {
            let net = self.reduced(precision, CountedFiles::None);
            let examination = Examination::new(net, &other_checks, self.depth);
            examinations.push(examination.run(want, self.budget));
        }
        Examinations(examinations)
    }

    /// What one token cannot get to, the tokens of several firings might together.
    fn may_need_mingling(&self, evidence: &Evidence) -> bool {
        let (Fault::Dead { blockage, .. } | Fault::UnreachableEnds { blockage, .. }) =
            &evidence.fault
        else {
            return false;
        };
        self.model.replications.iter().any(|replication| {
            replication.coupling == Coupling::Mingling && replication.region.contains(&blockage.at)
        })
    }

    /// A violation that was found with smaller counts than the model's is looked for again with its
    /// own.
    fn confirmed(&self, check: Check, answer: &Answer) -> Answer {
        let evidence = answer.evidence();
        let is_unreal = |piece: &Evidence| !bounds::is_real(self.model, &piece.run);
        let precision = if evidence.iter().any(|piece| self.may_need_mingling(piece)) {
            Precision::Unmingled
        } else if !self.model.replications.is_empty() && evidence.iter().any(is_unreal) {
            Precision::Exact
        } else {
            return answer.clone();
        };
        let examinations = self.examine(&[check], precision);
        let (_, answer) = examinations.of(check);
        answer.clone()
    }

    /// A run is replayed by the firing rule before anyone sees it, so an engine's mistake cannot
    /// become a verdict.
    fn replayed(&self, answer: Answer) -> Answer {
        match answer.evidence().first() {
            Some(shown) if self.model.run(&self.model.initial, &shown.run).is_none() => {
                Answer::Unknown(Inconclusive::RunDoesNotReplay)
            }
            _ => answer,
        }
    }

    /// The unbounded place that makes the answer unknown, or that the check is about.
    fn bearing_on(
        &self,
        check: Check,
        verdict: Verdict,
        unbounded: &[UnboundedPlace],
    ) -> Option<UnboundedPlace> {
        let role = match (check, verdict) {
            (_, Verdict::Unknown) => return unbounded.first().cloned(),
            (Check::Safe, Verdict::Violated) => Role::Flow,
            (Check::MessagesDelivered, _) => Role::Message,
            _ => return None,
        };
        let has_role = |found: &&UnboundedPlace| self.model.places[found.place].role == role;
        unbounded.iter().find(has_role).cloned()
    }

    /// A second token that an event from outside brings may be meant, and must not hide one that
    /// comes anyway. Within a called file, it is that file's business.
    fn look_past_side_events(&self, findings: &mut Findings) {
        let mut with_premise = Vec::new();
        let mut in_called_files = Vec::new();
        for (check, answer) in &findings.answers {
            if let Some(evidence) = answer.evidence().first()
                && let Fault::SecondToken { at, .. } = evidence.fault
                && evidence.premise.is_some()
            {
                with_premise.push(*check);
                if !self.model.elements[at].is_in_main_file() {
                    in_called_files.push(*check);
                }
            }
        }
        if !in_called_files.is_empty() {
            self.look_in_main_file(&in_called_files, findings);
        }
        if !with_premise.is_empty() {
            self.look_without_side_events(&with_premise, findings);
        }
    }

    fn look_in_main_file(&self, checks: &[Check], findings: &mut Findings) {
        let net = for_counting_tokens(&self.reduced(Precision::SmallCounts, CountedFiles::Main));
        let examination = Examination::new(Rc::new(net), checks, self.depth).in_main_file_only();
        for (check, answer) in examination.run(Want::WhatIsAffordable, self.budget).answers {
            if answer.verdict() != Verdict::Unknown {
                findings.replace(check, answer);
            }
        }
    }

    fn look_without_side_events(&self, checks: &[Check], findings: &mut Findings) {
        let mut net =
            for_counting_tokens(&self.reduced(Precision::SmallCounts, CountedFiles::None));
        for transition in &mut net.transitions {
            if transition.label.non_interrupting {
                transition.guard = Guard::FALSE;
            }
        }
        let examination = Examination::new(Rc::new(net), checks, self.depth);
        for (check, answer) in examination.run(Want::WhatIsAffordable, self.budget).answers {
            let known = findings.answer(check);
            let known = known.and_then(|known| known.evidence().first());
            if let Some(certain) = answer.evidence().first()
                && certain.premise.is_none()
                && known.is_none_or(|known| known.premise.is_some())
            {
                let evidence = [certain].into_iter().chain(known).cloned().collect();
                findings.replace(check, Answer::Violated(evidence));
            }
        }
    }
}

/// The more certain a violation that has been found, the less further searches may spend.
fn want_after(findings: &Findings) -> Want {
    let mut want = Want::Anything;
    for (_, answer) in &findings.answers {
        match answer.evidence().first() {
            Some(evidence) if evidence.premise.is_none() => return Want::WhatIsCheap,
            Some(_) => want = Want::WhatIsAffordable,
            None => {}
        }
    }
    want
}

/// The net with its tallies kept, in which each non-interrupting event fires at most once.
fn for_counting_tokens(original: &Net) -> Net {
    let mut net = original.clone();
    let mut has_fired: FxHashMap<ElementId, PlaceId> = FxHashMap::default();
    for (id, transition) in original.transitions.iter_enumerated() {
        let tallies = transition.observes.iter().cloned();
        net.transitions[id].effects.extend(tallies);
        if transition.label.non_interrupting {
            let event = transition.label.element;
            let add_flag = || net.add_place(Role::Auxiliary, event, InstanceId::new(0), 0);
            let flag = *has_fired.entry(event).or_insert_with(add_flag);
            let once = &mut net.transitions[id];
            once.require(Guard::empty([flag]));
            once.effects.push(Effect::always(flag, Op::Set(1)));
        }
    }
    net
}
