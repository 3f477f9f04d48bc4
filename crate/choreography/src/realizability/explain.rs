//! Says in the choreography's words why a run of the peers is wrong.

use super::PeerOutcome;
use super::counterexample::{Counterexample, sendings};
use crate::{Choreography, PeerFault};
use faultline_base::text::{after, listed};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{Action, HIDDEN};
use faultline_check::net::{ElementId, Net, Step};
use indexmap::IndexSet;

/// The phrases for peers and messages.
#[derive(Clone, Copy)]
struct Words<'a>(&'a Choreography);

impl Words<'_> {
    fn peer(self, peer: usize) -> String {
        format!("\"{}\"", self.0.peers[peer])
    }

    fn sender(self, action: Action) -> String {
        self.peer(self.0.event(action).sender)
    }

    /// With its receiver, where the name alone could mean another message.
    fn message(self, action: Action) -> String {
        let event = self.0.event(action);
        let mut others = self.0.events.iter();
        if others.any(|other| other.message == event.message && other.receiver != event.receiver) {
            format!("\"{}\" to {}", event.message, self.peer(event.receiver))
        } else {
            format!("\"{}\"", event.message)
        }
    }

    fn after(self, trace: &[Action]) -> String {
        let messages: Vec<String> = trace.iter().map(|&action| self.message(action)).collect();
        after(&messages, "messages")
    }

    /// Such as `after "order", "Shop" can send "bill"`.
    fn can_send(self, before: &[Action], action: Action) -> String {
        let (sender, message) = (self.sender(action), self.message(action));
        format!("{}, {sender} can send {message}", self.after(before))
    }

    /// Such as `for "bill" or to send "cancel"`.
    fn waits(self, peer: usize, wanted: &[Action]) -> String {
        let phrase = |&action: &Action| {
            if self.0.event(action).sender == peer {
                format!("to send {}", self.message(action))
            } else {
                format!("for {}", self.message(action))
            }
        };
        listed(wanted.iter().map(phrase), "or")
    }
}

/// Why a peer sends what the choreography does not allow.
struct Cause {
    /// The end of the sentence that names the sending.
    clause: String,
    /// The task that the sender takes itself to be at.
    task: ElementId,
    related: Vec<ElementId>,
}

/// The last sending of the run is one that the choreography does not allow.
pub(super) fn extra_trace(mut run: Counterexample) -> Bounded<PeerOutcome> {
    let action = run.trace[run.allowed];
    let cause = match sent_too_early(&run, action)? {
        Some(cause) => cause,
        None => sent_in_another_run(&run, action)?,
    };
    let sending = Words(run.peers.choreography).can_send(&run.trace[..run.allowed], action);
    run.tasks[run.allowed] = cause.task;
    let about = [vec![cause.task], cause.related].concat();
    Ok(run.into_outcome(&format!("{sending}{}", cause.clause), &about))
}

/// The choreography would allow the sending after messages that its sender does not see.
fn sent_too_early(run: &Counterexample, action: Action) -> Bounded<Option<Cause>> {
    let peers = run.peers;
    let view = &peers.views[peers.choreography.event(action).sender];
    let unnoticed = view.run(&peers.whole.markings(run.state), &[action])?;
    let [.., (awaited, awaited_task), (_, task)] =
        sendings(peers, &unnoticed.unwrap_or_default())[..]
    else {
        return Ok(None);
    };
    let words = Words(peers.choreography);
    let clause = format!(
        " before {} has sent {}, because nothing tells {} that it has.",
        words.sender(awaited),
        words.message(awaited),
        words.sender(action)
    );
    Ok(Some(Cause {
        clause,
        task,
        related: vec![awaited_task],
    }))
}

/// The sender takes the run for another one, in which it has seen the same.
fn sent_in_another_run(run: &Counterexample, action: Action) -> Bounded<Cause> {
    let choreography = run.peers.choreography;
    let sender = choreography.event(action).sender;
    let view = &run.peers.views[sender];
    let believed = view.run(&view.markings(0), &seen_by(run, sender))?;
    let believed = believed.unwrap_or_default();
    let mut expected = sendings(run.peers, &believed);
    let task = expected
        .pop()
        .map_or(run.tasks[run.allowed], |(_, task)| task);

    let words = Words(choreography);
    let who = words.peer(sender);
    let mut related = Vec::new();
    let clause = match first_unexpected(&run.trace[..run.allowed], expected) {
        None => format!(
            ", which the choreography does not allow there. From what {who} sees, it could be \
             elsewhere."
        ),
        Some(position) => {
            related.push(run.tasks[position]);
            let rival = run.trace[position];
            let reason = if choreography.event(rival).receiver == sender {
                format!("that is still in the mailbox of {who}")
            } else {
                format!("nothing tells {who} that it has")
            };
            let (other, message) = (words.sender(rival), words.message(rival));
            format!(", though {other} has gone another way with {message}, because {reason}.")
        }
    };
    related.extend(first_differing_choice(
        choreography.net(),
        &run.steps,
        &believed,
    ));
    Ok(Cause {
        clause,
        task,
        related,
    })
}

/// The events that a peer has sent or taken, in its own order.
fn seen_by(run: &Counterexample, peer: usize) -> Vec<Action> {
    let mut seen = Vec::new();
    for taken in run.path {
        let action = taken.action % HIDDEN;
        let event = run.peers.choreography.event(action);
        let is_seen = if taken.action >= HIDDEN {
            event.receiver == peer
        } else if run.system.is_rendezvous() {
            event.involves(peer)
        } else {
            event.sender == peer
        };
        if is_seen {
            seen.push(action);
        }
    }
    seen
}

/// The position of the first event that occurs more often in the trace than it is expected.
fn first_unexpected(trace: &[Action], mut expected: Vec<(Action, ElementId)>) -> Option<usize> {
    for (position, &action) in trace.iter().enumerate() {
        let Some(found) = expected.iter().position(|&(other, _)| other == action) else {
            return Some(position);
        };
        expected.remove(found);
    }
    None
}

/// The first gateway at which two runs choose differently.
fn first_differing_choice(net: &Net, one: &[Step], other: &[Step]) -> Option<ElementId> {
    let is_choice = |step: &&Step| {
        net.transitions[step.transition].branching.is_some() || !net.label(step).chose.is_empty()
    };
    let mut unmatched: Vec<&Step> = other.iter().filter(is_choice).collect();
    for step in one.iter().filter(is_choice) {
        let gateway = net.label(step).element;
        let is_same_gateway = |other: &&Step| net.label(other).element == gateway;
        if let Some(position) = unmatched.iter().position(is_same_gateway)
            && net.filled(unmatched.remove(position)) != net.filled(step)
        {
            return Some(gateway);
        }
    }
    None
}

/// The last sending of the run is not possible by rendezvous.
pub(super) fn not_synchronizable(run: Counterexample) -> Bounded<PeerOutcome> {
    let last = run.trace.len() - 1;
    let sending = Words(run.peers.choreography).can_send(&run.trace[..last], run.trace[last]);
    let about = Vec::from_iter(run.tasks.last().copied());
    Ok(run.into_outcome(
        &format!("with mailboxes, {sending}. Without, it could not."),
        &about,
    ))
}

/// The run ends with the alarm for this fault.
pub(super) fn fault(mut run: Counterexample, fault: PeerFault) -> Bounded<PeerOutcome> {
    let (system, choreography) = (run.system, run.peers.choreography);
    let words = Words(choreography);
    let alarm = run.path.len() - 1;
    let state = system.state(run.path[alarm].to);
    run.path = &run.path[..alarm];

    let mut clauses = IndexSet::new();
    let mut about = Vec::new();
    for peer in system.faulty_peers(&state, fault)? {
        let oldest = system.mailbox(&state, peer).first().copied();
        let moves = system.local_moves(&state, peer)?;
        let wanted: Vec<Action> = moves.iter().map(|local| local.action).collect();
        clauses.insert(stuck_clause(words, fault, peer, oldest, &wanted));
        let actions = oldest.into_iter().chain(wanted);
        about.extend(actions.filter_map(|action| choreography.task(action)));
    }
    let how = if system.is_rendezvous() {
        "without mailboxes, "
    } else {
        ""
    };
    let message = format!(
        "{how}{}, {}.",
        words.after(&run.trace),
        listed(clauses, "and")
    );
    Ok(run.into_outcome(&message, &about))
}

/// `oldest` is first in the peer's mailbox, and `wanted` is what the peer could do by itself.
fn stuck_clause(
    words: Words,
    fault: PeerFault,
    peer: usize,
    oldest: Option<Action>,
    wanted: &[Action],
) -> String {
    let who = words.peer(peer);
    let waits = words.waits(peer, wanted);
    match (fault, oldest.map(|action| words.message(action))) {
        (PeerFault::Orphan, Some(oldest)) if wanted.is_empty() => {
            format!("{who} is done, and never takes {oldest}")
        }
        (PeerFault::Orphan, Some(oldest)) => {
            format!("{who} never takes {oldest}, because it waits {waits}")
        }
        _ if wanted.is_empty() => "the choreography itself is stuck".to_owned(),
        (_, Some(oldest)) => {
            format!("{who} waits forever {waits}, because {oldest} is first in its mailbox")
        }
        (_, None) => format!("{who} waits forever {waits}"),
    }
}
