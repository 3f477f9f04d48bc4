//! Which channels of several services are one.

use super::{Member, MessageNames};
use crate::service::{EventId, EventKind};
use faultline_base::{Error, Result};
use faultline_check::net::{PlaceId, Role};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A channel of a member. Its act is the partner's.
#[derive(Clone, Copy)]
pub struct End {
    pub member: usize,
    pub event: EventId,
    pub kind: EventKind,
}

#[derive(Default)]
pub struct SharedChannel {
    pub ends: Vec<End>,
    /// The member and place of a message that goes from one part of a baseline service to another.
    pub inside: Option<(usize, PlaceId)>,
}

impl Member<'_> {
    /// A diagram's channels are numbered apart where flows share a name. Between services, such
    /// flows are one.
    pub fn message(&self, event: EventId) -> &str {
        let channel = self.service.channel(event);
        let names = channel
            .elements
            .iter()
            .map(|&element| self.service.net.elements[element].name.as_str());
        names
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or(&channel.name)
    }
}

/// A `reserved` message comes from a member or not at all. Any other that no second member has is
/// left to the environment.
pub fn links(members: &[Member<'_>], reserved: &[String]) -> Result<Vec<SharedChannel>> {
    let names = MessageNames::new(members);
    let mut named: IndexMap<String, SharedChannel, FxBuildHasher> = IndexMap::default();
    for (index, member) in members.iter().enumerate() {
        for event in member.service.events() {
            let end = End {
                member: index,
                event,
                kind: member.service.kind(event),
            };
            named
                .entry(names.key(member.message(event)))
                .or_default()
                .ends
                .push(end);
        }
    }
    for (index, member) in members.iter().enumerate() {
        let net = &member.service.net;
        let is_ordered = net.places.iter().any(|place| place.role == Role::Queue);
        // A queue knows its messages by their places, which only the first member keeps.
        if is_ordered && index > 0 {
            return Err(Error::new(format!(
                "{} can join other services only under the network `bag`.",
                member.name
            )));
        }
        for place in net.places_where(|role| role == Role::Message) {
            let name = &net.elements[net.places[place].element].name;
            let link = named
                .get_mut(&names.key(name))
                .filter(|link| link.ends.iter().any(|end| end.member != index));
            let Some(link) = link.filter(|_| !name.is_empty()) else {
                continue;
            };
            if link.inside.replace((index, place)).is_some() || is_ordered || !member.is_baseline {
                return Err(Error::new(format!(
                    "{} draws both ends of \"{name}\", which another service uses too. Let it end at a black box.",
                    member.name
                )));
            }
        }
    }
    let mut links = Vec::new();
    for (key, link) in named {
        let has = |kind: EventKind| link.ends.iter().any(|end| end.kind == kind);
        let is_shared = link
            .ends
            .iter()
            .any(|end| end.member != link.ends[0].member);
        let is_joined = is_shared
            && (has(EventKind::Synchronize) || has(EventKind::Send) && has(EventKind::Receive));
        if is_joined || link.inside.is_some() || reserved.iter().any(|name| names.key(name) == key)
        {
            link.check(members)?;
            links.push(link);
        }
    }
    Ok(links)
}

impl SharedChannel {
    pub fn is_synchronous(&self) -> bool {
        self.ends[0].kind == EventKind::Synchronize
    }

    fn check(&self, members: &[Member<'_>]) -> Result<()> {
        let name = members[self.ends[0].member].message(self.ends[0].event);
        let is_echo = |one: &&End| {
            self.ends
                .iter()
                .any(|other| other.member == one.member && other.kind != one.kind)
        };
        let labels = self
            .ends
            .iter()
            .filter(|end| end.kind == EventKind::Synchronize)
            .count();
        Err(Error::new(match self.ends.iter().find(is_echo) {
            Some(end) => {
                format!(
                    "{} both sends and receives \"{name}\". Name the two apart.",
                    members[end.member].name
                )
            }
            None if labels > 2 => format!("More than two services synchronize on \"{name}\"."),
            None if labels > 0 && (labels < self.ends.len() || self.inside.is_some()) => {
                format!("\"{name}\" is synchronous in one service, and a message in another.")
            }
            None => return Ok(()),
        }))
    }
}
