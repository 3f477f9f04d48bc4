//! The general algorithms, each against its definition on seeded random graphs and automata.

mod automata;
mod graphs;
mod layouts;
mod structure;

use fastrand::Rng;

/// The successors of each of 1 to 9 nodes, with loops and parallel edges.
fn random_graph(seed: u64) -> Vec<Vec<usize>> {
    let mut random = Rng::with_seed(seed);
    let count = random.usize(1..10);
    let mut successors = vec![Vec::new(); count];
    for _ in 0..random.usize(0..=2 * count) {
        successors[random.usize(..count)].push(random.usize(..count));
    }
    successors
}

fn edges_of(graph: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let mut edges = Vec::new();
    for (source, targets) in graph.iter().enumerate() {
        edges.extend(targets.iter().map(|&target| (source, target)));
    }
    edges
}
