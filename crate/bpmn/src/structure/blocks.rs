//! Shuts each split of a flat graph, with all that runs concurrently after it, into a block.
//!
//! The blocks are single-entry single-exit regions, as in a process structure tree, but only
//! concurrency makes one. They are found by recursive descent. From a split, each branch is
//! *traced*: copied vertex by vertex up to the next join, with each split on the way replaced by
//! its own block. If all branches come to the same join, or all end, and their tokens meet at no
//! other join, the split opens a [`Fork`]. Otherwise it opens an unstructured region.

use super::nesting::InnerFork;
use super::{Block, Edge, FlowGraph, Fork, Gate, Leaf, Part, Reading};
use faultline_base::graph::Predecessors;
use rustc_hash::{FxHashMap, FxHashSet};

/// An edge of the flat graph at which a trace stopped.
#[derive(Clone, Copy)]
pub struct Border {
    pub source: usize,
    pub target: usize,
}

/// What stands in a trace for one vertex of the flat graph, or for a block of them.
#[derive(Clone)]
struct Piece {
    part: Part,
    /// The edges of the flat graph that lead on. `None` for an open block.
    onward: Option<Vec<Edge>>,
    /// The vertices that it stands for. The last is the source of `onward`.
    members: Vec<usize>,
}

/// What a token meets from some edge on.
struct Trace {
    graph: FlowGraph,
    /// The vertices of the flat graph that it covers.
    members: Vec<usize>,
    borders: Vec<Border>,
    /// Whether the token can end in it.
    can_end: bool,
}

/// How far a trace goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// To the ends. There is only one token, so it passes an inclusive join, and a parallel join
    /// never fires.
    Scope,
    /// Up to the next joins.
    Branch,
    /// To the ends, or until it leaves the vertex `last`. It keeps the splits and joins that do not
    /// pair up.
    Region { last: Option<usize> },
}

struct BlockFinder<'a> {
    reading: &'a Reading<'a>,
    flat: &'a FlowGraph,
    predecessors: Predecessors<usize>,
    /// By their splits. `None` for one that opens no fork, or is being traced right now.
    forks: FxHashMap<usize, Option<Piece>>,
    regions: FxHashMap<usize, Piece>,
    inner_forks: Vec<InnerFork>,
    depth: usize,
}

pub fn find_blocks(reading: &Reading, mut flat: FlowGraph) -> FlowGraph {
    let mut levels_left = reading.max_shared_levels;
    loop {
        let mut finder = BlockFinder {
            reading,
            flat: &flat,
            predecessors: flat.predecessors(),
            forks: FxHashMap::default(),
            regions: FxHashMap::default(),
            inner_forks: Vec::new(),
            depth: 0,
        };
        let entry = FlowGraph::ENTRY;
        let trace = finder.trace(entry, Edge::to(entry), Extent::Scope);
        let inner_forks = finder.inner_forks;
        if inner_forks.is_empty() || levels_left == 0 {
            return trace.graph.simplified();
        }
        for fork in &inner_forks {
            fork.separate(&mut flat);
        }
        flat = flat.simplified();
        levels_left -= 1;
    }
}

impl BlockFinder<'_> {
    /// Follows the edge `first`, which leaves the vertex `start`.
    fn trace(&mut self, start: usize, first: Edge, extent: Extent) -> Trace {
        let mut trace = Trace {
            graph: FlowGraph::skip(),
            members: Vec::new(),
            borders: Vec::new(),
            can_end: false,
        };
        let exit = trace.graph.vertex_count() - 1;
        let mut copies = FxHashMap::default();
        // Each copy that lacks its edges, with their source in the flat graph.
        let mut unfinished = vec![(FlowGraph::ENTRY, start, vec![first])];
        while let Some((copy, source, mut edges)) = unfinished.pop() {
            for edge in &mut edges {
                let target = edge.target;
                let is_border = match extent {
                    Extent::Scope => false,
                    Extent::Branch => self.flat[target].part.is_join(),
                    Extent::Region { last } => copy != FlowGraph::ENTRY && last == Some(source),
                };
                edge.target = if is_border {
                    trace.borders.push(Border { source, target });
                    exit
                } else if self.flat[target].part == Part::Exit {
                    trace.can_end = true;
                    exit
                } else if let Some(&known) = copies.get(&target) {
                    known
                } else {
                    let piece = self.piece(target, extent);
                    let new = trace.graph.add(piece.part, [Edge::to(exit)]);
                    match piece.onward.zip(piece.members.last()) {
                        Some((onward, &last)) => unfinished.push((new, last, onward)),
                        None => trace.can_end = true,
                    }
                    trace.members.extend(piece.members);
                    copies.insert(target, new);
                    new
                };
            }
            trace.graph[copy].edges = edges;
        }
        trace
    }

    fn piece(&mut self, index: usize, extent: Extent) -> Piece {
        let vertex = &self.flat[index];
        let single = |part: Part, edges: &[Edge]| Piece {
            part,
            onward: Some(edges.to_vec()),
            members: vec![index],
        };
        let unchanged = || single(vertex.part.clone(), &vertex.edges);
        match (&vertex.part, extent) {
            (&Part::Split(gate), Extent::Region { .. }) => {
                let closed = self.fork(index, gate).filter(|fork| fork.onward.is_some());
                closed.unwrap_or_else(unchanged)
            }
            (&Part::Split(gate), _) => self.fork(index, gate).unwrap_or_else(|| self.region(index)),
            (Part::Join { gate, .. }, Extent::Scope) if gate.is_inclusive => {
                single(Part::PASS, &vertex.edges)
            }
            (Part::Join { gate, .. }, Extent::Scope) => single(Part::Stuck(gate.node), &[]),
            _ => unchanged(),
        }
    }

    /// Whether tokens enter these vertices only through `entry`.
    fn has_single_entry(&self, entry: usize, members: &[usize]) -> bool {
        let inside: FxHashSet<usize> = members.iter().copied().chain([entry]).collect();
        members.iter().all(|&member| {
            let mut sources = self.predecessors.of(member).iter();
            member == entry || sources.all(|source| inside.contains(source))
        })
    }

    fn fork(&mut self, split: usize, gate: Gate) -> Option<Piece> {
        if !self.forks.contains_key(&split) && self.depth < self.reading.max_depth {
            self.forks.insert(split, None);
            self.depth += 1;
            let found = self.find_fork(split, gate);
            self.depth -= 1;
            self.forks.insert(split, found);
        }
        self.forks.get(&split).cloned().flatten()
    }

    /// A branch whose one token comes to one input of a join, or else ends, and disturbs no other.
    fn branch(&mut self, split: usize, first: Edge) -> Option<Trace> {
        let trace = self.trace(split, first, Extent::Branch);
        let ways_out = trace.borders.len() + usize::from(trace.can_end);
        let has_one_way_out = if self.reading.allows_endless_branches {
            ways_out <= 1
        } else {
            ways_out == 1 && trace.graph.can_always_exit()
        };
        let ends_abruptly = |leaf: Leaf| self.reading.model.nodes[leaf.node].ends_abruptly();
        let disturbs = |part: &Part| part.may_deadlock() || part.leaf().is_some_and(ends_abruptly);
        // Branches that come to no join may share vertices. See `are_independent`.
        let is_sound = has_one_way_out
            && !trace.graph.any(&disturbs)
            && !trace.members.contains(&split)
            && (trace.borders.is_empty() || self.has_single_entry(split, &trace.members));
        is_sound.then_some(trace)
    }

    /// Whether no join lies on two of the branches. Each gets its own copy of what they share, and
    /// a copy of a join would never pair the token of one branch with that of another.
    fn are_independent(&self, branches: &[Trace]) -> bool {
        let mut earlier_joins = FxHashSet::default();
        for branch in branches {
            let mut joins = branch.members.clone();
            joins.retain(|&member| self.flat[member].part.is_join());
            if joins.iter().any(|join| earlier_joins.contains(join)) {
                return false;
            }
            earlier_joins.extend(joins);
        }
        true
    }

    fn find_fork(&mut self, split: usize, gate: Gate) -> Option<Piece> {
        let first_edges = self.flat[split].edges.iter();
        let traces: Vec<Option<Trace>> =
            first_edges.map(|&edge| self.branch(split, edge)).collect();
        let borders: Vec<Option<Border>> = traces
            .iter()
            .map(|trace| trace.as_ref()?.borders.first().copied())
            .collect();
        if let Some(inner) = InnerFork::find(self.flat, split, &borders) {
            self.inner_forks.push(inner);
            return None;
        }
        let traces: Vec<Trace> = traces.into_iter().collect::<Option<_>>()?;
        let join_of = |border: &Option<Border>| border.map(|border| border.target);
        let join = join_of(&borders[0]);
        if borders.iter().any(|border| join_of(border) != join) || !self.are_independent(&traces) {
            return None;
        }
        let mut fork = Fork {
            split: gate,
            join: None,
            is_open: join.is_none(),
            branches: Vec::new(),
        };
        if let Some(join) = join
            && let Part::Join { gate: closing, .. } = self.flat[join].part
        {
            if !closing.can_close(gate) || self.predecessors.of(join).len() != traces.len() {
                return None;
            }
            if closing.is_inclusive == gate.is_inclusive {
                fork.join = closing.node;
            }
        }
        let mut members = vec![split];
        for trace in traces {
            members.extend(trace.members);
            fork.branches.push(trace.graph);
        }
        members.extend(join);
        Some(Piece {
            part: with_default_apart(fork),
            onward: join.map(|join| vec![self.flat[join].edges[0]]),
            members,
        })
    }

    /// The first region after a split from which exactly one token comes out, or else all the rest.
    fn region(&mut self, split: usize) -> Piece {
        if let Some(known) = self.regions.get(&split) {
            return known.clone();
        }
        let rest = self.trace(split, Edge::to(split), Extent::Region { last: None });
        let mut candidates = rest.members.iter();
        let closed = candidates.find_map(|&last| self.closed_region(split, last));
        let region = closed.unwrap_or_else(|| Piece {
            part: Part::from(Block::UnstructuredRegion {
                graph: rest.graph.pruned(),
                is_open: true,
            }),
            onward: None,
            members: rest.members,
        });
        // The traces above may have come back to this split, and then their answer stands.
        self.regions.entry(split).or_insert(region).clone()
    }

    /// The region from `split` to `last`, if it has one entry and emits one token.
    fn closed_region(&mut self, split: usize, last: usize) -> Option<Piece> {
        let emits_one_token = self.reading.emits_one_token?;
        let [onward] = self.flat[last].edges[..] else {
            return None;
        };
        if self.predecessors.of(last).len() < 2 {
            return None;
        }
        let mut trace = self.trace(split, Edge::to(split), Extent::Region { last: Some(last) });
        if trace.can_end
            || trace.members.contains(&onward.target)
            || !self.has_single_entry(split, &trace.members)
        {
            return None;
        }
        trace.members.push(last);
        let graph = trace.graph.pruned();
        emits_one_token(&graph).then(|| Piece {
            part: Part::from(Block::UnstructuredRegion {
                graph,
                is_open: false,
            }),
            onward: Some(vec![onward]),
            members: trace.members,
        })
    }
}

/// A default branch runs alone, so it is an alternative to the fork of the others.
fn with_default_apart(mut fork: Fork) -> Part {
    let is_default = |branch: &FlowGraph| branch[FlowGraph::ENTRY].edges[0].is_default;
    let Some(position) = fork.branches.iter().position(is_default) else {
        return Block::Fork(fork).into();
    };
    let default = fork.branches.remove(position);
    let others = FlowGraph::sequence([Block::Fork(fork).into()]);
    Part::group(FlowGraph::choice([others, default]))
}
