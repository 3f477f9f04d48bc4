//! The colored LTS as text for other tools.

use super::ColoredLts;
use faultline_base::text::quoted;
use faultline_bpmn::write::Paint;
use faultline_check::analysis::{Color, FaultyKind};
use std::fmt::Write;

pub fn kind_name(kind: FaultyKind) -> String {
    format!("{kind:?}").to_uppercase()
}

/// The fill and the line color.
pub fn inks(color: Option<Color>) -> (&'static str, &'static str) {
    Paint::from(color)
        .colors()
        .unwrap_or(("#ffffff", "#2a3140"))
}

pub const FAULTY_FILL: &str = "#ffd98a";

/// The one state of an `.autx` file that stands for all green ones.
const GREEN_SINK: i64 = -1;

/// In the form of the CLEAR tool: every green step goes to [`GREEN_SINK`], and nothing follows
/// that. A first state that is red is marked as faulty.
pub fn autx(lts: &ColoredLts) -> String {
    let mut numbers = Vec::new();
    let mut kept: i64 = 0;
    for vertex in &lts.vertices {
        if kept > 0 && vertex.color == Some(Color::Green) {
            numbers.push(GREEN_SINK);
        } else {
            numbers.push(kept);
            kept += 1;
        }
    }
    let mut lines = indexmap::IndexSet::new();
    let mut has_sink = false;
    for (vertex, &number) in lts.vertices.iter().zip(&numbers) {
        if number == GREEN_SINK {
            continue;
        }
        let is_doomed_start = number == 0 && vertex.color == Some(Color::Red);
        let mark = match lts
            .kind(vertex)
            .or(is_doomed_start.then_some(FaultyKind::R))
        {
            Some(kind) => format!(":N:{}", kind_name(kind)),
            None => String::new(),
        };
        for step in &vertex.moves {
            let (color, to) = match lts.vertices[step.to].color {
                Some(Color::Green) => ("GREEN", GREEN_SINK),
                Some(Color::Red) => ("RED", numbers[step.to]),
                _ => ("BLACK", numbers[step.to]),
            };
            has_sink |= to == GREEN_SINK;
            let label = quoted(&step.label);
            lines.insert(format!("({number}{mark}, {label}:{color}, {to})\n"));
        }
    }
    let states = kept + i64::from(has_sink);
    let transitions = lines.len();
    format!(
        "des (0, {transitions}, {states})\n{}",
        String::from_iter(lines)
    )
}

/// For Graphviz.
pub fn dot(lts: &ColoredLts) -> String {
    let mut text = "digraph lts {\n  node [shape=circle, style=filled];\n".to_owned();
    for (at, vertex) in lts.vertices.iter().enumerate() {
        let (fill, line) = inks(vertex.color);
        let _ = match lts.kind(vertex).map(kind_name) {
            Some(kind) => {
                writeln!(
                    text,
                    "  {at} [shape=diamond, label=\"{at}: {kind}\", fillcolor=\"{FAULTY_FILL}\"];"
                )
            }
            None => writeln!(text, "  {at} [fillcolor=\"{fill}\", color=\"{line}\"];"),
        };
        for step in &vertex.moves {
            let color = lts.vertices[step.to].color;
            let label = step
                .label
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;");
            let (_, line) = inks(color);
            let style = if color == Some(Color::Red) {
                "dashed"
            } else {
                "solid"
            };
            let _ = writeln!(
                text,
                "  {at} -> {} [label=\"{label}\", color=\"{line}\", fontcolor=\"{line}\", style={style}];",
                step.to
            );
        }
    }
    text + "}\n"
}
