//! Divides a block whose runs have several classes, so that a choice decides the class.
//!
//! The result is a graph with the block's runs, whose exits each have a class. Its *variants* are
//! blocks of the old shape that each keep the runs of one class.

use super::minimize::restricted_to_exits;
use super::outcome::{Class, Classifier, Outcome};
use super::product::{RegionRaces, Unfolder};
use super::race::{order_race, winner};
use faultline_bpmn::structure::{Block, Edge, FlowGraph, Fork, Gate, Leaf, Part};
use std::collections::BTreeSet;

/// Writing out every interleaving is exponential, so it competes with another result only for a
/// block with few leaves: always up to the first number, and up to the second if the other result
/// has more than doubled.
const ALWAYS_INTERLEAVED: usize = 3;
const MAX_INTERLEAVED: usize = 8;

pub struct Variant {
    pub block: Part,
    pub class: Class,
}

impl Unfolder<'_> {
    /// The block is entered in `state`.
    pub(super) fn divide(
        &mut self,
        block: &Part,
        state: usize,
        classify: Classifier,
    ) -> Option<FlowGraph> {
        let relevant = self.rule.relevant_nodes(state, block);
        let is_relevant = |branch: &FlowGraph| {
            let mut parts = branch.parts();
            parts.any(|part| part.any_leaf(&|leaf| relevant.contains(&leaf.node)))
        };
        let structured = match block.block()? {
            Block::Group(inner, _) => return self.unfold(inner, state, classify),
            Block::Subprocess(node, body) => {
                let bodies = by_class(&self.unfold(body, state, classify)?).into_iter();
                return Some(choice_of(bodies.map(|(body, class)| Variant {
                    block: Block::Subprocess(*node, body).into(),
                    class,
                })));
            }
            Block::Fork(fork)
                if fork.branches.len() < 2 || !fork.branches.iter().all(is_relevant) =>
            {
                self.divide_fork(fork, &is_relevant, state, classify)
            }
            _ if self.region_races == RegionRaces::Interleaved
                && block.any(&Part::is_unstructured) =>
            {
                None
            }
            _ => order_race(self, block, state, classify),
        };
        let size = block.leaves().len();
        let is_hard_to_beat = |other: &FlowGraph| {
            size > MAX_INTERLEAVED || (size > ALWAYS_INTERLEAVED && other.leaf_count() <= 2 * size)
        };
        if structured.as_ref().is_some_and(is_hard_to_beat) {
            return structured;
        }
        let model = self.runs.model;
        let is_visible = |leaf: Leaf| {
            model.nodes[leaf.node].activity().is_some() || relevant.contains(&leaf.node)
        };
        let interleaved = (self.runs.of_part(block, &is_visible))
            .and_then(|runs| runs.as_choices(&|_| None))
            .and_then(|choices| self.unfold(&choices, state, classify));
        let results = interleaved.into_iter().chain(structured);
        results.min_by_key(FlowGraph::leaf_count)
    }

    /// Unfolds the branches that move the rule, and copies the others once for each class.
    fn divide_fork(
        &mut self,
        fork: &Fork,
        is_relevant: &dyn Fn(&FlowGraph) -> bool,
        state: usize,
        classify: Classifier,
    ) -> Option<FlowGraph> {
        let position = fork.branches.iter().position(is_relevant)?;
        let (mut relevant, others): (Vec<FlowGraph>, Vec<FlowGraph>) =
            fork.branches.iter().cloned().partition(is_relevant);
        let deciding = if relevant.len() == 1 {
            relevant.remove(0)
        } else {
            FlowGraph::sequence([with_branches(fork, relevant)])
        };
        // An inclusive fork may run only its other branches, which leaves the state as it is. The
        // variant with that class can stay inclusive. In the rest, a relevant branch must run.
        let may_skip = fork.split.is_inclusive && !others.is_empty();
        let skipping_class = may_skip.then(|| classify(Outcome::finished(state)));
        let mut variants = Vec::new();
        for (branch, class) in by_class(&self.unfold(&deciding, state, classify)?) {
            let block = if fork.split.is_inclusive && skipping_class != Some(class) {
                with_certain_branch(fork, branch, &others)
            } else {
                let mut branches = others.clone();
                branches.insert(position, branch);
                with_branches(fork, branches)
            };
            variants.push(Variant { block, class });
        }
        if let Some(class) = skipping_class
            && variants.iter().all(|variant| variant.class != class)
        {
            let block = with_branches(fork, others);
            variants.push(Variant { block, class });
        }
        Some(choice_of(variants))
    }
}

/// For each class of an unfolded graph, the runs that have it.
fn by_class(graph: &FlowGraph) -> Vec<(FlowGraph, Class)> {
    let exits = graph
        .vertices
        .iter()
        .filter(|vertex| vertex.part == Part::Exit);
    let classes: BTreeSet<Class> = exits.filter_map(|exit| exit.class).collect();
    let mut parts = Vec::new();
    for class in classes {
        if let Some(runs) = restricted_to_exits(graph, &|exit| graph[exit].class == Some(class)) {
            parts.push((runs, class));
        }
    }
    parts
}

/// A choice of one variant, each followed by an exit with its class.
pub fn choice_of(variants: impl IntoIterator<Item = Variant>) -> FlowGraph {
    let mut graph = FlowGraph::choice([]);
    for Variant { block, class } in variants {
        let exit = graph.add(Part::Exit, []);
        graph[exit].class = Some(class);
        let edge = Edge {
            winner: winner(&block),
            ..Edge::to(graph.add(block, [Edge::to(exit)]))
        };
        graph[FlowGraph::ENTRY].edges.push(edge);
    }
    graph
}

pub fn with_branches(fork: &Fork, branches: Vec<FlowGraph>) -> Part {
    Block::Fork(Fork { branches, ..*fork }).into()
}

/// The runs of an inclusive fork in which `certain` runs, beside any or none of the `others`.
pub fn with_certain_branch(fork: &Fork, certain: FlowGraph, others: &[FlowGraph]) -> Part {
    let mut branches = vec![certain];
    let others_or_nothing = [others, &[FlowGraph::skip()]].concat();
    match others.len() {
        0 => {}
        1 => branches.push(FlowGraph::choice(others_or_nothing)),
        _ => branches.push(FlowGraph::sequence([with_branches(
            fork,
            others_or_nothing,
        )])),
    }
    Part::from(Block::Fork(Fork {
        split: Gate::PARALLEL,
        join: None,
        is_open: fork.is_open,
        branches,
    }))
}
