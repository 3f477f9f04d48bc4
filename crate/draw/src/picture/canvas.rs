//! The sheet of a picture.

use super::{Arrow, PAPER, Spot};
use crate::layered::rows::{Edge, Rows, arrange};
use faultline_base::xml::Markup;

pub struct Spacing {
    /// The room for a vertex in its row.
    pub vertex_width: f32,
    pub margin: f32,
    /// Rows are spaced for circles, and this factor makes room for taller shapes.
    pub stretch: f32,
}

pub struct Canvas {
    /// The middle of each vertex.
    pub middles: Vec<Spot>,
    /// One for each edge.
    pub arrows: Vec<Arrow>,
    width: f32,
    height: f32,
}

impl Canvas {
    /// `overhangs` has for each vertex how far it stands out to either side, beyond what the margin
    /// covers.
    pub fn new(overhangs: &[f32], edges: &[Edge], spacing: Spacing) -> Self {
        let Rows { slots, paths } = arrange(overhangs.len(), spacing.vertex_width, edges);

        let mut half_widths = overhangs.to_vec();
        half_widths.resize(slots.len(), 0.0);
        for (edge, path) in edges.iter().zip(&paths) {
            half_widths[path[1]] = edge.label_width / 2.0;
        }
        let mut left = f32::MAX;
        let mut right = f32::MIN;
        for (&(x, _), half_width) in slots.iter().zip(half_widths) {
            left = left.min(x - half_width);
            right = right.max(x + half_width);
        }

        let on_sheet = |&(x, y): &Spot| {
            (
                (x - left + spacing.margin).round(),
                (y * spacing.stretch + spacing.margin).round(),
            )
        };
        let spots: Vec<Spot> = slots.iter().map(on_sheet).collect();
        let bottom = spots.iter().map(|&(_, y)| y).fold(0.0, f32::max);
        let arrow = |path: &Vec<usize>| Arrow::new(path.iter().map(|&slot| spots[slot]).collect());
        Self {
            middles: spots[..overhangs.len()].to_vec(),
            arrows: paths.iter().map(arrow).collect(),
            width: right - left + 2.0 * spacing.margin,
            height: bottom + spacing.margin,
        }
    }

    /// The whole picture, with what `draw` puts on the paper.
    pub fn svg(&self, draw: impl FnOnce(&mut Markup)) -> String {
        let width = self.width.ceil().to_string();
        let height = self.height.ceil().to_string();
        let sheet = [
            ("xmlns", "http://www.w3.org/2000/svg"),
            ("width", &width),
            ("height", &height),
            ("viewBox", &format!("0 0 {width} {height}")),
            ("font-family", "Arial, sans-serif"),
            ("font-size", "12"),
            ("text-anchor", "middle"),
        ];
        let paper = [
            ("class", "paper"),
            ("width", &width),
            ("height", &height),
            ("fill", PAPER),
        ];
        let mut out = Markup::default();
        out.element("svg", &sheet, |out| {
            out.empty("rect", &paper);
            draw(out);
        });
        out.finish()
    }
}
