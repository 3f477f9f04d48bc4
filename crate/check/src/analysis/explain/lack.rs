//! What keeps a transition from firing.

use super::phrase;
use crate::analysis::wording::Words;
use crate::net::{ElementId, Guard, Input, Net, Place, PlaceId, Role, State, Transition};
use faultline_base::text::capitalized;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lack {
    /// A token or message that is not there.
    Missing(PlaceId),
    /// A token or message that must leave first.
    Busy(PlaceId),
    /// The message is there, but it is not its turn.
    Queued(PlaceId),
    /// The variables make no condition true.
    Condition,
    /// The element has a token on this place, and needs so many in all.
    TooFew(PlaceId, u32),
}

impl Lack {
    pub fn place(self) -> Option<PlaceId> {
        match self {
            Self::Missing(place)
            | Self::Busy(place)
            | Self::Queued(place)
            | Self::TooFew(place, _) => Some(place),
            Self::Condition => None,
        }
    }
}

pub fn lacks(net: &Net, state: &State, transition: &Transition) -> Vec<Lack> {
    let mut lacks = Vec::new();
    blame(net, state, &transition.enabling(), true, &mut lacks);
    let lacks_flow =
        |lack: &Lack| matches!(lack, Lack::Missing(place) if net.places[*place].role == Role::Flow);
    let threshold = net.elements[transition.label.element]
        .threshold
        .filter(|_| lacks.iter().any(lacks_flow));
    match threshold.and_then(|needed| Some((needed, *held(net, state, transition).first()?))) {
        Some((needed, token)) => vec![Lack::TooFew(token, needed)],
        None => lacks,
    }
}

/// Adds the reasons why `guard` does not have the value `wanted`.
fn blame(net: &Net, state: &State, guard: &Guard, wanted: bool, lacks: &mut Vec<Lack>) {
    if guard.holds(net, state) == wanted {
        return;
    }
    let mut add = |lack| lacks.extend((!lacks.contains(&lack)).then_some(lack));
    match guard {
        Guard::Within(place, ..) if net.places[*place].role == Role::Variable => {
            add(Lack::Condition)
        }
        Guard::Within(place, low, _) if wanted && state[*place] < *low => {
            add(Lack::Missing(*place))
        }
        Guard::Within(place, ..) => add(Lack::Busy(*place)),
        Guard::Empty(places) if wanted => places
            .iter()
            .filter(|&&it| state[it] > 0)
            .for_each(|&it| add(Lack::Busy(it))),
        Guard::Empty(places) => places
            .iter()
            .take(1)
            .for_each(|&place| add(Lack::Missing(place))),
        Guard::Accepts(_, Input::Receive(message)) if state[*message] > 0 => {
            add(Lack::Queued(*message))
        }
        Guard::Accepts(..) => {}
        Guard::Not(inner) => blame(net, state, inner, !wanted, lacks),
        Guard::Any(parts) if parts.is_empty() => add(Lack::Condition),
        Guard::All(parts) | Guard::Any(parts) => parts
            .iter()
            .for_each(|part| blame(net, state, part, wanted, lacks)),
    }
}

/// The tokens that wait at a transition.
pub fn held(net: &Net, state: &State, transition: &Transition) -> Vec<PlaceId> {
    let mut places: Vec<PlaceId> = transition
        .takes
        .iter()
        .map(|&(place, _)| place)
        .chain(transition.wakers())
        .collect();
    // The rounds of a repeated activity are notes, and stand for its token.
    let is_round = |place: &Place| {
        place.role == Role::Auxiliary && net.elements[place.element].kind.is_activity()
    };
    places.retain(|&place| {
        state[place] > 0 && (net.places[place].role.is_token() || is_round(&net.places[place]))
    });
    places.sort_unstable();
    places.dedup();
    places
}

/// What the element lacks in this state, as a sentence. `None` if it can fire, or has no step of
/// its own.
pub fn waiting(net: &Net, state: &State, element: ElementId) -> Option<String> {
    if net.is_petri() {
        return super::petri::waiting(net, state, element);
    }
    let own = net
        .transitions
        .iter()
        .filter(|it| it.label.element == element || it.label.completes.contains(&element));
    let mut alternatives: Vec<(bool, Vec<Lack>)> = own
        .map(|it| (held(net, state, it).is_empty(), lacks(net, state, it)))
        .collect();
    if alternatives.iter().any(|(_, lacks)| lacks.is_empty()) {
        return None;
    }
    let is_idle = alternatives.iter().map(|(idle, _)| *idle).min()?;
    alternatives.retain(|(idle, _)| *idle == is_idle);
    alternatives.truncate(if is_idle { 1 } else { usize::MAX });
    let lacks: Vec<Lack> = alternatives
        .into_iter()
        .flat_map(|(_, lacks)| lacks)
        .collect();
    Some(capitalized(&format!(
        "{} {}.",
        phrase(net, element),
        Words(net).waits_for(&lacks)
    )))
}
