//! A channel that the service overfills, with no way for a partner to slow it down.

use super::{Explanation, Walk};
use crate::service::interface::EventId;
use faultline_base::text::listed;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::State;

impl Walk<'_> {
    /// `last` is the step from the present situation that puts one message too many on the channel.
    pub(super) fn overflow(&mut self, last: StepEdge, channel: EventId) -> Explanation {
        let (inner, service, bound) = (
            self.observer.inner.clone(),
            self.observer.service.clone(),
            self.observer.bags.bound,
        );
        let (net, name) = (&service.net, service.quoted(channel));
        let sender = net.label(&inner.graph.step(last)).element;
        let flows = service.channel(channel).elements.iter().copied();
        let flows = flows.filter(|flow| net.label(&inner.graph.step(last)).sends.contains(flow));
        let back = inner.way(
            last.to,
            |exchange| !exchange.needs_partner(),
            |state| state == self.at.state,
        );
        let loop_start = back.is_some().then_some(self.run.len());
        self.run.push(last);
        let round = back
            .as_ref()
            .map(|back| [&[last], &back[..]].concat())
            .or_else(|| self.growing_round());
        self.run.extend(back.into_iter().flatten());
        let Some(round) = round.map(|round| inner.elements(&round)) else {
            let message = format!(
                "The service sends {name} once more at {} without knowing that the earlier ones were received. That passes \
                 the bound of {bound}, whatever the partner does. A higher bound may help.",
                net.elements[sender].phrase
            );
            return self.told(message, [sender].into_iter().chain(flows).collect());
        };
        let message = format!(
            "The loop through {} sends {name} again and again without waiting for an answer. No partner can hold it back, \
             so the messages pile up past any bound.",
            listed(net.landmarks(&round), "and")
        );
        Explanation {
            loop_start,
            ..self.told(
                message,
                [sender].into_iter().chain(round).chain(flows).collect(),
            )
        }
    }

    /// The end of the run, if that can be repeated without the partner and leaves more tokens each
    /// time.
    fn growing_round(&self) -> Option<Vec<StepEdge>> {
        let (inner, net) = (&self.observer.inner, &self.observer.service.net);
        let end = inner.graph.state(self.run.last()?.to);
        let is_covered = |start: State| {
            let mut places = net.places.iter().zip(start.iter().zip(&end));
            places.all(|(place, (before, after))| {
                before == after || before < after && place.role.counts()
            })
        };
        let mut own = (0..self.run.len())
            .rev()
            .take_while(|&at| !inner.exchange(inner.link(self.run[at])).needs_partner());
        let source = |at: usize| at.checked_sub(1).map_or(0, |before| self.run[before].to);
        own.find(|&at| is_covered(inner.graph.state(source(at))))
            .map(|at| self.run[at..].to_vec())
    }
}
