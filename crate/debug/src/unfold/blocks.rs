//! Shuts each split, with all that runs at the same time after it, into a block.

use super::graph::{Arc, Block, Fork, Gate, Graph, Kind, WIRE, arc};
use super::nesting::Group;
use super::read::ends_abruptly;
use super::reduce::reversed;
use super::words::leaves_once;
use faultline_bpmn::Model;
use rustc_hash::{FxHashMap, FxHashSet};

/// Blocks that lie deeper inside each other are not told apart.
const MAX_DEPTH: usize = 60;

#[derive(Clone)]
struct Found {
    kind: Kind,
    /// None if it is open.
    way_out: Option<Arc>,
    members: Vec<usize>,
}

/// What a token meets from some arc on.
struct Walk {
    graph: Graph,
    members: Vec<usize>,
    /// The vertices whose arcs led to a join or to the stop, each with that.
    borders: Vec<(usize, usize)>,
    ends: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// To the ends, with one token: a join is passed if it is inclusive, else it never fires.
    Process,
    /// Up to the next joins.
    Branch,
    /// To the ends, or until leaving this vertex, taking splits and joins as they are.
    UnstructuredRegion(Option<usize>),
}

struct Finder<'a> {
    model: &'a Model,
    flat: &'a Graph,
    predecessors: Vec<Vec<usize>>,
    forks: FxHashMap<usize, Option<Found>>,
    tangles: FxHashMap<usize, Found>,
    groups: Vec<Group>,
    depth: usize,
}

/// Splits and joins that several forks share are taken apart, up to `rounds` levels deep.
pub fn find_blocks(model: &Model, mut flat: Graph, rounds: usize) -> Graph {
    let (forks, tangles, groups) = Default::default();
    let predecessors = reversed(&flat.successors());
    let mut finder = Finder {
        model,
        flat: &flat,
        predecessors,
        forks,
        tangles,
        groups,
        depth: 0,
    };
    let graph = finder.walk(0, arc(0), Mode::Process).graph;
    let groups = finder.groups;
    if groups.is_empty() || rounds == 0 {
        return graph.without_wires();
    }
    groups.iter().for_each(|group| group.nest(&mut flat));
    find_blocks(model, flat.without_wires(), rounds - 1)
}

impl Finder<'_> {
    fn walk(&mut self, from: usize, first: Arc, mode: Mode) -> Walk {
        let mut walk = Walk {
            graph: Graph::line([]),
            members: Vec::new(),
            borders: Vec::new(),
            ends: false,
        };
        let (exit, mut copies) = (1, FxHashMap::default());
        let mut open = vec![(0, from, vec![first])];
        while let Some((copy, origin, mut arcs)) = open.pop() {
            for arc in &mut arcs {
                let (at, vertex) = (arc.to, &self.flat.0[arc.to]);
                let at_join = mode == Mode::Branch && matches!(vertex.kind, Kind::Join(..));
                if at_join || (copy != 0 && mode == Mode::UnstructuredRegion(Some(origin))) {
                    walk.borders.push((origin, at));
                    arc.to = exit;
                } else if vertex.kind == Kind::Exit {
                    (walk.ends, arc.to) = (true, exit);
                } else if let Some(&known) = copies.get(&at) {
                    arc.to = known;
                } else {
                    let (kind, onward, members) = self.meet(at, mode);
                    arc.to = walk
                        .graph
                        .add(kind, onward.is_none().then_some(super::graph::arc(exit)));
                    walk.ends |= onward.is_none();
                    open.extend(onward.map(|onward| (arc.to, members[members.len() - 1], onward)));
                    walk.members.extend(members);
                    copies.insert(at, arc.to);
                }
            }
            walk.graph.0[copy].arcs = arcs;
        }
        walk
    }

    /// What stands for a vertex, its arcs unless all ends there, and the vertices in it: last the
    /// one with those arcs.
    fn meet(&mut self, at: usize, mode: Mode) -> (Kind, Option<Vec<Arc>>, Vec<usize>) {
        let vertex = &self.flat.0[at];
        let found = match (&vertex.kind, mode) {
            (Kind::Split(gate), Mode::UnstructuredRegion(_)) => {
                self.fork(at, *gate).filter(|found| found.way_out.is_some())
            }
            (Kind::Split(gate), _) => self.fork(at, *gate).or_else(|| Some(self.tangle(at))),
            (Kind::Join(gate, _), Mode::Process) if gate.inclusive => {
                return (WIRE, Some(vertex.arcs.clone()), vec![at]);
            }
            (Kind::Join(gate, _), Mode::Process) => {
                return (Kind::Stuck(gate.node), Some(Vec::new()), vec![at]);
            }
            _ => None,
        };
        match found {
            Some(found) => (
                found.kind,
                found.way_out.map(|arc| vec![arc]),
                found.members,
            ),
            None => (vertex.kind.clone(), Some(vertex.arcs.clone()), vec![at]),
        }
    }

    /// Whether tokens enter these vertices only through `entry`.
    fn is_closed(&self, entry: usize, members: &[usize]) -> bool {
        let inside: FxHashSet<usize> = members.iter().copied().chain([entry]).collect();
        let outside = |at: &usize| {
            *at != entry
                && self.predecessors[*at]
                    .iter()
                    .any(|before| !inside.contains(before))
        };
        !members.iter().any(outside)
    }

    fn fork(&mut self, at: usize, gate: Gate) -> Option<Found> {
        if !self.forks.contains_key(&at) && self.depth < MAX_DEPTH {
            self.forks.insert(at, None);
            self.depth += 1;
            let found = self.new_fork(at, gate);
            self.depth -= 1;
            self.forks.insert(at, found);
        }
        self.forks.get(&at).cloned().flatten()
    }

    /// A branch from which its one token is sure to come to one arc of a join, or to end.
    fn branch(&mut self, split: usize, first: Arc) -> Option<Walk> {
        let walk = self.walk(split, first, Mode::Branch);
        let disturbs = &mut |kind: &Kind| {
            kind.may_stick()
                || matches!(kind, Kind::Leaf(leaf) if ends_abruptly(&self.model.nodes[leaf.node]))
        };
        let leaves = walk
            .graph
            .reaches(|_, vertex| vertex.kind == Kind::Exit)
            .iter()
            .all(|&leaves| leaves);
        let sound =
            walk.borders.len() + usize::from(walk.ends) == 1 && leaves && !walk.graph.any(disturbs);
        // Branches that end may share their ends: each gets a copy.
        (sound
            && !walk.members.contains(&split)
            && (walk.ends || self.is_closed(split, &walk.members)))
        .then_some(walk)
    }

    /// A split whose branches are apart until they all meet in one join, or all end.
    fn new_fork(&mut self, at: usize, split: Gate) -> Option<Found> {
        let walks: Vec<Option<Walk>> = self.flat.0[at]
            .arcs
            .iter()
            .map(|&first| self.branch(at, first))
            .collect();
        let borders: Vec<_> = walks
            .iter()
            .map(|walk| walk.as_ref()?.borders.first().copied())
            .collect();
        if let Some(group) = Group::find(self.flat, at, &borders) {
            self.groups.push(group);
            return None;
        }
        let joins: Vec<Option<usize>> = borders
            .iter()
            .map(|border| border.map(|(_, join)| join))
            .collect();
        let (mut members, mut branches) = (vec![at], Vec::new());
        for walk in walks {
            let walk = walk?;
            members.extend(walk.members);
            branches.push(walk.graph);
        }
        let join = joins[0].map(|join| &self.flat.0[join]);
        let join_gate = match join.map(|join| &join.kind) {
            Some(&Kind::Join(gate, _)) if gate.inclusive || !split.inclusive => Some(gate),
            Some(_) => return None,
            None => None,
        };
        let complete = joins[0].is_none_or(|join| self.predecessors[join].len() == joins.len());
        if !complete || joins.iter().any(|other| *other != joins[0]) {
            return None;
        }
        members.extend(joins[0]);
        let join_node = join_gate
            .filter(|gate| gate.inclusive == split.inclusive)
            .and_then(|gate| gate.node);
        let default = branches
            .iter()
            .position(|branch| branch.0[0].arcs[0].default)
            .map(|at| branches.remove(at));
        let fork = Block::Fork(Fork {
            split,
            join: join_node,
            open: join.is_none(),
            branches,
        })
        .into();
        let kind = match default {
            Some(default) => {
                Block::Group(Graph::choice([Graph::line([fork]), default]), Vec::new()).into()
            }
            None => fork,
        };
        Some(Found {
            kind,
            way_out: join.map(|join| join.arcs[0]),
            members,
        })
    }

    /// The smallest region after a split from which exactly one token comes out, or else all the
    /// rest.
    fn tangle(&mut self, at: usize) -> Found {
        if let Some(found) = self.tangles.get(&at) {
            return found.clone();
        }
        let rest = self.walk(at, arc(at), Mode::UnstructuredRegion(None));
        let meets =
            |&last: &usize| self.predecessors[last].len() > 1 && self.flat.0[last].arcs.len() == 1;
        let lasts: Vec<usize> = rest.members.iter().copied().filter(meets).collect();
        let closed = lasts.into_iter().find_map(|last| {
            let Walk {
                graph,
                mut members,
                ends,
                ..
            } = self.walk(at, arc(at), Mode::UnstructuredRegion(Some(last)));
            let way_out = self.flat.0[last].arcs[0];
            let apart = !ends && !members.contains(&way_out.to) && self.is_closed(at, &members);
            members.push(last);
            let graph = apart
                .then(|| graph.pruned())
                .filter(|graph| leaves_once(self.model, graph))?;
            Some(Found {
                kind: Block::UnstructuredRegion { graph, open: false }.into(),
                way_out: Some(way_out),
                members,
            })
        });
        let all = || {
            Block::UnstructuredRegion {
                graph: rest.graph.pruned(),
                open: true,
            }
            .into()
        };
        let found = closed.unwrap_or_else(|| Found {
            kind: all(),
            way_out: None,
            members: rest.members,
        });
        self.tangles.entry(at).or_insert(found).clone()
    }
}
