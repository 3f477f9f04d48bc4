//! The states of a chart's automaton, and where each step takes them.
//!
//! The automaton guesses where an attempt begins, and which regular messages match. It cannot guess
//! among required messages, which fail only if all alternatives do, so a state holds all of those
//! at once.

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
pub enum Watch {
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

enum Outcome {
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
    pub fn concerns(&self, watch: &Watch) -> Letter {
        let of = |thread: &Thread| {
            self.messages[thread.message].atom
                | links(&self.chains(thread.message, thread.previous))
        };
        match watch {
            Watch::Optional(thread) => of(thread),
            Watch::Obliged(threads) => threads.iter().fold(0, |all, thread| all | of(thread)),
            Watch::Guarding { message, until, .. } => until | links(&self.guarded(*message)),
            Watch::Idle | Watch::Violated => 0,
        }
    }

    /// Whether staying in this state forever is a violation.
    pub fn is_urgent(&self, watch: &Watch) -> bool {
        match watch {
            Watch::Obliged(_) | Watch::Violated => true,
            Watch::Guarding {
                message, progress, ..
            } => !is_served(&self.guarded(*message), progress),
            Watch::Idle | Watch::Optional(_) => false,
        }
    }

    /// Whether the state demands something, so that the chart's precondition has come.
    pub fn demands(&self, watch: &Watch) -> bool {
        match watch {
            Watch::Optional(thread) => self.messages[thread.message].kind == MessageKind::Fail,
            other => *other != Watch::Idle,
        }
    }

    /// Adds to `watches` what need not come after `previous`, and returns the threads of which one
    /// must get through.
    pub fn arrive(
        &mut self,
        previous: Option<usize>,
        rest: Rest,
        can_oblige: bool,
        watches: &mut Vec<Watch>,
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
            watches.push(Watch::Guarding {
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
        watches.extend(
            optional
                .chain(options.forbidden.iter().map(|&message| (message, DONE)))
                .map(thread)
                .map(Watch::Optional),
        );
        Ok(options
            .next
            .iter()
            .copied()
            .filter(|_| is_obliged)
            .map(thread)
            .collect())
    }

    fn step(&self, thread: &Thread, letter: Letter) -> Outcome {
        let (message, chains) = (
            &self.messages[thread.message],
            self.chains(thread.message, thread.previous),
        );
        if message.atom & letter != 0 && is_served(&chains, &thread.progress) {
            return Outcome::Matches;
        }
        match follow(&chains, &thread.progress, letter).filter(|_| !message.strict) {
            Some(progress) => Outcome::Waits(Thread {
                progress,
                ..thread.clone()
            }),
            None => Outcome::Stops,
        }
    }

    /// The states after a step on which just the atoms of `letter` are true. An empty step has
    /// none.
    pub fn successors(&mut self, watch: &Watch, letter: Letter) -> Result<Vec<Watch>> {
        let mut watches = Vec::new();
        match watch {
            Watch::Idle | Watch::Violated => watches.push(watch.clone()),
            Watch::Optional(thread) => match (
                self.step(thread, letter),
                self.messages[thread.message].kind,
            ) {
                (Outcome::Waits(thread), _) => watches.push(Watch::Optional(thread)),
                (Outcome::Stops, _) => {}
                (Outcome::Matches, MessageKind::Fail) => watches.push(Watch::Violated),
                (Outcome::Matches, kind) => {
                    // A required message that is optional belongs to a spare round of a loop, which
                    // obliges nothing.
                    let obliged = self.arrive(
                        Some(thread.message),
                        thread.rest,
                        kind == MessageKind::Regular,
                        &mut watches,
                    )?;
                    watches.extend((!obliged.is_empty()).then_some(Watch::Obliged(obliged)));
                }
            },
            Watch::Obliged(threads) => self.race(threads, letter, &mut watches)?,
            Watch::Guarding {
                message,
                until,
                progress,
            } => {
                let chains = self.guarded(*message);
                if until & letter != 0 {
                    watches.extend((!is_served(&chains, progress)).then_some(Watch::Violated));
                } else {
                    let going_on = |progress| Watch::Guarding {
                        message: *message,
                        until: *until,
                        progress,
                    };
                    watches
                        .push(follow(&chains, progress, letter).map_or(Watch::Violated, going_on));
                }
            }
        }
        Ok(watches)
    }

    /// The obligation is met as soon as one thread comes to a point where nothing more is required.
    fn race(&mut self, threads: &[Thread], letter: Letter, watches: &mut Vec<Watch>) -> Result<()> {
        let (mut rivals, mut is_met) = (Vec::new(), false);
        self.fuel.burn(100 * threads.len())?;
        for thread in threads {
            match self.step(thread, letter) {
                Outcome::Waits(thread) => rivals.push(thread),
                Outcome::Stops => {}
                Outcome::Matches => {
                    let obliged = self.arrive(Some(thread.message), thread.rest, true, watches)?;
                    is_met |= obliged.is_empty();
                    rivals.extend(obliged);
                }
            }
        }
        rivals.sort();
        rivals.dedup();
        if !is_met {
            watches.push(if rivals.is_empty() {
                Watch::Violated
            } else {
                Watch::Obliged(rivals)
            });
        }
        Ok(())
    }
}
