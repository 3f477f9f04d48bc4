//! Reads the first net of a PNML file, with all of its pages.

use super::labels::*;
use super::{INVISIBLE, TOOL, TOOL_VERSION};
use crate::petri::finals::MAX_FINAL_CELLS;
use crate::petri::owfn::condition::Condition;
use crate::petri::owfn::lexicon::Owfn;
use crate::petri::{ArcGraphics, ArcKind, PetriNet, Place, PlaceKind, Transition, summed};
use faultline_base::Result;
use faultline_base::scan::Scanner;
use faultline_base::text::parse_xml;
use faultline_check::net::{Guard, PlaceId, TransitionId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Node<'a> {
    Place(PlaceId),
    Transition(TransitionId),
    /// Stands on one page for a node of another.
    Reference(&'a str),
}

#[derive(Default)]
struct Reader<'a> {
    net: PetriNet,
    nodes: FxHashMap<&'a str, Node<'a>>,
    /// The interface has ids of its own, which nodes may use again.
    labels: FxHashMap<&'a str, PlaceId>,
}

pub fn read(text: &str) -> Result<PetriNet> {
    let document = parse_xml(text)?;
    let module = child(document.root_element(), "module").unwrap_or(document.root_element());
    let net = child(module, "net").ok_or_else(|| error(module, "The PNML file holds no net."))?;
    let mut reader = Reader::default();
    reader.net.name = name(net).unwrap_or_default();
    if children(module, "net").nth(1).is_some() {
        reader
            .net
            .assumptions
            .push("The file holds several nets, and only the first is read.".to_owned());
    }
    let (parts, pages) = contents(net);
    let colored = ["hlinitialMarking", "hlinscription", "declaration"];
    if let Some(label) = parts
        .iter()
        .flat_map(|it| it.children().chain([*it]))
        .find(|it| colored.contains(&tag(*it)))
    {
        return Err(error(
            label,
            "This is a high-level net, whose tokens carry data. Faultline reads place/transition nets.",
        ));
    }
    additions(module, "ports")
        .chain(additions(net, "ports"))
        .flat_map(|ports| children(ports, "port"))
        .try_for_each(|port| reader.port(port))?;
    parts.iter().try_for_each(|&part| reader.node(part))?;
    reader.follow_references(net)?;
    parts
        .iter()
        .filter(|part| tag(**part) == "arc")
        .try_for_each(|&arc| reader.arc(arc))?;
    reader.sum_arcs(net)?;
    let beside = parts
        .iter()
        .copied()
        .chain(module.children())
        .chain(ours(net).flat_map(|tool| tool.children()));
    reader.net.finals = reader.finals(&beside.collect::<Vec<Xml>>())?;
    let mut net = reader.net;
    if pages > 1 {
        // Each page has coordinates of its own.
        net.transitions
            .iter_mut()
            .for_each(|transition| transition.at = None);
    }
    start_at_source(&mut net);
    Ok(net)
}

fn ours(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    children(xml, "toolspecific").filter(|tool| tool.attribute("tool") == Some(TOOL))
}

/// Children that the standard lacks, also where they are wrapped to keep to it.
fn additions<'a>(xml: Xml<'a>, name: &'a str) -> impl Iterator<Item = Xml<'a>> {
    children(xml, name).chain(ours(xml).flat_map(move |tool| children(tool, name)))
}

/// The children of the net and of its pages at any depth, and how many of those hold nodes.
fn contents(net: Xml<'_>) -> (Vec<Xml<'_>>, usize) {
    let (mut parts, mut pages, mut open) = (Vec::new(), 0, std::collections::VecDeque::from([net]));
    while let Some(page) = open.pop_front() {
        pages += usize::from(
            page.children()
                .any(|it| matches!(tag(it), "place" | "transition")),
        );
        open.extend(children(page, "page"));
        parts.extend(page.children().filter(Xml::is_element));
    }
    (parts, pages)
}

/// Editors of workflow nets often save no token.
fn start_at_source(net: &mut PetriNet) {
    let mut is_source: Vec<bool> = net
        .places
        .iter()
        .map(|place| place.kind == PlaceKind::Internal)
        .collect();
    net.transitions
        .iter()
        .flat_map(|it| &it.produces)
        .for_each(|(place, _)| is_source[place.index()] = false);
    let sinks = net.sinks();
    let sources: Vec<PlaceId> = net
        .places
        .indices()
        .filter(|&it| is_source[it.index()] && !sinks[it])
        .collect();
    let is_plain = net
        .places
        .iter()
        .all(|place| place.tokens == 0 && place.kind == PlaceKind::Internal);
    if let (&[source], true) = (&sources[..], is_plain) {
        net.places[source].tokens = 1;
        let name = &net.places[source].name;
        net.assumptions.push(format!(
            "The file marks no place, so the run starts with a token on \"{name}\"."
        ));
    }
}

impl<'a> Reader<'a> {
    fn port(&mut self, port: Xml<'a>) -> Result<()> {
        for label in port.children() {
            let kind = match tag(label) {
                "input" => PlaceKind::Input,
                "output" => PlaceKind::Output,
                "synchronous" => PlaceKind::Synchronous,
                _ => continue,
            };
            let port = name(port).or_else(|| {
                port.attribute("id")
                    .filter(|id| *id != "main")
                    .map(str::to_owned)
            });
            let place = self.place(label, kind)?;
            self.net.places[place].port = port.unwrap_or_default();
            if self.labels.insert(required(label, "id")?, place).is_some() {
                return Err(error(
                    label,
                    format!("The id \"{}\" is used twice.", self.net.places[place].id),
                ));
            }
        }
        Ok(())
    }

    fn place(&mut self, xml: Xml<'a>, kind: PlaceKind) -> Result<PlaceId> {
        let id = required(xml, "id")?.to_owned();
        let tokens = child(xml, "initialMarking")
            .map(number)
            .transpose()?
            .flatten()
            .unwrap_or(0);
        if let Some(capacity) =
            child(xml, "capacity").filter(|&it| !matches!(&text(it)[..], "" | "0"))
        {
            return Err(error(
                capacity,
                format!("The place \"{id}\" has a capacity, which Faultline does not follow."),
            ));
        }
        let (name, at) = (
            name(xml).unwrap_or_else(|| id.clone()),
            positions(xml).next(),
        );
        Ok(self.net.places.push(Place {
            id,
            name,
            kind,
            tokens,
            at,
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
        self.nodes.insert(id, node).map_or(Ok(()), |_| {
            Err(error(xml, format!("The id \"{id}\" is used twice.")))
        })
    }

    fn transition(&mut self, xml: Xml<'a>) -> Result<TransitionId> {
        let id = required(xml, "id")?.to_owned();
        let silent = additions(xml, "toolspecific")
            .any(|tool| tool.attribute("activity") == Some(INVISIBLE));
        let (name, at) = (
            name(xml).unwrap_or_else(|| id.clone()),
            positions(xml).next(),
        );
        let transition = self.net.transitions.push(Transition {
            id,
            name,
            silent,
            at,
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
        for start in self.nodes.keys().copied().collect::<Vec<&str>>() {
            let (mut chain, mut at) = (Vec::new(), start);
            while let Some(&Node::Reference(next)) = self
                .nodes
                .get(at)
                .filter(|_| chain.len() <= self.nodes.len())
            {
                chain.push(std::mem::replace(&mut at, next));
            }
            let end = self
                .nodes
                .get(at)
                .copied()
                .filter(|node| !matches!(node, Node::Reference(_)));
            let end = end.ok_or_else(|| {
                error(
                    net,
                    format!("The reference \"{start}\" leads to no place or transition."),
                )
            })?;
            self.nodes.extend(chain.into_iter().map(|id| (id, end)));
        }
        Ok(())
    }

    fn end(&self, xml: Xml<'_>, attribute: &str) -> Result<Node<'a>> {
        let id = required(xml, attribute)?;
        let node = self
            .nodes
            .get(id)
            .copied()
            .or_else(|| self.labels.get(id).map(|&label| Node::Place(label)));
        node.ok_or_else(|| {
            error(
                xml,
                format!("The net has no place or transition with the id \"{id}\"."),
            )
        })
    }

    fn arc(&mut self, xml: Xml<'a>) -> Result<()> {
        let (transition, place, usual) = match (self.end(xml, "source")?, self.end(xml, "target")?)
        {
            (Node::Place(place), Node::Transition(transition)) => {
                (transition, place, ArcKind::Consume)
            }
            (Node::Transition(transition), Node::Place(place)) => {
                (transition, place, ArcKind::Produce)
            }
            _ => return Err(error(xml, "An arc must join a place and a transition.")),
        };
        let weight = child(xml, "inscription")
            .map(number)
            .transpose()?
            .flatten()
            .unwrap_or(1);
        let written = child(xml, "arctype")
            .or_else(|| child(xml, "type"))
            .map(text);
        let written = written
            .or_else(|| xml.attribute("type").map(str::to_owned))
            .unwrap_or_default()
            .to_lowercase();
        let kinds: &[ArcKind] = match &written[..] {
            "" | "normal" | "regular" => &[usual],
            "inhibitor" | "inhibition" if weight == 1 => &[ArcKind::Inhibit],
            "reset" => &[ArcKind::Reset],
            "read" | "test" => &[ArcKind::Consume, ArcKind::Produce],
            _ => {
                return Err(error(
                    xml,
                    format!(
                        "Faultline does not follow an arc of type \"{written}\" and weight {weight}."
                    ),
                ));
            }
        };
        let look = ArcGraphics {
            id: xml.attribute("id").unwrap_or_default().to_owned(),
            bends: positions(xml).collect(),
        };
        self.net
            .arc_graphics
            .insert((transition, place, kinds[0]), look);
        kinds
            .iter()
            .try_for_each(|&kind| self.connect(xml, transition, place, kind, weight))
    }

    fn connect(
        &mut self,
        xml: Xml<'_>,
        id: TransitionId,
        place: PlaceId,
        kind: ArcKind,
        weight: u32,
    ) -> Result<()> {
        self.net
            .misfit(place, kind, weight)
            .map_or(Ok(()), |message| Err(error(xml, message)))?;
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
        for Transition {
            consumes,
            produces,
            meets,
            inhibitors,
            resets,
            ..
        } in &mut self.net.transitions
        {
            [consumes, produces]
                .into_iter()
                .for_each(|arcs| *arcs = summed(std::mem::take(arcs)));
            for places in [meets, inhibitors, resets] {
                places.sort_unstable();
                places.dedup();
            }
        }
        let misfit = self
            .net
            .arcs()
            .find_map(|arc| self.net.misfit(arc.place, arc.kind, arc.weight));
        misfit.map_or(Ok(()), |message| Err(error(net, message)))
    }

    fn finals(&mut self, parts: &[Xml<'a>]) -> Result<Guard> {
        let ours = parts
            .iter()
            .filter(|it| tag(**it) == "toolspecific" && it.attribute("tool") == Some(TOOL));
        if let Some((tool, condition)) = ours
            .copied()
            .find_map(|tool| Some((tool, child(tool, "finalCondition")?)))
        {
            if tool.attribute("version") != Some(TOOL_VERSION) {
                return Err(error(
                    tool,
                    "The final condition was written by a newer version of Faultline.",
                ));
            }
            let (written, places) = (text(condition), self.net.places.iter_enumerated());
            let places = places.map(|(id, place)| (place.id.as_str(), id)).collect();
            let mut words = Scanner::new(&written, &Owfn);
            let guard = Condition {
                words: &mut words,
                net: &self.net,
                places: &places,
                cells: 0,
            }
            .disjunction(0);
            let whole = guard.and_then(|guard| words.expect("").map(|()| guard));
            return whole.map_err(|cause| error(condition, cause.message));
        }
        let mut markings = Vec::new();
        for xml in parts
            .iter()
            .filter(|it| tag(**it) == "finalmarkings")
            .flat_map(|&it| children(it, "marking"))
        {
            let entry = |place: Xml<'a>| match self.end(place, "idref")? {
                Node::Place(id) => Ok((id, number(place)?.unwrap_or(0))),
                _ => Err(error(place, "A final marking can only mark places.")),
            };
            markings.push(summed(
                children(xml, "place")
                    .map(entry)
                    .collect::<Result<Vec<_>>>()?,
            ));
            if markings.len().saturating_mul(self.net.places.len()) > MAX_FINAL_CELLS {
                return Err(error(
                    xml,
                    "There are too many final markings for a net with so many places.",
                ));
            }
        }
        // Converters write one empty marking for a net that came without any.
        if markings.is_empty() || self.labels.is_empty() && markings.iter().all(Vec::is_empty) {
            let assumption = "The file has no final marking, so a run is finished when only sink places hold tokens.";
            self.net.assumptions.push(assumption.to_owned());
            return Ok(self.net.only_sinks_marked());
        }
        Ok(Guard::any(
            markings.iter().map(|marking| self.net.exactly(marking)),
        ))
    }
}
