//! Control dependencies: what must happen before what, by the nesting of activities and by links.
//! A *control cycle*, which the standard forbids, is a strongly connected component of them.

use crate::tree::{ActivityId, Kind, Link, LinkId, Process};
use faultline_base::graph::{Predecessors, extend_reachable, strong_components};
use fixedbitset::FixedBitSet;

/// A graph with a vertex for the start of each activity, and one for its end.
pub struct Order {
    vertex_count: usize,
    predecessors: Predecessors<usize>,
    /// Each group of links that wait on each other.
    pub cycles: Vec<Vec<LinkId>>,
}

fn start(id: ActivityId) -> usize {
    2 * id.index()
}

fn end(id: ActivityId) -> usize {
    2 * id.index() + 1
}

fn link_edge(link: &Link) -> Option<(usize, usize)> {
    Some((end(link.source?), start(link.target?)))
}

fn edges(process: &Process) -> Vec<(usize, usize)> {
    let mut edges = Vec::new();
    for (id, activity) in process.activities.iter_enumerated() {
        edges.push((start(id), end(id)));
        if let Some(parent) = activity.parent {
            edges.extend([(start(parent), start(id)), (end(id), end(parent))]);
        }
        match &activity.kind {
            Kind::Sequence(children) => {
                edges.extend(
                    children
                        .windows(2)
                        .map(|pair| (end(pair[0]), start(pair[1]))),
                );
            }
            Kind::Pick(arms) => {
                edges.extend(arms.iter().map(|&(event, body)| (end(event), start(body))));
            }
            _ => {}
        }
    }
    edges.extend(process.links.iter().filter_map(link_edge));
    edges
}

impl Order {
    pub fn new(process: &Process) -> Self {
        let vertex_count = 2 * process.activities.len();
        let edges = edges(process);
        let components = strong_components(vertex_count, &mut edges.iter().copied());
        let mut component_of = vec![0; vertex_count];
        for (number, component) in components.iter().enumerate() {
            for &vertex in component {
                component_of[vertex] = number;
            }
        }
        let mut cycles = vec![Vec::new(); components.len()];
        for (id, link) in process.links.iter_enumerated() {
            if let Some((from, to)) = link_edge(link)
                && component_of[from] == component_of[to]
            {
                cycles[component_of[to]].push(id);
            }
        }
        cycles.retain(|links| !links.is_empty());
        let mut successors = vec![Vec::new(); vertex_count];
        for (from, to) in edges {
            successors[from].push(to);
        }
        let predecessors = Predecessors::new(vertex_count, |from| {
            successors[from].iter().map(move |&to| (to, from))
        });
        Self {
            vertex_count,
            predecessors,
            cycles,
        }
    }

    /// The activities that have started before this one can end.
    pub fn before(&self, id: ActivityId) -> FixedBitSet {
        let mut vertices = FixedBitSet::with_capacity(self.vertex_count);
        vertices.insert(end(id));
        extend_reachable(&mut vertices, |vertex| {
            self.predecessors.of(vertex).iter().copied()
        });
        vertices.ones().map(|vertex| vertex / 2).collect()
    }
}
