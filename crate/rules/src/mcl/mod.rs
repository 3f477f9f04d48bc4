//! MCL: regular formulas in boxes and diamonds, and `INEVITABLE`.

mod parse;

pub(super) use parse::mentions;

use super::Rule;
use super::binder::Binder;
use super::logic::{Cube, Formula, Tableau, View, state_number};
use faultline_base::Result;
use faultline_base::graph::Numbering;
use faultline_base::scan::{Span, is_blank};
use faultline_check::property::{BuchiAutomaton, Claim};
use parse::{Pattern, Regular};

/// Whether the text starts like MCL. GPSL's `[]` and `<>` have nothing inside.
pub fn recognizes(text: &str) -> bool {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|character| is_blank(character) || character == '$');
        match rest.strip_prefix('(').or(rest.strip_prefix("not")) {
            Some(_) if rest.starts_with("(*") => return true,
            Some(inner) => rest = inner,
            None => break,
        }
    }
    let (word, after) = rest.split_at(
        rest.find(|character: char| !character.is_alphanumeric() && character != '_')
            .unwrap_or(rest.len()),
    );
    let after = after.trim_start();
    let has_content = |open: char, close: char| {
        after
            .strip_prefix(open)
            .is_some_and(|inner| !inner.trim_start().starts_with(close))
    };
    match word.to_ascii_lowercase().as_str() {
        "" => has_content('[', ']') || has_content('<', '>'),
        "inevitable" => after.starts_with('('),
        "mu" | "nu" => {
            after.starts_with(char::is_alphabetic)
                && after.contains('.')
                && after.contains(['[', '<'])
        }
        "macro" | "library" => after.contains("end_macro") || after.contains("end_library"),
        _ => false,
    }
}

pub fn compile(mut binder: Binder) -> Result<Rule> {
    let statement = parse::parse(&mut binder)?;
    let step = binder.step(&(0..0))?;
    let mut graph = Graph {
        states: vec![Vec::new()],
        waiting: Vec::new(),
        matched: Vec::new(),
    };
    let real = binder.formulas.atom(step);
    for pattern in &statement.patterns {
        let end = pattern
            .prefix
            .iter()
            .fold(0, |from, part| graph.add(part, from));
        let Some(actions) = &pattern.inevitable else {
            graph.matched.push(end);
            continue;
        };
        let mut state = graph.link(end, Way::Free, None);
        for &action in actions {
            graph.waiting.push(state);
            graph.link(
                state,
                Way::Other(!binder.formulas.all(&[real, action])),
                Some(state),
            );
            state = graph.link(state, Way::Step(action), None);
        }
    }
    let automaton = graph.automaton(&mut binder.tableau(), binder.alphabet.literal(step, true))?;
    if !statement.exists {
        let triggers: Vec<(Formula, String)> = statement
            .patterns
            .iter()
            .flat_map(|pattern| triggers(&binder, pattern))
            .collect();
        binder.triggers(&triggers, statement.patterns.len() == 1);
    }
    Ok(binder.finish(
        automaton,
        if statement.exists {
            Claim::Possible
        } else {
            Claim::Never
        },
        None,
    ))
}

/// The named steps that set the scene for a pattern: all but the one that it forbids.
fn triggers(binder: &Binder, pattern: &Pattern) -> Vec<(Formula, String)> {
    let parts = pattern.prefix.iter().flat_map(|part| match part {
        Regular::Sequence(parts) => &parts[..],
        other => std::slice::from_ref(other),
    });
    let is_anything = |part: &Regular| matches!(part, Regular::Action(Formula::TRUE, _));
    let telling = parts.filter(|part| {
        !is_anything(part) && !matches!(part, Regular::Repeat { inner, .. } if is_anything(inner))
    });
    let mut telling: Vec<&Regular> = telling.collect();
    // In `(not A)* . B`, which puts A before B, the last step is the trigger.
    if pattern.inevitable.is_none() && !matches!(telling[..], [Regular::Repeat { .. }, _]) {
        telling.pop();
    }
    let named = |formula: Formula, span: &Span| {
        matches!(
            binder.formulas.view(formula),
            View::Literal(_, true) | View::Any(_)
        )
        .then(|| (formula, binder.text[span.clone()].to_owned()))
    };
    telling
        .into_iter()
        .filter_map(|part| {
            if let Regular::Action(formula, span) = part {
                named(*formula, span)
            } else {
                None
            }
        })
        .collect()
}

#[derive(Clone, Copy)]
enum Way {
    /// Takes no step.
    Free,
    /// A real step of this kind.
    Step(Formula),
    /// A real or an empty step of this kind.
    Other(Formula),
}

/// An automaton with free moves, after Thompson. It starts in state 0.
struct Graph {
    states: Vec<Vec<(Way, usize)>>,
    /// Staying in one of these forever is a match.
    waiting: Vec<usize>,
    /// Reaching one of these is a match.
    matched: Vec<usize>,
}

impl Graph {
    /// Adds a move to `to`, or else to a new state, and returns its target.
    fn link(&mut self, from: usize, way: Way, to: Option<usize>) -> usize {
        let to = to.unwrap_or_else(|| {
            self.states.push(Vec::new());
            self.states.len() - 1
        });
        self.states[from].push((way, to));
        to
    }

    /// Returns the state in which a match ends. No move leads back to `from`.
    fn add(&mut self, regular: &Regular, from: usize) -> usize {
        match regular {
            Regular::Action(formula, _) => self.link(from, Way::Step(*formula), None),
            Regular::Sequence(parts) => parts.iter().fold(from, |from, part| self.add(part, from)),
            Regular::Choice(parts) => {
                let ends: Vec<usize> = parts.iter().map(|part| self.add(part, from)).collect();
                ends.into_iter()
                    .fold(None, |joint, end| Some(self.link(end, Way::Free, joint)))
                    .unwrap_or(from)
            }
            Regular::Repeat {
                inner,
                can_skip,
                can_repeat,
            } => {
                let entry = self.link(from, Way::Free, None);
                let exit = self.add(inner, entry);
                if *can_repeat {
                    self.link(exit, Way::Free, Some(entry));
                }
                let end = self.link(exit, Way::Free, None);
                if *can_skip {
                    self.link(from, Way::Free, Some(end))
                } else {
                    end
                }
            }
        }
    }

    fn automaton(&self, tableau: &mut Tableau, real: Cube) -> Result<BuchiAutomaton> {
        let mut numbers = Numbering::default();
        let mut automaton = BuchiAutomaton {
            states: Vec::new(),
            initial: vec![state_number(&mut numbers, 0)?],
        };
        let mut visited_from = vec![u32::MAX; self.states.len()];
        while let Some((_, state)) = numbers.next_open() {
            let from = automaton.add_state(self.waiting.contains(&state));
            let mut open = vec![state];
            while let Some(near) = open.pop() {
                if std::mem::replace(&mut visited_from[near], from) == from {
                    continue;
                }
                if self.matched.contains(&near) {
                    automaton.make_sink(from);
                    break;
                }
                for &(way, to) in &self.states[near] {
                    let (formula, needed) = match way {
                        Way::Free => {
                            open.push(to);
                            continue;
                        }
                        Way::Step(formula) => (formula, real),
                        Way::Other(formula) => (formula, Cube::TRUE),
                    };
                    let cubes: Vec<Cube> = tableau
                        .cubes(formula)?
                        .into_iter()
                        .filter_map(|cube| cube.and(needed))
                        .collect();
                    tableau.fuel.burn(100 * (1 + cubes.len()))?;
                    automaton.connect(from, &cubes, state_number(&mut numbers, to)?);
                }
            }
        }
        Ok(automaton)
    }
}
