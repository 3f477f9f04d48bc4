//! The cheapest route around obstacles, by A* on the lines that pass close by them.

use super::route::Request;
use super::space::{BEND, Space, Thing};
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
const HASTE: i32 = 2;
const MOST_POINTS: usize = 60_000;

/// A column and a row of the grid, and the direction of arrival.
type Spot = (usize, usize, usize);

/// A route that costs less than `limit`, if one is found.
pub fn search(
    space: &Space,
    request: &Request,
    limit: i32,
    effort: &mut usize,
) -> Option<Vec<Point>> {
    let window = request.ends[0].union(request.ends[1]).grown(LEEWAY);
    *effort =
        effort.saturating_sub((window.width() as usize / 256) * (window.height() as usize / 256));
    let (xs, ys) = (*effort > 0).then(|| grid(space, request, window))?;
    let at = |(column, row, _): Spot| point(xs[column], ys[row]);
    let [sources, targets] = &request.ports;
    let last_pieces: Vec<i32> = targets
        .iter()
        .map(|port| port.cost + request.cost(space, port.stub(), port.at, limit))
        .collect();
    let estimate = |from: Point| {
        let ways = targets
            .iter()
            .zip(&last_pieces)
            .map(|(port, last)| HASTE * from.distance(port.stub()) + last);
        ways.min().unwrap_or(0)
    };
    let mut queue = BinaryHeap::new();
    for port in sources {
        let direction = DIRECTIONS
            .iter()
            .position(|&direction| direction == port.outward)?;
        let spot = (
            xs.binary_search(&port.stub().x).ok()?,
            ys.binary_search(&port.stub().y).ok()?,
            direction,
        );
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
        let (here, heading) = (at(spot), DIRECTIONS[spot.2]);
        for (port, last) in targets
            .iter()
            .zip(&last_pieces)
            .filter(|(port, _)| port.stub() == here)
        {
            let total = cost + last + BEND * i32::from(heading != port.outward.reversed());
            if total < limit && heading != port.outward {
                (best, limit) = (Some((spot, port.at)), total);
            }
        }
        for (index, direction) in DIRECTIONS
            .into_iter()
            .enumerate()
            .filter(|(_, it)| *it != heading.reversed())
        {
            let next = (
                spot.0.wrapping_add_signed(direction.x as isize),
                spot.1.wrapping_add_signed(direction.y as isize),
                index,
            );
            if next.0 < xs.len() && next.1 < ys.len() && !came_from.contains_key(&next) {
                let cost = cost
                    + BEND * i32::from(index != spot.2)
                    + request.cost(space, here, at(next), limit);
                queue.push((Reverse(cost + estimate(at(next))), cost, next, Some(spot)));
            }
        }
    }
    *effort = effort.saturating_sub(came_from.len());
    let (last, end) = best?;
    let spots: Vec<Spot> = std::iter::successors(Some(last), |spot| came_from[spot]).collect();
    let first = *spots.last()?;
    let start = at(first).moved(DIRECTIONS[first.2], -super::route::STUB);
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
        let passing = area.grown(if matches!(thing, Thing::Solid | Thing::Hollow) {
            20
        } else {
            10
        });
        let round = |value: i32| (value + 5).div_euclid(10) * 10;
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
