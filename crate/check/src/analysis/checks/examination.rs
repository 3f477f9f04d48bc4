//! One climb of the engines' ladder, on which each space is shown to the checks that are still
//! open.

use super::{Answer, Check, Depth, coarse, escapes};
use crate::analysis::bounds::many;
use crate::analysis::fault::{Blockage, Evidence, Fault, Obstacle};
use crate::analysis::{Shortfall, cannot_reach, endings, explain, short_search};
use crate::engine::{Bounded, Budget, Limit, Space, StateSet, Want, search_with_unbounded};
use crate::net::{ElementId, ElementKind, Guard, Net, Phase, PlaceId, Role, State, Step};
use fixedbitset::FixedBitSet;
use std::rc::Rc;

/// A glance is the first short search and the first walks.
const ATTEMPTS_OF_A_GLANCE: usize = 2;
/// How many deadlocks, and how many messages, get an explanation each.
const MOST_EXPLAINED: usize = 4;

pub struct Examination {
    pub net: Rc<Net>,
    pub answers: Vec<(Check, Option<Answer>)>,
    /// Only flows and end events of the main file count for `safe` and `ends-once`.
    pub is_local: bool,
    /// How far it goes while it has found no violation. That is less where another examination has
    /// found something.
    pub want: Want,
    /// The transitions that some space has shown to fire.
    pub fired: FixedBitSet,
    /// Every transition that can fire, and perhaps more, once that is known.
    pub live: Option<FixedBitSet>,
    pub can_finish: bool,
    /// A deadlock that only an event from outside gets the run out of.
    pub masked: Option<Evidence>,
    pub shortfall: Shortfall,
    depth: Depth,
}

impl Examination {
    pub fn new(net: Rc<Net>, checks: &[Check], depth: Depth) -> Self {
        let (answers, fired) = (
            checks.iter().map(|&check| (check, None)).collect(),
            FixedBitSet::with_capacity(net.transitions.len()),
        );
        let (live, masked, shortfall) = Default::default();
        Self {
            net,
            answers,
            is_local: false,
            want: Want::Anything,
            fired,
            live,
            can_finish: false,
            masked,
            shortfall,
            depth,
        }
    }

    pub fn open(&self) -> Vec<Check> {
        self.answers
            .iter()
            .filter(|(_, answer)| answer.is_none())
            .map(|(check, _)| *check)
            .collect()
    }

    fn violated(&self) -> Vec<Check> {
        let violated = self
            .answers
            .iter()
            .filter(|(_, answer)| matches!(answer, Some(Answer::Violated(_))));
        violated.map(|(check, _)| *check).collect()
    }

    pub fn answer(&self, check: Check) -> Option<Answer> {
        self.answers
            .iter()
            .find(|(own, _)| *own == check)?
            .1
            .clone()
    }

    pub fn settle(&mut self, check: Check, answer: Option<Answer>) {
        for (_, known) in self
            .answers
            .iter_mut()
            .filter(|(own, _)| *own == check && answer.is_some())
        {
            known.clone_from(&answer);
        }
    }

    /// Gives each check an answer, if only that it is unknown.
    pub fn run(mut self, budget: &Budget) -> Self {
        let (net, mut attempts, mut has_shortest_run) = (self.net.clone(), 0, Vec::new());
        let searched =
            search_with_unbounded(&net, &net.initial, budget, &mut |mut space, piles| {
                let is_news = self.shortfall.note(&*space, piles);
                for check in self.open() {
                    let answer = self.judge(check, &mut *space)?;
                    self.settle(check, answer);
                }
                if space.limit().is_none() && self.depth == Depth::Findings {
                    self.note_fired(&mut *space)?;
                }
                attempts += 1;
                if attempts == 1 {
                    has_shortest_run = self.violated();
                }
                if is_news && self.depth != Depth::Glance {
                    coarse::by_localization(&mut self, budget);
                    if !piles.is_empty() && !self.open().is_empty() {
                        many::decide(&mut self, budget)?;
                    }
                }
                let is_over = self.open().is_empty()
                    || self.depth == Depth::Glance && attempts == ATTEMPTS_OF_A_GLANCE;
                Ok(match self.violated()[..] {
                    _ if is_over => Want::Nothing,
                    [] => self.want,
                    _ => Want::WhatIsCheap,
                })
            });
        self.shorten_runs(&has_shortest_run, budget);
        let mut reason = self
            .shortfall
            .reason(&net, searched.err().unwrap_or(Limit::Effort));
        if self.want == Want::WhatIsCheap || !self.violated().is_empty() {
            reason += " Fixing the violation that was found often settles this too.";
        }
        self.open()
            .into_iter()
            .for_each(|check| self.settle(check, Some(Answer::Unknown(reason.clone()))));
        self
    }

    /// Walks and decision diagrams give short runs. In a model of moderate size, one more search
    /// gives the shortest.
    fn shorten_runs(&mut self, done: &[Check], budget: &Budget) {
        let mut checks = self.violated();
        checks.retain(|check| !done.contains(check) && *check != Check::NoDeadActivities);
        if checks.is_empty() || self.depth == Depth::Glance {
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
                || endings(&mut graph).is_ok_and(|it| !graph.is_empty(it.1));
            let answer = is_reliable
                .then(|| self.judge(check, &mut graph).ok())
                .flatten()
                .flatten();
            self.settle(check, answer);
        }
    }

    fn note_fired(&mut self, space: &mut dyn Space) -> Bounded<()> {
        let is_wanted = self.live.is_none()
            && self
                .answers
                .iter()
                .any(|(check, _)| *check == Check::NoDeadActivities);
        let is_unseen =
            |kind: fn(ElementKind) -> bool| !unreached(&self.net, &self.fired, kind).is_empty();
        if is_wanted
            && (self.net.is_petri()
                || is_unseen(|kind| kind.is_activity() || kind == ElementKind::EndEvent))
        {
            self.fired
                .union_with(&space.steps_between(space.all(), space.all())?.fired);
            self.live = space.limit().is_none().then(|| self.fired.clone());
        }
        Ok(())
    }

    /// `None` if the space is too small to tell.
    fn judge(&mut self, check: Check, space: &mut dyn Space) -> Bounded<Option<Answer>> {
        let evidence = match check {
            Check::Completes => self.unfinished_runs(space)?,
            Check::NoDeadActivities => {
                self.note_fired(space)?;
                let dead = dead_activities(&self.net, &self.fired);
                if dead.is_empty()
                    && (self.live.is_some()
                        || unreached(&self.net, &self.fired, ElementKind::is_activity).is_empty())
                {
                    return Ok(Some(Answer::Holds));
                }
                return Ok(self.live.is_some().then_some(Answer::Violated(dead)));
            }
            Check::MessagesDelivered
                if self
                    .net
                    .places_where(|role| role == Role::Message)
                    .is_empty() =>
            {
                return Ok(Some(Answer::Holds));
            }
            Check::MessagesDelivered => self.undelivered_messages(space)?,
            Check::Safe | Check::EndsOnce => {
                let counted = self.counted(check);
                let run = second_token(check, space, &counted)?;
                Vec::from_iter(run.and_then(|run| explain::doubling(&self.net, run, &counted)))
            }
        };
        Ok(if evidence.is_empty() {
            space.limit().is_none().then_some(Answer::Holds)
        } else {
            Some(Answer::Violated(evidence))
        })
    }

    /// The places that must not get a second token.
    pub fn counted(&self, check: Check) -> Vec<PlaceId> {
        let net = &self.net;
        let is_ends = check == Check::EndsOnce;
        let mut places = net.places_where(|role| {
            role == if is_ends && !net.is_petri() {
                Role::Tally
            } else {
                Role::Flow
            }
        });
        if is_ends && net.is_petri() {
            let drained: FixedBitSet = net
                .transitions
                .iter()
                .flat_map(|it| &it.takes)
                .map(|it| it.0.index())
                .collect();
            places.retain(|place| !drained.contains(place.index()));
        }
        places.retain(|&place| !self.is_local || net.elements[net.places[place].element].file == 0);
        places
    }

    /// The states that violate the check by themselves. `completes` and dead activities have none.
    pub fn offending(&self, check: Check, space: &mut dyn Space) -> Bounded<StateSet> {
        match check {
            Check::Safe | Check::EndsOnce => doubled(space, &self.counted(check)),
            Check::MessagesDelivered => {
                // A marking of composed nets is not final while a message waits, which is just what
                // this asks about.
                let messages = self.net.places_where(|role| role == Role::Message);
                let done = messages
                    .iter()
                    .fold(self.net.at_rest(), |done, &message| done.given(message, 0));
                let terminal = space.terminal()?;
                space.select(terminal, &done.and(Guard::marked(messages)))
            }
            Check::Completes | Check::NoDeadActivities => Ok(space.none()),
        }
    }

    /// Explains a run into `faulty`, then one into a state without the tokens that that was about,
    /// and so on.
    fn explain_each(
        &self,
        space: &mut dyn Space,
        mut faulty: StateSet,
        fine: StateSet,
        explain: &Explain,
    ) -> Bounded<Vec<Evidence>> {
        let (mut found, most) = (
            Vec::new(),
            if self.depth == Depth::Findings {
                MOST_EXPLAINED
            } else {
                1
            },
        );
        while found.len() < most {
            let run = match space.run_to(faulty) {
                Ok(Some(run)) => run,
                Err(limit) if found.is_empty() => return Err(limit),
                _ => break,
            };
            // A state that is at fault must never pass for want of words.
            let Some((tokens, evidence)) = explain(run, &|state| space.contains(fine, state))
            else {
                return if found.is_empty() {
                    Err(Limit::Effort)
                } else {
                    Ok(found)
                };
            };
            found.push(evidence);
            match space.select(faulty, &Guard::empty(tokens.iter().copied())) {
                Ok(others) if !tokens.is_empty() => faulty = others,
                _ => break,
            }
        }
        Ok(found)
    }

    fn unfinished_runs(&mut self, space: &mut dyn Space) -> Bounded<Vec<Evidence>> {
        let net = self.net.clone();
        let (finished, mut stuck) = endings(space)?;
        self.can_finish |= !space.is_empty(finished);
        if space.is_empty(stuck) {
            let doomed = cannot_reach(space, finished)?;
            if space.is_empty(doomed) {
                if space.limit().is_none() && self.depth == Depth::Findings {
                    self.masked = escapes::masked_deadlock(space)?;
                }
                return Ok(Vec::new());
            }
            stuck = escapes::idle(space, doomed)?;
            if space.is_empty(stuck) {
                let run = space.run_to(doomed)?;
                return run
                    .and_then(|run| explain::livelock(&net, run))
                    .map(|it| vec![it])
                    .ok_or(Limit::Effort);
            }
        }
        let fine = space.leading_to(finished)?;
        self.explain_each(space, stuck, fine, &|run, is_fine| {
            explain::deadlock(&net, run, is_fine)
        })
    }

    fn undelivered_messages(&self, space: &mut dyn Space) -> Bounded<Vec<Evidence>> {
        let left_over = self.offending(Check::MessagesDelivered, space)?;
        if space.is_empty(left_over) {
            return Ok(Vec::new());
        }
        let (finished, _) = endings(space)?;
        let clean = space.difference(finished, left_over)?;
        let (fine, messages) = (
            space.leading_to(clean)?,
            self.net.places_where(|role| role == Role::Message),
        );
        self.explain_each(space, left_over, fine, &|run, is_fine| {
            explain::undelivered(&self.net, run, &messages, is_fine)
        })
    }
}

/// Given a run and a test for the states that can end well: the tokens that are at fault, and why.
type Explain<'a> =
    dyn Fn(Vec<Step>, &dyn Fn(&State) -> bool) -> Option<(Vec<PlaceId>, Evidence)> + 'a;

fn doubled(space: &mut dyn Space, counted: &[PlaceId]) -> Bounded<StateSet> {
    space.select(
        space.all(),
        &Guard::any(counted.iter().map(|&place| Guard::at_least(place, 2))),
    )
}

fn second_token(
    check: Check,
    space: &mut dyn Space,
    counted: &[PlaceId],
) -> Bounded<Option<Vec<Step>>> {
    let doubled = doubled(space, counted)?;
    if check == Check::EndsOnce || !space.is_empty(doubled) {
        return space.run_to(doubled);
    }
    // A search that allows one token per flow stops just before the second.
    let Some(mut run) = space.run_to(space.overflowing(Role::Flow))? else {
        return Ok(None);
    };
    let last = space
        .net()
        .run(space.start(), &run)
        .and_then(|state| space.overfilling_step(&state, Role::Flow));
    Ok(last.map(|step| {
        run.push(step);
        run
    }))
}

/// The elements of a kind at which, and inside which, nothing has fired.
pub fn unreached(
    net: &Net,
    fired: &FixedBitSet,
    is_wanted: fn(ElementKind) -> bool,
) -> Vec<ElementId> {
    let mut ran = FixedBitSet::with_capacity(net.elements.len());
    for label in fired
        .ones()
        .map(|id| &net.transitions[id].label)
        .filter(|label| label.phase != Phase::Skip)
    {
        let mut outward =
            std::iter::successors(Some(label.element), |&element| net.elements[element].parent);
        outward.find(|element| ran.put(element.index()));
    }
    let firsts: Vec<usize> = ran
        .ones()
        .filter_map(|copy| Some(net.elements[copy].copy_of?.index()))
        .collect();
    ran.extend(firsts);
    let is_unreached = |&id: &ElementId| {
        is_wanted(net.elements[id].kind)
            && net.elements[id].copy_of.is_none()
            && !ran.contains(id.index())
    };
    net.elements.indices().filter(is_unreached).collect()
}

/// What a called file does after a start event that no call uses is judged with that file.
pub fn dead_activities(net: &Net, live: &FixedBitSet) -> Vec<Evidence> {
    if net.is_petri() {
        return Vec::from_iter(
            explain::petri::dead(net, live).map(|it| explain::of_net(it, Vec::new())),
        );
    }
    let dead = unreached(net, live, ElementKind::is_activity);
    let groups = if dead.is_empty() {
        Vec::new()
    } else {
        explain::blockages(net, &dead, live)
    };
    let is_judged_here = |(blockage, _): &(Blockage, _)| {
        let at = &net.elements[blockage.at];
        !(at.file > 0
            && at.kind == ElementKind::StartEvent
            && at.parent.is_none()
            && blockage.obstacle == Obstacle::NoTrigger)
    };
    let evidence = |(blockage, activities)| Evidence {
        fault: Fault::Dead {
            activities,
            blockage,
        },
        run: Vec::new(),
        premise: None,
    };
    groups
        .into_iter()
        .filter(is_judged_here)
        .map(evidence)
        .collect()
}
