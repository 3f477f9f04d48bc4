//! The sequences of leaves that a model or a part of it can run, as a finite automaton.
//!
//! Those of a part are found by building it as a model, compiling that, and firing its net. So the
//! unfolding has no semantics of its own.

use super::build::{Builder, Site};
use super::flatten::{LeafFilter, skeleton};
use super::minimize::minimized;
use super::outcome::{Class, Ending, UNDECIDED};
use faultline_base::automata::{Subset, determinize};
use faultline_base::graph::{Numbering, Predecessors, extend_reachable, reachable};
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::structure::{Edge, FlowGraph, Leaf, Part};
use faultline_bpmn::{Model, NodeId, Process};
use faultline_check::engine::explicit::{ReachabilityGraph, reachability_graph};
use faultline_check::engine::{Budget, Space};
use faultline_check::net::{ElementId, Net};
use fixedbitset::FixedBitSet;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

/// What the search of a whole model may take: some hundred thousand steps.
pub const MODEL_EFFORT: usize = 1 << 23;
/// What the search of one part may take: some ten thousand steps.
const PART_EFFORT: usize = 1 << 19;
/// The most states of a deterministic automaton that is written out as a process.
const MAX_WRITTEN_STATES: usize = 2_000;
/// The most states of the deterministic automata that are compared.
const MAX_COMPARED_STATES: usize = 50_000;

/// Gives the leaf that shows in a run when an element completes.
pub type LeafOf<'a> = &'a dyn Fn(ElementId) -> Option<Leaf>;

/// A nondeterministic automaton that starts in state 0. A step without a leaf is silent.
pub struct Runs {
    steps: Vec<Vec<(Option<Leaf>, usize)>>,
    /// For each state in which a run stops, how.
    endings: Vec<Option<Ending>>,
}

/// How often something happens in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Count {
    Never,
    Once,
    Many,
}

impl Count {
    fn plus_one(self) -> Self {
        match self {
            Self::Never => Self::Once,
            Self::Once | Self::Many => Self::Many,
        }
    }
}

impl Runs {
    /// `None` if the net has too many states.
    pub fn of_net(net: &Rc<Net>, leaf_of: LeafOf, budget: &Budget) -> Option<Self> {
        let states = reachability_graph(net, MODEL_EFFORT, budget).ok()?;
        Some(Self::of_states(&states, leaf_of))
    }

    /// State `i` of the automaton is state `i` of the graph.
    pub fn of_states(states: &ReachabilityGraph, leaf_of: LeafOf) -> Self {
        let net = states.net();
        let mut leaves = Vec::new();
        for transition in &net.transitions {
            let mut completed = transition.label.completes.iter().rev();
            leaves.push(completed.find_map(|&element| leaf_of(element)));
        }
        let mut steps: Vec<Vec<(Option<Leaf>, usize)>> = Vec::new();
        for state in 0..states.states() {
            let edges = states.edges(state).iter();
            let own =
                edges.map(|&edge| (leaves[states.transition(edge).index()], edge.to as usize));
            steps.push(own.collect());
        }
        let can_progress = can_progress(&steps);
        let mut endings = vec![None; steps.len()];
        for (state, ending) in endings.iter_mut().enumerate() {
            if steps[state].is_empty() || !can_progress[state] {
                *ending = Some(if net.has_tokens(&states.state(state as u32)) {
                    Ending::Stuck
                } else {
                    Ending::Finished
                });
            }
        }
        Self { steps, endings }
    }

    /// Folds `step` over every run that stops. Returns the values, each with its run's ending.
    /// There must be finitely many values.
    pub fn fold<T: Copy + Ord + Hash>(
        &self,
        first: T,
        step: impl Fn(T, Leaf) -> T,
    ) -> BTreeSet<(T, Ending)> {
        let step = &step;
        let product = reachable([(0, first)], |(state, value): (usize, T)| {
            let steps = self.steps[state].iter();
            steps.map(move |&(leaf, target)| (target, leaf.map_or(value, |leaf| step(value, leaf))))
        });
        product
            .into_iter()
            .filter_map(|(state, value)| Some((value, self.endings[state]?)))
            .collect()
    }

    /// How often such leaves run, over all runs that stop.
    pub fn counts(&self, is_counted: impl Fn(Leaf) -> bool) -> BTreeSet<Count> {
        let ends = self.fold(Count::Never, |count, leaf| {
            if is_counted(leaf) {
                count.plus_one()
            } else {
                count
            }
        });
        ends.into_iter().map(|(count, _)| count).collect()
    }

    /// The steps of each state are in the order of their nodes.
    fn determinized(&self, max_states: usize) -> Option<Vec<Subset<Leaf>>> {
        let mut subsets = determinize(&self.steps, max_states)?;
        for subset in &mut subsets {
            subset.steps.sort_by_key(|(leaf, _)| leaf.node);
        }
        Some(subsets)
    }

    /// The same runs as a graph of choices, without concurrency. `class_of` gives that of each
    /// state, if it is known. `None` if the graph would be too large.
    pub fn as_choices(&self, class_of: &dyn Fn(usize) -> Option<Class>) -> Option<FlowGraph> {
        let subsets = self.determinized(MAX_WRITTEN_STATES)?;
        // After the entry comes a choice for each subset.
        let choice_for = |subset: usize| subset + 1;
        let mut graph = FlowGraph::default();
        graph.add(Part::PASS, [Edge::to(choice_for(0))]);
        for _ in &subsets {
            graph.add(Part::PASS, []);
        }
        for (number, Subset { members, steps }) in subsets.iter().enumerate() {
            let choice = choice_for(number);
            let class = class_of(members[0]);
            let is_settled = members.iter().all(|&member| class_of(member) == class);
            graph[choice].class = if is_settled { class } else { Some(UNDECIDED) };
            for &(leaf, target) in steps {
                let part = Part::Leaf(Leaf::bare(leaf.node));
                let task = graph.add(part, [Edge::to(choice_for(target))]);
                graph[choice].edges.push(Edge::to(task));
            }
            let stops: BTreeSet<(Ending, Option<Class>)> = members
                .iter()
                .filter_map(|&member| Some((self.endings[member]?, class_of(member))))
                .collect();
            for (ending, class) in stops {
                let part = match ending {
                    Ending::Finished => Part::Exit,
                    Ending::Stuck => Part::Stuck(None),
                };
                let stop = graph.add(part, []);
                graph[stop].class = class;
                graph[choice].edges.push(Edge::to(stop));
            }
        }
        Some(minimized(graph))
    }

    /// Whether both are known to have the same sequences, the same finished ones and the same stuck
    /// ones. It is false also where they are too large to compare.
    pub fn surely_equal(&self, other: &Runs) -> bool {
        let Some(ours) = self.determinized(MAX_COMPARED_STATES) else {
            return false;
        };
        let Some(theirs) = other.determinized(MAX_COMPARED_STATES) else {
            return false;
        };
        let offers = |runs: &Runs, subset: &Subset<Leaf>| {
            let leaves = subset.steps.iter().map(|&(leaf, _)| leaf);
            let members = subset.members.iter();
            let endings = members.filter_map(|&member| runs.endings[member]);
            (Vec::from_iter(leaves), BTreeSet::from_iter(endings))
        };
        let mut pairs = Numbering::starting_at((0, 0));
        while let Some((_, (our, their))) = pairs.next_open() {
            if offers(self, &ours[our]) != offers(other, &theirs[their]) {
                return false;
            }
            for (&(_, our), &(_, their)) in ours[our].steps.iter().zip(&theirs[their].steps) {
                pairs.number((our, their));
            }
        }
        true
    }
}

/// The states from which a visible step or a dead end can be reached. From any other, a run goes on
/// silently forever.
fn can_progress(steps: &[Vec<(Option<Leaf>, usize)>]) -> FixedBitSet {
    let mut found = FixedBitSet::with_capacity(steps.len());
    for (state, own) in steps.iter().enumerate() {
        found.set(
            state,
            own.is_empty() || own.iter().any(|(leaf, _)| leaf.is_some()),
        );
    }
    let predecessors = Predecessors::new(steps.len(), |source| {
        steps[source]
            .iter()
            .map(move |&(_, target)| (target, source))
    });
    extend_reachable(&mut found, |state| predecessors.of(state).iter().copied());
    found
}

/// Finds the runs of parts of one model. Each answer is `None` where the search was cut short.
#[derive(Clone, Copy)]
pub struct RunFinder<'a> {
    pub model: &'a Model,
    pub budget: &'a Budget,
}

impl RunFinder<'_> {
    pub fn of_part(self, part: &Part, is_visible: LeafFilter) -> Option<Runs> {
        self.of_graph(&FlowGraph::sequence([part.clone()]), is_visible)
    }

    fn of_graph(self, graph: &FlowGraph, is_visible: LeafFilter) -> Option<Runs> {
        let mut frame = Model::default();
        let process = frame.processes.push(Process::default());
        let mut builder = Builder::new(self.model, frame);
        builder.graph(
            &skeleton(self.model, graph, is_visible),
            Site::top_of(process),
        );
        for node in &mut builder.model.nodes {
            node.lane = None;
        }
        let compiled = compile(&builder.model, &Data::default(), &Options::default()).ok()?;
        let states = reachability_graph(&compiled.net.into(), PART_EFFORT, self.budget).ok()?;
        Some(Runs::of_states(&states, &|element| {
            let leaf = *builder.leaves.get(&NodeId::new(element.index()))?;
            is_visible(leaf).then_some(leaf)
        }))
    }

    /// The runs of a graph in which nothing shows but the arrival of a token at one vertex.
    fn visits(self, graph: &FlowGraph, vertex: usize) -> Option<Runs> {
        const PROBE: Option<u32> = Some(u32::MAX);
        // A leaf needs a node, and any will do that lets other tokens be.
        let node = self.model.nodes.position(|node| !node.ends_abruptly())?;
        let probe = Leaf {
            mark: PROBE,
            ..Leaf::bare(node)
        };
        let mut probed = graph.clone();
        probed.insert_before(vertex, Part::Leaf(probe));
        self.of_graph(&probed, &|leaf| leaf.mark == PROBE)
    }

    /// How often a token can arrive at the vertex in one run.
    pub fn visit_counts(self, graph: &FlowGraph, vertex: usize) -> Option<BTreeSet<Count>> {
        Some(self.visits(graph, vertex)?.counts(|_| true))
    }

    /// Whether every run is known to finish, with exactly one token leaving the graph.
    pub fn emits_one_token(self, graph: &FlowGraph) -> bool {
        let exit = graph.parts().position(|part| *part == Part::Exit);
        let Some(runs) = exit.and_then(|exit| self.visits(graph, exit)) else {
            return false;
        };
        let ends = runs.fold(Count::Never, |count, _| count.plus_one());
        ends == BTreeSet::from([(Count::Once, Ending::Finished)])
    }
}
