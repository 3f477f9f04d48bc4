//! Finds the endless runs that violate a rule.
//!
//! A counted run ends up in a part of the model that it cannot leave, and takes all of its steps.
//! So a strongly connected component of the product violates the rule if it accepts and, seen as
//! states of the model, lacks none of their steps. With `unfair`, accepting is enough.

use super::monitor::Memory;
use super::product::{Product, Watch};
use crate::engine::explicit::{ReachabilityGraph, StepEdge};
use crate::net::{Cells, Step};
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A loop that would have to be longer to show every step of its component shows only a short
/// round.
const LONGEST_TOUR: usize = 200;

/// The automaton state of a thread that takes only invisible steps, and so has empty steps forever.
const SILENT: u32 = u32::MAX;

pub struct Cycles {
    /// A node is a state of the product with one state of the automaton. An edge knows whether it
    /// accepts.
    threads: DiGraph<u32, (StepEdge, bool)>,
    violating: Vec<Vec<NodeIndex>>,
}

impl Cycles {
    pub fn new(graph: &ReachabilityGraph, product: &Product, watch: &Watch, unfair: bool) -> Self {
        let (monitor, automaton) = (&watch.monitor, &watch.monitor.property.automaton);
        let memories: Vec<Memory> = (0..monitor.values())
            .map(|value| monitor.memory(value))
            .collect();
        let silent: Vec<bool> = (0..monitor.values())
            .map(|value| monitor.accepts_silence(value, false))
            .collect();
        let mut nodes: IndexSet<(u32, u32), FxBuildHasher> = IndexSet::default();
        for state in 0..graph.states() {
            let value = graph.cells(state).value(watch.place);
            let threads = memories[value as usize]
                .states
                .iter()
                .copied()
                .chain(silent[value as usize].then_some(SILENT));
            nodes.extend(
                threads
                    .filter(|_| !monitor.has_accepted(value))
                    .map(|thread| (state, thread)),
            );
        }
        let mut threads = DiGraph::with_capacity(nodes.len(), 0);
        nodes
            .iter()
            .for_each(|&(state, _)| _ = threads.add_node(state));
        let mut letters = FxHashMap::default();
        for (from, &(state, thread)) in nodes.iter().enumerate() {
            let value = graph.cells(state).value(watch.place) as usize;
            for &edge in graph.edges(state) {
                let sight = watch.sights[graph.transition(edge)] as usize;
                let letter = *letters.entry((value, sight)).or_insert_with(|| {
                    monitor.read(memories[value].facts, monitor.sights[sight]).1
                });
                let mut link = |next: u32, accepts: bool| {
                    let to = nodes.get_index_of(&(edge.to, next));
                    to.map(|to| {
                        threads.add_edge(NodeIndex::new(from), NodeIndex::new(to), (edge, accepts))
                    });
                };
                match letter {
                    None => link(thread, thread == SILENT),
                    Some(_) if thread == SILENT => {}
                    Some(letter) => automaton
                        .successors(thread, letter)
                        .for_each(|next| link(next, automaton.states[next as usize].accepting)),
                }
            }
        }
        let mut cycles = Self {
            threads,
            violating: Vec::new(),
        };
        let violates = |component: &Vec<NodeIndex>| {
            let inner = cycles.inner_edges(component);
            inner.iter().any(|&edge| cycles.threads[edge].1)
                && (unfair || cycles.lacks_no_step(graph, product, watch, component, &inner))
        };
        cycles.violating = kosaraju_scc(&cycles.threads)
            .into_iter()
            .filter(violates)
            .collect();
        cycles
    }

    fn inner_edges(&self, component: &[NodeIndex]) -> Vec<EdgeIndex> {
        let members: FxHashSet<NodeIndex> = component.iter().copied().collect();
        let edges = component.iter().flat_map(|&node| self.threads.edges(node));
        edges
            .filter(|edge| members.contains(&edge.target()))
            .map(|edge| edge.id())
            .collect()
    }

    fn lacks_no_step(
        &self,
        graph: &ReachabilityGraph,
        product: &Product,
        watch: &Watch,
        component: &[NodeIndex],
        inner: &[EdgeIndex],
    ) -> bool {
        let of_model = |state: u32, edge: StepEdge| {
            let step = Step {
                transition: product.origin[graph.transition(edge)],
                ..graph.step(edge)
            };
            (graph.without(state, watch.place), step)
        };
        let source = |edge| {
            self.threads
                .edge_endpoints(edge)
                .map_or(0, |(source, _)| self.threads[source])
        };
        let taken: FxHashSet<_> = inner
            .iter()
            .map(|&edge| of_model(source(edge), self.threads[edge].0))
            .collect();
        component
            .iter()
            .map(|&node| self.threads[node])
            .all(|state| {
                !graph.is_cut(state)
                    && graph
                        .edges(state)
                        .iter()
                        .all(|&edge| taken.contains(&of_model(state, edge)))
            })
    }

    /// The states of the product that lie on a violating loop.
    pub fn states(&self) -> impl Iterator<Item = u32> {
        self.violating
            .iter()
            .flatten()
            .map(|&node| self.threads[node])
    }

    /// A violating loop from one of [`Cycles::states`] back to it. With `whole`, it takes every
    /// step that it can.
    pub fn round(&self, graph: &ReachabilityGraph, state: u32, whole: bool) -> Option<Vec<Step>> {
        let entry = |component: &Vec<NodeIndex>| {
            component
                .iter()
                .copied()
                .find(|&node| self.threads[node] == state)
        };
        let (component, start) = self
            .violating
            .iter()
            .find_map(|component| Some((component, entry(component)?)))?;
        let inner: FxHashSet<EdgeIndex> = self.inner_edges(component).into_iter().collect();
        let mut tour = self.path(start, &inner, |edge| self.threads[edge].1)?;
        let head = |tour: &[EdgeIndex]| {
            self.threads
                .edge_endpoints(*tour.last()?)
                .map(|(_, target)| target)
        };
        if whole && inner.len() <= LONGEST_TOUR {
            while let Some(more) = self.path(head(&tour)?, &inner, |edge| !tour.contains(&edge)) {
                tour.extend(more);
            }
        }
        if head(&tour)? != start {
            tour.extend(self.path(head(&tour)?, &inner, |edge| head(&[edge]) == Some(start))?);
        }
        Some(
            tour.into_iter()
                .map(|edge| graph.step(self.threads[edge].0))
                .collect(),
        )
    }

    /// A shortest path within `inner` whose last edge passes the test.
    fn path(
        &self,
        from: NodeIndex,
        inner: &FxHashSet<EdgeIndex>,
        is_goal: impl Fn(EdgeIndex) -> bool,
    ) -> Option<Vec<EdgeIndex>> {
        let mut came_by: FxHashMap<NodeIndex, Option<(NodeIndex, EdgeIndex)>> =
            FxHashMap::from_iter([(from, None)]);
        let mut open = VecDeque::from([from]);
        while let Some(node) = open.pop_front() {
            for edge in self
                .threads
                .edges(node)
                .filter(|edge| inner.contains(&edge.id()))
            {
                if is_goal(edge.id()) {
                    let back =
                        std::iter::successors(Some((node, edge.id())), |(node, _)| came_by[node]);
                    let mut path: Vec<EdgeIndex> = back.map(|(_, edge)| edge).collect();
                    path.reverse();
                    return Some(path);
                }
                came_by.entry(edge.target()).or_insert_with(|| {
                    open.push_back(edge.target());
                    Some((node, edge.id()))
                });
            }
        }
        None
    }
}
