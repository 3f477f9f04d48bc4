//! Makes rules follow the elements and variables that they name, when those get other names.
//!
//! Only a name that no longer stands for any of its elements is replaced, and the rest of the text
//! stays as typed.

use super::binder::Binder;
use super::gpsl::is_bare_name;
use super::mentions::{Mention, mentions};
use super::names::{self, Found};
use faultline_base::scan::{Kind, Span, Token, between_bars, quote};
use faultline_base::splice::spliced;
use faultline_bpmn::data::Data;
use faultline_check::net::{ElementId, Elements, Net};
use faultline_check::property::Atom;
use faultline_expression::informal;

/// The names that differ between two versions of a model.
pub struct Renaming<'a> {
    net: &'a Net,
    data: &'a Data,
    new_elements: &'a Elements,
    /// The old and the new name of each.
    variables: Vec<(&'a str, &'a str)>,
}

type Search = fn(&Elements, &str) -> Found;

impl<'a> Renaming<'a> {
    /// Elements are the same by their ids, and variables by their places in a list whose length has
    /// not changed.
    pub fn new(
        net: &'a Net,
        data: &'a Data,
        new_elements: &'a Elements,
        new_data: &'a Data,
    ) -> Self {
        let pairs = data
            .variables
            .iter()
            .zip(&new_data.variables)
            .map(|(old, new)| (&*old.name, &*new.name));
        let is_comparable = data.variables.len() == new_data.variables.len();
        let variables = pairs
            .filter(|(old, _)| is_comparable && new_data.variable(old).is_none())
            .collect();
        Self {
            net,
            data,
            new_elements,
            variables,
        }
    }

    /// The condition with the new names, if it has any of the old.
    pub fn condition(&self, text: &str) -> Option<String> {
        let renamed = informal::renamed(text, &self.variables);
        (renamed != text).then_some(renamed)
    }

    /// A rule that cannot be read stays as it is.
    pub fn rule(&self, text: &str) -> String {
        let changes = mentions(text)
            .unwrap_or_default()
            .into_iter()
            .filter_map(|mention| match mention {
                Mention::Element(token) => {
                    Some((token.span, quote(self.element(&token.text, names::find)?)))
                }
                Mention::Pattern(token) => Some((
                    token.span,
                    quote(self.element(&token.text, names::matching)?),
                )),
                Mention::Atom(token) => Some((token.span.clone(), self.atom(text, &token)?)),
                Mention::Comparison(tokens) => self.comparison(text, &tokens),
            });
        spliced(text, changes.collect())
    }

    /// What stands for the elements that `name` stood for, if that itself no longer does.
    pub fn element(&self, name: &str, search: Search) -> Option<&'a str> {
        let (old, new) = (&self.net.elements, self.new_elements);
        let counterpart = |id: &ElementId| new.position(|element| element.id == old[*id].id);
        let mut meant: Vec<ElementId> = search(old, name)
            .ok()?
            .iter()
            .filter_map(counterpart)
            .collect();
        meant.sort();
        if search(new, name).is_ok_and(|found| found.iter().any(|id| meant.contains(id))) {
            return None;
        }
        match meant[..] {
            [only] => Some(names::unique(new, only)),
            [first, ..] if names::exactly(new, &new[first].name).as_ref() == Some(&meant) => {
                Some(&new[first].name)
            }
            _ => None,
        }
    }

    fn atom(&self, text: &str, token: &Token) -> Option<String> {
        let mut binder = Binder::new(text, self.net, self.data);
        binder.named(token).ok()?;
        let parts: Vec<&str> = token.text.splitn(4, ':').map(str::trim).collect();
        if let [operator @ ("+" | "="), state, ref scope @ .., name] = parts[..] {
            // VeriMoB's atom. Without a scope, a colon in the new name would be taken for the end
            // of one.
            let name = self.element(name, names::find)?;
            return Some(between_bars(&format!(
                "{operator}:{state}:{}:{name}",
                scope.concat()
            )));
        }
        match binder.alphabet.atoms.first()? {
            Atom::Fires(_) => self.element(&token.text, names::find).map(quote),
            Atom::State(_) | Atom::Becomes(_) => {
                let renamed = self.condition(&token.text)?;
                Some(if token.kind == Kind::Word && is_bare_name(&renamed) {
                    renamed
                } else {
                    between_bars(&renamed)
                })
            }
            _ => None,
        }
    }

    fn comparison(&self, text: &str, [left, _, right]: &[Token; 3]) -> Option<(Span, String)> {
        let span = left.span.start..right.span.end;
        let renamed = self.condition(&text[span.clone()])?;
        let stays_bare = self.variables.iter().all(|(_, new)| is_bare_name(new));
        Some((
            span,
            if stays_bare {
                renamed
            } else {
                between_bars(&renamed)
            },
        ))
    }
}
