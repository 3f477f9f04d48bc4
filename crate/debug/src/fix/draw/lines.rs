//! The few bends that the lines of a repair need.

use faultline_draw::{Point, Rect};

fn at(x: i32, y: i32) -> Point {
    Point { x, y }
}

/// The point of the rectangle that is nearest.
pub fn nearest(rect: Rect, point: Point) -> Point {
    at(
        point.x.clamp(rect.left, rect.right),
        point.y.clamp(rect.top, rect.bottom),
    )
}

/// A loose line, with its ends drawn out to the shapes. One that was meant for other shapes is
/// drawn anew.
pub fn attached(line: &[Point], from: Rect, to: Rect) -> Vec<Point> {
    let mut points = line.to_vec();
    for (end, shape) in [(0, from), (line.len() - 1, to)] {
        points[end] = nearest(shape, line[end]);
    }
    let is_far = points
        .iter()
        .zip(line)
        .any(|(new, &old)| new.distance(old) > 100);
    if is_far {
        link(from, to, false, false)
    } else {
        points
    }
}

/// A new line. That of a boundary event `hangs` from its bottom, and a gateway `forks` at its top
/// or bottom.
pub fn link(from: Rect, to: Rect, hangs: bool, forks: bool) -> Vec<Point> {
    let (start, end) = (from.center(), to.center());
    let (is_below, is_above) = (to.top > from.bottom, to.bottom < from.top);
    if to.left > start.x && (is_below && (hangs || forks) || is_above && forks) {
        vec![
            at(start.x, if is_below { from.bottom } else { from.top }),
            at(start.x, end.y),
            at(to.left, end.y),
        ]
    } else if hangs || end.x <= from.right {
        let below = from.bottom.max(to.bottom) + 40;
        vec![
            at(start.x, from.bottom),
            at(start.x, below),
            at(end.x, below),
            at(end.x, to.bottom),
        ]
    } else if is_below || is_above {
        vec![
            at(from.right, start.y),
            at(end.x, start.y),
            at(end.x, if is_below { to.top } else { to.bottom }),
        ]
    } else {
        vec![
            at(from.right, start.y),
            nearest(to, at(from.right, start.y)),
        ]
    }
}

/// A line that keeps as much of its way as it can, and ends at a corner of the gateway.
pub fn docked(line: &[Point], gateway: Rect) -> Vec<Point> {
    let center = gateway.center();
    let is_level = |point: Point| (gateway.top - 10..=gateway.bottom + 10).contains(&point.y);
    let came_down = line[line.len() - 2].x == line[line.len() - 1].x;
    let mut points = line[..line.len() - 1].to_vec();
    while points.len() > 1
        && points
            .last()
            .is_some_and(|&last| is_level(last) && last.x > gateway.left - 10)
    {
        points.pop();
    }
    let last = points[points.len() - 1];
    if is_level(last) {
        let middle = (last.x + gateway.left) / 2;
        if (last.y - center.y).abs() > 2 {
            points.extend([at(middle, last.y), at(middle, center.y)]);
        }
        points.push(at(gateway.left, points[points.len() - 1].y));
        return points;
    }
    let corner = at(
        center.x,
        if last.y < center.y {
            gateway.top
        } else {
            gateway.bottom
        },
    );
    match &mut points[..] {
        [.., earlier, last] if earlier.y == last.y => last.x = center.x,
        [_] if came_down => {
            points.extend([last.x, center.x].map(|x| at(x, (last.y + corner.y) / 2)))
        }
        _ => points.push(at(center.x, last.y)),
    }
    points.push(corner);
    points.dedup();
    points
}
