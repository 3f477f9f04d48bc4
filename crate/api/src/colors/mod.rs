//! Colors: on the diagram, on the labelled transition system (LTS), and on the unfolded process.
//!
//! A state is *red* if every run from it fails, *green* if none does, and *neutral* otherwise. A
//! choice is *faulty* if it leads from a neutral state to one of another color. The colors *match*
//! a diagram if each of its elements has one color on all runs.

mod explain;
mod files;
mod key_steps;
mod words;

pub use explain::{ColorExplanation, Example, Reason};
pub use files::{ColoredDiagram, LtsFormat, LtsView};
pub use key_steps::KeyStep;

pub use faultline_check::analysis::Color;
pub use faultline_debug::unfold::Unfolded;

use crate::Document;
use crate::cache::Loan;
use crate::rules::ParsedRule;
use faultline_base::Result;
use faultline_check::analysis::{Check, Coloring, FaultyKind, Outcome, Shade, Verdict};
use faultline_check::net::{ElementKind, Net};
use faultline_check::property::{Claim, Property};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Each sentence takes a search, so a report has them for at most this many faulty elements. Others
/// are explained on request.
const MAX_EXPLAINED: usize = 25;
/// A large model gets fewer: their number times that of its transitions stays within this.
const EXPLANATION_EFFORT: usize = 3000;

/// The colors of a document under one rule, or by whether a run finishes.
pub struct Colors<'a> {
    document: &'a Document,
    /// The text of the search's property.
    rule: Option<String>,
    search: Loan<'a, Option<String>, ColorSearch>,
}

/// What a document keeps of its colors.
pub(crate) struct ColorSearch {
    property: Option<Property>,
    pub coloring: Coloring,
}

/// What red and green are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ColorBasis {
    Finishing,
    /// A rule that every run must keep.
    Rule,
    /// Something that must be possible. A red run rules it out, and breaks no rule by that.
    Possibility,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ColorReport {
    pub basis: ColorBasis,
    /// None where a limit leaves it open.
    pub start: Option<Color>,
    pub red: Vec<String>,
    pub green: Vec<String>,
    pub mixed: Vec<String>,
    pub faulty: Vec<FaultyChoice>,
    pub matches: bool,
    /// Why the elements have no colors.
    pub unknown: Option<String>,
    /// Why, if every run is doomed from the start.
    pub cause: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct FaultyChoice {
    pub element: String,
    pub kind: FaultyKind,
    pub message: Option<String>,
}

impl ColorSearch {
    pub fn new(document: &Document, property: Option<Property>) -> Result<Self> {
        let fairness = document.options.fairness();
        let mut coloring = Coloring::new(
            &document.net,
            property.as_ref(),
            fairness,
            document.budget(),
        )?;
        if let Some(unknown) = document.unsupported() {
            for shade in coloring.shades.iter_mut() {
                *shade = Shade::default();
            }
            coloring.limit = Some(unknown.message);
            coloring.faulty = Vec::new();
            coloring.matches = false;
        }
        Ok(Self { property, coloring })
    }

    pub fn basis(&self) -> ColorBasis {
        match self.property.as_ref().map(|property| property.claim) {
            None => ColorBasis::Finishing,
            Some(Claim::Never) => ColorBasis::Rule,
            Some(Claim::Possible) => ColorBasis::Possibility,
        }
    }
}

impl<'a> Colors<'a> {
    pub fn of_rule(document: &'a Document, rule: ParsedRule) -> Result<Self> {
        Self::lend(document, Some(rule.text), || Ok(Some(rule.property)))
    }

    pub(crate) fn of_text(document: &'a Document, rule: Option<&str>) -> Result<Self> {
        let property = || rule.map(|text| document.rules().property(text)).transpose();
        Self::lend(document, rule.map(str::to_owned), property)
    }

    fn lend(
        document: &'a Document,
        rule: Option<String>,
        property: impl FnOnce() -> Result<Option<Property>>,
    ) -> Result<Self> {
        let cache = &document.caches.colors;
        let search = || ColorSearch::new(document, property()?);
        Ok(Self {
            document,
            search: cache.lend(rule.clone(), document.budget(), search)?,
            rule,
        })
    }

    pub fn report(&mut self) -> ColorReport {
        let faulty = self.faulty_choices();
        let coloring = &self.search.coloring;
        let start = coloring.start().filter(|_| self.document.is_runnable());
        let mut cause = None;
        if start == Some(Color::Red) {
            cause = Some(self.outcome()).filter(|outcome| outcome.verdict == Verdict::Violated);
        }
        ColorReport {
            basis: self.search.basis(),
            start,
            red: self.ids_where(|shade| shade.is(Color::Red)),
            green: self.ids_where(|shade| shade.is(Color::Green)),
            mixed: self.ids_where(|shade| shade.is_mixed()),
            faulty,
            matches: coloring.matches,
            unknown: coloring.limit.clone(),
            cause,
        }
    }

    /// The check that the colors are of, with its counterexample.
    pub fn outcome(&self) -> Outcome {
        let checks = self.document.checks();
        match &self.search.property {
            Some(property) => checks.property(property),
            None => checks.outcomes()[Check::Completes as usize].clone(),
        }
    }

    /// The phrases of those of these elements that are no flows, in the order of the model.
    pub fn node_phrases(&self, ids: &[String]) -> Vec<&'a str> {
        let ids: FxHashSet<&String> = ids.iter().collect();
        let elements = self.document.net.elements.iter();
        elements
            .filter(|element| element.kind != ElementKind::Flow && ids.contains(&element.id))
            .map(|element| element.phrase.as_str())
            .collect()
    }

    /// An element that is faulty in several ways comes once for each, with the same message.
    fn faulty_choices(&mut self) -> Vec<FaultyChoice> {
        let net = &self.document.net;
        let affordable = EXPLANATION_EFFORT / net.transitions.len().max(1);
        let max_explained = affordable.clamp(1, MAX_EXPLAINED);
        let mut choices: Vec<FaultyChoice> = Vec::new();
        for choice in self.search.coloring.faulty.clone() {
            let element = net.elements[choice.element].id.clone();
            let message = match choices.last() {
                Some(last) if last.element == element => last.message.clone(),
                _ if choices.len() < max_explained => {
                    let explanation = self.explain_choice(choice.element);
                    explanation.map(|explanation| explanation.message)
                }
                _ => None,
            };
            choices.push(FaultyChoice {
                element,
                kind: choice.kind,
                message,
            });
        }
        choices
    }

    fn ids_where(&self, is_wanted: fn(Shade) -> bool) -> Vec<String> {
        let elements = self.document.net.elements.iter();
        elements
            .zip(&self.search.coloring.shades)
            .filter(|(_, shade)| is_wanted(**shade))
            .map(|(element, _)| element.id.clone())
            .collect()
    }

    fn coloring(&self) -> &Coloring {
        &self.search.coloring
    }

    /// The product of the model and the rule, whose states have the colors.
    fn product_net(&self) -> &Net {
        &self.search.coloring.product.net
    }
}

impl ColorReport {
    /// It holds if no run can go wrong.
    pub fn verdict(&self) -> Verdict {
        match self.start {
            Some(Color::Green) => Verdict::Holds,
            Some(Color::Red | Color::Neutral) => Verdict::Violated,
            None => Verdict::Unknown,
        }
    }
}
