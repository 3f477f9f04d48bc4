//! What keeps a transition from firing.

use crate::net::{ElementId, Guard, Input, Net, PlaceId, Role, State, Transition};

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

    pub(super) fn missing_place(self) -> Option<PlaceId> {
        match self {
            Self::Missing(place) => Some(place),
            _ => None,
        }
    }
}

/// Empty if the transition is enabled.
pub fn lacks(net: &Net, state: &State, transition: &Transition) -> Vec<Lack> {
    let mut reasons = Reasons {
        net,
        state,
        lacks: Vec::new(),
    };
    reasons.explain(&transition.enabling(), Wanted::True);
    let mut missing = reasons.lacks.iter().filter_map(|lack| lack.missing_place());
    if let Some(needed) = net.elements[transition.label.element].threshold
        && missing.any(|place| net.places[place].role == Role::Flow)
        && let Some(&token) = held(net, state, transition).first()
    {
        return vec![Lack::TooFew(token, needed)];
    }
    reasons.lacks
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    True,
    False,
}

struct Reasons<'a> {
    net: &'a Net,
    state: &'a State,
    lacks: Vec<Lack>,
}

impl Reasons<'_> {
    fn add(&mut self, lack: Lack) {
        if !self.lacks.contains(&lack) {
            self.lacks.push(lack);
        }
    }

    fn is_data(&self, place: PlaceId) -> bool {
        self.net.places[place].role.is_data()
    }

    /// Adds the reasons why the guard does not have the wanted value.
    fn explain(&mut self, guard: &Guard, wanted: Wanted) {
        let must_hold = wanted == Wanted::True;
        if guard.holds(self.net, self.state) == must_hold {
            return;
        }
        match guard {
            &Guard::Within(place, low, _) => {
                if self.is_data(place) {
                    self.add(Lack::Condition);
                } else if must_hold && self.state[place] < low {
                    self.add(Lack::Missing(place));
                } else {
                    self.add(Lack::Busy(place));
                }
            }
            Guard::Empty(places) if places.iter().all(|&place| self.is_data(place)) => {
                self.add(Lack::Condition)
            }
            Guard::Empty(places) if must_hold => {
                for &place in places.iter() {
                    if self.state[place] > 0 {
                        self.add(if self.is_data(place) {
                            Lack::Condition
                        } else {
                            Lack::Busy(place)
                        });
                    }
                }
            }
            Guard::Empty(places) => {
                if let Some(&first) = places.first() {
                    self.add(Lack::Missing(first));
                }
            }
            &Guard::Accepts(_, Input::Receive(message)) if self.state[message] > 0 => {
                self.add(Lack::Queued(message));
            }
            Guard::Accepts(..) => {}
            Guard::Not(inner) if must_hold => self.explain(inner, Wanted::False),
            Guard::Not(inner) => self.explain(inner, Wanted::True),
            Guard::Any(parts) if parts.is_empty() => self.add(Lack::Condition),
            Guard::All(parts) | Guard::Any(parts) => {
                for part in parts {
                    self.explain(part, wanted);
                }
            }
        }
    }
}

/// The places with a token that waits at a transition, ascending.
pub fn held(net: &Net, state: &State, transition: &Transition) -> Vec<PlaceId> {
    let holds_token = |&id: &PlaceId| {
        let place = &net.places[id];
        // The count of a repeated activity's rounds stands for its token.
        let counts_rounds =
            place.role == Role::Auxiliary && net.elements[place.element].kind.is_activity();
        state[id] > 0 && (place.role.is_token() || counts_rounds)
    };
    let mut places: Vec<PlaceId> = transition.needed_places().filter(holds_token).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// What the element's transitions lack: those at which a token waits, or else the first. `None` if
/// one of them is enabled, or if it has none.
pub(super) fn of_element(net: &Net, state: &State, element: ElementId) -> Option<Vec<Lack>> {
    let mut of_first = None;
    let mut of_awaited = Vec::new();
    for transition in &net.transitions {
        let label = &transition.label;
        if label.element != element && !label.completes.contains(&element) {
            continue;
        }
        let lacks = lacks(net, state, transition);
        if lacks.is_empty() {
            return None;
        }
        if !held(net, state, transition).is_empty() {
            of_awaited.extend(&lacks);
        }
        of_first.get_or_insert(lacks);
    }
    if of_awaited.is_empty() {
        of_first
    } else {
        Some(of_awaited)
    }
}
