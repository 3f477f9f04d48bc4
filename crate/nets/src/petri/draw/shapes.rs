//! The size and the position of each node, and the course of each arc.

use crate::petri::{Arc, ArcKind, PetriNet, Place, PlaceKind, Point, Transition};
use faultline_draw::layered::columns::{Columns, Vertex, arrange};
use faultline_draw::text_width;

pub const PLACE_DIAMETER: f64 = 36.0;
const SILENT_TRANSITION: Size = Size {
    width: 14.0,
    height: 40.0,
};
const SMALLEST_TRANSITION: Size = Size {
    width: 40.0,
    height: 48.0,
};
/// What a transition is larger than its name.
const PADDING: Size = Size {
    width: 16.0,
    height: 20.0,
};
/// The least room between two nodes at a file's own positions.
const CLEARANCE: Size = Size {
    width: 20.0,
    height: 12.0,
};
/// A file's positions are scaled up to this factor to make room for the names. Past it, they are
/// not used.
const MAX_SCALE: f64 = 5.0;

const LINE_HEIGHT: f64 = 15.0;
const MAX_LINES: f64 = 12.0;
const WIDEST_TEXT: f64 = 160.0;
const TEXT_MARGINS: f64 = 4.0;
/// Where Arial is missing, its stand-in is this much wider.
const FONT_ALLOWANCE: f64 = 1.15;
/// Words do not fill a line to its end.
const WRAPPING_ALLOWANCE: f64 = 1.2;

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

pub struct Shape {
    pub middle: Point,
    pub size: Size,
    /// A place is a circle with its name below it. A transition is a box, and has no label.
    pub label: Option<Size>,
}

pub struct Drawing {
    /// One for each node.
    pub shapes: Vec<Shape>,
    /// The bends of each of [`PetriNet::arcs`].
    pub bends: Vec<Vec<Point>>,
}

fn text_size(text: &str) -> Size {
    let width = FONT_ALLOWANCE * f64::from(text_width(text)) + TEXT_MARGINS;
    let lines = if width > WIDEST_TEXT {
        (WRAPPING_ALLOWANCE * width / WIDEST_TEXT)
            .ceil()
            .min(MAX_LINES)
    } else {
        1.0
    };
    Size {
        width: 2.0 * (width.min(WIDEST_TEXT) / 2.0).ceil(),
        height: lines * LINE_HEIGHT,
    }
}

/// The nodes that an arc leads from and to.
pub fn ends(net: &PetriNet, arc: Arc) -> (usize, usize) {
    let transition = arc.transition.index();
    let place = net.place_element(arc.place).index();
    if arc.kind == ArcKind::Produce {
        (transition, place)
    } else {
        (place, transition)
    }
}

impl Shape {
    fn of_transition(transition: &Transition) -> Self {
        let name = text_size(&transition.name);
        let size = if transition.silent {
            SILENT_TRANSITION
        } else {
            Size {
                width: (name.width + PADDING.width).max(SMALLEST_TRANSITION.width),
                height: (name.height + PADDING.height).max(SMALLEST_TRANSITION.height),
            }
        };
        Self {
            middle: Point::default(),
            size,
            label: None,
        }
    }

    fn of_place(place: &Place) -> Self {
        Self {
            middle: Point::default(),
            size: Size {
                width: PLACE_DIAMETER,
                height: PLACE_DIAMETER,
            },
            label: Some(text_size(&place.name)),
        }
    }

    /// The room that it needs with its label.
    fn vertex(&self) -> Vertex {
        let label = self.label.unwrap_or_default();
        Vertex {
            width: self.size.width.max(label.width),
            above: self.size.height / 2.0,
            below: self.size.height / 2.0 + label.height,
            ..Vertex::default()
        }
    }

    /// Where the line from its middle towards a point leaves it. Lines that run both ways pass
    /// `aside` of the middle.
    pub fn border(&self, towards: Point, aside: f64) -> Point {
        const NEARLY_ZERO: f64 = 0.001;
        let (x, y) = self.middle;
        let (dx, dy) = (towards.0 - x, towards.1 - y);
        let length = dx.hypot(dy).max(NEARLY_ZERO);
        let (dx, dy) = (dx / length, dy / length);
        let distance = if self.label.is_some() {
            ((PLACE_DIAMETER / 2.0).powi(2) - aside * aside).sqrt()
        } else {
            let to_side = self.size.width / 2.0 / dx.abs();
            let to_top = self.size.height / 2.0 / dy.abs();
            to_side.min(to_top).min(length)
        };
        (
            x + dx * distance - dy * aside,
            y + dy * distance + dx * aside,
        )
    }
}

pub fn drawing(net: &PetriNet) -> Drawing {
    let transitions = net.transitions.iter().map(Shape::of_transition);
    let places = net.places.iter().map(Shape::of_place);
    let mut shapes: Vec<Shape> = transitions.chain(places).collect();
    let vertices: Vec<Vertex> = shapes.iter().map(Shape::vertex).collect();
    let Columns { middles, bends } =
        as_saved(net, &vertices).unwrap_or_else(|| laid_out(net, vertices));
    for (shape, middle) in shapes.iter_mut().zip(middles) {
        shape.middle = middle;
    }
    Drawing { shapes, bends }
}

/// The middle of each node, if the file has them all.
pub fn saved_positions(net: &PetriNet) -> Option<Vec<Point>> {
    let transitions = net.transitions.iter().map(|transition| transition.at);
    let places = net.places.iter().map(|place| place.at);
    transitions.chain(places).collect()
}

fn as_saved(net: &PetriNet, vertices: &[Vertex]) -> Option<Columns> {
    let middles = saved_positions(net)?;
    let scale = scale_without_overlap(&middles, vertices)?;
    let scaled = |points: &[Point]| -> Vec<Point> {
        let scale_point = |&(x, y): &Point| ((x * scale).round(), (y * scale).round());
        points.iter().map(scale_point).collect()
    };
    let bends = |arc: Arc| match net.arc_graphics.get(&(arc.transition, arc.place, arc.kind)) {
        Some(graphics) => scaled(&graphics.bends),
        None => Vec::new(),
    };
    Some(Columns {
        middles: scaled(&middles),
        bends: net.arcs().map(bends).collect(),
    })
}

/// The least factor, from 1 to [`MAX_SCALE`], at which any two nodes lie beside or above each
/// other.
fn scale_without_overlap(middles: &[Point], vertices: &[Vertex]) -> Option<f64> {
    let mut left_to_right: Vec<(Point, &Vertex)> = middles.iter().copied().zip(vertices).collect();
    left_to_right.sort_by(|((x, _), _), ((other_x, _), _)| x.total_cmp(other_x));
    let mut scale: f64 = 1.0;
    for (index, &((x, y), own)) in left_to_right.iter().enumerate() {
        for &((other_x, other_y), other) in &left_to_right[index + 1..] {
            if other_x - x >= 2.0 * WIDEST_TEXT {
                break;
            }
            let width = (own.width + other.width) / 2.0;
            let height = if y < other_y {
                own.below + other.above
            } else {
                own.above + other.below
            };
            let beside = (width + CLEARANCE.width) / (other_x - x);
            let above = (height + CLEARANCE.height) / (other_y - y).abs();
            scale = scale.max(beside.min(above));
            if scale > MAX_SCALE {
                return None;
            }
        }
    }
    Some(scale)
}

/// Each part of a composed net has an even band, and the channels that it declares the next one.
fn laid_out(net: &PetriNet, mut vertices: Vec<Vertex>) -> Columns {
    let (transitions, places) = vertices.split_at_mut(net.transitions.len());
    for (vertex, transition) in transitions.iter_mut().zip(&net.transitions) {
        vertex.band = 2 * transition.part;
    }
    for (vertex, place) in places.iter_mut().zip(&net.places) {
        vertex.is_start = place.tokens > 0;
        vertex.band = 2 * place.part + usize::from(place.kind == PlaceKind::Channel);
    }
    let edges: Vec<(usize, usize)> = net.arcs().map(|arc| ends(net, arc)).collect();
    arrange(&vertices, &edges)
}
