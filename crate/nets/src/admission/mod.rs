//! Services of any kind, running together as one net, for the rules of the first.
//!
//! Composing them as Petri nets was rejected, since rules name flows, events and variables that
//! such a net lacks. Here the first member keeps its places and elements, and a rule sees nothing
//! of the others but their effect on it.

mod answers;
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
        let (mut net, links) = (Net::default(), links(members, reserved)?);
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
        links.iter().for_each(|link| builder.add_channel(link));
        (0..members.len()).for_each(|member| builder.add_steps(member));
        links
            .iter()
            .filter(|link| link.is_synchronous())
            .for_each(|link| builder.add_meetings(link));
        builder.add_ending();
        // The first member keeps the numbers of its places and transitions, unless it is a net,
        // which replicates nothing.
        builder
            .net
            .replications
            .clone_from(&members[0].service.net.replications);
        let linked = |(index, member): (usize, &Member<'_>)| {
            member
                .service
                .events()
                .filter(|&event| builder.places.contains_key(&(index, event)))
                .collect()
        };
        let linked = members.iter().enumerate().map(linked).collect();
        Ok(Self {
            net: Rc::new(builder.net),
            origin: builder.origin,
            linked,
            links,
        })
    }

    /// Whether another member has this member's channel too.
    pub fn is_shared(&self, member: usize, event: EventId) -> bool {
        let mut own = self.links.iter().filter(|link| {
            link.ends
                .iter()
                .any(|end| (end.member, end.event) == (member, event))
        });
        own.any(|link| link.inside.is_some() || link.ends.iter().any(|end| end.member != member))
    }

    /// The members that take what this member sends on its channel.
    pub fn receivers(&self, member: usize, event: EventId) -> Vec<usize> {
        let is_source =
            |end: &End| (end.member, end.event, end.kind) == (member, event, EventKind::Receive);
        let ends = self
            .links
            .iter()
            .filter(|link| link.ends.iter().any(is_source))
            .flat_map(|link| &link.ends);
        ends.filter(|end| end.kind == EventKind::Send)
            .map(|end| end.member)
            .collect()
    }
}

impl Builder<'_> {
    fn add_channel(&mut self, link: &SharedChannel) {
        let first = link.ends[0];
        let element = self.offsets[first.member].element(
            self.members[first.member]
                .service
                .channel(first.event)
                .elements[0],
        );
        let place = (!link.is_synchronous()).then(|| match link.inside {
            Some((member, place)) => self.offsets[member].place(place),
            None => self
                .net
                .add_place(Role::Message, element, InstanceId::new(0), 0),
        });
        for end in &link.ends {
            let waiting = self.members[end.member].service.channel(end.event).initial;
            place
                .into_iter()
                .for_each(|place| self.net.initial[place] += waiting);
            self.places.insert((end.member, end.event), place);
        }
    }

    /// A member's transition with its messages on the channels, and the linked label that it waits
    /// for.
    fn wired(&self, member: usize, id: TransitionId) -> (Transition, Option<EventId>) {
        let service = self.members[member].service;
        let exchange = service.exchange(id);
        let place = |event: &EventId| self.places.get(&(member, *event)).copied().flatten();
        let mut transition = self.offsets[member].transition(&service.net.transitions[id]);
        transition.takes = summed(
            transition
                .takes
                .into_iter()
                .chain(exchange.takes.iter().filter_map(place).map(|it| (it, 1))),
        );
        for place in exchange.gives.iter().filter_map(place) {
            transition.effects.push(Effect::always(place, Op::Add(1)));
            // A message between two parts of the first member happens when it is sent, whoever
            // sends it.
            if member > 0 && place.index() < self.members[0].service.net.places.len() {
                Rc::make_mut(&mut transition.label)
                    .sends
                    .push(self.net.places[place].element);
            }
        }
        (
            transition,
            exchange
                .synchronizes
                .filter(|&event| self.places.contains_key(&(member, event))),
        )
    }

    fn steps_of(&self, member: usize, label: Option<EventId>) -> Vec<(TransitionId, Transition)> {
        let net = &self.members[member].service.net;
        let own = net
            .transitions
            .indices()
            .filter(|&id| Some(id) != net.stop)
            .map(|id| (id, self.wired(member, id)));
        own.filter(|(_, (_, waits))| *waits == label)
            .map(|(id, (transition, _))| (id, transition))
            .collect()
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
            for (its_id, its) in &partners {
                self.net.transitions.push(Transition {
                    takes: summed([&own.takes[..], &its.takes].concat()),
                    guard: own.guard.clone().and(its.guard.clone()),
                    effects: [&own.effects[..], &its.effects].concat(),
                    ..own.clone()
                });
                self.origin
                    .push(vec![(one.member, id), (other.member, *its_id)]);
            }
        }
    }

    /// A diagram that waits for its first message from another member need not start.
    fn at_rest(&self, member: usize) -> Guard {
        let service = self.members[member].service;
        let is_called = |id: TransitionId| {
            let takes = &service.exchange(id).takes;
            takes.iter().any(|&event| {
                service.kind(event) == EventKind::Send && self.places.contains_key(&(member, event))
            })
        };
        let waits_for_call = |place: PlaceId| {
            let all = service.net.transitions.iter_enumerated();
            let mut takers = all
                .filter(|(_, it)| it.takes.iter().any(|take| take.0 == place))
                .peekable();
            takers.peek().is_some() && takers.all(|(id, _)| is_called(id))
        };
        let may_stay = |place: PlaceId| {
            !service.net.has_final_markings()
                && service.net.initial[place] > 0
                && waits_for_call(place)
        };
        service
            .net
            .at_rest()
            .moved(&|place| (!may_stay(place)).then(|| self.offsets[member].place(place)))
    }

    /// Where a net could go on from a final marking, the members stop together or not at all.
    fn add_ending(&mut self) {
        let finals = Guard::all((0..self.members.len()).map(|member| self.at_rest(member)));
        self.net.finals = Some(finals.clone());
        self.net.notation = &crate::petri::NOTATION;
        let stopper = self
            .members
            .iter()
            .zip(&self.offsets)
            .find_map(|(member, offsets)| {
                Some(
                    offsets
                        .transition(&member.service.net.transitions[member.service.net.stop?])
                        .label,
                )
            });
        let Some(label) = stopper else { return };
        let net = &mut self.net;
        let is_diagram = |id: TransitionId| {
            !self.members[self.origin[id][0].0]
                .service
                .net
                .has_final_markings()
        };
        let starts = |it: &Transition| {
            !it.takes
                .iter()
                .any(|take| net.places[take.0].role.is_token())
        };
        let starters = net
            .transitions
            .iter_enumerated()
            .filter(|&(id, it)| is_diagram(id) && starts(it));
        let is_idle = !Guard::any(starters.map(|(_, it)| it.enabling()));
        let is_delivered = Guard::empty(self.places.values().flatten().copied());
        let stopped = net.add_place(Role::Auxiliary, label.element, label.instance, 0);
        let guard = Guard::all([finals, is_idle, is_delivered]);
        let effects = vec![Effect::always(stopped, Op::Set(1))];
        net.stop = Some(net.transitions.push(Transition {
            guard,
            effects,
            ..Transition::new(Label::clone(&label))
        }));
        net.transitions
            .iter_mut()
            .for_each(|it| it.guard = it.guard.clone().and(Guard::empty([stopped])));
        self.origin.push(Vec::new());
    }
}
