//! Accepted loops in an explicit graph, by its strongly connected components.
//!
//! A *node* is a state of the product with one of its threads. A component of nodes has an accepted
//! loop if one of its inner edges accepts. A fair run ends up in a part of the model that it cannot
//! leave, and takes all of its steps. So under fairness the component, seen as states of the model,
//! must also lack none of their steps.

use super::Thread;
use crate::analysis::Fairness;
use crate::analysis::product::{MonitorPlace, Product};
use crate::engine::explicit::{ReachabilityGraph, StepEdge};
use crate::net::{Step, Valuation};
use faultline_base::graph::{Numbering, SearchTree, strong_components};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The loop through a component with more edges does not try to show them all.
const MOST_EDGES_TOURED: usize = 200;

type NodeId = usize;
type EdgeId = usize;

struct Node {
    state: u32,
    edges: Range<u32>,
}

struct ThreadEdge {
    source: u32,
    target: u32,
    step: StepEdge,
    accepts: bool,
}

pub struct AcceptingComponents {
    nodes: Vec<Node>,
    edges: Vec<ThreadEdge>,
    components: Vec<Vec<NodeId>>,
    fairness: Fairness,
}

impl AcceptingComponents {
    pub fn new(
        graph: &ReachabilityGraph,
        product: &Product,
        rule: &MonitorPlace,
        fairness: Fairness,
    ) -> Self {
        let mut found = Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            components: Vec::new(),
            fairness,
        };
        found.add_threads(graph, rule);
        let edges = found.edges.iter();
        let mut arcs = edges.map(|edge| (edge.source as usize, edge.target as usize));
        let mut components = strong_components(found.nodes.len(), &mut arcs);
        components.retain(|component| {
            let inner = found.inner_edges(component);
            inner.iter().any(|&edge| found.edges[edge].accepts)
                && (fairness == Fairness::Unfair
                    || found.lacks_no_step(graph, product, rule, component, &inner))
        });
        found.components = components;
        found
    }

    fn add_threads(&mut self, graph: &ReachabilityGraph, rule: &MonitorPlace) {
        let monitor = &rule.monitor;
        let value_in = |state: u32| graph.valuation(state).value(rule.place);
        let threads_of_value: Vec<Vec<Thread>> = (0..monitor.values())
            .map(|value| Thread::all_of(monitor, value))
            .collect();
        let mut nodes: Numbering<(u32, Thread)> = Numbering::default();
        for state in 0..graph.states() {
            for &thread in &threads_of_value[value_in(state) as usize] {
                nodes.number((state, thread));
            }
        }
        let mut letters = FxHashMap::default();
        for (source, &(state, thread)) in (0..).zip(nodes.keys()) {
            let value = value_in(state);
            let first_edge = self.edges.len() as u32;
            for &step in graph.edges(state) {
                let input = rule.inputs[graph.transition(step)];
                let letter = *letters.entry((value, input)).or_insert_with(|| {
                    let (_, letter) = monitor.read(monitor.memory(value).facts, input);
                    letter
                });
                thread.follow(&monitor.property.automaton, letter, |next, accepts| {
                    if let Some(target) = nodes.find(&(step.to, next)) {
                        self.edges.push(ThreadEdge {
                            source,
                            target: target as u32,
                            step,
                            accepts,
                        });
                    }
                });
            }
            let edges = first_edge..self.edges.len() as u32;
            self.nodes.push(Node { state, edges });
        }
    }

    /// Among loops of one length, this order picks the one that is shown.
    fn edges_from(&self, node: NodeId) -> impl Iterator<Item = EdgeId> {
        let edges = self.nodes[node].edges.clone();
        edges.rev().map(|edge| edge as usize)
    }

    fn target(&self, edge: EdgeId) -> NodeId {
        self.edges[edge].target as usize
    }

    fn inner_edges(&self, component: &[NodeId]) -> FxHashSet<EdgeId> {
        let members: FxHashSet<NodeId> = component.iter().copied().collect();
        let edges = component.iter().flat_map(|&node| self.edges_from(node));
        edges
            .filter(|&edge| members.contains(&self.target(edge)))
            .collect()
    }

    /// Whether each step of the model in each state of the component is one of its inner edges.
    fn lacks_no_step(
        &self,
        graph: &ReachabilityGraph,
        product: &Product,
        rule: &MonitorPlace,
        component: &[NodeId],
        inner: &FxHashSet<EdgeId>,
    ) -> bool {
        let in_model = |state: u32, edge: StepEdge| {
            let mut step = graph.step(edge);
            step.transition = product.origin[step.transition];
            (graph.key_without(state, rule.place), step)
        };
        let mut taken = FxHashSet::default();
        for &edge in inner {
            let ThreadEdge { source, step, .. } = self.edges[edge];
            taken.insert(in_model(self.nodes[source as usize].state, step));
        }
        component.iter().all(|&node| {
            let state = self.nodes[node].state;
            let is_taken = |&edge: &StepEdge| taken.contains(&in_model(state, edge));
            !graph.is_cut(state) && graph.edges(state).iter().all(is_taken)
        })
    }

    /// The states of the product that lie on an accepted loop.
    pub fn states(&self) -> impl Iterator<Item = u32> {
        let nodes = self.components.iter().flatten();
        nodes.map(|&node| self.nodes[node].state)
    }

    /// An accepted loop from one of [`Self::states`] back to it. Under fairness it takes every step
    /// of a small component.
    pub fn loop_through(&self, graph: &ReachabilityGraph, state: u32) -> Option<Vec<Step>> {
        let (component, start) = self.components.iter().find_map(|component| {
            let mut nodes = component.iter().copied();
            let start = nodes.find(|&node| self.nodes[node].state == state)?;
            Some((component, start))
        })?;
        let inner = self.inner_edges(component);
        let head = |tour: &[EdgeId]| tour.last().map_or(start, |&edge| self.target(edge));

        let mut tour = self.path(start, &inner, &|edge| self.edges[edge].accepts)?;
        if self.fairness == Fairness::Fair && inner.len() <= MOST_EDGES_TOURED {
            while let Some(more) = self.path(head(&tour), &inner, &|edge| !tour.contains(&edge)) {
                tour.extend(more);
            }
        }
        if head(&tour) != start {
            tour.extend(self.path(head(&tour), &inner, &|edge| self.target(edge) == start)?);
        }
        let steps = tour.iter().map(|&edge| graph.step(self.edges[edge].step));
        Some(steps.collect())
    }

    /// A shortest path within `inner` whose last edge is a goal.
    fn path(
        &self,
        start: NodeId,
        inner: &FxHashSet<EdgeId>,
        is_goal: &dyn Fn(EdgeId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let mut tree = SearchTree::rooted_at(start);
        while let Some((number, node)) = tree.next_open() {
            for edge in self.edges_from(node).filter(|edge| inner.contains(edge)) {
                if is_goal(edge) {
                    let mut path = tree.path_to(number);
                    path.push(edge);
                    return Some(path);
                }
                tree.reach(number, edge, self.target(edge));
            }
        }
        None
    }
}
