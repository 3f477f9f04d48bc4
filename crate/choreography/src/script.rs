//! What a choreography adds to its flow: the participants, and the messages of each task.

use faultline_base::Result;
use faultline_base::names::loose;
use faultline_base::text::{capitalized, listed, parse_xml};
use faultline_bpmn::file::{
    Xml, attribute, children, children_named, content, id, id_or_place, name, reference,
};
use faultline_bpmn::file::{called, spellings, tag};
use faultline_bpmn::{
    ActivityKind, Model, NodeId, NodeKind, Problem, ProcessId, Repeat, Sourced, read_documents,
};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A position among [`Interactions::peers`].
pub type Peer = usize;

#[derive(Clone, Debug)]
pub struct Message {
    /// The id of its message flow, or one made from its task's.
    pub id: String,
    pub name: String,
    pub sender: Peer,
    pub receiver: Peer,
}

#[derive(Clone, Debug, Default)]
pub struct Interactions {
    /// By name, with the id of the first participant that has it.
    pub peers: IndexMap<String, String>,
    /// In the order of sending.
    pub messages: BTreeMap<NodeId, Vec<Message>>,
    /// For a sub-choreography or call: the participants that it lists, the initiator first.
    pub members: FxHashMap<NodeId, Vec<Peer>>,
    /// For a call: which participant plays each of the called choreography's own.
    pub casts: FxHashMap<NodeId, FxHashMap<Peer, Peer>>,
    /// The choreographies of the first file that no other calls.
    pub roots: Vec<ProcessId>,
}

struct Reader<'a> {
    source: Sourced<'a>,
    script: Interactions,
    /// Participants and message flows, by file and id.
    parts: FxHashMap<(usize, &'a str), Xml<'a>>,
}

impl Interactions {
    /// The first text is the choreography. The others supply those that it calls.
    pub fn read(texts: &[&str]) -> Result<(Model, Self)> {
        let documents = texts
            .iter()
            .map(|text| parse_xml(text))
            .collect::<Result<Vec<_>>>()?;
        let source = read_documents(&documents)?;
        let mut parts = FxHashMap::default();
        for (file, xml) in source.files.iter().enumerate() {
            for part in xml
                .root
                .descendants()
                .filter(|&it| matches!(tag(it), "participant" | "messageFlow"))
            {
                id(part)
                    .into_iter()
                    .for_each(|id| _ = parts.entry((file, id)).or_insert(part));
            }
        }
        let mut reader = Reader {
            source,
            script: Self::default(),
            parts,
        };
        let choreographies = reader.choreographies();
        reader.link_by_name(&choreographies);
        reader
            .source
            .model
            .nodes
            .indices()
            .for_each(|node| reader.activity(node));
        reader.script.roots = roots(&reader.source.model, &choreographies);
        reader.state_assumptions();
        Ok((reader.source.model, reader.script))
    }

    /// Who plays `peer` inside these calls, of which the outermost comes first.
    pub fn player(&self, peer: Peer, calls: &[NodeId]) -> Peer {
        let casts = calls.iter().rev().filter_map(|call| self.casts.get(call));
        casts.fold(peer, |peer, cast| cast.get(&peer).copied().unwrap_or(peer))
    }

    pub fn peer_name(&self, peer: Peer) -> &str {
        self.peers.get_index(peer).map_or("", |(name, _)| name)
    }
}

/// As in the compiler, one that only calls lead to is a root if no other root leads to it.
fn roots(model: &Model, choreographies: &[ProcessId]) -> Vec<ProcessId> {
    let mut callees: FxHashMap<ProcessId, Vec<ProcessId>> = FxHashMap::default();
    for node in &model.nodes {
        if let Some(ActivityKind::Call(Some(callee))) = node.activity_kind() {
            callees.entry(node.process).or_default().push(callee);
        }
    }
    let called: FxHashSet<ProcessId> = callees.values().flatten().copied().collect();
    let mut candidates = choreographies.to_vec();
    candidates.sort_by_key(|it| called.contains(it));
    let (mut running, first) = (FxHashSet::default(), candidates.first().copied());
    candidates.retain(|&candidate| {
        let (is_root, mut open) = (!running.contains(&candidate), vec![candidate]);
        while let Some(next) = open.pop() {
            open.extend(
                callees
                    .get(&next)
                    .into_iter()
                    .flatten()
                    .filter(|it| !running.contains(*it)),
            );
            running.insert(next);
        }
        is_root && !model.processes[candidate].children.is_empty()
    });
    candidates.extend(first.filter(|_| candidates.is_empty()));
    candidates
}

impl<'a> Reader<'a> {
    fn choreographies(&self) -> Vec<ProcessId> {
        let ids: FxHashSet<String> = children_named(self.source.files[0].root, "choreography")
            .map(id_or_place)
            .collect();
        let processes = self.source.model.processes.iter_enumerated();
        processes
            .filter(|(_, it)| it.file == 0 && ids.contains(&it.id))
            .map(|(process, _)| process)
            .collect()
    }

    /// Eclipse's modeler keeps the inside of a sub-choreography, or of a call, in a choreography of
    /// the same name.
    fn link_by_name(&mut self, choreographies: &[ProcessId]) {
        let model = &mut self.source.model;
        let by_name: FxHashMap<String, ProcessId> = choreographies
            .iter()
            .rev()
            .map(|&it| (loose(&model.processes[it].name), it))
            .collect();
        let mut linked = Vec::new();
        for (node, &xml) in model.nodes.iter_mut().zip(&self.source.sources) {
            let is_open =
                matches!(tag(xml), "subChoreography" | "callChoreography") && called(xml).is_none();
            if let Some(&callee) = by_name
                .get(&loose(&node.name))
                .filter(|_| is_open && node.children.is_empty())
                && callee != node.process
                && !loose(&node.name).is_empty()
                && let NodeKind::Activity(activity) = &mut node.kind
            {
                activity.kind = ActivityKind::Call(Some(callee));
                linked.push(format!("\"{}\"", node.name));
            }
        }
        self.assume("These run the choreography that has their name", linked);
    }

    fn assume(&mut self, sentence: &str, about: Vec<String>) {
        let said = (!about.is_empty()).then(|| format!("{sentence}: {}.", listed(about, "and")));
        self.source.model.assumptions.extend(said);
    }

    fn part(&self, file: usize, reference: &str) -> Option<Xml<'a>> {
        spellings(reference).find_map(|id| self.parts.get(&(file, id)).copied())
    }

    fn peer(&mut self, file: usize, reference: Option<&str>) -> Option<Peer> {
        let mut files = std::iter::once(file).chain(0..self.source.files.len());
        let xml = files
            .find_map(|file| self.part(file, reference?))
            .filter(|&xml| tag(xml) == "participant")?;
        let entry = self.script.peers.entry(
            Some(name(xml))
                .filter(|it| !it.is_empty())
                .unwrap_or(id_or_place(xml)),
        );
        let peer = entry.index();
        entry.or_insert(id_or_place(xml));
        Some(peer)
    }

    fn problem(&mut self, node: NodeId, flaw: &str) {
        let model = &mut self.source.model;
        let message = capitalized(&format!("{} {flaw}.", model.phrase(node)));
        model
            .problems
            .push(Problem::new(model.nodes[node].id.clone(), message));
    }

    fn activity(&mut self, node: NodeId) {
        let xml = self.source.sources[node];
        let file = self.source.model.processes[self.source.model.nodes[node].process].file;
        let cast = children_named(xml, "participantAssociation").filter_map(|pair| {
            let [inner, outer] =
                ["innerParticipantRef", "outerParticipantRef"].map(|end| reference(pair, end));
            self.peer(file, inner).zip(self.peer(file, outer))
        });
        let cast: FxHashMap<Peer, Peer> = cast.collect();
        let global = called(xml).and_then(|callee| self.source.files[file].definition(callee));
        let mut messages = match global.filter(|&callee| tag(callee) == "globalChoreographyTask") {
            Some(callee) => self.messages(node, file, callee),
            None if tag(xml) == "choreographyTask" => self.messages(node, file, xml),
            None => Vec::new(),
        };
        for end in messages
            .iter_mut()
            .flat_map(|message| [&mut message.sender, &mut message.receiver])
        {
            *end = cast.get(end).copied().unwrap_or(*end);
        }
        if !messages.is_empty() {
            if let NodeKind::Activity(activity) = &mut self.source.model.nodes[node].kind {
                activity.kind = ActivityKind::Task;
            }
            self.script.messages.insert(node, messages);
            return;
        }
        let listed = children_named(xml, "participantRef").map(content);
        let listed = reference(xml, "initiatingParticipantRef")
            .map(str::to_owned)
            .into_iter()
            .chain(listed);
        let members = listed.filter_map(|id| self.peer(file, Some(&id))).collect();
        self.script.members.insert(node, members);
        if !cast.is_empty() {
            self.script.casts.insert(node, cast);
        }
    }

    fn messages(&mut self, node: NodeId, file: usize, task: Xml<'a>) -> Vec<Message> {
        let (id, title) = (
            self.source.model.nodes[node].id.clone(),
            self.source.model.nodes[node].name.clone(),
        );
        let title = if title.is_empty() { id.clone() } else { title };
        let named = |tags: [&'static str; 2]| {
            children(task).filter(move |&child| tags.contains(&tag(child)))
        };
        let key = |child: Xml<'a>| self::id(child).map_or_else(|| content(child), str::to_owned);
        let initiator = self.peer(file, reference(task, "initiatingParticipantRef"));
        let members: Vec<Peer> = named(["participantRef", "participant"])
            .filter_map(|it| self.peer(file, Some(&key(it))))
            .collect();
        let initiator = initiator.or(members.first().copied());
        let mut messages = Vec::new();
        for flow in named(["messageFlowRef", "messageFlow"]) {
            let flow = self.part(file, &key(flow));
            let ends = ["sourceRef", "targetRef"].map(|end| self.peer(file, reference(flow?, end)));
            let (Some(flow), [Some(sender), Some(receiver)]) = (flow, ends) else {
                self.problem(
                    node,
                    "has a message flow that does not join two participants, which is left out",
                );
                continue;
            };
            let message =
                attribute(flow, "messageRef").and_then(|it| self.source.files[file].definition(it));
            let name = message
                .into_iter()
                .chain([flow])
                .map(name)
                .find(|it| !it.is_empty())
                .unwrap_or_default();
            messages.push(Message {
                id: id_or_place(flow),
                name,
                sender,
                receiver,
            });
        }
        messages.sort_by_key(|message| Some(message.sender) != initiator);
        if let (Some(sender), true) = (initiator, messages.is_empty()) {
            let mut others = members;
            others
                .iter()
                .position(|&it| it == sender)
                .into_iter()
                .for_each(|own| _ = others.remove(own));
            let message = |receiver| Message {
                id: format!("{id}.message"),
                name: title.clone(),
                sender,
                receiver,
            };
            messages.extend(others.into_iter().map(message));
        }
        let Some(first) = messages.first().map(|message| message.sender) else {
            self.problem(node, "does not have two participants, so it sends nothing");
            return messages;
        };
        for message in messages
            .iter_mut()
            .filter(|message| message.name.is_empty())
        {
            message.name = if message.sender == first {
                title.clone()
            } else {
                format!("{title} reply")
            };
        }
        messages
    }

    fn state_assumptions(&mut self) {
        let (model, script) = (&self.source.model, &self.script);
        let phrases = |test: &dyn Fn(NodeId) -> bool| -> Vec<String> {
            model
                .nodes
                .indices()
                .filter(|&node| test(node))
                .map(|node| model.phrase(node))
                .collect()
        };
        let messages = |node: NodeId| script.messages.get(&node).into_iter().flatten();
        let is_multiple = |xml: &&Xml<'a>| {
            let most =
                children_named(**xml, "participantMultiplicity").map(|it| attribute(it, "maximum"));
            most.into_iter()
                .any(|most| most.is_some_and(|most| most != "1" && most != "0"))
        };
        let mut multiple: Vec<String> = self
            .parts
            .values()
            .filter(is_multiple)
            .map(|&it| name(it))
            .collect();
        multiple.retain(|name| script.peers.contains_key(name));
        multiple.sort_unstable();
        multiple.dedup();
        let loops = phrases(&|node| {
            let is_loop = model.nodes[node]
                .activity()
                .is_some_and(|it| matches!(it.repeat, Repeat::Loop { .. }));
            is_loop && attribute(self.source.sources[node], "loopType").is_some()
        });
        let empty = phrases(&|node| {
            let node = &model.nodes[node];
            let is_closed = matches!(
                node.activity_kind(),
                Some(ActivityKind::Subprocess | ActivityKind::Call(None))
            );
            node.tag.ends_with("Choreography") && is_closed && node.children.is_empty()
        });
        let soliloquies = phrases(&|node| messages(node).any(|it| it.sender == it.receiver));
        self.assume("A standard loop runs once or more", loops);
        self.assume(
            "No messages are known inside these, so they send none",
            empty,
        );
        self.assume(
            "A message between participants of the same name is that peer's own step",
            soliloquies,
        );
        let multiple = multiple
            .into_iter()
            .map(|name| format!("\"{name}\""))
            .collect();
        self.assume("A participant with several instances is one peer", multiple);
    }
}
