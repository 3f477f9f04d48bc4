//! Gives each node its x: right of all that leads to it, and in line with its partner in a message.

use super::cells::Cells;
use crate::{EventPosition, NodeId};
use faultline_draw::geometry::snap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A message between two nodes, which is vertical when the receiver stands `shift` right of the
/// sender.
pub struct Exchange {
    pub sender: NodeId,
    pub receiver: NodeId,
    pub shift: i32,
}

/// Marks the links that close loops. Returns the nodes so that every other link points forward.
pub fn sort(cells: &mut Cells, nodes: &[NodeId]) -> Vec<NodeId> {
    let (mut open, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let mut order = Vec::new();
    for root in roots_first(cells, nodes) {
        let mut stack = Vec::from_iter(seen.insert(root).then_some((root, 0)));
        while let Some((node, next)) = stack.pop() {
            open.insert(node);
            let Some(link) = cells.of[node].links.get_mut(next) else {
                open.remove(&node);
                order.push(node);
                continue;
            };
            link.back = open.contains(&link.to);
            stack.push((node, next + 1));
            stack.extend(seen.insert(link.to).then_some((link.to, 0)));
        }
    }
    order.reverse();
    order
}

/// Start events, then other nodes that begin a path, then the rest.
pub fn roots_first(cells: &Cells, nodes: &[NodeId]) -> Vec<NodeId> {
    let mut sorted = nodes.to_vec();
    sorted.sort_by_key(|&id| {
        let node = &cells.model.nodes[id];
        (
            node.position() != Some(EventPosition::Start),
            cells.of[id].links.is_empty(),
            !node.incoming.is_empty(),
        )
    });
    sorted
}

pub fn place(cells: &mut Cells, nodes: &[NodeId], exchanges: &[Exchange]) {
    let mut pending: FxHashMap<NodeId, usize> = nodes.iter().map(|&node| (node, 0)).collect();
    let mut partners: FxHashMap<NodeId, Vec<(NodeId, i32, bool)>> = FxHashMap::default();
    for &Exchange {
        sender,
        receiver,
        shift,
    } in exchanges
    {
        partners
            .entry(sender)
            .or_default()
            .push((receiver, shift, true));
        partners
            .entry(receiver)
            .or_default()
            .push((sender, -shift, false));
    }
    for &node in nodes {
        cells.of[node].x = snap(cells.of[node].reach);
        for link in cells.of[node].links.iter().filter(|link| !link.back) {
            *pending.entry(link.to).or_default() += 1;
        }
    }
    let mut ready: Vec<NodeId> = nodes
        .iter()
        .copied()
        .filter(|node| pending[node] == 0)
        .collect();
    // Nodes that could be placed but for a partner. When all wait, senders go first.
    let (mut waiting, mut settled) = (BTreeSet::new(), Vec::new());
    let partners_of = |node: NodeId| partners.get(&node).into_iter().flatten().copied();
    let turn = |node: NodeId| (partners_of(node).any(|(.., sends)| !sends), node);
    loop {
        if let Some(node) = settled.pop() {
            pending.remove(&node);
            let (x, reach) = (cells.of[node].x, cells.of[node].reach);
            for link in cells.of[node]
                .links
                .clone()
                .into_iter()
                .filter(|link| !link.back)
            {
                let next = &mut cells.of[link.to];
                next.x = next.x.max(snap(x + reach + link.gap + next.reach));
                pending.entry(link.to).and_modify(|count| *count -= 1);
                ready.extend((pending[&link.to] == 0).then_some(link.to));
            }
            for (other, shift, _) in
                partners_of(node).filter(|(other, _, sends)| *sends && pending.contains_key(other))
            {
                cells.of[other].x = cells.of[other].x.max(x + shift);
            }
        } else if let Some(node) = ready.pop() {
            if let Some((other, shift, _)) =
                partners_of(node).find(|&(other, ..)| waiting.remove(&turn(other)))
            {
                cells.of[node].x = cells.of[node].x.max(cells.of[other].x - shift);
                cells.of[other].x = cells.of[node].x + shift;
                settled.extend([node, other]);
            } else if partners_of(node).any(|(other, ..)| pending.contains_key(&other)) {
                waiting.insert(turn(node));
            } else {
                settled.push(node);
            }
        } else if let Some((_, node)) = waiting.pop_first() {
            settled.push(node);
        } else {
            break;
        }
    }
    close_up(cells, nodes, |node| partners.contains_key(&node));
}

/// Lines up the nodes that no link touches, such as event subprocesses, instead of stacking them at
/// the left.
fn close_up(cells: &mut Cells, nodes: &[NodeId], is_fixed: impl Fn(NodeId) -> bool) {
    let targets: FxHashSet<NodeId> = nodes
        .iter()
        .flat_map(|&node| &cells.of[node].links)
        .map(|link| link.to)
        .collect();
    let width = nodes
        .iter()
        .map(|&node| cells.of[node].x + cells.of[node].reach)
        .fold(900, i32::max);
    let mut next = FxHashMap::default();
    let in_file_order: BTreeSet<NodeId> = nodes.iter().copied().collect();
    for node in in_file_order
        .into_iter()
        .filter(|&node| !targets.contains(&node) && !is_fixed(node))
    {
        let cell = &mut cells.of[node];
        if cell.links.is_empty() {
            let left = next
                .entry((cells.model.nodes[node].process, cell.band))
                .or_insert(0);
            cell.x = snap(
                cell.reach
                    + if *left + 2 * cell.reach > width {
                        0
                    } else {
                        *left
                    },
            );
            *left = cell.x + cell.reach + super::cells::GAP;
        }
    }
}
