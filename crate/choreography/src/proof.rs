//! Proves realizability from the drawing, for choreographies with too many interleavings to visit.
//!
//! Take a sound choreography in which sender and receiver always know which task an event stands
//! for, as a Petri net. A peer's message is allowed if the silent region before it has the tokens.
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

use super::Choreography;
use super::outline::{Outline, Sending};
use faultline_check::analysis;
use faultline_check::analysis::{Check, Verdict};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{Action, LazyLts, Meter, QUICK_EFFORT, TraceView};
use faultline_check::net::Transition;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

impl Choreography {
    /// What both proofs take for granted.
    pub fn admits_proof(&self, meter: &Meter) -> bool {
        let is_known = |event: Action| {
            let (sender, receiver) = (self.event(event).sender, self.event(event).receiver);
            let is_between = |other: Action| {
                self.event(other).involves(sender) && self.event(other).involves(receiver)
            };
            let tells = |seen: &dyn Fn(Action) -> bool| {
                meter.within(QUICK_EFFORT, || self.tells_task(event, seen, meter)) == Ok(true)
            };
            // The first is cheap also where the two talk in many parallel branches.
            tells(&|other| other == event) || tells(&is_between)
        };
        (0..self.events.len() as Action).all(is_known) && {
            let outcomes = analysis::check(self.net(), meter.budget);
            let needed = [Check::Safe, Check::Completes, Check::EndsOnce];
            needed
                .into_iter()
                .all(|check| outcomes[check as usize].verdict == Verdict::Holds)
        }
    }

    /// Whether someone who has `seen` these events so far always knows which task the `event`
    /// stands for.
    fn tells_task(
        &self,
        event: Action,
        seen: &dyn Fn(Action) -> bool,
        meter: &Meter,
    ) -> Bounded<bool> {
        let mut tasks = IndexSet::new();
        let actions = self.net().transitions.iter().zip(&self.actions).map(
            |(Transition { label, .. }, action)| {
                action
                    .filter(|&it| seen(it))
                    .map(|it| tasks.insert_full((it, &label.sends, label.instance)).0 as Action)
            },
        );
        let actions = actions.collect();
        if tasks.iter().filter(|task| task.0 == event).count() == 1 {
            return Ok(true);
        }
        let (view, mut states, mut done) = (
            TraceView::new(&self.dependencies, actions, meter),
            IndexSet::from([0]),
            0,
        );
        while let Some(&state) = states.get_index(done) {
            let moves = view.moves(state)?;
            if moves
                .iter()
                .filter(|it| tasks[it.action as usize].0 == event)
                .count()
                > 1
            {
                return Ok(false);
            }
            states.extend(moves.iter().map(|it| it.to));
            done += 1;
        }
        Ok(true)
    }
}

impl Outline<'_> {
    /// Whether the choreography is realizable, provided that it [admits a
    /// proof](Choreography::admits_proof).
    pub fn proves(&self, has_mailboxes: bool) -> bool {
        if has_mailboxes {
            self.proves_async()
        } else {
            self.proves_sync()
        }
    }

    /// For mailboxes of any size.
    fn proves_async(&self) -> bool {
        self.is_exact && self.gaps().next().is_none() && self.disputes().next().is_none()
    }

    /// For rendezvous.
    fn proves_sync(&self) -> bool {
        let mut regions = UnionFind::<usize>::new(self.points.len());
        let is_silent = |at: usize| self.points[at].sending.is_none();
        for (at, point) in self
            .points
            .iter()
            .enumerate()
            .filter(|&(at, _)| is_silent(at))
        {
            point
                .next
                .iter()
                .filter(|it| is_silent(it.0))
                .for_each(|it| _ = regions.union(at, it.0));
        }
        let mut around: FxHashMap<usize, Vec<&Sending>> = FxHashMap::default();
        let mut has_order_only: FxHashMap<usize, bool> = FxHashMap::default();
        for (at, sending) in self.sendings() {
            let (before, after) = (self.points[at].previous[0], self.points[at].next[0].0);
            [before, after]
                .into_iter()
                .for_each(|side| around.entry(regions.find(side)).or_default().push(sending));
            let shares = |(_, next): (usize, &Sending)| {
                sending.involves(next.sender) || sending.involves(next.receiver)
            };
            *has_order_only.entry(regions.find(after)).or_insert(true) &=
                self.next_sendings(after).into_iter().all(shares);
        }
        for (at, _) in self
            .points
            .iter()
            .enumerate()
            .filter(|(_, point)| point.chooses || point.merges)
        {
            has_order_only.insert(regions.find(at), false);
        }
        let is_safe = |region: usize| {
            let all = &around[&region];
            let is_watched = |peer| all.iter().all(|sending| sending.involves(peer));
            has_order_only.get(&region) == Some(&true)
                || is_watched(all[0].sender)
                || is_watched(all[0].receiver)
        };
        let doubtful = self
            .gaps()
            .map(|(at, _)| self.points[at].next[0].0)
            .chain(self.disputes());
        self.is_exact
            && doubtful
                .map(|at| regions.find(at))
                .collect::<FxHashSet<_>>()
                .into_iter()
                .all(is_safe)
    }
}
