//! What must happen before what, by the nesting of activities and by links.

use super::tree::{ActivityId, Kind, LinkId, Process};
use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

/// A graph with a vertex for the start of each activity, and one for its end.
pub struct Order {
    graph: DiGraph<(), ()>,
    /// Each group of links that wait on each other.
    pub cycles: Vec<Vec<LinkId>>,
}

fn start(id: ActivityId) -> NodeIndex {
    NodeIndex::new(2 * id.index())
}

fn end(id: ActivityId) -> NodeIndex {
    NodeIndex::new(2 * id.index() + 1)
}

impl Order {
    pub fn new(process: &Process) -> Self {
        let mut edges = Vec::new();
        for (id, activity) in process.activities.iter_enumerated() {
            edges.push((start(id), end(id)));
            edges.extend(
                activity
                    .parent
                    .into_iter()
                    .flat_map(|it| [(start(it), start(id)), (end(id), end(it))]),
            );
            match &activity.kind {
                Kind::Sequence(parts) => {
                    edges.extend(parts.windows(2).map(|pair| (end(pair[0]), start(pair[1]))))
                }
                Kind::Pick(arms) => {
                    edges.extend(arms.iter().map(|&(event, body)| (end(event), start(body))))
                }
                _ => {}
            }
        }
        let ends = |link: LinkId| {
            Some((
                end(process.links[link].source?),
                start(process.links[link].target?),
            ))
        };
        let graph = DiGraph::from_edges(
            edges
                .into_iter()
                .chain(process.links.indices().filter_map(ends)),
        );
        let mut group = vec![0; graph.node_count()];
        for (number, vertices) in kosaraju_scc(&graph).into_iter().enumerate() {
            vertices
                .into_iter()
                .for_each(|vertex| group[vertex.index()] = number);
        }
        let on_cycle = |link| {
            let (from, to) = ends(link)?;
            (group[from.index()] == group[to.index()]).then_some((group[to.index()], link))
        };
        let mut links: Vec<(usize, LinkId)> =
            process.links.indices().filter_map(on_cycle).collect();
        links.sort_unstable();
        let cycles = links
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| same.iter().map(|it| it.1).collect())
            .collect();
        Self { graph, cycles }
    }

    /// The activities that have started before this one can end.
    pub fn before(&self, id: ActivityId) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.graph.node_count() / 2);
        let mut search = Dfs::new(&self.graph, end(id));
        while let Some(vertex) = search.next(Reversed(&self.graph)) {
            found.insert(vertex.index() / 2);
        }
        found
    }
}
