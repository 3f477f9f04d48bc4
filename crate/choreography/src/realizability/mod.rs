//! Whether the peers, put together, send what the choreography says.
//!
//! That is *realizability*. The peers are *synchronizable* if mailboxes let them send nothing that
//! they could not send by rendezvous. Both are questions of trace inclusion.
//!
//! Each question first gets a short search of all states, which settles drawn models with a
//! shortest run. A larger one goes on to a proof from the drawing, then to random walks that delay
//! the suspect messages, then to a full search.

mod counterexample;
mod explain;
mod outcome;
mod proof;

pub use outcome::{PeerChart, PeerChartRow, PeerOutcome};

use crate::composition::{Composition, Delivery, FaultFree, PeerFault, Peers};
use crate::{MessageEvent, Outline};
use counterexample::Counterexample;
use faultline_check::analysis::Verdict;
use faultline_check::engine::{Bounded, Limit};
use faultline_check::equivalence::{
    Acceptor, Action, HIDDEN, LtsMove, QUICK_EFFORT, inclusion_counterexample, random_walks,
};
use serde::Deserialize;
use std::cell::{Cell, OnceCell};

pub const CHECKS: [&str; 5] = [
    "sync",
    "async",
    "synchronizable",
    "no-deadlock",
    "no-orphans",
];

/// The effort for the first search of a question, and for the random walks that seek a fault.
const SHORT_EFFORT: u64 = QUICK_EFFORT / 2;
/// The effort for the random walks that seek a trace.
const WALK_EFFORT: u64 = 10 * QUICK_EFFORT;
/// Only the user's budget limits the search.
const FULL_EFFORT: u64 = u64::MAX;

/// How closely one system must keep to another's traces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TraceRelation {
    #[default]
    Same,
    NoMore,
    NoLess,
}

pub struct Realizability<'a> {
    peers: &'a Peers<'a>,
    outline: &'a Outline<'a>,
    mailbox_size: u32,
    admits_proof: OnceCell<bool>,
    /// A short search has run out of effort, so another with mailboxes would too.
    is_large: Cell<bool>,
}

/// What a search of the composed peers looks for.
#[derive(Clone, Copy)]
enum Target<'a> {
    /// A trace that the choreography does not have.
    ExtraTrace,
    /// A trace that this other composition does not have.
    TraceOutside(&'a dyn Acceptor),
    Fault(PeerFault),
}

/// How a question was settled.
enum Evidence<'a> {
    /// Every state was visited, and none is a target.
    Exhausted(Composition<'a>),
    Proof,
    Run(Composition<'a>, Vec<LtsMove>),
}

fn holds(evidence: &Bounded<Evidence>) -> bool {
    matches!(evidence, Ok(Evidence::Exhausted(_) | Evidence::Proof))
}

impl<'a> Realizability<'a> {
    /// A mailbox holds at least one message.
    pub fn new(peers: &'a Peers<'a>, outline: &'a Outline<'a>, mailbox_size: u32) -> Self {
        Self {
            peers,
            outline,
            mailbox_size,
            admits_proof: OnceCell::new(),
            is_large: Cell::new(false),
        }
    }

    fn mailboxes(&self) -> Delivery {
        Delivery::Mailboxes(self.mailbox_size)
    }

    /// The check `async` alone, which implies `sync`.
    pub fn with_mailboxes(&self) -> PeerOutcome {
        let evidence = self.search(self.mailboxes(), Target::ExtraTrace);
        self.realizability(self.mailboxes(), &evidence, TraceRelation::Same)
    }

    /// The [`CHECKS`].
    ///
    /// Every trace of a choreography is one of its peers by rendezvous, and every one of those is
    /// one with mailboxes. So only the other direction is searched, and a pass with mailboxes
    /// settles the first three.
    pub fn all(&self, relation: TraceRelation) -> Vec<PeerOutcome> {
        let asynchronous = self.search(self.mailboxes(), Target::ExtraTrace);
        let synchronous = if holds(&asynchronous) {
            Ok(Evidence::Proof)
        } else {
            self.search(Delivery::Rendezvous, Target::ExtraTrace)
        };
        // What only adds to a failure is not worth a long wait.
        let effort = match asynchronous {
            Ok(Evidence::Run(..)) => QUICK_EFFORT,
            _ => FULL_EFFORT,
        };
        let rendezvous = Composition::new(self.peers, Delivery::Rendezvous);
        let searched;
        let beyond_rendezvous = if holds(&synchronous) {
            &asynchronous
        } else {
            // Two compositions are built, and each gets the effort.
            let target = Target::TraceOutside(&rendezvous);
            searched = self.search_within(effort.saturating_mul(2), self.mailboxes(), target);
            &searched
        };
        let synchronizable = self.outcome(
            beyond_rendezvous,
            "Mailboxes let the peers send nothing that they could not send without.",
            explain::not_synchronizable,
        );
        let no_deadlock = self.freedom_from(PeerFault::Deadlock, &asynchronous, effort);
        let no_orphans = self.freedom_from(PeerFault::Orphan, &asynchronous, effort);
        vec![
            self.realizability(Delivery::Rendezvous, &synchronous, relation),
            self.realizability(self.mailboxes(), &asynchronous, relation),
            synchronizable,
            no_deadlock,
            no_orphans,
        ]
    }

    fn realizability(
        &self,
        delivery: Delivery,
        evidence: &Bounded<Evidence<'a>>,
        relation: TraceRelation,
    ) -> PeerOutcome {
        let how = match delivery {
            Delivery::Mailboxes(_) => "With mailboxes",
            Delivery::Rendezvous => "When each message is taken as it is sent",
        };
        let what = match relation {
            TraceRelation::Same => "send exactly what the choreography says",
            TraceRelation::NoMore => "send no more than the choreography says",
            TraceRelation::NoLess => {
                "can send all that the choreography does: each is made from it"
            }
        };
        let claim = format!("{how}, the peers {what}.");
        let always_holds = relation == TraceRelation::NoLess;
        match delivery {
            Delivery::Rendezvous if always_holds || holds(evidence) => {
                PeerOutcome::new(Verdict::Holds, claim)
            }
            Delivery::Mailboxes(_) if always_holds => PeerOutcome {
                all_sizes: Some(true),
                ..PeerOutcome::new(Verdict::Holds, claim)
            },
            _ => self.outcome(evidence, &claim, explain::extra_trace),
        }
    }

    /// `asynchronous` is what the search for an extra trace with mailboxes gave.
    fn freedom_from(
        &self,
        fault: PeerFault,
        asynchronous: &Bounded<Evidence<'a>>,
        effort: u64,
    ) -> PeerOutcome {
        let claim = match fault {
            PeerFault::Deadlock => "The peers never get stuck.",
            PeerFault::Orphan => "No message is left in a mailbox forever.",
        };
        let explain = |run: Counterexample| explain::fault(run, fault);
        let is_settled = match asynchronous {
            Ok(Evidence::Proof) => true,
            Ok(Evidence::Exhausted(system)) => !system.has_seen(fault),
            _ => false,
        };
        if is_settled {
            return self.outcome(asynchronous, claim, explain);
        }
        let mut evidence = self.search_within(effort, self.mailboxes(), Target::Fault(fault));
        // Peers that would each send if they had mailboxes can still wait for each other without.
        if fault == PeerFault::Deadlock && holds(&evidence) {
            let synchronous =
                self.search_within(effort, Delivery::Rendezvous, Target::Fault(fault));
            if !holds(&synchronous) {
                evidence = synchronous;
            }
        }
        self.outcome(&evidence, claim, explain)
    }

    fn search_within(
        &self,
        effort: u64,
        delivery: Delivery,
        target: Target,
    ) -> Bounded<Evidence<'a>> {
        self.peers
            .meter
            .within(effort, || self.search(delivery, target))
    }

    fn search(&self, delivery: Delivery, target: Target) -> Bounded<Evidence<'a>> {
        let meter = self.peers.meter;
        let (allowed, fault, walk_effort): (&dyn Acceptor, _, _) = match target {
            Target::ExtraTrace => (&self.peers.whole, None, WALK_EFFORT),
            Target::TraceOutside(other) => (other, None, WALK_EFFORT),
            Target::Fault(fault) => (&FaultFree, Some(fault), SHORT_EFFORT),
        };
        let compose = || Composition::new(self.peers, delivery).watching(fault);
        let exhaust = |system: Composition<'a>| {
            Ok(match inclusion_counterexample(&system, allowed, meter)? {
                Some(path) => Evidence::Run(system, path),
                None => Evidence::Exhausted(system),
            })
        };
        if delivery == Delivery::Rendezvous || !self.is_large.get() {
            match meter.within(SHORT_EFFORT, || exhaust(compose())) {
                Err(Limit::Effort) => self.is_large.set(true),
                settled => return settled,
            }
        }
        if matches!(target, Target::ExtraTrace) && self.has_proof(delivery) {
            return Ok(Evidence::Proof);
        }
        let system = compose().with_eager_receipts();
        match random_walks(&system, allowed, &self.suspects(), walk_effort, meter) {
            Some(path) => Ok(Evidence::Run(system, path)),
            None => exhaust(system),
        }
    }

    fn has_proof(&self, delivery: Delivery) -> bool {
        let admits_proof = || self.peers.choreography.admits_proof(self.peers.meter);
        self.outline.proves(delivery) && *self.admits_proof.get_or_init(admits_proof)
    }

    /// Sets of actions whose delay may let another peer run ahead: the sending before each gap, the
    /// receipts after each dispute, and last the empty set.
    fn suspects(&self) -> Vec<Vec<Action>> {
        let mut suspects = Vec::new();
        for (point, _) in self.outline.gaps() {
            if let Some(sending) = self.action_at(point) {
                suspects.push(vec![sending]);
            }
        }
        for dispute in self.outline.disputes() {
            let branches = self.outline.next_sendings(dispute).into_iter();
            let sendings = branches.filter_map(|(point, _)| self.action_at(point));
            suspects.push(sendings.map(|sending| HIDDEN + sending).collect());
        }
        suspects.push(Vec::new());
        suspects
    }

    /// The event that a point of the outline sends.
    fn action_at(&self, point: usize) -> Option<Action> {
        let choreography = self.peers.choreography;
        let sending = self.outline.points[point].sending.as_ref()?;
        let position = |peer| {
            let name = self.outline.interactions.peer_name(peer);
            choreography.peers.get_index_of(name)
        };
        let event = MessageEvent {
            sender: position(sending.sender)?,
            receiver: position(sending.receiver)?,
            message: sending.message.clone(),
        };
        Some(choreography.events.get_index_of(&event)? as Action)
    }

    /// `claim` is what a pass says, and `explain` words a failure.
    fn outcome(
        &self,
        evidence: &Bounded<Evidence<'a>>,
        claim: &str,
        explain: impl FnOnce(Counterexample) -> Bounded<PeerOutcome>,
    ) -> PeerOutcome {
        let unknown = |limit: Limit| {
            PeerOutcome::new(
                Verdict::Unknown,
                limit.reason(self.peers.choreography.net()),
            )
        };
        let all_sizes = match evidence {
            Err(limit) => return unknown(*limit),
            Ok(Evidence::Run(system, path)) => {
                let run = Counterexample::replay(self.peers, system, path);
                return run.and_then(explain).unwrap_or_else(unknown);
            }
            Ok(Evidence::Exhausted(system)) => !system.was_blocked(),
            Ok(Evidence::Proof) => true,
        };
        let message = if all_sizes {
            format!("{claim} This holds for all mailbox sizes.")
        } else {
            format!(
                "{claim} This was checked only up to mailbox size {}: a full mailbox held a \
                 sender back.",
                self.mailbox_size
            )
        };
        PeerOutcome {
            all_sizes: Some(all_sizes),
            ..PeerOutcome::new(Verdict::Holds, message)
        }
    }
}
