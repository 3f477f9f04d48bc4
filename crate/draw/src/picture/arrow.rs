//! An edge of a picture: its line, its head and its label.

use super::{BASELINE, PAPER, Spot};
use faultline_base::xml::Markup;

const HEAD_LENGTH: f32 = 8.0;
const HEAD_HALF_WIDTH: f32 = 3.5;
const LOOP_HALF_WIDTH: f32 = 14.0;

/// A half-line, for measuring along an arrow.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Spot,
    /// Of length 1.
    pub direction: Spot,
}

impl Ray {
    /// The spot at this distance from the origin.
    pub fn at(self, distance: f32) -> Spot {
        self.beside(distance, 0.0)
    }

    fn beside(self, distance: f32, aside: f32) -> Spot {
        let (x, y) = self.origin;
        let (dx, dy) = self.direction;
        (
            x + dx * distance + dy * aside,
            y + dy * distance - dx * aside,
        )
    }

    /// Draws an arrowhead that points at the origin, with its tip at this distance from it.
    pub fn draw_head(self, out: &mut Markup, tip: f32, ink: &str) {
        let corners = [
            self.at(tip),
            self.beside(tip + HEAD_LENGTH, HEAD_HALF_WIDTH),
            self.beside(tip + HEAD_LENGTH, -HEAD_HALF_WIDTH),
        ];
        out.empty(
            "polygon",
            &[("points", &coordinates(&corners).join(" ")), ("fill", ink)],
        );
    }
}

pub struct Arrow {
    /// The middle of its source, and its bends.
    course: Vec<Spot>,
    /// The middle of its target.
    target: Spot,
    label: Spot,
}

impl Arrow {
    /// `route` has the source, the label's spot, any further bends, and the target.
    pub(super) fn new(route: Vec<Spot>) -> Self {
        let (source, label, target) = (route[0], route[1], route[route.len() - 1]);
        let course = if source == target {
            // A loop leaves and returns side by side.
            let (x, y) = label;
            vec![source, (x - LOOP_HALF_WIDTH, y), (x + LOOP_HALF_WIDTH, y)]
        } else {
            route[..route.len() - 1].to_vec()
        };
        Self {
            course,
            target,
            label,
        }
    }

    /// From the middle of the target back along the arrow.
    pub fn approach(&self) -> Ray {
        let (x, y) = self.course[self.course.len() - 1];
        let (dx, dy) = (x - self.target.0, y - self.target.1);
        let length = dx.hypot(dy);
        Ray {
            origin: self.target,
            direction: (dx / length, dy / length),
        }
    }

    /// The corners of its line as SVG writes them, if it stops this far from the target's middle.
    pub fn line(&self, stop: f32) -> Vec<String> {
        coordinates(&[&self.course[..], &[self.approach().at(stop)]].concat())
    }

    /// The label has a halo, so that it stays legible on the line.
    pub fn draw_label(&self, out: &mut Markup, text: &str, ink: &str) {
        let (x, y) = self.label;
        let attributes = [
            ("x", &*x.to_string()),
            ("y", &(y + BASELINE).to_string()),
            ("fill", ink),
            ("stroke", PAPER),
            ("stroke-width", "6"),
            ("stroke-linejoin", "round"),
            ("paint-order", "stroke"),
        ];
        out.text("text", &attributes, text);
    }
}

fn coordinates(spots: &[Spot]) -> Vec<String> {
    spots
        .iter()
        .map(|(x, y)| format!("{x:.1},{y:.1}"))
        .collect()
}
