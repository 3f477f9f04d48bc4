//! The result of a comparison in a sentence.

use super::{Alphabet, Mode, Version};
use faultline_base::text::{after, capitalized, listed};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::equivalence::{Action, Difference};
use faultline_check::net::Step;
use indexmap::IndexSet;
use std::collections::BTreeSet;

pub struct Words {
    pub sides: [&'static str; 2],
    verb: &'static str,
    noun: &'static str,
}

impl Words {
    pub const VERSIONS: Self = Self {
        sides: ["the old version", "the new version"],
        verb: "do",
        noun: "tasks",
    };
    pub const CONFORMANCE: Self = Self {
        sides: ["the choreography", "the collaboration"],
        verb: "send",
        noun: "messages",
    };

    pub fn agreement(&self, mode: Mode, is_any_hidden: bool) -> String {
        let Self {
            sides: [old, new],
            noun,
            ..
        } = self;
        let claim = match mode {
            Mode::Conservative => {
                format!(
                    "{old} and {new} have the same {noun} in the same orders, and the same choices."
                )
            }
            Mode::Inclusive => format!("{new} keeps all behavior of {old}."),
            Mode::Exclusive => format!("{new} adds no behavior to {old}."),
            Mode::Traces => format!("{old} and {new} have the same sequences of {noun}."),
            Mode::NoLess => format!("{new} has every sequence of {noun} that {old} has."),
            Mode::NoMore => format!("{new} has no sequence of {noun} that {old} lacks."),
        };
        if is_any_hidden {
            format!("Apart from the hidden {noun}, {claim}")
        } else {
            capitalized(&claim)
        }
    }

    /// The outcome, and the names that its run shows.
    pub(super) fn difference(
        &self,
        found: &Difference,
        versions: &[Version; 2],
        alphabet: &Alphabet,
    ) -> (Outcome, Vec<String>) {
        let version = &versions[found.side];
        let actions = &alphabet.subjects[found.side].actions;
        let own = self.sides[found.side];
        let other = self.sides[1 - found.side];
        let verb = self.verb;
        let net = &version.net;
        let quoted = |action: &Action| format!("\"{}\"", alphabet.names[*action as usize]);
        let any = |set: &BTreeSet<Action>| listed(set.iter().map(quoted), "or");
        let trace: Vec<Action> = found
            .steps
            .iter()
            .filter_map(|step| actions[step.transition])
            .collect();
        let after = |trace: &[Action]| after(&Vec::from_iter(trace.iter().map(quoted)), self.noun);
        let message = match (&found.offers, trace.split_last()) {
            (None, Some((last, before))) => {
                format!(
                    "{}, {own} can {verb} {}, and {other} cannot.",
                    after(before),
                    quoted(last)
                )
            }
            (None, None) => String::new(),
            (Some((offers, others)), _) => {
                let after = after(&trace);
                let always: BTreeSet<Action> = others
                    .iter()
                    .flatten()
                    .copied()
                    .filter(|action| !offers.contains(action))
                    .collect();
                if !others.iter().any(|other| offers.is_subset(other)) {
                    format!(
                        "{after}, {own} can still {verb} any of {}, while {other} has already chosen among them.",
                        any(offers)
                    )
                } else if others.contains(offers) {
                    format!(
                        "{after}, both offer the same next steps, but {other} has no state with the choices that {own} has later."
                    )
                } else if offers.is_empty() {
                    format!(
                        "{after}, {own} can stop, while {other} always goes on, with {}.",
                        any(&always)
                    )
                } else {
                    let (only, more) = (any(offers), any(&always));
                    format!(
                        "{after}, {own} can be bound to {verb} {only} next, while {other} is never bound to just that: it may {verb} {more}."
                    )
                }
            }
        };
        let steps: Vec<Step> = found
            .steps
            .iter()
            .filter(|step| step.transition < version.document.net.transitions.len())
            .cloned()
            .collect();
        if version
            .document
            .net
            .run(&version.document.net.initial, &steps)
            .is_none()
        {
            let message =
                "The run that the search found does not replay. This is a fault in Faultline.";
            return (Outcome::new(Verdict::Unknown, message), Vec::new());
        }
        let is_offered = |action: &Option<Action>| {
            found
                .offers
                .iter()
                .any(|(offers, _)| action.is_some_and(|action| offers.contains(&action)))
        };
        let offered = net
            .transitions
            .iter()
            .zip(actions)
            .filter(|(_, action)| is_offered(action))
            .map(|(transition, _)| transition.label.element);
        let about = steps
            .last()
            .map(|step| net.label(step).element)
            .into_iter()
            .chain(offered);
        let outcome = Outcome {
            elements: IndexSet::<String>::from_iter(
                about.map(|element| net.elements[element].id.clone()),
            )
            .into_iter()
            .collect(),
            trace: steps
                .iter()
                .map(|step| net.elements[net.label(step).element].id.clone())
                .collect(),
            steps,
            ..Outcome::new(Verdict::Violated, capitalized(&message))
        };
        (
            outcome,
            trace
                .iter()
                .map(|&action| alphabet.names[action as usize].clone())
                .collect(),
        )
    }
}
