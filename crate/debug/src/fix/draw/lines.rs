//! The few bends that the lines of a repair need.

use faultline_draw::geometry::{Point, Rect, point};

/// A loose end that has to move farther than this was meant for another shape.
const MAX_STRETCH: i32 = 100;
/// How far below its two shapes a line runs that has to go back.
const DETOUR: i32 = 40;
/// A bend this near a gateway counts as level with it, or as past it.
const NEAR: i32 = 10;
/// A line that misses a corner of a gateway by no more than this gets no bends for that.
const MAX_MISS: i32 = 2;

/// Where a line may leave its source.
#[derive(Clone, Copy, PartialEq)]
pub enum Departure {
    Right,
    /// As from a boundary event.
    Bottom,
    /// As from a gateway: at the top or the bottom, if its target lies that way.
    AnyCorner,
}

/// The point of the rectangle that is nearest.
pub fn nearest(rect: Rect, to: Point) -> Point {
    point(
        to.x.clamp(rect.left, rect.right),
        to.y.clamp(rect.top, rect.bottom),
    )
}

/// A loose line, with its ends drawn out to the shapes. One that was meant for other shapes is
/// drawn anew.
pub fn attached(line: &[Point], from: Rect, to: Rect) -> Vec<Point> {
    let mut points = line.to_vec();
    for (end, shape) in [(0, from), (line.len() - 1, to)] {
        points[end] = nearest(shape, line[end]);
        if points[end].distance(line[end]) > MAX_STRETCH {
            return route(from, to, Departure::Right);
        }
    }
    points
}

/// A new line.
pub fn route(from: Rect, to: Rect, departure: Departure) -> Vec<Point> {
    let (start, end) = (from.center(), to.center());
    let is_below = to.top > from.bottom;
    let is_above = to.bottom < from.top;
    let leaves_upright = match departure {
        Departure::Right => false,
        Departure::Bottom => is_below,
        Departure::AnyCorner => is_below || is_above,
    };
    if leaves_upright && to.left > start.x {
        // Up or down, then right.
        let exit = if is_below { from.bottom } else { from.top };
        let bend = point(start.x, end.y);
        return vec![point(start.x, exit), bend, point(to.left, end.y)];
    }
    if departure == Departure::Bottom || end.x <= from.right {
        // Under both shapes.
        let below = from.bottom.max(to.bottom) + DETOUR;
        return vec![
            point(start.x, from.bottom),
            point(start.x, below),
            point(end.x, below),
            point(end.x, to.bottom),
        ];
    }
    let exit = point(from.right, start.y);
    if is_below || is_above {
        // Right, then up or down.
        let entry = if is_below { to.top } else { to.bottom };
        vec![exit, point(end.x, start.y), point(end.x, entry)]
    } else {
        vec![exit, nearest(to, exit)]
    }
}

/// A line that keeps as much of its way as it can, and ends at a corner of the gateway.
pub fn docked(line: &[Point], gateway: Rect) -> Vec<Point> {
    let center = gateway.center();
    let reach = gateway.grown(NEAR);
    let is_level = |bend: Point| (reach.top..=reach.bottom).contains(&bend.y);
    let mut points = line[..line.len() - 1].to_vec();
    let ended_upright = points[points.len() - 1].x == line[line.len() - 1].x;
    while let [_, .., last] = points[..]
        && is_level(last)
        && last.x > reach.left
    {
        points.pop();
    }
    let last = points[points.len() - 1];
    if is_level(last) {
        let mut y = last.y;
        if (y - center.y).abs() > MAX_MISS {
            let halfway = (last.x + gateway.left) / 2;
            points.extend([point(halfway, y), point(halfway, center.y)]);
            y = center.y;
        }
        points.push(point(gateway.left, y));
        return points;
    }
    let corner_y = if last.y < center.y {
        gateway.top
    } else {
        gateway.bottom
    };
    match &mut points[..] {
        [.., earlier, last] if earlier.y == last.y => last.x = center.x,
        [_] if ended_upright => {
            let halfway = (last.y + corner_y) / 2;
            points.extend([point(last.x, halfway), point(center.x, halfway)]);
        }
        _ => points.push(point(center.x, last.y)),
    }
    points.push(point(center.x, corner_y));
    points.dedup();
    points
}
