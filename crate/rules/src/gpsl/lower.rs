//! Gives the tree of a GPSL file its meaning. Only what the property uses is bound to the model.

use super::syntax::{Binary, Expression, File, Node, Unary};
use crate::binder::Binder;
use crate::logic::Formula;
use faultline_base::Result;
use faultline_base::scan::{Kind, MAX_NESTING, Token, quote, too_deep};

#[derive(Clone, Copy)]
enum Progress {
    Unused,
    Begun,
    Done(Formula),
}

pub struct Lowering<'a, 'b> {
    pub file: &'b File,
    pub binder: Binder<'a>,
    bodies: Vec<Progress>,
    depth: usize,
}

/// Declared names count as levels too, so this is more than the parser allows.
const MAX_DEPTH: usize = 2 * MAX_NESTING;

impl<'a, 'b> Lowering<'a, 'b> {
    pub fn new(file: &'b File, binder: Binder<'a>) -> Self {
        Self {
            file,
            binder,
            bodies: vec![Progress::Unused; file.bodies.len()],
            depth: 0,
        }
    }

    /// The declaration that the expression names, if it is just such a name.
    pub fn declaration(&self, expression: &Expression) -> Option<usize> {
        match &expression.node {
            Node::Local(body) => Some(*body),
            Node::Word(word) => self.file.globals.get(&word.text).copied(),
            _ => None,
        }
    }

    /// Looks through names. Of a circle of names, one is left for [`Lowering::formula`] to refuse.
    pub fn resolve(&self, expression: &'b Expression) -> &'b Expression {
        let chain = std::iter::successors(Some(expression), |name| {
            self.declaration(name).map(|body| &self.file.bodies[body])
        });
        chain.take(MAX_DEPTH).last().unwrap_or(expression)
    }

    pub fn is_used(&self, name: &Token) -> bool {
        !matches!(self.bodies[self.file.globals[&name.text]], Progress::Unused)
    }

    pub fn formula(&mut self, expression: &Expression) -> Result<Formula> {
        self.depth += 1;
        let formula = if self.depth > MAX_DEPTH {
            None
        } else {
            Some(self.node(expression)?)
        };
        self.depth -= 1;
        let is_shallow =
            |formula: &Formula| self.binder.formulas.traits(*formula).depth <= MAX_DEPTH;
        formula
            .filter(is_shallow)
            .ok_or_else(|| too_deep(self.binder.text, &expression.span))
    }

    fn node(&mut self, expression: &Expression) -> Result<Formula> {
        let span = &expression.span;
        if let Some(body) = self.declaration(expression) {
            let formula = match std::mem::replace(&mut self.bodies[body], Progress::Begun) {
                Progress::Done(formula) => formula,
                Progress::Unused => self.formula(&self.file.bodies[body])?,
                Progress::Begun => {
                    return Err(self.binder.error(
                        span,
                        "This name is defined by itself. Put an element's name in quotes.",
                    ));
                }
            };
            self.bodies[body] = Progress::Done(formula);
            return Ok(formula);
        }
        match &expression.node {
            Node::Word(word) if word.is("true 1") => Ok(Formula::TRUE),
            Node::Word(word) if word.is("false 0") => Ok(Formula::FALSE),
            Node::Word(token) | Node::Atom(token) => self.binder.named(token),
            Node::Comparison(tokens) => {
                self.binder.condition(&self.comparison(tokens), span, false)
            }
            Node::Together(sides) => self.binder.together(sides, span),
            Node::Unary(Unary::Not, inner) => Ok(!self.formula(inner)?),
            Node::Unary(Unary::Next, inner) => self
                .formula(inner)
                .map(|inner| self.binder.formulas.next(inner)),
            Node::Unary(Unary::Eventually, inner) => self
                .formula(inner)
                .map(|inner| self.binder.formulas.eventually(inner)),
            Node::Unary(Unary::Always, inner) => self
                .formula(inner)
                .map(|inner| !self.binder.formulas.eventually(!inner)),
            Node::Binary(operator, parts) => {
                self.each(parts).map(|parts| self.binary(*operator, &parts))
            }
            Node::Choice(parts) => self
                .each(&parts[..])
                .map(|parts| self.binder.formulas.choose(parts[0], parts[1], parts[2])),
            Node::Unary(Unary::Possibly, _) | Node::Automaton(_) | Node::Local(_) => {
                Err(self.binder.error(
                    span,
                    "This can only be the whole property, not a part of a formula.",
                ))
            }
        }
    }

    fn each(&mut self, parts: &[Expression]) -> Result<Vec<Formula>> {
        let mut formulas = Vec::new();
        for part in parts {
            formulas.push(self.formula(part)?);
        }
        Ok(formulas)
    }

    /// The comparison as a condition, with each `#define`d constant replaced.
    fn comparison(&self, tokens: &[Token; 3]) -> String {
        let words = tokens.iter().map(|token| {
            let defined = self
                .file
                .globals
                .get(&token.text)
                .map(|&body| &self.resolve(&self.file.bodies[body]).node);
            match (token.kind, defined) {
                (Kind::Quoted(_), _) => quote(&token.text),
                (_, Some(Node::Word(word))) => word.text.clone(),
                _ => token.text.clone(),
            }
        });
        words.collect::<Vec<String>>().join(" ")
    }

    fn binary(&mut self, operator: Binary, parts: &[Formula]) -> Formula {
        let (formulas, left, right) = (&mut self.binder.formulas, parts[0], parts[1]);
        match operator {
            Binary::And => formulas.all(parts),
            Binary::Or => formulas.any(parts),
            Binary::Implies => formulas.any(&[!left, right]),
            Binary::Iff => formulas.choose(left, right, !right),
            Binary::Xor => formulas.choose(left, !right, right),
            Binary::Until => formulas.until(left, right),
            Binary::Release => formulas.release(left, right),
            Binary::WeakUntil => {
                let either = formulas.any(parts);
                formulas.release(right, either)
            }
            Binary::StrongRelease => {
                let both = formulas.all(parts);
                formulas.until(right, both)
            }
        }
    }
}
