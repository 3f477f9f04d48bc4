//! Promela's names for places, and its expressions for guards.

use crate::c_like::{self, identifier};
use faultline_check::net::{Connectives, GuardNotation, Input, Net, PlaceId, Role};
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
            Input::Observe(letter) => ("LETTER", letter),
        };
        format!("Q{}_{verb}_{number}", queue.index())
    }
}

impl GuardNotation for Names {
    const CONNECTIVES: Connectives = c_like::CONNECTIVES;

    fn within(&self, place: PlaceId, low: u32, high: u32) -> String {
        let name = self.place(place);
        match high {
            _ if low == high => format!("{name} == {low}"),
            u32::MAX => format!("{name} >= {low}"),
            _ => format!("({name} >= {low} && {name} <= {high})"),
        }
    }

    fn negation(&self, operand: &str) -> String {
        format!("!({operand})")
    }

    fn accepts(&self, queue: PlaceId, input: Input) -> String {
        format!("{} >= 0", self.table(queue, input))
    }
}
