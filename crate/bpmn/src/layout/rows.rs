//! Gives each node its y.
//!
//! A *chain* is a path that takes the most promising connection at each node. Its nodes share a
//! row, which settles on the [`Skyline`] of what is already there, inner branches first. A *track*
//! is a horizontal strip that is kept free for a flow that passes other nodes.

use super::cells::{Cells, Connection, GAP};
use super::columns::roots_first;
use super::skyline::Skyline;
use crate::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const ROW_GAP: i32 = 30;
const TRACK: i32 = 20;

/// What lies ahead of a node. A chain goes on where that is greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outlook {
    /// Without going round a loop.
    reaches_end: bool,
    longest_path: u32,
}

/// The room that a node or a line takes in its row.
#[derive(Clone, Copy)]
struct Span {
    left: i32,
    right: i32,
    above: i32,
    below: i32,
}

impl Span {
    fn of_line(left: i32, right: i32) -> Self {
        Self {
            left,
            right,
            above: TRACK / 2,
            below: TRACK / 2,
        }
    }
}

struct Rows<'a, 'b> {
    cells: &'a mut Cells<'b>,
    bands: Vec<Skyline>,
    placed: FxHashSet<NodeId>,
    outlooks: FxHashMap<NodeId, Outlook>,
}

/// Places the nodes of one scope, given in forward order. Returns the height that each band needs.
pub fn place(cells: &mut Cells, order: &[NodeId], bands: usize) -> Vec<i32> {
    let mut in_model_order = order.to_vec();
    in_model_order.sort();
    let roots = roots_first(cells, &in_model_order);
    let mut rows = Rows {
        outlooks: outlooks(cells, order),
        cells,
        bands: vec![Skyline::default(); bands],
        placed: FxHashSet::default(),
    };
    for root in roots {
        if !rows.placed.contains(&root) {
            rows.place_all_from(root);
        }
    }
    let height = |band: &Skyline| (band.depth(i32::MIN, i32::MAX) - ROW_GAP).max(0);
    rows.bands.iter().map(height).collect()
}

fn outlooks(cells: &Cells, order: &[NodeId]) -> FxHashMap<NodeId, Outlook> {
    let mut outlooks: FxHashMap<NodeId, Outlook> = FxHashMap::default();
    for &node in order.iter().rev() {
        let connections = || {
            cells.of[node]
                .connections
                .iter()
                .filter(|connection| !connection.aside)
        };
        let forward = connections().filter(|connection| !connection.back);
        let outlook = match forward.map(|connection| outlooks[&connection.to]).max() {
            Some(best) => Outlook {
                longest_path: best.longest_path + 1,
                ..best
            },
            None => Outlook {
                reaches_end: connections().next().is_none(),
                longest_path: 0,
            },
        };
        outlooks.insert(node, outlook);
    }
    outlooks
}

impl Rows<'_, '_> {
    fn place_all_from(&mut self, root: NodeId) {
        let mut branches = self.chain(None, root);
        // A loop passes below all branches that leave between its ends, so its track waits for
        // them. The loops are kept by the x of their left ends.
        let mut loops: BTreeMap<(i32, usize), (NodeId, Connection)> = BTreeMap::new();
        while let Some((from, connection)) = branches.pop() {
            let passed = loops.split_off(&(self.cells.of[from].x + 1, 0));
            for (from, connection) in passed.into_values().rev() {
                self.keep_track(from, connection);
            }
            if !self.placed.contains(&connection.to) {
                branches.extend(self.chain(Some(from), connection.to));
            } else if connection.back {
                loops.insert(
                    (self.cells.of[connection.to].x, from.index()),
                    (from, connection),
                );
            } else {
                self.keep_track(from, connection);
            }
        }
        for (from, connection) in loops.into_values().rev() {
            self.keep_track(from, connection);
        }
    }

    /// Places the chain from `first` on. Returns the connections that leave it, the one to follow
    /// first at the end.
    fn chain(&mut self, from: Option<NodeId>, first: NodeId) -> Vec<(NodeId, Connection)> {
        let mut chain = Vec::new();
        let mut branches = Vec::new();
        let mut next = Some(first);
        while let Some(node) = next
            && self.placed.insert(node)
        {
            chain.push(node);
            let mut connections = self.cells.of[node].connections.clone();
            next = self
                .main_connection(&connections)
                .map(|index| connections.remove(index).to);
            connections.sort_by_key(|connection| (connection.back, !connection.aside));
            branches.extend(
                connections
                    .into_iter()
                    .rev()
                    .map(|connection| (node, connection)),
            );
        }
        let of = &self.cells.of;
        let rows: Vec<&[NodeId]> = chain.chunk_by(|&a, &b| of[a].band == of[b].band).collect();
        for (index, row) in rows.iter().enumerate() {
            let before = from.filter(|_| index == 0);
            let after = next.filter(|_| index + 1 == rows.len());
            self.settle(row, before, after);
        }
        branches
    }

    /// The position of the connection along which a chain goes on. Of equally good ones, the first.
    fn main_connection(&self, connections: &[Connection]) -> Option<usize> {
        let onward = connections
            .iter()
            .enumerate()
            .filter(|(_, connection)| !connection.back && !connection.aside);
        let promise = |connection: &Connection| {
            (
                !self.placed.contains(&connection.to),
                self.outlooks[&connection.to],
            )
        };
        let (position, _) = onward
            .rev()
            .max_by_key(|(_, connection)| promise(connection))?;
        Some(position)
    }

    /// Puts nodes of one band in a row, with room for the lines from `before` and to `after`.
    fn settle(&mut self, row: &[NodeId], before: Option<NodeId>, after: Option<NodeId>) {
        let spans = self.spans(row, before, after);
        let room_for_loops = self.nested_loops(row) * TRACK;
        let band = &mut self.bands[self.cells.of[row[0]].band];
        let resting_y = |span: &Span| band.depth(span.left, span.right) + span.above;
        let y = spans.iter().map(resting_y).max().unwrap_or(0) + room_for_loops;
        for span in &spans {
            band.fill(span.left, span.right, y + span.below + ROW_GAP);
        }
        let highest = spans.iter().map(|span| span.above).fold(0, i32::max);
        for &node in row {
            self.cells.of[node].y = y;
            for connection in &self.cells.of[node].connections {
                if let Some(flow) = connection.flow
                    && connection.back
                {
                    self.cells.tracks.insert(flow, -highest - TRACK);
                }
            }
        }
    }

    fn spans(&self, row: &[NodeId], before: Option<NodeId>, after: Option<NodeId>) -> Vec<Span> {
        let of = &self.cells.of;
        let mut spans = Vec::new();
        let mut line_start = before.map(|node| of[node].x);
        for &node in row {
            let cell = &of[node];
            let span = Span {
                left: cell.x - cell.reach - TRACK,
                right: cell.x + cell.reach + TRACK,
                above: cell.above,
                below: cell.below,
            };
            if let Some(start) = line_start {
                spans.push(Span::of_line(start, span.left));
            }
            spans.push(span);
            line_start = Some(span.right);
        }
        if let (Some(start), Some(after)) = (line_start, after) {
            spans.push(Span::of_line(start, of[after].x));
        }
        spans
    }

    /// The most loops within a row that pass over one point, by a sweep from left to right.
    fn nested_loops(&self, row: &[NodeId]) -> i32 {
        let of = &self.cells.of;
        let members: FxHashSet<&NodeId> = row.iter().collect();
        let mut changes = Vec::new();
        for &node in row {
            for connection in &of[node].connections {
                if connection.back && members.contains(&connection.to) {
                    changes.extend([(of[connection.to].x, 1), (of[node].x + 1, -1)]);
                }
            }
        }
        changes.sort_unstable();
        let (mut open, mut most) = (0, 0);
        for (_, change) in changes {
            open += change;
            most = most.max(open);
        }
        most
    }

    /// Keeps a track free below for a connection that skips part of its row, or that loops back
    /// from a lower one.
    fn keep_track(&mut self, from: NodeId, connection: Connection) {
        let (source, target) = (&self.cells.of[from], &self.cells.of[connection.to]);
        let same_row = (source.band, source.y) == (target.band, target.y);
        if !connection.aside && same_row == connection.back {
            return;
        }
        let left = source.x.min(target.x);
        let right = source.x.max(target.x) + i32::from(connection.back);
        let room_for_label = if connection.gap > GAP { TRACK } else { 0 };
        let band = &mut self.bands[source.band];
        let y = band.depth(left, right) + room_for_label;
        band.fill(left, right, y + ROW_GAP);
        if let Some(flow) = connection.flow {
            self.cells.tracks.insert(flow, y - source.y);
        }
    }
}
