//! Where a repair can put a message, and who sends it to whom.
//!
//! A *bridge* closes a gap: it tells the next sender that the message before has been sent. A
//! *hint* tells a peer where in the choreography it is. A hint is either a *marker* beside one of
//! several tasks with the same event, or a *go-ahead* before the task that came too early.

use super::AddedMessage;
use crate::PeerOutcome;
use crate::interactions::Peer;
use crate::outline::{Outline, Sending};
use faultline_base::graph::reachable;
use faultline_base::names::SpacedNames;
use faultline_bpmn::FlowId;
use indexmap::IndexSet;
use std::cmp::Reverse;

/// How the name of an added message begins.
const NAME_PREFIX: &str = "ready for ";

/// What a hint is for, so that it is tried only once. Tasks go by their ids, which outlast an
/// addition, and flows by their position among those of the task.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    MarkerBefore { task: String, flow: usize },
    MarkerAfter { task: String, flow: usize },
    GoAhead { task: String },
}

pub(super) struct Hint {
    pub purpose: Purpose,
    pub addition: AddedMessage,
}

/// A sequence flow on which a task can be put, with the points before and after it.
#[derive(Clone, Copy)]
struct Site {
    source: usize,
    target: usize,
    flow: FlowId,
}

/// The peers that take part in all of these, the first one's sender first.
fn witnesses(sendings: &[(usize, &Sending)]) -> Vec<Peer> {
    let Some((_, first)) = sendings.first() else {
        return Vec::new();
    };
    let mut peers = vec![first.sender, first.receiver];
    peers.retain(|&peer| sendings.iter().all(|(_, sending)| sending.involves(peer)));
    peers
}

/// In how many of these the peer takes part.
fn seen_count(sendings: &[(usize, &Sending)], peer: Peer) -> usize {
    sendings
        .iter()
        .filter(|(_, sending)| sending.involves(peer))
        .count()
}

impl Outline<'_> {
    /// The sites between the sending at `start` and the next ones of `peer`, the nearest first. The
    /// way to them leads through no dispute.
    fn sites(&self, start: usize, peer: Peer) -> Vec<Site> {
        let edges = |source: usize| {
            let point = &self.points[source];
            let is_passed = source == start || (point.sending.is_none() && !point.is_dispute());
            let edges = point.next.iter().copied();
            edges.filter(move |&(target, _)| {
                is_passed && self.points[target].senders.contains(&peer)
            })
        };
        let mut sites = Vec::new();
        for source in reachable([start], |point| edges(point).map(|(target, _)| target)) {
            for (target, flow) in edges(source) {
                if let Some(flow) = flow {
                    sites.push(Site {
                        source,
                        target,
                        flow,
                    });
                }
            }
        }
        sites
    }

    /// Whether a task there would hold back only one peer.
    fn has_one_sender(&self, site: Site) -> bool {
        self.points[site.target].senders.len() == 1
    }

    /// The points from `start` up to the next choice, fork or sending.
    fn straight_line(&self, start: usize) -> Vec<usize> {
        let line = reachable([start], |index| {
            let point = &self.points[index];
            match point.next[..] {
                [(next, _)] if point.sending.is_none() => Some(next),
                _ => None,
            }
        });
        line.into_iter().collect()
    }

    /// A message that tells `peer` of the sending at `start`, and of as many others as one message
    /// can.
    pub(super) fn bridge(&self, start: usize, peer: Peer) -> Option<AddedMessage> {
        let mut sites = self.sites(start, peer);
        sites.retain(|&site| self.has_one_sender(site));
        let nearest = *sites.first()?;
        // Past a choice or a fork, each branch would need a message of its own.
        let line = self.straight_line(nearest.target);
        sites.retain(|site| line.contains(&site.target));
        let mut candidates = Vec::new();
        for site in sites {
            let before = self.previous_sendings(site.source);
            if let Some(&witness) = witnesses(&before).first() {
                let unseen = before.len() - seen_count(&before, peer);
                candidates.push((site, witness, unseen));
            }
        }
        match candidates
            .into_iter()
            .min_by_key(|&(.., unseen)| Reverse(unseen))
        {
            Some((site, witness, _)) => Some(self.addition(site, witness, peer)),
            None => self.report_to_gatherer(nearest, peer),
        }
    }

    /// Nobody has seen all that comes before the site, so the peer that has seen most gathers the
    /// rest.
    fn report_to_gatherer(&self, site: Site, peer: Peer) -> Option<AddedMessage> {
        let before = self.previous_sendings(site.source);
        let gatherer = before
            .iter()
            .flat_map(|(_, sending)| [sending.sender, sending.receiver])
            .max_by_key(|&candidate| (seen_count(&before, candidate), candidate))?;
        let &(point, unseen) = before
            .iter()
            .find(|(_, sending)| !sending.involves(gatherer))?;
        let after_unseen = *self.sites(point, peer).first()?;
        Some(self.addition(after_unseen, unseen.sender, gatherer))
    }

    /// Hints for the sender of the violation's last message, the most promising first.
    pub(super) fn hints(&self, violation: &PeerOutcome) -> Vec<Hint> {
        let mut hints = Vec::new();
        if let Some(chart) = &violation.chart
            && let Some(last) = chart.rows.last()
            && let Some(peer) = self
                .interactions
                .peers
                .get_index_of(&chart.peers[last.sender])
        {
            let mut ambiguous = self.ambiguous_sendings(violation);
            ambiguous.sort_by_key(|(_, sending)| !sending.involves(peer));
            for (point, sending) in ambiguous {
                hints.extend(self.markers(point, sending));
            }
            if let Some(addition) = self.go_ahead(&last.task, peer) {
                let purpose = Purpose::GoAhead {
                    task: last.task.clone(),
                };
                hints.push(Hint { purpose, addition });
            }
        }
        hints
    }

    /// The points that send one of the violation's events, if several do, the latest event first.
    pub(super) fn ambiguous_sendings(&self, violation: &PeerOutcome) -> Vec<(usize, &Sending)> {
        let event_name = |sending: &Sending| {
            let sender = self.interactions.peer_name(sending.sender);
            let receiver = self.interactions.peer_name(sending.receiver);
            format!("{sender}_{receiver}_{}", sending.message)
        };
        let mut ambiguous = Vec::new();
        for event in violation.events.iter().rev().collect::<IndexSet<_>>() {
            let alike = self
                .sendings()
                .filter(|(_, sending)| event_name(sending) == *event);
            let alike = Vec::from_iter(alike);
            if alike.len() > 1 {
                ambiguous.extend(alike);
            }
        }
        ambiguous
    }

    /// Messages by which a sender tells its receiver which task it means: after the task, or before
    /// it for a request.
    fn markers(&self, point: usize, sending: &Sending) -> Vec<Hint> {
        let mut following = self.points[self.point_after(point)].next.iter();
        let is_request =
            following.any(|&(next, flow)| flow.is_none() && self.points[next].sending.is_some());
        let node = &self.model.nodes[self.points[point].node];
        let flows = if is_request {
            &node.incoming
        } else {
            &node.outgoing
        };
        let mut markers = Vec::new();
        for (position, &flow) in flows.iter().enumerate() {
            let Some(site) = self.site_on(flow) else {
                continue;
            };
            let task = node.id.clone();
            let purpose = if is_request {
                Purpose::MarkerBefore {
                    task,
                    flow: position,
                }
            } else {
                Purpose::MarkerAfter {
                    task,
                    flow: position,
                }
            };
            let addition = self.addition(site, sending.sender, sending.receiver);
            markers.push(Hint { purpose, addition });
        }
        markers
    }

    fn site_on(&self, flow: FlowId) -> Option<Site> {
        self.points.iter().enumerate().find_map(|(source, point)| {
            let &(target, _) = point.next.iter().find(|&&(_, own)| own == Some(flow))?;
            Some(Site {
                source,
                target,
                flow,
            })
        })
    }

    /// A message that only the way to this task has, from someone who knows that its time has come.
    fn go_ahead(&self, task: &str, peer: Peer) -> Option<AddedMessage> {
        let (goal, request) = self
            .sendings()
            .find(|&(point, _)| self.node_id(point) == task)?;
        let leads_to_goal = |site: Site| {
            let next = self.next_sendings(site.target);
            next.iter().any(|&(point, _)| point == goal)
        };
        for (start, _) in self.previous_sendings(self.point_before(goal)) {
            let mut sites = self.sites(start, request.sender).into_iter();
            let Some(site) = sites.rfind(|&site| self.has_one_sender(site) && leads_to_goal(site))
            else {
                continue;
            };
            if request.sender != peer {
                return Some(self.addition(site, request.sender, peer));
            }
            let mut informed = witnesses(&self.previous_sendings(site.source));
            informed.extend(self.deciders(site.source));
            if let Some(&sender) = informed.iter().find(|&&other| other != peer) {
                return Some(self.addition(site, sender, peer));
            }
        }
        None
    }

    /// Who makes the choices before a point, the nearest first.
    fn deciders(&self, point: usize) -> Vec<Peer> {
        let mut deciders = Vec::new();
        for before in reachable([point], |point| self.points[point].previous.iter().copied()) {
            if self.points[before].chooses {
                deciders.extend(&self.points[before].senders);
            }
        }
        deciders
    }

    /// The message is named after the one that it holds back.
    fn addition(&self, site: Site, sender: Peer, receiver: Peer) -> AddedMessage {
        let held_back = match self.next_sendings(site.target).last() {
            Some((_, next)) => next.message.trim_start_matches(NAME_PREFIX),
            None => "the end",
        };
        let taken = self.sendings().map(|(_, sending)| sending.message.as_str());
        AddedMessage {
            flow: self.model.flows[site.flow].id.clone(),
            sender: self.interactions.peer_name(sender).to_owned(),
            receiver: self.interactions.peer_name(receiver).to_owned(),
            message: SpacedNames::beside(taken).fresh(&format!("{NAME_PREFIX}{held_back}")),
            task: String::new(),
        }
    }
}
