//! The files of Fiona and Wendy: guidelines (`.og`) and service automata (`.sa`).

mod fiona;
mod formula;
mod lexicon;
mod reader;
mod wendy;
mod write;

use super::{EventKind, Guideline, ServiceAutomaton};
use crate::petri::PetriNet;
use faultline_base::Result;
use faultline_base::scan::Scanner;
use lexicon::AutomatonText;
use reader::{Reader, move_to_front};

/// The parts of an interface, with what the file's automaton does on their channels.
const SECTIONS: [(&str, EventKind); 3] = [
    ("INPUT", EventKind::Receive),
    ("OUTPUT", EventKind::Send),
    ("SYNCHRONOUS", EventKind::Synchronize),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuidelineDialect {
    Fiona,
    Wendy,
}

/// Whether the text begins like a guideline or a service automaton. An open net may begin with its
/// interface too, but goes on with its places.
pub fn is_automaton(text: &str) -> bool {
    let scanner = Scanner::new(text, &AutomatonText);
    if !matches!(scanner.peek(), "INTERFACE" | "NODES") {
        return false;
    }
    // A channel may have any name, so only a word that opens a section counts.
    let mut opens_section = true;
    for word in scanner.tokens() {
        if opens_section && matches!(word, "NODES" | "PLACE") {
            return word == "NODES";
        }
        opens_section = matches!(word, ";" | "INTERFACE");
    }
    true
}

/// Only a service automaton marks a node as `INITIAL`.
pub fn is_guideline(text: &str) -> bool {
    if !is_automaton(text) {
        return false;
    }
    let mut words = Scanner::new(text, &AutomatonText).tokens();
    while let Some(word) = words.next() {
        if word == ":" && words.next() == Some("INITIAL") {
            return false;
        }
    }
    true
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

impl Guideline {
    /// Reads either dialect. The false nodes are marked, and still in it.
    pub fn read(text: &str) -> Result<Self> {
        let mut reader = Reader::at_nodes(text)?;
        let mut words = reader.scanner.clone().tokens();
        let is_fiona = words.any(|word| matches!(word, ";" | "," | "INITIALNODE"));
        let (mut nodes, root) = if is_fiona {
            reader.fiona_guideline()?
        } else {
            // Its first node is the root.
            (reader.wendy_guideline()?, 0)
        };
        let labels = reader.finish()?;
        move_to_front(&mut nodes, root, |node| &mut node.edges);
        let mut guideline = Self { labels, nodes };
        guideline.mark_false_nodes();
        Ok(guideline)
    }
}

impl ServiceAutomaton {
    pub fn read(text: &str) -> Result<Self> {
        let mut reader = Reader::at_nodes(text)?;
        let (mut states, initial) = reader.service_automaton()?;
        let labels = reader.finish()?;
        move_to_front(&mut states, initial, |state| &mut state.edges);
        Ok(Self { labels, states })
    }
}
