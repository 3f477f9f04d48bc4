//! The states of a space that violate each check, and the runs that show it.

use super::Check;
use crate::analysis::explain::{self, Leftovers};
use crate::analysis::fault::Evidence;
use crate::analysis::{TerminalStates, cannot_reach, terminal_states};
use crate::engine::{Bounded, Limit, Space, StateSet};
use crate::net::{CanEndWell, Guard, Net, PlaceId, Role, Step};

/// How many deadlocks, or messages, get an explanation each.
#[derive(Clone, Copy)]
pub enum Explained {
    OneCause = 1,
    SeveralCauses = 4,
}

pub fn message_places(net: &Net) -> Vec<PlaceId> {
    net.places_where(|role| role == Role::Message)
}

pub fn with_second_token(space: &mut dyn Space, counted: &[PlaceId]) -> Bounded<StateSet> {
    let doubled = Guard::any(counted.iter().map(|&place| Guard::at_least(place, 2)));
    space.select(space.all(), &doubled)
}

/// A run that brings a second token to one of the `counted` places.
pub fn second_token(
    space: &mut dyn Space,
    check: Check,
    counted: &[PlaceId],
) -> Bounded<Option<Evidence>> {
    let doubled = with_second_token(space, counted)?;
    let run = if check == Check::Safe && space.is_empty(doubled) {
        // A search that allows one token per flow stops just before the second.
        run_into_overflow(space)?
    } else {
        space.run_to(doubled)?
    };
    let net = space.net();
    Ok(run.and_then(|run| explain::second_token(net, run, counted)))
}

/// A run whose last step the search left out, because it overfills a flow.
fn run_into_overflow(space: &mut dyn Space) -> Bounded<Option<Vec<Step>>> {
    let Some(mut run) = space.run_to(space.overflowing(Role::Flow))? else {
        return Ok(None);
    };
    let state = space.net().run(space.start(), &run);
    let Some(last) = state.and_then(|state| space.overfilling_step(&state, Role::Flow)) else {
        return Ok(None);
    };
    run.push(last);
    Ok(Some(run))
}

/// The states in which a run would have finished, but for a message that waits.
pub fn with_message_left(space: &mut dyn Space) -> Bounded<StateSet> {
    // A final marking may ask that no message waits, which is just what is in question here.
    let messages = message_places(space.net());
    let mut is_done = space.net().at_rest();
    for &message in &messages {
        is_done = is_done.given(message, 0);
    }
    let terminal = space.terminal()?;
    space.select(terminal, &is_done.and(Guard::marked(messages)))
}

pub fn undelivered_messages(space: &mut dyn Space, explained: Explained) -> Bounded<Vec<Evidence>> {
    let faulty = with_message_left(space)?;
    if space.is_empty(faulty) {
        return Ok(Vec::new());
    }
    let net = space.net().clone();
    let messages = message_places(&net);
    let finished = terminal_states(space)?.finished;
    let good_ends = space.difference(finished, faulty)?;
    explain_each(space, faulty, good_ends, explained, &|run, can_end_well| {
        explain::undelivered(&net, run, &messages, can_end_well)
    })
}

/// States from which no run finishes.
pub enum Unfinished {
    /// Nothing can happen in them, or only non-interrupting events from outside.
    Deadlock(StateSet),
    Livelock(StateSet),
}

impl Unfinished {
    pub fn find(space: &mut dyn Space, terminal: &TerminalStates) -> Bounded<Option<Self>> {
        if !space.is_empty(terminal.stuck) {
            return Ok(Some(Self::Deadlock(terminal.stuck)));
        }
        let doomed = cannot_reach(space, terminal.finished)?;
        if space.is_empty(doomed) {
            return Ok(None);
        }
        Self::among(space, doomed).map(Some)
    }

    /// Those of the `doomed` states in which only side events can happen, or else all of them.
    pub fn among(space: &mut dyn Space, doomed: StateSet) -> Bounded<Self> {
        let net = space.net().clone();
        let (side_events, others): (Vec<_>, Vec<_>) = net
            .transitions
            .iter()
            .partition(|transition| transition.label.is_side_event());
        if !side_events.is_empty() {
            let idle = space.select(doomed, &Guard::none_enabled(others))?;
            if !space.is_empty(idle) {
                return Ok(Self::Deadlock(idle));
            }
        }
        Ok(Self::Livelock(doomed))
    }

    pub fn explain(
        self,
        space: &mut dyn Space,
        finished: StateSet,
        explained: Explained,
    ) -> Bounded<Vec<Evidence>> {
        let net = space.net().clone();
        match self {
            Self::Deadlock(stuck) => {
                explain_each(space, stuck, finished, explained, &|run, can_end_well| {
                    explain::deadlock(&net, run, can_end_well)
                })
            }
            Self::Livelock(doomed) => {
                let run = space.run_to(doomed)?;
                let evidence = run.and_then(|run| explain::livelock(&net, run));
                Ok(vec![evidence.ok_or(Limit::Effort)?])
            }
        }
    }
}

/// Explains a run into `faulty`, then one into a state without the tokens that that was about, and
/// so on.
fn explain_each(
    space: &mut dyn Space,
    mut faulty: StateSet,
    good_ends: StateSet,
    explained: Explained,
    explain: &dyn Fn(Vec<Step>, CanEndWell) -> Option<Leftovers>,
) -> Bounded<Vec<Evidence>> {
    let hopeful = space.leading_to(good_ends)?;
    let mut found = Vec::new();
    while found.len() < explained as usize {
        let run = match space.run_to(faulty) {
            Ok(Some(run)) => run,
            Err(limit) if found.is_empty() => return Err(limit),
            _ => break,
        };
        let Some(leftovers) = explain(run, &|state| space.contains(hopeful, state)) else {
            if found.is_empty() {
                // A state that is at fault must never pass for want of words.
                return Err(Limit::Effort);
            }
            break;
        };
        found.push(leftovers.evidence);
        if leftovers.places.is_empty() {
            break;
        }
        match space.select(faulty, &Guard::empty(leftovers.places)) {
            Ok(others) => faulty = others,
            Err(_) => break,
        }
    }
    Ok(found)
}
