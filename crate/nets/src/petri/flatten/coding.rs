//! How the value of each place of a model is held by places of a Petri net.

use super::cases::{guards, overwritten_places};
use super::{Draft, OpenModel};
use crate::petri::reach::never;
use crate::petri::{Marking, PlaceKind};
use faultline_check::engine::{Bounded, Space};
use faultline_check::net::{ElementId, Guard, Net, PlaceId, Role, State};
use index_vec::{IndexVec, index_vec};

enum Code {
    /// A tally, or a tested place that is never marked.
    Omitted,
    /// A place with as many tokens.
    Count(PlaceId),
    /// The complement holds what the count lacks of the bound.
    Complemented {
        count: PlaceId,
        complement: PlaceId,
        bound: u32,
    },
    /// A place for each value, of which one is marked.
    OneHot(Vec<PlaceId>),
}

pub struct Coding(IndexVec<PlaceId, Code>);

/// The places that a guard reads or that a step overwrites.
pub struct TestedPlaces {
    is_tested: IndexVec<PlaceId, bool>,
    /// The element of the first step that does so.
    pub first_tester: Option<ElementId>,
}

impl TestedPlaces {
    pub fn of(net: &Net) -> Self {
        let mut tested = Self {
            is_tested: index_vec![false; net.places.len()],
            first_tester: None,
        };
        for transition in &net.transitions {
            let mut mark = |place: PlaceId| {
                tested.is_tested[place] = true;
                tested.first_tester.get_or_insert(transition.label.element);
            };
            for guard in guards(transition) {
                guard.reads(&mut mark);
            }
            overwritten_places(transition).for_each(mark);
        }
        tested
    }
}

/// The highest value of the place in any state.
fn bound_of(space: &mut dyn Space, place: PlaceId) -> Bounded<u32> {
    let mut bound = space.net().initial[place];
    while !never(space, &Guard::at_least(place, bound + 1))? {
        bound += 1;
    }
    Ok(bound)
}

/// Adds the places that hold one place of the model. A tested one has a bound.
fn encode(model: &OpenModel, place: PlaceId, bound: Option<u32>, draft: &mut Draft) -> Code {
    let net = model.net;
    let role = net.places[place].role;
    let element = &net.elements[net.places[place].element];
    let initial = net.initial[place];
    let (prefix, name) = match role {
        Role::Tally => return Code::Omitted,
        Role::Flow | Role::Message => ("", element.title().to_owned()),
        Role::Inside => ("at_", format!("at {}", element.title())),
        _ => ("for_", format!("for {}", element.title())),
    };
    let mut add = |prefix: &str, name: &str, tokens: u32| {
        draft.add_place(
            &format!("{prefix}{}", element.id),
            name,
            PlaceKind::Internal,
            tokens,
        )
    };
    match bound {
        None => Code::Count(add(prefix, &name, initial)),
        Some(0) => Code::Omitted,
        Some(bound) if role.counts() || bound == 1 && role != Role::Variable => {
            Code::Complemented {
                count: add(prefix, &name, initial),
                complement: add("not_", &format!("not {name}"), bound - initial),
                bound,
            }
        }
        Some(bound) => {
            // The variables are the first places.
            let variable = model.data.variables.get(place.index());
            let places = (0..=bound).map(|value| {
                let name = match variable.and_then(|variable| variable.values.get(value as usize)) {
                    Some(written) => format!("{} is {written}", element.name),
                    None => format!("{name} {value}"),
                };
                add(prefix, &name, u32::from(value == initial))
            });
            Code::OneHot(places.collect())
        }
    }
}

impl Coding {
    /// Adds the places to the draft. There must be a space if any place is tested.
    pub fn new(
        model: &OpenModel,
        tested: &TestedPlaces,
        mut space: Option<&mut (dyn Space + 'static)>,
        draft: &mut Draft,
    ) -> Bounded<Self> {
        let mut codes = IndexVec::new();
        for place in model.net.places.indices() {
            let bound = match space.as_deref_mut() {
                Some(space) if tested.is_tested[place] => Some(bound_of(space, place)?),
                _ => None,
            };
            codes.push(encode(model, place, bound, draft));
        }
        Ok(Self(codes))
    }

    /// Whether tokens can be taken and added without knowing how many there are.
    pub fn is_counted(&self, place: PlaceId) -> bool {
        !matches!(self.0[place], Code::OneHot(_))
    }

    /// The tokens that stand for this value of the place.
    pub fn marking(&self, place: PlaceId, value: u32) -> Marking {
        match self.0[place] {
            Code::Omitted => Vec::new(),
            Code::Count(count) => vec![(count, value)],
            Code::Complemented {
                count,
                complement,
                bound,
            } => {
                vec![(count, value), (complement, bound.saturating_sub(value))]
            }
            Code::OneHot(ref places) => {
                Vec::from_iter(places.get(value as usize).map(|&place| (place, 1)))
            }
        }
    }

    /// It lists only the places that hold a token.
    pub fn marking_of_state(&self, state: &State) -> Marking {
        let tokens = state
            .iter_enumerated()
            .flat_map(|(place, &value)| self.marking(place, value));
        tokens.filter(|&(_, count)| count > 0).collect()
    }

    /// The arcs in and out that take and add so many tokens.
    pub fn change(&self, place: PlaceId, taken: u32, added: u32) -> (Marking, Marking) {
        match self.0[place] {
            Code::Complemented {
                count, complement, ..
            } => (
                vec![(count, taken), (complement, added.saturating_sub(taken))],
                vec![(count, added), (complement, taken.saturating_sub(added))],
            ),
            _ => (self.marking(place, taken), self.marking(place, added)),
        }
    }

    /// A guard of the model, as one on the places of the Petri net.
    pub fn guard(&self, net: &Net, guard: &Guard) -> Guard {
        let of_part = |part: &Guard| self.guard(net, part);
        match guard {
            Guard::Within(place, low, high) => {
                self.atom(guard, *place, &|value| (*low..=*high).contains(&value))
            }
            Guard::Accepts(place, input) => self.atom(guard, *place, &|value| {
                net.feed(*place, value, *input).is_some()
            }),
            Guard::Empty(places) => {
                Guard::all(places.iter().map(|&place| of_part(&Guard::is(place, 0))))
            }
            Guard::Not(inner) => !of_part(inner),
            Guard::All(parts) => Guard::all(parts.iter().map(of_part)),
            Guard::Any(parts) => Guard::any(parts.iter().map(of_part)),
        }
    }

    /// `atom` reads only `place`, and `holds` tells its value for each value of that.
    fn atom(&self, atom: &Guard, place: PlaceId, holds: &dyn Fn(u32) -> bool) -> Guard {
        match self.0[place] {
            Code::Omitted => Guard::from(holds(0)),
            Code::Count(count) => atom.moved(&|_| Some(count)),
            Code::Complemented { count, bound, .. } => {
                let values = (0..=bound).filter(|&value| holds(value));
                Guard::any(values.map(|value| Guard::is(count, value)))
            }
            Code::OneHot(ref places) => {
                let values = (0..).zip(places).filter(|&(value, _)| holds(value));
                Guard::marked(values.map(|(_, &place)| place))
            }
        }
    }
}
