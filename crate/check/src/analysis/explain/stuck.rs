//! Explains a run that has ended with a token or a message left.

use super::cause::{Lead, disagreeing, givers, lead};
use super::doubling::origin;
use super::history::History;
use super::lack::{Lack, held, lacks};
use super::source;
use crate::analysis::fault::*;
use crate::net::{ElementId, ElementKind, Net, PlaceId, Role, State, Step, Transition};

/// Only so many waiting elements are traced back, since each costs a walk over the net.
const MOST_TRACED: usize = 16;

struct Waiter<'a> {
    transition: &'a Transition,
    lacks: Vec<Lack>,
    lead: Option<(Lead, PlaceId)>,
}

impl Waiter<'_> {
    /// Whether it has all that should come, and still cannot fire.
    fn is_blocked(&self) -> bool {
        self.lacks == [Lack::Condition]
            || self
                .lacks
                .iter()
                .any(|it| matches!(it, Lack::Queued(_) | Lack::TooFew(..)))
    }

    /// Lower is nearer to the root of the trouble.
    fn rank(&self) -> u8 {
        if self.is_blocked() {
            0
        } else {
            self.lead.map_or(u8::MAX, |(lead, _)| lead.rank())
        }
    }
}

/// Of the transitions that pass the test, the one whose waiting says most.
fn root_waiter<'a>(
    history: &History<'a>,
    test: impl Fn(&Transition) -> bool,
) -> Option<Waiter<'a>> {
    let (net, givers) = (history.net, givers(history.net));
    let waiters = net
        .transitions
        .iter()
        .filter(|transition| test(transition))
        .take(MOST_TRACED)
        .map(|transition| {
            let lacks = lacks(net, &history.end, transition);
            let missing = lacks.iter().filter_map(|&lack| {
                if let Lack::Missing(place) = lack {
                    Some(place)
                } else {
                    None
                }
            });
            let lead = missing
                .filter(|&place| net.places[place].role.counts())
                .take(MOST_TRACED)
                .filter_map(|place| {
                    Some((
                        lead(history, &givers, transition.label.element, place)?,
                        place,
                    ))
                })
                .min_by_key(|(lead, _)| lead.rank());
            Waiter {
                transition,
                lacks,
                lead,
            }
        });
    waiters.min_by_key(|waiter| {
        // Of two that wait because of one choice, the nearer one needs fewer words.
        let is_direct = |(lead, place)| match lead {
            Lead::Diverted(at) => {
                net.elements[history.element(at)].pool == net.elements[source(net, place)].pool
            }
            Lead::Waits(other) => other == waiter.transition.label.element,
            _ => true,
        };
        (waiter.rank(), !waiter.lead.is_some_and(is_direct))
    })
}

/// The tokens that keep the run from finishing, and the explanation. `is_fine` tells the states
/// that can finish.
pub fn deadlock(
    net: &Net,
    run: Vec<Step>,
    is_fine: &dyn Fn(&State) -> bool,
) -> Option<(Vec<PlaceId>, Evidence)> {
    let history = History::new(net, &run);
    let waits = |transition: &Transition| {
        // An event on the border or inside of an activity only listens, and a full net is no fault
        // of the model.
        let kind = net.elements[transition.label.element].kind;
        let listens = kind == ElementKind::BoundaryEvent
            || kind == ElementKind::StartEvent && history.is_handler(transition);
        !listens
            && !held(net, &history.end, transition).is_empty()
            && !transition
                .gives()
                .any(|place| net.places[place].role == Role::Overflow)
            && !net.is_ready(transition, &history.end)
    };
    let waiter = root_waiter(&history, waits);
    let unheard = unheard(&history);
    let (tokens, fault, premise) = match (waiter, unheard) {
        (Some(waiter), None) => stuck_at(&history, waiter, is_fine),
        (Some(waiter), Some(_)) if waiter.rank() <= Lead::Diverted(0).rank() => {
            stuck_at(&history, waiter, is_fine)
        }
        (_, Some((token, waiter))) => (
            vec![token],
            Fault::Stuck {
                waiter,
                wait: Wait::Signal,
            },
            None,
        ),
        (None, None) => return None,
    };
    Some((
        tokens,
        Evidence {
            fault,
            run,
            premise,
        },
    ))
}

fn stuck_at(
    history: &History<'_>,
    waiter: Waiter,
    is_fine: &dyn Fn(&State) -> bool,
) -> (Vec<PlaceId>, Fault, Option<Premise>) {
    let (net, element) = (history.net, waiter.transition.label.element);
    let tokens = held(net, &history.end, waiter.transition);
    let Some((lead, place)) = waiter.lead.filter(|_| !waiter.is_blocked()) else {
        return (
            tokens,
            Fault::Stuck {
                waiter: element,
                wait: Wait::Lacks(waiter.lacks),
            },
            None,
        );
    };
    let is_flow = |place: &PlaceId| net.places[*place].role == Role::Flow;
    let flows: Vec<PlaceId> = waiter
        .transition
        .takes
        .iter()
        .map(|&(place, _)| place)
        .filter(is_flow)
        .collect();
    let is_join = flows.len() > 1 && is_flow(&place);
    let own_past = history.past(
        tokens
            .iter()
            .filter_map(|&place| history.givers(place).next_back()),
    );
    let (mut missing, mut premise) = explained(history, element, lead, place, &tokens, is_fine);
    match lead {
        Lead::Diverted(at)
            if is_join
                && own_past.contains(at)
                && history.takes_one_path(at)
                && !missing.came_before =>
        {
            missing.cause = Cause::OnePath(history.element(at));
        }
        Lead::UsedUp(_) if is_join => {
            missing.cause = surplus(history, &tokens).map_or(missing.cause, Cause::Surplus)
        }
        _ => {}
    }
    if matches!(lead, Lead::UsedUp(_)) {
        premise = side_event(history, &tokens);
    }
    premise = premise.or_else(|| unstated(net, net.places[place].element, Some(&missing.cause)));
    let inputs = if is_join {
        flows.iter().map(|&flow| net.places[flow].element).collect()
    } else {
        Vec::new()
    };
    (
        tokens,
        Fault::Stuck {
            waiter: element,
            wait: Wait::For { inputs, missing },
        },
        premise,
    )
}

/// Two tokens that came to one of these places side by side, and not one after the other.
fn surplus(history: &History<'_>, tokens: &[PlaceId]) -> Option<Origin> {
    let pairs = tokens
        .iter()
        .flat_map(|&place| history.all_givers(place).windows(2).rev());
    let mut side_by_side = pairs.filter(|pair| !history.past([pair[1]]).contains(pair[0]));
    side_by_side
        .next()
        .map(|pair| origin(history, pair[0], pair[1]))
}

/// The non-interrupting event that brought one of the tokens that ever came to these places.
fn side_event(history: &History<'_>, places: &[PlaceId]) -> Option<Premise> {
    let past = history.past(
        places
            .iter()
            .flat_map(|&place| history.all_givers(place))
            .copied(),
    );
    past.ones()
        .rev()
        .find(|&at| history.label(at).non_interrupting)
        .map(|at| Premise::SideEvent(history.element(at)))
}

/// The activity whose number of instances decides how often a message is sent or awaited, if the
/// file leaves that open.
fn unstated(net: &Net, message: ElementId, cause: Option<&Cause>) -> Option<Premise> {
    let (sender, receiver) = net.elements[message]
        .ends
        .filter(|_| net.elements[message].kind == ElementKind::MessageFlow)?;
    let outward =
        |element| std::iter::successors(Some(element), |&it: &ElementId| net.elements[it].parent);
    let decides = |activity: &ElementId| match cause {
        Some(Cause::Diverted(diversion)) => diversion.by == *activity,
        Some(Cause::UsedUp(_)) | None => true,
        Some(_) => false,
    };
    let mut activities = outward(receiver).chain(outward(sender)).filter(decides);
    activities.find_map(|activity| {
        Some(Premise::Unstated(
            activity,
            net.elements[activity].unstated?,
        ))
    })
}

/// A token with no transition of its own waits for a signal, since only a throw moves it.
fn unheard(history: &History<'_>) -> Option<(PlaceId, ElementId)> {
    let net = history.net;
    let mut left = net.places_where(Role::is_token);
    left.retain(|&place| history.end[place] > 0);
    for transition in &net.transitions {
        let own = if transition.takes.is_empty() {
            transition.wakers()
        } else {
            transition.takes.iter().map(|it| it.0).collect()
        };
        left.retain(|place| !own.contains(place) || history.is_handler(transition));
    }
    let holder = |place: PlaceId| {
        let element = net.places[place].element;
        (
            place,
            net.elements[element]
                .ends
                .map_or(element, |(_, target)| target),
        )
    };
    left.into_iter()
        .map(holder)
        .find(|&(_, element)| !net.elements[element].kind.is_activity())
}

/// The place of a message that is left at the end of the run, and the explanation.
pub fn undelivered(
    net: &Net,
    run: Vec<Step>,
    among: &[PlaceId],
    is_fine: &dyn Fn(&State) -> bool,
) -> Option<(PlaceId, Evidence)> {
    let history = History::new(net, &run);
    let place = among
        .iter()
        .copied()
        .find(|&place| history.end[place] > 0)?;
    let takes_it =
        |transition: &Transition| transition.takes.iter().any(|&(taken, _)| taken == place);
    let (reason, premise) = match root_waiter(&history, takes_it)
        .map(|it| (it.transition.label.element, it))
    {
        Some((receiver, _)) if history.spent.contains_key(&place) => (
            Refusal::SentTooOften { receiver },
            side_event(&history, &[place]),
        ),
        Some((
            receiver,
            Waiter {
                lead: Some((lead @ (Lead::Diverted(_) | Lead::Unreachable(_)), missing)),
                ..
            },
        )) => {
            let (missing, premise) =
                explained(&history, receiver, lead, missing, &[place], is_fine);
            (Refusal::ReceiverNotReached { receiver, missing }, premise)
        }
        Some((_, waiter)) if waiter.lacks.contains(&Lack::Queued(place)) => (Refusal::Queued, None),
        Some((receiver, _)) => (Refusal::NoLongerAwaited { receiver }, None),
        None => (Refusal::NoReceiver, None),
    };
    let cause = if let Refusal::ReceiverNotReached { missing, .. } = &reason {
        Some(&missing.cause)
    } else {
        None
    };
    let premise = premise.or_else(|| unstated(net, net.places[place].element, cause));
    let fault = Fault::Undelivered {
        message: net.places[place].element,
        reason,
    };
    Some((
        place,
        Evidence {
            fault,
            run,
            premise,
        },
    ))
}

/// Why `place` stays empty while `tokens` wait for it.
fn explained(
    history: &History<'_>,
    waiter: ElementId,
    lead: Lead,
    place: PlaceId,
    tokens: &[PlaceId],
    is_fine: &dyn Fn(&State) -> bool,
) -> (Missing, Option<Premise>) {
    let mut premise = None;
    let cause = match lead {
        Lead::Diverted(at) => {
            let other = disagreeing(history, at, tokens, is_fine);
            premise = other.map(|other| {
                Premise::Disagreement([at, other].map(|choice| history.element(choice)))
            });
            Cause::Diverted(diversion(history, at))
        }
        Lead::Unreachable(element) => Cause::Unreachable(element),
        Lead::UsedUp(at) => Cause::UsedUp(history.element(at)),
        Lead::Waits(element) if element == waiter => Cause::OwnLoop,
        Lead::Waits(element) => Cause::Waits(element),
    };
    (
        Missing {
            place,
            came_before: !history.all_givers(place).is_empty(),
            cause,
        },
        premise,
    )
}

fn diversion(history: &History<'_>, at: usize) -> Diversion {
    let (net, by) = (history.net, history.element(at));
    let transition = &net.transitions[history.run[at].transition];
    let turn = match net.elements[by].kind {
        ElementKind::EndEvent | ElementKind::ThrowEvent => Turn::Interrupts,
        _ if history.is_choice(at) => Turn::Takes(net.filled(&history.run[at])),
        _ if transition
            .takes
            .iter()
            .any(|&(place, _)| net.places[place].role == Role::Message) =>
        {
            Turn::Receives
        }
        _ if transition.label.phase == crate::net::Phase::Skip => Turn::IsSkipped,
        kind if kind.is_activity() && !transition.label.completes.is_empty() => Turn::Completes,
        _ => Turn::Happens,
    };
    Diversion { by, turn }
}
