//! What ties the diagram of a BPEL process to its text.

use crate::Document;
use crate::document::Parsed;
use faultline_bpmn::Span;
use faultline_check::net::Element;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Origins {
    /// The id of each element with its lines: activities first, then the other nodes, then flows.
    pub elements: Vec<(String, Span)>,
    /// The imports that are not among the files.
    pub missing: Vec<String>,
}

impl Origins {
    /// Empty for a document that is not BPEL.
    pub fn of(document: &Document) -> Self {
        let mut elements: Vec<&Element> = document.net.elements.iter().collect();
        elements.sort_by_key(|element| {
            let is_flow = element.ends.is_some();
            (
                !element.kind.is_activity(),
                element.name.is_empty(),
                is_flow,
            )
        });
        let spans = &document.model.source_map.origins;
        let with_span = |element: &Element| Some((element.id.clone(), *spans.get(&element.id)?));
        Self {
            elements: elements.into_iter().filter_map(with_span).collect(),
            missing: match document.parsed() {
                Parsed::Bpel(files) => files.missing.clone(),
                _ => Vec::new(),
            },
        }
    }
}
