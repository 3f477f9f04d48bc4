//! The peers together: meeting for each message, or with a first-in, first-out mailbox each.

use super::Choreography;
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{
    Acceptor, Action, HIDDEN, LazyLts, Loan, LtsMove, Meter, TraceView,
};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub const MAX_MAILBOX_SIZE: u32 = 100;

/// The choreography and its projections.
pub struct Peers<'a> {
    pub stage: &'a Choreography,
    pub meter: &'a Meter<'a>,
    pub whole: TraceView<'a>,
    pub views: Vec<TraceView<'a>>,
}

impl<'a> Peers<'a> {
    pub fn new(stage: &'a Choreography, meter: &'a Meter<'a>) -> Self {
        let views = (0..stage.peers.len())
            .map(|peer| stage.view(Some(peer), meter))
            .collect();
        Self {
            stage,
            meter,
            whole: stage.view(None, meter),
            views,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeerFault {
    /// A peer that is not done can never move again.
    Deadlock,
    /// A message can never be taken from its mailbox.
    Orphan,
}

/// How a message gets from its sender to its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// The two move together.
    Rendezvous,
    /// Through the receiver's first-in, first-out mailbox, which holds this many messages.
    Mailboxes(u32),
}

impl Delivery {
    pub(super) fn of_bound(bound: u32) -> Self {
        if bound == 0 {
            Self::Rendezvous
        } else {
            Self::Mailboxes(bound)
        }
    }
}

/// The action by which a composition shows the fault that it watches for.
const ALARM: Action = HIDDEN - 1;

/// Refuses nothing but an alarm.
pub struct FaultFree;

impl Acceptor for FaultFree {
    fn after(&self, _: u32, action: Action) -> Bounded<Option<u32>> {
        Ok((action != ALARM).then_some(0))
    }
}

/// Each has every peer's state, then the messages in transit: by receiver, the oldest first.
type States = IndexSet<Rc<[u32]>, FxBuildHasher>;

/// A sending is its event's action, and a receipt is that plus [`HIDDEN`].
pub struct Composition<'a> {
    peers: &'a Peers<'a>,
    /// The size of a mailbox. With 0, sender and receiver move together.
    pub bound: u32,
    /// A peer that cannot send takes its next message at once. That keeps every trace and every
    /// fault.
    is_eager: bool,
    watched: Option<PeerFault>,
    states: RefCell<(States, Loan<'a, 'a>)>,
    /// Whether a full mailbox held a sender back in any state so far.
    pub was_blocked: Cell<bool>,
    /// By fault: whether any state so far has it.
    pub met: [Cell<bool>; 2],
}

impl<'a> Composition<'a> {
    pub fn new(peers: &'a Peers<'a>, delivery: Delivery) -> Self {
        let bound = match delivery {
            Delivery::Rendezvous => 0,
            Delivery::Mailboxes(size) => size,
        };
        let states = RefCell::new((
            IndexSet::from_iter([vec![0; peers.views.len()].into()]),
            peers.meter.loan(),
        ));
        Self {
            peers,
            bound,
            is_eager: false,
            watched: None,
            states,
            was_blocked: Cell::new(false),
            met: Default::default(),
        }
    }

    pub fn with_eager_receipts(self) -> Self {
        Self {
            is_eager: true,
            ..self
        }
    }

    /// A state with the fault gets a move that [`FaultFree`] refuses.
    pub fn watching(self, watched: Option<PeerFault>) -> Self {
        Self { watched, ..self }
    }

    pub fn state(&self, state: u32) -> Rc<[u32]> {
        self.states.borrow().0[state as usize].clone()
    }

    pub fn mailbox<'s>(&self, state: &'s [u32], peer: usize) -> &'s [Action] {
        &state[self.mailbox_start(state, peer)..self.mailbox_start(state, peer + 1)]
    }

    fn mailbox_start(&self, state: &[u32], peer: usize) -> usize {
        let count = self.peers.views.len();
        count
            + state[count..]
                .partition_point(|&action| self.peers.stage.event(action).receiver < peer)
    }

    fn number(&self, state: Vec<u32>) -> Bounded<u32> {
        let (states, loan) = &mut *self.states.borrow_mut();
        let bytes = 64 + 4 * state.len();
        let (index, is_new) = states.insert_full(state.into());
        loan.spend(if is_new { bytes } else { 0 })?;
        Ok(index as u32)
    }

    fn own_move(&self, state: &[u32], peer: usize, action: Action) -> Bounded<Option<u32>> {
        Ok(self.peers.views[peer]
            .moves(state[peer])?
            .iter()
            .find(|it| it.action == action)
            .map(|it| it.to))
    }

    pub fn sendings(&self, state: &[u32], peer: usize) -> Bounded<Vec<LtsMove>> {
        let moves = self.peers.views[peer].moves(state[peer])?;
        Ok(moves
            .iter()
            .copied()
            .filter(|it| self.peers.stage.event(it.action).sender == peer)
            .collect())
    }

    /// The state after a sending that takes its sender to `to`, unless the receiver or its mailbox
    /// stands in the way.
    fn send(&self, state: &[u32], LtsMove { action, to }: LtsMove) -> Bounded<Option<u32>> {
        let (event, mut next) = (self.peers.stage.event(action), state.to_vec());
        next[event.sender] = to;
        if event.sender == event.receiver {
            return self.number(next).map(Some);
        }
        if self.bound == 0 {
            let Some(to) = self.own_move(state, event.receiver, action)? else {
                return Ok(None);
            };
            next[event.receiver] = to;
        } else if self.mailbox(state, event.receiver).len() < self.bound as usize {
            next.insert(self.mailbox_start(state, event.receiver + 1), action);
        } else {
            self.was_blocked.set(true);
            return Ok(None);
        }
        self.number(next).map(Some)
    }

    fn receive(&self, state: &[u32], peer: usize) -> Bounded<Option<LtsMove>> {
        let Some(&action) = self.mailbox(state, peer).first() else {
            return Ok(None);
        };
        let Some(to) = self.own_move(state, peer, action)? else {
            return Ok(None);
        };
        let mut next = state.to_vec();
        next[peer] = to;
        next.remove(self.mailbox_start(state, peer));
        Ok(Some(LtsMove {
            action: HIDDEN + action,
            to: self.number(next)?,
        }))
    }

    /// The peers that have the fault in this state. A full mailbox alone is none, since a larger
    /// one would have room.
    pub fn victims(&self, state: &[u32], fault: PeerFault) -> Bounded<Vec<usize>> {
        let (mut jammed, mut is_still) = (Vec::new(), true);
        for peer in 0..self.peers.views.len() {
            let (first, mut can_move) = (self.mailbox(state, peer).first(), false);
            for own in self.peers.views[peer].moves(state[peer])?.iter() {
                let event = self.peers.stage.event(own.action);
                let is_met = || {
                    self.own_move(state, event.receiver, own.action)
                        .map(|to| to.is_some())
                };
                can_move = can_move
                    || first == Some(&own.action)
                    || event.sender == peer && (self.bound > 0 || is_met()?);
            }
            is_still &= !can_move;
            jammed.extend((!can_move && first.is_some()).then_some(peer));
        }
        if fault == PeerFault::Orphan {
            return Ok(jammed);
        }
        let mut unfinished = Vec::new();
        for peer in if is_still {
            (0..self.peers.views.len()).collect()
        } else {
            jammed
        } {
            unfinished.extend((!self.peers.views[peer].can_finish(state[peer])?).then_some(peer));
        }
        Ok(unfinished)
    }
}

impl LazyLts for Composition<'_> {
    fn moves(&self, number: u32) -> Bounded<Rc<[LtsMove]>> {
        let (state, mut moves) = (self.state(number), Vec::new());
        for fault in [PeerFault::Deadlock, PeerFault::Orphan] {
            let is_news = self.watched == Some(fault)
                || self.watched.is_none() && !self.met[fault as usize].get();
            if is_news && !self.victims(&state, fault)?.is_empty() {
                self.met[fault as usize].set(true);
                moves.extend(self.watched.map(|_| LtsMove {
                    action: ALARM,
                    to: number,
                }));
            }
        }
        let peers = 0..self.peers.views.len();
        for peer in peers.clone().filter(|_| self.is_eager && moves.is_empty()) {
            if self.sendings(&state, peer)?.is_empty()
                && let Some(receipt) = self.receive(&state, peer)?
            {
                return Ok([receipt].into());
            }
        }
        for peer in peers {
            moves.extend(self.receive(&state, peer)?);
            for own in self.sendings(&state, peer)? {
                moves.extend(self.send(&state, own)?.map(|to| LtsMove { to, ..own }));
            }
        }
        Ok(moves.into())
    }
}

/// Meaningful only without mailboxes, where no move is hidden.
impl Acceptor for Composition<'_> {
    fn after(&self, state: u32, action: Action) -> Bounded<Option<u32>> {
        let state = self.state(state);
        let own = self.own_move(&state, self.peers.stage.event(action).sender, action)?;
        own.map_or(Ok(None), |to| self.send(&state, LtsMove { action, to }))
    }
}
