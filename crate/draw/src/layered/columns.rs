//! Layers from left to right, for a graph of any size whose vertices lie in horizontal bands.

use super::ranks::Ranking;
use super::slots::{Layering, Room};
use super::sweep::Forces;
use faultline_base::graph::DepthFirst;

const FORCES: Forces<f64> = Forces {
    gap: 22.0,
    leaf_weight: 0.001,
};
const BAND_GAP: f64 = 56.0;
const MIN_COLUMN_GAP: f64 = 46.0;
const MAX_COLUMN_GAP: f64 = 4.0 * MIN_COLUMN_GAP;
/// Within those bounds, a line climbs at most this far for each pixel that it goes right.
const MAX_SWERVE: f64 = 6.0;
/// A line that starts in the middle of a vertex cuts through its neighbors if it is steeper.
const MAX_DIRECT_SLOPE: f64 = 0.8;
/// Once there are this many slots, further long edges are drawn straight.
const MAX_SLOTS: usize = 200_000;

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub width: f64,
    /// The room that it needs above its middle.
    pub above: f64,
    pub below: f64,
    /// Bands lie one below the other. The odd ones are for what joins their neighbors, so an edge
    /// to one of those runs there.
    pub band: usize,
    /// Paths are followed from these first, which decides the edges that point back.
    pub is_start: bool,
}

pub struct Columns {
    /// The x and y of each vertex's middle.
    pub middles: Vec<(f64, f64)>,
    /// The bends of each edge.
    pub bends: Vec<Vec<(f64, f64)>>,
}

/// From where to where a column reaches.
#[derive(Clone, Copy)]
struct Span {
    left: f64,
    right: f64,
}

impl Span {
    fn middle(self) -> f64 {
        (self.left + self.right) / 2.0
    }
}

/// `edges` has the source and the target of each edge.
pub fn arrange(vertices: &[Vertex], edges: &[(usize, usize)]) -> Columns {
    let roots = roots(vertices, edges);
    let mut ranking = Ranking::new(&roots, edges);
    ranking.tighten();
    let rooms = vertices.iter().map(|vertex| Room {
        before: vertex.above,
        after: vertex.below,
        band: vertex.band,
    });
    let mut layering = Layering::new(ranking.ranks.into_iter().zip(rooms));
    let paths: Vec<Vec<usize>> = edges
        .iter()
        .map(|&(source, target)| add_edge(&mut layering, source, target))
        .collect();

    let mut layers = layering.layers(preorder(&layering, roots));
    layering.order(&mut layers, &FORCES);
    layering.smooth(&layers, &FORCES);
    stack_bands(&mut layering);

    let spans = spans(&layering, &layers, vertices);
    Columns {
        middles: layering.slots[..vertices.len()]
            .iter()
            .map(|slot| (spans[slot.layer].middle(), slot.position))
            .collect(),
        bends: paths
            .iter()
            .map(|path| bends(&layering, &spans, path))
            .collect(),
    }
}

/// All vertices: the starts first, then those that no edge enters.
fn roots(vertices: &[Vertex], edges: &[(usize, usize)]) -> Vec<usize> {
    let mut is_entered = vec![false; vertices.len()];
    for &(_, target) in edges {
        is_entered[target] = true;
    }
    let mut roots = Vec::from_iter(0..vertices.len());
    roots.sort_by_key(|&vertex| (!vertices[vertex].is_start, is_entered[vertex]));
    roots
}

/// The slots of an edge, or none if it is drawn straight.
fn add_edge(layering: &mut Layering<f64>, source: usize, target: usize) -> Vec<usize> {
    let mut ends = [&layering.slots[source], &layering.slots[target]];
    ends.sort_by_key(|end| end.layer);
    let [left, right] = ends;
    let passed = (right.layer - left.layer).saturating_sub(1);
    if passed > 0 && layering.slots.len() + passed > MAX_SLOTS {
        return Vec::new();
    }
    let is_odd = |band: usize| band % 2 == 1;
    let band = if is_odd(left.room.band) && !is_odd(right.room.band) {
        left.room.band
    } else {
        right.room.band
    };
    layering.add_edge(source, target, band)
}

/// The slots depth first, so that the branches of a tree start out uncrossed.
fn preorder(layering: &Layering<f64>, roots: Vec<usize>) -> Vec<usize> {
    let successors: Vec<Vec<usize>> = layering
        .slots
        .iter()
        .map(|slot| slot.later.clone())
        .collect();
    DepthFirst::new(&successors, roots).preorder().to_vec()
}

/// Moves the bands one below the other, and the slots to whole pixels.
fn stack_bands(layering: &mut Layering<f64>) {
    let band_count = layering.slots.iter().map(|slot| slot.room.band + 1).max();
    let mut extents = vec![(f64::MAX, f64::MIN); band_count.unwrap_or(0)];
    for slot in &layering.slots {
        let (top, bottom) = &mut extents[slot.room.band];
        *top = top.min(slot.position - slot.room.before);
        *bottom = bottom.max(slot.position + slot.room.after);
    }
    let mut shifts = Vec::new();
    let mut filled = 0.0;
    for (top, bottom) in extents {
        shifts.push(filled - top);
        if top <= bottom {
            filled += bottom - top + BAND_GAP;
        }
    }
    for slot in &mut layering.slots {
        slot.position = (slot.position + shifts[slot.room.band]).round();
    }
}

fn spans(layering: &Layering<f64>, layers: &[Vec<usize>], vertices: &[Vertex]) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut right = 0.0;
    for layer in layers {
        let swerve = layering.widest_swerve(layer).unwrap_or(0.0);
        let gap = (swerve / MAX_SWERVE).clamp(MIN_COLUMN_GAP, MAX_COLUMN_GAP);
        let own_vertices = layer.iter().filter_map(|&slot| vertices.get(slot));
        let width = own_vertices.map(|vertex| vertex.width).fold(0.0, f64::max);
        let left = right + gap.round();
        right = left + width;
        spans.push(Span { left, right });
    }
    spans
}

/// A line runs level through a column, and climbs between two. At its ends it may climb right from
/// the vertex, if it does so gently.
fn bends(layering: &Layering<f64>, spans: &[Span], path: &[usize]) -> Vec<(f64, f64)> {
    let mut bends = Vec::new();
    for (index, pair) in path.windows(2).enumerate() {
        let (from, to) = (&layering.slots[pair[0]], &layering.slots[pair[1]]);
        let climb = (from.position - to.position).abs();
        if climb < 1.0 {
            continue;
        }
        let (own, next) = (spans[from.layer], spans[to.layer]);
        let (leaves, enters) = if from.layer < to.layer {
            (own.right, next.left)
        } else {
            (own.left, next.right)
        };
        let is_steep = climb > MAX_DIRECT_SLOPE * (own.middle() - next.middle()).abs();
        let is_first = index == 0;
        let is_last = index + 2 == path.len();
        if is_steep || !is_first {
            bends.push((leaves, from.position));
        }
        if is_steep || !is_last {
            bends.push((enters, to.position));
        }
    }
    bends
}
