//! State spaces and automata in the Aldebaran format.

use faultline_base::text::quoted;
use faultline_base::{Error, Result};
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::engine::{Budget, count};
use faultline_check::equivalence::MinimalDfa;
use faultline_check::net::*;
use faultline_nets::aut::SILENT;
use std::fmt::Write;
use std::rc::Rc;

const MAX_TRANSITIONS_WRITTEN: u32 = 10_000_000;

/// The tools share the format, but not its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutDialect {
    Cadp,
    Mcrl2,
}

impl AutDialect {
    fn silent(self) -> &'static str {
        match self {
            Self::Cadp => "i",
            Self::Mcrl2 => "\"tau\"",
        }
    }

    /// The label of a visible step.
    pub fn label(self, name: &str) -> String {
        let name = if SILENT.contains(&name) {
            format!("{name}_")
        } else {
            name.to_owned()
        };
        quoted(&match self {
            Self::Cadp => name,
            // It reads `a(x)|b` as two actions at once, and refuses a label whose parentheses do
            // not pair up.
            Self::Mcrl2 => name.replace('(', "[").replace(')', "]").replace('|', "/"),
        })
    }
}

/// Every state and step of the net. A step has the name of what is [`shown`] of it, or is silent.
pub fn write_aut(net: &Rc<Net>, dialect: AutDialect, budget: &Budget) -> Result<String> {
    let refusal = |limit: faultline_check::engine::Limit| Error::new(limit.reason(net));
    let size = count(net, budget).map_err(refusal)?;
    if size.steps > MAX_TRANSITIONS_WRITTEN.into() {
        let message = format!(
            "The model has {} transitions, and an .aut file is written for up to {MAX_TRANSITIONS_WRITTEN}.",
            size.steps
        );
        return Err(Error::new(message));
    }
    let label = |transition: &Transition| {
        shown(net, &transition.label).map_or(dialect.silent().to_owned(), |element| {
            dialect.label(&action_name(net, element))
        })
    };
    let labels: Vec<String> = net.transitions.iter().map(label).collect();
    let graph = reachability_graph(net, usize::MAX, budget).map_err(refusal)?;
    let mut text = format!("des (0, {}, {})\n", size.steps, size.states);
    for state in 0..graph.states() {
        for &edge in graph.edges(state) {
            let _ = writeln!(
                text,
                "({state}, {}, {})",
                labels[graph.transition(edge).index()],
                edge.to
            );
        }
    }
    Ok(text)
}

/// `names` has the name of each action.
pub fn automaton_aut(automaton: &MinimalDfa, names: &[String], dialect: AutDialect) -> String {
    let mut text = format!(
        "des (0, {}, {})\n",
        automaton.transitions(),
        automaton.moves.len()
    );
    for (from, moves) in automaton.moves.iter().enumerate() {
        for step in moves {
            let _ = writeln!(
                text,
                "({from}, {}, {})",
                dialect.label(&names[step.action as usize]),
                step.to
            );
        }
    }
    text
}
