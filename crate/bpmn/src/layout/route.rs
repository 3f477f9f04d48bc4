//! Finds a right-angled route for one line: a usual shape if one is free, else a search.

use super::detour;
use super::ports::Port;
use super::space::{BEND, Bundle, COLLISION, OVERLAP, Space};
use faultline_draw::geometry::{Point, Rect, point};

/// The points that all searches for detours on one sheet may visit. After that, lines take the best
/// usual shape.
pub const EFFORT: usize = 500_000;
/// Even the usual shapes of a longer line take effort to compare. Without any left, it takes the
/// first.
const LONG: i32 = 5_000;
/// The pixels of a long line that take as much effort as one point of a search.
const PIXELS_PER_EFFORT: usize = 100;
/// A shorter piece of a line looks like a mistake.
const MIN_PIECE: i32 = 5;

/// A line that is to be routed. Its source comes first, and then its target.
pub struct Request {
    pub bundle: Bundle,
    pub ends: [Rect; 2],
    pub ports: [Vec<Port>; 2],
    /// The y of a track that was kept free for it.
    pub track: Option<i32>,
    /// The frame that it must stay in.
    pub frame: Option<Rect>,
}

impl Request {
    pub fn cost(&self, space: &Space, from: Point, to: Point, enough: i32) -> i32 {
        let outside = self
            .frame
            .is_some_and(|frame| !frame.contains(Rect::spanning(from, to)));
        from.distance(to)
            + 2 * OVERLAP * i32::from(outside)
            + space.line_cost(from, to, self.bundle, self.ends, enough)
    }
}

/// `effort` is how many more points all searches on this sheet may visit.
pub fn route(space: &Space, request: &Request, effort: &mut usize) -> Vec<Point> {
    let [sources, targets] = &request.ports;
    let mut pairs = Vec::new();
    for &from in sources {
        pairs.extend(targets.iter().map(|&to| (least_cost(from, to), from, to)));
    }
    pairs.sort_by_key(|&(least, ..)| least);
    let (lower_bound, from, to) = pairs[0];
    if lower_bound > LONG {
        *effort = effort.saturating_sub(lower_bound as usize / PIXELS_PER_EFFORT);
        if *effort == 0
            && let Some(path) = usual_shapes(request, from, to).next()
        {
            return path;
        }
    }
    let mut best = vec![from.at, to.at];
    let mut best_cost = i32::MAX;
    for (least, from, to) in pairs {
        let has_route = best_cost < i32::MAX;
        if least >= best_cost || (*effort == 0 && has_route && least > lower_bound + 2 * BEND) {
            break;
        }
        for path in usual_shapes(request, from, to) {
            if let Some(cost) = cost_below(best_cost, space, request, &path, [from, to]) {
                best = path;
                best_cost = cost;
            }
        }
    }
    // Most of the effort is kept for lines that would pass through a shape.
    let tolerance = if *effort > EFFORT / 4 * 3 {
        OVERLAP
    } else {
        COLLISION / 2
    };
    if best_cost < lower_bound + tolerance {
        return best;
    }
    let detour = detour::search(space, request, best_cost, effort);
    detour.and_then(|path| straighten(&path)).unwrap_or(best)
}

/// The cost of a path between two ports, if it is less than `limit`.
fn cost_below(
    limit: i32,
    space: &Space,
    request: &Request,
    path: &[Point],
    [from, to]: [Port; 2],
) -> Option<i32> {
    let mut cost = from.cost + to.cost + BEND * (path.len() as i32 - 2);
    if cost + from.at.distance(to.at) >= limit {
        return None;
    }
    for piece in path.windows(2) {
        cost += request.cost(space, piece[0], piece[1], limit - cost);
        if cost >= limit {
            return None;
        }
    }
    Some(cost)
}

fn least_cost(from: Port, to: Port) -> i32 {
    let bends = match from.outward {
        outward if outward == to.outward.reversed() && from.at.towards(to.at) == outward => 0,
        outward if (outward.x == 0) != (to.outward.x == 0) => 1,
        _ => 2,
    };
    from.cost + to.cost + from.at.distance(to.at) + BEND * bends
}

/// Routes shaped like I, L, Z and U, the better-looking first. None jogs by just a few pixels.
fn usual_shapes(request: &Request, from: Port, to: Port) -> impl Iterator<Item = Vec<Point>> {
    let (start, end) = (from.stub(), to.stub());
    let both = request.ends[0].union(request.ends[1]);
    let middle = Rect::spanning(start, end).center();
    let (top, bottom) = (
        both.top.min(both.center().y - 40),
        both.bottom.max(both.center().y + 40),
    );
    let around = [20, 40, 60]
        .into_iter()
        .flat_map(move |distance| [top - distance, bottom + distance]);
    let tracks = request
        .track
        .into_iter()
        .flat_map(|track| [track, track - 20, track - 40, track + 20]);
    let ys = [middle.y, middle.y - 10, middle.y + 10, start.y, end.y]
        .into_iter()
        .chain(around);
    let along = move |y| [point(start.x, y), point(end.x, y)];
    let xs = [middle.x, end.x, start.x, end.x - 10, start.x + 10].into_iter();
    let corners = xs.map(move |x| [point(x, start.y), point(x, end.y)]);
    let corners = tracks.map(along).chain(corners).chain(ys.map(along));
    let facing = from.outward == to.outward.reversed() && from.at.towards(to.at) == from.outward;
    let straight = facing.then(|| vec![from.at, to.at]);
    let paths = corners.filter_map(move |[a, b]| straighten(&[from.at, start, a, b, end, to.at]));
    straight.into_iter().chain(paths.filter(|path| {
        path.windows(2)
            .all(|piece| piece[0].distance(piece[1]) >= MIN_PIECE)
    }))
}

/// The path with its corners only, unless it turns back on itself.
fn straighten(path: &[Point]) -> Option<Vec<Point>> {
    let mut corners = vec![path[0]];
    let mut heading = Point::default();
    for piece in path.windows(2).filter(|piece| piece[0] != piece[1]) {
        let direction = piece[0].towards(piece[1]);
        if direction == heading.reversed() {
            return None;
        } else if direction == heading {
            corners.pop();
        }
        corners.push(piece[1]);
        heading = direction;
    }
    (corners.len() > 1).then_some(corners)
}
