//! MCL: regular formulas in boxes and diamonds, and `INEVITABLE`.

mod parse;
mod thompson;

pub(super) use parse::mentions;

use super::Rule;
use super::binder::{Binder, Extent};
use super::logic::{Formula, View};
use faultline_base::Result;
use faultline_base::scan::is_blank;
use faultline_check::property::Claim;
use parse::{Pattern, Regular};
use thompson::Nfa;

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
    let is_real = binder.formulas.atom(step);
    let nfa = Nfa::new(&statement.patterns, &mut binder.formulas, is_real);
    let automaton = nfa.to_buchi(&mut binder.tableau(), binder.alphabet.literal(step, true))?;
    if statement.exists {
        return Ok(binder.finish(automaton, Claim::Possible, None));
    }
    let patterns = statement.patterns.iter();
    let triggers = Vec::from_iter(patterns.flat_map(|pattern| triggers(&binder, pattern)));
    let extent = match statement.patterns.len() {
        1 => Extent::WholeRule,
        _ => Extent::Part,
    };
    binder.triggers(&triggers, extent);
    Ok(binder.finish(automaton, Claim::Never, None))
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
    let mut triggers = Vec::new();
    for part in telling {
        if let Regular::Action(formula, span) = part
            && let View::Literal(_, true) | View::Any(_) = binder.formulas.view(*formula)
        {
            triggers.push((*formula, binder.text[span.clone()].to_owned()));
        }
    }
    triggers
}
