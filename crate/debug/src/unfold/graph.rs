//! A process as the unfolding sees it: one token moves through a graph, and concurrency is shut
//! inside blocks.

use faultline_bpmn::{FlowId, NodeId};
use std::rc::Rc;

/// Where all runs from some point end up: a verdict, or a number that the caller gave to a way of
/// going on.
pub type Fate = u32;
pub const GREEN: Fate = 0;
pub const RED: Fate = 1;
pub const UNDECIDED: Fate = Fate::MAX;

/// The token enters at vertex 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph(pub Vec<Vertex>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub kind: Kind,
    pub arcs: Vec<Arc>,
    pub fate: Option<Fate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Arc {
    pub to: usize,
    /// The flow that it copies.
    pub flow: Option<FlowId>,
    /// The boundary event that it leaves from.
    pub via: Option<NodeId>,
    /// It is the default of an inclusive split.
    pub default: bool,
    /// The task that wins a race if this arc is taken.
    pub winner: Option<NodeId>,
}

/// Arcs that meet anywhere but at a `Join` just merge. A gateway remembers the node that it copies,
/// if any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Leaf(Leaf),
    /// With one arc, it only passes the token on.
    Choice(Option<NodeId>),
    Split(Gate),
    /// Holds how many arcs it had at first: a parallel join that lost one never fires.
    Join(Gate, usize),
    Block(Rc<Block>),
    /// The token leaves the graph. In a process, and in an open block, it ends.
    Exit,
    /// The token waits forever.
    Stuck(Option<NodeId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub inclusive: bool,
    pub node: Option<NodeId>,
}

/// A copy of an activity or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub node: NodeId,
    /// If not 0, it runs exactly once in its block, and this number tells it from the others that
    /// do.
    pub mark: u32,
    /// It stands for the completion alone, without the node's content, trigger or markers.
    pub bare: bool,
}

/// One token enters. One leaves, unless the block is `open`: then all its tokens end inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    Fork(Fork),
    Scope(NodeId, Graph),
    /// Splits and joins that do not pair up. Only these graphs hold them.
    UnstructuredRegion {
        graph: Graph,
        open: bool,
    },
    /// In each pair of marks, the second leaf waits for the first.
    Group(Graph, Vec<(u32, u32)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fork {
    pub split: Gate,
    pub join: Option<NodeId>,
    pub open: bool,
    pub branches: Vec<Graph>,
}

pub const WIRE: Kind = Kind::Choice(None);
pub const PARALLEL: Gate = Gate {
    inclusive: false,
    node: None,
};
pub const INCLUSIVE: Gate = Gate {
    inclusive: true,
    node: None,
};

pub fn arc(to: usize) -> Arc {
    Arc {
        to,
        ..Arc::default()
    }
}

impl From<Block> for Kind {
    fn from(block: Block) -> Self {
        Self::Block(Rc::new(block))
    }
}

impl Block {
    pub fn graphs(&self) -> &[Graph] {
        match self {
            Self::Fork(fork) => &fork.branches,
            Self::Scope(_, graph)
            | Self::UnstructuredRegion { graph, .. }
            | Self::Group(graph, _) => std::slice::from_ref(graph),
        }
    }
}

impl Kind {
    /// Whether this holds of it, or of anything inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Kind) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Block(block) if block.graphs().iter().any(|graph| graph.any(test)))
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.any(&mut |kind| {
            if let Self::Leaf(leaf) = kind {
                leaves.push(*leaf);
            }
            false
        });
        leaves
    }

    pub fn is_tangle(&self) -> bool {
        matches!(self, Self::Block(block) if matches!(**block, Block::UnstructuredRegion { .. }))
    }

    /// Whether a run can get stuck right here, not counting what lies in blocks within.
    pub fn may_stick(&self) -> bool {
        match self {
            Self::Block(block) => matches!(**block, Block::UnstructuredRegion { open: true, .. }),
            other => matches!(other, Self::Stuck(_)),
        }
    }
}

impl Fork {
    /// The branches beside `first`, of which an inclusive fork may take any or none, while `first`
    /// is sure to run.
    pub fn with_certain(&self, first: Graph, others: &[Graph]) -> Kind {
        let optional = others.iter().cloned().chain([Graph::line([])]).collect();
        let optional = match others {
            [only] => Graph::choice([only.clone(), Graph::line([])]),
            _ => Graph::line([self.with_branches(optional)]),
        };
        let branches = if others.is_empty() {
            vec![first]
        } else {
            vec![first, optional]
        };
        Block::Fork(Fork {
            split: PARALLEL,
            join: None,
            open: self.open,
            branches,
        })
        .into()
    }

    pub fn with_branches(&self, branches: Vec<Graph>) -> Kind {
        Block::Fork(Fork { branches, ..*self }).into()
    }
}

impl Graph {
    /// These, one after the other.
    pub fn line(kinds: impl IntoIterator<Item = Kind>) -> Self {
        let mut graph = Self::default();
        for kind in [WIRE].into_iter().chain(kinds) {
            graph.add(kind, [arc(graph.0.len() + 1)]);
        }
        graph.add(Kind::Exit, []);
        graph
    }

    /// Any one of these.
    pub fn choice(alternatives: impl IntoIterator<Item = Graph>) -> Self {
        let mut graph = Self::default();
        graph.add(WIRE, []);
        for alternative in alternatives {
            let entry = graph.append(&alternative);
            graph.0[0].arcs.push(arc(entry));
        }
        graph
    }

    pub fn add(&mut self, kind: Kind, arcs: impl IntoIterator<Item = Arc>) -> usize {
        self.0.push(Vertex {
            kind,
            arcs: arcs.into_iter().collect(),
            fate: None,
        });
        self.0.len() - 1
    }

    /// Adds a copy of `other`, and returns where it begins.
    pub fn append(&mut self, other: &Graph) -> usize {
        let first = self.0.len();
        self.0.extend(other.0.iter().cloned());
        self.0[first..]
            .iter_mut()
            .flat_map(|vertex| &mut vertex.arcs)
            .for_each(|arc| arc.to += first);
        first
    }

    /// Makes vertex `at` a `kind` that leads to what it was. Returns the new place of that.
    pub fn insert_before(&mut self, at: usize, kind: Kind) -> usize {
        let moved = self.0.len();
        let front = Vertex {
            kind,
            arcs: vec![arc(moved)],
            fate: self.0[at].fate,
        };
        let old = std::mem::replace(&mut self.0[at], front);
        self.0.push(old);
        moved
    }

    pub fn any(&self, test: &mut dyn FnMut(&Kind) -> bool) -> bool {
        self.0.iter().any(|vertex| vertex.kind.any(test))
    }

    /// The number of leaves.
    pub fn size(&self) -> usize {
        self.0.iter().map(|vertex| vertex.kind.leaves().len()).sum()
    }

    pub fn successors(&self) -> Vec<Vec<usize>> {
        self.0
            .iter()
            .map(|vertex| vertex.arcs.iter().map(|arc| arc.to).collect())
            .collect()
    }
}
