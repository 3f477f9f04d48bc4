//! Shortest paths, by breadth-first search. Every edge has length 1.

use super::Numbering;
use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Index;

/// The way back from each node that a search has found, by the number of the node.
#[derive(Clone, Debug)]
struct Parents<Edge>(Vec<Option<(u32, Edge)>>);

impl<Edge: Clone> Parents<Edge> {
    /// The edges from a root to this node, each with the node that it leaves.
    fn hops_to(&self, mut node: usize) -> Vec<(usize, Edge)> {
        let mut hops = Vec::new();
        while let Some((parent, edge)) = &self.0[node] {
            node = *parent as usize;
            hops.push((node, edge.clone()));
        }
        hops.reverse();
        hops
    }

    fn path_to(&self, node: usize) -> Vec<Edge> {
        let hops = self.hops_to(node);
        hops.into_iter().map(|(_, edge)| edge).collect()
    }
}

/// A breadth-first search whose caller expands the nodes, and so may stop, fail or count its work
/// at any point. It is a [`Numbering`] that remembers by which edge each node was first reached.
#[derive(Clone, Debug)]
pub struct SearchTree<Node, Edge> {
    nodes: Numbering<Node>,
    parents: Parents<Edge>,
}

impl<Node: Clone + Eq + Hash, Edge: Clone> SearchTree<Node, Edge> {
    /// The root has the number 0.
    pub fn rooted_at(root: Node) -> Self {
        Self::with_roots([root])
    }

    pub fn with_roots(roots: impl IntoIterator<Item = Node>) -> Self {
        let nodes = Numbering::from_iter(roots);
        let parents = Parents(vec![None; nodes.len()]);
        Self { nodes, parents }
    }

    /// The nearest node that has not been handed out yet, with its number.
    pub fn next_open(&mut self) -> Option<(usize, Node)> {
        self.nodes.next_open()
    }

    /// Notes an edge from the node numbered `source`, and returns the number of its target.
    pub fn reach(&mut self, source: usize, edge: Edge, target: Node) -> usize {
        let number = self.nodes.number(target);
        if number == self.parents.0.len() {
            self.parents.0.push(Some((source as u32, edge)));
        }
        number
    }

    /// The edges of a shortest path from a root to the node with this number.
    pub fn path_to(&self, number: usize) -> Vec<Edge> {
        self.parents.path_to(number)
    }

    /// As [`Self::path_to`], with the number of the node that each edge leaves.
    pub fn hops_to(&self, number: usize) -> Vec<(usize, Edge)> {
        self.parents.hops_to(number)
    }

    pub fn nodes(&self) -> &Numbering<Node> {
        &self.nodes
    }
}

impl<Node, Edge> Index<usize> for SearchTree<Node, Edge> {
    type Output = Node;

    fn index(&self, number: usize) -> &Node {
        &self.nodes[number]
    }
}

/// The edges of a shortest path from `start` to a goal, in a graph whose nodes are `0..count`. It
/// is empty if the start is a goal. `edges` gives the edges that leave a node, with their targets.
pub fn shortest_path<Edge: Clone, Edges: IntoIterator<Item = (Edge, usize)>>(
    count: usize,
    start: usize,
    mut edges: impl FnMut(usize) -> Edges,
    mut is_goal: impl FnMut(usize) -> bool,
) -> Option<Vec<Edge>> {
    let mut parents = Parents(vec![None; count]);
    let mut open = VecDeque::from([start as u32]);
    while let Some(node) = open.pop_front() {
        if is_goal(node as usize) {
            return Some(parents.path_to(node as usize));
        }
        for (edge, target) in edges(node as usize) {
            if target != start && parents.0[target].is_none() {
                parents.0[target] = Some((node, edge));
                open.push_back(target as u32);
            }
        }
    }
    None
}

/// The distance of a node to which no path leads.
pub const UNREACHED: u32 = u32::MAX;

/// For each of the nodes `0..count`, the length of a shortest path to it from any of the starts.
pub fn distances<Successors: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    mut successors: impl FnMut(usize) -> Successors,
) -> Vec<u32> {
    let mut distances = vec![UNREACHED; count];
    let mut open = VecDeque::new();
    for start in starts {
        distances[start] = 0;
        open.push_back(start as u32);
    }
    while let Some(node) = open.pop_front() {
        let distance = distances[node as usize] + 1;
        for successor in successors(node as usize) {
            if distances[successor] == UNREACHED {
                distances[successor] = distance;
                open.push_back(successor as u32);
            }
        }
    }
    distances
}
