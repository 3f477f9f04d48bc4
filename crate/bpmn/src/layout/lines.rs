//! Routes all lines of a sheet: sequence flows first, since they matter most, then messages, then
//! associations.

use super::cells::ENVELOPE;
use super::frames::{HEADER, Placed};
use super::ports::{LineEnd, ports};
use super::route::{EFFORT, Request, route};
use super::space::{Bundle, CLEARANCE, Space, Thing};
use super::{Band, Extras, Line, Shape, ShapeKind, text_width};
use crate::{Endpoint, FlowId, Model, NodeId};
use faultline_draw::geometry::{Point, Rect, point};
use rustc_hash::FxHashMap;

/// Viewers may draw an envelope of this size halfway along a message flow.
const ENVELOPE_ON_FLOW: (i32, i32) = (22, 16);
/// Beside the band of a choreography's activity: the envelope, and the line of its name.
const ENVELOPE_WIDTH: i32 = 20;
const MESSAGE_NAME_HEIGHT: i32 = 12;
const MESSAGE_NAME_DISTANCE: i32 = ENVELOPE - 16;
/// The name of an expanded subprocess, and how far below the top its middle is.
const TITLE: (i32, i32) = (100, 8);
const TITLE_DEPTH: i32 = 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Sequence,
    Message,
    Association,
}

/// An end of a line.
#[derive(Clone, Copy)]
struct End<'a> {
    /// Tells it from all others.
    number: usize,
    shape: &'a Shape,
}

impl End<'_> {
    fn center(self) -> Point {
        self.shape.bounds.center()
    }
}

/// What a sequence flow keeps to. See [`Request`].
#[derive(Default)]
struct Guides {
    track: Option<i32>,
    frame: Option<Rect>,
}

struct Router<'a> {
    model: &'a Model,
    placed: &'a Placed,
    space: Space,
    /// Each with the text of its label.
    lines: Vec<(Line, String)>,
    effort: usize,
}

pub fn connect(
    model: &Model,
    extras: &Extras,
    placed: &Placed,
    tracks: &FxHashMap<FlowId, i32>,
) -> (Space, Vec<(Line, String)>) {
    let space = occupied(placed, extras);
    let mut router = Router {
        model,
        placed,
        space,
        lines: Vec::new(),
        effort: EFFORT,
    };
    router.sequence_flows(tracks);
    let first_message = router.lines.len();
    router.message_flows();
    let messages = first_message..router.lines.len();
    router.associations(extras);
    for (line, _) in &router.lines[messages] {
        let envelope = Rect::around(middle(&line.points), ENVELOPE_ON_FLOW);
        router.space.add(envelope, Thing::Solid);
    }
    (router.space, router.lines)
}

impl<'a> Router<'a> {
    /// `None` for what this sheet does not show.
    fn end(&self, endpoint: Endpoint) -> Option<End<'a>> {
        let number = *match endpoint {
            Endpoint::Node(node) => self.placed.nodes.get(&node),
            Endpoint::Pool(pool) => self.placed.pools.get(&pool),
        }?;
        let (shape, _) = &self.placed.shapes[number];
        Some(End { number, shape })
    }

    fn node(&self, node: NodeId) -> Option<End<'a>> {
        self.end(Endpoint::Node(node))
    }

    /// Short, straight and forward flows go first, and the others find their way around them.
    fn sequence_flows(&mut self, tracks: &FxHashMap<FlowId, i32>) {
        let model = self.model;
        let mut flows = Vec::new();
        for (id, flow) in model.flows.iter_enumerated() {
            if let (Some(from), Some(to)) = (self.node(flow.source), self.node(flow.target)) {
                flows.push((id, from, to));
            }
        }
        flows.sort_by_key(|(id, from, to)| {
            let (from, to) = (from.center(), to.center());
            (
                to.x <= from.x,
                tracks.contains_key(id),
                from.y != to.y,
                from.distance(to),
            )
        });
        for (id, from, to) in flows {
            let flow = &model.flows[id];
            let host = model.nodes[flow.source]
                .host()
                .and_then(|host| self.node(host));
            let guides = Guides {
                track: tracks
                    .get(&id)
                    .map(|below| host.unwrap_or(from).center().y + below),
                frame: self
                    .frame_around(flow.source)
                    .filter(|frame| frame.contains(to.shape.bounds)),
            };
            self.draw(LineKind::Sequence, &flow.id, &flow.name, [from, to], guides);
        }
    }

    /// The inside of the node's subprocess, or else of its pool.
    fn frame_around(&self, node: NodeId) -> Option<Rect> {
        let node = &self.model.nodes[node];
        let frame = match node.parent {
            Some(parent) => Endpoint::Node(parent),
            None => Endpoint::Pool(self.model.processes[node.process].pool?),
        };
        Some(self.end(frame)?.shape.bounds.grown(-CLEARANCE))
    }

    /// The most upright go first.
    fn message_flows(&mut self) {
        let mut flows = Vec::new();
        for flow in &self.model.message_flows {
            if let (Some(from), Some(to)) = (self.end(flow.source), self.end(flow.target)) {
                flows.push((flow, [from, to]));
            }
        }
        flows.sort_by_key(|(_, [from, to])| (from.center().x - to.center().x).abs());
        for (flow, ends) in flows {
            self.draw(
                LineKind::Message,
                &flow.id,
                &flow.name,
                ends,
                Guides::default(),
            );
        }
    }

    fn associations(&mut self, extras: &Extras) {
        if extras.associations.is_empty() {
            return;
        }
        // An association may end on a flow, for which a point in its middle stands.
        let mut middles = Vec::new();
        for (line, _) in &self.lines {
            middles.push(Shape {
                id: line.id.clone(),
                kind: ShapeKind::Event,
                bounds: Rect::around(middle(&line.points), (0, 0)),
                label: None,
            });
        }
        let shapes = self.placed.shapes.iter().map(|(shape, _)| shape);
        let mut by_id = FxHashMap::default();
        for (number, shape) in shapes.chain(&middles).enumerate() {
            by_id.insert(&shape.id, End { number, shape });
        }
        for association in &extras.associations {
            if let Some(&from) = by_id.get(&association.source)
                && let Some(&to) = by_id.get(&association.target)
            {
                self.draw(
                    LineKind::Association,
                    &association.id,
                    "",
                    [from, to],
                    Guides::default(),
                );
            }
        }
    }

    fn draw(&mut self, kind: LineKind, id: &str, name: &str, [from, to]: [End; 2], guides: Guides) {
        // Messages never run together, so each counts as having ends of its own.
        let ends = match kind {
            LineKind::Message => [self.lines.len(); 2],
            _ => [from.number, to.number],
        };
        let request = Request {
            bundle: Bundle { kind, ends },
            ends: [from.shape.bounds, to.shape.bounds],
            ports: [
                ports(kind, LineEnd::Source, from.shape, to.shape.bounds),
                ports(kind, LineEnd::Target, to.shape, from.shape.bounds),
            ],
            track: guides.track,
            frame: guides.frame,
        };
        let points = route(&self.space, &request, &mut self.effort);
        for piece in points.windows(2) {
            let area = Rect::spanning(piece[0], piece[1]);
            self.space.add(area, Thing::Line(request.bundle));
        }
        let line = Line {
            id: id.to_owned(),
            points,
            label: None,
        };
        self.lines.push((line, name.to_owned()));
    }
}

/// The point halfway along a line.
fn middle(points: &[Point]) -> Point {
    let length = |piece: &[Point]| piece[0].distance(piece[1]);
    let mut to_go = points.windows(2).map(length).sum::<i32>() / 2;
    for piece in points.windows(2) {
        if to_go <= length(piece) {
            return piece[0].moved(piece[0].towards(piece[1]), to_go);
        }
        to_go -= length(piece);
    }
    points[0]
}

/// What the shapes take, before there is any line.
fn occupied(placed: &Placed, extras: &Extras) -> Space {
    let mut space = Space::default();
    for (shape, _) in &placed.shapes {
        let bounds = shape.bounds;
        if let Some(bands) = extras.bands.get(&shape.id) {
            add_envelopes(&mut space, bounds, bands);
        }
        match shape.kind {
            ShapeKind::Band => {
                space.add_borders(bounds);
                let right = bounds.left + HEADER - CLEARANCE;
                space.add(Rect { right, ..bounds }, Thing::Solid);
            }
            ShapeKind::Expanded => {
                space.add_borders(bounds);
                space.add(bounds, Thing::Hollow);
                let title = point(bounds.center().x, bounds.top + TITLE_DEPTH);
                space.add(Rect::around(title, TITLE), Thing::Solid);
            }
            _ => space.add(bounds, Thing::Solid),
        }
    }
    space
}

/// Those above and below an activity of a choreography.
fn add_envelopes(space: &mut Space, bounds: Rect, bands: &[Band]) {
    for (band, edge, down) in [
        (bands.first(), bounds.top, -1),
        (bands.last(), bounds.bottom, 1),
    ] {
        let Some(message) = band.and_then(|band| band.message.as_ref()) else {
            continue;
        };
        let at = |distance: i32| point(bounds.center().x, edge + down * distance);
        let envelope = Rect::around(at(ENVELOPE / 3), (ENVELOPE_WIDTH, ENVELOPE / 2));
        space.add(envelope, Thing::Solid);
        let width = text_width(message).min(bounds.width());
        let name = Rect::around(at(MESSAGE_NAME_DISTANCE), (width, MESSAGE_NAME_HEIGHT));
        space.add(name, Thing::Solid);
    }
}
