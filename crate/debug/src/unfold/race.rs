//! Shows a race as a choice, at the entry of its block, between copies that each enforce an order.
//!
//! A *race* is a block in which the class of a run depends on the order of concurrent tasks. It is
//! divided by case distinction, until all runs of each case have one class:
//!
//! 1. Each task that moves the rule is made either absent or certain, and then marked (`expose`).
//! 2. A pair of marked tasks is put in one order, and in the other.
//! 3. Where no such pair is left, a choice in an unstructured region is narrowed.
//!
//! The rest of the block stays as parallel as it was. The size of the result depends on the *plan*,
//! which is the order of the tasks in step 1. So several plans are tried, with branch and bound.

use super::divide::{Variant, choice_of};
use super::expose::{Occurrence, Which};
use super::outcome::{Class, Classifier, Outcome};
use super::product::Unfolder;
use super::runs::{Count, Runs};
use faultline_bpmn::NodeId;
use faultline_bpmn::structure::{Block, FlowGraph, Leaf, Part, Precedence};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The most cases that are looked at for one race, over all plans.
const MAX_CASES: usize = 600;
/// Each repeating task triples the plans, until there are this many.
const ENOUGH_PLANS: usize = 9;

type Plan = Vec<Occurrence>;

/// Some of the runs of the block.
struct Case {
    part: Part,
    precedences: Vec<Precedence>,
}

struct Race<'a> {
    unfolder: &'a Unfolder<'a>,
    /// The automaton's state at the entry of the block.
    state: usize,
    classify: Classifier<'a>,
    relevant: FxHashSet<NodeId>,
    cases_seen: usize,
    /// The finished cases of the current plan.
    variants: Vec<Variant>,
    /// How many more leaves they may have, to beat the best plan so far.
    leaves_left: usize,
}

/// `None` if no plan succeeds within the limits.
pub fn order_race(
    unfolder: &Unfolder,
    block: &Part,
    state: usize,
    classify: Classifier,
) -> Option<FlowGraph> {
    let mut race = Race {
        unfolder,
        state,
        classify,
        relevant: unfolder.rule.relevant_nodes(state, block),
        cases_seen: 0,
        variants: Vec::new(),
        leaves_left: 0,
    };
    let whole = Case {
        part: block.clone(),
        precedences: Vec::new(),
    };
    let mut best = None;
    let mut max_leaves = unfolder.max_leaves;
    for plan in race.plans(&race.runs(&whole)?) {
        race.leaves_left = max_leaves;
        race.variants.clear();
        if race.solve(&whole, &plan).is_some() {
            let used = max_leaves - race.leaves_left;
            max_leaves = used.saturating_sub(1);
            best = Some(choice_of(race.variants.drain(..)));
        }
    }
    best
}

/// The task that comes first in a variant that enforces just one order.
pub fn winner(variant: &Part) -> Option<NodeId> {
    let mut precedences: Vec<Precedence> = Vec::new();
    variant.walk(&mut |part| {
        if let Some(Block::Group(_, own)) = part.block() {
            precedences.extend(own);
        }
    });
    let [only] = precedences[..] else {
        return None;
    };
    let mut leaves = variant.leaves().into_iter();
    let first = leaves.find(|leaf| leaf.mark == Some(only.first))?;
    Some(first.node)
}

impl Case {
    fn block(&self) -> Part {
        let graph = FlowGraph::sequence([self.part.clone()]);
        Block::Group(graph, self.precedences.clone()).into()
    }

    fn with_part(&self, part: Part) -> Self {
        let precedences = self.precedences.clone();
        Self { part, precedences }
    }

    fn with_precedence(&self, first: u32, second: u32) -> Self {
        let mut case = self.with_part(self.part.clone());
        case.precedences.push(Precedence { first, second });
        case
    }
}

impl Race<'_> {
    fn runs(&self, case: &Case) -> Option<Runs> {
        let is_relevant = |leaf: Leaf| self.relevant.contains(&leaf.node);
        self.unfolder.runs.of_part(&case.block(), &is_relevant)
    }

    /// The shortest plans come first, each forwards and backwards. Of a task that repeats, the
    /// first run may matter, or the last, or both.
    fn plans(&self, runs: &Runs) -> Vec<Plan> {
        let named = self.unfolder.rule.named();
        let mut nodes: Vec<NodeId> = self.relevant.iter().copied().collect();
        nodes.sort_by_key(|node| (!named.contains(node), *node));
        let mut marks = 1..;
        let mut plans = vec![Plan::new()];
        for node in nodes {
            let [first, last] = [Which::First, Which::Last].map(|which| Occurrence {
                node,
                which,
                mark: marks.next().unwrap_or_default(),
            });
            let repeats = runs.counts(|leaf| leaf.node == node).contains(&Count::Many);
            let extensions: &[&[Occurrence]] = if !repeats {
                &[&[first]]
            } else if plans.len() < ENOUGH_PLANS {
                &[&[first], &[last], &[first, last]]
            } else {
                &[&[first, last]]
            };
            let mut longer = Vec::new();
            for &extension in extensions {
                longer.extend(plans.iter().map(|plan| [plan, extension].concat()));
            }
            plans = longer;
        }
        plans.sort_by_key(Vec::len);
        let mut both_ways = Vec::new();
        for plan in plans {
            let backwards = plan.iter().rev().copied().collect();
            both_ways.extend([plan, backwards]);
        }
        both_ways
    }

    /// The class of each run, with which of these marks came first in it.
    fn classes_by_first_mark(&self, runs: &Runs, marks: &[u32]) -> BTreeSet<(Option<u32>, Class)> {
        let ends = runs.fold((self.state, None), |(state, first), leaf| {
            let mark = leaf.mark.filter(|mark| marks.contains(mark));
            (self.unfolder.rule.after(state, leaf.node), first.or(mark))
        });
        ends.into_iter()
            .map(|((state, first), ending)| (first, (self.classify)(Outcome { state, ending })))
            .collect()
    }

    /// Divides the case until each piece has one class, and adds the pieces to `self.variants`.
    fn solve(&mut self, case: &Case, mut plan: &[Occurrence]) -> Option<()> {
        self.cases_seen += 1;
        if self.cases_seen > MAX_CASES {
            return None;
        }
        let runs = self.runs(case)?;
        if let [(_, class)] = Vec::from_iter(self.classes_by_first_mark(&runs, &[]))[..] {
            self.leaves_left = self.leaves_left.checked_sub(case.part.leaves().len())?;
            let block = case.block();
            self.variants.push(Variant { block, class });
            return Some(());
        }
        // Follow the plan until a task divides the runs. One that is certain only gets its mark.
        let mut parts = vec![case.part.clone()];
        while let ([undivided], [occurrence, rest @ ..]) = (&parts[..], plan) {
            let division = self.unfolder.runs.expose(undivided, *occurrence)?;
            parts = division
                .absent
                .into_iter()
                .chain(division.certain)
                .collect();
            plan = rest;
        }
        let mut finer: Vec<Case> = parts.into_iter().map(|part| case.with_part(part)).collect();
        if let [marked] = &finer[..] {
            let runs = if marked.part == case.part {
                runs
            } else {
                self.runs(marked)?
            };
            finer = self.order_or_narrow(marked, &runs)?;
        }
        finer.iter().try_for_each(|case| self.solve(case, plan))
    }

    fn order_or_narrow(&self, case: &Case, runs: &Runs) -> Option<Vec<Case>> {
        if let Some([one, other]) = self.most_telling_pair(&case.part, runs) {
            return Some(vec![
                case.with_precedence(one, other),
                case.with_precedence(other, one),
            ]);
        }
        let narrowed = self.unfolder.runs.narrow(&case.part)?.into_iter();
        Some(narrowed.map(|part| case.with_part(part)).collect())
    }

    /// The marks of two leaves that can run in either order: those whose order leaves the fewest
    /// classes open.
    fn most_telling_pair(&self, part: &Part, runs: &Runs) -> Option<[u32; 2]> {
        let leaves = part.leaves().into_iter();
        let marked: Vec<(NodeId, u32)> = leaves
            .filter_map(|leaf| Some((leaf.node, leaf.mark?)))
            .collect();
        let mut rated = Vec::new();
        for (index, &(one, one_mark)) in marked.iter().enumerate() {
            for &(other, other_mark) in &marked[index + 1..] {
                if self.unfolder.rule.commute(one, other) {
                    continue;
                }
                let marks = [one_mark, other_mark];
                let classes = self.classes_by_first_mark(runs, &marks);
                let can_be_first =
                    |&mark: &u32| classes.iter().any(|&(first, _)| first == Some(mark));
                if marks.iter().all(can_be_first) {
                    rated.push((classes.len(), marks));
                }
            }
        }
        rated.into_iter().min().map(|(_, marks)| marks)
    }
}
