//! A partner's automaton as a BPMN process: a node for each action, and gateways where a state has
//! several.
//!
//! A sender sends on all of its message flows, so each message can have only one receiving event.
//! What follows that event may depend on the state in which the partner took the message. Such a
//! state is a *milestone*: it sets a variable to its number, which a gateway after the event reads.

use crate::service::automaton::ServiceAutomaton;
use crate::service::{EventId, EventKind};
use faultline_base::xml::Ids;
use faultline_bpmn::data::{Assignment, DeclaredVariable};
use faultline_bpmn::{
    Activity, ActivityKind, EventPosition, FlowId, Gateway, Model, NodeId, NodeKind, Process,
    ProcessId, Trigger,
};
use indexmap::IndexMap;
use std::collections::BTreeSet;

pub struct PartnerProcess {
    /// It has only this process.
    pub model: Model,
    pub id: ProcessId,
    /// Each node at which message flows end, with the name of their channel.
    message_ends: Vec<(NodeId, String)>,
    variable: String,
    /// The event that marks each milestone. Their numbers count from 1.
    milestones: Vec<NodeId>,
}

/// One thing that the partner can do in a state. It is drawn once, however many states have it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Action {
    Send { message: EventId, target: u32 },
    Receive(EventId),
    End,
}

/// The states that one message leads to, each with the states in which it is received.
type Sequels = IndexMap<u32, Vec<u32>>;

struct Builder<'a> {
    partner: &'a ServiceAutomaton,
    ids: &'a mut Ids,
    process: PartnerProcess,
    sequels: IndexMap<EventId, Sequels>,
    /// Ascending.
    milestone_states: Vec<u32>,
    action_nodes: IndexMap<Action, NodeId>,
}

impl PartnerProcess {
    /// The partner must have neither silent nor synchronous steps.
    pub fn new(partner: &ServiceAutomaton, variable: String, ids: &mut Ids) -> Self {
        let mut model = Model::default();
        let id = model.processes.push(Process {
            id: ids.fresh("Partner_process"),
            ..Process::default()
        });
        let sequels = sequels(partner);
        let builder = Builder {
            partner,
            ids,
            process: Self {
                model,
                id,
                message_ends: Vec::new(),
                variable,
                milestones: Vec::new(),
            },
            milestone_states: milestone_states(&sequels),
            sequels,
            action_nodes: IndexMap::new(),
        };
        builder.build()
    }

    pub fn node_ids_on(&self, channel: &str) -> impl Iterator<Item = String> {
        let ends = self
            .message_ends
            .iter()
            .filter(move |(_, name)| name == channel);
        ends.map(|&(node, _)| self.model.nodes[node].id.clone())
    }

    /// The variable, if any flow has a condition.
    pub fn declaration(&self) -> Option<DeclaredVariable> {
        if self.model.flows.iter().all(|flow| flow.condition.is_none()) {
            return None;
        }
        let assignments = (1u32..)
            .zip(&self.milestones)
            .map(|(number, &event)| Assignment {
                by: self.model.nodes[event].id.clone(),
                to: number.to_string(),
            });
        Some(DeclaredVariable {
            name: self.variable.clone(),
            values: format!("0..{}", self.milestones.len()),
            first: "0".to_owned(),
            sets: assignments.collect(),
        })
    }
}

/// For each message that the partner receives.
fn sequels(partner: &ServiceAutomaton) -> IndexMap<EventId, Sequels> {
    let mut all: IndexMap<EventId, Sequels> = IndexMap::new();
    for (source, state) in (0..).zip(&partner.states) {
        for (event, target) in state.event_edges() {
            if partner.label(event).kind == EventKind::Receive {
                all.entry(event)
                    .or_default()
                    .entry(target)
                    .or_default()
                    .push(source);
            }
        }
    }
    all
}

fn milestone_states(all: &IndexMap<EventId, Sequels>) -> Vec<u32> {
    let ambiguous = all.values().filter(|sequels| sequels.len() > 1);
    let states: BTreeSet<u32> = ambiguous
        .flat_map(Sequels::values)
        .flatten()
        .copied()
        .collect();
    Vec::from_iter(states)
}

fn plain_event(position: EventPosition) -> NodeKind {
    NodeKind::event(position, Vec::new())
}

fn message_event(position: EventPosition) -> NodeKind {
    NodeKind::event(position, vec![Trigger::Message(None)])
}

const CHOICE: NodeKind = NodeKind::Gateway(Gateway::Exclusive);
const RACE: NodeKind = NodeKind::Gateway(Gateway::EventBased {
    instantiate: false,
    parallel: false,
});

impl Builder<'_> {
    fn build(mut self) -> PartnerProcess {
        let start = self.start();
        let states = 0..self.partner.states.len() as u32;
        let entries: Vec<NodeId> = states.map(|state| self.state(state)).collect();
        self.connect(start, entries[0]);
        for (action, node) in std::mem::take(&mut self.action_nodes) {
            match action {
                Action::Send { target, .. } => {
                    self.connect(node, entries[target as usize]);
                }
                Action::Receive(message) => self.continue_after_receive(node, message, &entries),
                Action::End => {}
            }
        }
        self.process
    }

    fn node(&mut self, kind: NodeKind, name: &str) -> NodeId {
        let PartnerProcess {
            model, id: process, ..
        } = &mut self.process;
        let id = self
            .ids
            .fresh(&format!("Partner_{}", model.nodes.len() + 1));
        model.add_standard_node(id, name, kind, *process)
    }

    fn connect(&mut self, source: NodeId, target: NodeId) -> FlowId {
        self.process
            .model
            .connect(self.ids.fresh("Partner_flow"), source, target)
    }

    fn connect_if(&mut self, source: NodeId, target: NodeId, name: String, condition: &str) {
        let flow = self.connect(source, target);
        let flow = &mut self.process.model.flows[flow];
        flow.name = name;
        flow.condition = Some(format!("${{{condition}}}"));
    }

    /// Adds a node that follows another.
    fn append(&mut self, previous: NodeId, kind: NodeKind, name: &str) -> NodeId {
        let node = self.node(kind, name);
        self.connect(previous, node);
        node
    }

    /// The node that the first state follows.
    ///
    /// Messages that the partner never sends start at an event that is never reached. From the
    /// pool's border they could come at any time.
    fn start(&mut self) -> NodeId {
        let start = self.node(plain_event(EventPosition::Start), "");
        let partner = self.partner;
        let edges = partner.states.iter().flat_map(|state| state.event_edges());
        let used: BTreeSet<EventId> = edges.map(|(event, _)| event).collect();
        let unsent: Vec<&String> = (0..)
            .zip(&partner.labels)
            .filter(|(event, label)| label.kind == EventKind::Send && !used.contains(event))
            .map(|(_, label)| &label.name)
            .collect();
        if unsent.is_empty() {
            return start;
        }
        let choice = self.append(start, CHOICE, "");
        let sender = self.node(message_event(EventPosition::End), "Never sent");
        for channel in unsent {
            self.process.message_ends.push((sender, channel.clone()));
        }
        self.connect_if(choice, sender, "never".to_owned(), "false");
        choice
    }

    fn milestone_number(&self, state: u32) -> Option<usize> {
        Some(self.milestone_states.binary_search(&state).ok()? + 1)
    }

    /// Draws the state up to its actions, and returns the node at which it begins.
    fn state(&mut self, state: u32) -> NodeId {
        let milestone = self
            .milestone_number(state)
            .map(|number| self.node(plain_event(EventPosition::Throw), &format!("Step {number}")));
        let entry = match self.actions(state)[..] {
            [only] => self.action_node(only),
            ref several => self.gateway(several),
        };
        let Some(milestone) = milestone else {
            return entry;
        };
        self.process.milestones.push(milestone);
        self.connect(milestone, entry);
        milestone
    }

    fn actions(&self, state: u32) -> Vec<Action> {
        let state = &self.partner.states[state as usize];
        let mut actions = Vec::new();
        for (message, target) in state.event_edges() {
            actions.push(match self.partner.label(message).kind {
                EventKind::Receive => Action::Receive(message),
                _ => Action::Send { message, target },
            });
        }
        if state.is_final {
            actions.push(Action::End);
        }
        actions
    }

    /// A partner that may also act by itself must go on listening until it does. So its own actions
    /// follow a timer, which races the messages.
    fn gateway(&mut self, actions: &[Action]) -> NodeId {
        let is_receive = |action: &Action| matches!(action, Action::Receive(_));
        let own_count = actions.iter().filter(|action| !is_receive(action)).count();
        let listens = own_count < actions.len();
        let gateway = self.node(if listens { RACE } else { CHOICE }, "");
        let mut decider = gateway;
        if listens && own_count > 0 {
            let timer = NodeKind::event(EventPosition::Catch, vec![Trigger::Timer]);
            decider = self.append(gateway, timer, "Any time");
            if own_count > 1 {
                decider = self.append(decider, CHOICE, "");
            }
        }
        for action in actions {
            let node = self.action_node(*action);
            self.connect(if is_receive(action) { gateway } else { decider }, node);
        }
        gateway
    }

    fn action_node(&mut self, action: Action) -> NodeId {
        if let Some(&known) = self.action_nodes.get(&action) {
            return known;
        }
        let node = match action {
            Action::Send { message, .. } => {
                let task = Activity {
                    kind: ActivityKind::Send,
                    ..Activity::default()
                };
                self.message_node(message, NodeKind::Activity(task), |name| {
                    format!("Send {name}")
                })
            }
            Action::Receive(message) => {
                let event = message_event(EventPosition::Catch);
                self.message_node(message, event, |name| format!("{name} received"))
            }
            Action::End => self.node(plain_event(EventPosition::End), "Done"),
        };
        self.action_nodes.insert(action, node);
        node
    }

    fn message_node(
        &mut self,
        message: EventId,
        kind: NodeKind,
        title: fn(&str) -> String,
    ) -> NodeId {
        let channel = &self.partner.label(message).name;
        let node = self.node(kind, &title(channel));
        self.process.message_ends.push((node, channel.clone()));
        node
    }

    /// `entries` has the node at which each state begins.
    fn continue_after_receive(&mut self, event: NodeId, message: EventId, entries: &[NodeId]) {
        let sequels = Vec::from_iter(self.sequels[&message].clone());
        if let [(only, _)] = sequels[..] {
            self.connect(event, entries[only as usize]);
            return;
        }
        let choice = self.append(event, CHOICE, "Last step?");
        for (target, sources) in sequels {
            let numbers = sources
                .iter()
                .filter_map(|&state| self.milestone_number(state));
            let numbers: Vec<String> = numbers.map(|number| number.to_string()).collect();
            let variable = &self.process.variable;
            let tests = numbers
                .iter()
                .map(|number| format!("{variable} == {number}"));
            let condition = Vec::from_iter(tests).join(" || ");
            self.connect_if(
                choice,
                entries[target as usize],
                numbers.join(", "),
                &condition,
            );
        }
    }
}
