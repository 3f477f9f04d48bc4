//! The sheet of an SVG picture of a graph: where its vertices and edges go.

use super::layers::{Edge, arrange};
use faultline_base::xml::Markup;

pub type Spot = (f32, f32);

pub struct Canvas {
    /// The middle of each vertex, and then the bends of the edges.
    pub spots: Vec<Spot>,
    /// For each edge: its source, its label's spot, any others, and its target.
    pub routes: Vec<Vec<Spot>>,
    size: Spot,
}

pub struct Spacing {
    /// The room for a vertex in its layer.
    pub width: f32,
    pub margin: f32,
    /// Layers are spaced for circles, and this makes room for taller shapes.
    pub stretch: f32,
}

impl Canvas {
    /// `reaches` has for each vertex how far it stands out to either side, beyond what the margin
    /// covers.
    pub fn new(
        reaches: &[f32],
        edges: &[Edge],
        Spacing {
            width,
            margin,
            stretch,
        }: Spacing,
    ) -> Self {
        let (slots, paths) = arrange(reaches.len(), width, edges);
        let labels = edges
            .iter()
            .zip(&paths)
            .map(|(edge, path)| (slots[path[0]].x, edge.label_width / 2.0));
        let extents = slots
            .iter()
            .enumerate()
            .map(|(at, slot)| (slot.x, reaches.get(at).copied().unwrap_or(0.0)));
        let widened =
            |(left, right): Spot, (x, half): Spot| (left.min(x - half), right.max(x + half));
        let (left, right) = extents.chain(labels).fold((f32::MAX, f32::MIN), widened);
        let spots = slots.iter().map(|slot| {
            (
                (slot.x - left + margin).round(),
                (slot.y * stretch + margin).round(),
            )
        });
        let spots: Vec<Spot> = spots.collect();
        let route = |(edge, path): (&Edge, &Vec<usize>)| {
            [&[edge.from], &path[..], &[edge.to]]
                .concat()
                .into_iter()
                .map(|slot| spots[slot])
                .collect()
        };
        let bottom = spots.iter().map(|spot| spot.1).fold(0.0, f32::max);
        Self {
            routes: edges.iter().zip(&paths).map(route).collect(),
            size: (right - left + 2.0 * margin, bottom + margin),
            spots,
        }
    }

    pub fn svg(&self, draw: impl FnOnce(&mut Markup)) -> String {
        let [width, height] = [self.size.0, self.size.1].map(|length| length.ceil().to_string());
        let view = format!("0 0 {width} {height}");
        let head = [
            ("xmlns", "http://www.w3.org/2000/svg"),
            ("width", &width),
            ("height", &height),
            ("viewBox", &view),
        ];
        let font = [
            ("font-family", "Arial, sans-serif"),
            ("font-size", "12"),
            ("text-anchor", "middle"),
        ];
        let mut out = Markup::default();
        out.element("svg", &[&head[..], &font].concat(), |out| {
            out.empty(
                "rect",
                &[
                    ("class", "paper"),
                    ("width", &width),
                    ("height", &height),
                    ("fill", "#ffffff"),
                ],
            );
            draw(out);
        });
        out.finish()
    }
}
