//! The places where a rule's text names an element or a variable, in any of the languages.

use super::chart::{self, ChartItem};
use super::{Language, gpsl, mcl, sentence};
use faultline_base::Result;
use faultline_base::scan::Token;

pub enum Mention {
    Element(Token),
    /// MCL's regular expression for names.
    Pattern(Token),
    /// An element or a condition, whichever the model has.
    Atom(Token),
    /// Promela's `x == 2`.
    Comparison(Box<[Token; 3]>),
}

/// In no particular order. It needs no model, so a name that is unknown hides no other.
pub fn mentions(text: &str) -> Result<Vec<Mention>> {
    Ok(match Language::of(text) {
        Language::Sentence => {
            let sentence = sentence::parse(text)?;
            sentence
                .slots
                .into_iter()
                .chain(sentence.bounds)
                .flatten()
                .map(Mention::Atom)
                .collect()
        }
        Language::Chart => in_chart(chart::parse(text)?),
        Language::Gpsl => gpsl::mentions(text)?,
        Language::Mcl => mcl::mentions(text)?,
    })
}

fn in_chart(mut open: Vec<ChartItem>) -> Vec<Mention> {
    let mut found = Vec::new();
    while let Some(item) = open.pop() {
        match item {
            ChartItem::Message {
                names, constraints, ..
            } => {
                let constrained = constraints
                    .into_iter()
                    .flat_map(|constraint| constraint.chain)
                    .flatten();
                found.extend(names.into_iter().chain(constrained).map(Mention::Element));
            }
            ChartItem::Alt { branches } | ChartItem::Par { branches } => {
                open.extend(branches.into_iter().flatten())
            }
            ChartItem::Loop { body, .. } => open.extend(body),
        }
    }
    found
}
