//! The colored LTS as an SVG picture. The page shows the same one, and finds its parts by their
//! `data-` attributes.

use super::files::{FAULTY_FILL, inks, kind_name};
use super::{ColoredLts, Move};
use faultline_base::xml::Markup;
use faultline_check::analysis::Color;
use faultline_check::net::Elements;
use faultline_draw::canvas::{Canvas, Spacing, Spot};
use faultline_draw::layers::Edge;
use faultline_draw::text_width;

const RADIUS: f32 = 15.0;
const MARGIN: f32 = 28.0;
const LONGEST_LABEL: usize = 32;

fn class(color: Option<Color>) -> &'static str {
    match color {
        Some(Color::Red) => "red",
        Some(Color::Green) => "green",
        _ => "neutral",
    }
}

/// The label with a sign for its color, for readers who cannot tell red from green.
fn caption(step: &Move, color: Option<Color>) -> String {
    let sign = match color {
        Some(Color::Red) => "✕ ",
        Some(Color::Green) => "✓ ",
        _ => "",
    };
    let more = step.label.chars().nth(LONGEST_LABEL).map(|_| '…');
    sign.chars()
        .chain(step.label.chars().take(LONGEST_LABEL))
        .chain(more)
        .collect()
}

pub fn svg(lts: &ColoredLts, elements: &Elements) -> String {
    let color = |step: &Move| lts.vertices[step.to].color;
    let steps = || {
        lts.vertices
            .iter()
            .enumerate()
            .flat_map(|(from, vertex)| vertex.moves.iter().map(move |step| (from, step)))
    };
    let edge = |(from, step): (usize, &Move)| Edge {
        from,
        to: step.to,
        label_width: text_width(&caption(step, color(step))) as f32,
    };
    let edges: Vec<Edge> = steps().map(edge).collect();
    let spacing = Spacing {
        width: 3.0 * RADIUS,
        margin: MARGIN,
        stretch: 1.0,
    };
    let canvas = Canvas::new(&vec![0.0; lts.vertices.len()], &edges, spacing);
    canvas.svg(|out| {
        for ((_, step), route) in steps().zip(&canvas.routes) {
            let data = [
                ("data-element", &*elements[step.element].id),
                ("data-to", &step.to.to_string()),
            ];
            out.element(
                "g",
                &[
                    ("class", &format!("move {}", class(color(step)))),
                    data[0],
                    data[1],
                ],
                |out| {
                    draw_move(out, route, step, color(step));
                },
            );
        }
        (0..lts.vertices.len()).for_each(|at| draw_vertex(out, lts, at, canvas.spots[at]));
    })
}

fn draw_move(out: &mut Markup, route: &[Spot], step: &Move, color: Option<Color>) {
    let (ink, last) = (inks(color).1, route.len() - 1);
    // A loop on one vertex leaves and returns side by side.
    let aside = if route[0] == route[last] { 14.0 } else { 0.0 };
    let unit = |from: Spot, to: Spot| {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
        ((to.0 - from.0) / length, (to.1 - from.1) / length)
    };
    let along = |from: Spot, way: Spot, by: f32| (from.0 + way.0 * by, from.1 + way.1 * by);
    let mut points = route.to_vec();
    if aside > 0.0 {
        points.splice(
            1..2,
            [-aside, aside].map(|shift| (route[1].0 + shift, route[1].1)),
        );
    }
    let last = points.len() - 1;
    let back = unit(points[last], points[last - 1]);
    points[last] = along(points[last], back, RADIUS + 2.0);
    let (tip, base) = (points[last], along(points[last], back, 8.0));
    let pair = |(x, y): Spot| format!("{x:.1},{y:.1}");
    let line = format!(
        "M{}",
        points
            .iter()
            .copied()
            .map(pair)
            .collect::<Vec<_>>()
            .join(" L")
    );
    let dashes = if color == Some(Color::Red) { "6 3" } else { "" };
    out.text("title", &[], &step.label);
    out.empty(
        "path",
        &[
            ("d", &line),
            ("fill", "none"),
            ("stroke", ink),
            ("stroke-linejoin", "round"),
            ("stroke-dasharray", dashes),
        ],
    );
    let corners = [
        tip,
        along(base, (back.1, -back.0), 3.5),
        along(base, (back.1, -back.0), -3.5),
    ];
    out.empty(
        "polygon",
        &[("points", &corners.map(pair).join(" ")), ("fill", ink)],
    );
    let (x, y) = (route[1].0.to_string(), (route[1].1 + 4.0).to_string());
    let halo = [
        ("stroke", "#ffffff"),
        ("stroke-width", "6"),
        ("stroke-linejoin", "round"),
        ("paint-order", "stroke"),
    ];
    out.text(
        "text",
        &[&[("x", &*x), ("y", &y), ("fill", ink)], &halo[..]].concat(),
        &caption(step, color),
    );
}

fn draw_vertex(out: &mut Markup, lts: &ColoredLts, at: usize, (x, y): Spot) {
    let (vertex, is_current) = (&lts.vertices[at], lts.current == Some(at));
    let ((fill, ink), kind) = (inks(vertex.color), lts.kind(vertex).map(kind_name));
    let classes = [
        "state",
        class(vertex.color),
        if kind.is_some() { "faulty" } else { "" },
        if is_current { "current" } else { "" },
    ];
    let head = [
        ("class", &*classes.join(" ")),
        ("data-state", &at.to_string()),
        ("transform", &format!("translate({x} {y})")),
    ];
    out.element("g", &head, |out| {
        if is_current {
            out.empty(
                "circle",
                &[
                    ("class", "ring"),
                    ("r", "23"),
                    ("fill", "none"),
                    ("stroke", "#2f5bd8"),
                    ("stroke-width", "3"),
                ],
            );
        }
        let dashes = (
            "stroke-dasharray",
            if vertex.is_complete { "" } else { "2 3" },
        );
        match kind {
            Some(_) => out.empty(
                "polygon",
                &[
                    ("class", "body"),
                    ("points", "0,-19 22,0 0,19 -22,0"),
                    ("fill", FAULTY_FILL),
                    ("stroke", ink),
                ],
            ),
            None => out.empty(
                "circle",
                &[
                    ("class", "body"),
                    ("r", &RADIUS.to_string()),
                    ("fill", fill),
                    ("stroke", ink),
                    dashes,
                ],
            ),
        }
        let text = kind
            .clone()
            .unwrap_or_else(|| match (vertex.color, vertex.is_complete) {
                (None, _) => "?".to_owned(),
                (_, true) => at.to_string(),
                (_, false) => "…".to_owned(),
            });
        out.text(
            "text",
            &[("y", "4"), ("font-size", "11"), ("fill", ink)],
            &text,
        );
    });
}
