//! Tells a run of the peers in the choreography's words, and as a sequence chart with the
//! mailboxes.

use super::composition::{Composition, PeerFault, Peers};
use super::judgement::{PeerChart, PeerChartRow, PeerOutcome};
use faultline_base::text::{after, capitalized, listed};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Bounded;
use faultline_check::equivalence::{Acceptor, Action, HIDDEN, LazyLts, LtsMove, trace_of};
use faultline_check::net::{ElementId, Step};
use indexmap::IndexSet;

pub(super) struct Teller<'a>(pub &'a Peers<'a>);

/// A trace, as far as the choreography follows it.
struct Followed {
    trace: Vec<Action>,
    allowed: usize,
    state: u32,
    steps: Vec<Step>,
    /// The task of each action.
    tasks: Vec<ElementId>,
}

impl Teller<'_> {
    fn peer(&self, peer: usize) -> String {
        format!("\"{}\"", self.0.stage.peers[peer])
    }

    /// With its receiver, where the name alone could mean another message.
    fn message(&self, action: Action) -> String {
        let event = self.0.stage.event(action);
        let is_shared = self
            .0
            .stage
            .events
            .iter()
            .any(|it| it.message == event.message && it.receiver != event.receiver);
        let receiver = if is_shared {
            format!(" to {}", self.peer(event.receiver))
        } else {
            String::new()
        };
        format!("\"{}\"{receiver}", event.message)
    }

    fn sender(&self, action: Action) -> String {
        self.peer(self.0.stage.event(action).sender)
    }

    fn task(&self, step: &Step) -> ElementId {
        self.0.stage.net().label(step).element
    }

    /// The steps that send a message, each with its action.
    fn sendings<'s>(
        &'s self,
        steps: &'s [Step],
    ) -> impl DoubleEndedIterator<Item = (Action, ElementId)> + 's {
        steps
            .iter()
            .filter_map(|step| Some((self.0.whole.action(step)?, self.task(step))))
    }

    fn follow(&self, path: &[LtsMove]) -> Bounded<Followed> {
        let (whole, mut trace) = (&self.0.whole, trace_of(path));
        trace.retain(|&action| (action as usize) < self.0.stage.events.len());
        let (mut allowed, mut state) = (0, 0);
        while let Some(next) = trace
            .get(allowed)
            .map_or(Ok(None), |&action| whole.after(state, action))?
        {
            (allowed, state) = (allowed + 1, next);
        }
        let steps = whole
            .run(&whole.markings(0), &trace[..allowed])?
            .unwrap_or_default();
        let beyond = trace[allowed..]
            .iter()
            .filter_map(|&action| self.0.stage.task(action));
        let tasks = self.sendings(&steps).map(|it| it.1).chain(beyond).collect();
        Ok(Followed {
            trace,
            allowed,
            state,
            steps,
            tasks,
        })
    }

    fn after(&self, trace: &[Action]) -> String {
        after(
            &Vec::from_iter(trace.iter().map(|&action| self.message(action))),
            "messages",
        )
    }

    /// The last sending of the path is one that the choreography does not allow.
    pub fn excess(&self, system: &Composition, path: &[LtsMove]) -> Bounded<PeerOutcome> {
        let mut run = self.follow(path)?;
        let (before, last) = (&run.trace[..run.allowed], run.trace[run.allowed]);
        let sender = self.0.stage.event(last).sender;
        let (view, who) = (&self.0.views[sender], self.peer(sender));
        let deed = format!(
            "{}, {who} can send {}",
            self.after(before),
            self.message(last)
        );
        // What the choreography would do first, without the sender noticing.
        let unnoticed = view
            .run(&self.0.whole.markings(run.state), &[last])?
            .unwrap_or_default();
        if let [.., (awaited, other), (_, task)] = self.sendings(&unnoticed).collect::<Vec<_>>()[..]
        {
            let (first, message) = (self.sender(awaited), self.message(awaited));
            let message = format!(
                "{deed} before {first} has sent {message}, because nothing tells {who} that it has."
            );
            run.tasks[run.allowed] = task;
            return Ok(self.told(system, path, run, message, vec![task, other]));
        }
        // Otherwise the sender takes the run for another one, in which it has seen the same.
        let is_own = |it: &&LtsMove| match it.action.checked_sub(HIDDEN) {
            Some(taken) => self.0.stage.event(taken).receiver == sender,
            None if system.bound == 0 => self.0.stage.event(it.action).involves(sender),
            None => self.0.stage.event(it.action).sender == sender,
        };
        let seen: Vec<Action> = path
            .iter()
            .filter(is_own)
            .map(|it| it.action % HIDDEN)
            .collect();
        let believed = view.run(&view.markings(0), &seen)?.unwrap_or_default();
        let mut expected: Vec<(Action, ElementId)> = self.sendings(&believed).collect();
        let task = expected.pop().map_or(run.tasks[run.allowed], |it| it.1);
        let is_news = |action: Action| {
            expected
                .iter()
                .position(|it| it.0 == action)
                .map(|at| expected.remove(at))
                .is_none()
        };
        let rival = before
            .iter()
            .copied()
            .map(is_news)
            .position(|is_news| is_news);
        let message = match rival.map(|at| {
            (
                before[at],
                self.sender(before[at]),
                self.message(before[at]),
            )
        }) {
            Some((action, other, message)) if self.0.stage.event(action).receiver == sender => {
                format!(
                    "{deed}, though {other} has gone another way with {message}, because that is still in the mailbox of {who}."
                )
            }
            Some((_, other, message)) => format!(
                "{deed}, though {other} has gone another way with {message}, because nothing tells {who} that it has."
            ),
            None => format!(
                "{deed}, which the choreography does not allow there. From what {who} sees, it could be elsewhere."
            ),
        };
        let choice = self.parting(&run.steps, &believed);
        let elements = [Some(task), rival.map(|at| run.tasks[at]), choice]
            .into_iter()
            .flatten()
            .collect();
        run.tasks[run.allowed] = task;
        Ok(self.told(system, path, run, message, elements))
    }

    /// The first gateway at which two runs choose differently.
    fn parting(&self, one: &[Step], other: &[Step]) -> Option<ElementId> {
        let net = self.0.stage.net();
        let is_choice = |step: &&Step| {
            net.transitions[step.transition].branching.is_some()
                || !net.label(step).chose.is_empty()
        };
        let mut others: Vec<&Step> = other.iter().filter(is_choice).collect();
        one.iter().filter(is_choice).find_map(|step| {
            let same = others.remove(
                others
                    .iter()
                    .position(|it| self.task(it) == self.task(step))?,
            );
            (net.filled(same) != net.filled(step)).then(|| self.task(step))
        })
    }

    /// The last sending of the path is not possible by rendezvous.
    pub fn apart(&self, system: &Composition, path: &[LtsMove]) -> Bounded<PeerOutcome> {
        let run = self.follow(path)?;
        let (before, last) = (
            &run.trace[..run.trace.len() - 1],
            run.trace[run.trace.len() - 1],
        );
        let message = format!(
            "with mailboxes, {}, {} can send {}. Without, it could not.",
            self.after(before),
            self.sender(last),
            self.message(last)
        );
        let elements = Vec::from_iter(run.tasks.last().copied());
        Ok(self.told(system, path, run, message, elements))
    }

    /// The path ends with the alarm for this fault.
    pub fn fault(
        &self,
        system: &Composition,
        path: &[LtsMove],
        fault: PeerFault,
    ) -> Bounded<PeerOutcome> {
        let (run, stage) = (self.follow(path)?, self.0.stage);
        let state = system.state(path[path.len() - 1].to);
        let (mut clauses, mut actions) = (IndexSet::new(), Vec::new());
        for peer in system.victims(&state, fault)? {
            let (who, first) = (
                self.peer(peer),
                system.mailbox(&state, peer).first().copied(),
            );
            let wanted: Vec<Action> = self.0.views[peer]
                .moves(state[peer])?
                .iter()
                .map(|it| it.action)
                .collect();
            let want = |&it: &Action| {
                format!(
                    "{}{}",
                    if stage.event(it).sender == peer {
                        "to send "
                    } else {
                        "for "
                    },
                    self.message(it)
                )
            };
            let (waits, jam) = (
                listed(wanted.iter().map(want), "or"),
                first.map(|it| self.message(it)),
            );
            clauses.insert(match (fault, jam) {
                (PeerFault::Orphan, Some(jam)) if wanted.is_empty() => {
                    format!("{who} is done, and never takes {jam}")
                }
                (PeerFault::Orphan, Some(jam)) => {
                    format!("{who} never takes {jam}, because it waits {waits}")
                }
                _ if wanted.is_empty() => "the choreography itself is stuck".to_owned(),
                (_, Some(jam)) => {
                    format!("{who} waits forever {waits}, because {jam} is first in its mailbox")
                }
                (_, None) => format!("{who} waits forever {waits}"),
            });
            actions.extend(first.into_iter().chain(wanted));
        }
        let how = if system.bound == 0 {
            "without mailboxes, "
        } else {
            ""
        };
        let message = format!(
            "{how}{}, {}.",
            self.after(&run.trace),
            listed(clauses, "and")
        );
        let elements = actions
            .into_iter()
            .filter_map(|action| stage.task(action))
            .collect();
        Ok(self.told(system, &path[..path.len() - 1], run, message, elements))
    }

    fn told(
        &self,
        system: &Composition,
        path: &[LtsMove],
        run: Followed,
        message: String,
        about: Vec<ElementId>,
    ) -> PeerOutcome {
        let stage = self.0.stage;
        let id = |element: &ElementId| stage.net().elements[*element].id.clone();
        let (mut sent, mut rows) = (0, Vec::new());
        for taken in path {
            let (action, sends) = (taken.action % HIDDEN, taken.action < HIDDEN);
            let event = stage.event(action);
            sent += usize::from(sends);
            let waiting = system
                .mailbox(&system.state(taken.to), event.receiver)
                .to_vec();
            let task = run.trace[..sent]
                .iter()
                .rposition(|&it| it == action)
                .map(|at| id(&run.tasks[at]));
            rows.push(PeerChartRow {
                message: event.message.clone(),
                task: task.unwrap_or_default(),
                sender: event.sender,
                receiver: event.receiver,
                sends,
                takes: !sends || system.bound == 0 || event.sender == event.receiver,
                allowed: sent <= run.allowed,
                mailbox: waiting
                    .into_iter()
                    .map(|it| stage.event(it).message.clone())
                    .collect(),
            });
        }
        let outcome = Outcome {
            elements: about
                .iter()
                .map(id)
                .collect::<IndexSet<String>>()
                .into_iter()
                .collect(),
            trace: run.tasks.iter().map(id).collect(),
            steps: run.steps,
            ..Outcome::new(Verdict::Violated, capitalized(&message))
        };
        let events = run
            .trace
            .iter()
            .map(|&action| stage.event_name(action))
            .collect();
        let chart = Some(PeerChart {
            peers: stage.peers.iter().cloned().collect(),
            rows,
        });
        PeerOutcome {
            outcome,
            events,
            all_sizes: None,
            chart,
        }
    }
}
