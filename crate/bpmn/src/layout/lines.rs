//! Routes all lines of a sheet: sequence flows first, since they matter most, then messages, then
//! associations.

use super::cells::ENVELOPE;
use super::frames::{HEADER, Placed};
use super::route::{EFFORT, Port, Request, route};
use super::space::{Bundle, Space, Thing};
use super::{Extras, Line, Shape, ShapeKind, text_width};
use crate::{Endpoint, FlowId, Model};
use faultline_draw::geometry::{Point, Rect, point};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sequence,
    Message,
    Association,
}

struct Router {
    space: Space,
    /// Each with the text of its label.
    lines: Vec<(Line, String)>,
    effort: usize,
}

/// An end of a line: a number that tells it from all others, and its shape.
type End<'a> = (usize, &'a Shape);

pub fn connect(
    model: &Model,
    extras: &Extras,
    placed: &Placed,
    tracks: &FxHashMap<FlowId, i32>,
) -> (Space, Vec<(Line, String)>) {
    let mut router = Router {
        space: occupied(placed, extras),
        lines: Vec::new(),
        effort: EFFORT,
    };
    let shape = |index: &usize| (*index, &placed.shapes[*index].0);
    let end = |end: Endpoint| match end {
        Endpoint::Node(node) => placed.nodes.get(&node).map(shape),
        Endpoint::Pool(pool) => placed.pools.get(&pool).map(shape),
    };
    let flows = model.flows.iter_enumerated().filter_map(|(id, flow)| {
        Some((
            id,
            flow,
            [
                end(Endpoint::Node(flow.source))?,
                end(Endpoint::Node(flow.target))?,
            ],
        ))
    });
    let mut flows: Vec<_> = flows.collect();
    flows.sort_by_key(|(id, _, [from, to])| {
        let (from, to) = (from.1.bounds.center(), to.1.bounds.center());
        (
            to.x <= from.x,
            tracks.contains_key(id),
            from.y != to.y,
            from.distance(to),
        )
    });
    for (id, flow, ends) in flows {
        let source = &model.nodes[flow.source];
        let around = source
            .parent
            .map(Endpoint::Node)
            .or(model.processes[source.process].pool.map(Endpoint::Pool));
        let frame = around
            .and_then(end)
            .map(|(_, frame)| frame.bounds.grown(-9));
        let host = match source.position() {
            Some(crate::EventPosition::Boundary(Some(host))) => end(Endpoint::Node(host)),
            _ => None,
        };
        let track = tracks
            .get(&id)
            .map(|below| host.unwrap_or(ends[0]).1.bounds.center().y + below);
        router.draw(
            Kind::Sequence,
            (&flow.id, &flow.name),
            ends,
            track,
            frame.filter(|it| it.contains(ends[1].1.bounds)),
        );
    }
    let messages = model
        .message_flows
        .iter()
        .filter_map(|flow| Some((flow, [end(flow.source)?, end(flow.target)?])));
    let mut messages: Vec<_> = messages.collect();
    messages
        .sort_by_key(|(_, [from, to])| (from.1.bounds.center().x - to.1.bounds.center().x).abs());
    let messages_at = router.lines.len()..router.lines.len() + messages.len();
    for (flow, ends) in messages {
        router.draw(Kind::Message, (&flow.id, &flow.name), ends, None, None);
    }
    // An association may end on a flow, for which a point in its middle stands.
    let middles = router.lines.iter().map(|(line, _)| {
        let bounds = Rect::around(middle(&line.points), (0, 0));
        Shape {
            id: line.id.clone(),
            kind: ShapeKind::Event,
            bounds,
            label: None,
        }
    });
    let middles: Vec<Shape> = if extras.associations.is_empty() {
        Vec::new()
    } else {
        middles.collect()
    };
    let all = placed
        .shapes
        .iter()
        .map(|(shape, _)| shape)
        .chain(&middles)
        .enumerate();
    let by_id: FxHashMap<&str, End> = all.map(|end| (&*end.1.id, end)).collect();
    for association in &extras.associations {
        if let (Some(&from), Some(&to)) = (
            by_id.get(&*association.source),
            by_id.get(&*association.target),
        ) {
            router.draw(
                Kind::Association,
                (&association.id, ""),
                [from, to],
                None,
                None,
            );
        }
    }
    // Viewers may draw an envelope halfway along a message flow.
    for (line, _) in &router.lines[messages_at] {
        router
            .space
            .add(Rect::around(middle(&line.points), (22, 16)), Thing::Solid);
    }
    (router.space, router.lines)
}

fn middle(points: &[Point]) -> Point {
    let mut left = points
        .windows(2)
        .map(|piece| piece[0].distance(piece[1]))
        .sum::<i32>()
        / 2;
    for piece in points.windows(2) {
        if left <= piece[0].distance(piece[1]) {
            return piece[0].moved(piece[0].towards(piece[1]), left);
        }
        left -= piece[0].distance(piece[1]);
    }
    points[0]
}

fn occupied(placed: &Placed, extras: &Extras) -> Space {
    let mut space = Space::default();
    for (
        Shape {
            id, kind, bounds, ..
        },
        _,
    ) in &placed.shapes
    {
        let bands = extras.bands.get(id).map_or(&[][..], Vec::as_slice);
        for (band, edge, way) in [
            (bands.first(), bounds.top, -1),
            (bands.last(), bounds.bottom, 1),
        ] {
            let Some(message) = band.and_then(|band| band.message.as_ref()) else {
                continue;
            };
            let at = |distance: i32| point(bounds.center().x, edge + way * distance);
            space.add(
                Rect::around(at(ENVELOPE / 3), (20, ENVELOPE / 2)),
                Thing::Solid,
            );
            space.add(
                Rect::around(
                    at(ENVELOPE - 16),
                    (text_width(message).min(bounds.width()), 12),
                ),
                Thing::Solid,
            );
        }
        match kind {
            ShapeKind::Band => {
                space.add_borders(*bounds);
                space.add(
                    Rect {
                        right: bounds.left + HEADER - 9,
                        ..*bounds
                    },
                    Thing::Solid,
                );
            }
            ShapeKind::Expanded => {
                space.add_borders(*bounds);
                space.add(*bounds, Thing::Hollow);
                let title = Rect::around(point(bounds.center().x, bounds.top + 14), (100, 8));
                space.add(title, Thing::Solid);
            }
            _ => space.add(*bounds, Thing::Solid),
        }
    }
    space
}

impl Router {
    fn draw(
        &mut self,
        kind: Kind,
        (id, name): (&str, &str),
        [from, to]: [End; 2],
        track: Option<i32>,
        frame: Option<Rect>,
    ) {
        // Messages never run together, so each counts as having ends of its own.
        let ends = if kind == Kind::Message {
            [self.lines.len(); 2]
        } else {
            [from.0, to.0]
        };
        let request = Request {
            bundle: Bundle {
                kind: kind as u8,
                ends,
            },
            ends: [from.1.bounds, to.1.bounds],
            ports: [
                ports(kind, from.1, to.1.bounds, 1),
                ports(kind, to.1, from.1.bounds, -1),
            ],
            track,
            frame,
        };
        let points = route(&self.space, &request, &mut self.effort);
        for piece in points.windows(2) {
            self.space.add(
                Rect::spanning(piece[0], piece[1]),
                Thing::Line(request.bundle),
            );
        }
        self.lines.push((
            Line {
                id: id.to_owned(),
                points,
                label: None,
            },
            name.to_owned(),
        ));
    }
}

/// Where a line to or from `other` can meet a shape. `forward` is 1 for a line that leaves it, and
/// else -1.
fn ports(kind: Kind, shape: &Shape, other: Rect, forward: i32) -> Vec<Port> {
    let (bounds, center) = (shape.bounds, shape.bounds.center());
    let port = |x: i32, y: i32, outward: Point, cost: i32| Port {
        at: point(x, y),
        outward,
        cost,
    };
    let upright = |x: i32, cost: i32| {
        [
            port(x, bounds.top, point(0, -1), cost),
            port(x, bounds.bottom, point(0, 1), cost),
        ]
    };
    let side = |way: i32, cost: i32| {
        port(
            center.x + way * bounds.width() / 2,
            center.y,
            point(way, 0),
            cost,
        )
    };
    let mut ports = Vec::new();
    if kind != Kind::Sequence
        && matches!(
            shape.kind,
            ShapeKind::Band | ShapeKind::Expanded | ShapeKind::Activity
        )
    {
        let xs = [0, -20, 20, -40, 40, -70, 70]
            .into_iter()
            .map(|shift| other.center().x + shift);
        ports.extend(
            xs.filter(|x| (bounds.left + 15..=bounds.right - 15).contains(x))
                .flat_map(|x| upright(x, 15)),
        );
    }
    let (vertical, ahead, behind) = match (kind, shape.kind) {
        (Kind::Sequence, ShapeKind::Gateway) => (0, 0, 400),
        (Kind::Sequence, _) => (if forward > 0 { 170 } else { 60 }, 0, 400),
        _ => (0, 100, 100),
    };
    ports.extend(upright(center.x, vertical));
    match shape.kind {
        ShapeKind::Boundary => ports.retain(|port| port.outward.y > 0),
        ShapeKind::Band => {}
        _ => ports.extend([side(forward, ahead), side(-forward, behind)]),
    }
    if matches!(shape.kind, ShapeKind::Expanded | ShapeKind::Activity) {
        ports.extend(
            [-20, 20]
                .into_iter()
                .flat_map(|shift| upright(center.x + shift, vertical + 50)),
        );
    }
    ports
}
