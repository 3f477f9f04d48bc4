//! A partner against a guideline. It *matches* if the guideline simulates it, and each state in
//! which it waits meets the annotation of its node.
//!
//! A file may give a node several edges for one event, and then one that works is enough. So the
//! simulation is a greatest fixpoint: all pairs of a state and a node are explored, and then each
//! pair fails that has a step whose pairs have all failed.

use super::wiring::Wiring;
use super::{CompositionStep, MatchResult, describe_waiting, find_mismatch};
use crate::service::guideline::{FINAL, Guideline};
use crate::service::inner_graph::{INITIAL, InnerGraph, InnerState};
use crate::service::synthesis::{NodeId, ROOT};
use crate::service::{EventId, Exchange, Service};
use faultline_base::graph::Numbering;
use faultline_base::text::listed;
use faultline_check::analysis::Verdict;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::engine::{Bounded, Budget};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

const PAIRS_PER_REPORT: usize = 4096;
const BYTES_PER_PAIR: usize = 96;
const BYTES_PER_OBLIGATION: usize = 40;

impl Guideline {
    pub fn matches(&self, partner: &Rc<Service>, budget: &Budget) -> MatchResult {
        if self.is_false(ROOT) {
            return MatchResult::without_run(
                Verdict::Violated,
                "The root of the guideline is false, so no partner matches.",
            );
        }
        let wiring = Wiring::new(partner, &self.labels);
        let mismatch = find_mismatch(partner, partner, budget, |partner| {
            Simulation {
                guideline: self,
                partner,
                wiring: &wiring,
            }
            .search(budget)
        });
        if let Some(mismatch) = mismatch {
            mismatch
        } else if is_beyond_guidelines(partner) {
            MatchResult::without_run(
                Verdict::Unknown,
                "The partner starts with messages on its channels, or takes several of one kind \
                 at once. A guideline cannot judge that. Match it against the service itself.",
            )
        } else {
            MatchResult::without_run(
                Verdict::Holds,
                "The partner keeps to the guideline in every run.",
            )
        }
    }
}

fn is_beyond_guidelines(partner: &Service) -> bool {
    let takes_copies =
        |exchange: &Exchange| exchange.takes.windows(2).any(|pair| pair[0] == pair[1]);
    partner.exchanges.iter().any(takes_copies)
        || partner.channels.iter().any(|channel| channel.initial > 0)
}

/// A state of the partner, and the node of the guideline that is to simulate it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    state: InnerState,
    node: NodeId,
}

/// Why a pair fails by itself.
enum Misfit<'a> {
    /// The step uses this channel of the partner, for which the node that it has come to has no
    /// edge.
    NoEdge {
        step: StepEdge,
        channel: EventId,
        node: NodeId,
    },
    UnmetClause(&'a [EventId]),
}

enum Failure<'a> {
    Own(Misfit<'a>),
    /// The step leads to the failed pair with this number, and to none that fits.
    Inherited {
        step: StepEdge,
        target: usize,
    },
}

/// A step of the partner from one pair. One of the pairs that it can lead to must fit.
struct Obligation {
    source: usize,
    step: StepEdge,
    /// How many of those pairs have not failed.
    candidates: usize,
}

/// The failed pairs, by their numbers.
#[derive(Default)]
struct Failures<'a> {
    reasons: FxHashMap<usize, Failure<'a>>,
    /// Those whose sources have not been told yet.
    open: VecDeque<usize>,
}

impl<'a> Failures<'a> {
    /// The first reason stays.
    fn add(&mut self, pair: usize, failure: Failure<'a>) {
        self.reasons.entry(pair).or_insert_with(|| {
            self.open.push_back(pair);
            failure
        });
    }
}

struct Simulation<'a> {
    guideline: &'a Guideline,
    partner: &'a InnerGraph,
    wiring: &'a Wiring,
}

impl<'a> Simulation<'a> {
    fn search(&self, budget: &Budget) -> Bounded<Option<MatchResult>> {
        let mut pairs = Numbering::starting_at(Pair {
            state: INITIAL,
            node: ROOT,
        });
        let mut obligations: Vec<Obligation> = Vec::new();
        let mut obligations_into: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut failures = Failures::default();
        let mut has_cut_state = false;
        while let Some((source, pair)) = pairs.next_open() {
            has_cut_state |= self.partner.is_cut(pair.state);
            match self.successors(pair) {
                Err(misfit) => failures.add(source, Failure::Own(misfit)),
                Ok(successors) => {
                    for (step, nodes) in successors {
                        for &node in &nodes {
                            let target = pairs.number(Pair {
                                state: step.to,
                                node,
                            });
                            obligations_into
                                .entry(target)
                                .or_default()
                                .push(obligations.len());
                        }
                        obligations.push(Obligation {
                            source,
                            step,
                            candidates: nodes.len(),
                        });
                    }
                }
            }
            let explored = source + 1;
            if explored % PAIRS_PER_REPORT == 0 {
                let bytes = self.partner.bytes()
                    + BYTES_PER_PAIR * pairs.len()
                    + BYTES_PER_OBLIGATION * obligations.len();
                budget.spend(explored, bytes)?;
            }
        }

        while let Some(target) = failures.open.pop_front() {
            for &index in obligations_into.get(&target).into_iter().flatten() {
                let obligation = &mut obligations[index];
                obligation.candidates -= 1;
                if obligation.candidates == 0 {
                    let step = obligation.step;
                    failures.add(obligation.source, Failure::Inherited { step, target });
                }
            }
        }

        let mut run = Vec::new();
        let mut number = 0;
        while let Some(failure) = failures.reasons.get(&number) {
            match failure {
                Failure::Own(misfit) => return Ok(Some(self.mismatch(pairs[number], misfit, run))),
                Failure::Inherited { step, target } => {
                    run.push(*step);
                    number = *target;
                }
            }
        }
        match self.partner.limit() {
            Some(limit) if has_cut_state => Err(limit),
            _ => Ok(None),
        }
    }

    /// Each step that can happen, with the nodes that it can lead to.
    fn successors(&self, pair: Pair) -> Result<Vec<(StepEdge, Vec<NodeId>)>, Misfit<'a>> {
        let mut successors = Vec::new();
        for &step in self.partner.edges(pair.state) {
            if let Some(nodes) = self.nodes_after(pair.node, step)? {
                successors.push((step, nodes));
            }
        }
        for clause in self.guideline.node(pair.node).annotation.clauses() {
            if !self.offers(pair.state, clause) {
                return Err(Misfit::UnmetClause(clause));
            }
        }
        Ok(successors)
    }

    /// `None` for a step into the empty node, which never happens.
    fn nodes_after(&self, from: NodeId, step: StepEdge) -> Result<Option<Vec<NodeId>>, Misfit<'a>> {
        let guideline = self.guideline;
        let mut nodes = vec![from];
        for channel in self.partner.exchange(step).events() {
            let no_edge = Misfit::NoEdge {
                step,
                channel,
                node: nodes[0],
            };
            let Some(event) = self.wiring.event(channel) else {
                return Err(no_edge);
            };
            let targets: IndexSet<NodeId> = nodes
                .iter()
                .flat_map(|&node| guideline.node(node).targets_of(event))
                .filter(|&target| !guideline.is_false(target))
                .collect();
            if targets.is_empty() {
                return Err(no_edge);
            }
            if targets
                .iter()
                .any(|&target| guideline.is_empty_node(target))
            {
                return Ok(None);
            }
            nodes = Vec::from_iter(targets);
        }
        Ok(Some(nodes))
    }

    /// Whether the partner offers a literal of the clause, now or after silent steps. A step that
    /// takes several messages helps only where all of them are there.
    fn offers(&self, state: InnerState, clause: &[EventId]) -> bool {
        let partner = self.partner;
        let is_literal = |channel| {
            self.wiring
                .event(channel)
                .is_some_and(|event| clause.contains(&event))
        };
        let helps = |exchange: &Exchange| {
            if exchange.needs_partner() {
                exchange.awaited().all(is_literal)
            } else {
                exchange.gives.iter().copied().any(is_literal)
            }
        };
        let mut states = Numbering::starting_at(state);
        while let Some((_, state)) = states.next_open() {
            // Silent steps that must end do so in a state that is judged by itself.
            let is_judged_later = || {
                partner
                    .silent_successors(state)
                    .any(|next| !partner.may_run_forever(next))
            };
            if partner.is_cut(state)
                || partner.is_final(state) && clause.contains(&FINAL)
                || partner.exchanges_from(state).any(helps)
                || is_judged_later()
            {
                return true;
            }
            states.extend(partner.silent_successors(state));
        }
        false
    }

    /// `run` leads to the pair.
    fn mismatch(&self, pair: Pair, misfit: &Misfit, mut run: Vec<StepEdge>) -> MatchResult {
        let (sentence, blamed) = match misfit {
            Misfit::NoEdge {
                step,
                channel,
                node,
            } => {
                run.push(*step);
                (
                    self.no_edge_sentence(*channel, *node),
                    std::slice::from_ref(step),
                )
            }
            Misfit::UnmetClause(clause) => (
                self.unmet_clause_sentence(pair, clause),
                self.partner.edges(pair.state),
            ),
        };
        let steps = self.partner.steps(&run).into_iter();
        let run = steps.map(CompositionStep::Partner).collect();
        MatchResult::mismatch(self.partner, sentence, blamed, run)
    }

    fn no_edge_sentence(&self, channel: EventId, node: NodeId) -> String {
        let verb = self.partner.service.kind(channel).mirrored().verb();
        let name = self.partner.service.quoted(channel);
        let Some(event) = self.wiring.event(channel) else {
            return format!("The partner can {verb} {name}, which the guideline does not know.");
        };
        let node = self.guideline.node(node);
        let objection = match node.targets_of(event).next() {
            Some(target) => {
                format!(
                    "that leads to the false node {}",
                    self.guideline.node(target).name
                )
            }
            None => "the node has no such edge".to_owned(),
        };
        format!(
            "The partner can {verb} {name} in node {} of the guideline, but {objection}.",
            node.name
        )
    }

    fn unmet_clause_sentence(&self, pair: Pair, clause: &[EventId]) -> String {
        let duty = |&literal: &EventId| match literal {
            FINAL => "be finished".to_owned(),
            event => self.guideline.label(event).describe(),
        };
        format!(
            "In node {} of the guideline the partner {}, but it has to {} there.",
            self.guideline.node(pair.node).name,
            describe_waiting(self.partner, pair.state),
            listed(clause.iter().map(duty), "or")
        )
    }
}
