//! Where a run may end.
//!
//! A state is *at rest* if it is one of the final markings that the front end has given, or, if it
//! has given none, if no token is left. A run that has no step left is *finished* in such a state,
//! and *stuck* in any other.

use super::{Guard, Net, PlaceId, Role, State, Transition};

impl Net {
    /// Whether a run ends in one of [`Net::finals`], where tokens may be left, and not by using up
    /// its tokens.
    pub fn has_final_markings(&self) -> bool {
        self.finals.is_some()
    }

    pub fn at_rest(&self) -> Guard {
        match &self.finals {
            Some(finals) => finals.clone(),
            None => Guard::empty(self.places_where(Role::is_token)),
        }
    }

    /// Holds where a run may end: in a final marking, or else at rest and with nothing that starts
    /// without a token.
    pub fn finished(&self) -> Guard {
        let mut conditions = vec![self.at_rest()];
        if !self.has_final_markings() {
            let unless_token = |place: PlaceId| {
                let is_token = self.places[place].role.is_token();
                (!is_token).then_some(place)
            };
            for transition in &self.transitions {
                if self.takes_token(transition) {
                    continue;
                }
                conditions.push(match transition.enabling().moved(&unless_token) {
                    Guard::Within(place, 1, u32::MAX) => Guard::empty([place]),
                    can_start => !can_start,
                });
            }
        }
        Guard::all(conditions)
    }

    /// The places that count how often each end is reached: the tallies, or where tokens stay in a
    /// final marking, the places from which nothing takes them.
    pub fn end_places(&self) -> Vec<PlaceId> {
        if !self.has_final_markings() {
            return self.places_where(|role| role == Role::Tally);
        }
        let mut is_sink = vec![true; self.places.len()];
        for place in self.transitions.iter().flat_map(Transition::taken_places) {
            is_sink[place.index()] = false;
        }
        let mut places = self.places_where(|role| role == Role::Flow);
        places.retain(|place| is_sink[place.index()]);
        places
    }

    /// Whether the state is not at rest.
    pub fn has_tokens(&self, state: &State) -> bool {
        if let Some(finals) = &self.finals {
            return !finals.holds(self, state);
        }
        let mut values = self.places.iter().zip(state);
        values.any(|(place, &value)| value > 0 && place.role.is_token())
    }
}
