//! One choreography of a file, with its events numbered.

use super::events::scopes;
use faultline_bpmn::{Model, ProcessId};
use faultline_check::equivalence::{Action, Dependencies, Meter, TraceView};
use faultline_check::net::{ElementId, ElementKind, Net, PlaceId, TransitionId};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Sender and receiver are positions among [`Choreography::peers`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MessageEvent {
    pub sender: usize,
    pub receiver: usize,
    pub message: String,
}

impl MessageEvent {
    pub fn involves(&self, peer: usize) -> bool {
        self.sender == peer || self.receiver == peer
    }
}

pub struct Choreography {
    pub id: String,
    /// Its name, or else its id.
    pub title: String,
    pub process: ProcessId,
    /// The net of the whole file, in which nothing else starts. So its runs are runs of the file's
    /// net too.
    pub dependencies: Rc<Dependencies>,
    pub peers: IndexSet<String>,
    /// An event's position is its action.
    pub events: IndexSet<MessageEvent>,
    pub actions: IndexVec<TransitionId, Option<Action>>,
}

impl Choreography {
    pub fn new(model: &Model, net: &Net, process: ProcessId) -> Self {
        let elements = &net.elements;
        let nodes: FxHashMap<&str, usize> = model
            .nodes
            .iter()
            .enumerate()
            .map(|(at, it)| (&*it.id, at))
            .collect();
        let is_own = |node: usize| {
            model
                .nodes
                .get(node)
                .is_some_and(|node| node.process == process)
        };
        let (mut peers, mut events) = (IndexSet::new(), IndexSet::new());
        let mut actions = IndexVec::new();
        for label in net.transitions.iter().map(|transition| &transition.label) {
            let outermost = scopes(&net.instances[label.instance])
                .next()
                .and_then(|id| nodes.get(id).copied());
            let message = net
                .exchange(label)
                .filter(|_| is_own(outermost.unwrap_or(label.element.index())));
            actions.push(
                message
                    .map(|message| &elements[message])
                    .and_then(|message| {
                        let mut peer =
                            |pool: ElementId| peers.insert_full(elements[pool].name.clone()).0;
                        let (sender, receiver) =
                            message.ends.map(|(from, to)| (peer(from), peer(to)))?;
                        Some(
                            events
                                .insert_full(MessageEvent {
                                    sender,
                                    receiver,
                                    message: message.name.clone(),
                                })
                                .0 as Action,
                        )
                    }),
            );
        }
        let stays = |place: PlaceId| {
            let element = net.places[place].element;
            elements[element].kind == ElementKind::Variable || is_own(element.index())
        };
        let mut alone = net.clone();
        alone
            .initial
            .iter_mut_enumerated()
            .filter(|(place, _)| !stays(*place))
            .for_each(|(_, value)| *value = 0);
        for setup in alone
            .transitions
            .iter_mut()
            .filter(|it| it.label.phase == faultline_check::net::Phase::Setup)
        {
            setup.effects.retain(|effect| stays(effect.place));
        }
        let (id, name) = (
            model.processes[process].id.clone(),
            &model.processes[process].name,
        );
        let title = if name.is_empty() { &id } else { name }.clone();
        Self {
            id,
            title,
            process,
            dependencies: Dependencies::new(Rc::new(alone)),
            peers,
            events,
            actions,
        }
    }

    pub fn net(&self) -> &Rc<Net> {
        &self.dependencies.net
    }

    pub fn event(&self, action: Action) -> &MessageEvent {
        &self.events[action as usize]
    }

    /// The choreography as one peer sees it, or without one, all of it.
    pub fn view<'a>(&self, peer: Option<usize>, meter: &'a Meter<'a>) -> TraceView<'a> {
        let is_seen = |&action: &Action| peer.is_none_or(|peer| self.event(action).involves(peer));
        TraceView::new(
            &self.dependencies,
            self.actions
                .iter()
                .map(|action| action.filter(is_seen))
                .collect(),
            meter,
        )
    }

    /// As `sender_receiver_message`.
    pub fn event_name(&self, action: Action) -> String {
        let MessageEvent {
            sender,
            receiver,
            message,
        } = self.event(action);
        format!(
            "{}_{}_{message}",
            self.peers[*sender], self.peers[*receiver]
        )
    }

    pub fn event_names(&self) -> Vec<String> {
        (0..self.events.len() as Action)
            .map(|action| self.event_name(action))
            .collect()
    }

    /// The first task with this event.
    pub fn task(&self, action: Action) -> Option<ElementId> {
        let transition = self.actions.position(|&shown| shown == Some(action))?;
        Some(self.net().transitions[transition].label.element)
    }
}
