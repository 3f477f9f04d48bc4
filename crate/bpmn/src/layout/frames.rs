//! Nests nodes in subprocesses, lanes and pools, and gives every shape its place on the sheet.

use super::cells::{Cells, EVENT, artifact_size, artifact_slot};
use super::columns::{self, Exchange};
use super::lanes::Lanes;
use super::{ArtifactKind, BAND, Shape, ShapeKind, Sheet, rows};
use crate::{Endpoint, NodeId, NodeKind, PoolId, ProcessId};
use faultline_draw::geometry::{Point, Rect, point, snap};
use faultline_draw::text::{text_width, wrapped};
use rustc_hash::{FxHashMap, FxHashSet};

/// The strip that holds the name of a pool or lane.
pub const HEADER: i32 = 30;
const MARGIN: Point = Point { x: 40, y: 30 };
const POOL_GAP: i32 = 70;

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

pub fn place(cells: &mut Cells, sheet: &Sheet) -> Placed {
    let model = cells.model;
    let mut drawn = FxHashSet::default();
    let strips: Vec<(Option<PoolId>, Option<ProcessId>)> = match sheet {
        Sheet::Process(process) => vec![(None, Some(*process))],
        Sheet::Subprocess(_) => vec![(None, None)],
        Sheet::Pools(pools) => pools
            .iter()
            .map(|&pool| {
                (
                    Some(pool),
                    model.pools[pool].process.filter(|&it| drawn.insert(it)),
                )
            })
            .collect(),
    };
    let lanes: Vec<Lanes> = strips
        .iter()
        .map(|&(_, process)| Lanes::of(cells, process))
        .collect();
    let mut orders = Vec::new();
    for (&(_, process), lanes) in strips.iter().zip(&lanes) {
        let nodes: &[NodeId] = match sheet {
            Sheet::Subprocess(node) => &model.nodes[*node].children,
            _ => process.map_or(&[], |process| &model.processes[process].children),
        };
        orders.push(prepare(cells, nodes));
        lanes.assign(cells, &orders[orders.len() - 1]);
    }
    let all = orders.concat();
    columns::place(cells, &all, &exchanges(cells, &all));
    let headers = HEADER
        * (i32::from(matches!(sheet, Sheet::Pools(_)))
            + lanes.iter().map(Lanes::depth).fold(0, i32::max));
    let right = headers + 2 * MARGIN.x + content_width(cells, &all).max(300);

    let (mut placed, mut top) = (Placed::default(), 0);
    for ((&(pool, _), lanes), order) in strips.iter().zip(&lanes).zip(&orders) {
        let mut tops = vec![top];
        let name = pool
            .filter(|_| !order.is_empty())
            .map_or("", |pool| &model.pools[pool].name);
        let heights = rows::place(cells, order, lanes.bands());
        for (band, height) in heights.iter().enumerate() {
            let title =
                (text_width(name) / heights.len() as i32).max(lanes.title_width(cells, band));
            tops.push(tops[band] + snap((height + 2 * MARGIN.y).max(title.min(300) + 20)));
        }
        let bottom = tops[heights.len()];
        if let Some(pool) = pool {
            let shape = placed.add(
                &model.pools[pool].id,
                ShapeKind::Band,
                Rect {
                    left: 0,
                    top,
                    right,
                    bottom,
                },
                "",
            );
            placed.pools.insert(pool, shape);
        }
        for lane in &lanes.0 {
            let left = HEADER * (lane.depth + i32::from(pool.is_some()));
            let bounds = Rect {
                left,
                top: tops[lane.bands.start],
                right,
                bottom: tops[lane.bands.end],
            };
            placed.add(&model.lanes[lane.id].id, ShapeKind::Band, bounds, "");
        }
        for &node in order {
            let band = cells.of[node].band;
            let slack = (tops[band + 1] - tops[band] - heights[band]) / 20 * 10;
            add_node(
                cells,
                &mut placed,
                node,
                point(headers + MARGIN.x, tops[band] + slack),
            );
        }
        top = bottom + POOL_GAP;
    }
    let loose = (0..cells.extras.artifacts.len())
        .filter(|&index| cells.extras.artifacts[index].anchor.is_none());
    let loose: Vec<usize> = loose.collect();
    let height = loose
        .iter()
        .map(|&index| artifact_slot(&cells.extras.artifacts[index]).1)
        .fold(0, i32::max);
    add_artifacts(
        cells,
        &mut placed,
        &loose,
        point(0, top + height - POOL_GAP),
    );
    placed
}

/// Measures the nodes of a scope, laying out the subprocesses among them. Returns them in forward
/// order.
fn prepare(cells: &mut Cells, scope: &[NodeId]) -> Vec<NodeId> {
    let nodes = cells.standing(scope);
    for &id in &nodes {
        let node = &cells.model.nodes[id];
        let content = (!node.children.is_empty()).then(|| {
            let order = prepare(cells, &node.children);
            columns::place(cells, &order, &[]);
            let width = content_width(cells, &order).max(120) + 2 * MARGIN.x;
            let title = snap(wrapped(&node.name, width - 20).1).max(20) - 20;
            let height = rows::place(cells, &order, 1)[0] + 2 * MARGIN.y + title;
            let upper_bands = BAND * cells.bands(id).len().div_ceil(2) as i32;
            order
                .iter()
                .for_each(|&child| cells.of[child].y += title + upper_bands);
            (2 * snap(width / 2), 2 * snap(height / 2))
        });
        cells.measure(id, content);
    }
    columns::sort(cells, &nodes)
}

fn content_width(cells: &Cells, nodes: &[NodeId]) -> i32 {
    snap(
        nodes
            .iter()
            .map(|&node| cells.of[node].x + cells.of[node].reach)
            .fold(0, i32::max),
    )
}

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
            point(bounds.right - 30 - index * pitch, bounds.bottom),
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
    let slots = || {
        cell.artifacts
            .iter()
            .map(|&index| artifact_slot(&cells.extras.artifacts[index]))
    };
    let (width, height) = (
        slots().map(|slot| slot.0).sum::<i32>(),
        slots().map(|slot| slot.1).fold(0, i32::max),
    );
    add_artifacts(
        cells,
        placed,
        &cell.artifacts,
        point(center.x - width / 2, center.y - cell.above + height - 40),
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
