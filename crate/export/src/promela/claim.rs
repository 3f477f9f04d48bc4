//! Rules as SPIN's claims, over the [`Bit`]s of an [`Observer`].

use super::observer::{Bit, Observer};
use crate::c_like::CONNECTIVES;
use faultline_check::property::BuchiAutomaton;
use faultline_rules::Rule;
use faultline_rules::logic::{Formula, Formulas, View};

/// SPIN's own translation can take minutes and gigabytes on a formula with more temporal operators,
/// or more parts.
const MAX_TEMPORAL: usize = 3;
const MAX_NODES: usize = 12;

/// Atoms keep their values over invisible steps, and a formula without `X` cannot tell a repeated
/// step from one. So it need only skip to the first step that it sees. Any other rule goes out as
/// its automaton.
pub fn claim(name: &str, rule: &Rule, observer: &Observer) -> String {
    let text = rule.ltl.as_ref().and_then(|(formulas, formula)| {
        Printer {
            formulas,
            observer,
            nodes: 0,
            temporal: 0,
        }
        .print(*formula)
    });
    let Some(text) = text else {
        return never(name, &rule.property.automaton, observer);
    };
    let (seen, first) = (observer.bit(Bit::Seen), observer.bit(Bit::First));
    let ignored = if observer.may_go_quiet {
        format!("(<> [] !{seen}) || ")
    } else {
        String::new()
    };
    format!("ltl {name} {{ {ignored}[] ({first} -> {text}) }}")
}

struct Printer<'a> {
    formulas: &'a Formulas,
    observer: &'a Observer<'a>,
    nodes: usize,
    temporal: usize,
}

impl Printer<'_> {
    /// `None` if SPIN could not read the formula.
    fn print(&mut self, formula: Formula) -> Option<String> {
        let view = self.formulas.view(formula);
        self.nodes += 1;
        self.temporal += usize::from(matches!(view, View::Until(..) | View::Release(..)));
        if self.nodes > MAX_NODES || self.temporal > MAX_TEMPORAL {
            return None;
        }
        let mut each = |parts: &[Formula]| {
            parts
                .iter()
                .map(|&part| self.print(part))
                .collect::<Option<Vec<String>>>()
        };
        Some(match view {
            View::Literal(atom, value) => literal(self.observer, atom, value),
            View::All(parts) => CONNECTIVES.all(each(&parts)?),
            View::Any(parts) => CONNECTIVES.any(each(&parts)?),
            View::Until(Formula::TRUE, inner) => format!("(<> {})", self.print(inner)?),
            View::Release(Formula::FALSE, inner) => format!("([] {})", self.print(inner)?),
            View::Until(left, right) => format!("({})", each(&[left, right])?.join(" U ")),
            View::Release(left, right) => format!("({})", each(&[left, right])?.join(" V ")),
            View::Next(_) => return None,
        })
    }
}

fn literal(observer: &Observer, atom: usize, value: bool) -> String {
    format!(
        "{}{}",
        if value { "" } else { "!" },
        observer.bit(Bit::Holds(atom))
    )
}

/// Each state waits out the steps that are not seen. It does so in a copy that does not accept.
fn never(name: &str, automaton: &BuchiAutomaton, observer: &Observer) -> String {
    let seen = observer.bit(Bit::Seen);
    let mut lines = vec![format!("never {name} {{")];
    let mut block = |label: &str, waiting: &str, states: &[u32]| {
        lines.push(format!("{label}:\n  if\n  :: !{seen} -> goto {waiting}"));
        for edge in states
            .iter()
            .flat_map(|&state| &automaton.states[state as usize].edges)
        {
            let literals = edge
                .cube()
                .literals()
                .map(|(atom, value)| literal(observer, atom, value));
            let guard = CONNECTIVES.all([seen.clone()].into_iter().chain(literals).collect());
            lines.push(match automaton.states[edge.to as usize].accepting {
                // Unless a guess may turn out wrong later, the violation is certain.
                true if automaton.is_sink(edge.to) && !observer.may_go_quiet => {
                    format!(
                        "  :: atomic {{ {guard} -> assert(false) }}; goto s{}",
                        edge.to
                    )
                }
                true => format!("  :: {guard} -> goto accept_s{}", edge.to),
                false => format!("  :: {guard} -> goto s{}", edge.to),
            });
        }
        lines.push("  fi;".to_owned());
    };
    block("start", "start", &automaton.initial);
    for (state, details) in (0..).zip(&automaton.states) {
        let label = format!("s{state}");
        block(&label, &label, &[state]);
        if details.accepting {
            block(&format!("accept_{label}"), &label, &[state]);
        }
    }
    lines.join("\n") + "\n}"
}
