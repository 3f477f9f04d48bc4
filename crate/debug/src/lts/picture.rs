//! The colored LTS as an SVG picture. The page shows the same one, and finds its parts by their
//! classes and `data-` attributes.

use super::ColoredLts;
use super::files::{FAULTY_FILL, inks, kind_name};
use faultline_base::xml::Markup;
use faultline_check::analysis::Color;
use faultline_check::net::Elements;
use faultline_draw::picture::{Arrow, BASELINE, Canvas, Edge, Ray, Spacing, Spot};
use faultline_draw::text_width;

const RADIUS: f32 = 15.0;
/// From the middle of a state to the tips of the arrows that enter it.
const ARROW_DISTANCE: f32 = RADIUS + 2.0;
const SPACING: Spacing = Spacing {
    vertex_width: 3.0 * RADIUS,
    margin: 28.0,
    stretch: 1.0,
};
const LONGEST_LABEL: usize = 32;

pub fn svg(lts: &ColoredLts, elements: &Elements) -> String {
    let mut steps = Vec::new();
    let mut edges = Vec::new();
    for (source, vertex) in lts.vertices.iter().enumerate() {
        for step in &vertex.moves {
            let color = lts.vertices[step.to].color;
            edges.push(Edge {
                source,
                target: step.to,
                label_width: text_width(&caption(&step.label, color)) as f32,
            });
            steps.push((step, color));
        }
    }
    let overhangs = vec![0.0; lts.vertices.len()];
    let canvas = Canvas::new(&overhangs, &edges, SPACING);
    canvas.svg(|out| {
        for ((step, color), arrow) in steps.into_iter().zip(&canvas.arrows) {
            let group = [
                ("class", &*format!("move {}", class(color))),
                ("data-element", &elements[step.element].id),
                ("data-to", &step.to.to_string()),
            ];
            out.element("g", &group, |out| draw_step(out, arrow, &step.label, color));
        }
        for (state, &middle) in canvas.middles.iter().enumerate() {
            draw_state(out, lts, state, middle);
        }
    })
}

fn class(color: Option<Color>) -> &'static str {
    match color {
        Some(Color::Red) => "red",
        Some(Color::Green) => "green",
        _ => "neutral",
    }
}

/// The label with a sign for its color, for readers who cannot tell red from green.
fn caption(label: &str, color: Option<Color>) -> String {
    let mut caption = String::from(match color {
        Some(Color::Red) => "✕ ",
        Some(Color::Green) => "✓ ",
        _ => "",
    });
    let mut letters = label.chars();
    caption.extend(letters.by_ref().take(LONGEST_LABEL));
    if letters.next().is_some() {
        caption.push('…');
    }
    caption
}

fn draw_step(out: &mut Markup, arrow: &Arrow, label: &str, color: Option<Color>) {
    let (_, ink) = inks(color);
    let dashes = if color == Some(Color::Red) { "6 3" } else { "" };
    let line = [
        ("d", &*format!("M{}", arrow.line(ARROW_DISTANCE).join(" L"))),
        ("fill", "none"),
        ("stroke", ink),
        ("stroke-linejoin", "round"),
        ("stroke-dasharray", dashes),
    ];
    let approach = arrow.approach();
    let from_tip = Ray {
        origin: approach.at(ARROW_DISTANCE),
        ..approach
    };
    out.text("title", &[], label);
    out.empty("path", &line);
    from_tip.draw_head(out, 0.0, ink);
    arrow.draw_label(out, &caption(label, color), ink);
}

/// A circle with the state's number, or for a faulty state a diamond with its kind.
fn draw_state(out: &mut Markup, lts: &ColoredLts, state: usize, (x, y): Spot) {
    let vertex = &lts.vertices[state];
    let is_current = lts.current == Some(state);
    let (fill, ink) = inks(vertex.color);
    let faulty_kind = lts.kind(vertex).map(kind_name);
    let classes = [
        "state",
        class(vertex.color),
        if faulty_kind.is_some() { "faulty" } else { "" },
        if is_current { "current" } else { "" },
    ];
    let group = [
        ("class", &*classes.join(" ")),
        ("data-state", &state.to_string()),
        ("transform", &format!("translate({x} {y})")),
    ];
    let ring = [
        ("class", "ring"),
        ("r", "23"),
        ("fill", "none"),
        ("stroke", "#2f5bd8"),
        ("stroke-width", "3"),
    ];
    let diamond = [
        ("class", "body"),
        ("points", "0,-19 22,0 0,19 -22,0"),
        ("fill", FAULTY_FILL),
        ("stroke", ink),
    ];
    let dashes = if vertex.is_complete { "" } else { "2 3" };
    let circle = [
        ("class", "body"),
        ("r", &RADIUS.to_string()),
        ("fill", fill),
        ("stroke", ink),
        ("stroke-dasharray", dashes),
    ];
    let lettering = [
        ("y", &*BASELINE.to_string()),
        ("font-size", "11"),
        ("fill", ink),
    ];
    let text = match &faulty_kind {
        Some(kind) => kind.clone(),
        None if vertex.color.is_none() => "?".to_owned(),
        None if vertex.is_complete => state.to_string(),
        None => "…".to_owned(),
    };
    out.element("g", &group, |out| {
        if is_current {
            out.empty("circle", &ring);
        }
        if faulty_kind.is_some() {
            out.empty("polygon", &diamond);
        } else {
            out.empty("circle", &circle);
        }
        out.text("text", &lettering, &text);
    });
}
