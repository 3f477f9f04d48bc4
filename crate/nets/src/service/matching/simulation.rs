//! A partner against a guideline: each of its moves needs an edge, and each state in which it waits
//! must meet the annotation. A file may give a node several edges for one event, and then one that
//! works is enough.

use super::{CompositionStep, MatchResult, Mismatch, search};
use crate::service::guideline::{FINAL, Guideline};
use crate::service::inner::Inner;
use crate::service::interface::{EventId, Exchange, Service};
use faultline_base::text::listed;
use faultline_check::analysis::Verdict;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::engine::{Bounded, Budget};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// Why a state of the partner does not fit a node.
enum Misfit<'a> {
    /// The step has this event of the partner's, for which the node that it has come to has no
    /// edge.
    Forbidden(StepEdge, EventId, u32),
    Unmet(&'a [EventId]),
    /// The step leads to this pair, and to none that fits.
    Leads(StepEdge, usize),
}

struct Simulation<'a> {
    guideline: &'a Guideline,
    partner: &'a Inner,
    wiring: &'a [Option<EventId>],
}

impl Guideline {
    pub fn matches(&self, partner: &Rc<Service>, budget: &Budget) -> MatchResult {
        if self.is_false(0) {
            return MatchResult::without_run(
                Verdict::Violated,
                "The root of the guideline is false, so no partner matches.",
            );
        }
        let wiring = partner.wiring(&self.labels);
        let has_weights = partner
            .exchanges
            .iter()
            .any(|it| it.takes.windows(2).any(|pair| pair[0] == pair[1]));
        match search(partner, budget, |partner| {
            Simulation {
                guideline: self,
                partner,
                wiring: &wiring,
            }
            .run(budget)
        }) {
            Ok(Some(mismatch)) => MatchResult::failed(partner, mismatch),
            Ok(None)
                if has_weights || partner.channels.iter().any(|channel| channel.initial > 0) =>
            {
                MatchResult::without_run(
                    Verdict::Unknown,
                    "The partner starts with messages on its channels, or takes several of one kind at once. A guideline \
                 cannot judge that. Match it against the service itself.",
                )
            }
            Ok(None) => MatchResult::without_run(
                Verdict::Holds,
                "The partner keeps to the guideline in every run.",
            ),
            Err((limit, _)) => {
                MatchResult::without_run(Verdict::Unknown, limit.reason(&partner.net))
            }
        }
    }
}

impl<'a> Simulation<'a> {
    fn run(&self, budget: &Budget) -> Bounded<Option<Mismatch>> {
        let mut pairs = IndexSet::<(u32, u32), FxBuildHasher>::from_iter([(0, 0)]);
        // Each move with its source, and how many of the pairs that it can lead to may still fit.
        let mut moves: Vec<(usize, StepEdge, usize)> = Vec::new();
        let (mut moves_into, mut misfits) = (
            FxHashMap::<usize, Vec<usize>>::default(),
            FxHashMap::default(),
        );
        let (mut failed, mut next, mut doubt) = (Vec::new(), 0, None);
        while let Some(&(state, node)) = pairs.get_index(next) {
            doubt = doubt.or(self
                .partner
                .limit()
                .filter(|_| self.partner.graph.is_cut(state)));
            match self.successors(state, node) {
                Ok(all) => all.into_iter().for_each(|(edge, nodes)| {
                    let targets = nodes
                        .iter()
                        .map(|&node| pairs.insert_full((edge.to, node)).0);
                    targets.for_each(|pair| moves_into.entry(pair).or_default().push(moves.len()));
                    moves.push((next, edge, nodes.len()));
                }),
                Err(misfit) => {
                    failed.extend(misfits.insert(next, misfit).is_none().then_some(next))
                }
            }
            next += 1;
            if next % 4096 == 0 {
                budget.spend(
                    next,
                    self.partner.bytes() + 96 * pairs.len() + 40 * moves.len(),
                )?;
            }
        }
        let mut done = 0;
        while let Some(&pair) = failed.get(done) {
            for &at in moves_into.get(&pair).into_iter().flatten() {
                let (source, edge, left) = &mut moves[at];
                *left -= 1;
                if *left == 0 && !misfits.contains_key(source) {
                    misfits.insert(*source, Misfit::Leads(*edge, pair));
                    failed.push(*source);
                }
            }
            done += 1;
        }
        let (mut run, mut pair) = (Vec::new(), 0);
        while let Some(&Misfit::Leads(edge, target)) = misfits.get(&pair) {
            run.push(edge);
            pair = target;
        }
        match misfits.get(&pair) {
            Some(misfit) => Ok(Some(self.told(pairs[pair], misfit, run))),
            None => doubt.map_or(Ok(None), Err),
        }
    }

    /// Each step with the nodes that it can lead to. A step into the empty node never happens, and
    /// is left out.
    fn successors(&self, state: u32, node: u32) -> Result<Vec<(StepEdge, Vec<u32>)>, Misfit<'a>> {
        let (guideline, mut all) = (self.guideline, Vec::new());
        'steps: for &edge in self.partner.graph.edges(state) {
            let Exchange {
                takes,
                gives,
                meets,
            } = self.partner.exchange(self.partner.link(edge));
            let mut nodes = vec![node];
            for &own in takes.iter().chain(meets).chain(gives) {
                let edges = nodes.iter().flat_map(|&node| &guideline.node(node).edges);
                let edges = edges.filter(|&&(event, to)| {
                    Some(event) == self.wired(own) && !guideline.is_false(to)
                });
                let targets: IndexSet<u32> = edges.map(|&(_, target)| target).collect();
                if targets
                    .iter()
                    .any(|&target| guideline.is_empty_node(target))
                {
                    continue 'steps;
                } else if targets.is_empty() {
                    return Err(Misfit::Forbidden(edge, own, nodes[0]));
                }
                nodes = Vec::from_iter(targets);
            }
            all.push((edge, nodes));
        }
        let mut clauses = guideline.node(node).annotation.0.iter();
        let unmet = clauses.find(|clause| !self.meets(state, clause));
        unmet.map_or(Ok(all), |clause| Err(Misfit::Unmet(clause)))
    }

    fn wired(&self, own: EventId) -> Option<EventId> {
        self.wiring[usize::from(own)]
    }

    /// Whether the partner offers a literal of the clause, now or after silent steps. A step that
    /// takes several messages helps only where all of them are there.
    fn meets(&self, state: u32, clause: &[EventId]) -> bool {
        let partner = self.partner;
        let is_listed = |own: &EventId| {
            self.wired(*own)
                .is_some_and(|event| clause.contains(&event))
        };
        let helps = |it: &Exchange| match it.needs_partner() {
            true => it.takes.iter().chain(&it.meets).all(is_listed),
            false => it.gives.iter().any(is_listed),
        };
        let (mut seen, mut next) = (IndexSet::<u32, FxBuildHasher>::from_iter([state]), 0);
        while let Some(&state) = seen.get_index(next) {
            let silent = || {
                partner
                    .targets(state)
                    .filter(|link| link.exchange == Exchange::SILENT)
                    .map(|it| it.state)
            };
            // Silent steps that must end do so in a state that is judged by itself.
            if partner.graph.is_cut(state)
                || partner.is_final(state) && clause.contains(&FINAL)
                || partner
                    .targets(state)
                    .any(|link| helps(partner.exchange(link)))
                || silent().any(|target| !partner.endless.contains(target as usize))
            {
                return true;
            }
            seen.extend(silent());
            next += 1;
        }
        false
    }

    fn told(&self, (state, node): (u32, u32), misfit: &Misfit, mut run: Vec<StepEdge>) -> Mismatch {
        let (guideline, partner) = (self.guideline, self.partner);
        let (message, elements) = match *misfit {
            Misfit::Forbidden(edge, own, node) => {
                run.push(edge);
                let (verb, name) = (
                    partner.service.kind(own).mirrored().verb(),
                    partner.service.quoted(own),
                );
                let Some(event) = self.wired(own) else {
                    let message = format!(
                        "The partner can {verb} {name}, which the guideline does not know."
                    );
                    return self.mismatch(message, &[edge], &run);
                };
                let node = guideline.node(node);
                let why = match node.edges.iter().find(|edge| edge.0 == event) {
                    Some(&(_, target)) => format!(
                        "that leads to the false node {}",
                        guideline.node(target).name
                    ),
                    None => "the node has no such edge".to_owned(),
                };
                (
                    format!(
                        "The partner can {verb} {name} in node {} of the guideline, but {why}.",
                        node.name
                    ),
                    vec![edge],
                )
            }
            Misfit::Unmet(clause) => {
                let duty = |&it: &EventId| {
                    if it == FINAL {
                        "be finished".to_owned()
                    } else {
                        guideline.label(it).deed()
                    }
                };
                let (name, duties) = (
                    &guideline.node(node).name,
                    listed(clause.iter().map(duty), "or"),
                );
                let message = format!(
                    "In node {name} of the guideline the partner {}, but it has to {duties} there.",
                    partner.waiting(state)
                );
                (message, partner.graph.edges(state).to_vec())
            }
            Misfit::Leads(..) => Default::default(),
        };
        self.mismatch(message, &elements, &run)
    }

    fn mismatch(&self, message: String, at: &[StepEdge], run: &[StepEdge]) -> Mismatch {
        let run = self
            .partner
            .steps(run)
            .into_iter()
            .map(CompositionStep::Partner)
            .collect();
        Mismatch {
            message,
            elements: self.partner.doers(at),
            run,
        }
    }
}
