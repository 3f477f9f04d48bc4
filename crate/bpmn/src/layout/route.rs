//! Finds a right-angled route for one line: a usual shape if one is free, else a search.

use super::detour;
use super::space::{BEND, Bundle, COLLISION, OVERLAP, Space};
use faultline_draw::geometry::{Point, Rect, point};

/// The points that all searches for detours on one sheet may visit. After that, lines take the best
/// usual shape.
pub const EFFORT: usize = 500_000;
/// Even the usual shapes of a longer line take effort to compare. Without any left, it takes the
/// first.
const LONG: i32 = 5_000;
/// A line runs straight for this far at both ends.
pub const STUB: i32 = 20;

/// Where a line can leave or enter a shape.
#[derive(Clone, Copy)]
pub struct Port {
    pub at: Point,
    pub outward: Point,
    pub cost: i32,
}

impl Port {
    pub fn stub(self) -> Point {
        self.at.moved(self.outward, STUB)
    }
}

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
    let pairs = sources.iter().flat_map(|&from| {
        targets
            .iter()
            .map(move |&to| (least_cost(from, to), from, to))
    });
    let mut pairs: Vec<(i32, Port, Port)> = pairs.collect();
    pairs.sort_by_key(|pair| pair.0);
    let shortest = pairs[0].0;
    if shortest > LONG {
        *effort = effort.saturating_sub(shortest as usize / 100);
        if let Some(path) = usual_shapes(request, pairs[0].1, pairs[0].2)
            .next()
            .filter(|_| *effort == 0)
        {
            return path;
        }
    }
    let (mut best, mut best_cost) = (vec![pairs[0].1.at, pairs[0].2.at], i32::MAX);
    for (least, from, to) in pairs {
        if least >= best_cost
            || (*effort == 0 && best_cost < i32::MAX && least > shortest + 2 * BEND)
        {
            break;
        }
        for path in usual_shapes(request, from, to) {
            let mut cost = from.cost + to.cost + BEND * (path.len() as i32 - 2);
            if cost + from.at.distance(to.at) < best_cost {
                for piece in path.windows(2) {
                    cost += if cost < best_cost {
                        request.cost(space, piece[0], piece[1], best_cost - cost)
                    } else {
                        0
                    };
                }
                if cost < best_cost {
                    (best, best_cost) = (path, cost);
                }
            }
        }
    }
    // Most of the effort is kept for lines that would pass through a shape.
    if best_cost
        < shortest
            + if *effort > EFFORT / 4 * 3 {
                OVERLAP
            } else {
                COLLISION / 2
            }
    {
        return best;
    }
    detour::search(space, request, best_cost, effort)
        .and_then(|path| straighten(&path))
        .unwrap_or(best)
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
            .all(|piece| piece[0].distance(piece[1]) >= 5)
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
