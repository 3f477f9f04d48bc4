//! Gives each node its y. A chain of nodes shares a row, and settles on what is already there,
//! inner branches first.

use super::cells::{Cells, Link};
use super::columns::roots_first;
use crate::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const ROW_GAP: i32 = 30;
const TRACK: i32 = 20;

/// How far down a band is filled, from each x to the next.
#[derive(Clone, Default)]
struct Skyline(BTreeMap<i32, i32>);

impl Skyline {
    fn at(&self, x: i32) -> i32 {
        self.0
            .range(..=x)
            .next_back()
            .map_or(0, |(_, &depth)| depth)
    }

    fn depth(&self, left: i32, right: i32) -> i32 {
        self.0
            .range(left..right.max(left))
            .map(|(_, &depth)| depth)
            .fold(self.at(left), i32::max)
    }

    fn fill(&mut self, left: i32, right: i32, depth: i32) {
        if left < right {
            let after = self.at(right);
            let inside: Vec<i32> = self.0.range(left..right).map(|(&x, _)| x).collect();
            inside.iter().for_each(|x| _ = self.0.remove(x));
            self.0.extend([(left, depth), (right, after)]);
        }
    }
}

struct Rows<'a, 'b> {
    cells: &'a mut Cells<'b>,
    bands: Vec<Skyline>,
    placed: FxHashSet<NodeId>,
    /// Whether an end can be reached without going round a loop, and the longest way there.
    outlook: FxHashMap<NodeId, (bool, u32)>,
}

/// Places the nodes of one scope, given in forward order. Returns the height that each band needs.
pub fn place(cells: &mut Cells, order: &[NodeId], bands: usize) -> Vec<i32> {
    let mut outlook: FxHashMap<NodeId, (bool, u32)> = FxHashMap::default();
    for &node in order.iter().rev() {
        let links = || cells.of[node].links.iter().filter(|link| !link.aside);
        let best = links()
            .filter(|link| !link.back)
            .map(|link| outlook[&link.to])
            .max();
        outlook.insert(
            node,
            best.map_or((links().count() == 0, 0), |(ends, length)| {
                (ends, length + 1)
            }),
        );
    }
    let mut in_file_order = order.to_vec();
    in_file_order.sort();
    let roots = roots_first(cells, &in_file_order);
    let mut rows = Rows {
        cells,
        bands: vec![Skyline::default(); bands],
        placed: FxHashSet::default(),
        outlook,
    };
    for root in roots {
        let mut branches = if rows.placed.contains(&root) {
            Vec::new()
        } else {
            rows.chain(None, root)
        };
        // A loop passes below all branches that leave between its ends, so its track waits for
        // them.
        let mut loops = BTreeMap::new();
        while let Some((from, link)) = branches.pop() {
            let passed = loops.split_off(&(rows.cells.of[from].x + 1, 0));
            passed
                .into_values()
                .rev()
                .for_each(|(from, link)| rows.keep_track(from, link));
            if link.back && rows.placed.contains(&link.to) {
                loops.insert((rows.cells.of[link.to].x, from.index()), (from, link));
            } else if rows.placed.contains(&link.to) {
                rows.keep_track(from, link);
            } else {
                branches.extend(rows.chain(Some(from), link.to));
            }
        }
        loops
            .into_values()
            .rev()
            .for_each(|(from, link)| rows.keep_track(from, link));
    }
    rows.bands
        .iter()
        .map(|band| band.depth(i32::MIN, i32::MAX) - ROW_GAP)
        .map(|height| height.max(0))
        .collect()
}

impl Rows<'_, '_> {
    /// Places the path from `first` on. Returns the links that leave it, the one to follow first at
    /// the end.
    fn chain(&mut self, from: Option<NodeId>, first: NodeId) -> Vec<(NodeId, Link)> {
        let (mut chain, mut branches, mut next) = (Vec::new(), Vec::new(), Some(first));
        while let Some(node) = next.filter(|&node| self.placed.insert(node)) {
            chain.push(node);
            let mut links = self.cells.of[node].links.clone();
            let onward = (0..links.len())
                .rev()
                .filter(|&index| !links[index].back && !links[index].aside);
            let main = onward.max_by_key(|&index| {
                (
                    !self.placed.contains(&links[index].to),
                    self.outlook[&links[index].to],
                )
            });
            next = main.map(|index| links.remove(index).to);
            links.sort_by_key(|link| (link.back, !link.aside));
            branches.extend(links.into_iter().rev().map(|link| (node, link)));
        }
        let of = &self.cells.of;
        let stretches: Vec<&[NodeId]> = chain.chunk_by(|&a, &b| of[a].band == of[b].band).collect();
        for (index, stretch) in stretches.iter().enumerate() {
            let before = if index == 0 { from } else { None };
            self.settle(
                stretch,
                before,
                if index + 1 == stretches.len() {
                    next
                } else {
                    None
                },
            );
        }
        branches
    }

    /// Puts nodes of one band in a row, with room for the lines from `before` and to `after`.
    fn settle(&mut self, row: &[NodeId], before: Option<NodeId>, after: Option<NodeId>) {
        let of = &self.cells.of;
        let mut spans = Vec::new();
        let mut left = before.map(|node| of[node].x);
        for &node in row {
            let cell = &of[node];
            let (start, end) = (cell.x - cell.reach - TRACK, cell.x + cell.reach + TRACK);
            spans.extend(left.map(|left| (left, start, 10, 10)));
            spans.push((start, end, cell.above, cell.below));
            left = Some(end);
        }
        spans.extend(
            left.zip(after)
                .map(|(left, node)| (left, of[node].x, 10, 10)),
        );
        let loops = self.nested_loops(row) * TRACK;
        let band = &mut self.bands[of[row[0]].band];
        let y = spans
            .iter()
            .map(|&(left, right, above, _)| band.depth(left, right) + above + loops)
            .max()
            .unwrap_or(0);
        spans
            .iter()
            .for_each(|&(left, right, _, below)| band.fill(left, right, y + below + ROW_GAP));
        let highest = spans.iter().map(|span| span.2).fold(0, i32::max);
        for &node in row {
            self.cells.of[node].y = y;
            let loops = self.cells.of[node]
                .links
                .iter()
                .filter(|link| link.back)
                .filter_map(|link| link.flow);
            self.cells
                .tracks
                .extend(loops.map(|flow| (flow, -highest - TRACK)));
        }
    }

    /// The most loops within a row that pass over one point.
    fn nested_loops(&self, row: &[NodeId]) -> i32 {
        let (of, members) = (&self.cells.of, row.iter().collect::<FxHashSet<_>>());
        let mut ends = Vec::new();
        for &node in row {
            for link in of[node]
                .links
                .iter()
                .filter(|link| link.back && members.contains(&link.to))
            {
                ends.extend([(of[link.to].x, 1), (of[node].x + 1, -1)]);
            }
        }
        ends.sort_unstable();
        ends.iter()
            .fold((0, 0), |(open, most), (_, change)| {
                (open + change, most.max(open + change))
            })
            .1
    }

    /// Keeps a track free below for a link that skips part of its row, or that loops back from a
    /// lower one.
    fn keep_track(&mut self, from: NodeId, link: Link) {
        let (source, target) = (&self.cells.of[from], &self.cells.of[link.to]);
        let same_row = (source.band, source.y) == (target.band, target.y);
        if link.aside || same_row != link.back {
            let (left, right) = (
                source.x.min(target.x),
                source.x.max(target.x) + i32::from(link.back),
            );
            let band = &mut self.bands[source.band];
            let y = band.depth(left, right)
                + if link.gap > super::cells::GAP {
                    TRACK
                } else {
                    0
                };
            band.fill(left, right, y + ROW_GAP);
            self.cells
                .tracks
                .extend(link.flow.map(|flow| (flow, y - source.y)));
        }
    }
}
