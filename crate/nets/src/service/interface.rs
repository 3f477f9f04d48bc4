//! A net seen as a service: its channels, and what each transition does on them.

use crate::petri::{self, InterfaceArcs, OpenModel, PetriNet, PlaceKind};
use faultline_base::graph::Numbering;
use faultline_base::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::analysis::without_unseen_replicas;
use faultline_check::engine::Budget;
use faultline_check::net::{Direction, ElementId, Guard, Label, Net, PlaceId, TransitionId};
use faultline_executor::Executor;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

/// An index into the channels of a service, or the labels of a guideline. It stands both for a
/// channel and for the one thing that a partner can do on it.
pub type EventId = u16;

/// What the partner does on a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventKind {
    Receive,
    Send,
    /// Both sides take a step together.
    Synchronize,
}

impl EventKind {
    pub fn sign(self) -> char {
        match self {
            Self::Receive => '?',
            Self::Send => '!',
            Self::Synchronize => '#',
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Receive => "receive",
            Self::Send => "send",
            Self::Synchronize => "join in",
        }
    }

    /// What the other side does on the same channel.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Receive => Self::Send,
            Self::Send => Self::Receive,
            Self::Synchronize => Self::Synchronize,
        }
    }

    /// The channel as a place of the side that has this event.
    pub(super) fn place_kind(self) -> PlaceKind {
        match self {
            Self::Receive => PlaceKind::Input,
            Self::Send => PlaceKind::Output,
            Self::Synchronize => PlaceKind::Synchronous,
        }
    }
}

/// An event as files and pictures name it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EventLabel {
    pub name: String,
    pub kind: EventKind,
}

impl EventLabel {
    /// Such as `!order`.
    pub fn signed(&self) -> String {
        format!("{}{}", self.kind.sign(), self.name)
    }

    /// Such as `send "order"`.
    pub fn describe(&self) -> String {
        format!("{} \"{}\"", self.kind.verb(), self.name)
    }
}

#[derive(Clone, Debug)]
pub struct ServiceChannel {
    /// Distinct within the service.
    pub name: String,
    /// The partner's event.
    pub kind: EventKind,
    /// The message flows or interface places that it stands for.
    pub elements: Vec<ElementId>,
    /// The messages that wait on it at the start.
    pub initial: u32,
}

impl ServiceChannel {
    fn label(&self) -> EventLabel {
        EventLabel {
            name: self.name.clone(),
            kind: self.kind,
        }
    }
}

/// What one step of the service does on the channels. A channel is listed once per message, in
/// ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exchange {
    pub takes: Vec<EventId>,
    pub gives: Vec<EventId>,
    pub synchronizes: Option<EventId>,
}

/// An index into the distinct exchanges of a service.
pub type ExchangeId = u32;

/// The exchange of a step that touches no channel.
pub const SILENT: ExchangeId = 0;

impl Exchange {
    pub fn needs_partner(&self) -> bool {
        !self.takes.is_empty() || self.synchronizes.is_some()
    }

    /// What the step needs of the partner.
    pub fn awaited(&self) -> impl Iterator<Item = EventId> + '_ {
        self.takes.iter().chain(&self.synchronizes).copied()
    }

    /// The events of a partner that serves this step, in the order in which they happen.
    pub(super) fn events(&self) -> impl Iterator<Item = EventId> + '_ {
        self.awaited().chain(self.gives.iter().copied())
    }
}

pub struct Service {
    /// The service alone, in a world that always sends and takes everything.
    pub net: Rc<Net>,
    pub data: Data,
    /// Ordered by their kinds.
    pub channels: Vec<ServiceChannel>,
    pub assumptions: Vec<String>,
    pub(super) exchanges: Vec<Exchange>,
    pub(super) exchange_ids: IndexVec<TransitionId, ExchangeId>,
    /// What a final state needs besides being at rest.
    pub(super) has_begun: Guard,
}

impl Service {
    /// A compiled Petri net, with its interface places as the channels.
    pub fn of_net(net: Rc<Net>) -> Result<Self> {
        let channels = net.channels.iter().map(|channel| ServiceChannel {
            name: net.elements[channel.element].name.clone(),
            kind: match channel.direction {
                Direction::Input => EventKind::Send,
                Direction::Output => EventKind::Receive,
                Direction::Synchronous => EventKind::Synchronize,
            },
            elements: vec![channel.element],
            initial: channel.initial,
        });
        let channels = channels.collect();
        Self::new(net, Data::default(), channels, |label| {
            label.receives.clone()
        })
    }

    /// `taken_messages` tells which messages a step takes.
    pub(super) fn new(
        net: Rc<Net>,
        data: Data,
        mut channels: Vec<ServiceChannel>,
        taken_messages: impl Fn(&Label) -> Vec<ElementId>,
    ) -> Result<Self> {
        if channels.len() >= usize::from(EventId::MAX) {
            let most = EventId::MAX - 1;
            return Err(Error::new(format!(
                "A service can have at most {most} channels."
            )));
        }
        channels.sort_by_key(|channel| channel.kind);
        let mut event_of = FxHashMap::default();
        for (event, channel) in (0..EventId::MAX).zip(&channels) {
            event_of.extend(channel.elements.iter().map(|&element| (element, event)));
        }
        let events_of = |elements: &[ElementId]| {
            let known = elements.iter().filter_map(|element| event_of.get(element));
            let mut events: Vec<EventId> = known.copied().collect();
            events.sort_unstable();
            events
        };

        let mut exchanges = Numbering::starting_at(Exchange::default());
        let mut exchange_ids = IndexVec::new();
        for transition in &net.transitions {
            let label = &transition.label;
            let synchronous = events_of(&label.meets);
            if synchronous.len() > 1 {
                let name = &net.elements[label.element].phrase;
                return Err(Error::new(format!(
                    "The step {name} has several synchronous labels. It can have one."
                )));
            }
            let exchange = Exchange {
                takes: events_of(&taken_messages(label)),
                gives: events_of(&label.sends),
                synchronizes: synchronous.first().copied(),
            };
            exchange_ids.push(exchanges.number(exchange) as ExchangeId);
        }
        Ok(Self {
            net,
            data,
            channels,
            assumptions: Vec::new(),
            exchanges: Vec::from_iter(exchanges.into_keys()),
            exchange_ids,
            has_begun: Guard::TRUE,
        })
    }

    /// The same service to a partner, with only a few of the instances and side paths that never
    /// talk to one.
    pub fn without_silent_replicas(self) -> Self {
        let mut talkers = FxHashSet::default();
        for (transition, &exchange) in self.net.transitions.iter().zip(&self.exchange_ids) {
            if exchange != SILENT {
                talkers.insert(transition.label.element);
            }
        }
        let net = without_unseen_replicas(&self.net, |transition| {
            talkers.contains(&transition.label.element)
        });
        Self { net, ..self }
    }

    /// An open place/transition net with the same states and steps.
    pub fn to_petri(&self, budget: &Budget) -> Result<PetriNet> {
        let interface = self.channels.iter().map(|channel| {
            let kind = match channel.kind {
                EventKind::Send => PlaceKind::Input,
                EventKind::Receive | EventKind::Synchronize => PlaceKind::Output,
            };
            (channel.name.as_str(), kind)
        });
        let places = |events: &[EventId]| -> Vec<PlaceId> {
            events
                .iter()
                .map(|&event| PlaceId::new(event.into()))
                .collect()
        };
        let arcs = self.net.transitions.indices().map(|transition| {
            let exchange = self.exchange(transition);
            InterfaceArcs {
                consumes: places(&exchange.takes),
                produces: places(&exchange.gives),
            }
        });
        let model = OpenModel {
            net: &self.net,
            data: &self.data,
            interface: interface.collect(),
            interface_arcs: arcs.collect(),
        };
        petri::flatten(&model, budget)
    }

    pub fn executor(&self) -> Executor<'_> {
        Executor::new(&self.net, &self.data)
    }

    pub fn events(&self) -> Range<EventId> {
        0..self.channels.len() as EventId
    }

    pub fn labels(&self) -> Vec<EventLabel> {
        self.channels.iter().map(ServiceChannel::label).collect()
    }

    pub fn channel(&self, event: EventId) -> &ServiceChannel {
        &self.channels[usize::from(event)]
    }

    pub fn exchange(&self, transition: TransitionId) -> &Exchange {
        &self.exchanges[self.exchange_ids[transition] as usize]
    }

    pub fn kind(&self, event: EventId) -> EventKind {
        self.channel(event).kind
    }

    /// The channel's name in quotes.
    pub(super) fn quoted(&self, event: EventId) -> String {
        format!("\"{}\"", self.channel(event).name)
    }

    /// Such as `send "Order"`.
    pub(super) fn describe(&self, event: EventId) -> String {
        self.channel(event).label().describe()
    }

    pub(super) fn element_id(&self, element: ElementId) -> String {
        self.net.elements[element].id.clone()
    }
}
