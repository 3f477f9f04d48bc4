//! How the value of each place of a model is held by places of a Petri net.

use crate::petri::{Marking, PetriNet, PlaceKind, never};
use faultline_base::names::DistinctNames;
use faultline_bpmn::data::Data;
use faultline_check::engine::{Bounded, Space};
use faultline_check::net::*;
use index_vec::{IndexVec, index_vec};

enum Code {
    /// A tally, or a tested place that is never marked.
    Nothing,
    Count(PlaceId),
    /// The second place holds what the first lacks of this bound.
    Complemented(PlaceId, PlaceId, u32),
    /// A place for each value, of which one is marked.
    OneOf(Vec<PlaceId>),
}

pub struct Coding(IndexVec<PlaceId, Code>);

/// The places that a guard reads or that a step does more than count on, and the element of the
/// first such step.
pub fn tested_places(net: &Net) -> (IndexVec<PlaceId, bool>, Option<ElementId>) {
    let (mut tested, mut tester) = (index_vec![false; net.places.len()], None);
    for transition in &net.transitions {
        let mut mark = |place: PlaceId| {
            (tested[place], tester) = (true, tester.or(Some(transition.label.element)))
        };
        super::cases::guards(transition).for_each(|guard| guard.reads(&mut mark));
        transition
            .effects
            .iter()
            .filter(|it| !matches!(it.op, Op::Add(_)))
            .for_each(|effect| mark(effect.place));
    }
    (tested, tester)
}

impl Coding {
    /// Adds the places. There is a space wherever a place is tested.
    pub fn new(
        net: &Net,
        data: &Data,
        tested: &IndexVec<PlaceId, bool>,
        mut space: Option<&mut (dyn Space + 'static)>,
        petri: &mut PetriNet,
        ids: &mut DistinctNames,
    ) -> Bounded<Self> {
        let mut codes = IndexVec::new();
        for (id, place) in net.places.iter_enumerated() {
            let (element, start) = (&net.elements[place.element], net.initial[id]);
            let mut add = |stem: &str, name: String, tokens: u32| {
                let added = petri.add_place(&name, PlaceKind::Internal, tokens);
                petri.places[added].id = ids.fresh(&format!("{stem}{}", element.id));
                added
            };
            let (stem, name) = match place.role {
                Role::Flow | Role::Message => ("", element.title().to_owned()),
                Role::Inside => ("at_", format!("at {}", element.title())),
                _ => ("for_", format!("for {}", element.title())),
            };
            let mut most = start;
            if let Some(space) = space.as_deref_mut().filter(|_| tested[id]) {
                while !never(space, &Guard::at_least(id, most + 1))? {
                    most += 1;
                }
            }
            codes.push(match place.role {
                Role::Tally => Code::Nothing,
                _ if !tested[id] => Code::Count(add(stem, name, start)),
                _ if most == 0 => Code::Nothing,
                role if role.counts() || most == 1 && role != Role::Variable => Code::Complemented(
                    add(stem, name.clone(), start),
                    add("not_", format!("not {name}"), most - start),
                    most,
                ),
                _ => Code::OneOf(Vec::from_iter((0..=most).map(|value| {
                    let known = data
                        .variables
                        .get(id.index())
                        .and_then(|it| it.values.get(value as usize));
                    let name = known.map_or(format!("{name} {value}"), |value| {
                        format!("{} is {value}", element.name)
                    });
                    add(stem, name, u32::from(value == start))
                }))),
            });
        }
        Ok(Self(codes))
    }

    /// Whether tokens can be taken and added without knowing how many there are.
    pub fn counts(&self, place: PlaceId) -> bool {
        !matches!(self.0[place], Code::OneOf(_))
    }

    pub fn marking(&self, place: PlaceId, value: u32) -> Marking {
        match &self.0[place] {
            Code::Nothing => Vec::new(),
            Code::Count(own) => vec![(*own, value)],
            Code::Complemented(own, other, most) => {
                vec![(*own, value), (*other, most.saturating_sub(value))]
            }
            Code::OneOf(places) => {
                Vec::from_iter(places.get(value as usize).map(|&place| (place, 1)))
            }
        }
    }

    /// The arcs in and out that take and add so many tokens.
    pub fn change(&self, place: PlaceId, taken: u32, added: u32) -> (Marking, Marking) {
        match self.0[place] {
            Code::Complemented(own, other, _) => (
                vec![(own, taken), (other, added.saturating_sub(taken))],
                vec![(own, added), (other, taken.saturating_sub(added))],
            ),
            _ => (self.marking(place, taken), self.marking(place, added)),
        }
    }

    pub fn guard(&self, net: &Net, guard: &Guard) -> Guard {
        let test = |place: PlaceId, holds: &dyn Fn(u32) -> bool| match &self.0[place] {
            Code::Nothing => Guard::from(holds(0)),
            Code::OneOf(places) => {
                Guard::marked((0..).zip(places).filter(|it| holds(it.0)).map(|it| *it.1))
            }
            Code::Complemented(own, _, most) => Guard::any(
                (0..=*most)
                    .filter(|&it| holds(it))
                    .map(|it| Guard::is(*own, it)),
            ),
            Code::Count(own) => guard.moved(&|_| Some(*own)),
        };
        match guard {
            Guard::Within(place, low, high) => {
                test(*place, &|value| (*low..=*high).contains(&value))
            }
            Guard::Accepts(place, input) => {
                test(*place, &|value| net.feed(*place, value, *input).is_some())
            }
            Guard::Empty(places) => Guard::all(
                places
                    .iter()
                    .map(|&place| self.guard(net, &Guard::is(place, 0))),
            ),
            Guard::Not(inner) => !self.guard(net, inner),
            Guard::All(parts) => Guard::all(parts.iter().map(|part| self.guard(net, part))),
            Guard::Any(parts) => Guard::any(parts.iter().map(|part| self.guard(net, part))),
        }
    }
}
