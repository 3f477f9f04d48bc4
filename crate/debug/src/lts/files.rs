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

/// In the form of the CLEAR tool: every green step goes to the state -1, and nothing follows that.
/// A first state that is red is marked as faulty.
pub fn autx(lts: &ColoredLts) -> String {
    let is_kept = |at: usize| at == 0 || lts.vertices[at].color != Some(Color::Green);
    let mut kept = 0..;
    let numbers: Vec<i64> = (0..lts.vertices.len())
        .map(|at| is_kept(at).then(|| kept.next()).flatten().unwrap_or(-1))
        .collect();
    let mut lines = indexmap::IndexSet::new();
    for (vertex, number) in lts
        .vertices
        .iter()
        .zip(&numbers)
        .filter(|(_, number)| **number >= 0)
    {
        let is_doomed_start = *number == 0 && vertex.color == Some(Color::Red);
        let mark = lts
            .kind(vertex)
            .or(is_doomed_start.then_some(FaultyKind::R))
            .map(|kind| format!(":N:{}", kind_name(kind)))
            .unwrap_or_default();
        for step in &vertex.moves {
            let (color, to) = match lts.vertices[step.to].color {
                Some(Color::Green) => ("GREEN", -1),
                Some(Color::Red) => ("RED", numbers[step.to]),
                _ => ("BLACK", numbers[step.to]),
            };
            lines.insert(format!(
                "({number}{mark}, {}:{color}, {to})\n",
                quoted(&step.label)
            ));
        }
    }
    let states = kept.start + i64::from(lines.iter().any(|line| line.ends_with(", -1)\n")));
    format!(
        "des (0, {}, {states})\n{}",
        lines.len(),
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
            let (line, style) = (
                inks(color).1,
                if color == Some(Color::Red) {
                    "dashed"
                } else {
                    "solid"
                },
            );
            let _ = writeln!(
                text,
                "  {at} -> {} [label=\"{label}\", color=\"{line}\", fontcolor=\"{line}\", style={style}];",
                step.to
            );
        }
    }
    text + "}\n"
}
