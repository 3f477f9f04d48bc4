//! Makes an unfolded graph smaller.

use super::outcome::{Class, propagate_classes};
use faultline_base::automata::Partition;
use faultline_bpmn::structure::{FlowGraph, Part};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Gives each vertex its class, and makes one of those that are bisimilar: they have the same part
/// and class, and go on alike. The graph must have no joins of its own, as those count their edges.
pub fn minimized(mut graph: FlowGraph) -> FlowGraph {
    let known: Vec<Option<Class>> = graph.vertices.iter().map(|vertex| vertex.class).collect();
    let classes = propagate_classes(&graph.predecessors(), &known);
    for (vertex, class) in graph.vertices.iter_mut().zip(classes) {
        vertex.class = class;
    }
    let mut graph = graph.simplified();
    let labels = (graph.vertices.iter().enumerate())
        .map(|(index, vertex)| (index == FlowGraph::ENTRY, &vertex.part, vertex.class));
    let partition = Partition::by_key(labels).refined(|index, partition| {
        let edges = graph[index].edges.iter();
        BTreeSet::from_iter(
            edges.map(|edge| (partition.block_of(edge.target), edge.boundary_event)),
        )
    });
    let representatives = partition.representatives();
    for vertex in &mut graph.vertices {
        let mut distinct = FxHashSet::default();
        vertex.edges.retain_mut(|edge| {
            edge.target = representatives[partition.block_of(edge.target)];
            distinct.insert((edge.target, edge.boundary_event, edge.flow))
        });
    }
    graph.simplified()
}

/// The runs that leave by one of the exits that `is_kept`, without classes. `None` if there are
/// none.
pub fn restricted_to_exits(
    graph: &FlowGraph,
    is_kept: &dyn Fn(usize) -> bool,
) -> Option<FlowGraph> {
    let useful = graph.leading_to(&|index| graph[index].part == Part::Exit && is_kept(index));
    if !useful[FlowGraph::ENTRY] {
        return None;
    }
    let mut restricted = graph.clone();
    for vertex in &mut restricted.vertices {
        vertex.edges.retain(|edge| useful[edge.target]);
        vertex.class = None;
    }
    Some(restricted.simplified())
}
