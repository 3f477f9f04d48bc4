//! Strongly connected components and dominators, from petgraph.
//!
//! The edges come as a trait object, so that petgraph's algorithms are compiled only once.

use petgraph::algo::dominators::simple_fast;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

fn graph_of(count: usize, edges: &mut dyn Iterator<Item = (usize, usize)>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(count, 0);
    for _ in 0..count {
        graph.add_node(());
    }
    for (source, target) in edges {
        graph.add_edge(NodeIndex::new(source), NodeIndex::new(target), ());
    }
    graph
}

/// The largest sets of the nodes `0..count` in which each reaches every other, by Kosaraju's
/// algorithm. A set comes after all those that it leads to.
pub fn strong_components(
    count: usize,
    edges: &mut dyn Iterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    kosaraju_scc(&graph_of(count, edges))
        .into_iter()
        .map(|component| component.into_iter().map(NodeIndex::index).collect())
        .collect()
}

/// For each of the nodes `0..count`, its immediate dominator: the last other node that lies on
/// every path to it from `root`. The root has none, and neither has a node that it does not reach.
/// The algorithm is that of Cooper, Harvey and Kennedy.
pub fn dominators(
    count: usize,
    edges: &mut dyn Iterator<Item = (usize, usize)>,
    root: usize,
) -> Vec<Option<usize>> {
    let graph = graph_of(count, edges);
    let tree = simple_fast(&graph, NodeIndex::new(root));
    graph
        .node_indices()
        .map(|node| tree.immediate_dominator(node).map(NodeIndex::index))
        .collect()
}
