//! The sequences of leaves that a part can run. They are found by compiling it and firing its net,
//! so the unfolding has no semantics of its own.

use super::build::{Builder, Site};
use super::flatten::{Shown, flatten};
use super::graph::{Fate, Graph, Kind, Leaf, UNDECIDED, WIRE, arc};
use super::reduce::spread;
use faultline_base::xml::Ids;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::Data;
use faultline_bpmn::{Model, NodeId, Process};
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::engine::{Budget, Space, explicit};
use faultline_check::net::ElementId;
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeSet;
use std::hash::Hash;

/// What the search of one skeleton may take: some ten thousand steps.
const EFFORT: usize = 1 << 19;
/// The most states of a deterministic automaton that is written out as a process.
const MAX_STATES: usize = 2_000;

/// An automaton that starts in state 0. A step without a leaf is silent.
pub struct Words {
    steps: Vec<Vec<(Option<Leaf>, usize)>>,
    /// For a state where a run can stop, whether it is stuck. To go on silently forever is to be
    /// stuck.
    stops: Vec<Option<bool>>,
}

/// A state of the deterministic automaton.
pub struct Subset {
    pub members: BTreeSet<usize>,
    pub steps: Vec<(Leaf, usize)>,
}

impl Words {
    pub fn of_graph(model: &Model, graph: &Graph, shown: Shown) -> Option<Self> {
        let mut frame = Model::default();
        let process = frame.processes.push(Process::default());
        let mut builder = Builder::new(model, frame, Ids::default());
        builder.graph(
            &flatten(model, graph, Some(shown)),
            Site {
                process,
                parent: None,
                fate: None,
            },
        );
        builder
            .model
            .nodes
            .iter_mut()
            .for_each(|node| node.lane = None);
        let net = compile(&builder.model, &Data::default(), &Options::default())
            .ok()?
            .net;
        let leaf = |element: ElementId| {
            builder
                .leaves
                .get(&NodeId::new(element.index()))
                .copied()
                .filter(|&it| shown(it))
        };
        Some(Self::of_states(
            &reachability_graph(&net.into(), EFFORT, &Budget::default()).ok()?,
            &leaf,
        ))
    }

    pub fn of_states(
        states: &explicit::ReachabilityGraph,
        leaf: &dyn Fn(ElementId) -> Option<Leaf>,
    ) -> Self {
        let net = states.net();
        let letters: Vec<_> = net
            .transitions
            .iter()
            .map(|it| it.label.completes.iter().rev().find_map(|&it| leaf(it)))
            .collect();
        let step = |&edge: &explicit::StepEdge| {
            (letters[states.transition(edge).index()], edge.to as usize)
        };
        let steps = (0..states.states()).map(|at| states.edges(at).iter().map(step).collect());
        let steps: Vec<Vec<(Option<Leaf>, usize)>> = steps.collect();
        let acts = steps.iter().map(|steps| {
            (steps.is_empty() || steps.iter().any(|step| step.0.is_some())).then_some(0)
        });
        let successors: Vec<Vec<usize>> = steps
            .iter()
            .map(|steps| steps.iter().map(|step| step.1).collect())
            .collect();
        let will_act = spread(&successors, &acts.collect::<Vec<_>>());
        let stop = |at: usize| {
            (steps[at].is_empty() || will_act[at].is_none())
                .then(|| net.has_tokens(&states.state(at as u32)))
        };
        Self {
            stops: (0..steps.len()).map(stop).collect(),
            steps,
        }
    }

    /// Folds `step` over every run that stops. Returns the values, each with whether its run is
    /// stuck.
    pub fn fold<T: Copy + Ord + Hash>(
        &self,
        first: T,
        step: impl Fn(T, Leaf) -> T,
    ) -> BTreeSet<(T, bool)> {
        let (mut seen, mut results, mut done) = (IndexSet::from([(0, first)]), BTreeSet::new(), 0);
        while let Some(&(at, value)) = seen.get_index(done) {
            results.extend(self.stops[at].map(|stuck| (value, stuck)));
            seen.extend(
                self.steps[at]
                    .iter()
                    .map(|&(leaf, to)| (to, leaf.map_or(value, |leaf| step(value, leaf)))),
            );
            done += 1;
        }
        results
    }

    /// How often a leaf can run: 0, 1, or 2 for more.
    pub fn counts(&self, counted: impl Fn(Leaf) -> bool) -> BTreeSet<u8> {
        self.fold(0, |count, leaf| (count + u8::from(counted(leaf))).min(2))
            .into_iter()
            .map(|(count, _)| count)
            .collect()
    }

    pub fn stops<'a>(&'a self, subset: &'a Subset) -> impl Iterator<Item = (usize, bool)> + 'a {
        subset
            .members
            .iter()
            .filter_map(|&at| Some((at, self.stops[at]?)))
    }

    pub fn determinized(&self, most: usize) -> Option<Vec<Subset>> {
        let closure = |mut open: Vec<usize>| {
            let mut members = BTreeSet::new();
            while let Some(at) = open.pop() {
                if members.insert(at) {
                    open.extend(
                        self.steps[at]
                            .iter()
                            .filter(|step| step.0.is_none())
                            .map(|step| step.1),
                    );
                }
            }
            members
        };
        let (mut known, mut subsets) = (IndexSet::from([closure(vec![0])]), Vec::new());
        while let Some(members) = known.get_index(subsets.len()).cloned() {
            let mut targets: IndexMap<Leaf, Vec<usize>> = IndexMap::new();
            for &(leaf, to) in members.iter().flat_map(|&at| &self.steps[at]) {
                leaf.into_iter()
                    .for_each(|leaf| targets.entry(leaf).or_default().push(to));
            }
            let mut steps: Vec<_> = targets
                .into_iter()
                .map(|(leaf, to)| (leaf, known.insert_full(closure(to)).0))
                .collect();
            steps.sort_by_key(|(leaf, _)| leaf.node);
            subsets.push(Subset { members, steps });
            if known.len() > most {
                return None;
            }
        }
        Some(subsets)
    }

    /// The same runs by choices alone. `fate` gives that of each state, if it is known.
    pub fn interleaved(&self, fate: &dyn Fn(usize) -> Option<Fate>) -> Option<Graph> {
        let subsets = self.determinized(MAX_STATES)?;
        let mut graph = Graph::default();
        (0..=subsets.len()).for_each(|at| _ = graph.add(WIRE, (at == 0).then_some(arc(1))));
        for (at, subset) in (1..).zip(&subsets) {
            let fates: BTreeSet<Option<Fate>> =
                subset.members.iter().map(|&member| fate(member)).collect();
            graph.0[at].fate = if fates.len() == 1 {
                fates.first().copied().flatten()
            } else {
                Some(UNDECIDED)
            };
            for &(leaf, to) in &subset.steps {
                let task = graph.add(
                    Kind::Leaf(Leaf {
                        bare: true,
                        mark: 0,
                        ..leaf
                    }),
                    [arc(to + 1)],
                );
                graph.0[at].arcs.push(arc(task));
            }
            for (stuck, fate) in self
                .stops(subset)
                .map(|(member, stuck)| (stuck, fate(member)))
                .collect::<BTreeSet<_>>()
            {
                let stop = graph.add(if stuck { Kind::Stuck(None) } else { Kind::Exit }, []);
                graph.0[stop].fate = fate;
                graph.0[at].arcs.push(arc(stop));
            }
        }
        Some(graph.folded())
    }

    /// Whether both have the same sequences, the same finished ones and the same stuck ones. None
    /// if that takes too long.
    pub fn equals(&self, other: &Words, most: usize) -> Option<bool> {
        let (ours, theirs) = (self.determinized(most)?, other.determinized(most)?);
        let stops = |words: &Words, subset| {
            words
                .stops(subset)
                .map(|(_, stuck)| stuck)
                .collect::<BTreeSet<bool>>()
        };
        let (mut pairs, mut done) = (IndexSet::from([(0, 0)]), 0);
        while let Some((a, b)) = pairs
            .get_index(done)
            .map(|&(a, b): &(usize, usize)| (&ours[a], &theirs[b]))
        {
            if stops(self, a) != stops(other, b)
                || !a
                    .steps
                    .iter()
                    .map(|it| it.0)
                    .eq(b.steps.iter().map(|it| it.0))
            {
                return Some(false);
            }
            pairs.extend(a.steps.iter().zip(&b.steps).map(|(a, b)| (a.1, b.1)));
            done += 1;
        }
        Some(true)
    }
}

/// The runs of a tangle, in which only the arrival of a token at vertex `at` shows.
pub fn arrivals(model: &Model, graph: &Graph, at: usize) -> Option<Words> {
    let node = model
        .nodes
        .position(|node| !super::read::ends_abruptly(node))?;
    let mut probed = graph.clone();
    probed.insert_before(
        at,
        Kind::Leaf(Leaf {
            node,
            mark: u32::MAX,
            bare: true,
        }),
    );
    Words::of_graph(model, &probed, &|leaf| leaf.mark == u32::MAX)
}

/// Whether every run of a tangle ends with exactly one token leaving it.
pub fn leaves_once(model: &Model, graph: &Graph) -> bool {
    let exit = graph.0.iter().position(|vertex| vertex.kind == Kind::Exit);
    let words = exit.and_then(|exit| arrivals(model, graph, exit));
    words.is_some_and(|words| {
        words.fold(0, |count: u8, _| (count + 1).min(2)) == BTreeSet::from([(1, false)])
    })
}
