//! A process as a graph of leaves, gateways and nested blocks.
//!
//! A graph is *flat* if it has splits and joins of its own. In any other, one token moves from
//! vertex to vertex, and all concurrency is shut inside blocks. Choices and loops need no blocks:
//! they are just edges.
//!
//! A graph can be rewritten and drawn again, so its parts remember the nodes and flows that they
//! stand for. [`Vertex::class`], [`Edge::winner`], [`Leaf::mark`] and [`Precedence`] serve such
//! rewriting, and are empty in a graph that was just read.

use crate::{FlowId, NodeId};
use faultline_base::graph::{Predecessors, extend_reachable};
use fixedbitset::FixedBitSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// The token enters at [`FlowGraph::ENTRY`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FlowGraph {
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub part: Part,
    pub edges: Vec<Edge>,
    /// A number for what is known of the runs that pass here. Simplifying a graph keeps it.
    pub class: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edge {
    pub target: usize,
    /// The sequence flow that it stands for.
    pub flow: Option<FlowId>,
    /// The token leaves its activity by this event, and the activity does not complete.
    pub boundary_event: Option<NodeId>,
    /// An inclusive split takes it if it takes no other.
    pub is_default: bool,
    /// The task that wins a race if the edge is taken.
    pub winner: Option<NodeId>,
}

/// Edges that meet anywhere but at a `Join` just merge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Leaf(Leaf),
    /// The token takes any one edge. Holds the gateway, if one is drawn.
    Choice(Option<NodeId>),
    Split(Gate),
    /// `arity` is how many edges led to it at first. A parallel join that has lost one never fires.
    Join {
        gate: Gate,
        arity: usize,
    },
    /// Has one edge.
    Block(Rc<Block>),
    /// The token leaves the graph. In a process, and in an open block, it ends.
    Exit,
    /// The token waits forever. Holds the join at which it does, if one is drawn.
    Stuck(Option<NodeId>),
}

/// A parallel or inclusive split or join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub is_inclusive: bool,
    /// `None` if the drawing only implies it.
    pub node: Option<NodeId>,
}

/// An activity or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub node: NodeId,
    /// Given to a leaf that runs exactly once in its block, so that a [`Precedence`] can name it.
    pub mark: Option<u32>,
    /// It stands for the node's completion alone, without its content, trigger or markers.
    pub is_bare: bool,
}

/// A region that one token enters. One token leaves it, unless it is *open*: then all its tokens
/// end inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    Fork(Fork),
    /// A subprocess that runs once, with its content.
    Subprocess(NodeId, FlowGraph),
    /// Splits and joins that do not pair up, as a flat graph. An open one may also deadlock.
    UnstructuredRegion {
        graph: FlowGraph,
        is_open: bool,
    },
    /// A graph that stands for one vertex, with no border in the drawing.
    Group(FlowGraph, Vec<Precedence>),
}

/// A split whose branches stay apart until they all meet in one join, or all end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fork {
    pub split: Gate,
    /// The gateway that closes it, if one is drawn and has the split's type.
    pub join: Option<NodeId>,
    pub is_open: bool,
    pub branches: Vec<FlowGraph>,
}

/// The leaf with the mark `second` waits for that with the mark `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precedence {
    pub first: u32,
    pub second: u32,
}

impl Edge {
    /// An edge that stands for nothing in the drawing.
    pub fn to(target: usize) -> Self {
        Self {
            target,
            ..Self::default()
        }
    }
}

impl Gate {
    pub const PARALLEL: Self = Self {
        is_inclusive: false,
        node: None,
    };
    pub const INCLUSIVE: Self = Self {
        is_inclusive: true,
        node: None,
    };

    /// Whether this join fires once for each firing of the split, if it has just its branches.
    pub(super) fn can_close(self, split: Gate) -> bool {
        self.is_inclusive || !split.is_inclusive
    }
}

impl Leaf {
    /// The node with all that it holds.
    pub fn whole(node: NodeId) -> Self {
        Self {
            node,
            mark: None,
            is_bare: false,
        }
    }

    pub fn bare(node: NodeId) -> Self {
        Self {
            is_bare: true,
            ..Self::whole(node)
        }
    }
}

impl From<Block> for Part {
    fn from(block: Block) -> Self {
        Self::Block(Rc::new(block))
    }
}

impl Block {
    pub fn graphs(&self) -> &[FlowGraph] {
        match self {
            Self::Fork(fork) => &fork.branches,
            Self::Subprocess(_, graph)
            | Self::UnstructuredRegion { graph, .. }
            | Self::Group(graph, _) => std::slice::from_ref(graph),
        }
    }
}

impl Part {
    /// With one edge, it only passes the token on.
    pub const PASS: Self = Self::Choice(None);

    pub fn group(graph: FlowGraph) -> Self {
        Block::Group(graph, Vec::new()).into()
    }

    pub fn block(&self) -> Option<&Block> {
        match self {
            Self::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn leaf(&self) -> Option<Leaf> {
        match self {
            Self::Leaf(leaf) => Some(*leaf),
            _ => None,
        }
    }

    fn inner_parts(&self) -> impl Iterator<Item = &Part> {
        let graphs = self.block().map_or(&[][..], Block::graphs);
        graphs.iter().flat_map(FlowGraph::parts)
    }

    /// Whether the test holds of this part, or of one at any depth inside it.
    pub fn any(&self, test: &dyn Fn(&Part) -> bool) -> bool {
        test(self) || self.inner_parts().any(|inner| inner.any(test))
    }

    pub fn any_leaf(&self, test: &dyn Fn(Leaf) -> bool) -> bool {
        self.any(&|part| part.leaf().is_some_and(test))
    }

    /// Visits this part, and then those at any depth inside it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Part)) {
        visit(self);
        for inner in self.inner_parts() {
            inner.walk(visit);
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.walk(&mut |part| leaves.extend(part.leaf()));
        leaves
    }

    pub fn is_join(&self) -> bool {
        matches!(self, Self::Join { .. })
    }

    pub fn is_unstructured(&self) -> bool {
        matches!(self.block(), Some(Block::UnstructuredRegion { .. }))
    }

    /// Whether a run can get stuck right here, not counting the blocks within.
    pub fn may_deadlock(&self) -> bool {
        match self.block() {
            Some(Block::UnstructuredRegion { is_open, .. }) => *is_open,
            _ => matches!(self, Self::Stuck(_)),
        }
    }
}

impl FlowGraph {
    pub const ENTRY: usize = 0;

    /// An entry, these parts one after the other, and an exit.
    pub fn sequence(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut graph = Self::default();
        for part in [Part::PASS].into_iter().chain(parts) {
            graph.add(part, [Edge::to(graph.vertex_count() + 1)]);
        }
        graph.add(Part::Exit, []);
        graph
    }

    /// A graph that does nothing: its entry leads to its exit.
    pub fn skip() -> Self {
        Self::sequence([])
    }

    /// Any one of these.
    pub fn choice(alternatives: impl IntoIterator<Item = FlowGraph>) -> Self {
        let mut graph = Self::default();
        graph.add(Part::PASS, []);
        for alternative in alternatives {
            let entry = graph.append(&alternative);
            graph[Self::ENTRY].edges.push(Edge::to(entry));
        }
        graph
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// At any depth.
    pub fn leaf_count(&self) -> usize {
        self.parts().map(|part| part.leaves().len()).sum()
    }

    /// Those of its own vertices.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.vertices.iter().map(|vertex| &vertex.part)
    }

    /// Whether the test holds of a part at any depth.
    pub fn any(&self, test: &dyn Fn(&Part) -> bool) -> bool {
        self.parts().any(|part| part.any(test))
    }

    pub fn add(&mut self, part: Part, edges: impl IntoIterator<Item = Edge>) -> usize {
        self.vertices.push(Vertex {
            part,
            edges: edges.into_iter().collect(),
            class: None,
        });
        self.vertices.len() - 1
    }

    /// Adds a copy of `other`, and returns the entry of the copy.
    pub fn append(&mut self, other: &FlowGraph) -> usize {
        let offset = self.vertex_count();
        for vertex in &other.vertices {
            let mut copy = vertex.clone();
            for edge in &mut copy.edges {
                edge.target += offset;
            }
            self.vertices.push(copy);
        }
        offset
    }

    /// Puts `part` where the vertex was, so that it gets the incoming edges, and leads it to the
    /// old vertex. Returns the new index of that.
    pub fn insert_before(&mut self, index: usize, part: Part) -> usize {
        let moved = self.vertex_count();
        let inserted = Vertex {
            part,
            edges: vec![Edge::to(moved)],
            class: self[index].class,
        };
        let old = std::mem::replace(&mut self[index], inserted);
        self.vertices.push(old);
        moved
    }

    /// One per edge.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        self[index].edges.iter().map(|edge| edge.target)
    }

    /// One per edge.
    pub fn predecessors(&self) -> Predecessors<usize> {
        Predecessors::new(self.vertex_count(), |source| {
            self.successors(source).map(move |target| (target, source))
        })
    }

    /// The goals, and the vertices from which one can be reached.
    pub fn leading_to(&self, is_goal: &dyn Fn(usize) -> bool) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.vertex_count());
        found.extend((0..self.vertex_count()).filter(|&index| is_goal(index)));
        let predecessors = self.predecessors();
        extend_reachable(&mut found, |index| predecessors.of(index).iter().copied());
        found
    }

    /// Whether an exit can be reached from every vertex.
    pub(super) fn can_always_exit(&self) -> bool {
        self.leading_to(&|index| self[index].part == Part::Exit)
            .is_full()
    }
}

impl Index<usize> for FlowGraph {
    type Output = Vertex;

    fn index(&self, index: usize) -> &Vertex {
        &self.vertices[index]
    }
}

impl IndexMut<usize> for FlowGraph {
    fn index_mut(&mut self, index: usize) -> &mut Vertex {
        &mut self.vertices[index]
    }
}
