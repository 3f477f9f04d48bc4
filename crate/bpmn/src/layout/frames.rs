//! Nests nodes in subprocesses, lanes and pools, and gives every shape its place on the sheet.

use super::cells::{BOUNDARY_INSET, Cells, EVENT, MIN_REACH, artifact_size, artifact_slot};
use super::columns::{self, Exchange};
use super::lanes::Lanes;
use super::{ArtifactKind, BAND, Shape, ShapeKind, Sheet, rows};
use crate::{Endpoint, NodeId, NodeKind, PoolId, ProcessId};
use faultline_draw::geometry::{Point, Rect, point, snap};
use faultline_draw::text::{text_width, wrapped};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The strip that holds the name of a pool or lane.
pub const HEADER: i32 = 30;
const MARGIN: Point = Point { x: 40, y: 30 };
const POOL_GAP: i32 = 70;
const MIN_POOL_CONTENT: i32 = 300;
const MIN_SUBPROCESS_CONTENT: i32 = 120;
/// A band grows for the name along it only up to this length.
const MAX_BAND_TITLE: i32 = 300;
/// What a name needs on both sides together.
const TITLE_MARGINS: i32 = 20;
/// So much of a subprocess's name fits into its upper margin.
const TITLE_IN_MARGIN: i32 = 20;
const GRID: i32 = 10;

/// The shapes, each with the text of its outside label.
#[derive(Default)]
pub struct Placed {
    pub shapes: Vec<(Shape, String)>,
    pub nodes: FxHashMap<NodeId, usize>,
    pub pools: FxHashMap<PoolId, usize>,
}

impl Placed {
    fn add(&mut self, id: &str, kind: ShapeKind, bounds: Rect, label: &str) -> usize {
        self.shapes.push((
            Shape {
                id: id.to_owned(),
                kind,
                bounds,
                label: None,
            },
            label.to_owned(),
        ));
        self.shapes.len() - 1
    }
}

/// A pool, or a scope that fills its sheet alone.
struct Strip {
    pool: Option<PoolId>,
    lanes: Lanes,
    /// Its nodes in forward order.
    order: Vec<NodeId>,
}

impl Strip {
    fn new(
        cells: &mut Cells,
        pool: Option<PoolId>,
        process: Option<ProcessId>,
        nodes: &[NodeId],
    ) -> Self {
        let lanes = Lanes::of(cells, process);
        let order = prepare(cells, nodes);
        lanes.assign(cells, &order);
        Self { pool, lanes, order }
    }

    /// Adds its shapes below `corner`, whose x is where the content begins. Returns its bottom.
    fn add_shapes(&self, cells: &mut Cells, placed: &mut Placed, corner: Point, right: i32) -> i32 {
        let model = cells.model;
        let name = match self.pool {
            Some(pool) if !self.order.is_empty() => &model.pools[pool].name,
            _ => "",
        };
        let heights = rows::place(cells, &self.order, self.lanes.bands());
        let mut tops = vec![corner.y];
        for (band, height) in heights.iter().enumerate() {
            let share_of_name = text_width(name) / heights.len() as i32;
            let title = share_of_name.max(self.lanes.title_width(cells, band));
            let for_title = title.min(MAX_BAND_TITLE) + TITLE_MARGINS;
            tops.push(tops[band] + snap(for_title.max(height + 2 * MARGIN.y)));
        }
        let across = |left: i32, bands: &Range<usize>| Rect {
            left,
            top: tops[bands.start],
            right,
            bottom: tops[bands.end],
        };
        if let Some(pool) = self.pool {
            let bounds = across(0, &(0..heights.len()));
            let shape = placed.add(&model.pools[pool].id, ShapeKind::Band, bounds, "");
            placed.pools.insert(pool, shape);
        }
        for lane in &self.lanes.0 {
            let left = HEADER * (lane.depth + i32::from(self.pool.is_some()));
            placed.add(
                &model.lanes[lane.id].id,
                ShapeKind::Band,
                across(left, &lane.bands),
                "",
            );
        }
        for &node in &self.order {
            let band = cells.of[node].band;
            let slack = tops[band + 1] - tops[band] - heights[band];
            let centered = tops[band] + slack / 2 / GRID * GRID;
            add_node(cells, placed, node, point(corner.x, centered));
        }
        tops[heights.len()]
    }
}

fn strips(cells: &mut Cells, sheet: &Sheet) -> Vec<Strip> {
    let model = cells.model;
    let nodes_of = |process: ProcessId| &model.processes[process].children[..];
    match sheet {
        &Sheet::Process(process) => vec![Strip::new(cells, None, Some(process), nodes_of(process))],
        &Sheet::Subprocess(node) => {
            vec![Strip::new(cells, None, None, &model.nodes[node].children)]
        }
        Sheet::Pools(pools) => {
            // A process that several pools refer to is drawn in the first.
            let mut drawn = FxHashSet::default();
            let mut strips = Vec::new();
            for &pool in pools {
                let process = model.pools[pool]
                    .process
                    .filter(|&process| drawn.insert(process));
                let nodes = process.map(nodes_of).unwrap_or_default();
                strips.push(Strip::new(cells, Some(pool), process, nodes));
            }
            strips
        }
    }
}

pub fn place(cells: &mut Cells, sheet: &Sheet) -> Placed {
    let strips = strips(cells, sheet);
    let all: Vec<NodeId> = strips
        .iter()
        .flat_map(|strip| &strip.order)
        .copied()
        .collect();
    columns::place(cells, &all, &exchanges(cells, &all));
    let lane_depth = strips
        .iter()
        .map(|strip| strip.lanes.depth())
        .fold(0, i32::max);
    let headers = lane_depth + i32::from(matches!(sheet, Sheet::Pools(_)));
    let left = HEADER * headers + MARGIN.x;
    let right = left + content_width(cells, &all).max(MIN_POOL_CONTENT) + MARGIN.x;

    let mut placed = Placed::default();
    let mut top = 0;
    for strip in &strips {
        top = strip.add_shapes(cells, &mut placed, point(left, top), right) + POOL_GAP;
    }
    let artifacts = &cells.extras.artifacts;
    let unanchored: Vec<usize> = (0..artifacts.len())
        .filter(|&index| artifacts[index].anchor.is_none())
        .collect();
    let (_, height) = cells.shelf_size(&unanchored);
    add_artifacts(
        cells,
        &mut placed,
        &unanchored,
        point(0, top + height - POOL_GAP),
    );
    placed
}

/// Measures the nodes of a scope, laying out the subprocesses among them. Returns them in forward
/// order.
fn prepare(cells: &mut Cells, scope: &[NodeId]) -> Vec<NodeId> {
    let nodes = cells.standing(scope);
    for &node in &nodes {
        let content = lay_out_content(cells, node);
        cells.measure(node, content);
    }
    columns::sort(cells, &nodes)
}

/// The size that a subprocess needs for its name and its nodes. `None` if it has no nodes.
fn lay_out_content(cells: &mut Cells, id: NodeId) -> Option<(i32, i32)> {
    let node = &cells.model.nodes[id];
    if node.children.is_empty() {
        return None;
    }
    let order = prepare(cells, &node.children);
    columns::place(cells, &order, &[]);
    let width = content_width(cells, &order).max(MIN_SUBPROCESS_CONTENT) + 2 * MARGIN.x;
    let (_, name_height) = wrapped(&node.name, width - TITLE_MARGINS);
    let title = (snap(name_height) - TITLE_IN_MARGIN).max(0);
    let height = rows::place(cells, &order, 1)[0] + 2 * MARGIN.y + title;
    let upper_bands = BAND * cells.bands(id).len().div_ceil(2) as i32;
    for &child in &order {
        cells.of[child].y += title + upper_bands;
    }
    Some((2 * snap(width / 2), 2 * snap(height / 2)))
}

fn content_width(cells: &Cells, nodes: &[NodeId]) -> i32 {
    snap(
        nodes
            .iter()
            .map(|&node| cells.of[node].x + cells.of[node].reach)
            .fold(0, i32::max),
    )
}

/// The messages between these nodes, or between what they hold.
fn exchanges(cells: &Cells, nodes: &[NodeId]) -> Vec<Exchange> {
    let shown: FxHashSet<NodeId> = nodes.iter().copied().collect();
    // The outermost node around an end of a message flow, and the end's distance from its center.
    let outermost = |end: Endpoint| {
        let Endpoint::Node(node) = end else {
            return None;
        };
        let (mut node, mut offset) = (cells.host(node), 0);
        while let Some(parent) = cells.model.nodes[node]
            .parent
            .filter(|_| !shown.contains(&node))
        {
            offset += cells.of[node].x + MARGIN.x - cells.of[parent].size.0 / 2;
            node = parent;
        }
        shown.contains(&node).then_some((node, offset))
    };
    let pairs = cells
        .model
        .message_flows
        .iter()
        .filter_map(|flow| outermost(flow.source).zip(outermost(flow.target)));
    pairs
        .filter(|(from, to)| cells.model.nodes[from.0].process != cells.model.nodes[to.0].process)
        .map(|(from, to)| Exchange {
            sender: from.0,
            receiver: to.0,
            shift: from.1 - to.1,
        })
        .collect()
}

fn add_node(cells: &Cells, placed: &mut Placed, id: NodeId, origin: Point) {
    let (node, cell) = (&cells.model.nodes[id], &cells.of[id]);
    let center = point(origin.x + cell.x, origin.y + cell.y);
    let bounds = Rect::around(center, cell.size);
    let (kind, label) = match node.kind {
        NodeKind::Activity(_) if node.children.is_empty() => (ShapeKind::Activity, ""),
        NodeKind::Activity(_) => (ShapeKind::Expanded, ""),
        NodeKind::Event(_) => (ShapeKind::Event, &*node.name),
        NodeKind::Gateway(_) => (ShapeKind::Gateway, &*node.name),
    };
    let shape = placed.add(&node.id, kind, bounds, label);
    placed.nodes.insert(id, shape);
    for child in cells.standing(&node.children) {
        add_node(
            cells,
            placed,
            child,
            point(bounds.left + MARGIN.x, bounds.top + MARGIN.y),
        );
    }
    // From right to left, so that the first event's branch, which lies nearest, crosses no other.
    let pitch = cells.boundary_pitch(id);
    for (index, &event) in (0..).zip(&node.boundaries) {
        let bounds = Rect::around(
            point(bounds.right - BOUNDARY_INSET - index * pitch, bounds.bottom),
            (EVENT, EVENT),
        );
        let shape = placed.add(
            &cells.model.nodes[event].id,
            ShapeKind::Boundary,
            bounds,
            &cells.model.nodes[event].name,
        );
        placed.nodes.insert(event, shape);
    }
    let (width, height) = cells.shelf_size(&cell.artifacts);
    add_artifacts(
        cells,
        placed,
        &cell.artifacts,
        point(
            center.x - width / 2,
            center.y - cell.above + height - MIN_REACH,
        ),
    );
}

/// Stands artifacts side by side on a line, from `start` on.
fn add_artifacts(cells: &Cells, placed: &mut Placed, indices: &[usize], mut start: Point) {
    for artifact in indices.iter().map(|&index| &cells.extras.artifacts[index]) {
        let (size, slot) = (artifact_size(artifact), artifact_slot(artifact).0);
        let bounds = Rect::around(point(start.x + slot / 2, start.y - size.1 / 2), size);
        let label = if artifact.kind == ArtifactKind::Annotation {
            ""
        } else {
            &artifact.text
        };
        placed.add(&artifact.id, ShapeKind::Artifact, bounds, label);
        start.x += slot;
    }
}
