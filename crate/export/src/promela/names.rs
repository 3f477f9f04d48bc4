//! Promela's names for places, and its expressions for guards.

use faultline_base::names::{identifier, joined};
use faultline_check::net::{Guard, Input, Net, PlaceId, Role};
use index_vec::IndexVec;

/// With their numbered prefixes, none is a keyword of Promela or C.
pub struct Names(IndexVec<PlaceId, String>);

impl Names {
    pub fn new(net: &Net) -> Self {
        let names = net.places.iter_enumerated().map(|(id, place)| {
            let element = &net.elements[place.element];
            let prefix = if place.role == Role::Variable {
                "v"
            } else {
                "p"
            };
            format!(
                "{prefix}{}_{}",
                id.index(),
                identifier(if element.name.is_empty() {
                    &element.id
                } else {
                    &element.name
                })
            )
        });
        Self(names.collect())
    }

    pub fn place(&self, place: PlaceId) -> &str {
        &self.0[place]
    }

    /// The macro that gives a queue's next value on an input, or -1 if the input is not possible.
    pub fn table(&self, queue: PlaceId, input: Input) -> String {
        let (verb, number) = match input {
            Input::Send(message) => ("SEND", message.raw()),
            Input::Receive(message) => ("RECEIVE", message.raw()),
            Input::Letter(letter) => ("LETTER", letter),
        };
        format!("Q{}_{verb}_{number}", queue.index())
    }

    pub fn guard(&self, guard: &Guard) -> String {
        let each = |parts: &[Guard]| parts.iter().map(|part| self.guard(part)).collect();
        match guard {
            Guard::Within(place, low, high) => match (self.place(*place), *low, *high) {
                (name, low, high) if low == high => format!("{name} == {low}"),
                (name, low, u32::MAX) => format!("{name} >= {low}"),
                (name, low, high) => format!("({name} >= {low} && {name} <= {high})"),
            },
            Guard::Empty(places) => joined(
                places
                    .iter()
                    .map(|&place| format!("{} == 0", self.place(place)))
                    .collect(),
                "&&",
                "true",
            ),
            Guard::Accepts(queue, input) => format!("{} >= 0", self.table(*queue, *input)),
            Guard::Not(inner) => format!("!({})", self.guard(inner)),
            Guard::All(parts) => joined(each(parts), "&&", "true"),
            Guard::Any(parts) => joined(each(parts), "||", "false"),
        }
    }
}
