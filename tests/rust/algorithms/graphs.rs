use crate::{edges_of, random_graph};
use faultline_base::graph::{
    DepthFirst, Predecessors, SearchTree, UNREACHED, distances, dominators, extend_reachable,
    reachable, shortest_path, strong_components,
};
use faultline_models::seeds;
use fixedbitset::FixedBitSet;

/// The length of a shortest path between any two nodes, by Floyd and Warshall.
fn all_distances(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<u32>> {
    let mut lengths = vec![vec![UNREACHED; count]; count];
    for &(source, target) in edges {
        lengths[source][target] = 1;
    }
    for (node, row) in lengths.iter_mut().enumerate() {
        row[node] = 0;
    }
    for via in 0..count {
        for from in 0..count {
            for to in 0..count {
                let detour = lengths[from][via].saturating_add(lengths[via][to]);
                lengths[from][to] = lengths[from][to].min(detour);
            }
        }
    }
    lengths
}

fn for_each_graph(check: impl Fn(&[Vec<usize>], &[Vec<u32>])) {
    for graph in seeds(500).map(random_graph) {
        check(&graph, &all_distances(graph.len(), &edges_of(&graph)));
    }
}

/// The length of a path, which must be one from node 0 to `goal`.
fn length_of(path: &[(usize, usize)], graph: &[Vec<usize>], goal: usize) -> u32 {
    let mut here = 0;
    for &(source, target) in path {
        assert!(
            source == here && graph[source].contains(&target),
            "{graph:?}"
        );
        here = target;
    }
    assert_eq!(here, goal, "{graph:?}");
    path.len() as u32
}

#[test]
fn reachable_nodes_and_their_distances_are_those_of_floyd_and_warshall() {
    for_each_graph(|graph, lengths| {
        let successors = |node: usize| graph[node].clone();
        let expected: Vec<usize> = (0..graph.len())
            .filter(|&node| lengths[0][node] != UNREACHED)
            .collect();
        assert_eq!(
            distances(graph.len(), [0], successors),
            lengths[0],
            "{graph:?}"
        );

        let mut found = Vec::from_iter(reachable([0], successors));
        assert!(
            found.is_sorted_by_key(|&node| lengths[0][node]),
            "{graph:?}"
        );
        found.sort_unstable();
        assert_eq!(found, expected, "{graph:?}");

        let mut members = FixedBitSet::with_capacity(graph.len());
        members.insert(0);
        extend_reachable(&mut members, successors);
        assert_eq!(Vec::from_iter(members.ones()), expected, "{graph:?}");
    });
}

#[test]
fn both_searches_find_a_shortest_path_wherever_there_is_one() {
    for_each_graph(|graph, lengths| {
        let edges = |node: usize| {
            graph[node]
                .iter()
                .map(move |&target| ((node, target), target))
        };
        let mut tree = SearchTree::rooted_at(0);
        while let Some((number, node)) = tree.next_open() {
            for (edge, target) in edges(node) {
                tree.reach(number, edge, target);
            }
        }
        for (goal, &expected) in lengths[0].iter().enumerate() {
            let direct = shortest_path(graph.len(), 0, edges, |node| node == goal);
            let from_tree = tree.nodes().find(&goal).map(|number| tree.path_to(number));
            for path in [direct, from_tree] {
                let length = path.map_or(UNREACHED, |path| length_of(&path, graph, goal));
                assert_eq!(length, expected, "{graph:?}");
            }
        }
    });
}

#[test]
fn the_predecessors_of_a_node_are_the_sources_of_its_edges_in_order() {
    for_each_graph(|graph, _| {
        let reversed = Predecessors::new(graph.len(), |source| {
            graph[source].iter().map(move |&target| (target, source))
        });
        for node in 0..graph.len() {
            let entering = edges_of(graph)
                .into_iter()
                .filter(|&(_, target)| target == node);
            let sources: Vec<usize> = entering.map(|(source, _)| source).collect();
            assert_eq!(reversed.of(node), sources, "{graph:?}");
        }
    });
}

#[test]
fn each_back_edge_closes_a_loop_and_no_loop_is_left_without_them() {
    for_each_graph(|graph, _| {
        let search = DepthFirst::new(graph, 0..graph.len());
        let (back, forward): (Vec<_>, Vec<_>) = edges_of(graph)
            .into_iter()
            .partition(|&(source, target)| search.is_back_edge(source, target));
        let lengths = all_distances(graph.len(), &forward);
        for (source, target) in back {
            assert_ne!(lengths[target][source], UNREACHED, "{graph:?}");
        }
        for (source, target) in forward {
            assert_eq!(lengths[target][source], UNREACHED, "{graph:?}");
        }
    });
}

#[test]
fn a_component_holds_the_nodes_that_reach_each_other_and_follows_what_it_leads_to() {
    for_each_graph(|graph, lengths| {
        let components = strong_components(graph.len(), &mut edges_of(graph).into_iter());
        let position = |node: usize| {
            components
                .iter()
                .position(|members| members.contains(&node))
                .unwrap()
        };
        for (from, row) in lengths.iter().enumerate() {
            for (to, &length) in row.iter().enumerate() {
                let is_mutual = length != UNREACHED && lengths[to][from] != UNREACHED;
                assert_eq!(position(from) == position(to), is_mutual, "{graph:?}");
                assert!(
                    length == UNREACHED || position(to) <= position(from),
                    "{graph:?}"
                );
            }
        }
    });
}

#[test]
fn the_dominators_of_a_node_are_those_without_which_it_is_not_reached() {
    for_each_graph(|graph, lengths| {
        let immediate = dominators(graph.len(), &mut edges_of(graph).into_iter(), 0);
        for removed in 0..graph.len() {
            let mut remaining = edges_of(graph);
            remaining.retain(|&(source, _)| source != removed);
            let without = all_distances(graph.len(), &remaining);
            for node in 0..graph.len() {
                let mut above = std::iter::successors(immediate[node], |&other| immediate[other]);
                let is_lost = lengths[0][node] != UNREACHED && without[0][node] == UNREACHED;
                assert_eq!(above.any(|other| other == removed), is_lost, "{graph:?}");
            }
        }
    });
}
