//! Reads the first net of a PNML file, with all of its pages.

use super::labels::{error, is_ours, name, number_in, positions, required, text};
use super::{DEFAULT_PORT, INVISIBLE};
use crate::petri::{ArcGraphics, ArcKind, PetriNet, Place, PlaceKind, Transition, summed};
use faultline_base::Result;
use faultline_base::graph::reachable;
use faultline_base::text::parse_xml;
use faultline_base::xml::{Xml, child_by_local_name, children_by_local_name, tag};
use faultline_check::net::{PlaceId, TransitionId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Place(PlaceId),
    Transition(TransitionId),
    /// Stands on one page for a node of another.
    Reference(&'a str),
}

#[derive(Default)]
pub(super) struct Reader<'a> {
    pub net: PetriNet,
    nodes: FxHashMap<&'a str, Node<'a>>,
    /// The interface has ids of its own, which nodes may use again.
    labels: FxHashMap<&'a str, PlaceId>,
}

pub fn read(text: &str) -> Result<PetriNet> {
    let document = parse_xml(text)?;
    let module =
        child_by_local_name(document.root_element(), "module").unwrap_or(document.root_element());
    let net = child_by_local_name(module, "net")
        .ok_or_else(|| error(module, "The PNML file holds no net."))?;
    let mut reader = Reader::default();
    reader.net.name = name(net).unwrap_or_default();
    if children_by_local_name(module, "net").nth(1).is_some() {
        let assumption = "The file holds several nets, and only the first is read.";
        reader.net.assumptions.push(assumption.to_owned());
    }
    // The net counts as the outermost page.
    let pages = reachable([net], |page| children_by_local_name(page, "page"));
    let parts: Vec<Xml> = pages
        .iter()
        .flat_map(Xml::children)
        .filter(Xml::is_element)
        .collect();
    refuse_high_level_net(&parts)?;
    for ports in additions(module, "ports").chain(additions(net, "ports")) {
        for port in children_by_local_name(ports, "port") {
            reader.port(port)?;
        }
    }
    for &part in &parts {
        reader.node(part)?;
    }
    reader.follow_references(net)?;
    for &arc in parts.iter().filter(|&&part| tag(part) == "arc") {
        reader.arc(arc)?;
    }
    reader.sum_arcs(net)?;
    let mut candidates = parts;
    candidates.extend(module.children().chain(wrapped_children(net)));
    reader.net.finals = reader.finals(&candidates)?;

    let mut net = reader.net;
    if pages.iter().filter(|&&page| has_nodes(page)).count() > 1 {
        // Each page has coordinates of its own.
        for transition in &mut net.transitions {
            transition.at = None;
        }
    }
    start_at_source(&mut net);
    Ok(net)
}

/// What we have wrapped in `toolspecific` elements, to keep to the standard.
fn wrapped_children(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children()
        .filter(|&tool| is_ours(tool))
        .flat_map(|tool| tool.children())
}

/// Children that the standard lacks, whether or not they are wrapped.
fn additions<'a>(xml: Xml<'a>, name: &'a str) -> impl Iterator<Item = Xml<'a>> {
    let all = xml.children().chain(wrapped_children(xml));
    all.filter(move |&addition| tag(addition) == name)
}

fn has_nodes(page: Xml<'_>) -> bool {
    page.children()
        .any(|part| matches!(tag(part), "place" | "transition"))
}

fn refuse_high_level_net(parts: &[Xml]) -> Result<()> {
    for xml in parts.iter().flat_map(|&part| part.children().chain([part])) {
        if matches!(
            tag(xml),
            "hlinitialMarking" | "hlinscription" | "declaration"
        ) {
            let message = "This is a high-level net, whose tokens carry data. Faultline reads \
                           place/transition nets.";
            return Err(error(xml, message));
        }
    }
    Ok(())
}

/// Editors of workflow nets often save no token.
fn start_at_source(net: &mut PetriNet) {
    if net.is_open() || !net.initial_marking().is_empty() {
        return;
    }
    let mut is_source: Vec<bool> = net.sinks().iter().map(|is_sink| !is_sink).collect();
    for transition in &net.transitions {
        for (place, _) in &transition.produces {
            is_source[place.index()] = false;
        }
    }
    let sources: Vec<PlaceId> = net
        .places
        .indices()
        .filter(|place| is_source[place.index()])
        .collect();
    if let [source] = sources[..] {
        net.places[source].tokens = 1;
        let name = &net.places[source].name;
        net.assumptions.push(format!(
            "The file marks no place, so the run starts with a token on \"{name}\"."
        ));
    }
}

/// The type of an arc in lowercase, wherever its editor puts it.
fn arc_type(arc: Xml<'_>) -> String {
    match child_by_local_name(arc, "arctype").or_else(|| child_by_local_name(arc, "type")) {
        Some(label) => text(label).to_lowercase(),
        None => arc.attribute("type").unwrap_or_default().to_lowercase(),
    }
}

impl<'a> Reader<'a> {
    fn port(&mut self, port: Xml<'a>) -> Result<()> {
        let id = port.attribute("id").filter(|&id| id != DEFAULT_PORT);
        let port_name = name(port).unwrap_or_else(|| id.unwrap_or_default().to_owned());
        for label in port.children() {
            let kind = match tag(label) {
                "input" => PlaceKind::Input,
                "output" => PlaceKind::Output,
                "synchronous" => PlaceKind::Synchronous,
                _ => continue,
            };
            let place = self.place(label, kind)?;
            self.net.places[place].port.clone_from(&port_name);
            let id = required(label, "id")?;
            if self.labels.insert(id, place).is_some() {
                return Err(error(label, format!("The id \"{id}\" is used twice.")));
            }
        }
        Ok(())
    }

    fn place(&mut self, xml: Xml<'a>, kind: PlaceKind) -> Result<PlaceId> {
        let id = required(xml, "id")?;
        let tokens = number_in(xml, "initialMarking")?.unwrap_or(0);
        if let Some(capacity) = child_by_local_name(xml, "capacity")
            && !matches!(text(capacity).as_str(), "" | "0")
        {
            let message =
                format!("The place \"{id}\" has a capacity, which Faultline does not follow.");
            return Err(error(capacity, message));
        }
        Ok(self.net.places.push(Place {
            id: id.to_owned(),
            name: name(xml).unwrap_or_else(|| id.to_owned()),
            kind,
            tokens,
            at: positions(xml).next(),
            ..Place::default()
        }))
    }

    fn node(&mut self, xml: Xml<'a>) -> Result<()> {
        let node = match tag(xml) {
            "place" => Node::Place(self.place(xml, PlaceKind::Internal)?),
            "transition" => Node::Transition(self.transition(xml)?),
            "referencePlace" | "referenceTransition" => Node::Reference(required(xml, "ref")?),
            _ => return Ok(()),
        };
        let id = required(xml, "id")?;
        if self.nodes.insert(id, node).is_some() {
            return Err(error(xml, format!("The id \"{id}\" is used twice.")));
        }
        Ok(())
    }

    fn transition(&mut self, xml: Xml<'a>) -> Result<TransitionId> {
        let id = required(xml, "id")?;
        let mut tools = additions(xml, "toolspecific");
        let transition = self.net.transitions.push(Transition {
            id: id.to_owned(),
            name: name(xml).unwrap_or_else(|| id.to_owned()),
            silent: tools.any(|tool| tool.attribute("activity") == Some(INVISIBLE)),
            at: positions(xml).next(),
            ..Transition::default()
        });
        for (word, kind) in [
            ("receive", ArcKind::Consume),
            ("send", ArcKind::Produce),
            ("synchronize", ArcKind::Meet),
        ] {
            for event in additions(xml, word) {
                let id = required(event, "idref")?;
                let label = self
                    .labels
                    .get(id)
                    .ok_or_else(|| error(event, format!("No port has \"{id}\".")))?;
                self.connect(event, transition, *label, kind, 1)?;
            }
        }
        Ok(transition)
    }

    /// Replaces each reference by the node at the end of its chain.
    fn follow_references(&mut self, net: Xml<'_>) -> Result<()> {
        let references = self
            .nodes
            .iter()
            .filter(|(_, node)| matches!(node, Node::Reference(_)));
        let references: Vec<&str> = references.map(|(&id, _)| id).collect();
        for start in references {
            let chain = reachable([start], |id| match self.nodes.get(id) {
                Some(&Node::Reference(next)) => Some(next),
                _ => None,
            });
            let end = chain.last().and_then(|id| self.nodes.get(id));
            let Some(&end @ (Node::Place(_) | Node::Transition(_))) = end else {
                let message = format!("The reference \"{start}\" leads to no place or transition.");
                return Err(error(net, message));
            };
            self.nodes.extend(chain.into_iter().map(|id| (id, end)));
        }
        Ok(())
    }

    /// The node whose id is in this attribute.
    pub(super) fn node_in(&self, xml: Xml<'_>, attribute: &str) -> Result<Node<'a>> {
        let id = required(xml, attribute)?;
        if let Some(&node) = self.nodes.get(id) {
            return Ok(node);
        }
        if let Some(&label) = self.labels.get(id) {
            return Ok(Node::Place(label));
        }
        Err(error(
            xml,
            format!("The net has no place or transition with the id \"{id}\"."),
        ))
    }

    fn arc(&mut self, xml: Xml<'a>) -> Result<()> {
        let ends = (self.node_in(xml, "source")?, self.node_in(xml, "target")?);
        let (transition, place, usual) = match ends {
            (Node::Place(place), Node::Transition(transition)) => {
                (transition, place, ArcKind::Consume)
            }
            (Node::Transition(transition), Node::Place(place)) => {
                (transition, place, ArcKind::Produce)
            }
            _ => return Err(error(xml, "An arc must join a place and a transition.")),
        };
        let weight = number_in(xml, "inscription")?.unwrap_or(1);
        let written = arc_type(xml);
        let kinds: &[ArcKind] = match &written[..] {
            "" | "normal" | "regular" => &[usual],
            "inhibitor" | "inhibition" if weight == 1 => &[ArcKind::Inhibit],
            "reset" => &[ArcKind::Reset],
            "read" | "test" => &[ArcKind::Consume, ArcKind::Produce],
            _ => {
                let message = format!(
                    "Faultline does not follow an arc of type \"{written}\" and weight {weight}."
                );
                return Err(error(xml, message));
            }
        };
        let graphics = ArcGraphics {
            id: xml.attribute("id").unwrap_or_default().to_owned(),
            bends: positions(xml).collect(),
        };
        self.net
            .arc_graphics
            .insert((transition, place, kinds[0]), graphics);
        for &kind in kinds {
            self.connect(xml, transition, place, kind, weight)?;
        }
        Ok(())
    }

    fn connect(
        &mut self,
        xml: Xml<'_>,
        id: TransitionId,
        place: PlaceId,
        kind: ArcKind,
        weight: u32,
    ) -> Result<()> {
        if let Some(message) = self.net.arc_error(place, kind, weight) {
            return Err(error(xml, message));
        }
        let transition = &mut self.net.transitions[id];
        match kind {
            ArcKind::Consume => transition.consumes.push((place, weight)),
            ArcKind::Produce => transition.produces.push((place, weight)),
            ArcKind::Meet => transition.meets.push(place),
            ArcKind::Inhibit => transition.inhibitors.push(place),
            ArcKind::Reset => transition.resets.push(place),
        }
        Ok(())
    }

    /// Arcs that run side by side are one.
    fn sum_arcs(&mut self, net: Xml<'_>) -> Result<()> {
        for transition in &mut self.net.transitions {
            for arcs in [&mut transition.consumes, &mut transition.produces] {
                *arcs = summed(std::mem::take(arcs));
            }
            for places in [
                &mut transition.meets,
                &mut transition.inhibitors,
                &mut transition.resets,
            ] {
                places.sort_unstable();
                places.dedup();
            }
        }
        for arc in self.net.arcs() {
            if let Some(message) = self.net.arc_error(arc.place, arc.kind, arc.weight) {
                return Err(error(net, message));
            }
        }
        Ok(())
    }
}
