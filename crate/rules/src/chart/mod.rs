//! Property Sequence Charts. A chart denotes its violations, and may begin at any step.

mod parse;
mod rest;
mod sketch;
mod state;

pub use parse::{ChartItem, Constraint, MessageKind, parse};
pub use sketch::{Route, from_run, routes};

use super::Rule;
use super::binder::Binder;
use super::logic::{Alphabet, Cube, atoms_of, state_number};
use faultline_base::Result;
use faultline_base::graph::Numbering;
use faultline_base::scan::Cursor;
use faultline_check::property::{BuchiAutomaton, Claim, Letter};
use rest::{Chart, Rest};
use state::ChartState;

const CHECKED_ANEW: &str = "A chart may begin at any step, so its first message is checked anew \
    after every step. To check it once, put the start event before it as a regular message.";

/// What following one case or thread costs, in the units of [`Fuel`](super::logic::Fuel).
const CASE_COST: usize = 100;

pub(super) fn recognizes(text: &str) -> bool {
    let Ok(cursor) = Cursor::new(text, &parse::SYNTAX) else {
        return text.trim_start().starts_with("chart");
    };
    cursor.peek().says("chart") && !cursor.ahead(1).is("= *")
}

pub(super) fn compile(mut binder: Binder) -> Result<Rule> {
    let items = parse(binder.text)?;
    let (mut chart, whole) = Chart::bind(&mut binder, &items)?;
    if chart
        .messages
        .iter()
        .all(|message| message.kind == MessageKind::Regular)
    {
        let end = binder.text.trim_end().len();
        return Err(binder.error(
            &(end..end),
            "This chart cannot be violated. Add a required message or a fail message.",
        ));
    }
    let step = binder.step(&(0..0))?;
    let violations = automaton(
        &mut chart,
        whole,
        &binder.alphabet,
        step,
        Accepted::Violations,
    )?;
    let first = chart.options(whole)?;
    if !first.is_obliged && first.forbidden.is_empty() {
        let triggered = automaton(&mut chart, whole, &binder.alphabet, step, Accepted::Demands)?;
        binder.remark_if_none(
            triggered,
            "It holds only because its regular messages never happen as drawn.".to_owned(),
        );
    }
    let looks_back = first.forbidden.iter().any(|&message| {
        chart.messages[message]
            .before
            .iter()
            .any(|chain| !chain.wanted)
    });
    Ok(Rule {
        advice: (first.is_obliged || looks_back).then(|| CHECKED_ANEW.to_owned()),
        ..binder.finish(violations, Claim::Never, None)
    })
}

/// The runs that an automaton of a chart accepts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Accepted {
    Violations,
    /// Those on which the chart comes to demand anything.
    Demands,
}

fn automaton(
    chart: &mut Chart,
    whole: Rest,
    alphabet: &Alphabet,
    step: usize,
    accepted: Accepted,
) -> Result<BuchiAutomaton> {
    let mut beginnings = Vec::new();
    let obliged = chart.arrive(None, whole, true, &mut beginnings)?;
    let mut states = Numbering::default();
    let mut automaton = BuchiAutomaton {
        states: Vec::new(),
        initial: vec![state_number(&mut states, ChartState::Idle)?],
    };
    if !obliged.is_empty() {
        // A run without any visible step lacks what is required, too.
        automaton.initial.push(state_number(
            &mut states,
            ChartState::Obliged(obliged.clone()),
        )?);
        beginnings.push(ChartState::Obliged(obliged));
    }
    beginnings.push(ChartState::Idle);
    while let Some((_, state)) = states.next_open() {
        let from = automaton.add_state(chart.is_urgent(&state));
        if accepted == Accepted::Demands && chart.demands(&state) {
            automaton.make_sink(from);
            continue;
        }
        // Idle stands for every state in which an attempt begins. It waits on any step, but begins
        // only on a real one.
        let sources = if state == ChartState::Idle {
            &beginnings[..]
        } else {
            std::slice::from_ref(&state)
        };
        for source in sources {
            let within = if *source == state {
                Cube::TRUE
            } else {
                alphabet.literal(step, true)
            };
            for cube in cases(chart, alphabet, within, chart.concerns(source))? {
                for target in chart.successors(source, cube.with)? {
                    automaton.connect(from, &[cube], state_number(&mut states, target)?);
                }
            }
        }
    }
    Ok(automaton)
}

/// Splits a cube into those that settle each of `atoms`.
fn cases(chart: &mut Chart, alphabet: &Alphabet, within: Cube, atoms: Letter) -> Result<Vec<Cube>> {
    let mut cubes = vec![within];
    for atom in atoms_of(atoms) {
        chart.fuel.burn(CASE_COST * cubes.len())?;
        cubes = cubes
            .iter()
            .flat_map(|cube| [true, false].map(|value| cube.and(alphabet.literal(atom, value))))
            .flatten()
            .collect();
    }
    Ok(cubes)
}
