//! Runs a rule on given words, with no model checker in between.

use faultline_base::Error;
use faultline_bpmn::data::{Data, Variable};
use faultline_check::net::{
    Element, ElementId, ElementKind, InstanceId, Label, Net, Phase, Role, State, Transition,
};
use faultline_check::property::{Atom, Claim, Letter, Property};
use faultline_expression::Value;
use faultline_rules as rules;
use faultline_rules::Rule;
use std::collections::HashSet;
use std::rc::Rc;

/// A net in which anything can happen at any time.
pub struct World {
    pub net: Net,
    pub data: Data,
}

/// The names that fire at one step, and the variables that are true after it. An empty step has no
/// names.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub fired: Vec<String>,
    pub values: Vec<u32>,
}

/// `moments[start..]` repeats forever.
#[derive(Clone, Debug)]
pub struct Lasso {
    pub moments: Vec<Moment>,
    pub start: usize,
}

impl Lasso {
    /// `A B+f` is a run of two steps, of which the second fires two elements. `A (B C)` ends in a
    /// loop.
    pub fn of(text: &str) -> Self {
        let moments = |text: &str| -> Vec<Moment> {
            let moment = |word: &str| Moment {
                fired: word.split('+').map(String::from).collect(),
                values: vec![],
            };
            text.split_whitespace().map(moment).collect()
        };
        let (stem, cycle) = text
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or((text, ""));
        let cycle = if cycle.is_empty() {
            vec![Moment::default()]
        } else {
            moments(cycle)
        };
        Self {
            start: moments(stem).len(),
            moments: [moments(stem), cycle].concat(),
        }
    }

    pub fn after(&self, at: usize) -> usize {
        if at + 1 == self.moments.len() {
            self.start
        } else {
            at + 1
        }
    }
}

impl World {
    /// Tasks A to E, a flow `f` that A or B may fill, and Boolean variables p, q and r.
    pub fn standard() -> Self {
        let mut world = Self::new(&["A", "B", "C", "D", "E"], &["p", "q", "r"]);
        let flow = world.add("f", "f", ElementKind::Flow);
        for task in 0..2 {
            let mut label = (*world.net.transitions.raw[task].label).clone();
            label.fills.push(flow);
            world.net.transitions.push(Transition::new(label));
        }
        world
    }

    pub fn new(tasks: &[&str], booleans: &[&str]) -> Self {
        let mut world = Self {
            net: Net::default(),
            data: Data::default(),
        };
        for (number, name) in tasks.iter().enumerate() {
            let task = world.add(&format!("Task_{number}"), name, ElementKind::Task);
            let mut label = Label::new(task, Phase::Fire, InstanceId::new(0));
            label.completes.push(task);
            world.net.transitions.push(Transition::new(label));
        }
        for name in booleans {
            let element = world.add(name, name, ElementKind::Variable);
            world
                .net
                .add_place(Role::Variable, element, InstanceId::new(0), 0);
            let values = vec!["false".into(), "true".into()];
            world.data.variables.push(Variable {
                name: name.to_string(),
                values,
                first: vec![0],
                typed: vec![Value::Boolean(false), Value::Boolean(true)],
            });
        }
        world
    }

    pub fn add(&mut self, id: &str, name: &str, kind: ElementKind) -> ElementId {
        let element = Element::new(id, name, String::new(), kind);
        Rc::make_mut(&mut self.net.elements).push(element)
    }

    pub fn rule(&self, text: &str) -> Rule {
        Rule::read(text, &self.net, &self.data).unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    pub fn error(&self, text: &str) -> Error {
        rules::compile(text, &self.net, &self.data)
            .map(|_| text.chars().take(80).collect::<String>())
            .unwrap_err()
    }

    /// The message of the error, and the text that it underlines.
    pub fn complaint(&self, text: &str) -> (String, String) {
        let error = self.error(text);
        let at = error.position.unwrap();
        let line = text.lines().nth(at.line as usize - 1).unwrap_or_default();
        (
            error.message,
            line.chars()
                .skip(at.column as usize - 1)
                .take(at.length as usize)
                .collect(),
        )
    }

    fn letter(&self, property: &Property, moment: &Moment) -> Letter {
        let is_true = |atom: &Atom| match atom {
            Atom::Fires(elements) => elements
                .iter()
                .any(|&id| moment.fired.contains(&self.net.elements[id].name)),
            Atom::State(guard) => guard.holds(&self.net, &State::from_vec(moment.values.clone())),
            Atom::Step => !moment.fired.is_empty(),
            Atom::Empty => moment.fired.is_empty(),
            other => panic!("{other:?} needs a model"),
        };
        property
            .atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| is_true(atom))
            .map(|(bit, _)| 1 << bit)
            .sum()
    }

    /// Whether some accepting state of the product with the lasso is reachable, and lies on a
    /// cycle.
    pub fn accepts(&self, property: &Property, lasso: &Lasso) -> bool {
        let letters: Vec<Letter> = lasso
            .moments
            .iter()
            .map(|moment| self.letter(property, moment))
            .collect();
        let beyond = |mut open: Vec<(u32, usize)>| {
            let mut seen = HashSet::new();
            while let Some((state, at)) = open.pop() {
                let next = property
                    .automaton
                    .successors(state, letters[at])
                    .map(|to| (to, lasso.after(at)));
                open.extend(next.filter(|&pair| seen.insert(pair)));
            }
            seen
        };
        let reachable = beyond(
            property
                .automaton
                .initial
                .iter()
                .map(|&state| (state, 0))
                .collect(),
        );
        let is_accepting = |state: u32| property.automaton.states[state as usize].accepting;
        reachable
            .into_iter()
            .any(|pair| is_accepting(pair.0) && beyond(vec![pair]).contains(&pair))
    }

    /// Whether a model with just this run keeps the rule.
    pub fn keeps(&self, property: &Property, lasso: &Lasso) -> bool {
        self.accepts(property, lasso) == (property.claim == Claim::Possible)
    }

    /// Checks the rule, and the GPSL automaton that it is shown as, on runs written for
    /// [`Lasso::of`].
    #[track_caller]
    pub fn expect(&self, text: &str, good: &[&str], bad: &[&str]) {
        let rule = self.rule(text);
        for property in [&rule.property, &self.rule(&rule.to_gpsl()).property] {
            for (runs, expected) in [(good, true), (bad, false)] {
                for run in runs {
                    assert_eq!(
                        self.keeps(property, &Lasso::of(run)),
                        expected,
                        "{text} on [{run}]\n{}",
                        rule.to_gpsl()
                    );
                }
            }
        }
    }

    /// After how many steps the automaton is first in a sink.
    pub fn decided_after(&self, property: &Property, run: &str) -> Option<usize> {
        let mut states = property.automaton.initial.clone();
        Lasso::of(run).moments.iter().position(|moment| {
            let is_decided = states
                .iter()
                .any(|&state| property.automaton.is_sink(state));
            let letter = self.letter(property, moment);
            states = states
                .iter()
                .flat_map(|&state| property.automaton.successors(state, letter))
                .collect();
            is_decided
        })
    }
}

/// A run of the standard world that ends.
pub fn random_run(rng: &mut fastrand::Rng, longest: usize) -> String {
    let steps = (0..rng.usize(..=longest)).map(|_| {
        rng.choice(["A", "A", "A+f", "B", "B+f", "C", "C", "D", "E"])
            .unwrap()
    });
    steps.collect::<Vec<_>>().join(" ")
}
