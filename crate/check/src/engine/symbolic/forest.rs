//! The nodes of all diagrams of one search, and the operations on sets that need no transitions.
//!
//! Diagrams are quasi-reduced: every path has a node at every level, and equal nodes are one.

use crate::engine::{Budget, Limit};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::ops::Range;

pub type Node = u32;

pub const EMPTY: Node = 0;
/// Below the last level.
pub const FULL: Node = 1;

/// A value of the node's level, and the states below that go with it.
pub type Edge = (u32, Node);

/// Work between two reports to the host.
const REPORT_EVERY: usize = 1 << 17;
const RESULT_WORK: usize = 4;
/// A cached result, with the slack of its table and the copy made while that grows.
const RESULT_BYTES: usize = 40;
const NODE_BYTES: usize = 24;
const EDGE_BYTES: usize = 12;

/// The number of a set of transitions to which an operation keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TransitionMask(pub(super) u16);

impl TransitionMask {
    pub const EVERY: TransitionMask = TransitionMask(u16::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Union,
    Intersection,
    Difference,
    Image,
    Closure(TransitionMask),
    ClosedPreimage(TransitionMask),
    Preimage,
    Before(TransitionMask),
    Disabled,
    Terminal,
    Overflowing,
    Meets,
}

pub type Key = (Operation, u32, u32, u32);

pub struct Forest {
    /// Each node's level, and where its edges end. They begin where those of the node before it
    /// end.
    nodes: Vec<(u32, u32)>,
    edges: Vec<Edge>,
    unique: HashTable<Node>,
    results: FxHashMap<Key, Node>,
    budget: Budget,
    /// How much more work may be done.
    pub effort: usize,
    unreported: usize,
    /// Memory held outside the forest.
    pub other_bytes: usize,
    /// Once set, every operation returns at once, and nothing computed since counts.
    pub failure: Option<Limit>,
}

fn hash(level: u32, edges: &[Edge]) -> u64 {
    FxBuildHasher.hash_one((level, edges))
}

impl Forest {
    pub fn new(budget: &Budget, effort: usize) -> Self {
        let leaf = (u32::MAX, 0);
        Self {
            nodes: vec![leaf; 2],
            edges: Vec::new(),
            unique: HashTable::new(),
            results: FxHashMap::default(),
            budget: budget.clone(),
            effort,
            unreported: 0,
            other_bytes: 0,
            failure: None,
        }
    }

    pub fn level(&self, node: Node) -> u32 {
        self.nodes[node as usize].0
    }

    /// Positions for [`Forest::edge`], which stay valid while nodes are added.
    pub fn span(&self, node: Node) -> Range<usize> {
        self.nodes[node.max(1) as usize - 1].1 as usize..self.nodes[node as usize].1 as usize
    }

    pub fn edge(&self, position: usize) -> Edge {
        self.edges[position]
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.span(node)]
    }

    pub fn child(&self, node: Node, value: u32) -> Node {
        child_in(self.edges(node), value)
    }

    /// The node with these edges, which are sorted by value and lead to no empty set.
    pub fn make(&mut self, level: u32, edges: &[Edge]) -> Node {
        if edges.is_empty() {
            return EMPTY;
        }
        self.spend(edges.len());
        let (nodes, all) = (&self.nodes, &self.edges);
        let parts = |&node: &Node| {
            (
                nodes[node as usize].0,
                &all[nodes[node as usize - 1].1 as usize..nodes[node as usize].1 as usize],
            )
        };
        match self.unique.entry(
            hash(level, edges),
            |node| parts(node) == (level, edges),
            |node| hash(parts(node).0, parts(node).1),
        ) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let node = *slot.insert(self.nodes.len() as Node).get();
                self.edges.extend_from_slice(edges);
                self.nodes.push((level, self.edges.len() as u32));
                node
            }
        }
    }

    /// A result that need not be computed: a cached one, or any at all after a failure.
    pub fn known(&self, key: Key) -> Option<Node> {
        if self.failure.is_some() {
            Some(EMPTY)
        } else {
            self.results.get(&key).copied()
        }
    }

    pub fn remember(&mut self, key: Key, result: Node) -> Node {
        self.results.insert(key, result);
        self.spend(RESULT_WORK);
        result
    }

    /// The unit of work is an edge.
    pub fn spend(&mut self, work: usize) {
        self.effort = self.effort.saturating_sub(work);
        self.unreported += work;
        if self.effort == 0 {
            self.failure.get_or_insert(Limit::Effort);
        } else if self.unreported > REPORT_EVERY {
            self.unreported = 0;
            let bytes = NODE_BYTES * self.nodes.len()
                + EDGE_BYTES * self.edges.len()
                + RESULT_BYTES * self.results.len()
                + self.other_bytes;
            if let Err(limit) = self.budget.spend(self.nodes.len(), bytes) {
                self.failure.get_or_insert(limit);
            }
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn union(&mut self, a: Node, b: Node) -> Node {
        match (a.min(b), a.max(b)) {
            (low, high) if low == EMPTY || low == high => high,
            (low, high) => self.merge(Operation::Union, low, high),
        }
    }

    pub fn intersection(&mut self, a: Node, b: Node) -> Node {
        match (a.min(b), a.max(b)) {
            (low, high) if low == EMPTY || low == high => low,
            (low, high) => self.merge(Operation::Intersection, low, high),
        }
    }

    pub fn difference(&mut self, a: Node, b: Node) -> Node {
        match (a, b) {
            _ if a == EMPTY || a == b => EMPTY,
            (_, EMPTY) => a,
            _ => self.merge(Operation::Difference, a, b),
        }
    }

    fn merge(&mut self, operation: Operation, a: Node, b: Node) -> Node {
        let key = (operation, a, b, 0);
        if let Some(known) = self.known(key) {
            return known;
        }
        let (mut left, mut right) = (self.span(a), self.span(b));
        let mut merged = Vec::with_capacity(left.len().max(right.len()));
        while !left.is_empty() || !right.is_empty() {
            let head = |span: &Range<usize>| {
                if span.is_empty() {
                    (u32::MAX, EMPTY)
                } else {
                    self.edges[span.start]
                }
            };
            let value = head(&left).0.min(head(&right).0);
            let [one, other] = [&mut left, &mut right].map(|span| match head(span) {
                (at, child) if at == value => {
                    span.start += 1;
                    child
                }
                _ => EMPTY,
            });
            let child = match operation {
                Operation::Union => self.union(one, other),
                Operation::Intersection => self.intersection(one, other),
                _ => self.difference(one, other),
            };
            if child != EMPTY {
                merged.push((value, child));
            }
        }
        let result = self.make(self.level(a), &merged);
        self.remember(key, result)
    }

    /// Adds states to a node under construction, and tells whether any were new.
    pub fn add(&mut self, edges: &mut Vec<Edge>, value: u32, states: Node) -> bool {
        match edges.binary_search_by_key(&value, |edge| edge.0) {
            _ if states == EMPTY => false,
            Ok(at) => {
                let joined = self.union(edges[at].1, states);
                !self.has_failed() && std::mem::replace(&mut edges[at].1, joined) != joined
            }
            Err(at) => {
                edges.insert(at, (value, states));
                true
            }
        }
    }
}

pub fn child_in(edges: &[Edge], value: u32) -> Node {
    edges
        .binary_search_by_key(&value, |edge| edge.0)
        .map_or(EMPTY, |at| edges[at].1)
}
