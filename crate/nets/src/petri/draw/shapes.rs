//! The size and the position of each node, and the course of each arc.

use crate::petri::{Arc, ArcKind, PetriNet, PlaceKind, Point};
use faultline_draw::layered::columns::{Columns, Vertex, arrange};
use faultline_draw::text_width;

pub const PLACE: f64 = 36.0;
const LINE: f64 = 15.0;
const WIDEST_TEXT: f64 = 160.0;
/// A file's positions are spread out up to this factor to make room for the names. Past it, they
/// are not used.
const MOST_SPREAD: f64 = 5.0;

pub struct Shape {
    pub middle: Point,
    pub size: (f64, f64),
    /// The size of the name below a place.
    pub label: Option<(f64, f64)>,
}

/// Transitions come first, and then places.
pub struct Sketch {
    pub shapes: Vec<Shape>,
    /// The bends of each of [`PetriNet::arcs`].
    pub bends: Vec<Vec<Point>>,
}

fn text_size(text: &str) -> (f64, f64) {
    // Where Arial is missing, its stand-in is wider.
    let width = 1.15 * f64::from(text_width(text)) + 4.0;
    // Words do not fill a line to its end.
    let lines = if width > WIDEST_TEXT {
        (1.2 * width / WIDEST_TEXT).ceil().min(12.0)
    } else {
        1.0
    };
    (2.0 * (width.min(WIDEST_TEXT) / 2.0).ceil(), lines * LINE)
}

/// The indices of the shapes that an arc leads from and to.
pub fn ends(net: &PetriNet, arc: Arc) -> (usize, usize) {
    let (transition, place) = (arc.transition.index(), net.place_element(arc.place).index());
    if arc.kind == ArcKind::Produce {
        (transition, place)
    } else {
        (place, transition)
    }
}

impl Shape {
    fn vertex(&self) -> Vertex {
        let (label_width, label_height) = self.label.unwrap_or_default();
        let half = self.size.1 / 2.0;
        Vertex {
            width: self.size.0.max(label_width),
            above: half,
            below: half + label_height,
            ..Vertex::default()
        }
    }

    /// Where the line from its middle towards a point leaves it. Lines that run both ways pass
    /// `aside` of the middle.
    pub fn border(&self, towards: Point, aside: f64) -> Point {
        let (dx, dy) = (towards.0 - self.middle.0, towards.1 - self.middle.1);
        let length = dx.hypot(dy).max(0.001);
        let (dx, dy) = (dx / length, dy / length);
        let reach = match self.label {
            Some(_) => ((PLACE / 2.0).powi(2) - aside * aside).sqrt(),
            None => (self.size.0 / 2.0 / dx.abs())
                .min(self.size.1 / 2.0 / dy.abs())
                .min(length),
        };
        (
            self.middle.0 + dx * reach - dy * aside,
            self.middle.1 + dy * reach + dx * aside,
        )
    }
}

pub fn sketch(net: &PetriNet) -> Sketch {
    let transitions = net.transitions.iter().map(|transition| {
        let (width, height) = text_size(&transition.name);
        let size = if transition.silent {
            (14.0, 40.0)
        } else {
            ((width + 16.0).max(40.0), (height + 20.0).max(48.0))
        };
        Shape {
            middle: (0.0, 0.0),
            size,
            label: None,
        }
    });
    let place = |name: &str| Shape {
        middle: (0.0, 0.0),
        size: (PLACE, PLACE),
        label: Some(text_size(name)),
    };
    let mut shapes: Vec<Shape> = transitions
        .chain(net.places.iter().map(|it| place(&it.name)))
        .collect();
    let Columns { middles, bends } =
        as_saved(net, &shapes).unwrap_or_else(|| laid_out(net, &shapes));
    shapes
        .iter_mut()
        .zip(middles)
        .for_each(|(shape, middle)| shape.middle = middle);
    Sketch { shapes, bends }
}

fn as_saved(net: &PetriNet, shapes: &[Shape]) -> Option<Columns> {
    let saved = net
        .transitions
        .iter()
        .map(|it| it.at)
        .chain(net.places.iter().map(|it| it.at));
    let middles: Vec<Point> = saved.collect::<Option<_>>()?;
    let mut nodes: Vec<(Point, Vertex)> = middles
        .iter()
        .copied()
        .zip(shapes.iter().map(Shape::vertex))
        .collect();
    nodes.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let mut spread: f64 = 1.0;
    for (index, &((x, y), own)) in nodes.iter().enumerate() {
        for &((its_x, its_y), its) in nodes[index + 1..]
            .iter()
            .take_while(|it| it.0.0 - x < 2.0 * WIDEST_TEXT)
        {
            let height = if y < its_y {
                own.below + its.above
            } else {
                own.above + its.below
            };
            let apart = (((own.width + its.width) / 2.0 + 20.0) / (its_x - x))
                .min((height + 12.0) / (its_y - y).abs());
            spread = Some(spread.max(apart)).filter(|&spread| spread <= MOST_SPREAD)?;
        }
    }
    let spread_out = |points: &[Point]| {
        points
            .iter()
            .map(|(x, y)| ((x * spread).round(), (y * spread).round()))
            .collect()
    };
    let saved = |arc: Arc| {
        net.arc_graphics
            .get(&(arc.transition, arc.place, arc.kind))
            .map_or(&[][..], |look| &look.bends)
    };
    Some(Columns {
        middles: spread_out(&middles),
        bends: net.arcs().map(|arc| spread_out(saved(arc))).collect(),
    })
}

fn laid_out(net: &PetriNet, shapes: &[Shape]) -> Columns {
    let mut vertices: Vec<Vertex> = shapes.iter().map(Shape::vertex).collect();
    let (transitions, places) = vertices.split_at_mut(net.transitions.len());
    transitions
        .iter_mut()
        .zip(&net.transitions)
        .for_each(|(vertex, transition)| vertex.band = 2 * transition.part);
    for (vertex, place) in places.iter_mut().zip(&net.places) {
        vertex.is_start = place.tokens > 0;
        // A channel is declared by the first of its two parts.
        vertex.band = 2 * place.part + usize::from(place.kind == PlaceKind::Channel);
    }
    arrange(
        &vertices,
        &net.arcs().map(|arc| ends(net, arc)).collect::<Vec<_>>(),
    )
}
