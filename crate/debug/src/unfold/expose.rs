//! Divides the runs of a part by whether some task runs, so that the task can be ordered.
//!
//! Only tasks that are sure to run, and to run once, can be put in an order: any other would leave
//! the join that enforces it waiting. *Exposing* a task gives a part without it, and parts in which
//! one copy of it is *certain* in this sense. That copy gets a mark.
//!
//! In a graph of one token, this is done by copying the graph. An unstructured region cannot be
//! copied in pieces, so there choices are *narrowed*: each case keeps some of a choice's edges.

use super::divide::{with_branches, with_certain_branch};
use super::flatten::inlined;
use super::minimize::restricted_to_exits;
use super::runs::{Count, RunFinder};
use faultline_bpmn::NodeId;
use faultline_bpmn::structure::{Block, Edge, FlowGraph, Fork, Gate, Leaf, Part};
use fixedbitset::FixedBitSet;

/// The most cases that are looked at for one task in one unstructured region.
const MAX_NARROWINGS: usize = 64;

/// One run of a node, leaving aside the copies that already have a mark.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub node: NodeId,
    pub which: Which,
    /// The mark to give it.
    pub mark: u32,
}

#[derive(Clone, Copy)]
pub enum Which {
    First,
    Last,
}

/// Together these have all the runs of what was divided.
pub struct Division<T> {
    pub absent: Option<T>,
    pub certain: Vec<T>,
}

impl Division<FlowGraph> {
    fn map(self, as_part: &dyn Fn(FlowGraph) -> Part) -> Division<Part> {
        Division {
            absent: self.absent.map(as_part),
            certain: self.certain.into_iter().map(as_part).collect(),
        }
    }
}

/// The cases of an unstructured region, of which several may lack the task.
#[derive(Default)]
struct RegionCases {
    absent: Vec<FlowGraph>,
    certain: Vec<FlowGraph>,
}

impl Occurrence {
    fn is_in(self, part: &Part) -> bool {
        part.any_leaf(&|leaf| leaf.node == self.node && leaf.mark.is_none())
    }
}

impl RunFinder<'_> {
    /// `None` if it cannot be done, as for a task that runs twice at the same time.
    pub fn expose(self, part: &Part, occurrence: Occurrence) -> Option<Division<Part>> {
        if !occurrence.is_in(part) {
            return Some(Division {
                absent: Some(part.clone()),
                certain: Vec::new(),
            });
        }
        if let Part::Leaf(leaf) = *part {
            let mark = Some(occurrence.mark);
            return Some(Division {
                absent: None,
                certain: vec![Part::Leaf(Leaf { mark, ..leaf })],
            });
        }
        match part.block()? {
            Block::Group(inner, _) => {
                Some(self.expose_in_graph(inner, occurrence)?.map(&Part::group))
            }
            // A flow that enforces an order cannot cross the border of a subprocess, so that goes.
            Block::Subprocess(_, body) => {
                let division = self.expose_in_graph(&inlined(self.model, body), occurrence)?;
                Some(division.map(&Part::group))
            }
            Block::Fork(fork) => self.expose_in_fork(fork, occurrence),
            &Block::UnstructuredRegion { ref graph, is_open } => {
                let cases = self.narrow_until_exposed(graph, occurrence)?;
                let region = |graph| Part::from(Block::UnstructuredRegion { graph, is_open });
                let mut absent: Vec<Part> = cases.absent.into_iter().map(region).collect();
                let mut certain: Vec<Part> = cases.certain.into_iter().map(region).collect();
                // A mark must stay in one place, so then the cases without the node stay apart too.
                if absent.len() > 1 && part.any_leaf(&|leaf| leaf.mark.is_some()) {
                    certain.splice(..0, absent.drain(..));
                }
                let absent = (!absent.is_empty()).then(|| {
                    let alternatives = absent.into_iter().map(|case| FlowGraph::sequence([case]));
                    Part::group(FlowGraph::choice(alternatives))
                });
                Some(Division { absent, certain })
            }
        }
    }

    fn expose_in_fork(self, fork: &Fork, occurrence: Occurrence) -> Option<Division<Part>> {
        let holds_it = |&position: &usize| {
            let mut parts = fork.branches[position].parts();
            parts.any(|part| occurrence.is_in(part))
        };
        let [position] = Vec::from_iter((0..fork.branches.len()).filter(holds_it))[..] else {
            return None;
        };
        let mut others = fork.branches.clone();
        let division = self.expose_in_graph(&others.remove(position), occurrence)?;
        let in_its_place = |branch: FlowGraph| {
            let mut branches = others.clone();
            branches.insert(position, branch);
            with_branches(fork, branches)
        };
        if !fork.split.is_inclusive {
            return Some(division.map(&in_its_place));
        }
        // An inclusive fork can also leave out the whole branch.
        let absent = match division.absent {
            Some(branch) => Some(in_its_place(branch)),
            None if others.is_empty() => None,
            None => Some(with_branches(fork, others.clone())),
        };
        let certain = (division.certain.into_iter())
            .map(|branch| with_certain_branch(fork, branch, &others))
            .collect();
        Some(Division { absent, certain })
    }

    /// For a graph of one token. Each certain case is a copy of the graph up to the occurrence, then
    /// the *pivot* that holds it, then a copy from there on. The node is taken out of the copy
    /// before a first occurrence, and out of that after a last one.
    fn expose_in_graph(
        self,
        graph: &FlowGraph,
        occurrence: Occurrence,
    ) -> Option<Division<FlowGraph>> {
        let mut without = graph.clone();
        let mut pivots = Vec::new();
        for (index, vertex) in without.vertices.iter_mut().enumerate() {
            let division = self.expose(&vertex.part, occurrence)?;
            pivots.extend(division.certain.into_iter().map(|pivot| (index, pivot)));
            if division.absent.is_none() {
                vertex.edges.clear();
            }
            vertex.part = division.absent.unwrap_or(Part::PASS);
        }
        let (before, after) = match occurrence.which {
            Which::First => (&without, graph),
            Which::Last => (graph, &without),
        };
        let mut certain = Vec::new();
        for (index, pivot) in pivots {
            let mut case = before.clone();
            let second_copy = case.append(after);
            let into_second_copy = graph[index].edges.iter().map(|&edge| Edge {
                target: second_copy + edge.target,
                ..edge
            });
            let pivot = case.add(pivot, into_second_copy);
            case.insert_before(index, Part::PASS);
            case[index].edges.push(Edge::to(pivot));
            let is_after_pivot = |exit| (second_copy..pivot).contains(&exit);
            certain.extend(restricted_to_exits(&case, &is_after_pivot));
        }
        let absent = restricted_to_exits(&without, &|_| true);
        Some(Division { absent, certain })
    }

    /// Narrows the choices of a region until the vertex that holds the occurrence runs exactly
    /// once, or never.
    fn narrow_until_exposed(
        self,
        region: &FlowGraph,
        occurrence: Occurrence,
    ) -> Option<RegionCases> {
        let mut cases = RegionCases::default();
        let mut undecided = vec![region.clone()];
        for _ in 0..MAX_NARROWINGS {
            let Some(graph) = undecided.pop() else {
                return Some(cases);
            };
            let Some(holder) = graph.parts().position(|part| occurrence.is_in(part)) else {
                cases.absent.push(graph);
                continue;
            };
            match Vec::from_iter(self.visit_counts(&graph, holder)?)[..] {
                [Count::Never] => cases.absent.push(graph),
                [Count::Once] => {
                    let division = self.expose(&graph[holder].part, occurrence)?;
                    let in_its_place = |part: Part| {
                        let mut case = graph.clone();
                        case[holder].part = part;
                        case
                    };
                    cases.absent.extend(division.absent.map(in_its_place));
                    cases
                        .certain
                        .extend(division.certain.into_iter().map(in_its_place));
                }
                _ => {
                    let upstream = graph.leading_to(&|index| index == holder);
                    undecided.extend(self.narrow_one_choice(&graph, &upstream)?);
                }
            }
        }
        None
    }

    /// Divides the runs of an unstructured region by one of its choices, for when the choices alone
    /// decide whether it gets stuck.
    pub fn narrow(self, part: &Part) -> Option<[Part; 2]> {
        let &Block::UnstructuredRegion { ref graph, is_open } = part.block()? else {
            return None;
        };
        let may_wait =
            |index: usize| matches!(graph[index].part, Part::Join { .. } | Part::Stuck(_));
        let cases = self.narrow_one_choice(graph, &graph.leading_to(&may_wait))?;
        Some(cases.map(|graph| Block::UnstructuredRegion { graph, is_open }.into()))
    }

    /// Divides the runs at a choice among the `upstream` vertices, which are those that lead to what
    /// matters. The choice must be made at most once, or a run could belong to neither case.
    fn narrow_one_choice(
        self,
        graph: &FlowGraph,
        upstream: &FixedBitSet,
    ) -> Option<[FlowGraph; 2]> {
        let is_choice = |&index: &usize| match graph[index].part {
            Part::Choice(_) => graph[index].edges.len() > 1,
            Part::Split(gate) => gate.is_inclusive && graph[index].edges.len() > 1,
            _ => false,
        };
        let is_made_once = |&index: &usize| {
            let counts = self.visit_counts(graph, index);
            counts.is_some_and(|counts| !counts.contains(&Count::Many))
        };
        let mut choices: Vec<usize> = upstream.ones().filter(is_choice).collect();
        // A choice that can avoid what matters decides the most.
        choices.sort_by_key(|&index| graph.successors(index).all(|next| upstream[next]));
        let index = choices.into_iter().find(is_made_once)?;

        let choice = &graph[index];
        let has_default =
            choice.part != Part::PASS && choice.edges.iter().any(|edge| edge.is_default);
        let (mut chosen, mut others): (Vec<Edge>, Vec<Edge>) = if has_default {
            choice.edges.iter().partition(|edge| edge.is_default)
        } else {
            choice.edges.iter().partition(|edge| upstream[edge.target])
        };
        if others.is_empty() {
            others = chosen.split_off(1);
        }
        let keeping = |edges: &[Edge]| {
            let mut case = graph.clone();
            case[index].edges = edges.to_vec();
            case
        };
        let mut with_chosen = keeping(&chosen);
        if matches!(choice.part, Part::Split(_)) && !chosen[0].is_default {
            // An inclusive split takes some of the chosen edges, alone or beside some of the others.
            let some_chosen = with_chosen.insert_before(index, Part::PASS);
            let some_others = with_chosen.add(Part::Split(Gate::INCLUSIVE), others.clone());
            let edges = [some_chosen, some_others].map(Edge::to);
            let both = with_chosen.add(Part::Split(Gate::PARALLEL), edges);
            with_chosen[index].edges.push(Edge::to(both));
        }
        Some([with_chosen.simplified(), keeping(&others).simplified()])
    }
}
