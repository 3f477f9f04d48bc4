//! A transition as one option of the model's loop.

use super::names::Names;
use super::observer::{Bit, Observer, events};
use crate::c_like::comment;
use faultline_check::net::GuardNotation;
use faultline_check::net::{
    Branching, Effect, ElementId, Guard, Net, Op, Otherwise, Phase, PlaceId, Transition,
};

pub struct Writer<'a> {
    pub net: &'a Net,
    pub names: &'a Names,
    pub observers: &'a [Observer<'a>],
}

/// The guards that must be read before the step changes anything. They are kept in the array `due`.
pub fn early_guards(transition: &Transition) -> Vec<&Guard> {
    let branches = transition
        .branching
        .iter()
        .flat_map(|branching| &branching.branches);
    let effects = transition
        .effects
        .iter()
        .map(|effect| &effect.when)
        .filter(|when| !when.is_true());
    effects
        .chain(branches.filter_map(|branch| branch.when.as_ref()))
        .collect()
}

impl Writer<'_> {
    pub fn option(&self, transition: &Transition) -> String {
        let (label, early) = (&transition.label, early_guards(transition));
        let mut statements: Vec<String> = early
            .iter()
            .enumerate()
            .map(|(at, guard)| format!("due[{at}] = ({})", self.names.guard(guard)))
            .collect();
        let mut slots = (0..early.len()).map(|at| format!("due[{at}]"));
        statements.extend(
            transition
                .takes
                .iter()
                .map(|&(place, count)| format!("{0} = {0} - {count}", self.names.place(place))),
        );
        for effect in &transition.effects {
            let (name, value) = (self.names.place(effect.place), self.value(effect));
            let due = if effect.when.is_true() {
                None
            } else {
                slots.next()
            };
            statements.push(due.map_or(format!("{name} = {value}"), |due| {
                format!("{name} = ({due} -> {value} : {name})")
            }));
        }
        if let Some(branching) = &transition.branching {
            statements.extend(self.branches(branching, &mut slots));
        }
        statements.extend((0..early.len()).map(|at| format!("due[{at}] = 0")));
        if !self.observers.is_empty() && label.phase != Phase::Setup {
            if self.net.is_visible(label) {
                statements.push("task = 1".to_owned());
            }
            statements
                .extend(self.fired(&[&label.completes[..], &label.fills, &label.sends].concat()));
        }
        let (phrase, guard) = (
            &self.net.elements[label.element].phrase,
            self.names.guard(&transition.enabling()),
        );
        format!(
            "    :: {guard} -> {}\n       {}",
            comment(phrase),
            if statements.is_empty() {
                "skip".to_owned()
            } else {
                statements.join("; ")
            }
        )
    }

    fn value(&self, effect: &Effect) -> String {
        let name = self.names.place(effect.place);
        match effect.op {
            Op::Add(count) => format!("{name} + {count}"),
            Op::Raise(maximum) => format!("({name} < {maximum} -> {name} + 1 : {name})"),
            Op::Drop => format!("({name} > 0 -> {name} - 1 : 0)"),
            Op::Set(value) => value.to_string(),
            Op::Feed(input) => format!(
                "({0} >= 0 -> {0} : {name})",
                self.names.table(effect.place, input)
            ),
        }
    }

    /// Tells the observers that these elements fire.
    fn fired(&self, elements: &[ElementId]) -> Vec<String> {
        let mut statements = Vec::new();
        for observer in self.observers {
            for (number, atom) in observer.atoms.iter().enumerate() {
                if events(atom)
                    .iter()
                    .any(|element| elements.contains(element))
                {
                    statements.push(format!("{} = 1", observer.bit(Bit::Fired(number))));
                }
            }
        }
        statements
    }

    fn give(&self, place: PlaceId) -> String {
        let mut statements = vec![format!("{}++", self.names.place(place))];
        statements.extend(self.fired(&[self.net.places[place].element]));
        statements.join("; ")
    }

    /// Picks branch by branch, so a wide split stays short. The last free one cannot be left out if
    /// none is picked yet.
    fn branches(
        &self,
        branching: &Branching,
        slots: &mut dyn Iterator<Item = String>,
    ) -> Vec<String> {
        let (forced, free): (Vec<_>, Vec<_>) = branching
            .branches
            .iter()
            .partition(|branch| branch.when.is_some());
        let pick = |place: PlaceId| format!("picked = 1; {}", self.give(place));
        let mut statements: Vec<String> = forced
            .iter()
            .zip(slots)
            .map(|(branch, due)| {
                format!("if :: {due} -> {} :: else -> skip fi", pick(branch.place))
            })
            .collect();
        for (at, branch) in free.iter().enumerate() {
            let is_last_chance =
                at + 1 == free.len() && branching.otherwise == Otherwise::Impossible;
            statements.push(format!(
                "if :: {} :: {} fi",
                pick(branch.place),
                if is_last_chance { "picked" } else { "skip" }
            ));
        }
        if let Otherwise::Give(place) = branching.otherwise {
            statements.push(format!(
                "if :: !picked -> {} :: else -> skip fi",
                self.give(place)
            ));
        }
        statements.push("picked = 0".to_owned());
        statements
    }
}
