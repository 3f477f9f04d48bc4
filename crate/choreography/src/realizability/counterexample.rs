//! A run of the peers, laid beside the choreography and drawn as a sequence chart.

use super::{PeerChart, PeerChartRow, PeerOutcome};
use crate::composition::{Composition, Peers};
use faultline_base::text::capitalized;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{Acceptor, Action, HIDDEN, LtsMove, trace_of};
use faultline_check::net::{ElementId, Step};
use indexmap::IndexSet;

pub(super) struct Counterexample<'run, 'a> {
    pub peers: &'a Peers<'a>,
    pub system: &'run Composition<'a>,
    /// The sendings and receipts. The way to a fault ends with its alarm.
    pub path: &'run [LtsMove],
    /// The sendings alone.
    pub trace: Vec<Action>,
    /// The task of each sending.
    pub tasks: Vec<ElementId>,
    /// How many of the sendings the choreography can follow.
    pub allowed: usize,
    /// The state of the whole choreography after those.
    pub state: u32,
    /// The steps of its net that lead there.
    pub steps: Vec<Step>,
}

/// The event and the task of each step that sends a message.
pub(super) fn sendings(peers: &Peers, steps: &[Step]) -> Vec<(Action, ElementId)> {
    let net = peers.choreography.net();
    let sending = |step| Some((peers.whole.action(step)?, net.label(step).element));
    steps.iter().filter_map(sending).collect()
}

impl<'run, 'a> Counterexample<'run, 'a> {
    /// Follows the path in the choreography, as far as that allows it.
    pub fn replay(
        peers: &'a Peers<'a>,
        system: &'run Composition<'a>,
        path: &'run [LtsMove],
    ) -> Bounded<Self> {
        let (choreography, whole) = (peers.choreography, &peers.whole);
        let mut trace = trace_of(path);
        trace.retain(|action| choreography.alphabet().contains(action));
        let mut allowed = 0;
        let mut state = 0;
        for &action in &trace {
            let Some(next) = whole.after(state, action)? else {
                break;
            };
            state = next;
            allowed += 1;
        }
        let steps = whole.run(&whole.markings(0), &trace[..allowed])?;
        let steps = steps.unwrap_or_default();
        let followed = sendings(peers, &steps).into_iter().map(|(_, task)| task);
        let beyond = trace[allowed..]
            .iter()
            .filter_map(|&action| choreography.task(action));
        let tasks = followed.chain(beyond).collect();
        Ok(Self {
            peers,
            system,
            path,
            trace,
            tasks,
            allowed,
            state,
            steps,
        })
    }

    /// The violation, with the elements that it is `about`.
    pub fn into_outcome(self, message: &str, about: &[ElementId]) -> PeerOutcome {
        let choreography = self.peers.choreography;
        let chart = self.chart();
        let about: IndexSet<String> = about.iter().map(|&element| self.id(element)).collect();
        let trace = self.tasks.iter().map(|&task| self.id(task)).collect();
        let events = self
            .trace
            .iter()
            .map(|&action| choreography.event_name(action));
        PeerOutcome {
            events: events.collect(),
            outcome: Outcome {
                elements: about.into_iter().collect(),
                trace,
                steps: self.steps,
                ..Outcome::new(Verdict::Violated, capitalized(message))
            },
            all_sizes: None,
            chart: Some(chart),
        }
    }

    fn id(&self, element: ElementId) -> String {
        self.peers.choreography.net().elements[element].id.clone()
    }

    fn chart(&self) -> PeerChart {
        let choreography = self.peers.choreography;
        let mut sent = 0;
        let mut rows = Vec::new();
        for taken in self.path {
            let action = taken.action % HIDDEN;
            let sends = taken.action < HIDDEN;
            sent += usize::from(sends);
            let event = choreography.event(action);
            let latest = self.trace[..sent]
                .iter()
                .rposition(|&earlier| earlier == action);
            let task = latest.map(|position| self.id(self.tasks[position]));
            let state = self.system.state(taken.to);
            let mailbox = self.system.mailbox(&state, event.receiver).iter();
            let mailbox = mailbox.map(|&waiting| choreography.event(waiting).message.clone());
            rows.push(PeerChartRow {
                message: event.message.clone(),
                task: task.unwrap_or_default(),
                sender: event.sender,
                receiver: event.receiver,
                sends,
                takes: !sends || self.system.is_rendezvous() || event.sender == event.receiver,
                allowed: sent <= self.allowed,
                mailbox: mailbox.collect(),
            });
        }
        PeerChart {
            peers: choreography.peers.iter().cloned().collect(),
            rows,
        }
    }
}
