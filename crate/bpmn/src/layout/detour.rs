//! The cheapest route around obstacles, by weighted A* on a grid. The grid has a column and a row
//! through each port, and on each side of each obstacle.

use super::ports::STUB;
use super::route::Request;
use super::space::{BEND, Space, TILE, Thing};
use faultline_draw::geometry::{Point, Rect, point};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const DIRECTIONS: [Point; 4] = [
    Point { x: 1, y: 0 },
    Point { x: 0, y: 1 },
    Point { x: -1, y: 0 },
    Point { x: 0, y: -1 },
];
/// How far a route may stray from the box around its ends.
const LEEWAY: i32 = 300;
/// Overrating the distance left finds a good route in far fewer points than the best one takes.
const HEURISTIC_WEIGHT: i32 = 2;
const MOST_POINTS: usize = 60_000;

/// How far a route keeps from a shape, and from a line.
const SHAPE_MARGIN: i32 = 20;
const LINE_MARGIN: i32 = 10;
const GRID: i32 = 10;

/// A state of the search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Spot {
    column: usize,
    row: usize,
    /// The one of the [`DIRECTIONS`] in which the route arrives.
    heading: usize,
}

impl Spot {
    /// The neighbor in a direction. It may lie outside the grid.
    fn step(self, heading: usize) -> Self {
        let direction = DIRECTIONS[heading];
        Self {
            column: self.column.wrapping_add_signed(direction.x as isize),
            row: self.row.wrapping_add_signed(direction.y as isize),
            heading,
        }
    }
}

/// A route that costs less than `limit`, if one is found.
pub fn search(
    space: &Space,
    request: &Request,
    limit: i32,
    effort: &mut usize,
) -> Option<Vec<Point>> {
    let window = request.ends[0].union(request.ends[1]).grown(LEEWAY);
    let tiles = (window.width() / TILE) as usize * (window.height() / TILE) as usize;
    *effort = effort.saturating_sub(tiles);
    if *effort == 0 {
        return None;
    }
    let (xs, ys) = grid(space, request, window);
    let at = |spot: Spot| point(xs[spot.column], ys[spot.row]);
    let [sources, targets] = &request.ports;
    let last_pieces: Vec<i32> = targets
        .iter()
        .map(|port| port.cost + request.cost(space, port.stub(), port.at, limit))
        .collect();
    let estimate = |from: Point| {
        let ways = targets
            .iter()
            .zip(&last_pieces)
            .map(|(port, last)| HEURISTIC_WEIGHT * from.distance(port.stub()) + last);
        ways.min().unwrap_or(0)
    };
    let mut queue = BinaryHeap::new();
    for port in sources {
        let direction = DIRECTIONS
            .iter()
            .position(|&direction| direction == port.outward)?;
        let spot = Spot {
            column: xs.binary_search(&port.stub().x).ok()?,
            row: ys.binary_search(&port.stub().y).ok()?,
            heading: direction,
        };
        let cost = port.cost + request.cost(space, port.at, port.stub(), limit);
        queue.push((Reverse(cost + estimate(port.stub())), cost, spot, None));
    }
    let mut came_from: FxHashMap<Spot, Option<Spot>> = FxHashMap::default();
    let (mut best, mut limit) = (None, limit);
    while let Some((Reverse(least), cost, spot, before)) = queue.pop() {
        if least >= limit || came_from.len() >= MOST_POINTS.min(*effort) {
            break;
        } else if came_from.contains_key(&spot) {
            continue;
        }
        came_from.insert(spot, before);
        let (here, heading) = (at(spot), DIRECTIONS[spot.heading]);
        for (port, last) in targets
            .iter()
            .zip(&last_pieces)
            .filter(|(port, _)| port.stub() == here)
        {
            let total = cost + last + BEND * i32::from(heading != port.outward.reversed());
            if total < limit && heading != port.outward {
                best = Some((spot, port.at));
                limit = total;
            }
        }
        for (index, direction) in DIRECTIONS.into_iter().enumerate() {
            let next = spot.step(index);
            let is_on_grid = next.column < xs.len() && next.row < ys.len();
            if direction == heading.reversed() || !is_on_grid || came_from.contains_key(&next) {
                continue;
            }
            let bend = if direction == heading { 0 } else { BEND };
            let cost = cost + bend + request.cost(space, here, at(next), limit);
            queue.push((Reverse(cost + estimate(at(next))), cost, next, Some(spot)));
        }
    }
    *effort = effort.saturating_sub(came_from.len());
    let (last, end) = best?;
    let spots: Vec<Spot> = std::iter::successors(Some(last), |spot| came_from[spot]).collect();
    let first = *spots.last()?;
    let start = at(first).moved(DIRECTIONS[first.heading], -STUB);
    Some(
        [start]
            .into_iter()
            .chain(spots.into_iter().rev().map(at))
            .chain([end])
            .collect(),
    )
}

fn grid(space: &Space, request: &Request, window: Rect) -> (Vec<i32>, Vec<i32>) {
    let (mut xs, mut ys): (Vec<i32>, Vec<i32>) = request
        .ports
        .iter()
        .flatten()
        .map(|port| (port.stub().x, port.stub().y))
        .unzip();
    for (area, thing) in space.within(window) {
        let passing = area.grown(match thing {
            Thing::Solid | Thing::Hollow => SHAPE_MARGIN,
            Thing::Border | Thing::Line(_) => LINE_MARGIN,
        });
        let round = |value: i32| (value + GRID / 2).div_euclid(GRID) * GRID;
        xs.extend(
            [passing.left, passing.right]
                .map(round)
                .into_iter()
                .filter(|x| (window.left..window.right).contains(x)),
        );
        ys.extend(
            [passing.top, passing.bottom]
                .map(round)
                .into_iter()
                .filter(|y| (window.top..window.bottom).contains(y)),
        );
    }
    for lines in [&mut xs, &mut ys] {
        lines.sort_unstable();
        lines.dedup();
    }
    (xs, ys)
}
