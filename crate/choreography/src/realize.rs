//! Whether the peers, put together, send what the choreography says.
//!
//! Each question first gets a short search of all states, which settles drawn models with a
//! shortest run. A larger one goes on to a proof from the drawing, then to random walks that delay
//! the suspect messages, then to a full search.

use super::composition::{Composition, Delivery, FaultFree, PeerFault, Peers};
use super::explain::Teller;
use super::{MessageEvent, Outline, PeerOutcome};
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

/// The effort for the random walks of one question.
const WALKS: u64 = 10 * QUICK_EFFORT;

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
    bound: u32,
    admits_proof: OnceCell<bool>,
    /// A short search with mailboxes has run out of effort, so another would too.
    is_wide: Cell<bool>,
}

/// How a question was settled.
enum Found<'a> {
    /// Every state was visited.
    Nothing(Composition<'a>),
    Proof,
    Run(Composition<'a>, Vec<LtsMove>),
}

impl<'a> Realizability<'a> {
    pub fn new(peers: &'a Peers<'a>, outline: &'a Outline<'a>, bound: u32) -> Self {
        Self {
            peers,
            outline,
            bound,
            admits_proof: OnceCell::new(),
            is_wide: Cell::new(false),
        }
    }

    /// The check `async` alone, which implies `sync`.
    pub fn with_mailboxes(&self) -> PeerOutcome {
        self.traces(true, &self.excess(self.bound), TraceRelation::Same)
    }

    /// The [`CHECKS`].
    ///
    /// Every trace of a choreography is one of its peers by rendezvous, and every one of those is
    /// one with mailboxes. So only the other direction is searched, and a pass with mailboxes
    /// settles the first three.
    pub fn all(&self, notion: TraceRelation) -> Vec<PeerOutcome> {
        let mailed = self.excess(self.bound);
        let is_realized = matches!(mailed, Ok(Found::Nothing(_) | Found::Proof));
        let met = if is_realized {
            Ok(Found::Proof)
        } else {
            self.excess(0)
        };
        // What only adds to a failure is not worth a long wait.
        let effort = if matches!(mailed, Ok(Found::Run(..))) {
            QUICK_EFFORT
        } else {
            u64::MAX
        };
        let (teller, meeting) = (
            Teller(self.peers),
            Composition::new(self.peers, Delivery::Rendezvous),
        );
        let searched;
        let apart = if is_realized || matches!(met, Ok(Found::Nothing(_) | Found::Proof)) {
            &mailed
        } else {
            searched = self.peers.meter.within(2 * effort.min(u64::MAX / 2), || {
                self.search(self.bound, &meeting, None, &|| false)
            });
            &searched
        };
        let same = "Mailboxes let the peers send nothing that they could not send without.";
        let synchronizable =
            self.judgement(apart, same, &|system, path| teller.apart(system, path));
        let faults = [PeerFault::Deadlock, PeerFault::Orphan]
            .map(|fault| self.fault(fault, &mailed, effort));
        let traces = [
            self.traces(false, &met, notion),
            self.traces(true, &mailed, notion),
            synchronizable,
        ];
        traces.into_iter().chain(faults).collect()
    }

    fn traces(
        &self,
        has_mailboxes: bool,
        found: &Bounded<Found>,
        notion: TraceRelation,
    ) -> PeerOutcome {
        let how = if has_mailboxes {
            "With mailboxes"
        } else {
            "When each message is taken as it is sent"
        };
        if notion == TraceRelation::NoLess {
            let claim = format!(
                "{how}, the peers can send all that the choreography does: each is made from it."
            );
            return PeerOutcome {
                all_sizes: has_mailboxes.then_some(true),
                ..PeerOutcome::new(Verdict::Holds, claim)
            };
        }
        let what = if notion == TraceRelation::Same {
            "exactly what"
        } else {
            "no more than"
        };
        let claim = format!("{how}, the peers send {what} the choreography says.");
        match found {
            Ok(Found::Nothing(_) | Found::Proof) if !has_mailboxes => {
                PeerOutcome::new(Verdict::Holds, claim)
            }
            _ => self.judgement(found, &claim, &|system, path| {
                Teller(self.peers).excess(system, path)
            }),
        }
    }

    fn fault(&self, fault: PeerFault, mailed: &Bounded<Found>, effort: u64) -> PeerOutcome {
        let claim = match fault {
            PeerFault::Deadlock => "The peers never get stuck.",
            PeerFault::Orphan => "No message is left in a mailbox forever.",
        };
        let tell =
            |system: &Composition, path: &[LtsMove]| Teller(self.peers).fault(system, path, fault);
        let search = |bound| {
            self.peers.meter.within(effort, || {
                self.search(bound, &FaultFree, Some(fault), &|| false)
            })
        };
        match mailed {
            Ok(Found::Proof) => return self.judgement(mailed, claim, &tell),
            Ok(Found::Nothing(system)) if !system.met[fault as usize].get() => {
                return self.judgement(mailed, claim, &tell);
            }
            _ => {}
        }
        let mut found = search(self.bound);
        // Peers that would each send if they had mailboxes can still wait for each other without.
        if fault == PeerFault::Deadlock && matches!(found, Ok(Found::Nothing(_))) {
            found = Some(search(0))
                .filter(|met| !matches!(met, Ok(Found::Nothing(_))))
                .unwrap_or(found);
        }
        self.judgement(&found, claim, &tell)
    }

    fn excess(&self, bound: u32) -> Bounded<Found<'a>> {
        let is_admitted = || {
            *self
                .admits_proof
                .get_or_init(|| self.peers.stage.admits_proof(self.peers.meter))
        };
        self.search(bound, &self.peers.whole, None, &|| {
            self.outline.proves(bound > 0) && is_admitted()
        })
    }

    fn search(
        &self,
        bound: u32,
        judge: &dyn Acceptor,
        fault: Option<PeerFault>,
        proof: &dyn Fn() -> bool,
    ) -> Bounded<Found<'a>> {
        let meter = self.peers.meter;
        let exhaust = |system: Composition<'a>| {
            Ok(match inclusion_counterexample(&system, judge, meter)? {
                Some(path) => Found::Run(system, path),
                None => Found::Nothing(system),
            })
        };
        if bound == 0 || !self.is_wide.get() {
            match meter.within(QUICK_EFFORT / 2, || {
                exhaust(Composition::new(self.peers, Delivery::of_bound(bound)).watching(fault))
            }) {
                Err(Limit::Effort) => self.is_wide.set(true),
                settled => return settled,
            }
        }
        if proof() {
            return Ok(Found::Proof);
        }
        let system = Composition::new(self.peers, Delivery::of_bound(bound))
            .with_eager_receipts()
            .watching(fault);
        let effort = if fault.is_some() {
            QUICK_EFFORT / 2
        } else {
            WALKS
        };
        match random_walks(&system, judge, &self.suspects(), effort, meter) {
            Some(path) => Ok(Found::Run(system, path)),
            None => exhaust(system),
        }
    }

    /// Sets of actions whose delay may let another peer run ahead.
    fn suspects(&self) -> Vec<Vec<Action>> {
        let (stage, outline) = (self.peers.stage, self.outline);
        let action = |at: usize| {
            let sending = outline.points[at].sending.as_ref()?;
            let peer = |peer| {
                stage
                    .peers
                    .get_index_of(outline.interactions.peer_name(peer))
            };
            let (sender, receiver, message) = (
                peer(sending.sender)?,
                peer(sending.receiver)?,
                sending.message.clone(),
            );
            stage
                .events
                .get_index_of(&MessageEvent {
                    sender,
                    receiver,
                    message,
                })
                .map(|action| action as Action)
        };
        let gaps = outline
            .gaps()
            .filter_map(|(at, _)| action(at))
            .map(|action| vec![action]);
        let receipts = |at| {
            outline
                .next_sendings(at)
                .into_iter()
                .filter_map(|it| Some(HIDDEN + action(it.0)?))
                .collect()
        };
        gaps.chain(outline.disputes().map(receipts))
            .chain([Vec::new()])
            .collect()
    }

    fn judgement(
        &self,
        found: &Bounded<Found>,
        claim: &str,
        tell: &dyn Fn(&Composition, &[LtsMove]) -> Bounded<PeerOutcome>,
    ) -> PeerOutcome {
        let unknown =
            |limit: Limit| PeerOutcome::new(Verdict::Unknown, limit.reason(self.peers.stage.net()));
        let all_sizes = match found {
            Err(limit) => return unknown(*limit),
            Ok(Found::Run(system, path)) => return tell(system, path).unwrap_or_else(unknown),
            Ok(Found::Nothing(system)) => !system.was_blocked.get(),
            Ok(Found::Proof) => true,
        };
        let reach = match all_sizes {
            true => "This holds for all mailbox sizes.".to_owned(),
            false => {
                format!(
                    "This was checked only up to mailbox size {}: a full mailbox held a sender back.",
                    self.bound
                )
            }
        };
        PeerOutcome {
            all_sizes: Some(all_sizes),
            ..PeerOutcome::new(Verdict::Holds, format!("{claim} {reach}"))
        }
    }
}
