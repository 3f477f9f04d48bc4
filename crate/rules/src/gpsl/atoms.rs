//! What the text of an atom means: an element that fires, one of VeriMoB's states, or a condition
//! on data.

use crate::binder::Binder;
use crate::logic::Formula;
use crate::{activity, names};
use faultline_base::Result;
use faultline_base::names::loose;
use faultline_base::scan::{Kind, Span, Token, between_bars, quote};
use faultline_check::net::{ElementId, Guard};
use faultline_check::property::Atom;

impl Binder<'_> {
    pub fn named(&mut self, token: &Token) -> Result<Formula> {
        let (text, span) = (token.text.trim(), &token.span);
        let exact = names::exactly(&self.net.elements, &token.text);
        // In double quotes an element's name wins over all else.
        if let Some(elements) = exact.clone().filter(|_| token.kind == Kind::Quoted('"')) {
            return self.fires(span, elements);
        }
        let builtin = [
            ("deadlock", Atom::Deadlock),
            ("@step", Atom::Step),
            ("@empty", Atom::Empty),
        ];
        if let Some((name, atom)) = builtin.into_iter().find(|(name, _)| *name == text) {
            return self.atom(span, atom, &|| format!("|{name}|"));
        }
        if let Some(atom) = self.verimob(text, span)? {
            return self.atom(span, atom, &|| quote(text));
        }
        if let Some(condition) = text.strip_prefix("+ ").filter(|_| exact.is_none()) {
            return self.condition(condition, span, true);
        }
        // A flow is often labelled with its condition, so outside double quotes a readable
        // condition comes first.
        let mut words = text
            .split([' ', '(', ')', '!', '&', '|', '=', '<', '>'])
            .chain([text]);
        let has_variable = words.any(|word| self.data.variable(word).is_some());
        let is_readable = !self.data.variables.is_empty()
            && self
                .data
                .guard(text)
                .is_ok_and(|guard| has_variable || !(guard.is_true() || guard.is_false()));
        // Ignoring punctuation must not turn `a == 2` into a task "A2".
        if is_readable || (exact.is_none() && text.contains(['=', '<', '>'])) {
            return self.condition(text, span, false);
        }
        match self.elements(token) {
            Ok(elements) => self.fires(span, elements),
            Err(_)
                if has_variable
                    || self
                        .data
                        .variables
                        .iter()
                        .any(|variable| loose(&variable.name) == loose(text)) =>
            {
                self.condition(text, span, false)
            }
            Err(error) => Err(error),
        }
    }

    /// That the condition holds, or that it `becomes` true in this step.
    pub fn condition(&mut self, text: &str, span: &Span, becomes: bool) -> Result<Formula> {
        let guard = self
            .data
            .guard(text)
            .map_err(|error| self.error(span, error.message))?;
        let (atom, sign) = if becomes {
            (Atom::Becomes(guard), "+ ")
        } else {
            (Atom::State(guard), "")
        };
        self.atom(span, atom, &|| between_bars(&format!("{sign}{text}")))
    }

    /// `op:state:scope:id`. The scope names the diagram, which ids make needless, so it may be left
    /// out.
    fn verimob(&self, text: &str, span: &Span) -> Result<Option<Atom>> {
        let parts: Vec<&str> = text.splitn(4, ':').map(str::trim).collect();
        let [operator @ ("+" | "="), state, .., id] = parts[..] else {
            return Ok(None);
        };
        let elements = self.found(span, names::find(&self.net.elements, id))?;
        Ok(Some(match (operator, state) {
            ("+", "E") => Atom::Fires(elements),
            (_, "E") => Atom::HasFired(elements),
            ("+", "A") => Atom::Becomes(activity::active(self.net, &elements)),
            (_, "A") => Atom::State(activity::active(self.net, &elements)),
            _ => {
                return Err(self.error(
                    span,
                    format!("`{state}` is no state. Use E for enabled or A for active."),
                ));
            }
        }))
    }

    pub fn together(&mut self, sides: &[Vec<Token>; 2], span: &Span) -> Result<Formula> {
        let (net, left, right) = (self.net, self.any_of(&sides[0])?, self.any_of(&sides[1])?);
        let guard: Guard =
            activity::together(net, &left, &right).map_err(|message| self.error(span, message))?;
        let spell = |side: &[ElementId]| names::spell(&net.elements, side);
        self.atom(span, Atom::State(guard), &|| {
            format!("together({}, {})", spell(&left), spell(&right))
        })
    }
}
