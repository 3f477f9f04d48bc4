//! Explains a second token on a flow, or at an end event, by comparing the pasts of the two tokens.

use super::history::History;
use crate::analysis::fault::{Evidence, Fault, Origin, Parting, Premise};
use crate::net::{ElementId, ElementKind, Net, PlaceId, Role, Step};
use fixedbitset::FixedBitSet;

/// `run` ends with the step that brings the second token to one of the `counted` places.
pub fn explain(net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence> {
    let history = History::new(net, &run);
    let last_step = run.last().into_iter();
    let written_last = last_step.flat_map(|step| net.transitions[step.transition].writes());
    let place = written_last
        .chain(counted.iter().copied())
        .find(|place| history.end[*place] > 1 && counted.contains(place))?;

    let givers = Vec::from_iter(history.givers(place).take(2));
    let (&first, &second) = (givers.first()?, givers.last()?);
    let pasts = Pasts::of(&history, first, second);
    let origin = pasts.origin();
    let premise = match origin.parting {
        Parting::SideEvent(event) => Some(Premise::SideEvent(event)),
        Parting::Loop(_) => pasts.awaited_event().map(Premise::EarlyRound),
        _ => None,
    };
    let at = net.places[place].element;
    Some(Evidence {
        fault: Fault::SecondToken { at, origin },
        run,
        premise,
    })
}

/// Where the tokens that two steps gave to one place came from.
pub fn origin(history: &History, first: usize, second: usize) -> Origin {
    Pasts::of(history, first, second).origin()
}

/// The steps that led to each of two tokens.
struct Pasts<'a> {
    history: &'a History<'a>,
    first: FixedBitSet,
    second: FixedBitSet,
}

impl<'a> Pasts<'a> {
    fn of(history: &'a History<'a>, first: usize, second: usize) -> Self {
        Self {
            history,
            first: history.past([first]),
            second: history.past([second]),
        }
    }

    fn origin(&self) -> Origin {
        Origin {
            parting: self.parting(),
            merge: self.merge(),
        }
    }

    /// The steps that led to just one of the tokens.
    fn unshared(&self) -> impl Iterator<Item = usize> {
        self.first.symmetric_difference(&self.second)
    }

    /// The first element that passes both tokens on. One that took them from different flows is
    /// preferred.
    fn merge(&self) -> Option<ElementId> {
        let history = self.history;
        let counterparts = |step: usize| {
            let only_second = self.second.difference(&self.first);
            only_second.filter(move |&other| history.element(other) == history.element(step))
        };
        let via = |step: usize| &history.label(step).via;
        let joins_flows = |&step: &usize| {
            let is_other_flow = |other: usize| !via(other).is_empty() && via(other) != via(step);
            !via(step).is_empty() && counterparts(step).any(is_other_flow)
        };
        let only_first = || self.first.difference(&self.second);
        let step = only_first()
            .find(joins_flows)
            .or_else(|| only_first().find(|&step| counterparts(step).next().is_some()))?;
        Some(history.element(step))
    }

    fn parting(&self) -> Parting {
        let history = self.history;
        let net = history.net;
        let is_side_event = |&step: &usize| history.label(step).non_interrupting;
        if let Some(event) = self.unshared().find(is_side_event) {
            return Parting::SideEvent(history.element(event));
        }
        let Some(last_shared) = self.first.intersection(&self.second).max() else {
            return Parting::Starts;
        };
        let element = history.element(last_shared);
        if net.filled(&history.run[last_shared]).len() > 1 {
            let fires_again = self.unshared().any(|step| history.element(step) == element);
            return if fires_again {
                Parting::Loop(element)
            } else {
                Parting::Fork(element)
            };
        }
        let given = history.transition(last_shared).gives();
        let tokens = given.filter(|&place| net.places[place].role == Role::Flow);
        if net.elements[element].kind.is_activity() && tokens.count() > 1 {
            Parting::Quantity(element)
        } else {
            Parting::After(element)
        }
    }

    /// Something from outside that just one of the tokens had to wait for.
    fn awaited_event(&self) -> Option<ElementId> {
        let history = self.history;
        let is_awaited = |&step: &usize| {
            let label = history.label(step);
            let kind = history.net.elements[label.element].kind;
            label.external && matches!(kind, ElementKind::CatchEvent | ElementKind::Task)
        };
        let mut unshared = self.second.symmetric_difference(&self.first);
        unshared.find(is_awaited).map(|step| history.element(step))
    }
}
