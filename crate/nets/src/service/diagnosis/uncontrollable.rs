//! Why a service has no partner, told on its own diagram.
//!
//! A situation is *lost* if no partner can cope even when it is told that situation. The initial
//! one is lost. A walk goes from one lost situation to the next, by the service's own steps where
//! it can and else by the partner's best move. It ends when the cause is in plain sight: a full
//! channel, a dead end, or a choice of which each outcome is fine by itself.

use super::dead_end::unavoidable_dead_end;
use super::hidden_choice::hidden_choice;
use super::overflow::overflow;
use super::{Cause, Diagnosis};
use crate::service::knowledge::{KnowledgeSpace, Progress, Situation};
use crate::service::synthesis::find_partner;
use crate::service::{EventId, EventKind};
use faultline_base::graph::SearchTree;
use faultline_check::engine::Bounded;
use faultline_check::engine::explicit::StepEdge;
use rustc_hash::FxHashSet;

const BYTES_PER_SITUATION: usize = 48;
const WORK_PER_SITUATION: usize = 16;

/// A step of the service that keeps the bound, and where it leads.
#[derive(Clone, Copy)]
pub struct ServiceStep {
    pub edge: StepEdge,
    pub to: Situation,
}

/// What the service can do in one situation.
#[derive(Default)]
struct Options {
    steps: Vec<ServiceStep>,
    /// The first step that passes the bound, with the channel that it overfills.
    overflow: Option<(StepEdge, EventId)>,
}

/// One move of the walk. The service has no part in a send or a receive of the partner.
#[derive(Clone, Copy)]
struct WalkMove {
    edge: Option<StepEdge>,
    to: Situation,
}

/// A point of the walk at which the service had several steps.
struct Fork {
    situation: Situation,
    run_length: usize,
    steps: Vec<ServiceStep>,
}

struct Walk<'a> {
    space: &'a mut KnowledgeSpace,
    situation: Situation,
    /// The steps that the service has taken so far.
    run: Vec<StepEdge>,
    visited: FxHashSet<Situation>,
}

/// The service must be uncontrollable.
pub fn why_uncontrollable(space: &mut KnowledgeSpace) -> Diagnosis {
    let situation = match space.initial_situation() {
        Ok(situation) => situation,
        Err(channel) => {
            return Cause::InitialOverflow {
                channel,
                bound: space.bags.bound,
            }
            .into();
        }
    };
    let walk = Walk {
        space,
        situation,
        run: Vec::new(),
        visited: FxHashSet::from_iter([situation]),
    };
    walk.find_cause()
        .unwrap_or_else(|_| Cause::Unexplained.into())
}

impl Walk<'_> {
    fn find_cause(mut self) -> Bounded<Diagnosis> {
        let mut last_fork = None;
        loop {
            if self.space.compute_from(self.situation)?.is_err() {
                return self.find_violation();
            }
            let steps = self.own_options(self.situation).steps;
            let mut next = self.first_lost_step(&steps)?;
            let has_new_step = steps.iter().any(|step| !self.visited.contains(&step.to));
            if next.is_none() && has_new_step {
                return self.blame_choice(&steps);
            }
            if steps.len() > 1 {
                last_fork = Some(Fork {
                    situation: self.situation,
                    run_length: self.run.len(),
                    steps,
                });
            }
            if next.is_none() {
                next = self.best_partner_move();
            }
            let Some(WalkMove { edge, to }) = next else {
                return self.after_full_circle(last_fork);
            };
            self.run.extend(edge);
            self.visited.insert(to);
            self.situation = to;
        }
    }

    fn is_lost(&mut self, situation: Situation) -> Bounded<bool> {
        Ok(find_partner(self.space, situation)?.is_none())
    }

    /// The first step into a lost situation that the walk has not visited.
    fn first_lost_step(&mut self, steps: &[ServiceStep]) -> Bounded<Option<WalkMove>> {
        for &ServiceStep { edge, to } in steps {
            if !self.visited.contains(&to) && self.is_lost(to)? {
                return Ok(Some(WalkMove {
                    edge: Some(edge),
                    to,
                }));
            }
        }
        Ok(None)
    }

    /// Wherever the walk could go, it has been. The last fork is where it could have left the loop.
    fn after_full_circle(mut self, last_fork: Option<Fork>) -> Bounded<Diagnosis> {
        if let Some(fork) = last_fork {
            for step in &fork.steps {
                if !self.is_lost(step.to)? {
                    self.situation = fork.situation;
                    self.run.truncate(fork.run_length);
                    return self.blame_choice(&fork.steps);
                }
            }
        }
        Ok(self.no_safe_way())
    }

    fn own_options(&mut self, from: Situation) -> Options {
        self.options(from, None)
    }

    /// The steps that have this synchronous label, or that have none.
    fn options(&mut self, from: Situation, label: Option<EventId>) -> Options {
        let KnowledgeSpace { inner, bags, .. } = &mut *self.space;
        let mut options = Options::default();
        for &edge in inner.edges(from.state) {
            let exchange = inner.exchange(edge);
            if exchange.synchronizes != label {
                continue;
            }
            match bags.after(from.bag, exchange) {
                Some(Ok(bag)) => {
                    options.steps.push(ServiceStep {
                        edge,
                        to: Situation {
                            state: edge.to,
                            bag,
                        },
                    });
                }
                Some(Err(channel)) => {
                    options.overflow.get_or_insert((edge, channel));
                }
                None => {}
            }
        }
        options
    }

    /// The move to an unvisited situation that brings the service nearest to a final state. A
    /// receive comes before any other.
    ///
    /// Every move of the partner from a lost situation is lost too, but for a synchronous one with
    /// several outcomes.
    fn best_partner_move(&mut self) -> Option<WalkMove> {
        let Situation { state, bag } = self.situation;
        let with_bag = |bag| WalkMove {
            edge: None,
            to: Situation { state, bag },
        };
        let mut ranked: Vec<(u32, WalkMove)> = Vec::new();
        for event in self.space.service.events() {
            match self.space.service.kind(event) {
                EventKind::Receive => {
                    if let Some(bag) = self.space.bags.remove(bag, event) {
                        ranked.push((0, with_bag(bag)));
                    }
                }
                EventKind::Send => {
                    if let Some(distance) = self.distance_if_sent(event)
                        && let Some(bag) = self.space.bags.add(bag, event)
                    {
                        ranked.push((distance, with_bag(bag)));
                    }
                }
                EventKind::Synchronize => {
                    for ServiceStep { edge, to } in self.options(self.situation, Some(event)).steps
                    {
                        if self.is_lost(to) == Ok(true) {
                            ranked.push((
                                self.distance_via(edge),
                                WalkMove {
                                    edge: Some(edge),
                                    to,
                                },
                            ));
                        }
                    }
                }
            }
        }
        ranked.retain(|(_, candidate)| !self.visited.contains(&candidate.to));
        let (_, best) = ranked.into_iter().min_by_key(|&(distance, _)| distance)?;
        Some(best)
    }

    fn distance_via(&self, edge: StepEdge) -> u32 {
        self.space
            .inner
            .distance_to_final(edge.to)
            .saturating_add(1)
    }

    /// The least distance by a step that takes this message. `None` unless the service lacks it.
    fn distance_if_sent(&self, message: EventId) -> Option<u32> {
        let KnowledgeSpace { inner, bags, .. } = &*self.space;
        let Situation { state, bag } = self.situation;
        let mut lacking = inner
            .exchanges_from(state)
            .flat_map(|exchange| bags.lacking(bag, exchange));
        if !lacking.any(|channel| channel == message) {
            return None;
        }
        let edges = inner.edges(state).iter().copied();
        let takers = edges.filter(|&edge| inner.exchange(edge).takes.contains(&message));
        takers.map(|edge| self.distance_via(edge)).min()
    }

    /// The closure of the situation is evidently false. This follows the service's own steps to the
    /// nearest situation that is to blame.
    fn find_violation(mut self) -> Bounded<Diagnosis> {
        let mut tree = SearchTree::rooted_at(self.situation);
        while let Some((number, situation)) = tree.next_open() {
            let options = self.own_options(situation);
            let unread = self.space.unread_message(situation);
            let is_dead_end = self.space.is_dead_end(situation.state);
            if options.overflow.is_some() || unread.is_some() || is_dead_end {
                self.run.extend(tree.path_to(number));
                return Ok(match (options.overflow, unread) {
                    (Some((sending, channel)), _) => {
                        overflow(self.space, self.run, sending, channel)
                    }
                    (None, Some(channel)) => self.ending_in(Cause::LeftoverMessage(channel)),
                    (None, None) => unavoidable_dead_end(&self.space.inner, self.run),
                });
            }
            for step in options.steps {
                tree.reach(number, step.edge, step.to);
            }
            let nodes = tree.nodes().len();
            self.space.progress = Progress {
                nodes,
                bytes: BYTES_PER_SITUATION * nodes,
            };
            self.space.spend(WORK_PER_SITUATION)?;
        }
        Ok(self.no_safe_way())
    }

    fn blame_choice(self, steps: &[ServiceStep]) -> Bounded<Diagnosis> {
        let choice = hidden_choice(self.space, self.situation.state, steps)?;
        Ok(self.ending_in(Cause::HiddenChoice(choice)))
    }

    fn no_safe_way(self) -> Diagnosis {
        let state = self.situation.state;
        self.ending_in(Cause::NoSafeWay(state))
    }

    fn ending_in(self, cause: Cause) -> Diagnosis {
        Diagnosis {
            cause,
            run: self.run,
            loop_start: None,
        }
    }
}
