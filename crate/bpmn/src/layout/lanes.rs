//! The lanes of a process as horizontal bands: one band for each lane that holds no other.

use super::cells::Cells;
use crate::{LaneId, NodeId, ProcessId};
use faultline_draw::text::text_width;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Each lane comes before those inside it.
pub struct Lanes(pub Vec<PlacedLane>);

pub struct PlacedLane {
    pub id: LaneId,
    pub depth: i32,
    pub bands: Range<usize>,
}

impl Lanes {
    pub fn of(cells: &Cells, process: Option<ProcessId>) -> Self {
        let model = cells.model;
        let mut inside: FxHashMap<Option<LaneId>, Vec<LaneId>> = FxHashMap::default();
        for (id, lane) in model
            .lanes
            .iter_enumerated()
            .filter(|(_, lane)| Some(lane.process) == process)
        {
            inside.entry(lane.parent).or_default().push(id);
        }
        let mut lanes = Self(Vec::new());
        lanes.add(&inside, None, 0, &mut 0);
        lanes
    }

    fn add(
        &mut self,
        inside: &FxHashMap<Option<LaneId>, Vec<LaneId>>,
        parent: Option<LaneId>,
        depth: i32,
        next: &mut usize,
    ) {
        for &id in inside.get(&parent).into_iter().flatten() {
            let (index, first) = (self.0.len(), *next);
            self.0.push(PlacedLane {
                id,
                depth,
                bands: first..first,
            });
            self.add(inside, Some(id), depth + 1, next);
            *next = (*next).max(first + 1);
            self.0[index].bands.end = *next;
        }
    }

    pub fn bands(&self) -> usize {
        self.0.last().map_or(1, |lane| lane.bands.end)
    }

    pub fn depth(&self) -> i32 {
        self.0.iter().map(|lane| lane.depth + 1).fold(0, i32::max)
    }

    /// The height that a band needs for the names written along it.
    pub fn title_width(&self, cells: &Cells, band: usize) -> i32 {
        let around = self.0.iter().filter(|lane| lane.bands.contains(&band));
        around
            .map(|lane| text_width(&cells.model.lanes[lane.id].name) / lane.bands.len() as i32)
            .fold(0, i32::max)
    }

    /// Gives each node, in forward order, the band of its lane. A node in no lane joins a neighbor.
    pub fn assign(&self, cells: &mut Cells, order: &[NodeId]) {
        let first_band: FxHashMap<LaneId, usize> = self
            .0
            .iter()
            .map(|lane| (lane.id, lane.bands.start))
            .collect();
        let mut known = FxHashSet::default();
        for &node in order {
            if let Some(&band) = cells.model.nodes[node]
                .lane
                .and_then(|lane| first_band.get(&lane))
            {
                cells.of[node].band = band;
                known.insert(node);
            }
        }
        for &node in order {
            for connection in cells.of[node].connections.clone() {
                if known.contains(&node) && known.insert(connection.to) {
                    cells.of[connection.to].band = cells.of[node].band;
                }
            }
        }
        for &node in order.iter().rev() {
            let next = cells.of[node]
                .connections
                .iter()
                .map(|connection| connection.to)
                .find(|to| known.contains(to));
            if let Some(next) = next.filter(|_| known.insert(node)) {
                cells.of[node].band = cells.of[next].band;
            }
        }
    }
}
