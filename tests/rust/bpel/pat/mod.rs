//! A small interpreter of CSP#, by the operational rules of its operators. It knows nothing of the
//! writer.

mod parse;

pub use parse::{Script, parse};

use crate::language::Language;
use indexmap::IndexSet;
use parse::{Expression, Process, Statement};
use std::collections::HashMap;

/// What is left of a process. The number beside an index is the parameter `i`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Rest {
    At(usize, i64),
    /// The running part of a `;`, then the `;` with the position of its next part.
    Then(Box<Rest>, usize, usize, i64),
    Interleaved(Vec<Rest>),
    Interruptible(Box<Rest>, usize, i64),
    Done,
}

/// A step to [`Rest::Done`] is termination.
#[derive(Clone)]
struct Move<'a> {
    event: &'a str,
    /// `!` or `?` while it lacks its other half.
    offer: Option<char>,
    programs: Vec<(&'a [Statement], i64)>,
    rest: Rest,
}

struct Scene<'a> {
    script: &'a Script,
    cells: Vec<i64>,
    locals: HashMap<&'a str, i64>,
}

fn silent<'a>(rest: Rest) -> Move<'a> {
    Move {
        event: "tau",
        offer: None,
        programs: Vec::new(),
        rest,
    }
}

impl<'a> Scene<'a> {
    fn cell(&self, target: &Expression, i: i64) -> usize {
        let Expression::Name(name, index) = target else {
            panic!("not a variable")
        };
        let ((first, length), index) = (
            self.script.variables[name],
            index.as_ref().map(|it| self.value(it, i) as usize),
        );
        assert!(
            index.map_or(length == 1, |index| index < length),
            "{name}[{index:?}] is out of range"
        );
        first + index.unwrap_or(0)
    }

    fn value(&self, expression: &Expression, i: i64) -> i64 {
        match expression {
            Expression::Number(number) => *number,
            Expression::Name(name, None) if name == "i" => {
                Some(i).filter(|&i| i >= 0).expect("a parameter")
            }
            Expression::Name(name, _) => {
                match (self.locals.get(&**name), self.script.constants.get(name)) {
                    (Some(&value), _) => value,
                    (_, Some(constant)) => self.value(constant, i),
                    _ => self.cells[self.cell(expression, i)],
                }
            }
            Expression::Binary(sign, left, right) => {
                match (&**sign, self.value(left, i), self.value(right, i)) {
                    ("+", a, b) => a + b,
                    ("-", a, b) => a - b,
                    ("*", a, b) => a * b,
                    ("/", a, b) => a / b,
                    ("!=", a, b) => (a != b).into(),
                    ("&&", a, b) => a & b,
                    ("||", a, b) => a | b,
                    (sign, a, b) => sign
                        .contains(["<", "=", ">"][(a.cmp(&b) as i8 + 1) as usize])
                        .into(),
                }
            }
        }
    }

    fn run(&mut self, statements: &'a [Statement], i: i64) {
        for statement in statements {
            match statement {
                Statement::Assign(target, value) => {
                    let cell = self.cell(target, i);
                    self.cells[cell] = self.value(value, i);
                }
                Statement::Add(target, step) => {
                    let cell = self.cell(target, i);
                    self.cells[cell] += step;
                }
                Statement::Local(name, value) => {
                    self.locals.insert(name, self.value(value, i));
                }
                Statement::If(condition, inner) if self.value(condition, i) != 0 => {
                    self.run(inner, i)
                }
                Statement::If(..) => {}
            }
        }
    }

    /// Unfolds calls and the operators that stay around their parts, so that one state has one
    /// form.
    fn enter(&self, at: usize, i: i64) -> Rest {
        match &self.script.processes[at] {
            Process::Call(name, argument) => self.enter(
                self.script.definitions[name],
                argument.as_ref().map_or(-1, |it| self.value(it, i)),
            ),
            Process::Joined(sign, parts) if sign == ";" => {
                Rest::Then(self.enter(parts[0], i).into(), at, 1, i)
            }
            Process::Joined(sign, parts) if sign == "|||" => {
                Rest::Interleaved(parts.iter().map(|&it| self.enter(it, i)).collect())
            }
            Process::Joined(sign, parts) if sign == "interrupt" => {
                Rest::Interruptible(self.enter(parts[0], i).into(), parts[1], i)
            }
            _ => Rest::At(at, i),
        }
    }

    fn moves(&self, rest: &Rest) -> Vec<Move<'a>> {
        let from = |at: usize, i: i64| self.moves(&self.enter(at, i));
        let inside = |inner: &Rest, wrap: &dyn Fn(Rest) -> Rest| -> Vec<Move<'a>> {
            self.moves(inner)
                .into_iter()
                .map(|it| Move {
                    rest: wrap(it.rest.clone()),
                    ..it
                })
                .collect()
        };
        match rest {
            Rest::Done => Vec::new(),
            &Rest::At(at, i) => match &self.script.processes[at] {
                Process::Skip => vec![silent(Rest::Done)],
                Process::Guard(condition, inner) if self.value(condition, i) != 0 => {
                    from(*inner, i)
                }
                Process::Prefix(event, offer, statements, next) => {
                    vec![Move {
                        event,
                        offer: *offer,
                        programs: vec![(statements, i)],
                        rest: self.enter(*next, i),
                    }]
                }
                Process::Joined(sign, parts) if sign == "<>" => {
                    parts.iter().map(|&it| silent(self.enter(it, i))).collect()
                }
                Process::Joined(_, parts) => parts.iter().flat_map(|&part| from(part, i)).collect(),
                _ => Vec::new(),
            },
            &Rest::Then(ref first, at, next, i) => inside(first, &|rest| {
                let Process::Joined(_, parts) = &self.script.processes[at] else {
                    unreachable!()
                };
                match rest {
                    Rest::Done if next + 1 == parts.len() => self.enter(parts[next], i),
                    Rest::Done => Rest::Then(self.enter(parts[next], i).into(), at, next + 1, i),
                    rest => Rest::Then(rest.into(), at, next, i),
                }
            }),
            &Rest::Interruptible(ref body, other, i) => {
                let own = inside(body, &|rest| {
                    if rest == Rest::Done {
                        rest
                    } else {
                        Rest::Interruptible(rest.into(), other, i)
                    }
                });
                let interrupts = from(other, i);
                assert!(
                    interrupts.iter().all(|it| it.event != "tau"),
                    "only a visible event interrupts"
                );
                [own, interrupts].concat()
            }
            Rest::Interleaved(parts) => self.interleave(parts),
        }
    }

    /// The parts terminate together, and meet on channels.
    fn interleave(&self, parts: &[Rest]) -> Vec<Move<'a>> {
        let all: Vec<Vec<Move>> = parts.iter().map(|part| self.moves(part)).collect();
        let mut moves = Vec::from_iter(
            all.iter()
                .all(|own| own.iter().any(|it| it.rest == Rest::Done))
                .then(|| silent(Rest::Done)),
        );
        let steps = || {
            all.iter()
                .enumerate()
                .flat_map(|(at, own)| own.iter().map(move |it| (at, it)))
                .filter(|it| it.1.rest != Rest::Done)
        };
        for (at, step) in steps() {
            let mut rests = parts.to_vec();
            rests[at] = step.rest.clone();
            let meets = |(other, it): &(usize, &Move)| {
                *other != at && (it.event, it.offer) == (step.event, Some('?'))
            };
            for (other, taker) in steps().filter(|_| step.offer == Some('!')).filter(meets) {
                let mut rests = rests.clone();
                rests[other] = taker.rest.clone();
                let programs = [&step.programs[..], &taker.programs].concat();
                moves.push(Move {
                    event: step.event,
                    offer: None,
                    programs,
                    rest: Rest::Interleaved(rests),
                });
            }
            moves.push(Move {
                rest: Rest::Interleaved(rests),
                ..step.clone()
            });
        }
        moves
    }
}

/// The traces of `System()`, with `letter` for each event. `None` past `most` states.
pub fn language(
    script: &Script,
    most: usize,
    letter: impl Fn(&str) -> Option<String>,
) -> Option<Language> {
    let scene = |cells: &Vec<i64>| Scene {
        script,
        cells: cells.clone(),
        locals: HashMap::new(),
    };
    let start = scene(&script.initial).enter(script.definitions["System"], -1);
    let (mut states, mut language) = (
        IndexSet::from([(start, script.initial.clone())]),
        Language::default(),
    );
    while let Some((rest, cells)) = states.get_index(language.steps.len()).cloned() {
        let mut steps = Vec::new();
        for step in scene(&cells)
            .moves(&rest)
            .into_iter()
            .filter(|step| step.offer.is_none())
        {
            let mut after = scene(&cells);
            step.programs
                .iter()
                .for_each(|&(statements, i)| after.run(statements, i));
            steps.push((
                letter(step.event),
                states.insert_full((step.rest, after.cells)).0,
            ));
        }
        let is_done = scene(&cells).value(&script.constants["done"], -1) != 0;
        assert!(
            is_done || rest != Rest::Done,
            "it terminates before it is done"
        );
        language
            .ends
            .push(steps.is_empty().then_some(rest == Rest::Done));
        language.steps.push(steps);
        (states.len() <= most).then_some(())?;
    }
    Some(language)
}
