//! What the readers of all three formats share: the interface, events, and the names of nodes.

use super::SECTIONS;
use super::lexicon::{self, AutomatonText};
use crate::service::guideline::FINAL;
use crate::service::synthesis::NodeId;
use crate::service::{EventId, EventKind, EventLabel};
use faultline_base::scan::Scanner;
use faultline_base::{Error, Result};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

const MAX_CHANNELS: EventId = FINAL - 1;

pub struct Reader<'a> {
    pub scanner: Scanner<'a>,
    labels: IndexSet<(&'a str, EventKind), FxBuildHasher>,
    /// Each node by its name. Until it is defined, it has the place where it was first named.
    nodes: IndexMap<&'a str, Option<Scanner<'a>>, FxBuildHasher>,
}

impl<'a> Reader<'a> {
    /// Reads up to and with `NODES`.
    pub fn at_nodes(text: &'a str) -> Result<Self> {
        let mut reader = Self {
            scanner: Scanner::new(text, &AutomatonText),
            labels: IndexSet::default(),
            nodes: IndexMap::default(),
        };
        if reader.scanner.eat("INTERFACE") {
            reader.interface()?;
        }
        if reader.scanner.peek() == "ANNOTATIONS" {
            let message = "Wendy's livelock guidelines cannot be read. Open the service itself.";
            return Err(reader.scanner.error(message));
        }
        reader.scanner.expect("NODES")?;
        Ok(reader)
    }

    fn interface(&mut self) -> Result<()> {
        while let Some(&(_, kind)) = SECTIONS.iter().find(|(word, _)| self.scanner.eat(word)) {
            while !self.scanner.eat(";") {
                let name = lexicon::name(&mut self.scanner, "the name of a channel, or `;`")?;
                self.number_label(name, kind)?;
                self.scanner.eat(",");
            }
        }
        Ok(())
    }

    fn number_label(&mut self, name: &'a str, kind: EventKind) -> Result<EventId> {
        let (number, _) = self.labels.insert_full((name, kind));
        if number >= usize::from(MAX_CHANNELS) {
            let message = format!("A file can have at most {MAX_CHANNELS} channels.");
            return Err(self.scanner.error(message));
        }
        Ok(number as EventId)
    }

    /// Wendy writes the bare name of a channel, and Fiona a sign before it.
    pub fn event(&mut self) -> Result<EventId> {
        let word = self.scanner.peek();
        let kinds = SECTIONS.map(|(_, kind)| kind);
        let bare = kinds
            .iter()
            .map(|&kind| (word, kind))
            .find(|label| self.labels.contains(label));
        let signed = || {
            kinds
                .iter()
                .find_map(|&kind| Some((word.strip_prefix(kind.sign())?, kind)))
        };
        let Some((name, kind)) = bare.or_else(signed) else {
            let wanted = "an event such as `!order`, or a channel of the interface";
            return Err(self.scanner.expected(wanted));
        };
        self.scanner.take();
        self.number_label(name, kind)
    }

    /// One event, or several with or without brackets, as in Fiona's interaction graphs.
    pub fn events(&mut self) -> Result<Vec<EventId>> {
        let has_brackets = self.scanner.eat("[");
        let mut events = vec![self.event()?];
        loop {
            let goes_on = if has_brackets {
                !self.scanner.eat("]")
            } else {
                self.scanner.peek() == "," && self.scanner.peek_second().starts_with(['!', '?'])
            };
            if !goes_on {
                return Ok(events);
            }
            self.scanner.expect(",")?;
            events.push(self.event()?);
        }
    }

    /// Reads the name of a node that may be defined later.
    pub fn mention_node(&mut self) -> Result<NodeId> {
        let place = self.scanner.clone();
        let name = lexicon::name(&mut self.scanner, "the name of a node")?;
        let entry = self.nodes.entry(name);
        let node = entry.index() as NodeId;
        entry.or_insert(Some(place));
        Ok(node)
    }

    /// Reads the name with which a node's definition begins.
    pub fn define_node(&mut self) -> Result<NodeId> {
        let place = self.scanner.clone();
        let node = self.mention_node()?;
        match self.nodes[node as usize].take() {
            Some(_) => Ok(node),
            None => Err(place.error(format!("Node {} is defined twice.", place.peek()))),
        }
    }

    /// Reads the name of a node that has been defined.
    pub fn known_node(&mut self) -> Result<NodeId> {
        let place = self.scanner.clone();
        let node = self.mention_node()?;
        match self.nodes[node as usize] {
            Some(_) => Err(no_such_node(&place)),
            None => Ok(node),
        }
    }

    /// Of all nodes that were named so far, by their numbers.
    pub fn node_names(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.nodes.keys().copied()
    }

    /// Checks that nothing is missing or left, and gives the labels.
    pub fn finish(self) -> Result<Vec<EventLabel>> {
        if let Some(place) = self.nodes.values().flatten().next() {
            return Err(no_such_node(place));
        }
        if !self.scanner.is_done() {
            return Err(self.scanner.expected("the end of the file"));
        }
        let labels = self.labels.into_iter();
        Ok(labels
            .map(|(name, kind)| EventLabel {
                name: name.to_owned(),
                kind,
            })
            .collect())
    }
}

fn no_such_node(place: &Scanner) -> Error {
    place.error(format!("There is no node {}.", place.peek()))
}

/// Lets the root change places with node 0.
pub fn move_to_front<Node, Event>(
    nodes: &mut [Node],
    root: NodeId,
    edges: fn(&mut Node) -> &mut Vec<(Event, NodeId)>,
) {
    nodes.swap(0, root as usize);
    for (_, target) in nodes.iter_mut().flat_map(edges) {
        if *target == root {
            *target = 0;
        } else if *target == 0 {
            *target = root;
        }
    }
}
