//! Writes guidelines and service automata so that Fiona, Wendy and their kin read them.

use super::GuidelineDialect;
use super::lexicon::AutomatonText;
use crate::service::automaton::ServiceAutomaton;
use crate::service::guideline::{EventLabel, FINAL, Guideline};
use crate::service::interface::{EventId, EventKind};
use faultline_base::names::FreshNames;
use std::fmt::Write;

fn legal_names(labels: &[EventLabel]) -> Vec<String> {
    let mut names = FreshNames::<AutomatonText>::default();
    labels
        .iter()
        .map(|label| names.fresh(&label.name))
        .collect()
}

/// Fiona wants both of its lists even if they are empty, and knows no third.
fn interface(labels: &[EventLabel], names: &[String], dialect: GuidelineDialect) -> String {
    let mut text = format!(
        "{{ Written by Faultline {} }}\n\nINTERFACE\n",
        env!("CARGO_PKG_VERSION")
    );
    for (word, kind) in [
        ("INPUT", EventKind::Receive),
        ("OUTPUT", EventKind::Send),
        ("SYNCHRONOUS", EventKind::Synchronize),
    ] {
        let own: Vec<&str> = labels
            .iter()
            .zip(names)
            .filter(|(label, _)| label.kind == kind)
            .map(|it| &it.1[..])
            .collect();
        if if dialect == GuidelineDialect::Fiona {
            kind != EventKind::Synchronize
        } else {
            !own.is_empty()
        } {
            _ = writeln!(text, "  {word}\n    {};", own.join(", "));
        }
    }
    text + "\nNODES\n"
}

impl Guideline {
    pub fn write(&self, dialect: GuidelineDialect) -> String {
        let names = legal_names(&self.labels);
        let text = interface(&self.labels, &names, dialect);
        match dialect {
            GuidelineDialect::Fiona => self.for_fiona(text, |event| {
                format!(
                    "{}{}",
                    self.label(event).kind.sign(),
                    names[usize::from(event)]
                )
            }),
            GuidelineDialect::Wendy => {
                self.for_wendy(text, |event| names[usize::from(event)].clone())
            }
        }
    }

    fn for_fiona(&self, mut text: String, name: impl Fn(EventId) -> String) -> String {
        for (at, node) in self.nodes.iter().enumerate() {
            let color = if node.fault.is_some() { "red" } else { "blue" };
            let mark = if node.annotation.mentions(FINAL) {
                " : finalnode"
            } else {
                ""
            };
            let annotation = node.annotation.written(&name, [" + ", " * "]);
            _ = write!(
                text,
                "{}  {} : {annotation} : {color}{mark}",
                if at > 0 { ",\n" } else { "" },
                node.name
            );
        }
        _ = write!(
            text,
            ";\n\nINITIALNODE\n  {};\n\nTRANSITIONS\n  ",
            self.node(0).name
        );
        let edges = self
            .nodes
            .iter()
            .flat_map(|node| node.edges.iter().map(move |edge| (node, edge)));
        for (at, (node, &(event, target))) in edges.enumerate() {
            _ = write!(
                text,
                "{}{} -> {} : {}",
                if at > 0 { ",\n  " } else { "" },
                node.name,
                self.node(target).name,
                name(event)
            );
        }
        text + ";\n"
    }

    /// Wendy numbers its nodes, and keeps 0 for the empty one.
    fn for_wendy(&self, mut text: String, name: impl Fn(EventId) -> String) -> String {
        let empty = (0..self.nodes.len() as u32).find(|&node| self.is_empty_node(node));
        let number = |node: u32| if Some(node) == empty { 0 } else { node + 1 };
        for (id, node) in (0..).zip(&self.nodes) {
            let annotation = if node.fault.is_some() {
                "false".into()
            } else {
                node.annotation.written(&name, [" + ", " * "])
            };
            _ = writeln!(text, "  {} : {annotation}", number(id));
            node.edges.iter().for_each(|&(event, target)| {
                _ = writeln!(text, "    {} -> {}", name(event), number(target))
            });
        }
        text
    }
}

impl ServiceAutomaton {
    /// As an `.sa` file.
    pub fn write(&self) -> String {
        let names = legal_names(&self.labels);
        let mut text = interface(&self.labels, &names, GuidelineDialect::Wendy);
        for (id, state) in self.states.iter().enumerate() {
            let marks = [["", " : FINAL"], [" : INITIAL", " : INITIAL, FINAL"]];
            _ = writeln!(
                text,
                "  {id}{}",
                marks[usize::from(id == 0)][usize::from(state.is_final)]
            );
            for &(event, target) in &state.edges {
                _ = writeln!(
                    text,
                    "    {} -> {target}",
                    event.map_or("TAU", |event| &names[usize::from(event)])
                );
            }
        }
        text
    }
}
