//! Proves realizability from the drawing, for choreographies with too many interleavings to visit.
//!
//! Take a sound choreography in which sender and receiver always know which task an event stands
//! for, as a Petri net. A *region* is a connected set of its silent points, between messages. A
//! peer's message is allowed if the region before it has the tokens.
//!
//! With mailboxes: suppose that each sender took part in every message that feeds it, and that each
//! choice leads to one sender only. Then a peer has seen all that it has taken from its part of a
//! region, and no more than was put in. So what it believes allowed is allowed, however late it
//! reads. Any order of the messages that keeps causes before effects is then a trace, so a peer can
//! always take its next message, and all are done when none can move.
//!
//! Without mailboxes the receiver must agree too. A region is then also safe if one peer takes part
//! in all messages around it, or if it has neither choices nor merges and each message shares a
//! peer with each that it waits for.

use crate::outline::{Outline, Sending};
use crate::{Choreography, Delivery};
use faultline_base::graph::{Numbering, strong_components};
use faultline_check::analysis::{self, Check, Verdict};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{Action, LazyLts, Meter, QUICK_EFFORT, TraceView};
use index_vec::IndexVec;

impl Choreography {
    /// What both proofs take for granted.
    pub fn admits_proof(&self, meter: &Meter) -> bool {
        self.alphabet()
            .all(|event| self.is_unambiguous(event, meter))
            && self.is_sound(meter)
    }

    fn is_sound(&self, meter: &Meter) -> bool {
        let outcomes = analysis::check(self.net(), meter.budget);
        [Check::Safe, Check::Completes, Check::EndsOnce]
            .into_iter()
            .all(|check| outcomes[check as usize].verdict == Verdict::Holds)
    }

    /// Whether a short search shows that sender and receiver always know which task the event
    /// stands for.
    fn is_unambiguous(&self, action: Action, meter: &Meter) -> bool {
        let event = self.event(action);
        let is_between_the_two = |other: Action| {
            let other = self.event(other);
            other.involves(event.sender) && other.involves(event.receiver)
        };
        let suffices = |is_seen: &dyn Fn(Action) -> bool| {
            meter.within(QUICK_EFFORT, || {
                self.determines_task(action, is_seen, meter)
            }) == Ok(true)
        };
        // The first is cheap also where the two talk in many parallel branches.
        suffices(&|other| other == action) || suffices(&is_between_the_two)
    }

    /// Whether someone who sees only some events always knows which task `event` stands for.
    fn determines_task(
        &self,
        event: Action,
        is_seen: &dyn Fn(Action) -> bool,
        meter: &Meter,
    ) -> Bounded<bool> {
        // In this view, each task has an action of its own.
        let mut tasks = Numbering::default();
        let mut actions = IndexVec::new();
        for (transition, action) in self.net().transitions.iter().zip(&self.actions) {
            let label = &transition.label;
            let seen = action.filter(|&action| is_seen(action));
            actions.push(
                seen.map(|action| tasks.number((action, &label.sends, label.instance)) as Action),
            );
        }
        let sends_event: Vec<bool> = tasks
            .keys()
            .iter()
            .map(|&(action, ..)| action == event)
            .collect();
        if sends_event.iter().filter(|&&sends| sends).count() == 1 {
            return Ok(true);
        }
        let view = TraceView::new(&self.dependencies, actions, meter);
        let mut states = Numbering::starting_at(0);
        while let Some((_, state)) = states.next_open() {
            let moves = view.moves(state)?;
            let candidates = moves
                .iter()
                .filter(|next| sends_event[next.action as usize]);
            if candidates.count() > 1 {
                return Ok(false);
            }
            states.extend(moves.iter().map(|next| next.to));
        }
        Ok(true)
    }
}

#[derive(Default)]
struct Region<'a> {
    /// The messages that lead into it or out of it.
    around: Vec<&'a Sending>,
    /// Whether some message leads into it.
    is_fed: bool,
    /// Whether it has a choice, a merge, or a message that shares no peer with one it waits for.
    needs_observer: bool,
}

impl Region<'_> {
    fn is_safe_by_rendezvous(&self) -> bool {
        let observes_all = |peer| self.around.iter().all(|sending| sending.involves(peer));
        let first = self.around[0];
        (self.is_fed && !self.needs_observer)
            || observes_all(first.sender)
            || observes_all(first.receiver)
    }
}

impl Outline<'_> {
    /// Whether the choreography is realizable, provided that it [admits a
    /// proof](Choreography::admits_proof). A proof with mailboxes holds for every size.
    pub fn proves(&self, delivery: Delivery) -> bool {
        if !self.is_exact {
            return false;
        }
        let after_gaps = self.gaps().map(|(point, _)| self.point_after(point));
        let mut doubtful = after_gaps.chain(self.disputes());
        if delivery != Delivery::Rendezvous {
            return doubtful.next().is_none();
        }
        let region_of = self.region_numbers();
        let regions = self.regions(&region_of);
        let mut doubtful: Vec<usize> = doubtful.map(|point| region_of[point]).collect();
        doubtful.sort_unstable();
        doubtful.dedup();
        doubtful
            .into_iter()
            .all(|region| regions[region].is_safe_by_rendezvous())
    }

    /// For each silent point, the number of its region, which is less than the number of points.
    fn region_numbers(&self) -> Vec<usize> {
        let is_silent = |point: usize| self.points[point].sending.is_none();
        let mut edges = Vec::new();
        for (source, point) in self.points.iter().enumerate() {
            for &(target, _) in &point.next {
                if is_silent(source) && is_silent(target) {
                    edges.extend([(source, target), (target, source)]);
                }
            }
        }
        let mut numbers = vec![0; self.points.len()];
        let components = strong_components(self.points.len(), &mut edges.into_iter());
        for (number, component) in components.into_iter().enumerate() {
            for point in component {
                numbers[point] = number;
            }
        }
        numbers
    }

    fn regions(&self, region_of: &[usize]) -> Vec<Region<'_>> {
        let mut regions = Vec::new();
        regions.resize_with(self.points.len(), Region::default);
        for (point, sending) in self.sendings() {
            regions[region_of[self.point_before(point)]]
                .around
                .push(sending);
            let after = self.point_after(point);
            let shares_peer = |(_, next): (usize, &Sending)| {
                sending.involves(next.sender) || sending.involves(next.receiver)
            };
            let fed = &mut regions[region_of[after]];
            fed.around.push(sending);
            fed.is_fed = true;
            fed.needs_observer |= !self.next_sendings(after).into_iter().all(shares_peer);
        }
        for (point, &region) in self.points.iter().zip(region_of) {
            regions[region].needs_observer |= point.chooses || point.merges;
        }
        regions
    }
}
