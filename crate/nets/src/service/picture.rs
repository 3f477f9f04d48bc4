//! Guidelines and service automata as SVG. The page shows the same picture, and finds its parts by
//! their classes.

use super::automaton::ServiceAutomaton;
use super::guideline::{FINAL, Guideline};
use super::interface::{EventKind, EventLabel};
use faultline_base::graph::Numbering;
use faultline_base::xml::Markup;
use faultline_draw::picture::{Arrow, BASELINE, Canvas, Edge, Spacing, Spot};
use faultline_draw::text_width;
use indexmap::IndexSet;

const LINE_HEIGHT: f32 = 14.0;
const MAX_LINES: usize = 3;
const MAX_LINE_LETTERS: usize = 26;
/// Of the corners, and so half the size of a node without text.
const RADIUS: f32 = 13.0;
/// Around the text of a node, sideways and upwards.
const PADDING: (f32, f32) = (10.0, 6.0);
/// Beside each node, for its name.
const NAME_ROOM: f32 = 24.0;
const NAME_GAP: f32 = 4.0;
/// A line ends this far inside its arrowhead, whose tip so stays sharp.
const LINE_INSET: f32 = 4.0;
const START_MARK_HEIGHT: f32 = 9.0;
const INK: &str = "#22242a";
const RED: &str = "#b3261e";
const BLUE: &str = "#2f5bd8";

/// A node of a guideline, or a state of an automaton.
struct Vertex {
    name: String,
    lines: Vec<String>,
    tooltip: String,
    is_false: bool,
    is_final: bool,
    /// Whether some of its edges are not shown.
    is_partial: bool,
    /// A silent edge has no label.
    edges: Vec<(Option<EventLabel>, usize)>,
}

impl Guideline {
    /// The `most` nodes nearest to the root, without the empty node.
    pub fn picture(&self, most: usize) -> String {
        let nearest_first = self.reachable_nodes().into_iter();
        let shown: IndexSet<u32> = nearest_first
            .filter(|&node| !self.is_empty_node(node))
            .take(most)
            .collect();
        let vertices: Vec<Vertex> = shown.iter().map(|&id| self.vertex(id, &shown)).collect();
        draw(&vertices)
    }

    fn vertex(&self, id: u32, shown: &IndexSet<u32>) -> Vertex {
        let node = self.node(id);
        let annotation =
            node.annotation
                .written(|event| self.label(event).signed(), " or ", " and ");
        let mut edges = Vec::new();
        let mut is_partial = node.is_partial;
        for &(event, target) in &node.edges {
            match shown.get_index_of(&target) {
                Some(vertex) => edges.push((Some(self.label(event).clone()), vertex)),
                None => is_partial |= !self.is_empty_node(target),
            }
        }
        Vertex {
            name: node.name.clone(),
            lines: wrapped(&annotation),
            tooltip: match &node.why_false {
                Some(why) => why.reason.clone(),
                None => annotation,
            },
            is_false: node.is_false(),
            is_final: node.annotation.mentions(FINAL),
            is_partial,
            edges,
        }
    }
}

impl ServiceAutomaton {
    /// The `most` states nearest to the start.
    pub fn picture(&self, most: usize) -> String {
        let mut shown = Numbering::starting_at(0u32);
        let mut vertices = Vec::new();
        while let Some((_, id)) = shown.next_open() {
            let state = &self.states[id as usize];
            let mut edges = Vec::new();
            for &(event, target) in &state.edges {
                if shown.len() < most || shown.find(&target).is_some() {
                    let label = event.map(|event| self.label(event).clone());
                    edges.push((label, shown.number(target)));
                }
            }
            let is_deadlock = state.edges.is_empty() && !state.is_final;
            let text = if state.is_final {
                "final"
            } else if is_deadlock {
                "stuck"
            } else {
                ""
            };
            vertices.push(Vertex {
                name: id.to_string(),
                lines: wrapped(text),
                tooltip: format!("State {id}"),
                is_false: is_deadlock,
                is_final: state.is_final,
                is_partial: edges.len() < state.edges.len(),
                edges,
            });
        }
        draw(&vertices)
    }
}

/// Cuts a long word in the middle, since generated names differ at their end.
fn shortened(word: &str) -> String {
    let length = word.chars().count();
    if length <= MAX_LINE_LETTERS {
        return word.to_owned();
    }
    let head = word.chars().take(MAX_LINE_LETTERS / 3);
    let tail = word.chars().skip(length - 2 * MAX_LINE_LETTERS / 3);
    head.chain(['…']).chain(tail).collect()
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(shortened) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < MAX_LINE_LETTERS => {
                line.extend([" ", &word]);
            }
            _ => lines.push(word),
        }
    }
    if lines.len() > MAX_LINES {
        lines.truncate(MAX_LINES);
        lines[MAX_LINES - 1].push_str(" …");
    }
    lines
}

impl Vertex {
    fn half_width(&self) -> f32 {
        let widest = self.lines.iter().map(|line| text_width(line)).max();
        (widest.unwrap_or(0) as f32 / 2.0 + PADDING.0).max(RADIUS)
    }

    fn half_height(&self) -> f32 {
        (self.lines.len() as f32 * LINE_HEIGHT / 2.0 + PADDING.1).max(RADIUS)
    }
}

fn caption(label: Option<&EventLabel>) -> String {
    label.map_or("τ".to_owned(), |label| shortened(&label.signed()))
}

fn draw(vertices: &[Vertex]) -> String {
    let mut labels = Vec::new();
    let mut edges = Vec::new();
    for (source, vertex) in vertices.iter().enumerate() {
        for (label, target) in &vertex.edges {
            labels.push(label.as_ref());
            edges.push(Edge {
                source,
                target: *target,
                label_width: text_width(&caption(label.as_ref())) as f32,
            });
        }
    }
    let half_widths: Vec<f32> = vertices.iter().map(Vertex::half_width).collect();
    let spacing = Spacing {
        vertex_width: 2.0 * half_widths.iter().copied().fold(0.0, f32::max) + NAME_ROOM,
        margin: 40.0,
        stretch: 1.3,
    };
    let canvas = Canvas::new(&half_widths, &edges, spacing);
    canvas.svg(|out| {
        for (index, arrow) in canvas.arrows.iter().enumerate() {
            draw_arrow(out, arrow, labels[index], &vertices[edges[index].target]);
        }
        for index in 0..vertices.len() {
            draw_vertex(out, vertices, index, canvas.middles[index]);
        }
    })
}

fn draw_arrow(out: &mut Markup, arrow: &Arrow, label: Option<&EventLabel>, target: &Vertex) {
    let approach = arrow.approach();
    let (dx, dy) = approach.direction;
    let to_border = (target.half_width() / dx.abs()).min(target.half_height() / dy.abs());
    let to_tip = to_border + 1.0;
    let (class, ink) = if target.is_false {
        ("arrow false", RED)
    } else if label.is_some_and(|label| label.kind == EventKind::Send) {
        ("arrow send", BLUE)
    } else {
        ("arrow", INK)
    };
    let tooltip = label.map_or("A silent step".to_owned(), EventLabel::describe);
    let line = [
        ("points", &*arrow.line(to_tip + LINE_INSET).join(" ")),
        ("fill", "none"),
        ("stroke", ink),
        ("stroke-dasharray", if target.is_false { "5 3" } else { "" }),
    ];
    out.element("g", &[("class", class)], |out| {
        out.text("title", &[], &tooltip);
        out.empty("polyline", &line);
        approach.draw_head(out, to_tip, ink);
        arrow.draw_label(out, &caption(label), ink);
    });
}

/// A rounded box with the vertex's text in it, and its name to the left.
fn draw_vertex(out: &mut Markup, vertices: &[Vertex], index: usize, (x, y): Spot) {
    let vertex = &vertices[index];
    let (class, fill, ink) = if vertex.is_false {
        ("node false", "#fde7e5", RED)
    } else {
        ("node", "#eef2fc", INK)
    };
    let (partial, dashes) = if vertex.is_partial {
        (" partial", "2 3")
    } else {
        ("", "")
    };
    let left = -vertex.half_width();
    let top = -vertex.half_height();
    let group = [
        ("class", &*format!("{class}{partial}")),
        ("data-node", &vertex.name),
        ("transform", &format!("translate({x} {y})")),
    ];
    let mark_top = top - START_MARK_HEIGHT;
    let start_mark = [
        ("points", &*format!("0,{top} -5,{mark_top} 5,{mark_top}")),
        ("fill", INK),
    ];
    let frame = [
        ("x", &*left.to_string()),
        ("y", &top.to_string()),
        ("width", &(2.0 * vertex.half_width()).to_string()),
        ("height", &(2.0 * vertex.half_height()).to_string()),
        ("rx", &RADIUS.to_string()),
        ("fill", fill),
        ("stroke", ink),
        ("stroke-width", if vertex.is_final { "3" } else { "" }),
        ("stroke-dasharray", dashes),
    ];
    let name = [
        ("class", "name"),
        ("x", &(left - NAME_GAP).to_string()),
        ("y", &BASELINE.to_string()),
        ("text-anchor", "end"),
        ("font-size", "10"),
        ("fill", ink),
    ];
    out.element("g", &group, |out| {
        out.text("title", &[], &vertex.tooltip);
        if index == 0 {
            out.empty("polygon", &start_mark);
        }
        out.empty("rect", &frame);
        for (row, line) in vertex.lines.iter().enumerate() {
            let middle_row = (vertex.lines.len() - 1) as f32 / 2.0;
            let y = (row as f32 - middle_row) * LINE_HEIGHT + BASELINE;
            out.text("text", &[("y", &y.to_string()), ("fill", ink)], line);
        }
        out.text("text", &name, &shortened(&vertex.name));
    });
}
