//! What every rule language needs while it is compiled: its names bound to atoms of one net.

use super::logic::{Alphabet, Formula, Formulas, Tableau, reduce, translate};
use super::names::{self, Found};
use super::{Rule, Vacuity};
use faultline_base::scan::{Span, Token};
use faultline_base::{Error, Result};
use faultline_bpmn::data::Data;
use faultline_check::net::{ElementId, Net};
use faultline_check::property::{Atom, BuchiAutomaton, Claim, MAX_ATOMS, Property};

pub struct Binder<'a> {
    pub text: &'a str,
    pub net: &'a Net,
    pub data: &'a Data,
    pub formulas: Formulas,
    pub alphabet: Alphabet,
    vacuities: Vec<Vacuity>,
}

/// Each vacuity costs a search, so a rule raises only its first few.
pub const MAX_VACUITIES: usize = 8;

/// How much of a rule depends on a trigger.
#[derive(Clone, Copy)]
pub enum Extent {
    WholeRule,
    Part,
}

impl<'a> Binder<'a> {
    pub fn new(text: &'a str, net: &'a Net, data: &'a Data) -> Self {
        Self {
            text,
            net,
            data,
            formulas: Formulas::default(),
            alphabet: Alphabet::default(),
            vacuities: Vec::new(),
        }
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> Error {
        Error::at(self.text, span.clone(), message)
    }

    pub fn found(&self, span: &Span, found: Found) -> Result<Vec<ElementId>> {
        found.map_err(|message| self.error(span, message))
    }

    pub fn number(
        &mut self,
        span: &Span,
        atom: Atom,
        spelling: &dyn Fn() -> String,
    ) -> Result<usize> {
        let number = self.alphabet.add(self.net, atom, spelling);
        number.ok_or_else(|| {
            self.error(
                span,
                format!("A rule can mention at most {MAX_ATOMS} different things."),
            )
        })
    }

    pub fn atom(
        &mut self,
        span: &Span,
        atom: Atom,
        spelling: &dyn Fn() -> String,
    ) -> Result<Formula> {
        let number = self.number(span, atom, spelling)?;
        Ok(self.formulas.atom(number))
    }

    /// The number of the atom that one of `elements` fires.
    pub fn event(&mut self, span: &Span, elements: Vec<ElementId>) -> Result<usize> {
        let net = self.net;
        self.number(span, Atom::Fires(elements.clone()), &|| {
            names::spell(&net.elements, &elements)
        })
    }

    pub fn fires(&mut self, span: &Span, elements: Vec<ElementId>) -> Result<Formula> {
        let number = self.event(span, elements)?;
        Ok(self.formulas.atom(number))
    }

    pub fn elements(&self, name: &Token) -> Result<Vec<ElementId>> {
        self.found(&name.span, names::find(&self.net.elements, &name.text))
    }

    /// The elements that any of the names stands for, ascending.
    pub fn any_of(&self, names: &[Token]) -> Result<Vec<ElementId>> {
        let mut all = Vec::new();
        for name in names {
            all.extend(self.elements(name)?);
        }
        all.sort();
        all.dedup();
        Ok(all)
    }

    /// The number of the atom for a real step.
    pub fn step(&mut self, span: &Span) -> Result<usize> {
        self.number(span, Atom::Step, &|| "|@step|".to_owned())
    }

    /// Call it only once all atoms are known.
    pub fn tableau(&self) -> Tableau<'_> {
        Tableau::new(&self.formulas, &self.alphabet)
    }

    /// An automaton for the runs on which `formula` holds.
    pub fn translate(&self, formula: Formula) -> Result<BuchiAutomaton> {
        translate(&mut self.tableau(), formula)
    }

    fn property(&self, automaton: BuchiAutomaton, claim: Claim) -> Property {
        Property {
            atoms: self.alphabet.atoms.clone(),
            automaton: reduce(automaton, &self.alphabet),
            claim,
        }
    }

    /// Notes that a pass deserves `remark` if `runs` accepts some run of the model.
    pub fn remark_if_some(&mut self, runs: BuchiAutomaton, remark: String) {
        self.vacuities.push(Vacuity {
            property: self.property(runs, Claim::Never),
            if_violated: true,
            remark,
        });
    }

    /// Notes that a pass deserves `remark` if `runs` accepts no run of the model.
    pub fn remark_if_none(&mut self, runs: BuchiAutomaton, remark: String) {
        self.vacuities.push(Vacuity {
            property: self.property(runs, Claim::Never),
            if_violated: false,
            remark,
        });
    }

    /// Notes that a pass is vacuous if one of these formulas, each with its phrase, is never true.
    pub fn triggers(&mut self, triggers: &[(Formula, String)], extent: Extent) {
        let subject = match extent {
            Extent::WholeRule => "It",
            Extent::Part => "Part of it",
        };
        for (trigger, phrase) in triggers.iter().take(MAX_VACUITIES) {
            let sometime = self.formulas.eventually(*trigger);
            // A trigger that is too complex to translate costs the rule its remark, but not its
            // verdict.
            if let Ok(runs) = self.translate(sometime) {
                let remark = format!("{subject} holds only because {phrase} never happens.");
                self.remark_if_none(runs, remark);
            }
        }
    }

    /// `ltl` is what must hold, where `automaton` was translated from its negation.
    pub fn finish(self, automaton: BuchiAutomaton, claim: Claim, ltl: Option<Formula>) -> Rule {
        Rule {
            property: self.property(automaton, claim),
            formula: None,
            ltl: ltl.map(|formula| (self.formulas, formula)),
            advice: None,
            spellings: self.alphabet.spellings,
            vacuities: self.vacuities,
        }
    }
}
