//! CSP# for a model with no structure to follow: a variable for each place of its net, and a
//! guarded event for each transition.

use super::term::{Operator, Term};
use super::{Script, negated, statement, within};
use crate::c_like;
use faultline_base::{Error, Result};
use faultline_check::net::*;
use faultline_check::net::{action_name, shown};
use index_vec::IndexVec;

/// Each set of an inclusive split's free branches is written out.
const MAX_FREE_BRANCHES: usize = 12;

struct Writer<'a> {
    net: &'a Net,
    places: IndexVec<PlaceId, String>,
}

pub fn from_net(net: &Net) -> Result<String> {
    let mut script = Script::new();
    let event = |transition: &Transition| {
        shown(net, &transition.label).map_or("tau".to_owned(), |element| {
            script.names.event(&action_name(net, element))
        })
    };
    let events: Vec<String> = net.transitions.iter().map(event).collect();
    let own = script.names.fresh("Net") + "()";
    let mut places = IndexVec::new();
    for (place, first) in net.places.iter().zip(&net.initial) {
        let Element { id, phrase, .. } = &net.elements[place.element];
        match place.role {
            Role::Queue => {
                return Err(Error::new(
                    "The CSP# export cannot hold the order of messages in transit. Use the network bag.",
                ));
            }
            Role::Overflow => {
                return Err(Error::new(format!(
                    "The CSP# export cannot hold the call {phrase}, which recurses."
                )));
            }
            _ => {}
        }
        let prefix = if place.role == Role::Variable {
            "value"
        } else {
            "at"
        };
        let name = script.names.fresh(&format!("{prefix} {id}"));
        if place.role != Role::Tally {
            script.declarations.push(format!("var {name} = {first};"));
        }
        places.push(name);
    }
    let (writer, mut steps) = (Writer { net, places }, Vec::new());
    for (transition, event) in net.transitions.iter().zip(&events) {
        for (guard, effects) in writer.alternatives(transition)? {
            let statements = writer.statements(transition, &effects);
            steps.push(
                Term::Word(own.clone())
                    .after_event(event, &statements)
                    .guarded(&writer.guard(&guard)),
            );
        }
    }
    steps.push(Term::skip().guarded("done"));
    script.define(0, &own, &Term::joined(Operator::GeneralChoice, steps));
    let done = writer.guard(&net.finished());
    let remark = "Written by Faultline as CSP# for PAT, from the model's net: variables count tokens, and tasks are events.";
    Ok(script.finish(&[remark.to_owned()], &Term::Word(own), &done, &[]))
}

impl GuardNotation for Writer<'_> {
    const CONNECTIVES: Connectives = c_like::CONNECTIVES;

    fn within(&self, place: PlaceId, low: u32, high: u32) -> String {
        within(&self.places[place], low, high)
    }

    fn negation(&self, operand: &str) -> String {
        negated(operand)
    }

    fn is_written(&self, place: PlaceId) -> bool {
        self.net.places[place].role != Role::Tally
    }
}

impl Writer<'_> {
    /// For each set of free branches, when the transition can pick it, and what it then does.
    fn alternatives(&self, transition: &Transition) -> Result<Vec<(Guard, Vec<Effect>)>> {
        let Some(Branching {
            branches,
            otherwise,
        }) = &transition.branching
        else {
            return Ok(vec![(transition.enabling(), transition.effects.clone())]);
        };
        let give = |when: Guard, place| Effect {
            when,
            place,
            op: Op::Add(1),
        };
        let forced: Vec<Effect> = branches
            .iter()
            .filter_map(|branch| Some(give(branch.when.clone()?, branch.place)))
            .collect();
        let free: Vec<PlaceId> = branches
            .iter()
            .filter(|branch| branch.when.is_none())
            .map(|branch| branch.place)
            .collect();
        if free.len() > MAX_FREE_BRANCHES {
            let phrase = &self.net.elements[transition.label.element].phrase;
            return Err(Error::new(format!(
                "The CSP# export cannot hold {phrase}: it is an inclusive split with more than {MAX_FREE_BRANCHES} free branches."
            )));
        }
        let any_forced = Guard::any(forced.iter().map(|effect| effect.when.clone()));
        let alternative = |set: usize| {
            let picked = free
                .iter()
                .enumerate()
                .filter(|(bit, _)| set >> bit & 1 == 1)
                .map(|(_, &place)| give(Guard::TRUE, place));
            let mut effects: Vec<Effect> = transition
                .effects
                .iter()
                .chain(&forced)
                .cloned()
                .chain(picked)
                .collect();
            let mut guard = transition.enabling();
            match otherwise {
                Otherwise::Give(place) if set == 0 => {
                    effects.push(give(!any_forced.clone(), *place))
                }
                Otherwise::Impossible if set == 0 => guard = guard.and(any_forced.clone()),
                _ => {}
            }
            (!guard.is_false()).then_some((guard, effects))
        };
        Ok((0..1 << free.len()).filter_map(alternative).collect())
    }

    /// The conditions of effects are about the state before the step, so they are taken first.
    fn statements(&self, transition: &Transition, effects: &[Effect]) -> Vec<String> {
        let (mut conditions, mut changes) = (indexmap::IndexSet::new(), Vec::new());
        changes.extend(transition.takes.iter().map(|&(place, count)| match count {
            1 => format!("{}--;", self.places[place]),
            _ => format!("{0} = {0} - {count};", self.places[place]),
        }));
        for Effect { when, place, op } in effects {
            let Some(change) = statement(&self.places[*place], *op) else {
                continue;
            };
            if when.is_true() {
                changes.push(change);
            } else {
                let (index, _) = conditions.insert_full(when);
                changes.push(format!("if (at{index}) {{{change}}}"));
            }
        }
        let taken = conditions
            .iter()
            .enumerate()
            .map(|(index, when)| format!("var at{index} = {};", self.guard(when)));
        taken.chain(changes).collect()
    }
}
