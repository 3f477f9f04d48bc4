//! Which decisions need which, without dangling references and cycles.

use super::Reader;
use crate::{Finding, Kind};
use faultline_base::graph::strong_components;
use faultline_base::text::{listed, quoted};
use faultline_base::xml::{Xml, attribute, tag};
use rustc_hash::{FxHashMap, FxHashSet};

impl Reader<'_> {
    /// `elements` are those of the decisions, which have been read.
    pub(super) fn requirements(&mut self, root: Xml<'_>, elements: &[Xml<'_>]) {
        let ids: FxHashSet<&str> = root
            .children()
            .filter_map(|xml| attribute(xml, "id"))
            .collect();
        let own_namespace = attribute(root, "namespace").unwrap_or_default();
        let indices = self.indices_by_id();
        for (index, xml) in elements.iter().enumerate() {
            let requirements = xml.children().filter(|child| {
                matches!(
                    tag(*child),
                    "informationRequirement" | "knowledgeRequirement"
                )
            });
            for reference in requirements.flat_map(|requirement| requirement.children()) {
                let Some(href) = attribute(reference, "href") else {
                    continue;
                };
                let (file, id) = href.rsplit_once('#').unwrap_or(("", href));
                let is_imported = !file.is_empty() && file != own_namespace;
                match indices.get(id) {
                    _ if is_imported => {}
                    Some(&required) if self.decisions[required].parameters.is_none() => {
                        self.decisions[index].requires.push(required);
                    }
                    // Engines pass over input data, which only documents a variable.
                    _ if ids.contains(id) || tag(reference) == "requiredInput" => {}
                    _ => {
                        let name = quoted(&self.decisions[index].name);
                        let message = format!("{name} requires `{id}`, which is not in the file.");
                        let line = self.line(reference);
                        self.flaws
                            .push(Finding::error(Kind::Invalid, index, line, message));
                    }
                }
            }
            self.decisions[index].requires.sort_unstable();
            self.decisions[index].requires.dedup();
        }
        self.cut_cycles();
    }

    fn indices_by_id(&mut self) -> FxHashMap<String, usize> {
        let mut indices = FxHashMap::default();
        for (index, decision) in self.decisions.iter().enumerate() {
            if *indices.entry(decision.id.clone()).or_insert(index) != index {
                let message = format!("Two decisions have the id `{}`.", decision.id);
                let flaw = Finding::error(Kind::Invalid, index, decision.line, message);
                self.flaws.push(flaw);
            }
        }
        indices
    }

    fn cut_cycles(&mut self) {
        let mut edges = self
            .decisions
            .iter()
            .enumerate()
            .flat_map(|(index, decision)| {
                decision
                    .requires
                    .iter()
                    .map(move |&required| (index, required))
            });
        for mut cycle in strong_components(self.decisions.len(), &mut edges) {
            cycle.sort_unstable();
            let first = &self.decisions[cycle[0]];
            let names = cycle
                .iter()
                .map(|&member| quoted(&self.decisions[member].name));
            let names = listed(names, "and");
            let message = match cycle[..] {
                [only] if !first.requires.contains(&only) => continue,
                [_] => format!("{names} requires itself, so it cannot be decided."),
                _ => format!("{names} require each other, so none of them can be decided."),
            };
            self.flaws
                .push(Finding::error(Kind::Invalid, cycle[0], first.line, message));
            for &member in &cycle {
                let requires = &mut self.decisions[member].requires;
                requires.retain(|required| cycle.binary_search(required).is_err());
            }
        }
    }
}
