//! The names in a GPSL file, also in declarations that its property does not use.

use super::file;
use super::syntax::{File, Node, binary, unary};
use crate::mentions::Mention;
use faultline_base::Result;
use faultline_base::scan::{Kind, Token};

pub fn mentions(text: &str) -> Result<Vec<Mention>> {
    let File {
        bodies: mut open,
        globals,
        property,
        ..
    } = file::parse(text)?;
    open.push(property);
    let mut found = Vec::new();
    while let Some(expression) = open.pop() {
        match expression.node {
            Node::Word(word) if globals.contains_key(&word.text) || word.is("true false 0 1") => {}
            Node::Local(_) => {}
            Node::Word(token) | Node::Atom(token) => found.push(Mention::Atom(token)),
            Node::Comparison(tokens) => found.push(Mention::Comparison(tokens)),
            Node::Together(sides) => {
                found.extend(sides.into_iter().flatten().map(Mention::Element))
            }
            Node::Unary(_, inner) => open.push(*inner),
            Node::Binary(_, parts) => open.extend(parts),
            Node::Choice(parts) => open.extend(*parts),
            Node::Automaton(machine) => {
                open.extend(machine.arrows.into_iter().map(|arrow| arrow.guard))
            }
        }
    }
    Ok(found)
}

/// Whether a formula can hold this text without quotes, as one name.
pub fn is_bare_name(text: &str) -> bool {
    let word = Token {
        kind: Kind::Word,
        text: text.to_owned(),
        span: 0..0,
    };
    let is_reserved = unary(&word).is_some()
        || binary(&word).is_some()
        || word.is("let in together nfa states ltl deadlock");
    !is_reserved
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'))
}
