//! The words for what an element waits for.

use super::Wording;
use crate::analysis::explain::Lack;
use crate::net::{ElementId, Role};
use faultline_base::text::listed;

impl Wording<'_> {
    /// `waits for ...`, for the lacks of one or more alternatives of one element.
    pub fn waits_for(&self, waiter: ElementId, lacks: &[Lack]) -> String {
        let mut missing_tokens = Vec::new();
        let mut missing_messages = Vec::new();
        let mut queued_messages = Vec::new();
        let mut busy_messages = Vec::new();
        let mut busy_tokens = Vec::new();
        for &lack in lacks {
            let Some(place) = lack.place() else { continue };
            let element = self.net.places[place].element;
            match (lack, self.net.places[place].role) {
                (Lack::TooFew(_, needed), _) => {
                    return format!("waits until it has {needed} tokens");
                }
                (Lack::Missing(_), Role::Flow) => missing_tokens.push(self.input(element)),
                (Lack::Missing(_), Role::Message) => missing_messages.push(self.input(element)),
                (Lack::Queued(_), Role::Message) => queued_messages.push(self.input(element)),
                (Lack::Busy(_), Role::Message) => busy_messages.push(self.name(element).to_owned()),
                (Lack::Busy(_), Role::Flow | Role::Inside) => {
                    busy_tokens.push(self.name(element).to_owned());
                }
                _ => {}
            }
        }
        let mut awaited = Vec::new();
        if let Some(names) = list_of(missing_tokens, "and") {
            awaited.push(format!("a token from {names}"));
        }
        if let Some(names) = list_of(missing_messages, "or") {
            awaited.push(names);
        }
        if let Some(names) = list_of(queued_messages, "and") {
            awaited.push(format!("the messages ahead of {names} to be taken"));
        }
        if let Some(names) = list_of(busy_messages, "and") {
            awaited.push(format!("{names} to be taken"));
        }
        if let Some(names) = list_of(busy_tokens, "and") {
            awaited.push(format!("the token on {names} to move on"));
        }
        if !awaited.is_empty() {
            format!("waits for {}", awaited.join(", and for "))
        } else if lacks.contains(&Lack::Condition) && self.net.elements[waiter].kind.is_event() {
            "waits for a condition that is never true".to_owned()
        } else if lacks.contains(&Lack::Condition) {
            "has no outgoing flow whose condition is true".to_owned()
        } else {
            "waits for its trigger".to_owned()
        }
    }
}

fn list_of(mut names: Vec<String>, conjunction: &str) -> Option<String> {
    names.dedup();
    (!names.is_empty()).then(|| listed(names, conjunction))
}
