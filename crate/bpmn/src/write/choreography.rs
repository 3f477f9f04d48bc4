//! What a written choreography has beyond a process: participants, and the messages of its tasks.

use crate::{ActivityKind, ExchangedMessage, Model, Node, NodeId, ProcessId, Repeat};
use faultline_base::graph::reachable;
use faultline_base::xml::{Ids, Markup};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// The ids that one choreography's activities refer to.
#[derive(Default)]
pub(super) struct ChoreographyIds<'a> {
    /// By the participant's name.
    participants: IndexMap<&'a str, String>,
    /// By the task's id.
    message_flows: FxHashMap<&'a str, Vec<String>>,
}

/// The XML of a choreography activity, apart from what every flow node has.
pub(super) struct ChoreographyActivity {
    pub tag: &'static str,
    pub attributes: [(&'static str, String); 3],
    /// Child elements, each with the id that it holds.
    pub references: Vec<(&'static str, String)>,
}

fn messages(node: &Node) -> &[ExchangedMessage] {
    node.activity().map_or(&[], |activity| &activity.exchange)
}

pub(super) fn is_choreography(model: &Model) -> bool {
    let mut activities = model.nodes.iter().filter_map(Node::activity);
    activities.any(|activity| !activity.exchange.is_empty() || !activity.participants.is_empty())
}

/// The names of those who take part in the node, or in anything that it holds or calls. The
/// initiator is first.
fn participants(model: &Model, node: NodeId) -> IndexSet<&str> {
    let contents = |outer: NodeId| {
        let inner = match model.nodes[outer].activity_kind() {
            Some(ActivityKind::Call(Some(callee))) => &model.processes[callee].children,
            _ => &model.nodes[outer].children,
        };
        inner.iter().copied()
    };
    let mut names = IndexSet::new();
    for inner in reachable([node], contents) {
        let Some(activity) = model.nodes[inner].activity() else {
            continue;
        };
        let ends = activity.exchange.iter().flat_map(|message| &message.ends);
        names.extend(activity.participants.iter().chain(ends).map(String::as_str));
    }
    names
}

impl<'a> ChoreographyIds<'a> {
    /// Writes the participants and message flows of one choreography.
    pub fn write(out: &mut Markup, ids: &mut Ids, model: &'a Model, process: ProcessId) -> Self {
        let mut written = Self::default();
        let all_nodes = model.nodes.iter_enumerated();
        let nodes = Vec::from_iter(all_nodes.filter(|(_, node)| node.process == process));
        for name in nodes.iter().flat_map(|&(id, _)| participants(model, id)) {
            if !written.participants.contains_key(name) {
                let id = ids.fresh(&format!("Participant_{name}"));
                out.empty("participant", &[("id", &id), ("name", name)]);
                written.participants.insert(name, id);
            }
        }
        for (_, node) in nodes {
            for message in messages(node) {
                let id = ids.fresh("MessageFlow");
                let [sender, receiver] = &message.ends;
                let head = [
                    ("id", &*id),
                    ("name", &message.name),
                    ("sourceRef", &written.participants[&**sender]),
                    ("targetRef", &written.participants[&**receiver]),
                ];
                out.empty("messageFlow", &head);
                written.message_flows.entry(&node.id).or_default().push(id);
            }
        }
        written
    }

    pub fn activity(&self, model: &Model, id: NodeId) -> ChoreographyActivity {
        let node = &model.nodes[id];
        let (tag, callee) = match node.activity_kind() {
            Some(ActivityKind::Call(Some(callee))) => {
                ("callChoreography", model.processes[callee].id.clone())
            }
            _ if messages(node).is_empty() => ("subChoreography", String::new()),
            _ => ("choreographyTask", String::new()),
        };
        let loop_type = match node.repeat() {
            Repeat::Once => "",
            Repeat::Loop { .. } => "Standard",
            Repeat::MultiInstance { sequential, .. } if sequential => "MultiInstanceSequential",
            Repeat::MultiInstance { .. } => "MultiInstanceParallel",
        };
        let mut references = Vec::new();
        for name in participants(model, id) {
            references.push(("participantRef", self.participants[name].clone()));
        }
        let initiator = references.first().map(|(_, id)| id.clone());
        for flow in self.message_flows.get(&*node.id).into_iter().flatten() {
            references.push(("messageFlowRef", flow.clone()));
        }
        ChoreographyActivity {
            tag,
            attributes: [
                ("initiatingParticipantRef", initiator.unwrap_or_default()),
                ("calledChoreographyRef", callee),
                ("loopType", loop_type.to_owned()),
            ],
            references,
        }
    }
}
