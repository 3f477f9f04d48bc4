//! The nodes that some path leads to.

use super::Numbering;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;

/// The starts and all that they lead to, in breadth-first order.
pub fn reachable<Node, Successors>(
    starts: impl IntoIterator<Item = Node>,
    mut successors: impl FnMut(Node) -> Successors,
) -> IndexSet<Node, FxBuildHasher>
where
    Node: Clone + Eq + Hash,
    Successors: IntoIterator<Item = Node>,
{
    let mut found = Numbering::from_iter(starts);
    while let Some((_, node)) = found.next_open() {
        found.extend(successors(node));
    }
    found.into_keys()
}

/// The start and all that it leads to, nearest first, in a graph whose nodes are `0..count`. Unlike
/// [`reachable`], it hashes nothing.
pub fn breadth_first_order<Successors: IntoIterator<Item = u32>>(
    count: usize,
    start: u32,
    mut successors: impl FnMut(u32) -> Successors,
) -> Vec<u32> {
    let mut seen = FixedBitSet::with_capacity(count);
    seen.insert(start as usize);
    let mut order = vec![start];
    let mut expanded = 0;
    while let Some(&node) = order.get(expanded) {
        for successor in successors(node) {
            if !seen.put(successor as usize) {
                order.push(successor);
            }
        }
        expanded += 1;
    }
    order
}

/// Adds to a set all that its members lead to. It suits large graphs whose nodes are numbered, as
/// it hashes nothing. The set must have a bit for every node.
pub fn extend_reachable<Successors: IntoIterator<Item = usize>>(
    members: &mut FixedBitSet,
    mut successors: impl FnMut(usize) -> Successors,
) {
    let mut open: Vec<usize> = members.ones().collect();
    while let Some(node) = open.pop() {
        for successor in successors(node) {
            if !members.put(successor) {
                open.push(successor);
            }
        }
    }
}
