//! Makes a graph smaller without changing its runs: cuts what is dead, skips what only passes on,
//! folds equal parts.

use super::graph::{Arc, Fate, Graph, Kind, UNDECIDED, Vertex};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub fn reversed(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&to| predecessors[to].push(from));
    }
    predecessors
}

/// Gives each point without a fate the one that all its ways lead to, or `UNDECIDED`. Ways that
/// reach none do not count.
pub fn spread(successors: &[Vec<usize>], seeds: &[Option<Fate>]) -> Vec<Option<Fate>> {
    let (predecessors, mut fates) = (reversed(successors), seeds.to_vec());
    let mut changed: Vec<usize> = (0..seeds.len()).filter(|&at| seeds[at].is_some()).collect();
    while let Some(at) = changed.pop() {
        for &before in predecessors[at]
            .iter()
            .filter(|&&before| seeds[before].is_none())
        {
            let fate = if fates[before].is_none_or(|old| Some(old) == fates[at]) {
                fates[at]
            } else {
                Some(UNDECIDED)
            };
            if std::mem::replace(&mut fates[before], fate) != fate {
                changed.push(before);
            }
        }
    }
    fates
}

impl Graph {
    /// For each vertex, whether one that passes `goal` can be reached from it.
    pub fn reaches(&self, goal: impl Fn(usize, &Vertex) -> bool) -> Vec<bool> {
        let seeds: Vec<_> = self
            .0
            .iter()
            .enumerate()
            .map(|(at, vertex)| goal(at, vertex).then_some(0))
            .collect();
        spread(&self.successors(), &seeds)
            .iter()
            .map(Option::is_some)
            .collect()
    }

    /// The runs that leave by an exit that passes `goal`, if there are any.
    pub fn trimmed(&self, goal: impl Fn(usize, &Vertex) -> bool) -> Option<Graph> {
        let alive = self.reaches(|at, vertex| vertex.kind == Kind::Exit && goal(at, vertex));
        let mut graph = self.clone();
        for vertex in &mut graph.0 {
            vertex.arcs.retain(|arc| alive[arc.to]);
            vertex.fate = None;
        }
        alive[0].then(|| graph.without_wires())
    }

    /// Without what no token can reach. A parallel join that waits for such a part becomes `Stuck`.
    pub fn pruned(mut self) -> Graph {
        let (mut order, mut arrivals) = (
            IndexSet::<usize, FxBuildHasher>::from_iter([0]),
            vec![0; self.0.len()],
        );
        let needs = |kind: &Kind| {
            if let Kind::Join(gate, count) = kind {
                if gate.inclusive { 1 } else { *count }
            } else {
                1
            }
        };
        let mut open = vec![0];
        while let Some(at) = open.pop() {
            for arc in &self.0[at].arcs {
                order.insert(arc.to);
                arrivals[arc.to] += 1;
                open.extend(
                    (arc.to != 0 && arrivals[arc.to] == needs(&self.0[arc.to].kind))
                        .then_some(arc.to),
                );
            }
        }
        let keep = |&at: &usize| {
            let Vertex { kind, arcs, fate } = &mut self.0[at];
            match *kind {
                Kind::Join(gate, _) if arrivals[at] < needs(kind) => Vertex {
                    kind: Kind::Stuck(gate.node),
                    arcs: Vec::new(),
                    fate: *fate,
                },
                _ => {
                    arcs.iter_mut()
                        .for_each(|arc| arc.to = order.get_index_of(&arc.to).unwrap_or_default());
                    Vertex {
                        kind: kind.clone(),
                        arcs: std::mem::take(arcs),
                        fate: *fate,
                    }
                }
            }
        };
        Graph(order.iter().map(keep).collect())
    }

    /// Without the gateways that have nothing to decide or to wait for.
    pub fn without_wires(self) -> Graph {
        let mut graph = self.pruned();
        for before_joins in [false, true] {
            let inflows: Vec<usize> = reversed(&graph.successors()).iter().map(Vec::len).collect();
            let is_idle = |at: usize| match (&graph.0[at].kind, &graph.0[at].arcs[..]) {
                (Kind::Choice(_) | Kind::Split(_), [_]) => true,
                (Kind::Join(..), [_]) => inflows[at] == 1,
                _ => false,
            };
            // What merges before a join must stay one arc, or the join would wait for each part.
            let passes = |at: usize| {
                let next = graph.0[at].arcs.first().filter(|_| is_idle(at))?;
                let at_join = matches!(graph.0[next.to].kind, Kind::Join(..)) && !is_idle(next.to);
                (!at_join || before_joins && inflows[at] == 1).then_some(*next)
            };
            let passed: Vec<Option<Arc>> = (0..graph.0.len()).map(passes).collect();
            for vertex in graph
                .0
                .iter_mut()
                .enumerate()
                .filter(|(at, _)| *at == 0 || passed[*at].is_none())
            {
                for arc in &mut vertex.1.arcs {
                    for _ in 0..passed.len() {
                        let Some(next) = passed[arc.to] else { break };
                        *arc = Arc {
                            to: next.to,
                            flow: arc.flow.or(next.flow),
                            ..*arc
                        };
                    }
                }
            }
            graph = graph.pruned();
        }
        graph
    }

    /// Gives each vertex its fate, and makes one of those that do the same and go on alike. There
    /// must be no joins.
    pub fn folded(mut self) -> Graph {
        let seeds: Vec<Option<Fate>> = self.0.iter().map(|vertex| vertex.fate).collect();
        let fates = spread(&self.successors(), &seeds);
        self.0
            .iter_mut()
            .zip(fates)
            .for_each(|(vertex, fate)| vertex.fate = fate);
        let mut graph = self.without_wires();
        let mut classes = numbered(
            graph
                .0
                .iter()
                .enumerate()
                .map(|(at, vertex)| (at == 0, &vertex.kind, vertex.fate)),
        );
        loop {
            let finer = numbered(graph.0.iter().zip(&classes).map(|(vertex, &class)| {
                let mut ways: Vec<_> = vertex
                    .arcs
                    .iter()
                    .map(|arc| (classes[arc.to], arc.via))
                    .collect();
                ways.sort_unstable();
                ways.dedup();
                (class, ways)
            }));
            if std::mem::replace(&mut classes, finer) == classes {
                break;
            }
        }
        let mut firsts = Vec::new();
        (0..classes.len())
            .for_each(|at| firsts.extend((classes[at] == firsts.len()).then_some(at)));
        for vertex in &mut graph.0 {
            let mut seen = FxHashSet::default();
            vertex
                .arcs
                .iter_mut()
                .for_each(|arc| arc.to = firsts[classes[arc.to]]);
            vertex
                .arcs
                .retain(|arc| seen.insert((arc.to, arc.via, arc.flow)));
        }
        graph.without_wires()
    }
}

/// Equal items get equal numbers, counting from 0 in the order of their first appearance.
pub fn numbered<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut known = IndexSet::<T, FxBuildHasher>::default();
    items.map(|item| known.insert_full(item).0).collect()
}
