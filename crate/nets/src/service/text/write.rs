//! Writes guidelines and service automata so that Fiona, Wendy and their kin read them.

use super::lexicon::AutomatonText;
use super::{GuidelineDialect, SECTIONS};
use crate::service::automaton::ServiceAutomaton;
use crate::service::guideline::{FINAL, Guideline, GuidelineNode};
use crate::service::synthesis::{NodeId, ROOT};
use crate::service::{EventId, EventKind, EventLabel};
use faultline_base::names::FreshNames;
use std::fmt::Write;

/// The channels under names that the tools accept.
struct Interface {
    labels: Vec<EventLabel>,
    dialect: GuidelineDialect,
}

impl Interface {
    fn new(labels: &[EventLabel], dialect: GuidelineDialect) -> Self {
        let mut names = FreshNames::<AutomatonText>::default();
        let legal = |label: &EventLabel| EventLabel {
            name: names.fresh(&label.name),
            kind: label.kind,
        };
        Self {
            labels: labels.iter().map(legal).collect(),
            dialect,
        }
    }

    /// The file up to and with `NODES`.
    fn header(&self) -> String {
        let version = env!("CARGO_PKG_VERSION");
        let mut text = format!("{{ Written by Faultline {version} }}\n\nINTERFACE\n");
        for (keyword, kind) in SECTIONS {
            let labels = self.labels.iter().filter(|label| label.kind == kind);
            let names: Vec<&str> = labels.map(|label| label.name.as_str()).collect();
            let is_written = match self.dialect {
                // It wants both of its lists even if they are empty, and knows no third.
                GuidelineDialect::Fiona => kind != EventKind::Synchronize,
                GuidelineDialect::Wendy => !names.is_empty(),
            };
            if is_written {
                _ = writeln!(text, "  {keyword}\n    {};", names.join(", "));
            }
        }
        text + "\nNODES\n"
    }

    fn event(&self, event: EventId) -> String {
        let label = &self.labels[usize::from(event)];
        match self.dialect {
            GuidelineDialect::Fiona => label.signed(),
            GuidelineDialect::Wendy => label.name.clone(),
        }
    }

    fn annotation(&self, node: &GuidelineNode) -> String {
        node.annotation
            .written(|event| self.event(event), " + ", " * ")
    }
}

impl Guideline {
    pub fn write(&self, dialect: GuidelineDialect) -> String {
        let interface = Interface::new(&self.labels, dialect);
        let mut text = interface.header();
        match dialect {
            GuidelineDialect::Fiona => self.write_for_fiona(&mut text, &interface),
            GuidelineDialect::Wendy => self.write_for_wendy(&mut text, &interface),
        }
        text
    }

    fn write_for_fiona(&self, text: &mut String, interface: &Interface) {
        let mut separator = "";
        for node in &self.nodes {
            let annotation = interface.annotation(node);
            let color = if node.is_false() { "red" } else { "blue" };
            _ = write!(text, "{separator}  {} : {annotation} : {color}", node.name);
            if node.annotation.mentions(FINAL) {
                text.push_str(" : finalnode");
            }
            separator = ",\n";
        }
        let root = &self.node(ROOT).name;
        _ = write!(text, ";\n\nINITIALNODE\n  {root};\n\nTRANSITIONS\n  ");
        separator = "";
        for node in &self.nodes {
            for &(event, target) in &node.edges {
                let target = &self.node(target).name;
                let event = interface.event(event);
                _ = write!(text, "{separator}{} -> {target} : {event}", node.name);
                separator = ",\n  ";
            }
        }
        text.push_str(";\n");
    }

    /// Wendy numbers its nodes, and keeps 0 for the empty one.
    fn write_for_wendy(&self, text: &mut String, interface: &Interface) {
        let empty = (0..self.nodes.len() as NodeId).find(|&node| self.is_empty_node(node));
        let number = |node: NodeId| if Some(node) == empty { 0 } else { node + 1 };
        for (id, node) in (0..).zip(&self.nodes) {
            let annotation = if node.is_false() {
                "false".to_owned()
            } else {
                interface.annotation(node)
            };
            _ = writeln!(text, "  {} : {annotation}", number(id));
            for &(event, target) in &node.edges {
                _ = writeln!(text, "    {} -> {}", interface.event(event), number(target));
            }
        }
    }
}

impl ServiceAutomaton {
    /// As an `.sa` file.
    pub fn write(&self) -> String {
        let interface = Interface::new(&self.labels, GuidelineDialect::Wendy);
        let mut text = interface.header();
        for (id, state) in self.states.iter().enumerate() {
            let is_initial = id == 0;
            let marks = match (is_initial, state.is_final) {
                (true, true) => " : INITIAL, FINAL",
                (true, false) => " : INITIAL",
                (false, true) => " : FINAL",
                (false, false) => "",
            };
            _ = writeln!(text, "  {id}{marks}");
            for &(event, target) in &state.edges {
                let event = event.map_or_else(|| "TAU".to_owned(), |event| interface.event(event));
                _ = writeln!(text, "    {event} -> {target}");
            }
        }
        text
    }
}
