//! The peers together: meeting for each message, or with a first-in, first-out mailbox each.
//!
//! The states of this product are numbered as a search asks for them. Its traces are the sequences
//! of sendings, known as *conversations*. Taking a message from a mailbox is a hidden move.

use crate::{Choreography, MessageEvent};
use faultline_base::graph::Numbering;
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{
    Acceptor, Action, HIDDEN, LazyLts, Loan, LtsMove, Meter, TraceView,
};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub const MAX_MAILBOX_SIZE: u32 = 100;

/// The choreography and its projections.
pub struct Peers<'a> {
    pub choreography: &'a Choreography,
    pub meter: &'a Meter<'a>,
    pub whole: TraceView<'a>,
    pub views: Vec<TraceView<'a>>,
}

impl<'a> Peers<'a> {
    pub fn new(choreography: &'a Choreography, meter: &'a Meter<'a>) -> Self {
        let views = (0..choreography.peers.len())
            .map(|peer| choreography.view(Some(peer), meter))
            .collect();
        Self {
            choreography,
            meter,
            whole: choreography.view(None, meter),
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

/// The action by which a composition shows the fault that it watches for.
const ALARM: Action = HIDDEN - 1;

/// Refuses nothing but an alarm.
pub struct FaultFree;

impl Acceptor for FaultFree {
    fn after(&self, _: u32, action: Action) -> Bounded<Option<u32>> {
        Ok((action != ALARM).then_some(0))
    }
}

/// What a state costs besides its numbers.
const BYTES_PER_STATE: usize = 64;

/// The state of every peer, then the messages in transit: by receiver, the oldest first.
type GlobalState = [u32];

/// A sending is its event's action, and a receipt is that plus [`HIDDEN`].
pub struct Composition<'a> {
    peers: &'a Peers<'a>,
    delivery: Delivery,
    has_eager_receipts: bool,
    watched: Option<PeerFault>,
    states: RefCell<Numbering<Rc<GlobalState>>>,
    memory: RefCell<Loan<'a, 'a>>,
    was_blocked: Cell<bool>,
    /// By fault: whether any state so far has it.
    faults_seen: [Cell<bool>; 2],
}

impl<'a> Composition<'a> {
    pub fn new(peers: &'a Peers<'a>, delivery: Delivery) -> Self {
        let initial = vec![0; peers.views.len()];
        Self {
            peers,
            delivery,
            has_eager_receipts: false,
            watched: None,
            states: RefCell::new(Numbering::starting_at(initial.into())),
            memory: RefCell::new(peers.meter.loan()),
            was_blocked: Cell::new(false),
            faults_seen: Default::default(),
        }
    }

    /// A partial-order reduction: a peer that cannot send takes its next message at once. That
    /// keeps every trace and every fault.
    pub fn with_eager_receipts(self) -> Self {
        Self {
            has_eager_receipts: true,
            ..self
        }
    }

    /// A state with the fault gets a move that [`FaultFree`] refuses.
    pub fn watching(self, watched: Option<PeerFault>) -> Self {
        Self { watched, ..self }
    }

    pub(crate) fn is_rendezvous(&self) -> bool {
        self.delivery == Delivery::Rendezvous
    }

    /// Whether a full mailbox held a sender back in any state so far.
    pub(crate) fn was_blocked(&self) -> bool {
        self.was_blocked.get()
    }

    /// Whether any state so far has the fault. While one fault is watched, the other goes unseen.
    pub(crate) fn has_seen(&self, fault: PeerFault) -> bool {
        self.faults_seen[fault as usize].get()
    }

    pub(crate) fn state(&self, number: u32) -> Rc<GlobalState> {
        self.states.borrow()[number as usize].clone()
    }

    pub(crate) fn mailbox<'s>(&self, state: &'s GlobalState, peer: usize) -> &'s [Action] {
        &state[self.mailbox_start(state, peer)..self.mailbox_start(state, peer + 1)]
    }

    fn peer_count(&self) -> usize {
        self.peers.views.len()
    }

    fn event(&self, action: Action) -> &MessageEvent {
        self.peers.choreography.event(action)
    }

    fn mailbox_start(&self, state: &GlobalState, peer: usize) -> usize {
        let in_transit = &state[self.peer_count()..];
        self.peer_count() + in_transit.partition_point(|&action| self.event(action).receiver < peer)
    }

    fn number(&self, state: Vec<u32>) -> Bounded<u32> {
        let mut states = self.states.borrow_mut();
        let bytes = BYTES_PER_STATE + size_of_val(state.as_slice());
        let known = states.len();
        let number = states.number(state.into());
        self.memory
            .borrow_mut()
            .spend(if number == known { bytes } else { 0 })?;
        Ok(number as u32)
    }

    /// What one peer could do if it were alone.
    pub(crate) fn local_moves(&self, state: &GlobalState, peer: usize) -> Bounded<Rc<[LtsMove]>> {
        self.peers.views[peer].moves(state[peer])
    }

    fn local_move(
        &self,
        state: &GlobalState,
        peer: usize,
        action: Action,
    ) -> Bounded<Option<LtsMove>> {
        let moves = self.local_moves(state, peer)?;
        Ok(moves.iter().copied().find(|local| local.action == action))
    }

    fn local_sendings(&self, state: &GlobalState, peer: usize) -> Bounded<Vec<LtsMove>> {
        let mut moves = self.local_moves(state, peer)?.to_vec();
        moves.retain(|local| self.event(local.action).sender == peer);
        Ok(moves)
    }

    /// The state after a local move of the sender, unless the receiver or its mailbox stands in the
    /// way.
    fn send(&self, state: &GlobalState, sending: LtsMove) -> Bounded<Option<u32>> {
        let event = self.event(sending.action);
        let mut next = state.to_vec();
        next[event.sender] = sending.to;
        match self.delivery {
            // A message to oneself is a step of that peer alone.
            _ if event.sender == event.receiver => {}
            Delivery::Rendezvous => {
                let Some(receipt) = self.local_move(state, event.receiver, sending.action)? else {
                    return Ok(None);
                };
                next[event.receiver] = receipt.to;
            }
            Delivery::Mailboxes(size) => {
                if self.mailbox(state, event.receiver).len() >= size as usize {
                    self.was_blocked.set(true);
                    return Ok(None);
                }
                let mailbox_end = self.mailbox_start(state, event.receiver + 1);
                next.insert(mailbox_end, sending.action);
            }
        }
        self.number(next).map(Some)
    }

    fn receive(&self, state: &GlobalState, peer: usize) -> Bounded<Option<LtsMove>> {
        let Some(&action) = self.mailbox(state, peer).first() else {
            return Ok(None);
        };
        let Some(receipt) = self.local_move(state, peer, action)? else {
            return Ok(None);
        };
        let mut next = state.to_vec();
        next[peer] = receipt.to;
        next.remove(self.mailbox_start(state, peer));
        Ok(Some(LtsMove {
            action: HIDDEN + action,
            to: self.number(next)?,
        }))
    }

    /// A receipt by the first peer that can do nothing else.
    fn eager_receipt(&self, state: &GlobalState) -> Bounded<Option<LtsMove>> {
        for peer in 0..self.peer_count() {
            if self.local_sendings(state, peer)?.is_empty()
                && let Some(receipt) = self.receive(state, peer)?
            {
                return Ok(Some(receipt));
            }
        }
        Ok(None)
    }

    /// Whether the peer can send or receive. A full mailbox does not stop it, since a larger one
    /// would have room.
    fn can_move(&self, state: &GlobalState, peer: usize) -> Bounded<bool> {
        let oldest = self.mailbox(state, peer).first();
        for local in self.local_moves(state, peer)?.iter() {
            if oldest == Some(&local.action) {
                return Ok(true);
            }
            let event = self.event(local.action);
            if event.sender == peer
                && (!self.is_rendezvous()
                    || self
                        .local_move(state, event.receiver, local.action)?
                        .is_some())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The peers that have the fault in this state.
    pub(crate) fn faulty_peers(
        &self,
        state: &GlobalState,
        fault: PeerFault,
    ) -> Bounded<Vec<usize>> {
        // These can neither send nor take their oldest message, whatever the others do.
        let mut stuck = Vec::new();
        let mut any_can_move = false;
        for peer in 0..self.peer_count() {
            if self.can_move(state, peer)? {
                any_can_move = true;
            } else if !self.mailbox(state, peer).is_empty() {
                stuck.push(peer);
            }
        }
        if fault == PeerFault::Orphan {
            return Ok(stuck);
        }
        if !any_can_move {
            stuck = (0..self.peer_count()).collect();
        }
        let mut unfinished = Vec::new();
        for peer in stuck {
            if !self.peers.views[peer].can_finish(state[peer])? {
                unfinished.push(peer);
            }
        }
        Ok(unfinished)
    }

    /// Notes the faults of a state, and says whether the watched one is among them.
    fn raises_alarm(&self, state: &GlobalState) -> Bounded<bool> {
        for fault in [PeerFault::Deadlock, PeerFault::Orphan] {
            let is_sought = match self.watched {
                Some(watched) => fault == watched,
                None => !self.has_seen(fault),
            };
            if is_sought && !self.faulty_peers(state, fault)?.is_empty() {
                self.faults_seen[fault as usize].set(true);
                if self.watched.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl LazyLts for Composition<'_> {
    fn moves(&self, number: u32) -> Bounded<Rc<[LtsMove]>> {
        let state = self.state(number);
        let mut moves = Vec::new();
        if self.raises_alarm(&state)? {
            moves.push(LtsMove {
                action: ALARM,
                to: number,
            });
        } else if self.has_eager_receipts
            && let Some(receipt) = self.eager_receipt(&state)?
        {
            return Ok([receipt].into());
        }
        for peer in 0..self.peer_count() {
            moves.extend(self.receive(&state, peer)?);
            for sending in self.local_sendings(&state, peer)? {
                if let Some(to) = self.send(&state, sending)? {
                    moves.push(LtsMove { to, ..sending });
                }
            }
        }
        Ok(moves.into())
    }
}

/// Meaningful only without mailboxes, where no move is hidden.
impl Acceptor for Composition<'_> {
    fn after(&self, state: u32, action: Action) -> Bounded<Option<u32>> {
        let state = self.state(state);
        match self.local_move(&state, self.event(action).sender, action)? {
            Some(sending) => self.send(&state, sending),
            None => Ok(None),
        }
    }
}
