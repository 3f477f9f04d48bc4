//! GPSL: LTL with `let`, Büchi and finite automata, and SPIN's forms.

mod atoms;
mod file;
mod lower;
mod machine;
mod mentions;
mod parse;
mod print;
mod syntax;

pub(super) use mentions::{is_bare_name, mentions};

use super::Rule;
use super::binder::{Binder, Extent, MAX_VACUITIES};
use super::logic::{Formula, View};
use faultline_base::Result;
use faultline_check::property::{Atom, BuchiAutomaton, Claim};
use lower::Lowering;
use syntax::{Arrow, Binary, Expression, Machine, Node, Unary};

/// Checks the grammar alone, which needs no model.
pub fn check_syntax(text: &str) -> Result<()> {
    file::parse(text).map(drop)
}

/// The formula that a text stands for, bound by `binder`.
pub(super) fn formula<'a>(text: &str, binder: Binder<'a>) -> Result<(Formula, Binder<'a>)> {
    let file = file::parse(text)?;
    let mut lowering = Lowering::new(&file, binder);
    Ok((lowering.formula(&file.property)?, lowering.binder))
}

pub(super) fn compile(binder: Binder) -> Result<Rule> {
    let file = file::parse(binder.text)?;
    let mut lowering = Lowering::new(&file, binder);
    let whole = lowering.resolve(&file.property);
    let (claim, body) = match &whole.node {
        Node::Unary(Unary::Possibly, inner) => (Claim::Possible, lowering.resolve(inner)),
        _ => (Claim::Never, whole),
    };
    let (automaton, formula) = match &body.node {
        Node::Automaton(machine) => (automaton(&mut lowering, machine, claim)?, None),
        _ if claim == Claim::Possible => (
            lowering
                .formula(body)
                .and_then(|formula| lowering.binder.translate(formula))?,
            None,
        ),
        _ => {
            let formula = lowering.formula(&file.property)?;
            if let Some(name) = file
                .must_use
                .as_ref()
                .filter(|name| !lowering.is_used(name))
            {
                let message = format!(
                    "`{}` is never used. Is an operator missing after it?",
                    name.text
                );
                return Err(lowering.binder.error(&name.span, message));
            }
            note_premises(&mut lowering, body)?;
            (lowering.binder.translate(!formula)?, Some(formula))
        }
    };
    let no_end = lowering.binder.error(
        &whole.span,
        "`possibly` needs something that a run has shown after some of its steps, such as `<> \"A\"`.",
    );
    let rule = lowering.binder.finish(automaton, claim, formula);
    let states = &rule.property.automaton.states;
    let waits_forever = (0..states.len())
        .any(|state| states[state].accepting && !rule.property.automaton.is_sink(state as u32));
    if claim == Claim::Possible && waits_forever {
        Err(no_end)
    } else {
        Ok(rule)
    }
}

fn phrase(binder: &Binder, formula: Formula, expression: &Expression) -> String {
    match binder.formulas.view(formula) {
        View::Literal(atom, true) if matches!(binder.alphabet.atoms[atom], Atom::Fires(_)) => {
            binder.alphabet.spellings[atom].clone()
        }
        _ => format!("`{}`", &binder.text[expression.span.clone()]),
    }
}

/// Declared names can make the tree exponentially larger than its text, so the search for premises
/// visits only so many nodes, and so many parts of one conjunction.
const MAX_VISITED_NODES: usize = 800;
const MAX_VISITED_CONJUNCTS: usize = 80;

/// The left side of each implication that the formula demands is a trigger.
fn note_premises<'b>(lowering: &mut Lowering<'_, 'b>, formula: &'b Expression) -> Result<()> {
    let mut open = vec![(formula, Extent::WholeRule)];
    let mut triggers = Vec::new();
    let mut narrowest = Extent::WholeRule;
    let mut visited = 0;
    while let Some((expression, extent)) = open.pop()
        && visited < MAX_VISITED_NODES
        && triggers.len() < MAX_VACUITIES
    {
        visited += 1;
        match &lowering.resolve(expression).node {
            Node::Unary(Unary::Always, inner) => open.push((inner, extent)),
            Node::Binary(Binary::And, parts) => {
                let parts = parts.iter().take(MAX_VISITED_CONJUNCTS).rev();
                open.extend(parts.map(|part| (part, Extent::Part)));
            }
            Node::Binary(Binary::Implies, parts) => {
                let premise = match &parts[0].node {
                    Node::Unary(Unary::Eventually, inner) => inner,
                    _ => &parts[0],
                };
                let trigger = lowering.formula(premise)?;
                triggers.push((trigger, phrase(&lowering.binder, trigger, premise)));
                if let Extent::Part = extent {
                    narrowest = Extent::Part;
                }
                open.push((&parts[1], extent));
            }
            _ => {}
        }
    }
    lowering.binder.triggers(&triggers, narrowest);
    Ok(())
}

fn automaton(lowering: &mut Lowering, machine: &Machine, claim: Claim) -> Result<BuchiAutomaton> {
    let mut arrows: Vec<(&Arrow, Formula)> = Vec::new();
    for arrow in &machine.arrows {
        let guard = lowering.formula(&arrow.guard)?;
        if lowering.binder.formulas.traits(guard).is_temporal {
            return Err(lowering.binder.error(
                &arrow.guard.span,
                "The guard of an edge cannot have temporal operators.",
            ));
        }
        arrows.push((arrow, guard));
    }
    let binder = &mut lowering.binder;
    let starting = arrows.iter().filter(|(arrow, _)| {
        machine.initial.contains(&arrow.from) && !machine.initial.contains(&arrow.to)
    });
    let is_verdict = |state: u32| {
        machine.accepting.contains(&state)
            && (machine.is_finite
                || arrows.iter().any(|&(arrow, guard)| {
                    (arrow.from, arrow.to, guard) == (state, state, Formula::TRUE)
                }))
    };
    let trigger = match starting.collect::<Vec<&(&Arrow, Formula)>>()[..] {
        [&(arrow, guard)] if claim == Claim::Never && !is_verdict(arrow.to) => {
            Some((guard, phrase(binder, guard, &arrow.guard)))
        }
        _ => None,
    };

    let is_allowed = if machine.is_finite {
        !binder.atom(&(0..0), Atom::Empty, &|| "|@empty|".to_owned())?
    } else {
        Formula::TRUE
    };
    arrows.sort_by_key(|(arrow, _)| (arrow.from, arrow.priority));
    for leaving in arrows.chunk_by_mut(|a, b| a.0.from == b.0.from) {
        let mut is_turn = is_allowed;
        for equals in leaving.chunk_by_mut(|a, b| a.0.priority == b.0.priority) {
            let mut all_failed = vec![is_turn];
            for (_, guard) in equals {
                all_failed.push(!*guard);
                *guard = binder.formulas.all(&[is_turn, *guard]);
            }
            is_turn = binder.formulas.all(&all_failed);
        }
    }

    let mut automaton = BuchiAutomaton {
        states: vec![Default::default(); machine.count],
        initial: machine.initial.clone(),
    };
    let mut tableau = binder.tableau();
    for (arrow, guard) in arrows {
        automaton.connect(arrow.from, &tableau.cubes(guard)?, arrow.to);
    }
    for &state in &machine.accepting {
        automaton.states[state as usize].accepting = true;
        if machine.is_finite {
            automaton.make_sink(state);
        }
    }
    binder.triggers(trigger.as_slice(), Extent::WholeRule);
    Ok(automaton)
}
