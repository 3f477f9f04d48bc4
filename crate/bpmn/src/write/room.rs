//! Makes room in a diagram, as a modeler's space tool does: all that lies past a cut moves.
//!
//! A *frame* is a pool, a lane or an expanded subprocess. One that the cut goes through is
//! stretched. Any other shape moves as a whole or not at all.

use super::plane::{Plane, PlaneLine};
use crate::{EventPosition, Model, Node};
use faultline_draw::geometry::{Point, Rect, point};
use rustc_hash::{FxHashMap, FxHashSet};

pub const RIGHT: Point = Point { x: 1, y: 0 };
pub const DOWN: Point = Point { x: 0, y: 1 };

/// A line that ends this near a shape, in pixels, is attached to it.
const DOCKING_TOLERANCE: i32 = 3;

/// A straight line across the diagram, and how what lies past it moves.
#[derive(Clone, Copy)]
pub struct Cut {
    /// [`RIGHT`] or [`DOWN`].
    pub direction: Point,
    /// The coordinate of the line in that direction.
    pub position: i32,
    pub distance: i32,
}

impl Cut {
    fn coordinate(self, point: Point) -> i32 {
        point.x * self.direction.x + point.y * self.direction.y
    }

    /// How far a point moves by itself.
    fn shift_of(self, point: Point) -> i32 {
        if self.coordinate(point) >= self.position {
            self.distance
        } else {
            0
        }
    }
}

/// A shape with a part that does not move as a point there would. The ends of lines must stay with
/// it.
struct Straddler {
    /// Where it was.
    outline: Rect,
    shift: i32,
}

/// Makes the cut, unless `wanted` is free and lies inside every frame that holds `anchor`.
pub fn clear(plane: &mut Plane, model: &Model, anchor: Rect, wanted: Rect, cut: Cut) {
    let is_in_the_way = |rect: Rect| {
        if rect != anchor && rect.contains(anchor) {
            !rect.contains(wanted)
        } else {
            rect.overlaps(wanted)
        }
    };
    let shapes = plane.shapes.iter().map(|shape| shape.rect);
    let labels = plane.lines.iter().filter_map(PlaneLine::label);
    if shapes.chain(labels).any(is_in_the_way) {
        spread(plane, model, cut);
    }
}

/// Makes the cut.
pub fn spread(plane: &mut Plane, model: &Model, cut: Cut) {
    let straddlers = move_shapes(plane, model, cut);
    for line in &mut plane.lines {
        if line.points.len() > 1 {
            move_line(line, &straddlers, cut);
        }
    }
}

fn move_shapes(plane: &mut Plane, model: &Model, cut: Cut) -> Vec<Straddler> {
    let shapes = plane.shapes.iter();
    let before: FxHashMap<&str, Rect> = shapes.map(|shape| (shape.id, shape.rect)).collect();
    let is_expanded = |node: &Node| {
        let mut children = node.children.iter();
        children.any(|&child| before.contains_key(&*model.nodes[child].id))
    };
    let mut frames: FxHashSet<&str> = FxHashSet::default();
    frames.extend(model.pools.iter().map(|pool| &*pool.id));
    frames.extend(model.lanes.iter().map(|lane| &*lane.id));
    let mut hosts: FxHashMap<&str, &str> = FxHashMap::default();
    for node in &model.nodes {
        if is_expanded(node) {
            frames.insert(&node.id);
        }
        if let Some(EventPosition::Boundary(Some(host))) = node.position() {
            hosts.insert(&node.id, &model.nodes[host].id);
        }
    }

    let mut straddlers = Vec::new();
    for shape in &mut plane.shapes {
        let start = point(shape.rect.left, shape.rect.top);
        let end = point(shape.rect.right, shape.rect.bottom);
        let mut shifts = [cut.shift_of(start), cut.shift_of(end)];
        if !frames.contains(shape.id) {
            // A boundary event goes with its host, unless that is stretched.
            let host = hosts.get(shape.id).filter(|host| !frames.contains(*host));
            let leader = host.and_then(|host| before.get(host));
            let shift = cut.shift_of(leader.unwrap_or(&shape.rect).center());
            if shifts != [shift, shift] {
                let outline = shape.rect.grown(DOCKING_TOLERANCE);
                straddlers.push(Straddler { outline, shift });
            }
            shifts = [shift, shift];
        }
        shape.rect = Rect::spanning(
            start.moved(cut.direction, shifts[0]),
            end.moved(cut.direction, shifts[1]),
        );
    }
    straddlers
}

fn move_line(line: &mut PlaneLine, straddlers: &[Straddler], cut: Cut) {
    let points = &line.points;
    let mut shifts: Vec<i32> = points.iter().map(|&point| cut.shift_of(point)).collect();
    let last = points.len() - 1;
    let has_bends = last > 1;
    for (end, neighbor) in [(0, 1), (last, last - 1)] {
        let tip = Rect::spanning(points[end], points[end]);
        let Some(shape) = straddlers.iter().find(|shape| shape.outline.contains(tip)) else {
            continue;
        };
        shifts[end] = shape.shift;
        // A last segment that runs along the cut must not be tilted.
        if has_bends && cut.coordinate(points[neighbor]) == cut.coordinate(points[end]) {
            shifts[neighbor] = shape.shift;
        }
    }
    for (point, shift) in line.points.iter_mut().zip(shifts) {
        *point = point.moved(cut.direction, shift);
    }
    if let Some(label) = line.label() {
        let shift = cut.shift_of(label.center());
        line.label_shift = line.label_shift.moved(cut.direction, shift);
    }
}
