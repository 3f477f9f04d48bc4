//! Opens the blocks of a graph into plain splits and joins, which can be drawn or compiled.

use super::outcome::Class;
use faultline_base::graph::reachable;
use faultline_bpmn::Model;
use faultline_bpmn::structure::{Block, Edge, FlowGraph, Fork, Gate, Leaf, Part, Precedence};
use rustc_hash::FxHashMap;

pub type LeafFilter<'a> = &'a dyn Fn(Leaf) -> bool;

/// A flat graph in which only subprocesses are still blocks.
pub fn flattened(model: &Model, graph: &FlowGraph) -> FlowGraph {
    Flattener::new(model, None).run(graph)
}

/// A flat graph without any blocks, and without the leaves that are not visible. It has the same
/// runs as far as the visible ones can tell, and far fewer states.
pub fn skeleton(model: &Model, graph: &FlowGraph, is_visible: LeafFilter) -> FlowGraph {
    Flattener::new(model, Some(is_visible)).run(graph)
}

/// The body of a subprocess as a piece of the flow around it: without start and end events, and
/// with one way out.
pub fn inlined(model: &Model, body: &FlowGraph) -> FlowGraph {
    let mut graph = body.clone();
    for vertex in &mut graph.vertices {
        let node = vertex.part.leaf().map(|leaf| &model.nodes[leaf.node]);
        if node.is_some_and(|node| node.is_start_event() || node.is_end_event()) {
            vertex.part = Part::PASS;
        }
        let closed = match vertex.part.block() {
            Some(Block::Fork(fork)) if fork.is_open => Block::Fork(Fork {
                is_open: false,
                branches: (fork.branches.iter())
                    .map(|branch| inlined(model, branch))
                    .collect(),
                ..*fork
            }),
            Some(Block::Group(inner, precedences)) => {
                Block::Group(inlined(model, inner), precedences.clone())
            }
            _ => continue,
        };
        vertex.part = closed.into();
    }
    graph
}

struct Flattener<'a> {
    model: &'a Model,
    /// Given for a skeleton.
    is_visible: Option<LeafFilter<'a>>,
    flat: FlowGraph,
    /// The vertex of each marked leaf.
    marked: FxHashMap<u32, usize>,
}

impl<'a> Flattener<'a> {
    fn new(model: &'a Model, is_visible: Option<LeafFilter<'a>>) -> Self {
        Self {
            model,
            is_visible,
            flat: FlowGraph::default(),
            marked: FxHashMap::default(),
        }
    }

    fn run(mut self, graph: &FlowGraph) -> FlowGraph {
        let entry = self.flat.append(graph);
        self.open_vertices(entry, graph);
        without_needless_waits(self.flat.simplified()).simplified()
    }

    /// Adds a graph from inside a block, all of which has the block's `class`. Tokens that leave it
    /// go to `exit`, or else end. Returns its entry.
    fn add(&mut self, graph: &FlowGraph, exit: Option<usize>, class: Option<Class>) -> usize {
        let entry = self.flat.append(graph);
        for vertex in &mut self.flat.vertices[entry..] {
            vertex.class = class.or(vertex.class);
            if let (Part::Exit, Some(exit)) = (&vertex.part, exit) {
                vertex.part = Part::PASS;
                vertex.edges = vec![Edge::to(exit)];
            }
        }
        self.open_vertices(entry, graph);
        entry
    }

    /// The copy of `graph` begins at `entry`.
    fn open_vertices(&mut self, entry: usize, graph: &FlowGraph) {
        for (index, part) in (entry..).zip(graph.parts()) {
            match part {
                Part::Leaf(leaf) => self.leaf(index, *leaf),
                Part::Block(_) if self.is_invisible(part) => self.flat[index].part = Part::PASS,
                Part::Block(block) => self.block(index, block),
                _ => {}
            }
        }
    }

    /// Whether a skeleton can leave the part out.
    fn is_invisible(&self, part: &Part) -> bool {
        let Some(is_visible) = self.is_visible else {
            return false;
        };
        !part.any(&|inner| inner.may_deadlock() || inner.leaf().is_some_and(is_visible))
    }

    fn leaf(&mut self, mut index: usize, leaf: Leaf) {
        let node = &self.model.nodes[leaf.node];
        if let Some(is_visible) = self.is_visible
            && !node.ends_abruptly()
        {
            self.flat[index].part = if is_visible(leaf) {
                Part::Leaf(Leaf {
                    is_bare: true,
                    ..leaf
                })
            } else {
                Part::PASS
            };
            index = self.boundary_events_as_choice(index);
        } else if !leaf.is_bare && node.is_end_event() {
            self.flat[index].edges.clear();
        }
        if let Some(mark) = leaf.mark {
            self.marked.insert(mark, index);
        }
    }

    /// Puts a choice before a leaf, between the leaf and the paths of its boundary events. Returns
    /// the new index of the leaf.
    fn boundary_events_as_choice(&mut self, index: usize) -> usize {
        let edges = &mut self.flat[index].edges;
        let by_events = edges.extract_if(.., |edge| edge.boundary_event.is_some());
        let alternatives: Vec<Edge> = by_events.map(|edge| Edge::to(edge.target)).collect();
        let moved = self.flat.insert_before(index, Part::PASS);
        self.flat[index].edges.extend(alternatives);
        moved
    }

    /// Replaces a block by a vertex before its content, and one after it.
    fn block(&mut self, before: usize, block: &Block) {
        if let (Block::Subprocess(node, body), None) = (block, self.is_visible) {
            self.flat[before].part = Block::Subprocess(*node, flattened(self.model, body)).into();
            return;
        }
        let class = self.flat[before].class;
        let after = self.flat.insert_before(before, Part::PASS);
        self.flat[after].part = Part::PASS;
        let entries = match block {
            Block::Fork(fork) => self.fork(before, after, fork),
            Block::Subprocess(_, body) => {
                vec![self.add(&inlined(self.model, body), Some(after), class)]
            }
            Block::UnstructuredRegion { graph, is_open } => {
                vec![self.add(graph, (!is_open).then_some(after), class)]
            }
            Block::Group(inner, precedences) => {
                let entry = self.add(inner, Some(after), class);
                for &precedence in precedences {
                    self.enforce(precedence);
                }
                vec![entry]
            }
        };
        self.flat[before].edges = entries.into_iter().map(Edge::to).collect();
    }

    /// Returns the entries of the branches.
    fn fork(&mut self, split: usize, join: usize, fork: &Fork) -> Vec<usize> {
        let is_invisible = |branch: &&FlowGraph| branch.parts().all(|part| self.is_invisible(part));
        let (invisible, mut branches): (Vec<&FlowGraph>, Vec<&FlowGraph>) =
            fork.branches.iter().partition(is_invisible);
        // One empty branch stands for all invisible ones, since an inclusive split may take it alone.
        let skip = FlowGraph::skip();
        if !invisible.is_empty() {
            branches.push(&skip);
        }
        self.flat[split].part = Part::Split(fork.split);
        self.flat[join].part = Part::Join {
            gate: Gate {
                node: fork.join,
                ..fork.split
            },
            arity: branches.len(),
        };
        let class = self.flat[split].class;
        let mut entries = Vec::new();
        for branch in branches {
            // The exits of a branch merge, to be one input of the join.
            let merge = self.flat.add(Part::PASS, [Edge::to(join)]);
            self.flat[merge].class = class;
            entries.push(self.add(branch, (!fork.is_open).then_some(merge), class));
        }
        entries
    }

    /// Adds a parallel split after the first leaf, with an edge to a parallel join before the second.
    fn enforce(&mut self, Precedence { first, second }: Precedence) {
        let first_leaf = self.marked[&first];
        // What led to the second leaf merges first, to be one input of the join.
        let join = self.flat.insert_before(self.marked[&second], Part::PASS);
        let both = Part::Join {
            gate: Gate::PARALLEL,
            arity: 2,
        };
        let second_leaf = self.flat.insert_before(join, both);
        self.marked.insert(second, second_leaf);
        let mut edges = std::mem::take(&mut self.flat[first_leaf].edges);
        edges.push(Edge::to(join));
        let split = self.flat.add(Part::Split(Gate::PARALLEL), edges);
        self.flat[split].class = self.flat[first_leaf].class;
        self.flat[first_leaf].edges = vec![Edge::to(split)];
    }
}

/// Drops each edge from a parallel split straight to a parallel join that another of its branches
/// is sure to reach. Enforcing an order leaves such edges behind.
fn without_needless_waits(mut graph: FlowGraph) -> FlowGraph {
    let predecessors = graph.predecessors();
    // Whether the vertex fires only after each of its inputs, and then takes all its edges.
    let is_causal = |graph: &FlowGraph, index: usize| {
        let has_one_input = predecessors.of(index).len() == 1;
        match graph[index].part {
            Part::Join { gate, .. } => !gate.is_inclusive,
            Part::Split(gate) => !gate.is_inclusive && has_one_input,
            Part::Leaf(_) | Part::Block(_) => has_one_input && graph[index].edges.len() == 1,
            _ => false,
        }
    };
    for split in 0..graph.vertex_count() {
        if !matches!(graph[split].part, Part::Split(gate) if !gate.is_inclusive) {
            continue;
        }
        for position in (0..graph[split].edges.len()).rev() {
            let join = graph[split].edges[position].target;
            let Part::Join { gate, arity } = graph[join].part else {
                continue;
            };
            let mut others: Vec<usize> = graph.successors(split).collect();
            others.remove(position);
            let caused = reachable(others, |index| {
                let goes_on = index != split && index != join && is_causal(&graph, index);
                graph.successors(index).filter(move |_| goes_on)
            });
            if !gate.is_inclusive && caused.contains(&join) {
                let arity = arity - 1;
                graph[join].part = Part::Join { gate, arity };
                graph[split].edges.remove(position);
            }
        }
    }
    graph
}
