//! Services of any kind, running together as one net, for the rules of the first.
//!
//! Composing them as Petri nets was rejected, since rules name flows, events and variables that
//! such a net lacks. Here the first member keeps its places and elements, and a rule sees nothing
//! of the others but their effect on it.

mod answers;
mod ending;
mod links;
mod member;
mod names;

pub use answers::RequestGraph;
pub use member::Member;
pub use names::MessageNames;

use crate::petri::summed;
use crate::service::{EventId, EventKind};
use faultline_base::Result;
use faultline_check::net::*;
use index_vec::IndexVec;
use links::{End, SharedChannel, links};
use member::Offsets;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct ComposedSystem {
    pub net: Rc<Net>,
    /// The transition of each member that takes part in a step.
    pub origin: IndexVec<TransitionId, Vec<(usize, TransitionId)>>,
    /// The channels of each member that do not lead to the environment.
    pub linked: Vec<Vec<EventId>>,
    links: Vec<SharedChannel>,
}

struct Builder<'a> {
    members: &'a [Member<'a>],
    net: Net,
    offsets: Vec<Offsets>,
    /// The place of each member's channel that is linked. A synchronous one has none.
    places: FxHashMap<(usize, EventId), Option<PlaceId>>,
    origin: IndexVec<TransitionId, Vec<(usize, TransitionId)>>,
}

impl ComposedSystem {
    pub fn new(members: &[Member<'_>], reserved: &[String]) -> Result<Self> {
        let links = links(members, reserved)?;
        let mut net = Net::default();
        let offsets = members
            .iter()
            .map(|member| member.add_to(&mut net))
            .collect();
        let mut builder = Builder {
            members,
            net,
            offsets,
            places: FxHashMap::default(),
            origin: IndexVec::new(),
        };
        for link in &links {
            builder.add_channel(link);
        }
        for member in 0..members.len() {
            builder.add_steps(member);
        }
        for link in links.iter().filter(|link| link.is_synchronous()) {
            builder.add_meetings(link);
        }
        builder.add_ending();
        // The first member keeps the numbers of its places and transitions, unless it is a net,
        // which replicates nothing.
        builder
            .net
            .replications
            .clone_from(&members[0].service.net.replications);
        let linked = (0..members.len())
            .map(|member| builder.linked_events(member))
            .collect();
        Ok(Self {
            net: Rc::new(builder.net),
            origin: builder.origin,
            linked,
            links,
        })
    }

    /// Whether another member has this member's channel too.
    pub fn is_shared(&self, member: usize, event: EventId) -> bool {
        let is_own = |end: &End| end.member == member && end.event == event;
        let mut own = self
            .links
            .iter()
            .filter(|link| link.ends.iter().any(is_own));
        own.any(|link| link.inside.is_some() || link.has_member_besides(member))
    }

    /// The members that take what this member sends on its channel.
    pub fn receivers(&self, member: usize, event: EventId) -> Vec<usize> {
        let is_own = |end: &End| end.member == member && end.event == event;
        let mut receivers = Vec::new();
        for link in &self.links {
            if link.ends_of_kind(EventKind::Receive).any(is_own) {
                receivers.extend(link.ends_of_kind(EventKind::Send).map(|end| end.member));
            }
        }
        receivers
    }
}

impl Builder<'_> {
    fn is_linked(&self, member: usize, event: EventId) -> bool {
        self.places.contains_key(&(member, event))
    }

    fn linked_events(&self, member: usize) -> Vec<EventId> {
        let events = self.members[member].service.events();
        events
            .filter(|&event| self.is_linked(member, event))
            .collect()
    }

    fn add_channel(&mut self, link: &SharedChannel) {
        let place = if link.is_synchronous() {
            None
        } else {
            Some(self.place_for(link))
        };
        for end in &link.ends {
            if let Some(place) = place {
                let channel = self.members[end.member].service.channel(end.event);
                self.net.initial[place] += channel.initial;
            }
            self.places.insert((end.member, end.event), place);
        }
    }

    fn place_for(&mut self, link: &SharedChannel) -> PlaceId {
        if let Some((member, place)) = link.inside {
            return self.offsets[member].place(place);
        }
        let first = link.ends[0];
        let channel = self.members[first.member].service.channel(first.event);
        let element = self.offsets[first.member].element(channel.elements[0]);
        self.net
            .add_place(Role::Message, element, InstanceId::new(0), 0)
    }

    /// A member's transition with its messages on the channels.
    fn wired(&self, member: usize, id: TransitionId) -> Transition {
        let service = self.members[member].service;
        let exchange = service.exchange(id);
        let place = |event: &EventId| self.places.get(&(member, *event)).copied().flatten();
        let mut transition = self.offsets[member].transition(&service.net.transitions[id]);
        let received = exchange.takes.iter().filter_map(place);
        transition.takes.extend(received.map(|place| (place, 1)));
        transition.takes = summed(transition.takes);
        for place in exchange.gives.iter().filter_map(place) {
            transition.effects.push(Effect::always(place, Op::Add(1)));
            // A message between two parts of the first member happens when it is sent, whoever
            // sends it.
            if member > 0 && place.index() < self.members[0].service.net.places.len() {
                let label = Rc::make_mut(&mut transition.label);
                label.sends.push(self.net.places[place].element);
            }
        }
        transition
    }

    /// The transitions of a member that wait for this linked label, or else for none.
    fn steps_of(&self, member: usize, label: Option<EventId>) -> Vec<(TransitionId, Transition)> {
        let service = self.members[member].service;
        let mut steps = Vec::new();
        for id in service.net.transitions.indices() {
            let awaited = service.exchange(id).synchronizes;
            let awaited = awaited.filter(|&event| self.is_linked(member, event));
            if awaited == label && Some(id) != service.net.stop {
                steps.push((id, self.wired(member, id)));
            }
        }
        steps
    }

    fn add_steps(&mut self, member: usize) {
        for (id, transition) in self.steps_of(member, None) {
            self.net.transitions.push(transition);
            self.origin.push(vec![(member, id)]);
        }
    }

    /// Only nets have synchronous labels, so these transitions have no branching.
    fn add_meetings(&mut self, link: &SharedChannel) {
        let &[one, other] = &link.ends[..] else {
            return;
        };
        let partners = self.steps_of(other.member, Some(other.event));
        for (id, own) in self.steps_of(one.member, Some(one.event)) {
            for (partner_id, partner) in &partners {
                self.net.transitions.push(Transition {
                    takes: summed([&own.takes[..], &partner.takes].concat()),
                    guard: own.guard.clone().and(partner.guard.clone()),
                    effects: [&own.effects[..], &partner.effects].concat(),
                    ..own.clone()
                });
                self.origin
                    .push(vec![(one.member, id), (other.member, *partner_id)]);
            }
        }
    }
}
