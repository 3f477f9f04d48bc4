//! Explains a run that is stuck with a token left.

use super::cause::{Gap, Lead, Rank, side_event, unstated};
use super::history::History;
use super::lack::{Lack, held};
use super::second_token::origin;
use super::waiter::Waiter;
use super::{CanEndWell, Leftovers};
use crate::analysis::fault::{Cause, Evidence, Fault, Origin, Premise, Wait};
use crate::net::{ElementId, ElementKind, Net, Phase, PlaceId, Role, Step, Transition};

pub fn explain(net: &Net, run: Vec<Step>, can_end_well: CanEndWell) -> Option<Leftovers> {
    let history = History::new(net, &run);
    let waiter = Waiter::most_telling(&history, |transition| waits(&history, transition));
    let stalled = stalled(&history, &run);
    let listener = signal_listener(&history);
    let stuck = match waiter {
        _ if stalled.is_some() => stalled?,
        Some(waiter) if listener.is_none() || waiter.rank() <= Rank::Diverted => {
            StuckElement::of(&history, waiter, can_end_well)
        }
        _ => listener?,
    };
    let fault = Fault::Stuck {
        waiter: stuck.element,
        wait: stuck.wait,
    };
    Some(Leftovers {
        places: stuck.tokens,
        evidence: Evidence {
            fault,
            run,
            premise: stuck.premise,
        },
    })
}

/// Whether a token waits for the transition in vain.
fn waits(history: &History, transition: &Transition) -> bool {
    let net = history.net;
    // An event on the border or inside of an activity only listens.
    let only_listens = net.elements[transition.label.element].kind == ElementKind::BoundaryEvent
        || starts_event_subprocess(net, transition);
    // A full net is no fault of the model.
    let overflows = |place: PlaceId| net.places[place].role == Role::Overflow;
    !only_listens
        && !held(net, &history.end, transition).is_empty()
        && !transition.gives().any(overflows)
        && !net.is_ready(transition, &history.end)
}

fn starts_event_subprocess(net: &Net, transition: &Transition) -> bool {
    let element = &net.elements[transition.label.element];
    element.kind == ElementKind::StartEvent
        && element.parent.is_some()
        && !net.takes_token(transition)
}

struct StuckElement {
    element: ElementId,
    /// The places of the tokens that wait there.
    tokens: Vec<PlaceId>,
    wait: Wait,
    premise: Option<Premise>,
}

impl StuckElement {
    fn of(history: &History, waiter: Waiter, can_end_well: CanEndWell) -> Self {
        let element = waiter.element();
        let tokens = held(history.net, &history.end, waiter.transition);
        let (wait, premise) = match waiter.gap {
            Some(gap) if waiter.rank() != Rank::Blocked => {
                wait_for(history, waiter.transition, gap, &tokens, can_end_well)
            }
            _ => (Wait::Lacks(waiter.lacks), None),
        };
        Self {
            element,
            tokens,
            wait,
            premise,
        }
    }
}

fn wait_for(
    history: &History,
    transition: &Transition,
    gap: Gap,
    tokens: &[PlaceId],
    can_end_well: CanEndWell,
) -> (Wait, Option<Premise>) {
    let net = history.net;
    let is_flow = |place: &PlaceId| net.places[*place].role == Role::Flow;
    let flows = transition.taken_places().filter(is_flow);
    let mut inputs: Vec<ElementId> = flows.map(|flow| net.places[flow].element).collect();
    let is_join = inputs.len() > 1 && is_flow(&gap.place);
    if !is_join {
        inputs.clear();
    }

    let mut missing = gap.missing(history, transition.label.element);
    let mut premise = gap.disagreement(history, tokens, can_end_well);
    match gap.lead {
        Lead::Diverted(split) => {
            let feeds_join = is_join && history.past_of_tokens(tokens).contains(split);
            if feeds_join && history.takes_one_path(split) && !missing.came_before {
                missing.cause = Cause::OnePath(history.element(split));
            }
        }
        Lead::UsedUp(_) => {
            if is_join && let Some(origin) = surplus(history, tokens) {
                missing.cause = Cause::Surplus(origin);
            }
            premise = side_event(history, tokens);
        }
        Lead::Unreachable(_) | Lead::Waits(_) => {}
    }
    let premise = premise.or_else(|| unstated(net, gap.place, Some(&missing.cause)));
    (Wait::For { inputs, missing }, premise)
}

/// Two tokens that came to one of these places side by side, and not one after the other.
fn surplus(history: &History, places: &[PlaceId]) -> Option<Origin> {
    for &place in places {
        for pair in history.all_givers(place).windows(2).rev() {
            let (earlier, later) = (pair[0], pair[1]);
            if !history.past([later]).contains(earlier) {
                return Some(origin(history, earlier, later));
            }
        }
    }
    None
}

/// An element whose conditions have let its token take no flow.
fn stalled(history: &History, run: &[Step]) -> Option<StuckElement> {
    let net = history.net;
    let transitions = run.iter().map(|step| &net.transitions[step.transition]);
    let mut stalls = transitions.filter(|transition| transition.label.phase == Phase::Stall);
    stalls.find_map(|transition| {
        let is_held =
            |&place: &PlaceId| net.places[place].role == Role::Inside && history.end[place] > 0;
        Some(StuckElement {
            element: transition.label.element,
            tokens: vec![transition.gives().find(is_held)?],
            wait: Wait::Lacks(vec![Lack::Condition]),
            premise: None,
        })
    })
}

/// An event that holds a token which no transition takes. It waits for a signal, since only a throw
/// moves such a token.
fn signal_listener(history: &History) -> Option<StuckElement> {
    let net = history.net;
    let mut untaken = net.places_where(Role::is_token);
    untaken.retain(|&place| history.end[place] > 0);
    for transition in &net.transitions {
        if !starts_event_subprocess(net, transition) {
            let needed = Vec::from_iter(transition.needed_places());
            untaken.retain(|place| !needed.contains(place));
        }
    }
    untaken.into_iter().find_map(|token| {
        let element = net.target_of(net.places[token].element);
        if net.elements[element].kind.is_activity() {
            return None;
        }
        Some(StuckElement {
            element,
            tokens: vec![token],
            wait: Wait::Signal,
            premise: None,
        })
    })
}
