//! One choreography of a file, with its events numbered.

use crate::compile::scopes;
use faultline_bpmn::{Model, NodeId, ProcessId};
use faultline_check::equivalence::{Action, Dependencies, Meter, TraceView};
use faultline_check::net::{
    Element, ElementId, ElementKind, Label, Net, Phase, PlaceId, TransitionId,
};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::ops::Range;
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
    /// `net` is that of the whole file.
    pub fn new(model: &Model, net: &Net, process: ProcessId) -> Self {
        let drawn = &model.processes[process];
        let title = if drawn.name.is_empty() {
            &drawn.id
        } else {
            &drawn.name
        };
        let mut choreography = Self {
            id: drawn.id.clone(),
            title: title.clone(),
            process,
            dependencies: Dependencies::new(Rc::new(started_alone(model, net, process))),
            peers: IndexSet::new(),
            events: IndexSet::new(),
            actions: IndexVec::new(),
        };
        let nodes = model.nodes.iter_enumerated();
        let nodes = nodes.map(|(id, node)| (node.id.as_str(), id)).collect();
        for transition in &net.transitions {
            let label = &transition.label;
            let mut action = None;
            if let Some(message) = net.exchange(label)
                && is_node_of(model, outermost_node(net, label, &nodes), process)
            {
                action = choreography.add_event(net, &net.elements[message]);
            }
            choreography.actions.push(action);
        }
        choreography
    }

    fn add_event(&mut self, net: &Net, message: &Element) -> Option<Action> {
        let (source, target) = message.ends?;
        let (sender, _) = self.peers.insert_full(net.elements[source].name.clone());
        let (receiver, _) = self.peers.insert_full(net.elements[target].name.clone());
        let (action, _) = self.events.insert_full(MessageEvent {
            sender,
            receiver,
            message: message.name.clone(),
        });
        Some(action as Action)
    }

    /// The action of each event.
    pub(crate) fn alphabet(&self) -> Range<Action> {
        0..self.events.len() as Action
    }

    pub fn net(&self) -> &Rc<Net> {
        &self.dependencies.net
    }

    pub fn event(&self, action: Action) -> &MessageEvent {
        &self.events[action as usize]
    }

    /// The choreography as one peer sees it, or without one, all of it.
    pub fn view<'a>(&self, peer: Option<usize>, meter: &'a Meter<'a>) -> TraceView<'a> {
        self.view_of(meter, |event| peer.is_none_or(|peer| event.involves(peer)))
    }

    /// The choreography with all other events hidden.
    pub(crate) fn view_of<'a>(
        &self,
        meter: &'a Meter<'a>,
        is_seen: impl Fn(&MessageEvent) -> bool,
    ) -> TraceView<'a> {
        let actions = self.actions.iter();
        let seen = actions.map(|action| action.filter(|&action| is_seen(self.event(action))));
        TraceView::new(&self.dependencies, seen.collect(), meter)
    }

    /// As `sender_receiver_message`.
    pub fn event_name(&self, action: Action) -> String {
        let event = self.event(action);
        let sender = &self.peers[event.sender];
        let receiver = &self.peers[event.receiver];
        format!("{sender}_{receiver}_{}", event.message)
    }

    pub fn event_names(&self) -> Vec<String> {
        self.alphabet()
            .map(|action| self.event_name(action))
            .collect()
    }

    /// The first task with this event.
    pub fn task(&self, action: Action) -> Option<ElementId> {
        let transition = self.actions.position(|&shown| shown == Some(action))?;
        Some(self.net().transitions[transition].label.element)
    }
}

/// The model's nodes are the first elements of its net.
fn is_node_of(model: &Model, element: ElementId, process: ProcessId) -> bool {
    let node = model.nodes.get(element.index());
    node.is_some_and(|node| node.process == process)
}

/// The outermost call or repeated scope around a step, or else the step's own node.
fn outermost_node(net: &Net, label: &Label, nodes: &FxHashMap<&str, NodeId>) -> ElementId {
    let scope = scopes(&net.instances[label.instance]).next();
    match scope.and_then(|id| nodes.get(id)) {
        Some(node) => ElementId::new(node.index()),
        None => label.element,
    }
}

/// The net in which the other choreographies of the file get no token.
fn started_alone(model: &Model, net: &Net, process: ProcessId) -> Net {
    let is_kept = |place: PlaceId| {
        let element = net.places[place].element;
        net.elements[element].kind == ElementKind::Variable || is_node_of(model, element, process)
    };
    let mut alone = net.clone();
    for (place, tokens) in alone.initial.iter_mut_enumerated() {
        if !is_kept(place) {
            *tokens = 0;
        }
    }
    for transition in &mut alone.transitions {
        if transition.label.phase == Phase::Setup {
            transition.effects.retain(|effect| is_kept(effect.place));
        }
    }
    alone
}
