//! One climb of the engines' ladder, on which each space is shown to the checks that are still
//! open.

use super::violations::{self, Explained, Unfinished};
use super::{Answer, Check, Depth, counter_abstraction, escapes, localization};
use crate::analysis::explain::{self, unreached};
use crate::analysis::fault::Evidence;
use crate::analysis::shortfall::{Inconclusive, Shortfall};
use crate::analysis::{bounds, short_search, terminal_states};
use crate::engine::{Bounded, Budget, Limit, Space, UnboundedPlace, Want, search_with_unbounded};
use crate::net::MustRun;
use crate::net::{ElementKind, Net, PlaceId, Role};
use fixedbitset::FixedBitSet;
use std::rc::Rc;

/// A glance is the first short search and the first walks.
const ATTEMPTS_OF_A_GLANCE: usize = 2;

pub struct Examination {
    pub net: Rc<Net>,
    depth: Depth,
    answers: Vec<(Check, Option<Answer>)>,
    /// Whether only flows and end events of the main file count for `safe` and `ends-once`.
    counts_main_file_only: bool,
    /// The transitions that some space has shown to fire.
    fired: FixedBitSet,
    /// Every transition that can fire, and perhaps more, once that is known.
    pub live: Option<FixedBitSet>,
    can_finish: bool,
    masked_deadlock: Option<Evidence>,
    pub shortfall: Shortfall,
}

/// The result of an [`Examination`].
pub struct Findings {
    pub net: Rc<Net>,
    pub answers: Vec<(Check, Answer)>,
    pub unbounded: Vec<UnboundedPlace>,
    /// Every transition that can fire, and perhaps more, if that is known.
    pub live: Option<FixedBitSet>,
    /// Whether some run was seen to finish.
    pub can_finish: bool,
    /// A deadlock that only an event from outside gets the run out of.
    pub masked_deadlock: Option<Evidence>,
}

impl Findings {
    pub fn answer(&self, check: Check) -> Option<&Answer> {
        let (_, answer) = self.answers.iter().find(|(own, _)| *own == check)?;
        Some(answer)
    }

    pub fn replace(&mut self, check: Check, answer: Answer) {
        if let Some((_, known)) = self.answers.iter_mut().find(|(own, _)| *own == check) {
            *known = answer;
        }
    }
}

impl Examination {
    pub fn new(net: Rc<Net>, checks: &[Check], depth: Depth) -> Self {
        Self {
            depth,
            answers: checks.iter().map(|&check| (check, None)).collect(),
            counts_main_file_only: false,
            fired: FixedBitSet::with_capacity(net.transitions.len()),
            live: None,
            can_finish: false,
            masked_deadlock: None,
            shortfall: Shortfall::default(),
            net,
        }
    }

    pub fn in_main_file_only(mut self) -> Self {
        self.counts_main_file_only = true;
        self
    }

    fn checks_where(&self, test: fn(&Option<Answer>) -> bool) -> Vec<Check> {
        let passing = self.answers.iter().filter(|(_, answer)| test(answer));
        passing.map(|&(check, _)| check).collect()
    }

    /// The checks that have no answer yet.
    pub fn open(&self) -> Vec<Check> {
        self.checks_where(Option::is_none)
    }

    fn violated(&self) -> Vec<Check> {
        self.checks_where(|answer| matches!(answer, Some(Answer::Violated(_))))
    }

    pub fn settle(&mut self, check: Check, answer: Answer) {
        if let Some((_, known)) = self.answers.iter_mut().find(|(own, _)| *own == check) {
            *known = Some(answer);
        }
    }

    /// Gives each check an answer, if only that it is unknown. `want` is how far it goes while it
    /// has found no violation.
    pub fn run(mut self, want: Want, budget: &Budget) -> Findings {
        let net = self.net.clone();
        let mut attempts = 0;
        let mut with_shortest_run = Vec::new();
        let mut look = |mut space: Box<dyn Space>, unbounded: &[UnboundedPlace]| {
            let is_newly_unbounded = self.shortfall.note(&*space, unbounded);
            self.judge_open_checks(&mut *space)?;
            attempts += 1;
            if attempts == 1 {
                with_shortest_run = self.violated();
            }
            if is_newly_unbounded && self.depth != Depth::Glance {
                localization::decide(&mut self, budget);
                if !unbounded.is_empty() && !self.open().is_empty() {
                    counter_abstraction::decide(&mut self, budget)?;
                }
            }
            if attempts == ATTEMPTS_OF_A_GLANCE && self.depth != Depth::Glance {
                self.decide_with_free_choices(budget);
            }
            let is_glance_over = self.depth == Depth::Glance && attempts == ATTEMPTS_OF_A_GLANCE;
            Ok(if is_glance_over || self.open().is_empty() {
                Want::Nothing
            } else if self.violated().is_empty() {
                want
            } else {
                Want::WhatIsCheap
            })
        };
        let searched = search_with_unbounded(&net, &net.initial, budget, &mut look);
        if self.depth != Depth::Glance {
            self.shorten_runs(&with_shortest_run, budget);
        }
        let limit = searched.err().unwrap_or(Limit::Effort);
        let unknown = Answer::Unknown(Inconclusive::CutShort {
            limit,
            searched_up_to: self.shortfall.searched_up_to(&net, limit),
            is_beside_violation: want == Want::WhatIsCheap || !self.violated().is_empty(),
        });
        let or_unknown = |(check, answer): (Check, Option<Answer>)| {
            (check, answer.unwrap_or_else(|| unknown.clone()))
        };
        Findings {
            net,
            answers: self.answers.into_iter().map(or_unknown).collect(),
            unbounded: self.shortfall.unbounded,
            live: self.live,
            can_finish: self.can_finish,
            masked_deadlock: self.masked_deadlock,
        }
    }

    /// Settles the checks that hold even where idle knowledge is forgotten. That cannot show an element to
    /// run, so the walks must have done that.
    fn decide_with_free_choices(&mut self, budget: &Budget) {
        let open = self.open();
        let has_run = |kind: ElementKind| kind.is_activity() || kind == ElementKind::EndEvent;
        if open.is_empty() || !self.violated().is_empty() {
            return;
        }
        let Some(free) = bounds::with_free_choices(&self.net)
            .filter(|_| unreached(&self.net, &self.fired, has_run).is_empty())
        else {
            return;
        };
        let examination = Self {
            counts_main_file_only: self.counts_main_file_only,
            ..Self::new(free, &open, self.depth)
        };
        let findings = examination.run(Want::WhatIsCheap, budget);
        if findings.unbounded.is_empty() && findings.masked_deadlock.is_none() {
            for (check, answer) in findings.answers {
                if matches!(answer, Answer::Holds) && check != Check::NoDeadActivities {
                    self.settle(check, answer);
                }
            }
        }
    }

    fn judge_open_checks(&mut self, space: &mut dyn Space) -> Bounded<()> {
        for check in self.open() {
            if let Some(answer) = self.judge(check, space)? {
                self.settle(check, answer);
            }
        }
        if space.limit().is_none() && self.depth == Depth::Findings {
            self.note_fired(space)?;
        }
        Ok(())
    }

    /// Walks and decision diagrams give short runs. In a model of moderate size, one more search
    /// gives the shortest.
    fn shorten_runs(&mut self, done: &[Check], budget: &Budget) {
        let mut checks = self.violated();
        checks.retain(|check| !done.contains(check) && *check != Check::NoDeadActivities);
        if checks.is_empty() {
            return;
        }
        let Some(mut graph) = short_search(&self.net, budget) else {
            return;
        };
        for check in checks {
            // In part of a space, the shortest way into a trap may lie beyond what is known to be
            // one.
            let is_reliable = check != Check::Completes
                || graph.limit().is_none()
                || terminal_states(&mut graph).is_ok_and(|states| !graph.is_empty(states.stuck));
            if is_reliable && let Ok(Some(answer)) = self.judge(check, &mut graph) {
                self.settle(check, answer);
            }
        }
    }

    /// Adds the transitions that fire in the space, while some element is not known to run.
    fn note_fired(&mut self, space: &mut dyn Space) -> Bounded<()> {
        let mut checks = self.answers.iter().map(|&(check, _)| check);
        if self.live.is_some() || !checks.any(|check| check == Check::NoDeadActivities) {
            return Ok(());
        }
        let is_reported = |kind: ElementKind| kind.is_activity() || kind == ElementKind::EndEvent;
        if self.net.notation.must_run == MustRun::Activities
            && unreached(&self.net, &self.fired, is_reported).is_empty()
        {
            return Ok(());
        }
        let steps = space.steps_between(space.all(), space.all())?;
        self.fired.union_with(&steps.fired);
        if space.limit().is_none() {
            self.live = Some(self.fired.clone());
        }
        Ok(())
    }

    /// `None` if the space is too small to tell.
    fn judge(&mut self, check: Check, space: &mut dyn Space) -> Bounded<Option<Answer>> {
        let explained = match self.depth {
            Depth::Findings => Explained::SeveralCauses,
            Depth::Glance | Depth::Verdicts => Explained::OneCause,
        };
        let evidence = match check {
            Check::NoDeadActivities => return self.judge_dead_activities(space),
            Check::Completes => self.unfinished_runs(space, explained)?,
            Check::MessagesDelivered => {
                if violations::message_places(&self.net).is_empty() {
                    return Ok(Some(Answer::Holds));
                }
                violations::undelivered_messages(space, explained)?
            }
            Check::Safe | Check::EndsOnce => Vec::from_iter(violations::second_token(
                space,
                check,
                &self.counted(check),
            )?),
        };
        if !evidence.is_empty() {
            return Ok(Some(Answer::Violated(evidence)));
        }
        Ok(space.limit().is_none().then_some(Answer::Holds))
    }

    fn judge_dead_activities(&mut self, space: &mut dyn Space) -> Bounded<Option<Answer>> {
        self.note_fired(space)?;
        let net = &self.net;
        let is_final = self.live.is_some();
        if !is_final && !unreached(net, &self.fired, ElementKind::is_activity).is_empty() {
            return Ok(None);
        }
        let dead = explain::dead(net, &self.fired);
        if dead.is_empty() {
            return Ok(Some(Answer::Holds));
        }
        Ok(is_final.then_some(Answer::Violated(dead)))
    }

    fn unfinished_runs(
        &mut self,
        space: &mut dyn Space,
        explained: Explained,
    ) -> Bounded<Vec<Evidence>> {
        let terminal = terminal_states(space)?;
        self.can_finish |= !space.is_empty(terminal.finished);
        match Unfinished::find(space, &terminal)? {
            Some(unfinished) => unfinished.explain(space, terminal.finished, explained),
            None => {
                if space.limit().is_none() && self.depth == Depth::Findings {
                    self.masked_deadlock = escapes::masked_deadlock(space)?;
                }
                Ok(Vec::new())
            }
        }
    }

    /// The places that must not get a second token, for `safe` or `ends-once`.
    pub fn counted(&self, check: Check) -> Vec<PlaceId> {
        let net = &self.net;
        let mut places = match check {
            Check::EndsOnce => net.end_places(),
            _ => net.places_where(|role| role == Role::Flow),
        };
        if self.counts_main_file_only {
            places.retain(|&place| net.element_of(place).is_in_main_file());
        }
        places
    }
}
