//! A partner against the service itself, by a breadth-first search of their composition.
//!
//! This gives the answer of the guideline without building it. It also tells whether the two can
//! always finish, which no annotation says.

use super::wiring::Wiring;
use super::{CompositionStep, MatchResult, describe_waiting, find_mismatch};
use crate::service::inner_graph::{INITIAL, InnerGraph, InnerState};
use crate::service::interface::SILENT;
use crate::service::knowledge::{Bag, EMPTY_BAG, KnowledgeSpace, Progress, Situation};
use crate::service::{EventId, Exchange, Goal, Service, ServiceAnalysis};
use faultline_base::graph::{Predecessors, SearchTree, extend_reachable};
use faultline_base::text::listed;
use faultline_check::analysis::Verdict;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::engine::{Bounded, Limit};
use fixedbitset::FixedBitSet;
use std::rc::Rc;

const BYTES_PER_STATE: usize = 72;
const BYTES_PER_EDGE: usize = 8;
const WORK_PER_STATE: usize = 32;

impl ServiceAnalysis {
    pub fn matches(&mut self, partner: &Rc<Service>) -> MatchResult {
        let service = self.service.clone();
        let budget = self.budget.clone();
        let wiring = Wiring::new(partner, &service.labels());
        let mismatch = find_mismatch(partner, &service, &budget, |partner| {
            self.extending(|analysis| {
                Composition {
                    space: &mut analysis.space,
                    partner,
                    wiring: &wiring,
                }
                .search()
            })
        });
        mismatch.unwrap_or_else(|| {
            let goal = self.requirements.describe();
            MatchResult::without_run(Verdict::Holds, format!("With this partner the two {goal}."))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct JointState {
    partner: InnerState,
    /// With the messages on their way in either direction.
    service: Situation,
}

/// A step of one side, or a synchronous one of both.
#[derive(Clone, Copy)]
struct JointStep {
    partner: Option<StepEdge>,
    service: Option<StepEdge>,
}

/// What makes a step fatal.
enum Breach {
    Overflow(EventId),
    /// The partner sends on this channel of its own, which the service lacks.
    UnknownChannel(EventId),
}

/// Finds the states that have no path to a *good* one, where the goal is met.
#[derive(Default)]
struct GoalSearch {
    good: FixedBitSet,
    /// Where the targets of each state's edges end. Those of a good state may be left out.
    target_ends: Vec<u32>,
    targets: Vec<u32>,
}

impl GoalSearch {
    fn first_failing_state(mut self) -> Option<usize> {
        let count = self.target_ends.len();
        let predecessors = Predecessors::new(count, |source| {
            let start = self.target_ends[..source].last().copied().unwrap_or(0);
            let targets = &self.targets[start as usize..self.target_ends[source] as usize];
            targets
                .iter()
                .map(move |&target| (target as usize, source as u32))
        });
        self.good.grow(count);
        extend_reachable(&mut self.good, |state| {
            predecessors.of(state).iter().map(|&source| source as usize)
        });
        self.good.zeroes().next()
    }
}

struct Composition<'a> {
    space: &'a mut KnowledgeSpace,
    partner: &'a InnerGraph,
    wiring: &'a Wiring,
}

impl Composition<'_> {
    fn search(&mut self) -> Bounded<Option<MatchResult>> {
        let must_terminate = self.space.goal == Goal::Terminating;
        let mut tree = match self.initial_state() {
            Ok(initial) => SearchTree::rooted_at(initial),
            Err(breach) => return Ok(Some(self.breach(breach, &[]))),
        };
        let mut goal = GoalSearch::default();
        let mut first_cut = None;
        while let Some((number, state)) = tree.next_open() {
            let cut = self.cut_at(state);
            first_cut = first_cut.or(cut);
            let steps = self.steps(state);
            let is_final =
                self.partner.is_final(state.partner) && self.space.is_final(state.service);
            if steps.is_empty() && !is_final && cut.is_none() {
                return Ok(Some(self.deadlock(state, &tree.path_to(number))));
            }
            // A partner that only works by itself forever does not move a waiting service on.
            let goes_on = !must_terminate && steps.iter().any(|&(step, _)| !self.is_idle(step));
            if is_final || goes_on || cut.is_some() {
                goal.good.grow_and_insert(number);
            }
            for (step, after) in steps {
                let bag = match after {
                    Ok(bag) => bag,
                    Err(breach) => {
                        let mut path = tree.path_to(number);
                        path.push(step);
                        return Ok(Some(self.breach(breach, &path)));
                    }
                };
                let target = tree.reach(number, step, state.after(step, bag));
                if !goes_on {
                    goal.targets.push(target as u32);
                }
            }
            goal.target_ends.push(goal.targets.len() as u32);
            let bytes = self.partner.bytes()
                + BYTES_PER_STATE * tree.nodes().len()
                + BYTES_PER_EDGE * goal.targets.len();
            self.space.progress = Progress {
                nodes: number + 1,
                bytes,
            };
            self.space.spend(WORK_PER_STATE)?;
        }
        let Some(failing) = goal.first_failing_state() else {
            return first_cut.map_or(Ok(None), Err);
        };
        let path = tree.path_to(failing);
        Ok(Some(if must_terminate {
            self.livelock(tree[failing], &path)
        } else {
            self.deadlock(tree[failing], &path)
        }))
    }

    fn initial_state(&mut self) -> Result<JointState, Breach> {
        let mut service = self.space.initial_situation().map_err(Breach::Overflow)?;
        for channel in self.partner.service.events() {
            for _ in 0..self.partner.service.channel(channel).initial {
                let event = self
                    .wiring
                    .event(channel)
                    .ok_or(Breach::UnknownChannel(channel))?;
                let fuller = self.space.bags.add(service.bag, event);
                service.bag = fuller.ok_or(Breach::Overflow(event))?;
            }
        }
        Ok(JointState {
            partner: INITIAL,
            service,
        })
    }

    /// Why the steps of this state are not all known, if they are not.
    fn cut_at(&self, state: JointState) -> Option<Limit> {
        if self.partner.is_cut(state.partner) {
            self.partner.limit()
        } else if self.space.inner.is_cut(state.service.state) {
            self.space.inner.limit()
        } else {
            None
        }
    }

    /// Whether it is a silent step of the partner.
    fn is_idle(&self, step: JointStep) -> bool {
        step.partner
            .is_some_and(|edge| self.partner.exchange_id(edge) == SILENT)
    }

    /// The steps that can happen, each with the bag after it.
    fn steps(&mut self, state: JointState) -> Vec<(JointStep, Result<Bag, Breach>)> {
        let inner = &self.space.inner;
        let service_edges = |label: Option<EventId>| {
            let edges = inner.edges(state.service.state).iter().copied();
            edges.filter(move |&edge| inner.exchange(edge).synchronizes == label)
        };
        let mut candidates = Vec::new();
        for edge in service_edges(None) {
            candidates.push(JointStep {
                partner: None,
                service: Some(edge),
            });
        }
        for &edge in self.partner.edges(state.partner) {
            let alone = JointStep {
                partner: Some(edge),
                service: None,
            };
            let Some(label) = self.partner.exchange(edge).synchronizes else {
                candidates.push(alone);
                continue;
            };
            if let Some(event) = self.wiring.event(label) {
                for other in service_edges(Some(event)) {
                    candidates.push(JointStep {
                        service: Some(other),
                        ..alone
                    });
                }
            }
        }
        candidates
            .into_iter()
            .filter_map(|step| Some((step, self.bag_after(state.service.bag, step)?)))
            .collect()
    }

    /// `None` if a message is lacking.
    fn bag_after(&mut self, bag: Bag, step: JointStep) -> Option<Result<Bag, Breach>> {
        let KnowledgeSpace { inner, bags, .. } = &mut *self.space;
        let of_service = step.service.map(|edge| inner.exchange(edge));
        let Some(of_partner) = step.partner.map(|edge| self.partner.exchange(edge)) else {
            return Some(bags.after(bag, of_service?)?.map_err(Breach::Overflow));
        };
        let mut of_both = of_service.map_or_else(Exchange::default, Exchange::clone);
        for &channel in &of_partner.takes {
            of_both.takes.push(self.wiring.event(channel)?);
        }
        let mut unknown_channel = None;
        for &channel in &of_partner.gives {
            match self.wiring.event(channel) {
                Some(event) => of_both.gives.push(event),
                None => unknown_channel = unknown_channel.or(Some(channel)),
            }
        }
        let after = bags.after(bag, &of_both)?;
        Some(match unknown_channel {
            Some(channel) => Err(Breach::UnknownChannel(channel)),
            None => after.map_err(Breach::Overflow),
        })
    }

    /// The last step of the path is the fatal one. Without one, the start is fatal.
    fn breach(&self, breach: Breach, path: &[JointStep]) -> MatchResult {
        let culprit = path.last().and_then(|step| step.partner);
        let who_sends = if path.is_empty() {
            "At the start, the two send"
        } else if culprit.is_some() {
            "The partner can send"
        } else {
            "The partner lets the service send"
        };
        let sentence = match breach {
            Breach::Overflow(channel) => {
                let name = self.space.service.quoted(channel);
                format!(
                    "{who_sends} {name} beyond the bound of {}.",
                    self.space.bags.bound
                )
            }
            Breach::UnknownChannel(channel) => {
                let name = self.partner.service.quoted(channel);
                format!("{who_sends} {name}, which the service does not know.")
            }
        };
        self.mismatch(sentence, culprit.as_slice(), path)
    }

    fn deadlock(&self, state: JointState, path: &[JointStep]) -> MatchResult {
        let KnowledgeSpace {
            inner,
            bags,
            service,
            ..
        } = &*self.space;
        let mut sentence = format!(
            "The two get stuck: the partner {}, and the service {}.",
            describe_waiting(self.partner, state.partner),
            describe_waiting(inner, state.service.state)
        );
        if state.service.bag != EMPTY_BAG {
            let left = bags
                .filled(state.service.bag)
                .map(|channel| service.quoted(channel));
            sentence += &format!(" Nobody takes {}.", listed(left, "or"));
        }
        self.mismatch(sentence, self.partner.edges(state.partner), path)
    }

    fn livelock(&self, state: JointState, path: &[JointStep]) -> MatchResult {
        let sentence = "After this run the two go on forever: they can no longer both finish with \
                        no message left.";
        self.mismatch(sentence.to_owned(), self.partner.edges(state.partner), path)
    }

    fn mismatch(&self, sentence: String, blamed: &[StepEdge], path: &[JointStep]) -> MatchResult {
        let mut run = Vec::new();
        for step in path {
            if let Some(edge) = step.partner {
                run.push(CompositionStep::Partner(self.partner.step(edge)));
            }
            if let Some(edge) = step.service {
                run.push(CompositionStep::Service(self.space.inner.step(edge)));
            }
        }
        MatchResult::mismatch(self.partner, sentence, blamed, run)
    }
}

impl JointState {
    fn after(self, step: JointStep, bag: Bag) -> Self {
        let state = step.service.map_or(self.service.state, |edge| edge.to);
        Self {
            partner: step.partner.map_or(self.partner, |edge| edge.to),
            service: Situation { state, bag },
        }
    }
}
