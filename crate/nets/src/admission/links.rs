//! Which channels of several services are one.

use super::{Member, MessageNames};
use crate::service::{EventId, EventKind};
use faultline_base::{Error, Result};
use faultline_check::net::{PlaceId, Role};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A channel of a member. Its kind is what a partner does: the member takes what is a `Send`.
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
    let mut channels = ChannelsByName::default();
    for (index, member) in members.iter().enumerate() {
        for event in member.service.events() {
            let channel = channels
                .entry(names.key(member.message(event)))
                .or_default();
            channel.ends.push(End {
                member: index,
                event,
                kind: member.service.kind(event),
            });
        }
    }
    for (index, member) in members.iter().enumerate() {
        attach_inner_messages(index, member, &names, &mut channels)?;
    }
    let mut links = Vec::new();
    for (key, channel) in channels {
        let is_reserved = || reserved.iter().any(|name| names.key(name) == key);
        if channel.joins_members() || channel.inside.is_some() || is_reserved() {
            channel.check(members)?;
            links.push(channel);
        }
    }
    Ok(links)
}

type ChannelsByName = IndexMap<String, SharedChannel, FxBuildHasher>;

/// Finds the messages between two parts of this member that another member uses too.
fn attach_inner_messages(
    index: usize,
    member: &Member<'_>,
    names: &MessageNames,
    channels: &mut ChannelsByName,
) -> Result<()> {
    let net = &member.service.net;
    let has_queues = net.places.iter().any(|place| place.role == Role::Queue);
    // A queue knows its messages by their places, which only the first member keeps.
    if has_queues && index > 0 {
        return Err(Error::new(format!(
            "{} can join other services only under the network `bag`.",
            member.name
        )));
    }
    for place in net.places_where(|role| role == Role::Message) {
        let name = &net.elements[net.places[place].element].name;
        let Some(channel) = channels.get_mut(&names.key(name)) else {
            continue;
        };
        if name.is_empty() || !channel.has_member_besides(index) {
            continue;
        }
        if channel.inside.is_some() || has_queues || !member.is_baseline {
            return Err(Error::new(format!(
                "{} draws both ends of \"{name}\", which another service uses too. Let it end at a \
                 black box.",
                member.name
            )));
        }
        channel.inside = Some((index, place));
    }
    Ok(())
}

impl SharedChannel {
    pub fn is_synchronous(&self) -> bool {
        self.ends[0].kind == EventKind::Synchronize
    }

    pub fn has_member_besides(&self, member: usize) -> bool {
        self.ends.iter().any(|end| end.member != member)
    }

    pub fn ends_of_kind(&self, kind: EventKind) -> impl Iterator<Item = &End> {
        self.ends.iter().filter(move |end| end.kind == kind)
    }

    fn joins_members(&self) -> bool {
        let has = |kind: EventKind| self.ends_of_kind(kind).next().is_some();
        let can_deliver =
            has(EventKind::Synchronize) || (has(EventKind::Send) && has(EventKind::Receive));
        can_deliver && self.has_member_besides(self.ends[0].member)
    }

    fn check(&self, members: &[Member<'_>]) -> Result<()> {
        let name = members[self.ends[0].member].message(self.ends[0].event);
        let goes_both_ways = |one: &&End| {
            let mut others = self.ends.iter();
            others.any(|other| other.member == one.member && other.kind != one.kind)
        };
        let labels = self.ends_of_kind(EventKind::Synchronize).count();
        let message = if let Some(end) = self.ends.iter().find(goes_both_ways) {
            let member = members[end.member].name;
            format!("{member} both sends and receives \"{name}\". Name the two apart.")
        } else if labels > 2 {
            format!("More than two services synchronize on \"{name}\".")
        } else if labels > 0 && (labels < self.ends.len() || self.inside.is_some()) {
            format!("\"{name}\" is synchronous in one service, and a message in another.")
        } else {
            return Ok(());
        };
        Err(Error::new(message))
    }
}
