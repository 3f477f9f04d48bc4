//! Where a repair can put a message, and who sends it to whom.

use super::outline::{Outline, Sending};
use super::script::Peer;
use super::{AddedMessage, PeerOutcome};
use faultline_bpmn::FlowId;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// The id of the task that a message is added for. For a marker: whether it comes first, and on
/// which of the flows.
pub(super) type Purpose = (String, Option<(bool, usize)>);

impl Outline<'_> {
    /// The flows after a sending, on the way to the point where `peer` alone sends next, the
    /// nearest first. Each is the point before it, the point after it and itself. The way leads
    /// through no choice that different senders share.
    fn ways(&self, from: usize, peer: Peer) -> Vec<(usize, usize, FlowId)> {
        let (mut seen, mut open, mut ways) = (
            FxHashSet::default(),
            std::collections::VecDeque::from([from]),
            Vec::new(),
        );
        while let Some(at) = open.pop_front() {
            let point = &self.points[at];
            if at == from || point.sending.is_none() && !(point.chooses && point.senders.len() > 1)
            {
                for &(to, flow) in point
                    .next
                    .iter()
                    .filter(|it| self.points[it.0].senders.contains(&peer))
                {
                    ways.extend(flow.map(|flow| (at, to, flow)));
                    open.extend(seen.insert(to).then_some(to));
                }
            }
        }
        ways
    }

    /// The peers that took part in all of these, senders first.
    fn witnesses(sendings: &[(usize, &Sending)]) -> Vec<Peer> {
        let peers = sendings
            .first()
            .into_iter()
            .flat_map(|(_, it)| [it.sender, it.receiver]);
        peers
            .filter(|&peer| sendings.iter().all(|(_, it)| it.involves(peer)))
            .collect()
    }

    /// A message that tells `peer` of the sending at `from`, and of as many others as one message
    /// can.
    pub(super) fn bridge(&self, from: usize, peer: Peer) -> Option<AddedMessage> {
        let ways = self.ways(from, peer);
        let own = || {
            ways.iter()
                .filter(|way| self.points[way.1].senders.len() == 1)
        };
        let first = own().next()?;
        // Past a choice or a fork, each branch would need a message of its own.
        let straight = std::iter::successors(Some(first.1), |&at| match self.points[at].next[..] {
            [(next, _)] if self.points[at].sending.is_none() => Some(next),
            _ => None,
        });
        let straight: Vec<usize> = straight.take(self.points.len()).collect();
        let told = own()
            .filter(|way| straight.contains(&way.1))
            .filter_map(|way| {
                let before = self.previous_sendings(way.0);
                let news = before.iter().filter(|(_, it)| !it.involves(peer)).count();
                Some((
                    std::cmp::Reverse(news),
                    way,
                    *Self::witnesses(&before).first()?,
                ))
            });
        if let Some((_, way, sender)) = told.min_by_key(|it| it.0) {
            return Some(self.addition(way, sender, peer));
        }
        // Nobody has seen all that comes before, so one peer gathers the news.
        let before = self.previous_sendings(first.0);
        let peers = before.iter().flat_map(|(_, it)| [it.sender, it.receiver]);
        let gatherer = peers.max_by_key(|&it| {
            (
                before
                    .iter()
                    .filter(|(_, other)| other.involves(it))
                    .count(),
                it,
            )
        })?;
        let (at, unseen) = before.iter().find(|(_, it)| !it.involves(gatherer))?;
        Some(self.addition(self.ways(*at, peer).first()?, unseen.sender, gatherer))
    }

    /// Messages that may tell the sender of the run's last message where it is, the most promising
    /// first. Each comes with what it is for, so that it is tried only once.
    pub(super) fn signposts(&self, judged: &PeerOutcome) -> Vec<(Purpose, AddedMessage)> {
        let Some((chart, last)) = judged
            .chart
            .as_ref()
            .and_then(|it| Some((it, it.rows.last()?)))
        else {
            return Vec::new();
        };
        let Some(peer) = self
            .interactions
            .peers
            .get_index_of(&chart.peers[last.sender])
        else {
            return Vec::new();
        };
        let mut doubtful = self.namesakes(judged);
        doubtful.sort_by_key(|(_, sending)| !sending.involves(peer));
        let markers = doubtful
            .into_iter()
            .flat_map(|(at, sending)| self.markers(at, sending));
        markers
            .chain(
                self.go_ahead(&last.task, peer)
                    .map(|it| ((last.task.clone(), None), it)),
            )
            .collect()
    }

    /// The points that send one of the run's events, if several do, the latest event first.
    pub(super) fn namesakes(&self, judged: &PeerOutcome) -> Vec<(usize, &Sending)> {
        let name = |it: &Sending| {
            [
                self.interactions.peer_name(it.sender),
                self.interactions.peer_name(it.receiver),
                &it.message,
            ]
            .join("_")
        };
        let alike =
            |event: &String| Vec::from_iter(self.sendings().filter(|(_, it)| name(it) == *event));
        let events: IndexSet<&String> = judged.events.iter().rev().collect();
        events
            .into_iter()
            .map(alike)
            .filter(|points| points.len() > 1)
            .flatten()
            .collect()
    }

    /// Messages by which a sender tells its receiver which task it means: after the task, or before
    /// it for a request.
    fn markers(&self, at: usize, sending: &Sending) -> Vec<(Purpose, AddedMessage)> {
        let (node, following) = (self.points[at].node, self.points[at].next[0].0);
        let is_request = self.points[following]
            .next
            .iter()
            .any(|it| it.1.is_none() && self.points[it.0].sending.is_some());
        let drawn = &self.model.nodes[node];
        let flows = if is_request {
            &drawn.incoming
        } else {
            &drawn.outgoing
        };
        let marker = |(index, &flow): (usize, &FlowId)| {
            let &(after, _) = self
                .points
                .iter()
                .flat_map(|point| &point.next)
                .find(|it| it.1 == Some(flow))?;
            let purpose = (drawn.id.clone(), Some((is_request, index)));
            Some((
                purpose,
                self.addition(&(at, after, flow), sending.sender, sending.receiver),
            ))
        };
        flows.iter().enumerate().filter_map(marker).collect()
    }

    /// A message that only the way to this task has, from someone who knows that its time has come.
    fn go_ahead(&self, task: &str, peer: Peer) -> Option<AddedMessage> {
        let (target, first) = self
            .sendings()
            .find(|(at, _)| self.model.nodes[self.points[*at].node].id == task)?;
        let leads_there = |at: usize| self.next_sendings(at).iter().any(|it| it.0 == target);
        self.previous_sendings(self.points[target].previous[0])
            .into_iter()
            .find_map(|(from, _)| {
                let ways = self.ways(from, first.sender);
                let way = ways
                    .iter()
                    .rfind(|way| self.points[way.1].senders.len() == 1 && leads_there(way.1))?;
                let informed = match first.sender == peer {
                    true => [
                        Self::witnesses(&self.previous_sendings(way.0)),
                        self.deciders(way.0),
                    ]
                    .concat(),
                    false => vec![first.sender],
                };
                Some(self.addition(way, informed.into_iter().find(|&it| it != peer)?, peer))
            })
    }

    /// Who makes the choices before a point, the nearest first.
    fn deciders(&self, at: usize) -> Vec<Peer> {
        let (mut before, mut done) = (IndexSet::from([at]), 0);
        while let Some(&point) = before.get_index(done) {
            before.extend(&self.points[point].previous);
            done += 1;
        }
        before
            .iter()
            .map(|&it| &self.points[it])
            .filter(|it| it.chooses)
            .flat_map(|it| it.senders.clone())
            .collect()
    }

    fn addition(
        &self,
        &(_, after, flow): &(usize, usize, FlowId),
        sender: Peer,
        receiver: Peer,
    ) -> AddedMessage {
        let next = self.next_sendings(after);
        let stem = format!(
            "ready for {}",
            next.last().map_or("the end", |(_, it)| it
                .message
                .trim_start_matches("ready for "))
        );
        let taken: FxHashSet<&str> = self.sendings().map(|(_, it)| &*it.message).collect();
        let mut names =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} {number}")));
        AddedMessage {
            flow: self.model.flows[flow].id.clone(),
            sender: self.interactions.peer_name(sender).to_owned(),
            receiver: self.interactions.peer_name(receiver).to_owned(),
            message: names
                .find(|name| !taken.contains(&**name))
                .unwrap_or_default(),
            task: String::new(),
        }
    }
}
