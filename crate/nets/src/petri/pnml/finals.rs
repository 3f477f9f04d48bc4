//! Reads when a run is finished: from our own final condition, or from ProM's final markings.

use super::TOOL_VERSION;
use super::labels::{error, is_ours, number, text};
use super::read::{Node, Reader};
use crate::petri::finals::MAX_FINAL_CELLS;
use crate::petri::owfn::condition::read_condition;
use crate::petri::owfn::lexicon::Owfn;
use crate::petri::{Marking, summed};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use faultline_base::xml::{Xml, child_by_local_name, children_by_local_name, tag};
use faultline_check::net::Guard;

impl Reader<'_> {
    /// `candidates` has every element that may say it.
    pub(super) fn finals(&mut self, candidates: &[Xml]) -> Result<Guard> {
        for &tool in candidates {
            if is_ours(tool)
                && let Some(condition) = child_by_local_name(tool, "finalCondition")
            {
                return self.final_condition(tool, condition);
            }
        }
        let markings = self.final_markings(candidates)?;
        // Converters write one empty marking for a net that came without any.
        let is_placeholder = !self.net.is_open() && markings.iter().all(Vec::is_empty);
        if markings.is_empty() || is_placeholder {
            let assumption = "The file has no final marking, so a run is finished when only sink \
                              places hold tokens.";
            self.net.assumptions.push(assumption.to_owned());
            return Ok(self.net.only_sinks_marked());
        }
        Ok(Guard::any(
            markings.iter().map(|marking| self.net.exactly(marking)),
        ))
    }

    fn final_condition(&self, tool: Xml, condition: Xml) -> Result<Guard> {
        if tool.attribute("version") != Some(TOOL_VERSION) {
            let message = "The final condition was written by a newer version of Faultline.";
            return Err(error(tool, message));
        }
        let places = self.net.places.iter_enumerated();
        let places = places.map(|(id, place)| (place.id.as_str(), id)).collect();
        let written = text(condition);
        let mut words = Scanner::new(&written, &Owfn);
        read_condition(&mut words, &self.net, &places, "")
            .map_err(|cause| error(condition, cause.message))
    }

    fn final_markings(&self, candidates: &[Xml]) -> Result<Vec<Marking>> {
        let lists = candidates
            .iter()
            .filter(|&&xml| tag(xml) == "finalmarkings");
        let mut markings = Vec::new();
        for xml in lists.flat_map(|&list| children_by_local_name(list, "marking")) {
            markings.push(self.marking(xml)?);
            if markings.len().saturating_mul(self.net.places.len()) > MAX_FINAL_CELLS {
                let message = "There are too many final markings for a net with so many places.";
                return Err(error(xml, message));
            }
        }
        Ok(markings)
    }

    fn marking(&self, xml: Xml) -> Result<Marking> {
        let mut tokens = Vec::new();
        for entry in children_by_local_name(xml, "place") {
            let Node::Place(place) = self.node_in(entry, "idref")? else {
                return Err(error(entry, "A final marking can only mark places."));
            };
            tokens.push((place, number(entry)?.unwrap_or(0)));
        }
        Ok(summed(tokens))
    }
}
