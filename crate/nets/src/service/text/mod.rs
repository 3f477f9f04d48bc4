//! The files of Fiona and Wendy: guidelines (`.og`) and service automata (`.sa`).

mod formula;
mod lexicon;
mod read;
mod write;

use super::{Guideline, ServiceAutomaton};
use crate::petri::PetriNet;
use faultline_base::Result;
use faultline_base::scan::Scanner;
use lexicon::AutomatonText;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuidelineDialect {
    Fiona,
    Wendy,
}

/// Whether the text begins like a guideline or a service automaton. An open net may begin with its
/// interface too.
pub fn is_automaton(text: &str) -> bool {
    let scanner = Scanner::new(text, &AutomatonText);
    // A channel may have any name, so only a word that opens a section counts.
    let pairs = std::iter::once(";")
        .chain(scanner.clone().tokens())
        .zip(scanner.clone().tokens());
    let mut sections = pairs
        .filter(|(before, _)| matches!(*before, ";" | "INTERFACE"))
        .map(|(_, word)| word);
    matches!(scanner.peek(), "INTERFACE" | "NODES")
        && sections.find(|&word| matches!(word, "NODES" | "PLACE")) != Some("PLACE")
}

/// Only a service automaton marks a node as `INITIAL`.
pub fn is_guideline(text: &str) -> bool {
    let mut words = Scanner::new(text, &AutomatonText).tokens();
    is_automaton(text)
        && !std::iter::from_fn(|| words.find(|&word| word == ":").and_then(|_| words.next()))
            .any(|it| it == "INITIAL")
}

/// A service automaton as it is, and a guideline as its public view.
pub fn read_as_net(text: &str) -> Result<PetriNet> {
    if !is_guideline(text) {
        return Ok(ServiceAutomaton::read(text)?.to_petri());
    }
    let assumption =
        "The file is a guideline. The net is its public view: a service with the same partners.";
    Ok(PetriNet {
        assumptions: vec![assumption.to_owned()],
        ..Guideline::read(text)?.public_view().to_petri()
    })
}
