//! Explains a run that has finished with a message left.

use super::cause::{Lead, side_event, unstated};
use super::history::History;
use super::lack::Lack;
use super::waiter::Waiter;
use super::{CanEndWell, Leftovers};
use crate::analysis::fault::{Evidence, Fault, Premise, Refusal};
use crate::net::{Net, PlaceId, Step, Transition};

pub fn explain(
    net: &Net,
    run: Vec<Step>,
    messages: &[PlaceId],
    can_end_well: CanEndWell,
) -> Option<Leftovers> {
    let history = History::new(net, &run);
    let &place = messages.iter().find(|&&place| history.end[place] > 0)?;
    let (reason, premise) = refusal(&history, place, can_end_well);
    let cause = match &reason {
        Refusal::ReceiverNotReached { missing, .. } => Some(&missing.cause),
        _ => None,
    };
    let premise = premise.or_else(|| unstated(net, place, cause));
    let message = net.places[place].element;
    Some(Leftovers {
        places: vec![place],
        evidence: Evidence {
            fault: Fault::Undelivered { message, reason },
            run,
            premise,
        },
    })
}

fn refusal(
    history: &History,
    message: PlaceId,
    can_end_well: CanEndWell,
) -> (Refusal, Option<Premise>) {
    let receives =
        |transition: &Transition| transition.taken_places().any(|place| place == message);
    let Some(waiter) = Waiter::most_telling(history, receives) else {
        return (Refusal::NoReceiver, None);
    };
    let receiver = waiter.element();
    if history.last_taker(message).is_some() {
        let premise = side_event(history, &[message]);
        return (Refusal::SentTooOften { receiver }, premise);
    }
    if let Some(gap) = waiter.gap
        && matches!(gap.lead, Lead::Diverted(_) | Lead::Unreachable(_))
    {
        let missing = gap.missing(history, receiver);
        let premise = gap.disagreement(history, &[message], can_end_well);
        return (Refusal::ReceiverNotReached { receiver, missing }, premise);
    }
    if waiter.lacks.contains(&Lack::Queued(message)) {
        (Refusal::Queued, None)
    } else {
        (Refusal::NoLongerAwaited { receiver }, None)
    }
}
