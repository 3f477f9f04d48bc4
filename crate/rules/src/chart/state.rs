//! The states of a chart's automaton, and where each step takes them.
//!
//! The automaton guesses where an attempt begins, and which regular messages match. It cannot guess
//! among required messages, which fail only if all alternatives do, so a state holds all of those
//! at once.

use super::CASE_COST;
use super::parse::MessageKind;
use super::rest::{Chain, Chart, DONE, Rest};
use faultline_base::Result;
use faultline_check::property::Letter;

/// Waits for one message.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread {
    message: usize,
    rest: Rest,
    /// The regular message before it, if that has constraints after it.
    previous: Option<usize>,
    /// How many links of each chain have come.
    progress: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ChartState {
    /// No attempt has begun.
    Idle,
    /// Waits for a message that need not come.
    Optional(Thread),
    /// It is a violation unless one of these gets through.
    Obliged(Vec<Thread>),
    /// Guards the constraints after a required message, until one of the atoms of `until`.
    Guarding {
        message: usize,
        until: Letter,
        progress: Vec<usize>,
    },
    Violated,
}

enum ThreadStep {
    Waits(Thread),
    Matches,
    Stops,
}

/// Whether all wanted chains have come, whole.
fn is_served(chains: &[&Chain], progress: &[usize]) -> bool {
    chains
        .iter()
        .zip(progress)
        .all(|(chain, &seen)| !chain.wanted || seen == chain.links.len())
}

/// The progress after a step, or `None` if it completes an unwanted chain.
fn follow(chains: &[&Chain], progress: &[usize], letter: Letter) -> Option<Vec<usize>> {
    let each = chains.iter().zip(progress).map(|(chain, &seen)| {
        let seen = seen + usize::from(chain.links.get(seen).is_some_and(|link| link & letter != 0));
        (chain.wanted || seen < chain.links.len()).then_some(seen)
    });
    each.collect()
}

fn links(chains: &[&Chain]) -> Letter {
    chains
        .iter()
        .flat_map(|chain| &chain.links)
        .fold(0, |all, link| all | link)
}

impl Chart {
    fn chains(&self, message: usize, previous: Option<usize>) -> Vec<&Chain> {
        self.messages[message]
            .before
            .iter()
            .chain(
                previous
                    .iter()
                    .flat_map(|&previous| &self.messages[previous].after),
            )
            .collect()
    }

    fn guarded(&self, message: usize) -> Vec<&Chain> {
        self.messages[message].after.iter().collect()
    }

    /// The atoms on which the next state depends.
    pub fn concerns(&self, state: &ChartState) -> Letter {
        let of = |thread: &Thread| {
            self.messages[thread.message].atom
                | links(&self.chains(thread.message, thread.previous))
        };
        match state {
            ChartState::Optional(thread) => of(thread),
            ChartState::Obliged(threads) => threads.iter().fold(0, |all, thread| all | of(thread)),
            ChartState::Guarding { message, until, .. } => until | links(&self.guarded(*message)),
            ChartState::Idle | ChartState::Violated => 0,
        }
    }

    /// Whether staying in this state forever is a violation.
    pub fn is_urgent(&self, state: &ChartState) -> bool {
        match state {
            ChartState::Obliged(_) | ChartState::Violated => true,
            ChartState::Guarding {
                message, progress, ..
            } => !is_served(&self.guarded(*message), progress),
            ChartState::Idle | ChartState::Optional(_) => false,
        }
    }

    /// Whether the state demands something, so that the chart's precondition has come.
    pub fn demands(&self, state: &ChartState) -> bool {
        match state {
            ChartState::Optional(thread) => self.messages[thread.message].kind == MessageKind::Fail,
            other => *other != ChartState::Idle,
        }
    }

    /// Adds to `states` what need not come after `previous`, and returns the threads of which one
    /// must get through.
    pub fn arrive(
        &mut self,
        previous: Option<usize>,
        rest: Rest,
        can_oblige: bool,
        states: &mut Vec<ChartState>,
    ) -> Result<Vec<Thread>> {
        let options = self.options(rest)?;
        let is_obliged = can_oblige && options.is_obliged;
        let constrained = previous.filter(|&message| !self.messages[message].after.is_empty());
        let is_required = |message: usize| self.messages[message].kind == MessageKind::Required;
        if let Some(message) = constrained.filter(|&message| can_oblige && is_required(message)) {
            let until = options
                .next
                .iter()
                .fold(0, |all, &(next, _)| all | self.messages[next].atom);
            states.push(ChartState::Guarding {
                message,
                until,
                progress: vec![0; self.messages[message].after.len()],
            });
        }
        let previous = constrained.filter(|&message| !is_required(message));
        let thread = |(message, rest): (usize, Rest)| Thread {
            message,
            rest,
            previous,
            progress: vec![0; self.chains(message, previous).len()],
        };
        let optional = options
            .next
            .iter()
            .copied()
            .filter(|&(message, _)| !(is_obliged && is_required(message)));
        states.extend(
            optional
                .chain(options.forbidden.iter().map(|&message| (message, DONE)))
                .map(thread)
                .map(ChartState::Optional),
        );
        Ok(options
            .next
            .iter()
            .copied()
            .filter(|_| is_obliged)
            .map(thread)
            .collect())
    }

    fn step(&self, thread: &Thread, letter: Letter) -> ThreadStep {
        let message = &self.messages[thread.message];
        let chains = self.chains(thread.message, thread.previous);
        if message.atom & letter != 0 && is_served(&chains, &thread.progress) {
            return ThreadStep::Matches;
        }
        match follow(&chains, &thread.progress, letter).filter(|_| !message.strict) {
            Some(progress) => ThreadStep::Waits(Thread {
                progress,
                ..thread.clone()
            }),
            None => ThreadStep::Stops,
        }
    }

    /// The states after a step on which just the atoms of `letter` are true. An empty step has
    /// none.
    pub fn successors(&mut self, state: &ChartState, letter: Letter) -> Result<Vec<ChartState>> {
        let mut states = Vec::new();
        match state {
            ChartState::Idle | ChartState::Violated => states.push(state.clone()),
            ChartState::Optional(thread) => match (
                self.step(thread, letter),
                self.messages[thread.message].kind,
            ) {
                (ThreadStep::Waits(thread), _) => states.push(ChartState::Optional(thread)),
                (ThreadStep::Stops, _) => {}
                (ThreadStep::Matches, MessageKind::Fail) => states.push(ChartState::Violated),
                (ThreadStep::Matches, kind) => {
                    // A required message that is optional belongs to a spare round of a loop, which
                    // obliges nothing.
                    let obliged = self.arrive(
                        Some(thread.message),
                        thread.rest,
                        kind == MessageKind::Regular,
                        &mut states,
                    )?;
                    if !obliged.is_empty() {
                        states.push(ChartState::Obliged(obliged));
                    }
                }
            },
            ChartState::Obliged(threads) => self.race(threads, letter, &mut states)?,
            ChartState::Guarding {
                message,
                until,
                progress,
            } => {
                let chains = self.guarded(*message);
                if until & letter != 0 {
                    if !is_served(&chains, progress) {
                        states.push(ChartState::Violated);
                    }
                } else {
                    let going_on = |progress| ChartState::Guarding {
                        message: *message,
                        until: *until,
                        progress,
                    };
                    states.push(
                        follow(&chains, progress, letter).map_or(ChartState::Violated, going_on),
                    );
                }
            }
        }
        Ok(states)
    }

    /// The obligation is met as soon as one thread comes to a point where nothing more is required.
    fn race(
        &mut self,
        threads: &[Thread],
        letter: Letter,
        states: &mut Vec<ChartState>,
    ) -> Result<()> {
        let mut rivals = Vec::new();
        let mut is_met = false;
        self.fuel.burn(CASE_COST * threads.len())?;
        for thread in threads {
            match self.step(thread, letter) {
                ThreadStep::Waits(thread) => rivals.push(thread),
                ThreadStep::Stops => {}
                ThreadStep::Matches => {
                    let obliged = self.arrive(Some(thread.message), thread.rest, true, states)?;
                    is_met |= obliged.is_empty();
                    rivals.extend(obliged);
                }
            }
        }
        rivals.sort();
        rivals.dedup();
        if !is_met {
            states.push(if rivals.is_empty() {
                ChartState::Violated
            } else {
                ChartState::Obliged(rivals)
            });
        }
        Ok(())
    }
}
