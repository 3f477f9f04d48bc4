//! Puts each label at the first free one of the places where a reader looks for it.

use super::sizes::label_size;
use super::space::{Space, Thing};
use super::{Drawing, Line, Shape, ShapeKind};
use faultline_draw::geometry::{Point, Rect, point};

const CLEARANCE: i32 = 5;
/// How much further from its shape a label may go when the nearer places are taken.
const EXTRA_DISTANCES: [i32; 4] = [0, 10, 20, 35];
/// How far from its line a label may stand, the best first.
const LINE_DISTANCES: [i32; 3] = [CLEARANCE - 1, 20, 42];
/// A label keeps this far from a corner of its line, and from a line that leaves its shape.
const INDENT: i32 = 10;
/// Along each piece of a line, a place is tried at every step, up to the reach.
const STEP: usize = 12;
const REACH: i32 = 600;

pub fn label(
    space: &mut Space,
    shapes: Vec<(Shape, String)>,
    lines: Vec<(Line, String)>,
) -> Drawing {
    let mut drawing = Drawing::default();
    for (shape, text) in shapes {
        let label = choose(space, &text, shape.bounds, |size| {
            around_shape(&shape, size)
        });
        drawing.shapes.push(Shape { label, ..shape });
    }
    for (line, text) in lines {
        let start = Rect::spanning(line.points[0], line.points[1]);
        let label = choose(space, &text, start, |size| along_line(&line.points, size));
        drawing.lines.push(Line { label, ..line });
    }
    drawing
}

fn choose(
    space: &mut Space,
    text: &str,
    owner: Rect,
    places: impl Fn((i32, i32)) -> Vec<Point>,
) -> Option<Rect> {
    let size = Some(label_size(text)).filter(|size| size.1 > 0)?;
    let places: Vec<Rect> = places(size)
        .into_iter()
        .map(|center| Rect::around(center, size))
        .collect();
    let cost = |place: &&Rect| space.label_cost(**place, owner);
    let best = *places
        .iter()
        .find(|place| cost(place) == 0)
        .or_else(|| places.iter().min_by_key(cost))?;
    space.add(best, Thing::Solid);
    Some(best)
}

fn around_shape(shape: &Shape, (width, height): (i32, i32)) -> Vec<Point> {
    let (bounds, center) = (shape.bounds, shape.bounds.center());
    let up = if matches!(shape.kind, ShapeKind::Gateway | ShapeKind::Artifact) {
        -1
    } else {
        1
    };
    let (far_x, far_y) = (
        (bounds.width() + width) / 2 + CLEARANCE,
        (bounds.height() + height) / 2 + CLEARANCE,
    );
    let (near_x, near_y) = (width / 2 + CLEARANCE, height / 2 + CLEARANCE);
    let mut offsets = vec![(0, up * far_y), (0, -up * far_y)];
    for extra in EXTRA_DISTANCES {
        for (x, y) in [
            (near_x, far_y + extra),
            (far_x + extra, 0),
            (far_x + extra, near_y),
            (near_x + INDENT + extra, far_y),
        ] {
            offsets.extend([(-x, up * y), (x, up * y), (-x, -up * y), (x, -up * y)]);
        }
    }
    offsets
        .into_iter()
        .map(|(x, y)| point(center.x + x, center.y + y))
        .collect()
}

/// Beside the line: on its last horizontal piece if it has a corner, since branches share their
/// first.
fn along_line(points: &[Point], (width, height): (i32, i32)) -> Vec<Point> {
    let mut pieces: Vec<&[Point]> = points.windows(2).collect();
    pieces.sort_by_key(|piece| piece[0].y != piece[1].y || piece[0].distance(piece[1]) < width);
    let mut places = Vec::new();
    for clearance in LINE_DISTANCES {
        for piece in &pieces {
            let (direction, length) = (piece[0].towards(piece[1]), piece[0].distance(piece[1]));
            let (along, across, side) = if direction.y == 0 {
                (width, height, point(0, -1))
            } else {
                (height, width, point(1, 0))
            };
            let first = (along / 2 + INDENT).min(length / 2);
            for distance in (first..length.min(REACH)).step_by(STEP) {
                let foot = piece[0].moved(direction, distance);
                places.extend([1, -1].map(|way| foot.moved(side, way * (across / 2 + clearance))));
            }
        }
    }
    places
}
