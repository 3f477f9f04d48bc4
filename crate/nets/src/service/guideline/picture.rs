//! Guidelines and automata as SVG. The page shows the same picture, and finds its parts by their
//! classes.

use super::{EventLabel, Guideline};
use crate::service::automaton::ServiceAutomaton;
use crate::service::interface::EventKind;
use faultline_base::xml::Markup;
use faultline_draw::canvas::{Canvas, Spacing, Spot};
use faultline_draw::layers::Edge;
use faultline_draw::text_width;
use indexmap::IndexSet;

const LINE: f32 = 14.0;
const LINES: usize = 3;
const LINE_LETTERS: usize = 26;
const INK: &str = "#22242a";
const RED: &str = "#b3261e";

struct Vertex {
    name: String,
    lines: Vec<String>,
    tip: String,
    is_false: bool,
    is_final: bool,
    is_partial: bool,
    /// A silent edge has no label.
    edges: Vec<(Option<EventLabel>, usize)>,
}

impl Guideline {
    /// The `most` nodes nearest to the root, without the empty node.
    pub fn picture(&self, most: usize) -> String {
        let shown: IndexSet<u32> = self
            .reached(|_| true)
            .0
            .into_iter()
            .filter(|&it| !self.is_empty_node(it))
            .take(most)
            .collect();
        let vertices = shown.iter().map(|&id| {
            let node = self.node(id);
            let annotation = node
                .annotation
                .written(|event| self.label(event).signed(), [" or ", " and "]);
            let edges = node
                .edges
                .iter()
                .filter(|&&(_, target)| !self.is_empty_node(target));
            let inside = edges.clone().filter_map(|(event, to)| {
                Some((Some(self.label(*event).clone()), shown.get_index_of(to)?))
            });
            Vertex {
                name: node.name.clone(),
                lines: wrapped(&annotation),
                tip: node
                    .fault
                    .as_ref()
                    .map_or(annotation, |fault| fault.0.clone()),
                is_false: node.fault.is_some(),
                is_final: node.annotation.mentions(super::FINAL),
                is_partial: node.is_partial || inside.clone().count() < edges.count(),
                edges: inside.collect(),
            }
        });
        draw(&Vec::from_iter(vertices))
    }
}

impl ServiceAutomaton {
    /// The `most` states nearest to the start.
    pub fn picture(&self, most: usize) -> String {
        let (mut shown, mut vertices) = (IndexSet::from([0]), Vec::new());
        while let Some(&id) = shown.get_index(vertices.len()) {
            let (state, mut edges) = (&self.states[id as usize], Vec::new());
            for &(event, target) in &state.edges {
                if shown.len() < most || shown.contains(&target) {
                    edges.push((
                        event.map(|event| self.label(event).clone()),
                        shown.insert_full(target).0,
                    ));
                }
            }
            let is_trap = state.edges.is_empty() && !state.is_final;
            let text = if state.is_final {
                "final"
            } else if is_trap {
                "stuck"
            } else {
                ""
            };
            let (name, is_partial) = (id.to_string(), edges.len() < state.edges.len());
            let (lines, tip) = (wrapped(text), format!("State {id}"));
            vertices.push(Vertex {
                name,
                lines,
                tip,
                is_false: is_trap,
                is_final: state.is_final,
                is_partial,
                edges,
            });
        }
        draw(&vertices)
    }
}

fn shortened(text: &str) -> String {
    let count = text.chars().count();
    // Generated names differ at their end.
    let (head, tail) = (
        text.chars().take(LINE_LETTERS / 3),
        text.chars()
            .skip(count.saturating_sub(2 * LINE_LETTERS / 3)),
    );
    if count > LINE_LETTERS {
        head.chain(['…']).chain(tail).collect()
    } else {
        text.to_owned()
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(shortened) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < LINE_LETTERS => {
                line.extend([" ", &word])
            }
            _ => lines.push(word),
        }
    }
    if lines.len() > LINES {
        lines.truncate(LINES);
        lines[LINES - 1].push_str(" …");
    }
    lines
}

impl Vertex {
    /// Half its width and height.
    fn reach(&self) -> Spot {
        let width = self
            .lines
            .iter()
            .map(|line| text_width(line))
            .max()
            .unwrap_or(0) as f32;
        (
            (width / 2.0 + 10.0).max(13.0),
            (self.lines.len() as f32 * LINE / 2.0 + 6.0).max(13.0),
        )
    }
}

fn caption(label: &Option<EventLabel>) -> String {
    label
        .as_ref()
        .map_or("τ".to_owned(), |label| shortened(&label.signed()))
}

fn draw(vertices: &[Vertex]) -> String {
    let arrows = || {
        vertices
            .iter()
            .enumerate()
            .flat_map(|(from, vertex)| vertex.edges.iter().map(move |it| (from, it)))
    };
    let edges = arrows().map(|(from, (label, to))| Edge {
        from,
        to: *to,
        label_width: text_width(&caption(label)) as f32,
    });
    let edges: Vec<Edge> = edges.collect();
    let reaches: Vec<f32> = vertices.iter().map(|vertex| vertex.reach().0).collect();
    let width = 2.0 * reaches.iter().copied().fold(0.0, f32::max) + 24.0;
    let canvas = Canvas::new(
        &reaches,
        &edges,
        Spacing {
            width,
            margin: 40.0,
            stretch: 1.3,
        },
    );
    canvas.svg(|out| {
        for ((_, (label, to)), route) in arrows().zip(&canvas.routes) {
            draw_arrow(out, route.clone(), label, &vertices[*to]);
        }
        vertices
            .iter()
            .enumerate()
            .for_each(|(at, vertex)| draw_vertex(out, vertex, canvas.spots[at], at == 0));
    })
}

fn draw_arrow(out: &mut Markup, mut route: Vec<Spot>, label: &Option<EventLabel>, target: &Vertex) {
    let (middle, end) = (route[1], route[route.len() - 1]);
    if route[0] == end {
        route.splice(
            1..2,
            [-14.0, 14.0].map(|shift| (middle.0 + shift, middle.1)),
        );
    }
    let last = route.len() - 1;
    let (dx, dy) = (route[last - 1].0 - end.0, route[last - 1].1 - end.1);
    let (way, reach) = ((dx / dx.hypot(dy), dy / dx.hypot(dy)), target.reach());
    let border = (reach.0 / way.0.abs()).min(reach.1 / way.1.abs()) + 1.0;
    let at = |along: f32, aside: f32| {
        (
            end.0 + way.0 * along + way.1 * aside,
            end.1 + way.1 * along - way.0 * aside,
        )
    };
    route[last] = at(border + 4.0, 0.0);
    let points = |spots: &[Spot]| {
        Vec::from_iter(spots.iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ")
    };
    let (class, ink) = match label.as_ref().map(|label| label.kind) {
        _ if target.is_false => ("arrow false", RED),
        Some(EventKind::Send) => ("arrow send", "#2f5bd8"),
        _ => ("arrow", INK),
    };
    out.element("g", &[("class", class)], |out| {
        out.text(
            "title",
            &[],
            &label
                .as_ref()
                .map_or("A silent step".to_owned(), EventLabel::deed),
        );
        let dashes = ("stroke-dasharray", if target.is_false { "5 3" } else { "" });
        out.empty(
            "polyline",
            &[
                ("points", &points(&route)),
                ("fill", "none"),
                ("stroke", ink),
                dashes,
            ],
        );
        out.empty(
            "polygon",
            &[
                (
                    "points",
                    &points(&[
                        at(border, 0.0),
                        at(border + 8.0, 3.5),
                        at(border + 8.0, -3.5),
                    ]),
                ),
                ("fill", ink),
            ],
        );
        let (x, y) = (middle.0.to_string(), (middle.1 + 4.0).to_string());
        let halo = [
            ("stroke", "#ffffff"),
            ("stroke-width", "6"),
            ("stroke-linejoin", "round"),
            ("paint-order", "stroke"),
        ];
        out.text(
            "text",
            &[&[("x", &*x), ("y", &y), ("fill", ink)], &halo[..]].concat(),
            &caption(label),
        );
    });
}

fn draw_vertex(out: &mut Markup, vertex: &Vertex, (x, y): Spot, is_root: bool) {
    let (class, fill, ink) = if vertex.is_false {
        ("node false", "#fde7e5", RED)
    } else {
        ("node", "#eef2fc", INK)
    };
    let (reach, place) = (vertex.reach(), format!("translate({x} {y})"));
    let [left, top, width, height] =
        [-reach.0, -reach.1, 2.0 * reach.0, 2.0 * reach.1].map(|it| it.to_string());
    let class = if vertex.is_partial {
        format!("{class} partial")
    } else {
        class.to_owned()
    };
    out.element(
        "g",
        &[
            ("class", &class),
            ("data-node", &vertex.name),
            ("transform", &place),
        ],
        |out| {
            out.text("title", &[], &vertex.tip);
            if is_root {
                out.empty(
                    "polygon",
                    &[
                        ("points", &format!("0,{top} -5,{0} 5,{0}", -reach.1 - 9.0)),
                        ("fill", INK),
                    ],
                );
            }
            let frame = [
                ("x", &*left),
                ("y", &top),
                ("width", &width),
                ("height", &height),
                ("rx", "13"),
                ("fill", fill),
            ];
            let stroke = [
                ("stroke", ink),
                ("stroke-width", if vertex.is_final { "3" } else { "" }),
            ];
            out.empty(
                "rect",
                &[
                    &frame[..],
                    &stroke,
                    &[(
                        "stroke-dasharray",
                        if vertex.is_partial { "2 3" } else { "" },
                    )],
                ]
                .concat(),
            );
            for (row, line) in vertex.lines.iter().enumerate() {
                let y = (row as f32 - (vertex.lines.len() - 1) as f32 / 2.0) * LINE + 4.0;
                out.text("text", &[("y", &y.to_string()), ("fill", ink)], line);
            }
            let beside = (-reach.0 - 4.0).to_string();
            let side = [
                ("class", "name"),
                ("x", &*beside),
                ("y", "4"),
                ("text-anchor", "end"),
                ("font-size", "10"),
                ("fill", ink),
            ];
            out.text("text", &side, &shortened(&vertex.name));
        },
    );
}
