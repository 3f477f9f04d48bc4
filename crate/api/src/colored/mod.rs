//! Colors: on the diagram, on the LTS, and on the unfolded process.

mod explain;

pub use explain::{Explanation, KeyStep};

use super::{ColorBasis, Kind, Session};
use faultline_base::{Error, Result};
use faultline_bpmn::data::Variable;
use faultline_bpmn::write::{Paint, paint};
use faultline_check::analysis::{Color, Coloring, FaultyKind, Outcome, Shade, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Step};
use faultline_check::property::Property;
use faultline_debug::lts;
use faultline_debug::lts::ColoredLts;
use faultline_debug::unfold::{Original, Unfolded, unfold};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The most states of a colored LTS that is written as text, and of one that is drawn whole.
const MAX_STATES_WRITTEN: usize = 200_000;
const MAX_STATES_DRAWN: usize = 70;
/// Each sentence takes a search, so a report has them for this many faulty elements, and for fewer
/// in a large model. Others are explained on request.
const MAX_EXPLAINED: usize = 25;

/// The colors of one session under one rule.
pub struct Colored {
    /// The text of `property`.
    rule: Option<String>,
    property: Option<Property>,
    coloring: Coloring,
    variables: Vec<Variable>,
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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LtsView {
    pub svg: String,
    pub states: usize,
    /// False if it shows only the surroundings of the current state.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LtsFormat {
    Autx,
    Dot,
}

impl Session {
    /// Without a rule, the colors tell whether the run finishes.
    pub fn colors(&self, rule: Option<&str>, budget: &Budget) -> Result<Colored> {
        let colored = self.colored(rule.map(|text| self.property(text)).transpose()?, budget)?;
        Ok(Colored {
            rule: rule.map(str::to_owned),
            ..colored
        })
    }

    pub(super) fn colored(&self, property: Option<Property>, budget: &Budget) -> Result<Colored> {
        let mut coloring = Coloring::new(
            &self.net,
            property.as_ref(),
            self.options.fairness(),
            budget,
        )?;
        if let Some(unknown) = self.unsupported() {
            coloring
                .shades
                .iter_mut()
                .for_each(|shade| *shade = Shade::default());
            (coloring.limit, coloring.faulty, coloring.matches) =
                (Some(unknown.message), Vec::new(), false);
        }
        Ok(Colored {
            rule: None,
            property,
            coloring,
            variables: self.data.variables.clone(),
        })
    }
}

impl Colored {
    pub fn report(&mut self, session: &Session, budget: &Budget) -> ColorReport {
        let elements = &session.net.elements;
        let most_explained = (3000 / session.net.transitions.len().max(1)).clamp(1, MAX_EXPLAINED);
        let mut faulty: Vec<FaultyChoice> = Vec::new();
        for choice in self.coloring.faulty.clone() {
            let element = elements[choice.element].id.clone();
            let message = match faulty.last().filter(|last| last.element == element) {
                Some(last) => last.message.clone(),
                None => (faulty.len() < most_explained)
                    .then(|| self.choice(choice.element))
                    .flatten()
                    .map(|it| it.message),
            };
            faulty.push(FaultyChoice {
                element,
                kind: choice.kind,
                message,
            });
        }
        let ids = |test: &dyn Fn(Shade) -> bool| {
            elements
                .iter()
                .zip(&self.coloring.shades)
                .filter(|(_, shade)| test(**shade))
                .map(|(it, _)| it.id.clone())
                .collect()
        };
        let start = self
            .coloring
            .start()
            .filter(|_| session.unsupported().is_none());
        ColorReport {
            basis: ColorBasis::of(self.property.as_ref()),
            start,
            red: ids(&|shade| shade.is(Color::Red)),
            green: ids(&|shade| shade.is(Color::Green)),
            mixed: ids(&|shade| shade.is_mixed()),
            faulty,
            matches: self.coloring.matches,
            unknown: self.coloring.limit.clone(),
            cause: (start == Some(Color::Red))
                .then(|| self.verdict(session, budget))
                .filter(|it| it.verdict == Verdict::Violated),
        }
    }

    /// The check that the colors are of, with its counterexample.
    pub fn verdict(&self, session: &Session, budget: &Budget) -> Outcome {
        match &self.property {
            Some(property) => session.check_property(property, budget),
            None => session
                .check(budget)
                .checks
                .swap_remove("completes")
                .unwrap_or(Outcome::new(Verdict::Unknown, "")),
        }
    }

    /// One source of the session, changed in its colors alone. It gets a diagram if it has none.
    pub fn painted(&self, session: &Session, file: usize) -> Result<String> {
        // What the page draws for a net only looks like BPMN, and would mean something else in
        // another tool.
        match session.kind {
            Kind::Net => super::petri::as_painted_bpmn(session, &self.paints(session, file)),
            _ => self.painted_drawing(session, file),
        }
    }

    /// What the page draws of one source, painted.
    pub fn painted_drawing(&self, session: &Session, file: usize) -> Result<String> {
        paint(&session.drawable_xml(file)?, &self.paints(session, file))
    }

    fn paints<'a>(&self, session: &'a Session, file: usize) -> FxHashMap<&'a str, Paint> {
        let elements = session.net.elements.iter().zip(&self.coloring.shades);
        let drawn = elements.filter(|(it, _)| {
            it.file == file && !matches!(it.kind, ElementKind::Pool | ElementKind::Lane)
        });
        let color = |shade: &Shade| {
            [Color::Red, Color::Green]
                .into_iter()
                .find(|&color| shade.is(color))
        };
        drawn
            .map(|(it, shade)| (&*it.id, Paint::from(color(shade))))
            .collect()
    }

    /// The error says why there is no readable result.
    pub fn unfolded(&self, session: &Session, budget: &Budget) -> Result<Unfolded> {
        if session.kind == Kind::Net {
            return super::petri::unfolded(session, self.property.as_ref(), budget);
        }
        if session.bound().is_some() {
            return session.bounded(|bounded| {
                bounded
                    .colors(self.rule.as_deref(), budget)?
                    .unfolded(bounded, budget)
            });
        }
        let Session {
            model,
            net,
            options,
            ..
        } = session;
        unfold(&Original {
            model,
            net,
            options: *options,
            property: self.property.as_ref(),
            coloring: &self.coloring,
            budget,
        })
    }

    pub fn lts_file(&self, format: LtsFormat) -> Result<String> {
        if let Some(limit) = &self.coloring.limit {
            return Err(Error::new(limit));
        }
        let too_large = || {
            Error::new(format!(
                "The colored LTS is too large to write: the limit is {MAX_STATES_WRITTEN} states."
            ))
        };
        let lts = ColoredLts::whole(&self.coloring, self.property.as_ref(), MAX_STATES_WRITTEN)
            .ok_or_else(too_large)?;
        Ok(match format {
            LtsFormat::Autx => lts::autx(&lts),
            LtsFormat::Dot => lts::dot(&lts),
        })
    }

    /// A picture of the LTS that marks where this run has got to.
    pub fn lts_view(&self, session: &Session, run: &[Step]) -> Result<LtsView> {
        let lts = self.lts_around(run)?;
        let is_whole = lts.vertices.iter().all(|vertex| vertex.is_complete);
        Ok(LtsView {
            svg: lts::svg(&lts, &session.net.elements),
            states: lts.vertices.len(),
            is_whole,
        })
    }

    /// A run to a state of the picture that [`Self::lts_view`] gives for `run`.
    pub fn run_to_state(&self, run: &[Step], state: usize) -> Result<Vec<Step>> {
        let lts = self.lts_around(run)?;
        lts.vertices
            .get(state)
            .map(|_| lts.run_to(state))
            .ok_or_else(|| Error::new("The LTS has no such state."))
    }

    fn lts_around(&self, run: &[Step]) -> Result<ColoredLts<'_>> {
        let lts = ColoredLts::around(
            &self.coloring,
            self.property.as_ref(),
            run,
            MAX_STATES_DRAWN,
        );
        lts.ok_or_else(|| Error::new("The run does not fit the model."))
    }

    /// Why the element with this id is a faulty choice, mixed, red or green.
    pub fn explain(&mut self, id: &str) -> Option<Explanation> {
        let element: ElementId = self
            .coloring
            .product
            .net
            .elements
            .position(|element| element.id == id)?;
        let is_faulty = self
            .coloring
            .faulty
            .iter()
            .any(|choice| choice.element == element);
        if is_faulty {
            self.choice(element)
        } else {
            self.shade(element)
        }
    }
}
