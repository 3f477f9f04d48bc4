//! Reads guidelines in either format, and service automata.

use super::lexicon::{self, AutomatonText};
use crate::service::automaton::{BuchiState, ServiceAutomaton};
use crate::service::guideline::{Annotation, EventLabel, FINAL, Guideline, GuidelineNode};
use crate::service::interface::{EventId, EventKind};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

const SECTIONS: [(&str, EventKind); 3] = [
    ("INPUT", EventKind::Receive),
    ("OUTPUT", EventKind::Send),
    ("SYNCHRONOUS", EventKind::Synchronize),
];

pub struct Reader<'a> {
    pub scanner: Scanner<'a>,
    labels: IndexSet<(&'a str, EventKind), FxBuildHasher>,
    /// Each node by its name, with where it was first named for as long as it is not defined.
    names: IndexMap<&'a str, Option<Scanner<'a>>, FxBuildHasher>,
}

impl<'a> Reader<'a> {
    /// Reads up to and with `NODES`.
    fn new(text: &'a str) -> Result<Self> {
        let mut reader = Self {
            scanner: Scanner::new(text, &AutomatonText),
            labels: IndexSet::default(),
            names: IndexMap::default(),
        };
        if reader.scanner.eat("INTERFACE") {
            while let Some(&(_, kind)) = SECTIONS.iter().find(|(word, _)| reader.scanner.eat(word))
            {
                while !reader.scanner.eat(";") {
                    let name = lexicon::name(&mut reader.scanner, "the name of a channel, or `;`")?;
                    reader.label(name, kind)?;
                    reader.scanner.eat(",");
                }
            }
        }
        if reader.scanner.peek() == "ANNOTATIONS" {
            return Err(reader
                .scanner
                .error("Wendy's livelock guidelines cannot be read. Open the service itself."));
        }
        reader.scanner.expect("NODES").map(|()| reader)
    }

    fn label(&mut self, name: &'a str, kind: EventKind) -> Result<EventId> {
        let event = EventId::try_from(self.labels.insert_full((name, kind)).0)
            .ok()
            .filter(|&event| event < FINAL - 1);
        event.ok_or_else(|| {
            self.scanner
                .error(format!("A file can have at most {} channels.", FINAL - 1))
        })
    }

    /// Wendy writes the bare name of a channel, and Fiona a sign before it.
    fn event(&mut self) -> Result<EventId> {
        let word = self.scanner.peek();
        let acts = SECTIONS.map(|(_, kind)| kind).into_iter();
        let declared = acts
            .clone()
            .find(|&kind| self.labels.contains(&(word, kind)))
            .map(|kind| (word, kind));
        let Some((name, kind)) = declared.or_else(|| {
            acts.clone()
                .find_map(|kind| Some((word.strip_prefix(kind.sign())?, kind)))
        }) else {
            return Err(self
                .scanner
                .expected("an event such as `!order`, or a channel of the interface"));
        };
        self.scanner.take();
        self.label(name, kind)
    }

    /// One event, or several with or without brackets, as in Fiona's interaction graphs.
    pub fn events(&mut self) -> Result<Vec<EventId>> {
        let is_list = self.scanner.eat("[");
        let mut events = vec![self.event()?];
        let goes_on = |scanner: &Scanner| {
            scanner.peek() == "," && scanner.peek_second().starts_with(['!', '?'])
        };
        while if is_list {
            !self.scanner.eat("]")
        } else {
            goes_on(&self.scanner)
        } {
            self.scanner.expect(",")?;
            events.push(self.event()?);
        }
        Ok(events)
    }

    fn mention(&mut self) -> Result<u32> {
        let place = self.scanner.clone();
        let entry = self
            .names
            .entry(lexicon::name(&mut self.scanner, "the name of a node")?);
        let node = entry.index() as u32;
        entry.or_insert(Some(place));
        Ok(node)
    }

    fn define(&mut self) -> Result<usize> {
        let (place, node) = (self.scanner.clone(), self.mention()? as usize);
        self.names[node]
            .take()
            .map(|_| node)
            .ok_or_else(|| place.error(format!("Node {} is defined twice.", place.peek())))
    }

    fn finish(self) -> Result<Vec<EventLabel>> {
        if let Some(place) = self.names.values().flatten().next() {
            return Err(place.error(format!("There is no node {}.", place.peek())));
        }
        if !self.scanner.is_done() {
            return Err(self.scanner.expected("the end of the file"));
        }
        Ok(self
            .labels
            .iter()
            .map(|&(name, kind)| EventLabel {
                name: name.to_owned(),
                kind,
            })
            .collect())
    }

    /// The nodes, and the root.
    fn fiona(&mut self) -> Result<(Vec<GuidelineNode>, u32)> {
        let mut nodes = Vec::new();
        while !self.scanner.eat(";") {
            let name = self.scanner.peek().to_owned();
            self.define()?;
            self.scanner.expect(":")?;
            let mut node = GuidelineNode {
                name,
                annotation: self.annotation()?,
                ..GuidelineNode::default()
            };
            while self.scanner.eat(":") || self.scanner.eat("blue") || self.scanner.eat("finalnode")
            {
                if self.scanner.eat("red") {
                    node.fault = Some(Box::new(("The file marks it red.".to_owned(), Vec::new())));
                }
            }
            nodes.push(node);
            self.end_of_item()?;
        }
        self.scanner.expect("INITIALNODE")?;
        let root = self.known()?;
        [";", "TRANSITIONS"]
            .into_iter()
            .try_for_each(|word| self.scanner.expect(word))?;
        while !self.scanner.eat(";") {
            let mut from = self.known()?;
            let to = self.scanner.expect("->").and_then(|()| self.known())?;
            let events = self.scanner.expect(":").and_then(|()| self.events())?;
            for (at, &event) in events.iter().enumerate() {
                let between = events.get(at + 1).map(|&next| {
                    let (name, annotation) = (
                        format!("between.{}", nodes.len()),
                        Annotation(vec![vec![next]]),
                    );
                    nodes.push(GuidelineNode {
                        name,
                        annotation,
                        ..GuidelineNode::default()
                    });
                    nodes.len() as u32 - 1
                });
                nodes[from as usize]
                    .edges
                    .push((event, between.unwrap_or(to)));
                from = between.unwrap_or(to);
            }
            self.end_of_item()?;
        }
        Ok((nodes, root))
    }

    fn known(&mut self) -> Result<u32> {
        let (place, node) = (self.scanner.clone(), self.mention()?);
        self.names[node as usize].as_ref().map_or(Ok(node), |_| {
            Err(place.error(format!("There is no node {}.", place.peek())))
        })
    }

    fn end_of_item(&mut self) -> Result<()> {
        if self.scanner.peek() == ";" || self.scanner.eat(",") {
            Ok(())
        } else {
            Err(self.scanner.expected("`,` or `;`"))
        }
    }

    /// Wendy's list of nodes. `head` reads what follows a node's name, and its result is returned
    /// with the edges.
    fn listed<T: Default>(
        &mut self,
        mut head: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Vec<(T, BuchiState)>> {
        let mut nodes: Vec<(T, BuchiState)> = Vec::new();
        while !self.scanner.is_done() || nodes.is_empty() {
            let node = self.define()?;
            let (head, mut state) = (head(self, node)?, BuchiState::default());
            while self.scanner.peek_second() == "->" {
                let event = if self.scanner.eat("TAU") {
                    None
                } else {
                    Some(self.event()?)
                };
                self.scanner.take();
                state.edges.push((event, self.mention()?));
            }
            nodes.resize_with(self.names.len(), Default::default);
            nodes[node] = (head, state);
        }
        Ok(nodes)
    }

    fn wendy(&mut self) -> Result<Vec<GuidelineNode>> {
        let nodes = self.listed(|reader, _| {
            if !reader.scanner.eat(":") || reader.scanner.peek() == ":" {
                return Err(reader.scanner.error("Expected `:` and a formula. The bits that early versions of Wendy wrote in its place cannot be read."));
            }
            reader.annotation()
        })?;
        let node = |((annotation, state), name): ((Annotation, BuchiState), &&str)| {
            let edges = state
                .edges
                .into_iter()
                .map(|(event, target)| Some((event?, target)))
                .collect::<Option<_>>();
            let edges = edges.ok_or_else(|| {
                faultline_base::Error::new(format!(
                    "Node {name} has a TAU edge, which no guideline has."
                ))
            })?;
            Ok(GuidelineNode {
                name: (*name).to_owned(),
                annotation,
                edges,
                ..GuidelineNode::default()
            })
        };
        nodes.into_iter().zip(self.names.keys()).map(node).collect()
    }
}

/// The number of a node after the root has changed places with node 0.
fn swapped(node: u32, root: u32) -> u32 {
    if node == root {
        0
    } else if node == 0 {
        root
    } else {
        node
    }
}

impl Guideline {
    /// Its false nodes are marked, and still in it.
    pub fn read(text: &str) -> Result<Self> {
        let mut reader = Reader::new(text)?;
        let is_fiona = reader
            .scanner
            .clone()
            .tokens()
            .any(|word| matches!(word, ";" | "," | "INITIALNODE"));
        let (mut nodes, root) = if is_fiona {
            reader.fiona()?
        } else {
            (reader.wendy()?, 0)
        };
        let labels = reader.finish()?;
        nodes.swap(0, root as usize);
        nodes
            .iter_mut()
            .flat_map(|node| &mut node.edges)
            .for_each(|edge| edge.1 = swapped(edge.1, root));
        let mut guideline = Self { labels, nodes };
        guideline.mark_false_nodes();
        Ok(guideline)
    }
}

impl ServiceAutomaton {
    pub fn read(text: &str) -> Result<Self> {
        let (mut reader, mut root) = (Reader::new(text)?, None);
        let states = reader.listed(|Reader { scanner, .. }, node| {
            if scanner.eat(":")
                && scanner.peek() == "INITIAL"
                && root.replace(node as u32).is_some()
            {
                return Err(scanner.error("Only one node can be INITIAL."));
            }
            _ = scanner.eat("INITIAL") && scanner.eat(",");
            Ok(scanner.eat("FINAL"))
        })?;
        let root = root.ok_or_else(|| reader.scanner.error("No node is INITIAL."))?;
        let labels = reader.finish()?;
        let mut states: Vec<BuchiState> = states
            .into_iter()
            .map(|(is_final, state)| BuchiState { is_final, ..state })
            .collect();
        states.swap(0, root as usize);
        states
            .iter_mut()
            .flat_map(|state| &mut state.edges)
            .for_each(|edge| edge.1 = swapped(edge.1, root));
        Ok(Self { labels, states })
    }
}
