//! Makes room in a diagram, by moving all that lies past a cut and stretching the frames that the
//! cut goes through.

use crate::write::plane::Plane;
use crate::{EventPosition, Model};
use faultline_draw::{Point, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

pub const RIGHT: Point = Point { x: 1, y: 0 };
pub const DOWN: Point = Point { x: 0, y: 1 };

/// Where to cut, the direction to move in, and how far.
pub type Cut = (i32, Point, i32);

/// Cuts unless `wanted` is free, and inside all that holds the anchor.
pub fn clear(plane: &mut Plane, model: &Model, anchor: Rect, wanted: Rect, cut: Cut) {
    let is_in_the_way = |rect: Rect| match rect != anchor && rect.contains(anchor) {
        true => !rect.contains(wanted),
        false => rect.overlaps(wanted),
    };
    let labels = plane.lines.iter().filter_map(|line| line.label());
    if plane
        .shapes
        .iter()
        .map(|shape| shape.rect)
        .chain(labels)
        .any(is_in_the_way)
    {
        spread(plane, model, cut);
    }
}

pub fn spread(plane: &mut Plane, model: &Model, (cut, direction, distance): Cut) {
    let along = |point: Point| point.x * direction.x + point.y * direction.y;
    let moved =
        |point: Point, moves: bool| point.moved(direction, if moves { distance } else { 0 });
    let corners = |rect: Rect| {
        [
            Point {
                x: rect.left,
                y: rect.top,
            },
            Point {
                x: rect.right,
                y: rect.bottom,
            },
        ]
    };
    let was: FxHashMap<&str, Rect> = plane
        .shapes
        .iter()
        .map(|shape| (shape.id, shape.rect))
        .collect();
    let open = model.nodes.iter().filter(|node| {
        node.children
            .iter()
            .any(|&it| was.contains_key(&*model.nodes[it].id))
    });
    let bands = model
        .pools
        .iter()
        .map(|pool| &*pool.id)
        .chain(model.lanes.iter().map(|lane| &*lane.id));
    let frames: FxHashSet<&str> = bands.chain(open.map(|node| &*node.id)).collect();
    let host = |position| {
        if let Some(EventPosition::Boundary(Some(it))) = position {
            Some(&*model.nodes[it].id)
        } else {
            None
        }
    };
    let hosts: FxHashMap<&str, &str> = model
        .nodes
        .iter()
        .filter_map(|it| Some((&*it.id, host(it.position())?)))
        .collect();

    // The shapes that do not go the way of all their points. The ends of lines must stay with them.
    let mut exceptions: Vec<(Rect, bool)> = Vec::new();
    for shape in &mut plane.shapes {
        let [start, end] = corners(shape.rect);
        let mut moves = [start, end].map(|corner| along(corner) >= cut);
        if !frames.contains(shape.id) {
            let leader = hosts
                .get(shape.id)
                .filter(|host| !frames.contains(*host))
                .and_then(|host| was.get(host));
            let as_whole = along(leader.unwrap_or(&shape.rect).center()) >= cut;
            exceptions.extend((moves != [as_whole; 2]).then_some((shape.rect.grown(3), as_whole)));
            moves = [as_whole; 2];
        }
        shape.rect = Rect::spanning(moved(start, moves[0]), moved(end, moves[1]));
    }
    for line in plane.lines.iter_mut().filter(|line| line.points.len() > 1) {
        let mut moves: Vec<bool> = line
            .points
            .iter()
            .map(|&point| along(point) >= cut)
            .collect();
        let last = moves.len() - 1;
        for (end, next) in [(0, 1), (last, last - 1)] {
            let tip = line.points[end];
            let Some(&(_, as_whole)) = exceptions
                .iter()
                .find(|(rect, _)| rect.contains(Rect::spanning(tip, tip)))
            else {
                continue;
            };
            moves[end] = as_whole;
            if last > 1 && along(line.points[next]) == along(tip) {
                moves[next] = as_whole;
            }
        }
        line.points
            .iter_mut()
            .zip(moves)
            .for_each(|(point, moves)| *point = moved(*point, moves));
        line.label_shift = moved(
            line.label_shift,
            line.label()
                .is_some_and(|label| along(label.center()) >= cut),
        );
    }
}
