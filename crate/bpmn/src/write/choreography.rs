//! What a written choreography has beyond a process: participants, and the messages of its tasks.

use crate::{ActivityKind, ExchangedMessage, Model, Node, NodeId, ProcessId, Repeat};
use faultline_base::xml::{Ids, Markup};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// The ids that one choreography's activities refer to.
#[derive(Default)]
pub(super) struct Playbill<'a> {
    participants: IndexMap<&'a str, String>,
    /// By the task's id.
    flows: FxHashMap<&'a str, Vec<String>>,
}

/// How an activity is written.
pub(super) struct Form {
    pub tag: &'static str,
    pub attributes: [(&'static str, String); 3],
    /// Child elements, each with its text.
    pub references: Vec<(&'static str, String)>,
}

fn exchange(node: &Node) -> &[ExchangedMessage] {
    node.activity().map_or(&[], |activity| &activity.exchange)
}

pub(super) fn is_choreography(model: &Model) -> bool {
    model
        .nodes
        .iter()
        .filter_map(Node::activity)
        .any(|it| !it.exchange.is_empty() || !it.participants.is_empty())
}

/// Those who take part in the node or in anything inside it, the initiator first.
fn members<'a>(model: &'a Model, node: &'a Node) -> IndexSet<&'a str> {
    let (mut inside, mut found, mut next) =
        (IndexSet::<NodeId>::new(), IndexSet::new(), Some(node));
    for visited in 0.. {
        let Some(node) = next else { break };
        found.extend(
            node.activity()
                .into_iter()
                .flat_map(|it| &it.participants)
                .map(String::as_str),
        );
        found.extend(
            exchange(node)
                .iter()
                .flat_map(|said| &said.ends)
                .map(String::as_str),
        );
        inside.extend(match node.activity_kind() {
            Some(ActivityKind::Call(Some(callee))) => &model.processes[callee].children,
            _ => &node.children,
        });
        next = inside.get_index(visited).map(|&inner| &model.nodes[inner]);
    }
    found
}

impl<'a> Playbill<'a> {
    /// Writes the participants and message flows of one choreography.
    pub fn write(out: &mut Markup, ids: &mut Ids, model: &'a Model, process: ProcessId) -> Self {
        let (mut bill, nodes) = (
            Self::default(),
            model.nodes.iter().filter(|node| node.process == process),
        );
        for name in nodes.clone().flat_map(|node| members(model, node)) {
            bill.participants
                .entry(name)
                .or_insert_with(|| ids.fresh(&format!("Participant_{name}")));
        }
        bill.participants
            .iter()
            .for_each(|(name, id)| out.empty("participant", &[("id", id), ("name", name)]));
        for (node, said) in
            nodes.flat_map(|node| exchange(node).iter().map(move |said| (node, said)))
        {
            let (id, [from, to]) = (
                ids.fresh("MessageFlow"),
                said.ends.each_ref().map(|it| &bill.participants[&**it]),
            );
            out.empty(
                "messageFlow",
                &[
                    ("id", &id),
                    ("name", &said.name),
                    ("sourceRef", from),
                    ("targetRef", to),
                ],
            );
            bill.flows.entry(&node.id).or_default().push(id);
        }
        bill
    }

    pub fn activity(&self, model: &Model, node: &Node) -> Form {
        let members: Vec<String> = members(model, node)
            .iter()
            .map(|name| self.participants[name].clone())
            .collect();
        let (tag, callee) = match node.activity_kind() {
            Some(ActivityKind::Call(Some(callee))) => {
                ("callChoreography", model.processes[callee].id.clone())
            }
            _ if exchange(node).is_empty() => ("subChoreography", String::new()),
            _ => ("choreographyTask", String::new()),
        };
        let repeat = match node
            .activity()
            .map_or(Repeat::Once, |activity| activity.repeat)
        {
            Repeat::Once => "",
            Repeat::Loop { .. } => "Standard",
            Repeat::MultiInstance {
                sequential: true, ..
            } => "MultiInstanceSequential",
            Repeat::MultiInstance { .. } => "MultiInstanceParallel",
        };
        let initiator = members.first().cloned().unwrap_or_default();
        let flows = self
            .flows
            .get(&*node.id)
            .into_iter()
            .flatten()
            .map(|flow| ("messageFlowRef", flow.clone()));
        Form {
            tag,
            attributes: [
                ("initiatingParticipantRef", initiator),
                ("calledChoreographyRef", callee),
                ("loopType", repeat.to_owned()),
            ],
            references: members
                .into_iter()
                .map(|id| ("participantRef", id))
                .chain(flows)
                .collect(),
        }
    }
}
