//! Layers from top to bottom, for a small graph that starts at vertex 0.
//!
//! Vertices take every second layer, so that each edge has a slot to hold its label.

use super::ranks::Ranking;
use super::slots::{Layering, Room};
use super::sweep::Forces;

const FORCES: Forces<f32> = Forces {
    gap: 14.0,
    leaf_weight: 1.0,
};
const MIN_ROW_GAP: f32 = 38.0;
const MAX_ROW_GAP: f32 = 3.0 * MIN_ROW_GAP;
/// Within those bounds, a line goes at most this far sideways for each pixel that it goes down.
const MAX_SWERVE: f32 = 5.0;

pub struct Edge {
    pub source: usize,
    pub target: usize,
    pub label_width: f32,
}

pub struct Rows {
    /// The x and y of each slot. The first are the vertices.
    pub slots: Vec<(f32, f32)>,
    /// For each edge, its slots from source to target. The second holds its label.
    pub paths: Vec<Vec<usize>>,
}

fn room(width: f32) -> Room<f32> {
    Room {
        before: width / 2.0,
        after: width / 2.0,
        band: 0,
    }
}

pub fn arrange(vertex_count: usize, vertex_width: f32, edges: &[Edge]) -> Rows {
    let ends: Vec<(usize, usize)> = edges
        .iter()
        .map(|edge| (edge.source, edge.target))
        .collect();
    let ranks = Ranking::new(&Vec::from_iter(0..vertex_count), &ends).ranks;
    let mut layering = Layering::new(ranks.iter().map(|rank| (2 * rank, room(vertex_width))));
    let mut paths = Vec::new();
    for edge in edges {
        let path = layering.add_edge(edge.source, edge.target, 0);
        layering.slots[path[1]].room = room(edge.label_width);
        paths.push(path);
    }

    let mut layers = layering.layers(0..layering.slots.len());
    layering.order(&mut layers, &FORCES);

    let mut y = 0.0;
    let mut heights = Vec::new();
    for layer in &layers {
        if let Some(swerve) = layering.widest_swerve(layer) {
            y += (swerve / MAX_SWERVE).clamp(MIN_ROW_GAP, MAX_ROW_GAP);
        }
        heights.push(y);
    }
    let slots = layering.slots.iter();
    Rows {
        slots: slots
            .map(|slot| (slot.position, heights[slot.layer]))
            .collect(),
        paths,
    }
}
