//! Puts results into sentences, in the model's own words. Nothing here decides anything.

mod checks;
mod fault;
mod lack;
mod limit;
mod rule;

use super::explain::Lack;
use crate::net::{ElementId, ElementKind, Net};
use faultline_base::text::{capitalized, listed};

/// Says what the element waits for.
pub fn waiting(net: &Net, element: ElementId, lacks: &[Lack]) -> String {
    let waits = Wording { net }.waits_for(element, lacks);
    capitalized(&format!("{} {waits}.", net.phrase(element)))
}

/// Makes the parts of sentences about one net. They begin in lower case.
struct Wording<'a> {
    net: &'a Net,
}

impl Wording<'_> {
    fn name(&self, element: ElementId) -> &str {
        self.net.phrase(element)
    }

    fn names(&self, elements: &[ElementId], conjunction: &str) -> String {
        let names = elements.iter().map(|&element| self.name(element));
        listed(names, conjunction)
    }

    fn source_name(&self, flow: ElementId) -> &str {
        self.name(self.net.source_of(flow))
    }

    /// A message, in a sentence that names its receiver anyway.
    fn message(&self, flow: ElementId) -> String {
        if self.net.elements[flow].name.is_empty() {
            format!("the message from {}", self.source_name(flow))
        } else {
            self.name(flow).to_owned()
        }
    }

    /// What an element waits for on a flow or message flow.
    fn input(&self, flow: ElementId) -> String {
        match self.net.elements[flow].kind {
            ElementKind::MessageFlow => self.message(flow),
            _ => self.source_name(flow).to_owned(),
        }
    }
}
