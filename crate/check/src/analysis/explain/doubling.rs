//! Explains a second token on a flow, or at an end event.

use super::history::History;
use crate::analysis::fault::{Evidence, Fault, Origin, Parting, Premise};
use crate::net::{ElementKind, Net, PlaceId, Role, Step};

/// `run` ends with the step that brings the second token to one of the `counted` places.
pub fn doubling(net: &Net, run: Vec<Step>, counted: &[PlaceId]) -> Option<Evidence> {
    let history = History::new(net, &run);
    let is_doubled = |place: &PlaceId| history.end[*place] > 1 && counted.contains(place);
    let mut written = run
        .last()
        .into_iter()
        .flat_map(|step| net.transitions[step.transition].writes());
    let place = written
        .find(is_doubled)
        .or_else(|| counted.iter().copied().find(is_doubled))?;
    let givers = Vec::from_iter(history.givers(place));
    let (first, second) = (*givers.first()?, *givers.get(1).or(givers.first())?);
    let origin = origin(&history, first, second);
    let premise = match origin.parting {
        Parting::SideEvent(event) => Some(Premise::SideEvent(event)),
        Parting::Loop(_) => {
            let (earlier, later) = (history.past([first]), history.past([second]));
            let is_awaited = |&at: &usize| {
                let kind = net.elements[history.element(at)].kind;
                history.label(at).external
                    && matches!(kind, ElementKind::CatchEvent | ElementKind::Task)
            };
            later
                .symmetric_difference(&earlier)
                .find(is_awaited)
                .map(|at| Premise::EarlyRound(history.element(at)))
        }
        _ => None,
    };
    Some(Evidence {
        fault: Fault::SecondToken {
            at: net.places[place].element,
            origin,
        },
        run,
        premise,
    })
}

/// Where the tokens that two steps gave to one place came from.
pub fn origin(history: &History<'_>, one: usize, other: usize) -> Origin {
    let (net, run) = (history.net, history.run);
    let (first, second) = (history.past([one]), history.past([other]));
    let apart = || first.symmetric_difference(&second);
    // Paths have met where one element passes both tokens on, and took them from different flows.
    let is_met = |&at: &usize| {
        let same = |other: &usize| history.element(*other) == history.element(at);
        let mut twins = second.difference(&first).filter(same);
        let via = |at: usize| history.label(at).via.first();
        via(at).is_some()
            && twins
                .any(|twin| via(twin).is_some() && history.label(twin).via != history.label(at).via)
    };
    let is_shared = |&at: &usize| {
        second
            .difference(&first)
            .any(|twin| history.element(twin) == history.element(at))
    };
    let own = || first.difference(&second);
    let merge = own()
        .find(is_met)
        .or_else(|| own().find(is_shared))
        .map(|at| history.element(at));
    let side_event = apart().find(|&at| history.label(at).non_interrupting);
    let parting = match (side_event, first.intersection(&second).max()) {
        (Some(event), _) => Parting::SideEvent(history.element(event)),
        (None, None) => Parting::Starts,
        (None, Some(fork)) => {
            let (element, filled) = (history.element(fork), net.filled(&run[fork]));
            let given = net.transitions[run[fork].transition]
                .gives()
                .filter(|&it| net.places[it].role == Role::Flow);
            if apart().any(|at| history.element(at) == element) && filled.len() > 1 {
                Parting::Loop(element)
            } else if filled.len() > 1 {
                Parting::Fork(element)
            } else if net.elements[element].kind.is_activity() && given.count() > 1 {
                Parting::Quantity(element)
            } else {
                Parting::After(element)
            }
        }
    };
    Origin { parting, merge }
}
