//! Gives each node its x: right of all that leads to it, and in line with its partner in a message.
//!
//! Nodes are placed in topological order, as in a longest-path layering. A node that exchanges a
//! message waits until its partner can be placed too, so that the message runs straight down or up.

use super::cells::{Cells, GAP};
use crate::NodeId;
use faultline_base::graph::DepthFirst;
use faultline_draw::geometry::snap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A row of unconnected nodes may be this wide, even if the rest of the diagram is narrower.
const MIN_ROW_WIDTH: i32 = 900;

/// A message between two nodes, which is vertical when the receiver stands `shift` right of the
/// sender.
pub struct Exchange {
    pub sender: NodeId,
    pub receiver: NodeId,
    pub shift: i32,
}

/// Marks the connections that close loops. Returns the nodes in *forward order*: every other
/// connection points to a later node.
pub fn sort(cells: &mut Cells, nodes: &[NodeId]) -> Vec<NodeId> {
    let position: FxHashMap<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
    let mut successors = Vec::new();
    for &node in nodes {
        let connections = cells.of[node].connections.iter();
        successors.push(
            connections
                .map(|connection| position[&connection.to])
                .collect(),
        );
    }
    let roots = roots_first(cells, nodes).into_iter();
    let search = DepthFirst::new(&successors, roots.map(|root| position[&root]));
    for (source, &node) in nodes.iter().enumerate() {
        for connection in &mut cells.of[node].connections {
            connection.back = search.is_back_edge(source, position[&connection.to]);
        }
    }
    search
        .postorder()
        .iter()
        .rev()
        .map(|&index| nodes[index])
        .collect()
}

/// Start events, then other nodes that begin a path, then the rest.
pub fn roots_first(cells: &Cells, nodes: &[NodeId]) -> Vec<NodeId> {
    let mut sorted = nodes.to_vec();
    sorted.sort_by_key(|&id| {
        let node = &cells.model.nodes[id];
        (
            !node.is_start_event(),
            cells.of[id].connections.is_empty(),
            !node.incoming.is_empty(),
        )
    });
    sorted
}

/// A node that waits goes on in this order when all of them wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Sender,
    Receiver,
}

/// The other end of a message.
#[derive(Clone, Copy)]
struct Partner {
    node: NodeId,
    role: Role,
    /// How far to the right it should stand.
    shift: i32,
}

struct Columns<'a, 'b> {
    cells: &'a mut Cells<'b>,
    partners: &'a FxHashMap<NodeId, Vec<Partner>>,
    /// Each node that is not yet placed, with the number of its connections from such nodes.
    unplaced: FxHashMap<NodeId, usize>,
    /// Those whose predecessors are all placed.
    ready: Vec<NodeId>,
    /// Those that could be placed but for a partner.
    waiting: BTreeSet<(Role, NodeId)>,
    /// Those whose x is decided, and has yet to push their successors.
    decided: Vec<NodeId>,
}

pub fn place(cells: &mut Cells, nodes: &[NodeId], exchanges: &[Exchange]) {
    let mut partners: FxHashMap<NodeId, Vec<Partner>> = FxHashMap::default();
    for &Exchange {
        sender,
        receiver,
        shift,
    } in exchanges
    {
        let mut add = |own, node, role, shift| {
            partners
                .entry(own)
                .or_default()
                .push(Partner { node, role, shift });
        };
        add(sender, receiver, Role::Receiver, shift);
        add(receiver, sender, Role::Sender, -shift);
    }
    let mut unplaced: FxHashMap<NodeId, usize> = nodes.iter().map(|&node| (node, 0)).collect();
    for &node in nodes {
        cells.of[node].x = snap(cells.of[node].reach);
        for connection in cells.of[node]
            .connections
            .iter()
            .filter(|connection| !connection.back)
        {
            *unplaced.entry(connection.to).or_default() += 1;
        }
    }
    let mut columns = Columns {
        cells,
        partners: &partners,
        ready: nodes
            .iter()
            .copied()
            .filter(|node| unplaced[node] == 0)
            .collect(),
        unplaced,
        waiting: BTreeSet::new(),
        decided: Vec::new(),
    };
    columns.place_all();
    line_up_unconnected(cells, nodes, |node| partners.contains_key(&node));
}

impl<'a> Columns<'a, '_> {
    fn place_all(&mut self) {
        loop {
            if let Some(node) = self.decided.pop() {
                self.push_successors(node);
            } else if let Some(node) = self.ready.pop() {
                self.decide_or_wait(node);
            } else if let Some((_, node)) = self.waiting.pop_first() {
                self.decided.push(node);
            } else {
                return;
            }
        }
    }

    fn partners_of(&self, node: NodeId) -> &'a [Partner] {
        self.partners.get(&node).map_or(&[], Vec::as_slice)
    }

    fn turn(&self, node: NodeId) -> (Role, NodeId) {
        let receives = self
            .partners_of(node)
            .iter()
            .any(|partner| partner.role == Role::Sender);
        (
            if receives {
                Role::Receiver
            } else {
                Role::Sender
            },
            node,
        )
    }

    fn decide_or_wait(&mut self, node: NodeId) {
        let partners = self.partners_of(node);
        for partner in partners {
            if self.waiting.remove(&self.turn(partner.node)) {
                let of = &mut self.cells.of;
                of[node].x = of[node].x.max(of[partner.node].x - partner.shift);
                of[partner.node].x = of[node].x + partner.shift;
                self.decided.extend([node, partner.node]);
                return;
            }
        }
        if partners
            .iter()
            .any(|partner| self.unplaced.contains_key(&partner.node))
        {
            self.waiting.insert(self.turn(node));
        } else {
            self.decided.push(node);
        }
    }

    /// Moves what follows the node, and what receives from it, far enough to the right.
    fn push_successors(&mut self, node: NodeId) {
        self.unplaced.remove(&node);
        let cell = &self.cells.of[node];
        let (x, right) = (cell.x, cell.x + cell.reach);
        for connection in cell
            .connections
            .clone()
            .into_iter()
            .filter(|connection| !connection.back)
        {
            let next = &mut self.cells.of[connection.to];
            next.x = next.x.max(snap(right + connection.gap + next.reach));
            if let Some(links_left) = self.unplaced.get_mut(&connection.to) {
                *links_left -= 1;
                if *links_left == 0 {
                    self.ready.push(connection.to);
                }
            }
        }
        for partner in self.partners_of(node) {
            if partner.role == Role::Receiver && self.unplaced.contains_key(&partner.node) {
                let receiver = &mut self.cells.of[partner.node];
                receiver.x = receiver.x.max(x + partner.shift);
            }
        }
    }
}

/// Lines up the nodes that no connection touches, such as event subprocesses, instead of stacking
/// them at the left.
fn line_up_unconnected(cells: &mut Cells, nodes: &[NodeId], is_fixed: impl Fn(NodeId) -> bool) {
    let mut targets = FxHashSet::default();
    let mut width = MIN_ROW_WIDTH;
    for &node in nodes {
        let cell = &cells.of[node];
        targets.extend(cell.connections.iter().map(|connection| connection.to));
        width = width.max(cell.x + cell.reach);
    }
    let mut next_left = FxHashMap::default();
    let in_model_order: BTreeSet<NodeId> = nodes.iter().copied().collect();
    for node in in_model_order {
        let cell = &mut cells.of[node];
        if !cell.connections.is_empty() || targets.contains(&node) || is_fixed(node) {
            continue;
        }
        let left = next_left
            .entry((cells.model.nodes[node].process, cell.band))
            .or_insert(0);
        if *left + 2 * cell.reach > width {
            *left = 0;
        }
        cell.x = snap(*left + cell.reach);
        *left = cell.x + cell.reach + GAP;
    }
}
