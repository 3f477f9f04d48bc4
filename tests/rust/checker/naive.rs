//! The definitions of `docs/semantics.md` and `docs/colors.md`, state by state and with no regard
//! for speed.

use faultline_check::analysis::Color;
use faultline_check::net::*;
use std::collections::{BTreeSet, HashMap};

pub struct Naive<'a> {
    net: &'a Net,
    pub states: Vec<State>,
    pub steps: Vec<Vec<(Step, usize)>>,
    pub depth: Vec<usize>,
}

impl<'a> Naive<'a> {
    /// `None` past `most` states.
    pub fn new(net: &'a Net, most: usize) -> Option<Self> {
        let mut naive = Self {
            net,
            states: vec![net.initial.clone()],
            steps: Vec::new(),
            depth: vec![0],
        };
        let mut numbers = HashMap::from([(net.initial.clone(), 0)]);
        while let Some(state) = naive.states.get(naive.steps.len()).cloned() {
            let mut steps = Vec::new();
            for step in net.steps(&state, usize::MAX) {
                let next = net.fire(&state, &step).unwrap();
                let number = *numbers.entry(next.clone()).or_insert_with(|| {
                    naive.states.push(next);
                    naive.depth.push(naive.depth[naive.steps.len()] + 1);
                    naive.states.len() - 1
                });
                steps.push((step, number));
            }
            naive.steps.push(steps);
            (naive.states.len() <= most).then_some(())?;
        }
        Some(naive)
    }

    pub fn leading_to(&self, mut set: Vec<bool>) -> Vec<bool> {
        loop {
            let before = set.clone();
            for state in (0..set.len()).rev() {
                set[state] |= self.steps[state].iter().any(|&(_, next)| set[next]);
            }
            if set == before {
                return set;
            }
        }
    }

    pub fn finished(&self) -> Vec<bool> {
        self.states
            .iter()
            .zip(&self.steps)
            .map(|(state, steps)| steps.is_empty() && !self.net.has_tokens(state))
            .collect()
    }

    fn has(&self, state: usize, role: Role, count: u32) -> bool {
        self.net
            .places_where(|it| it == role)
            .into_iter()
            .any(|place| self.states[state][place] >= count)
    }

    /// The length of a shortest run to two tokens on a place with this role.
    pub fn first_doubled(&self, role: Role) -> Option<usize> {
        (0..self.states.len())
            .find(|&state| self.has(state, role, 2))
            .map(|state| self.depth[state])
    }

    pub fn completes(&self) -> bool {
        self.leading_to(self.finished()).iter().all(|&can| can)
    }

    pub fn delivers(&self) -> bool {
        !self
            .finished()
            .into_iter()
            .enumerate()
            .any(|(state, finished)| finished && self.has(state, Role::Message, 1))
    }

    pub fn dead_activities(&self) -> BTreeSet<String> {
        let labels = self
            .steps
            .iter()
            .flatten()
            .map(|(step, _)| self.net.label(step))
            .filter(|label| label.phase != Phase::Skip);
        let ran: BTreeSet<_> = labels
            .flat_map(|it| {
                std::iter::successors(Some(it.element), |&it| self.net.elements[it].parent)
            })
            .collect();
        let dead = self
            .net
            .elements
            .iter_enumerated()
            .filter(|(id, it)| it.kind.is_activity() && !ran.contains(id));
        dead.map(|(_, element)| element.id.clone()).collect()
    }

    pub fn colors(&self, violating: Vec<bool>) -> Vec<Color> {
        let green: Vec<bool> = self
            .leading_to(violating)
            .into_iter()
            .map(|bad| !bad)
            .collect();
        let color = |(green, hopeful)| {
            if green {
                Color::Green
            } else if hopeful {
                Color::Neutral
            } else {
                Color::Red
            }
        };
        green
            .clone()
            .into_iter()
            .zip(self.leading_to(green))
            .map(color)
            .collect()
    }

    /// For each element, the colors of the steps that fire or fill it.
    pub fn shades(&self, colors: &[Color]) -> Vec<[bool; 3]> {
        let mut shades = vec![[false; 3]; self.net.elements.len()];
        for (step, next) in self.steps.iter().flatten() {
            let fired = self
                .net
                .label(step)
                .completes
                .iter()
                .filter(|&&it| !self.net.elements[it].kind.is_gateway());
            fired
                .copied()
                .chain(self.net.filled(step))
                .for_each(|it| shades[it.index()][colors[*next] as usize] = true);
        }
        shades
    }
}

/// The net on which `safe` and `ends-once` are judged.
pub fn judged(net: &Net) -> Net {
    let mut judged = net.clone();
    let mut fired = HashMap::new();
    for (id, transition) in net.transitions.iter_enumerated() {
        judged.transitions[id]
            .effects
            .extend(transition.observes.clone());
        if transition.label.non_interrupting {
            let element = transition.label.element;
            let chance = *fired.entry(element).or_insert_with(|| {
                judged.add_place(Role::Auxiliary, element, InstanceId::new(0), 1)
            });
            judged.transitions[id].takes.push((chance, 1));
        }
    }
    judged
}
