//! From regular formulas to a Büchi automaton: Thompson's construction, and then the removal of its
//! silent moves.

use super::parse::{Pattern, Regular};
use crate::logic::{Cube, Formula, Formulas, Tableau, state_number};
use faultline_base::Result;
use faultline_base::graph::Numbering;
use faultline_check::property::BuchiAutomaton;

/// What making an edge costs, in the units of [`Fuel`](crate::logic::Fuel).
const EDGE_COST: usize = 100;
const START: usize = 0;

#[derive(Clone, Copy)]
enum Reads {
    Nothing,
    /// A real step of this kind.
    RealStep(Formula),
    /// A real or an empty step of this kind.
    AnyStep(Formula),
}

/// A nondeterministic automaton with silent moves.
pub struct Nfa {
    moves: Vec<Vec<(Reads, usize)>>,
    /// Staying in one of these forever is a match.
    waiting: Vec<usize>,
    /// Reaching one of these is a match.
    matched: Vec<usize>,
}

impl Nfa {
    /// Matches what any of the patterns does. `is_real` is true of a real step.
    pub fn new(patterns: &[Pattern], formulas: &mut Formulas, is_real: Formula) -> Self {
        let mut nfa = Self {
            moves: vec![Vec::new()],
            waiting: Vec::new(),
            matched: Vec::new(),
        };
        for pattern in patterns {
            let end = nfa.add_sequence(&pattern.prefix, START);
            let Some(actions) = &pattern.inevitable else {
                nfa.matched.push(end);
                continue;
            };
            let mut state = nfa.extend(end, Reads::Nothing);
            for &action in actions {
                nfa.waiting.push(state);
                let other_step = !formulas.all(&[is_real, action]);
                nfa.moves[state].push((Reads::AnyStep(other_step), state));
                state = nfa.extend(state, Reads::RealStep(action));
            }
        }
        nfa
    }

    fn add_state(&mut self) -> usize {
        self.moves.push(Vec::new());
        self.moves.len() - 1
    }

    /// Adds a move to a new state, and returns that.
    fn extend(&mut self, from: usize, reads: Reads) -> usize {
        let to = self.add_state();
        self.moves[from].push((reads, to));
        to
    }

    fn link(&mut self, from: usize, to: usize) {
        self.moves[from].push((Reads::Nothing, to));
    }

    fn add_sequence(&mut self, parts: &[Regular], from: usize) -> usize {
        parts.iter().fold(from, |from, part| self.add(part, from))
    }

    /// Returns the state in which a match ends. No move leads back to `from`.
    fn add(&mut self, regular: &Regular, from: usize) -> usize {
        match regular {
            Regular::Action(formula, _) => self.extend(from, Reads::RealStep(*formula)),
            Regular::Sequence(parts) => self.add_sequence(parts, from),
            Regular::Choice(parts) if parts.is_empty() => from,
            Regular::Choice(parts) => {
                let ends: Vec<usize> = parts.iter().map(|part| self.add(part, from)).collect();
                let joint = self.add_state();
                for end in ends {
                    self.link(end, joint);
                }
                joint
            }
            Regular::Repeat {
                inner,
                can_skip,
                can_repeat,
            } => {
                let entry = self.extend(from, Reads::Nothing);
                let exit = self.add(inner, entry);
                if *can_repeat {
                    self.link(exit, entry);
                }
                let end = self.extend(exit, Reads::Nothing);
                if *can_skip {
                    self.link(from, end);
                }
                end
            }
        }
    }

    /// Each state gets the edges of all those that silent moves lead to. `real` is the cube of a
    /// real step.
    pub fn to_buchi(&self, tableau: &mut Tableau, real: Cube) -> Result<BuchiAutomaton> {
        let mut numbers = Numbering::default();
        let mut automaton = BuchiAutomaton {
            states: Vec::new(),
            initial: vec![state_number(&mut numbers, START)?],
        };
        let mut visited_from = vec![None; self.moves.len()];
        while let Some((_, state)) = numbers.next_open() {
            let from = automaton.add_state(self.waiting.contains(&state));
            let mut open = vec![state];
            while let Some(near) = open.pop() {
                if visited_from[near].replace(from) == Some(from) {
                    continue;
                }
                if self.matched.contains(&near) {
                    automaton.make_sink(from);
                    break;
                }
                for &(reads, to) in &self.moves[near] {
                    let (formula, needed) = match reads {
                        Reads::Nothing => {
                            open.push(to);
                            continue;
                        }
                        Reads::RealStep(formula) => (formula, real),
                        Reads::AnyStep(formula) => (formula, Cube::TRUE),
                    };
                    let cubes = tableau.cubes(formula)?.into_iter();
                    let cubes: Vec<Cube> = cubes.filter_map(|cube| cube.and(needed)).collect();
                    tableau.fuel.burn(EDGE_COST * (1 + cubes.len()))?;
                    automaton.connect(from, &cubes, state_number(&mut numbers, to)?);
                }
            }
        }
        Ok(automaton)
    }
}
