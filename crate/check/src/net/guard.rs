//! Boolean conditions on a state.

use super::{Input, Net, PlaceId, Transition, Valuation};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    /// The place's value is between the two bounds, inclusive.
    Within(PlaceId, u32, u32),
    /// All of these places hold 0. The list is shared, since each effect of an interrupt has a copy
    /// of its guard.
    Empty(Rc<[PlaceId]>),
    /// The place's machine can take this input.
    Accepts(PlaceId, Input),
    Not(Box<Guard>),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

impl Default for Guard {
    fn default() -> Self {
        Self::TRUE
    }
}

impl Guard {
    pub const TRUE: Guard = Guard::All(Vec::new());
    pub const FALSE: Guard = Guard::Any(Vec::new());

    pub fn is(place: PlaceId, value: u32) -> Self {
        Self::Within(place, value, value)
    }

    pub fn at_least(place: PlaceId, count: u32) -> Self {
        Self::Within(place, count, u32::MAX)
    }

    pub fn empty(places: impl IntoIterator<Item = PlaceId>) -> Self {
        let places: Rc<[PlaceId]> = places.into_iter().collect();
        if places.is_empty() {
            Self::TRUE
        } else {
            Self::Empty(places)
        }
    }

    /// At least one of these places is marked.
    pub fn marked(places: impl IntoIterator<Item = PlaceId>) -> Self {
        !Self::empty(places)
    }

    pub fn all(parts: impl IntoIterator<Item = Guard>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                part if part.is_false() => return Self::FALSE,
                part => flat.push(part),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::All(flat)
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Guard>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => flat.extend(inner),
                part if part.is_true() => return Self::TRUE,
                part => flat.push(part),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::Any(flat)
        }
    }

    /// None of these transitions is enabled.
    pub fn none_enabled<'a>(transitions: impl IntoIterator<Item = &'a Transition>) -> Self {
        let transitions = transitions.into_iter();
        Self::all(transitions.map(|transition| !transition.enabling()))
    }

    pub fn and(self, other: Guard) -> Self {
        Self::all([self, other])
    }

    /// Whether it is the constant. A guard may hold everywhere without being that.
    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    #[inline]
    pub fn is_false(&self) -> bool {
        matches!(self, Self::Any(parts) if parts.is_empty())
    }

    pub fn holds(&self, net: &Net, state: &impl Valuation) -> bool {
        match self {
            Self::Within(place, low, high) => (*low..=*high).contains(&state.value(*place)),
            Self::Empty(places) => places.iter().all(|&place| state.value(place) == 0),
            Self::Accepts(place, input) => net.feed(*place, state.value(*place), *input).is_some(),
            Self::Not(inner) => !inner.holds(net, state),
            Self::All(parts) => parts.iter().all(|part| part.holds(net, state)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(net, state)),
        }
    }

    /// Calls `visit` for each place that the guard reads.
    pub fn reads(&self, visit: &mut impl FnMut(PlaceId)) {
        match self {
            Self::Within(place, ..) | Self::Accepts(place, _) => visit(*place),
            Self::Empty(places) => places.iter().copied().for_each(visit),
            Self::Not(inner) => inner.reads(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.reads(visit)),
        }
    }

    /// Whether every place that the guard reads passes the test.
    pub fn reads_only(&self, test: impl Fn(PlaceId) -> bool) -> bool {
        let mut all_pass = true;
        self.reads(&mut |place| all_pass &= test(place));
        all_pass
    }

    /// The guard with each place replaced, or taken to be empty where there is no replacement.
    pub fn moved(&self, to: &dyn Fn(PlaceId) -> Option<PlaceId>) -> Self {
        match self {
            &Self::Within(place, low, high) => match to(place) {
                Some(place) => Self::Within(place, low, high),
                None => Self::from(low == 0),
            },
            Self::Empty(places) => Self::empty(places.iter().filter_map(|&place| to(place))),
            &Self::Accepts(place, input) => match to(place) {
                Some(place) => Self::Accepts(place, input),
                None => Self::FALSE,
            },
            Self::Not(inner) => !inner.moved(to),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.moved(to))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.moved(to))),
        }
    }

    /// The guard where `place` is known to hold `value`.
    pub fn given(&self, place: PlaceId, value: u32) -> Self {
        match self {
            Self::Within(read, low, high) if *read == place => {
                Self::from((*low..=*high).contains(&value))
            }
            Self::Empty(places) if places.contains(&place) => {
                let others = places.iter().copied().filter(|&other| other != place);
                Self::from(value == 0).and(Self::empty(others))
            }
            Self::Not(inner) => !inner.given(place, value),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.given(place, value))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.given(place, value))),
            other => other.clone(),
        }
    }
}

impl From<bool> for Guard {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl std::ops::Not for Guard {
    type Output = Guard;

    fn not(self) -> Guard {
        match self {
            Self::Not(inner) => *inner,
            guard if guard.is_true() => Self::FALSE,
            guard if guard.is_false() => Self::TRUE,
            guard => Self::Not(Box::new(guard)),
        }
    }
}
