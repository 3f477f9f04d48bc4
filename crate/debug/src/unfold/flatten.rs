//! Opens the blocks of a graph into plain splits and joins.

use super::graph::{Arc, Block, Fate, Fork, Gate, Graph, Kind, Leaf, PARALLEL, WIRE, arc};
use super::read::ends_abruptly;
use super::reduce::reversed;
use faultline_bpmn::{EventPosition, Model};
use rustc_hash::FxHashMap;

/// Says which leaves a skeleton keeps.
pub type Shown<'a> = &'a dyn Fn(Leaf) -> bool;

struct Flattener<'a> {
    model: &'a Model,
    shown: Option<Shown<'a>>,
    flat: Graph,
    marked: FxHashMap<u32, usize>,
}

/// Only subprocesses stay blocks. With `shown`, the result is a skeleton: it has the same runs as
/// far as those leaves can tell, and far fewer states.
pub fn flatten(model: &Model, graph: &Graph, shown: Option<Shown>) -> Graph {
    let mut flattener = Flattener {
        model,
        shown,
        flat: Graph::default(),
        marked: FxHashMap::default(),
    };
    flattener.add(graph, None, None);
    without_needless_waits(flattener.flat.without_wires()).without_wires()
}

/// The body of a subprocess as a part of the flow around it: without start and end events, and with
/// one way out.
pub fn inlined(model: &Model, body: &Graph) -> Graph {
    let mut graph = body.clone();
    for vertex in &mut graph.0 {
        vertex.kind = match &vertex.kind {
            Kind::Leaf(leaf) => match model.nodes[leaf.node].position() {
                Some(EventPosition::Start | EventPosition::End) => WIRE,
                _ => continue,
            },
            Kind::Block(block) => match &**block {
                Block::Fork(fork) if fork.open => {
                    let branches = fork
                        .branches
                        .iter()
                        .map(|branch| inlined(model, branch))
                        .collect();
                    Block::Fork(Fork {
                        open: false,
                        branches,
                        ..*fork
                    })
                    .into()
                }
                Block::Group(inner, orders) => {
                    Block::Group(inlined(model, inner), orders.clone()).into()
                }
                _ => continue,
            },
            _ => continue,
        };
    }
    graph
}

impl Flattener<'_> {
    /// Returns the entry. Tokens that leave go to `exit`, or else end. All inside a block shares
    /// its `fate`.
    fn add(&mut self, graph: &Graph, exit: Option<usize>, fate: Option<Fate>) -> usize {
        let first = self.flat.append(graph);
        for (at, vertex) in (first..).zip(&graph.0) {
            let fate = fate.or(vertex.fate);
            self.flat.0[at].fate = fate;
            match &vertex.kind {
                Kind::Exit if exit.is_some() => {
                    (self.flat.0[at].kind, self.flat.0[at].arcs) =
                        (WIRE, Vec::from_iter(exit.map(arc)))
                }
                Kind::Leaf(leaf) => self.leaf(at, *leaf),
                Kind::Block(_) if self.hides(&vertex.kind) => self.flat.0[at].kind = WIRE,
                Kind::Block(block) => self.block(at, block),
                _ => {}
            }
        }
        first
    }

    fn hides(&self, kind: &Kind) -> bool {
        self.shown.is_some_and(|shown| {
            !kind.any(&mut |it| it.may_stick() || matches!(it, Kind::Leaf(leaf) if shown(*leaf)))
        })
    }

    fn leaf(&mut self, mut at: usize, leaf: Leaf) {
        let node = &self.model.nodes[leaf.node];
        if let Some(shown) = self.shown.filter(|_| !ends_abruptly(node)) {
            self.flat.0[at].kind = if shown(leaf) {
                Kind::Leaf(Leaf { bare: true, ..leaf })
            } else {
                WIRE
            };
            let asides = self.flat.0[at]
                .arcs
                .extract_if(.., |way| way.via.is_some())
                .map(|way| arc(way.to));
            let (asides, choice): (Vec<Arc>, usize) = (asides.collect(), at);
            at = self.flat.insert_before(choice, WIRE);
            self.flat.0[choice].arcs.extend(asides);
        } else if !leaf.bare && node.position() == Some(EventPosition::End) {
            self.flat.0[at].arcs.clear();
        }
        self.marked.insert(leaf.mark, at);
    }

    fn block(&mut self, at: usize, block: &Block) {
        if let (Block::Scope(node, body), None) = (block, self.shown) {
            self.flat.0[at].kind = Block::Scope(*node, flatten(self.model, body, None)).into();
            return;
        }
        let (fate, after) = (self.flat.0[at].fate, self.flat.insert_before(at, WIRE));
        self.flat.0[after].kind = WIRE;
        let entries = match block {
            Block::Fork(fork) => self.fork(at, after, fork),
            Block::Scope(_, body) => vec![self.add(&inlined(self.model, body), Some(after), fate)],
            Block::UnstructuredRegion { graph, open } => {
                vec![self.add(graph, Some(after).filter(|_| !open), fate)]
            }
            Block::Group(inner, orders) => {
                let entry = self.add(inner, Some(after), fate);
                orders
                    .iter()
                    .for_each(|&(first, second)| self.order(first, second));
                vec![entry]
            }
        };
        self.flat.0[at].arcs = entries.into_iter().map(arc).collect();
    }

    fn fork(&mut self, at: usize, after: usize, fork: &Fork) -> Vec<usize> {
        let fate = self.flat.0[at].fate;
        let is_hidden = |branch: &&Graph| branch.0.iter().all(|vertex| self.hides(&vertex.kind));
        let (hidden, mut branches): (Vec<&Graph>, Vec<&Graph>) =
            fork.branches.iter().partition(is_hidden);
        let nothing = Graph::line([]);
        branches.extend(hidden.first().map(|_| &nothing));
        self.flat.0[at].kind = Kind::Split(fork.split);
        self.flat.0[after].kind = Kind::Join(
            Gate {
                node: fork.join,
                ..fork.split
            },
            branches.len(),
        );
        let add = |branch: &Graph| {
            let merge = self.flat.add(WIRE, [arc(after)]);
            self.flat.0[merge].fate = fate;
            self.add(branch, Some(merge).filter(|_| !fork.open), fate)
        };
        branches.into_iter().map(add).collect()
    }

    fn order(&mut self, first: u32, second: u32) {
        let (before, waiting) = (self.marked[&first], self.marked[&second]);
        let join = self.flat.insert_before(waiting, WIRE);
        let moved = self.flat.insert_before(join, Kind::Join(PARALLEL, 2));
        self.marked.insert(second, moved);
        let onward = std::mem::take(&mut self.flat.0[before].arcs);
        let split = self
            .flat
            .add(Kind::Split(PARALLEL), onward.into_iter().chain([arc(join)]));
        self.flat.0[split].fate = self.flat.0[before].fate;
        self.flat.0[before].arcs = vec![arc(split)];
    }
}

/// Drops each arc from a parallel split straight to a parallel join that another of its branches is
/// sure to reach.
fn without_needless_waits(mut graph: Graph) -> Graph {
    let inflows: Vec<usize> = reversed(&graph.successors()).iter().map(Vec::len).collect();
    let is_sure = |graph: &Graph, at: usize| match graph.0[at].kind {
        Kind::Join(gate, _) => !gate.inclusive,
        Kind::Split(gate) => !gate.inclusive && inflows[at] == 1,
        Kind::Leaf(_) | Kind::Block(_) => inflows[at] == 1 && graph.0[at].arcs.len() == 1,
        _ => false,
    };
    for split in 0..graph.0.len() {
        for index in (0..graph.0[split].arcs.len()).rev() {
            let join = graph.0[split].arcs[index].to;
            let (Kind::Split(from), Kind::Join(to, count)) =
                (&graph.0[split].kind, &graph.0[join].kind)
            else {
                continue;
            };
            let others = graph.0[split]
                .arcs
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index);
            let (mut reached, mut done) = (
                others
                    .map(|(_, arc)| arc.to)
                    .collect::<indexmap::IndexSet<usize>>(),
                0,
            );
            while let Some(&at) = reached.get_index(done).filter(|_| !reached.contains(&join)) {
                reached.extend(
                    graph.0[at]
                        .arcs
                        .iter()
                        .map(|arc| arc.to)
                        .filter(|_| at != split && is_sure(&graph, at)),
                );
                done += 1;
            }
            if !from.inclusive && !to.inclusive && reached.contains(&join) {
                graph.0[join].kind = Kind::Join(*to, count - 1);
                graph.0[split].arcs.remove(index);
            }
        }
    }
    graph
}
