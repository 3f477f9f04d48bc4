//! Reads the participants and messages from the XML of each activity.

use super::assumptions::state_assumptions;
use super::calls::{choreographies, link_by_name, roots};
use super::{Interactions, Message, Peer, recast};
use faultline_base::Result;
use faultline_base::text::{capitalized, parse_xml};
use faultline_bpmn::file::{
    Xml, attribute, called, children, children_named, content, id, id_or_place, name, reference,
    spellings, tag,
};
use faultline_bpmn::{ActivityKind, Model, NodeId, NodeKind, Problem, Sourced, read_documents};
use rustc_hash::FxHashMap;

/// Participants and message flows, by file and id.
type Parts<'a> = FxHashMap<(usize, &'a str), Xml<'a>>;

struct Reader<'a> {
    source: Sourced<'a>,
    interactions: Interactions,
    parts: Parts<'a>,
}

impl Interactions {
    /// The first text is the choreography. The others supply those that it calls.
    pub fn read(texts: &[&str]) -> Result<(Model, Self)> {
        let documents = texts.iter().map(|text| parse_xml(text));
        let documents = documents.collect::<Result<Vec<_>>>()?;
        let mut source = read_documents(&documents)?;
        let choreographies = choreographies(&source);
        link_by_name(&mut source, &choreographies);
        let mut reader = Reader {
            parts: parts(&source),
            source,
            interactions: Self::default(),
        };
        for node in reader.source.model.nodes.indices() {
            reader.read_activity(node);
        }
        reader.interactions.roots = roots(&reader.source.model, &choreographies);
        let parts = reader.parts.into_values();
        state_assumptions(&mut reader.source, &reader.interactions, parts);
        Ok((reader.source.model, reader.interactions))
    }
}

fn parts<'a>(source: &Sourced<'a>) -> Parts<'a> {
    let mut parts = Parts::default();
    for (index, file) in source.files.iter().enumerate() {
        for xml in file.root.descendants() {
            if matches!(tag(xml), "participant" | "messageFlow")
                && let Some(id) = id(xml)
            {
                parts.entry((index, id)).or_insert(xml);
            }
        }
    }
    parts
}

/// The ids of a task's participants or message flows. A task refers to them, and a global task may
/// hold them.
fn ids_within(task: Xml, tags: [&str; 2]) -> Vec<String> {
    children(task)
        .filter(|&child| tags.contains(&tag(child)))
        .map(|child| id(child).map_or_else(|| content(child), str::to_owned))
        .collect()
}

/// A message without a name is called after its task.
fn name_after_task(messages: &mut [Message], title: &str) {
    let initiator = messages[0].sender;
    for message in messages {
        if !message.name.is_empty() {
            continue;
        }
        message.name = if message.sender == initiator {
            title.to_owned()
        } else {
            format!("{title} reply")
        };
    }
}

impl<'a> Reader<'a> {
    fn part(&self, file: usize, reference: &str) -> Option<Xml<'a>> {
        spellings(reference).find_map(|id| self.parts.get(&(file, id)).copied())
    }

    /// The peer that a reference means, which is added if it is new. It is sought in `file` first.
    fn peer(&mut self, file: usize, reference: &str) -> Option<Peer> {
        let mut files = std::iter::once(file).chain(0..self.source.files.len());
        let xml = files.find_map(|file| self.part(file, reference))?;
        if tag(xml) != "participant" {
            return None;
        }
        let mut name = name(xml);
        if name.is_empty() {
            name = id_or_place(xml);
        }
        let entry = self.interactions.peers.entry(name);
        let peer = entry.index();
        entry.or_insert(id_or_place(xml));
        Some(peer)
    }

    /// The peer in an attribute or child of `xml`.
    fn peer_in(&mut self, file: usize, xml: Xml<'a>, role: &'static str) -> Option<Peer> {
        self.peer(file, reference(xml, role)?)
    }

    fn report(&mut self, node: NodeId, flaw: &str) {
        let model = &mut self.source.model;
        let message = capitalized(&format!("{} {flaw}.", model.phrase(node)));
        let id = model.nodes[node].id.clone();
        model.problems.push(Problem::new(id, message));
    }

    fn read_activity(&mut self, node: NodeId) {
        let xml = self.source.sources[node];
        let model = &self.source.model;
        let file = model.processes[model.nodes[node].process].file;
        let cast = self.read_cast(file, xml);
        let callee = called(xml).and_then(|callee| self.source.files[file].definition(callee));
        let mut messages = match callee {
            Some(task) if tag(task) == "globalChoreographyTask" => {
                self.read_messages(node, file, task)
            }
            _ if tag(xml) == "choreographyTask" => self.read_messages(node, file, xml),
            _ => Vec::new(),
        };
        if messages.is_empty() {
            let members = self.read_members(file, xml);
            self.interactions.members.insert(node, members);
            if !cast.is_empty() {
                self.interactions.casts.insert(node, cast);
            }
            return;
        }
        for message in &mut messages {
            message.sender = recast(&cast, message.sender);
            message.receiver = recast(&cast, message.receiver);
        }
        if let NodeKind::Activity(activity) = &mut self.source.model.nodes[node].kind {
            activity.kind = ActivityKind::Task;
        }
        self.interactions.messages.insert(node, messages);
    }

    fn read_cast(&mut self, file: usize, call: Xml<'a>) -> FxHashMap<Peer, Peer> {
        let mut cast = FxHashMap::default();
        for association in children_named(call, "participantAssociation") {
            let inner = self.peer_in(file, association, "innerParticipantRef");
            let outer = self.peer_in(file, association, "outerParticipantRef");
            cast.extend(inner.zip(outer));
        }
        cast
    }

    fn read_members(&mut self, file: usize, activity: Xml<'a>) -> Vec<Peer> {
        let mut members = Vec::from_iter(self.peer_in(file, activity, "initiatingParticipantRef"));
        for member in children_named(activity, "participantRef") {
            members.extend(self.peer(file, &content(member)));
        }
        members
    }

    /// The initiator's messages come first. In a task without message flows, it sends one to each
    /// other participant.
    fn read_messages(&mut self, node: NodeId, file: usize, task: Xml<'a>) -> Vec<Message> {
        let initiator = self.peer_in(file, task, "initiatingParticipantRef");
        let mut members = Vec::new();
        for id in ids_within(task, ["participantRef", "participant"]) {
            members.extend(self.peer(file, &id));
        }
        let initiator = initiator.or(members.first().copied());
        let mut messages = Vec::new();
        for id in ids_within(task, ["messageFlowRef", "messageFlow"]) {
            match self.read_message_flow(file, &id) {
                Some(message) => messages.push(message),
                None => self.report(
                    node,
                    "has a message flow that does not join two participants, which is left out",
                ),
            }
        }
        messages.sort_by_key(|message| Some(message.sender) != initiator);

        let drawn = &self.source.model.nodes[node];
        if messages.is_empty()
            && let Some(sender) = initiator
        {
            if let Some(own) = members.iter().position(|&member| member == sender) {
                members.remove(own);
            }
            messages.extend(members.into_iter().map(|receiver| Message {
                id: format!("{}.message", drawn.id),
                name: String::new(),
                sender,
                receiver,
            }));
        }
        if messages.is_empty() {
            self.report(node, "does not have two participants, so it sends nothing");
        } else if drawn.name.is_empty() {
            name_after_task(&mut messages, &drawn.id);
        } else {
            name_after_task(&mut messages, &drawn.name);
        }
        messages
    }

    fn read_message_flow(&mut self, file: usize, id: &str) -> Option<Message> {
        let flow = self.part(file, id)?;
        let sender = self.peer_in(file, flow, "sourceRef");
        let receiver = self.peer_in(file, flow, "targetRef");
        let definition = attribute(flow, "messageRef")
            .and_then(|message| self.source.files[file].definition(message));
        let defined_name = definition.map(name).filter(|name| !name.is_empty());
        Some(Message {
            id: id_or_place(flow),
            name: defined_name.unwrap_or_else(|| name(flow)),
            sender: sender?,
            receiver: receiver?,
        })
    }
}
