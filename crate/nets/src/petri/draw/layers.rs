//! Lays a directed graph out in columns from left to right, after Sugiyama.
//!
//! The layout of BPMN diagrams was rejected for nets: its right-angled lines suit a few flows per
//! gateway, and not places with a dozen arcs. An edge gets a slot in every column that it passes,
//! so it runs over no node.

use super::super::Point;

const COLUMN_GAP: f64 = 46.0;
const ROW_GAP: f64 = 22.0;
const BAND_GAP: f64 = 56.0;
const SWEEPS: usize = 12;
/// Once there are this many slots, further long edges are drawn straight.
const MAX_SLOTS: usize = 200_000;

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub width: f64,
    /// The room that it needs on either side of its middle.
    pub above: f64,
    pub below: f64,
    /// Bands lie one below the other.
    pub band: usize,
    /// Paths are followed from these first, which decides the edges that point back.
    pub is_start: bool,
}

#[derive(Default)]
struct Slot {
    size: Vertex,
    column: usize,
    y: f64,
    /// In the column before, and in the column after.
    neighbors: [Vec<usize>; 2],
}

/// The middle of each vertex, and the bends of each edge.
pub fn arrange(vertices: &[Vertex], edges: &[(usize, usize)]) -> (Vec<Point>, Vec<Vec<Point>>) {
    let (columns_of, order) = columns(vertices, edges);
    let slot = |size: Vertex, column: usize| Slot {
        size,
        column,
        ..Slot::default()
    };
    let mut slots: Vec<Slot> = vertices
        .iter()
        .zip(columns_of)
        .map(|(&size, column)| slot(size, column))
        .collect();
    let paths: Vec<Vec<usize>> = edges
        .iter()
        .map(|&(from, to)| thread(&mut slots, from, to))
        .collect();
    let mut columns = vec![Vec::new(); slots.iter().map(|slot| slot.column + 1).max().unwrap_or(0)];
    let mut is_listed = vec![false; slots.len()];
    // Depth first, so that the branches of a tree start out uncrossed.
    let mut open: Vec<usize> = order.into_iter().rev().collect();
    while let Some(at) = open.pop() {
        if !std::mem::replace(&mut is_listed[at], true) {
            columns[slots[at].column].push(at);
            open.extend(slots[at].neighbors[1].iter().rev());
        }
    }
    for sweep in 0..=2 * SWEEPS {
        let (side, count) = (sweep % 2, columns.len());
        let sides = if sweep > SWEEPS && sweep < 2 * SWEEPS {
            0..2
        } else {
            side..side + 1
        };
        for index in (0..count).map(|index| if side == 0 { index } else { count - 1 - index }) {
            settle(
                &mut slots,
                &mut columns[index],
                sides.clone(),
                sweep <= SWEEPS,
            );
        }
    }
    stack_bands(&mut slots);
    let spans = spans(&slots, &columns);
    let middle = |at: usize| {
        (
            (spans[slots[at].column].0 + spans[slots[at].column].1) / 2.0,
            slots[at].y,
        )
    };
    let bends = paths.iter().map(|path| {
        let mut points = Vec::new();
        for (index, pair) in path.windows(2).enumerate() {
            let (from, to) = (&slots[pair[0]], &slots[pair[1]]);
            let (leaves, enters) = match (spans[from.column], spans[to.column]) {
                (own, next) if from.column < to.column => (own.1, next.0),
                (own, next) => (own.0, next.1),
            };
            // A gentle slope can start in the middle of a node. A steep one would cut through its
            // neighbors.
            let is_steep =
                (from.y - to.y).abs() > 0.8 * (middle(pair[0]).0 - middle(pair[1]).0).abs();
            if (from.y - to.y).abs() >= 1.0 {
                points.extend((is_steep || index > 0).then_some((leaves, from.y)));
                points.extend((is_steep || index + 2 < path.len()).then_some((enters, to.y)));
            }
        }
        points
    });
    ((0..vertices.len()).map(middle).collect(), bends.collect())
}

/// The column of each vertex, and the vertices so that every edge but those that close loops points
/// forward.
fn columns(vertices: &[Vertex], edges: &[(usize, usize)]) -> (Vec<usize>, Vec<usize>) {
    let (mut after, mut is_entered) = (
        vec![Vec::new(); vertices.len()],
        vec![false; vertices.len()],
    );
    for &(from, to) in edges {
        after[from].push(to);
        is_entered[to] = true;
    }
    let mut roots = Vec::from_iter(0..vertices.len());
    roots.sort_by_key(|&at| (!vertices[at].is_start, is_entered[at]));
    let (mut seen, mut finished) = (vec![false; vertices.len()], Vec::new());
    for &root in &roots {
        let mut stack = Vec::from_iter((!seen[root]).then_some((root, 0)));
        while let Some((at, next)) = stack.pop() {
            seen[at] = true;
            match after[at].get(next) {
                Some(&to) => stack.extend(
                    [(at, next + 1)]
                        .into_iter()
                        .chain((!seen[to]).then_some((to, 0))),
                ),
                None => finished.push(at),
            }
        }
    }
    let mut rank = vec![0; vertices.len()];
    finished
        .iter()
        .rev()
        .enumerate()
        .for_each(|(position, &at)| rank[at] = position);
    let (mut later, mut earlier) = (vec![Vec::new(); vertices.len()], vec![0; vertices.len()]);
    for &(from, to) in edges {
        let (first, second) = if rank[from] < rank[to] {
            (from, to)
        } else {
            (to, from)
        };
        later[first].push(second);
        earlier[second] += 1;
    }
    let mut columns = vec![0; vertices.len()];
    for &at in finished.iter().rev() {
        later[at]
            .iter()
            .for_each(|&to| columns[to] = columns[to].max(columns[at] + 1));
    }
    // What has more edges ahead than behind, such as an input place, moves up to what it feeds.
    for &at in finished.iter().filter(|&&at| later[at].len() > earlier[at]) {
        columns[at] = later[at]
            .iter()
            .map(|&to| columns[to] - 1)
            .min()
            .unwrap_or(columns[at]);
    }
    (columns, roots)
}

/// The slots of an edge, its ends included.
fn thread(slots: &mut Vec<Slot>, from: usize, to: usize) -> Vec<usize> {
    let is_forward = slots[from].column < slots[to].column;
    let (left, right) = if is_forward { (from, to) } else { (to, from) };
    let between = slots[left].column + 1..slots[right].column;
    if !between.is_empty() && slots.len() + between.len() > MAX_SLOTS {
        return Vec::new();
    }
    // Channels have the odd bands, and an edge to one waits there and not among the nodes.
    let band = [left, right]
        .map(|end| slots[end].size.band)
        .into_iter()
        .max_by_key(|band| band % 2)
        .unwrap_or(0);
    let mut path = vec![left];
    for column in between {
        path.push(slots.len());
        slots.push(Slot {
            column,
            size: Vertex {
                band,
                ..Vertex::default()
            },
            ..Slot::default()
        });
    }
    path.push(right);
    for pair in path.windows(2) {
        slots[pair[0]].neighbors[1].push(pair[1]);
        slots[pair[1]].neighbors[0].push(pair[0]);
    }
    if !is_forward {
        path.reverse();
    }
    path
}

/// Moves each slot of a column towards its neighbors. Those that collide move as one, and the
/// heavier give way less.
fn settle(
    slots: &mut [Slot],
    column: &mut [usize],
    sides: std::ops::Range<usize>,
    may_reorder: bool,
) {
    // A node with one edge hangs on the path, and must not bend it.
    let weight = |slot: &Slot| {
        if slot.neighbors[0].len() + slot.neighbors[1].len() > 1 {
            1.0
        } else {
            0.001
        }
    };
    for &at in column.iter() {
        let neighbors = slots[at].neighbors[sides.clone()]
            .iter()
            .flatten()
            .map(|&other| &slots[other]);
        let own = neighbors.filter(|other| other.size.band == slots[at].size.band);
        let (sum, total) = own.fold((0.0, 0.0), |(sum, total), it| {
            (sum + it.y * weight(it), total + weight(it))
        });
        let is_leaf = weight(&slots[at]) < 1.0;
        if total >= 1.0 || total > 0.0 && is_leaf {
            slots[at].y = sum / total;
        } else if let Some(&only) = slots[at]
            .neighbors
            .iter()
            .flatten()
            .next()
            .filter(|_| is_leaf)
        {
            // An input comes from above, and an output leaves below.
            slots[at].y = slots[only].y
                + if slots[at].neighbors[0].is_empty() {
                    -1.0
                } else {
                    1.0
                };
        }
    }
    if may_reorder {
        column.sort_by(|&a, &b| {
            slots[a]
                .size
                .band
                .cmp(&slots[b].size.band)
                .then(slots[a].y.total_cmp(&slots[b].y))
        });
    }
    let bands: Vec<&[usize]> = column
        .chunk_by(|&a, &b| slots[a].size.band == slots[b].size.band)
        .collect();
    for band in bands {
        let (mut packed, mut bottom, mut groups) =
            (Vec::new(), 0.0, Vec::<(f64, f64, usize)>::new());
        for slot in band.iter().map(|&at| &slots[at]) {
            let own = bottom + slot.size.above;
            let mut group = ((slot.y - own) * weight(slot), weight(slot), 1);
            while let Some(last) = groups.pop_if(|last| last.0 / last.1 > group.0 / group.1) {
                group = (group.0 + last.0, group.1 + last.1, group.2 + last.2);
            }
            groups.push(group);
            packed.push(own);
            bottom = own + slot.size.below + ROW_GAP;
        }
        let shifts = groups
            .into_iter()
            .flat_map(|(sum, total, count)| std::iter::repeat_n(sum / total, count));
        band.iter()
            .zip(packed)
            .zip(shifts)
            .for_each(|((&at, own), shift)| slots[at].y = own + shift);
    }
}

fn stack_bands(slots: &mut [Slot]) {
    let mut extents = vec![
        (f64::MAX, f64::MIN);
        slots
            .iter()
            .map(|slot| slot.size.band + 1)
            .max()
            .unwrap_or(0)
    ];
    for Slot { size, y, .. } in slots.iter() {
        let (top, bottom) = &mut extents[size.band];
        (*top, *bottom) = (top.min(y - size.above), bottom.max(y + size.below));
    }
    let mut filled = 0.0;
    let shift = |(top, bottom): (f64, f64)| {
        let start = filled;
        filled += if top <= bottom {
            bottom - top + BAND_GAP
        } else {
            0.0
        };
        start - top
    };
    let shifts: Vec<f64> = extents.into_iter().map(shift).collect();
    slots
        .iter_mut()
        .for_each(|slot| slot.y = (slot.y + shifts[slot.size.band]).round());
}

/// Where each column begins and ends. Lines that climb far get more room, or they would lie on top
/// of each other.
fn spans(slots: &[Slot], columns: &[Vec<usize>]) -> Vec<(f64, f64)> {
    let mut right = 0.0;
    let span = |column: &Vec<usize>| {
        let own = || column.iter().map(|&at| &slots[at]);
        let climbs = own().flat_map(|slot| {
            slot.neighbors[0]
                .iter()
                .map(|&other| (slots[other].y - slot.y).abs())
        });
        let left = right
            + (climbs.fold(0.0, f64::max) / 6.0)
                .clamp(COLUMN_GAP, 4.0 * COLUMN_GAP)
                .round();
        right = left + own().map(|slot| slot.size.width).fold(0.0, f64::max);
        (left, right)
    };
    columns.iter().map(span).collect()
}
