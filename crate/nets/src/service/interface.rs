//! A net seen as a service: its channels, and what each transition does on them.

use faultline_base::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::analysis::without_unseen_replicas;
use faultline_check::net::{Direction, ElementId, Guard, Label, Net, TransitionId};
use faultline_executor::Executor;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;

/// An index into the channels of a service, or the events of a guideline. A channel has one event:
/// the partner's.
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
        ['?', '!', '#'][self as usize]
    }

    pub fn verb(self) -> &'static str {
        ["receive", "send", "join in"][self as usize]
    }

    /// What the other side does meanwhile.
    pub fn mirrored(self) -> Self {
        [Self::Send, Self::Receive, Self::Synchronize][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct ServiceChannel {
    /// Distinct within the service.
    pub name: String,
    pub kind: EventKind,
    /// The message flows or interface places that it stands for.
    pub elements: Vec<ElementId>,
    /// The messages that wait on it at the start.
    pub initial: u32,
}

/// What one step of the service does on the channels. A channel is listed once per message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exchange {
    pub takes: Vec<EventId>,
    pub gives: Vec<EventId>,
    pub meets: Option<EventId>,
}

impl Exchange {
    /// The index of the exchange that does nothing.
    pub const SILENT: u32 = 0;

    pub fn needs_partner(&self) -> bool {
        !self.takes.is_empty() || self.meets.is_some()
    }
}

pub struct Service {
    /// The service alone, in a world that always sends and takes everything.
    pub net: Rc<Net>,
    pub data: Data,
    /// Ordered by their acts.
    pub channels: Vec<ServiceChannel>,
    pub exchanges: Vec<Exchange>,
    pub exchange_of: IndexVec<TransitionId, u32>,
    pub assumptions: Vec<String>,
    /// What a final state needs besides being at rest.
    pub(super) begun: Guard,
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

    /// `awaited` tells which messages a step takes.
    pub(super) fn new(
        net: Rc<Net>,
        data: Data,
        mut channels: Vec<ServiceChannel>,
        awaited: impl Fn(&Label) -> Vec<ElementId>,
    ) -> Result<Self> {
        if channels.len() >= usize::from(EventId::MAX) {
            return Err(Error::new(format!(
                "A service can have at most {} channels.",
                EventId::MAX - 1
            )));
        }
        channels.sort_by_key(|channel| channel.kind);
        let event_of: FxHashMap<ElementId, EventId> = (0..EventId::MAX)
            .zip(&channels)
            .flat_map(|(event, channel)| {
                channel
                    .elements
                    .iter()
                    .map(move |&element| (element, event))
            })
            .collect();
        let events = |elements: &[ElementId]| {
            let mut events: Vec<EventId> = elements
                .iter()
                .filter_map(|it| event_of.get(it).copied())
                .collect();
            events.sort_unstable();
            events
        };
        let mut exchanges = IndexSet::<Exchange, FxBuildHasher>::from_iter([Exchange::default()]);
        let mut exchange_of = IndexVec::new();
        for label in net.transitions.iter().map(|transition| &transition.label) {
            let meets = events(&label.meets);
            if meets.len() > 1 {
                let name = &net.elements[label.element].phrase;
                return Err(Error::new(format!(
                    "The step {name} has several synchronous labels. It can have one."
                )));
            }
            let (takes, gives) = (events(&awaited(label)), events(&label.sends));
            exchange_of.push(
                exchanges
                    .insert_full(Exchange {
                        takes,
                        gives,
                        meets: meets.first().copied(),
                    })
                    .0 as u32,
            );
        }
        Ok(Self {
            net,
            data,
            channels,
            exchanges: Vec::from_iter(exchanges),
            exchange_of,
            assumptions: Vec::new(),
            begun: Guard::TRUE,
        })
    }

    /// The service as a partner sees it, with few of the instances and side paths that never talk
    /// to one.
    pub fn without_silent_replicas(self) -> Self {
        let talking = self
            .net
            .transitions
            .iter()
            .zip(&self.exchange_of)
            .filter(|(_, it)| **it != Exchange::SILENT);
        let talkers: FxHashSet<ElementId> = talking
            .map(|(transition, _)| transition.label.element)
            .collect();
        Self {
            net: without_unseen_replicas(&self.net, |it| talkers.contains(&it.label.element)),
            ..self
        }
    }

    pub fn executor(&self) -> Executor<'_> {
        Executor::new(&self.net, &self.data)
    }

    pub fn events(&self) -> std::ops::Range<EventId> {
        0..self.channels.len() as EventId
    }

    pub fn channel(&self, event: EventId) -> &ServiceChannel {
        &self.channels[usize::from(event)]
    }

    pub fn exchange(&self, transition: TransitionId) -> &Exchange {
        &self.exchanges[self.exchange_of[transition] as usize]
    }

    pub fn kind(&self, event: EventId) -> EventKind {
        self.channel(event).kind
    }

    /// The channel's name in quotes.
    pub fn quoted(&self, event: EventId) -> String {
        format!("\"{}\"", self.channel(event).name)
    }

    /// Such as `send "Order"`.
    pub fn deed(&self, event: EventId) -> String {
        format!("{} {}", self.kind(event).verb(), self.quoted(event))
    }
}
